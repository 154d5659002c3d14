//! Adds the fields that JSDoc tags list to the type that is written beside them.
//!
//! ```text
//! @param {Options} input
//! @param {string} input.city
//! ```
//!
//! Here `Options` is the base, and `{ city: string }` holds the fields.

use super::Types;
use super::model::{Element, Facet, Member, NoteId, Object, Ty, Type};
use crate::findings::quoted;
use crate::infer::site::{Exact, Site, attempt};
use crate::parse::jsdoc::property_entries;

/// Which side decides about a member that both the base and the fields have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// `@param {string} input.city` after `@param {Input} input` repeats what `Input` says.
    Base,
    /// `@property` overrides a member of `@extends`, as in an interface.
    Fields,
}

impl<'a> Types<'a> {
    /// `base` with the members of `fields`. If `base` is an array, its items get them.
    pub fn with_fields(&mut self, base: Ty, fields: Ty, precedence: Precedence) -> Exact<Ty> {
        let fields = match self.shape(fields)? {
            Type::Object(id) => self.object(id),
            Type::NonPrimitive => return Ok(base),
            // `@param {string} rows[].id`
            Type::List { elements, .. } if let [item] = *elements => {
                if matches!(self.bare(base)?, Ty::ANY | Ty::UNKNOWN) {
                    return Ok(fields);
                }
                return self.with_fields(base, item.ty, precedence);
            }
            _ => return self.intersect(base, fields),
        };

        match self.nested(|types| types.extend_union(base, &fields, precedence))? {
            Some(extended) => Ok(extended),
            None => Err(self.unsupported(
                format!(
                    "{} is followed by fields, but its type is no object.",
                    self.site.quoted()
                ),
                "Give it the type `Object` or `Object[]`, or remove the tags of the fields.",
            )),
        }
    }

    /// Adds `fields` to each member of the union `base`. `None` if none of them can have fields.
    fn extend_union(
        &mut self,
        base: Ty,
        fields: &Object<'a>,
        precedence: Precedence,
    ) -> Exact<Option<Ty>> {
        let alternatives = self.members(base)?;
        let fields = self.fields_for_union(&alternatives, fields, precedence)?;

        let mut results = Vec::new();
        let mut takes_fields = false;
        for &alternative in &alternatives {
            let (bare, notes) = self.peel(alternative);
            match self.extend_type(bare, &fields, precedence)? {
                Some(extended) => {
                    takes_fields = true;
                    results.push(self.with_notes(extended, &notes));
                }
                None => results.push(alternative),
            }
        }

        if !takes_fields {
            return Ok(None);
        }
        // An unchanged union keeps its identity, and so its name.
        if results == alternatives {
            return Ok(Some(base));
        }
        self.union(results).map(Some)
    }

    /// The fields to add to each of `alternatives`. The tags after `@param {Circle | Square} shape`
    /// list the members of both, which must not give the square a radius.
    fn fields_for_union(
        &mut self,
        alternatives: &[Ty],
        fields: &Object<'a>,
        precedence: Precedence,
    ) -> Exact<Object<'a>> {
        let mut objects = Vec::new();
        for &alternative in alternatives {
            if let Some(object) = self.as_object(alternative)? {
                objects.push(object);
            }
        }

        let mut fields = fields.clone();
        if objects.len() > 1 && precedence == Precedence::Base {
            self.spend(fields.members.len() * objects.len())?;
            let is_declared = |name: &str| {
                objects
                    .iter()
                    .any(|object| object.members.contains_key(name))
            };
            fields.members.retain(|name, _| !is_declared(name));
        }
        Ok(fields)
    }

    /// Adds `fields` to a `base` that is not a union. `None` if it cannot have fields.
    fn extend_type(
        &mut self,
        base: Ty,
        fields: &Object<'a>,
        precedence: Precedence,
    ) -> Exact<Option<Ty>> {
        match self.kind(base) {
            Type::Any | Type::Unknown | Type::NonPrimitive => {
                self.new_object(fields.clone()).map(Some)
            }
            Type::List {
                elements,
                mutability,
            } if let [item] = *elements => {
                let extended =
                    self.nested(|types| types.extend_union(item.ty, fields, precedence))?;
                Ok(extended.map(|ty| self.list([Element { ty, ..item }], mutability)))
            }
            Type::Object(id) => match self.extend_object(&self.object(id), fields, precedence)? {
                Some(extended) => self.new_object(extended).map(Some),
                None => Ok(Some(base)),
            },
            _ => Ok(None),
        }
    }

    /// `base` with `fields`. `None` if they only repeat what it has.
    fn extend_object(
        &mut self,
        base: &Object<'a>,
        fields: &Object<'a>,
        precedence: Precedence,
    ) -> Exact<Option<Object<'a>>> {
        let mut object = Object {
            keys: None,
            ..base.clone()
        };
        object.indexes.extend(&fields.indexes);
        let mut is_changed = !fields.indexes.is_empty();

        for (name, field) in &fields.members {
            if precedence == Precedence::Base
                && let Some(declared) = object.members.get_mut(name)
            {
                let ty = self.repeated_member_type(name, declared, field)?;
                is_changed |= ty != declared.ty;
                declared.ty = ty;
            } else {
                object.members.insert(name.clone(), *field);
                is_changed = true;
            }
        }
        Ok(is_changed.then_some(object))
    }

    /// The type of a `declared` member that the tag `field` repeats. The tag may add fields to it,
    /// or a type in the place of `any`. If it contradicts the member, that is a warning.
    fn repeated_member_type(
        &mut self,
        name: &str,
        declared: &Member<'a>,
        field: &Member<'a>,
    ) -> Exact<Ty> {
        let mut contradicts = field.is_optional && !declared.is_optional;
        let mut ty = declared.ty;

        if self.has_named_fields(field.ty)? {
            ty = self.at(field.site, |types| {
                types.with_fields(declared.ty, field.ty, Precedence::Base)
            })?;
        } else if matches!(
            attempt(self.bare(declared.ty))?,
            Some(Ty::ANY | Ty::UNKNOWN)
        ) {
            ty = field.ty;
        } else {
            contradicts |= attempt(self.tag_covers(field.ty, declared.ty))? == Some(false);
        }

        if contradicts {
            let message = format!(
                "This tag disagrees with the declared type of {}, which the schema follows.",
                quoted(name)
            );
            let help = "Make them agree, or remove the type and brackets from the tag.";
            self.warnings.push(field.site.tag_warning(message, help));
        }
        Ok(ty)
    }

    /// Whether the type in a tag covers the declared one. `{string}` is close enough to
    /// `'a' | 'b' | null`.
    fn tag_covers(&mut self, tag_type: Ty, declared: Ty) -> Exact<bool> {
        let non_nullable = self.without(declared, &[Ty::UNDEFINED, Ty::NULL])?;
        self.is_assignable(non_nullable, tag_type)
    }

    /// Whether `ty` is an object with members, or an array of those.
    fn has_named_fields(&mut self, ty: Ty) -> Exact<bool> {
        let shape = match attempt(self.shape(ty))? {
            Some(Type::List { elements, .. }) if let [item] = *elements => {
                attempt(self.shape(item.ty))?
            }
            other => other,
        };
        Ok(matches!(shape, Some(Type::Object(id)) if !self.object(id).members.is_empty()))
    }

    /// `ty` with what the tags in `note`, such as `@property city Where to look.`, say about its
    /// members.
    pub(super) fn with_property_docs(&mut self, ty: Ty, note: NoteId) -> Exact<Ty> {
        let note = self.note(note);
        if note.doc.tag(&["property"]).is_none() {
            return Ok(ty);
        }
        let Some(object) = self.as_object(ty)? else {
            return Ok(ty);
        };

        let mut object = Object::clone(&object);
        for entry in property_entries(&note.doc.tags) {
            let [step] = entry.steps[..] else { continue };
            let Some(member) = object.members.get_mut(step.key) else {
                let site = Site {
                    script: note.script,
                    span: entry.tag.span,
                };
                let message = format!("{} is documented, but the type lacks it.", quoted(step.key));
                let help = "Add it to the type, or remove the tag.";
                self.warnings.push(site.tag_warning(message, help));
                continue;
            };

            let member_note = self.new_note(note.script, entry.doc());
            member.ty = self.with_constraints(member.ty, member_note);
            member.note.get_or_insert((member_note, Facet::Annotations));
        }

        let ty = self.force(ty)?;
        let (_, notes) = self.peel(ty);
        let documented = self.new_object(object)?;
        Ok(self.with_notes(documented, &notes))
    }
}
