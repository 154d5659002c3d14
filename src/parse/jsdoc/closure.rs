//! Rewrites the Closure spellings of a JSDoc type into TypeScript.

use super::doc::{bracketed, outside_strings};

/// `written` in TypeScript, and whether a closing `=` marks it as optional.
pub fn to_typescript(written: &str) -> (String, bool) {
    let (written, is_optional) = written
        .strip_suffix('=')
        .map_or((written, false), |rest| (rest, true));
    let mut result = String::with_capacity(written.len());
    let mut copied = 0;
    let mut brackets: Vec<char> = Vec::new();
    for (at, character) in outside_strings(written) {
        if at < copied {
            continue;
        }
        let (before, after) = (
            written[..at].trim_end(),
            written[at + character.len_utf8()..].trim_start(),
        );
        let starts_type = before.is_empty()
            || before.ends_with(['(', '<', ',', ':', '|', '&', '['])
            || before.ends_with("=>");
        let ends_type = after.is_empty() || after.starts_with([',', ')', '>', '}', '|', ';', ']']);
        let starts_word = |word: &str| {
            written[at..].starts_with(word)
                && (written[..at].ends_with("...")
                    || !written[..at].ends_with(|last: char| {
                        last.is_alphanumeric() || matches!(last, '_' | '$' | '.')
                    }))
        };
        let (length, replacement) = match character {
            '(' | '[' | '{' => {
                brackets.push(character);
                continue;
            }
            ')' | ']' | '}' => {
                brackets.pop();
                continue;
            }
            'f' if starts_word("function")
                && let Some((length, signature)) = function_type(&written[at..]) =>
            {
                result.extend([&written[copied..at], &signature]);
                copied = at + length;
                continue;
            }
            '*' => (1, "any"),
            '?' if starts_type && ends_type => (1, "any"),
            '?' if starts_type => (1, "null | "),
            '?' if ends_type && brackets.last() != Some(&'[') => (1, " | null"),
            '!' => (1, ""),
            '.' if after.starts_with('<') => (1, ""),
            'O' if starts_word("Object.<") || starts_word("Object<") => ("Object".len(), "Record"),
            'o' if starts_word("object.<") || starts_word("object<") => ("object".len(), "Record"),
            _ => continue,
        };
        result.push_str(&written[copied..at]);
        result.push_str(replacement);
        copied = at + length;
    }
    (result + &written[copied..], is_optional)
}

/// The length of `function(a, b=): c`, or of a bare `function`, at the start of `text`, and its TypeScript.
fn function_type(text: &str) -> Option<(usize, String)> {
    // Signatures inside one another are translated by recursion.
    const LONGEST_SIGNATURE: usize = 4096;
    let rest = &text["function".len()..];
    let (Some(mut parameters), after) = bracketed(rest, '(', ')') else {
        let is_bare = rest
            .trim_start()
            .chars()
            .next()
            .is_none_or(|next| ",})|>[".contains(next));
        return is_bare.then(|| ("function".len(), "Function".to_owned()));
    };
    let (result, after) = after
        .strip_prefix(':')
        .map_or(("any", after), |result| split_type(result, ",|;"));
    let length = text.len() - after.len();
    if length > LONGEST_SIGNATURE {
        return Some((length, "Function".to_owned()));
    }
    let mut list = Vec::new();
    while !parameters.trim().is_empty() {
        let (parameter, others) = split_type(parameters, ",");
        parameters = others.get(1..).unwrap_or_default();
        let (name, parameter) = (format!("${}", list.len()), parameter.trim());
        list.push(
            match (parameter.strip_prefix("..."), to_typescript(parameter)) {
                _ if parameter.starts_with("this:") || parameter.starts_with("new:") => continue,
                (Some(_), (each, _)) => format!("...{name}: ({})[]", each.trim_start_matches('.')),
                (None, (kind, is_optional)) => {
                    format!("{name}{}: {kind}", if is_optional { "?" } else { "" })
                }
            },
        );
    }
    Some((
        length,
        format!("(({}) => {})", list.join(", "), to_typescript(result).0),
    ))
}

/// Splits `text` before the first of `separators`, or the first closing bracket, that is in no brackets.
fn split_type<'t>(text: &'t str, separators: &str) -> (&'t str, &'t str) {
    let mut depth = 0usize;
    let end = outside_strings(text).find(|&(at, character)| {
        let closes = ")]}>".contains(character) && !(character == '>' && text[..at].ends_with('='));
        let ends = depth == 0 && (closes || separators.contains(character));
        depth =
            (depth + usize::from("([{<".contains(character))).saturating_sub(usize::from(closes));
        ends
    });
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}
