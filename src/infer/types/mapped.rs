//! Mapped types, with their modifiers and `as` clauses.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use swc_ecma_ast::{TruePlusMinus, TsMappedType, TsType, TsTypeOperatorOp};

use super::evaluate::{naked_parameter, without_parentheses};
use super::model::{Arity, Element, Facet, Index, Literal, Member, Object, Ty, Type};
use super::{Env, Thunk, Types};
use crate::infer::site::Exact;

/// A key to map, with the member whose modifiers and comment it keeps.
type Source<'a> = (Ty, Option<Member<'a>>);

impl<'a> Types<'a> {
    pub fn mapped(&mut self, node: &'a TsMappedType, env: &Env<'a>) -> Exact<Ty> {
        let constraint = node
            .type_param
            .constraint
            .as_deref()
            .ok_or_else(|| self.beyond_inference("it names no keys"))?;
        if let Some(operand) = keyof_operand(constraint) {
            let Some(variable) = naked_parameter(operand, env) else {
                let source = self.evaluate(operand, env)?;
                return self.map_own_keys(node, env, source);
            };
            return self.map_members(variable.ty, |types, member| {
                types.map_variable(
                    node,
                    &env.with(variable.name, member, variable.constraint),
                    variable.name,
                    member,
                )
            });
        }
        let keys = self.evaluate(constraint, env)?;
        // `K extends keyof T` keeps the modifiers of `T`, which is how `Pick` does.
        let picked_from = naked_parameter(constraint, env)
            .and_then(|parameter| keyof_operand(parameter.constraint?));
        let picked_from = picked_from
            .map(|operand| self.evaluate(operand, env))
            .transpose()?;
        let mut sources = Vec::new();
        for key in self.members(keys)? {
            let key = self.bare(key)?;
            let found = match (picked_from, self.kind(key)) {
                (Some(source), Type::Literal(literal, _)) => {
                    self.shared_member(source, &literal.text())?
                }
                _ => None,
            };
            sources.push((
                found.map_or(usize::MAX, |(position, _)| position),
                (key, found.map(|(_, member)| member)),
            ));
        }
        sources.sort_by_key(|&(position, _)| position);
        self.map_keys(
            node,
            env,
            sources.into_iter().map(|(_, source)| source).collect(),
            keys,
        )
    }

    fn map_own_keys(&mut self, node: &'a TsMappedType, env: &Env<'a>, source: Ty) -> Exact<Ty> {
        let (sources, keys) = (self.own_keys(source)?, self.key_of(source)?);
        self.map_keys(node, env, sources, keys)
    }

    /// Maps one member of the type variable in `[K in keyof T]`.
    fn map_variable(
        &mut self,
        node: &'a TsMappedType,
        env: &Env<'a>,
        variable: &'a str,
        member: Ty,
    ) -> Exact<Ty> {
        let keeps_values = node.name_type.is_none()
            && node
                .type_ann
                .as_deref()
                .is_some_and(|template| template.is_ts_indexed_access_type());
        let mapped = match self.shape(member)? {
            kind if kind.is_primitive() || kind == Type::NonPrimitive => return Ok(member),
            // A `Date` stands for a string, which `DeepPartial` and its kin leave as it is.
            Type::Date if node.name_type.is_none() && derives_values(node, env, variable) => {
                return Ok(member);
            }
            Type::Opaque(..) if keeps_values && node.optional.is_none() => return Ok(member),
            Type::List {
                elements,
                is_readonly,
            } if node.name_type.is_none() => {
                let elements: Vec<Element> = elements
                    .iter()
                    .enumerate()
                    .map(|(index, _)| self.map_element(node, env, variable, &elements, index))
                    .collect();
                self.list(
                    &elements,
                    node.readonly
                        .map_or(is_readonly, |modifier| modifier != TruePlusMinus::Minus),
                )?
            }
            _ => self.map_own_keys(node, env, member)?,
        };
        // Constraints on the whole, such as `@minItems`, still hold when only modifiers change.
        let notes = if keeps_values {
            self.peel(member).1
        } else {
            Vec::new()
        };
        Ok(self.with_notes(mapped, &notes))
    }

    fn map_element(
        &mut self,
        node: &'a TsMappedType,
        env: &Env<'a>,
        variable: &'a str,
        elements: &[Element],
        index: usize,
    ) -> Element {
        let element = elements[index];
        let is_fixed = elements[..=index]
            .iter()
            .all(|earlier| earlier.arity != Arity::Rest);
        let env = if is_fixed {
            let key = self.string(&index.to_string());
            env.with(&node.type_param.name.sym, key, None)
        } else {
            let alone = self.array(element.ty, false);
            env.with(variable, alone, None)
                .with(&node.type_param.name.sym, Ty::NUMBER, None)
        };
        let ty = self.mapped_value(node, &env, element.arity != Arity::Required);
        match (node.optional, element.arity) {
            (Some(TruePlusMinus::Minus), Arity::Optional) => Element {
                ty,
                arity: Arity::Required,
            },
            (None | Some(TruePlusMinus::Minus), arity) => Element { ty, arity },
            (Some(_), Arity::Rest) => Element {
                ty: self.or_undefined(ty),
                arity: Arity::Rest,
            },
            (Some(_), _) => Element {
                ty,
                arity: Arity::Optional,
            },
        }
    }

    /// The keys that `[K in keyof T]` goes through: each member, and each index signature.
    fn own_keys(&mut self, source: Ty) -> Exact<Vec<Source<'a>>> {
        match self.shape(source)? {
            Type::Any => Ok(vec![(Ty::STRING, None)]),
            Type::Function { .. } | Type::Never => Ok(Vec::new()),
            Type::Object(id) => {
                let object = self.object(id);
                // A number that two parts of an intersection have for a key is mapped as a string.
                let merged: FxHashSet<&str> =
                    object.overlaps.iter().map(|(name, _)| &**name).collect();
                let members = object.members.iter().map(|(name, member)| {
                    let key = if merged.contains(&**name) {
                        self.string(name)
                    } else {
                        self.key_type(name, member)
                    };
                    (key, Some(*member))
                });
                Ok(members
                    .chain(object.indexes.iter().map(|index| (index.key, None)))
                    .collect())
            }
            _ => {
                let keys = self.key_of(source)?;
                let keys = self.members(keys)?;
                let with_member = |key| match self.shape(key)? {
                    Type::Literal(literal, _) => Ok((
                        key,
                        self.shared_member(source, &literal.text())?
                            .map(|(_, member)| member),
                    )),
                    _ => Ok((key, None)),
                };
                keys.into_iter().map(with_member).collect()
            }
        }
    }

    /// A member of an object with its position. In a union, it is optional if it is in any alternative.
    fn shared_member(&mut self, source: Ty, name: &str) -> Exact<Option<(usize, Member<'a>)>> {
        let mut found: Option<(usize, Member<'a>)> = None;
        for alternative in self.members(source)? {
            if let Type::Object(id) = self.shape(alternative)?
                && let Some((position, _, member)) = self.object(id).members.get_full(name)
            {
                found.get_or_insert((position, *member)).1.is_optional |= member.is_optional;
            }
        }
        Ok(found)
    }

    fn map_keys(
        &mut self,
        node: &'a TsMappedType,
        env: &Env<'a>,
        sources: Vec<Source<'a>>,
        keys: Ty,
    ) -> Exact<Ty> {
        let parameter = &*node.type_param.name.sym;
        let mut object = Object {
            keys: node.name_type.is_none().then_some(self.bare(keys)?),
            ..Object::default()
        };
        let mut named: IndexMap<Rc<str>, (bool, Vec<Source<'a>>)> = IndexMap::new();
        for source @ (key, _) in sources {
            self.spend(1)?;
            let names = node.name_type.as_deref().map_or(Ok(key), |name| {
                self.evaluate(name, &env.with(parameter, key, None))
            })?;
            for name in self.members(names)? {
                let name = self.bare(name)?;
                match self.kind(name) {
                    Type::Literal(literal, _) => named
                        .entry(literal.text())
                        .or_insert((matches!(literal, Literal::Number(_)), Vec::new()))
                        .1
                        .push(source),
                    Type::Opaque("symbol", _) => {}
                    Type::Any => self.map_index(
                        node,
                        &env.with(parameter, key, None),
                        &mut object,
                        Ty::STRING,
                    ),
                    Type::Branded(base, ..) if !self.kind(base).is_unit() => {
                        self.map_index(node, &env.with(parameter, key, None), &mut object, base)
                    }
                    Type::String | Type::Number | Type::Template(_) | Type::Placeholder(_) => {
                        self.map_index(node, &env.with(parameter, key, None), &mut object, name)
                    }
                    _ => return Err(self.beyond_inference("a key is no string or number")),
                }
            }
        }
        let keeps_values = node
            .type_ann
            .as_deref()
            .is_some_and(|template| without_parentheses(template).is_ts_indexed_access_type());
        for (name, (is_numeric, sources)) in named {
            let original = sources[0].1;
            let was_optional = original.is_some_and(|member| member.is_optional);
            let key = self.union(sources.iter().map(|&(key, _)| key))?;
            let ty = self.mapped_value(node, &env.with(parameter, key, None), was_optional);
            let is_optional = node
                .optional
                .map_or(was_optional, |modifier| modifier != TruePlusMinus::Minus);
            let note = original
                .and_then(|member| member.note)
                .map(|(note, facet)| {
                    (
                        note,
                        if keeps_values {
                            facet
                        } else {
                            Facet::Description
                        },
                    )
                });
            object.members.insert(
                name,
                Member {
                    ty,
                    is_optional,
                    is_numeric,
                    note,
                    site: original.map_or(self.site, |member| member.site),
                },
            );
        }
        self.new_object(object)
    }

    fn map_index(
        &mut self,
        node: &'a TsMappedType,
        env: &Env<'a>,
        object: &mut Object<'a>,
        key: Ty,
    ) {
        let value = self.mapped_value(node, env, false);
        let value = if node
            .optional
            .is_some_and(|modifier| modifier != TruePlusMinus::Minus)
        {
            self.or_undefined(value)
        } else {
            value
        };
        match object.indexes.iter().position(|index| index.key == key) {
            Some(known) => {
                object.indexes[known].value = self.either(vec![object.indexes[known].value, value])
            }
            None => object.indexes.push(Index { key, value }),
        }
    }

    fn mapped_value(&mut self, node: &'a TsMappedType, env: &Env<'a>, was_optional: bool) -> Ty {
        let ty = node
            .type_ann
            .as_deref()
            .map_or(Ty::ANY, |template| self.defer(template, env));
        if was_optional && node.optional == Some(TruePlusMinus::Minus) {
            self.instance((2, vec![ty]), || Thunk::Defined(ty))
        } else {
            ty
        }
    }
}

/// Whether each value is made from the one that it replaces, without an object or list around it.
fn derives_values(node: &TsMappedType, env: &Env<'_>, variable: &str) -> bool {
    node.type_ann
        .as_deref()
        .map(without_parentheses)
        .is_some_and(|value| {
            !matches!(
                value,
                TsType::TsTypeLit(_) | TsType::TsArrayType(_) | TsType::TsTupleType(_)
            ) && crate::base::text::word_offsets(env.script.source(value), variable)
                .next()
                .is_some()
        })
}

fn keyof_operand(node: &TsType) -> Option<&TsType> {
    without_parentheses(node)
        .as_ts_type_operator()
        .filter(|operator| operator.op == TsTypeOperatorOp::KeyOf)
        .map(|operator| &*operator.type_ann)
}
