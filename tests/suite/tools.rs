//! What hosts get of a WebSkill: its listing, its compiled scripts, and none of its tests.

use serde_json::{Value, json};

use crate::support::{NONE, Sandbox, TOOL, skill_md};
use crate::zips::rewrite_zip;

fn listing_of(source: &str) -> Value {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/scripts/tool.ts", source);
    sandbox.run("schema demo").exits(0).json()["tools"][0].take()
}

/// The lines of `pack --list` that start with `side`, as paths.
fn listed(sandbox: &Sandbox, options: &str, side: &str) -> Vec<String> {
    let run = sandbox.run(&format!("pack demo --list {options}")).exits(0);
    let mut paths = Vec::new();
    for line in run.output().lines() {
        if let [first, path, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && first == side
        {
            paths.push(path.to_owned());
        }
    }
    paths
}

#[test]
fn metadata_is_listed_and_packed() {
    let sandbox = Sandbox::with_skill("");
    let exports = "export const title = 'Sum';
        export const annotations = { readOnlyHint: true };
        export const outputSchema = { type: 'object', required: [] };";
    sandbox.write("demo/scripts/tool.ts", format!("{TOOL}{exports}"));
    sandbox.run("pack demo --out a.zip").exits(0);
    sandbox.run("unpack a.zip --out to").exits(0);

    let packed = sandbox.read("to/demo/.skill-bundle/tools.json");
    for list in [
        serde_json::from_str(&packed).unwrap(),
        sandbox.run("schema demo").json(),
    ] {
        let tool = &list["tools"][0];
        assert_eq!(tool["title"], "Sum");
        assert_eq!(tool["annotations"], json!({ "readOnlyHint": true }));
        assert_eq!(
            tool["outputSchema"],
            json!({ "type": "object", "required": [] })
        );
    }
}

#[test]
fn an_output_schema_describes_the_json_of_the_declared_type() {
    let listing = listing_of(
        "interface Out { at: Date; note: string | undefined; all: (number | undefined)[]; any: object }
        type Result = { content: []; structuredContent: Out } | { content: []; isError: true };
        export async function run(): Promise<Result> { return JSON.parse(''); }",
    );

    let expected = json!({
        "type": "object",
        "properties": {
            "at": { "type": "string", "format": "date-time" },
            "note": { "type": "string" },
            "all": { "type": "array", "items": { "anyOf": [{ "type": "number" }, { "type": "null" }] } },
            "any": {},
        },
        "required": ["at", "all", "any"],
    });
    assert_eq!(listing["outputSchema"], expected);
}

#[test]
fn an_output_schema_is_inferred_from_typed_values() {
    let expected =
        json!({ "type": "object", "properties": { "n": { "type": "number" } }, "required": ["n"] });

    for body in [
        "return { content: [], structuredContent: { n } };",
        "const structuredContent: Out = JSON.parse(''); return { content: [], structuredContent };",
        "return { content: [], structuredContent: await load() };",
        "if (n < 0) return { content: [], isError: true }; return { content: [], structuredContent: { n: n * 2 } };",
    ] {
        let listing = listing_of(&format!(
            "interface Out {{ n: number }}
            async function load(): Promise<Out> {{ return {{ n: 1 }}; }}
            export async function run({{ n }}: Out) {{ {body} }}"
        ));
        assert_eq!(listing["outputSchema"], expected, "{body}");
    }
}

#[test]
fn no_output_schema_is_guessed() {
    for body in [
        "if (input.n) return { content: [], structuredContent: { n: 1 } };",
        "if (input.n) return { content: [] }; return { content: [], structuredContent: { n: 1 } };",
        "return { content: [], structuredContent: { n: input.any + 1 } };",
        "return { content: [], structuredContent: { n: 1 }, ...input.any };",
        "return { content: [], structuredContent: input.maybe };",
        "const out = { all: [] }; return { content: [], structuredContent: out };",
        "type Out = { b: 1 }; return { content: [], structuredContent: input.any as Out };",
        "return { content: [], structuredContent: input.any as { set: Set<string> } };",
    ] {
        let listing = listing_of(&format!(
            "interface Out {{ n: number }}
            export function run(input: {{ n: number; any: any; maybe?: Out }}) {{ {body} }}"
        ));
        assert_eq!(listing.get("outputSchema"), None, "{body}");
    }
}

#[test]
fn an_output_schema_comes_from_zod_unless_it_converts() {
    let expected =
        json!({ "type": "object", "properties": { "n": { "type": "number" } }, "required": ["n"] });

    for declaration in ["export const outputSchema = Out;", ""] {
        let output_schema = |field: &str| {
            let listing = listing_of(&format!(
                "import {{ z }} from 'zod';
                const Out = z.object({{ n: {field} }});
                {declaration}
                export function run(): {{ structuredContent: z.infer<typeof Out> }} {{ throw 0; }}"
            ));
            listing.get("outputSchema").cloned()
        };

        assert_eq!(output_schema("z.number()"), Some(expected.clone()));
        assert_eq!(output_schema("z.number().transform(String)"), None);
    }
}

fn with_compiled_bundle() -> Sandbox {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write(
            "demo/scripts/tool.ts",
            format!("import './helper.js';\n{TOOL}"),
        )
        .write("demo/scripts/helper.js", "export const a = 1;\n");
    sandbox.run("pack demo --compile --out a.zip").exits(0);
    sandbox
}

#[test]
fn a_compiled_bundle_has_only_tools_in_scripts() {
    let sandbox = with_compiled_bundle();

    let mut scripts = listed(&sandbox, "--compile", "in");
    scripts.retain(|path| path.starts_with("scripts/"));
    assert_eq!(scripts, ["scripts/tool.js"]);

    assert_eq!(sandbox.findings("a.zip"), NONE);
    assert_eq!(
        sandbox.run("schema a.zip").json(),
        sandbox.run("schema demo").json()
    );
    sandbox.run("unpack a.zip --out to").exits(0);
    assert_eq!(sandbox.findings("to/demo"), NONE);
    assert!(
        sandbox
            .read("to/demo/scripts/tool.js")
            .contains("export const inputSchema = {")
    );
}

#[test]
fn an_edited_compiled_script_is_stale() {
    let sandbox = with_compiled_bundle();
    let edited = rewrite_zip(&sandbox.bytes("a.zip"), |entry| {
        if entry.name == "scripts/tool.js" {
            entry.content.extend(b"console.log(1);\n");
        }
    });
    sandbox.write("b.zip", edited);

    let findings = sandbox.findings("b.zip");
    let is_stale = |line: &String| line.starts_with("error stale-module b.zip/scripts/tool.js");
    assert!(findings.iter().any(is_stale), "{findings:?}");
}

#[test]
fn compiling_warns_of_a_link_to_a_source() {
    let sandbox = Sandbox::with_skill("See [the tool](scripts/tool.ts).\n");
    sandbox.write("demo/scripts/tool.ts", TOOL);

    sandbox
        .run("pack demo --compile --out a.zip")
        .exits(0)
        .says("which a compiled bundle does not have");
}

#[test]
fn tests_and_compiler_settings_stay_out() {
    let sandbox = Sandbox::with_skill("Run the tests first.\n");
    sandbox.write("demo/scripts/tool.ts", TOOL);
    for path in [
        "scripts/tool.test.ts",
        "scripts/__tests__/a.js",
        "tests/tool.cases.yaml",
        "tsconfig.json",
        "assets/template/tsconfig.json",
        "assets/template/tests/a.test.js",
    ] {
        sandbox.write(&format!("demo/{path}"), "{}\n");
    }

    assert_eq!(
        listed(&sandbox, "", "out"),
        [
            "scripts/__tests__",
            "scripts/tool.test.ts",
            "tests",
            "tsconfig.json"
        ]
    );

    sandbox.write("demo/.skillignore", "!tests/\n!tsconfig.json\n!*.test.ts\n");
    assert_eq!(
        listed(&sandbox, "", "out"),
        [".skillignore", "scripts/__tests__"]
    );
}

#[test]
fn what_a_tool_imports_from_the_tests_goes_in() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write(
            "demo/scripts/tool.ts",
            format!("import type {{ A }} from '../tests/types.js';\n{TOOL}"),
        )
        .write(
            "demo/tests/types.ts",
            "import data from './data.json';\nexport type A = typeof data;\n",
        )
        .write("demo/tests/data.json", "{}\n")
        .write("demo/tests/other.ts", "");

    assert_eq!(listed(&sandbox, "", "out"), ["tests/other.ts"]);
}

#[test]
fn tests_that_the_text_or_a_program_names_go_in() {
    for (body, script, source) in [
        ("Run `pytest tests/`.\n", "a.py", ""),
        ("See [a sample](tests/a.py).\n", "a.py", ""),
        (
            "",
            "a.py",
            "import os\nprint(os.path.join('..', 'tests'))\n",
        ),
        ("", "a.sh", "#!/bin/sh\ncat tests/a.py\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("demo/SKILL.md", skill_md("demo", "", body))
            .write(&format!("demo/scripts/{script}"), source)
            .write("demo/tests/a.py", "")
            .write("demo/tests/b.py", "");

        assert_eq!(listed(&sandbox, "", "out"), NONE, "{body}{source}");
    }
}

#[test]
fn a_typescript_program_keeps_its_tsconfig() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write("demo/scripts/main.ts", "console.log(process.argv);\n")
        .write("demo/tsconfig.json", "{}\n");

    assert_eq!(listed(&sandbox, "", "out"), NONE);
}

#[test]
fn a_strict_definition_does_not_grow_exponentially() {
    let mut definitions = json!({ "D60": { "type": "string" } });
    for level in 0..60 {
        let next = json!({ "allOf": [{ "$ref": format!("#/$defs/D{}", level + 1) }] });
        definitions[format!("D{level}")] = json!({ "properties": { "a": next, "b": next } });
    }
    let schema = json!({ "type": "object", "$ref": "#/$defs/D0", "$defs": definitions });

    let sandbox = Sandbox::with_skill("");
    sandbox.write(
        "demo/scripts/tool.js",
        format!("export const inputSchema = {schema};\nexport const run = () => [];\n"),
    );
    let printed = sandbox
        .run("schema demo --for openai-strict")
        .exits(0)
        .output();

    let size: usize = printed.split_whitespace().map(str::len).sum();
    assert!(size < 500_000, "{size}");
}
