//! `--fix` and `--diff`: writing a skill's fixes, or showing them as a patch.

use std::path::Path;

use similar::TextDiff;

use crate::base::paths;
use crate::base::text::{BOM, printable};
use crate::config::Settings;
use crate::disk::write;
use crate::engine::{self, SkillResult, fix};
use crate::findings::credentials::mask_lines;
use crate::tree::SkillTree;

/// What checking one source gave, with or without fixing.
#[derive(Default)]
pub struct Checked {
    pub results: Vec<SkillResult>,
    pub patch: String,
    /// How many findings the fixes mend.
    pub fixed: usize,
}

pub struct Fixer<'a> {
    pub settings: &'a Settings,
    pub allows_unsafe: bool,
}

impl Fixer<'_> {
    /// Writes the fixes. The result is that of the fixed skill.
    pub fn apply(&self, folder: &Path, mut tree: SkillTree) -> anyhow::Result<Checked> {
        let fixed = fix::fix(&mut tree, self.settings, self.allows_unsafe);

        for (path, (before, after)) in &fixed.changes {
            write::amend(&folder.join(path), before, after)?;
        }
        Ok(Checked {
            results: vec![fixed.checked],
            patch: String::new(),
            fixed: fixed.count,
        })
    }

    /// Makes a patch of the fixes. The result is that of the skill as it is.
    pub fn preview(&self, tree: &SkillTree) -> Checked {
        let fixed = fix::fix(&mut tree.clone(), self.settings, self.allows_unsafe);

        let mut patch = String::new();
        for (path, (before, after)) in &fixed.changes {
            patch += &unified_diff(&paths::child(&tree.place.root, path), before, after);
        }

        let result = if patch.is_empty() {
            fixed.checked
        } else {
            engine::check(tree, self.settings)
        };
        Checked {
            results: vec![result],
            patch,
            fixed: fixed.count,
        }
    }
}

/// A patch that shows no credential, and holds no character that a terminal would obey.
fn unified_diff(path: &str, before: &str, after: &str) -> String {
    let before = mask_lines(before);
    let after = mask_lines(after);
    let path = printable(path);

    let diff = TextDiff::from_lines(&*before, &*after);
    let patch = diff
        .unified_diff()
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string();
    patch.split_inclusive('\n').map(escape_line).collect()
}

/// Tabs, byte order marks and the line end stay, or the patch would not apply.
fn escape_line(line: &str) -> String {
    let content = line
        .strip_suffix("\r\n")
        .or_else(|| line.strip_suffix('\n'))
        .unwrap_or(line);
    let line_end = &line[content.len()..];

    let mut escaped = String::new();
    for character in content.chars() {
        if character == '\t' || character == BOM {
            escaped.push(character);
        } else {
            escaped += &printable(character.encode_utf8(&mut [0; 4]));
        }
    }
    escaped + line_end
}
