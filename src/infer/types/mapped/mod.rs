//! Mapped types, `{ [K in Keys as Name]?: Template }`.
//!
//! This file finds the keys to map. `members` builds an object from them, and `lists` maps tuples
//! and arrays.

mod lists;
mod members;

use rustc_hash::FxHashSet;
use swc_ecma_ast::{TruePlusMinus, TsMappedType, TsType};

use super::Types;
use super::env::{Binding, Env};
use super::lazy::{InstanceKey, Thunk};
use super::model::{Member, Object, Ty, Type};
use super::syntax::{keyof_operand, refers_to, without_parentheses};
use crate::infer::site::Exact;

/// One key that a mapped type goes through.
#[derive(Clone, Copy)]
struct MappedKey<'a> {
    ty: Ty,
    /// The member that the key comes from, whose modifiers and doc comment are kept.
    origin: Option<Member<'a>>,
}

/// A member of an object or of a union of objects.
struct FoundMember<'a> {
    member: Member<'a>,
    /// Its place among the members of the first object that has it.
    position: usize,
}

/// What a mapped type does about `?` or `readonly`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Modifier {
    Keep,
    /// `?` or `+?`
    Add,
    /// `-?`
    Remove,
}

impl Modifier {
    fn of(written: Option<TruePlusMinus>) -> Self {
        match written {
            None => Self::Keep,
            Some(TruePlusMinus::True | TruePlusMinus::Plus) => Self::Add,
            Some(TruePlusMinus::Minus) => Self::Remove,
        }
    }
}

impl<'a> Types<'a> {
    pub(super) fn mapped_type(&mut self, node: &'a TsMappedType, env: &Env<'a>) -> Exact<Ty> {
        let Some(constraint) = node.type_param.constraint.as_deref() else {
            return Err(self.beyond_inference("it names no keys"));
        };
        let Some(operand) = keyof_operand(constraint) else {
            return self.map_listed_keys(node, constraint, env);
        };

        // `[K in keyof T]` is homomorphic: it applies to each member of `T` in turn.
        if let Some(parameter) = env.naked_type_parameter(operand) {
            return self.map_members(parameter.ty, |types, member| {
                types.map_homomorphic(
                    node,
                    Binding {
                        ty: member,
                        ..parameter
                    },
                    env,
                )
            });
        }

        let source = self.evaluate(operand, env)?;
        self.map_keys_of(node, source, env)
    }

    /// `[K in keyof T]`, where `source` binds `T` to a type that is not a union.
    fn map_homomorphic(
        &mut self,
        node: &'a TsMappedType,
        source: Binding<'a>,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let env = env.with_binding(source);
        let keeps_names = node.name_type.is_none();
        // As in `Partial` and `Readonly`, whose template is `T[K]`.
        let changes_only_modifiers = keeps_names
            && node
                .type_ann
                .as_deref()
                .is_some_and(TsType::is_ts_indexed_access_type);

        let mapped = match self.shape(source.ty)? {
            // `Partial<string>` is `string`.
            kind if kind.is_primitive() || kind == Type::NonPrimitive => return Ok(source.ty),
            // A `Date` is sent as a string, so `DeepPartial<Date>` leaves it as it is too.
            Type::Date if keeps_names && derives_values(node, source.name) => return Ok(source.ty),
            // `Readonly<Map<K, V>>`
            Type::Opaque(..) if changes_only_modifiers && node.optional.is_none() => {
                return Ok(source.ty);
            }
            Type::List {
                elements,
                mutability,
            } if keeps_names => self.map_list(node, source.name, &elements, mutability, &env)?,
            _ => self.map_keys_of(node, source.ty, &env)?,
        };

        // A constraint on the whole, such as `@minItems`, still holds for `Readonly<Tags>`.
        if changes_only_modifiers {
            let (_, notes) = self.peel(source.ty);
            return Ok(self.with_notes(mapped, &notes));
        }
        Ok(mapped)
    }

    /// `[K in keyof Source]`
    fn map_keys_of(&mut self, node: &'a TsMappedType, source: Ty, env: &Env<'a>) -> Exact<Ty> {
        let keys = match self.shape(source)? {
            Type::Any => vec![MappedKey {
                ty: Ty::STRING,
                origin: None,
            }],
            Type::Function { .. } | Type::Never => Vec::new(),
            Type::Object(id) => self.own_keys(&self.object(id)),
            _ => self.shared_keys(source)?,
        };

        let key_union = self.key_of(source)?;
        self.mapped_object(node, keys, key_union, env)
    }

    /// A key for each member and each index signature. `keyof` would lose the members, since
    /// `'a' | string` is `string`.
    fn own_keys(&mut self, object: &Object<'a>) -> Vec<MappedKey<'a>> {
        let overlapping: FxHashSet<&str> =
            object.overlaps.iter().map(|(name, _)| &**name).collect();

        let mut keys = Vec::new();
        for (name, member) in &object.members {
            // TypeScript maps the key of `{ 1: A } & { 1: B }` as the string `'1'`.
            let ty = if overlapping.contains(&**name) {
                self.string_literal(name)
            } else {
                self.key_type(name, member)
            };
            keys.push(MappedKey {
                ty,
                origin: Some(*member),
            });
        }

        for index in &object.indexes {
            keys.push(MappedKey {
                ty: index.key,
                origin: None,
            });
        }
        keys
    }

    /// The keys that all members of the union `source` have.
    fn shared_keys(&mut self, source: Ty) -> Exact<Vec<MappedKey<'a>>> {
        let key_union = self.key_of(source)?;

        let mut keys = Vec::new();
        for ty in self.members(key_union)? {
            let origin = self.find_member(source, ty)?.map(|found| found.member);
            keys.push(MappedKey { ty, origin });
        }
        Ok(keys)
    }

    /// `[K in Keys]`, where `Keys` is not a `keyof`.
    fn map_listed_keys(
        &mut self,
        node: &'a TsMappedType,
        constraint: &'a TsType,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let key_union = self.evaluate(constraint, env)?;
        let source = match modifiers_type(constraint, env) {
            Some(source) => Some(self.evaluate(source, env)?),
            None => None,
        };

        let mut found_keys = Vec::new();
        let mut other_keys = Vec::new();
        for ty in self.members(key_union)? {
            let ty = self.bare(ty)?;
            if let Some(source) = source
                && let Some(found) = self.find_member(source, ty)?
            {
                found_keys.push((
                    found.position,
                    MappedKey {
                        ty,
                        origin: Some(found.member),
                    },
                ));
            } else {
                other_keys.push(MappedKey { ty, origin: None });
            }
        }

        // `Pick<T, 'b' | 'a'>` lists its members in the order of `T`.
        found_keys.sort_by_key(|&(position, _)| position);
        let keys = found_keys.into_iter().map(|(_, key)| key).chain(other_keys);
        self.mapped_object(node, keys.collect(), key_union, env)
    }

    /// The member of `source` that the literal `key` names. In a union, it is optional if it is so
    /// in any of the objects.
    fn find_member(&mut self, source: Ty, key: Ty) -> Exact<Option<FoundMember<'a>>> {
        let Type::Literal(literal, _) = self.shape(key)? else {
            return Ok(None);
        };
        let name = literal.text();

        let mut found = None;
        for alternative in self.members(source)? {
            if let Some(object) = self.as_object(alternative)?
                && let Some((position, _, &member)) = object.members.get_full(&name)
            {
                let first = found.get_or_insert(FoundMember { member, position });
                first.member.is_optional |= member.is_optional;
            }
        }
        Ok(found)
    }

    /// The type after the colon, deferred. `env` binds the key.
    fn template_type(&mut self, node: &'a TsMappedType, env: &Env<'a>) -> Ty {
        self.defer_or_any(node.type_ann.as_deref(), env)
    }

    /// `ty` without `undefined`, deferred. `-?` removes that together with the `?`.
    fn deferred_without_undefined(&mut self, ty: Ty) -> Ty {
        self.instance(InstanceKey::WithoutUndefined(ty), || {
            Thunk::WithoutUndefined(ty)
        })
    }
}

/// The `T` whose modifiers `[K in Keys]` keeps if `Keys extends keyof T`, as in `Pick`.
fn modifiers_type<'a>(keys: &TsType, env: &Env<'a>) -> Option<&'a TsType> {
    let parameter = env.naked_type_parameter(keys)?;
    keyof_operand(parameter.constraint?)
}

/// Whether the template makes each value from the type parameter `source`, with no object or list
/// around it. `DeepPartial<T[K]>` does; `boolean` and `{ value: T[K] }` do not.
fn derives_values(node: &TsMappedType, source: &str) -> bool {
    let Some(template) = &node.type_ann else {
        return false;
    };

    match without_parentheses(template) {
        TsType::TsTypeLit(_) | TsType::TsArrayType(_) | TsType::TsTupleType(_) => false,
        template => refers_to(template, source),
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::{evaluate, evaluate_with};

    #[test]
    fn literal_keys_become_members_and_others_index_signatures() {
        assert_eq!(
            evaluate("{ [K in 'a' | 'b']: [K] }"),
            "{ a: ['a']; b: ['b'] }"
        );
        assert_eq!(
            evaluate("Record<'a' | number, 1>"),
            "{ a: 1; [key: number]: 1 }"
        );
    }

    #[test]
    fn modifiers_are_added_and_removed() {
        assert_eq!(evaluate("Partial<{ a: 1 }>"), "{ a?: 1 }");
        assert_eq!(
            evaluate("Required<{ a?: 1; b: 2 | undefined }>"),
            "{ a: 1; b: 2 | undefined }"
        );
    }

    #[test]
    fn pick_keeps_the_order_and_modifiers_of_its_source() {
        assert_eq!(
            evaluate("Pick<{ a?: 1; b: 2; c: 3 }, 'c' | 'a'>"),
            "{ a?: 1 | undefined; c: 3 }"
        );
    }

    #[test]
    fn homomorphic_type_distributes_and_skips_primitives() {
        assert_eq!(
            evaluate("Partial<{ a: 1 } | { b: 2 } | string>"),
            "{ a?: 1 } | { b?: 2 } | string"
        );
    }

    #[test]
    fn homomorphic_type_maps_the_elements_of_a_list() {
        assert_eq!(evaluate("Required<[1, 2?]>"), "[1, 2]");
        assert_eq!(evaluate("Readonly<[1, ...2[]]>"), "readonly [1, ...(2)[]]");
        assert_eq!(evaluate("Partial<1[]>"), "[...(1 | undefined)[]]");
    }

    #[test]
    fn as_clause_renames_drops_and_joins_keys() {
        assert_eq!(
            evaluate("{ [K in 'a' | 'b' as Uppercase<Exclude<K, 'b'>>]: K }"),
            "{ A: 'a' }"
        );
        assert_eq!(
            evaluate("{ [K in 'a' | 'b' as 'c']: K }"),
            "{ c: 'a' | 'b' }"
        );
    }

    #[test]
    fn date_is_kept_only_if_the_template_refers_to_the_source() {
        let deep = "type Deep<T> = { [K in keyof T]?: Deep<T[K]> };";
        assert_eq!(evaluate_with(deep, "Deep<Date>"), "Date");

        let labels = "type Labels<T> = { [K in keyof T]: 'T' };";
        let result = evaluate_with(labels, "Labels<Date>");
        assert!(
            result.ends_with("its keys are those of a built-in type."),
            "{result}"
        );
    }
}
