//! Known findings that no longer fail a run. Each is tied to the text of its line, not to its number.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Report;
use super::issue::Issue;
use crate::base::{paths, text};
use crate::findings::Severity;

const FORMAT_VERSION: u32 = 1;

/// The content of a baseline file.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Known>,
}

/// How often a finding is known to occur.
#[derive(Debug, Deserialize, Serialize)]
struct Known {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

/// What identifies a finding from one run to the next.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct Key {
    /// Relative to the baseline's folder.
    path: String,
    /// The rule's code. It is a string because another release may have other rules.
    code: String,
    severity: Severity,
    #[serde(rename = "line")]
    line_hash: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("this is no baseline: {0}")]
    Malformed(serde_json::Error),
    #[error("this baseline has version {0}, which needs a newer skill-lint")]
    UnknownVersion(u32),
}

impl Baseline {
    pub fn parse(json: &str) -> Result<Self, BaselineError> {
        let baseline: Self =
            serde_json::from_str(text::without_bom(json)).map_err(BaselineError::Malformed)?;

        if baseline.version != FORMAT_VERSION {
            return Err(BaselineError::UnknownVersion(baseline.version));
        }
        Ok(baseline)
    }

    /// Removes the known findings from a report, and says how many there were.
    pub fn apply(&self, report: &mut Report, folders: Folders<'_>) -> usize {
        let mut remaining: BTreeMap<&Key, usize> = self
            .findings
            .iter()
            .map(|known| (&known.key, known.count))
            .collect();

        let issue_count = report.issues.len();
        report.issues.retain(|issue| {
            if let Some(count) = remaining.get_mut(&Key::of(issue, folders))
                && *count > 0
            {
                *count -= 1;
                return false;
            }
            true
        });
        issue_count - report.issues.len()
    }

    /// The report's errors and warnings, and the known findings of skills and rules that this run left out.
    ///
    /// `rule_ran` is given a rule's code, and `file_exists` a path relative to the baseline's folder.
    pub fn updated(
        self,
        report: &Report,
        folders: Folders<'_>,
        rule_ran: impl Fn(&str) -> bool,
        file_exists: impl Fn(&str) -> bool,
    ) -> Self {
        let from_baseline = |path: &String| folders.relative_to_baseline(path);
        let roots = report.skills.iter().map(|skill| &skill.place.root);
        let skills: FxHashSet<String> = roots.map(from_baseline).collect();
        let others: FxHashSet<String> = report.other_paths.iter().map(from_baseline).collect();

        let mut counts: BTreeMap<Key, usize> = BTreeMap::new();
        for issue in &report.issues {
            if issue.severity > Severity::Info {
                *counts.entry(Key::of(issue, folders)).or_default() += 1;
            }
        }
        for Known { key, count } in self.findings {
            let was_read = is_inside_any(&key.path, &skills) || others.contains(&key.path);
            let was_checked_again = was_read && rule_ran(&key.code);
            if !was_checked_again && file_exists(&key.path) {
                counts.entry(key).or_insert(count);
            }
        }

        let findings = counts.into_iter().map(|(key, count)| Known { key, count });
        Self {
            version: FORMAT_VERSION,
            findings: findings.collect(),
        }
    }
}

/// Whether `path` is one of the `folders` or lies in one. All are relative to the same folder.
fn is_inside_any(path: &str, folders: &FxHashSet<String>) -> bool {
    if folders.contains(".") && !path.starts_with("..") {
        return true;
    }
    paths::prefixes(path).any(|prefix| folders.contains(prefix))
}

impl Key {
    fn of(issue: &Issue, folders: Folders<'_>) -> Self {
        Self {
            path: folders.relative_to_baseline(&issue.path),
            code: issue.rule.code().to_owned(),
            severity: issue.severity,
            line_hash: format!("{:016x}", issue.location.line_hash),
        }
    }
}

/// The absolute folders that the two kinds of path start from.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    /// For the paths in a report.
    pub working: &'a str,
    /// For the paths in the baseline: the folder that holds its file.
    pub baseline: &'a str,
}

impl Folders<'_> {
    fn relative_to_baseline(self, report_path: &str) -> String {
        paths::relative(self.baseline, &paths::join(self.working, report_path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_format_is_read_and_written_unchanged() {
        let json = r#"{"version":1,"findings":[{"path":"a/SKILL.md","code":"missing-file","severity":"warning","line":"ba7816bf8f01cfea","count":2}]}"#;
        let baseline = Baseline::parse(json).unwrap();

        assert_eq!(serde_json::to_string(&baseline).unwrap(), json);
    }

    #[test]
    fn a_later_version_is_refused() {
        let error = Baseline::parse(r#"{"version":2,"findings":[]}"#).unwrap_err();

        assert_eq!(
            error.to_string(),
            "this baseline has version 2, which needs a newer skill-lint"
        );
    }
}
