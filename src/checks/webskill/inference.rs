//! Reports what inference found while it worked out each tool.

use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::infer::problem::{Problem, ProblemKind};
use crate::skill::Skill;

/// One pass, `Tool::analyze`, serves all the rules in `rule_of`.
pub fn inference(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for tool in &skill.tools {
        findings.extend(tool.problems.iter().cloned().map(Finding::from));
    }
}

fn rule_of(kind: ProblemKind) -> Rule {
    match kind {
        ProblemKind::MissingRunExport => Rule::MissingRunExport,
        ProblemKind::RunNotFunction => Rule::RunNotFunction,
        ProblemKind::MissingInputSchema => Rule::MissingInputSchema,
        ProblemKind::UnsupportedType => Rule::UnsupportedType,
        ProblemKind::DateInput => Rule::DateInput,
        ProblemKind::DynamicValue => Rule::DynamicValue,
        ProblemKind::InvalidSchema => Rule::InvalidSchema,
        ProblemKind::InvalidDefault => Rule::InvalidDefault,
        ProblemKind::LimitExceeded => Rule::LimitExceeded,
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let rule = rule_of(problem.kind);
        let finding = Self::new(rule, &problem.path, problem.span, problem.to_string());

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
