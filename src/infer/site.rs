//! A place in a script, and the errors that point at one.

use swc_common::Spanned;

use crate::base::limits;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::parse::script::Script;

/// Evaluation is exact or stops with a problem.
pub type Exact<T> = Result<T, Box<Problem>>;

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub script: &'a Script,
    pub span: Span,
}

impl<'a> Site<'a> {
    pub fn of(script: &'a Script, node: &impl Spanned) -> Self {
        Self {
            script,
            span: script.locate(node),
        }
    }

    pub fn problem(self, kind: ProblemKind, message: impl Into<String>) -> Problem {
        Problem::new(kind, &self.script.path, self.span, message)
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
        let message = format!(
            "{} is no known tag, so it has no effect.",
            quoted(&format!("@{written}"))
        );
        self.tag_warning(message, &format!("Did you mean `@{meant}`?"))
    }

    /// The source text here, as a message shows it.
    pub fn quoted(self) -> String {
        quoted(
            self.script
                .text
                .get(self.span.range())
                .unwrap_or_default()
                .lines()
                .next()
                .unwrap_or_default(),
        )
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
        if self.steps > limits::EVALUATION_STEPS {
            return Err(past_limit(
                site,
                &format!(
                    "takes more than {} steps to work out",
                    limits::EVALUATION_STEPS
                ),
            ));
        }
        Ok(())
    }

    /// Each `descend` that succeeds needs its `ascend`.
    pub fn descend(&mut self, site: Site<'_>) -> Exact<()> {
        self.spend(1, site)?;
        if self.depth >= limits::EVALUATION_DEPTH {
            return Err(past_limit(
                site,
                &format!(
                    "never ends, or is nested more than {} deep",
                    limits::EVALUATION_DEPTH
                ),
            ));
        }
        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }
}

pub fn past_limit(site: Site<'_>, problem: &str) -> Box<Problem> {
    Box::new(
        site.problem(
            ProblemKind::LimitExceeded,
            format!("{} {problem}.", site.quoted()),
        )
        .help("Simplify it, or write the schema out as `export const inputSchema`."),
    )
}

/// Turns a failure into `None`, unless the budget is spent.
pub fn attempt<T>(result: Exact<T>) -> Exact<Option<T>> {
    match result {
        Err(problem) if problem.kind != ProblemKind::LimitExceeded => Ok(None),
        other => other.map(Some),
    }
}
