//! Copies the part of a schema that given values can reach, with each reference replaced by its target.
//!
//! The values are finite, so the copy of a recursive schema is too. The copy is a tree, so the library applies each
//! of its subschemas at most once to each part of a value, and the work is known before it starts.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::NoVerdict;
use super::budget::{self, Budget};
use super::keywords::{ASSERTIONS, STRUCTURE};
use super::pattern::Pattern;
use crate::base::limits;
use crate::schema::Schema;
use crate::schema::dialect::upgrade_exclusive_bounds;
use crate::schema::references::{Base, REFERENCE_KEYWORDS, References};
use crate::schema::walk::map_at;

/// Beside each translated `pattern`, this key holds the pattern as its author wrote it.
pub const PATTERN_SOURCE: &str = "x-pattern-source";

/// A schema without references that judges each of `values` as `schema` does.
///
/// It is refused if one of them could yield more than `most_errors`.
pub fn inline(
    references: &References<'_>,
    budget: &mut Budget,
    schema: &Schema,
    values: &[Value],
    most_errors: usize,
) -> Result<Value, NoVerdict> {
    let sizes: Vec<usize> = values.iter().map(budget::size).collect();
    let largest = sizes.iter().copied().max().unwrap_or(1);

    let mut inliner = Inliner {
        references,
        budget,
        total_size: sizes.iter().sum(),
        errors_left: most_errors / largest,
        scope: Vec::new(),
        path_bytes: 0,
    };
    let values: Vec<&Value> = values.iter().collect();
    inliner.object(schema, &values)
}

struct Inliner<'a, 's> {
    references: &'a References<'s>,
    budget: &'a mut Budget,
    /// The size of all values together.
    total_size: usize,
    /// How many more errors each part of a value may yield. This bounds the library's memory.
    errors_left: usize,
    /// The base of each schema that is being copied, outermost first.
    scope: Vec<Base>,
    /// The length of the path to the current subschema. The library stores that path with each keyword.
    path_bytes: usize,
}

impl Inliner<'_, '_> {
    /// Copies the subschema under `key`. `values` are all those that it may be applied to.
    fn subschema(
        &mut self,
        key: &str,
        schema: &Value,
        values: &[&Value],
    ) -> Result<Value, NoVerdict> {
        self.count_subschema()?;

        match schema {
            Value::Bool(_) => Ok(schema.clone()),
            Value::Object(_) if values.is_empty() => Ok(Value::Bool(true)),
            Value::Object(schema) => {
                self.path_bytes += key.len();
                let copy = self.object(schema, values);
                self.path_bytes -= key.len();
                copy
            }
            _ => Err(NoVerdict::NotCompiled),
        }
    }

    fn count_subschema(&mut self) -> Result<(), NoVerdict> {
        self.reserve_error(0)?;
        self.budget
            .settle(budget::COMPILE_SUBSCHEMA + self.path_bytes)?;
        self.spend_on_each_value(budget::APPLY_SUBSCHEMA)
    }

    /// Makes room for an error that holds a copy of so many bytes of the schema.
    fn reserve_error(&mut self, copied_bytes: usize) -> Result<(), NoVerdict> {
        const BYTES_OF_AN_ERROR: usize = 500;

        let errors = 1 + copied_bytes / BYTES_OF_AN_ERROR;
        self.errors_left = self
            .errors_left
            .checked_sub(errors)
            .ok_or(NoVerdict::TooManySteps)?;
        Ok(())
    }

    fn spend_on_each_value(&mut self, steps: usize) -> Result<(), NoVerdict> {
        self.budget.spend(steps.saturating_mul(self.total_size))
    }

    fn object(&mut self, schema: &Schema, values: &[&Value]) -> Result<Value, NoVerdict> {
        if self.scope.len() == limits::VALIDATION_DEPTH {
            return Err(NoVerdict::TooDeep);
        }
        self.budget.settle(schema.len())?;

        self.scope.push(self.references.base(schema));
        let targets = self.reference_targets(schema, values)?;
        let mut copy = Schema::new();
        if !self.references.dialect.is_bare_reference(schema) {
            self.copy_assertions(schema, values, &mut copy)?;
            self.copy_structure(schema, values, &mut copy)?;
        }
        self.scope.pop();

        Ok(with_targets(copy, targets))
    }

    fn reference_targets(
        &mut self,
        schema: &Schema,
        values: &[&Value],
    ) -> Result<Vec<Value>, NoVerdict> {
        let mut targets = Vec::new();

        for keyword in REFERENCE_KEYWORDS {
            let Some(Value::String(reference)) = self.references.dialect.keyword(schema, keyword)
            else {
                continue;
            };
            self.budget.spend(reference.len())?;

            let target = match keyword {
                "$ref" => self.references.resolve(schema, reference),
                _ => self
                    .references
                    .resolve_dynamic(schema, reference, &self.scope),
            };
            let target = target.ok_or_else(|| NoVerdict::DanglingReference(reference.clone()))?;
            targets.push(self.subschema(keyword, target, values)?);
        }
        Ok(targets)
    }

    fn copy_assertions(
        &mut self,
        schema: &Schema,
        values: &[&Value],
        copy: &mut Schema,
    ) -> Result<(), NoVerdict> {
        for (keyword, expected) in schema {
            if ASSERTIONS.contains(&keyword.as_str())
                && self.references.dialect.shape(keyword).is_some()
            {
                copy.insert(keyword.clone(), self.data(expected)?);
            }

            if let ("pattern", Value::String(source)) = (keyword.as_str(), expected) {
                let texts: Vec<&str> = values.iter().filter_map(|value| value.as_str()).collect();
                if !texts.is_empty() {
                    copy.insert(keyword.clone(), self.pattern(source, &texts)?.into());
                    copy.insert(PATTERN_SOURCE.to_owned(), expected.clone());
                }
            }
        }

        upgrade_exclusive_bounds(copy);
        Ok(())
    }

    fn copy_structure(
        &mut self,
        schema: &Schema,
        values: &[&Value],
        copy: &mut Schema,
    ) -> Result<(), NoVerdict> {
        for keyword in STRUCTURE {
            let Some(contents) = self.references.dialect.keyword(schema, keyword) else {
                continue;
            };

            let copied = match keyword {
                "not" => {
                    let forbidden = self.subschema(keyword, contents, values)?;
                    self.reserve_error(budget::size(&forbidden) * size_of::<Value>())?;
                    forbidden
                }
                "required" => self.names(contents)?,
                "dependencies" | "dependentRequired" | "dependentSchemas" => {
                    self.dependencies(map_at(schema, keyword), values)?
                }
                "properties" => self.properties(map_at(schema, keyword), values)?,
                "patternProperties" => self.pattern_properties(map_at(schema, keyword), values)?,
                "propertyNames" => {
                    let names: Vec<Value> = members(values)
                        .map(|(name, _)| name.as_str().into())
                        .collect();
                    self.subschema(keyword, contents, &names.iter().collect::<Vec<_>>())?
                }
                "additionalProperties" | "unevaluatedProperties" => {
                    let described = map_at(schema, "properties");
                    let others = members(values).filter(|(name, _)| !described.contains_key(*name));
                    self.subschema(
                        keyword,
                        contents,
                        &others.map(|(_, member)| member).collect::<Vec<_>>(),
                    )?
                }
                "prefixItems" | "items" | "additionalItems" | "unevaluatedItems" | "contains" => {
                    let items: Vec<&Value> = values
                        .iter()
                        .filter_map(|value| value.as_array())
                        .flatten()
                        .collect();
                    self.one_or_several(keyword, contents, &items)?
                }
                _ => self.one_or_several(keyword, contents, values)?,
            };
            copy.insert(keyword.to_owned(), copied);
        }
        Ok(())
    }

    fn one_or_several(
        &mut self,
        keyword: &str,
        contents: &Value,
        values: &[&Value],
    ) -> Result<Value, NoVerdict> {
        match contents {
            Value::Array(schemas) => schemas
                .iter()
                .map(|schema| self.subschema(keyword, schema, values))
                .collect(),
            _ => self.subschema(keyword, contents, values),
        }
    }

    /// Only the properties that some value has are kept.
    fn properties(&mut self, properties: &Schema, values: &[&Value]) -> Result<Value, NoVerdict> {
        let mut present = IndexMap::<&String, Vec<&Value>>::new();
        for (name, member) in members(values) {
            present.entry(name).or_default().push(member);
        }

        let mut copy = Schema::new();
        for (name, members) in present {
            if let Some(schema) = properties.get(name) {
                copy.insert(name.clone(), self.subschema(name, schema, &members)?);
            }
        }
        Ok(copy.into())
    }

    fn pattern_properties(
        &mut self,
        patterns: &Schema,
        values: &[&Value],
    ) -> Result<Value, NoVerdict> {
        let names: Vec<&str> = members(values).map(|(name, _)| name.as_str()).collect();
        let members: Vec<&Value> = members(values).map(|(_, member)| member).collect();

        let mut copy = Schema::new();
        if names.is_empty() {
            return Ok(copy.into());
        }
        for (source, schema) in patterns {
            let pattern = self.pattern(source, &names)?;
            let schema = self.subschema(&pattern, schema, &members)?;

            // `^(a)` and `^(?:a)` have the same translation, and one schema would be lost.
            if copy.insert(pattern, schema).is_some() {
                return Err(NoVerdict::UnsupportedPattern(source.clone()));
            }
        }
        Ok(copy.into())
    }

    fn dependencies(
        &mut self,
        dependencies: &Schema,
        values: &[&Value],
    ) -> Result<Value, NoVerdict> {
        let mut copy = Schema::new();
        for (name, dependency) in dependencies {
            self.budget.spend(name.len())?;

            let copied = match dependency {
                Value::Array(_) => self.names(dependency)?,
                _ => self.subschema(name, dependency, values)?,
            };
            copy.insert(name.clone(), copied);
        }
        Ok(copy.into())
    }

    /// Copies a list such as `required`.
    fn names(&mut self, names: &Value) -> Result<Value, NoVerdict> {
        // A comparison joins the `required` of several schemas, and the library refuses duplicates.
        let mut distinct = IndexSet::new();
        for name in names.as_array().ok_or(NoVerdict::NotCompiled)? {
            self.reserve_error(name.as_str().map_or(0, str::len))?;
            self.spend_on_each_value(1)?;
            distinct.insert(self.data(name)?);
        }
        Ok(distinct.into_iter().collect())
    }

    /// Copies a value that is no schema, such as the list of an `enum`.
    fn data(&mut self, data: &Value) -> Result<Value, NoVerdict> {
        let size = budget::size(data);
        self.budget.settle(size * budget::SCANNED_PER_STEP)?;
        self.spend_on_each_value(size / budget::SCANNED_PER_STEP)?;
        Ok(data.clone())
    }

    /// Translates a pattern that `texts` will be matched against.
    fn pattern(&mut self, source: &str, texts: &[&str]) -> Result<String, NoVerdict> {
        self.budget.spend(source.len() * budget::SCANNED_PER_STEP)?;

        let pattern = Pattern::translate(source, texts);
        let pattern = pattern.ok_or_else(|| NoVerdict::UnsupportedPattern(source.to_owned()))?;
        self.budget.spend(pattern.cost(texts))?;
        self.reserve_error(pattern.regex.len())?;
        Ok(pattern.regex)
    }
}

/// Joins a schema with the targets of its references, which apply as the parts of an `allOf` do.
fn with_targets(mut schema: Schema, mut targets: Vec<Value>) -> Value {
    if targets.is_empty() {
        return schema.into();
    }
    if schema.is_empty() && targets.len() == 1 {
        return targets.remove(0);
    }

    if let Some(Value::Array(parts)) = schema.shift_remove("allOf") {
        targets.extend(parts);
    }
    schema.shift_insert(0, "allOf".to_owned(), targets.into());
    schema.into()
}

/// The members of all the objects among `values`.
fn members<'v>(values: &[&'v Value]) -> impl Iterator<Item = (&'v String, &'v Value)> {
    values
        .iter()
        .filter_map(|value| value.as_object())
        .flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn inlined(root: &Value, value: Value) -> Result<Value, NoVerdict> {
        inline(
            &References::of(root),
            &mut Budget::default(),
            root.as_object().unwrap(),
            &[value],
            limits::VALIDATION_ERRORS,
        )
    }

    #[test]
    fn a_recursive_schema_is_unrolled_as_deep_as_the_value() {
        let tree = json!({ "type": "array", "title": "Tree", "items": { "$ref": "#" } });
        let unrolled = json!({ "type": "array", "items": { "type": "array", "items": true } });
        assert_eq!(inlined(&tree, json!([[]])), Ok(unrolled));
    }

    #[test]
    fn what_the_value_does_not_reach_is_left_out() {
        let schema = json!({ "properties": { "a": { "pattern": "(.)*\\1" }, "b": { "$ref": "elsewhere" } } });
        assert_eq!(
            inlined(&schema, json!({ "a": 1 })),
            Ok(json!({ "properties": { "a": {} } }))
        );
        assert_eq!(
            inlined(&schema, json!({ "b": 1 })),
            Err(NoVerdict::DanglingReference("elsewhere".to_owned()))
        );
    }
}
