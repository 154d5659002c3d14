//! Times whole commands, and the language server's answer to an edit.

use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

pub const SKILL_LINT: &str = env!("CARGO_BIN_EXE_skill-lint");

pub struct Measured {
    pub median: Duration,
    /// In KiB, where GNU time is installed.
    pub peak_memory: Option<u64>,
}

/// `None` if the program is not installed. `prepare` runs before each run, off the clock.
pub fn command(folder: &Path, words: &[&str], prepare: impl Fn()) -> Option<Measured> {
    let run = |words: &[&str], stderr: Stdio| {
        prepare();
        let start = Instant::now();
        let output = Command::new(words[0])
            .args(&words[1..])
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(stderr)
            .output()
            .ok()?;
        Some((start.elapsed(), output))
    };
    let (first, output) = run(words, Stdio::piped())?;
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{words:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let runs = (Duration::from_secs(2).as_micros() / first.as_micros().max(1)).clamp(3, 200);
    let times = (0..runs)
        .map(|_| Some(run(words, Stdio::null())?.0))
        .collect::<Option<Vec<_>>>()?;
    let timed = run(
        &[&["/usr/bin/time", "-f", "%M"], words].concat(),
        Stdio::piped(),
    );
    Some(Measured {
        median: median(times),
        peak_memory: timed.and_then(|(_, output)| {
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .last()?
                .parse()
                .ok()
        }),
    })
}

/// From sending an edit of `SKILL.md` to having its diagnostics.
pub fn edit(workspace: &Path, skill: &Path) -> Measured {
    let mut server = Command::new(SKILL_LINT)
        .arg("lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("the binary was built");
    let (mut input, mut replies) = server
        .stdin
        .take()
        .zip(server.stdout.take().map(BufReader::new))
        .expect("both are piped");
    let mut exchange = |message: Message, is_awaited: &dyn Fn(&Message) -> bool| {
        let start = Instant::now();
        message.write(&mut input).expect("the server listens");
        while !is_awaited(
            &Message::read(&mut replies)
                .ok()
                .flatten()
                .expect("the server answers"),
        ) {}
        start.elapsed()
    };
    let uri = |path: &Path| {
        url::Url::from_file_path(path)
            .expect("the path is absolute")
            .to_string()
    };
    let (file, text) = (
        uri(&skill.join("SKILL.md")),
        std::fs::read_to_string(skill.join("SKILL.md")).expect("the skill was generated"),
    );
    exchange(
        Request::new(
            1.into(),
            "initialize".into(),
            json!({ "rootUri": uri(workspace), "capabilities": {} }),
        )
        .into(),
        &|_| true,
    );
    let times = (0..200).map(|version| {
        let text = format!("{text}\n[a](gone-{version}.md)\n");
        let params = json!({ "textDocument": { "uri": file, "version": version, "text": text }, "contentChanges": [{ "text": text }] });
        let method = if version == 0 { "textDocument/didOpen" } else { "textDocument/didChange" };
        exchange(Notification::new(method.into(), params).into(), &|reply| matches!(reply, Message::Notification(published) if published.params["version"] == version))
    });
    let median = median(times.collect());
    drop(input);
    let _ = server.wait();
    Measured {
        median,
        peak_memory: None,
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
