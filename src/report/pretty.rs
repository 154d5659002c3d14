//! The report for a person at a terminal, drawn by miette.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write as _};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::{counted, listed};
use crate::engine::Report;
use crate::engine::issue::Issue;
use crate::findings::rules::Rule;
use crate::findings::{Severity, sanitize};

/// More than anyone reads; the other formats list all.
const MAX_SHOWN: usize = 50;
/// Findings of one rule in one skill that are shown before any further ones.
const REPEATS_SHOWN_FIRST: usize = 3;

#[derive(Clone, Copy)]
pub struct Style {
    pub has_colour: bool,
    pub shows_info: bool,
}

/// The findings, then a summary with hints on what to do next.
pub fn render(report: &Report, style: Style) -> String {
    let mut text = excerpts(report, style);

    if let [skill] = report.skills.as_slice() {
        let targets = skill.targets.join(", ");
        let _ = writeln!(text, "Targets: {targets} ({}).", skill.reason);
    }

    text += &super::summary(report);
    if !style.shows_info && report.count(Severity::Info) > 0 {
        text += " `--show-info` shows the advice.";
    }

    let serious = report
        .issues
        .iter()
        .filter(|issue| issue.severity > Severity::Info);
    let (safe, guessed): (Vec<&Issue>, Vec<&Issue>) = serious
        .filter(|issue| issue.fix.is_some())
        .partition(|issue| issue.has_safe_fix());
    if !safe.is_empty() {
        let _ = write!(text, " `--fix` mends {}.", counted(safe.len(), "finding"));
    }
    if !guessed.is_empty() {
        let count = counted(
            guessed.len(),
            if safe.is_empty() { "finding" } else { "other" },
        );
        let _ = write!(
            text,
            " `--unsafe-fixes` would mend {count}: {}.",
            by_rule(&guessed)
        );
    }
    text + "\n"
}

/// The findings without a summary.
pub fn excerpts(report: &Report, style: Style) -> String {
    let issues: Vec<&Issue> = report
        .issues
        .iter()
        .filter(|issue| style.shows_info || issue.severity > Severity::Info)
        .collect();

    let handler = miette_handler(style);
    let mut text = String::new();
    let (shown, left_out) = choose(&issues, MAX_SHOWN);
    for issue in shown {
        let _ = handler.render_report(&mut text, &IssueDiagnostic { issue });
        text.push('\n');
    }

    if !left_out.is_empty() {
        let _ = writeln!(
            text,
            "{} more not shown; `--format concise` lists all. They are {}.",
            left_out.len(),
            by_rule(&left_out)
        );
    }
    text
}

/// The `count` issues to show and the others, each in their given order.
///
/// One of each rule comes first, and a cause that a skill repeats comes last. In between, the most severe come first,
/// and the skills take turns.
fn choose<'a>(issues: &[&'a Issue], count: usize) -> (Vec<&'a Issue>, Vec<&'a Issue>) {
    let mut by_severity: Vec<usize> = (0..issues.len()).collect();
    by_severity.sort_by_key(|&index| Reverse(issues[index].severity));

    let mut rules = FxHashSet::default();
    let mut per_skill: FxHashMap<&str, usize> = FxHashMap::default();
    let mut per_cause: FxHashMap<(&str, Rule), usize> = FxHashMap::default();
    let mut ranked = Vec::new();
    for index in by_severity {
        let issue = issues[index];
        let is_known_rule = !rules.insert(issue.rule);
        let repeats = per_cause.entry((&issue.root, issue.rule)).or_default();
        let turn = per_skill.entry(&issue.root).or_default();

        ranked.push((
            is_known_rule,
            *repeats >= REPEATS_SHOWN_FIRST,
            Reverse(issue.severity),
            *turn,
            index,
        ));
        *repeats += 1;
        *turn += 1;
    }
    ranked.sort_unstable();

    let mut shown: Vec<usize> = ranked.into_iter().map(|(.., index)| index).collect();
    let left_out = shown.split_off(count.min(shown.len()));
    shown.sort_unstable();
    let picked = |indexes: Vec<usize>| indexes.into_iter().map(|index| issues[index]).collect();
    (picked(shown), picked(left_out))
}

/// "3 missing-file and 1 dead-anchor", with the most frequent first.
fn by_rule(issues: &[&Issue]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for issue in issues {
        *counts.entry(issue.rule.code()).or_default() += 1;
    }

    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    listed(
        counts.iter().map(|(code, count)| format!("{count} {code}")),
        "and",
    )
}

fn miette_handler(style: Style) -> GraphicalReportHandler {
    let theme = if style.has_colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };

    GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_context_lines(0)
        .with_wrap_lines(false)
}

/// An issue as miette sees it.
///
/// Its source code is only the issue's excerpt, because miette is slow on large files and passes
/// terminal escapes through.
#[derive(Debug)]
struct IssueDiagnostic<'a> {
    issue: &'a Issue,
}

impl fmt::Display for IssueDiagnostic<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // miette names the file only above an excerpt.
        if self.issue.location.excerpt.is_none() {
            write!(formatter, "{}: ", self.issue.place())?;
        }
        formatter.write_str(&self.issue.message)
    }
}

impl std::error::Error for IssueDiagnostic<'_> {}

impl miette::Diagnostic for IssueDiagnostic<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let code = format!("{}[{}]", self.issue.severity, self.issue.rule);
        Some(Box::new(code))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.issue.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Info => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let help = self.issue.help.as_ref()?;
        Some(Box::new(help))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        if self.issue.location.excerpt.is_some() {
            Some(self)
        } else {
            None
        }
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let excerpt = self.issue.location.excerpt.as_ref()?;
        let underline = LabeledSpan::underline(excerpt.marked.range());
        Some(Box::new(std::iter::once(underline)))
    }
}

impl SourceCode for IssueDiagnostic<'_> {
    /// Gives the whole excerpt, whichever part is asked for.
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let location = &self.issue.location;
        let (Some(excerpt), Some(region)) = (&location.excerpt, location.region) else {
            return Err(MietteError::OutOfBounds);
        };

        // miette counts from 0.
        let line = region.start.line - 1;
        let column = region.start.column - 1;
        let line_count = 1;

        Ok(Box::new(MietteSpanContents::new_named(
            sanitize(&self.issue.path),
            excerpt.text.as_bytes(),
            SourceSpan::from(0..excerpt.text.len()),
            line,
            column,
            line_count,
        )))
    }
}
