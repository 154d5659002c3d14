//! The keywords that judge a value without a subschema. `format` is only a note, as the specification has it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::Kinds;
use super::dialect::Dialect;
use super::pattern::Pattern;
use super::validate::{Steps, Undecided};
use super::values::{canonical, describe, is_multiple};
use crate::base::text::listed;
use crate::findings::quoted;

type Schema = Map<String, Value>;

pub struct Assertions {
    dialect: Dialect,
    patterns: FxHashMap<String, Option<Pattern>>,
    /// The values of each `enum`, by its address.
    pub enums: FxHashMap<*const Value, FxHashSet<String>>,
}

impl Assertions {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            patterns: FxHashMap::default(),
            enums: FxHashMap::default(),
        }
    }

    pub fn is_match(
        &mut self,
        pattern: &str,
        text: &str,
        steps: &mut Steps,
    ) -> Result<bool, Undecided> {
        steps.spend(pattern.len() / 16)?;
        match self
            .patterns
            .entry(pattern.to_owned())
            .or_insert_with(|| Pattern::new(pattern))
        {
            Some(compiled) => compiled.is_match(text, steps),
            None => Err(Undecided(format!(
                "the pattern {} cannot be read",
                quoted(pattern)
            ))),
        }
    }

    /// Whether `value` meets one keyword of `schema`. It meets any that is no assertion about its type.
    pub fn holds(
        &mut self,
        schema: &Schema,
        keyword: &str,
        demand: &Value,
        value: &Value,
        steps: &mut Steps,
    ) -> Result<bool, Undecided> {
        let mut spelt = |value: &Value| {
            let text = canonical(value);
            steps.spend(1 + text.len() / 4).map(|()| text)
        };
        Ok(match (keyword, demand, value) {
            ("type", ..) => Kinds::of_schema(schema).holds(value),
            ("const", ..) if self.dialect == Dialect::Draft4 => true,
            ("const", Value::String(wanted), _) => value == wanted,
            ("const", ..) => {
                Kinds::of(demand) == Kinds::of(value) && spelt(demand)? == spelt(value)?
            }
            ("enum", Value::Array(choices), _) => {
                let known = self
                    .enums
                    .entry(demand)
                    .or_insert_with(|| choices.iter().map(canonical).collect());
                known.contains(&spelt(value)?)
            }
            ("uniqueItems", Value::Bool(true), Value::Array(items)) => {
                let mut seen = FxHashSet::default();
                for item in items {
                    seen.insert(spelt(item)?);
                }
                seen.len() == items.len()
            }
            ("pattern", Value::String(pattern), Value::String(text)) => {
                self.is_match(pattern, text, steps)?
            }
            (_, Value::Number(_), _) => {
                steps.spend(value.as_str().map_or(0, |text| text.len() / 64))?;
                passed_bound(schema, keyword, demand, value).is_none()
            }
            _ => true,
        })
    }
}

/// Says how `value` breaks a keyword.
pub fn breach(schema: &Schema, keyword: &str, demand: &Value, value: &Value) -> String {
    const MOST_SHOWN: usize = 20;
    let shown = |value: &Value| quoted(&value.to_string());
    let fault = match (keyword, demand) {
        ("type", _) => format!("is not {}", Kinds::of_schema(schema).describe()),
        ("const", _) => format!("is not {}", shown(demand)),
        ("enum", Value::Array(choices)) if (1..=MOST_SHOWN).contains(&choices.len()) => {
            format!("is not {}", listed(choices.iter().map(shown), "or"))
        }
        ("enum", _) => "is not among the allowed values".to_owned(),
        ("uniqueItems", _) => "holds a value twice".to_owned(),
        ("pattern", Value::String(pattern)) => format!("does not match {}", quoted(pattern)),
        _ => {
            let (fault, unit) = passed_bound(schema, keyword, demand, value).unwrap_or_default();
            format!("{fault} {demand}{unit}")
        }
    };
    format!("{} {fault}", describe(value))
}

/// The words before and after the bound, if `value` is past it.
fn passed_bound(
    schema: &Schema,
    keyword: &str,
    demand: &Value,
    value: &Value,
) -> Option<(&'static str, &'static str)> {
    let bound = demand.as_f64()?;
    let (size, unit) = match (keyword, value) {
        ("minLength" | "maxLength", Value::String(text)) => {
            (text.chars().count(), [" character", " characters"])
        }
        ("minItems" | "maxItems", Value::Array(items)) => (items.len(), [" item", " items"]),
        ("minProperties" | "maxProperties", Value::Object(members)) => {
            (members.len(), [" property", " properties"])
        }
        _ => {
            // In draft 4, a flag beside a bound made it exclusive.
            let is_set = |flag: &str| schema.get(flag).is_some_and(|flag| flag == true);
            let number = value.as_f64()?;
            let (fits, fault) = match keyword {
                "minimum" if !is_set("exclusiveMinimum") => (number >= bound, "is less than"),
                "maximum" if !is_set("exclusiveMaximum") => (number <= bound, "is more than"),
                "minimum" | "exclusiveMinimum" => (number > bound, "is not more than"),
                "maximum" | "exclusiveMaximum" => (number < bound, "is not less than"),
                "multipleOf" => (is_multiple(number, bound), "is no multiple of"),
                _ => return None,
            };
            return (!fits).then_some((fault, ""));
        }
    };
    let (fits, fault) = if keyword.starts_with("min") {
        (size as f64 >= bound, "has fewer than")
    } else {
        (size as f64 <= bound, "has more than")
    };
    (!fits).then_some((fault, unit[usize::from(bound != 1.0)]))
}
