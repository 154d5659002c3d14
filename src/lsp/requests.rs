//! Which request is answered by what.

use lsp_server::ErrorCode;
use lsp_types::{InitializeResult, LspRequestMethod, ServerInfo, TextDocumentPositionParams};
use serde::Serialize;
use serde_json::Value;

use super::client::Client;
use super::convert::uri_to_path;
use super::cursor::{Cursor, with_cursor};
use super::server::Server;
use super::{actions, capabilities, completion, definition, hover, params};

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("the server is shut down")]
    ShutDown,
    #[error("unknown method {0}")]
    UnknownMethod(String),
    #[error("an internal error")]
    Internal,
}

impl RequestError {
    pub const fn code(&self) -> ErrorCode {
        match self {
            Self::ShutDown => ErrorCode::InvalidRequest,
            Self::UnknownMethod(_) => ErrorCode::MethodNotFound,
            Self::Internal => ErrorCode::InternalError,
        }
    }
}

/// The answer is `null` if the parameters are malformed, or name a file of no skill.
pub fn answer(
    server: &mut Server,
    client: &Client,
    method: &str,
    params: Value,
) -> Result<Value, RequestError> {
    use LspRequestMethod as Method;

    let method = Method::from(method);
    if server.is_shut_down && method != Method::Initialize {
        return Err(RequestError::ShutDown);
    }

    match method {
        Method::Initialize => to_json(initialize(server, client, params)),
        Method::Shutdown => {
            server.is_shut_down = true;
            Ok(Value::Null)
        }
        Method::TextDocumentCodeAction => to_json(code_actions(server, params)),
        Method::TextDocumentCompletion => to_json(at_cursor(server, params, completion::complete)),
        Method::TextDocumentHover => to_json(at_cursor(server, params, hover::hover)),
        Method::TextDocumentDefinition => {
            let target = at_cursor(server, params, definition::definition);
            to_json(target.map(|target| target.into_location(server)))
        }
        _ => Err(RequestError::UnknownMethod(method.to_string())),
    }
}

fn to_json(result: impl Serialize) -> Result<Value, RequestError> {
    serde_json::to_value(result).map_err(|_| RequestError::Internal)
}

fn initialize(server: &mut Server, client: &Client, params: Value) -> InitializeResult {
    let params: params::Initialize = params::parse(params).unwrap_or_default();
    if let Some(id) = params.process_id {
        client.watch_process(id);
    }

    let params::ClientCapabilities { general, workspace } = params.capabilities;
    server.column_unit = capabilities::choose_column_unit(&general.position_encodings);
    server.client_can_watch_files =
        workspace.did_change_watched_files.dynamic_registration == Some(true);

    server.workspace_folders = params::paths(&params.workspace_folders);
    if let Some(root) = params.root_uri.as_ref().and_then(uri_to_path) {
        server.workspace_folders.push(root);
    }

    InitializeResult {
        capabilities: capabilities::server_capabilities(server.column_unit),
        server_info: Some(ServerInfo {
            name: "skill-lint".to_owned(),
            version: Some(crate::VERSION.to_owned()),
        }),
    }
}

fn code_actions(server: &mut Server, params: Value) -> Option<Vec<lsp_types::CodeAction>> {
    let params: params::CodeActions = params::parse(params)?;
    let (skill, path) = server.load_skill_of(&params.text_document.uri)?;

    let uri = server.uri_of(&skill.folder.join(&path));
    Some(actions::code_actions(skill, &path, &uri, &params))
}

/// Answers a request about one position in a document.
fn at_cursor<T>(
    server: &mut Server,
    params: Value,
    handler: fn(&Cursor<'_, '_>) -> Option<T>,
) -> Option<T> {
    let params: TextDocumentPositionParams = params::parse(params)?;
    let (skill, path) = server.load_skill_of(&params.text_document.uri)?;

    with_cursor(&skill, &path, params.position, handler)
}
