//! The schemas of object types: their members and their index signatures.

use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::{Direction, Emitted, Emitter, Schema, schema_of_kinds, subschema};
use crate::infer::annotations::ignored_tags;
use crate::infer::problem::{Context, Problem, ProblemKind};
use crate::infer::site::{Exact, Site, attempt};
use crate::infer::types::model::{Member, Object, Type, TypeId};
use crate::schema::Kinds;

/// Numbers as JavaScript writes them, which are the keys that a `number` index signature covers.
const NUMERIC_KEY: &str = r"^(?:0|-?(?:[1-9][0-9]*(?:\.[0-9]*[1-9])?|0\.[0-9]*[1-9]))$";

impl<'a> Emitter<'_, 'a> {
    pub(super) fn object(&mut self, object: &Object<'a>) -> Exact<Emitted> {
        if let Some(site) = object.hidden {
            return Err(hidden_member(site));
        }

        let mut properties = Map::new();
        let mut required = Vec::new();
        for (name, member) in &object.members {
            let is_optional = member.is_optional
                || (self.direction == Direction::Output && self.may_be_undefined(member.ty)?);

            if let Some(schema) = self.visit_member(object, name, member)? {
                properties.insert(name.to_string(), schema.into());
            } else if !is_optional {
                return Ok(None);
            } else if !object.indexes.is_empty() {
                // An index signature must not let `name?: never` in. MCP refuses `false` as a property's schema.
                properties.insert(name.to_string(), json!({ "not": {} }));
            }

            if !is_optional {
                required.push(Value::from(&**name));
            }
        }

        let mut schema = schema_of_kinds(Kinds::OBJECT);
        if !properties.is_empty() {
            schema.insert("properties".to_owned(), properties.into());
        }
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        // TypeScript lets an object with any keys be a `{}`.
        if !object.is_empty() {
            self.add_other_keys(&mut schema, object)?;
        }
        Ok(Some(schema))
    }

    /// Emits a member with `path` and the site of errors pointing at it, and collects its warnings.
    fn visit_member(
        &mut self,
        object: &Object<'a>,
        name: &Rc<str>,
        member: &Member<'a>,
    ) -> Exact<Emitted> {
        self.path.push(name.clone());
        let outer_site = std::mem::replace(&mut self.types.site, member.site);

        let ty = self.member_type(object, name, member)?;
        let schema = self
            .schema(ty)
            .map_err(|problem| self.in_current_field(problem))?;
        let schema = self.annotated(schema, ty, member.note.as_slice())?;

        let note = member.note.map(|(note, _)| self.types.note(note));
        let warnings = ignored_tags::around_member(member, note.as_deref());
        self.remarks.warnings.extend(warnings);
        if schema.is_none() && !member.is_optional && self.impossible_member.is_none() {
            self.impossible_member = Some(self.no_value_fits());
        }

        self.types.site = outer_site;
        self.path.pop();
        Ok(schema)
    }

    /// The type of a member, narrowed by what else its object asks of it.
    fn member_type(
        &mut self,
        object: &Object<'a>,
        name: &str,
        member: &Member<'a>,
    ) -> Exact<TypeId> {
        let mut ty = member.ty;

        // In `{ a: any } & { a: string }`, `a` reads as `any`, but only a string can be given for it.
        if !object.overlaps.is_empty()
            && attempt(self.types.force_without_notes(ty))? == Some(TypeId::ANY)
        {
            for (overlapping, [left, right]) in &object.overlaps {
                if **overlapping == *name {
                    ty = self.narrowed(ty, *left)?;
                    ty = self.narrowed(ty, *right)?;
                }
            }
        }
        self.within_string_index(ty, string_index_type(object))
    }

    /// TypeScript applies `[key: string]: T` to every key, but `additionalProperties` covers only the rest.
    /// So members and patterns must each be narrowed to `T`.
    fn within_string_index(&mut self, ty: TypeId, string_index: Option<TypeId>) -> Exact<TypeId> {
        match string_index {
            Some(bound) => self.narrowed(ty, bound),
            None => Ok(ty),
        }
    }

    /// Adds what the index signatures say about the keys that are no members.
    fn add_other_keys(&mut self, schema: &mut Schema, object: &Object<'a>) -> Exact<()> {
        let string_index = string_index_type(object);
        let mut patterns = Map::new();
        let mut additional = None;

        for index in &object.indexes {
            let pattern = match self.types.kind(index.key) {
                Type::String => {
                    additional = self.schema(index.value)?;
                    continue;
                }
                Type::Opaque("symbol", _) => continue,
                Type::Number => NUMERIC_KEY.to_owned(),
                Type::Template(template) => template.pattern(),
                _ => {
                    let reason = "the keys of its index signature have no pattern";
                    return Err(self.types.cannot_evaluate(reason));
                }
            };
            let value = self.within_string_index(index.value, string_index)?;
            patterns.insert(pattern, subschema(self.schema(value)?));
        }

        if !patterns.is_empty() {
            schema.insert("patternProperties".to_owned(), patterns.into());
        }
        if additional.is_some() || self.direction == Direction::Input {
            schema.insert("additionalProperties".to_owned(), subschema(additional));
        }
        Ok(())
    }

    /// An unsupported type may be declared far from the field that uses it, so its problem names that field.
    fn in_current_field(&self, mut problem: Box<Problem>) -> Box<Problem> {
        if problem.kind == ProblemKind::UnsupportedType && problem.context.is_none() {
            problem.context = Some(Context::Field(self.path.join(".")));
        }
        problem
    }

    fn no_value_fits(&self) -> Box<Problem> {
        self.unsupported_field(
            "is required, but no JSON value fits its type",
            "Make it optional, or check the type for parts that exclude one another.",
        )
    }
}

/// The `T` of `[key: string]: T`.
fn string_index_type(object: &Object<'_>) -> Option<TypeId> {
    let index = object
        .indexes
        .iter()
        .find(|index| index.key == TypeId::STRING)?;
    Some(index.value)
}

fn hidden_member(site: Site<'_>) -> Box<Problem> {
    let message = format!(
        "{} is private or has a symbol for its key, so no JSON object has it.",
        site.quoted()
    );
    let help = "Use an interface with just the data, or `Pick` the public members.";
    site.error(ProblemKind::UnsupportedType, message, help)
}
