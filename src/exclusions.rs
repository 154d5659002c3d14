//! Which files of a skill are not published, and why.

use std::collections::BTreeMap;
use std::fmt;

use crate::gitignore::{Gitignore, Line};
use crate::tree::{Entry, SkillTree, is_unlisted_folder};
use crate::{credentials, paths, text};

/// Later names win, so `.skillignore` can bring back what git ignores.
pub const IGNORE_FILES: [&str; 2] = [".gitignore", ".skillignore"];
/// The folder of a bundle's generated files.
pub const GENERATED: &str = ".skill-bundle";
/// Where `pack --index` writes, below its output folder.
pub const INDEX_FOLDER: &str = ".well-known/agent-skills";
const LARGEST_KEY_FILE: u64 = 64 * 1024;
/// Output of earlier runs; in an installed copy, the user's data.
pub const USER_DATA: &str = "assets/intermediate";

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Litter,
    Dependencies,
    UserData,
    PackOutput,
    Environment,
    PrivateKey,
    Ignored { file: String, pattern: String },
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Litter => "version-control, editor or system litter",
            Self::Dependencies => "installed packages or a cache",
            Self::UserData => "output of earlier runs",
            Self::PackOutput => "earlier output of `pack`",
            Self::Environment => "an environment file",
            Self::PrivateKey => "a private key",
            Self::Ignored { file, pattern } => return write!(formatter, "`{pattern}` in {file}"),
        })
    }
}

/// Decides by name alone, so a loader can ask before it reads a file.
pub struct Exclusions {
    outer: Vec<(String, Patterns)>,
    /// By the folder that holds them.
    inner: BTreeMap<String, Vec<Patterns>>,
}

/// What the last matching line of the ignore files says.
enum Ruling {
    Ignored(Reason),
    Wanted { by_skillignore: bool },
}

struct Patterns {
    file: String,
    matcher: Gitignore,
}

impl Exclusions {
    pub fn new(tree: &SkillTree) -> Self {
        let outer = tree.place.outer_ignores.iter().map(|ignore| {
            let file = "../".repeat(ignore.skill.split('/').count()) + ignore.name;
            // A pattern that hides the whole skill says where it is kept, not what it consists of.
            let sweeps = |line: &&str| !line.starts_with('!') && sweeps_up(line, &ignore.skill);
            let lines = text::without_bom(&ignore.patterns).lines().filter(|line| !sweeps(line));
            (ignore.skill.clone(), Patterns { file, matcher: Gitignore::new(lines) })
        });
        Self { outer: outer.collect(), ..Self::inside(tree, &IGNORE_FILES) }
    }

    /// By the tree's own ignore files of these names alone.
    pub fn inside(tree: &SkillTree, names: &[&str]) -> Self {
        let mut inner: BTreeMap<String, Vec<Patterns>> = BTreeMap::new();
        for (path, file) in tree.files().filter(|(path, _)| names.contains(&paths::file_name(path))) {
            let matcher = Gitignore::new(text::without_bom(file.text().unwrap_or_default()).lines());
            inner.entry(paths::parent(path).to_owned()).or_default().push(Patterns { file: path.to_owned(), matcher });
        }
        Self { outer: Vec::new(), inner }
    }

    /// Why the entry at `path` is left out, by its name or that of a folder above it.
    pub fn by_name(&self, path: &str, is_folder: bool) -> Option<Reason> {
        paths::prefixes(path).find_map(|prefix| {
            let is_folder = is_folder || prefix.len() < path.len();
            match (self.ignored(prefix, is_folder), built_in(prefix, is_folder)) {
                (Some(Ruling::Ignored(reason)), _) => Some(reason),
                // A project template may need its own `.gitignore` or `.vscode`.
                (Some(Ruling::Wanted { by_skillignore: true }), Some(Reason::Litter))
                    if !is_unlisted_folder(paths::file_name(prefix)) =>
                {
                    None
                }
                (_, built_in) => built_in,
            }
        })
    }

    /// Why an entry is left out, by name or by content.
    pub fn reason(&self, path: &str, entry: &Entry) -> Option<Reason> {
        self.by_name(path, matches!(entry, Entry::Folder | Entry::Unlisted)).or_else(|| {
            let Entry::File(file) = entry else { return None };
            if is_packed_bundle(path, file.bytes()?) {
                return Some(Reason::PackOutput);
            }
            (!paths::is_markdown(path)
                && file.size < LARGEST_KEY_FILE
                && credentials::is_private_key_file(file.bytes()?))
            .then_some(Reason::PrivateKey)
        })
    }

    fn ignored(&self, path: &str, is_folder: bool) -> Option<Ruling> {
        let folders = paths::prefixes(path).map(paths::parent).rev();
        let inner = folders.flat_map(|folder| {
            let below = paths::below(folder, path).unwrap_or(path);
            self.inner.get(folder).into_iter().flatten().rev().map(move |patterns| (below.to_owned(), patterns))
        });
        let outer = self.outer.iter().rev().map(|(skill, patterns)| (paths::child(skill, path), patterns));
        inner.chain(outer).find_map(|(path, Patterns { file, matcher })| {
            let line = matcher.deciding_line(&path, is_folder)?;
            Some(if line.ignores() {
                Ruling::Ignored(Reason::Ignored { file: file.clone(), pattern: line.text.clone() })
            } else {
                Ruling::Wanted { by_skillignore: file.ends_with(".skillignore") }
            })
        })
    }
}

/// Whether a pattern matches whatever a skill may hold, as `*` and `skills/**` do.
fn sweeps_up(pattern: &str, skill: &str) -> bool {
    let ends_open = matches!(pattern.trim_end().trim_end_matches('/').rsplit('/').next(), Some("*" | "**"));
    ends_open
        && Gitignore::new([pattern]).deciding_line(&paths::child(skill, "any entry"), true).is_some_and(Line::ignores)
}

fn built_in(path: &str, is_folder: bool) -> Option<Reason> {
    let name = paths::file_name(path).to_ascii_lowercase();
    let extension = paths::extension(&name);
    let is_sample = ["example", "sample", "template", "dist"].iter().any(|ending| name.ends_with(ending));
    Some(match name.as_str() {
        _ if path.eq_ignore_ascii_case(USER_DATA) => Reason::UserData,
        GENERATED => Reason::PackOutput,
        _ if path.ends_with(INDEX_FOLDER) => Reason::PackOutput,
        "node_modules" | "__pycache__" | ".venv" | ".pytest_cache" | ".mypy_cache" | ".ruff_cache" => {
            Reason::Dependencies
        }
        ".gitignore" | ".gitattributes" | ".gitmodules" | ".skillignore" | ".ds_store" | "thumbs.db"
        | "desktop.ini" | "__macosx" | ".idea" | ".vscode" => Reason::Litter,
        ".env" | ".envrc" | ".netrc" | ".npmrc" | ".pypirc" | ".git-credentials" => Reason::Environment,
        _ if is_unlisted_folder(&name) => Reason::Litter,
        _ if is_folder => return None,
        _ if extension == "env"
            || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start)) && !is_sample =>
        {
            Reason::Environment
        }
        "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519" => Reason::PrivateKey,
        _ if matches!(extension, "p12" | "pfx" | "ppk" | "jks") => Reason::PrivateKey,
        _ if extension == "pyc" => Reason::Dependencies,
        _ if matches!(extension, "swp" | "swo" | "orig" | "rej") || name.ends_with('~') => Reason::Litter,
        _ if name.starts_with("._") || name.starts_with(".#") || name.starts_with('#') && name.ends_with('#') => {
            Reason::Litter
        }
        _ if name.starts_with(".skill-lint-") => Reason::PackOutput,
        _ => return None,
    })
}

/// A bundle names its manifest in the archive's directory, which is stored as plain bytes.
fn is_packed_bundle(path: &str, bytes: &[u8]) -> bool {
    paths::is_archive(path)
        && bytes.starts_with(b"PK")
        && memchr::memmem::rfind(bytes, b".skill-bundle/manifest.json").is_some()
}
