//! The checks: plain functions from a skill's facts to findings. The engine decides what is reported.

mod body;
mod cuts;
mod extension;
mod fences;
mod fields;
mod files;
mod keys;
mod location;
mod node;
mod openai_yaml;
mod openclaw;
mod provided;
mod references;
mod results;
mod safety;
mod scripts;
mod shell_json;
mod spelling;
mod substitutions;
mod tool_inputs;
mod tool_names;
mod worker;

use crate::diagnostic::Finding;
use crate::skill::Skill;

type Check = fn(&Skill<'_>, &mut Vec<Finding>);

const CHECKS: &[Check] = &[
    files::unreadable_entries,
    files::encoding,
    files::file_name,
    files::host_limits,
    location::folder,
    location::links,
    fences::fences,
    fences::syntax,
    fields::name,
    fields::description,
    fields::lengths,
    cuts::cut_values,
    keys::unknown_keys,
    keys::value_types,
    keys::metadata,
    openclaw::metadata,
    openai_yaml::openai_yaml,
    body::budget,
    body::unclosed_fences,
    shell_json::json_arguments,
    substitutions::inline_commands,
    substitutions::argument_placeholders,
    substitutions::path_variables,
    references::targets,
    references::anchors,
    references::link_texts,
    references::reach,
    scripts::loading,
    node::scripts,
    scripts::launching,
    tool_names::scripts,
    tool_names::mentions,
    tool_inputs::contract,
    tool_inputs::drift,
    tool_inputs::undeclared_fields,
    results::results,
    worker::worker,
    extension::extension,
    safety::text,
];

pub fn run(skill: &Skill<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in CHECKS {
        check(skill, &mut findings);
    }
    findings
}

pub use fields::{is_valid_name, yaml_word};
pub use files::{over_limit, unreadable_entries};
pub use keys::loose_boolean;
pub use scripts::syntax_errors;
pub use worker::context_files;
