//! The report for a person at a terminal, drawn by miette.

use std::fmt::{self, Write as _};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use crate::base::text::counted;
use crate::engine::Report;
use crate::engine::issue::Issue;
use crate::findings::Severity;
use crate::findings::sanitize;

/// More than anyone reads; the other formats list all.
const MOST_SHOWN: usize = 50;

#[derive(Clone, Copy)]
pub struct Style {
    pub has_colour: bool,
    pub shows_info: bool,
}

/// The findings without a summary.
pub fn excerpts(report: &Report, style: Style) -> String {
    let theme = if style.has_colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_context_lines(0)
        .with_wrap_lines(false);
    let mut shown: Vec<(usize, &Issue)> = report
        .issues
        .iter()
        .enumerate()
        .filter(|(_, issue)| style.shows_info || issue.severity > Severity::Info)
        .collect();
    let left_out = shown.len().saturating_sub(MOST_SHOWN);
    // What does not fit is the least severe.
    shown.sort_by_key(|(_, issue)| std::cmp::Reverse(issue.severity));
    shown.truncate(MOST_SHOWN);
    shown.sort_by_key(|(position, _)| *position);
    let mut text = String::new();
    for (_, issue) in shown {
        let _ = handler.render_report(&mut text, &Drawn(issue));
        text.push('\n');
    }
    if left_out > 0 {
        let _ = writeln!(
            text,
            "{left_out} more not shown; `--format concise` lists all."
        );
    }
    text
}

pub fn render(report: &Report, style: Style) -> String {
    let mut text = excerpts(report, style);
    if let [only] = report.skills.as_slice() {
        let _ = writeln!(
            text,
            "Targets: {} ({}).",
            only.targets.join(", "),
            only.reason
        );
    }
    text += &super::summary(report);
    if !style.shows_info && report.count(Severity::Info) > 0 {
        text += " `--show-info` shows the advice.";
    }
    let fixable = report
        .issues
        .iter()
        .filter(|issue| {
            issue.severity > Severity::Info && issue.fix.as_ref().is_some_and(|fix| fix.safe)
        })
        .count();
    if fixable > 0 {
        let _ = write!(text, " `--fix` mends {}.", counted(fixable, "finding"));
    }
    text + "\n"
}

/// Hands miette one clipped, cleaned line: it is slow on large files, and passes escapes through.
#[derive(Debug)]
struct Drawn<'a>(&'a Issue);

impl fmt::Display for Drawn<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.location.excerpt {
            Some(_) => formatter.write_str(&self.0.message),
            None => write!(formatter, "{}: {}", self.0.place(), self.0.message),
        }
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(format!("{}[{}]", self.0.severity, self.0.rule)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.0.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Info => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.0.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0
            .location
            .excerpt
            .as_ref()
            .map(|_| self as &dyn SourceCode)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(
            self.0.location.excerpt.as_ref()?.marked.range(),
        ))))
    }
}

impl SourceCode for Drawn<'_> {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (excerpt, region) = self
            .0
            .location
            .excerpt
            .as_ref()
            .zip(self.0.location.region)
            .ok_or(MietteError::OutOfBounds)?;
        let whole = SourceSpan::from(0..excerpt.text.len());
        Ok(Box::new(MietteSpanContents::new_named(
            sanitize(&self.0.path),
            excerpt.text.as_bytes(),
            whole,
            region.start.line - 1,
            region.start.column - 1,
            1,
        )))
    }
}
