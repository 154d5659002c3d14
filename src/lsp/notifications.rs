//! What each notification changes. Nothing is checked here; files are only marked as stale.

use std::path::{Path, PathBuf};

use lsp_types::{
    LspNotificationMethod, RegistrationParams, RegistrationRequest, RenameFilesParams,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::convert::uri_to_path;
use super::document::Document;
use super::server::Server;
use super::{capabilities, params};
use crate::base::paths::to_slash;
use crate::config::CONFIG_FILE;
use crate::parse::script::Grammar;
use crate::tree::SKILL_FILE;

/// Ignores a notification that is unknown, or whose parameters cannot be used.
pub fn handle(server: &mut Server, method: LspNotificationMethod<'_>, params: Value) {
    use LspNotificationMethod as Method;

    match method {
        Method::Initialized => initialized(server),
        Method::TextDocumentDidOpen => dispatch(server, params, did_open),
        Method::TextDocumentDidChange => dispatch(server, params, did_change),
        Method::TextDocumentDidSave => dispatch(server, params, did_save),
        Method::TextDocumentDidClose => dispatch(server, params, did_close),
        Method::WorkspaceDidChangeWatchedFiles
        | Method::WorkspaceDidCreateFiles
        | Method::WorkspaceDidDeleteFiles => dispatch(server, params, did_change_files),
        Method::WorkspaceDidRenameFiles => dispatch(server, params, did_rename_files),
        Method::WorkspaceDidChangeWorkspaceFolders => dispatch(server, params, did_change_folders),
        Method::WorkspaceDidChangeConfiguration => mark_all_stale(server),
        _ => {}
    }
}

fn dispatch<P: DeserializeOwned>(server: &mut Server, params: Value, handler: fn(&mut Server, P)) {
    if let Some(params) = params::parse(params) {
        handler(server, params);
    }
}

fn initialized(server: &mut Server) {
    if server.client_can_watch_files {
        let registrations = vec![capabilities::file_watcher()];
        server.request::<RegistrationRequest>("watch", RegistrationParams { registrations });
    }
}

fn did_open(server: &mut Server, params: params::DidOpen) {
    let params::OpenedDocument { uri, version, text } = params.text_document;
    let Some(file) = uri_to_path(&uri) else {
        return;
    };

    server
        .documents
        .insert(file.clone(), Document { uri, version, text });
    server.stale_files.insert(file);
}

fn did_change(server: &mut Server, params: params::DidChange) {
    let Some(file) = uri_to_path(&params.text_document.uri) else {
        return;
    };
    let Some(document) = server.documents.get_mut(&file) else {
        return;
    };

    document.version = params.text_document.version;
    for change in params.content_changes {
        document.apply(change, server.column_unit);
    }
    server.stale_files.insert(file);
}

fn did_save(server: &mut Server, params: params::DocumentEvent) {
    if let Some(file) = uri_to_path(&params.text_document.uri) {
        server.stale_files.insert(file.clone());
        changed_on_disk(server, &[file]);
    }
}

fn did_close(server: &mut Server, params: params::DocumentEvent) {
    if let Some(file) = uri_to_path(&params.text_document.uri) {
        server.documents.remove(&file);
        server.stale_files.insert(file);
    }
}

fn did_change_files(server: &mut Server, params: params::ChangedFiles) {
    changed_on_disk(server, &params::paths(&params.files));
}

fn did_rename_files(server: &mut Server, params: RenameFilesParams) {
    let files: Vec<PathBuf> = params
        .files
        .iter()
        .flat_map(|rename| [&rename.old_uri, &rename.new_uri])
        .filter_map(uri_to_path)
        .collect();
    changed_on_disk(server, &files);
}

fn did_change_folders(server: &mut Server, params: params::ChangedFolders) {
    let removed = params::paths(&params.event.removed);
    let added = params::paths(&params.event.added);

    server
        .workspace_folders
        .retain(|folder| !removed.contains(folder));
    server.workspace_folders.extend(added);
    mark_all_stale(server);
}

/// Marks the open skills that these changed files may affect.
fn changed_on_disk(server: &mut Server, files: &[PathBuf]) {
    if files.iter().any(|file| may_affect_any_skill(file)) {
        mark_all_stale(server);
        return;
    }

    for skill in server.published.keys() {
        if files.iter().any(|file| may_affect(file, skill)) {
            server.stale_files.insert(skill.join(SKILL_FILE));
        }
    }
}

/// A config or ignore file may apply anywhere, and any `SKILL.md` may be a dependency.
fn may_affect_any_skill(file: &Path) -> bool {
    file.ends_with(CONFIG_FILE) || file.ends_with(".gitignore") || file.ends_with(SKILL_FILE)
}

fn may_affect(file: &Path, skill: &Path) -> bool {
    // When the folder of a dependency is deleted, a client may report only that folder.
    let is_beside_skill = file.parent() == skill.parent();
    // A tool may import a script from anywhere, and a `package.json` or `tsconfig.json` decides which.
    let may_be_imported = Grammar::of(&to_slash(file)).is_some() || file.ends_with("node_modules");

    file.starts_with(skill) || is_beside_skill || may_be_imported
}

fn mark_all_stale(server: &mut Server) {
    server.stale_files.extend(server.documents.keys().cloned());
}
