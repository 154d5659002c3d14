//! The language server over stdio.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{BINARY, Sandbox, TOOL, skill_md};

struct Editor {
    sandbox: Sandbox,
    server: Child,
    replies: BufReader<ChildStdout>,
    /// The last diagnostics for each URI.
    diagnostics: std::collections::BTreeMap<String, Value>,
    shown: Vec<Value>,
}

impl Editor {
    fn start(sandbox: Sandbox, encodings: &[&str]) -> Self {
        Self::start_with(sandbox, encodings, &[], None)
    }

    fn start_with(
        sandbox: Sandbox,
        encodings: &[&str],
        options: &[&str],
        process_id: Option<u32>,
    ) -> Self {
        let mut server = Command::new(BINARY)
            .arg("lsp")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self {
            sandbox,
            server,
            replies,
            diagnostics: Default::default(),
            shown: Vec::new(),
        };
        let result = editor
            .request(
                "initialize",
                json!({
                    "processId": process_id,
                    "rootUri": editor.uri(""),
                    "capabilities": { "general": { "positionEncodings": encodings } },
                }),
            )
            .unwrap();
        assert_eq!(
            result["capabilities"]["positionEncoding"],
            *encodings.first().unwrap_or(&"utf-16")
        );
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        url::Url::from_file_path(self.sandbox.path(path))
            .unwrap()
            .into()
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.replies)
                .unwrap()
                .expect("the server ended")
            {
                Message::Response(response) => {
                    return response.response_result.map_err(|error| error.code);
                }
                Message::Notification(Notification { params, .. }) if params["uri"].is_string() => {
                    drop(self.diagnostics.insert(
                        params["uri"].as_str().unwrap().into(),
                        params["diagnostics"].clone(),
                    ))
                }
                Message::Notification(other) => self.shown.push(other.params),
                Message::Request(_) => {}
            }
        }
    }

    fn open(&mut self, path: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(path), "version": 1, "languageId": "", "text": text } }),
        );
    }

    fn edit(&mut self, path: &str, text: &str) {
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri(path), "version": 2 }, "contentChanges": [{ "text": text }] }),
        );
    }

    fn changed_on_disk(&mut self, path: &str) {
        self.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": [{ "uri": self.uri(path), "type": 2 }] }),
        );
    }

    /// The server publishes what is due before it answers any request.
    fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        assert_eq!(self.request("no/such/method", json!({})), Err(-32601));
        self.diagnostics
            .get(&self.uri(path))
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default()
    }

    fn codes(&mut self, path: &str) -> Vec<String> {
        self.diagnostics(path)
            .iter()
            .map(|diagnostic| diagnostic["code"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Opens `text` with the cursor at its `‸`, and asks.
    fn ask(&mut self, method: &str, path: &str, text: &str) -> Value {
        let before = text.split('‸').next().unwrap();
        let position = json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() });
        self.open(path, &text.replace('‸', ""));
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "position": position, "range": { "start": position, "end": position }, "context": { "diagnostics": [] } });
        self.request(&format!("textDocument/{method}"), params)
            .unwrap()
    }

    fn labels(&mut self, path: &str, text: &str) -> Vec<String> {
        self.ask("completion", path, text)
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn webskill() -> Editor {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write("demo/scripts/total.ts", TOOL)
        .write("demo/references/使用 说明.md", "Intro\n\n## Steps\n");
    Editor::start(sandbox, &[])
}

#[test]
fn columns_follow_the_agreed_encoding_in_odd_folders() {
    for (encodings, column) in [(&[][..], 8), (&["utf-8", "utf-16"], 12), (&["utf-32"], 7)] {
        let sandbox = Sandbox::new();
        sandbox.skill("my 技能/demo");
        let mut editor = Editor::start(sandbox, encodings);
        editor.open(
            "my 技能/demo/SKILL.md",
            &skill_md("demo", "", "岩🙂 [a](gone.md)\n"),
        );
        assert_eq!(
            editor.diagnostics("my 技能/demo/SKILL.md")[0]["range"]["start"],
            json!({ "line": 4, "character": column })
        );
    }
}

#[test]
fn unsaved_text_and_new_files_update_the_whole_skill() {
    let mut editor = webskill();
    editor.sandbox.write("demo/scripts/total.ts", "import type { Input } from './lib/types';\nexport function run(input: Input) { return [{ type: 'text', text: input.a }]; }\n");
    editor
        .sandbox
        .write(
            "demo/scripts/lib/types.ts",
            "export interface Input { a: string }",
        )
        .write("demo/SKILL.md", skill_md("demo", "", "[a](new.md)\n"));
    editor.open(
        "demo/scripts/lib/types.ts",
        "export interface Input { b: string }",
    );
    assert_eq!(
        (
            editor.codes("demo/scripts/total.ts"),
            editor.codes("demo/SKILL.md")
        ),
        (
            vec!["undeclared-input-field".into()],
            vec!["missing-file".into()]
        )
    );
    editor.edit(
        "demo/scripts/lib/types.ts",
        "export interface Input { a: string }",
    );
    assert_eq!(editor.codes("demo/scripts/total.ts"), [""; 0]);
    editor.sandbox.write("demo/new.md", "");
    editor.changed_on_disk("demo/new.md");
    assert_eq!(editor.codes("demo/SKILL.md"), [""; 0]);
    editor.sandbox.shell("rm demo/new.md");
    editor.changed_on_disk("demo/new.md");
    assert_eq!(editor.codes("demo/SKILL.md"), ["missing-file"]);
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("demo/scripts/lib/types.ts") } }),
    );
    assert_eq!(editor.codes("demo/SKILL.md"), [""; 0]);
}

#[test]
fn config_changes_apply_without_a_restart() {
    let mut editor = webskill();
    editor.open("demo/SKILL.md", &skill_md("demo", "", "[a](gone.md)\n"));
    assert_eq!(editor.diagnostics("demo/SKILL.md")[0]["severity"], 2);
    for (config, severity) in [("[rules]\nmissing-file = 'error'", 1), ("[rules", 2)] {
        editor.sandbox.write("skill-lint.toml", config);
        editor.changed_on_disk("skill-lint.toml");
        assert_eq!(editor.diagnostics("demo/SKILL.md")[0]["severity"], severity);
    }
    assert!(
        editor.shown[0]["message"]
            .as_str()
            .unwrap()
            .contains("skill-lint.toml:1")
    );
}

#[test]
fn quick_fixes_and_fix_all() {
    let mut editor = webskill();
    let actions = editor.ask(
        "codeAction",
        "demo/SKILL.md",
        "---\nname: demo\n‸description: a: b\nversion: 1.10\n---\n",
    );
    let edits = |action: &Value| action["edit"]["changes"][editor.uri("demo/SKILL.md")][0].clone();
    assert_eq!(
        (&actions[0]["kind"], &edits(&actions[0])["newText"]),
        (&json!("quickfix"), &json!("\"a: b\""))
    );
    let whole = json!({ "range": { "start": { "line": 2, "character": 0 }, "end": { "line": 4, "character": 0 } }, "newText": "description: \"a: b\"\nversion: \"1.10\"\n" });
    assert_eq!(
        (&actions[1]["kind"], edits(&actions[1])),
        (&json!("source.fixAll.skill-lint"), whole)
    );
}

#[test]
fn completion_of_keys_values_paths_and_tools() {
    let mut editor = webskill();
    let keys = editor.labels("demo/SKILL.md", "---\nname: demo\ndes‸\n---\n");
    assert!(
        ["description", "dependencies", "context"]
            .iter()
            .all(|key| keys.contains(&key.to_string()))
            && !keys.contains(&"name".into())
    );
    assert_eq!(
        editor.labels("demo/SKILL.md", &skill_md("demo", "shell: ‸\n", "")),
        ["bash", "powershell"]
    );
    assert_eq!(
        editor.labels(
            "demo/SKILL.md",
            &skill_md("demo", "allowed-tools:\n  - ‸\n", "")
        ),
        ["total"]
    );
    assert_eq!(
        editor.labels("demo/SKILL.md", &skill_md("demo", "", "[a](ref‸")),
        ["references/使用%20说明.md", "scripts/total.ts"]
    );
    assert_eq!(
        editor.labels("demo/SKILL.md", &skill_md("demo", "", "Call demo_‸")),
        ["demo__total"]
    );
    assert_eq!(
        editor.labels("demo/scripts/total.ts", "context.readReference('‸"),
        ["使用 说明.md"]
    );
    editor.sandbox.skill(".gemini/skills/own");
    assert!(
        !editor
            .labels(".gemini/skills/own/SKILL.md", "---\n‸\n---\n")
            .contains(&"context".into())
    );
}

#[test]
fn hover_and_definition() {
    let mut editor = webskill();
    let hover = |editor: &mut Editor, path, text: &str| {
        editor.ask("hover", path, text)["contents"]["value"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(
        hover(
            &mut editor,
            "demo/SKILL.md",
            &skill_md("demo", "argument‸-hint: x\n", "")
        )
        .contains("Claude Code and Copilot CLI")
    );
    assert!(
        hover(
            &mut editor,
            "demo/scripts/total.ts",
            &TOOL.replace("run", "r‸un")
        )
        .contains("\"type\": \"number\"")
    );
    let tool = editor.ask(
        "definition",
        "demo/SKILL.md",
        &skill_md("demo", "", "Call `demo__to‸tal`.\n"),
    );
    assert_eq!(
        (&tool["uri"], &tool["range"]["start"]["character"]),
        (&json!(editor.uri("demo/scripts/total.ts")), &json!(16))
    );
    let page = editor.ask(
        "definition",
        "demo/SKILL.md",
        &skill_md("demo", "", "[st‸eps](references/使用%20说明.md#steps)\n"),
    );
    assert_eq!(
        (&page["uri"], &page["range"]["start"]["line"]),
        (
            &json!(editor.uri("demo/references/使用 说明.md")),
            &json!(2)
        )
    );
}

#[test]
fn nothing_ends_the_server_but_exit() {
    let mut editor = webskill();
    editor.open("README.md", "[a](gone.md)");
    for uri in [
        json!("untitled:1"),
        json!("file:///c%3A/a%20b/SKILL.md"),
        json!("::"),
        json!(7),
    ] {
        editor.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "text": "---\n" } }),
        );
        assert!(
            editor
                .request(
                    "textDocument/hover",
                    json!({ "textDocument": { "uri": uri }, "position": { "line": 99, "character": 99 } })
                )
                .is_ok()
        );
    }
    editor
        .server
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"Content-Length: 5\r\n\r\n{oops")
        .unwrap();
    let typed = skill_md(
        "demo",
        "metadata:\n  a: [岩, 'b\n",
        "[a](#b `c\n```sh\nx '{\"a\n",
    );
    for (at, _) in typed.char_indices() {
        for method in ["completion", "hover", "definition", "codeAction"] {
            editor.ask(method, "demo/SKILL.md", &format!("{}‸", &typed[..at]));
        }
    }
    assert!(
        editor.diagnostics("README.md").is_empty()
            && !editor.diagnostics.contains_key(&editor.uri("README.md"))
    );
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn the_server_ends_with_the_process_of_its_client() {
    // It lives until its stdin is closed.
    let mut client = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let id = client.id().to_string();
    let mut editors = [
        Editor::start_with(
            Sandbox::new(),
            &[],
            &["--stdio", &format!("--clientProcessId={id}")],
            None,
        ),
        Editor::start_with(Sandbox::new(), &[], &["--clientProcessId", &id], None),
        Editor::start_with(Sandbox::new(), &[], &[], Some(client.id())),
    ];
    for editor in &mut editors {
        assert!(editor.codes("demo/SKILL.md").is_empty());
    }

    client.wait().unwrap();
    let deadline = Instant::now() + Duration::from_secs(30);
    for editor in &mut editors {
        while editor.server.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the server outlived its client");
            std::thread::sleep(Duration::from_millis(50));
        }
        assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    }

    // From inside a container, the client's process was never to be seen.
    let mut editor = Editor::start_with(
        Sandbox::new(),
        &[],
        &["--clientProcessId", &id],
        Some(client.id()),
    );
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
}
