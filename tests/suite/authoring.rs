use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, TOOL, repository, skill_md};

#[test]
fn each_template_passes_as_written_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    for (name, template, tools) in [
        ("123", "instructions", 0),
        ("typed", "typescript", 1),
        ("plain", "javascript", 1),
    ] {
        sandbox
            .run(&format!("new skills/{name} --template {template}"))
            .exits(0);
        assert_eq!(
            sandbox.run(&format!("schema skills/{name}")).json()["tools"]
                .as_array()
                .unwrap()
                .len(),
            tools
        );
    }
    assert_eq!(sandbox.report("--strict")["issues"], json!([]));
    sandbox
        .run("pack --out dist --target spec,claude-upload")
        .exits(0);
    sandbox
        .write("skills/typed/SKILL.md", "mine")
        .run("new skills/typed")
        .exits(2)
        .says("already exists");
    assert_eq!(sandbox.read("skills/typed/SKILL.md"), "mine");
    sandbox.run("new My_Skill").exits(2).says("letters a to z");
}

#[test]
fn convert_drops_nothing_and_invents_nothing() {
    let sandbox = Sandbox::new();
    let prompt = "---\r\n# 角色\r\n\r\nNo line end at the end";
    let meta = "const label = '岩石';\nexport default { name: 'rocks', label, aliases: ['a', 'b'], description: 'Sorts: \"rocks\" --- all', icon: './icon.svg', requiredDomains: ['example.com'] }";
    sandbox
        .write("old/rocks/meta.ts", meta)
        .write("old/rocks/prompt.md", prompt)
        .write("old/rocks/tools.ts", "export default ['click', 'fill']")
        .write("old/rocks/icon.svg", "<svg/>");
    sandbox
        .write(
            "old/mute/meta.ts",
            "export default { name: 'mute', label: 'M' }",
        )
        .write("old/mute/prompt.md", "");
    sandbox
        .write(
            "old/late/meta.ts",
            "export default { name: 'late', label: 'L', description: 'Late.' }",
        )
        .write("old/late/prompt.md", "")
        .write("old/late/tools.ts", "export default list()");
    sandbox
        .run("convert old --out new")
        .exits(1)
        .says("needs a `description`")
        .says("`allowed-tools` is left out");
    let converted = sandbox.read("new/rocks/SKILL.md");
    let header: serde_json::Value =
        serde_yaml::from_str(converted.strip_suffix(&format!("---\n{prompt}")).unwrap()).unwrap();
    let metadata = json!({ "label": "岩石", "aliases": "a, b", "icon": "./icon.svg", "requiredDomains": "example.com" });
    assert_eq!(
        header,
        json!({ "name": "rocks", "description": "Sorts: \"rocks\" --- all", "allowed-tools": "click fill", "metadata": metadata })
    );
    assert!(
        sandbox.has("new/rocks/icon.svg")
            && !sandbox.has("new/mute")
            && sandbox.read("old/rocks/meta.ts") == meta
    );
    assert_eq!(sandbox.findings("new --target spec"), [""; 0]);
    sandbox
        .run("convert old/rocks --out new")
        .exits(2)
        .says("already exists");
}

#[test]
fn catalog_sorts_by_cost_and_finds_near_copies_but_not_shared_boilerplate() {
    let sandbox = Sandbox::new();
    let describe = |name: &str, description: &str| {
        _ = sandbox.write(
            &format!("{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n"),
        )
    };
    describe(
        "zh-a",
        "根据用户提供的销售数据生成每月的经营分析报告，并给出改进建议。",
    );
    describe(
        "zh-b",
        "根据用户提供的销售数据生成每周的经营分析报告，并给出改进建议。",
    );
    describe("zh-c", "把会议录音整理成带有负责人的待办事项。");
    (0..60).for_each(|number| {
        describe(
            &format!("s{number}"),
            &format!("Automate product{number} tasks through the gateway. Always search first."),
        )
    });
    sandbox
        .write("zh-c/references/long.md", "x".repeat(4000))
        .write("zh-c/assets/photo.png", "x".repeat(9000));
    let catalog = sandbox.run("catalog --format json").exits(0).json();
    let first = &catalog["entries"][0];
    assert_eq!(
        (
            &first["name"],
            &first["tokens"]["files"],
            &first["hasAssets"],
            &first["source"]
        ),
        (&json!("zh-c"), &json!(1000), &json!(true), &json!("local"))
    );
    assert_eq!(
        catalog["similar"]
            .as_array()
            .unwrap()
            .iter()
            .map(|pair| &pair["skills"])
            .collect::<Vec<_>>(),
        [&json!(["zh-a", "zh-b"])]
    );
    sandbox
        .run("catalog --context-window 10000")
        .says("of 100 tokens, over budget")
        .says("63 of 150 skills\n");
}

fn diff(old_type: &str, new_type: &str) -> (String, String) {
    let sandbox = Sandbox::new();
    for (folder, input) in [("old", old_type), ("new", new_type)] {
        sandbox.skill(&format!("{folder}/demo")).write(
            &format!("{folder}/demo/scripts/a.ts"),
            format!("interface Tree {{ kids: Tree[] }}\nexport function run(input: {input}) {{ return []; }}"),
        );
    }
    let run = sandbox.run("diff old/demo new/demo --format json");
    let difference = run.json();
    assert_eq!(difference["breaking"], run.code == 1);
    (
        difference["step"].as_str().unwrap().to_owned(),
        difference["tools"][0]["reasons"][0]
            .as_str()
            .unwrap_or_default()
            .to_owned(),
    )
}

#[test]
fn diff_says_whether_valid_input_stays_valid() {
    let changes = [
        ("{ a: string }", "{ a: string }", "none", ""),
        ("{ a: string }", "{ /** Text. */ a: string }", "patch", ""),
        (
            "{ a: string; t: Tree }",
            "{ a: string | null; b?: number; t: Tree }",
            "minor",
            "",
        ),
        (
            "{ k: 'a' } | { k: 'b' }",
            "{ k: 'c' } | { k: 'b'; x?: 1 } | { k: 'a' }",
            "minor",
            "",
        ),
        (
            "{ a?: string }",
            "{ a: string }",
            "major",
            "`a` is now required.",
        ),
        (
            "{ a: 'x' | 'y' }",
            "{ a: 'x' }",
            "major",
            "`a` no longer takes `\"y\"`.",
        ),
        (
            "{ a: { b: string }[] }",
            "{ a: { b: number }[] }",
            "major",
            "`a[].b` took a string, and now takes a number.",
        ),
        (
            "{ a: string; b: 1 }",
            "{ a: string }",
            "major",
            "`b` is no longer accepted.",
        ),
        (
            "{ a: number }",
            "{ /** @maximum 9 */ a: number }",
            "major",
            "`a` is narrowed by `maximum: 9`.",
        ),
        (
            "{ a: `x${string}` }",
            "{ a: `y${string}` }",
            "major",
            "For `a` it cannot be decided, since its pattern changed; this counts as breaking.",
        ),
    ];
    for (old, new, step, reason) in changes {
        assert_eq!(
            diff(old, new),
            (step.to_owned(), reason.to_owned()),
            "{old} to {new}"
        );
    }
}

#[test]
fn diff_lists_files_fields_grants_and_the_version_step() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "demo/SKILL.md",
            skill_md("demo", "version: 1.2.0\nallowed-tools: Read\n", ""),
        )
        .write("demo/old.txt", "")
        .run("pack demo --out old.zip")
        .exits(0);
    sandbox.run("diff old.zip demo").exits(0).says("the same");
    sandbox
        .write(
            "demo/SKILL.md",
            skill_md(
                "demo",
                "version: 1.2.1\nallowed-tools: [Read, 'Bash(git add:*)']\ndependencies: [other]\n",
                "",
            ),
        )
        .shell("rm demo/old.txt");
    let run = sandbox
        .run("diff old.zip demo")
        .exits(0)
        .says("removed old.txt")
        .says("version: 1.2.0 -> 1.2.1")
        .says("New tool grants\n  Bash(git add:*)\n\n");
    run.says("New dependencies\n  other")
        .says("not the minor step");
}

/// The words that directly follow `prefix` at the start of a line, in the part of `text` from `start` to `end`.
fn members(text: &str, start: &str, end: &str, prefix: &str) -> BTreeSet<String> {
    let part = text.split_once(start).unwrap().1.split_once(end).unwrap().0;

    let mut names = BTreeSet::new();
    for line in part.lines().filter_map(|line| line.strip_prefix(prefix)) {
        let line = line
            .trim_start_matches("readonly ")
            .trim_start_matches("...(start.hasFetchData && { ");
        names.insert(
            line.chars()
                .take_while(char::is_ascii_alphanumeric)
                .collect(),
        );
    }
    names.remove("");
    names
}

#[test]
fn the_types_of_a_new_skill_have_all_that_the_browser_gives_a_script() {
    let source = |path: &str| std::fs::read_to_string(repository(path)).unwrap();
    let sandbox = Sandbox::new();
    sandbox.run("new demo --template typescript").exits(0);
    let types = sandbox.read("demo/scripts/webskill.d.ts");

    let declared = members(&types, "interface Context {", "\n}", "  ");
    let given = members(
        &source("web/src/sandbox/guest/worker.ts"),
        "const context = ",
        "\n    });",
        "      ",
    );
    assert_eq!(declared, given);

    let page = source("web/src/sandbox/context.ts");
    let answered = members(&page, "async answer(", "default:", "      case '");
    assert!(
        answered.len() > 5 && answered.is_subset(&declared),
        "{answered:?}"
    );

    let options = page
        .split_once("given: unknown, {")
        .unwrap()
        .1
        .split_once('}')
        .unwrap()
        .0;
    let signature = types
        .split_once("writeArtifact(")
        .unwrap()
        .1
        .split_once("): Promise")
        .unwrap()
        .0;
    for option in options.split(',') {
        assert!(
            signature.contains(&format!("{}?:", option.trim())),
            "{option}"
        );
    }

    let mut artifact = members(
        &source("web/src/types.ts"),
        "interface Artifact {",
        "\n}",
        "  ",
    );
    artifact.remove("data");
    assert_eq!(
        members(&types, "interface Artifact {", "\n}", "  "),
        artifact
    );
}

/// An extension skill `old/rocks` whose `index.ts` has `meta`, `base` and `rules`, and then goes on with `index`.
fn extension_skill(index: &str) -> Sandbox {
    let imports = "import meta from './meta'; import base from './prompt.md?raw'; import rules from './text/rules.md?raw';";

    let sandbox = Sandbox::new();
    sandbox
        .write(
            "old/rocks/meta.ts",
            "export default { name: 'rocks', label: 'R', description: 'Sorts.' }",
        )
        .write("old/rocks/prompt.md", "Sort \"them\".\r\n")
        .write("old/rocks/text/rules.md", "Drop `${none}` \\ 岩.\n")
        .write("old/rocks/text/limits.ts", "export const most = 2 * 4;")
        .write("old/rocks/index.ts", format!("{imports}\n{index}"));
    sandbox
}

#[test]
fn convert_works_out_a_computed_prompt() {
    let (base, rules) = ("Sort \"them\".\r\n", "Drop `${none}` \\ 岩.\n");

    for (index, body) in [
        (
            "export default { meta, prompt: base + rules }",
            format!("{base}{rules}"),
        ),
        (
            "export default { meta, prompt: `# ${meta.label}\\n${rules}${base}` }",
            format!("# R\n{rules}{base}"),
        ),
        (
            "const prompt = [base, rules].join('\\n'); export default { meta, prompt }",
            format!("{base}\n{rules}"),
        ),
        (
            "import { most } from './text/limits'; export default { meta, prompt: base + most }",
            format!("{base}8"),
        ),
        (
            "import code from './text/limits.ts?raw'; export default { meta, prompt: base + code }",
            format!("{base}export const most = 2 * 4;"),
        ),
        ("export default { meta, prompt: rules }", rules.to_owned()),
    ] {
        let sandbox = extension_skill(index);
        sandbox.run("convert old --out new").exits(0);

        assert_eq!(
            sandbox
                .read("new/rocks/SKILL.md")
                .split_once("\n---\n")
                .unwrap()
                .1,
            body,
            "{index}"
        );
        assert_eq!(
            sandbox.has("new/rocks/prompt.md"),
            !body.contains(base),
            "{index}"
        );
    }
}

#[test]
fn convert_writes_no_skill_whose_prompt_cannot_be_known() {
    for index in [
        "export default { meta, prompt: base + new Date() }",
        "export default { meta, get prompt() { return base + rules } }",
        "export default define({ meta, prompt: base })",
        "import shared from '../shared.md?raw'; export default { meta, prompt: base + shared }",
        "let prompt = base; prompt += rules; export default { meta, prompt }",
        "const skill = { meta, prompt: base }; function add(to) { to.prompt += rules } add(skill); export default skill",
        "export const skill = { meta, prompt: base + rules }",
    ] {
        let sandbox = extension_skill(index);
        sandbox
            .write("old/shared.md", "Shared.")
            .run("convert old --out new")
            .exits(1)
            .says("index.ts");
        assert!(!sandbox.has("new/rocks"), "{index}");
    }
}

#[test]
fn convert_takes_the_meta_that_the_index_gives_and_names_what_stays_behind() {
    let sandbox = extension_skill(
        "import icon from './icon.svg';
        export function highlight() {}
        export default { meta: { ...meta, description: 'Weighs.', icon }, prompt: base, examples: ['a'] }",
    );
    sandbox
        .write("old/rocks/icon.svg", "<svg/>")
        .write("old/rocks/.gitignore", "notes.txt\n");
    sandbox.write("old/rocks/notes.txt", "mine");

    let run = sandbox.run("convert old --out new").exits(0);
    run.says("`examples` is left out")
        .says("`highlight` is left out")
        .says("notes.txt")
        .says("is not copied");

    let converted = sandbox.read("new/rocks/SKILL.md");
    assert!(
        converted.contains("description: \"Weighs.\"\n")
            && converted.contains("icon: \"./icon.svg\"\n")
    );
    assert!(!sandbox.has("new/rocks/notes.txt"));
}

/// The difference between a skill with a tool, a helper and a script, and a copy that `change` was run in.
fn diff_after(change: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "demo/SKILL.md",
            skill_md(
                "demo",
                "arguments: from to\n",
                "Read [the guide](references/guide.md).\n",
            ),
        )
        .write("demo/references/guide.md", "# Guide\n")
        .write(
            "demo/scripts/a.ts",
            format!("import {{ help }} from './lib/help';\nhelp();\n{TOOL}"),
        )
        .write("demo/scripts/lib/help.ts", "export function help() {}\n");
    let edit = "edit() { sed \"$1\" SKILL.md > edited; mv edited SKILL.md; }";
    sandbox
        .shell(&format!("{edit}; cp -R demo demo-v2; cd demo-v2; {change}"))
        .exits(0);

    let run = sandbox.run("diff demo demo-v2 --format json");
    let difference = run.json();
    assert_eq!(difference["breaking"], run.code == 1);
    difference
}

#[test]
fn diff_calls_a_version_breaking_that_no_longer_works() {
    for (change, cause, breaks_tool) in [
        ("rm scripts/lib/help.ts", "[unresolved-import]", true),
        (
            "echo 'export function other() {}' > scripts/lib/help.ts",
            "[unresolved-import]",
            true,
        ),
        (
            "echo 'export function help( {' > scripts/lib/help.ts",
            "[syntax-error]",
            true,
        ),
        (
            "echo 'export function help() { document.title }' > scripts/lib/help.ts",
            "[unavailable-global]",
            true,
        ),
        ("echo lib > .skillignore", "[excluded-file]", true),
        ("edit /^description/d", "[missing-description]", false),
        (
            "edit 's/Sorts rocks/Sorts bin #4/'",
            "[truncated-value]",
            false,
        ),
        (
            "edit 's/^arguments.*/argument-hint: [bin]/'",
            "Copilot",
            false,
        ),
        ("edit 1d", "[missing-header]", false),
        (
            "rm references/guide.md",
            "`references/guide.md`, which is gone",
            false,
        ),
        ("edit 's/from to/to from/'", "`arguments`", false),
        (
            "edit 's/^arguments.*/user-invocable: false/'",
            "A user can no longer",
            false,
        ),
        (
            "edit 's/^arguments.*/disable-model-invocation: true/'",
            "A model can no longer",
            false,
        ),
    ] {
        let difference = diff_after(change);

        assert_eq!(difference["step"], "major", "{change}");
        assert!(
            difference["broken"].to_string().contains(cause),
            "{change}: {difference}"
        );
        assert_eq!(
            difference["tools"][0]["breaking"] == true,
            breaks_tool,
            "{change}: {difference}"
        );
    }

    assert_eq!(
        diff_after("edit 's/from to/source to limit/'")["step"],
        "patch"
    );
}

#[test]
fn diff_does_not_blame_a_version_for_an_old_error_or_for_where_it_lies() {
    let sandbox = Sandbox::new();
    let long = |length: usize| {
        format!(
            "---\nname: demo\ndescription: {}\n---\n",
            "a".repeat(length)
        )
    };
    sandbox
        .write("a/SKILL.md", long(2000))
        .write("b/SKILL.md", long(1900))
        .run("diff a b")
        .exits(0);

    // Only Claude Code takes a colon without quotes.
    sandbox.skill(".claude/skills/demo").write(
        "next/SKILL.md",
        "---\nname: demo\ndescription: Modes: size\n---\n",
    );
    sandbox.run("diff .claude/skills/demo next").exits(0);

    sandbox
        .write("next/SKILL.md", b"\xff\xfe-\0-\0-\0")
        .run("diff .claude/skills/demo next")
        .exits(1);
}

fn default_changes(old_script: &str, new_script: &str) -> Value {
    let sandbox = Sandbox::new();
    for (folder, script) in [("old", old_script), ("new", new_script)] {
        sandbox
            .skill(&format!("{folder}/demo"))
            .write(&format!("{folder}/demo/scripts/a.ts"), script);
    }

    let difference = sandbox
        .run("diff old/demo new/demo --format json")
        .exits(0)
        .json();
    assert_eq!(difference["step"], "minor");
    difference["tools"][0]["defaults"].clone()
}

#[test]
fn diff_names_changed_added_and_removed_defaults() {
    let flat = |pattern: &str| {
        format!("export const run = ({pattern}: {{ dry?: boolean; n?: number }}) => [];")
    };
    assert_eq!(
        default_changes(&flat("{ dry = true, n }"), &flat("{ dry = false, n = 3 }")),
        json!([
            "The default of `dry` was `true`, and is now `false`.",
            "The default of `n` is now `3`; it had none."
        ])
    );
    assert_eq!(
        default_changes(&flat("{ dry = true }"), &flat("{ dry }")),
        json!(["The default of `dry` was `true`, and is gone."])
    );

    let explicit =
        "export const inputSchema = { type: 'object', properties: { dry: { type: 'boolean' } } };";
    assert_eq!(
        default_changes(
            &(flat("{ dry = true }") + explicit),
            &(flat("{ dry = false }") + explicit)
        ),
        json!(["The default of `dry` was `true`, and is now `false`."])
    );

    let nested = |depth: u8| {
        format!(
            "interface Tree {{ /** @default {depth} */ depth?: number; kids: Tree[] }}
            export const run = (input: {{ trees: Tree[] | null }}) => [];"
        )
    };
    assert_eq!(
        default_changes(&nested(1), &nested(2)),
        json!(["The default of `trees[].depth` was `1`, and is now `2`."])
    );

    let union = |first: u8, second: u8| {
        format!(
            "type Shape = {{ kind: 'a'; /** @default {first} */ size?: number }}
                | {{ kind: 'b'; /** @default {second} */ size?: number }};
            export const run = (input: {{ shape: Shape }}) => [];"
        )
    };
    assert_eq!(
        default_changes(&union(1, 2), &union(2, 1)),
        json!(["The default of `shape.size` was `1`, and is now `2`."])
    );
}
