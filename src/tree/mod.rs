//! A skill as a value. A folder, an archive, an editor and a browser each build one, and get the same findings.

pub mod exclusions;
pub mod gitignore;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

use self::exclusions::OuterIgnore;
use self::gitignore::Case;
use crate::base::paths;

pub const SKILL_FILE: &str = "SKILL.md";

#[derive(Clone, Debug, Default)]
pub struct SkillTree {
    pub place: Place,
    /// By path inside the skill. Every folder above an entry is an entry too.
    entries: BTreeMap<String, Entry>,
}

/// Where a skill lies.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The folder as reports name it.
    pub root: String,
    /// The folder's name. An archive with `SKILL.md` at its root has none.
    pub folder: Option<String>,
    /// The folder's absolute path with `/`, where it is on a disk.
    pub absolute: Option<String>,
    pub is_archive: bool,
    /// How many folders up the nearest enclosing skill is.
    pub nested: Option<usize>,
    /// The ignore files outside the skill that apply to it, weakest first.
    pub outer_ignores: Vec<OuterIgnore>,
    /// How ignore files match names.
    pub ignore_case: Case,
}

#[derive(Clone, Debug)]
pub enum Entry {
    File(File),
    Folder,
    /// A folder whose content is no part of the skill, such as `node_modules`.
    Unlisted,
    Link(Link),
    /// With the cause.
    Unreadable(String),
    /// Past a limit, which the text names.
    Excessive(String),
}

#[derive(Clone, Debug)]
pub enum Link {
    /// To this path of the same skill.
    Inside(String),
    /// With the target as written. Only a linked `SKILL.md` has its file read.
    Outside(String, Option<File>),
    Dangling(String),
}

#[derive(Clone, Debug)]
pub struct File {
    pub size: u64,
    /// `None` where the source does not record it.
    pub executable: Option<bool>,
    content: Option<Arc<Content>>,
}

#[derive(Debug)]
enum Content {
    Text(String),
    Bytes(Vec<u8>, OnceLock<String>),
}

/// What a path leads to once links are followed.
#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    /// With the file's own path.
    File(&'a str, &'a File),
    Folder,
    /// Something is there, but its content is not known.
    Opaque,
    Missing,
}

impl File {
    pub fn new(bytes: Vec<u8>, executable: Option<bool>) -> Self {
        let size = bytes.len() as u64;
        // UTF-16 without a byte order mark is valid UTF-8, but starts with a zero byte in its first character.
        let text = if bytes.iter().take(2).any(|&byte| byte == 0) {
            Err(bytes)
        } else {
            String::from_utf8(bytes).map_err(std::string::FromUtf8Error::into_bytes)
        };
        let content = text.map_or_else(
            |bytes| Content::Bytes(bytes, OnceLock::new()),
            Content::Text,
        );
        Self {
            size,
            executable,
            content: Some(Arc::new(content)),
        }
    }

    /// A file that no rule looks into.
    pub fn unread(size: u64, executable: Option<bool>) -> Self {
        Self {
            size,
            executable,
            content: None,
        }
    }

    /// Where the source records no executable bit, as on Windows and in a browser, a `#!` line stands for it.
    pub fn is_executable(&self) -> bool {
        self.executable
            .unwrap_or_else(|| self.bytes().is_some_and(|bytes| bytes.starts_with(b"#!")))
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.content.as_deref().map(|content| match content {
            Content::Text(text) => text.as_bytes(),
            Content::Bytes(bytes, _) => bytes,
        })
    }

    /// The content, if it is valid UTF-8.
    pub fn utf8(&self) -> Option<&str> {
        match self.content.as_deref()? {
            Content::Text(text) => Some(text),
            Content::Bytes(..) => None,
        }
    }

    /// The content with invalid bytes replaced, as lenient hosts read it. Binary data and UTF-16 have none.
    pub fn text(&self) -> Option<&str> {
        match self.content.as_deref()? {
            Content::Text(text) => Some(text),
            Content::Bytes(bytes, _) if memchr::memchr(0, bytes).is_some() => None,
            Content::Bytes(bytes, lossy) => {
                Some(lossy.get_or_init(|| String::from_utf8_lossy(bytes).into_owned()))
            }
        }
    }
}

impl SkillTree {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            entries: BTreeMap::new(),
        }
    }

    pub fn insert(&mut self, path: String, entry: Entry) {
        let mut folder = paths::parent(&path);
        while !folder.is_empty() && !self.entries.contains_key(folder) {
            self.entries.insert(folder.to_owned(), Entry::Folder);
            folder = paths::parent(folder);
        }
        self.entries.insert(path, entry);
    }

    /// Gives the file at `path` new text and keeps its mode.
    pub fn set_text(&mut self, path: &str, text: String) {
        let file = File::new(
            text.into_bytes(),
            self.file(path).and_then(|file| file.executable),
        );
        match self.entries.get_mut(path) {
            Some(Entry::Link(Link::Outside(_, linked))) => *linked = Some(file),
            _ => self.insert(path.to_owned(), Entry::File(file)),
        }
    }

    pub fn remove(&mut self, path: &str) {
        self.entries.remove(path);
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        self.entries.get(path)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.entries
            .iter()
            .map(|(path, entry)| (path.as_str(), entry))
    }

    /// Every entry at any depth below `folder`.
    pub fn entries_below<'a>(
        &'a self,
        folder: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Entry)> + use<'a> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let rest = self
            .entries
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        rest.take_while(move |(path, _)| path.starts_with(&prefix))
            .map(|(path, entry)| (path.as_str(), entry))
    }

    /// Every file whose content belongs to the skill, once.
    pub fn files(&self) -> impl Iterator<Item = (&str, &File)> {
        self.entries().filter_map(|(path, entry)| match entry {
            Entry::File(file) | Entry::Link(Link::Outside(_, Some(file))) => Some((path, file)),
            _ => None,
        })
    }

    pub fn lookup(&self, path: &str) -> Lookup<'_> {
        let mut real = Cow::Borrowed("");
        // A loader resolves each link fully, so one pass over the steps follows them all.
        let mut found = Lookup::Folder;
        for step in paths::steps(path) {
            match found {
                Lookup::Folder if real.is_empty() => real = step.into(),
                Lookup::Folder => real = paths::child(&real, step).into(),
                Lookup::Opaque => break,
                Lookup::File(..) | Lookup::Missing => return Lookup::Missing,
            }
            let mut entry = self.entries.get_key_value(&*real);
            if let Some((_, Entry::Link(Link::Inside(target)))) = entry {
                real = target.into();
                entry = self.entries.get_key_value(&*real);
            }
            found = match entry {
                Some((path, Entry::File(file) | Entry::Link(Link::Outside(_, Some(file))))) => {
                    Lookup::File(path, file)
                }
                Some((_, Entry::Folder)) => Lookup::Folder,
                None if real.is_empty() => Lookup::Folder,
                None | Some((_, Entry::Link(Link::Dangling(_)))) => Lookup::Missing,
                Some(_) => Lookup::Opaque,
            };
        }
        found
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        match self.lookup(path) {
            Lookup::File(_, file) => Some(file),
            _ => None,
        }
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.file(path)?.text()
    }

    pub fn has(&self, path: &str) -> bool {
        !matches!(self.lookup(path), Lookup::Missing)
    }

    /// The path of `SKILL.md` as the skill spells it.
    pub fn skill_file(&self) -> Option<&str> {
        let exact = self
            .entries
            .get_key_value(SKILL_FILE)
            .map(|(path, _)| path.as_str());
        exact.or_else(|| {
            self.entries
                .keys()
                .map(String::as_str)
                .find(|path| is_skill_file(path))
        })
    }
}

/// Whether a file name is `SKILL.md` in any letter case.
pub fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// Whether the content of a folder with this name is never part of a skill.
pub fn is_unlisted_folder(name: &str) -> bool {
    matches!(
        name,
        ".git" | ".hg" | ".svn" | ".jj" | "node_modules" | "__pycache__" | ".venv"
    )
}

/// Whether `check` reads a file with this path from a disk.
pub fn is_read_by_rules(path: &str) -> bool {
    const BINARY: &[&str] = &[
        "png",
        "jpg",
        "jpeg",
        "gif",
        "webp",
        "avif",
        "ico",
        "bmp",
        "tif",
        "tiff",
        "heic",
        "psd",
        "mp3",
        "mp4",
        "m4a",
        "mov",
        "webm",
        "wav",
        "ogg",
        "flac",
        "ttf",
        "otf",
        "woff",
        "woff2",
        "pdf",
        "docx",
        "xlsx",
        "pptx",
        "zip",
        "gz",
        "tgz",
        "xz",
        "7z",
        "jar",
        "wasm",
        "exe",
        "dll",
        "so",
        "pyc",
        "bin",
        "onnx",
        "safetensors",
        "parquet",
        "npy",
        "skill",
    ];
    let extension = paths::extension(path);
    !BINARY
        .iter()
        .any(|binary| extension.eq_ignore_ascii_case(binary))
}
