//! The language server: a thin front end that lays an editor's buffers over the disk and asks the engine.

#![allow(clippy::disallowed_methods, reason = "a front end has I/O")]

mod actions;
mod capabilities;
mod client;
mod command;
mod completion;
mod convert;
mod cursor;
mod definition;
mod diagnostics;
mod document;
mod hover;
mod notifications;
mod open_skill;
mod params;
mod requests;
mod server;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};

use lsp_server::{Message, Request, Response};
use lsp_types::LspNotificationMethod;

use self::client::{Client, Event};
use self::requests::RequestError;
use self::server::Server;

/// Serves on stdio until the client exits, and says whether it asked for a shutdown first.
pub fn serve(client_process_id: Option<u32>) -> anyhow::Result<bool> {
    let client = Client::on_stdin();
    if let Some(id) = client_process_id {
        client.watch_process(id.into());
    }

    let mut server = Server::default();
    loop {
        let flow = handle_next_events(&mut server, &client);
        send(server.take_outgoing())?;

        if flow.is_break() {
            return Ok(server.is_shut_down);
        }
    }
}

/// Handles all waiting events before it checks anything, so that quick keystrokes are checked once.
fn handle_next_events(server: &mut Server, client: &Client) -> ControlFlow<()> {
    for event in client.next_events() {
        match event {
            Event::Message(Message::Request(request)) => handle_request(server, client, request),
            Event::Message(Message::Notification(notification)) => {
                let method = LspNotificationMethod::from(notification.method.as_str());
                if method == LspNotificationMethod::Exit {
                    return ControlFlow::Break(());
                }
                catch_panic(|| notifications::handle(server, method, notification.params));
            }
            // The server's only request, to watch files, needs no answer.
            Event::Message(Message::Response(_)) => {}
            Event::Gone => {
                catch_panic(|| diagnostics::publish(server));
                return ControlFlow::Break(());
            }
        }
    }

    catch_panic(|| diagnostics::publish(server));
    ControlFlow::Continue(())
}

fn handle_request(server: &mut Server, client: &Client, request: Request) {
    let Request { id, method, params } = request;

    // The client gets the diagnostics of its earlier edits before the answer.
    catch_panic(|| diagnostics::publish(server));

    let answer = catch_panic(|| requests::answer(server, client, &method, params));
    let response = match answer.unwrap_or(Err(RequestError::Internal)) {
        Ok(result) => Response::new_ok(id, result),
        Err(error) => Response::new_err(id, error.code() as i32, error.to_string()),
    };
    server.respond(response);
}

/// `None` if `work` panics. A bug in the handling of one message must not end the server.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Writes the messages to stdout in one piece.
fn send(messages: Vec<Message>) -> io::Result<()> {
    let mut bytes = Vec::new();
    for message in messages {
        message.write(&mut bytes)?;
    }

    let mut stdout = io::stdout().lock();
    stdout.write_all(&bytes)?;
    stdout.flush()
}
