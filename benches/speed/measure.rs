//! Times whole commands.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const SKILL_LINT: &str = env!("CARGO_BIN_EXE_skill-lint");

/// A command is repeated for about this long.
const TIME_PER_COMMAND: Duration = Duration::from_secs(2);

pub struct Measured {
    pub median: Duration,
    /// In KiB, where GNU time is installed.
    pub peak_memory: Option<u64>,
}

impl Measured {
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        Self {
            median: times[times.len() / 2],
            peak_memory: None,
        }
    }

    pub fn print(&self, label: &str, remark: &str) {
        let milliseconds = self.median.as_secs_f64() * 1000.0;
        let memory = match self.peak_memory {
            Some(kibibytes) => format!("{} MiB", kibibytes / 1024),
            None => String::new(),
        };
        println!("  {label:<58}{milliseconds:>10.1} ms {memory:>9}  {remark}");
    }
}

/// `None` if the program is not installed. `prepare` runs before each run, off the clock.
pub fn command(folder: &Path, words: &[&str], prepare: impl Fn()) -> Option<Measured> {
    // The first run warms the file cache, and shows that the command works.
    prepare();
    let (first_time, output) = run(folder, words, Stdio::piped())?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{words:?} failed: {stderr}"
    );

    let runs = (TIME_PER_COMMAND.div_duration_f64(first_time) as usize).clamp(3, 200);
    let mut times = Vec::new();
    for _ in 0..runs {
        prepare();
        let (time, _) = run(folder, words, Stdio::null())?;
        times.push(time);
    }

    prepare();
    Some(Measured {
        peak_memory: peak_memory(folder, words),
        ..Measured::of(times)
    })
}

fn peak_memory(folder: &Path, words: &[&str]) -> Option<u64> {
    let under_time = [&["/usr/bin/time", "-f", "%M"], words].concat();
    let (_, output) = run(folder, &under_time, Stdio::piped())?;

    String::from_utf8_lossy(&output.stderr)
        .lines()
        .last()?
        .parse()
        .ok()
}

fn run(folder: &Path, words: &[&str], stderr: Stdio) -> Option<(Duration, Output)> {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .current_dir(folder)
        // With it, Node takes far longer to start, and skill-lint does not pass it on.
        .env_remove("NODE_EXTRA_CA_CERTS")
        .stdout(Stdio::null())
        .stderr(stderr);

    let start = Instant::now();
    let output = command.output().ok()?;
    Some((start.elapsed(), output))
}
