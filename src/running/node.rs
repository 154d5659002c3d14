//! One Node process, which is gone when this value is.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow};
use serde::Serialize;

use super::protocol::FromNode;
use super::{program, supervisor};
use crate::base::limits::{NODE_MESSAGE_BYTES, NODE_START};

pub struct Node {
    supervisor: Child,
    messages: Receiver<FromNode>,
    is_ready: bool,
}

impl Node {
    /// Does not wait for Node, so that a skill can be packed while Node starts.
    pub fn start(may_use_network: bool) -> anyhow::Result<Self> {
        let mut supervisor = Command::new(std::env::current_exe()?)
            .arg(supervisor::COMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start a process")?;

        // A tool that logs without end must wait for the reader.
        let (sender, messages) = mpsc::sync_channel(16);
        let output = supervisor.stdout.take().context("Node has no output")?;
        thread::spawn(move || read_messages(output, &sender));

        let mut node = Self {
            supervisor,
            messages,
            is_ready: false,
        };
        node.write_line(supervisor::flags(may_use_network)?.into_bytes());
        node.send(&*program::PROGRAM);
        Ok(node)
    }

    pub fn wait_until_ready(&mut self) -> anyhow::Result<()> {
        if self.is_ready || matches!(self.receive(NODE_START), Ok(FromNode::Ready)) {
            self.is_ready = true;
            return Ok(());
        }

        self.supervisor.stdin = None;
        let mut complaint = String::new();
        if let Some(mut errors) = self.supervisor.stderr.take() {
            let _ = errors.read_to_string(&mut complaint);
        }
        Err(anyhow!("Node does not start. {}", complaint.trim()))
    }

    /// If Node has ended, the next `receive` tells.
    pub fn send(&mut self, message: &impl Serialize) {
        self.write_line(serde_json::to_vec(message).unwrap_or_default());
    }

    fn write_line(&mut self, mut line: Vec<u8>) {
        line.push(b'\n');
        if let Some(input) = &mut self.supervisor.stdin {
            let _ = input.write_all(&line);
        }
    }

    pub fn receive(&self, limit: Duration) -> Result<FromNode, RecvTimeoutError> {
        self.messages.recv_timeout(limit)
    }
}

impl Drop for Node {
    /// Waiting closes the supervisor's input first.
    fn drop(&mut self) {
        let _ = self.supervisor.wait();
    }
}

/// Ends at the first line that is no message.
fn read_messages(output: ChildStdout, messages: &SyncSender<FromNode>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let mut bounded = output.by_ref().take(NODE_MESSAGE_BYTES);
        bounded.read_until(b'\n', &mut line).ok()?;
        messages.send(serde_json::from_slice(&line).ok()?).ok()?;
    }
}
