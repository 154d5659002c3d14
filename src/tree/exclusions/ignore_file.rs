//! One `.gitignore`, `.skillignore` or other list of what the author keeps out.

use std::collections::BTreeSet;
use std::fmt;

use crate::base::limits::{MIB, SETTINGS_BYTES};
use crate::base::paths;
use crate::base::text::BOM;
use crate::tree::gitignore::{Gitignore, Line};

/// Later names win, so `.skillignore` can bring back what git ignores.
pub const IGNORE_FILES: [&str; 2] = [GITIGNORE, SKILLIGNORE];
pub const GITIGNORE: &str = ".gitignore";
pub const SKILLIGNORE: &str = ".skillignore";

#[derive(Debug, Default)]
pub struct IgnoreFile {
    pub patterns: Gitignore,
    /// Why the patterns may not be all that the author wrote.
    pub fault: Option<IgnoreFault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IgnoreFault {
    Utf16,
    NotUtf8 { line: usize },
    CarriageReturns { line: usize },
    Unreadable(String),
}

impl IgnoreFile {
    pub fn parse(bytes: &[u8]) -> Self {
        if bytes.len() as u64 > SETTINGS_BYTES {
            return Self::unreadable(format!("it is larger than {} MiB", SETTINGS_BYTES / MIB));
        }

        let text = String::from_utf8_lossy(bytes);
        let mut lines = Vec::new();
        for line in text.lines() {
            // Files that were joined have a byte order mark on a later line too.
            let line = line.trim_start_matches(BOM);
            lines.push(line);

            // Git would look for the indentation or the trailing tab in the name. No author means that.
            let trimmed = line.trim();
            if trimmed != line.trim_end_matches(' ') && !trimmed.starts_with('!') {
                lines.push(trimmed);
            }
        }
        Self {
            patterns: Gitignore::new(lines),
            fault: encoding_fault(bytes),
        }
    }

    pub fn unreadable(cause: impl fmt::Display) -> Self {
        Self {
            patterns: Gitignore::default(),
            fault: Some(IgnoreFault::Unreadable(cause.to_string())),
        }
    }

    /// Adds the lines that bring these files back, and none beside them.
    pub fn bring_back(&mut self, files: &[String]) {
        let mut folders = BTreeSet::new();
        for file in files {
            folders.extend(paths::prefixes(file).rev().skip(1));
        }

        // Nothing comes back from an ignored folder. So the folder comes back, and each of its entries is ignored.
        let mut ignored = BTreeSet::new();
        for folder in folders {
            let line = self.patterns.deciding_line(folder, true);
            if ignored.contains(paths::parent(folder)) || line.is_some_and(Line::ignores) {
                ignored.insert(folder);
            }
        }
        for folder in ignored {
            self.patterns.push(&format!("!/{}/", escape(folder)));
            self.patterns.push(&format!("/{}/*", escape(folder)));
        }
        for file in files {
            self.patterns.push(&format!("!/{}", escape(file)));
        }
    }
}

/// The pattern that matches exactly `path`.
fn escape(path: &str) -> String {
    path.replace('\\', "\\\\")
        .replace('*', "\\*")
        .replace('?', "\\?")
        .replace('[', "\\[")
}

fn encoding_fault(bytes: &[u8]) -> Option<IgnoreFault> {
    if bytes.contains(&0) {
        return Some(IgnoreFault::Utf16);
    }

    for (index, line) in bytes.split(|&byte| byte == b'\n').enumerate() {
        let Ok(text) = str::from_utf8(line) else {
            return Some(IgnoreFault::NotUtf8 { line: index + 1 });
        };
        // macOS has a file named "Icon\r", which templates list as `Icon\r\r` or `Icon[\r]`.
        if text.trim_end().replace("[\r]", "").contains('\r') {
            return Some(IgnoreFault::CarriageReturns { line: index + 1 });
        }
    }
    None
}

/// Completes a sentence that starts with the file's name.
impl fmt::Display for IgnoreFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Utf16 => write!(formatter, "holds zero bytes, as UTF-16 does"),
            Self::NotUtf8 { line } => write!(formatter, "is not UTF-8 in line {line}"),
            Self::CarriageReturns { line } => {
                write!(
                    formatter,
                    "has a carriage return without a line feed in line {line}"
                )
            }
            Self::Unreadable(cause) => write!(formatter, "cannot be read ({cause})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_lines_of_utf8_are_sound() {
        let fault = |bytes: &[u8]| IgnoreFile::parse(bytes).fault;

        assert_eq!(fault(b"\xef\xbb\xbfa\r\nIcon\r\r\nIcon[\r]\n"), None);
        assert_eq!(fault(b"a\nb\0\r\0\n\0"), Some(IgnoreFault::Utf16));
        assert_eq!(
            fault(b"a\ncl\xe9.json\n"),
            Some(IgnoreFault::NotUtf8 { line: 2 })
        );
        assert_eq!(
            fault(b"a\rb\r"),
            Some(IgnoreFault::CarriageReturns { line: 1 })
        );
    }

    #[test]
    fn stray_space_does_not_disable_a_line() {
        for text in ["  a.json", "a.json\t", "a.json\u{a0}", "b\n\u{feff}a.json"] {
            let file = IgnoreFile::parse(text.as_bytes());
            assert!(
                file.patterns.deciding_line("a.json", false).is_some(),
                "{text:?}"
            );
        }
    }
}
