//! The GitHub Action caches its build under a hash of the sources, which must cover all that the build reads.

use crate::support::{Sandbox, read_repository, repository};

/// Files that would change the build if the repository had them.
const OPTIONAL_INPUTS: [&str; 2] = [".cargo/config.toml", "rust-toolchain.toml"];

/// One path for each file or folder that the crate builds from, which are those that it lists for packaging.
fn build_inputs() -> Vec<String> {
    let manifest: toml::Table = read_repository("Cargo.toml").parse().unwrap();

    let mut inputs = vec!["Cargo.toml".to_owned()];
    for listed in manifest["package"]["include"].as_array().unwrap() {
        let path = listed.as_str().unwrap().trim_start_matches('/');
        if repository(path).is_dir() {
            inputs.push(format!("{path}/inner/file"));
        } else if !path.starts_with("README") && !path.starts_with("LICENSE") {
            inputs.push(path.to_owned());
        }
    }
    inputs
}

/// Whether writing to `path` changes the hash.
fn changes_hash(sandbox: &Sandbox, path: &str) -> bool {
    let script = "bash -euo pipefail -c 'source ./identity.sh; source_id'";

    let before = sandbox.shell(script).exits(0).stdout;
    sandbox.write(path, "changed");
    let after = sandbox.shell(script).exits(0).stdout;

    before != after
}

#[test]
fn the_source_hash_covers_all_that_the_build_reads() {
    let inputs = build_inputs();
    let identity_script = repository("action/lib/identity.sh");
    let sandbox = Sandbox::new();
    sandbox.link("identity.sh", identity_script.to_str().unwrap());
    for input in &inputs {
        sandbox.write(input, "");
    }

    for input in &inputs {
        assert!(changes_hash(&sandbox, input), "{input}");
    }
    for input in OPTIONAL_INPUTS {
        assert!(changes_hash(&sandbox, input), "{input}");
    }
    assert!(!changes_hash(&sandbox, "README.md"));
}
