//! References to files that the skill does not have.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pages_without_templates;
use super::suggestions::{nearest_sibling, retarget};
use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Origin, Reference, Target};
use crate::skill::scripts::SCRIPTS;
use crate::tree::{SkillTree, is_skill_file};

type PathsByName<'a> = FxHashMap<&'a str, Vec<&'a str>>;

pub fn missing_file(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let paths_by_name = LazyCell::new(|| paths_by_name(skill.tree));

    for page in pages_without_templates(skill) {
        let mut seen = FxHashSet::default();

        for reference in &page.references {
            let Target::Missing(path) = &reference.target else {
                continue;
            };

            // A page that runs one missing script ten times has one fault. Each link is its own.
            let is_first = seen.insert(path);
            if !is_first && !reference.origin.is_link() {
                continue;
            }
            // An ignored file that is only mentioned is made on the user's machine.
            if reference.origin == Origin::Mention
                && skill.exclusions().by_name(path, false).is_some()
            {
                continue;
            }

            let nearest = nearest_file(skill.tree, &paths_by_name, path);
            findings.push(report(skill, page, reference, nearest.as_deref()));
        }
    }
}

/// `nearest` is the file that the author may have meant.
fn report(
    skill: &Skill<'_>,
    page: &Page<'_>,
    reference: &Reference,
    nearest: Option<&str>,
) -> Finding {
    let subject = if reference.origin.is_run() {
        "This command runs"
    } else {
        "The text refers to"
    };
    let written = quoted(&reference.written);
    let message = format!("{subject} {written}, which the skill does not have.");

    let mut finding = Finding::new(Rule::MissingFile, page.path, reference.span, message)
        .help("Add the file, or remove the reference.");

    if let Some(nearest) = nearest {
        let suggestion = paths::relative(&reference.base, nearest);
        let fix = retarget(page, reference, nearest).map(|fix| fix.safe_if(false));
        finding = finding.suggest(Some(&suggestion)).fix(fix);
    }

    let may_be_foreign = may_be_in_another_skill(skill, reference)
        || (nearest.is_none() && may_be_in_another_project(skill, page, reference));
    if may_be_foreign {
        finding = finding.severity(Severity::Info);
    }
    finding
}

/// A skill about making skills, such as `skill-creator`, names the files of those that it makes.
fn may_be_in_another_skill(skill: &Skill<'_>, reference: &Reference) -> bool {
    if reference.origin != Origin::Mention || reference.is_anchored {
        return false;
    }

    let name = skill.name();
    name.starts_with("skill-")
        || name.contains("-skill-")
        || name.split('-').any(|word| word == "skills")
}

/// A skill that teaches a library runs the `scripts/` of that library's checkout. It then ships no
/// script of that kind itself.
fn may_be_in_another_project(skill: &Skill<'_>, page: &Page<'_>, reference: &Reference) -> bool {
    if !reference.origin.is_run() || reference.is_anchored {
        return false;
    }

    let extension = paths::extension(&reference.written);
    if has_script_with_extension(skill.tree, extension) {
        return false;
    }

    // `python scripts/sum.py` in `SKILL.md` itself nearly always means the skill's own script.
    let is_python_in_skill_file = page.depth == 0 && extension == "py";
    !is_python_in_skill_file || page.clones_a_repository()
}

fn has_script_with_extension(tree: &SkillTree, extension: &str) -> bool {
    const MAX_SEARCHED: usize = 200;

    tree.entries_below(SCRIPTS)
        .take(MAX_SEARCHED)
        .any(|(path, _)| paths::extension(path) == extension)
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
