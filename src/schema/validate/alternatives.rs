//! `anyOf` and `oneOf`, and which alternative's faults to name.

use serde_json::Value;

use super::{Outcome, Schema, Undecided, Validator};
use crate::findings::quoted;
use crate::schema::assertions::breach;
use crate::schema::values::describe;
use crate::schema::{Kinds, required};

impl Validator<'_> {
    pub(super) fn alternatives(
        &mut self,
        schema: &Schema,
        value: &Value,
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        for keyword in ["anyOf", "oneOf"] {
            let Some(Value::Array(branches)) = schema.get(keyword) else {
                continue;
            };
            let mut fitting = 0;
            for branch in branches {
                let branch = self.quietly(branch, value)?;
                if !branch.fails {
                    outcome.join(&branch);
                    fitting += 1;
                    if keyword == "anyOf" && !self.references.asks_what_is_evaluated {
                        break;
                    }
                }
            }
            if fitting == 1 || fitting > 1 && keyword == "anyOf" {
                continue;
            }
            if fitting == 0 && !self.is_quiet {
                self.explain(branches, value, outcome)?;
            } else {
                self.reject(outcome, None, &|| {
                    format!("{} fits more than one of the alternatives", describe(value))
                });
            }
        }
        Ok(())
    }

    /// Says why `value` fits no alternative, by those that its type and its tags show to be meant.
    fn explain(
        &mut self,
        branches: &[Value],
        value: &Value,
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        let (mut likely, mut constants) = (Vec::new(), Vec::new());
        for branch in branches {
            let Some(own) = branch.as_object() else {
                continue;
            };
            let referred = own
                .get("$ref")
                .and_then(|reference| self.references.target(own, reference.as_str()?));
            let own = referred.and_then(Value::as_object).unwrap_or(own);
            let mut is_likely = Kinds::of_schema(own).overlaps(Kinds::of(value));
            for (name, field) in own
                .get("properties")
                .and_then(Value::as_object)
                .into_iter()
                .flatten()
            {
                let is_tag = field.get("const").is_some()
                    || field["enum"].as_array().is_some_and(|list| list.len() == 1);
                if let Some(tag) = value.get(name).filter(|_| is_tag) {
                    is_likely &= !self.quietly(field, tag)?.fails;
                }
            }
            constants.extend(own.get("const").cloned());
            likely.extend(is_likely.then_some((branch, own)));
        }
        let is_needed_by_all = |name: &&str| {
            likely
                .iter()
                .all(|(_, own)| required(own).any(|own| own == *name))
        };
        let first = likely.first().filter(|_| value.is_object());
        let missing = first.and_then(|(_, own)| {
            required(own)
                .filter(|name| value.get(name).is_none())
                .find(is_needed_by_all)
        });
        match (likely.as_slice(), missing) {
            _ if constants.len() == branches.len() => {
                self.reject(outcome, None, &|| {
                    breach(&Schema::new(), "enum", &constants.clone().into(), value)
                });
            }
            ([(only, _)], _) => outcome.join(&self.apply(only, value)?),
            (_, Some(name)) => {
                self.reject(outcome, missing, &|| format!("{} is missing", quoted(name)))
            }
            _ => self.reject(outcome, None, &|| {
                format!("{} fits none of the alternatives", describe(value))
            }),
        }
        Ok(())
    }
}
