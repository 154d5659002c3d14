//! A tag in the shape of `@param {type} [name=default] description`.

use super::{bracketed, outside_strings};

#[derive(Debug, Default)]
pub struct Field<'a> {
    /// The type, as it is written between the braces.
    pub kind: Option<&'a str>,
    pub name: &'a str,
    pub is_optional: bool,
    pub default: Option<&'a str>,
    pub description: &'a str,
}

/// One key of a name such as `input.items[].sku`.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub key: &'a str,
    /// The number of `[]` after it.
    pub dimensions: usize,
}

impl<'a> Field<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut kind, rest) = bracketed(text, '{', '}');
        let (in_brackets, rest) = bracketed(rest, '[', ']');
        let (declaration, mut rest) = match in_brackets {
            Some(inside) => (inside, rest),
            None => first_word(rest),
        };

        // The type may follow the name, as in `@param input.city {string}`. `{@link …}` is no type.
        if kind.is_none() && !rest.trim_start().starts_with("{@") {
            (kind, rest) = bracketed(rest, '{', '}');
        }
        let kind = kind.map(str::trim);

        let (name, default) = declaration.split_once('=').unwrap_or((declaration, ""));
        let name = without_punctuation(name);
        let default = default.trim();

        // `[name]`, `name=1`, `name?` and `{type=}`
        let is_optional = in_brackets.is_some()
            || declaration.contains('=')
            || name.ends_with('?')
            || kind.is_some_and(|kind| kind.ends_with('='));

        Self {
            kind,
            name: name.trim_end_matches('?'),
            is_optional,
            default: (!default.is_empty()).then_some(default),
            description: without_dash(rest),
        }
    }

    /// The keys in its name, or `None` if the name is in no known form.
    pub fn steps(&self) -> Option<Vec<Step<'a>>> {
        let mut steps: Vec<Step<'a>> = Vec::new();
        let mut rest = self.name.trim_start_matches("...");

        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix("[]").or_else(|| rest.strip_prefix(".[]")) {
                steps.last_mut()?.dimensions += 1;
                rest = after;
                continue;
            }

            let (key, after) = if steps.is_empty() {
                leading_key(rest)?
            } else {
                member_key(rest)?
            };
            steps.push(Step { key, dimensions: 0 });
            rest = after;
        }

        if steps.is_empty() { None } else { Some(steps) }
    }

    /// Whether it has a name without dots and the type of a primitive, a literal or an array.
    /// Neither the input of a tool nor its context is like that.
    pub fn is_plain_value(&self) -> bool {
        const PLAIN_STARTS: [&str; 6] = ["string", "number", "boolean", "array", "'", "\""];

        let Some(written) = self.kind else {
            return false;
        };
        let written = written.trim_start_matches(['?', '!', '(']).to_lowercase();
        let is_plain_type =
            written.ends_with("[]") || PLAIN_STARTS.iter().any(|start| written.starts_with(start));

        is_plain_type && !self.name.contains('.')
    }

    /// Whether its description starts with `Optional.`, or has `(optional)`.
    pub fn is_called_optional(&self) -> bool {
        const MARKS: [&str; 3] = ["(optional)", "(optional,", "[optional]"];

        let description = self.description.to_lowercase();
        if MARKS.iter().any(|mark| description.contains(mark)) {
            return true;
        }

        // In `Optional extras to order`, the word is not about the field.
        let Some(rest) = description.strip_prefix("optional") else {
            return false;
        };
        let rest = rest.trim_start();
        rest.is_empty() || rest.starts_with(['.', ',', ':', ';', '-'])
    }
}

/// The name in `city:` or `` `city` ``.
fn without_punctuation(name: &str) -> &str {
    name.trim()
        .trim_end_matches([':', ',', '.', ';', '-'])
        .trim_matches('`')
}

/// Splits `text` at the first space that is in no quotes.
fn first_word(text: &str) -> (&str, &str) {
    let space = outside_strings(text).find(|(_, character)| character.is_whitespace());
    text.split_at(space.map_or(text.len(), |(offset, _)| offset))
}

/// The key of `.key`, `?.key` or `['key']` at the start of `text`, and what follows it.
fn member_key(text: &str) -> Option<(&str, &str)> {
    if let Some(inside) = text.strip_prefix('[') {
        let (key, rest) = quoted_key(inside)?;
        return Some((key, rest.strip_prefix(']')?));
    }

    let after_dot = text.trim_start_matches('?').strip_prefix('.')?;
    leading_key(after_dot)
}

/// The key that `text` starts with, with or without quotes, and what follows it.
fn leading_key(text: &str) -> Option<(&str, &str)> {
    let is_in_key =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '-' | '@');

    let key_length = text.len() - text.trim_start_matches(is_in_key).len();
    if key_length == 0 {
        return quoted_key(text);
    }
    Some(text.split_at(key_length))
}

fn quoted_key(text: &str) -> Option<(&str, &str)> {
    match text.chars().next()? {
        quote @ ('"' | '\'') => text[1..].split_once(quote),
        _ => None,
    }
}

/// A description without the dash that sets it off. In `-1 means all`, the dash is a sign.
fn without_dash(text: &str) -> &str {
    let text = text.trim();
    match text.strip_prefix(['-', '–', '—', ':']) {
        Some(after) if !after.starts_with(|next: char| next.is_ascii_digit() || next == '-') => {
            after.trim_start()
        }
        _ => text,
    }
}
