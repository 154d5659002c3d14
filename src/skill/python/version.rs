//! The oldest Python that a skill says it runs on.

use ruff_python_ast::script::ScriptTag;

use crate::base::text;
use crate::parse::python::Version;
use crate::skill::Skill;

/// What may stand between "Python" and its version, as in `Python (>= 3.9)` and `**Python**: 3.9+`.
const FILLERS: [&str; 7] = ["version", "版本", "requires", "v", ">=", "~=", "=="];
const SIGNS: [char; 14] = [
    ' ', '*', '`', ':', '：', '(', '|', '≥', '@', '=', '"', '\'', '^', '_',
];

/// The file that pyenv and uv read.
const PINNED_VERSION: &str = ".python-version";

/// After a version, these make it a lower bound.
const OR_LATER: [&str; 6] = ["+", " or ", " and ", " to ", "及以上", " 及以上"];

pub struct StatedVersion<'a> {
    pub version: Version,
    /// The path of the file that states it.
    pub source: &'a str,
}

/// The `requires-python` of a script's own PEP 723 block, or the version in its `#!` line.
pub fn of_script<'a>(path: &'a str, text: &str) -> Option<StatedVersion<'a>> {
    let version = match ScriptTag::parse(text.as_bytes()) {
        Some(tag) => newest_in(tag.metadata())?,
        None => newest_in(text::interpreter(text)?)?,
    };
    Some(StatedVersion {
        version,
        source: path,
    })
}

/// A skill may name several versions, some of them for other software. The newest one counts.
pub fn of_skill<'a>(skill: &Skill<'a>) -> Option<StatedVersion<'a>> {
    let file = skill.file.as_ref()?;
    if let Some(version) = file.header.text("compatibility").and_then(newest_in) {
        return Some(StatedVersion {
            version,
            source: file.path,
        });
    }

    if let Some((version, _)) = skill.tree.text(PINNED_VERSION).and_then(version_at_start) {
        return Some(StatedVersion {
            version,
            source: PINNED_VERSION,
        });
    }

    let may_state_it = |path: &str| {
        let name = path.strip_prefix("scripts/").unwrap_or(path);
        path == file.path
            || matches!(
                name,
                "README.md" | "pyproject.toml" | "setup.py" | "setup.cfg"
            )
    };
    skill
        .tree
        .files()
        .filter(|(path, _)| may_state_it(path))
        .filter_map(|(source, file)| {
            Some(StatedVersion {
                version: newest_in(file.text()?)?,
                source,
            })
        })
        .max_by_key(|stated| stated.version)
}

/// A lower bound counts before any other version: "Needs Python 3.9+. Tested on Python 3.12."
fn newest_in(text: &str) -> Option<Version> {
    let after_word = text
        .match_indices("ython")
        .map(|(at, word)| &text[at + word.len()..]);
    let versions = after_word.filter_map(version_at_start);

    let (version, _) =
        versions.max_by_key(|&(version, is_lower_bound)| (is_lower_bound, version))?;
    Some(version)
}

/// The version, and whether it is a lower bound.
fn version_at_start(whole: &str) -> Option<(Version, bool)> {
    let mut text = whole;
    for filler in FILLERS {
        let trimmed = text.trim_start_matches(|sign| sign != '=' && SIGNS.contains(&sign));
        text = trimmed.strip_prefix(filler).unwrap_or(text);
    }
    let text = text.trim_start_matches(SIGNS);
    let minor = text
        .strip_prefix(">=")
        .unwrap_or(text)
        .trim_start()
        .strip_prefix("3.")?;

    let digits = minor
        .find(|one: char| !one.is_ascii_digit())
        .unwrap_or(minor.len());
    let before = &whole[..whole.len() - minor.len()];
    let is_lower_bound = before.contains(['>', '≥'])
        || OR_LATER
            .iter()
            .any(|ending| minor[digits..].starts_with(ending));

    Some((
        Version::from((3, minor[..digits].parse().ok()?)),
        is_lower_bound,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read() {
        for text in [
            "Needs Python 3.9 or later.",
            "python3.9 a.py",
            "- **Python**: 3.9+",
            "| Python | >= 3.9 |",
            "Python 版本 ≥3.9.2",
            "requires-python = \">=3.9,<3.13\"",
            "python_requires='>=3.9'",
            "Python 3.9 to 3.12",
            "Needs Python 3.9+. Tested on Python 3.12.",
        ] {
            assert_eq!(newest_in(text), Some(Version::PY39), "{text}");
        }
        assert_eq!(newest_in("Python 3, and version 3.9 of the API"), None);
    }
}
