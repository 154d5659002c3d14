//! File and folder names that have a meaning of their own.

use crate::base::paths;

pub const SKILL_FILE: &str = "SKILL.md";

#[rustfmt::skip]
const BINARY_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "bmp", "tif", "tiff", "heic", "psd",
    "mp3", "mp4", "m4a", "mov", "webm", "wav", "ogg", "flac",
    "ttf", "otf", "woff", "woff2", "pdf", "docx", "xlsx", "pptx",
    "zip", "gz", "tgz", "xz", "7z", "jar", "wasm", "exe", "dll", "so", "pyc",
    "bin", "onnx", "safetensors", "parquet", "npy", "skill",
];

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
    !paths::has_extension(path, BINARY_EXTENSIONS)
}
