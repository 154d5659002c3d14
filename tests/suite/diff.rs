//! `diff`, which compares two versions of a skill.

use serde_json::{Value, json};

use crate::support::{Sandbox, TOOL, skill_md};

/// The JSON report on two folders. The exit code must agree with it.
fn diff(sandbox: &Sandbox, old: &str, new: &str) -> Value {
    let run = sandbox.run(&format!("diff {old} {new} --format json"));
    let difference = run.json();
    assert_eq!(difference["breaking"], run.code == 1);
    difference
}

/// The skills `old/demo` and `new/demo`, with one script each.
fn with_scripts(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .skill("old/demo")
        .write("old/demo/scripts/a.ts", old);
    sandbox
        .skill("new/demo")
        .write("new/demo/scripts/a.ts", new);
    sandbox
}

/// A change of a tool's input type, and what `diff` must say of it.
struct TypeChange {
    old: &'static str,
    new: &'static str,
    step: &'static str,
    /// Why the change is breaking. Empty if it is not.
    reason: &'static str,
}

#[track_caller]
fn assert_verdict(change: TypeChange) {
    let sandbox = with_scripts(&script_taking(change.old), &script_taking(change.new));

    let difference = diff(&sandbox, "old/demo", "new/demo");

    let reason = difference["tools"][0]["reasons"][0].as_str();
    assert_eq!(difference["step"], change.step);
    assert_eq!(reason.unwrap_or_default(), change.reason);
}

fn script_taking(input: &str) -> String {
    format!(
        "interface Tree {{ kids: Tree[] }}\nexport function run(input: {input}) {{ return []; }}"
    )
}

#[test]
fn the_same_input_is_at_most_a_patch() {
    assert_verdict(TypeChange {
        old: "{ a: string }",
        new: "{ a: string }",
        step: "none",
        reason: "",
    });
    assert_verdict(TypeChange {
        old: "{ a: string }",
        new: "{ /** Text. */ a: string }",
        step: "patch",
        reason: "",
    });
}

#[test]
fn a_wider_input_is_a_minor_step() {
    assert_verdict(TypeChange {
        old: "{ a: string; t: Tree }",
        new: "{ a: string | null; b?: number; t: Tree }",
        step: "minor",
        reason: "",
    });
    assert_verdict(TypeChange {
        old: "{ k: 'a' } | { k: 'b' }",
        new: "{ k: 'c' } | { k: 'b'; x?: 1 } | { k: 'a' }",
        step: "minor",
        reason: "",
    });
}

#[test]
fn a_narrower_input_is_a_major_step() {
    assert_verdict(TypeChange {
        old: "{ a?: string }",
        new: "{ a: string }",
        step: "major",
        reason: "`a` is now required.",
    });
    assert_verdict(TypeChange {
        old: "{ a: 'x' | 'y' }",
        new: "{ a: 'x' }",
        step: "major",
        reason: "`a` no longer takes `\"y\"`.",
    });
    assert_verdict(TypeChange {
        old: "{ a: { b: string }[] }",
        new: "{ a: { b: number }[] }",
        step: "major",
        reason: "`a[].b` took a string, and now takes a number.",
    });
    assert_verdict(TypeChange {
        old: "{ a: string; b: 1 }",
        new: "{ a: string }",
        step: "major",
        reason: "`b` is no longer accepted.",
    });
    assert_verdict(TypeChange {
        old: "{ a: number }",
        new: "{ /** @maximum 9 */ a: number }",
        step: "major",
        reason: "`a` is narrowed by `maximum: 9`.",
    });
}

#[test]
fn a_change_that_cannot_be_decided_is_a_major_step() {
    assert_verdict(TypeChange {
        old: "{ a: `x${string}` }",
        new: "{ a: `y${string}` }",
        step: "major",
        reason: "For `a` it cannot be decided, since its pattern changed; this counts as breaking.",
    });
}

#[test]
fn files_fields_grants_and_the_version_step_are_listed() {
    let old_header = "version: 1.2.0\nallowed-tools: Read\n";
    let new_header =
        "version: 1.2.1\nallowed-tools: [Read, 'Bash(git add:*)']\ndependencies: [other]\n";
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", skill_md("demo", old_header, ""));
    sandbox.write("demo/old.txt", "");
    sandbox.run("pack demo --out old.zip").exits(0);
    sandbox.run("diff old.zip demo").exits(0).says("the same");

    sandbox.write("demo/SKILL.md", skill_md("demo", new_header, ""));
    sandbox.remove("demo/old.txt");
    let run = sandbox.run("diff old.zip demo");

    run.exits(0)
        .says("removed old.txt")
        .says("version: 1.2.0 -> 1.2.1")
        .says("New tool grants\n  Bash(git add:*)\n\n")
        .says("New dependencies\n  other")
        .says("not the minor step");
}

/// The difference between a skill and a copy in which the shell command `change` was run.
///
/// The skill has a guide, a tool and a helper. `change` may call `edit`, which runs `sed` on `SKILL.md`.
#[cfg(unix)]
fn diff_after(change: &str) -> Value {
    let body = "Read [the guide](references/guide.md).\n";
    let tool = format!("import {{ help }} from './lib/help';\nhelp();\n{TOOL}");
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/SKILL.md",
        skill_md("demo", "arguments: from to\n", body),
    );
    sandbox.write("demo/references/guide.md", "# Guide\n");
    sandbox.write("demo/scripts/a.ts", tool);
    sandbox.write("demo/scripts/lib/help.ts", "export function help() {}\n");

    let edit = "edit() { sed \"$1\" SKILL.md > edited; mv edited SKILL.md; }";
    sandbox
        .shell(&format!("{edit}; cp -R demo demo-v2; cd demo-v2; {change}"))
        .exits(0);

    diff(&sandbox, "demo", "demo-v2")
}

#[track_caller]
fn assert_broken(difference: &Value, cause: &str) {
    assert_eq!(difference["step"], "major", "{difference}");
    assert!(
        difference["broken"].to_string().contains(cause),
        "no {cause} in {difference}"
    );
}

#[cfg(unix)]
#[test]
fn a_change_that_breaks_a_tool_is_breaking() {
    for (change, cause) in [
        ("rm scripts/lib/help.ts", "[unresolved-import]"),
        (
            "echo 'export function other() {}' > scripts/lib/help.ts",
            "[unresolved-import]",
        ),
        (
            "echo 'export function help( {' > scripts/lib/help.ts",
            "[syntax-error]",
        ),
        (
            "echo 'export function help() { document.title }' > scripts/lib/help.ts",
            "[unavailable-global]",
        ),
        ("echo lib > .skillignore", "[excluded-file]"),
    ] {
        let difference = diff_after(change);

        assert_broken(&difference, cause);
        assert_eq!(difference["tools"][0]["breaking"], true, "{change}");
    }
}

#[cfg(unix)]
#[test]
fn a_change_that_breaks_the_instructions_is_breaking_but_not_for_the_tool() {
    for (change, cause) in [
        ("edit /^description/d", "[missing-description]"),
        ("edit 's/Sorts rocks/Sorts bin #4/'", "[truncated-value]"),
        ("edit 's/^arguments.*/argument-hint: [bin]/'", "Copilot"),
        ("edit 1d", "[missing-header]"),
        (
            "rm references/guide.md",
            "`references/guide.md`, which is gone",
        ),
        ("edit 's/from to/to from/'", "`arguments`"),
        (
            "edit 's/^arguments.*/user-invocable: false/'",
            "A user can no longer",
        ),
        (
            "edit 's/^arguments.*/disable-model-invocation: true/'",
            "A model can no longer",
        ),
    ] {
        let difference = diff_after(change);

        assert_broken(&difference, cause);
        assert_ne!(difference["tools"][0]["breaking"], true, "{change}");
    }
}

#[cfg(unix)]
#[test]
fn renaming_and_appending_arguments_is_a_patch() {
    let difference = diff_after("edit 's/from to/source to limit/'");

    assert_eq!(difference["step"], "patch");
}

#[test]
fn an_error_that_the_old_version_had_too_is_not_breaking() {
    let sandbox = Sandbox::new();
    for (folder, length) in [("a", 2000), ("b", 1900)] {
        let description = "a".repeat(length);
        let text = format!("---\nname: demo\ndescription: {description}\n---\n");
        sandbox.write(&format!("{folder}/SKILL.md"), text);
    }

    sandbox.run("diff a b").exits(0);
}

#[test]
fn the_new_version_is_judged_for_the_hosts_of_the_old_one() {
    let sandbox = Sandbox::new();
    sandbox.skill(".claude/skills/demo");

    // Claude Code takes a colon without quotes, which the specification does not.
    sandbox.write(
        "next/SKILL.md",
        "---\nname: demo\ndescription: Modes: size\n---\n",
    );
    sandbox.run("diff .claude/skills/demo next").exits(0);

    // No host takes UTF-16.
    sandbox.write("next/SKILL.md", b"\xff\xfe-\0-\0-\0");
    sandbox.run("diff .claude/skills/demo next").exits(1);
}

/// What `diff` says about the defaults of two scripts. The change must be a minor step.
fn default_changes(old: &str, new: &str) -> Value {
    let sandbox = with_scripts(old, new);

    let run = sandbox.run("diff old/demo new/demo --format json");

    let difference = run.exits(0).json();
    assert_eq!(difference["step"], "minor");
    difference["tools"][0]["defaults"].clone()
}

fn script_destructuring(pattern: &str) -> String {
    format!("export const run = ({pattern}: {{ dry?: boolean; n?: number }}) => [];")
}

#[test]
fn changed_and_added_defaults_are_named() {
    let old = script_destructuring("{ dry = true, n }");
    let new = script_destructuring("{ dry = false, n = 3 }");

    assert_eq!(
        default_changes(&old, &new),
        json!([
            "The default of `dry` was `true`, and is now `false`.",
            "The default of `n` is now `3`; it had none."
        ])
    );
}

#[test]
fn a_removed_default_is_named() {
    let old = script_destructuring("{ dry = true }");
    let new = script_destructuring("{ dry }");

    assert_eq!(
        default_changes(&old, &new),
        json!(["The default of `dry` was `true`, and is gone."])
    );
}

#[test]
fn a_default_that_an_explicit_schema_does_not_show_is_named() {
    let schema =
        "export const inputSchema = { type: 'object', properties: { dry: { type: 'boolean' } } };";
    let old = script_destructuring("{ dry = true }") + schema;
    let new = script_destructuring("{ dry = false }") + schema;

    assert_eq!(
        default_changes(&old, &new),
        json!(["The default of `dry` was `true`, and is now `false`."])
    );
}

#[test]
fn a_default_in_a_recursive_type_is_named() {
    let old = "interface Tree { /** @default 1 */ depth?: number; kids: Tree[] }
        export const run = (input: { trees: Tree[] | null }) => [];";
    let new = old.replace("@default 1", "@default 2");

    assert_eq!(
        default_changes(old, &new),
        json!(["The default of `trees[].depth` was `1`, and is now `2`."])
    );
}

#[test]
fn defaults_that_swap_between_the_members_of_a_union_are_named() {
    let old = "type Shape = { kind: 'a'; /** @default 1 */ size?: number }
            | { kind: 'b'; /** @default 2 */ size?: number };
        export const run = (input: { shape: Shape }) => [];";
    let new = "type Shape = { kind: 'a'; /** @default 2 */ size?: number }
            | { kind: 'b'; /** @default 1 */ size?: number };
        export const run = (input: { shape: Shape }) => [];";

    assert_eq!(
        default_changes(old, new),
        json!(["The default of `shape.size` was `1`, and is now `2`."])
    );
}
