//! Questions about a schema whose answers may lie behind a `z.lazy` or a getter.

use serde_json::Value as Json;

use super::call::no_schema;
use super::imports::Library;
use super::model::{Combination, Kind, OtherKeys, SchemaId, Wrapper};
use crate::infer::constants::value::Value;
use crate::infer::constants::{BYTES_PER_UNIT, Constants};
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::schema::Kinds;

/// How a value can be missing. zod 4 tells the two apart: `z.any()` takes `undefined`, but its key is required.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    NoKey,
    Undefined,
}

impl<'a> Constants<'a> {
    /// Runs one level of a recursion over the kind of `id`, which is neither lazy nor refused.
    pub fn with_kind<T>(
        &mut self,
        id: SchemaId,
        work: impl FnOnce(&mut Self, Kind<'a>) -> Exact<T>,
    ) -> Exact<T> {
        self.budget.descend(self.schemas[id].site)?;
        let result = self.kind(id).and_then(|kind| work(self, kind));
        self.budget.ascend();
        result
    }

    /// The kind of `id`. The function of a lazy schema is called once, which lets a recursion meet itself.
    pub(super) fn kind(&mut self, id: SchemaId) -> Exact<Kind<'a>> {
        let site = self.schemas[id].site;
        match self.schemas[id].kind.clone() {
            Kind::Refused(problem) => Err(Box::new(Problem::clone(&problem))),
            Kind::Lazy(closure) => {
                let result = self.call_closure(&closure, Vec::new(), site)?;
                let Value::Schema(target) = result.value else {
                    return Err(no_schema(&result));
                };

                self.schemas[target].name = self.schemas[target].name.or(self.schemas[id].name);
                self.schemas[id].kind = Kind::Alias(target);
                Ok(Kind::Alias(target))
            }
            kind => Ok(kind),
        }
    }

    /// Counts the keywords of a node against the budget, since a long description may be copied many times.
    pub fn spend_on_copy(&mut self, id: SchemaId) -> Exact<()> {
        let node = &self.schemas[id];
        let keywords = node.constraints.values().chain(node.annotations.values());
        self.budget.spend(keywords.map(size_of).sum(), node.site)
    }

    /// The schema that `id` stands for, behind any aliases.
    pub(super) fn target(&mut self, id: SchemaId) -> Exact<SchemaId> {
        self.with_kind(id, |constants, kind| match kind {
            Kind::Alias(target) => constants.target(target),
            _ => Ok(id),
        })
    }

    /// Whether the key of a field with this schema may be left out.
    pub fn is_optional(&mut self, id: SchemaId) -> Exact<bool> {
        self.allows(id, Absence::NoKey)
    }

    /// How many of the first items of a tuple must be there.
    pub fn required_items(&mut self, tuple: SchemaId) -> Exact<usize> {
        let Kind::Tuple(items, rest) = self.kind(tuple)? else {
            return Ok(0);
        };
        if self.schemas[tuple].library != Library::Zod4 {
            return Ok(items.len());
        }

        // With a rest, zod 4 does not count the items. It checks `undefined` in place of each missing one.
        let absence = match rest {
            Some(_) => Absence::Undefined,
            None => Absence::NoKey,
        };
        let mut required = items.len();
        while required > 0 && self.allows(items[required - 1], absence)? {
            required -= 1;
        }
        Ok(required)
    }

    fn allows(&mut self, id: SchemaId, absence: Absence) -> Exact<bool> {
        let library = self.schemas[id].library;
        let takes_undefined = library == Library::Zod3 || absence == Absence::Undefined;

        self.with_kind(id, |constants, kind| match kind {
            Kind::Wrapped(Wrapper::Optional | Wrapper::Default, _) => Ok(true),
            Kind::Wrapped(Wrapper::NonOptional, _) => Ok(false),
            Kind::Wrapped(Wrapper::Plain, inner) => constants.allows(inner, absence),
            _ if library.is_typebox() => Ok(false),
            Kind::Any | Kind::Undefined => Ok(takes_undefined),
            Kind::Wrapped(_, inner) | Kind::Alias(inner) => constants.allows(inner, absence),
            Kind::Pipe(first, second) => {
                let passes_on_undefined = constants.keeps_values(first)?;
                Ok(constants.allows(first, absence)?
                    && (!passes_on_undefined || constants.allows(second, Absence::Undefined)?))
            }
            Kind::Combined(combination, parts) => {
                let mut allowing = 0;
                for &part in parts.iter() {
                    allowing += usize::from(constants.allows(part, absence)?);
                }
                Ok(match combination {
                    Combination::AnyOf => allowing > 0,
                    Combination::OneOf => allowing == 1,
                    Combination::AllOf => allowing == parts.len(),
                    Combination::Intersection => takes_undefined && allowing == parts.len(),
                })
            }
            _ => Ok(false),
        })
    }

    /// Whether `parse` is sure to judge and return a value as it came.
    pub(super) fn keeps_values(&mut self, id: SchemaId) -> Exact<bool> {
        if self.schemas[id].rewrite.is_some() {
            return Ok(false);
        }

        self.with_kind(id, |constants, kind| match kind {
            Kind::Any | Kind::Primitive(_) | Kind::Values(_) => Ok(true),
            Kind::Wrapped(Wrapper::Optional | Wrapper::Nullable | Wrapper::Plain, inner) => {
                constants.keeps_values(inner)
            }
            _ => Ok(false),
        })
    }

    /// Whether the second schema of a pipe judges the very value that the first was given.
    pub(super) fn judges_input(&mut self, first: SchemaId, second: SchemaId) -> Exact<bool> {
        // As with `z.string().trim().email()`, the schema asks for a value that needs no trimming.
        let is_primitive = matches!(self.schemas[first].kind, Kind::Primitive(_));
        Ok((is_primitive || self.keeps_values(first)?) && !self.rewrites_input(second)?)
    }

    fn rewrites_input(&mut self, id: SchemaId) -> Exact<bool> {
        if self.schemas[id].rewrite.is_some() {
            return Ok(true);
        }

        self.with_kind(id, |constants, kind| match kind {
            Kind::Date | Kind::Wrapped(Wrapper::Preprocess, _) => Ok(true),
            Kind::Wrapped(_, inner) | Kind::Alias(inner) | Kind::Pipe(inner, _) => {
                constants.rewrites_input(inner)
            }
            _ => Ok(false),
        })
    }

    /// Whether it may refuse an object for having a key.
    pub(super) fn forbids_keys(&mut self, id: SchemaId) -> Exact<bool> {
        self.with_kind(id, |constants, kind| match kind {
            Kind::Object(_, others) => Ok(others == OtherKeys::Forbidden),
            Kind::Record(key, _) => Ok(!constants.is_any_string(key)),
            Kind::Wrapped(_, inner) | Kind::Alias(inner) | Kind::Pipe(inner, _) => {
                constants.forbids_keys(inner)
            }
            Kind::Combined(_, parts) => {
                for &part in parts.iter() {
                    if constants.forbids_keys(part)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Ok(false),
        })
    }

    pub fn is_any_string(&self, id: SchemaId) -> bool {
        let node = &self.schemas[id];
        matches!(node.kind, Kind::Primitive(Kinds::STRING)) && node.constraints.is_empty()
    }

    /// All the values of a literal, an enum or a union of those. `None` for any other schema.
    pub(super) fn listed_values(&mut self, id: SchemaId) -> Exact<Option<Vec<Json>>> {
        let site = self.schemas[id].site;

        self.with_kind(id, |constants, kind| match kind {
            Kind::Values(values) => {
                constants.budget.spend(values.len(), site)?;
                Ok(Some(values.values().cloned().collect()))
            }
            Kind::Combined(Combination::AnyOf, parts) => {
                let mut all = Vec::new();
                for &part in parts.iter() {
                    let Some(values) = constants.listed_values(part)? else {
                        return Ok(None);
                    };
                    all.extend(values);
                }
                Ok(Some(all))
            }
            _ => Ok(None),
        })
    }

    /// The kinds of JSON value that it may take.
    pub(super) fn kinds(&mut self, id: SchemaId) -> Exact<Kinds> {
        self.with_kind(id, |constants, kind| match kind {
            Kind::Never | Kind::Undefined => Ok(Kinds::NONE),
            Kind::Primitive(kinds) => Ok(kinds),
            Kind::Date => Ok(Kinds::STRING),
            Kind::Values(values) => {
                let kinds = values.values().map(Kinds::of);
                Ok(kinds.fold(Kinds::NONE, |all, kinds| all | kinds))
            }
            Kind::Array(_) | Kind::Tuple(..) => Ok(Kinds::ARRAY),
            Kind::Object(..) | Kind::Record(..) | Kind::PatternRecord(..) => Ok(Kinds::OBJECT),
            Kind::Wrapped(Wrapper::Not, _) => Ok(Kinds::ALL),
            Kind::Wrapped(Wrapper::Nullable, inner) => Ok(constants.kinds(inner)? | Kinds::NULL),
            Kind::Wrapped(_, inner) | Kind::Alias(inner) => constants.kinds(inner),
            Kind::Pipe(first, second) if constants.judges_input(first, second)? => {
                constants.common_kinds(&[first, second])
            }
            Kind::Pipe(first, _) => constants.kinds(first),
            Kind::Combined(Combination::AllOf | Combination::Intersection, parts) => {
                constants.common_kinds(&parts)
            }
            Kind::Combined(Combination::AnyOf | Combination::OneOf, parts) => {
                let mut kinds = Kinds::NONE;
                for &part in parts.iter() {
                    kinds = kinds | constants.kinds(part)?;
                }
                Ok(kinds)
            }
            _ => Ok(Kinds::of_schema(&constants.schemas[id].constraints)),
        })
    }

    fn common_kinds(&mut self, parts: &[SchemaId]) -> Exact<Kinds> {
        let mut common = Kinds::ALL;
        for &part in parts {
            common = common.without(Kinds::ALL.without(self.kinds(part)?));
        }
        Ok(common)
    }
}

/// What copying a value costs, in steps.
pub(super) fn size_of(value: &Json) -> usize {
    match value {
        Json::String(text) => 1 + text.len() / BYTES_PER_UNIT,
        Json::Array(items) => 1 + items.iter().map(size_of).sum::<usize>(),
        Json::Object(object) => 1 + object.values().map(size_of).sum::<usize>(),
        _ => 1,
    }
}
