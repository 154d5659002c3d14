//! What `pack` writes, and what it refuses to write.

use ed25519_dalek::SigningKey;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{EncodePrivateKey, EncodePublicKey};
use serde_json::Value;

use crate::support::{NONE, Sandbox, TOOL, sha256, skill_md, strings_of};
use crate::zips::{MANIFEST, content_digest, find_entry, read_zip};

fn entry_names(sandbox: &Sandbox, zip: &str) -> Vec<String> {
    let entries = read_zip(&sandbox.bytes(zip));
    entries.into_iter().map(|entry| entry.name).collect()
}

/// Writes the private key `<name>.pem` and the public key `<name>.pub`.
fn write_keys(sandbox: &Sandbox, name: &str, seed: u8) {
    let key = SigningKey::from_bytes(&[seed; 32]);
    let private = key.to_pkcs8_pem(LineEnding::LF).unwrap();
    let public = key
        .verifying_key()
        .to_public_key_pem(LineEnding::CRLF)
        .unwrap();

    sandbox.write(&format!("{name}.pem"), private.as_bytes());
    sandbox.write(&format!("{name}.pub"), public);
}

const PICTURE: &[u8] = b"\x89PNG\0";

fn with_webskill() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", skill_md("demo", "version: '1.10'\n", ""));
    sandbox.write("demo/scripts/a.ts", TOOL);
    sandbox.write("demo/岩.png", PICTURE);
    sandbox
}

#[test]
fn the_manifest_lists_every_file_and_its_digest_is_that_of_sha256sum() {
    let sandbox = with_webskill();

    let run = sandbox.run("pack demo --out demo.zip").exits(0);

    let entries = read_zip(&sandbox.bytes("demo.zip"));
    let manifest: Value = serde_json::from_str(find_entry(&entries, MANIFEST).text()).unwrap();
    assert_eq!(
        strings_of(&manifest["files"], "path"),
        [
            ".skill-bundle/attributes.json",
            ".skill-bundle/modules/a.js",
            ".skill-bundle/tools.json",
            "SKILL.md",
            "scripts/a.ts",
            "岩.png"
        ]
    );
    assert_eq!(manifest["files"][5]["sha256"], sha256(PICTURE));
    assert_eq!(manifest["version"], "1.10");

    let digest = content_digest(&manifest);
    assert_eq!(run.stdout, format!("sha256:{digest}  demo.zip\n"));

    let schema = sandbox.run("format-schema manifest").json();
    assert!(jsonschema::is_valid(&schema, &manifest));
}

#[test]
fn a_module_has_no_types() {
    let sandbox = with_webskill();

    sandbox.run("pack demo --out demo.zip").exits(0);

    let entries = read_zip(&sandbox.bytes("demo.zip"));
    let module = find_entry(&entries, ".skill-bundle/modules/a.js");
    assert!(!module.text().contains("number"));
}

#[test]
fn a_new_bundle_verifies_and_has_no_findings() {
    let sandbox = with_webskill();

    sandbox.run("pack demo --out demo.zip").exits(0);

    sandbox
        .run("verify demo.zip")
        .exits(0)
        .says("intact, not who made it");
    assert_eq!(sandbox.findings("demo.zip"), NONE);
}

#[cfg(unix)]
#[test]
fn the_same_input_gives_the_same_bytes() {
    let large = "rock ".repeat(200_000);
    let first = Sandbox::with_skill("");
    first.write("demo/a.txt", &large);
    first.write("demo/b/c.txt", "c");

    let second = Sandbox::new();
    second.write("x/demo/b/c.txt", "c");
    second.write("x/demo/a.txt", &large);
    second.write("x/demo/SKILL.md", first.read("demo/SKILL.md"));

    // The second of these packs finds the output of the first inside the skill.
    let pack_in_other_conditions = "
        cd x/demo
        chmod 600 a.txt
        touch -t 200102030405 b/c.txt
        umask 077
        for run in 1 2; do TZ=Asia/Tokyo RAYON_NUM_THREADS=1 skill-lint pack --out out.zip; done";
    first
        .shell("TZ=UTC skill-lint pack demo --out out.zip")
        .exits(0);
    second.shell(pack_in_other_conditions).exits(0);

    assert!(first.bytes("out.zip") == second.bytes("x/demo/out.zip"));
}

#[test]
fn litter_secrets_and_ignored_files_stay_out() {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/demo");
    sandbox.write(".git/HEAD", "");
    sandbox.write(".gitignore", "*.log\nskills/*\nskills/**\n");
    sandbox.write("skills/demo/.skillignore", "drafts/\n!keep.log\n!.env\n");
    write_keys(&sandbox, "skills/demo/signing", 7);
    for path in [
        ".env",
        ".env.local",
        ".env.example",
        ".DS_Store",
        "a.md~",
        "node_modules/x/a.js",
        "__pycache__/a.pyc",
        "assets/intermediate/a",
        "a.log",
        "keep.log",
        "drafts/a.md",
    ] {
        sandbox.write(&format!("skills/demo/{path}"), "x");
    }

    let listing = sandbox.run("pack skills/demo --list").exits(0);
    sandbox.run("pack skills/demo --out out").exits(0);

    listing
        .says("out  a.log (`*.log` in ../../.gitignore)")
        .says("out  signing.pem (a private key)")
        .says("in   keep.log");
    assert_eq!(
        entry_names(&sandbox, "out/demo.zip"),
        [
            ".env.example",
            ".skill-bundle/attributes.json",
            ".skill-bundle/manifest.json",
            "SKILL.md",
            "keep.log",
            "signing.pub"
        ]
    );
}

#[test]
fn the_authors_own_settings_and_output_do_not_stop_a_pack() {
    let body = "```sh\nsource .env && .venv/bin/python scripts/a.py\n```\n\nThe cache is `data/cache.json`.\n";
    let optional_import =
        "try:\n    import local\nexcept ImportError:\n    pass\n'''\nimport local\n'''\n";
    let optional_source = "source \"$HOME/local.py\"\nif [ -f local.py ]; then\n. ./local.py\nfi\n";
    let sandbox = Sandbox::with_skill(body);
    sandbox.write("demo/scripts/a.py", optional_import);
    sandbox.write("demo/scripts/a.sh", optional_source);
    sandbox.write("demo/.gitignore", "data/\nlocal.py\n");
    for left_out in [
        ".env",
        ".venv/bin/python",
        "data/cache.json",
        "scripts/local.py",
    ] {
        sandbox.write(&format!("demo/{left_out}"), "");
    }

    let run = sandbox.run("pack demo --out out.zip");

    run.exits(0).says("data/cache.json");
}

/// Once `spoil` has changed a valid skill, `pack` reports `rule` and leaves the old bundle as it is.
#[track_caller]
fn assert_not_packed(rule: &str, spoil: impl FnOnce(&Sandbox)) {
    let sandbox = Sandbox::with_skill("[Notes](notes.md)\n");
    sandbox.write("demo/notes.md", "");
    sandbox.write("out.zip", "old");
    spoil(&sandbox);

    sandbox.run("pack demo --out out.zip").exits(1).says(rule);

    assert_eq!(sandbox.read("out.zip"), "old");
}

#[test]
fn a_skill_with_an_error_is_not_packed() {
    assert_not_packed("name-mismatch", |sandbox| {
        sandbox.write("demo/SKILL.md", skill_md("other", "", ""));
    });
}

#[test]
fn a_skill_that_needs_an_ignored_file_is_not_packed() {
    assert_not_packed("excluded-file", |sandbox| {
        sandbox.write("demo/.gitignore", "notes.md");
    });
    assert_not_packed("excluded-file", |sandbox| {
        sandbox.write("demo/.gitignore", "lib/");
        sandbox.write("demo/scripts/lib/util.py", "");
        sandbox.write("demo/scripts/a.py", "from lib.util import f\n");
    });
    assert_not_packed("excluded-file", |sandbox| {
        sandbox.write("demo/.gitignore", "lib/");
        sandbox.write("demo/scripts/lib/b.sh", "");
        sandbox.write(
            "demo/scripts/a.sh",
            "source \"$(dirname \"$0\")/lib/b.sh\"\n",
        );
    });
}

#[cfg(unix)]
#[test]
fn a_name_that_windows_cannot_store_is_not_packed() {
    for path in ["demo/aux.txt", "demo/what?.md"] {
        assert_not_packed("unportable-name", |sandbox| {
            sandbox.write(path, "");
        });
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_anything_but_a_packed_file_is_not_packed() {
    assert_not_packed("unpackable-entry", |sandbox| {
        sandbox.write("private", "").link("demo/data", "../private");
    });
    assert_not_packed("unpackable-entry", |sandbox| {
        sandbox.write("demo/.env", "").link("demo/settings", ".env");
    });
    assert_not_packed("unpackable-entry", |sandbox| {
        sandbox.write("demo/a/b", "").link("demo/c", "a");
    });
}

#[test]
fn a_signature_binds_the_bundle_to_a_key() {
    let sandbox = Sandbox::with_skill("");
    write_keys(&sandbox, "mine", 1);
    write_keys(&sandbox, "other", 2);

    let signed = sandbox.run("pack demo --out signed.zip --sign mine.pem");
    let plain = sandbox.run("pack demo --out plain.zip");

    let digest = signed.exits(0).digest();
    plain.exits(0).says(&digest);

    let verify = |arguments: &str| sandbox.run(&format!("verify {arguments}"));
    verify(&format!("signed.zip --key mine.pub --digest {digest}"))
        .exits(0)
        .says("signed by the given key");
    verify("signed.zip --key other.pub")
        .exits(1)
        .says("not made with this key");
    verify("plain.zip --key mine.pub")
        .exits(1)
        .says("not signed");
    verify("signed.zip --key mine.pem")
        .exits(2)
        .says("public key");
}

#[test]
fn an_upload_target_gets_the_files_inside_a_folder() {
    let sandbox = Sandbox::with_skill("");

    sandbox
        .run("pack demo --target claude-upload --out up.zip")
        .exits(0);

    assert_eq!(
        entry_names(&sandbox, "up.zip"),
        [
            "demo/.skill-bundle/attributes.json",
            "demo/.skill-bundle/manifest.json",
            "demo/SKILL.md"
        ]
    );
    sandbox.run("verify up.zip").exits(0);
}

#[test]
fn generated_files_count_towards_an_upload_limit() {
    let sandbox = Sandbox::with_skill("");
    for number in 0..198 {
        sandbox.write(&format!("demo/assets/{number}.txt"), "");
    }

    let for_claude = sandbox.run("pack demo --target claude-upload --out up.zip");
    let for_openai = sandbox.run("pack demo --target openai-upload --out up.zip");

    for_claude.exits(1).says("201 files");
    for_openai.exits(0);
}

#[test]
fn the_index_lists_each_artifact_by_the_hash_of_its_bytes() {
    let served = "site/.well-known/agent-skills";
    let sandbox = Sandbox::new();
    sandbox.skill("lone").skill("rich").write("rich/a.txt", "a");

    sandbox.run("pack . --index --out site").exits(0);

    let index: Value =
        serde_json::from_str(&sandbox.read(&format!("{served}/index.json"))).unwrap();
    assert_eq!(
        strings_of(&index["skills"], "type"),
        ["skill-md", "archive"]
    );
    for skill in index["skills"].as_array().unwrap() {
        let url = skill["url"].as_str().unwrap();
        let artifact = sandbox.bytes(&format!("{served}/{url}"));
        assert_eq!(skill["digest"], format!("sha256:{}", sha256(&artifact)));
    }
}

#[test]
fn two_skills_of_one_name_are_not_packed_but_a_published_copy_is_no_second_skill() {
    let sandbox = Sandbox::new();
    sandbox.skill("lone").skill("rich").write("rich/a.txt", "a");
    sandbox.run("pack . --index --out site").exits(0);

    sandbox.run("pack . --index --out site").exits(0);

    sandbox.skill("more/lone");
    sandbox
        .run("pack . --out dist")
        .exits(2)
        .says("both named lone");
}
