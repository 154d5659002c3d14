//! Reports what inference found while it worked out each tool.

use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::infer::problem::{Problem, ProblemKind};

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let rule = match problem.kind {
            ProblemKind::MissingRunExport => Rule::MissingRunExport,
            ProblemKind::RunNotFunction => Rule::RunNotFunction,
            ProblemKind::MissingInputSchema => Rule::MissingInputSchema,
            ProblemKind::UnsupportedType => Rule::UnsupportedType,
            ProblemKind::DateInput => Rule::DateInput,
            ProblemKind::DynamicValue => Rule::DynamicValue,
            ProblemKind::InvalidSchema => Rule::InvalidSchema,
            ProblemKind::InvalidDefault => Rule::InvalidDefault,
            ProblemKind::LimitExceeded => Rule::LimitExceeded,
        };

        let finding = Self::new(rule, &problem.path, problem.span, problem.message);
        Self {
            help: problem.help,
            fix: problem.fix,
            ..finding.severity(problem.severity)
        }
    }
}

impl From<Box<Problem>> for Box<Finding> {
    fn from(problem: Box<Problem>) -> Self {
        Self::new(Finding::from(*problem))
    }
}
