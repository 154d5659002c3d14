//! The type that each host wants for a key, as its file in `rules/hosts/` gives it.

use super::Checker;
use crate::base::text::listed;
use crate::findings::{Fix, quoted};
use crate::hosts::{Host, KeyType, Outcome};
use crate::parse::header::quoting::{self, quote_value};
use crate::parse::yaml::{Kind, Node, Pair, Style};

impl Checker<'_, '_> {
    pub(super) fn type_wanted_by_hosts(&mut self, field: &Pair) {
        let verdict = self.skill.targets.judge(|host| {
            self.unmet_type(host, field)?;
            Some(host.wrong_type.unwrap_or(Outcome::Misread))
        });

        // The message names the type of the first host concerned.
        let first_host = verdict.hosts.first().and_then(|id| Host::named(id).ok());
        let Some(wanted) = first_host.and_then(|host| self.unmet_type(host, field)) else {
            return;
        };

        let Pair { key, value, .. } = field;
        let expected = describe(wanted);
        let found = match (wanted, value.text()) {
            (KeyType::Choice(_) | KeyType::ChoiceOrInteger(_), Some(text)) => quoted(text),
            _ => value.kind_name().to_owned(),
        };
        let key = quoted(key);
        let message = format!("{key} must be {expected}, but YAML reads it as {found}.");
        let help = match wanted {
            KeyType::String | KeyType::Text => quoting::HELP.to_owned(),
            _ => format!("Write {expected}."),
        };

        let fix = match wanted {
            KeyType::Boolean => write_as_boolean(value),
            KeyType::String | KeyType::Text => write_as_string(self.file.text, field),
            _ => None,
        };
        self.findings.push(
            self.finding(value.span, message)
                .help(help)
                .fix(fix)
                .verdict(verdict),
        );
    }

    /// The type that `host` wants for the field, if its value has another.
    fn unmet_type(&self, host: &Host, field: &Pair) -> Option<&'static KeyType> {
        let wanted = host.keys.get(&field.key)?;
        let may_load_skill = host.local || self.skill.targets.has(host);
        if may_load_skill && !fits(field, wanted) {
            Some(wanted)
        } else {
            None
        }
    }
}

/// The boolean that a value such as `yes`, `"true"` or `0` stands for.
pub fn loose_boolean(value: &Node) -> Option<bool> {
    match value.text()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn fits(field: &Pair, wanted: &KeyType) -> bool {
    let Pair { key, value, .. } = field;
    match wanted {
        KeyType::String => value.is(Kind::String),
        // Claude Code's own examples write the hint as `[name]`.
        KeyType::Text => value.scalar().is_some() || key == "argument-hint" || key == "author",
        KeyType::Boolean => value.is(Kind::Boolean),
        KeyType::LooseBoolean => loose_boolean(value).is_some(),
        KeyType::List => is_list_of_scalars(value) || (key == "data-sources" && value.is_list()),
        KeyType::StringOrList => value.is(Kind::String) || is_list_of_scalars(value),
        KeyType::Map => value.is_map(),
        KeyType::Choice(choices) => value.text().is_some_and(|text| choices.contains(&text)),
        KeyType::ChoiceOrInteger(choices) => value
            .text()
            .is_some_and(|text| choices.contains(&text) || text.parse::<i64>().is_ok()),
        KeyType::Hooks | KeyType::Any => true,
    }
}

fn is_list_of_scalars(value: &Node) -> bool {
    value.is_list() && value.items().iter().all(|item| item.scalar().is_some())
}

fn describe(wanted: &KeyType) -> String {
    match wanted {
        KeyType::String | KeyType::Text => "a string".to_owned(),
        KeyType::Boolean | KeyType::LooseBoolean => "`true` or `false`".to_owned(),
        KeyType::List => "a list of names".to_owned(),
        KeyType::StringOrList => "a string or a list of strings".to_owned(),
        KeyType::Map | KeyType::Hooks => "a map".to_owned(),
        KeyType::Choice(choices) => listed(in_backticks(choices), "or"),
        KeyType::ChoiceOrInteger(choices) => {
            listed(in_backticks(choices).chain(["an integer".to_owned()]), "or")
        }
        KeyType::Any => "any value".to_owned(),
    }
}

fn in_backticks(choices: &[&str]) -> impl Iterator<Item = String> {
    choices.iter().map(|choice| format!("`{choice}`"))
}

fn write_as_boolean(value: &Node) -> Option<Fix> {
    if value.has_style(Style::Block) {
        return None;
    }
    let meant = loose_boolean(value)?.to_string();
    Some(Fix::safe(format!("Write `{meant}`"), value.span, meant))
}

fn write_as_string(text: &str, field: &Pair) -> Option<Fix> {
    let value = &field.value;
    let typed = &text[value.span.range()];
    if typed.contains('\n') || typed.starts_with('-') {
        return None;
    }

    // The brackets of `argument-hint: [file, line]` are shown to the user. Those of
    // `model: [a, b]` are a list.
    let is_hint = field.key == "argument-hint"
        && typed.starts_with('[')
        && !value.items().is_empty()
        && !typed.contains(['"', '\'']);
    let is_text = value.scalar().is_some() || is_hint;

    Some(quote_value(text, value.span)?.safe_if(is_text))
}
