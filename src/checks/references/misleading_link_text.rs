//! Links whose text names one file while they lead to another.

use super::suggestions::retarget;
use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::Origin;
use crate::tree::{Lookup, SkillTree};

pub fn misleading_link_text(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for page in &skill.pages {
        for reference in &page.references {
            let Origin::Link {
                text,
                is_image: false,
            } = &reference.origin
            else {
                continue;
            };
            let Some(destination) = reference.found() else {
                continue;
            };
            let Some(named) = other_file_named(skill.tree, page, text.trim(), destination) else {
                continue;
            };

            // A script's name may well link to the page that explains it.
            if paths::is_markdown(destination) && !paths::is_markdown(named) {
                continue;
            }

            let message = format!(
                "The link's text names {}, but it leads to {}.",
                quoted(text),
                quoted(destination)
            );
            let fix = retarget(page, reference, named).map(|fix| fix.safe_if(false));
            let finding =
                Finding::new(Rule::MisleadingLinkText, page.path, reference.span, message);
            findings.push(finding.help("Make the two agree.").fix(fix));
        }
    }
}

/// The file that a link's `text` is the path of, unless the text also fits the `destination`.
fn other_file_named<'a>(
    tree: &'a SkillTree,
    page: &Page<'_>,
    text: &str,
    destination: &str,
) -> Option<&'a str> {
    let destination = real_file_path(tree, destination)?;

    // `[README.md](docs/README.md)` is fine, even beside another `README.md`.
    if text == paths::file_name(destination) {
        return None;
    }

    let from_page = real_file_path(tree, &paths::join(paths::parent(page.path), text));
    let from_root = real_file_path(tree, &paths::join("", text));
    if from_page == Some(destination) || from_root == Some(destination) {
        return None;
    }
    from_page.or(from_root)
}

/// The path of the file at `path`, with symlinks followed.
fn real_file_path<'a>(tree: &'a SkillTree, path: &str) -> Option<&'a str> {
    match tree.lookup(path) {
        Lookup::File(real_path, _) => Some(real_path),
        _ => None,
    }
}
