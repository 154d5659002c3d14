//! Files that a host reads as UTF-8, but that are saved in another way.

use crate::base::paths;
use crate::base::text::{BOM, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity};
use crate::hosts::Situation;
use crate::parse::script::Grammar;
use crate::skill::Skill;
use crate::skill::extension::{PROMPT, is_extension};
use crate::skill::references::Target;
use crate::skill::scripts::SCRIPTS;

/// How a file fails to be UTF-8.
#[derive(Clone, Copy)]
enum Fault {
    /// It is text, with its first invalid byte at this offset.
    InvalidByte(usize),
    /// It holds zero bytes.
    Utf16,
}

pub fn invalid_encoding(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if let Some(path) = skill.tree.skill_file()
        && let Some(fault) = Fault::find(skill, path)
    {
        let situation = match fault {
            Fault::InvalidByte(_) => Situation::InvalidUtf8,
            Fault::Utf16 => Situation::Utf16,
        };
        findings.push(fault.finding(path).verdict(skill.targets.on(situation)));
    }

    for path in referenced_pages(skill) {
        if let Some(fault) = Fault::find(skill, path) {
            findings.push(fault.finding(path).severity(Severity::Warning));
        }
    }

    if is_extension(skill.tree)
        && let Some(fault) = Fault::find(skill, PROMPT)
    {
        findings.push(fault.finding(PROMPT).severity(Severity::Error));
    }

    for path in loaded_scripts(skill) {
        if let Some(fault) = Fault::find(skill, path) {
            // A script with a stray byte in a comment still runs; one in UTF-16 does not.
            let severity = match fault {
                Fault::InvalidByte(_) => Severity::Warning,
                Fault::Utf16 => Severity::Error,
            };
            findings.push(fault.finding(path).severity(severity));
        }
    }

    python_encoding(skill, findings);
}

/// Python reads UTF-8, unless one of the first two lines names another encoding.
fn python_encoding(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let scripts = skill
        .tree
        .files()
        .filter(|(path, file)| path.ends_with(".py") && file.utf8().is_none());

    for (path, file) in scripts {
        let mut first_lines = file.text().unwrap_or_default().lines().take(2);
        let names_encoding = first_lines.any(|line| {
            line.starts_with('#') && line.contains("coding") && !line.to_lowercase().contains("utf")
        });

        let severity = if skill
            .references()
            .any(|one| one.origin.is_run() && one.found() == Some(path))
        {
            Severity::Error
        } else {
            Severity::Warning
        };
        let is_started = severity == Severity::Error || skill.standing_by_place(path).is_some();

        if is_started
            && !names_encoding
            && let Some(fault) = Fault::find(skill, path)
        {
            findings.push(fault.finding(path).severity(severity));
        }
    }
}

pub fn byte_order_mark(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    if !file.text.starts_with(BOM) {
        return;
    }

    let span = Span::at(0, BOM.len_utf8());
    let message = "The file starts with a byte order mark.";
    findings.push(
        Finding::new(Rule::ByteOrderMark, file.path, span, message)
            .help("Save it as UTF-8 without a BOM.")
            .fix(Fix::safe("Remove the byte order mark", span, ""))
            .verdict(skill.targets.on(Situation::ByteOrderMark)),
    );
}

/// The Markdown files that the text refers to, other than `SKILL.md`.
fn referenced_pages<'s>(skill: &'s Skill<'_>) -> impl Iterator<Item = &'s str> {
    let skill_file = skill.tree.skill_file();
    let references = skill.pages.iter().flat_map(|page| &page.references);

    references
        .filter_map(|reference| match &reference.target {
            Target::Found(path) => Some(path.as_str()),
            _ => None,
        })
        .filter(move |&path| paths::is_markdown(path) && Some(path) != skill_file)
}

/// The JavaScript and TypeScript files directly in `scripts/`, or all of them in an
/// extension skill.
fn loaded_scripts<'s>(skill: &'s Skill<'_>) -> Vec<&'s str> {
    let is_extension = is_extension(skill.tree);
    skill
        .modules()
        .paths()
        .filter(|path| Grammar::of(path).is_some_and(|grammar| grammar != Grammar::Json))
        .filter(|path| is_extension || paths::parent(path) == SCRIPTS)
        .collect()
}

impl Fault {
    fn find(skill: &Skill<'_>, path: &str) -> Option<Self> {
        let file = skill.tree.file(path)?;
        if file.utf8().is_some() {
            return None;
        }

        match std::str::from_utf8(file.bytes()?) {
            Err(error) if file.text().is_some() => Some(Self::InvalidByte(error.valid_up_to())),
            _ => Some(Self::Utf16),
        }
    }

    fn finding(self, path: &str) -> Finding {
        let finding = match self {
            Self::InvalidByte(offset) => {
                // In the text that spans refer to, U+FFFD stands for the byte.
                let span = Span::at(offset, char::REPLACEMENT_CHARACTER.len_utf8());
                let message =
                    "The file is not valid UTF-8 from here on; it was saved in another encoding.";
                Finding::new(Rule::InvalidEncoding, path, span, message)
            }
            Self::Utf16 => {
                let message = "The file is not UTF-8 text: it holds zero bytes, as UTF-16 does.";
                Finding::new(Rule::InvalidEncoding, path, None, message)
            }
        };
        finding.help("Save it as UTF-8.")
    }
}
