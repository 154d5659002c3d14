//! What lies around skills: manifests, loose files and linked host folders.

use serde_json::json;

use crate::support::{NONE, Sandbox, skill_md, utf16};

const PLUGIN: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const LOOSE: &str = ".claude/skills/deploy.md";

fn with_plugin(manifest: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/demo").write(PLUGIN, manifest);
    sandbox
}

#[test]
fn of_a_manifest_above_only_what_stops_the_skill_is_reported() {
    let entries = json!([
        { "name": "good", "source": "./good" },
        { "name": "bad", "source": "./bad", "keywords": "rocks" },
        { "name": "gone", "source": "./gone" },
    ]);
    let marketplace = json!({ "name": "shop", "owner": { "name": "A" }, "plugins": entries });
    let sandbox = Sandbox::new();
    sandbox.skill("good/skills/one").skill("bad/skills/two");
    sandbox.write(MARKETPLACE, marketplace.to_string());
    let finding = "error invalid-manifest .claude-plugin/marketplace.json:1";

    assert_eq!(sandbox.findings("good"), NONE);
    assert_eq!(sandbox.findings("bad/skills/two"), [finding]);
    assert_eq!(sandbox.findings(""), [finding, finding]);
    assert_eq!(sandbox.findings(MARKETPLACE), [finding, finding]);
    assert_eq!(sandbox.findings("--target codex"), NONE);
}

#[test]
fn a_manifest_is_read_as_people_save_it() {
    let faulty = "{\n\t\"name\": \"kit\",\n\t\"description\": \"\\ud83d\\ude00\",\n\t\"skills\": \"skills\"\n}\n";

    for manifest in [
        faulty.to_owned(),
        faulty.replace('\n', "\r\n"),
        format!("\u{feff}{faulty}"),
    ] {
        assert_eq!(
            with_plugin(manifest).findings(""),
            ["error invalid-manifest .claude-plugin/plugin.json:4"]
        );
    }
    with_plugin(utf16(faulty)).run("check").says("UTF-16");
}

#[test]
fn a_manifest_past_the_limit_is_named() {
    let sandbox = with_plugin(format!("{{{}}}", " ".repeat(5 << 20)));

    sandbox.run("check").exits(0).says("more than 4 MiB");
}

#[cfg(unix)]
#[test]
fn a_link_in_place_of_a_manifest_shows_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.write("private/plugin.json", "not for the report");
    sandbox.skill("one/skills/demo");
    sandbox.link("one/.claude-plugin", "../private");
    sandbox.skill("two/skills/demo");
    sandbox.write("two/notes.txt", "not for the report");
    sandbox.link("two/.claude-plugin/plugin.json", "../notes.txt");

    assert_eq!(sandbox.findings("one two"), NONE);
}

#[cfg(unix)]
#[test]
fn one_manifest_may_link_to_another() {
    let sandbox = with_plugin(r#"{ "name": "kit", "interface": 1 }"#);
    sandbox.link(".codex-plugin/plugin.json", "../.claude-plugin/plugin.json");

    assert_eq!(
        sandbox.findings(""),
        ["error invalid-manifest .codex-plugin/plugin.json:1"]
    );
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn deleting_a_listed_skill_is_a_change_of_its_plugin() {
    let sandbox = with_plugin(r#"{ "name": "kit", "skills": ["./skills/demo", "./skills/old"] }"#);
    sandbox.skill("skills/old").commit();
    sandbox.git("rm -qr skills/old");
    let expected = ["warning invalid-manifest .claude-plugin/plugin.json:1"];

    assert_eq!(sandbox.findings("--changed HEAD"), expected);
    assert_eq!(sandbox.findings("--pre-commit"), expected);
}

#[test]
fn a_skill_too_deep_in_a_plugin_gets_one_warning() {
    let sandbox = with_plugin(r#"{ "name": "kit" }"#);
    sandbox.skill("skills/group/deep");

    for arguments in ["", "--target claude-code"] {
        assert_eq!(
            sandbox.findings(arguments),
            ["warning skill-location skills/group/deep/SKILL.md"]
        );
    }
}

#[test]
fn a_loose_file_is_reported_when_it_or_its_project_is_named() {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/demo");
    sandbox.write(LOOSE, skill_md("deploy", "", "Ship it.\n"));
    let expected = [format!("warning skill-location {LOOSE}")];

    assert_eq!(sandbox.findings(""), expected);
    assert_eq!(sandbox.findings(LOOSE), expected);
    assert_eq!(sandbox.findings("skills/demo"), NONE);
}

#[test]
fn a_baseline_forgets_what_was_mended_outside_the_skills() {
    let sandbox = with_plugin("{");
    sandbox.write(LOOSE, skill_md("deploy", "", "Ship it.\n"));
    let known = || {
        sandbox
            .run("check --baseline known.json --update-baseline")
            .exits(0);
        sandbox.read("known.json").matches("\"code\"").count()
    };
    assert_eq!(known(), 2);

    sandbox.write(PLUGIN, r#"{ "name": "kit" }"#);
    sandbox.write(LOOSE, "Notes.\n");
    assert_eq!(known(), 0);
}

#[cfg(unix)]
#[test]
fn a_linked_host_folder_has_that_hosts_limits() {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/group/deep");
    assert_eq!(sandbox.findings("skills"), NONE);

    sandbox.link(".claude/skills", "../skills");
    assert_eq!(
        sandbox.findings("skills"),
        ["error skill-location skills/group/deep/SKILL.md"]
    );
}

#[test]
fn a_host_folder_that_git_checked_out_as_a_file_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/demo");
    sandbox.write(".claude/skills", "../skills");

    assert_eq!(
        sandbox.findings(""),
        ["warning skill-location .claude/skills"]
    );
}
