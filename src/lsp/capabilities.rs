//! What the server tells the client that it can do.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, DidChangeWatchedFilesRegistrationOptions,
    FileOperationFilter, FileOperationOptions, FileOperationPattern,
    FileOperationRegistrationOptions, FileSystemWatcher, GlobPattern, LspNotificationMethod,
    PositionEncodingKind, Registration, ServerCapabilities, TextDocumentSyncKind,
    TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};

use super::{actions, completion};
use crate::base::text::Unit;

/// Any file may be one that a skill refers to.
const EVERY_FILE: &str = "**/*";

/// The first of the client's encodings that the server knows, or else the protocol's default.
pub fn choose_column_unit(offered: &[PositionEncodingKind]) -> Unit {
    let known = |encoding: &PositionEncodingKind| match encoding {
        PositionEncodingKind::UTF8 => Some(Unit::Bytes),
        PositionEncodingKind::UTF16 => Some(Unit::Utf16),
        PositionEncodingKind::UTF32 => Some(Unit::Characters),
        PositionEncodingKind::Custom(_) => None,
    };
    offered.iter().find_map(known).unwrap_or(Unit::Utf16)
}

pub fn server_capabilities(column_unit: Unit) -> ServerCapabilities {
    let position_encoding = match column_unit {
        Unit::Bytes => PositionEncodingKind::UTF8,
        Unit::Utf16 => PositionEncodingKind::UTF16,
        Unit::Characters => PositionEncodingKind::UTF32,
    };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let code_actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QuickFix, actions::FIX_ALL]),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some(completion::TRIGGERS.map(String::from).to_vec()),
        ..Default::default()
    };

    ServerCapabilities {
        position_encoding: Some(position_encoding),
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(code_actions.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        workspace: Some(workspace_options()),
        ..Default::default()
    }
}

fn workspace_options() -> WorkspaceOptions {
    let every_file = FileOperationRegistrationOptions {
        filters: vec![FileOperationFilter {
            scheme: Some("file".to_owned()),
            pattern: FileOperationPattern {
                glob: EVERY_FILE.to_owned(),
                ..Default::default()
            },
        }],
    };

    WorkspaceOptions {
        workspace_folders: Some(WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(true.into()),
        }),
        file_operations: Some(FileOperationOptions {
            did_create: Some(every_file.clone()),
            did_delete: Some(every_file.clone()),
            did_rename: Some(every_file),
            ..Default::default()
        }),
        ..Default::default()
    }
}

/// Asks for news of changes on the disk. The protocol allows that only after `initialized`.
pub fn file_watcher() -> Registration {
    let options = DidChangeWatchedFilesRegistrationOptions {
        watchers: vec![FileSystemWatcher {
            glob_pattern: GlobPattern::Pattern(EVERY_FILE.to_owned()),
            kind: None,
        }],
    };

    Registration {
        id: "files".to_owned(),
        method: LspNotificationMethod::WorkspaceDidChangeWatchedFiles.into(),
        register_options: serde_json::to_value(options).ok(),
    }
}
