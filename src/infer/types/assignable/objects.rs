//! Assignability to object types, by their members and index signatures.

use super::Pair;
use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::model::{Index, Member, Object, Ty, Type};

impl<'a> Types<'a> {
    pub(super) fn is_assignable_to_object(
        &mut self,
        source: &Type,
        target: &Object<'a>,
    ) -> Exact<bool> {
        if let Type::Object(id) = source {
            return self.compare_objects(&self.object(*id), target);
        }

        // `number` is not assignable to `{ a?: 1 }`: it has members such as `toFixed`, though they
        // are not listed here, and shares none of them.
        let apparent = self.apparent_type(source)?;
        let has_only_unlisted_members =
            apparent.members.is_empty() && *source != Type::NonPrimitive;
        if has_only_unlisted_members && is_weak_type(target) {
            return Ok(false);
        }

        // `string` is not assignable to `Record<string, any>`.
        if source.is_primitive() && target.has_string_index() {
            return Ok(false);
        }
        self.compare_objects(&apparent, target)
    }

    /// A built-in type as an object. Only the `length` and the elements of lists and strings are
    /// listed.
    fn apparent_type(&mut self, ty: &Type) -> Exact<Object<'a>> {
        let mut object = Object {
            is_declared: true,
            ..Object::default()
        };

        let length;
        let item;
        if let Type::List { elements, .. } = ty {
            let leading = elements.iter().take_while(|element| !element.is_rest());
            for (index, element) in leading.enumerate() {
                let member = Member {
                    is_optional: element.is_optional(),
                    ..Member::required(element.ty, self.site)
                };
                object.members.insert(index.to_string().into(), member);
            }
            length = self.length_type(elements)?;
            item = self.union_of_elements(elements);
        } else if ty.is_string_like() {
            length = Ty::NUMBER;
            item = Ty::STRING;
        } else {
            return Ok(object);
        }

        object
            .members
            .insert("length".into(), Member::required(length, self.site));
        object.indexes.push(Index {
            key: Ty::NUMBER,
            value: item,
        });
        Ok(object)
    }

    fn compare_objects(&mut self, source: &Object<'a>, target: &Object<'a>) -> Exact<bool> {
        self.spend(target.members.len())?;
        if fails_weak_type_check(source, target) || lacks_private_member(source, target) {
            return Ok(false);
        }

        // The types of members are compared last, since a missing member decides without them.
        let mut pairs = Vec::new();
        for (name, wanted) in &target.members {
            let member = source.members.get(name);
            let may_be_absent = member.is_none_or(|member| member.is_optional);
            if may_be_absent && !wanted.is_optional {
                return Ok(false);
            }
            if let Some(member) = member {
                pairs.push((member.ty, self.read_type(wanted)));
            }
        }

        for &wanted in &target.indexes {
            // `Record<string, any>` takes every object, even an interface.
            if target.has_string_index() && self.bare(wanted.value)? == Ty::ANY {
                continue;
            }

            if let Some(value) = self.index_signature_value(source, wanted.key)? {
                pairs.push((value, wanted.value));
            } else if source.is_declared {
                // `interface Point { x: number }` is not assignable to `Record<string, number>`.
                return Ok(false);
            } else {
                pairs.extend(self.implicit_index_pairs(source, wanted)?);
            }
        }
        self.are_all_assignable(pairs)
    }

    /// A type literal has an implicit index signature: `{ a: 1 }` is assignable to
    /// `Record<string, number>` if each member that the signature covers is.
    fn implicit_index_pairs(&mut self, source: &Object<'a>, wanted: Index) -> Exact<Vec<Pair>> {
        let mut pairs = Vec::new();
        for (name, member) in &source.members {
            let key = self.string_literal(name);
            if self.is_applicable_index(key, wanted.key)? {
                pairs.push((self.type_under_index(member, wanted.key)?, wanted.value));
            }
        }

        for index in &source.indexes {
            if self.is_applicable_index(index.key, wanted.key)? {
                pairs.push((index.value, wanted.value));
            }
        }
        Ok(pairs)
    }

    /// The type of `member` that must fit an index signature for `index_key`.
    ///
    /// ```ts
    /// { a?: 1 } extends Record<string, 1>          // true: the `undefined` is left out
    /// { 0?: 1 } extends Record<number, 1>          // false
    /// { a?: undefined } extends Record<string, 1>  // false
    /// ```
    fn type_under_index(&mut self, member: &Member<'a>, index_key: Ty) -> Exact<Ty> {
        let keeps_undefined = !member.is_optional
            || index_key == Ty::NUMBER
            || matches!(self.bare(member.ty)?, Ty::NEVER | Ty::UNDEFINED);

        if keeps_undefined {
            Ok(self.read_type(member))
        } else {
            self.without(member.ty, &[Ty::UNDEFINED])
        }
    }
}

/// A weak type has members, all of which are optional.
fn is_weak_type(object: &Object<'_>) -> bool {
    !object.members.is_empty() && object.is_all_optional()
}

/// `{ a: 1 }` is not assignable to the weak type `{ b?: 1 }`, since they share no member. `{}` is.
fn fails_weak_type_check(source: &Object<'_>, target: &Object<'_>) -> bool {
    let shares_member = source
        .members
        .keys()
        .any(|name| target.members.contains_key(name));
    is_weak_type(target) && !source.members.is_empty() && !shares_member
}

/// `class A { private id = 1 }` takes only types that have that very declaration of `id`.
fn lacks_private_member(source: &Object<'_>, target: &Object<'_>) -> bool {
    let Some(wanted) = target.hidden else {
        return false;
    };
    source.hidden.is_none_or(|own| own.span != wanted.span)
}
