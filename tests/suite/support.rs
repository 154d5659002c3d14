use std::fs;
use std::io::{Cursor, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use skill_lint::tree::{Entry, File, Place, SkillTree};

pub const BINARY: &str = env!("CARGO_BIN_EXE_skill-lint");
pub const TOOL: &str = "export function run(input: { a: number }) { return [{ type: 'text', text: `${input.a}` }]; }\n";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn skill_md(name: &str, more_header: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Sorts rocks.\n{more_header}---\n{body}")
}

/// A made-up token in GitHub's shape, built from parts so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["gh", "p_", "Cxi1aF3fIMcxRCSjog", "F5KWxUgsPSAfqnrYm2"].concat()
}

/// A skill in memory, in a folder named `demo`.
pub fn tree(files: &[(&str, &[u8])]) -> SkillTree {
    let mut tree = SkillTree::new(Place {
        root: "demo".into(),
        folder: Some("demo".into()),
        ..Place::default()
    });
    for (path, bytes) in files {
        tree.insert(
            path.to_string(),
            Entry::File(File::new(bytes.to_vec(), Some(false))),
        );
    }
    tree
}

/// Runs `work` with the stack that the engine asks for.
pub fn with_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(skill_lint::base::limits::STACK_BYTES)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

pub struct ZipEntry {
    pub name: String,
    pub content: Vec<u8>,
    pub is_executable: bool,
}

impl ZipEntry {
    /// Does nothing to any other entry.
    pub fn edit_manifest(&mut self, edit: impl FnOnce(&mut Value)) {
        if self.name == ".skill-bundle/manifest.json" {
            let mut manifest = serde_json::from_slice(&self.content).unwrap();
            edit(&mut manifest);
            self.content = serde_json::to_vec(&manifest).unwrap();
        }
    }
}

/// A copy of a zip, with each entry as `change` leaves it.
pub fn rewrite_zip(bytes: &[u8], change: impl Fn(&mut ZipEntry)) -> Vec<u8> {
    let mut source = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let mut file = source.by_index(index).unwrap();
        let name = file.name().unwrap().into_owned();
        let mut entry = ZipEntry {
            name,
            content: Vec::new(),
            is_executable: file.unix_mode().unwrap() & 0o100 != 0,
        };
        file.read_to_end(&mut entry.content).unwrap();

        change(&mut entry);

        let mode = if entry.is_executable { 0o755 } else { 0o644 };
        copy.start_file(
            entry.name,
            zip::write::SimpleFileOptions::default().unix_permissions(mode),
        )
        .unwrap();
        copy.write_all(&entry.content).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

pub struct Sandbox(tempfile::TempDir);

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
        self.0.path().canonicalize().unwrap().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn skill(&self, folder: &str) -> &Self {
        self.write(
            &format!("{folder}/SKILL.md"),
            skill_md(folder.rsplit('/').next().unwrap(), "", "Sort them.\n"),
        )
    }

    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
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

    pub fn is_executable(&self, path: &str) -> bool {
        fs::metadata(self.path(path)).unwrap().permissions().mode() & 0o100 != 0
    }

    /// Runs skill-lint with these space-separated arguments.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Run {
        self.finish(
            Command::new(BINARY)
                .args(arguments.split_whitespace())
                .current_dir(self.path(folder)),
        )
    }

    /// Runs a script with skill-lint on the path.
    pub fn shell(&self, script: &str) -> Run {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        self.finish(
            Command::new("sh")
                .args(["-ec", script])
                .env("PATH", path)
                .current_dir(self.path("")),
        )
    }

    fn finish(&self, command: &mut Command) -> Run {
        // The developer's own git settings must not decide what is packed.
        command
            .env("HOME", self.path(".home"))
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("GIT_CONFIG_GLOBAL");
        command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("GITHUB_WORKSPACE");

        let output = command.stdin(Stdio::null()).output().unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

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

pub fn serious(report: &Value) -> Vec<&Value> {
    report["issues"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|issue| issue["severity"] != "info")
        .collect()
}

pub fn brief(issue: &Value) -> String {
    let line = issue["line"]
        .as_u64()
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    format!(
        "{} {} {}{line}",
        issue["severity"].as_str().unwrap(),
        issue["code"].as_str().unwrap(),
        issue["path"].as_str().unwrap()
    )
}
