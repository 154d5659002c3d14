//! `skill-lint explain`.

use super::{Outcome, output};
use crate::findings::rules::Rule;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's code
    code: Option<Rule>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let line = |rule: &Rule| {
        format!(
            "{rule:<26}{:<9}{}\n",
            rule.severity().to_string(),
            rule.summary()
        )
    };
    output::result(arguments.code.map_or_else(
        || Rule::ALL.iter().map(line).collect(),
        |rule| rule.page().to_owned(),
    ))?;
    Ok(true)
}
