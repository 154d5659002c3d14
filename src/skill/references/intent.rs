//! Whether a mentioned path means a file of the skill.
//!
//! It may as well be an example, an output or a file of the user's project. A wrong warning costs
//! more than a missed one, so any doubt is enough to drop a path that leads nowhere.

use super::cues::is_hypothetical;
use super::mentions::Mention;
use super::path_forms::{has_file_extension, is_common_project_file, is_placeholder};
use super::resolver::WrittenPath;
use super::{Origin, Target};
use crate::base::paths;
use crate::tree::SkillTree;

/// `written` is the path of `mention`, `target` is what it leads to, and `text` is the whole page.
pub fn means_skill_file(
    mention: &Mention,
    written: WrittenPath<'_>,
    target: &Target,
    text: &str,
    tree: &SkillTree,
) -> bool {
    let origin = &mention.origin;
    let is_plausible = match target {
        Target::Found(_) => return true,
        // `{baseDir}/../shared/rates.csv` leaves no doubt, whatever the sentence says.
        Target::Outside if written.is_anchored => return is_real_file_name(written.path),
        Target::Outside => looks_like_sibling_file(origin, written.path),
        Target::Miscased(_) => *origin != Origin::Argument && is_specific(written),
        Target::Missing(_) => looks_bundled(origin, written, tree),
    };

    is_plausible && is_real_file_name(written.path) && !is_hypothetical(mention, text)
}

fn is_real_file_name(path: &str) -> bool {
    has_file_extension(path) && !is_placeholder(path)
}

/// Whether a path out of the skill is a script that is run, or a page such as `../pdf/forms.md`.
fn looks_like_sibling_file(origin: &Origin, path: &str) -> bool {
    if *origin == Origin::Script {
        return true;
    }

    let is_in_folder = path.trim_start_matches("../").contains('/');
    is_in_folder && is_distinctive_page(path)
}

/// A bare `README.md` is as likely the user's file as a misspelling of the skill's `readme.md`.
fn is_specific(written: WrittenPath<'_>) -> bool {
    written.is_anchored || written.path.contains('/') || is_distinctive_page(written.path)
}

fn is_distinctive_page(path: &str) -> bool {
    paths::is_markdown(path) && !is_common_project_file(path)
}

/// Whether a missing file would lie where skills keep their own files.
fn looks_bundled(origin: &Origin, written: WrittenPath<'_>, tree: &SkillTree) -> bool {
    let path = written.path;
    if *origin == Origin::Argument || path.contains(' ') {
        return false;
    }

    let folder = first_folder(path);
    if written.is_anchored {
        // Any other file, such as `{baseDir}/cache.json`, may be state that the skill writes.
        return matches!(folder, "references" | "scripts" | "assets")
            || origin.is_run()
            || paths::is_markdown(path)
            || (!folder.is_empty() && tree.has(folder));
    }

    match folder {
        "references" => paths::is_markdown(path) || tree.has(folder),
        "scripts" => {
            let is_run_with_python = *origin == Origin::Script && path.ends_with(".py");
            is_run_with_python || (tree.has(folder) && !is_common_project_file(path))
        }
        "assets" | "templates" | "reference" | "resources" => tree.has(folder) && !origin.is_run(),
        _ => false,
    }
}

/// Empty for a bare file name.
fn first_folder(path: &str) -> &str {
    match path.trim_start_matches("./").split_once('/') {
        Some((folder, _)) => folder,
        None => "",
    }
}
