//! `meta.ts`, which names and describes an extension skill.

use super::{is_checked_as_extension, require_default_export};
use crate::base::paths;
use crate::checks::is_valid_name;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::constants::value::{Constant, Value};
use crate::skill::Skill;
use crate::skill::extension::META;

const RULE: Rule = Rule::InvalidExtensionMeta;

const REQUIRED_KEYS: [&str; 2] = ["name", "label"];
const STRING_KEYS: [&str; 5] = ["name", "label", "description", "icon", "category"];
const LIST_KEYS: [&str; 2] = ["aliases", "requiredDomains"];

pub fn invalid_extension_meta(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if !is_checked_as_extension(skill) {
        return;
    }
    let Some(meta) = require_default_export(skill, META, RULE, findings) else {
        return;
    };
    if !matches!(meta.value, Value::Object(_)) {
        let found = meta.value.kind_name();
        let message = format!("`meta.ts` must export an object, not {found}.");
        findings.push(meta.site.finding(RULE, message));
        return;
    }

    for key in REQUIRED_KEYS {
        if property(&meta, key).is_none() {
            let message = format!("The skill's meta has no `{key}`.");
            findings.push(meta.site.finding(RULE, message));
        }
    }
    for key in STRING_KEYS {
        if let Some(value) = property(&meta, key) {
            check_string(skill, key, value, findings);
        }
    }
    for key in LIST_KEYS {
        if let Some(value) = property(&meta, key) {
            check_list(skill, key, value, findings);
        }
    }
}

/// A property that is `undefined` counts as absent.
fn property<'c, 'a>(object: &'c Constant<'a>, key: &str) -> Option<&'c Constant<'a>> {
    let (_, property) = object.entry(key)?;
    match property.value {
        Value::Undefined => None,
        _ => Some(property),
    }
}

fn check_list(skill: &Skill<'_>, key: &str, list: &Constant<'_>, findings: &mut Vec<Finding>) {
    match &list.value {
        Value::Unknown(_) => {}
        Value::Array(items) => {
            for item in items.iter() {
                check_string(skill, key, item, findings);
            }
        }
        other => {
            let found = other.kind_name();
            let message = format!("`{key}` must be a list of strings, not {found}.");
            findings.push(list.site.finding(RULE, message));
        }
    }
}

fn check_string(skill: &Skill<'_>, key: &str, string: &Constant<'_>, findings: &mut Vec<Finding>) {
    match &string.value {
        Value::Unknown(_) => {}
        Value::String(text) => {
            if let Some((severity, message)) = text_fault(skill, key, text) {
                findings.push(string.site.finding(RULE, message).severity(severity));
            }
        }
        other => {
            let message = format!("`{key}` needs a string, not {}.", other.kind_name());
            findings.push(string.site.finding(RULE, message));
        }
    }
}

/// The severity and message of what is wrong with `text` as the value of `key`.
fn text_fault(skill: &Skill<'_>, key: &str, text: &str) -> Option<(Severity, String)> {
    if REQUIRED_KEYS.contains(&key) && text.trim().is_empty() {
        return Some((Severity::Error, format!("`{key}` is empty.")));
    }

    match key {
        "name" => name_fault(skill, text),
        "icon" => icon_fault(skill, text),
        "requiredDomains" => domain_fault(text),
        _ => None,
    }
}

fn name_fault(skill: &Skill<'_>, name: &str) -> Option<(Severity, String)> {
    let shown = quoted(name);

    if let Some(folder) = &skill.tree.place.folder
        && folder != name
    {
        let folder = quoted(folder);
        let message = format!("The name {shown} differs from the folder's, {folder}.");
        return Some((Severity::Error, message));
    }
    if !is_valid_name(name) {
        let message = format!("The name {shown} is not kebab-case.");
        return Some((Severity::Warning, message));
    }
    None
}

fn icon_fault(skill: &Skill<'_>, icon: &str) -> Option<(Severity, String)> {
    // An icon may also be an emoji, a URL, or a file of the extension such as `@/assets/a.svg`.
    let is_file = icon.contains('.') && !icon.contains(':');
    let is_outside_skill = icon.starts_with(['/', '@']) || icon.starts_with("..");
    if !is_file || is_outside_skill || skill.tree.has(&paths::join("", icon)) {
        return None;
    }

    let message = format!("The icon {} is no file of the skill.", quoted(icon));
    Some((Severity::Warning, message))
}

fn domain_fault(domain: &str) -> Option<(Severity, String)> {
    if !domain.is_empty() && !domain.contains(['/', ' ']) {
        return None;
    }

    let shown = quoted(domain);
    let message = format!("{shown} is no bare host name, such as `example.com`.");
    Some((Severity::Warning, message))
}
