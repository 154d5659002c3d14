//! What `check --fix` and `schema --write` change, and what they leave alone.

use crate::support::{NONE, Sandbox, TOOL};

/// `check` with these flags turns the header lines `before` into `after`, and a second run changes nothing.
#[track_caller]
fn assert_header_becomes(flags: &str, before: &str, after: &str) {
    let file = |lines: &str| format!("---\nname: demo\n{lines}\n---\nBody.\n");
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", file(before));

    for _ in 0..2 {
        sandbox.run(&format!("check {flags}"));
        assert_eq!(sandbox.read("demo/SKILL.md"), file(after));
    }
}

#[track_caller]
fn assert_fix(before: &str, after: &str) {
    assert_header_becomes("--fix", before, after);
}

#[track_caller]
fn assert_no_safe_fix(header: &str) {
    assert_fix(header, header);
}

#[track_caller]
fn assert_only_unsafe_fix(before: &str, after: &str) {
    assert_no_safe_fix(before);
    assert_header_becomes("--fix --unsafe-fixes", before, after);
}

#[test]
fn broken_values_are_quoted_as_typed() {
    assert_fix(
        "description: Use when: it's late",
        "description: \"Use when: it's late\"",
    );
    assert_fix(
        "description: Say \"hi\": it's C:\\d",
        "description: 'Say \"hi\": it''s C:\\d'",
    );
    assert_fix(
        "description: Sorts.\n  Modes: size\n# kept\nlicense: MIT",
        "description: \"Sorts.\n  Modes: size\"\n# kept\nlicense: MIT",
    );
    assert_fix(
        "description: Modes: size.  # why",
        "description: \"Modes: size.\"  # why",
    );
    assert_fix(
        "description: \"Go\" then more",
        "description: '\"Go\" then more'",
    );
    assert_fix(
        "description: \"Say \"hi\" now\"",
        "description: 'Say \"hi\" now'",
    );
    assert_fix("description: 'It's fine'", "description: \"It's fine\"");
    assert_fix(
        "description: Sorts bin #4 first",
        "description: \"Sorts bin #4 first\"",
    );
    assert_fix("description：整理岩石", "description: 整理岩石");
    assert_fix(
        "description: A.\nmetadata:\n\tversion: 1.10",
        "description: A.\nmetadata:\n  version: \"1.10\"",
    );
}

#[test]
fn a_guess_needs_unsafe_fixes() {
    assert_only_unsafe_fix(
        "description: Use the # sign",
        "description: \"Use the # sign\"",
    );
    assert_only_unsafe_fix(
        "description: \"a\" or \"b\"",
        "description: '\"a\" or \"b\"'",
    );
    assert_only_unsafe_fix(
        "description: Does it.\n  category: tools",
        "description: \"Does it.\n  category: tools\"",
    );
    assert_only_unsafe_fix(
        "description: > Sorts\n  rocks.",
        "description: >\n  Sorts\n  rocks.",
    );
    assert_only_unsafe_fix(
        "description: A.\nallowed_tools: Bash",
        "description: A.\nallowed-tools: Bash",
    );
}

const FIXABLE_WITH_CRLF: &str = "---\r\nname: demo\r\ndescription: Modes: size\r\n---\r\nBody.";

#[test]
fn diff_shows_a_fix_and_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", FIXABLE_WITH_CRLF);

    let run = sandbox.run("check --diff");

    run.exits(1)
        .says("--- a/demo/SKILL.md")
        .says("+description: \"Modes: size\"\r\n");
    assert_eq!(sandbox.read("demo/SKILL.md"), FIXABLE_WITH_CRLF);
    assert_eq!(sandbox.count_entries("demo"), 1);
}

#[test]
fn all_carriage_returns_at_the_end_of_a_shebang_go_at_once() {
    let sandbox = Sandbox::new();
    let line_end = format!("{}\n", "\r".repeat(30));
    sandbox.skill("demo").write(
        "demo/scripts/a.py",
        format!("#!/usr/bin/env python3{line_end}print(1)\r\n"),
    );

    sandbox.run("check --fix").exits(0);

    let fixed = sandbox.read("demo/scripts/a.py");
    assert_eq!(fixed, "#!/usr/bin/env python3\nprint(1)\r\n");
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_line_ends_and_modes() {
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", FIXABLE_WITH_CRLF);
    sandbox.set_mode("demo/SKILL.md", 0o640);

    sandbox
        .run("check --fix")
        .exits(0)
        .says("Mended 1 finding.");

    let fixed = FIXABLE_WITH_CRLF.replace("Modes: size", "\"Modes: size\"");
    assert_eq!(sandbox.read("demo/SKILL.md"), fixed);
    assert_eq!(sandbox.mode("demo/SKILL.md"), 0o640);
    assert_eq!(sandbox.count_entries("demo"), 1);
}

#[cfg(unix)]
#[test]
fn files_outside_the_skill_or_in_another_encoding_are_never_rewritten() {
    let broken = "---\nname: demo\ndescription: Modes: size\n---\n";
    let latin1 = [broken.as_bytes(), b"caf\xe9"].concat();
    let sandbox = Sandbox::new();
    sandbox.write("outside.md", broken);
    sandbox.link("a/demo/SKILL.md", "../../outside.md");
    sandbox.write("b/demo/SKILL.md", &latin1);

    sandbox.run("check --fix a b").exits(1);

    assert_eq!(sandbox.read("outside.md"), broken);
    assert_eq!(sandbox.bytes("b/demo/SKILL.md"), latin1);
}

#[test]
fn schema_write_adds_and_refreshes_only_its_own_schema() {
    let script = "demo/scripts/a.ts";
    let handwritten = format!(
        "export const inputSchema = {{ type: 'object', properties: {{ a: {{ type: 'number' }} }}, required: ['a'] }};\n{TOOL}"
    );
    let sandbox = Sandbox::with_skill("");
    sandbox.write(script, TOOL);
    sandbox.write("demo/scripts/own.ts", &handwritten);
    let inferred = sandbox.run("schema demo/scripts/a.ts").json();

    sandbox.run("schema demo --write").exits(0);

    assert!(sandbox.read(script).contains("export const inputSchema"));
    assert_eq!(sandbox.run("schema demo/scripts/a.ts").json(), inferred);
    assert_eq!(sandbox.read("demo/scripts/own.ts"), handwritten);

    let retyped = sandbox.read(script).replace("a: number", "a: string");
    sandbox.write(script, retyped);
    assert!(sandbox.findings("")[0].starts_with("warning schema-drift"));

    let refreshed = sandbox.run("schema demo/scripts/a.ts --write").json();

    assert_eq!(refreshed["properties"]["a"]["type"], "string");
    assert_eq!(sandbox.findings(""), NONE);
}

#[test]
fn a_value_is_not_quoted_where_that_would_not_mend_the_header() {
    for header in [
        "name: demo\ndescription:\nSorts rocks.",
        "name: demo\n# a\u{7}b\ndescription: Sorts rocks.",
    ] {
        let text = format!("---\n{header}\n---\nSort them.\n");
        let sandbox = Sandbox::new();
        sandbox.write("demo/SKILL.md", &text);

        let run = sandbox.run("check demo --unsafe-fixes");

        run.exits(1).says("not valid YAML");
        assert_eq!(sandbox.read("demo/SKILL.md"), text);
    }
}

#[test]
fn a_list_or_block_on_the_line_of_its_key_moves_below_it() {
    assert_fix(
        "description: A.\ndisallowed-tools: - Bash\n  - Write",
        "description: A.\ndisallowed-tools:\n  - Bash\n  - Write",
    );
    assert_fix(
        "description: A.\npaths: - src\n- docs",
        "description: A.\npaths:\n- src\n- docs",
    );
    assert_fix(
        "description: A.\nmetadata:\n  tags: - a",
        "description: A.\nmetadata:\n  tags:\n    - a",
    );
    assert_fix(
        "description: >- Use when x\n    and y",
        "description: >-\n    Use when x\n    and y",
    );
    assert_fix(
        "description: |- Sorts.\n  Modes: size",
        "description: |-\n  Sorts.\n  Modes: size",
    );
    assert_fix(
        "description: >- Sorts rocks.",
        "description: >-\n  Sorts rocks.",
    );
}

#[test]
fn text_that_only_starts_like_yaml_is_still_quoted() {
    for (key, value) in [
        ("compatibility", ">=3.10"),
        ("paths", "*.md, *.txt"),
        ("when_to_use", "*Always* use it"),
        ("when_to_use", "[beta] Sorts rocks"),
        ("allowed-tools", "Bash(git add: *)"),
    ] {
        assert_fix(
            &format!("description: A.\n{key}: {value}"),
            &format!("description: A.\n{key}: \"{value}\""),
        );
    }

    assert_fix(
        "description: [TODO: describe]",
        "description: \"[TODO: describe]\"",
    );
}

#[test]
fn no_safe_fix_turns_structure_or_stray_punctuation_into_text() {
    for header in [
        "description: A.\ndisallowed-tools: - Bash - Write",
        "description: A.\ndisallowed-tools: * Bash\n  * Write",
        "description: A.\ndisallowed-tools: `Bash`, `Write`",
        "description: “Sorts: rocks”",
        "description: A.\nmetadata: version: 1",
        "description: A.\nmetadata:\n  owner: name: Ann",
        "description: A.\nallowed-tools: \"Read\", Write",
        "description: A.\ndisable-model-invocation: true: always",
        "description: A.\nlicense: [MIT, Apache-2.0]",
        "description: A.\nlicense:\n  type: MIT",
        "description: A.\nwhen_to_use: #optional",
        "description: A.\nmetadata:\n  a:\n    b: 1\n\tc: 2",
        "description: A.\ndescription: B.\ndescription: A.",
        "description: A.\ndescription: &text A.\nwhen_to_use: *text",
        "description: A.\n------\nlicense: MIT",
        "description: Sorts rocks. license: MIT",
        "description: - Sorts\n  - Weighs",
        "description: > Sorts rocks",
        "description: > # folded\nSorts rocks",
        "description: >- Sorts rocks\n  category: tools",
        "description: \"Sorts rocks\",",
        "description: \"Sorts rocks.\" Use it daily.",
        "description: \"Say \"hi\" now",
        "description: \"It\\'s late\"",
        "description: 'It's late",
        "description: {en: Sorts, de: Sortiert}",
        "description: [\"Sorts rocks\"]",
        "description: []",
        "description: *shared",
        "description: &intro Sorts rocks",
        "description: !include intro.md",
        "description: 整理岩石 #待补充",
        "description:#1 sorter",
    ] {
        assert_no_safe_fix(header);
    }
}

#[test]
fn an_alias_is_not_quoted() {
    assert_fix(
        "description: A.\nversion: &v 1.10\nmetadata:\n  version: *v",
        "description: A.\nversion: &v \"1.10\"\nmetadata:\n  version: *v",
    );
}

#[test]
fn the_folder_names_a_skill_only_if_nothing_else_does() {
    for (fields, added) in [
        ("", "name: demo\n"),
        ("skill_name: rocks\n", ""),
        ("metadata:\n  name: rocks\n", ""),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "demo/SKILL.md",
            format!("---\ndescription: A.\n{fields}---\n"),
        );

        sandbox.run("check --fix");

        let expected = format!("---\n{added}description: A.\n{fields}---\n");
        assert_eq!(sandbox.read("demo/SKILL.md"), expected);
    }
}

/// The body after `--fix`, in a skill for Claude Code that has these files.
fn fixed_body(body: &str, files: &[&str]) -> String {
    let sandbox = Sandbox::with_skill(body);
    for file in files {
        sandbox.write(&format!("demo/{file}"), "");
    }

    sandbox.run("check --fix --target claude-code");

    let fixed = sandbox.read("demo/SKILL.md");
    let (_header, body) = fixed.rsplit_once("---\n").unwrap();
    body.to_owned()
}

#[test]
fn a_path_is_respelt_where_it_is_used_but_not_where_it_is_discussed() {
    let files = ["references/guide.md"];

    for (before, after) in [
        (
            "Read `references/Guide.md` first.",
            "Read `references/guide.md` first.",
        ),
        (
            "Do not skip [it](./references/Guide.md#top).",
            "Do not skip [it](./references/guide.md#top).",
        ),
        ("See [all](References/).", "See [all](references/)."),
    ] {
        assert_eq!(fixed_body(before, &files), after);
    }

    for body in [
        "Rename `references/guide.md` to `references/Guide.md`.",
        "The old name was\n`references/Guide.md`.",
        "Never open `references/Guide.md`.",
        "| `references/Guide.md` | `references/guide.md` |",
        "把 `references/Guide.md` 删除。",
    ] {
        assert_eq!(fixed_body(body, &files), body);
    }
}

/// Other systems' disks cannot hold both files.
#[cfg(target_os = "linux")]
#[test]
fn a_path_that_could_mean_two_files_is_not_respelt() {
    let body = "Read [the answers](references/Faq.md).";
    let files = ["references/faq.md", "references/FAQ.md"];

    assert_eq!(fixed_body(body, &files), body);
}

#[test]
fn a_variable_gets_braces_only_where_it_stands_for_the_folder() {
    assert_eq!(
        fixed_body("Run `ls $CLAUDE_SKILL_DIR/data`.", &[]),
        "Run `ls ${CLAUDE_SKILL_DIR}/data`."
    );
    assert_eq!(
        fixed_body("Run `cd \"$CLAUDE_SKILL_DIR\"`.", &[]),
        "Run `cd \"${CLAUDE_SKILL_DIR}\"`."
    );

    for body in [
        "Write `${CLAUDE_SKILL_DIR}`, since `$CLAUDE_SKILL_DIR` stays empty.",
        "Never write `$CLAUDE_SKILL_DIR/data`.",
        "Run `echo \\$CLAUDE_SKILL_DIR/data`.",
        "```sh\nCLAUDE_SKILL_DIR=/opt/rocks\nls $CLAUDE_SKILL_DIR/data\n```",
    ] {
        assert_eq!(fixed_body(body, &[]), body);
    }
}

#[test]
fn only_a_default_import_of_the_prompt_gets_raw() {
    let index = "import meta from './meta'\nimport { html } from './prompt.md'\nexport default { meta, prompt: html }";
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/meta.ts",
        "export default { name: 'demo', label: 'D' }",
    );
    sandbox.write("demo/prompt.md", "");
    sandbox.write("demo/index.ts", index);

    sandbox.run("check --fix").exits(1);

    assert_eq!(sandbox.read("demo/index.ts"), index);
}
