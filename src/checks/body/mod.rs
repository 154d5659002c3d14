//! The Markdown body of `SKILL.md`, and the pages that it leads to.

mod argument_placeholder;
mod body_over_budget;
mod empty_body;
mod failing_inline_command;
mod inline_command;
mod invalid_json_argument;
mod unclosed_fence;
mod unexpanded_variable;

use super::Check;

pub const CHECKS: &[Check] = &[
    body_over_budget::body_over_budget,
    empty_body::empty_body,
    unclosed_fence::unclosed_fence,
    invalid_json_argument::invalid_json_argument,
    inline_command::inline_command,
    failing_inline_command::failing_inline_command,
    argument_placeholder::argument_placeholder,
    unexpanded_variable::unexpanded_variable,
];

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
