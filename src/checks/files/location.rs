//! Whether hosts find a skill where it lies.

use crate::base::text::listed;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, Verdict, quoted};
use crate::hosts::folders::SkillsRoot;
use crate::hosts::targets::Targets;
use crate::hosts::{Host, Outcome, Situation};
use crate::skill::Skill;
use crate::skill::plugin::plugin_root;
use crate::tree::{Entry, Link, Place};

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
        for view in views_of(place, root) {
            findings.push(too_deep(targets, path, place, view));
        }
        if let Some(skills_folder) = root.known_as {
            findings.push(not_searched(targets, path, place, skills_folder));
        }
    }

    if place.is_linked_outside {
        findings.push(linked_folder(targets, path));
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
    let message = "This skill lies inside another.";
    let finding = Finding::new(Rule::SkillLocation, path, None, message);

    let listed_apart = targets.judge(|host| {
        // Whether the others register it is not known.
        let is_observed = host.local && host.spec_breach.is_none();
        is_observed.then_some(Outcome::ListedOnItsOwn)
    });
    // `Targets::judge` leaves out the very hosts that do not list a nested skill.
    let (hosts, titles): (Vec<&str>, Vec<&str>) = targets
        .hosts
        .iter()
        .filter(|host| host.outcome(Situation::NestedSkill, false).is_some())
        .map(|host| (host.id, host.title))
        .unzip();

    if hosts.is_empty() || listed_apart.severity > Some(Severity::Info) {
        return finding
            .help("Rename the file if it is a page, or move the folder beside the other skill.")
            .verdict(listed_apart);
    }

    let titles = listed(titles, "and");
    finding
        .help("Move it beside the other if it should be listed on its own.")
        .verdict(Verdict {
            severity: Some(Severity::Info),
            hosts,
            consequence: format!("{titles} will read it only as a page of that skill."),
        })
}

/// The skills folder as it is, and as each host sees it that reaches the skill through a link.
fn views_of<'a>(place: &Place, root: SkillsRoot<'a>) -> Vec<SkillsRoot<'a>> {
    let mut views = vec![root];
    for link in &place.host_links {
        views.push(SkillsRoot {
            known_as: Some(link.folder),
            depth: link.depth,
            ..root
        });
    }
    views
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

fn too_deep(targets: &Targets, path: &str, place: &Place, root: SkillsRoot<'_>) -> Finding {
    let verdict = targets.judge(|host| {
        if root.depth <= host.max_depth? {
            return None;
        }
        match root.known_as {
            Some(_) => searches(host, root).then_some(Outcome::Refused),
            // There the manifests decide, and `plugin_depth` reads them.
            None if host == Host::claude_code() && plugin_root(place).is_some() => None,
            // A plain `skills/` is a source tree, which an installer may flatten.
            None => targets.is_named(host).then_some(Outcome::Unverified),
        }
    });

    let depth = root.depth;
    let skills_folder = root.known_as.unwrap_or("skills");
    let message = format!("The skill lies {depth} folders below `{skills_folder}`.");
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Move its folder directly into the skills folder.")
        .verdict(verdict)
}

fn not_searched(targets: &Targets, path: &str, place: &Place, skills_folder: &str) -> Finding {
    let verdict = targets.judge(|host| {
        let is_named_local_host = host.local && targets.is_named(host);
        let mut linked_from = place.host_links.iter().map(|link| link.folder);
        let is_searched = host.reads.contains(&skills_folder)
            || linked_from.any(|folder| host.reads.contains(&folder));
        (is_named_local_host && !is_searched).then_some(Outcome::Ignored)
    });

    let message =
        format!("The skill lies under `{skills_folder}`, which not every target searches.");
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Copy or link it into that host's own skills folder.")
        .verdict(verdict)
}

fn linked_folder(targets: &Targets, path: &str) -> Finding {
    let message = "The skill's folder is a symlink that leads out of the skills folder.";
    Finding::new(Rule::SkillLocation, path, None, message)
        .help("Copy the folder, or allow the link's target in the host's settings.")
        .verdict(targets.on_targets_alone(Situation::FolderLinkedOutside))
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
