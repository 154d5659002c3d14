//! What stays out of every bundle by its name: litter, packages, tests and files that hold secrets.

use super::{GENERATED, INDEX_FOLDER, Reason, TEMPORARY_PREFIX, USER_DATA};
use crate::base::paths;
use crate::tree::is_unlisted_folder;

const PACKAGES_AND_CACHES: &[&str] = &[
    "node_modules",
    "__pycache__",
    ".venv",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
];

const LITTER: &[&str] = &[
    ".gitignore",
    ".gitattributes",
    ".gitmodules",
    ".skillignore",
    ".ds_store",
    "thumbs.db",
    "desktop.ini",
    "__macosx",
    ".idea",
    ".vscode",
    "npm-debug.log",
    "yarn-error.log",
];

/// Folders in which a program keeps its user's keys and sessions.
const CREDENTIAL_FOLDERS: &[&str] = &[
    ".aws",
    ".azure",
    ".gnupg",
    ".kube",
    ".ssh",
    ".config/gcloud",
    ".config/gh",
];

/// Files in which a program keeps passwords or tokens.
const CREDENTIAL_FILES: &[&str] = &[
    ".bash_history",
    ".boto",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".claude/settings.local.json",
    ".claude.json",
    ".codex/auth.json",
    ".credentials.json",
    ".databrickscfg",
    ".docker/config.json",
    ".dockercfg",
    ".gem/credentials",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".mylogin.cnf",
    ".mysql_history",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".psql_history",
    ".pypirc",
    ".s3cfg",
    ".secrets",
    ".streamlit/secrets.toml",
    ".terraformrc",
    ".vault-token",
    ".zsh_history",
    "_netrc",
    "application_default_credentials.json",
    "credentials.tfrc.json",
    "kaggle.json",
    "oauth_creds.json",
    "pgpass.conf",
    "rclone.conf",
    "token.pickle",
];

const ENVIRONMENT_FILES: &[&str] = &[".env", ".envrc", ".dev.vars", ".renviron"];
const KEY_FILES: &[&str] = &[
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_ecdsa_sk",
    "id_ed25519_sk",
    "secring.gpg",
];
const KEY_EXTENSIONS: &[&str] = &["p12", "pfx", "ppk", "jks", "keystore", "kdbx"];

/// What marks a file as a sample for others to copy: `.env.example`.
const SAMPLE_ENDINGS: &[&str] = &["example", "sample", "template", "dist"];

const TEST_FOLDERS: &[&str] = &["tests", "test", "__tests__"];
/// Where a skill keeps its own code. Tests anywhere else, as in `assets/`, are part of a template or a sample.
const CODE_FOLDERS: &[&str] = &["scripts", "src", "lib"];
const SCRIPT_EXTENSIONS: &[&str] = &["ts", "js", "mts", "mjs", "cts", "cjs", "tsx", "jsx"];

/// The test, folder of tests or `tsconfig.json` that the file at `path` is or lies in.
///
/// Unlike the entries that `reason` knows, it is packed if the skill needs it.
pub fn development_entry(path: &str) -> Option<(&str, Reason)> {
    let top = paths::steps(path).next()?;
    if top != path && !CODE_FOLDERS.contains(&top) && !TEST_FOLDERS.contains(&top) {
        return None;
    }

    let is_test_folder = |folder: &&str| TEST_FOLDERS.contains(&paths::file_name(folder));
    if let Some(folder) = paths::prefixes(paths::parent(path)).find(is_test_folder) {
        return Some((folder, Reason::Tests));
    }

    let stem = paths::stem(path);
    let is_test = stem.ends_with(".test") || stem.ends_with(".spec");
    if is_test && paths::has_extension(path, SCRIPT_EXTENSIONS) {
        return Some((path, Reason::Tests));
    }

    let is_tsconfig = stem == "tsconfig" || stem.starts_with("tsconfig.");
    (is_tsconfig && paths::extension(path) == "json").then_some((path, Reason::CompilerSettings))
}

/// Why the entry at `path` stays out by its own name. The folders above it are the caller's to ask about.
pub fn reason(path: &str, is_folder: bool) -> Option<Reason> {
    let path = path.to_ascii_lowercase();
    let name = paths::file_name(&path);

    // A nested skill has its own.
    if ends_with_steps(&path, USER_DATA) {
        return Some(Reason::UserData);
    }
    if name == GENERATED || path.ends_with(INDEX_FOLDER) || name.starts_with(TEMPORARY_PREFIX) {
        return Some(Reason::PackOutput);
    }
    if PACKAGES_AND_CACHES.contains(&name) {
        return Some(Reason::Dependencies);
    }
    if LITTER.contains(&name) || is_unlisted_folder(name) {
        return Some(Reason::Litter);
    }

    if is_folder {
        folder_reason(&path)
    } else {
        secret_reason(&path).or_else(|| leftover_reason(name))
    }
}

fn folder_reason(path: &str) -> Option<Reason> {
    // Python users give their virtual environment this name too.
    if paths::file_name(path) == ".env" {
        return Some(Reason::Environment);
    }
    CREDENTIAL_FOLDERS
        .iter()
        .any(|folder| ends_with_steps(path, folder))
        .then_some(Reason::Credentials)
}

fn secret_reason(path: &str) -> Option<Reason> {
    let name = paths::file_name(path);
    let original = without_copy_marks(name);

    match paths::extension(original) {
        "env" => return Some(Reason::Environment),
        "tfstate" => return Some(Reason::Credentials),
        extension if KEY_EXTENSIONS.contains(&extension) => return Some(Reason::PrivateKey),
        _ => {}
    }
    if KEY_FILES.contains(&original) {
        return Some(Reason::PrivateKey);
    }
    if SAMPLE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return None;
    }

    if ENVIRONMENT_FILES
        .iter()
        .any(|known| is_variant_of(path, known))
    {
        return Some(Reason::Environment);
    }
    // `.npmrc.j2` makes such a file, and `token.pickle.md` describes one.
    let is_about_one = paths::has_extension(name, &["md", "j2", "jinja", "tmpl", "tpl", "hbs"]);
    if !is_about_one
        && CREDENTIAL_FILES
            .iter()
            .any(|known| is_variant_of(path, known))
    {
        return Some(Reason::Credentials);
    }
    None
}

/// `prod.env` for `prod.env.bak`, `prod.env copy 2` and `prod.env (1)`.
fn without_copy_marks(mut name: &str) -> &str {
    const MARKS: &[&str] = &["bak", "backup", "copy", "local", "old", "save", "txt"];

    while let Some((rest, last)) = name.rsplit_once(['.', ' ', '-']) {
        let is_number = last
            .trim_matches(['(', ')'])
            .bytes()
            .all(|byte| byte.is_ascii_digit());
        if !is_number && !MARKS.contains(&last) {
            break;
        }
        name = rest;
    }
    name
}

/// Whether `path` is the file `known`, or a copy of it: `.env.local`, `.env copy`, `.env2`, `Copy of .npmrc`.
fn is_variant_of(path: &str, known: &str) -> bool {
    if !ends_with_steps(paths::parent(path), paths::parent(known)) {
        return false;
    }
    let name = paths::file_name(path);
    let name = name.strip_prefix("copy of ").unwrap_or(name);
    let Some(suffix) = name.strip_prefix(paths::file_name(known)) else {
        return false;
    };
    // `.environment` is another word.
    !suffix.starts_with(|character: char| character.is_ascii_alphabetic())
}

/// Whether the last steps of `path` are those of `ending`.
fn ends_with_steps(path: &str, ending: &str) -> bool {
    ending.is_empty()
        || path
            .strip_suffix(ending)
            .is_some_and(|above| above.is_empty() || above.ends_with('/'))
}

/// What editors, `patch`, macOS and Python leave beside a file.
fn leftover_reason(name: &str) -> Option<Reason> {
    let extension = paths::extension(name);
    if extension == "pyc" {
        return Some(Reason::Dependencies);
    }

    let is_backup = matches!(extension, "swp" | "swo" | "orig" | "rej") || name.ends_with('~');
    let is_from_emacs = name.starts_with(".#") || (name.starts_with('#') && name.ends_with('#'));
    let is_resource_fork = name.starts_with("._");
    (is_backup || is_from_emacs || is_resource_fork).then_some(Reason::Litter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_of_a_secret_file_stay_out() {
        for path in [
            ".env copy",
            ".env 2",
            ".env - Copy",
            ".env(1)",
            ".env2",
            "a/.ENV.prod",
            "prod.env.local",
            "prod.env - Copy (2)",
            "prod.env.1",
        ] {
            assert_eq!(reason(path, false), Some(Reason::Environment), "{path}");
        }
        for path in [
            ".pgpass",
            ".npmrc.bak",
            "Copy of .netrc",
            "a/.docker/config.json",
            "terraform.tfstate.backup",
        ] {
            assert_eq!(reason(path, false), Some(Reason::Credentials), "{path}");
        }
    }

    #[test]
    fn samples_and_namesakes_go_in() {
        let paths = [
            ".env.example",
            ".npmrc.sample",
            ".environment",
            "load.env.js",
            "config.json",
            "id_rsa.pub",
            ".npmrc.j2",
            "notes.txt",
        ];
        for path in paths
            .into_iter()
            .chain(["my.docker/config.json", ".claude/settings.json"])
        {
            assert_eq!(reason(path, false), None, "{path}");
        }
    }
}
