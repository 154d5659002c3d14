//! Versions and metadata that change when YAML reads them as numbers, as `1.10` does.

use swc_ecma_utils::number::ToJsString;

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::header::quoting::quote_value;
use crate::parse::yaml::{Kind, Node, Pair};
use crate::skill::Skill;

pub fn number_loses_digits(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let header = &file.header;
    let versions = header.fields.iter().filter(|field| field.key == "version");

    for Pair { key, value, .. } in header.metadata().iter().chain(versions) {
        let Some(read) = changed_number(value) else {
            continue;
        };

        let message = format!(
            "YAML reads {} as a number, so {} becomes `{read}`.",
            quoted(key),
            quoted(value.text().unwrap_or_default())
        );
        findings.push(
            Finding::new(Rule::NumberLosesDigits, file.path, value.span, message)
                .help("Put it in quotes.")
                .fix(quote_value(file.text, value.span)),
        );
    }
}

/// What a number is once a host has read it, if that is not what was written.
pub fn changed_number(value: &Node) -> Option<String> {
    if !value.is(Kind::Number) {
        return None;
    }
    let written = value.text()?;
    let read = written.parse::<f64>().ok()?.to_js_string();
    if read == written { None } else { Some(read) }
}
