//! Rewrites the Closure spellings of a JSDoc type, such as `?string` and `Array.<*>`, into TypeScript.

use super::doc::{bracketed, outside_strings};

const FUNCTION: &str = "function";
/// Signatures inside one another are translated by recursion. A longer one becomes `Function`.
const LONGEST_SIGNATURE: usize = 4096;

/// Replaces `length` bytes with `text`.
struct Replacement {
    length: usize,
    text: String,
}

/// `written` in TypeScript, without the `=` that marks it as optional.
pub fn to_typescript(written: &str) -> String {
    let written = written.strip_suffix('=').unwrap_or(written);

    let mut result = String::with_capacity(written.len());
    let mut copied = 0;
    let mut open_brackets = Vec::new();

    for (offset, character) in outside_strings(written) {
        if offset < copied {
            continue;
        }

        if matches!(character, '(' | '[' | '{') {
            open_brackets.push(character);
        } else if matches!(character, ')' | ']' | '}') {
            open_brackets.pop();
        } else if let Some(replacement) = replacement_at(written, offset, &open_brackets) {
            result.push_str(&written[copied..offset]);
            result.push_str(&replacement.text);
            copied = offset + replacement.length;
        }
    }
    result + &written[copied..]
}

/// The TypeScript for the Closure spelling that starts at `offset`, if one does.
fn replacement_at(written: &str, offset: usize, open_brackets: &[char]) -> Option<Replacement> {
    let (before, rest) = written.split_at(offset);

    match rest.chars().next()? {
        '*' => Some(replace("*", "any")),
        // `!Item` is never null, as in TypeScript.
        '!' => Some(replace("!", "")),
        '?' => question_mark(before, &rest[1..], open_brackets),
        // `Array.<string>`
        '.' if rest[1..].trim_start().starts_with('<') => Some(replace(".", "")),
        'O' | 'o' if is_word_boundary(before) => record_type(rest),
        'f' if is_word_boundary(before) => function_type(rest),
        _ => None,
    }
}

fn replace(closure: &str, typescript: &str) -> Replacement {
    Replacement {
        length: closure.len(),
        text: typescript.to_owned(),
    }
}

/// Whether a name may start after `before`. The dots of `...Object` are no part of a name.
fn is_word_boundary(before: &str) -> bool {
    let is_in_name = |last: char| last.is_alphanumeric() || matches!(last, '_' | '$' | '.');
    before.ends_with("...") || !before.ends_with(is_in_name)
}

/// `?` alone is any type, and `?T` and `T?` may be null. Elsewhere, it is TypeScript's own.
fn question_mark(before: &str, after: &str, open_brackets: &[char]) -> Option<Replacement> {
    let before = before.trim_end();
    let starts_type = before.is_empty()
        || before.ends_with(['(', '<', ',', ':', '|', '&', '['])
        || before.ends_with("=>");

    let after = after.trim_start();
    let ends_type = after.is_empty() || after.starts_with([',', ')', '>', '}', '|', ';', ']']);

    // In `[string, number?]`, it marks an optional element.
    let is_in_tuple = open_brackets.last() == Some(&'[');

    match (starts_type, ends_type) {
        (true, true) => Some(replace("?", "any")),
        (true, false) => Some(replace("?", "null | ")),
        (false, true) if !is_in_tuple => Some(replace("?", " | null")),
        (false, _) => None,
    }
}

/// `Object.<K, V>` or `object<K, V>` at the start of `text`.
fn record_type(text: &str) -> Option<Replacement> {
    let rest = text
        .strip_prefix("Object")
        .or_else(|| text.strip_prefix("object"))?;

    let has_arguments = rest.starts_with('<') || rest.starts_with(".<");
    has_arguments.then(|| replace("Object", "Record"))
}

/// `function(a, b=): c`, or a bare `function`, at the start of `text`.
fn function_type(text: &str) -> Option<Replacement> {
    let (parameters, rest) = bracketed(text.strip_prefix(FUNCTION)?, '(', ')');
    let Some(parameters) = parameters else {
        let is_bare = rest.is_empty() || rest.starts_with([',', '}', ')', '|', '>', '[']);
        return is_bare.then(|| replace(FUNCTION, "Function"));
    };

    let (result, rest) = match rest.strip_prefix(':') {
        Some(after_colon) => split_type(after_colon, &[',', '|', ';']),
        None => ("any", rest),
    };
    let signature = &text[..text.len() - rest.len()];
    if signature.len() > LONGEST_SIGNATURE {
        return Some(replace(signature, "Function"));
    }

    let parameters = parameter_list(parameters);
    let result = to_typescript(result);
    Some(replace(signature, &format!("(({parameters}) => {result})")))
}

/// Closure's parameters have no names, so they are called `$0`, `$1` and so on.
fn parameter_list(mut rest: &str) -> String {
    let mut parameters = Vec::new();

    while !rest.trim().is_empty() {
        let (written, others) = split_type(rest, &[',']);
        rest = others.get(1..).unwrap_or_default();

        // `this:Element` and `new:Item` are no arguments.
        let written = written.trim();
        if !written.starts_with("this:") && !written.starts_with("new:") {
            parameters.push(parameter(parameters.len(), written));
        }
    }
    parameters.join(", ")
}

fn parameter(index: usize, written: &str) -> String {
    let translated = to_typescript(written);

    if written.starts_with("...") {
        format!("...${index}: ({})[]", translated.trim_start_matches('.'))
    } else if written.ends_with('=') {
        format!("${index}?: {translated}")
    } else {
        format!("${index}: {translated}")
    }
}

/// Splits `text` before the first of `separators`, or the first closing bracket, that is in no brackets.
fn split_type<'t>(text: &'t str, separators: &[char]) -> (&'t str, &'t str) {
    let mut depth = 0_usize;

    for (offset, character) in outside_strings(text) {
        let is_arrow = character == '>' && text[..offset].ends_with('=');
        let closes = matches!(character, ')' | ']' | '}' | '>') && !is_arrow;
        if depth == 0 && (closes || separators.contains(&character)) {
            return text.split_at(offset);
        }

        if closes {
            depth -= 1;
        } else if matches!(character, '(' | '[' | '{' | '<') {
            depth += 1;
        }
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::to_typescript;

    #[test]
    fn wildcards_become_any() {
        assert_eq!(to_typescript("*"), "any");
        assert_eq!(to_typescript("Array.<?>"), "Array<any>");
    }

    #[test]
    fn marks_of_nullability_become_unions() {
        assert_eq!(to_typescript("?string"), "null | string");
        assert_eq!(to_typescript("{ a: number? }"), "{ a: number | null }");
        assert_eq!(to_typescript("!Item="), "Item");
    }

    #[test]
    fn typescript_stays_as_it_is() {
        for written in [
            "{ a?: string, function: 1 }",
            "[string, number?]",
            "T extends string ? 1 : 2",
            "'*' | \"why?\" | 'no!'",
            "MyObject<string>",
        ] {
            assert_eq!(to_typescript(written), written);
        }
    }

    #[test]
    fn an_object_with_arguments_is_a_record() {
        assert_eq!(to_typescript("Object.<string, *>"), "Record<string, any>");
        assert_eq!(to_typescript("object<string, 1>"), "Record<string, 1>");
        assert_eq!(to_typescript("Object"), "Object");
    }

    #[test]
    fn a_function_gets_names_for_its_parameters() {
        assert_eq!(
            to_typescript("function(this:A, Map<B, C>, string=, ...number):?D"),
            "(($0: Map<B, C>, $1?: string, ...$2: (number)[]) => null | D)"
        );
        assert_eq!(to_typescript("function()|null"), "(() => any)|null");
        assert_eq!(to_typescript("Array<function>"), "Array<Function>");
    }
}
