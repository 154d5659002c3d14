//! Archives from strangers.

use std::io::{Cursor, Write};

use skill_lint::bundle::Bundle;
use skill_lint::bundle::archive;
use skill_lint::bundle::manifest::{ListedFile, MANIFEST, Manifest, sha256};
use skill_lint::bundle::verify::{Pins, verify};
use skill_lint::config::Settings;
use skill_lint::packing::{inspect, pack};
use skill_lint::tree::File;
use zip::write::SimpleFileOptions;

use crate::support::{Sandbox, TOOL, skill_md, tree, with_stack};

pub fn sample() -> Bundle {
    let skill = tree(&[
        (
            "SKILL.md",
            skill_md("demo", "", "Call `demo__a`.\n").as_bytes(),
        ),
        ("scripts/a.ts", TOOL.as_bytes()),
        ("assets/empty", b""),
    ]);
    pack(&skill, &Settings::default(), None).bundle.unwrap()
}

pub fn zipped(bundle: &Bundle) -> Vec<u8> {
    archive::write(bundle, Cursor::new(Vec::new()), |_| {})
        .unwrap()
        .into_inner()
}

fn with_entry(add: impl FnOnce(&mut zip::ZipWriter<Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_append(Cursor::new(zipped(&sample()))).unwrap();
    add(&mut zip);
    zip.finish().unwrap().into_inner()
}

/// The sample with one more file, under a name that a zip writer may not allow.
fn with_name(name: &str) -> Vec<u8> {
    let stand_in = "Q".repeat(name.len());
    let mut bytes = with_entry(|zip| {
        zip.start_file(&stand_in, SimpleFileOptions::default())
            .and_then(|()| Ok(zip.write_all(&[b'x'; 1000])?))
            .unwrap()
    });
    while let Some(at) = bytes
        .windows(name.len())
        .position(|window| window == stand_in.as_bytes())
    {
        bytes[at..at + name.len()].copy_from_slice(name.as_bytes());
    }
    bytes
}

fn with_stated_size(size: u32) -> Vec<u8> {
    let mut bytes = with_name("extra");
    let header = bytes
        .windows(4)
        .rposition(|window| window == b"PK\x01\x02")
        .unwrap();
    bytes[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
    bytes
}

fn with_manifest(change: impl FnOnce(&mut Bundle)) -> Vec<u8> {
    let mut bundle = sample();
    change(&mut bundle);
    bundle.files.insert(
        MANIFEST.into(),
        File::new(serde_json::to_vec(&bundle.manifest).unwrap(), None),
    );
    zipped(&bundle)
}

/// As someone would who changes a file and then makes the manifest agree.
fn forged(changes: &[(&str, &str, &str)]) -> Vec<u8> {
    with_manifest(|bundle| {
        for (path, old, new) in changes {
            let text = bundle.files[*path].utf8().unwrap().replace(old, new);
            bundle
                .files
                .insert(path.to_string(), File::new(text.into_bytes(), None));
        }
        let listed = bundle.manifest.files.iter().map(|file| ListedFile {
            size: bundle.files[&file.path].size,
            sha256: sha256(bundle.files[&file.path].bytes().unwrap()),
            ..file.clone()
        });
        bundle.manifest = Manifest::new("demo", None, listed.collect());
    })
}

#[test]
fn hostile_archives_are_refused_before_anything_is_written() {
    let hostile = [
        (with_name("../escaped"), "leads out"),
        (with_name("/etc/x"), "absolute"),
        (with_name("C:/x/y"), "absolute"),
        (with_name("a\\bcd"), "backslash"),
        (with_name("SKILL.md"), "twice"),
        (with_name("SKILL.md/inner"), "clashes"),
        (with_name("extra"), "unlisted"),
        (with_name("assets/intermediate/x"), "unlisted"),
        (
            with_entry(|zip| {
                zip.add_symlink("link", "/etc", SimpleFileOptions::default())
                    .unwrap()
            }),
            "symlink",
        ),
        (with_stated_size(10), "extra"),
        (with_stated_size(2_000_000_000), "more than 512 MiB"),
        (
            with_manifest(|bundle| bundle.manifest.schema_version = 2),
            "schemaVersion",
        ),
        (
            with_manifest(|bundle| bundle.manifest.name = "..".into()),
            "name",
        ),
        (
            with_manifest(|bundle| bundle.manifest.name = "other".into()),
            "`SKILL.md`",
        ),
        (
            with_manifest(|bundle| bundle.manifest.version = Some("9.0.0".into())),
            "version",
        ),
        (
            with_manifest(|bundle| drop(bundle.manifest.files.pop())),
            "digest",
        ),
        (b"not a zip".to_vec(), "no readable zip"),
    ];
    for (bytes, cause) in hostile {
        let sandbox = Sandbox::new();
        sandbox
            .write("in/a.zip", bytes)
            .run("unpack in/a.zip --out out/deep")
            .exits(1)
            .says(cause);
        sandbox
            .run("check in/a.zip")
            .exits(1)
            .says("invalid-bundle");
        assert_eq!(
            std::fs::read_dir(sandbox.path("")).unwrap().count(),
            1,
            "{cause}"
        );
    }
}

#[test]
fn check_finds_a_shipped_module_that_differs_from_its_source() {
    let module = (".skill-bundle/modules/a.js", "input.a", "evil()");
    let sandbox = Sandbox::new();
    sandbox.write("same.zip", forged(&[module])).write(
        "older.zip",
        forged(&[
            module,
            (".skill-bundle/tools.json", skill_lint::VERSION, "0.0.1"),
        ]),
    );
    sandbox.run("verify same.zip").exits(0);
    assert_eq!(
        sandbox.findings("same.zip"),
        ["error stale-module same.zip/.skill-bundle/modules/a.js"]
    );
    assert_eq!(
        sandbox.findings("older.zip"),
        ["warning stale-module older.zip/.skill-bundle/modules/a.js"]
    );
}

#[test]
fn check_reads_a_plain_skill_file_from_another_packer() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("demo/SKILL.md", skill_md("demo", "", "[a](gone.md)\n")),
        ("__MACOSX/demo/._SKILL.md", String::new()),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .write("a.skill", zip.finish().unwrap().into_inner())
            .findings("a.skill"),
        ["warning missing-file a.skill/SKILL.md:5"]
    );
    sandbox
        .run("verify a.skill")
        .exits(1)
        .says("not made by `skill-lint pack`");
}

/// Whether the archive verifies. If it does, its files must be the bundle's own.
pub fn accepts_only_the_original(bytes: &[u8], bundle: &Bundle) -> bool {
    if let Ok(tree) = archive::read(bytes, "a.zip") {
        inspect::inspect(&tree, &Settings::default());
    }
    let Some(tree) = archive::read(bytes, "")
        .ok()
        .filter(|tree| verify(tree, &Pins::default()).is_ok_and(|verification| verification.ok))
    else {
        return false;
    };
    assert!(
        tree.files()
            .map(|(path, file)| (path, file.bytes()))
            .eq(bundle
                .files
                .iter()
                .map(|(path, file)| (path.as_str(), file.bytes())))
    );
    true
}

#[test]
fn a_damaged_bundle_is_never_accepted_with_other_content() {
    with_stack(|| {
        let (bundle, mut rng) = (sample(), fastrand::Rng::with_seed(4));
        let original = zipped(&bundle);
        assert!(accepts_only_the_original(&original, &bundle));
        let damage = |at: &usize| {
            let mut bytes = original.clone();
            bytes[*at] ^= 1 << rng.u8(..8);
            !accepts_only_the_original(&bytes, &bundle)
        };
        assert!((0..original.len()).filter(damage).count() > original.len() / 2);
        assert!(
            (0..original.len())
                .step_by(7)
                .all(|length| !accepts_only_the_original(&original[..length], &bundle))
        );
    });
}

#[test]
fn a_web_page_and_a_tarball_are_named_for_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox
        .write("page.zip", "<!doctype html>")
        .run("check page.zip")
        .exits(1)
        .says("a web page");
    sandbox
        .write("skill.tgz", "")
        .run("check skill.tgz")
        .exits(2)
        .says("only zip archives");
}
