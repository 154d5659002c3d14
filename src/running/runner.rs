//! One call of one tool: its input, its questions and its time limit.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use super::node::Node;
use super::protocol::{Answer, CallRequest, FromNode, ToolResult};
use super::schemas;
use crate::findings::quoted;
use crate::packing::ready::{ReadySkill, ReadyTool};
use crate::tree::File;

/// How often a call asks whether it is still wanted.
const HEARTBEAT: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct CallOptions {
    /// The wait for `confirm` does not count.
    pub timeout: Duration,
    pub allow_origins: Vec<String>,
}

/// Whoever makes a call.
pub trait Caller {
    fn confirm(&mut self, message: &str) -> bool;

    /// What the tool gave to its `console`.
    fn log(&mut self, text: &str);

    /// What `fetchData` gives for each source. Without it, the context has no `fetchData`.
    fn data(&self) -> Option<&Map<String, Value>> {
        None
    }

    fn has_cancelled(&self) -> bool {
        false
    }
}

pub enum Outcome {
    /// Also after a throw, which is a result with `isError`.
    Finished(ToolResult),
    InvalidInput(String),
    /// It was stopped, or what it returned is no result.
    Failed(String),
}

/// Its calls share a process, and each has fresh globals and a fresh module.
pub struct Runner {
    options: CallOptions,
    node: Option<Node>,
}

impl Runner {
    /// Starts Node, but does not wait for it.
    pub fn start(options: CallOptions) -> anyhow::Result<Self> {
        let mut runner = Self {
            options,
            node: None,
        };
        runner.node = Some(runner.start_node()?);
        Ok(runner)
    }

    /// Fails only if there is no Node that starts.
    pub fn call(
        &mut self,
        skill: &ReadySkill,
        tool: &ReadyTool,
        input: &Value,
        caller: &mut impl Caller,
    ) -> anyhow::Result<Outcome> {
        if let Some(refusal) = schemas::refusal(tool, input) {
            return Ok(Outcome::InvalidInput(refusal));
        }

        let mut node = match self.node.take() {
            Some(node) => node,
            None => self.start_node()?,
        };
        node.wait_until_ready()?;
        node.send(&CallRequest {
            skill: &skill.name,
            tool: &tool.name,
            code: &tool.code,
            input: input.to_string(),
            has_fetch_data: caller.data().is_some(),
            allow_origins: &self.options.allow_origins,
        });

        // After a failure, Node is not used again.
        match self.converse(&mut node, skill, tool, caller) {
            Ok(result) => {
                self.node = Some(node);
                Ok(Outcome::Finished(result))
            }
            Err(message) => Ok(Outcome::Failed(message)),
        }
    }

    /// For a program that is about to end. Its end then ends the idle Node, which it need not wait for.
    pub fn leave(self) {
        std::mem::forget(self.node);
    }

    fn start_node(&self) -> anyhow::Result<Node> {
        Node::start(!self.options.allow_origins.is_empty())
    }

    fn converse(
        &self,
        node: &mut Node,
        skill: &ReadySkill,
        tool: &ReadyTool,
        caller: &mut impl Caller,
    ) -> Result<ToolResult, String> {
        let name = &tool.name;
        let timeout = self.options.timeout;
        let mut started = Instant::now();

        loop {
            let left = timeout.saturating_sub(started.elapsed());
            if left.is_zero() {
                let seconds = timeout.as_secs_f64();
                return Err(format!("{name} was stopped after {seconds} s."));
            }
            if caller.has_cancelled() {
                return Err(format!("The call of {name} was cancelled."));
            }

            match node.receive(left.min(HEARTBEAT)) {
                Ok(FromNode::Result { result }) => return Ok(result),
                Ok(FromNode::Failed { message }) => return Err(message),
                Ok(FromNode::Log { text }) => caller.log(&text),
                Ok(FromNode::Read { path }) => node.send(&read(skill, &path)),
                Ok(FromNode::FetchData { source }) => node.send(&fetch_data(caller, &source)),
                Ok(FromNode::Confirm { message }) => {
                    let asked = Instant::now();
                    node.send(&Answer::Value(caller.confirm(&message).into()));
                    started += asked.elapsed();
                }
                Ok(FromNode::Ready) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!(
                        "{name} gave no result that can be read. It may have run out of memory, or nested its result too deeply."
                    ));
                }
            }
        }
    }
}

fn read(skill: &ReadySkill, path: &str) -> Answer {
    let bytes = skill.files.get(path).and_then(File::bytes);
    Answer::Value(bytes.map(|bytes| BASE64_STANDARD.encode(bytes)).into())
}

fn fetch_data(caller: &impl Caller, source: &str) -> Answer {
    match caller.data().and_then(|data| data.get(source)) {
        Some(value) => Answer::Value(value.clone()),
        None => Answer::Error(format!("There is no data for {}.", quoted(source))),
    }
}

impl Outcome {
    /// A result that does not fit the tool's `outputSchema` becomes a failure.
    pub fn held_to_promise(self, tool: &ReadyTool) -> Self {
        if let Self::Finished(result) = &self
            && let Some(fault) = schemas::broken_promise(tool, result)
        {
            return Self::Failed(fault);
        }
        self
    }

    /// As an MCP client gets it.
    pub fn into_result(self) -> ToolResult {
        match self {
            Self::Finished(result) => result,
            Self::InvalidInput(message) | Self::Failed(message) => ToolResult::error(&message),
        }
    }
}
