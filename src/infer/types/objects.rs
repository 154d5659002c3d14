//! Object types: literals, and interfaces and classes with their bases and merged declarations.

use std::rc::Rc;

use swc_common::Spanned;
use swc_ecma_ast::{
    Expr, PropName, TsFnParam, TsIndexSignature, TsType, TsTypeAnn, TsTypeElement,
    TsTypeParamInstantiation,
};

use super::model::{Facet, Index, Literal, Member, Object, Ty, Type};
use super::values::Widening;
use super::{Env, Thunk, Types};
use crate::infer::constants::value::Value;
use crate::infer::site::{Exact, Site, attempt};
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_named_member, key_name};
use crate::semantic::program::expression_steps;
use crate::semantic::scope::{Declaration, Declared};

/// A property key, and whether it was written as a number.
pub type Key = (Rc<str>, bool);

impl<'a> Types<'a> {
    /// `object` with the members of each body added.
    pub fn object_type(
        &mut self,
        mut object: Object<'a>,
        bodies: impl IntoIterator<Item = (&'a [TsTypeElement], Env<'a>)>,
    ) -> Exact<Ty> {
        for (elements, env) in bodies {
            for element in elements {
                let (key, computed, is_optional, ty) = match element {
                    TsTypeElement::TsPropertySignature(property) => (
                        &property.key,
                        property.computed,
                        property.optional,
                        self.annotated(property.type_ann.as_deref(), element, &env),
                    ),
                    TsTypeElement::TsGetterSignature(getter) => (
                        &getter.key,
                        getter.computed,
                        false,
                        self.annotated(getter.type_ann.as_deref(), element, &env),
                    ),
                    TsTypeElement::TsSetterSignature(setter) => {
                        let written = setter
                            .param
                            .as_ident()
                            .and_then(|parameter| parameter.type_ann.as_deref());
                        (
                            &setter.key,
                            setter.computed,
                            false,
                            self.annotated(written, element, &env),
                        )
                    }
                    TsTypeElement::TsMethodSignature(method) => {
                        let result = method.type_ann.as_ref().map(|result| &*result.type_ann);
                        (
                            &method.key,
                            method.computed,
                            method.optional,
                            self.function_type(
                                method.type_params.as_deref(),
                                &method.params,
                                result,
                                &env,
                            )?,
                        )
                    }
                    TsTypeElement::TsIndexSignature(signature) => {
                        self.add_index_signature(&mut object, signature, &env)?;
                        continue;
                    }
                    TsTypeElement::TsCallSignatureDecl(call) => {
                        return self.function_type(
                            call.type_params.as_deref(),
                            &call.params,
                            call.type_ann.as_ref().map(|result| &*result.type_ann),
                            &env,
                        );
                    }
                    TsTypeElement::TsConstructSignatureDecl(new) => {
                        let result = new.type_ann.as_ref().map(|result| &*result.type_ann);
                        let signature = self.function_type(
                            new.type_params.as_deref(),
                            &new.params,
                            result,
                            &env,
                        )?;
                        return Ok(self.opaque("constructor", &[signature]));
                    }
                };
                let name = match &**key {
                    Expr::Ident(name) if !computed => Some((Rc::from(&*name.sym), false)),
                    other => self.computed_key(other, &env)?,
                };
                let member = self.member(
                    ty,
                    is_optional,
                    Site::of(env.script, key),
                    span_of(element).start,
                );
                add_member(&mut object, name, member);
            }
        }
        self.new_object(object)
    }

    /// The type of merged interface and class declarations.
    pub fn declared_object(&mut self, symbol: &[Declared<'a>], arguments: &[Ty]) -> Exact<Ty> {
        let mut object = Object {
            is_declared: true,
            ..Object::default()
        };
        let (mut bases, mut bodies, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        for declared in symbol {
            match declared.what {
                Declaration::Interface(interface) => {
                    let env = self.bind(declared, interface.type_params.as_deref(), arguments)?;
                    for base in &interface.extends {
                        bases.push(self.base(&base.expr, base.type_args.as_deref(), &env)?);
                    }
                    bodies.push((interface.body.body.as_slice(), env));
                }
                Declaration::Class(class) => {
                    let env = self.bind(declared, class.type_params.as_deref(), arguments)?;
                    if let Some(base) = &class.super_class {
                        bases.push(self.base(base, class.super_type_params.as_deref(), &env)?);
                    }
                    classes.push((class, env));
                }
                _ => {}
            }
        }
        for &base in &bases {
            match self.shape(base)? {
                Type::Object(id) => inherit(&mut object, &self.object(id)),
                Type::NonPrimitive => {}
                Type::Opaque(..) | Type::Function { .. } => return Ok(base),
                Type::List { .. } | Type::Date
                    if bases.len() == 1
                        && classes.is_empty()
                        && bodies.iter().all(|(body, _)| body.is_empty()) =>
                {
                    return Ok(base);
                }
                _ => {
                    return Err(
                        self.beyond_inference("it extends something that is no plain object type")
                    );
                }
            }
        }
        for (class, env) in classes {
            self.add_class_members(&mut object, class, &env)?;
        }
        self.object_type(object, bodies)
    }

    /// A member declared at `site`, with the doc comment before `start`.
    pub fn member(
        &mut self,
        ty: Ty,
        is_optional: bool,
        site: Site<'a>,
        start: usize,
    ) -> Member<'a> {
        let note = self.note_at(site.script, start);
        Member {
            ty: self.constrained(ty, note),
            is_optional,
            is_numeric: false,
            note: note.map(|note| (note, Facet::Annotations)),
            site,
        }
    }

    pub fn property_key(&mut self, key: &'a PropName, env: &Env<'a>) -> Exact<Option<Key>> {
        match key {
            PropName::Computed(computed) => self.computed_key(&computed.expr, env),
            _ => Ok(key_name(key).map(|name| (Rc::from(&*name), key.is_num()))),
        }
    }

    /// `None` for a symbol.
    fn computed_key(&mut self, key: &'a Expr, env: &Env<'a>) -> Exact<Option<Key>> {
        if as_named_member(key).is_some_and(|(object, _)| object.sym == "Symbol") {
            return Ok(None);
        }
        match self
            .constants
            .evaluate(key, env.scope)
            .map(|constant| constant.value)
        {
            Ok(Value::String(text)) => Ok(Some((text, false))),
            Ok(Value::Number(number)) => Ok(Some((Literal::number(number).text(), true))),
            _ => match attempt(
                self.expression_type(key, env, Widening::Declared)
                    .and_then(|ty| self.shape(ty)),
            )? {
                Some(Type::Opaque("symbol", _)) => Ok(None),
                Some(Type::Literal(literal, _)) => Ok(Some((
                    literal.text(),
                    matches!(literal, Literal::Number(_)),
                ))),
                _ => Err(self.at(Site::of(env.script, key), |types| {
                    types.beyond_inference("the key is no constant")
                })),
            },
        }
    }

    fn base(
        &mut self,
        name: &'a Expr,
        arguments: Option<&'a TsTypeParamInstantiation>,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        self.at(Site::of(env.script, name), |types| {
            let steps = expression_steps(name)
                .ok_or_else(|| types.beyond_inference("the base is computed"))?;
            let arguments = types.arguments(arguments, env)?;
            let base = types.reference(&steps, arguments, env, false)?;
            types.force(base)
        })
    }

    pub fn annotated(
        &mut self,
        annotation: Option<&'a TsTypeAnn>,
        member: &impl Spanned,
        env: &Env<'a>,
    ) -> Ty {
        self.typed(
            annotation.map(|annotation| &*annotation.type_ann),
            None,
            member,
            env,
        )
    }

    /// The type of a member: its annotation, its `@type`, or else that of its initial value.
    pub fn typed(
        &mut self,
        annotation: Option<&'a TsType>,
        value: Option<(&'a Expr, Widening)>,
        member: &impl Spanned,
        env: &Env<'a>,
    ) -> Ty {
        match (
            annotation.or_else(|| super::values::jsdoc_type(env.script, span_of(member).start)),
            value,
        ) {
            (Some(node), _) => self.defer(node, env),
            (None, Some((value, widening))) => {
                self.lazily(Thunk::Expression(value, env.clone(), widening))
            }
            (None, None) => {
                let site = Site::of(env.script, member);
                let problem = self.at(site, |types| {
                    types.unsupported(
                        format!("{} has no type.", site.quoted()),
                        "Give it one, or `unknown` if any value will do.",
                    )
                });
                self.failing(problem)
            }
        }
    }

    pub fn add_index_signature(
        &mut self,
        object: &mut Object<'a>,
        signature: &'a TsIndexSignature,
        env: &Env<'a>,
    ) -> Exact<()> {
        let Some(TsFnParam::Ident(parameter)) = signature.params.first() else {
            return Ok(());
        };
        let keys = self.annotated(parameter.type_ann.as_deref(), signature, env);
        let value = self.annotated(signature.type_ann.as_deref(), signature, env);
        let note = self.note_at(env.script, span_of(signature).start);
        let value = note.map_or(value, |note| {
            self.lazily(Thunk::Noted(value, note, Facet::All))
        });
        for key in self.members(keys)? {
            let key = self.bare(key)?;
            object.indexes.retain(|index| index.key != key);
            object.indexes.push(Index { key, value });
        }
        Ok(())
    }
}

/// Adds or overrides a member. One without a key cannot be given in JSON.
pub fn add_member<'a>(object: &mut Object<'a>, key: Option<Key>, member: Member<'a>) {
    match key {
        Some((name, is_numeric)) => {
            let inherited = object
                .members
                .get(&name)
                .and_then(|base| base.note)
                .map(|(note, _)| (note, Facet::Description));
            object.members.insert(
                name,
                Member {
                    is_numeric,
                    note: member.note.or(inherited),
                    ..member
                },
            );
        }
        None if member.is_optional => {}
        None => object.hidden = Some(member.site),
    }
}

fn inherit<'a>(object: &mut Object<'a>, base: &Object<'a>) {
    for (name, member) in &base.members {
        object.members.entry(name.clone()).or_insert(*member);
    }
    for index in &base.indexes {
        if object.indexes.iter().all(|own| own.key != index.key) {
            object.indexes.push(*index);
        }
    }
    object.hidden = object.hidden.or(base.hidden);
}
