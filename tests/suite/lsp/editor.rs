//! A stand-in for an editor, which starts the language server and talks to it over stdio.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{BINARY, Sandbox, strings_of};

/// Marks the cursor in the text of a document.
pub const CURSOR: char = '‸';

const METHOD_NOT_FOUND: i32 = -32601;

/// How the server is started.
#[derive(Default)]
pub struct Launch<'a> {
    /// Options of `skill-lint lsp`.
    pub options: &'a [&'a str],
    /// The position encodings that the editor offers, with the preferred one first.
    pub encodings: &'a [&'a str],
    /// The `processId` of `initialize`.
    pub process_id: Option<u32>,
}

pub struct Editor {
    pub sandbox: Sandbox,
    /// The parameters of each notification other than diagnostics.
    pub messages: Vec<Value>,
    server: Child,
    to_server: ChildStdin,
    from_server: BufReader<ChildStdout>,
    /// The last diagnostics for each URI.
    published: BTreeMap<String, Vec<Value>>,
}

impl Editor {
    pub fn start(sandbox: Sandbox, launch: Launch) -> Self {
        let mut server = Command::new(BINARY)
            .arg("lsp")
            .args(launch.options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let mut editor = Self {
            sandbox,
            messages: Vec::new(),
            to_server: server.stdin.take().unwrap(),
            from_server: BufReader::new(server.stdout.take().unwrap()),
            server,
            published: BTreeMap::new(),
        };
        editor.initialize(&launch);
        editor
    }

    fn initialize(&mut self, launch: &Launch) {
        let params = json!({
            "processId": launch.process_id,
            "rootUri": self.uri(""),
            "capabilities": { "general": { "positionEncodings": launch.encodings } },
        });
        let result = self.request("initialize", params).unwrap();

        let preferred = launch.encodings.first().copied().unwrap_or("utf-16");
        assert_eq!(result["capabilities"]["positionEncoding"], preferred);

        self.notify("initialized", json!({}));
    }

    pub fn uri(&self, path: &str) -> String {
        url::Url::from_file_path(self.sandbox.path(path))
            .unwrap()
            .into()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.to_server.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let notification = Message::from(Notification::new(method.into(), params));
        notification.write(&mut self.to_server).unwrap();
    }

    /// The result, or the code of the error. Notifications that arrive before it are recorded.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let request = Message::from(Request::new(1.into(), method.into(), params));
        request.write(&mut self.to_server).unwrap();

        loop {
            let message = Message::read(&mut self.from_server).unwrap();
            match message.expect("the server ended") {
                Message::Response(response) => {
                    return response.response_result.map_err(|error| error.code);
                }
                Message::Notification(notification) => self.record(notification),
                Message::Request(_) => {}
            }
        }
    }

    fn record(&mut self, Notification { method, params }: Notification) {
        if method == "textDocument/publishDiagnostics" {
            let uri = params["uri"].as_str().unwrap().to_owned();
            let diagnostics = params["diagnostics"].as_array().unwrap().clone();
            self.published.insert(uri, diagnostics);
        } else {
            self.messages.push(params);
        }
    }

    pub fn open(&mut self, path: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(path), "version": 1, "languageId": "", "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, path: &str, text: &str) {
        let params = json!({
            "textDocument": { "uri": self.uri(path), "version": 2 },
            "contentChanges": [{ "text": text }],
        });
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, path: &str) {
        let params = json!({ "textDocument": { "uri": self.uri(path) } });
        self.notify("textDocument/didClose", params);
    }

    pub fn changed_on_disk(&mut self, path: &str) {
        let params = json!({ "changes": [{ "uri": self.uri(path), "type": 2 }] });
        self.notify("workspace/didChangeWatchedFiles", params);
    }

    /// The diagnostics of a file, or `None` if the server never published any list for it.
    pub fn published(&mut self, path: &str) -> Option<Vec<Value>> {
        // The server publishes what is due before it answers any request.
        let answer = self.request("no/such/method", json!({}));
        assert_eq!(answer, Err(METHOD_NOT_FOUND));

        self.published.get(&self.uri(path)).cloned()
    }

    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.published(path).unwrap_or_default()
    }

    /// The rules that a file breaks.
    pub fn codes(&mut self, path: &str) -> Vec<String> {
        strings_of(&self.diagnostics(path).into(), "code")
    }

    /// Opens `text`, and sends the request `textDocument/<method>` for the place of its `CURSOR`.
    pub fn ask(&mut self, method: &str, path: &str, text: &str) -> Value {
        self.open(path, &text.replace(CURSOR, ""));

        let position = cursor_position(text);
        let params = json!({
            "textDocument": { "uri": self.uri(path) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [] },
        });
        self.request(&format!("textDocument/{method}"), params)
            .unwrap()
    }

    pub fn completions(&mut self, path: &str, text: &str) -> Vec<String> {
        strings_of(&self.ask("completion", path, text), "label")
    }

    pub fn hover(&mut self, path: &str, text: &str) -> String {
        let hover = self.ask("hover", path, text);
        hover["contents"]["value"].as_str().unwrap().to_owned()
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            if let Some(status) = self.server.try_wait().unwrap() {
                return status;
            }
            assert!(Instant::now() < deadline, "the server is still running");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if self.server.kill().is_ok() {
            self.server.wait().ok();
        }
    }
}

fn cursor_position(text: &str) -> Value {
    let (before, _) = text.split_once(CURSOR).unwrap();
    let start_of_line = before.rsplit('\n').next().unwrap();

    json!({
        "line": before.matches('\n').count(),
        "character": start_of_line.encode_utf16().count(),
    })
}
