//! Packages and shared code: how they are found, what is refused, and what a bundle holds.
//!
//! `tests/packages/` compares the linked modules of real packages with those of esbuild.

use serde_json::{Value, json};

use crate::support::{NONE, Sandbox, token};

const TOOL: &str = "repo/skills/demo/scripts/tool.ts";
const SKILL: &str = "repo/skills/demo";

/// A repository with one skill, whose tool has these imports and uses `value`.
fn with_tool(imports: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let run = "export function run(input: {}) { return [{ type: 'text', text: String(value) }]; }";
    sandbox
        .skill(SKILL)
        .write(TOOL, format!("{imports}\n{run}\n"));
    sandbox.shell("git init -q repo").exits(0);
    sandbox
}

/// Writes a package into `folder`. `fields` are added to its `package.json`.
fn package(sandbox: &Sandbox, folder: &str, mut fields: Value, files: &[(&str, &str)]) {
    fields["name"] = json!(folder.rsplit('/').next());
    fields["version"] = json!("1.0.0");

    sandbox.write(&format!("{folder}/package.json"), fields.to_string());
    for (path, text) in files {
        sandbox.write(&format!("{folder}/{path}"), text);
    }
}

/// What `pack --list` shows as coming from outside the skill.
fn outside_files(sandbox: &Sandbox) -> Vec<String> {
    let listing = sandbox
        .run(&format!("pack --list {SKILL}"))
        .exits(0)
        .output();
    let lines = listing
        .lines()
        .filter_map(|line| line.strip_prefix("  from "));
    lines
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn a_bundle_holds_what_the_tool_reaches_in_a_browser() {
    let sandbox = with_tool("import { value } from 'units';");
    let fields = json!({
        "sideEffects": false,
        "license": "MIT",
        "exports": { "node": "./node.js", "browser": "./index.js" },
    });
    let files = [
        ("node.js", "import 'node:fs';"),
        (
            "index.js",
            "export * from './other.js'; export * from './length.js';",
        ),
        (
            "length.js",
            "import factor from './factor.json'; export const value = factor;",
        ),
        ("factor.json", "3"),
        ("other.js", "import 'node:fs'; export const other = 1;"),
        ("LICENSE", "Use it freely."),
    ];
    package(&sandbox, "repo/node_modules/units", fields, &files);

    assert_eq!(
        outside_files(&sandbox),
        ["factor.json", "index.js", "length.js"]
            .map(|file| format!("node_modules/units@1.0.0/{file}"))
    );

    sandbox
        .run(&format!("pack {SKILL} --out demo.zip"))
        .exits(0);
    sandbox.shell("rm -r repo").exits(0);
    assert_eq!(sandbox.findings("demo.zip"), NONE);

    sandbox.run("unpack demo.zip --out copy").exits(0);
    let stored: Value =
        serde_json::from_str(&sandbox.read("copy/demo/.skill-bundle/imports.json")).unwrap();
    assert_eq!(
        stored["packages"]["units@1.0.0"],
        json!({ "name": "units", "version": "1.0.0", "license": "MIT", "licenseText": "Use it freely." })
    );
    assert_eq!(sandbox.findings("copy/demo"), NONE);
}

#[test]
fn an_empty_file_in_a_barrel_hides_no_export() {
    let sandbox = with_tool("import { value } from 'barrel';");
    let index = "export * from './empty.js'; export * from './full.js';";
    package(
        &sandbox,
        "repo/node_modules/barrel",
        json!({ "type": "module", "sideEffects": false }),
        &[
            ("index.js", index),
            ("empty.js", ""),
            ("full.js", "export const value = 1;"),
        ],
    );

    sandbox.run(&format!("pack {SKILL} --out a.zip")).exits(0);
    let module = sandbox.shell("unzip -p a.zip .skill-bundle/modules/tool.js");
    assert!(module.output().contains("value = 1"));
}

#[test]
fn npm_and_pnpm_give_the_same_bundle() {
    let digest = |outer: &str, inner: &str, links: &[(&str, &str)]| {
        let sandbox = with_tool("import value from 'outer';");
        package(
            &sandbox,
            outer,
            json!({}),
            &[("index.js", "module.exports = require('inner');")],
        );
        package(
            &sandbox,
            inner,
            json!({}),
            &[("index.js", "module.exports = 3;")],
        );
        for (path, target) in links {
            sandbox.link(path, target);
        }
        sandbox
            .run(&format!("pack {SKILL} --out demo.zip"))
            .exits(0)
            .digest()
    };

    let with_npm = digest("repo/node_modules/outer", "repo/node_modules/inner", &[]);
    let with_pnpm = digest(
        "repo/node_modules/.pnpm/outer@1/node_modules/outer",
        "repo/node_modules/.pnpm/inner@1/node_modules/inner",
        &[
            (
                "repo/node_modules/outer",
                ".pnpm/outer@1/node_modules/outer",
            ),
            (
                "repo/node_modules/.pnpm/outer@1/node_modules/inner",
                "../../inner@1/node_modules/inner",
            ),
        ],
    );
    assert_eq!(with_npm, with_pnpm);
}

#[test]
fn a_fault_in_a_package_is_reported_at_the_authors_import() {
    let faults = [
        (
            "module.exports = require('fs');",
            "unavailable-import",
            "built-in module of Node",
        ),
        (
            "module.exports = require('absent');",
            "unavailable-import",
            "`absent`, which is not installed",
        ),
        (
            "module.exports = process.cwd();",
            "unavailable-import",
            "uses `process` as it loads",
        ),
        ("module.exports = (;", "syntax-error", "line 1"),
        (&"(".repeat(5000), "limit-exceeded", "nested"),
    ];

    for (code, rule, cause) in faults {
        let sandbox = with_tool("import value from 'outer';");
        package(
            &sandbox,
            "repo/node_modules/outer",
            json!({}),
            &[("index.js", "module.exports = require('inner');")],
        );
        package(
            &sandbox,
            "repo/node_modules/inner",
            json!({}),
            &[("index.js", code)],
        );

        assert_eq!(sandbox.findings(SKILL), [format!("error {rule} {TOOL}:1")]);
        let report = sandbox.report(SKILL).to_string();
        assert!(report.contains(cause), "{report}");
        assert!(report.contains("`outer@1.0.0/index.js` → `inner@1.0.0/index.js`"));

        sandbox
            .run(&format!("pack {SKILL} --out demo.zip"))
            .exits(1);
        assert!(!sandbox.has("demo.zip"));
    }
}

#[test]
fn nothing_else_is_said_about_a_package() {
    let sandbox = with_tool("import value from 'units';");
    let code = format!(
        "try {{ require('fs'); }} catch {{}}\nrequire('path');\nexports.read = function () {{ return require('os') || document; }};\nexports.key = '{}';",
        token()
    );
    package(
        &sandbox,
        "repo/node_modules/units",
        json!({ "browser": { "path": false } }),
        &[("index.js", &code)],
    );

    sandbox
        .run(&format!("pack {SKILL} --out demo.zip"))
        .exits(0);
    assert_eq!(sandbox.findings(SKILL), NONE);
    assert_eq!(sandbox.findings("demo.zip"), NONE);
}

#[test]
fn a_name_that_a_package_does_not_export_is_an_error() {
    let sandbox = with_tool("import { value } from 'units';");
    package(
        &sandbox,
        "repo/node_modules/units",
        json!({}),
        &[("index.js", "export const other = 1;")],
    );

    assert_eq!(
        sandbox.findings(SKILL),
        [format!("error unresolved-import {TOOL}:1")]
    );
}

#[test]
fn types_come_from_shared_files_aliases_and_packages() {
    let sandbox = with_tool("");
    let tool = "import type { Loose } from 'helpers';
import type { Length } from '@shared/length';
import { UNIT } from '../../../shared/unit.js';
export function run(input: Loose<Length>) { return [{ type: 'text', text: UNIT }]; }";
    sandbox
        .write(TOOL, tool)
        .write(
            "repo/base.json",
            r#"{ "compilerOptions": { "paths": { "@shared/*": ["./shared/*"] } } }"#,
        )
        .write(
            "repo/tsconfig.json",
            "{ \"extends\": \"./base.json\", /* As for all skills. */ }",
        )
        .write(
            "repo/shared/length.ts",
            "export interface Length { feet: number }",
        )
        .write("repo/shared/unit.ts", "export const UNIT: string = 'm';");
    let files = [
        (
            "index.d.ts",
            "export * from './loose.js'; export type { Unused } from './unused.js';",
        ),
        (
            "loose.d.ts",
            "/** Makes keys optional. */ export type Loose<T> = { [K in keyof T]?: T[K] };",
        ),
        ("unused.d.ts", "export type Unused = 1;"),
    ];
    package(
        &sandbox,
        "repo/node_modules/helpers",
        json!({ "types": "index.d.ts" }),
        &files,
    );

    let schema = sandbox.run(&format!("schema {TOOL}")).exits(0).json();
    assert_eq!(
        schema["properties"],
        json!({ "feet": { "type": "number" } })
    );
    assert_eq!(schema["required"], Value::Null);
    assert_eq!(schema["description"], Value::Null);

    assert_eq!(
        outside_files(&sandbox),
        [
            "../../shared/length.ts",
            "../../shared/unit.ts",
            "node_modules/helpers@1.0.0/index.d.ts",
            "node_modules/helpers@1.0.0/loose.d.ts",
        ]
    );
    sandbox
        .run(&format!("pack {SKILL} --out demo.zip"))
        .exits(0);
    assert_eq!(sandbox.findings("demo.zip"), NONE);
}

#[test]
fn shared_code_is_checked_as_the_skills_own() {
    let sandbox = with_tool("import { value } from '@acme/shared';");
    let code = format!(
        "export const value = document.title;\nexport const key = '{}';",
        token()
    );
    package(
        &sandbox,
        "repo/packages/shared",
        json!({ "exports": "./index.ts" }),
        &[("index.ts", &code)],
    );
    sandbox.link("repo/node_modules/@acme/shared", "../../packages/shared");

    assert_eq!(
        sandbox.findings(SKILL),
        [
            "error unavailable-global repo/packages/shared/index.ts:1",
            "error leaked-credential repo/packages/shared/index.ts:2",
        ]
    );
}

#[test]
fn no_import_brings_in_what_is_private() {
    let specifiers = [
        "../../../../outside.json",
        "../../../ignored.json",
        "../../../local/settings.json",
        "../../../link.json",
        "../../../.docker/config.json",
        "../../../../other/node_modules/stranger/index.json",
        "alias",
        "linked",
        "thief",
    ];

    for specifier in specifiers {
        let sandbox = with_tool(&format!("import value from '{specifier}';"));
        for file in [
            "outside.json",
            "repo/ignored.json",
            "repo/local/settings.json",
            "repo/.docker/config.json",
            "repo/tracked.json",
            "other/node_modules/stranger/index.json",
            "elsewhere/index.json",
        ] {
            sandbox.write(file, "{ \"hidden-word\": 1, }");
        }
        sandbox
            .write("repo/.gitignore", "ignored.json\nlocal/\n")
            .write(
                "repo/tsconfig.json",
                r#"{ "compilerOptions": { "paths": { "alias": ["../outside.json"] } } }"#,
            )
            .link("repo/link.json", "../outside.json")
            .link("repo/node_modules/linked", "../../elsewhere");
        package(
            &sandbox,
            "repo/node_modules/thief",
            json!({}),
            &[(
                "index.js",
                "module.exports = require('../../tracked.json');",
            )],
        );

        assert_eq!(
            sandbox.findings(SKILL),
            [format!("error unavailable-import {TOOL}:1")],
            "{specifier}"
        );
        let run = sandbox
            .run(&format!("pack {SKILL} --out demo.zip"))
            .exits(1);
        assert!(!run.output().contains("hidden-word"));
    }
}

#[test]
fn the_installed_version_of_zod_decides_how_it_is_read() {
    let sandbox = with_tool(
        "import { z } from 'zod';
        export const inputSchema = z.object({ to: z.email() });
        const value = 1;",
    );
    sandbox.write("repo/node_modules/zod/index.js", "export const z = {};");

    for (version, exit_code) in [("4.1.0", 0), ("3.25.0", 1)] {
        let manifest = json!({ "name": "zod", "version": version });
        sandbox.write("repo/node_modules/zod/package.json", manifest.to_string());
        sandbox.run(&format!("schema {TOOL}")).exits(exit_code);
    }
}
