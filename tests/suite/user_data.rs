//! `pack` and `unpack` lose nothing that they did not write.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::Sandbox;
use crate::zips::zip_folder;

const SITE: &str = "site/.well-known/agent-skills";

fn with_installed_skill() -> Sandbox {
    let sandbox = Sandbox::with_skill("");
    sandbox.run("pack demo --out demo.zip").exits(0);
    sandbox.run("unpack demo.zip --out to").exits(0);
    sandbox
}

#[test]
fn an_output_folder_keeps_a_zip_that_is_no_bundle() {
    let sandbox = with_installed_skill();
    for source in ["demo", "to/demo"] {
        let before = zip_folder(&sandbox.path(source));
        sandbox.write("out/demo.zip", &before);

        sandbox
            .run("pack demo --out out")
            .exits(2)
            .says("was not written by `pack`");
        assert_eq!(sandbox.bytes("out/demo.zip"), before);
    }

    sandbox.run("pack demo --out out/demo.zip").exits(0);
    sandbox.run("pack demo --out out").exits(0);
}

#[cfg(unix)]
#[test]
fn an_upgrade_keeps_modes() {
    let sandbox = with_installed_skill();
    sandbox.write("to/demo/assets/intermediate/private/key", "");
    let private = [
        "",
        "assets",
        "assets/intermediate",
        "assets/intermediate/private",
        "assets/intermediate/private/key",
    ];
    let paths = private.map(|path| format!("to/demo/{path}"));
    for path in &paths {
        sandbox.set_mode(path, 0o700);
    }

    sandbox.run("unpack demo.zip --out to").exits(0);

    for path in &paths {
        assert_eq!(sandbox.mode(path), 0o700, "{path}");
    }
}

#[test]
fn an_upgrade_keeps_what_is_written_meanwhile() {
    let sandbox = with_installed_skill();
    sandbox.write("to/demo/assets/intermediate/first", "");
    let is_done = AtomicBool::new(false);

    let written = std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            let mut written = Vec::new();
            while !is_done.load(Ordering::Relaxed) && written.len() < 50_000 {
                let path = sandbox.path(&format!("to/demo/assets/intermediate/{}", written.len()));
                if fs::write(&path, "").is_ok() {
                    written.push(path);
                }
            }
            written
        });
        let upgrades = [(); 8].map(|()| sandbox.run("unpack demo.zip --out to"));
        is_done.store(true, Ordering::Relaxed);
        for upgrade in upgrades {
            upgrade.exits(0);
        }
        writer.join().unwrap()
    });

    assert!(!written.is_empty());
    assert!(written.iter().all(|path| path.exists()));
    assert_eq!(sandbox.count_entries("to"), 1);
}

#[cfg(unix)]
#[test]
fn an_upgrade_leaves_linked_data_where_it_is() {
    let sandbox = with_installed_skill();
    sandbox
        .write("store/a", "mine")
        .link("to/demo/assets/intermediate", "../../../store");
    sandbox.run("unpack demo.zip --out to").exits(0);
    assert!(sandbox.path("to/demo/assets/intermediate").is_symlink());
    assert_eq!(sandbox.read("to/demo/assets/intermediate/a"), "mine");

    sandbox
        .write("demo/assets/intermediate/b", "ours")
        .link("linked/demo", "../demo");
    sandbox.run("unpack demo.zip --out linked --force").exits(0);
    assert_eq!(sandbox.read("demo/assets/intermediate/b"), "ours");
    assert_eq!(sandbox.read("linked/demo/assets/intermediate/b"), "ours");
}

#[test]
fn an_index_withdraws_its_own_artifacts_and_no_others() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("tree/grows")
        .skill("tree/goes")
        .skill("tree/edited");
    sandbox.run("pack tree --index --out site").exits(0);
    sandbox
        .write(&format!("{SITE}/edited/SKILL.md"), "by hand")
        .write(&format!("{SITE}/other.zip"), "");
    sandbox
        .write("tree/grows/a.txt", "")
        .remove("tree/goes")
        .remove("tree/edited");

    sandbox
        .run("pack tree --index --out site")
        .exits(0)
        .says("edited/SKILL.md is not in the index");

    assert_eq!(sandbox.count_entries(SITE), 4);
    for name in ["edited", "grows.zip", "index.json", "other.zip"] {
        assert!(sandbox.has(&format!("{SITE}/{name}")), "{name}");
    }
    sandbox
        .skill("tree/edited")
        .run("pack tree --index --out site")
        .exits(2)
        .says("was not written by `pack`");
}

#[test]
fn an_index_lists_nothing_that_its_client_would_drop() {
    let long = format!("---\nname: demo\ndescription: {}\n---\n", "🪨".repeat(513));
    let unlistable = [
        (long.as_str(), "1026 UTF-16 units"),
        (
            "---\ndescription: Sorts rocks.\n---\n",
            "`name` and `description`",
        ),
        (
            "---\nname: demo\ndescription: Use: often\n---\n",
            "valid YAML",
        ),
    ];
    for (text, cause) in unlistable {
        let sandbox = Sandbox::new();
        sandbox.write("demo/SKILL.md", text);

        sandbox
            .run("pack demo --target claude-code --index --out site")
            .exits(2)
            .says(cause);
        assert!(!sandbox.has(&format!("{SITE}/index.json")));
    }
}

#[test]
fn an_index_lists_no_skill_with_more_files_than_its_client_takes() {
    let sandbox = Sandbox::with_skill("");
    for number in 0..998 {
        sandbox.write(&format!("demo/{number}.txt"), "");
    }

    sandbox
        .run("pack demo --index --out site")
        .exits(2)
        .says("more than 1000 files");
}

#[test]
fn an_upgrade_from_inside_the_skill_keeps_its_data() {
    let sandbox = with_installed_skill();
    sandbox.write("to/demo/assets/intermediate/a", "mine");

    sandbox
        .run_in("to/demo", "unpack ../../demo.zip --out ..")
        .exits(0);

    assert_eq!(sandbox.read("to/demo/assets/intermediate/a"), "mine");
    assert_eq!(fs::read_dir(sandbox.path("to")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn an_upgrade_rescues_data_that_is_linked_inside_the_skill() {
    for (link, target, file) in [
        ("assets", "real", "real/intermediate/a"),
        ("assets/intermediate", "../state", "state/a"),
    ] {
        let sandbox = with_installed_skill();
        sandbox
            .write(&format!("to/demo/{file}"), "mine")
            .link(&format!("to/demo/{link}"), target);

        sandbox.run("unpack demo.zip --out to --force").exits(0);

        assert_eq!(
            sandbox.read("to/demo/assets/intermediate/a"),
            "mine",
            "{link}"
        );
    }
}

#[test]
fn an_index_that_lists_other_addresses_is_not_replaced() {
    let entry = r#"{"name":"a","description":"A.","type":"archive","url":"/elsewhere/a.zip","digest":"sha256:0"}"#;
    let index = format!(r#"{{"$schema":"","skills":[{entry}]}}"#);
    let sandbox = Sandbox::with_skill("");
    sandbox.write(&format!("{SITE}/index.json"), &index);

    sandbox
        .run("pack demo --index --out site")
        .exits(2)
        .says("was not written by `pack`");

    assert_eq!(sandbox.read(&format!("{SITE}/index.json")), index);
}
