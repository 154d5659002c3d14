//! The client's messages, and the news that the client is gone.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use lsp_server::Message;

const PROCESS_POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct Client {
    sender: Sender<Event>,
    events: Receiver<Event>,
}

pub enum Event {
    Message(Message),
    /// Its end of stdin is closed, or its process has ended.
    Gone,
}

impl Client {
    pub fn on_stdin() -> Self {
        let (sender, events) = mpsc::channel();

        let reader = sender.clone();
        thread::spawn(move || read_stdin(&reader));

        Self { sender, events }
    }

    /// Waits for one event, and gives it with all that have piled up behind it.
    pub fn next_events(&self) -> impl Iterator<Item = Event> {
        let first = self.events.recv().unwrap_or(Event::Gone);
        std::iter::once(first).chain(self.events.try_iter())
    }

    /// Reports the client as gone once this process ends.
    ///
    /// Stdin stays open after an editor crashes if another of its children has inherited the pipe.
    pub fn watch_process(&self, id: u64) {
        // A server in a container cannot see the editor's process, and must not take that for its end.
        if !is_running(id) {
            return;
        }

        let sender = self.sender.clone();
        thread::spawn(move || {
            while is_running(id) {
                thread::sleep(PROCESS_POLL_INTERVAL);
            }
            let _ = sender.send(Event::Gone);
        });
    }
}

/// Passes on each message until stdin ends. Sending fails only when the server is exiting anyway.
fn read_stdin(sender: &Sender<Event>) {
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Ok(Some(message)) => {
                let _ = sender.send(Event::Message(message));
            }
            // One malformed message does not end the connection.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {}
            Ok(None) | Err(_) => break,
        }
    }
    let _ = sender.send(Event::Gone);
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn is_running(id: u64) -> bool {
    use rustix::process::{Pid, test_kill_process};

    let Some(process) = i32::try_from(id).ok().and_then(Pid::from_raw) else {
        return false;
    };

    // Any other error, such as for another user's process, shows that it exists.
    test_kill_process(process) != Err(rustix::io::Errno::SRCH)
}

/// Elsewhere no process is watched, and only the end of stdin shows that the client is gone.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_running(_id: u64) -> bool {
    false
}
