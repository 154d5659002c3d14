//! Packing, verifying and installing.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use ed25519_dalek::SigningKey;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{EncodePrivateKey, EncodePublicKey};
use serde_json::Value;
use skill_lint::bundle::manifest::sha256;

use crate::support::{Sandbox, TOOL, skill_md};

fn names(sandbox: &Sandbox, zip: &str) -> Vec<String> {
    zip::ZipArchive::new(std::fs::File::open(sandbox.path(zip)).unwrap())
        .unwrap()
        .file_names()
        .map(|name| name.unwrap().into_owned())
        .collect()
}

fn entry(sandbox: &Sandbox, zip: &str, name: &str) -> String {
    let mut text = String::new();
    zip::ZipArchive::new(std::fs::File::open(sandbox.path(zip)).unwrap())
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

fn write_keys(sandbox: &Sandbox, name: &str, seed: u8) {
    let key = SigningKey::from_bytes(&[seed; 32]);
    sandbox.write(
        &format!("{name}.pem"),
        key.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes(),
    );
    sandbox.write(
        &format!("{name}.pub"),
        key.verifying_key()
            .to_public_key_pem(LineEnding::CRLF)
            .unwrap(),
    );
}

#[test]
fn the_manifest_lists_every_file_and_its_digest_is_that_of_sha256sum() {
    let sandbox = Sandbox::new();
    sandbox
        .write("demo/SKILL.md", skill_md("demo", "version: '1.10'\n", ""))
        .write("demo/scripts/a.ts", TOOL)
        .write("demo/岩.png", b"\x89PNG\0");
    let printed = sandbox.run("pack demo --out demo.zip").exits(0).stdout;
    let manifest: Value =
        serde_json::from_str(&entry(&sandbox, "demo.zip", ".skill-bundle/manifest.json")).unwrap();
    let files = manifest["files"].as_array().unwrap();
    assert_eq!(
        files.iter().map(|file| &file["path"]).collect::<Vec<_>>(),
        [
            ".skill-bundle/attributes.json",
            ".skill-bundle/modules/a.js",
            ".skill-bundle/tools.json",
            "SKILL.md",
            "scripts/a.ts",
            "岩.png"
        ]
    );
    assert_eq!(
        (&files[5]["sha256"], &manifest["version"]),
        (&sha256(b"\x89PNG\0").into(), &"1.10".into())
    );
    let lines: String = files
        .iter()
        .map(|file| {
            format!(
                "{}  {}\n",
                file["sha256"].as_str().unwrap(),
                file["path"].as_str().unwrap()
            )
        })
        .collect();
    assert_eq!(
        printed,
        format!("sha256:{}  demo.zip\n", sha256(lines.as_bytes()))
    );
    assert!(jsonschema::is_valid(
        &sandbox.run("format-schema manifest").json(),
        &manifest
    ));
    assert!(!entry(&sandbox, "demo.zip", ".skill-bundle/modules/a.js").contains("number"));
    sandbox
        .run("verify demo.zip")
        .exits(0)
        .says("intact, not who made it");
    assert_eq!(sandbox.findings("demo.zip"), [""; 0]);
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let (first, second) = (Sandbox::with_skill(""), Sandbox::new());
    let large = "rock ".repeat(200_000);
    first
        .write("demo/a.txt", &large)
        .write("demo/b/c.txt", "c")
        .shell("TZ=UTC skill-lint pack demo --out out.zip")
        .exits(0);
    second
        .write("x/demo/b/c.txt", "c")
        .write("x/demo/a.txt", &large)
        .write("x/demo/SKILL.md", first.read("demo/SKILL.md"));
    second.shell("cd x/demo; chmod 600 a.txt; touch -t 200102030405 b/c.txt; umask 077; for run in 1 2; do TZ=Asia/Tokyo RAYON_NUM_THREADS=1 skill-lint pack --out out.zip; done").exits(0);
    assert!(first.bytes("out.zip") == second.bytes("x/demo/out.zip"));
}

#[test]
fn litter_secrets_and_ignored_files_stay_out() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("skills/demo")
        .write(".git/HEAD", "")
        .write(".gitignore", "*.log\nskills/*\nskills/**\n")
        .write("skills/demo/.skillignore", "drafts/\n!keep.log\n!.env\n");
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
    write_keys(&sandbox, "skills/demo/signing", 7);
    sandbox
        .run("pack skills/demo --list")
        .exits(0)
        .says("out  a.log (`*.log` in ../../.gitignore)")
        .says("out  signing.pem (a private key)")
        .says("in   keep.log");
    sandbox.run("pack skills/demo --out out").exits(0);
    assert_eq!(
        names(&sandbox, "out/demo.zip"),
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
    let sandbox = Sandbox::with_skill(body);
    for path in [
        ".env",
        ".venv/bin/python",
        "data/cache.json",
        "scripts/local.py",
    ] {
        sandbox.write(&format!("demo/{path}"), "");
    }
    sandbox.write(
        "demo/scripts/a.py",
        "try:\n    import local\nexcept ImportError:\n    pass\n'''\nimport local\n'''\n",
    );
    sandbox.write(
        "demo/scripts/a.sh",
        "source \"$HOME/local.py\"\nif [ -f local.py ]; then\n. ./local.py\nfi\n",
    );
    sandbox
        .write("demo/.gitignore", "data/\nlocal.py\n")
        .run("pack demo --out out.zip")
        .exits(0)
        .says("data/cache.json");
}

#[test]
fn what_cannot_be_packed_is_an_error_and_leaves_the_old_bundle() {
    type Spoil = fn(&Sandbox) -> &Sandbox;
    let faults: [(&str, Spoil); 9] = [
        ("excluded-file", |sandbox| {
            sandbox
                .write("demo/.gitignore", "lib/")
                .write("demo/scripts/lib/util.py", "")
                .write("demo/scripts/a.py", "from lib.util import f\n")
        }),
        ("excluded-file", |sandbox| {
            sandbox
                .write("demo/.gitignore", "lib/")
                .write("demo/scripts/lib/b.sh", "")
                .write(
                    "demo/scripts/a.sh",
                    "source \"$(dirname \"$0\")/lib/b.sh\"\n",
                )
        }),
        ("name-mismatch", |sandbox| {
            sandbox.write("demo/SKILL.md", skill_md("other", "", ""))
        }),
        ("excluded-file", |sandbox| {
            sandbox.write("demo/.gitignore", "notes.md")
        }),
        ("unportable-name", |sandbox| {
            sandbox.write("demo/aux.txt", "")
        }),
        ("unportable-name", |sandbox| {
            sandbox.write("demo/what?.md", "")
        }),
        ("unpackable-entry", |sandbox| {
            sandbox.write("private", "").link("demo/data", "../private")
        }),
        ("unpackable-entry", |sandbox| {
            sandbox.write("demo/.env", "").link("demo/settings", ".env")
        }),
        ("unpackable-entry", |sandbox| {
            sandbox.write("demo/a/b", "").link("demo/c", "a")
        }),
    ];
    for (code, spoil) in faults {
        let sandbox = Sandbox::with_skill("[Notes](notes.md)\n");
        spoil(sandbox.write("demo/notes.md", "").write("out.zip", "old"))
            .run("pack demo --out out.zip")
            .exits(1)
            .says(code);
        assert_eq!(sandbox.read("out.zip"), "old");
    }
}

#[test]
fn a_signature_binds_the_bundle_to_a_key() {
    let sandbox = Sandbox::with_skill("");
    write_keys(&sandbox, "mine", 1);
    write_keys(&sandbox, "other", 2);
    let digest = sandbox
        .run("pack demo --out signed.zip --sign mine.pem")
        .exits(0)
        .stdout[..71]
        .to_owned();
    sandbox
        .run("pack demo --out plain.zip")
        .exits(0)
        .says(&digest);
    sandbox
        .run(&format!(
            "verify signed.zip --key mine.pub --digest {digest}"
        ))
        .exits(0)
        .says("signed by the given key");
    sandbox
        .run("verify signed.zip --key other.pub")
        .exits(1)
        .says("not made with this key");
    sandbox
        .run("verify plain.zip --key mine.pub")
        .exits(1)
        .says("not signed");
    sandbox
        .run(&format!(
            "unpack plain.zip --out installed --digest sha256:{}",
            "0".repeat(64)
        ))
        .exits(1);
    sandbox
        .run("verify signed.zip --key mine.pem")
        .exits(2)
        .says("public key");
    assert!(!sandbox.has("installed"));
}

#[test]
fn unpack_keeps_modes_user_data_and_other_peoples_work() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write("demo/run.sh", "#!/bin/sh\n")
        .write("demo/old.txt", "old")
        .link("demo/alias.txt", "old.txt");
    sandbox.shell("chmod +x demo/run.sh; skill-lint pack demo --out 1.zip; rm demo/*.txt; skill-lint pack demo --out 2.zip; skill-lint unpack 1.zip --out to").exits(0);
    assert_eq!(
        (
            sandbox.read("to/demo/alias.txt"),
            sandbox.path("to/demo/alias.txt").is_symlink()
        ),
        ("old".into(), false)
    );
    assert_ne!(
        std::fs::metadata(sandbox.path("to/demo/run.sh"))
            .unwrap()
            .permissions()
            .mode()
            & 0o100,
        0
    );
    sandbox
        .write("to/demo/assets/intermediate/mine", "data")
        .run("verify to/demo")
        .exits(0);
    sandbox
        .write("to/demo/old.txt", "edited")
        .write("to/demo/extra", "")
        .shell("rm to/demo/alias.txt");
    sandbox
        .run("verify to/demo")
        .exits(1)
        .says("modified  old.txt")
        .says("missing   alias.txt")
        .says("unlisted  extra")
        .says("verified  run.sh");
    sandbox
        .run("unpack 2.zip --out to")
        .exits(2)
        .says("local edits");
    assert_eq!(sandbox.read("to/demo/old.txt"), "edited");
    sandbox.run("unpack 2.zip --out to --force").exits(0);
    sandbox.run("unpack 1.zip --out to").exits(0);
    assert_eq!(
        (
            sandbox.read("to/demo/assets/intermediate/mine"),
            sandbox.has("to/demo/extra")
        ),
        ("data".into(), false)
    );
    assert_eq!(std::fs::read_dir(sandbox.path("to")).unwrap().count(), 1);
    sandbox
        .run("unpack 1.zip --out .")
        .exits(2)
        .says("was not installed by `unpack`");
}

#[test]
fn upload_targets_get_their_layout_and_count_the_generated_files() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .run("pack demo --target claude-upload --out up.zip")
        .exits(0);
    assert_eq!(
        names(&sandbox, "up.zip"),
        [
            "demo/.skill-bundle/attributes.json",
            "demo/.skill-bundle/manifest.json",
            "demo/SKILL.md"
        ]
    );
    sandbox.run("verify up.zip").exits(0);
    (0..198).for_each(|number| _ = sandbox.write(&format!("demo/assets/{number}.txt"), ""));
    sandbox
        .run("pack demo --target claude-upload --out up.zip")
        .exits(1)
        .says("201 files");
    sandbox
        .run("pack demo --target openai-upload --out up.zip")
        .exits(0);
}

#[test]
fn the_index_lists_each_artifact_by_the_hash_of_its_bytes() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("lone")
        .skill("rich")
        .write("rich/a.txt", "a")
        .run("pack . --index --out site")
        .exits(0);
    let index: Value =
        serde_json::from_str(&sandbox.read("site/.well-known/agent-skills/index.json")).unwrap();
    assert_eq!(
        [&index["skills"][0]["type"], &index["skills"][1]["type"]],
        ["skill-md", "archive"]
    );
    for skill in index["skills"].as_array().unwrap() {
        let artifact = sandbox.bytes(&format!(
            "site/.well-known/agent-skills/{}",
            skill["url"].as_str().unwrap()
        ));
        assert_eq!(skill["digest"], format!("sha256:{}", sha256(&artifact)));
    }
    sandbox.run("pack . --index --out site").exits(0);
    sandbox
        .skill("more/lone")
        .run("pack . --out dist")
        .exits(2)
        .says("both named lone");
}
