//! Results go to stdout, and everything else to stderr.

use std::io::{self, IsTerminal, Write};

use anyhow::Context;

use super::progress;
use crate::engine::Report;
use crate::findings::Severity;
use crate::report::pretty;

pub fn result(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush());

    match written {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

pub fn note(text: impl std::fmt::Display) {
    progress::suspend(|| _ = writeln!(io::stderr(), "{text}"));
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name: &str| std::env::var_os(name).unwrap_or_default();

    if !variable("NO_COLOR").is_empty() {
        return false;
    }
    if !variable("CLICOLOR_FORCE").is_empty() {
        return true;
    }
    stream.is_terminal() && variable("TERM") != "dumb"
}

/// Shows the errors and warnings of a command whose result is something else.
pub fn findings(report: &Report) {
    if report
        .issues
        .iter()
        .all(|issue| issue.severity == Severity::Info)
    {
        return;
    }

    let style = pretty::Style {
        has_colour: has_colour(&io::stderr()),
        shows_info: false,
    };
    note(pretty::excerpts(report, style).trim_end());
}
