//! The config file, silencing comments, baselines, and how the Action tells its sources.

use crate::support::{Sandbox, repository, skill_md, token};

#[test]
fn config_sets_targets_exclusions_levels_and_overrides() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "vendor/d"] {
        sandbox.write(
            &format!("skills/{name}/SKILL.md"),
            skill_md("other", "", "[x](gone.md)\n"),
        );
    }
    let config = "targets = ['codex']\nexclude = ['vendor/']\n[rules]\nmissing-file = 'error'\nduplicate-name = 'off'\n\
        [[overrides]]\npaths = ['skills/b']\ntargets = ['spec']\n[[overrides]]\npaths = ['skills/c/**']\nrules = { missing-file = 'off' }\n";
    sandbox.write(
        "skill-lint.toml",
        format!("\u{feff}{}", config.replace('\n', "\r\n")),
    );
    let expected = [
        "error missing-file skills/a/SKILL.md:5",
        "error name-mismatch skills/b/SKILL.md:2",
        "error missing-file skills/b/SKILL.md:5",
    ];
    assert_eq!(sandbox.findings(""), expected);
    assert_eq!(sandbox.findings("skills/vendor/d/SKILL.md"), [""; 0]);
    assert_eq!(
        sandbox.findings("--target gemini --ignore missing-file"),
        [""; 0]
    );
    assert_eq!(sandbox.findings("--select name-mismatch"), [expected[1]]);
    sandbox.run_in("skills/c", "check").exits(0);
}

#[test]
fn a_bad_config_names_its_place_and_cause() {
    let faults = [
        ("target = []", "skill-lint.toml:1:1: unknown field `target`"),
        (
            "[rules]\nmising-file = 'off'",
            "did you mean `missing-file`?",
        ),
        ("targets = ['claude']", "no target is named `claude`"),
        ("[rules]\nhidden-text = 'off'", "safety rule"),
    ];
    for (config, cause) in faults {
        Sandbox::with_skill("")
            .write("skill-lint.toml", config)
            .run("check")
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_skill_cannot_switch_rules_off_for_someone_who_checks_it_from_outside() {
    let sandbox = Sandbox::with_skill(&format!(
        "[a](gone.md)\n\n<!-- skill-lint-ignore leaked-credential -->\n{}\n",
        token()
    ));
    sandbox
        .write("demo/skill-lint.toml", "[rules]\nmissing-file = 'off'")
        .write("demo/.gitignore", "*.txt\n")
        .write("demo/a.txt", "\u{e0068}\u{e0069}");
    assert_eq!(
        sandbox.findings("demo"),
        [
            "warning missing-file demo/SKILL.md:5",
            "error leaked-credential demo/SKILL.md:8",
            "error hidden-text demo/a.txt:1"
        ]
    );
    assert_eq!(
        sandbox
            .findings("demo --ignore leaked-credential,hidden-text")
            .len(),
        1
    );
}

#[test]
fn a_comment_silences_one_rule_on_one_line() {
    let sandbox = Sandbox::new();
    let body = "<!-- skill-lint-ignore missing-file -->\n[a](a.md)\n[b](b.md) <!-- skill-lint-ignore missing-file -->\n[c](c.md)\n[d](d.md) <!-- skill-lint-ignore dead-anchor -->\n";
    sandbox.write(
        "demo/SKILL.md",
        skill_md("other # skill-lint-ignore name-mismatch", "", body),
    );
    sandbox.write(
        "demo/scripts/a.js",
        "// skill-lint-ignore unresolved-import: the build makes it\nrequire('./made.js');\n",
    );
    assert_eq!(
        sandbox.findings(""),
        [
            "warning missing-file demo/SKILL.md:8",
            "warning missing-file demo/SKILL.md:9"
        ]
    );
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    let sandbox = Sandbox::with_skill("[a](gone.md)\n");
    sandbox.write("other/SKILL.md", skill_md("wrong", "", ""));
    sandbox
        .run("check --baseline known.json")
        .exits(2)
        .says("known.json");
    sandbox
        .run("check --baseline known.json --update-baseline --strict")
        .exits(0);
    sandbox.write(
        "demo/SKILL.md",
        skill_md("demo", "", "New text.\n\n  [a](gone.md)\n[a](gone.md)\n").replace('\n', "\r\n"),
    );
    assert_eq!(
        sandbox.findings("--baseline known.json"),
        ["warning missing-file demo/SKILL.md:8"]
    );
    sandbox
        .run_in("demo", "check --baseline ../known.json --update-baseline")
        .exits(0);
    sandbox
        .run("check --baseline known.json --update-baseline --select dead-anchor")
        .exits(0);
    assert_eq!(sandbox.findings("--baseline known.json"), [""; 0]);
}

#[test]
fn a_baseline_of_version_1_still_applies() {
    let sandbox = Sandbox::with_skill("[a](gone.md)\n");
    let known = r#"{"version":1,"findings":[{"path":"demo/SKILL.md","code":"missing-file","severity":"warning","line":"979b82152a50e54a","count":1}]}"#;
    assert_eq!(
        sandbox
            .write("known.json", known)
            .findings("--baseline known.json"),
        [""; 0]
    );
}

#[test]
fn the_patterns_of_a_config_do_not_reach_outside_its_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("settings/skill-lint.toml", "exclude = ['*']\n")
        .write("demo/SKILL.md", "---\nname: demo\n---\n");
    sandbox
        .run("check --config settings/skill-lint.toml demo")
        .exits(1)
        .says("missing-description");
}

#[test]
fn config_patterns_take_alternatives_in_braces() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d"] {
        sandbox.write(
            &format!("skills/{name}/SKILL.md"),
            skill_md(name, "", "[x](gone.md)\n"),
        );
    }

    let overrides =
        "[[overrides]]\npaths = ['skills/{c,e}/*.{md,txt}']\nrules = { missing-file = 'error' }\n";
    sandbox.write(
        "skill-lint.toml",
        format!("exclude = ['./skills/{{a,b}}']\n{overrides}"),
    );
    assert_eq!(
        sandbox.findings(""),
        [
            "error missing-file skills/c/SKILL.md:5",
            "warning missing-file skills/d/SKILL.md:5"
        ]
    );

    sandbox.write(
        "skill-lint.toml",
        format!("exclude = ['{}']", "{a,b}".repeat(20)),
    );
    sandbox
        .run("check")
        .exits(2)
        .says("skill-lint.toml:1:")
        .says("more than 1024 patterns");
}

#[test]
fn the_source_hash_of_the_action_covers_all_that_the_build_reads() {
    // The crate builds from the files that it lists for packaging.
    let manifest: toml::Table = std::fs::read_to_string(repository("Cargo.toml"))
        .unwrap()
        .parse()
        .unwrap();
    let mut inputs = vec!["Cargo.toml".to_owned()];
    for listed in manifest["package"]["include"].as_array().unwrap() {
        let path = listed.as_str().unwrap().trim_start_matches('/');
        if repository(path).is_dir() {
            inputs.push(format!("{path}/inner/file"));
        } else if !path.starts_with("README") && !path.starts_with("LICENSE") {
            inputs.push(path.to_owned());
        }
    }

    let sandbox = Sandbox::new();
    sandbox.link(
        "identity.sh",
        repository("action/lib/identity.sh").to_str().unwrap(),
    );
    for input in &inputs {
        sandbox.write(input, "");
    }
    let source_id = || {
        sandbox
            .shell("bash -euo pipefail -c 'source ./identity.sh; source_id'")
            .exits(0)
            .stdout
    };

    for input in inputs
        .iter()
        .map(String::as_str)
        .chain([".cargo/config.toml", "rust-toolchain.toml"])
    {
        let before = source_id();
        sandbox.write(input, "changed");
        assert_ne!(source_id(), before, "{input}");
    }

    let before = source_id();
    sandbox.write("README.md", "changed");
    assert_eq!(source_id(), before);
}
