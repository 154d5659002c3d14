//! Known findings that no longer fail a run. Each is tied to the text of its line, not to its number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Report;
use super::issue::Issue;
use crate::base::paths;
use crate::findings::Severity;

const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Known>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Known {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct Key {
    /// Relative to the baseline's folder.
    path: String,
    code: String,
    severity: Severity,
    /// The hash of the line's text.
    line: String,
}

/// Where the report's paths start and where the baseline lies, both absolute.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    pub working: &'a str,
    pub baseline: &'a str,
}

impl Folders<'_> {
    fn rebase(self, path: &str) -> String {
        paths::relative(self.baseline, &paths::join(self.working, path))
    }

    fn key(self, issue: &Issue) -> Key {
        Key {
            path: self.rebase(&issue.path),
            code: issue.rule.code().to_owned(),
            severity: issue.severity,
            line: format!("{:016x}", issue.location.line_hash),
        }
    }
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, String> {
        let baseline: Self = serde_json::from_str(crate::base::text::without_bom(text))
            .map_err(|error| format!("this is no baseline: {error}"))?;
        if baseline.version == VERSION {
            Ok(baseline)
        } else {
            Err(format!(
                "this baseline has version {}, which needs a newer skill-lint",
                baseline.version
            ))
        }
    }

    /// Takes the report's errors and warnings, and keeps what is known of skills and rules that this run left out.
    pub fn updated(
        self,
        report: &Report,
        folders: Folders<'_>,
        was_looked_for: impl Fn(&str) -> bool,
        exists: impl Fn(&str) -> bool,
    ) -> Self {
        let checked: rustc_hash::FxHashSet<String> = report
            .skills
            .iter()
            .map(|skill| folders.rebase(&skill.place.root))
            .collect();
        let was_checked = |path: &str| {
            checked.contains(".") && !path.starts_with("..")
                || paths::prefixes(path).any(|prefix| checked.contains(prefix))
        };
        let mut counts: BTreeMap<Key, usize> = self
            .findings
            .into_iter()
            .filter(|known| {
                exists(&known.key.path)
                    && !(was_checked(&known.key.path) && was_looked_for(&known.key.code))
            })
            .map(|known| (known.key, known.count))
            .collect();
        for issue in report
            .issues
            .iter()
            .filter(|issue| issue.severity > Severity::Info)
        {
            *counts.entry(folders.key(issue)).or_default() += 1;
        }
        Self {
            version: VERSION,
            findings: counts
                .into_iter()
                .map(|(key, count)| Known { key, count })
                .collect(),
        }
    }

    /// Removes the known findings from a report, and says how many there were.
    pub fn apply(&self, report: &mut Report, folders: Folders<'_>) -> usize {
        let mut left: BTreeMap<&Key, usize> = self
            .findings
            .iter()
            .map(|known| (&known.key, known.count))
            .collect();
        let before = report.issues.len();
        report.issues.retain(|issue| {
            left.get_mut(&folders.key(issue))
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_none()
        });
        before - report.issues.len()
    }
}
