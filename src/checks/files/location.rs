//! Whether hosts find a skill where it lies.

use crate::base::text::listed;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, Verdict, quoted};
use crate::hosts::targets::{SkillsRoot, Targets};
use crate::hosts::{Host, Outcome, Situation};
use crate::skill::Skill;
use crate::tree::{Entry, Link};

/// Depth and search paths differ by host, so those findings are always made. The engine drops one
/// whose verdict concerns no target.
pub fn skill_location(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(path) = skill.tree.skill_file() else {
        return;
    };
    let targets = &skill.targets;
    let place = &skill.tree.place;
    let folder = place.folder.as_deref().unwrap_or_default();

    if folder.starts_with('.') {
        findings.push(dot_folder(targets, path, folder));
    }

    if place.nested.is_some() {
        findings.push(inside_another_skill(targets, path));
    } else if let Some(root) = SkillsRoot::of(place) {
        if folder == "synced" && root.known_as.is_some() {
            findings.push(reserved_folder(targets, path, root));
        }
        findings.push(too_deep(targets, path, root));
        if let Some(skills_folder) = root.known_as {
            findings.push(not_searched(targets, path, skills_folder));
        }
    }

    if let Some(Entry::Link(link)) = skill.tree.entry(path)
        && let Some(finding) = linked_skill_file(targets, path, link)
    {
        findings.push(finding);
    }
}

fn dot_folder(targets: &Targets, path: &str, folder: &str) -> Finding {
    let message = format!("The folder {} starts with a dot.", quoted(folder));
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Rename the folder.")
        .verdict(targets.on(Situation::DotFolder))
}

fn inside_another_skill(targets: &Targets, path: &str) -> Finding {
    // `Targets::judge` leaves out the very hosts that do not list a nested skill.
    let (hosts, titles): (Vec<&str>, Vec<&str>) = targets
        .hosts
        .iter()
        .filter(|host| host.outcome(Situation::NestedSkill, false).is_some())
        .map(|host| (host.id, host.title))
        .unzip();
    let titles = listed(titles, "and");
    let verdict = Verdict {
        severity: (!hosts.is_empty()).then_some(Severity::Info),
        hosts,
        consequence: format!("{titles} will read it only as a page of that skill."),
    };

    let message = "This skill lies inside another.";
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Move it beside the other if it should be listed on its own.")
        .verdict(verdict)
}

fn reserved_folder(targets: &Targets, path: &str, root: SkillsRoot<'_>) -> Finding {
    let verdict = targets.judge(|host| {
        if searches(host, root) {
            host.outcome(Situation::ReservedFolder, false)
        } else {
            None
        }
    });

    let message = "The folder name `synced` is reserved.";
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Rename the folder.")
        .verdict(verdict)
}

fn too_deep(targets: &Targets, path: &str, root: SkillsRoot<'_>) -> Finding {
    let verdict = targets.judge(|host| {
        if root.depth <= host.max_depth? {
            return None;
        }
        match root.known_as {
            Some(_) => searches(host, root).then_some(Outcome::Refused),
            // A plain `skills/` is a source tree, which an installer may flatten.
            None => targets.has(host).then_some(Outcome::Unverified),
        }
    });

    let depth = root.depth;
    let skills_folder = root.known_as.unwrap_or("skills");
    let message = format!("The skill lies {depth} folders below `{skills_folder}`.");
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Move its folder directly into the skills folder.")
        .verdict(verdict)
}

fn not_searched(targets: &Targets, path: &str, skills_folder: &str) -> Finding {
    let verdict = targets.judge(|host| {
        let is_named_local_host = host.local && targets.is_named(host);
        let is_searched = host.reads.contains(&skills_folder);
        (is_named_local_host && !is_searched).then_some(Outcome::Ignored)
    });

    let message =
        format!("The skill lies under `{skills_folder}`, which not every target searches.");
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Copy or link it into that host's own skills folder.")
        .verdict(verdict)
}

fn linked_skill_file(targets: &Targets, path: &str, link: &Link) -> Option<Finding> {
    let situation = match link {
        Link::Inside(_) => Situation::LinkedSkillFile,
        Link::Outside(_, Some(_)) => Situation::SkillFileLinkedOutside,
        // `unreadable-file` reports a link that leads to no file.
        Link::Outside(_, None) | Link::Dangling(_) => return None,
    };
    Some(
        Finding::new(Rule::SkillLocation, path, None, "`SKILL.md` is a symlink.")
            .help("Link the skill's whole folder instead.")
            .verdict(targets.on(situation)),
    )
}

fn searches(host: &Host, root: SkillsRoot<'_>) -> bool {
    root.known_as
        .is_some_and(|folder| host.reads.contains(&folder))
}
