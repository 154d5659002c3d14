//! Pages that are far from `SKILL.md`, or that nothing leads to.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::checks::context_files;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::skill::Skill;
use crate::skill::references::Reference;

pub fn deep_reference(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for page in skill.pages.iter().filter(|page| page.depth > 1) {
        let message = format!(
            "This page is {} references away from `SKILL.md`; the specification advises one.",
            page.depth
        );
        let finding = Finding::new(Rule::DeepReference, page.path, None, message);
        findings.push(finding.help("Link to it from `SKILL.md`."));
    }
}

pub fn unreachable_page(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else {
        return;
    };

    let referenced = referenced_paths(skill);
    let read_by_tools: FxHashSet<String> = context_files(skill)
        .into_iter()
        .map(|file| file.path)
        .collect();
    let words = LazyCell::new(|| words_of(file.text));

    for (path, _) in skill.tree.entries_below("references") {
        if !paths::is_markdown(path) || read_by_tools.contains(path) {
            continue;
        }
        // A reference to a folder covers the pages in it.
        if paths::prefixes(path).any(|prefix| referenced.contains(prefix)) {
            continue;
        }
        // `SKILL.md` may name a page without a path, such as by its stem in a table.
        if words.contains(paths::stem(path)) {
            continue;
        }

        let message =
            "Nothing that `SKILL.md` leads to mentions this page, so a model will hardly read it.";
        let finding = Finding::new(Rule::UnreachablePage, path, None, message);
        findings.push(finding.help("Link to it, or remove it."));
    }
}

/// The reachable pages, and the files and folders that they refer to.
fn referenced_paths<'s>(skill: &'s Skill<'_>) -> FxHashSet<&'s str> {
    let pages = skill.pages.iter().map(|page| page.path);
    let targets = skill.references().filter_map(Reference::found);
    pages.chain(targets).collect()
}

fn words_of(text: &str) -> FxHashSet<&str> {
    let is_in_word =
        |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    text.split(|character| !is_in_word(character)).collect()
}
