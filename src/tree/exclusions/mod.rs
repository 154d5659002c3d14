//! Which files of a skill are not published, and why.

mod built_in;
mod ignore_file;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use self::built_in::development_entry;
pub use self::ignore_file::{GITIGNORE, IGNORE_FILES, IgnoreFault, IgnoreFile, SKILLIGNORE};
use super::gitignore::{Case, Line};
use super::{Entry, File, SKILL_FILE, SkillTree, is_unlisted_folder};
use crate::base::paths;
use crate::findings::credentials;

/// The folder of a bundle's generated files.
pub const GENERATED: &str = ".skill-bundle";
/// Where `pack --index` writes, below its output folder.
pub const INDEX_FOLDER: &str = ".well-known/agent-skills";
/// Output of earlier runs; in an installed copy, the user's data.
pub const USER_DATA: &str = "assets/intermediate";
/// The ignore file that a repository keeps to itself, from its root.
pub const GIT_EXCLUDE: &str = ".git/info/exclude";
/// Starts the name of whatever skill-lint is still writing.
pub const TEMPORARY_PREFIX: &str = ".skill-lint-";
const LARGEST_KEY_FILE: u64 = 64 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Litter,
    Dependencies,
    Tests,
    CompilerSettings,
    UserData,
    PackOutput,
    Environment,
    Credentials,
    PrivateKey,
    Ignored { file: String, pattern: String },
}

impl Reason {
    pub fn is_secret(&self) -> bool {
        matches!(
            self,
            Self::Environment | Self::Credentials | Self::PrivateKey
        )
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Litter => "version-control, editor or system litter",
            Self::Dependencies => "installed packages or a cache",
            Self::Tests => "tests",
            Self::CompilerSettings => "settings of the TypeScript compiler",
            Self::UserData => "output of earlier runs",
            Self::PackOutput => "earlier output of `pack`",
            Self::Environment => "an environment file",
            Self::Credentials => "a place where a program keeps credentials",
            Self::PrivateKey => "a private key",
            Self::Ignored { file, pattern } => return write!(formatter, "`{pattern}` in {file}"),
        })
    }
}

/// An ignore file that lies outside the skill and applies to it.
#[derive(Clone, Debug)]
pub struct OuterIgnore {
    /// As messages name it: `../../.gitignore`.
    pub name: String,
    /// The skill's folder, from the folder at which the patterns start.
    pub skill: String,
    pub file: Arc<IgnoreFile>,
}

impl OuterIgnore {
    /// The file `name` in a folder from which the path `skill` leads to the skill.
    pub fn above(skill: &str, name: &str, file: Arc<IgnoreFile>) -> Self {
        let name = "../".repeat(paths::steps(skill).count()) + name;
        Self {
            name,
            skill: skill.to_owned(),
            file,
        }
    }
}

/// Decides by name alone, so a loader can ask before it reads a file.
pub struct Exclusions {
    /// Weakest first.
    outer: Vec<OuterIgnore>,
    /// Each with its path, by the folder that holds them.
    inner: BTreeMap<String, Vec<(String, IgnoreFile)>>,
    /// Lines of outer files that hide the whole skill, such as `skills/**`, with the file's position in `outer`.
    /// They say where the skill is kept, not what it consists of.
    disregarded: Vec<(usize, String)>,
    case: Case,
}

/// The line that decides on a path.
struct Match<'a> {
    file: &'a str,
    line: &'a Line,
    /// The file's position in `outer`.
    outer: Option<usize>,
}

impl Exclusions {
    pub fn new(tree: &SkillTree) -> Self {
        let mut exclusions = Self::exact(tree);
        let skill_file = tree.skill_file().unwrap_or(SKILL_FILE);
        while let Some(line) = exclusions.line_hiding_everything(skill_file) {
            exclusions.disregarded.push(line);
        }
        exclusions
    }

    /// As git reads them: also a line that hides the whole tree counts.
    pub fn exact(tree: &SkillTree) -> Self {
        Self {
            outer: tree.place.outer_ignores.clone(),
            ..Self::inside(tree, &IGNORE_FILES)
        }
    }

    /// By the tree's own ignore files of these names alone.
    pub fn inside(tree: &SkillTree, names: &[&str]) -> Self {
        let mut inner: BTreeMap<String, Vec<(String, IgnoreFile)>> = BTreeMap::new();
        for (path, _) in tree.entries() {
            if names.contains(&paths::file_name(path))
                && let Some(file) = read_ignore_file(tree, path)
            {
                inner
                    .entry(paths::parent(path).to_owned())
                    .or_default()
                    .push((path.to_owned(), file));
            }
        }
        Self {
            outer: Vec::new(),
            inner,
            disregarded: Vec::new(),
            case: tree.place.ignore_case,
        }
    }

    /// The line that ignores the skill's folder, a folder above it, or all that it holds.
    pub fn reason_for_whole_skill(&self) -> Option<Reason> {
        if let Some((position, pattern)) = self.disregarded.first() {
            return Some(Reason::Ignored {
                file: self.outer[*position].name.clone(),
                pattern: pattern.clone(),
            });
        }

        let deepest = self
            .outer
            .iter()
            .map(|outer| paths::steps(&outer.skill).count())
            .max()?;
        (0..deepest).find_map(|steps_up| self.reason_for_ancestor(steps_up))
    }

    /// Why the folder `steps_up` above the skill is ignored. With 0 that is the skill's own.
    fn reason_for_ancestor(&self, steps_up: usize) -> Option<Reason> {
        for outer in self.outer.iter().rev() {
            let Some(folder) = paths::prefixes(&outer.skill).rev().nth(steps_up) else {
                continue;
            };
            if folder.is_empty() {
                continue;
            }

            if let Some(line) = outer
                .file
                .patterns
                .last_match(folder, true, self.case, |_| true)
            {
                let reason = Reason::Ignored {
                    file: outer.name.clone(),
                    pattern: line.text.clone(),
                };
                return line.ignores().then_some(reason);
            }
        }
        None
    }

    /// The ignore files that apply and cannot be trusted, by name.
    pub fn faults(&self) -> Vec<(&str, &IgnoreFault)> {
        let mut files: Vec<(&str, &IgnoreFile)> = self
            .outer
            .iter()
            .map(|outer| (outer.name.as_str(), &*outer.file))
            .collect();
        for (folder, own) in &self.inner {
            if folder.is_empty() || self.by_name(folder, true).is_none() {
                files.extend(own.iter().map(|(path, file)| (path.as_str(), file)));
            }
        }
        files
            .into_iter()
            .filter_map(|(name, file)| Some((name, file.fault.as_ref()?)))
            .collect()
    }

    /// Why the entry at `path` is left out, by its name or that of a folder above it.
    pub fn by_name(&self, path: &str, is_folder: bool) -> Option<Reason> {
        paths::prefixes(path)
            .find_map(|prefix| self.by_own_name(prefix, is_folder || prefix.len() < path.len()))
    }

    /// Why an entry is left out, by name or by content.
    pub fn reason(&self, path: &str, entry: &Entry) -> Option<Reason> {
        if let Some(reason) = self.by_name(path, matches!(entry, Entry::Folder | Entry::Unlisted)) {
            return Some(reason);
        }

        let Entry::File(file) = entry else {
            return None;
        };
        let bytes = file.bytes()?;
        if paths::is_archive(path) && is_packed_bundle(bytes) {
            return Some(Reason::PackOutput);
        }
        if !paths::is_markdown(path)
            && file.size < LARGEST_KEY_FILE
            && credentials::is_private_key_file(bytes)
        {
            return Some(Reason::PrivateKey);
        }
        None
    }

    /// The reason that would keep the file at `path` out even if no ignore file listed it.
    pub fn built_in_reason(path: &str) -> Option<Reason> {
        paths::prefixes(path).find_map(|prefix| built_in::reason(prefix, prefix.len() < path.len()))
    }

    /// Whether a `!` line of a `.skillignore` asks for the file at `path`, or for a folder above it.
    pub fn is_brought_back(&self, path: &str) -> bool {
        paths::prefixes(path).any(|prefix| {
            self.deciding_line(prefix, prefix.len() < path.len())
                .is_some_and(|found| !found.line.ignores() && found.file.ends_with(SKILLIGNORE))
        })
    }

    fn by_own_name(&self, path: &str, is_folder: bool) -> Option<Reason> {
        let built_in = built_in::reason(path, is_folder);
        let Some(Match { file, line, .. }) = self.deciding_line(path, is_folder) else {
            return built_in;
        };

        if line.ignores() {
            return Some(Reason::Ignored {
                file: file.to_owned(),
                pattern: line.text.clone(),
            });
        }
        // A project template may need its own `.gitignore` or `.vscode`.
        if built_in == Some(Reason::Litter)
            && file.ends_with(SKILLIGNORE)
            && !is_unlisted_folder(paths::file_name(path))
        {
            return None;
        }
        built_in
    }

    /// As in git, the nearest file that has a matching line decides.
    fn deciding_line(&self, path: &str, is_folder: bool) -> Option<Match<'_>> {
        for folder in paths::prefixes(path).map(paths::parent).rev() {
            let relative = paths::below(folder, path).unwrap_or(path);
            for (name, file) in self.inner.get(folder).into_iter().flatten().rev() {
                if let Some(line) = file
                    .patterns
                    .last_match(relative, is_folder, self.case, |_| true)
                {
                    return Some(Match {
                        file: name,
                        line,
                        outer: None,
                    });
                }
            }
        }
        self.deciding_outer_line(path, is_folder)
    }

    fn deciding_outer_line(&self, path: &str, is_folder: bool) -> Option<Match<'_>> {
        for (position, outer) in self.outer.iter().enumerate().rev() {
            let relative = paths::child(&outer.skill, path);
            if relative.is_empty() {
                continue;
            }
            let counts = |line: &Line| {
                !self
                    .disregarded
                    .iter()
                    .any(|(file, text)| *file == position && *text == line.text)
            };
            if let Some(line) = outer
                .file
                .patterns
                .last_match(&relative, is_folder, self.case, counts)
            {
                return Some(Match {
                    file: &outer.name,
                    line,
                    outer: Some(position),
                });
            }
        }
        None
    }

    /// An outer line that ends in `*` and hides `SKILL.md`, or hides every folder including the skill's own.
    /// In an allow-list (`*`, `!*/`, `!*.md`) a later line brings those back, so its `*` is not one.
    fn line_hiding_everything(&self, skill_file: &str) -> Option<(usize, String)> {
        if let Some(Match {
            line,
            outer: Some(position),
            ..
        }) = self.deciding_line(skill_file, false)
            && line.ignores()
            && line.matches_any_name()
        {
            return Some((position, line.text.clone()));
        }
        if let Some(Match {
            line,
            outer: Some(position),
            ..
        }) = self.deciding_outer_line("", true)
            && line.ignores()
            && line.matches_any_name()
            && line.is_for_folders()
        {
            return Some((position, line.text.clone()));
        }
        None
    }
}

/// `None` if there is no file at `path`.
pub fn read_ignore_file(tree: &SkillTree, path: &str) -> Option<IgnoreFile> {
    let file = match tree.entry(path)? {
        Entry::Folder | Entry::Unlisted => return None,
        Entry::Unreadable(cause) => return Some(IgnoreFile::unreadable(cause)),
        Entry::Excessive(limit) => return Some(IgnoreFile::unreadable(limit)),
        Entry::File(file) => Some(file),
        Entry::Link(_) => tree.file(path),
    };
    Some(match file.map(File::bytes) {
        Some(Some(bytes)) => IgnoreFile::parse(bytes),
        Some(None) => IgnoreFile::unreadable("it is no text"),
        None => IgnoreFile::unreadable("it is a symlink that leads to no file of the skill"),
    })
}

/// A bundle names its manifest in the archive's directory, which is stored as plain bytes.
fn is_packed_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
        && memchr::memmem::rfind(bytes, b".skill-bundle/manifest.json").is_some()
}
