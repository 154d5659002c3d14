//! The header's other keys: who knows them, and what type each host wants.

use swc_ecma_utils::number::ToJsString;

use crate::base::text;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::{HOSTS, Host, KeyType, Outcome, Situation};
use crate::parse::header::repair;
use crate::parse::yaml::{Kind, Node, Pair, Style, Value};
use crate::skill::{Skill, SkillFile};

pub fn unknown_keys(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, header, .. }) = &skill.file else {
        return;
    };
    for pair in header
        .fields
        .iter()
        .filter(|pair| !Host::spec().keys.has(pair.key.as_str()))
    {
        let (key, verdict) = (
            quoted(&pair.key),
            skill.targets.on(Situation::ExtraKey).unless_harmless(),
        );
        let finding = |message: String| {
            Finding::new(Rule::UnknownKey, path, pair.key_span, message)
                .help("Move it under `metadata`, as a string.")
        };
        if HOSTS.iter().any(|host| host.keys.has(pair.key.as_str())) {
            out.push(
                finding(format!("{key} is not one of the specification's six keys."))
                    .verdict(verdict),
            );
            out.extend(ignored(skill, path, pair));
            continue;
        }
        out.push(
            match meant_key(&pair.key).filter(|meant| header.get(meant).is_none()) {
                // The missing key is reported, at this place.
                Some("name" | "description") if header.is_whole() => continue,
                Some(meant) => finding(format!("No host reads {key}."))
                    .suggest(Some(meant))
                    .fix(Fix::guessed("Correct the key", pair.key_span, meant))
                    .verdict(verdict.at_least(Severity::Warning)),
                None => finding(format!("No known host reads {key}."))
                    .verdict(verdict.at_least(Severity::Info)),
            },
        );
    }
}

/// The key with an effect that `key` misspells. Short keys are too like other words to guess at.
fn meant_key(key: &str) -> Option<&'static str> {
    let effective = HOSTS
        .iter()
        .filter(|host| host.local || *host == Host::spec())
        .flat_map(|host| host.keys.keys());
    let is_close = |known: &&str| {
        known.len() > 6 && known.len().abs_diff(key.len()) <= 3 && !key.starts_with(*known)
            || known.eq_ignore_ascii_case(key)
            || *known == "name"
    };
    text::nearest(key, effective.filter(is_close))
}

fn ignored(skill: &Skill<'_>, path: &str, pair: &Pair) -> Option<Finding> {
    let policy = || crate::checks::files::openai_yaml::forbids_implicit_invocation(skill);
    let ignores = |host: &Host| {
        skill.targets.has(host)
            && host.ignores.has(pair.key.as_str())
            && !(host.id == "codex" && policy())
    };
    let advice: Vec<&str> = HOSTS
        .iter()
        .filter(|host| ignores(host))
        .filter_map(|host| host.ignores.get(pair.key.as_str()).copied())
        .collect();
    let verdict = skill
        .targets
        .judge(|host| ignores(host).then_some(Outcome::Ignored));
    let finding = Finding::new(
        Rule::IgnoredKey,
        path,
        pair.key_span,
        format!("{} does not work on every target.", quoted(&pair.key)),
    );
    (loose_boolean(&pair.value) == Some(true))
        .then(|| finding.help(advice.join(" ")).verdict(verdict))
}

pub fn value_types(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    for Pair {
        key,
        key_span,
        value,
    } in header
        .fields
        .iter()
        .filter(|pair| pair.value.value != Value::Broken)
    {
        let finding = |span, message: String| Finding::new(Rule::InvalidValue, path, span, message);
        match key.as_str() {
            "name" | "description" | "metadata" => continue,
            "compatibility" if value.text().is_none_or(|text| text.trim().is_empty()) => {
                let found = if value.scalar().is_some() {
                    "empty"
                } else {
                    value.kind_name()
                };
                let verdict = skill.targets.on(Situation::BadCompatibility).at_most(
                    if value.scalar().is_some() {
                        Severity::Warning
                    } else {
                        Severity::Error
                    },
                );
                out.push(
                    finding(
                        *key_span,
                        format!("`compatibility` must be text, but it is {found}."),
                    )
                    .help("Describe the needs in a sentence, or drop the key.")
                    .verdict(verdict),
                );
                continue;
            }
            "allowed-tools" if matches!(value.value, Value::List(_)) => {
                let verdict = skill
                    .targets
                    .on(Situation::AllowedToolsList)
                    .unless_harmless();
                out.push(
                    finding(
                        value.span,
                        "`allowed-tools` is a list, not one string.".to_owned(),
                    )
                    .help("Separate the tools by spaces.")
                    .verdict(verdict),
                );
            }
            _ if value.is(Kind::Null) => continue,
            _ => {}
        }
        let wanted = |host: &'static Host| {
            host.keys.get(key).filter(|wanted| {
                !fits(key, value, wanted) && (host.local || skill.targets.has(host))
            })
        };
        let verdict = skill
            .targets
            .judge(|host| wanted(host).map(|_| host.wrong_type.unwrap_or(Outcome::Misread)));
        let Some(wanted) = verdict
            .hosts
            .iter()
            .find_map(|id| wanted(Host::named(id).ok()?))
        else {
            continue;
        };
        let fix = type_fix(text, key, value, wanted);
        let found = value
            .text()
            .filter(|_| matches!(wanted, KeyType::Choice(_)))
            .map_or_else(|| value.kind_name().to_owned(), quoted);
        let help = if matches!(wanted, KeyType::String | KeyType::Text) {
            "Put the whole value in quotes.".to_owned()
        } else {
            format!("Write {}.", describe(wanted))
        };
        out.push(
            finding(
                value.span,
                format!(
                    "{} must be {}, but YAML reads it as {found}.",
                    quoted(key),
                    describe(wanted)
                ),
            )
            .help(help)
            .fix(fix)
            .verdict(verdict),
        );
    }
}

fn type_fix(text: &str, key: &str, value: &Node, wanted: &KeyType) -> Option<Fix> {
    let typed = &text[value.span.range()];

    match wanted {
        KeyType::Boolean if value.scalar()?.style != Style::Block => {
            let meant = loose_boolean(value)?;
            Some(Fix::safe(
                format!("Write `{meant}`"),
                value.span,
                meant.to_string(),
            ))
        }
        KeyType::String | KeyType::Text if !typed.contains('\n') && !typed.starts_with('-') => {
            // The brackets of `argument-hint: [file, line]` are shown to the user. Those of `model: [a, b]` are a list.
            let is_hint =
                key == "argument-hint" && typed.starts_with('[') && !value.items().is_empty();
            let is_text = value.scalar().is_some() || is_hint && !typed.contains(['"', '\'']);
            Some(repair::quoting(text, value.span)?.safe_if(is_text))
        }
        _ => None,
    }
}

fn fits(key: &str, value: &Node, wanted: &KeyType) -> bool {
    let is_list = matches!(&value.value, Value::List(items) if items.iter().all(|item| item.scalar().is_some()));
    match wanted {
        KeyType::String => value.is(Kind::String),
        // Claude Code's own examples write the hint as `[name]`.
        KeyType::Text => value.scalar().is_some() || key == "argument-hint" || key == "author",
        KeyType::Boolean => value.is(Kind::Boolean),
        KeyType::LooseBoolean => loose_boolean(value).is_some(),
        KeyType::List => is_list || key == "data-sources" && matches!(value.value, Value::List(_)),
        KeyType::StringOrList => value.is(Kind::String) || is_list,
        KeyType::Map => matches!(value.value, Value::Map(_)),
        KeyType::Choice(choices) => value.text().is_some_and(|text| choices.contains(&text)),
    }
}

fn describe(wanted: &KeyType) -> String {
    match wanted {
        KeyType::String | KeyType::Text => "a string".to_owned(),
        KeyType::Boolean | KeyType::LooseBoolean => "`true` or `false`".to_owned(),
        KeyType::List => "a list of names".to_owned(),
        KeyType::StringOrList => "a string or a list of strings".to_owned(),
        KeyType::Map => "a map".to_owned(),
        KeyType::Choice(choices) => {
            text::listed(choices.iter().map(|choice| format!("`{choice}`")), "or")
        }
    }
}

pub fn loose_boolean(value: &Node) -> Option<bool> {
    match value.text()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

pub fn metadata(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    let metadata = header.get("metadata");
    if let Some(value) = metadata.filter(|value| {
        !matches!(value.value, Value::Map(_) | Value::Broken) && !value.is(Kind::Null)
    }) {
        let finding = Finding::new(
            Rule::InvalidValue,
            path,
            value.span,
            format!("`metadata` must be a map, but it is {}.", value.kind_name()),
        );
        out.push(
            finding
                .help("Put `key: value` lines below it, indented.")
                .verdict(skill.targets.on(Situation::MetadataNotMap)),
        );
    }
    let entries = metadata.map_or(&[][..], Node::pairs);
    for pair in entries {
        if pair.key.starts_with("io.modelcontextprotocol/") {
            let finding = Finding::new(
                Rule::UnknownKey,
                path,
                pair.key_span,
                format!("MCP reserves the key {}.", quoted(&pair.key)),
            )
            .help("Use a prefix of your own.");
            out.push(
                finding.verdict(
                    skill
                        .targets
                        .on(Situation::ReservedMetadataKey)
                        .unless_harmless(),
                ),
            );
        }
        if !pair.value.is(Kind::String)
            && pair.value.value != Value::Broken
            && changed_number(&pair.value).is_none()
        {
            let finding = Finding::new(
                Rule::InvalidValue,
                path,
                pair.key_span,
                format!(
                    "{} in `metadata` is {}, not a string.",
                    quoted(&pair.key),
                    pair.value.kind_name()
                ),
            );
            let fix = pair
                .value
                .text()
                .and_then(|_| repair::quoting(text, pair.value.span))
                .map(|fix| fix.safe_if(false));
            out.push(
                finding
                    .help("Write it as one quoted string.")
                    .fix(fix)
                    .verdict(
                        skill
                            .targets
                            .on(Situation::NestedMetadata)
                            .unless_harmless(),
                    ),
            );
        }
    }
    for Pair { key, value, .. } in entries
        .iter()
        .chain(header.fields.iter().filter(|pair| pair.key == "version"))
    {
        if let Some((written, read)) = value.text().zip(changed_number(value)) {
            let finding = Finding::new(
                Rule::NumberLosesDigits,
                path,
                value.span,
                format!(
                    "YAML reads {} as a number, so {} becomes `{read}`.",
                    quoted(key),
                    quoted(written)
                ),
            );
            out.push(
                finding
                    .help("Put it in quotes.")
                    .fix(repair::quoting(text, value.span)),
            );
        }
    }
}

/// What a number is once a host has read it, if that is not what was written.
fn changed_number(value: &Node) -> Option<String> {
    let written = value.text().filter(|_| value.is(Kind::Number))?;
    Some(written.parse::<f64>().ok()?.to_js_string()).filter(|read| read != written)
}
