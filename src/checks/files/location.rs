//! Where a skill lies, and the symlinks in it.

use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, Verdict, quoted};
use crate::hosts::targets::SkillsRoot;
use crate::hosts::{Host, Outcome, Situation};
use crate::skill::Skill;
use crate::tree::{Entry, Link};

pub fn folder(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let (Some(path), place, targets) = (skill.tree.skill_file(), &skill.tree.place, &skill.targets)
    else {
        return;
    };
    let mut report = |message: String, help: &str, verdict: Verdict| {
        out.push(
            Finding::new(Rule::SkillLocation, path, None, message)
                .help(help)
                .verdict(verdict),
        )
    };
    let folder = place.folder.as_deref().unwrap_or_default();
    if folder.starts_with('.') {
        report(
            format!("The folder {} starts with a dot.", quoted(folder)),
            "Rename the folder.",
            targets.on(Situation::DotFolder),
        );
    }
    if place.nested.is_some() {
        let blind = targets
            .hosts
            .iter()
            .filter(|host| host.outcome(Situation::NestedSkill, false).is_some());
        let (hosts, titles): (Vec<&str>, Vec<&str>) =
            blind.map(|host| (host.id, host.title)).unzip();
        let consequence = format!(
            "{} will read it only as a page of that skill.",
            crate::base::text::listed(titles, "and")
        );
        let verdict = Verdict {
            severity: hosts.first().map(|_| Severity::Info),
            hosts,
            consequence,
        };
        return report(
            "This skill lies inside another.".to_owned(),
            "Move it beside the other if it should be listed on its own.",
            verdict,
        );
    }
    let Some(root) = SkillsRoot::of(place) else {
        return;
    };
    let reads_root = |host: &Host| {
        root.known_as
            .is_some_and(|known| host.reads.contains(&known))
    };
    if folder == "synced" && root.known_as.is_some() {
        report(
            "The folder name `synced` is reserved.".to_owned(),
            "Rename the folder.",
            targets.judge(|host| {
                host.outcome(Situation::ReservedFolder, false)
                    .filter(|_| reads_root(host))
            }),
        );
    }
    // A plain `skills/` is a source tree, which an installer may flatten.
    let too_deep = |host: &Host| match host.max_depth.filter(|&most| root.depth > most)? {
        _ if reads_root(host) => Some(Outcome::Refused),
        _ => (root.known_as.is_none() && targets.has(host)).then_some(Outcome::Unverified),
    };
    let skills = root.known_as.unwrap_or("skills");
    report(
        format!("The skill lies {} folders below `{skills}`.", root.depth),
        "Move its folder directly into the skills folder.",
        targets.judge(too_deep),
    );
    let unread = |host: &Host| {
        (host.local && root.known_as.is_some() && targets.is_named(host) && !reads_root(host))
            .then_some(Outcome::Ignored)
    };
    report(
        format!("The skill lies under `{skills}`, which not every target searches."),
        "Copy or link it into that host's own skills folder.",
        targets.judge(unread),
    );
}

pub fn links(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for (path, entry) in skill.tree.entries() {
        let Entry::Link(link) = entry else { continue };
        let is_main = Some(path) == skill.tree.skill_file();
        if !is_main && !skill.publishes(path) && !skill.leads_to(path) {
            continue;
        }
        match link {
            Link::Outside(target, _) => {
                let message = format!(
                    "This symlink leads out of the skill, to {}. A copy of the skill lacks that file, or takes along a private one.",
                    quoted(target)
                );
                out.push(
                    Finding::new(Rule::SymlinkOutsideSkill, path, None, message)
                        .help("Put the file itself into the skill."),
                );
            }
            Link::Dangling(target) if !is_main => out.push(Finding::new(
                Rule::MissingFile,
                path,
                None,
                format!(
                    "This symlink leads to {}, which does not exist.",
                    quoted(target)
                ),
            )),
            Link::Dangling(_) | Link::Inside(_) => {}
        }
        let situation = match link {
            Link::Outside(_, Some(_)) if is_main => Situation::SkillFileLinkedOutside,
            Link::Inside(_) if is_main => Situation::LinkedSkillFile,
            _ => continue,
        };
        out.push(
            Finding::new(Rule::SkillLocation, path, None, "`SKILL.md` is a symlink.")
                .help("Link the skill's whole folder instead.")
                .verdict(skill.targets.on(situation)),
        );
    }
}
