//! `schema` and `diff` on the options of a command-line script.

use serde_json::{Value, json};

use crate::support::{Sandbox, token, utf16};

fn script(arguments: &[&str]) -> String {
    let lines: String = arguments
        .iter()
        .map(|one| format!("parser.add_argument({one})\n"))
        .collect();
    format!("import argparse\nparser = argparse.ArgumentParser()\n{lines}parser.parse_args()\n")
}

fn schema_of(source: &str) -> Value {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/scripts/a.py", source);
    sandbox.run("schema demo/scripts/a.py").exits(0).json()
}

#[test]
fn the_schema_has_each_option_with_its_flags() {
    let schema = schema_of(&script(&[
        "'files', nargs='+', help='What to read.'",
        "'-u', '--unit', choices=['ft', 'm'], default='m'",
        "'--no-cache', dest='cache', action='store_false'",
        "'--digits', type=int, required=True",
    ]));

    let expected = json!({
        "type": "object",
        "properties": {
            "files": {
                "type": "array", "items": { "type": "string" }, "minItems": 1,
                "description": "What to read.", "x-position": 0,
            },
            "unit": { "type": "string", "enum": ["ft", "m"], "default": "m", "x-flags": ["-u", "--unit"] },
            "no_cache": { "type": "boolean", "x-flags": ["--no-cache"] },
            "digits": { "type": "integer", "x-flags": ["--digits"] },
        },
        "required": ["files", "digits"],
        "additionalProperties": false,
    });
    assert_eq!(schema, expected);
}

#[test]
fn the_schema_keeps_subcommands_and_exclusive_options_apart() {
    let schema = schema_of(
        "import argparse
parser = argparse.ArgumentParser()
parser.add_argument('--json', action='store_true')
commands = parser.add_subparsers(dest='action', required=True)
commands.add_parser('show')
size = commands.add_parser('add').add_mutually_exclusive_group()
size.add_argument('--feet')
size.add_argument('--auto', action='store_true')
parser.parse_args()",
    );
    let validator = jsonschema::draft202012::new(&schema).unwrap();

    assert!(validator.is_valid(&json!({ "action": "show", "json": true })));
    assert!(validator.is_valid(&json!({ "action": "add" })));
    assert!(validator.is_valid(&json!({ "action": "add", "feet": "7", "auto": false })));
    assert!(!validator.is_valid(&json!({ "action": "add", "feet": "7", "auto": true })));
    assert!(!validator.is_valid(&json!({ "action": "show", "feet": "7" })));
    assert!(!validator.is_valid(&json!({})));
}

#[test]
fn a_default_that_is_a_credential_stays_out_of_the_schema() {
    let schema = schema_of(&script(&[&format!(
        "'--key', default='{}', help='%(default)s'",
        token()
    )]));

    assert_eq!(schema["properties"]["key"]["type"], "string");
    assert!(!schema.to_string().contains(&token()));
}

#[test]
fn a_script_outside_any_skill_is_read_with_its_imports() {
    let sandbox = Sandbox::new();
    sandbox
        .write("lib/units.py", "UNITS = ['ft', 'm']")
        .write("a.py", format!("from lib.units import UNITS\n{}", script(&["'unit', choices=UNITS"])))
        .write("b.mjs", "import { parseArgs } from 'node:util';\nparseArgs({ options: { bold: { type: 'boolean' } } });");

    assert_eq!(
        sandbox.run("schema a.py").json()["properties"]["unit"]["enum"],
        json!(["ft", "m"])
    );
    assert_eq!(
        sandbox.run("schema b.mjs").json()["properties"]["bold"]["type"],
        "boolean"
    );
}

#[test]
fn no_schema_comes_with_its_reason() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.py", "import sys\nprint(sys.argv[1])")
        .write("b.py", "def (");

    sandbox.run("schema a.py").exits(1).says("cannot be known");
    sandbox.run("schema b.py").exits(1).says("syntax-error");
}

#[test]
fn diff_tells_what_a_change_of_options_breaks() {
    let changes: [(&[&str], &[&str], &str, &str); 10] = [
        (&["'--a'"], &[], "major", "`--a` is no longer accepted."),
        (
            &["'-a', '--all'"],
            &["'--all'"],
            "major",
            "`-a` is no longer accepted.",
        ),
        (
            &[],
            &["'--a', required=True"],
            "major",
            "`--a` is new and required.",
        ),
        (
            &["'a', nargs='?'"],
            &["'a'"],
            "major",
            "`a` is now required.",
        ),
        (
            &["'--a', choices=['x', 'y']"],
            &["'--a', choices=['x']"],
            "major",
            "`--a` no longer takes `y`.",
        ),
        (
            &["'--a', action='store_true'"],
            &["'--a'"],
            "major",
            "`--a` now takes another number of values.",
        ),
        (
            &["'a'", "'b'"],
            &["'b'", "'a'"],
            "major",
            "`a` now stands at another place.",
        ),
        (&[], &["'--a'"], "minor", ""),
        (
            &["'--a', default='x'"],
            &["'--a', default='y'"],
            "minor",
            "",
        ),
        (&["'a'"], &["'b', help='Renamed.'"], "patch", ""),
    ];

    for (old, new, step, reason) in changes {
        let sandbox = Sandbox::new();
        sandbox
            .skill("old/demo")
            .write("old/demo/scripts/a.py", script(old));
        sandbox
            .skill("new/demo")
            .write("new/demo/scripts/a.py", script(new));

        let difference = sandbox.run("diff old/demo new/demo --format json").json();
        assert_eq!(difference["step"], step, "{old:?} to {new:?}");
        assert_eq!(
            difference["scripts"][0]["reasons"][0]
                .as_str()
                .unwrap_or_default(),
            reason
        );
    }
}

#[test]
fn python_must_be_saved_as_utf_8_or_name_its_encoding() {
    let findings = |script: &[u8]| {
        let sandbox = Sandbox::with_skill("Run `python3 scripts/a.py`.");
        sandbox.write("demo/scripts/a.py", script).findings("demo")
    };

    assert_eq!(
        findings(&utf16("print(1)")),
        ["error invalid-encoding demo/scripts/a.py"]
    );
    assert_eq!(
        findings(b"print('\xe9')"),
        ["error invalid-encoding demo/scripts/a.py:1"]
    );
    assert_eq!(findings(b"# coding: latin-1\nprint('\xe9')"), [""; 0]);
}

#[test]
fn only_code_and_no_comment_tells_how_a_data_file_is_decoded() {
    for (arguments, is_reported) in [
        (")  # or utf-8-sig", true),
        (", encoding='utf-8-sig')", false),
    ] {
        let sandbox = Sandbox::with_skill("Run `python scripts/a.py`.\n");
        let script =
            format!("import json\nfile = open('assets/a.json'{arguments}\njson.load(file)\n");
        sandbox
            .write("demo/scripts/a.py", script)
            .write("demo/assets/a.json", "\u{feff}{}");

        assert_eq!(
            sandbox.run("check").output().contains("invalid-data-file"),
            is_reported
        );
    }
}
