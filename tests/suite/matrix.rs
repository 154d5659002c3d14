//! Each cell of the loading matrix in `docs/targets.md`.

use crate::support::{Sandbox, serious, skill_md};

const TARGETS: [&str; 7] = [
    "spec",
    "claude-code",
    "codex",
    "copilot",
    "gemini",
    "opencode",
    "openclaw",
];

/// One letter for each target: `.` loads as meant, `w` loads with a warning, `E` is refused or damaged.
#[track_caller]
fn assert_row(row: &str, lay_out: impl Fn(&Sandbox, &str) -> String) {
    let cell = |target: &str| {
        let sandbox = Sandbox::new();
        let path = lay_out(&sandbox, target);
        let report = sandbox.report(&format!("--target {target} {path}"));
        if report["ok"] == false {
            'E'
        } else if serious(&report).is_empty() {
            '.'
        } else {
            'w'
        }
    };
    assert_eq!(TARGETS.map(cell).iter().collect::<String>(), row);
}

#[track_caller]
fn file_row(row: &str, folder: &str, content: impl AsRef<[u8]>) {
    assert_row(row, |sandbox, _| {
        sandbox.write(&format!("{folder}/SKILL.md"), &content);
        ".".to_owned()
    });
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

#[test]
fn encodings_and_fences() {
    let clean = skill_md("demo", "", "Sort them.\n");
    file_row(".......", "demo", clean.replace('\n', "\r\n"));
    file_row(".......", "demo", skill_md("demo", "", ""));
    description_row(".......", ">\n  Sorts\n  rocks.");
    description_row(".......", "Sorts\n  rocks.");
    file_row("E.E.E..", "demo", format!("\u{feff}{clean}"));
    file_row("E.E....", "demo", [clean.as_bytes(), b"caf\xe9\n"].concat());
    file_row(
        "EEEEEEE",
        "demo",
        [0xfeff]
            .into_iter()
            .chain(clean.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    file_row("EEEEEEE", "demo", "Sort them.\n");
    file_row(
        "EEEEEEE",
        "demo",
        "---\nname: demo\ndescription: Sorts rocks.\n\nSort them.\n",
    );
    file_row("EEEEEEE", "demo", format!("\n{clean}"));
    file_row("....E..", "demo", clean.replace("---\n", "--- \n"));
    file_row(
        "......E",
        "demo",
        skill_md("demo", "", &"Sort them.\n".repeat(28_000)),
    );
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
fn names_and_descriptions() {
    header_row("E...EE.", "description: Sorts rocks.");
    header_row("EwEwEEE", "name: demo");
    description_row("EwE...E", "\"\"");
    description_row("EEEE.E.", "[x]");
    description_row("...E.E.", "123");
    description_row("E..E...", &"a".repeat(1025));
    description_row("...E...", &"🙂".repeat(600));
    header_row("E......", "name: other\ndescription: Sorts rocks.");
    for name in ["Demo", "de_mo", "de--mo", "de mo", "de:mo"] {
        file_row("E......", name, skill_md(name, "", ""));
    }
    file_row("...E...", "岩石", skill_md("岩石", "", ""));
    file_row(
        "E.EE...",
        &"a".repeat(65),
        skill_md(&"a".repeat(65), "", ""),
    );
}

#[test]
fn other_keys() {
    key_row("E......", "flavour: salty");
    key_row("E.E....", "metadata: text");
    key_row("E......", "allowed-tools: [A, B]");
    key_row("E..E...", "argument-hint: [a]");
    // Codex and OpenCode load it, but ignore what it asks for.
    key_row("E.wE.w.", "disable-model-invocation: \"yes\"");
}

#[test]
fn files_and_folders() {
    let clean = skill_md("demo", "", "");
    let skills = |target: &str| {
        if target == "claude-code" {
            ".claude/skills"
        } else {
            ".agents/skills"
        }
    };
    let row = |row: &str, lay_out: &dyn Fn(&Sandbox, &str)| {
        assert_row(row, |sandbox, target| {
            lay_out(sandbox, skills(target));
            skills(target).to_owned()
        });
    };
    row("EEEEEEE", &|sandbox, skills| {
        _ = sandbox.write(&format!("{skills}/demo/skill.md"), &clean)
    });
    row(".......", &|sandbox, skills| {
        _ = sandbox
            .skill("store/demo")
            .link(&format!("{skills}/demo"), "../../store/demo")
    });
    row("..E....", &|sandbox, skills| {
        _ = sandbox
            .write(&format!("{skills}/demo/main.md"), &clean)
            .link(&format!("{skills}/demo/SKILL.md"), "main.md")
    });
    row("wwEwwwE", &|sandbox, skills| {
        _ = sandbox
            .write("main.md", &clean)
            .link(&format!("{skills}/demo/SKILL.md"), "../../../main.md")
    });
    row(".E..E..", &|sandbox, skills| {
        _ = sandbox.skill(&format!("{skills}/group/demo"))
    });
    row("E.EEEEE", &|sandbox, skills| {
        _ = sandbox.write(&format!("{skills}/.demo/SKILL.md"), &clean)
    });
    // Only the hosts that register an inner skill mind its faults.
    row("E.E..EE", &|sandbox, skills| {
        _ = sandbox.skill(&format!("{skills}/demo")).write(
            &format!("{skills}/demo/inner/SKILL.md"),
            "---\nname: inner\n---\n",
        )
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
    sandbox
        .write(
            "demo/SKILL.md",
            format!("\u{feff}{}", skill_md("demo", "", "")),
        )
        .skill(".codex/skills/own");
    let report = sandbox.report("");
    assert_eq!(
        report["issues"][0]["targets"],
        serde_json::json!(["codex", "gemini"])
    );
    assert!(
        report["issues"][0]["message"]
            .as_str()
            .unwrap()
            .ends_with("Codex and Gemini CLI will not load the skill.")
    );
    assert_eq!(
        (
            &report["skills"][0]["targets"][0],
            &report["skills"][0]["reason"]
        ),
        (&"codex".into(), &"it lies under .codex/skills".into())
    );
}
