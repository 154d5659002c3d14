//! Results go to stdout, and everything else to stderr.

use std::io::{self, IsTerminal, Write};

use anyhow::Context;

use crate::engine::Report;
use crate::report::pretty;

/// A reader that has seen enough and closed the pipe is no error.
pub fn result(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(()),
    }
}

pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !is_set("NO_COLOR")
        && (is_set("CLICOLOR_FORCE")
            || stream.is_terminal()
                && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb"))
}

/// Shows the errors and warnings of a command whose result is something else.
pub fn findings(report: &Report) {
    if report
        .issues
        .iter()
        .any(|issue| issue.severity > crate::findings::Severity::Info)
    {
        note(
            pretty::excerpts(
                report,
                pretty::Style {
                    has_colour: has_colour(&io::stderr()),
                    shows_info: false,
                },
            )
            .trim_end(),
        );
    }
}
