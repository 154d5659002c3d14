//! A `$1` in the body of a skill that takes no arguments. Some hosts replace it all the same.

use super::is_word_character;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::Situation;
use crate::skill::{Skill, SkillFile};

const HELP: &str = "For a literal dollar sign write `\\$`, or move the text into a script or a \
                    reference page. For an argument, add `argument-hint`.";

pub fn argument_placeholder(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    if takes_arguments(file) {
        return;
    }

    // One finding is enough. A plain `$1` goes first, since more hosts replace it than a price.
    for situation in [Situation::ArgumentPlaceholder, Situation::PriceAsArgument] {
        let Some(span) = first_placeholder(file, situation) else {
            continue;
        };
        let verdict = skill.targets.on(situation);
        if verdict.severity.is_none() {
            continue;
        }

        let message = format!(
            "{} stands for an argument when the skill is invoked with one, though nothing else \
             shows that it takes any.",
            quoted(&file.text[span.range()])
        );
        findings.push(
            Finding::new(Rule::ArgumentPlaceholder, file.path, span, message)
                .help(HELP)
                .verdict(verdict),
        );
        return;
    }
}

fn takes_arguments(file: &SkillFile<'_>) -> bool {
    file.header.get("argument-hint").is_some()
        || file.header.get("arguments").is_some()
        || file.text.contains("$ARGUMENTS")
}

fn first_placeholder(file: &SkillFile<'_>, situation: Situation) -> Option<Span> {
    let body_start = file.header.body;
    let dollar_sign = memchr::memchr_iter(b'$', &file.text.as_bytes()[body_start..])
        .map(|offset| body_start + offset)
        .find(|&offset| classify(file.text, offset) == Some(situation))?;
    Some(Span::at(dollar_sign, "$1".len()))
}

/// What the `$` at `offset` starts, if it is not escaped and exactly one digit follows it.
fn classify(text: &str, offset: usize) -> Option<Situation> {
    let is_digit = |character: char| character.is_ascii_digit();
    let before = &text[..offset];
    let after_digit = text[offset + 1..].strip_prefix(is_digit)?;
    if before.ends_with('\\') || after_digit.starts_with(is_digit) {
        return None;
    }

    // `$1.50`, `$1,000`, `$5k` and `US$5` are prices.
    let has_more_digits = after_digit
        .strip_prefix(['.', ','])
        .is_some_and(|rest| rest.starts_with(is_digit));
    let is_inside_word =
        before.ends_with(is_word_character) || after_digit.starts_with(is_word_character);

    if has_more_digits || is_inside_word {
        Some(Situation::PriceAsArgument)
    } else {
        Some(Situation::ArgumentPlaceholder)
    }
}
