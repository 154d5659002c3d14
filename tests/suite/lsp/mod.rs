//! The language server over stdio. A `‸` in a document marks the cursor.

mod editor;

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use self::editor::{CURSOR, Editor, Launch};
use crate::support::{NONE, Sandbox, TOOL, skill_md};

const MAIN: &str = "demo/SKILL.md";
const SCRIPT: &str = "demo/scripts/total.ts";
const PAGE: &str = "demo/references/使用 说明.md";

/// An editor on a WebSkill that has the three files above.
fn with_webskill() -> Editor {
    let sandbox = Sandbox::with_skill("");
    sandbox.write(SCRIPT, TOOL);
    sandbox.write(PAGE, "Intro\n\n## Steps\n");
    Editor::start(sandbox, Launch::default())
}

fn with_body(body: &str) -> String {
    skill_md("demo", "", body)
}

fn with_header(lines: &str) -> String {
    skill_md("demo", lines, "")
}

/// Where a finding starts that follows `岩🙂`, in a folder with an odd name.
fn start_of_finding(encodings: &[&str]) -> Value {
    let path = "my 技能/demo/SKILL.md";
    let sandbox = Sandbox::new();
    sandbox.skill("my 技能/demo");
    let mut editor = Editor::start(
        sandbox,
        Launch {
            encodings,
            ..Launch::default()
        },
    );

    editor.open(path, &with_body("岩🙂 [a](gone.md)\n"));

    editor.diagnostics(path)[0]["range"]["start"].clone()
}

#[test]
fn columns_follow_the_agreed_encoding() {
    assert_eq!(start_of_finding(&[]), json!({ "line": 4, "character": 8 }));
    assert_eq!(
        start_of_finding(&["utf-8", "utf-16"]),
        json!({ "line": 4, "character": 12 })
    );
    assert_eq!(
        start_of_finding(&["utf-32"]),
        json!({ "line": 4, "character": 7 })
    );
}

#[test]
fn unsaved_text_and_new_files_update_the_whole_skill() {
    let types = "demo/scripts/lib/types.ts";
    let saved_types = "export interface Input { a: string }";
    let script = "import type { Input } from './lib/types';\nexport function run(input: Input) { return [{ type: 'text', text: input.a }]; }\n";
    let mut editor = with_webskill();
    editor.sandbox.write(SCRIPT, script);
    editor.sandbox.write(types, saved_types);
    editor.sandbox.write(MAIN, with_body("[a](new.md)\n"));

    editor.open(types, "export interface Input { b: string }");
    assert_eq!(editor.codes(SCRIPT), ["undeclared-input-field"]);
    assert_eq!(editor.codes(MAIN), ["missing-file"]);

    editor.edit(types, saved_types);
    assert_eq!(editor.codes(SCRIPT), NONE);

    editor.sandbox.write("demo/new.md", "");
    editor.changed_on_disk("demo/new.md");
    assert_eq!(editor.codes(MAIN), NONE);

    editor.sandbox.remove("demo/new.md");
    editor.changed_on_disk("demo/new.md");
    assert_eq!(editor.codes(MAIN), ["missing-file"]);

    // Closing the last open file of a skill clears its diagnostics.
    editor.close(types);
    assert_eq!(editor.codes(MAIN), NONE);
}

#[test]
fn config_changes_apply_without_a_restart() {
    const ERROR: u8 = 1;
    const WARNING: u8 = 2;

    let mut editor = with_webskill();
    editor.open(MAIN, &with_body("[a](gone.md)\n"));
    assert_eq!(editor.diagnostics(MAIN)[0]["severity"], WARNING);

    editor
        .sandbox
        .write("skill-lint.toml", "[rules]\nmissing-file = 'error'");
    editor.changed_on_disk("skill-lint.toml");
    assert_eq!(editor.diagnostics(MAIN)[0]["severity"], ERROR);

    editor.sandbox.write("skill-lint.toml", "[rules");
    editor.changed_on_disk("skill-lint.toml");
    assert_eq!(editor.diagnostics(MAIN)[0]["severity"], WARNING);

    let message = editor.messages[0]["message"].as_str().unwrap();
    assert!(message.contains("skill-lint.toml:1"));
}

#[test]
fn quick_fixes_and_fix_all() {
    let mut editor = with_webskill();
    let uri = editor.uri(MAIN);
    let text = "---\nname: demo\n‸description: a: b\nversion: 1.10\n---\n";

    let actions = editor.ask("codeAction", MAIN, text);

    let quick_fix = &actions[0];
    assert_eq!(quick_fix["kind"], "quickfix");
    assert_eq!(quick_fix["edit"]["changes"][&uri][0]["newText"], "\"a: b\"");

    let fix_all = &actions[1];
    let both_lines = json!({
        "range": {
            "start": { "line": 2, "character": 0 },
            "end": { "line": 4, "character": 0 },
        },
        "newText": "description: \"a: b\"\nversion: \"1.10\"\n",
    });
    assert_eq!(fix_all["kind"], "source.fixAll.skill-lint");
    assert_eq!(fix_all["edit"]["changes"][&uri][0], both_lines);
}

#[test]
fn completion_offers_the_keys_that_the_header_lacks() {
    let keys = with_webskill().completions(MAIN, "---\nname: demo\ndes‸\n---\n");

    for key in ["description", "dependencies", "context"] {
        assert!(keys.contains(&key.to_owned()), "{key}");
    }
    assert!(!keys.contains(&"name".to_owned()));
}

#[test]
fn completion_leaves_out_the_keys_of_other_hosts() {
    let mut editor = with_webskill();
    editor.sandbox.skill(".gemini/skills/own");

    let keys = editor.completions(".gemini/skills/own/SKILL.md", "---\n‸\n---\n");

    assert!(!keys.contains(&"context".to_owned()));
}

#[test]
fn completion_offers_the_values_of_a_key() {
    let shells = with_webskill().completions(MAIN, &with_header("shell: ‸\n"));

    assert_eq!(shells, ["bash", "powershell"]);
}

#[test]
fn completion_offers_tools() {
    let mut editor = with_webskill();

    let in_header = editor.completions(MAIN, &with_header("allowed-tools:\n  - ‸\n"));
    let in_body = editor.completions(MAIN, &with_body("Call demo_‸"));

    assert_eq!(in_header, ["total"]);
    assert_eq!(in_body, ["demo__total"]);
}

#[test]
fn completion_offers_paths() {
    let mut editor = with_webskill();

    let in_link = editor.completions(MAIN, &with_body("[a](ref‸"));
    let in_script = editor.completions(SCRIPT, "context.readReference('‸");

    assert_eq!(in_link, ["references/使用%20说明.md", "scripts/total.ts"]);
    assert_eq!(in_script, ["使用 说明.md"]);
}

#[test]
fn hover_on_a_key_names_its_hosts() {
    let hover = with_webskill().hover(MAIN, &with_header("argument‸-hint: x\n"));

    assert!(hover.contains("Claude Code, Copilot CLI"), "{hover}");
}

#[test]
fn a_manifest_that_stops_the_open_skill_is_shown_until_it_is_mended() {
    let manifest = ".claude-plugin/plugin.json";
    let sandbox = Sandbox::new();
    sandbox
        .skill("skills/demo")
        .write(manifest, "{ \"name\": 1 }");
    let mut editor = Editor::start(sandbox, Launch::default());

    editor.open("skills/demo/SKILL.md", &with_body("Sort them.\n"));
    assert_eq!(editor.codes(manifest), ["invalid-manifest"]);

    editor.sandbox.write(manifest, "{ \"name\": \"kit\" }");
    editor.changed_on_disk(manifest);
    assert_eq!(editor.codes(manifest), NONE);
}

#[test]
fn hover_on_run_shows_the_schema() {
    let hover = with_webskill().hover(SCRIPT, &TOOL.replace("run", "r‸un"));

    assert!(hover.contains("\"type\": \"number\""));
}

#[test]
fn the_definition_of_a_tool_is_its_run_function() {
    let mut editor = with_webskill();

    let place = editor.ask("definition", MAIN, &with_body("Call `demo__to‸tal`.\n"));

    assert_eq!(place["uri"], editor.uri(SCRIPT));
    assert_eq!(place["range"]["start"]["character"], 16);
}

#[test]
fn the_definition_of_a_link_is_its_heading() {
    let mut editor = with_webskill();
    let text = with_body("[st‸eps](references/使用%20说明.md#steps)\n");

    let place = editor.ask("definition", MAIN, &text);

    assert_eq!(place["uri"], editor.uri(PAGE));
    assert_eq!(place["range"]["start"]["line"], 2);
}

#[test]
fn a_change_to_a_shared_file_reaches_the_tools_that_import_it() {
    let tool = "import { unit } from '../../shared/unit.ts';\nexport const run = () => [{ type: 'text', text: unit }];";
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write("package.json", "{}")
        .write("shared/unit.ts", "export const other = 'm';");

    let mut editor = Editor::start(sandbox, Launch::default());
    editor.open(SCRIPT, tool);
    assert_eq!(editor.codes(SCRIPT), ["unresolved-import"]);

    editor
        .sandbox
        .write("shared/unit.ts", "export const unit = 'm';");
    let change = json!({ "uri": editor.uri("shared/unit.ts"), "type": 2 });
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [change] }),
    );
    assert_eq!(editor.codes(SCRIPT), NONE);
}

/// An editor on a skill with a command-line script.
fn with_program() -> Editor {
    let script = "import argparse
parser = argparse.ArgumentParser(add_help=False)
parser.add_argument('--json', action='store_true')
show = parser.add_subparsers().add_parser('show', add_help=False)
show.add_argument('--unit', choices=['ft', 'm'], default='m', help='The ``` unit.')
parser.parse_args()
";
    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/scripts/a.py", script);
    Editor::start(sandbox, Launch::default())
}

fn with_command(arguments: &str) -> String {
    with_body(&format!("```sh\npython3 scripts/a.py {arguments}\n```\n"))
}

#[test]
fn completion_offers_what_a_command_may_go_on_with() {
    let mut editor = with_program();
    let mut offered = |arguments| editor.completions(MAIN, &with_command(arguments));

    assert_eq!(offered("‸"), ["show", "--json"]);
    assert_eq!(offered("--json show \\\n  --u‸"), ["--unit"]);
    assert_eq!(offered("show --unit ‸"), ["ft", "m"]);
    assert_eq!(offered("show --unit=f‸"), ["ft", "m"]);
    assert_eq!(offered("show | sort ‸"), NONE);
}

#[test]
fn an_option_has_a_hover_and_a_definition() {
    let mut editor = with_program();
    let text = with_body("Run `python3 scripts/a.py show --un‸it ft`.");

    let hover = editor.hover(MAIN, &text);
    let place = editor.ask("definition", MAIN, &text);

    assert_eq!(
        hover,
        "````text\n--unit {ft,m}\nThe ``` unit.\nDefault: m\n````"
    );
    assert_eq!(place["uri"], editor.uri("demo/scripts/a.py"));
    assert_eq!(place["range"]["start"]["line"], 4);
}

/// The server still answers, and then ends in order.
#[track_caller]
fn assert_shuts_down(mut editor: Editor) {
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));

    editor.notify("exit", Value::Null);
    assert!(editor.wait_for_exit().success());
}

#[test]
fn a_file_outside_any_skill_gets_no_diagnostics() {
    let mut editor = with_webskill();

    editor.open("README.md", "[a](gone.md)");

    assert_eq!(editor.published("README.md"), None);
}

#[test]
fn odd_uris_do_not_end_the_server() {
    let mut editor = with_webskill();

    for uri in [
        json!("untitled:1"),
        json!("file:///c%3A/a%20b/SKILL.md"),
        json!("::"),
        json!(7),
    ] {
        let open = json!({ "textDocument": { "uri": uri, "text": "---\n" } });
        let hover = json!({
            "textDocument": { "uri": uri },
            "position": { "line": 99, "character": 99 },
        });

        editor.notify("textDocument/didOpen", open);
        assert!(editor.request("textDocument/hover", hover).is_ok(), "{uri}");
    }

    assert_shuts_down(editor);
}

#[test]
fn a_message_that_is_not_json_does_not_end_the_server() {
    let mut editor = with_webskill();

    editor.send_bytes(b"Content-Length: 5\r\n\r\n{oops");

    assert_shuts_down(editor);
}

#[test]
fn half_typed_text_does_not_end_the_server() {
    let text = skill_md(
        "demo",
        "metadata:\n  a: [岩, 'b\n",
        "[a](#b `c\n```sh\nx '{\"a\n",
    );
    let mut editor = with_webskill();

    for (at, _) in text.char_indices() {
        let typed = format!("{}{CURSOR}", &text[..at]);
        for method in ["completion", "hover", "definition", "codeAction"] {
            editor.ask(method, MAIN, &typed);
        }
    }

    assert_shuts_down(editor);
}

/// An editor on an empty folder, which names its process in options or in `initialize`.
fn with_client(options: &[&str], process_id: Option<u32>) -> Editor {
    Editor::start(
        Sandbox::new(),
        Launch {
            options,
            process_id,
            ..Launch::default()
        },
    )
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_the_process_of_its_client() {
    // `cat` lives until `wait` closes its stdin.
    let mut client = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let id = client.id().to_string();
    let mut editors = [
        with_client(&["--stdio", &format!("--clientProcessId={id}")], None),
        with_client(&["--clientProcessId", &id], None),
        with_client(&[], Some(client.id())),
    ];
    for editor in &mut editors {
        assert_eq!(editor.codes(MAIN), NONE);
    }

    client.wait().unwrap();

    for editor in &mut editors {
        assert_eq!(editor.wait_for_exit().code(), Some(1));
    }
}

/// From inside a container, the client's process cannot be seen.
#[cfg(unix)]
#[test]
fn the_server_goes_on_if_it_never_saw_the_process_of_its_client() {
    let mut client = Command::new("true").spawn().unwrap();
    let id = client.id();
    client.wait().unwrap();

    let mut editor = with_client(&["--clientProcessId", &id.to_string()], Some(id));

    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
}
