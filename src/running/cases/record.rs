//! `test --update`: writes new expectations into a case file, and leaves all else as it is.

use anyhow::ensure;
use serde_json::{Value, json};

use crate::base::text::{self, Span};
use crate::findings::{Edit, apply_edits};
use crate::parse::yaml::{self, Node};
use crate::report::json_text;
use crate::skill::cases::{Case, CaseFile, Expectation};

/// The new text of `file`. `expectations` has an item for each case, and `None` leaves it as it is.
pub fn record(file: &CaseFile, expectations: &[Option<&Expectation>]) -> anyhow::Result<String> {
    let mut edits = Vec::new();
    let mut intended = Vec::new();
    for (case, &expectation) in file.cases.iter().zip(expectations) {
        edits.extend(expectation.map(|expectation| edit(&file.text, case, expectation)));
        intended.push((&case.input, expectation.unwrap_or(&case.expect)));
    }
    let text = apply_edits(&file.text, &edits);

    let reread = CaseFile::read(&file.path, &file.tool, Some(&text));
    let written = reread.cases.iter().map(|case| (&case.input, &case.expect));
    ensure!(
        reread.faults.is_empty() && written.eq(intended),
        "recording the results would change what else the file says, as after an anchor in `expect` or a `|+` block, so it is left as it is"
    );
    Ok(text)
}

fn edit(text: &str, case: &Case, expectation: &Expectation) -> Edit {
    let pairs = case.node.pairs();
    let fields = fields_of(expectation);

    let (separator, value) = if is_in_braces(text, &case.node) {
        (", ".to_owned(), format!(" {{ {} }}", fields.join(", ")))
    } else {
        let first_key = pairs[0].key_span.start;
        let line_start = text[..first_key]
            .rfind(['\r', '\n'])
            .map_or(text::bom_length(text), |end| end + 1);
        let new_line = text::line_end(text).to_owned() + &" ".repeat(first_key - line_start);

        let lines = fields.iter().map(|field| format!("{new_line}  {field}"));
        (new_line.clone(), lines.collect())
    };

    if let Some(old) = yaml::find(pairs, "expect") {
        let end = end_of(text, &old.value).max(old.key_span.end + ":".len());
        return Edit {
            span: Span::new(old.key_span.start, end),
            text: format!("expect:{value}"),
        };
    }

    let Some(last) = pairs.last() else {
        return Edit {
            span: case.node.span,
            text: format!("{{ expect:{value} }}"),
        };
    };
    let mut end = end_of(text, &last.value);
    if !is_in_braces(text, &case.node) {
        // A comment stays on its line.
        end += text[end..].find(['\r', '\n']).unwrap_or(text.len() - end);
    }
    Edit {
        span: Span::new(end, end),
        text: format!("{separator}expect:{value}"),
    }
}

/// Each as `key: value`. JSON is YAML too.
fn fields_of(expectation: &Expectation) -> Vec<String> {
    let mut fields = Vec::new();
    for (key, value) in json!(expectation).as_object().into_iter().flatten() {
        if !value.is_null() && *value != json!([]) {
            fields.push(format!("{key}: {}", on_one_line(value)));
        }
    }
    fields
}

fn on_one_line(value: &Value) -> String {
    let json = json_text(value);
    json.lines()
        .map(str::trim_start)
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_in_braces(text: &str, node: &Node) -> bool {
    text[node.span.start..].starts_with(['{', '['])
}

/// The span of a block goes on over the comments and blank lines below it.
fn end_of(text: &str, node: &Node) -> usize {
    let last = node
        .pairs()
        .last()
        .map(|pair| &pair.value)
        .or(node.items().last());
    match last {
        // The members of an alias lie at its anchor.
        Some(last) if !is_in_braces(text, node) && last.span.start >= node.span.start => {
            end_of(text, last)
        }
        _ => text[..node.span.end].trim_end().len(),
    }
}
