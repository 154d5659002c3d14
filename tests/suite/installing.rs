//! `unpack`, and `verify` on the copy that it installs.

use crate::support::Sandbox;

#[test]
fn a_bundle_with_another_digest_is_not_installed() {
    let sandbox = Sandbox::with_skill("");
    sandbox.run("pack demo --out plain.zip").exits(0);
    let zeros = "0".repeat(64);

    let run = sandbox.run(&format!(
        "unpack plain.zip --out installed --digest sha256:{zeros}"
    ));

    run.exits(1);
    assert!(!sandbox.has("installed"));
}

/// `1.zip` is installed as `to/demo`. `2.zip` is the same skill without its two text files.
fn with_installed_copy() -> Sandbox {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/run.sh", "#!/bin/sh\n");
    sandbox.write("demo/old.txt", "old");
    #[cfg(unix)]
    sandbox
        .link("demo/alias.txt", "old.txt")
        .set_mode("demo/run.sh", 0o755);
    #[cfg(windows)]
    sandbox.write("demo/alias.txt", "old");

    sandbox.run("pack demo --out 1.zip").exits(0);
    sandbox.remove("demo/old.txt").remove("demo/alias.txt");
    sandbox.run("pack demo --out 2.zip").exits(0);
    sandbox.run("unpack 1.zip --out to").exits(0);
    sandbox
}

/// The installed copy with user data, and with one file edited, one added and one removed.
fn with_edited_copy() -> Sandbox {
    let sandbox = with_installed_copy();
    sandbox.write("to/demo/assets/intermediate/mine", "data");
    sandbox.write("to/demo/old.txt", "edited");
    sandbox.write("to/demo/extra", "");
    sandbox.remove("to/demo/alias.txt");
    sandbox
}

#[test]
fn an_installed_copy_has_its_modes_and_a_file_for_each_link() {
    let sandbox = with_installed_copy();

    #[cfg(unix)]
    assert!(sandbox.is_executable("to/demo/run.sh"));
    assert_eq!(sandbox.read("to/demo/alias.txt"), "old");
    assert!(!sandbox.path("to/demo/alias.txt").is_symlink());
}

#[test]
fn verify_passes_over_user_data() {
    let sandbox = with_installed_copy();
    sandbox.write("to/demo/assets/intermediate/mine", "data");

    sandbox.run("verify to/demo").exits(0);
}

#[test]
fn verify_names_each_local_edit() {
    let run = with_edited_copy().run("verify to/demo");

    run.exits(1)
        .says("modified  old.txt")
        .says("missing   alias.txt")
        .says("unlisted  extra")
        .says("verified  run.sh");
}

#[test]
fn unpack_keeps_local_edits() {
    let sandbox = with_edited_copy();

    let run = sandbox.run("unpack 2.zip --out to");

    run.exits(2).says("local edits");
    assert_eq!(sandbox.read("to/demo/old.txt"), "edited");
}

#[test]
fn force_replaces_local_edits_but_keeps_user_data() {
    let sandbox = with_edited_copy();

    sandbox.run("unpack 2.zip --out to --force").exits(0);
    sandbox.run("unpack 1.zip --out to").exits(0);

    assert_eq!(sandbox.read("to/demo/assets/intermediate/mine"), "data");
    assert!(!sandbox.has("to/demo/extra"));
    assert_eq!(sandbox.count_entries("to"), 1);
}

#[test]
fn unpack_keeps_a_folder_that_it_did_not_install() {
    let run = with_installed_copy().run("unpack 1.zip --out .");

    run.exits(2).says("was not installed by `unpack`");
}
