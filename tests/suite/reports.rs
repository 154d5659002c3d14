//! The output formats of `check`, and what no output may show.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{BINARY, Sandbox, repository, skill_md, token};

/// Commands that print text from a skill.
const PRINTING_COMMANDS: [&str; 9] = [
    "check --format pretty --show-info",
    "check --format concise",
    "check --format json",
    "check --format sarif",
    "check --format github",
    "check --format markdown",
    "pack --list",
    "catalog",
    "catalog --format prompt",
];

const ESCAPE: char = '\x1b';

#[test]
fn the_json_report_has_exact_spans_and_fits_its_own_schema() {
    let sandbox = Sandbox::with_skill("岩🙂 [a](gone.md)\r\n");

    let report = sandbox.report("");

    let expected = json!({
        "code": "missing-file",
        "severity": "warning",
        "message": "The text refers to `gone.md`, which the skill does not have.",
        "help": "Add the file, or remove the reference.",
        "path": "demo/SKILL.md",
        "line": 5,
        "column": 8,
        "endLine": 5,
        "endColumn": 15,
        "skill": "demo",
        "targets": ["spec"],
    });
    assert_eq!(report["issues"], json!([expected]));

    let schema = sandbox.run("format-schema report").json();
    assert!(jsonschema::is_valid(&schema, &report));
}

#[test]
fn strict_fails_on_a_warning() {
    let sandbox = Sandbox::with_skill("岩🙂 [a](gone.md)\r\n");

    sandbox.run("check --strict").exits(1);
}

#[test]
fn pretty_shows_an_excerpt_a_code_help_and_a_summary() {
    let run = Sandbox::with_skill("See [a](gone.md).\n").run("check");

    run.says("warning[missing-file]")
        .says("[demo/SKILL.md:5:9]")
        .says("5 │ See [a](gone.md).")
        .says("help:")
        .says("Checked 1 skill: 0 errors, 1 warning.");
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_forced() {
    let sandbox = Sandbox::with_skill("See [a](gone.md).\n");

    let plain = sandbox.run("check");
    let forced = sandbox.run_under(&[("CLICOLOR_FORCE", "1")], "check");
    let forbidden = sandbox.run_under(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")], "check");

    assert!(!plain.stdout.contains(ESCAPE));
    assert!(forced.stdout.contains(ESCAPE));
    assert!(!forbidden.stdout.contains(ESCAPE));
}

#[test]
fn pretty_stays_short_on_many_findings_in_a_long_line() {
    let padding = "padding ".repeat(7);
    let links: String = (0..3000)
        .map(|number| format!("[a](gone{number}.md) {padding}"))
        .collect();
    let sandbox = Sandbox::with_skill(&links);

    let run = sandbox.run("check").says("2950 more not shown");

    assert!(run.stdout.len() < 60_000);
    assert_eq!(sandbox.findings("").len(), 3000);
}

/// A skill with an error, whose report is larger than a pipe's buffer.
fn with_long_report() -> Sandbox {
    let body = "[a](gone.md)\n".repeat(3000);
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", skill_md("other", "", &body));
    sandbox
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let sandbox = with_long_report();
    let mut child = Command::new(BINARY)
        .args(["check", "--format", "json"])
        .current_dir(sandbox.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    // Closes the pipe, as `| head` does.
    child.stdout = None;
    let output = child.wait_with_output().unwrap();

    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let run = with_long_report().shell("skill-lint check > /dev/full");

    run.exits(2).says("cannot write the output");
}

#[test]
fn no_format_shows_a_credential() {
    let token = token();
    let secret_part = &token[8..24];
    let header = format!("---\nname: {token}\ndescription: Uses: {token}\n---\n");
    let body = format!("[a](gone.md) {token} [b]({token}.md)\n");
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", header + &body);

    for command in PRINTING_COMMANDS.into_iter().chain(["check --diff"]) {
        let run = sandbox.run(command);

        assert!(run.code < 2, "{command}: {run:?}");
        assert!(!run.stdout.is_empty(), "{command}: {run:?}");
        assert!(!run.output().contains(secret_part), "{command}: {run:?}");
    }
}

/// A skill whose folder, header and body hold terminal escapes, workflow commands and markup.
fn with_hostile_text() -> Sandbox {
    let header = r#"---
name: "a\e[2J\n::error::x ##[warning]y"
description: "</description><b>\e]0;t\a\u202e"
"<img src=x>|@u\u009b": 1
---
"#;
    let sandbox = Sandbox::new();
    // Windows allows no control character or colon in a name.
    let folder = if cfg!(windows) {
        "de,mo"
    } else {
        "de\x1b[31m\n::stop-commands::x,mo"
    };
    sandbox.write(
        &format!("{folder}/SKILL.md"),
        format!("{header}\u{202e}[a](go\x1bne.md)\n"),
    );
    sandbox
}

#[test]
fn no_format_passes_control_characters_on() {
    let controls = [ESCAPE, '\x07', '\u{9b}', '\u{202e}'];
    let sandbox = with_hostile_text();

    for command in PRINTING_COMMANDS
        .into_iter()
        .chain(["catalog --format json"])
    {
        let output = sandbox.run(command).output();

        assert!(!output.contains(controls), "{command}: {output:?}");
    }
}

#[test]
fn a_skill_cannot_add_workflow_commands_to_the_github_format() {
    let escaped_path = if cfg!(windows) {
        " file=de%2Cmo/SKILL.md,"
    } else {
        " file=de\\u{1b}[31m\\n%3A%3Astop-commands%3A%3Ax%2Cmo/SKILL.md,"
    };
    let sandbox = with_hostile_text();
    let finding_count = sandbox.report("")["issues"].as_array().unwrap().len();

    let annotations = sandbox.run("check --format github").stdout;

    assert_eq!(annotations.lines().count(), finding_count);
    assert!(annotations.lines().all(|line| line.contains(escaped_path)));
    assert!(!annotations.contains("##["));
}

#[test]
fn a_skill_cannot_add_tags_to_markdown_or_to_a_prompt() {
    let sandbox = with_hostile_text();

    let markdown = sandbox.run("check --format markdown").stdout;
    let prompt = sandbox.run("catalog --format prompt").stdout;

    assert!(!markdown.contains("<img"));
    assert_eq!(prompt.matches("</description>").count(), 1);
}

/// A repository with a skill that has one warning, in the folder `my skills`.
fn with_repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    sandbox.write(
        "my skills/demo/SKILL.md",
        skill_md("demo", "", "100% [a](gone.md)\n"),
    );
    sandbox
}

#[test]
fn github_paths_start_at_the_repository() {
    let run = with_repository().run_in("my skills", "check --format github");

    run.says(
        "::warning file=my skills/demo/SKILL.md,line=5,col=10,endColumn=16,title=missing-file::",
    );
}

#[test]
fn a_sarif_result_has_a_path_from_the_repository_a_rule_and_a_fingerprint() {
    let sandbox = with_repository();

    let log = sandbox.run_in("my skills", "check --format sarif").json();

    let result = &log["runs"][0]["results"][0];
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        location["artifactLocation"]["uri"],
        "my%20skills/demo/SKILL.md"
    );

    let rules = &log["runs"][0]["tool"]["driver"]["rules"];
    let rule_index = result["ruleIndex"].as_u64().unwrap() as usize;
    assert_eq!(rules[rule_index]["id"], "missing-file");

    // GitHub's upload warns about any `primaryLocationLineHash` but its own.
    let fingerprints = result["partialFingerprints"].as_object().unwrap();
    let kinds: Vec<&String> = fingerprints.keys().collect();
    assert_eq!(kinds, ["skillLintLineHash/v1"]);
}

#[test]
fn the_sample_skills_pass_and_the_faulty_one_fails() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&repository("fixtures/faulty"), "fixtures/faulty");
    sandbox.copy_in(&repository("fixtures/skills"), "fixtures/skills");

    let report = sandbox.report("--strict fixtures/skills");
    let calculator = sandbox.run("schema fixtures/skills/calculator").json();

    assert_eq!(report["issues"], json!([]));
    assert_eq!(calculator["tools"][0]["name"], "calculator__calculate");
    assert_eq!(sandbox.findings("fixtures/faulty").len(), 3);
}
