//! Builds the members and index signatures of a mapped type from its keys.

use std::rc::Rc;

use indexmap::IndexMap;
use swc_ecma_ast::TsMappedType;

use super::{MappedKey, Modifier};
use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::env::Env;
use crate::infer::types::model::{Facet, Index, Member, Object, SYMBOL, Ty, Type};
use crate::infer::types::syntax::without_parentheses;

/// A member that is yet to be built.
struct PendingMember<'a> {
    is_numeric: bool,
    /// With `[K in 'a' | 'b' as 'c']`, several keys make one member.
    keys: Vec<MappedKey<'a>>,
}

impl<'a> Types<'a> {
    /// The object that `node` makes of `keys`, whose union is `key_union`.
    pub(super) fn mapped_object(
        &mut self,
        node: &'a TsMappedType,
        keys: Vec<MappedKey<'a>>,
        key_union: Ty,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let mut object = Object::default();
        // `keyof Record<string, T>` is `string`, and not `string | number`.
        if node.name_type.is_none() {
            object.keys = Some(self.bare(key_union)?);
        }

        let mut pending: IndexMap<Rc<str>, PendingMember<'a>> = IndexMap::new();
        for key in keys {
            self.spend(1)?;
            for name in self.mapped_names(node, key.ty, env)? {
                let name = self.bare(name)?;
                if let Type::Literal(literal, _) = self.kind(name) {
                    let member = pending.entry(literal.text()).or_insert(PendingMember {
                        is_numeric: literal.is_number(),
                        keys: Vec::new(),
                    });
                    member.keys.push(key);
                } else if let Some(index_key) = self.index_key(name)? {
                    let key_env = env.with(&node.type_param.name.sym, key.ty);
                    self.add_mapped_index(&mut object, index_key, node, &key_env);
                }
            }
        }

        for (name, member) in pending {
            let member = self.mapped_member(node, &member, env)?;
            object.members.insert(name, member);
        }
        self.new_object(object)
    }

    /// The names that the `as` clause, if any, gives `key`. With `as never`, there are none.
    fn mapped_names(&mut self, node: &'a TsMappedType, key: Ty, env: &Env<'a>) -> Exact<Vec<Ty>> {
        let names = match &node.name_type {
            Some(name_type) => {
                self.evaluate(name_type, &env.with(&node.type_param.name.sym, key))?
            }
            None => key,
        };
        self.members(names)
    }

    /// The key of the index signature for a `name` that is not a literal. `None` for `symbol`,
    /// which JSON does not have.
    fn index_key(&self, name: Ty) -> Exact<Option<Ty>> {
        match self.kind(name) {
            Type::String | Type::Number | Type::Template(_) | Type::Placeholder(_) => {
                Ok(Some(name))
            }
            Type::Any => Ok(Some(Ty::STRING)),
            // `Record<string & { __brand: 'Id' }, T>`
            Type::Branded(base, ..) if !self.kind(base).is_unit() => Ok(Some(base)),
            Type::Opaque(SYMBOL, _) => Ok(None),
            _ => Err(self.beyond_inference("a key is no string or number")),
        }
    }

    fn add_mapped_index(
        &mut self,
        object: &mut Object<'a>,
        key: Ty,
        node: &'a TsMappedType,
        env: &Env<'a>,
    ) {
        let mut value = self.template_type(node, env);
        if Modifier::of(node.optional) == Modifier::Add {
            value = self.or_undefined(value);
        }

        match object.index_for_mut(key) {
            Some(earlier) => earlier.value = self.deferred_union(vec![earlier.value, value]),
            None => object.indexes.push(Index { key, value }),
        }
    }

    fn mapped_member(
        &mut self,
        node: &'a TsMappedType,
        pending: &PendingMember<'a>,
        env: &Env<'a>,
    ) -> Exact<Member<'a>> {
        let key = self.union(pending.keys.iter().map(|key| key.ty))?;
        let ty = self.template_type(node, &env.with(&node.type_param.name.sym, key));

        let mut member = match pending.keys[0].origin {
            Some(origin) => Member { ty, ..origin },
            None => Member::required(ty, self.site),
        };
        member.is_numeric = pending.is_numeric;

        match Modifier::of(node.optional) {
            Modifier::Add => member.is_optional = true,
            Modifier::Remove if member.is_optional => {
                member.is_optional = false;
                member.ty = self.deferred_without_undefined(ty);
            }
            Modifier::Remove | Modifier::Keep => {}
        }

        // A member's `@default 3` still suits `T[K]`, but not `{ [K in keyof T]: boolean }`.
        if let Some((_, facet)) = &mut member.note
            && !keeps_member_types(node)
        {
            *facet = Facet::Description;
        }
        Ok(member)
    }
}

/// Whether the template is an indexed access, such as `T[K]`.
fn keeps_member_types(node: &TsMappedType) -> bool {
    let template = node.type_ann.as_deref();
    template.is_some_and(|template| without_parentheses(template).is_ts_indexed_access_type())
}
