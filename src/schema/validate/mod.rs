//! Whether a value fits a schema, as the `jsonschema` crate decides it.
//!
//! The library cannot be stopped once it runs, so it never gets an author's schema as written. `inline` makes a
//! copy without references and estimates the work, `pattern` translates JavaScript's regular expressions, and
//! `messages` turns the library's errors into sentences.

mod budget;
mod inline;
mod keywords;
mod messages;
mod pattern;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, PatternOptions, PatternSyntax, ValidationError};
use rustc_hash::FxHashSet;
use serde_json::Value;

use self::budget::Budget;
use super::dialect::Dialect;
use super::references::References;
use super::values::canonical;
use super::{Kinds, Schema};
use crate::base::limits;
use crate::findings::quoted;

/// Checks values by the parts of one schema. All its checks share one budget.
pub struct Validator<'s> {
    references: References<'s>,
    budget: Budget,
}

/// One way in which a value does not fit.
#[derive(Clone, Debug)]
pub struct Violation {
    /// The keys that lead to the value, or to the missing one.
    pub path: Vec<String>,
    pub message: String,
}

/// Why it is not known whether a value fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum NoVerdict {
    #[error("checking values by it takes too many steps")]
    TooManySteps,
    #[error("its references go too deep or round in circles")]
    TooDeep,
    #[error("the reference {} leads nowhere", quoted(.0))]
    DanglingReference(String),
    #[error("the pattern {} cannot be read", quoted(.0))]
    UnsupportedPattern(String),
    #[error("the validator cannot compile it")]
    NotCompiled,
}

/// A clause for each way in which `input` does not fit `schema`.
pub fn input_faults(schema: &Value, input: &Value) -> Result<Vec<String>, NoVerdict> {
    let root = schema.as_object().ok_or(NoVerdict::NotCompiled)?;

    match Validator::new(schema).violations(root, input) {
        Ok(violations) => Ok(violations.iter().map(|one| one.describe(input)).collect()),
        Err(NoVerdict::TooManySteps) if Validator::new(schema).fits(root, input)? => Ok(Vec::new()),
        Err(NoVerdict::TooManySteps) => {
            Ok(vec!["finding the place takes too many steps".to_owned()])
        }
        Err(cause) => Err(cause),
    }
}

impl Violation {
    /// `None` if the value is missing.
    pub fn value_in<'v>(&self, checked: &'v Value) -> Option<&'v Value> {
        self.path
            .iter()
            .try_fold(checked, |value, key| match value {
                Value::Array(items) => items.get(key.parse::<usize>().ok()?),
                _ => value.get(key),
            })
    }

    /// "a.b is missing", or "a.b: `1` is not a string".
    pub fn describe(&self, checked: &Value) -> String {
        let path = self.path.join(".");
        if self.value_in(checked).is_none() {
            format!("{path} is missing")
        } else if path.is_empty() {
            self.message.clone()
        } else {
            format!("{path}: {}", self.message)
        }
    }
}

impl<'s> Validator<'s> {
    pub fn new(root: &'s Value) -> Self {
        Self {
            references: References::of(root),
            budget: Budget::default(),
        }
    }

    /// How `value` breaks `schema`, which is the root, a part of it, or made from its parts.
    pub fn violations(
        &mut self,
        schema: &Schema,
        value: &Value,
    ) -> Result<Vec<Violation>, NoVerdict> {
        let values = std::slice::from_ref(value);
        let inlined = self.inline(schema, values, limits::VALIDATION_ERRORS)?;
        if trivial_verdicts(&inlined, values).is_some_and(|fits| fits[0]) {
            return Ok(Vec::new());
        }

        let compiled = self.compile(&inlined)?;
        let errors: Vec<ValidationError<'_>> = compiled.iter_errors(value).collect();
        if errors.iter().any(is_unfinished_match) {
            return Err(NoVerdict::TooManySteps);
        }
        Ok(messages::violations(&inlined, &errors))
    }

    /// Whether each of `values` fits `schema`.
    pub fn verdicts(&mut self, schema: &Schema, values: &[Value]) -> Result<Vec<bool>, NoVerdict> {
        let inlined = self.inline(schema, values, limits::VALIDATION_ERRORS)?;
        if let Some(verdicts) = trivial_verdicts(&inlined, values) {
            return Ok(verdicts);
        }

        let compiled = self.compile(&inlined)?;
        let verdict = |value| match compiled.validate(value) {
            Err(error) if is_unfinished_match(&error) => Err(NoVerdict::TooManySteps),
            result => Ok(result.is_ok()),
        };
        values.iter().map(verdict).collect()
    }

    /// This collects no errors, and so takes a far larger value than `violations` does.
    fn fits(&mut self, schema: &Schema, value: &Value) -> Result<bool, NoVerdict> {
        let values = std::slice::from_ref(value);
        let inlined = self.inline(schema, values, usize::MAX)?;
        Ok(self.compile(&inlined)?.is_valid(value))
    }

    fn inline(
        &mut self,
        schema: &Schema,
        values: &[Value],
        most_errors: usize,
    ) -> Result<Value, NoVerdict> {
        inline::inline(
            &self.references,
            &mut self.budget,
            schema,
            values,
            most_errors,
        )
    }

    fn compile(&mut self, inlined: &Value) -> Result<jsonschema::Validator, NoVerdict> {
        self.budget.spend(budget::COMPILE_VALIDATOR)?;

        let draft = match self.references.dialect {
            // Once inlined, a schema of draft 4 or 6 means the same in draft 7.
            Dialect::Draft4 | Dialect::Draft6 | Dialect::Draft7 => Draft::Draft7,
            Dialect::Draft2019 => Draft::Draft201909,
            Dialect::Draft2020 => Draft::Draft202012,
        };
        let patterns = PatternOptions::fancy_regex()
            .syntax(PatternSyntax::Engine)
            .backtrack_limit(limits::PATTERN_BACKTRACKS);

        jsonschema::options()
            .offline()
            .with_draft(draft)
            .with_pattern_options(patterns)
            .should_validate_formats(false)
            .build(inlined)
            .or(Err(NoVerdict::NotCompiled))
    }
}

/// Most fields only have a `type`, an `enum` or a `const`. They need no validator, and the first one that is
/// compiled takes longer than checking a whole skill.
fn trivial_verdicts(inlined: &Value, values: &[Value]) -> Option<Vec<bool>> {
    let schema = inlined.as_object()?;
    let mut verdicts = vec![true; values.len()];

    for (keyword, expected) in schema {
        let allowed: Option<FxHashSet<String>> = match keyword.as_str() {
            "type" => None,
            "enum" => Some(expected.as_array()?.iter().map(canonical).collect()),
            "const" => Some(FxHashSet::from_iter([canonical(expected)])),
            _ => return None,
        };
        for (fits, value) in verdicts.iter_mut().zip(values) {
            *fits &= match &allowed {
                Some(allowed) => allowed.contains(&canonical(value)),
                None => Kinds::of_schema(schema).admits(value),
            };
        }
    }
    Some(verdicts)
}

fn is_unfinished_match(error: &ValidationError<'_>) -> bool {
    matches!(
        error.kind(),
        ValidationErrorKind::BacktrackLimitExceeded { .. }
    )
}
