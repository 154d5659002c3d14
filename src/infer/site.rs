//! A place in a script, the problems that point at one, and the budget that bounds an evaluation.

use swc_common::Spanned;

use super::problem::{Problem, ProblemKind};
use crate::base::limits::{EVALUATION_DEPTH, EVALUATION_STEPS};
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::Script;

/// Evaluation never guesses: it gives the exact result or stops with a problem.
pub type Exact<T> = Result<T, Box<Problem>>;

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub script: &'a Script,
    pub span: Span,
}

impl<'a> Site<'a> {
    pub fn new(script: &'a Script, span: Span) -> Self {
        Self { script, span }
    }

    pub fn of(script: &'a Script, node: &impl Spanned) -> Self {
        Self::new(script, script.locate(node))
    }

    pub fn problem(self, kind: ProblemKind, message: impl Into<String>) -> Problem {
        Problem::new(kind, &self.script.path, self.span, message)
    }

    /// A problem that stops the evaluation.
    pub fn error(self, kind: ProblemKind, message: impl Into<String>, help: &str) -> Box<Problem> {
        Box::new(self.problem(kind, message).help(help))
    }

    pub fn finding(self, rule: Rule, message: impl Into<String>) -> Finding {
        Finding::new(rule, &self.script.path, self.span, message)
    }

    /// The warning for a doc tag that the schema does not follow.
    pub fn tag_warning(self, message: String, help: &str) -> Problem {
        self.problem(ProblemKind::InvalidSchema, message)
            .help(help)
            .severity(Severity::Warning)
    }

    pub fn misspelt_tag(self, written: &str, meant: &str) -> Problem {
        let tag = quoted(&format!("@{written}"));
        let message = format!("{tag} is no known tag, so it has no effect.");
        self.tag_warning(message, &format!("Did you mean `@{meant}`?"))
    }

    /// The first line of the source text here, as a message shows it.
    pub fn quoted(self) -> String {
        let source = self.script.text.get(self.span.range()).unwrap_or_default();
        quoted(source.lines().next().unwrap_or_default())
    }
}

/// Bounds the work and the recursion of one evaluation.
#[derive(Default)]
pub struct Budget {
    steps: usize,
    depth: usize,
}

impl Budget {
    pub fn spend(&mut self, steps: usize, site: Site<'_>) -> Exact<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > EVALUATION_STEPS {
            let excess = format!("takes more than {EVALUATION_STEPS} steps to work out");
            return Err(past_limit(site, &excess));
        }
        Ok(())
    }

    /// Enters one level of recursion. Each `descend` that succeeds needs its `ascend`.
    pub fn descend(&mut self, site: Site<'_>) -> Exact<()> {
        self.spend(1, site)?;
        if self.depth >= EVALUATION_DEPTH {
            let excess = format!("never ends, or is nested more than {EVALUATION_DEPTH} deep");
            return Err(past_limit(site, &excess));
        }

        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }
}

/// The error for code that is past a limit. `excess` says what the code does, as in "is longer than 10 bytes".
pub fn past_limit(site: Site<'_>, excess: &str) -> Box<Problem> {
    site.error(
        ProblemKind::LimitExceeded,
        format!("{} {excess}.", site.quoted()),
        "Simplify it, or write the schema out as `export const inputSchema`.",
    )
}

/// Turns a failure into `None`. A passed limit stays an error, since it must end the whole evaluation.
pub fn attempt<T>(result: Exact<T>) -> Exact<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(problem) if problem.kind == ProblemKind::LimitExceeded => Err(problem),
        Err(_) => Ok(None),
    }
}
