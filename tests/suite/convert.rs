//! `convert`, which turns an extension's skill (`meta.ts` and `prompt.md`) into one with a `SKILL.md`.

use serde_json::{Value, json};

use crate::support::{NONE, Sandbox};

const PROMPT: &str = "---\r\n# 角色\r\n\r\nNo line end at the end";
const META: &str = "const label = '岩石';\nexport default { name: 'rocks', label, aliases: ['a', 'b'], description: 'Sorts: \"rocks\" --- all', icon: './icon.svg', requiredDomains: ['example.com'] }";

/// `rocks` is complete, `mute` has no description, and the tools of `late` are known only at run time.
fn with_three_skills() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old/rocks/meta.ts", META);
    sandbox.write("old/rocks/prompt.md", PROMPT);
    sandbox.write("old/rocks/tools.ts", "export default ['click', 'fill']");
    sandbox.write("old/rocks/icon.svg", "<svg/>");

    sandbox.write(
        "old/mute/meta.ts",
        "export default { name: 'mute', label: 'M' }",
    );
    sandbox.write("old/mute/prompt.md", "");

    sandbox.write(
        "old/late/meta.ts",
        "export default { name: 'late', label: 'L', description: 'Late.' }",
    );
    sandbox.write("old/late/prompt.md", "");
    sandbox.write("old/late/tools.ts", "export default list()");
    sandbox
}

#[test]
fn nothing_is_dropped() {
    let sandbox = with_three_skills();

    sandbox.run("convert old --out new").exits(1);

    let converted = sandbox.read("new/rocks/SKILL.md");
    let header = converted.strip_suffix(&format!("---\n{PROMPT}")).unwrap();
    let expected = json!({
        "name": "rocks",
        "description": "Sorts: \"rocks\" --- all",
        "allowed-tools": "click fill",
        "metadata": {
            "label": "岩石",
            "aliases": "a, b",
            "icon": "./icon.svg",
            "requiredDomains": "example.com",
        },
    });
    assert_eq!(serde_yaml::from_str::<Value>(header).unwrap(), expected);
    assert!(sandbox.has("new/rocks/icon.svg"));
    assert_eq!(sandbox.read("old/rocks/meta.ts"), META);
    assert_eq!(sandbox.findings("new --target spec"), NONE);
}

#[test]
fn nothing_is_invented() {
    let sandbox = with_three_skills();

    let run = sandbox.run("convert old --out new");

    run.exits(1)
        .says("needs a `description`")
        .says("`allowed-tools` is left out");
    assert!(!sandbox.has("new/mute"));
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = with_three_skills();
    sandbox.run("convert old --out new").exits(1);

    let run = sandbox.run("convert old/rocks --out new");

    run.exits(2).says("already exists");
}

const BASE: &str = "Sort \"them\".\r\n";
const RULES: &str = "Drop `${none}` \\ 岩.\n";

/// A skill `old/rocks` whose `index.ts` imports `meta`, `base` and `rules`, and then goes on with `index`.
fn with_index(index: &str) -> Sandbox {
    let imports = "import meta from './meta'; import base from './prompt.md?raw'; import rules from './text/rules.md?raw';";
    let meta = "export default { name: 'rocks', label: 'R', description: 'Sorts.' }";

    let sandbox = Sandbox::new();
    sandbox.write("old/rocks/meta.ts", meta);
    sandbox.write("old/rocks/prompt.md", BASE);
    sandbox.write("old/rocks/text/rules.md", RULES);
    sandbox.write("old/rocks/text/limits.ts", "export const most = 2 * 4;");
    sandbox.write("old/rocks/index.ts", format!("{imports}\n{index}"));
    sandbox
}

#[track_caller]
fn assert_body(index: &str, expected: &str) {
    let sandbox = with_index(index);

    sandbox.run("convert old --out new").exits(0);

    let converted = sandbox.read("new/rocks/SKILL.md");
    let (_header, body) = converted.split_once("\n---\n").unwrap();
    assert_eq!(body, expected);

    // `prompt.md` is copied only if its text is not in the body.
    assert_eq!(sandbox.has("new/rocks/prompt.md"), !expected.contains(BASE));
}

#[test]
fn a_computed_prompt_is_worked_out() {
    assert_body(
        "export default { meta, prompt: base + rules }",
        &format!("{BASE}{RULES}"),
    );
    assert_body(
        "export default { meta, prompt: `# ${meta.label}\\n${rules}${base}` }",
        &format!("# R\n{RULES}{BASE}"),
    );
    assert_body(
        "const prompt = [base, rules].join('\\n'); export default { meta, prompt }",
        &format!("{BASE}\n{RULES}"),
    );
    assert_body(
        "import { most } from './text/limits'; export default { meta, prompt: base + most }",
        &format!("{BASE}8"),
    );
    assert_body(
        "import code from './text/limits.ts?raw'; export default { meta, prompt: base + code }",
        &format!("{BASE}export const most = 2 * 4;"),
    );
    assert_body("export default { meta, prompt: rules }", RULES);
}

#[test]
fn no_skill_is_written_whose_prompt_cannot_be_known() {
    for index in [
        "export default { meta, prompt: base + new Date() }",
        "export default { meta, get prompt() { return base + rules } }",
        "export default define({ meta, prompt: base })",
        "import shared from '../shared.md?raw'; export default { meta, prompt: base + shared }",
        "let prompt = base; prompt += rules; export default { meta, prompt }",
        "const skill = { meta, prompt: base }; function add(to) { to.prompt += rules } add(skill); export default skill",
        "export const skill = { meta, prompt: base + rules }",
    ] {
        let sandbox = with_index(index);
        sandbox.write("old/shared.md", "Shared.");

        let run = sandbox.run("convert old --out new");

        run.exits(1).says("index.ts");
        assert!(!sandbox.has("new/rocks"), "{index}");
    }
}

#[test]
fn the_meta_of_the_index_is_taken_and_what_stays_behind_is_named() {
    let sandbox = with_index(
        "import icon from './icon.svg';
        export function highlight() {}
        export default { meta: { ...meta, description: 'Weighs.', icon }, prompt: base, examples: ['a'] }",
    );
    sandbox.write("old/rocks/icon.svg", "<svg/>");
    sandbox.write("old/rocks/.gitignore", "notes.txt\n");
    sandbox.write("old/rocks/notes.txt", "mine");

    let run = sandbox.run("convert old --out new").exits(0);

    run.says("`examples` is left out")
        .says("`highlight` is left out")
        .says("notes.txt")
        .says("is not copied");
    assert!(!sandbox.has("new/rocks/notes.txt"));

    let converted = sandbox.read("new/rocks/SKILL.md");
    assert!(converted.contains("description: \"Weighs.\"\n"));
    assert!(converted.contains("icon: \"./icon.svg\"\n"));
}
