//! Times the language server, from an edit to its diagnostics.

use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::measure::{Measured, SKILL_LINT};

struct Connection {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

pub fn time_edits(workspace: &Path, file: &Path) -> Measured {
    let mut server = Command::new(SKILL_LINT)
        .arg("lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("the binary was built");
    let mut connection = Connection {
        input: server.stdin.take().expect("stdin is piped"),
        output: BufReader::new(server.stdout.take().expect("stdout is piped")),
    };

    let params = json!({ "rootUri": uri(workspace), "capabilities": {} });
    connection.send(Request::new(1.into(), "initialize".into(), params));
    connection.receive();

    let original = std::fs::read_to_string(file).expect("the skill was generated");
    let mut times = Vec::new();
    for version in 0..200 {
        let edit = edit(
            file,
            version,
            &format!("{original}\n// [a](gone-{version}.md)\n"),
        );

        let start = Instant::now();
        connection.send(edit);
        connection.await_diagnostics(version);
        times.push(start.elapsed());
    }

    // The server ends with its input.
    drop(connection);
    server.wait().expect("the server ran");
    Measured::of(times)
}

/// The first version opens the file, and each later one replaces its text.
fn edit(file: &Path, version: i32, text: &str) -> Notification {
    if version == 0 {
        let document =
            json!({ "uri": uri(file), "languageId": "markdown", "version": version, "text": text });
        return Notification::new(
            "textDocument/didOpen".into(),
            json!({ "textDocument": document }),
        );
    }

    let document = json!({ "uri": uri(file), "version": version });
    let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
    Notification::new("textDocument/didChange".into(), params)
}

impl Connection {
    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(&mut self.input)
            .expect("the server listens");
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.output)
            .ok()
            .flatten()
            .expect("the server answers")
    }

    fn await_diagnostics(&mut self, version: i32) {
        loop {
            if let Message::Notification(published) = self.receive()
                && published.params["version"] == version
            {
                return;
            }
        }
    }
}

fn uri(path: &Path) -> String {
    url::Url::from_file_path(path)
        .expect("the path is absolute")
        .to_string()
}
