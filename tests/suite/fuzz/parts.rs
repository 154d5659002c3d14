//! The parsers and evaluators that are fuzzed, each with its samples. `fuzz/` uses this file too.

use serde_json::{Value, json};
use skill_lint::testing::{
    Config, Pins, Report, Settings, SkillTree, Validator, check, inspect, losses, pack, problems,
    read_archive, skills_in_memory, verify,
};

use super::invariants::{assert_printable, check_and_fix};
use crate::cases::Case;
use crate::samples::{TOOL, skill_md, tree};

const BUNDLE: &[u8] = include_bytes!("../../../fixtures/released/0.1.0/tally.zip");

pub struct Part {
    pub name: &'static str,
    pub samples: fn(&[Case]) -> Vec<Vec<u8>>,
    /// Panics if the input shows a fault.
    pub test: fn(&[u8]),
}

pub const PARTS: [Part; 14] = [
    Part {
        name: "header",
        samples: |cases| texts(cases.iter().filter_map(header_of)),
        test: |text| check_and_fix(&[("SKILL.md", text), ("agents/openai.yaml", text)], None),
    },
    Part {
        name: "references",
        samples: |cases| texts(cases.iter().map(|case| case.body.clone())),
        test: references,
    },
    Part {
        name: "types",
        samples: |cases| scripts(cases, |script| !script.contains("inputSchema")),
        test: |script| tool("scripts/tool.ts", script),
    },
    Part {
        name: "jsdoc",
        samples: |cases| texts(cases.iter().filter_map(|case| case.js.clone())),
        test: |script| tool("scripts/tool.js", script),
    },
    Part {
        name: "constants",
        samples: |cases| scripts(cases, |script| script.contains("inputSchema")),
        test: |script| tool("scripts/tool.ts", script),
    },
    Part {
        name: "libraries",
        samples: |cases| {
            scripts(cases, |script| {
                script.contains("zod") || script.contains("typebox")
            })
        },
        test: |script| tool("scripts/tool.ts", script),
    },
    Part {
        name: "linker",
        samples: |cases| files(cases, &[".ts", ".js"]),
        test: linker,
    },
    Part {
        name: "python",
        samples: |cases| files(cases, &[".py"]),
        test: python,
    },
    Part {
        name: "shell",
        samples: |cases| files(cases, &[".sh"]),
        test: shell,
    },
    Part {
        name: "commands",
        samples: commands_with_their_scripts,
        test: commands,
    },
    Part {
        name: "manifests",
        samples: |cases| files(cases, &["plugin.json", "marketplace.json"]),
        test: manifests,
    },
    Part {
        name: "settings",
        samples: |_| settings_samples(),
        test: settings,
    },
    Part {
        name: "schemas",
        samples: schemas_with_values,
        test: schemas,
    },
    Part {
        name: "archives",
        samples: |_| vec![BUNDLE.to_vec()],
        test: archives,
    },
];

/// Long samples would slow each run, and add little.
fn texts(all: impl IntoIterator<Item = String>) -> Vec<Vec<u8>> {
    let short = all
        .into_iter()
        .filter(|text| (1..3000).contains(&text.len()));
    short.map(String::into_bytes).collect()
}

fn header_of(case: &Case) -> Option<String> {
    if case.skill.is_none() && case.front.is_empty() {
        return None;
    }
    Some(case.skill_text())
}

fn scripts(cases: &[Case], is_wanted: fn(&str) -> bool) -> Vec<Vec<u8>> {
    let all = cases.iter().filter_map(|case| case.ts.clone());
    texts(all.filter(|script| is_wanted(script)))
}

fn files(cases: &[Case], endings: &[&str]) -> Vec<Vec<u8>> {
    let all = cases.iter().flat_map(|case| &case.files);
    let wanted = all.filter(|(path, _)| endings.iter().any(|ending| path.ends_with(ending)));
    texts(wanted.map(|(_, text)| text.clone()))
}

fn references(body: &[u8]) {
    let main_file = [skill_md("demo", "", "").as_bytes(), body].concat();
    let files = [
        ("SKILL.md", main_file.as_slice()),
        ("references/Guide.md", body),
        ("domains/maps.md", body),
        ("scripts/sort.py", b""),
    ];
    check_and_fix(&files, Some("claude-code"));
}

fn tool(path: &str, script: &[u8]) {
    let main_file = skill_md("demo", "", "");
    let files = [("SKILL.md", main_file.as_bytes()), (path, script)];
    check_and_fix(&files, Some("webskill"));
}

fn linker(module: &[u8]) {
    let main_file = skill_md("demo", "", "");
    let tool = format!("export * as shared from '../lib/shared.ts';\n{TOOL}");
    let skill = tree(&[
        ("SKILL.md", main_file.as_bytes()),
        ("scripts/tool.ts", tool.as_bytes()),
        ("lib/shared.ts", module),
    ]);

    let settings = Settings::default();
    let packed = pack(&skill, &settings, None);
    assert_printable(&Report::new(packed.results, &[], &settings));
}

fn python(script: &[u8]) {
    let body = "```sh\npython3 scripts/a.py show 3 --unit=ft -v\n```\n";
    let main_file = skill_md("demo", "compatibility: Python 3.8\n", body);
    let files = [
        ("SKILL.md", main_file.as_bytes()),
        ("scripts/a.py", script),
        ("scripts/units.json", b"{"),
    ];
    check_and_fix(&files, None);
}

fn shell(script: &[u8]) {
    let main_file = skill_md("demo", "compatibility: macOS\n", "");
    let files = [("SKILL.md", main_file.as_bytes()), ("scripts/a.sh", script)];
    check_and_fix(&files, None);
}

/// Each is a command, the name of its script and that script, on lines of their own.
fn commands_with_their_scripts(cases: &[Case]) -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for case in cases {
        for command in case.runs.iter().chain(&case.fails) {
            if let Some((path, script)) =
                case.files.iter().find(|(path, _)| command.contains(*path))
            {
                samples.push(format!("{command}\n{path}\n{script}"));
            }
        }
    }
    texts(samples)
}

fn commands(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let [command, path, script] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else {
        return;
    };
    let name = path.strip_prefix("scripts/").unwrap_or_default();
    if !name.starts_with(char::is_alphabetic) || name.contains('/') {
        return;
    }

    let main_file = skill_md("demo", "", &format!("```sh\n{command}\n```\n"));
    let files = [
        ("SKILL.md", main_file.as_bytes()),
        (path, script.as_bytes()),
    ];
    check_and_fix(&files, None);
}

fn manifests(json: &[u8]) {
    let main_file = skill_md("a", "", "Run `${CLAUDE_PLUGIN_ROOT}/a.sh`.\n");
    let plugin = tree(&[
        ("skills/a/SKILL.md", main_file.as_bytes()),
        (".claude-plugin/plugin.json", json),
        (".claude-plugin/marketplace.json", json),
        (".codex-plugin/plugin.json", json),
        (".agents/plugins/marketplace.json", json),
    ]);

    let settings = Settings::default();
    let skills = skills_in_memory(&plugin);
    let results = skills.iter().map(|skill| check(skill, &settings)).collect();

    let mut report = Report::new(results, &[], &settings);
    report.add_layout(&[], &settings);
    assert_printable(&report);
}

fn settings_samples() -> Vec<Vec<u8>> {
    let samples = [
        include_str!("../../../src/authoring/templates/total.cases.yaml"),
        include_str!("../../../fixtures/released/0.1.0/skill-lint.toml"),
        "[[overrides]]\npaths = ['{a,demo}/**', '!*.md']\ntargets = ['codex']\n",
        "*.ts\n!scripts/**/t[a-o]?l.ts\n/tests/\n\\#a\n",
    ];
    texts(samples.map(str::to_owned))
}

/// The small files beside a skill's content: the config, an ignore file and stored cases.
fn settings(text: &[u8]) {
    let mut settings = Settings::default();
    if let Ok(config) = Config::parse(&String::from_utf8_lossy(text), "/") {
        settings.config = config;
    }

    let main_file = skill_md("demo", "", "");
    let mut skill = tree(&[
        ("SKILL.md", main_file.as_bytes()),
        ("scripts/tool.ts", TOOL.as_bytes()),
        (".skillignore", text),
        ("tests/tool.cases.yaml", text),
    ]);
    skill.place.absolute = Some("/demo".to_owned());

    assert_printable(&Report::new(vec![check(&skill, &settings)], &[], &settings));
}

/// Each is a list of two schemas and a value.
fn schemas_with_values(cases: &[Case]) -> Vec<Vec<u8>> {
    let schemas = [
        json!({"type": "object", "properties": {"a": {"type": "string", "pattern": "^(?=\\d)\\w+\\b$"}}, "required": ["a"]}),
        json!({"$defs": {"n": {"anyOf": [{"type": "null"}, {"items": {"$ref": "#/$defs/n"}}]}}, "additionalProperties": {"$ref": "#/$defs/n"}}),
        json!({"oneOf": [{"enum": [1, "a"]}, {"minimum": 2, "multipleOf": 0.5}], "not": {"const": 3}}),
        json!({"prefixItems": [{"maxLength": 2}], "uniqueItems": true, "if": {"minItems": 1}, "then": {"allOf": [true]}}),
    ];

    let mut samples = Vec::new();
    for (index, value) in cases
        .iter()
        .flat_map(|case| &case.accept)
        .take(32)
        .enumerate()
    {
        let (old, new) = (&schemas[index % 4], &schemas[index / 4 % 4]);
        samples.push(format!("[{old},{new},{value}]"));
    }
    texts(samples)
}

fn schemas(json: &[u8]) {
    let Ok([old, new, value]) = serde_json::from_slice::<[Value; 3]>(json) else {
        return;
    };

    problems(&old);
    losses(&old, &new);
    if let Some(schema) = old.as_object() {
        // It may find anything, or give up.
        _ = Validator::new(&old).violations(schema, &value);
    }
}

fn archives(bytes: &[u8]) {
    let Ok(archive) = read_archive(bytes, "") else {
        return;
    };
    inspect(&archive, &Settings::default());

    if verify(&archive, &Pins::default()).is_ok_and(|verification| verification.ok) {
        let original = read_archive(BUNDLE, "").unwrap();
        assert_eq!(own_files(&archive), own_files(&original));
    }
}

/// Without the manifest, whose white space and time of packing no hash covers.
fn own_files(archive: &SkillTree) -> Vec<(&str, Option<&[u8]>)> {
    let files = archive
        .files()
        .filter(|(path, _)| !path.ends_with("/manifest.json"));
    files.map(|(path, file)| (path, file.bytes())).collect()
}
