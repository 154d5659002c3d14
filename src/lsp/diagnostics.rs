//! Publishes the findings of every skill that has an open file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::protocol::Range;
use super::server::{OpenSkill, Server};
use crate::engine;
use crate::engine::issue::Issue;
use crate::findings::Severity;
use crate::tree::SKILL_FILE;

impl Server {
    pub fn publish(&mut self) {
        let touched = std::mem::take(&mut self.touched);
        let current: BTreeSet<PathBuf> = touched
            .iter()
            .filter_map(|file| self.skill_of(file))
            .collect();
        // What was a skill may be none now, or may have no open file left.
        let earlier = self
            .published
            .keys()
            .filter(|skill| touched.iter().any(|file| file.starts_with(skill)));
        for folder in earlier.chain(&current).cloned().collect::<BTreeSet<_>>() {
            let open: Vec<PathBuf> = self
                .documents
                .range(folder.clone()..)
                .map(|(file, _)| file.clone())
                .take_while(|file| file.starts_with(&folder))
                .filter(|file| self.skill_of(file).as_ref() == Some(&folder))
                .collect();
            let skill = open.first().and_then(|_| self.open_skill(&folder));
            let mut by_file: BTreeMap<PathBuf, Vec<Value>> = self
                .published
                .remove(&folder)
                .into_iter()
                .flatten()
                .map(|file| (file, Vec::new()))
                .collect();
            if let Some(skill) = skill {
                by_file.extend(open.into_iter().map(|file| (file, Vec::new())));
                let mut marked = BTreeSet::new();
                for issue in issues(&skill) {
                    let file = file_of(&skill, &issue);
                    by_file
                        .entry(file.clone())
                        .or_default()
                        .push(diagnostic(&issue));
                    marked.insert(file);
                }
                self.published.insert(folder, marked);
            }
            for (file, diagnostics) in by_file {
                let mut params = json!({ "uri": self.uri(&file), "diagnostics": diagnostics });
                if let Some(document) = self
                    .documents
                    .get(&file)
                    .filter(|document| document.version.is_number())
                {
                    params["version"] = document.version.clone();
                }
                self.notify("textDocument/publishDiagnostics", params);
            }
        }
    }
}

pub fn issues(skill: &OpenSkill) -> Vec<Issue> {
    skill
        .workspace
        .report(vec![engine::check(&skill.tree, &skill.workspace.settings)])
        .issues
}

/// A finding about the folder shows on `SKILL.md`.
pub fn file_of(skill: &OpenSkill, issue: &Issue) -> PathBuf {
    if issue.path == issue.root {
        skill.folder.join(SKILL_FILE)
    } else {
        Path::new(&issue.path).to_owned()
    }
}

pub fn range_of(issue: &Issue) -> Range {
    issue.location.region.map(Range::from).unwrap_or_default()
}

pub fn diagnostic(issue: &Issue) -> Value {
    let severity = match issue.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Info => 3,
    };
    json!({ "range": range_of(issue), "severity": severity, "code": issue.rule, "source": "skill-lint", "message": issue.full_text() })
}
