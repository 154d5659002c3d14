//! Runs stored cases.

mod judge;
mod record;

use serde::Serialize;
use serde_json::{Map, Value};

pub use self::record::record;
use super::{Caller, Outcome, Runner};
use crate::findings::quoted;
use crate::packing::ready::ReadySkill;
use crate::skill::cases::{Case, CaseFile, Confirm, Expectation};

/// Of what a tool logs in one case.
const MOST_LOG_LINES: usize = 100;

#[derive(Serialize)]
pub struct CaseResult {
    pub name: String,
    /// Each way in which the outcome is not the expected one. Each may have several lines.
    pub failures: Vec<String>,
    pub log: Vec<String>,
    /// What the case would have to expect to pass. `None` if it passed, or if the tool gave no result.
    #[serde(skip)]
    pub actual: Option<Expectation>,
}

impl CaseResult {
    /// For a case that was not run.
    pub fn failed(name: &str, cause: &str) -> Self {
        Self {
            name: name.to_owned(),
            failures: vec![cause.to_owned()],
            log: Vec::new(),
            actual: None,
        }
    }
}

/// One result for each case of `file`, in order.
pub fn run_file(
    runner: &mut Runner,
    skill: &ReadySkill,
    file: &CaseFile,
) -> anyhow::Result<Vec<CaseResult>> {
    let mut results = Vec::new();

    for case in &file.cases {
        let mut caller = CaseCaller {
            case,
            questions: 0,
            log: Vec::new(),
        };
        let outcome = match skill.tool(&file.tool) {
            Some(tool) => runner
                .call(skill, tool, &case.input, &mut caller)?
                .held_to_promise(tool),
            None => Outcome::Failed(format!("The skill has no tool {}.", quoted(&file.tool))),
        };

        let failures = judge::failures(&case.expect, &outcome);
        let mut actual = None;
        if !failures.is_empty() {
            actual = judge::expectation_for(&outcome, &case.expect);
        }
        results.push(CaseResult {
            name: case.name.clone(),
            failures,
            log: caller.log,
            actual,
        });
    }
    Ok(results)
}

struct CaseCaller<'c> {
    case: &'c Case,
    questions: usize,
    log: Vec<String>,
}

impl Caller for CaseCaller<'_> {
    fn confirm(&mut self, _message: &str) -> bool {
        self.questions += 1;
        match &self.case.confirm {
            Confirm::Always(answer) => *answer,
            Confirm::InTurn(answers) => answers.get(self.questions - 1) == Some(&true),
        }
    }

    fn log(&mut self, text: &str) {
        if self.log.len() < MOST_LOG_LINES {
            self.log.push(text.to_owned());
        }
    }

    fn data(&self) -> Option<&Map<String, Value>> {
        self.case.data.as_ref()
    }
}
