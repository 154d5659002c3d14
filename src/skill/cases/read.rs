//! From the YAML of a case file to its cases.

use serde_json::{Value, json};

use super::{Case, CaseFault, CaseFile, Confirm, Expectation};
use crate::base::limits::{CASE_FILE_BYTES, MIB};
use crate::base::text::{self, Span, listed};
use crate::findings::quoted;
use crate::parse::yaml::{self, Kind, Node};

const CASE_KEYS: [&str; 5] = ["name", "input", "confirm", "fetchData", "expect"];
const EXPECT_KEYS: [&str; 6] = [
    "text",
    "contains",
    "structuredContent",
    "schema",
    "isError",
    "invalidInput",
];

impl CaseFile {
    /// `text` is `None` if the file cannot be read as UTF-8.
    pub fn read(path: &str, tool: &str, text: Option<&str>) -> Self {
        let mut file = Self {
            path: path.to_owned(),
            tool: tool.to_owned(),
            text: text.unwrap_or_default().to_owned(),
            cases: Vec::new(),
            faults: Vec::new(),
        };

        match parse_list(text) {
            Ok(list) => {
                for (index, node) in list.items().iter().enumerate() {
                    match read_case(node, index) {
                        Ok(case) => file.cases.push(case),
                        Err(fault) => file.faults.push(fault),
                    }
                }
            }
            Err(fault) => file.faults.push(fault),
        }
        file
    }
}

fn parse_list(text: Option<&str>) -> Result<Node, CaseFault> {
    let Some(text) = text else {
        return Err(CaseFault {
            span: None,
            message: "The file cannot be read as UTF-8 text.".to_owned(),
        });
    };

    if text.len() > CASE_FILE_BYTES {
        return Err(CaseFault {
            span: None,
            message: format!(
                "The file is larger than {} MiB.",
                CASE_FILE_BYTES as u64 / MIB
            ),
        });
    }

    let root = yaml::parse(text, Span::new(text::bom_length(text), text.len()))
        .map_err(|error| syntax_fault(text, &error))?;
    // A file with only comments is read as an empty map.
    let is_empty = root.is(Kind::Null) || (root.is_map() && root.pairs().is_empty());
    if !root.is_list() && !is_empty {
        return Err(wrong_kind(&root, "The file", "a list of cases"));
    }
    Ok(root)
}

fn syntax_fault(text: &str, error: &yaml::Error) -> CaseFault {
    let mut message = format!("The YAML cannot be read: {error}.");
    if text.contains(":\u{a0}") {
        message +=
            " A colon in the file has a no-break space after it, where YAML needs a plain one.";
    }
    fault(Span::new(error.offset, error.offset), message)
}

fn read_case(node: &Node, index: usize) -> Result<Case, CaseFault> {
    require_keys(node, "A case", &CASE_KEYS)?;
    if let Some(repeated) = yaml::duplicates(node.pairs()).first() {
        let message = format!("The key {} is given twice.", quoted(&repeated.key));
        return Err(fault(repeated.key_span, message));
    }

    let name = match node.get("name") {
        Some(name) => read_text(name, "`name`")?,
        None => format!("case {}", index + 1),
    };
    let data = match node.get("fetchData") {
        Some(data) if data.is_map() => data.to_typed_json().as_object().cloned(),
        Some(other) => {
            return Err(wrong_kind(
                other,
                "`fetchData`",
                "a map from each source to its data",
            ));
        }
        None => None,
    };
    let expect = match node.get("expect") {
        Some(expect) if !expect.is(Kind::Null) => read_expectation(expect)?,
        _ => Expectation::default(),
    };

    Ok(Case {
        name,
        input: node.get("input").map_or(json!({}), Node::to_typed_json),
        confirm: read_confirm(node.get("confirm"))?,
        data,
        expect,
        node: node.clone(),
    })
}

fn read_confirm(node: Option<&Node>) -> Result<Confirm, CaseFault> {
    let read = |answer| read_flag(answer, "An answer to `confirm`");

    match node {
        None => Ok(Confirm::Always(false)),
        Some(list) if list.is_list() => {
            let answers: Result<_, _> = list.items().iter().map(read).collect();
            Ok(Confirm::InTurn(answers?))
        }
        Some(answer) => Ok(Confirm::Always(read(answer)?)),
    }
}

fn read_expectation(node: &Node) -> Result<Expectation, CaseFault> {
    require_keys(node, "`expect`", &EXPECT_KEYS)?;
    let mut expect = Expectation::default();

    for pair in node.pairs() {
        let value = &pair.value;
        let subject = &quoted(&pair.key);

        match pair.key.as_str() {
            "text" => expect.text = Some(read_text(value, subject)?),
            "contains" => expect.contains = read_parts(value)?,
            "isError" => expect.is_error = Some(read_flag(value, subject)?),
            "invalidInput" => expect.invalid_input = Some(read_flag(value, subject)?),
            _ if !value.is_map() => return Err(wrong_kind(value, subject, "a map")),
            "schema" => expect.schema = Some(value.to_typed_json()),
            _ => expect.structured_content = Some(value.to_typed_json()),
        }
    }
    Ok(expect)
}

/// Every text contains an empty one, so that expects nothing.
fn read_parts(node: &Node) -> Result<Vec<String>, CaseFault> {
    let parts = if node.is_list() {
        node.items()
    } else {
        std::slice::from_ref(node)
    };

    let mut texts = Vec::new();
    for part in parts {
        texts.push(read_text(part, "`contains`")?);
    }
    texts.retain(|text| !text.is_empty());
    Ok(texts)
}

/// A number counts as it is written, so `text: 1.50` needs no quotes.
fn read_text(node: &Node, subject: &str) -> Result<String, CaseFault> {
    match node.text() {
        Some(text) => Ok(text.to_owned()),
        None => Err(wrong_kind(node, subject, "text")),
    }
}

fn read_flag(node: &Node, subject: &str) -> Result<bool, CaseFault> {
    match node.to_json() {
        Value::Bool(flag) => Ok(flag),
        _ => Err(wrong_kind(node, subject, "`true` or `false`")),
    }
}

fn require_keys(node: &Node, subject: &str, known: &[&str]) -> Result<(), CaseFault> {
    if !node.is_map() {
        return Err(wrong_kind(node, subject, "a map"));
    }

    for pair in node.pairs() {
        if !known.contains(&pair.key.as_str()) {
            let keys = listed(known.iter().map(|key| quoted(key)), "and");
            let message = format!(
                "{subject} has no key {}. It takes {keys}.",
                quoted(&pair.key)
            );
            return Err(fault(pair.key_span, message));
        }
    }
    Ok(())
}

fn wrong_kind(node: &Node, subject: &str, wanted: &str) -> CaseFault {
    let message = format!("{subject} must be {wanted}, but is {}.", node.kind_name());
    fault(node.span, message)
}

fn fault(span: Span, message: String) -> CaseFault {
    CaseFault {
        span: Some(span),
        message,
    }
}
