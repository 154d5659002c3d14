//! The oldest Python that a skill says it runs on.

use ruff_python_ast::script::ScriptTag;

use crate::parse::python::Version;
use crate::skill::Skill;

/// What may stand between "Python" and its version, as in `Python (>= 3.9)` and `**Python**: 3.9+`.
const FILLERS: [&str; 7] = ["version", "版本", "requires", "v", ">=", "~=", "=="];
const SIGNS: [char; 14] = [
    ' ', '*', '`', ':', '：', '(', '|', '≥', '@', '=', '"', '\'', '^', '_',
];

pub struct StatedVersion<'a> {
    pub version: Version,
    /// The path of the file that states it.
    pub source: &'a str,
}

/// The `requires-python` of a script's own PEP 723 block.
pub fn of_script<'a>(path: &'a str, text: &str) -> Option<StatedVersion<'a>> {
    let tag = ScriptTag::parse(text.as_bytes())?;
    let version = newest_in(tag.metadata())?;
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

/// Of "Python 3.9 to 3.12", only the first version follows the word.
fn newest_in(text: &str) -> Option<Version> {
    let after_word = text
        .match_indices("ython")
        .map(|(at, word)| &text[at + word.len()..]);
    after_word.filter_map(version_at_start).max()
}

fn version_at_start(mut text: &str) -> Option<Version> {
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
    Some(Version::from((3, minor[..digits].parse().ok()?)))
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
        ] {
            assert_eq!(newest_in(text), Some(Version::PY39), "{text}");
        }
        assert_eq!(newest_in("Python 3, and version 3.9 of the API"), None);
    }
}
