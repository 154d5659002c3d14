//! The keywords that judge a value without a subschema. `format` is only a note, as the specification has it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::Kinds;
use super::dialect::Dialect;
use super::validate::Undecided;
use super::values::{canonical, describe, has_duplicates, is_multiple};
use crate::diagnostic::quoted;
use crate::platform::Regex;
use crate::text::listed;

pub struct Assertions {
    dialect: Dialect,
    patterns: FxHashMap<String, Option<Regex>>,
    /// The values of each `enum`, by its address.
    pub enums: FxHashMap<*const Value, FxHashSet<String>>,
}

impl Assertions {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, patterns: FxHashMap::default(), enums: FxHashMap::default() }
    }

    pub fn is_match(&mut self, pattern: &str, text: &str) -> Result<bool, Undecided> {
        let regex = self.patterns.entry(pattern.to_owned()).or_insert_with(|| Regex::new(pattern));
        (regex.as_ref().and_then(|regex| regex.is_match(text)))
            .ok_or_else(|| Undecided(format!("the pattern {} cannot be matched", quoted(pattern))))
    }

    /// A message for each keyword that `value` breaks.
    pub fn breaches(&mut self, schema: &Map<String, Value>, value: &Value) -> Result<Vec<String>, Undecided> {
        let mut messages = Vec::new();
        for (keyword, demand) in schema {
            let fault = match (keyword.as_str(), demand, value) {
                ("type", _, _) => {
                    let kinds = Kinds::of_schema(schema);
                    (!kinds.holds(value)).then(|| format!("is not {}", kinds.describe()))
                }
                ("const", _, _) if self.dialect > Dialect::Draft4 => {
                    let differs = Kinds::of(demand) != Kinds::of(value) || canonical(demand) != canonical(value);
                    differs.then(|| format!("is not {}", quoted(&demand.to_string())))
                }
                ("enum", Value::Array(choices), _) => {
                    let known = self.enums.entry(demand).or_insert_with(|| choices.iter().map(canonical).collect());
                    (!known.contains(&canonical(value))).then(|| format!("is not {}", one_of(choices)))
                }
                ("pattern", Value::String(pattern), Value::String(text)) => {
                    (!self.is_match(pattern, text)?).then(|| format!("does not match {}", quoted(pattern)))
                }
                ("uniqueItems", Value::Bool(true), Value::Array(items)) => {
                    has_duplicates(items).then(|| "holds a value twice".to_owned())
                }
                (_, Value::Number(_), _) => passed_bound(schema, keyword, demand, value),
                _ => None,
            };
            messages.extend(fault.map(|fault| format!("{} {fault}", describe(value))));
        }
        Ok(messages)
    }
}

fn passed_bound(schema: &Map<String, Value>, keyword: &str, demand: &Value, value: &Value) -> Option<String> {
    let bound = demand.as_f64()?;
    let (size, unit) = match (keyword, value) {
        ("minLength" | "maxLength", Value::String(text)) => (text.chars().count(), ["character", "characters"]),
        ("minItems" | "maxItems", Value::Array(items)) => (items.len(), ["item", "items"]),
        ("minProperties" | "maxProperties", Value::Object(members)) => (members.len(), ["property", "properties"]),
        _ => {
            // In draft 4, a flag beside a bound made it exclusive.
            let is_set = |flag: &str| schema.get(flag).is_some_and(|flag| flag == true);
            let number = value.as_f64()?;
            let (fits, fault) = match keyword {
                "minimum" if !is_set("exclusiveMinimum") => (number >= bound, "less than"),
                "maximum" if !is_set("exclusiveMaximum") => (number <= bound, "more than"),
                "minimum" | "exclusiveMinimum" => (number > bound, "not more than"),
                "maximum" | "exclusiveMaximum" => (number < bound, "not less than"),
                "multipleOf" => (is_multiple(number, bound), "no multiple of"),
                _ => return None,
            };
            return (!fits).then(|| format!("is {fault} {demand}"));
        }
    };
    let (fits, side) =
        if keyword.starts_with("min") { (size as f64 >= bound, "fewer") } else { (size as f64 <= bound, "more") };
    (!fits).then(|| format!("has {side} than {demand} {}", unit[usize::from(bound != 1.0)]))
}

fn one_of(choices: &[Value]) -> String {
    const MOST_SHOWN: usize = 6;
    if (1..=MOST_SHOWN).contains(&choices.len()) {
        listed(choices.iter().map(|choice| quoted(&choice.to_string())), "or")
    } else {
        format!("one of the {} allowed values", choices.len())
    }
}
