//! References to files that the skill does not have.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::suggestions::{nearest_sibling, retarget};
use super::whereabouts::{Around, Whereabouts};
use super::{one_for_each, weighed};
use crate::base::paths;
use crate::base::text::has_phrase;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::plugin::{PLUGIN_ROOT, plugin_root};
use crate::skill::references::{Origin, Reference, Sign, Target};
use crate::tree::{SkillTree, is_skill_file};

type PathsByName<'a> = FxHashMap<&'a str, Vec<&'a str>>;

const OF_OTHER_SKILL: Sign = Sign {
    weight: -9,
    reason: "the text names the skill that has it",
};
const FROM_PLUGIN_ROOT: Sign = Sign {
    weight: -9,
    reason: "the page speaks of the plugin's root",
};
const OF_REPOSITORY: Sign = Sign {
    weight: -9,
    reason: "the skill may be meant to run in its repository",
};

pub fn missing_file(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let paths_by_name = LazyCell::new(|| paths_by_name(skill.tree));
    let around = LazyCell::new(|| Around::of(skill));
    let is_in_plugin = LazyCell::new(|| plugin_root(&skill.tree.place).is_some());

    for page in &skill.pages {
        let speaks_of_root =
            LazyCell::new(|| has_phrase(page.text, &["plugin root", "plugin's root"]));
        let mut by_path = Vec::new();

        for reference in &page.references {
            let Target::Missing(path) = &reference.target else {
                continue;
            };
            // An ignored file that is only mentioned is made on the user's machine.
            if reference.origin == Origin::Mention
                && skill.exclusions().by_name(path, false).is_some()
            {
                continue;
            }
            // `plugin_path` follows these.
            if reference.prefix.starts_with(PLUGIN_ROOT)
                && !reference.origin.is_link()
                && *is_in_plugin
            {
                continue;
            }

            if around
                .as_ref()
                .is_some_and(|around| around.enclosing_skill_has(&reference.written))
            {
                continue;
            }

            let whereabouts = match &*around {
                Some(around) => around.search(page, reference),
                None => Whereabouts::Unknown,
            };
            let is_from_skill = reference.is_anchored() || reference.origin.is_link();
            if matches!(whereabouts, Whereabouts::Project) && !is_from_skill {
                continue;
            }

            let mut evidence = reference.evidence;
            match whereabouts {
                Whereabouts::OtherSkill(_) if reference.written.starts_with("../") => {
                    evidence.add(OF_OTHER_SKILL);
                }
                _ if is_from_skill => {}
                Whereabouts::Plugin if *speaks_of_root => evidence.add(FROM_PLUGIN_ROOT),
                Whereabouts::OtherSkill(_) => evidence.add(OF_OTHER_SKILL),
                Whereabouts::Repository => evidence.add(OF_REPOSITORY),
                _ => {}
            }

            let nearest = nearest_file(skill.tree, &paths_by_name, path);
            let finding = report(page, reference, &whereabouts, nearest.as_deref());

            // Each link is a fault of its own.
            let link = reference.origin.is_link().then_some(reference.span);
            by_path.push(((path, link), weighed(finding, evidence)));
        }
        findings.extend(one_for_each(by_path));
    }
}

/// `nearest` is the file that the author may have meant.
fn report(
    page: &Page<'_>,
    reference: &Reference,
    whereabouts: &Whereabouts,
    nearest: Option<&str>,
) -> Finding {
    let subject = if reference.origin.is_run() {
        "This command runs"
    } else {
        "The text refers to"
    };
    let written = quoted(&reference.written);
    let mut message = format!("{subject} {written}, which the skill does not have.");
    let mut help = "Add the file, or remove the reference.".to_owned();

    match whereabouts {
        Whereabouts::Plugin => {
            message += " It is at the root of the plugin.";
            let path = format!(
                "{PLUGIN_ROOT}/{}",
                reference.written.trim_start_matches("./")
            );
            help = format!("Write {}, or move the file into the skill.", quoted(&path));
        }
        Whereabouts::OtherSkill(name) => {
            message += &format!(" It is in {}.", quoted(name));
        }
        Whereabouts::Repository | Whereabouts::Project => {
            message += " It is at the root of the repository.";
        }
        Whereabouts::Unknown | Whereabouts::Nowhere => {}
    }

    let mut finding =
        Finding::new(Rule::MissingFile, page.path, reference.span, message).help(help);
    if let Some(nearest) = nearest
        && matches!(whereabouts, Whereabouts::Unknown | Whereabouts::Nowhere)
    {
        let suggestion = paths::relative(&reference.base, nearest);
        let fix = retarget(page, reference, nearest).map(|fix| fix.safe_if(false));
        finding = finding.suggest(Some(&suggestion)).fix(fix);
    }
    finding
}

/// The only file of the same name in another folder, or else a sibling with a similar name.
fn nearest_file(tree: &SkillTree, paths_by_name: &PathsByName<'_>, path: &str) -> Option<String> {
    let name = paths::file_name(path);

    if let Some(namesakes) = paths_by_name.get(name)
        && let [only] = namesakes[..]
        && !is_skill_file(name)
    {
        return Some(only.to_owned());
    }
    nearest_sibling(tree, path)
}

fn paths_by_name(tree: &SkillTree) -> PathsByName<'_> {
    let mut by_name = PathsByName::default();
    for (path, _) in tree.files() {
        by_name
            .entry(paths::file_name(path))
            .or_default()
            .push(path);
    }
    by_name
}
