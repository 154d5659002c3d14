//! The report for a person at a terminal, drawn by miette.

use std::cmp::Reverse;
use std::fmt::{self, Write as _};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use crate::base::text::counted;
use crate::engine::Report;
use crate::engine::issue::Issue;
use crate::findings::{Severity, sanitize};

/// More than anyone reads; the other formats list all.
const MAX_SHOWN: usize = 50;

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

    let fixable = report
        .issues
        .iter()
        .filter(|issue| issue.severity > Severity::Info && issue.has_safe_fix())
        .count();
    if fixable > 0 {
        let _ = write!(text, " `--fix` mends {}.", counted(fixable, "finding"));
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
    for issue in most_severe(&issues, MAX_SHOWN) {
        let _ = handler.render_report(&mut text, &IssueDiagnostic { issue });
        text.push('\n');
    }

    let left_out = issues.len().saturating_sub(MAX_SHOWN);
    if left_out > 0 {
        let _ = writeln!(
            text,
            "{left_out} more not shown; `--format concise` lists all."
        );
    }
    text
}

/// The `count` most severe issues, in their given order.
fn most_severe<'a>(issues: &[&'a Issue], count: usize) -> Vec<&'a Issue> {
    let mut indexes: Vec<usize> = (0..issues.len()).collect();
    indexes.sort_by_key(|&index| Reverse(issues[index].severity));
    indexes.truncate(count);

    indexes.sort_unstable();
    indexes.into_iter().map(|index| issues[index]).collect()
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
