//! Fitting the linter to a repository: the config file, comments that suppress findings, and baselines.

use crate::support::{NONE, Sandbox, skill_md, token};

const CONFIG: &str = "\
targets = ['codex']
exclude = ['vendor/']
[rules]
missing-file = 'error'
duplicate-name = 'off'
[[overrides]]
paths = ['skills/b']
targets = ['spec']
[[overrides]]
paths = ['skills/c/**']
rules = { missing-file = 'off' }
";

/// Four skills with a wrong name and a dead link, and `CONFIG` as a Windows editor saves it.
fn with_config() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["a", "b", "c", "vendor/d"] {
        let text = skill_md("other", "", "[x](gone.md)\n");
        sandbox.write(&format!("skills/{folder}/SKILL.md"), text);
    }

    let config = CONFIG.replace('\n', "\r\n");
    sandbox.write("skill-lint.toml", format!("\u{feff}{config}"));
    sandbox
}

#[test]
fn config_sets_targets_exclusions_levels_and_overrides() {
    assert_eq!(
        with_config().findings(""),
        [
            "error missing-file skills/a/SKILL.md:5",
            "error name-mismatch skills/b/SKILL.md:2",
            "error missing-file skills/b/SKILL.md:5",
        ]
    );
}

#[test]
fn an_excluded_skill_stays_excluded_when_it_is_named() {
    assert_eq!(with_config().findings("skills/vendor/d/SKILL.md"), NONE);
}

#[test]
fn options_win_over_the_config() {
    let sandbox = with_config();

    assert_eq!(
        sandbox.findings("--target gemini --ignore missing-file"),
        NONE
    );
    assert_eq!(
        sandbox.findings("--select name-mismatch"),
        ["error name-mismatch skills/b/SKILL.md:2"]
    );
}

#[test]
fn the_config_is_found_from_a_folder_below_it() {
    with_config().run_in("skills/c", "check").exits(0);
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
        let sandbox = Sandbox::with_skill("");
        sandbox.write("skill-lint.toml", config);

        sandbox.run("check").exits(2).says(cause);
    }
}

#[test]
fn the_patterns_of_a_config_do_not_reach_outside_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("settings/skill-lint.toml", "exclude = ['*']\n");
    sandbox.write("demo/SKILL.md", "---\nname: demo\n---\n");

    let run = sandbox.run("check --config settings/skill-lint.toml demo");

    run.exits(1).says("missing-description");
}

#[test]
fn config_patterns_take_alternatives_in_braces() {
    let config = "\
exclude = ['./skills/{a,b}']
[[overrides]]
paths = ['skills/{c,e}/*.{md,txt}']
rules = { missing-file = 'error' }
";
    let sandbox = Sandbox::new();
    sandbox.write("skill-lint.toml", config);
    for name in ["a", "b", "c", "d"] {
        let text = skill_md(name, "", "[x](gone.md)\n");
        sandbox.write(&format!("skills/{name}/SKILL.md"), text);
    }

    assert_eq!(
        sandbox.findings(""),
        [
            "error missing-file skills/c/SKILL.md:5",
            "warning missing-file skills/d/SKILL.md:5"
        ]
    );
}

#[test]
fn a_pattern_with_too_many_alternatives_is_refused() {
    let pattern = "{a,b}".repeat(20);
    let sandbox = Sandbox::with_skill("");
    sandbox.write("skill-lint.toml", format!("exclude = ['{pattern}']"));

    let run = sandbox.run("check");

    run.exits(2)
        .says("skill-lint.toml:1:")
        .says("more than 1024 patterns");
}

#[test]
fn a_skill_cannot_switch_rules_off_for_someone_who_checks_it_from_outside() {
    let token = token();
    let body = format!("[a](gone.md)\n\n<!-- skill-lint-ignore leaked-credential -->\n{token}\n");
    let sandbox = Sandbox::with_skill(&body);
    sandbox.write("demo/skill-lint.toml", "[rules]\nmissing-file = 'off'");
    sandbox.write("demo/.gitignore", "*.txt\n");
    sandbox.write("demo/a.txt", "\u{e0068}\u{e0069}");

    let by_default = sandbox.findings("demo");
    let with_option = sandbox.findings("demo --ignore leaked-credential,hidden-text");

    assert_eq!(
        by_default,
        [
            "warning missing-file demo/SKILL.md:5",
            "error leaked-credential demo/SKILL.md:8",
            "error hidden-text demo/a.txt:1"
        ]
    );
    assert_eq!(with_option.len(), 1);
}

#[test]
fn a_comment_suppresses_one_rule_on_one_line() {
    let name = "other # skill-lint-ignore name-mismatch";
    let body = "\
<!-- skill-lint-ignore missing-file -->
[a](a.md)
[b](b.md) <!-- skill-lint-ignore missing-file -->
[c](c.md)
[d](d.md) <!-- skill-lint-ignore dead-anchor -->
";
    let script = "\
// skill-lint-ignore unresolved-import: the build makes it
require('./made.js');
";
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", skill_md(name, "", body));
    sandbox.write("demo/scripts/a.js", script);

    assert_eq!(
        sandbox.findings(""),
        [
            "warning missing-file demo/SKILL.md:8",
            "warning missing-file demo/SKILL.md:9"
        ]
    );
}

#[test]
fn a_baseline_must_exist() {
    let sandbox = Sandbox::with_skill("[a](gone.md)\n");

    let run = sandbox.run("check --baseline known.json");

    run.exits(2).says("known.json");
}

/// Two skills with a finding each, which `known.json` lists. Then the dead link of `demo` moves, and gets a twin.
fn with_outdated_baseline() -> Sandbox {
    let sandbox = Sandbox::with_skill("[a](gone.md)\n");
    sandbox.write("other/SKILL.md", skill_md("wrong", "", ""));
    sandbox
        .run("check --baseline known.json --update-baseline --strict")
        .exits(0);

    let edited = skill_md("demo", "", "New text.\n\n  [a](gone.md)\n[a](gone.md)\n");
    sandbox.write("demo/SKILL.md", edited.replace('\n', "\r\n"));
    sandbox
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    assert_eq!(
        with_outdated_baseline().findings("--baseline known.json"),
        ["warning missing-file demo/SKILL.md:8"]
    );
}

#[test]
fn updating_a_baseline_keeps_the_skills_and_rules_that_were_not_checked() {
    let sandbox = with_outdated_baseline();

    sandbox
        .run_in("demo", "check --baseline ../known.json --update-baseline")
        .exits(0);
    sandbox
        .run("check --baseline known.json --update-baseline --select dead-anchor")
        .exits(0);

    assert_eq!(sandbox.findings("--baseline known.json"), NONE);
}

#[test]
fn a_baseline_of_version_1_still_applies() {
    let known = r#"{"version":1,"findings":[{"path":"demo/SKILL.md","code":"missing-file","severity":"warning","line":"979b82152a50e54a","count":1}]}"#;
    let sandbox = Sandbox::with_skill("[a](gone.md)\n");
    sandbox.write("known.json", known);

    assert_eq!(sandbox.findings("--baseline known.json"), NONE);
}
