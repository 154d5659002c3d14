//! The parameters that the server reads from a client's messages.
//!
//! The types of `lsp_types` refuse a whole message for one missing or malformed member, even one
//! that is never read. Clients do send such messages: a Lua client may write `[]` for `{}`. So
//! where the server can do without a member, it has a smaller type here.

use std::path::PathBuf;

use lsp_types::{
    CodeActionKind, DidChangeWatchedFilesClientCapabilities, PositionEncodingKind, Range,
    TextDocumentIdentifier, Uri,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::convert::uri_to_path;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    #[serde(deserialize_with = "or_default")]
    pub process_id: Option<u64>,
    #[serde(deserialize_with = "or_default")]
    pub root_uri: Option<Uri>,
    #[serde(deserialize_with = "valid_items")]
    pub workspace_folders: Vec<FileOrFolder>,
    #[serde(deserialize_with = "or_default")]
    pub capabilities: ClientCapabilities,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ClientCapabilities {
    #[serde(deserialize_with = "or_default")]
    pub general: GeneralCapabilities,
    #[serde(deserialize_with = "or_default")]
    pub workspace: WorkspaceCapabilities,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GeneralCapabilities {
    /// The preferred one first.
    #[serde(deserialize_with = "valid_items")]
    pub position_encodings: Vec<PositionEncodingKind>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkspaceCapabilities {
    pub did_change_watched_files: DidChangeWatchedFilesClientCapabilities,
}

/// For `didOpen`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidOpen {
    pub text_document: OpenedDocument,
}

#[derive(Deserialize)]
pub struct OpenedDocument {
    pub uri: Uri,
    #[serde(default, deserialize_with = "or_default")]
    pub version: Option<i32>,
    pub text: String,
}

/// For `didChange`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChange {
    pub text_document: ChangedDocument,
    #[serde(deserialize_with = "valid_items")]
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub struct ChangedDocument {
    pub uri: Uri,
    #[serde(default, deserialize_with = "or_default")]
    pub version: Option<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ContentChange {
    /// `None` if `text` is the whole document.
    #[serde(deserialize_with = "or_default")]
    pub range: Option<Range>,
    #[serde(deserialize_with = "or_default")]
    pub text: String,
}

/// For `didSave` and `didClose`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentEvent {
    pub text_document: TextDocumentIdentifier,
}

/// For `didChangeWatchedFiles`, `didCreateFiles` and `didDeleteFiles`.
#[derive(Deserialize)]
pub struct ChangedFiles {
    #[serde(alias = "changes", deserialize_with = "valid_items")]
    pub files: Vec<FileOrFolder>,
}

/// For `didChangeWorkspaceFolders`.
#[derive(Default, Deserialize)]
pub struct ChangedFolders {
    pub event: FolderChanges,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FolderChanges {
    #[serde(deserialize_with = "valid_items")]
    pub added: Vec<FileOrFolder>,
    #[serde(deserialize_with = "valid_items")]
    pub removed: Vec<FileOrFolder>,
}

#[derive(Deserialize)]
pub struct FileOrFolder {
    uri: Uri,
}

/// For `codeAction`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeActions {
    pub text_document: TextDocumentIdentifier,
    pub range: Range,
    #[serde(default, deserialize_with = "or_default")]
    pub context: CodeActionContext,
}

#[derive(Default, Deserialize)]
pub struct CodeActionContext {
    /// `None` if every kind is wanted.
    pub only: Option<Vec<CodeActionKind>>,
}

/// `None` if the parameters lack something that the server needs.
pub fn parse<T: DeserializeOwned>(params: Value) -> Option<T> {
    serde_json::from_value(params).ok()
}

/// The paths of those that are on a disk.
pub fn paths(items: &[FileOrFolder]) -> Vec<PathBuf> {
    items
        .iter()
        .filter_map(|item| uri_to_path(&item.uri))
        .collect()
}

/// Reads a malformed member as if it were missing.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let value = Value::deserialize(deserializer)?;
    Ok(parse(value).unwrap_or_default())
}

/// Reads a list without its malformed items.
fn valid_items<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let items: Vec<Value> = or_default(deserializer)?;
    Ok(items.into_iter().filter_map(parse).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_malformed_member_does_not_cost_the_others() {
        let params: Initialize = parse(json!({
            "processId": "none",
            "rootUri": 7,
            "workspaceFolders": [null, { "uri": "file:///skills" }],
            "capabilities": {
                "general": { "positionEncodings": [8, "utf-8"], "markdown": [] },
                "workspace": [],
            },
        }))
        .unwrap();

        assert_eq!(params.process_id, None);
        assert_eq!(params.root_uri, None);
        assert_eq!(params.workspace_folders[0].uri.as_ref(), "file:///skills");
        assert_eq!(
            params.capabilities.general.position_encodings,
            [PositionEncodingKind::UTF8]
        );
    }
}
