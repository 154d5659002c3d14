//! Finds the file that a broken path may have meant, and writes the fix that refers to it.

use crate::base::{paths, text};
use crate::findings::{Fix, quoted};
use crate::skill::pages::Page;
use crate::skill::references::Reference;
use crate::tree::{Entry, SkillTree};

/// The file in the same folder as `path` whose name is most similar, if any is close.
pub fn nearest_sibling(tree: &SkillTree, path: &str) -> Option<String> {
    const MAX_SEARCHED: usize = 400;

    let folder = paths::parent(path);
    let sibling_names = tree
        .entries_below(folder)
        .take(MAX_SEARCHED)
        .filter(|(other, entry)| paths::parent(other) == folder && !matches!(entry, Entry::Folder))
        .map(|(sibling, _)| paths::file_name(sibling));

    let name = text::nearest(paths::file_name(path), sibling_names)?;
    Some(paths::child(folder, name))
}

/// The longest ending of `path` that is a file of the skill: `scripts/a.py` for `skills/old/scripts/a.py`.
pub fn longest_own_ending<'p>(tree: &SkillTree, path: &'p str) -> Option<&'p str> {
    let after_slashes = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let mut endings = [path].into_iter().chain(after_slashes);
    endings.find(|ending| tree.file(ending).is_some())
}

/// A fix that points `reference` at the file `target`, if its path can simply be replaced.
pub fn retarget(page: &Page<'_>, reference: &Reference, target: &str) -> Option<Fix> {
    let is_verbatim = page.text[reference.span.range()] == reference.written;
    if !is_verbatim {
        return None;
    }

    // These would end a link or a shell word. An old path with a space is quoted already.
    let path = path_in_style_of(reference, target);
    if path.contains([' ', '(', ')']) && !reference.written.contains(' ') {
        return None;
    }

    let title = format!("Refer to {}", quoted(&path));
    Some(Fix::safe(title, reference.span, path))
}

/// The path to `target` as `reference` would write it: with its `./`, `%20` and closing slash.
pub fn path_in_style_of(reference: &Reference, target: &str) -> String {
    let written = &reference.written;
    let dot = if written.starts_with("./") { "./" } else { "" };
    let slash = if written.ends_with('/') { "/" } else { "" };

    let path = format!("{dot}{}{slash}", paths::relative(&reference.base, target));
    if written.contains("%20") {
        path.replace(' ', "%20")
    } else {
        path
    }
}
