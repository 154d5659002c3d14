//! The names of tools and fields that each API takes.

use rustc_hash::FxHashSet;

use super::Api;

const LONGEST_ANTHROPIC_FIELD: usize = 64;

/// Why an API refuses the name of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameFault {
    Character(char),
    LongerThan(usize),
    FirstCharacter(char),
}

pub fn name_fault(api: Api, name: &str) -> Option<NameFault> {
    if let Some(character) = name.chars().find(|&each| !takes_character(api, each)) {
        return Some(NameFault::Character(character));
    }
    if name.len() > longest_name(api) {
        return Some(NameFault::LongerThan(longest_name(api)));
    }

    let first = name.chars().next()?;
    (!takes_first_character(api, first)).then_some(NameFault::FirstCharacter(first))
}

/// Whether Anthropic takes `name` for a field at the top level of an input.
pub fn is_anthropic_field(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    (1..=LONGEST_ANTHROPIC_FIELD).contains(&name.len()) && name.bytes().all(is_allowed)
}

/// A distinct name that `api` takes for each of `names`. One that it takes already is kept.
pub(super) fn accepted_names(api: Api, names: &[&str]) -> Vec<String> {
    let mut taken: FxHashSet<String> = names.iter().map(|&name| name.to_owned()).collect();

    let mut accepted = Vec::new();
    for &name in names {
        if name_fault(api, name).is_none() {
            accepted.push(name.to_owned());
            continue;
        }

        let mut candidate = respelt(api, name, "");
        let mut number = 1;
        while !taken.insert(candidate.clone()) {
            number += 1;
            candidate = respelt(api, name, &format!("_{number}"));
        }
        accepted.push(candidate);
    }
    accepted
}

fn respelt(api: Api, name: &str, suffix: &str) -> String {
    let mut respelt = name.replace(|character| !takes_character(api, character), "_");
    if !respelt.starts_with(|first| takes_first_character(api, first)) {
        respelt.insert(0, '_');
    }

    respelt.truncate(longest_name(api) - suffix.len());
    respelt + suffix
}

fn longest_name(api: Api) -> usize {
    match api {
        Api::OpenAi | Api::OpenAiStrict => 64,
        Api::Anthropic | Api::Gemini => 128,
    }
}

fn takes_character(api: Api, character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character, '_' | '-')
        || (api == Api::Gemini && matches!(character, '.' | ':'))
}

fn takes_first_character(api: Api, character: char) -> bool {
    api != Api::Gemini || character.is_ascii_alphabetic() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_is_never_that_of_another_tool() {
        let names = accepted_names(Api::OpenAi, &["s__a.b", "s__a_b", "s__a b"]);
        assert_eq!(names, ["s__a_b_2", "s__a_b", "s__a_b_3"]);
    }

    #[test]
    fn long_names_stay_distinct() {
        let start = "a".repeat(64);
        let names = accepted_names(Api::OpenAi, &[&format!("{start}x"), &format!("{start}y")]);
        assert_eq!(names, [start.clone(), format!("{}_2", &start[..62])]);
    }
}
