//! The form of a skill's name, and whether its folder has the same one.

use unicode_normalization::UnicodeNormalization;

use super::filled_field;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, quoted};
use crate::hosts::Situation;
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Style};
use crate::skill::Skill;

const RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];

pub fn invalid_name(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let Some((value, written)) = filled_field(&file.header, "name") else {
        return;
    };
    let name = nfkc(written.trim());
    let finding = |message: String| Finding::new(Rule::InvalidName, file.path, value.span, message);

    if let Some(fault) = NameFault::find(&name) {
        let help =
            "Use lowercase letters, digits and single hyphens, and give the folder the same name.";
        findings.push(
            finding(format!("The name {} {fault}.", quoted(&name)))
                .help(help)
                .fix(use_folder_name(skill, value))
                .verdict(skill.targets.on(situation_of_invalid(&name))),
        );
    } else if !written.is_ascii() || written.starts_with(' ') {
        let shown = quoted(written);
        let message =
            format!("The name {shown} holds more than ASCII letters, digits and hyphens.");
        findings.push(
            finding(message)
                .help("Use the letters a to z, digits and hyphens.")
                .verdict(skill.targets.on(Situation::NonAsciiName)),
        );
    }

    if let Some(word) = RESERVED_WORDS.iter().find(|&word| name.contains(word)) {
        let verdict = skill.targets.on(Situation::ReservedWordInName);
        findings.push(
            finding(format!("The name holds the reserved word `{word}`."))
                .help("Choose a name without it.")
                .verdict(verdict.unless_harmless()),
        );
    }
}

pub fn name_mismatch(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let Some((value, written)) = filled_field(&file.header, "name") else {
        return;
    };
    let Some(folder) = folder_name(skill) else {
        return;
    };

    // An invalid name has a finding of its own, with the same fix.
    let name = nfkc(written.trim());
    if name == folder || !is_valid_name(&name) {
        return;
    }

    let message = format!(
        "The name {} differs from the folder's, {}.",
        quoted(&name),
        quoted(&folder)
    );
    let help =
        "Rename one of them. Some hosts list the skill by its name, and others by its folder.";
    findings.push(
        Finding::new(Rule::NameMismatch, file.path, value.span, message)
            .help(help)
            .fix(use_folder_name(skill, value))
            .verdict(skill.targets.on(Situation::NameMismatch)),
    );
}

/// Whether a name has the specification's form. Its length is a separate matter.
pub fn is_valid_name(name: &str) -> bool {
    NameFault::find(name).is_none()
}

/// A name as YAML, quoted only if it would be read as something else, as `123` would.
pub fn yaml_scalar(name: &str) -> String {
    let reads_as_itself =
        yaml::parse_str(name).is_ok_and(|node| node.is(Kind::String) && node.text() == Some(name));
    if reads_as_itself {
        name.to_owned()
    } else {
        yaml::quote(name)
    }
}

#[derive(Debug, thiserror::Error)]
enum NameFault {
    #[error("holds a space")]
    Space,
    #[error("holds {}", quoted(&.0.to_string()))]
    Symbol(char),
    #[error("holds a capital letter")]
    Capital,
    #[error("holds two hyphens in a row")]
    DoubleHyphen,
    #[error("starts or ends with a hyphen")]
    OuterHyphen,
}

impl NameFault {
    fn find(name: &str) -> Option<Self> {
        let is_allowed = |character: char| character.is_alphanumeric() || character == '-';
        match name.chars().find(|&character| !is_allowed(character)) {
            Some(' ') => return Some(Self::Space),
            Some(symbol) => return Some(Self::Symbol(symbol)),
            None => {}
        }

        if name != name.to_lowercase() {
            Some(Self::Capital)
        } else if name.contains("--") {
            Some(Self::DoubleHyphen)
        } else if name.split('-').any(str::is_empty) {
            Some(Self::OuterHyphen)
        } else {
            None
        }
    }
}

/// Local hosts load a skill named `My_Skill`. Some refuse `My Skill`, `me:skill` or `@me/skill`.
fn situation_of_invalid(name: &str) -> Situation {
    let is_tolerated =
        |character: char| character.is_ascii_alphanumeric() || "-_.: ".contains(character);
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphanumeric());

    if !starts_well || !name.chars().all(is_tolerated) {
        Situation::NameWithSymbols
    } else if name.contains(' ') {
        Situation::NameWithSpace
    } else if name.contains(':') {
        Situation::NameWithColon
    } else {
        Situation::NameOutsideSpec
    }
}

fn use_folder_name(skill: &Skill<'_>, value: &Node) -> Option<Fix> {
    let folder = folder_name(skill)?;
    if !is_valid_name(&folder) || value.has_style(Style::Block) {
        return None;
    }
    let name = yaml_scalar(&folder);
    Some(Fix::guessed("Use the folder's name", value.span, name))
}

fn folder_name(skill: &Skill<'_>) -> Option<String> {
    skill.tree.place.folder.as_deref().map(nfkc)
}

/// The form in which skills-ref compares names.
fn nfkc(name: &str) -> String {
    name.nfkc().collect()
}
