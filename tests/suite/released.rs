//! What earlier releases stored must still open. The files are in `fixtures/released/`.

use flate2::read::GzDecoder;

use crate::support::{NONE, Sandbox, repository, skill_md};
use crate::zips::rewrite_zip;

fn with_release() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&repository("fixtures/released/0.1.0"), "old");
    sandbox
}

#[test]
fn old_bundles_verify_by_their_digests_and_keys() {
    let sandbox = with_release();
    for (name, key) in [("calculator", "calculator.pub"), ("tally", "key.pub")] {
        let digest = sandbox.read(&format!("old/{name}.digest"));
        for pins in [format!("--digest {digest}"), format!("--key old/{key}")] {
            sandbox
                .run(&format!("unpack old/{name}.zip {pins} --out to"))
                .exits(0);
            sandbox.run(&format!("verify to/{name} {pins}")).exits(0);
        }
        sandbox.run(&format!("check old/{name}.zip")).exits(0);
    }

    assert!(sandbox.has("to/calculator/scripts/lib/operations.ts"));
    assert!(sandbox.has("to/calculator/.skill-bundle/modules/calculate.js"));
    #[cfg(unix)]
    {
        assert!(sandbox.is_executable("to/tally/bin/add"));
        assert!(!sandbox.is_executable("to/tally/NOTES.txt"));
    }
}

#[test]
fn an_old_installed_copy_verifies_and_upgrades() {
    let sandbox = with_release();
    let digest = sandbox.read("old/tally.digest");
    let archive = sandbox.bytes("old/installed.tar.gz");
    tar::Archive::new(GzDecoder::new(archive.as_slice()))
        .unpack(sandbox.path(""))
        .unwrap();
    sandbox
        .run(&format!(
            "verify installed/tally --key old/key.pub --digest {digest}"
        ))
        .exits(0);

    sandbox.write("tally/SKILL.md", skill_md("tally", "version: 2.0.0\n", ""));
    sandbox.run("pack tally --out new.zip").exits(0);
    sandbox.run("unpack new.zip --out installed").exits(0);

    sandbox
        .run("verify installed/tally")
        .exits(0)
        .says("tally 2.0.0 is intact");
    assert_eq!(
        sandbox.read("installed/tally/assets/intermediate/last.txt"),
        "42\n"
    );
}

#[test]
fn an_old_digest_still_decides_the_installed_bits() {
    let sandbox = with_release();
    let swapped = rewrite_zip(&sandbox.bytes("old/tally.zip"), |entry| {
        entry.is_executable = entry.name == "NOTES.txt";
        entry.edit_manifest(|manifest| {
            for file in manifest["files"].as_array_mut().unwrap() {
                file["executable"] = (file["path"] == "NOTES.txt").into();
            }
        });
    });
    sandbox.write("swapped.zip", swapped);

    sandbox
        .run(&format!(
            "unpack swapped.zip --out to --digest {}",
            sandbox.read("old/tally.digest")
        ))
        .exits(0);

    #[cfg(unix)]
    {
        assert!(sandbox.is_executable("to/tally/bin/add"));
        assert!(!sandbox.is_executable("to/tally/NOTES.txt"));
    }
}

#[test]
fn an_old_bundle_without_a_name_installs_but_replaces_no_other_skill() {
    let sandbox = with_release();
    let digest = sandbox.read("old/nameless.digest");
    for _ in 0..2 {
        sandbox
            .run(&format!(
                "unpack old/nameless.zip --out to --digest {digest}"
            ))
            .exits(0);
    }
    sandbox.run("unpack old/tally.zip --out to").exits(0);

    let renamed = rewrite_zip(&sandbox.bytes("old/nameless.zip"), |entry| {
        entry.edit_manifest(|manifest| manifest["name"] = "tally".into());
    });
    sandbox.write("renamed.zip", renamed);

    sandbox
        .run(&format!("unpack renamed.zip --out to --digest {digest}"))
        .exits(2)
        .says("does not cover its name");
    assert!(sandbox.has("to/tally/bin/add"));
}

#[test]
fn an_old_baseline_and_config_still_apply() {
    let sandbox = with_release();
    sandbox
        .rename("old/baseline.json", "baseline.json")
        .rename("old/skill-lint.toml", "skill-lint.toml");
    sandbox.write("demo/SKILL.md", skill_md("other", "", "[a](gone.md)\n"));
    sandbox.write("drafts/a/SKILL.md", "");
    sandbox.write("legacy/b/SKILL.md", skill_md("misnamed", "", ""));

    assert_eq!(
        sandbox.findings(""),
        [
            "error name-mismatch demo/SKILL.md:2",
            "error missing-file demo/SKILL.md:5"
        ]
    );
    assert_eq!(sandbox.findings("--baseline baseline.json"), NONE);
}
