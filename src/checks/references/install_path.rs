//! A skill's own files, reached through a place where the skill may not be installed.

use super::suggestions::longest_own_ending;
use super::{one_for_each, weighed};
use crate::base::paths;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::HOSTS;
use crate::hosts::folders::{SkillsRoot, known_folder};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::path_forms::is_common_project_file;
use crate::skill::references::{Evidence, Reference, Sign};

const HELP: &str = "Write the path from the skill's own folder, which every host tells the model.";

const SEVERAL_PLACES: Sign = Sign {
    weight: -9,
    reason: "the text names several places, so the model can choose",
};
const SOURCE_TREE: Sign = Sign {
    weight: -9,
    reason: "the command may be meant to run in the skill's repository",
};

const ABOUT_INSTALLING: Sign = Sign {
    weight: -9,
    reason: "its page may say where to install the skill",
};

/// One finding for the skill, since it has one habit.
pub fn fixed_install_place(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let mut uses: Vec<(&Page<'_>, &Reference, &str)> = Vec::new();
    for page in &skill.pages {
        for reference in &page.references {
            if reference.origin.is_run()
                && reference
                    .found()
                    .is_some_and(|path| skill.tree.file(path).is_some())
                && let Some(folder) = install_folder(&reference.prefix)
            {
                uses.push((page, reference, folder));
            }
        }
    }

    let Some(&(page, reference, folder)) = uses.first() else {
        return;
    };
    if is_installed_in(skill, folder) {
        return;
    }

    let mut evidence = Evidence::CERTAIN;
    if page.depth > 0 && is_about_installing(page.path) {
        evidence.add(ABOUT_INSTALLING);
    }
    if known_folder(folder).is_none() && !folder.starts_with(['/', '~', '.']) {
        evidence.add(SOURCE_TREE);
    }
    if uses.iter().any(|(_, _, other)| *other != folder) {
        evidence.add(SEVERAL_PLACES);
    }

    let message = format!(
        "This command finds {} only if the skill is installed in {}.",
        quoted(&reference.written),
        quoted(folder)
    );
    let span = Span::new(
        reference.span.start - reference.prefix.len(),
        reference.span.end,
    );
    let finding = Finding::new(Rule::AuthorPath, page.path, span, message).help(HELP);
    findings.push(weighed(finding, evidence));
}

/// The `~/.claude/skills` of `~/.claude/skills/pdf/`, unless a variable or a stand-in says where that is.
fn install_folder(prefix: &str) -> Option<&str> {
    let folder = paths::parent(prefix.trim_start_matches("./").trim_end_matches('/'));
    let is_variable = folder.contains(['$', '{', '<', '[', '*']) || folder.contains("path/to");

    let is_fixed = known_folder(folder).is_some() || !is_variable;
    // `/skills` is what follows a `$(…)`.
    if matches!(folder, "" | "/skills") || folder.starts_with("..") || !is_fixed {
        return None;
    }
    Some(folder)
}

fn is_about_installing(page: &str) -> bool {
    let stem = paths::stem(page).to_lowercase();
    ["readme", "install", "setup"]
        .iter()
        .any(|word| stem.contains(word))
}

/// A folder of dotfiles may be installed into the home folder, so only the last two steps are compared.
fn is_installed_in(skill: &Skill<'_>, folder: &str) -> bool {
    let place = &skill.tree.place;
    let host_folder = paths::file_name(paths::parent(folder));
    let is_same = |other: &str| {
        host_folder.starts_with('.') && paths::file_name(paths::parent(other)) == host_folder
    };

    let known = known_folder(folder);
    SkillsRoot::of(place)
        .is_some_and(|root| is_same(root.absolute) || (known.is_some() && root.known_as == known))
        || place
            .host_links
            .iter()
            .any(|link| Some(link.folder) == known)
}

/// A command such as `python ~/.claude/skills/old-name/scripts/sum.py`, where the skill has `scripts/sum.py`.
pub fn stale_install_place(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for page in &skill.pages {
        let mut by_path = Vec::new();

        for mention in page
            .mentions
            .iter()
            .filter(|mention| mention.origin.is_run())
        {
            let written = &page.text[mention.span.range()];
            let Some(from_host_folder) = from_host_folder(written) else {
                continue;
            };
            let Some(own) = longest_own_ending(skill.tree, from_host_folder) else {
                continue;
            };

            let folder =
                paths::file_name(from_host_folder.trim_end_matches(own).trim_end_matches('/'));
            let names_this_skill =
                folder == skill.name() || Some(folder) == skill.tree.place.folder.as_deref();
            if names_this_skill
                || is_common_project_file(own)
                || from_host_folder.contains(['$', '{', '<', '*'])
                || exists_around(skill, from_host_folder, &paths::child(folder, own))
            {
                continue;
            }

            let message = format!(
                "No install puts the skill's {} at {}.",
                quoted(own),
                quoted(written)
            );
            let finding =
                Finding::new(Rule::AuthorPath, page.path, mention.span, message).help(HELP);

            let mut evidence = Evidence::CERTAIN;
            skill.scales(page).weigh_setting(mention, &mut evidence);
            by_path.push((folder, weighed(finding, evidence)));
        }
        findings.extend(one_for_each(by_path));
    }
}

/// `path` from a host's own folder on, such as `.claude/scripts/a.py` of `~/.claude/scripts/a.py`.
fn from_host_folder(path: &str) -> Option<&str> {
    let is_host_folder = |step: &str| {
        let mut folders = HOSTS.iter().flat_map(|host| host.reads);
        step.starts_with('.') && folders.any(|folder| paths::parent(folder) == step)
    };

    let step = paths::steps(path).find(|&step| is_host_folder(step))?;
    Some(&path[Span::of_slice(path, step).start..])
}

/// Whether the path leads to a file of the project, or `in_sibling` to one of a skill beside this one.
fn exists_around(skill: &Skill<'_>, from_project: &str, in_sibling: &str) -> bool {
    let place = &skill.tree.place;
    let (Some(outside), Some(own)) = (&place.outside, &place.absolute) else {
        return false;
    };

    let has = |folder: &str, path: &str| outside.files.has(&paths::resolve(folder, path));
    has(paths::parent(own), in_sibling)
        || outside.upwards(own).any(|above| has(above, from_project))
}
