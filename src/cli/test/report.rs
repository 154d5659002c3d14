//! The results of `test` in each format.

use std::fmt::Write as _;

use serde::Serialize;

use crate::base::text::{counted, printable_lines};
use crate::findings::credentials::mask_lines;
use crate::findings::sanitize;
use crate::running::cases::CaseResult;

#[derive(Serialize)]
pub struct TestReport {
    pub ok: bool,
    passed: usize,
    failed: usize,
    files: Vec<FileResult>,
}

#[derive(Serialize)]
pub struct FileResult {
    pub path: String,
    pub cases: Vec<CaseResult>,
}

impl FileResult {
    fn failed(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| !case.failures.is_empty())
    }
}

impl TestReport {
    pub fn new(files: Vec<FileResult>) -> Self {
        let total: usize = files.iter().map(|file| file.cases.len()).sum();
        let failed = files.iter().flat_map(FileResult::failed).count();

        Self {
            ok: failed == 0,
            passed: total - failed,
            failed,
            files,
        }
    }

    pub fn text(&self) -> String {
        if self.files.is_empty() {
            return "No cases found. They go in a skill's tests/<tool>.cases.yaml.\n".to_owned();
        }

        let mut text = String::new();
        for file in &self.files {
            let path = sanitize(&file.path);
            if file.failed().next().is_none() {
                let _ = writeln!(text, "ok    {path} ({})", counted(file.cases.len(), "case"));
            }

            for case in file.failed() {
                let _ = writeln!(text, "FAIL  {path}: {}", sanitize(&case.name));
                for line in details(case).lines() {
                    let _ = writeln!(text, "      {line}");
                }
            }
        }

        let _ = writeln!(text, "{} passed, {} failed.", self.passed, self.failed);
        text
    }

    pub fn junit(&self) -> String {
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        let (tests, failures) = (self.passed + self.failed, self.failed);
        let _ = writeln!(
            xml,
            r#"<testsuites name="skill-lint" tests="{tests}" failures="{failures}">"#
        );

        for file in &self.files {
            let path = xml_text(&sanitize(&file.path));
            let (tests, failures) = (file.cases.len(), file.failed().count());
            let _ = writeln!(
                xml,
                r#"  <testsuite name="{path}" tests="{tests}" failures="{failures}">"#
            );

            for case in &file.cases {
                xml += &junit_case(&path, case);
            }
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }
}

fn junit_case(path: &str, case: &CaseResult) -> String {
    let name = xml_text(&sanitize(&case.name));
    let start = format!(r#"    <testcase classname="{path}" name="{name}""#);
    if case.failures.is_empty() {
        return format!("{start}/>\n");
    }

    let details = xml_text(&details(case));
    let message = details.lines().next().unwrap_or_default();
    format!("{start}>\n      <failure message=\"{message}\">{details}</failure>\n    </testcase>\n")
}

/// Why a case failed, and what its tool logged. It is safe to show.
fn details(case: &CaseResult) -> String {
    let mut lines = case.failures.clone();
    for line in &case.log {
        lines.push(format!("log: {line}"));
    }
    printable_lines(&mask_lines(&lines.join("\n")))
}

/// `text` must have no control characters. XML has no way to write the last two that this replaces.
fn xml_text(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
