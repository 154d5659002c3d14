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
    // That is enough to mark the root of a repository.
    sandbox.write("repo/.git/HEAD", "ref: refs/heads/main\n");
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
    sandbox.remove("repo");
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

#[cfg(unix)]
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

#[cfg(unix)]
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

#[cfg(unix)]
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

#[cfg(unix)]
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

#[test]
fn only_the_members_that_are_read_of_a_namespace_go_in() {
    let files = [
        (
            "index.js",
            "import * as all from './all.js'; import './setup.js'; export { all }; export * from './patch.js';",
        ),
        (
            "all.js",
            "import { a } from './a.js'; export { a }; export * as more from './more.js';",
        ),
        ("more.js", "export * from './b.js'; export * from './c.js';"),
        ("a.js", "export const a = 1;"),
        ("b.js", "export const b = 2;"),
        ("c.js", "export const c = 3;"),
        ("setup.js", ""),
        ("patch.js", "globalThis.patched = true; export {};"),
    ];
    let always = ["all.js", "index.js", "patch.js", "setup.js"];

    for (value, reached) in [
        ("all.a", &["a.js"][..]),
        ("all.more.c", &["c.js", "more.js"]),
        ("all.more[String(Date.now())]", &["b.js", "c.js", "more.js"]),
        ("Object.keys(all)", &["a.js", "b.js", "c.js", "more.js"]),
    ] {
        let sandbox = with_tool(&format!(
            "import {{ all }} from 'p'; const value = {value};"
        ));
        let fields = json!({ "sideEffects": ["patch.{js,css}"] });
        package(&sandbox, "repo/node_modules/p", fields, &files);

        let mut expected = [&always, reached].concat();
        expected.sort_unstable();
        let expected: Vec<String> = expected
            .iter()
            .map(|file| format!("node_modules/p@1.0.0/{file}"))
            .collect();
        assert_eq!(outside_files(&sandbox), expected, "{value}");
    }
}

#[test]
fn an_ignored_file_of_the_skill_gets_into_no_generated_file() {
    let run =
        "export function run(input: Input) { return [{ type: 'text', text: String(input) }]; }";

    for imports in [
        "import '../../../shared.ts'; type Input = {};",
        "import '../lib/helper.ts'; type Input = {};",
        "try { await import('../private.ts'); } catch {} type Input = {};",
        "import type { Input } from '../private.ts';",
    ] {
        let sandbox = with_tool("");
        sandbox
            .write(TOOL, format!("{imports}\n{run}\n"))
            .write("repo/.gitignore", "private.ts\n")
            .write("repo/shared.ts", "import './skills/demo/private.ts';")
            .write("repo/skills/demo/lib/helper.ts", "import '../private.ts';")
            .write(
                "repo/skills/demo/private.ts",
                "export interface Input { a: string }",
            );

        sandbox
            .run(&format!("pack {SKILL} --out a.zip"))
            .exits(1)
            .says("excluded-file");
    }
}

#[test]
fn a_type_brings_in_only_the_files_that_it_is_made_from() {
    let sandbox = with_tool("");
    let tool = "import type { Input } from '../../../api.ts';
        export function run(input: Input) { return [{ type: 'text', text: input.unit }]; }";
    let api = "import { users } from './users.ts'; import { UNITS } from './units.ts';
        export const count = users.length; export type Input = { unit: (typeof UNITS)[number] };";
    sandbox
        .write(TOOL, tool)
        .write("repo/api.ts", api)
        .write("repo/users.ts", "export const users = ['Ada'];")
        .write(
            "repo/units.ts",
            "export const UNITS = ['kg', 'm'] as const;",
        );

    assert_eq!(outside_files(&sandbox), ["../../api.ts", "../../units.ts"]);
    sandbox.run(&format!("pack {SKILL} --out a.zip")).exits(0);
    assert_eq!(sandbox.findings("a.zip"), NONE);
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn git_decides_which_shared_files_are_ignored() {
    let sandbox = with_tool("import { value } from '../../../dist/a.js';");
    sandbox
        .write("repo/.gitignore", "dist/\n")
        .write("repo/dist/a.js", "export const value = 1;");
    sandbox.run(&format!("check {SKILL}")).exits(1);
    sandbox.git("init -q repo");
    sandbox.git("-C repo add -f dist/a.js");
    assert_eq!(sandbox.findings(SKILL), NONE);

    let sandbox = with_tool("import { value } from '../../../inner/a.js';");
    sandbox.write("repo/inner/a.js", "export const value = 1;");
    sandbox.git("init -q repo/inner");
    assert_eq!(sandbox.findings(SKILL), NONE);
    sandbox.write("repo/inner/.git/info/exclude", "a.js\n");
    sandbox.run(&format!("check {SKILL}")).exits(1);
}

#[test]
fn typescript_comes_before_its_old_build() {
    let sandbox = with_tool("import { value } from '../../../a';");
    sandbox
        .write("repo/a.ts", "export const value = 2;")
        .write("repo/a.js", "export const value = 1;");

    assert_eq!(outside_files(&sandbox), ["../../a.ts"]);
}

#[test]
fn each_installed_copy_of_a_package_goes_in_once() {
    let sandbox = with_tool("import { value } from 'dual'; import 'user'; import 'copy';");
    let dual = [
        ("main.js", "exports.value = 1;"),
        ("module.js", "export const value = 1;"),
    ];
    let fields = json!({ "main": "main.js", "module": "module.js" });
    package(&sandbox, "repo/node_modules/dual", fields, &dual);

    let user = [("index.js", "require('dual'); require('copy');")];
    package(&sandbox, "repo/node_modules/user", json!({}), &user);
    for folder in [
        "repo/node_modules/copy",
        "repo/node_modules/user/node_modules/copy",
    ] {
        package(&sandbox, folder, json!({}), &[("index.js", "")]);
    }

    assert_eq!(
        outside_files(&sandbox),
        [
            "copy@1.0.0/index.js",
            "copy@1.0.0~2/index.js",
            "dual@1.0.0/main.js",
            "user@1.0.0/index.js"
        ]
        .map(|file| format!("node_modules/{file}"))
    );
}

#[test]
fn shared_code_may_be_common_js() {
    let sandbox = with_tool("import { value } from '../../../a.cjs';");
    sandbox
        .write("repo/a.cjs", "exports.value = require('./b.json').b;")
        .write("repo/b.json", "{ \"b\": 1 }");

    assert_eq!(sandbox.findings(SKILL), NONE);
    assert_eq!(outside_files(&sandbox), ["../../a.cjs", "../../b.json"]);
}

#[test]
fn an_installed_compiled_bundle_is_judged_by_its_sources() {
    let sandbox = with_tool("import { value } from 'p';");
    let code = "export const value = 1; export function unused() { return process.cwd(); }";
    package(
        &sandbox,
        "repo/node_modules/p",
        json!({}),
        &[("index.js", code)],
    );
    sandbox
        .run(&format!("pack {SKILL} --compile --out a.zip"))
        .exits(0);
    sandbox.run("unpack a.zip --out copy").exits(0);
    assert_eq!(sandbox.findings("copy/demo"), NONE);

    sandbox.write("copy/demo/scripts/tool.js", "export function run() {}");
    sandbox.run("check copy/demo").exits(1).says("stale-module");
}
