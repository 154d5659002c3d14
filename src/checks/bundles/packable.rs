//! What a bundle has no form for.

use crate::base::limits;
use crate::bundle::contents::Contents;
use crate::bundle::names;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;

pub fn unpackable_entry(_skill: &Skill<'_>, contents: &Contents, findings: &mut Vec<Finding>) {
    for (path, target) in &contents.broken_links {
        let message = format!(
            "This symlink leads to {}, which is no packed file of the skill.",
            quoted(target)
        );
        let finding = Finding::new(Rule::UnpackableEntry, path, None, message);
        findings.push(finding.help("Replace it with a copy, or list it in `.skillignore`."));
    }
}

pub fn unportable_name(skill: &Skill<'_>, contents: &Contents, findings: &mut Vec<Finding>) {
    for (path, fault) in names::faults(contents.files.keys().map(String::as_str)) {
        let finding = Finding::new(
            Rule::UnportableName,
            path,
            None,
            format!("This path {fault}."),
        );
        findings.push(finding.help("Rename it."));
    }

    // The skill's name becomes a folder when it is installed.
    if let Some(fault) = names::name_fault(skill.name()) {
        let finding = Finding::new(
            Rule::UnportableName,
            "",
            None,
            format!("The skill's name {fault}."),
        );
        findings.push(finding.help("Rename the skill."));
    }
}

pub fn limit_exceeded(_skill: &Skill<'_>, contents: &Contents, findings: &mut Vec<Finding>) {
    let total_bytes: u64 = contents.files.values().map(|file| file.size).sum();

    if total_bytes > limits::SKILL_BYTES {
        let message = format!(
            "The skill is larger than {} MiB.",
            limits::SKILL_BYTES / limits::MIB
        );
        findings.push(Finding::new(Rule::LimitExceeded, "", None, message));
    }
}

pub fn unreadable_ignore_file(
    skill: &Skill<'_>,
    _contents: &Contents,
    findings: &mut Vec<Finding>,
) {
    for (name, fault) in skill.exclusions().faults() {
        let message = format!(
            "The ignore file {} {fault}, so it is not known what must stay out.",
            quoted(name)
        );
        let finding = Finding::new(Rule::UnreadableFile, "", None, message);
        findings.push(
            finding.help("Make it an ordinary file in UTF-8, with one pattern on each line."),
        );
    }
}

/// For an OpenTiny skill, which is sound without a `SKILL.md` but cannot be packed.
pub fn missing_skill_file() -> Finding {
    Finding::new(
        Rule::SkillFileName,
        "",
        None,
        "A bundle needs a `SKILL.md`.",
    )
    .help("`skill-lint convert` writes one.")
}
