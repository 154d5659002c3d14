//! Text that is unsafe to publish or to read, where the evidence is exact.
//!
//! These rules search every file, so they share one pass over the skill.

mod bidi_override;
mod download_piped_to_shell;
mod hidden_text;
mod leaked_credential;

use self::bidi_override::bidi_override;
use self::download_piped_to_shell::download_piped_to_shell;
use self::hidden_text::{hidden_text, hidden_text_in_binary, hidden_text_in_header};
use self::leaked_credential::leaked_credential;
use super::Check;
use crate::base::paths;
use crate::bundle::tools::MODULES;
use crate::findings::{Finding, credentials};
use crate::skill::Skill;
use crate::tree::imported::IMPORTS;
use crate::tree::is_read_by_rules;

pub const CHECKS: &[Check] = &[unsafe_content, unsafe_file_names, hidden_text_in_header];

const IN_BINARY_FILE: &str = "In this file, which is not UTF-8 text";
const IN_FILE_NAME: &str = "In the file's name";

fn unsafe_content(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for (path, file) in skill.tree.files() {
        let Some(bytes) = file.bytes().filter(|_| !holds_packages(skill, path)) else {
            continue;
        };

        if !is_read_by_rules(path) {
            credentials_in_binary(skill, path, bytes, findings);
        } else if let Some(text) = file.text() {
            scan_text(skill, path, text, bytes, findings);
        } else {
            credentials_in_binary(skill, path, bytes, findings);
            let hidden = hidden_text_in_binary(path, bytes);
            findings.extend(without_spans(hidden, IN_BINARY_FILE));
        }
    }

    for (path, text) in skill.tree.imported().shared_files() {
        scan_text(skill, path, text, text.as_bytes(), findings);
    }
}

/// The code of packages is not the author's. The author's part of such a file is searched in its sources.
fn holds_packages(skill: &Skill<'_>, path: &str) -> bool {
    let is_module = paths::below(MODULES, path).is_some();
    path == IMPORTS || (is_module && !skill.tree.imported().packages.is_empty())
}

fn scan_text(skill: &Skill<'_>, path: &str, text: &str, bytes: &[u8], findings: &mut Vec<Finding>) {
    let credentials = credentials::find(text);
    findings.extend(leaked_credential(skill, path, &credentials));
    findings.extend(download_piped_to_shell(path, text));
    findings.extend(invisible_characters(path, text));

    // A small database, or text with a UTF-16 line added, may be valid UTF-8 and binary all
    // the same.
    if credentials.is_empty() && memchr::memchr(0, bytes).is_some() {
        credentials_in_binary(skill, path, bytes, findings);
    }
}

fn credentials_in_binary(skill: &Skill<'_>, path: &str, bytes: &[u8], findings: &mut Vec<Finding>) {
    let leaks = leaked_credential(skill, path, &credentials::find_in_binary(bytes));
    findings.extend(without_spans(leaks, IN_BINARY_FILE));
}

fn unsafe_file_names(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for (path, _) in skill.tree.entries() {
        let found = invisible_characters(path, paths::file_name(path));
        findings.extend(without_spans(found, IN_FILE_NAME));
    }
}

fn invisible_characters(path: &str, text: &str) -> Vec<Finding> {
    if text.is_ascii() {
        return Vec::new();
    }
    let mut findings = hidden_text(path, text);
    findings.extend(bidi_override(path, text));
    findings
}

/// For findings whose spans are not in the file's text: each message names the `place` instead.
fn without_spans(findings: Vec<Finding>, place: &str) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| Finding {
        span: None,
        fix: None,
        message: format!("{place}: {}", finding.message),
        ..finding
    })
}
