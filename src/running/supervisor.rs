//! The process between skill-lint and Node.
//!
//! A tool in an endless loop notices nothing, and skill-lint may be killed without notice. Its end closes this
//! process's input on every system, and Node is then killed.

use std::io::{self, BufRead, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, ensure};
use semver::Version;

use super::program::BOOTSTRAP;

/// The hidden command that starts it.
pub const COMMAND: &str = "supervise-node";

const OLDEST_NODE: u64 = 20;

/// A version manager needs the first ones to find Node, and `Intl` follows the last, as a browser follows the system.
const KEPT_VARIABLES: [&str; 9] = [
    "PATH",
    "HOME",
    "USERPROFILE",
    "LOCALAPPDATA",
    "SYSTEMROOT",
    "TZ",
    "LANG",
    "LC_ALL",
    "LC_MESSAGES",
];

/// The first line of its input has Node's flags. Node writes straight to its output.
pub fn supervise() -> anyhow::Result<()> {
    let Some(flags) = io::stdin().lines().next().transpose()? else {
        return Ok(());
    };
    let mut node = node_command()
        .args(flags.split(' '))
        .args(["--eval", &BOOTSTRAP.replace('\n', " ")])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("Node does not start")?;
    let mut to_node = node.stdin.take().context("Node has no input")?;
    let mut errors = node.stderr.take().context("Node has no output")?;

    // Writing to a busy Node blocks, so it must not hold up the reading that notices the end.
    let (lines, queued_lines) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        queued_lines
            .iter()
            .try_for_each(|line| to_node.write_all(&line))
    });

    let (node_ended, ended) = mpsc::channel();
    let input_ended = node_ended.clone();
    thread::spawn(move || {
        for mut line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
            line.push(b'\n');
            let _ = lines.send(line);
        }
        input_ended.send(())
    });
    thread::spawn(move || {
        let _ = io::copy(&mut errors, &mut io::stderr());
        node_ended.send(())
    });

    let _ = ended.recv();
    node.kill()?;
    node.wait()?;
    Ok(())
}

fn node_command() -> Command {
    let mut command = Command::new("node");
    command.env_clear();
    for name in KEPT_VARIABLES {
        if let Some(value) = std::env::var_os(name) {
            command.env(name, value);
        }
    }
    command
}

fn node_version() -> anyhow::Result<Version> {
    let needed = format!("running a tool needs Node {OLDEST_NODE} or later");
    let output = node_command()
        .arg("--version")
        .output()
        .ok()
        .with_context(|| format!("{needed}, and there is no `node` on PATH"))?;

    let text = String::from_utf8_lossy(&output.stdout);
    let version = Version::parse(text.trim().trim_start_matches('v'))
        .ok()
        .with_context(|| format!("{needed}, and `node --version` gives no version"))?;
    ensure!(
        version.major >= OLDEST_NODE,
        "{needed}, and the `node` on PATH is {version}"
    );
    Ok(version)
}

/// They depend on Node's version, which is asked for while the supervisor starts.
pub fn flags(may_use_network: bool) -> anyhow::Result<String> {
    let version = node_version()?;
    let permission = match (version.major, version.minor) {
        (..=21, _) | (22, ..=12) | (23, ..=4) => "--experimental-permission",
        _ => "--permission",
    };

    // The tool's own realm still has `eval`, but a function of Node's does not lead to one.
    let mut flags = vec![
        permission,
        "--disallow-code-generation-from-strings",
        "--experimental-vm-modules",
        "--no-warnings",
    ];
    if may_use_network && version.major >= 25 {
        flags.push("--allow-net");
    }
    Ok(flags.join(" "))
}
