//! What the spelling of an import tells, before anything is read.

use crate::base::{paths, text};
use crate::semantic::modules::specifier_path;

/// Whether the text of a script has something like an import of a package, or of a file outside the skill.
/// It only tells which skills are worth parsing for their imports.
pub fn may_leave_skill(path: &str, text: &str) -> bool {
    let after_keywords = ["from", "import"].into_iter().flat_map(|keyword| {
        text::word_offsets(text, keyword).map(move |offset| &text[offset + keyword.len()..])
    });

    let mut specifiers = after_keywords.filter_map(|rest| {
        let quoted = rest
            .trim_start_matches([' ', '(', '\t', '\r', '\n'])
            .strip_prefix(['"', '\'', '`'])?;
        quoted.split(['"', '\'', '`', '\n']).next()
    });
    specifiers.any(|specifier| {
        !specifier.starts_with('.')
            || specifier.contains("node_modules")
            || paths::steps_outside(&specifier_path(path, specifier)) > 0
    })
}

pub fn is_url(specifier: &str) -> bool {
    specifier.starts_with("data:") || specifier.contains("://")
}

/// `./addDays.js` and `./source/add-days.d.ts` are named after `addDays`.
pub fn is_named_after(specifier: &str, name: &str) -> bool {
    let stem = paths::file_name(specifier)
        .split('.')
        .next()
        .unwrap_or_default();
    stem.replace('-', "").eq_ignore_ascii_case(name)
}
