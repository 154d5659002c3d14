//! The language server: a thin front end that lays an editor's buffers over the disk and asks the engine.

#![allow(clippy::disallowed_methods, reason = "a front end has I/O")]

mod actions;
mod client;
mod completion;
mod cursor;
mod diagnostics;
mod navigation;
mod protocol;
mod server;

use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Response};

use self::client::{Client, Event};
use self::server::Server;

/// Serves on stdio until the client exits, and says whether it asked for a shutdown first.
pub fn serve(client_process_id: Option<u32>) -> anyhow::Result<bool> {
    let client = Client::on_stdin();
    if let Some(id) = client_process_id {
        client.watch_process(id.into());
    }

    let mut server = Server::default();
    let mut is_connected = true;
    while is_connected {
        // Keystrokes that have piled up are checked once.
        for event in client.next_events() {
            let Event::Message(message) = event else {
                is_connected = false;
                break;
            };
            match message {
                Message::Notification(notification) if notification.method == "exit" => {
                    return send(&mut server).map(|()| server.is_shut_down);
                }
                Message::Notification(notification) => {
                    _ = surviving(|| server.notice(&notification.method, notification.params))
                }
                Message::Request(request) => {
                    if request.method == "initialize"
                        && let Some(id) = request.params["processId"].as_u64()
                    {
                        client.watch_process(id);
                    }
                    surviving(|| server.publish());
                    let answer = surviving(|| server.answer(&request.method, request.params))
                        .unwrap_or_else(|| {
                            Err((ErrorCode::InternalError, "an internal error".to_owned()))
                        });
                    let response = answer.map_or_else(
                        |(code, message)| {
                            Response::new_err(request.id.clone(), code as i32, message)
                        },
                        |result| Response::new_ok(request.id.clone(), result),
                    );
                    server.outbox.push(response.into());
                }
                Message::Response(_) => {}
            }
        }
        surviving(|| server.publish());
        send(&mut server)?;
    }
    Ok(server.is_shut_down)
}

/// A fault in the handling of one message must not take the editor's server away.
fn surviving<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

fn send(server: &mut Server) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    server
        .outbox
        .drain(..)
        .try_for_each(|message| message.write(&mut bytes))?;
    let mut stdout = io::stdout().lock();
    Ok(stdout.write_all(&bytes).and_then(|()| stdout.flush())?)
}
