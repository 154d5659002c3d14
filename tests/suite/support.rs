//! What the tests share: a temporary folder to run the binary in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use sha2::{Digest, Sha256};

pub use crate::samples::{TOOL, skill_md, tree};

pub const BINARY: &str = env!("CARGO_BIN_EXE_skill-lint");

/// An empty list of findings or names, to compare with.
pub const NONE: [&str; 0] = [];

/// The full path of a file of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read_repository(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// A made-up token in GitHub's shape, built from parts so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["gh", "p_", "Cxi1aF3fIMcxRCSjog", "F5KWxUgsPSAfqnrYm2"].concat()
}

/// The text as Windows PowerShell 5 writes it, with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The hash in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The string `key` of each object in a JSON array.
pub fn strings_of(array: &Value, key: &str) -> Vec<String> {
    let objects = array.as_array().unwrap().iter();
    objects
        .map(|object| object[key].as_str().unwrap().to_owned())
        .collect()
}

/// Runs `work` with the stack that the engine asks for.
pub fn with_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(skill_lint::testing::STACK_BYTES)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

/// A temporary folder in which the binary runs. All paths are relative to it.
pub struct Sandbox(tempfile::TempDir);

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a valid skill `demo` that has this body.
    pub fn with_skill(body: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("demo/SKILL.md", skill_md("demo", "", body));
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    /// Writes a valid skill that is named after its folder.
    pub fn skill(&self, folder: &str) -> &Self {
        let name = folder.rsplit('/').next().unwrap();
        self.write(
            &format!("{folder}/SKILL.md"),
            skill_md(name, "", "Sort them.\n"),
        )
    }

    /// Removes a file or a folder.
    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        if path.is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    /// Copies a file or a folder from anywhere.
    pub fn copy_in(&self, source: &Path, to: &str) -> &Self {
        if source.is_file() {
            return self.write(to, fs::read(source).unwrap());
        }

        for entry in fs::read_dir(source).unwrap() {
            let entry = entry.unwrap();
            self.copy_in(
                &entry.path(),
                &format!("{to}/{}", entry.file_name().display()),
            );
        }
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// How many entries lie directly in the folder. A temporary file that is left behind shows here.
    pub fn count_entries(&self, folder: &str) -> usize {
        fs::read_dir(self.path(folder)).unwrap().count()
    }

    /// Runs skill-lint with these space-separated arguments.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Run {
        self.finish(
            self.command(BINARY, arguments)
                .current_dir(self.path(folder)),
        )
    }

    /// Runs skill-lint with arguments that may hold spaces.
    pub fn run_with(&self, arguments: &[&str]) -> Run {
        self.finish(
            Command::new(BINARY)
                .args(arguments)
                .current_dir(self.path("")),
        )
    }

    /// Runs skill-lint with these environment variables too.
    pub fn run_under(&self, variables: &[(&str, &str)], arguments: &str) -> Run {
        let mut command = self.command(BINARY, arguments);
        self.finish(command.envs(variables.iter().copied()))
    }

    /// Runs git with these space-separated arguments, and returns its output.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let as_author = format!("-c user.name=a -c user.email=a@example.com {arguments}");
        self.finish(&mut self.command("git", &as_author))
            .exits(0)
            .stdout
    }

    /// Commits all files, in a repository that it starts if there is none.
    pub fn commit(&self) -> &Self {
        for arguments in ["init -q", "add -A", "commit -qm state"] {
            self.git(arguments);
        }
        self
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""));
        command
    }

    pub fn finish(&self, command: &mut Command) -> Run {
        // The developer's own git settings must not decide what is packed.
        command
            .env("HOME", self.path(".home"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("GIT_CONFIG_GLOBAL");
        for variable in ["CLICOLOR_FORCE", "GITHUB_WORKSPACE"] {
            if command.get_envs().all(|(name, _)| name != variable) {
                command.env_remove(variable);
            }
        }

        let output = command.stdin(Stdio::null()).output().unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The JSON report of `check` with these arguments.
    pub fn report(&self, arguments: &str) -> Value {
        let run = self.run(&format!("check --format json {arguments}"));
        assert!(run.code < 2, "{run:?}");

        let report = run.json();
        assert_eq!(report["ok"], run.code == 0);
        report
    }

    /// `severity code path:line` for each error and warning.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        serious(&self.report(arguments))
            .into_iter()
            .map(brief)
            .collect()
    }
}

impl Run {
    /// Both streams.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The digest in the output of `pack`, with its `sha256:`.
    pub fn digest(&self) -> String {
        self.stdout[.."sha256:".len() + 64].to_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in {self:?}"
        );
        self
    }
}

/// The errors and warnings of a JSON report.
pub fn serious(report: &Value) -> Vec<&Value> {
    report["issues"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|issue| issue["severity"] != "info")
        .collect()
}

/// A finding as `severity code path:line`.
fn brief(issue: &Value) -> String {
    let severity = issue["severity"].as_str().unwrap();
    let code = issue["code"].as_str().unwrap();
    let path = issue["path"].as_str().unwrap();

    match issue["line"].as_u64() {
        Some(line) => format!("{severity} {code} {path}:{line}"),
        None => format!("{severity} {code} {path}"),
    }
}
