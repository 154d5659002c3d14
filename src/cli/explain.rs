//! `skill-lint explain`.

use super::{Outcome, output};
use crate::findings::rules::Rule;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's code
    code: Option<Rule>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    match arguments.code {
        Some(rule) => output::result(rule.page())?,
        None => output::result(list_of_rules())?,
    }
    Ok(true)
}

fn list_of_rules() -> String {
    let mut lines = String::new();
    for rule in Rule::ALL {
        let severity = rule.severity().to_string();
        lines += &format!("{rule:<26}{severity:<9}{}\n", rule.summary());
    }
    lines
}
