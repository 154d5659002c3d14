//! Lists of patterns, read and matched as git does with a `.gitignore`.

use std::sync::OnceLock;

use gix_ignore::glob::pattern::Mode;
use gix_ignore::glob::{Pattern, wildmatch};

use super::sieve::Sieve;
use crate::base::paths;

#[derive(Clone, Debug, Default)]
pub struct Gitignore {
    lines: Vec<Line>,
    /// Of positions in `lines`, since generated files hold thousands.
    sieve: OnceLock<Sieve>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pattern: Pattern,
}

/// Git's `core.ignoreCase`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
}

impl Gitignore {
    pub fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for line in lines {
            all.push(line);
        }
        all
    }

    /// Adds a line at the end. A comment or a blank line adds nothing.
    pub fn push(&mut self, text: &str) {
        let Some((pattern, ..)) = gix_ignore::parse(text.as_bytes(), false).next() else {
            return;
        };

        self.sieve.take();
        self.lines.push(Line {
            text: text.trim_end().to_owned(),
            pattern,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The pattern of each line, without its `!` and its outer slashes.
    pub fn patterns(&self) -> impl Iterator<Item = &[u8]> {
        self.lines.iter().map(|line| line.pattern.text.as_slice())
    }

    /// The last line that matches `path` itself. The folders above it are the caller's to ask about.
    pub fn deciding_line(&self, path: &str, is_folder: bool) -> Option<&Line> {
        self.last_match(path, is_folder, Case::Sensitive, |_| true)
    }

    /// Like `deciding_line`, among the lines for which `counts` is true.
    pub fn last_match(
        &self,
        path: &str,
        is_folder: bool,
        case: Case,
        counts: impl Fn(&Line) -> bool,
    ) -> Option<&Line> {
        let sieve = self
            .sieve
            .get_or_init(|| Sieve::new(self.patterns().enumerate()));

        sieve
            .candidates(path)
            .into_iter()
            .map(|position| &self.lines[position])
            .find(|line| line.matches(path, is_folder, case) && counts(line))
    }
}

impl Line {
    /// A line that starts with `!` brings a path back.
    pub fn ignores(&self) -> bool {
        !self.pattern.is_negative()
    }

    /// Whether it ends in a slash.
    pub fn is_for_folders(&self) -> bool {
        self.pattern.mode.contains(Mode::MUST_BE_DIR)
    }

    /// Whether its last step is `*` or `**`.
    pub fn matches_any_name(&self) -> bool {
        matches!(
            self.pattern.text.rsplit(|&byte| byte == b'/').next(),
            Some(b"*" | b"**")
        )
    }

    fn matches(&self, path: &str, is_folder: bool, case: Case) -> bool {
        if self.is_for_folders() && !is_folder {
            return false;
        }

        let options = match case {
            Case::Sensitive => wildmatch::Mode::empty(),
            Case::Insensitive => wildmatch::Mode::IGNORE_CASE,
        };
        let Pattern { text, mode, .. } = &self.pattern;
        if mode.contains(Mode::NO_SUB_DIR) && !mode.contains(Mode::ABSOLUTE) {
            self.pattern.matches(paths::file_name(path).into(), options)
        } else {
            matches_by_steps(text, path, options)
        }
    }
}

/// Matches a pattern with slashes against a path, one step at a time.
///
/// The library tries every way to share a path among several `**`, which can take hours on `**/a/**/a/**/a/…`.
/// Going back only to the last `**` gives the same answer.
fn matches_by_steps(pattern: &[u8], path: &str, options: wildmatch::Mode) -> bool {
    let mut steps = pattern.split(|&byte| byte == b'/');
    let mut names = path.split('/');
    // The steps after the last `**`, and the names that this `**` has not taken yet.
    let mut backtrack = None;

    loop {
        let step = steps.next();
        if step.is_some_and(is_double_star) {
            let is_last_step = steps.clone().next().is_none();
            if is_last_step {
                return names.next().is_some();
            }
            backtrack = Some((steps.clone(), names.clone()));
            continue;
        }

        match (step, names.next()) {
            (None, None) => return true,
            (Some(step), Some(name)) if wildmatch(step.into(), name.into(), options) => continue,
            _ => {}
        }

        // Let the last `**` take one more name, and try again.
        let Some((later_steps, untaken_names)) = &mut backtrack else {
            return false;
        };
        if untaken_names.next().is_none() {
            return false;
        }
        steps = later_steps.clone();
        names = untaken_names.clone();
    }
}

fn is_double_star(step: &[u8]) -> bool {
    step.len() > 1 && step.iter().all(|&byte| byte == b'*')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ignores(lines: &str, path: &str) -> Option<bool> {
        Gitignore::new(lines.lines())
            .deciding_line(path.trim_end_matches('/'), path.ends_with('/'))
            .map(Line::ignores)
    }

    #[test]
    fn lines_mean_what_they_do_to_git() {
        for (lines, path, verdict) in [
            ("*.log\n!keep.log", "a/keep.log", Some(false)),
            ("!keep.log\n*.log", "a/keep.log", Some(true)),
            ("out/", "a/out", None),
            ("out/", "a/out/", Some(true)),
            ("/out", "a/out", None),
            ("a/out  ", "a/out", Some(true)),
            ("a/*", "a/b/c", None),
            ("a/**/c", "a/c", Some(true)),
            ("**/a/b", "a/a/a/b", Some(true)),
            ("a/**", "a/", None),
            ("a/**", "a/b/c", Some(true)),
            (&("**/a/".repeat(25) + "b"), &"a/".repeat(60), None),
            ("# x\n\\#x", "#x", Some(true)),
            ("*.{js,ts}", "a.js", None),
            ("{{name}}", "{{name}}", Some(true)),
        ] {
            assert_eq!(ignores(lines, path), verdict, "{lines:?} on {path}");
        }
    }

    #[test]
    fn the_sieve_drops_no_line_that_matches() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |parts: &[&str]| -> String {
            let length = random.usize(1..6);
            (0..length)
                .map(|_| random.choice(parts).copied().unwrap())
                .collect()
        };
        let syntax = [
            "a",
            "b",
            "B",
            "/",
            "*",
            "**",
            "?",
            "[ab]",
            "[]a]",
            "[!a]",
            "[[:upper:]]",
            "[",
            "]",
            "\\",
        ];

        let mut matches = 0;
        for _ in 0..20_000 {
            let list = Gitignore::new([text(&syntax).as_str()]);
            let path = text(&["a", "b", "B", "a/b", "*", "[", "]"]);

            for case in [Case::Sensitive, Case::Insensitive] {
                let is_match = list
                    .lines
                    .iter()
                    .any(|line| line.matches(&path, true, case));
                let found = list.last_match(&path, true, case, |_| true);
                assert_eq!(found.is_some(), is_match, "{:?} on {path}", list.lines);
                matches += usize::from(is_match);
            }
        }
        assert!(matches > 1000);
    }
}
