//! The header of the new `SKILL.md`, made from an extension skill's meta and tools.

use std::fmt::Write as _;

use serde_json::Value as Json;

use super::definition::Result;
use crate::checks::{is_valid_name, yaml_word};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::constants::value::{Constant, Value};
use crate::parse::yaml::quote;

pub struct Header {
    pub name: String,
    /// The lines between the fences.
    pub yaml: String,
}

/// A key of the meta without which there is no skill.
struct RequiredKey {
    key: &'static str,
    is_usable: fn(&str) -> bool,
    help: &'static str,
}

const NAME: RequiredKey = RequiredKey {
    key: "name",
    is_usable: is_valid_name,
    help: "Write it as a kebab-case string.",
};

const DESCRIPTION: RequiredKey = RequiredKey {
    key: "description",
    is_usable: |text| !text.trim().is_empty(),
    help: "Add one, as a plain string: what the skill does and when to use it.",
};

impl Header {
    /// `None` if the name or description is lacking. Anything else is left out with a warning.
    pub fn new(
        meta: &Constant<'_>,
        tools: Option<Result<Constant<'_>>>,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        // Both are read before either can fail, so that both are reported.
        let name = NAME.read(meta, findings);
        let description = DESCRIPTION.read(meta, findings);
        let (name, description) = (name?, description?);

        let mut yaml = format!(
            "name: {}\ndescription: {}\n",
            yaml_word(name),
            quote(description)
        );
        if let Some(tools) = tools {
            yaml += &allowed_tools_line(tools, findings);
        }
        yaml += &metadata_block(meta, findings);

        Some(Self {
            name: name.to_owned(),
            yaml,
        })
    }
}

impl RequiredKey {
    fn read<'m>(&self, meta: &'m Constant<'_>, findings: &mut Vec<Finding>) -> Option<&'m str> {
        let value = meta.entry(self.key).map(|(_, value)| value);
        if let Some(text) = value.and_then(Constant::as_str)
            && (self.is_usable)(text)
        {
            return Some(text);
        }

        let message = format!(
            "An Agent Skill needs a `{}`, and `meta.ts` has none that can be used.",
            self.key
        );
        let site = value.unwrap_or(meta).site;
        findings.push(
            site.finding(Rule::InvalidExtensionMeta, message)
                .help(self.help),
        );
        None
    }
}

/// Empty if there are no tools, or they cannot be read.
fn allowed_tools_line(tools: Result<Constant<'_>>, findings: &mut Vec<Finding>) -> String {
    match tools.and_then(|tools| tool_names(&tools)) {
        Ok(names) if names.is_empty() => String::new(),
        Ok(names) => format!("allowed-tools: {}\n", quote(&names.join(" "))),
        Err(cause) => {
            findings.push(left_out_warning("allowed-tools", *cause));
            String::new()
        }
    }
}

fn tool_names(tools: &Constant<'_>) -> Result<Vec<String>> {
    if tools.value.is_nullish() {
        return Ok(Vec::new());
    }

    if let Ok(names) = serde_json::from_value::<Vec<String>>(tools.to_json()?)
        && names.iter().all(|name| is_one_word(name))
    {
        return Ok(names);
    }

    let message = "The tools are no list of names without spaces or commas.";
    Err(Box::new(
        tools.site.finding(Rule::InvalidExtensionTools, message),
    ))
}

/// Hosts split `allowed-tools` at spaces and commas.
fn is_one_word(name: &str) -> bool {
    !name.is_empty() && !name.contains(char::is_whitespace) && !name.contains(',')
}

/// The other properties of the meta, under `metadata:`. Empty if there are none.
fn metadata_block(meta: &Constant<'_>, findings: &mut Vec<Finding>) -> String {
    let Value::Object(properties) = &meta.value else {
        return String::new();
    };

    let mut lines = String::new();
    for (key, (_, property)) in properties.iter() {
        let has_own_field = matches!(&**key, "name" | "description");
        if has_own_field || property.value.is_nullish() {
            continue;
        }

        match property.to_json() {
            Ok(json) => {
                let _ = writeln!(
                    lines,
                    "  {}: {}",
                    yaml_word(key),
                    quote(&metadata_text(&json))
                );
            }
            Err(cause) => findings.push(left_out_warning(key, Finding::from(*cause))),
        }
    }

    if lines.is_empty() {
        return lines;
    }
    format!("metadata:\n{lines}")
}

/// Metadata values are strings, so a list is joined by commas and anything else is written as JSON.
fn metadata_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => join_by_commas(items).unwrap_or_else(|| value.to_string()),
        _ => value.to_string(),
    }
}

/// `None` unless splitting the result would give the items back.
fn join_by_commas(items: &[Json]) -> Option<String> {
    let mut texts = Vec::new();
    for item in items {
        let text = item.as_str()?;
        if text.is_empty() || text.trim() != text || text.contains(',') {
            return None;
        }
        texts.push(text);
    }
    Some(texts.join(", "))
}

fn left_out_warning(key: &str, cause: Finding) -> Finding {
    let message = format!(
        "{} is left out of the new header. {}",
        quoted(key),
        cause.message
    );

    Finding { message, ..cause }
        .help("Add it to the new `SKILL.md` by hand.")
        .severity(Severity::Warning)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_list_is_joined_only_where_that_can_be_undone() {
        assert_eq!(metadata_text(&json!(["a", "b c"])), "a, b c");
        assert_eq!(metadata_text(&json!(["a,b", "c"])), r#"["a,b","c"]"#);
        assert_eq!(metadata_text(&json!([1, 2])), "[1,2]");
    }
}
