//! Adds the fields that JSDoc tags list to a type that is written beside them.

use std::rc::Rc;

use super::Types;
use super::model::{Element, Facet, Member, NoteId, Object, Ty, Type};
use crate::findings::quoted;
use crate::infer::site::{Exact, Site, attempt};
use crate::parse::jsdoc::property_entries;

/// Which side decides about a member that both have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// `@param {string} input.city` after `@param {Input} input` repeats what `Input` says.
    Base,
    /// `@property` overrides a member of `@extends`, as in an interface.
    Fields,
}

impl<'a> Types<'a> {
    /// `base` with the members of `fields`. Of an array, its items get them.
    pub fn with_fields(&mut self, base: Ty, fields: Ty, precedence: Precedence) -> Exact<Ty> {
        let own = match self.shape(fields)? {
            Type::Object(id) => self.object(id),
            Type::NonPrimitive => return Ok(base),
            Type::List { elements, .. } if elements.len() == 1 => {
                if matches!(self.bare(base)?, Ty::ANY | Ty::UNKNOWN) {
                    return Ok(fields);
                }
                return self.with_fields(base, elements[0].ty, precedence);
            }
            _ => return self.intersect(base, fields),
        };

        match self.nested(|types| types.add_to_alternatives(base, &own, precedence))? {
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

    /// `ty` with what `@property city Where.`, in the comment on an interface or alias, says about its members.
    pub fn with_property_docs(&mut self, ty: Ty, note: NoteId) -> Exact<Ty> {
        let note = self.note(note);
        let (Some(_), Type::Object(id)) = (note.doc.tag(&["property"]), self.shape(ty)?) else {
            return Ok(ty);
        };
        let mut object = (*self.object(id)).clone();

        for entry in property_entries(&note.doc.tags) {
            let [step] = entry.steps[..] else { continue };
            let Some(member) = object.members.get_mut(step.key) else {
                let message = format!("{} is documented, but the type lacks it.", quoted(step.key));
                let site = Site {
                    script: note.script,
                    span: entry.tag.span,
                };
                self.warnings
                    .push(site.tag_warning(message, "Add it to the type, or remove the tag."));
                continue;
            };

            let member_note = self.new_note(note.script, entry.doc());
            member.ty = self.constrained(member.ty, Some(member_note));
            member.note.get_or_insert((member_note, Facet::Annotations));
        }

        let forced = self.force(ty)?;
        let (_, notes) = self.peel(forced);
        let described = self.new_object(object)?;
        Ok(self.with_notes(described, &notes))
    }

    /// `None` if no alternative of `base` can have fields.
    fn add_to_alternatives(
        &mut self,
        base: Ty,
        own: &Object<'a>,
        precedence: Precedence,
    ) -> Exact<Option<Ty>> {
        let alternatives = self.members(base)?;
        let mut objects = Vec::new();
        for &alternative in &alternatives {
            if let Type::Object(id) = self.shape(alternative)? {
                objects.push(self.object(id));
            }
        }

        // The tags of a union list the fields of all its alternatives, and add none of one to another.
        let mut own = own.clone();
        if objects.len() > 1 && precedence == Precedence::Base {
            self.spend(own.members.len() * objects.len())?;
            own.members.retain(|name, _| {
                !objects
                    .iter()
                    .any(|object| object.members.contains_key(name))
            });
        }

        let mut results = Vec::new();
        let mut has_fields = false;
        for &alternative in &alternatives {
            let forced = self.force(alternative)?;
            let (bare, notes) = self.peel(forced);
            let extended = self.add_to(bare, &own, precedence)?;
            has_fields |= extended.is_some();
            results.push(self.with_notes(extended.unwrap_or(bare), &notes));
        }

        if !has_fields {
            return Ok(None);
        }
        if results == alternatives {
            return Ok(Some(base));
        }
        self.union(results).map(Some)
    }

    fn add_to(&mut self, base: Ty, own: &Object<'a>, precedence: Precedence) -> Exact<Option<Ty>> {
        match self.kind(base) {
            Type::Any | Type::Unknown | Type::NonPrimitive => {
                self.new_object(own.clone()).map(Some)
            }
            Type::List {
                elements,
                is_readonly,
            } if elements.len() == 1 => {
                let items = self
                    .nested(|types| types.add_to_alternatives(elements[0].ty, own, precedence))?;
                Ok(items.map(|ty| {
                    let elements = Rc::from([Element { ty, ..elements[0] }]);
                    self.intern(Type::List {
                        elements,
                        is_readonly,
                    })
                }))
            }
            Type::Object(id) => {
                let mut object = Object {
                    keys: None,
                    ..(*self.object(id)).clone()
                };
                let mut is_changed = !own.indexes.is_empty();
                object.indexes.extend(&own.indexes);

                for (name, &field) in &own.members {
                    let member = match object.members.get(name) {
                        Some(&declared) if precedence == Precedence::Base => {
                            let ty = self.repeated(name, declared, field)?;
                            if ty == declared.ty {
                                continue;
                            }
                            Member { ty, ..declared }
                        }
                        _ => field,
                    };
                    object.members.insert(name.clone(), member);
                    is_changed = true;
                }
                if is_changed {
                    self.new_object(object).map(Some)
                } else {
                    Ok(Some(base))
                }
            }
            _ => Ok(None),
        }
    }

    /// The type of a member that a tag repeats. The tag may add fields to it, but must not contradict it.
    fn repeated(&mut self, name: &str, declared: Member<'a>, field: Member<'a>) -> Exact<Ty> {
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
            let present = self.without(declared.ty, &[Ty::UNDEFINED, Ty::NULL]);
            let agrees = present.and_then(|present| self.is_assignable(present, field.ty));
            contradicts |= attempt(agrees)? == Some(false);
        }

        if contradicts {
            let message = format!(
                "This tag disagrees with the declared type of {}, which the schema follows.",
                quoted(name)
            );
            self.warnings.push(field.site.tag_warning(
                message,
                "Make them agree, or remove the type and brackets from the tag.",
            ));
        }
        Ok(ty)
    }

    /// Whether `ty` is an object with members, or an array of those.
    fn has_named_fields(&mut self, ty: Ty) -> Exact<bool> {
        match attempt(self.shape(ty))? {
            Some(Type::Object(id)) => Ok(!self.object(id).members.is_empty()),
            Some(Type::List { elements, .. }) if elements.len() == 1 => {
                let items = attempt(self.shape(elements[0].ty))?;
                Ok(matches!(items, Some(Type::Object(id)) if !self.object(id).members.is_empty()))
            }
            _ => Ok(false),
        }
    }
}
