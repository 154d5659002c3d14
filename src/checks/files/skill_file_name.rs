//! Whether a skill has exactly one `SKILL.md`, at its top and so spelt.

use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::{Host, Situation};
use crate::skill::Skill;
use crate::skill::extension::{META, is_extension};
use crate::tree::{SKILL_FILE, is_skill_file};

pub fn skill_file_name(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    match skill.tree.skill_file() {
        Some(SKILL_FILE) => {}
        Some(path) => wrong_letter_case(skill, path, findings),
        None => no_skill_file(skill, findings),
    }
    second_skill_files(skill, findings);
}

fn wrong_letter_case(skill: &Skill<'_>, path: &str, findings: &mut Vec<Finding>) {
    let message = format!("The file is named {}, not `SKILL.md`.", quoted(path));
    findings.push(
        Finding::new(Rule::SkillFileName, path, None, message)
            .help("Rename it to `SKILL.md`.")
            .verdict(skill.targets.on(Situation::LowerCaseFileName)),
    );
}

fn no_skill_file(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    // The skill's own folder has an entry only if it could not be read, which has its own finding.
    if skill.tree.entry("").is_some() {
        return;
    }

    if skill.tree.place.is_archive && skill.tree.files().next().is_none() {
        findings.push(Finding::new(
            Rule::SkillFileName,
            "",
            None,
            "The archive is empty.",
        ));
    } else if !is_extension(skill.tree) {
        let message = "There is no `SKILL.md` at the top of this skill.";
        findings.push(Finding::new(Rule::SkillFileName, "", None, message));
    } else if skill.targets.hosts != [Host::opentiny()] {
        let message = "This skill has no `SKILL.md`, so only the OpenTiny extension loads it.";
        findings.push(
            Finding::new(Rule::SkillFileName, META, None, message)
                .help("`skill-lint convert` writes one."),
        );
    }
}

fn second_skill_files(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let verdict = skill
        .targets
        .on(Situation::SecondSkillFile)
        .unless_harmless();
    if verdict.severity.is_none() {
        return;
    }

    for (path, _) in skill.tree.files() {
        let is_in_subfolder = path.contains('/');
        if is_in_subfolder && is_skill_file(paths::file_name(path)) && skill.publishes(path) {
            let message = "This is a second `SKILL.md` in one skill.";
            findings.push(
                Finding::new(Rule::SkillFileName, path, None, message)
                    .help("Give the page another name.")
                    .verdict(verdict.clone()),
            );
        }
    }
}
