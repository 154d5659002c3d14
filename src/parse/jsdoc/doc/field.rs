//! A tag in the shape of `@param {type} [name=default] description`.

use super::{bracketed, outside_strings};

#[derive(Debug, Default)]
pub struct Field<'a> {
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
        let (name, default) = match declaration.split_once('=') {
            Some((name, default)) => (
                name,
                Some(default.trim()).filter(|default| !default.is_empty()),
            ),
            None => (declaration, None),
        };

        // `@param input.city {string}`
        if kind.is_none() && !rest.trim_start().starts_with("{@") {
            (kind, rest) = bracketed(rest, '{', '}');
        }
        let kind = kind.map(str::trim);

        let name = name
            .trim()
            .trim_end_matches([':', ',', '.', ';', '-'])
            .trim_matches('`');
        let is_optional = in_brackets.is_some()
            || declaration.contains('=')
            || name.ends_with('?')
            || kind.is_some_and(|kind| kind.ends_with('='));

        Self {
            kind,
            name: name.trim_end_matches('?'),
            is_optional,
            default,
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
            } else if let Some(inside) = rest.strip_prefix('[') {
                let (key, after) = quoted_key(inside)?;
                (key, after.strip_prefix(']')?)
            } else {
                leading_key(rest.trim_start_matches('?').strip_prefix('.')?)?
            };
            steps.push(Step { key, dimensions: 0 });
            rest = after;
        }

        if steps.is_empty() { None } else { Some(steps) }
    }

    /// Whether it has a name without dots and the type of a primitive, a literal or an array.
    /// Neither the input of a tool nor its context is like that.
    pub fn is_plain_value(&self) -> bool {
        let kind = self
            .kind
            .unwrap_or_default()
            .trim_start_matches(['?', '!', '('])
            .to_lowercase();
        let starts = ["string", "number", "boolean", "array", "'", "\""];

        !self.name.contains('.')
            && (kind.ends_with("[]") || starts.iter().any(|start| kind.starts_with(start)))
    }

    /// Whether its description starts with `Optional.`, or has `(optional)`.
    pub fn is_called_optional(&self) -> bool {
        let description = self.description.to_lowercase();
        let after_word = description.strip_prefix("optional").map(str::trim_start);

        description.contains("(optional)")
            || description.contains("(optional,")
            || description.contains("[optional]")
            || after_word
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ',', ':', ';', '-']))
    }
}

/// Splits `text` at the first space that is in no quotes.
fn first_word(text: &str) -> (&str, &str) {
    let space = outside_strings(text).find(|(_, character)| character.is_whitespace());
    text.split_at(space.map_or(text.len(), |(at, _)| at))
}

fn leading_key(text: &str) -> Option<(&str, &str)> {
    let is_in_key =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '-' | '@');
    match text
        .find(|character| !is_in_key(character))
        .unwrap_or(text.len())
    {
        0 => quoted_key(text),
        end => Some(text.split_at(end)),
    }
}

fn quoted_key(text: &str) -> Option<(&str, &str)> {
    let quote = text
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))?;
    text[1..].split_once(quote)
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
