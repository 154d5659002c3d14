//! `#!` lines that the system cannot read.

use rustc_hash::FxHashSet;

use super::launching::launches;
use crate::base::paths;
use crate::base::text::{BOM, Span};
use crate::findings::rules::Rule;
use crate::findings::{Edit, Finding, Fix, Severity};
use crate::parse::shell::Dialect;
use crate::skill::Skill;
use crate::skill::invocations::Runner;
use crate::skill::scripts::SCRIPTS;

/// Checks the files below `scripts/`, and any other that a command starts directly or with a shell.
pub fn shebangs(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let mut launched: FxHashSet<&str> = launches(skill).iter().map(|launch| launch.path).collect();

    // `bash script.sh` skips the `#!` line, and trips over the next one.
    let by_shell = skill
        .invocations()
        .iter()
        .filter(|command| command.runner == Runner::Shell);
    launched.extend(by_shell.map(|command| command.script));

    for (path, file) in skill.tree.files() {
        let is_launched = launched.contains(path);
        if !is_launched && paths::below(SCRIPTS, path).is_none() {
            continue;
        }
        let Some(text) = file.text() else {
            continue;
        };

        if let Some(finding) = byte_order_mark(path, text) {
            findings.push(finding);
        }
        if let Some(mut finding) = crlf_shebang(path, text) {
            if is_launched {
                finding = finding.severity(Severity::Error);
            }
            findings.push(finding);
        }
    }
}

fn byte_order_mark(path: &str, text: &str) -> Option<Finding> {
    let after_mark = text.strip_prefix(BOM)?;
    if !after_mark.starts_with("#!") {
        return None;
    }

    let span = Span::at(0, BOM.len_utf8());
    let is_safe = !needs_byte_order_mark(path, after_mark);
    let fix = Fix::safe("Remove the byte order mark", span, "").safe_if(is_safe);

    let message = "A byte order mark stands before the `#!`, so the system does not see that line.";
    let finding = Finding::new(Rule::ByteOrderMark, path, span, message);
    Some(finding.help("Save it as UTF-8 without a BOM.").fix(fix))
}

/// Windows PowerShell 5.1 reads a script without the mark as ANSI, which garbles all but ASCII.
fn needs_byte_order_mark(path: &str, text: &str) -> bool {
    paths::extension(path).eq_ignore_ascii_case("ps1") && !text.is_ascii()
}

fn crlf_shebang(path: &str, text: &str) -> Option<Finding> {
    if !text.starts_with("#!") {
        return None;
    }
    let (first_line, _) = text.split_once('\n')?;
    let shebang = first_line.strip_suffix('\r')?;

    let message = "The `#!` line ends in CRLF, so Linux and macOS look for an interpreter whose name ends in a carriage return.";
    let help =
        "Save the script with LF line ends, and keep them with `eol=lf` in `.gitattributes`.";

    let is_shell = Dialect::of(path, text).is_some();
    let finding = Finding::new(Rule::CrlfShebang, path, Span::at(0, shebang.len()), message);
    Some(finding.help(help).fix(line_ends_fix(text, is_shell)))
}

/// A shell trips over every carriage return. Other interpreters need only the first line mended.
pub fn line_ends_fix(text: &str, is_shell: bool) -> Fix {
    let line_count = if is_shell { usize::MAX } else { 1 };

    let edits = text
        .match_indices("\r\n")
        .take(line_count)
        .map(|(at, _)| Edit {
            // A file that was converted twice has two.
            span: Span::new(text[..at].trim_end_matches('\r').len(), at + 1),
            text: String::new(),
        })
        .collect();

    Fix {
        // A carriage return further down may be data, as in a here-document.
        safe: !is_shell,
        title: "End the lines with LF".to_owned(),
        edits,
    }
}
