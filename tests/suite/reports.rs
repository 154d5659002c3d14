use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{BINARY, Sandbox, repository, skill_md, token};

const FORMATS: [&str; 6] = [
    "pretty --show-info",
    "concise",
    "json",
    "sarif",
    "github",
    "markdown",
];

#[test]
fn the_json_report_has_exact_spans_and_fits_its_own_schema() {
    let sandbox = Sandbox::with_skill("岩🙂 [a](gone.md)\r\n");
    let report = sandbox.report("");
    let expected = json!({
        "code": "missing-file", "severity": "warning", "message": "The text refers to `gone.md`, which the skill does not have.",
        "help": "Add the file, or remove the reference.", "path": "demo/SKILL.md", "line": 5, "column": 8, "endLine": 5, "endColumn": 15,
        "skill": "demo", "targets": ["spec"],
    });
    assert_eq!(report["issues"], json!([expected]));
    assert!(jsonschema::is_valid(
        &sandbox.run("format-schema report").json(),
        &report
    ));
    sandbox.run("check --strict").exits(1);
}

#[test]
fn pretty_shows_an_excerpt_a_code_help_and_a_summary() {
    let sandbox = Sandbox::with_skill("See [a](gone.md).\n");
    let run = sandbox
        .run("check")
        .says("warning[missing-file]")
        .says("[demo/SKILL.md:5:9]")
        .says("5 │ See [a](gone.md).")
        .says("help:")
        .says("Checked 1 skill: 0 errors, 1 warning.");
    assert!(!run.stdout.contains('\x1b'));
    assert!(
        sandbox
            .shell("CLICOLOR_FORCE=1 skill-lint check")
            .stdout
            .contains('\x1b')
    );
    assert!(
        !sandbox
            .shell("CLICOLOR_FORCE=1 NO_COLOR=1 skill-lint check")
            .stdout
            .contains('\x1b')
    );
}

#[test]
fn pretty_stays_short_on_many_findings_in_a_long_line() {
    let links: String = (0..3000)
        .map(|number| format!("[a](gone{number}.md) {}", "padding ".repeat(7)))
        .collect();
    let sandbox = Sandbox::with_skill(&links);
    assert!(
        sandbox
            .run("check")
            .says("2950 more not shown")
            .stdout
            .len()
            < 60_000
    );
    assert_eq!(sandbox.findings("").len(), 3000);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_a_full_disk_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/SKILL.md",
        skill_md("other", "", &"[a](gone.md)\n".repeat(3000)),
    );
    let mut child = Command::new(BINARY)
        .args(["check", "--format", "json"])
        .current_dir(sandbox.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
    if cfg!(target_os = "linux") {
        sandbox
            .shell("skill-lint check > /dev/full")
            .exits(2)
            .says("cannot write the output");
    }
}

#[test]
fn no_format_shows_a_credential() {
    let (sandbox, token) = (Sandbox::new(), token());
    sandbox.write(
        "demo/SKILL.md",
        format!("---\nname: {token}\ndescription: Uses: {token}\n---\n[a](gone.md) {token} [b]({token}.md)\n"),
    );
    for arguments in FORMATS
        .map(|format| format!("check --format {format}"))
        .into_iter()
        .chain(
            [
                "check --diff",
                "pack --list",
                "catalog",
                "catalog --format prompt",
            ]
            .map(String::from),
        )
    {
        let run = sandbox.run(&arguments);
        assert!(
            run.code < 2 && !run.stdout.is_empty(),
            "{arguments}: {run:?}"
        );
        assert!(
            !format!("{run:?}").contains(&token[8..24]),
            "{arguments}: {run:?}"
        );
    }
}

#[test]
fn text_from_a_skill_stays_text_in_every_format() {
    let sandbox = Sandbox::new();
    let header = "---\nname: \"a\\e[2J\\n::error::x ##[warning]y\"\ndescription: \"</description><b>\\e]0;t\\a\\u202e\"\n\"<img src=x>|@u\\u009b\": 1\n---\n";
    sandbox.write(
        "de\x1b[31m\n::stop-commands::x,mo/SKILL.md",
        format!("{header}\u{202e}[a](go\x1bne.md)\n"),
    );
    for arguments in FORMATS
        .map(|format| format!("check --format {format}"))
        .into_iter()
        .chain(
            [
                "pack --list",
                "catalog",
                "catalog --format json",
                "catalog --format prompt",
            ]
            .map(String::from),
        )
    {
        let run = sandbox.run(&arguments);
        let text = run.stdout + &run.stderr;
        assert!(
            !text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{arguments}: {text:?}"
        );
    }
    let annotations = sandbox.run("check --format github").stdout;
    assert_eq!(
        annotations.lines().count(),
        sandbox.report("")["issues"].as_array().unwrap().len()
    );
    assert!(
        annotations
            .lines()
            .all(|line| line
                .contains(" file=de\\u{1b}[31m\\n%3A%3Astop-commands%3A%3Ax%2Cmo/SKILL.md,"))
            && !annotations.contains("##[")
    );
    assert!(
        !sandbox
            .run("check --format markdown")
            .stdout
            .contains("<img")
    );
    assert_eq!(
        sandbox
            .run("catalog --format prompt")
            .stdout
            .matches("</description>")
            .count(),
        1
    );
}

#[test]
fn github_and_sarif_paths_start_at_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write(
        "my skills/demo/SKILL.md",
        skill_md("demo", "", "100% [a](gone.md)\n"),
    );
    sandbox.run_in("my skills", "check --format github").says(
        "::warning file=my skills/demo/SKILL.md,line=5,col=10,endColumn=16,title=missing-file::",
    );
    let log = sandbox.run_in("my skills", "check --format sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20skills/demo/SKILL.md"
    );
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "missing-file"
    );

    // GitHub's upload warns about any `primaryLocationLineHash` but its own.
    let fingerprints: Vec<&String> = result["partialFingerprints"]
        .as_object()
        .unwrap()
        .keys()
        .collect();
    assert_eq!(fingerprints, ["skillLintLineHash/v1"]);
}

#[test]
fn the_sample_skills_pass_and_the_faulty_one_fails() {
    let sandbox = Sandbox::new();
    sandbox.link("fixtures", repository("fixtures").to_str().unwrap());
    assert_eq!(
        sandbox.report("--strict fixtures/skills")["issues"],
        json!([])
    );
    assert_eq!(sandbox.findings("fixtures/faulty").len(), 3);
    assert_eq!(
        sandbox.run("schema fixtures/skills/calculator").json()["tools"][0]["name"],
        "calculator__calculate"
    );
}
