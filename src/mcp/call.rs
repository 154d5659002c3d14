//! A tool's call on a thread of its own, with a Node of its own.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::catalog::{ServedTool, contents, escaped, mime_type};
use crate::base::limits::{ANSWER_TIME, STACK_BYTES};
use crate::base::text::printable_lines;
use crate::running::{Artifact, ArtifactKind, CallOptions, Caller, Runner, ToolResult};

/// Dropping it stops the tool.
pub struct Call {
    events: UnboundedReceiver<Event>,
}

pub enum Event {
    Asked(Question),
    Ended(CallToolResult),
}

/// Dropping it answers no.
pub struct Question {
    pub message: String,
    answer: mpsc::Sender<bool>,
}

impl Call {
    /// `permit` is held for as long as the tool runs without waiting for a person.
    pub fn start(
        served: ServedTool,
        input: Value,
        options: CallOptions,
        permit: OwnedSemaphorePermit,
    ) -> Self {
        let (sender, events) = unbounded_channel();

        let work = move || {
            let mut client = Client {
                tool: &served.tool().name,
                events: sender,
                permit: Some(permit),
            };
            let outcome = Runner::start(options).and_then(|mut runner| {
                runner.call(&served.skill, served.tool(), &input, &mut client)
            });

            let result = match outcome {
                Ok(outcome) => mcp_result(outcome.held_to_promise(served.tool()).into_result()),
                Err(cause) => failure(&format!("The tool cannot run: {cause:#}.")),
            };
            let _ = client.events.send(Event::Ended(result));
        };

        // If the thread does not start, its sender is dropped, and `next` tells.
        let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        Self { events }
    }

    pub async fn next(&mut self) -> Event {
        let event = self.events.recv().await;
        event.unwrap_or_else(|| Event::Ended(failure("An internal error stopped the call.")))
    }
}

impl Question {
    pub fn answer(self, is_yes: bool) {
        let _ = self.answer.send(is_yes);
    }
}

struct Client<'c> {
    tool: &'c str,
    events: UnboundedSender<Event>,
    permit: Option<OwnedSemaphorePermit>,
}

impl Caller for Client<'_> {
    fn confirm(&mut self, message: &str) -> bool {
        self.permit = None;
        let (answer, answered) = mpsc::channel();
        let message = format!("{} asks: {}", self.tool, printable_lines(message));

        let _ = self.events.send(Event::Asked(Question { message, answer }));
        answered.recv_timeout(ANSWER_TIME).unwrap_or(false)
    }

    fn log(&mut self, text: &str) {
        let _ = writeln!(io::stderr(), "{}: {}", self.tool, printable_lines(text));
    }

    fn has_cancelled(&self) -> bool {
        self.events.is_closed()
    }
}

/// MCP has no artifacts, so each becomes one more part.
fn mcp_result(mut result: ToolResult) -> CallToolResult {
    let artifacts = std::mem::take(&mut result.artifacts);

    match serde_json::from_value::<CallToolResult>(json!(result)) {
        Ok(mut result) => {
            result.content.extend(artifacts.iter().map(artifact_part));
            result
        }
        Err(cause) => failure(&format!("The tool's result is not valid in MCP: {cause}.")),
    }
}

fn artifact_part(artifact: &Artifact) -> ContentBlock {
    let bytes = artifact.bytes();
    let is_text = artifact.kind == ArtifactKind::Text;
    let text = if is_text {
        str::from_utf8(&bytes).ok()
    } else {
        None
    };

    let uri = format!("artifact:///{}", escaped(&artifact.path));
    let stated_type = artifact.mime_type.as_deref();
    let mime_type = stated_type.unwrap_or_else(|| mime_type(&artifact.path, is_text));
    ContentBlock::resource(contents(&uri, &bytes, text).with_mime_type(mime_type))
}

pub fn failure(message: &str) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(message)])
}
