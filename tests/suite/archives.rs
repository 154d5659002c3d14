//! Archives from strangers: hostile, forged, damaged, or made by another packer.

use std::io::{Cursor, Write};

use serde_json::Value;
use skill_lint::testing::{Pins, Settings, inspect, read_archive, verify};
use zip::write::SimpleFileOptions;

use crate::support::{Sandbox, TOOL, sha256, skill_md, with_stack};
use crate::zips::{ZipEntry, content_digest, find_entry, read_zip, rewrite_zip, write_zip};

/// The bundle of a small WebSkill.
pub fn sample_bundle() -> Vec<u8> {
    let sandbox = Sandbox::with_skill("Call `demo__a`.\n");
    sandbox.write("demo/scripts/a.ts", TOOL);
    sandbox.write("demo/assets/empty", "");

    sandbox.run("pack demo --out demo.zip").exits(0);
    sandbox.bytes("demo.zip")
}

/// `unpack` refuses the archive for this cause and writes nothing, and `check` reports it.
#[track_caller]
fn assert_refused(archive: &[u8], cause: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.zip", archive);

    sandbox
        .run("unpack in/a.zip --out out/deep")
        .exits(1)
        .says(cause);
    sandbox
        .run("check in/a.zip")
        .exits(1)
        .says("invalid-bundle");

    assert_eq!(sandbox.count_entries(""), 1, "{cause}");
}

/// The sample with one more file, of 1,000 bytes.
fn with_file(name: &str) -> Vec<u8> {
    // The zip writer refuses some names, so the real one is patched in afterwards.
    let placeholder = "Q".repeat(name.len());
    let mut zip = zip::ZipWriter::new_append(Cursor::new(sample_bundle())).unwrap();
    zip.start_file(&placeholder, SimpleFileOptions::default())
        .unwrap();
    zip.write_all(&[b'x'; 1000]).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();

    while let Some(at) = memchr::memmem::find(&bytes, placeholder.as_bytes()) {
        bytes[at..at + name.len()].copy_from_slice(name.as_bytes());
    }
    bytes
}

#[test]
fn a_path_that_could_leave_the_folder_is_refused() {
    assert_refused(&with_file("../escaped"), "leads out");
    assert_refused(&with_file("/etc/x"), "absolute");
    assert_refused(&with_file("C:/x/y"), "absolute");
    assert_refused(&with_file("a\\bcd"), "backslash");
}

#[test]
fn a_path_that_is_already_taken_is_refused() {
    assert_refused(&with_file("SKILL.md"), "twice");
    assert_refused(&with_file("SKILL.md/inner"), "clashes");
}

#[test]
fn a_file_that_the_manifest_does_not_list_is_refused() {
    assert_refused(&with_file("extra"), "unlisted");
    assert_refused(&with_file("assets/intermediate/x"), "unlisted");
}

#[test]
fn a_symlink_is_refused() {
    let mut zip = zip::ZipWriter::new_append(Cursor::new(sample_bundle())).unwrap();
    zip.add_symlink("link", "/etc", SimpleFileOptions::default())
        .unwrap();

    assert_refused(&zip.finish().unwrap().into_inner(), "symlink");
}

/// The sample with a file `extra`, for which the zip's directory states this size.
fn with_stated_size(size: u32) -> Vec<u8> {
    const DIRECTORY_RECORD: &[u8] = b"PK\x01\x02";
    const SIZE_OFFSET: usize = 24;

    let mut bytes = with_file("extra");
    let at = memchr::memmem::rfind(&bytes, DIRECTORY_RECORD).unwrap() + SIZE_OFFSET;
    bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn a_false_size_is_refused() {
    assert_refused(&with_stated_size(10), "extra");
    assert_refused(&with_stated_size(2_000_000_000), "more than 512 MiB");
}

/// The sample, with one member of its manifest set to `value`.
fn with_manifest_member(key: &str, value: Value) -> Vec<u8> {
    rewrite_zip(&sample_bundle(), |entry| {
        entry.edit_manifest(|manifest| manifest[key] = value.clone());
    })
}

#[test]
fn a_manifest_of_another_format_is_refused() {
    assert_refused(
        &with_manifest_member("schemaVersion", 2.into()),
        "schemaVersion",
    );
}

#[test]
fn a_manifest_with_a_false_name_or_version_is_refused() {
    assert_refused(&with_manifest_member("name", "..".into()), "name");
    assert_refused(&with_manifest_member("name", "other".into()), "`SKILL.md`");
    assert_refused(&with_manifest_member("version", "9.0.0".into()), "version");
}

#[test]
fn a_manifest_whose_list_does_not_give_its_digest_is_refused() {
    let archive = rewrite_zip(&sample_bundle(), |entry| {
        entry.edit_manifest(|manifest| {
            manifest["files"].as_array_mut().unwrap().pop();
        });
    });

    assert_refused(&archive, "digest");
}

#[test]
fn a_file_that_is_no_zip_is_refused() {
    assert_refused(b"not a zip", "no zip file");
}

/// Replaces text in one file of a bundle, and makes the manifest agree, as a forger would.
fn forge(bundle: &[u8], path: &str, old: &str, new: &str) -> Vec<u8> {
    let text = find_entry(&read_zip(bundle), path).text().replace(old, new);

    rewrite_zip(bundle, |entry| {
        if entry.name == path {
            entry.content = text.clone().into_bytes();
        }
        entry.edit_manifest(|manifest| update_listed_file(manifest, path, text.as_bytes()));
    })
}

fn update_listed_file(manifest: &mut Value, path: &str, content: &[u8]) {
    let files = manifest["files"].as_array_mut().unwrap();
    let file = files.iter_mut().find(|file| file["path"] == path).unwrap();
    file["size"] = content.len().into();
    file["sha256"] = sha256(content).into();

    manifest["integrity"]["digest"] = content_digest(manifest).into();
}

#[test]
fn check_finds_a_shipped_module_that_differs_from_its_source() {
    let this_version = env!("CARGO_PKG_VERSION");
    let same = forge(
        &sample_bundle(),
        ".skill-bundle/modules/a.js",
        "input.a",
        "evil()",
    );
    let older = forge(&same, ".skill-bundle/tools.json", this_version, "0.0.1");
    let sandbox = Sandbox::new();
    sandbox.write("same.zip", same).write("older.zip", older);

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
    let archive = write_zip(&[
        ZipEntry::new("demo/SKILL.md", skill_md("demo", "", "[a](gone.md)\n")),
        ZipEntry::new("__MACOSX/demo/._SKILL.md", ""),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("a.skill", archive);

    assert_eq!(
        sandbox.findings("a.skill"),
        ["warning missing-file a.skill/SKILL.md:5"]
    );
    sandbox
        .run("verify a.skill")
        .exits(1)
        .says("not made by `skill-lint pack`");
}

/// Whether the archive verifies. Panics if it does so with other files than `original`.
///
/// This calls the library, since starting the binary for each of thousands of archives would be slow.
fn verifies_with_original_content(bytes: &[u8], original: &[ZipEntry]) -> bool {
    // `check` may find anything in it, but must not panic.
    if let Ok(tree) = read_archive(bytes, "a.zip") {
        inspect(&tree, &Settings::default());
    }

    let Ok(tree) = read_archive(bytes, "") else {
        return false;
    };
    let is_verified = verify(&tree, &Pins::default()).is_ok_and(|verification| verification.ok);
    if !is_verified {
        return false;
    }

    assert_eq!(tree.files().count(), original.len());
    for ((path, file), entry) in tree.files().zip(original) {
        assert_eq!(path, entry.name);
        assert_eq!(file.bytes(), Some(entry.content.as_slice()), "{path}");
    }
    true
}

#[test]
fn a_bundle_with_a_flipped_bit_is_never_accepted_with_other_content() {
    with_stack(|| {
        let mut rng = fastrand::Rng::with_seed(4);
        let bundle = sample_bundle();
        let original = read_zip(&bundle);
        assert!(verifies_with_original_content(&bundle, &original));

        let mut refused = 0;
        for at in 0..bundle.len() {
            let mut damaged = bundle.clone();
            damaged[at] ^= 1 << rng.u8(..8);
            if !verifies_with_original_content(&damaged, &original) {
                refused += 1;
            }
        }

        // Some bytes, such as those of the dates, have no bearing on the content.
        assert!(refused > bundle.len() / 2);
    });
}

#[test]
fn a_truncated_bundle_is_never_accepted() {
    with_stack(|| {
        let bundle = sample_bundle();
        let original = read_zip(&bundle);

        for length in (0..bundle.len()).step_by(7) {
            let truncated = &bundle[..length];
            assert!(
                !verifies_with_original_content(truncated, &original),
                "{length}"
            );
        }
    });
}

#[test]
fn a_web_page_and_a_tarball_are_named_for_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("page.zip", "<!doctype html>");
    sandbox.write("skill.tgz", "");

    sandbox.run("check page.zip").exits(1).says("a web page");
    sandbox
        .run("check skill.tgz")
        .exits(2)
        .says("only zip archives");
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn the_skills_in_a_zip_of_a_repository_are_found() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("repo-main/skills/first")
        .write("repo-main/skills/second/SKILL.md", "No header.");
    sandbox.commit().git("archive -o repo.zip HEAD");

    let report = sandbox.report("repo.zip");
    assert_eq!(
        crate::support::strings_of(&report["skills"], "root"),
        ["repo.zip/skills/first", "repo.zip/skills/second"]
    );
    assert_eq!(
        (&report["skills"][0]["ok"], &report["skills"][1]["ok"]),
        (&true.into(), &false.into())
    );
    sandbox
        .run("check repo.zip --target claude-upload")
        .exits(1)
        .says("no `SKILL.md` at the top");
}

#[test]
fn a_file_that_is_no_archive_of_skills_is_named_for_what_it_is() {
    let sandbox = Sandbox::with_skill("Sort them.\n");
    sandbox.run("pack demo --out whole.zip").exits(0);

    for (bytes, cause) in [
        (b"\x89PNG\r\n".to_vec(), "it is no zip file"),
        (sandbox.bytes("whole.zip")[..100].to_vec(), "end is missing"),
        (
            [&b"PK\x05\x06"[..], &[0; 18]].concat(),
            "The archive is empty.",
        ),
    ] {
        sandbox
            .write("a.zip", bytes)
            .run("check a.zip")
            .exits(1)
            .says(cause);
    }
}
