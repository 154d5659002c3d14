//! What a host finds in its skills folder, apart from skills.

use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::hosts::folders::known_folder;
use crate::hosts::{Host, Outcome, Situation};
use crate::parse::header::Header;
use crate::tree::outside::{Files, PathKind};
use crate::tree::{SKILL_FILE, is_skill_file};

/// A page such as `.claude/skills/deploy.md`, by its `name` in the absolute `folder`.
pub fn loose_skill_file(folder: &str, name: &str, files: &dyn Files) -> Option<Finding> {
    let owner = known_folder(folder).and_then(Host::owner_of);
    let outcome = owner.and_then(|host| host.loading.get(Situation::LooseFile));

    let stem = paths::stem(name);
    let is_page_about_skills = ["readme", "index", "template"]
        .iter()
        .any(|word| stem.to_lowercase().contains(word));
    if outcome == Some(&Outcome::Accepted) || is_skill_file(name) || is_page_about_skills {
        return None;
    }

    let text = files.text(folder, name)?;
    let meant = format!("{stem}/{SKILL_FILE}");
    if Header::parse(&text).text("description").is_none()
        || files.has(&paths::child(folder, &meant))
    {
        return None;
    }

    let message = "This file has a skill's header, but hosts load only a folder with a `SKILL.md`.";
    let finding = Finding::new(Rule::SkillLocation, name, None, message)
        .help(format!("Move it to {}.", quoted(&meant)));
    Some(finding.severity(Severity::Warning))
}

/// A link in place of the absolute `folder`, such as `.claude/skills`, through which the host finds nothing.
pub fn broken_host_folder(folder: &str, files: &dyn Files) -> Option<Finding> {
    let (message, help) = match files.kind(folder)? {
        PathKind::Folder => return None,
        PathKind::BrokenLink => (
            "This skills folder is a symlink that leads nowhere.",
            "Point it at the skills, by a path that starts at the link's own folder.",
        ),
        PathKind::File => (
            "This skills folder is a file, so its host finds no skill.",
            "Git checks a symlink out as a file where `core.symlinks` is off.",
        ),
    };

    let finding = Finding::new(Rule::SkillLocation, "", None, message);
    Some(finding.help(help).severity(Severity::Warning))
}
