//! A line on a terminal that counts the skills of a long run, and is gone when the run ends.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::base::parallel;

/// Most runs end sooner, and must not flicker.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

static LINE: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Like `parallel::map`, where each item is a skill. `activity` is such as "Packing".
pub fn map<T: Send, R: Send>(
    activity: &'static str,
    skills: Vec<T>,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    let count = skills.len();
    let counted_work = |skill| {
        let result = work(skill);
        advance();
        result
    };
    during(activity, count, || parallel::map(skills, counted_work))
}

/// Runs `work`, which calls `advance` after each of about `count` skills.
pub fn during<R>(activity: &'static str, count: usize, work: impl FnOnce() -> R) -> R {
    if !io::stderr().is_terminal() {
        return work();
    }

    let style = ProgressStyle::with_template("{msg}: {pos} of {len} done, {elapsed}");
    LINE.set_style(style.expect("the template is valid"));
    LINE.set_message(activity);
    LINE.set_length(count as u64);
    LINE.reset();

    thread::scope(|scope| {
        let (_until_work_ends, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let still_runs_after =
                |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if still_runs_after(DELAY) {
                LINE.set_draw_target(ProgressDrawTarget::stderr());
                while still_runs_after(TICK) {
                    LINE.tick();
                }
                LINE.finish_and_clear();
                LINE.set_draw_target(ProgressDrawTarget::hidden());
            }
        });
        work()
    })
}

pub fn advance() {
    LINE.update(|state| {
        let done = state.pos() + 1;
        state.set_pos(done);
        // A skill inside another is found only when that is read.
        state.set_len(done.max(state.len().unwrap_or_default()));
    });
}

/// Takes the line away while `write` prints.
pub fn suspend(write: impl FnOnce()) {
    LINE.suspend(write);
}
