//! From an OpenTiny extension skill to an Agent Skill.

mod definition;
mod imports;

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::rc::Rc;

use self::definition::Definition;
use crate::bundle::contents::Contents;
use crate::checks::{is_valid_name, syntax_errors, unreadable_entries, yaml_word};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::constants::value::{Constant, Value};
use crate::parse::yaml::quote;
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;
use crate::skill::Skill;
use crate::skill::extension::{INDEX, META, PROMPT, TOOLS};
use crate::tree::exclusions::Reason;
use crate::tree::{File, SKILL_FILE};

pub struct Converted {
    pub name: String,
    pub files: BTreeMap<String, File>,
}

/// The new skill, unless an error stops it, and what could not be carried over. Every file must have been read.
pub fn convert(skill: &Skill<'_>) -> (Option<Converted>, Vec<Finding>) {
    let contents = Contents::of(skill);
    let mut findings = crate::checks::bundles::before_packing(skill, &contents);
    let Contents {
        files, left_out, ..
    } = contents;
    findings.extend(uncopied_files(&left_out));
    unreadable_entries(skill, &mut findings);
    for script in [META, INDEX, TOOLS]
        .into_iter()
        .filter_map(|path| skill.modules().get(path))
    {
        findings.extend(syntax_errors(script));
    }

    let scripts = imports::as_modules(skill, &files);
    let modules = Modules::new(&scripts);
    let converted = match Definition::read(&Rc::new(Program::new(&modules)), skill.tree) {
        Ok(definition) => assemble(definition, files, &mut findings),
        Err(cause) => {
            findings.push(*cause);
            None
        }
    };

    for finding in &mut findings {
        imports::point_at_source(finding, skill.tree);
    }
    if findings.iter().any(Finding::is_error) {
        return (None, findings);
    }
    (converted, findings)
}

/// Ignored and secret files stay behind, since the new skill may lie where nothing ignores them.
fn uncopied_files(left_out: &BTreeMap<String, Reason>) -> Vec<Finding> {
    let mut warnings = Vec::new();

    for (path, reason) in left_out {
        if !matches!(reason, Reason::Litter | Reason::Dependencies) {
            let finding = Finding::new(
                Rule::ExcludedFile,
                path,
                None,
                format!("This is not copied ({reason})."),
            );
            warnings.push(
                finding
                    .help("If the new skill needs it, copy it by hand.")
                    .severity(Severity::Warning),
            );
        }
    }
    warnings
}

fn assemble(
    definition: Definition<'_>,
    mut files: BTreeMap<String, File>,
    findings: &mut Vec<Finding>,
) -> Option<Converted> {
    let Definition {
        meta,
        prompt,
        tools,
        left_out,
    } = definition;
    findings.extend(left_out);
    let (name, header) = header(&meta, tools, findings)?;

    for path in [META, INDEX, TOOLS] {
        files.remove(path);
    }
    // `index.ts` may have chosen another text, and then this one is a file like any other.
    if files
        .get(PROMPT)
        .and_then(File::utf8)
        .is_some_and(|text| prompt.contains(text.trim()))
    {
        files.remove(PROMPT);
    }

    let text = format!("---\n{header}---\n{prompt}");
    files.insert(
        SKILL_FILE.to_owned(),
        File::new(text.into_bytes(), Some(false)),
    );
    Some(Converted { name, files })
}

/// The skill's name and the lines of its header.
fn header(
    meta: &Constant<'_>,
    tools: Option<definition::Result<Constant<'_>>>,
    findings: &mut Vec<Finding>,
) -> Option<(String, String)> {
    let mut required = |key: &str, is_usable: fn(&str) -> bool| {
        let value = meta.entry(key).map(|(_, value)| value);
        let text = value
            .and_then(Constant::as_str)
            .filter(|text| is_usable(text));
        let finding = value.unwrap_or(meta).site.finding(
            Rule::InvalidExtensionMeta,
            format!("An Agent Skill needs a `{key}`, and `meta.ts` has none that can be used."),
        );
        findings.extend(text.is_none().then(|| {
            finding.help(if key == "name" {
                "Write it as a kebab-case string."
            } else {
                "Add one, as a plain string: what the skill does and when to use it."
            })
        }));
        text
    };
    let (name, description) = (
        required("name", is_valid_name),
        required("description", |text| !text.trim().is_empty()),
    );
    let (name, description) = name.zip(description)?;
    let mut lines = format!(
        "name: {}\ndescription: {}\n",
        yaml_word(name),
        quote(description)
    );
    match tools.map_or(Ok(Vec::new()), tool_names) {
        Ok(tools) if tools.is_empty() => {}
        Ok(tools) => lines += &format!("allowed-tools: {}\n", quote(&tools.join(" "))),
        Err(cause) => findings.push(left_out("allowed-tools", *cause)),
    }
    let Value::Object(properties) = &meta.value else {
        return None;
    };
    let mut metadata = String::new();
    for (key, (_, value)) in properties.iter().filter(|(key, (_, value))| {
        !matches!(&***key, "name" | "description") && !value.value.is_nullish()
    }) {
        match value.to_json() {
            Ok(json) => {
                let _ = writeln!(metadata, "  {}: {}", yaml_word(key), quote(&as_text(&json)));
            }
            Err(cause) => findings.push(left_out(key, Finding::from(*cause))),
        }
    }
    Some((
        name.to_owned(),
        if metadata.is_empty() {
            lines
        } else {
            format!("{lines}metadata:\n{metadata}")
        },
    ))
}

fn tool_names(tools: definition::Result<Constant<'_>>) -> definition::Result<Vec<String>> {
    let tools = tools?;

    // Hosts split `allowed-tools` at spaces and commas.
    let is_one_word = |name: &String| {
        !name.is_empty() && !name.contains(char::is_whitespace) && !name.contains(',')
    };
    let names = if tools.value.is_nullish() {
        Some(Vec::new())
    } else {
        serde_json::from_value::<Vec<String>>(tools.to_json()?).ok()
    };
    names
        .filter(|names| names.iter().all(is_one_word))
        .ok_or_else(|| {
            Box::new(tools.site.finding(
                Rule::InvalidExtensionTools,
                "The tools are no list of names without spaces or commas.",
            ))
        })
}

fn left_out(key: &str, cause: Finding) -> Finding {
    let message = format!(
        "{} is left out of the new header. {}",
        quoted(key),
        cause.message
    );
    Finding { message, ..cause }
        .help("Add it to the new `SKILL.md` by hand.")
        .severity(Severity::Warning)
}

/// Metadata values are strings. A list is joined by commas where that can be undone, and is JSON otherwise.
fn as_text(value: &serde_json::Value) -> String {
    let is_plain_item = |text: &str| !text.is_empty() && text.trim() == text && !text.contains(',');
    let plain_items = value.as_array().and_then(|items| {
        items
            .iter()
            .map(|item| item.as_str().filter(|text| is_plain_item(text)))
            .collect::<Option<Vec<_>>>()
    });
    plain_items
        .map(|items| items.join(", "))
        .or_else(|| value.as_str().map(str::to_owned))
        .unwrap_or_else(|| value.to_string())
}
