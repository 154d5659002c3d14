//! What the spelling of a path alone says about it.

use crate::base::paths;

const MAX_PATH_LENGTH: usize = 300;

/// A file name that is made only of these, such as `script-name.py`, stands for any file.
const PLACEHOLDER_WORDS: &[&str] = &[
    "foo",
    "bar",
    "baz",
    "x",
    "file",
    "filename",
    "name",
    "script",
    "url",
    "link",
    "path",
    "topic",
    "other",
    "something",
    "xyz",
    "example",
    "nn",
];

/// The stems of files that many projects have.
const PROJECT_FILE_STEMS: &[&str] = &[
    "readme",
    "skill",
    "agents",
    "claude",
    "changelog",
    "contributing",
    "license",
    "security",
    "build",
    "deploy",
    "test",
    "train",
    "seed",
    "migrate",
];

const TOP_LEVEL_DOMAINS: &[&str] = &["com", "org", "net", "io", "dev", "ai", "gov", "edu"];

/// The path that `word` is, without the punctuation around it and without a `#fragment`.
pub fn path_in_word(word: &str) -> Option<&str> {
    if !has_dot_or_slash(word) {
        return None;
    }

    let word = word
        .trim_end_matches(['.', ',', ';', ':', '!', '?'])
        .trim_start_matches('@');
    let path = word.split(['#']).next().unwrap_or(word);

    let is_path = path.len() <= MAX_PATH_LENGTH
        && (path.contains('/') || has_file_extension(path))
        && !path.contains(['\n', '=', '(']);
    is_path.then_some(path)
}

/// A quick test that rules out most text: every path has one of the two.
pub fn has_dot_or_slash(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'.' | b'/'))
}

/// `notes.md` has one, and `v1.2` does not.
pub fn has_file_extension(path: &str) -> bool {
    let extension = paths::extension(path);

    (1..=8).contains(&extension.len())
        && extension.starts_with(|first: char| first.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Whether `path` stands for any path, as `path/to/a.md` and `<topic>.md` do.
pub fn is_placeholder(path: &str) -> bool {
    const SIGNS: [char; 11] = ['{', '}', '<', '>', '[', ']', '$', '*', '%', '…', '|'];
    const FILLERS: [&str; 5] = ["...", "path/to", "xxx", "yyyy", "nnn"];

    if path.contains(SIGNS) || path.contains("XX") {
        return true;
    }

    // `phaseN.md`, `TASK-ID.md`, and `.md` for a kind of file.
    let stem = paths::stem(path);
    let counts = stem
        .strip_suffix('N')
        .is_some_and(|word| word.ends_with(char::is_lowercase));
    if counts
        || stem.ends_with("-ID")
        || paths::file_name(path).strip_prefix('.') == Some(paths::extension(path))
    {
        return true;
    }

    let path = path.to_lowercase();
    FILLERS.iter().any(|filler| path.contains(filler))
        || is_placeholder_stem(paths::stem(&path))
        || path.split('/').any(starts_with_possessive)
}

/// `foo-bar`, `nn-title` or `topic-name`.
fn is_placeholder_stem(stem: &str) -> bool {
    if stem.starts_with("nn-") || stem.ends_with("-name") || stem.ends_with("_name") {
        return true;
    }
    stem.split(['-', '_'])
        .all(|word| PLACEHOLDER_WORDS.contains(&word))
}

/// `your-project` or `my_script.py`.
fn starts_with_possessive(name: &str) -> bool {
    name.starts_with("your") || name.starts_with("my-") || name.starts_with("my_")
}

/// Whether `path` is an address that lacks its scheme, such as `example.com/page.html`.
pub fn looks_like_website(path: &str) -> bool {
    let (host, rest) = path.split_once('/').unwrap_or((path, ""));
    let is_domain_with_path =
        !rest.is_empty() && !host.starts_with('.') && has_file_extension(host);

    is_domain_with_path
        || host.starts_with("www.")
        || host.contains('@')
        || TOP_LEVEL_DOMAINS.contains(&paths::extension(host))
}

/// Whether the user's own project is as likely to have a file of this name, such as `README.md`.
pub fn is_common_project_file(path: &str) -> bool {
    let stem = paths::stem(path).to_lowercase();
    PROJECT_FILE_STEMS.contains(&stem.as_str())
}

/// Whether one step of a path is `{baseDir}`, `${CLAUDE_SKILL_DIR}`, `<skill-root>` or the like.
pub fn is_skill_folder_variable(step: &str) -> bool {
    if step == "{baseDir}" {
        return true;
    }

    let is_variable = step.starts_with(['$', '{', '<', '[']) || !step.contains(char::is_lowercase);
    if !is_variable {
        return false;
    }

    let letters: String = step
        .chars()
        .filter(char::is_ascii_alphabetic)
        .map(|letter| letter.to_ascii_lowercase())
        .collect();

    let mut name = letters.as_str();
    for prefix in ["claude", "this", "pathto"] {
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    matches!(
        name.strip_prefix("skill"),
        Some("dir" | "directory" | "root" | "path" | "folder" | "basedir" | "home")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_a_path_by_its_slash_or_its_extension() {
        assert_eq!(path_in_word("@docs/api#auth,"), Some("docs/api"));
        assert_eq!(path_in_word("notes.md."), Some("notes.md"));
        assert_eq!(path_in_word("v1.2"), None);
        assert_eq!(path_in_word("--out=a.csv"), None);
    }

    #[test]
    fn placeholders_stand_for_any_path() {
        for path in ["<topic>.md", "path/to/a.md", "Foo_bar.py", "my-app/a.js"] {
            assert!(is_placeholder(path), "{path}");
        }
        assert!(!is_placeholder("scripts/file-sizes.py"));
    }

    #[test]
    fn a_website_is_told_from_a_file() {
        assert!(looks_like_website("example.de/page.html"));
        assert!(looks_like_website("example.com"));
        assert!(!looks_like_website(".github/guide.md"));
    }

    #[test]
    fn only_a_variable_stands_for_the_skill_folder() {
        for step in ["${CLAUDE_SKILL_DIR}", "<skill-root>", "SKILL_PATH"] {
            assert!(is_skill_folder_variable(step), "{step}");
        }
        for step in ["skill-root", "$HOME", "<skill-name>"] {
            assert!(!is_skill_folder_variable(step), "{step}");
        }
    }
}
