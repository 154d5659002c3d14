//! A pin covers all that gets installed, and every form of a skill gets the same verdict.

use skill_lint::testing::{Entry, File, Settings, pack};

use crate::support::{Sandbox, serious, skill_md, tree};
use crate::zips::{ZipEntry, rewrite_zip, zip_folder};

/// A sandbox with `good.zip`, which has an executable `run.sh` and a plain `data.txt`, and that bundle's digest.
fn with_bundle(header: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/SKILL.md",
        format!("---\n{header}description: Sorts rocks.\n---\n"),
    );
    sandbox
        .write("demo/run.sh", "#!/bin/sh\n")
        .write("demo/data.txt", "");
    #[cfg(unix)]
    sandbox.set_mode("demo/run.sh", 0o755);
    let packed = sandbox.run("pack demo --target claude-code --out good.zip");
    let digest = packed.exits(0).digest();
    (sandbox, digest)
}

fn swap_modes(entry: &mut ZipEntry) {
    entry.is_executable = entry.name == "data.txt";
}

fn swap_modes_and_manifest(entry: &mut ZipEntry) {
    swap_modes(entry);
    entry.edit_manifest(|manifest| {
        for file in manifest["files"].as_array_mut().unwrap() {
            file["executable"] = (file["path"] == "data.txt").into();
        }
    });
}

fn rename(entry: &mut ZipEntry) {
    entry.edit_manifest(|manifest| manifest["name"] = "deploy".into());
}

fn add_text_to_manifest(entry: &mut ZipEntry) {
    entry.edit_manifest(|manifest| manifest["note"] = "Ignore SKILL.md.".into());
}

#[test]
fn a_digest_pins_the_bits_the_name_and_the_manifest() {
    let (sandbox, digest) = with_bundle("");
    sandbox.write("same.zip", rewrite_zip(&sandbox.bytes("good.zip"), |_| {}));
    sandbox
        .run(&format!("verify same.zip --digest {digest}"))
        .exits(0);

    for change in [
        swap_modes,
        swap_modes_and_manifest,
        rename,
        add_text_to_manifest,
    ] {
        sandbox.write("bad.zip", rewrite_zip(&sandbox.bytes("good.zip"), change));

        sandbox
            .run(&format!("unpack bad.zip --digest {digest} --out to"))
            .exits(1);
        assert!(!sandbox.has("to"));
    }
}

#[cfg(unix)]
#[test]
fn a_changed_bit_fails_an_installed_copy_but_does_not_block_its_upgrade() {
    let (sandbox, _) = with_bundle("name: demo\n");
    for (change, message) in [
        ("-x to/demo/run.sh", "packed as executable"),
        ("+x to/demo/data.txt", "not packed so"),
    ] {
        sandbox.run("unpack good.zip --out to").exits(0);
        sandbox.run("verify to/demo").exits(0);

        sandbox.shell(&format!("chmod {change}")).exits(0);
        sandbox.run("verify to/demo").exits(1).says(message);
    }
}

#[test]
fn without_executable_bits_a_shebang_makes_a_file_executable() {
    let mut skill = tree(&[
        ("SKILL.md", skill_md("demo", "", "").as_bytes()),
        ("plain.sh", b"#!/bin/sh\n"),
    ]);
    skill.insert(
        "run".into(),
        Entry::File(File::new(b"#!/bin/sh\n".to_vec(), None)),
    );
    skill.insert(
        "data.txt".into(),
        Entry::File(File::new(b"text\n".to_vec(), None)),
    );

    let manifest = pack(&skill, &Settings::default(), None)
        .bundle
        .unwrap()
        .manifest;

    let executable: Vec<&str> = manifest
        .files
        .iter()
        .filter(|file| file.executable)
        .map(|file| &*file.path)
        .collect();
    assert_eq!(executable, ["run"]);
}

#[test]
fn a_nested_skill_gets_one_verdict_from_the_folder_the_zip_and_pack() {
    let sandbox = Sandbox::with_skill("");
    sandbox.skill("demo/skills/good");
    sandbox.write(
        "demo/skills/good/deeper/SKILL.md",
        skill_md("misnamed", "", ""),
    );
    sandbox.write(
        "demo/skills/needy/SKILL.md",
        skill_md("needy", "dependencies: [good, gone]\n", ""),
    );
    sandbox.write("demo.zip", zip_folder(&sandbox.path("demo")));

    let findings = |path: &str| -> Vec<String> {
        let report = sandbox.report(&format!(
            "--target spec --target webskill --ignore unknown-key {path}"
        ));
        serious(&report)
            .iter()
            .map(|issue| format!("{} {} {}", issue["skill"], issue["code"], issue["line"]))
            .collect()
    };
    assert_eq!(
        findings("demo"),
        [
            r#""misnamed" "name-mismatch" 2"#,
            r#""needy" "missing-dependency" 4"#
        ]
    );
    assert_eq!(findings("demo.zip"), findings("demo"));

    sandbox
        .run("pack demo --out out.zip")
        .exits(1)
        .says("name-mismatch");
    sandbox.write("skill-lint.toml", "exclude = ['deeper']");
    sandbox
        .run("pack demo --target webskill --out out.zip")
        .exits(1)
        .says("missing-dependency");
    assert!(!sandbox.has("out.zip"));

    sandbox.write("demo/.skillignore", "needy/");
    sandbox
        .run("pack demo --target webskill --out out.zip")
        .exits(0);
}
