//! Each cell of the loading matrix in `docs/targets.md`.
//!
//! A row such as `"E..w..."` has one letter for each of `TARGETS`: `.` loads as meant, `w` loads with
//! a warning, and `E` is refused or damaged.

use serde_json::{Value, json};

use crate::support::{Sandbox, serious, skill_md, utf16};

const TARGETS: [&str; 7] = [
    "spec",
    "claude-code",
    "codex",
    "copilot",
    "gemini",
    "opencode",
    "openclaw",
];

fn cell(report: &Value) -> char {
    if report["ok"] == false {
        'E'
    } else if serious(report).is_empty() {
        '.'
    } else {
        'w'
    }
}

/// The row of a `SKILL.md` with this content.
#[track_caller]
fn file_row(expected: &str, folder: &str, content: impl AsRef<[u8]>) {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{folder}/SKILL.md"), content);

    let mut row = String::new();
    for target in TARGETS {
        row.push(cell(&sandbox.report(&format!("--target {target} ."))));
    }

    assert_eq!(row, expected);
}

#[track_caller]
fn header_row(row: &str, header: &str) {
    file_row(row, "demo", format!("---\n{header}\n---\nSort them.\n"));
}

#[track_caller]
fn description_row(row: &str, description: &str) {
    header_row(row, &format!("name: demo\ndescription: {description}"));
}

#[track_caller]
fn key_row(row: &str, line: &str) {
    description_row(row, &format!("Sorts rocks.\n{line}"));
}

/// The row of the files that `lay_out` writes. It is given the folder in which the host looks for skills.
#[track_caller]
fn layout_row(expected: &str, lay_out: impl Fn(&Sandbox, &str)) {
    let mut row = String::new();
    for target in TARGETS {
        let skills = match target {
            "claude-code" => ".claude/skills",
            _ => ".agents/skills",
        };
        let sandbox = Sandbox::new();
        lay_out(&sandbox, skills);

        row.push(cell(
            &sandbox.report(&format!("--target {target} {skills}")),
        ));
    }

    assert_eq!(row, expected);
}

fn valid_file() -> String {
    skill_md("demo", "", "Sort them.\n")
}

fn header_only() -> String {
    skill_md("demo", "", "")
}

#[test]
fn forms_that_every_host_loads() {
    file_row(".......", "demo", valid_file().replace('\n', "\r\n"));
    file_row(".......", "demo", header_only());
    description_row(".......", ">\n  Sorts\n  rocks.");
    description_row(".......", "Sorts\n  rocks.");
}

#[test]
fn encodings() {
    let text = valid_file();

    file_row("E.E....", "demo", format!("\u{feff}{text}"));
    file_row("E.E....", "demo", [text.as_bytes(), b"caf\xe9\n"].concat());
    file_row("EEEE.EE", "demo", utf16(&text));
}

#[test]
fn fences() {
    let unclosed = "---\nname: demo\ndescription: Sorts rocks.\n\nSort them.\n";

    file_row("EEEEEEE", "demo", "Sort them.\n");
    file_row("EEEEEEE", "demo", unclosed);
    file_row("EEEEEEE", "demo", format!("\n{}", valid_file()));
    file_row(".......", "demo", valid_file().replace("---\n", "--- \n"));
}

#[test]
fn a_very_long_body() {
    let body = "Sort them.\n".repeat(28_000);

    file_row("......E", "demo", skill_md("demo", "", &body));
}

#[test]
fn yaml_faults() {
    description_row("E..E...", "Sorts rocks. Modes: size");
    description_row("EEEE.EE", "Sorts rocks.\n  Modes: size");
    description_row("EEEE.E.", "\"Go\" then more");
    description_row("EEEE.E.", "\"Matches \\d\"");
    description_row("E..E.E.", "`sort` rocks");
    description_row("E.EE.E.", "*Bold* sorting");
    description_row("EEEEEEE", "Sorts bin #4 first");
    description_row("EE.....", "Sorts --- rocks");
    description_row("EE.....", "\"Sorts --- rocks\"");
    key_row("EwEEwEE", "description: Again.");
    key_row("E.EE..E", "metadata:\n\towner: geology");
    key_row("E..E.EE", "argument-hint: [a] [b]");
}

#[test]
fn descriptions() {
    header_row("EwEwEEE", "name: demo");
    description_row("EwE...E", "\"\"");
    description_row("EEEE.E.", "[x]");
    description_row("...E.E.", "123");
    description_row("E..E...", &"a".repeat(1025));
    description_row("...E...", &"🙂".repeat(600));
}

#[test]
fn names() {
    header_row("E...EE.", "description: Sorts rocks.");
    header_row("E......", "name: other\ndescription: Sorts rocks.");

    for name in ["Demo", "de_mo", "de--mo", "de mo", "de:mo"] {
        file_row("E......", name, skill_md(name, "", ""));
    }
    file_row("...E...", "岩石", skill_md("岩石", "", ""));

    let long_name = "a".repeat(65);
    file_row("E.EE...", &long_name, skill_md(&long_name, "", ""));
}

#[test]
fn other_keys() {
    key_row("E......", "flavour: salty");
    key_row("E.E....", "metadata: text");
    key_row("E......", "allowed-tools: [Read, Grep]");
    key_row("E..E...", "argument-hint: [a]");
    // Codex, Gemini CLI and OpenCode load it, but ignore what it asks for.
    key_row("E.wEww.", "disable-model-invocation: \"yes\"");
}

#[test]
fn a_main_file_in_lower_case() {
    layout_row("EEEEEEE", |sandbox, skills| {
        sandbox.write(&format!("{skills}/demo/skill.md"), header_only());
    });
}

#[cfg(unix)]
#[test]
fn a_linked_folder() {
    layout_row("......w", |sandbox, skills| {
        sandbox.skill("store/demo");
        sandbox.link(&format!("{skills}/demo"), "../../store/demo");
    });
}

#[cfg(unix)]
#[test]
fn a_main_file_that_links_into_the_skill() {
    layout_row("..E....", |sandbox, skills| {
        sandbox.write(&format!("{skills}/demo/main.md"), header_only());
        sandbox.link(&format!("{skills}/demo/SKILL.md"), "main.md");
    });
}

#[cfg(unix)]
#[test]
fn a_main_file_that_links_out_of_the_skill() {
    layout_row("wwEwwwE", |sandbox, skills| {
        sandbox.write("main.md", header_only());
        sandbox.link(&format!("{skills}/demo/SKILL.md"), "../../../main.md");
    });
}

#[test]
fn a_skill_in_a_subfolder() {
    layout_row(".E..E..", |sandbox, skills| {
        sandbox.skill(&format!("{skills}/group/demo"));
    });
}

#[test]
fn a_hidden_folder() {
    layout_row("E.EEEEE", |sandbox, skills| {
        sandbox.write(&format!("{skills}/.demo/SKILL.md"), header_only());
    });
}

#[test]
fn only_the_hosts_that_register_an_inner_skill_mind_its_faults() {
    layout_row("E.E..E.", |sandbox, skills| {
        sandbox.skill(&format!("{skills}/demo"));
        sandbox.write(
            &format!("{skills}/demo/inner/SKILL.md"),
            "---\nname: inner\n---\n",
        );
    });
}

#[test]
fn cursor_is_unverified_so_nothing_in_the_header_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".cursor/skills/demo/SKILL.md",
        "---\nname: Other\ndescription: a: b\n---\n",
    );

    assert_eq!(
        sandbox.findings(""),
        [
            "warning invalid-name .cursor/skills/demo/SKILL.md:2",
            "warning invalid-yaml .cursor/skills/demo/SKILL.md:3"
        ]
    );
}

#[test]
fn a_finding_names_its_hosts_and_the_report_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/SKILL.md",
        skill_md("demo", "", "").replace("name: demo\n", ""),
    );
    sandbox.skill(".codex/skills/own");

    let report = sandbox.report("");

    let finding = &report["issues"][0];
    let message = finding["message"].as_str().unwrap();
    assert_eq!(
        finding["targets"],
        json!(["spec", "gemini", "opencode", "qwen", "goose"])
    );
    assert!(
        message.contains("Gemini CLI, OpenCode, Qwen Code and Goose will not load the skill."),
        "{message}"
    );

    let codex_skill = &report["skills"][0];
    assert_eq!(codex_skill["targets"][0], "codex");
    assert_eq!(codex_skill["reason"], "it lies under .codex/skills");
}
