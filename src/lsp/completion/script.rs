//! Completion of the files that a script reads through its context.

use super::{Candidate, Completions};
use crate::base::paths;
use crate::lsp::cursor::Cursor;
use crate::semantic::usage::FILE_READERS;

/// `None` unless the cursor is in the first argument of a call such as `context.readReference('`.
pub fn complete<'s>(cursor: &Cursor<'s, '_>) -> Option<Completions<'s>> {
    let (before_quote, typed) = cursor.line_before().rsplit_once(['\'', '"', '`'])?;
    let callee = before_quote.trim_end().strip_suffix('(')?;
    let (_, folder) = FILE_READERS
        .into_iter()
        .find(|(method, _)| callee.ends_with(method))?;

    let files = cursor.skill.tree.files();
    let candidates = files
        .filter_map(|(path, _)| paths::below(folder, path))
        .map(|path| Candidate::File(path.to_owned()))
        .collect();
    Some(Completions { candidates, typed })
}
