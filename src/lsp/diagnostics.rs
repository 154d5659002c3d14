//! Publishes the findings of every skill that has an open file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    Code, Diagnostic, DiagnosticSeverity, PublishDiagnosticsNotification, PublishDiagnosticsParams,
    Range,
};

use super::convert::region_to_range;
use super::server::Server;
use crate::base::paths::to_slash;
use crate::engine::issue::Issue;
use crate::findings::Severity;
use crate::tree::manifests::Manifest;

/// Checks again each skill in which something has changed.
pub fn publish(server: &mut Server) {
    let stale_files = std::mem::take(&mut server.stale_files);

    let mut folders: BTreeSet<PathBuf> = stale_files
        .iter()
        .filter_map(|file| server.skill_folder_of(file))
        .collect();

    // A folder that has lost its `SKILL.md` is no skill now, but still has diagnostics to clear.
    for folder in server.published.keys() {
        if stale_files.iter().any(|file| file.starts_with(folder)) {
            folders.insert(folder.clone());
        }
    }

    for file in &stale_files {
        if let Some(plugin) = Manifest::root_of(&to_slash(file)) {
            let shown = server.published.keys();
            folders.extend(shown.filter(|folder| folder.starts_with(plugin)).cloned());
        }
    }

    for folder in folders {
        publish_skill(server, &folder);
    }
}

fn publish_skill(server: &mut Server, folder: &Path) {
    let mut by_file: BTreeMap<PathBuf, Vec<Diagnostic>> = BTreeMap::new();

    // An empty list clears the earlier diagnostics of a file.
    for file in server.published.remove(folder).unwrap_or_default() {
        by_file.insert(file, Vec::new());
    }

    let open_files = open_files_of(server, folder);
    if !open_files.is_empty()
        && let Some(skill) = server.load_skill(folder)
    {
        for file in open_files {
            by_file.insert(file, Vec::new());
        }

        let mut files_with_issues = BTreeSet::new();
        for issue in skill.issues() {
            let file = skill.file_of(&issue);
            files_with_issues.insert(file.clone());
            by_file.entry(file).or_default().push(diagnostic(&issue));
        }
        server
            .published
            .insert(folder.to_owned(), files_with_issues);
    }

    for (file, diagnostics) in by_file {
        let version = server
            .documents
            .get(&file)
            .and_then(|document| document.version);
        server.notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
            uri: server.uri_of(&file),
            version,
            diagnostics,
        });
    }
}

/// The open files of the skill in `folder`, without those of skills nested in it.
fn open_files_of(server: &Server, folder: &Path) -> Vec<PathBuf> {
    server
        .documents_in(folder)
        .map(|(file, _)| file.clone())
        .filter(|file| server.skill_folder_of(file).as_deref() == Some(folder))
        .collect()
}

pub fn diagnostic(issue: &Issue) -> Diagnostic {
    let severity = match issue.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Info => DiagnosticSeverity::Information,
    };

    Diagnostic {
        range: range_of(issue),
        severity: Some(severity),
        code: Some(Code::String(issue.rule.code().to_owned())),
        source: Some("skill-lint".to_owned()),
        message: issue.full_text().into(),
        ..Diagnostic::default()
    }
}

/// An issue about a whole file is shown at its start.
pub fn range_of(issue: &Issue) -> Range {
    issue
        .location
        .region
        .map(region_to_range)
        .unwrap_or_default()
}
