//! What a sandbox can do only on Unix. A test that needs any of it has `#[cfg(unix)]`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Run, Sandbox};

impl Sandbox {
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    pub fn is_executable(&self, path: &str) -> bool {
        self.mode(path) & 0o100 != 0
    }

    pub fn mode(&self, path: &str) -> u32 {
        fs::symlink_metadata(self.path(path))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    }

    pub fn set_mode(&self, path: &str, mode: u32) {
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(mode)).unwrap();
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
}
