//! The members of object types, as type literals and interfaces declare them.

use std::rc::Rc;

use swc_common::Spanned;
use swc_ecma_ast::{Expr, PropName, TsFnParam, TsIndexSignature, TsType, TsTypeElement, TsTypeLit};

use super::Types;
use super::env::Env;
use super::lazy::Thunk;
use super::model::{Facet, Index, Literal, Member, Object, SYMBOL, Ty, Type};
use super::syntax::annotated_type;
use super::values::{Widening, jsdoc_type};
use crate::infer::constants::value::Value;
use crate::infer::site::{Exact, Site, attempt};
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_named_member, key_name};

/// The name under which a member is declared.
pub(super) enum PropertyName {
    String(Rc<str>),
    /// `{ 1: T }`
    Number(Rc<str>),
    /// A symbol or a private name, which no JSON object can have.
    Hidden,
}

impl PropertyName {
    pub fn of(name: &str) -> Self {
        Self::String(name.into())
    }

    fn of_literal(literal: &Literal) -> Self {
        if literal.is_number() {
            Self::Number(literal.text())
        } else {
            Self::String(literal.text())
        }
    }
}

/// The members between the braces of a type literal or an interface, with their environment.
pub(super) struct Body<'a> {
    pub elements: &'a [TsTypeElement],
    pub env: Env<'a>,
}

/// The value that a member starts with, as in `count = 0`.
#[derive(Clone, Copy)]
pub(super) struct Initializer<'a> {
    pub value: &'a Expr,
    pub widening: Widening,
}

impl<'a> Initializer<'a> {
    pub fn mutable(value: &'a Expr) -> Self {
        Self {
            value,
            widening: Widening::Mutable,
        }
    }
}

/// What property, method and accessor signatures have in common.
struct NamedSignature<'a> {
    key: &'a Expr,
    is_computed: bool,
    is_optional: bool,
    ty: Ty,
}

impl<'a> Types<'a> {
    /// `{ name: T }`
    pub(super) fn type_literal(&mut self, literal: &'a TsTypeLit, env: &Env<'a>) -> Exact<Ty> {
        let body = Body {
            elements: &literal.members,
            env: env.clone(),
        };
        self.object_type(Object::default(), &[body])
    }

    /// `object` with the members of each body added. A call signature, as in `{ (a: T): U }`,
    /// makes the whole a function instead.
    pub(super) fn object_type(&mut self, mut object: Object<'a>, bodies: &[Body<'a>]) -> Exact<Ty> {
        for Body { elements, env } in bodies {
            for element in *elements {
                match element {
                    TsTypeElement::TsCallSignatureDecl(call) => {
                        return self.function_type(call.into(), env);
                    }
                    TsTypeElement::TsConstructSignatureDecl(construct) => {
                        return self.constructor_type(construct.into(), env);
                    }
                    TsTypeElement::TsIndexSignature(signature) => {
                        self.add_index_signature(&mut object, signature, env)?;
                    }
                    _ => self.add_named_signature(&mut object, element, env)?,
                }
            }
        }
        self.new_object(object)
    }

    fn add_named_signature(
        &mut self,
        object: &mut Object<'a>,
        element: &'a TsTypeElement,
        env: &Env<'a>,
    ) -> Exact<()> {
        let Some(signature) = self.named_signature(element, env)? else {
            return Ok(());
        };
        let name = match signature.key {
            Expr::Ident(name) if !signature.is_computed => PropertyName::of(&name.sym),
            key => self.computed_property_name(key, env)?,
        };

        let site = Site::of(env.script, signature.key);
        let mut member = self.documented_member(signature.ty, site, element);
        member.is_optional = signature.is_optional;
        object.add_member(name, member);
        Ok(())
    }

    fn named_signature(
        &mut self,
        element: &'a TsTypeElement,
        env: &Env<'a>,
    ) -> Exact<Option<NamedSignature<'a>>> {
        let signature = match element {
            TsTypeElement::TsPropertySignature(property) => NamedSignature {
                key: &property.key,
                is_computed: property.computed,
                is_optional: property.optional,
                ty: self.member_type(element, annotated_type(&property.type_ann), None, env),
            },
            TsTypeElement::TsGetterSignature(getter) => NamedSignature {
                key: &getter.key,
                is_computed: getter.computed,
                is_optional: false,
                ty: self.member_type(element, annotated_type(&getter.type_ann), None, env),
            },
            TsTypeElement::TsSetterSignature(setter) => {
                let parameter = setter.param.as_ident();
                let annotation =
                    parameter.and_then(|parameter| annotated_type(&parameter.type_ann));
                NamedSignature {
                    key: &setter.key,
                    is_computed: setter.computed,
                    is_optional: false,
                    ty: self.member_type(element, annotation, None, env),
                }
            }
            TsTypeElement::TsMethodSignature(method) => NamedSignature {
                key: &method.key,
                is_computed: method.computed,
                is_optional: method.optional,
                ty: self.function_type(method.into(), env)?,
            },
            _ => return Ok(None),
        };
        Ok(Some(signature))
    }

    /// `[key: string]: T`
    pub(super) fn add_index_signature(
        &mut self,
        object: &mut Object<'a>,
        signature: &'a TsIndexSignature,
        env: &Env<'a>,
    ) -> Exact<()> {
        let Some(TsFnParam::Ident(parameter)) = signature.params.first() else {
            return Ok(());
        };
        let keys = self.member_type(signature, annotated_type(&parameter.type_ann), None, env);

        let mut value = self.member_type(signature, annotated_type(&signature.type_ann), None, env);
        if let Some(note) = self.note_at(env.script, span_of(signature).start) {
            value = self.deferred(Thunk::Noted(value, note, Facet::All));
        }

        // `[key: string | number]` declares two signatures. Each replaces an inherited one.
        for key in self.members(keys)? {
            let key = self.bare(key)?;
            object.indexes.retain(|index| index.key != key);
            object.indexes.push(Index { key, value });
        }
        Ok(())
    }

    /// The deferred type of a member: its annotation, its `@type`, or else that of its initializer.
    pub(super) fn member_type(
        &mut self,
        declaration: &impl Spanned,
        annotation: Option<&'a TsType>,
        initializer: Option<Initializer<'a>>,
        env: &Env<'a>,
    ) -> Ty {
        let written = annotation.or_else(|| jsdoc_type(env.script, span_of(declaration).start));
        if let Some(node) = written {
            return self.defer(node, env);
        }
        if let Some(Initializer { value, widening }) = initializer {
            return self.deferred_expression(value, env, widening);
        }

        let site = Site::of(env.script, declaration);
        let problem = self.at(site, |types| {
            types.unsupported(
                format!("{} has no type.", site.quoted()),
                "Give it one, or `unknown` if any value will do.",
            )
        });
        self.deferred_error(problem)
    }

    /// A required member with the doc comment of `declaration`. Errors about it point at `site`.
    pub(super) fn documented_member(
        &mut self,
        ty: Ty,
        site: Site<'a>,
        declaration: &impl Spanned,
    ) -> Member<'a> {
        let mut member = Member::required(ty, site);
        if let Some(note) = self.note_at(site.script, span_of(declaration).start) {
            member.ty = self.with_constraints(ty, note);
            member.note = Some((note, Facet::Annotations));
        }
        member
    }

    /// The name of a member of a class or of an object literal.
    pub(super) fn property_name(
        &mut self,
        key: &'a PropName,
        env: &Env<'a>,
    ) -> Exact<PropertyName> {
        if let PropName::Computed(computed) = key {
            return self.computed_property_name(&computed.expr, env);
        }

        match key_name(key) {
            Some(name) if key.is_num() => Ok(PropertyName::Number(name.as_str().into())),
            Some(name) => Ok(PropertyName::of(&name)),
            None => Ok(PropertyName::Hidden),
        }
    }

    /// The name that `[key]` gives.
    fn computed_property_name(&mut self, key: &'a Expr, env: &Env<'a>) -> Exact<PropertyName> {
        // `[Symbol.iterator]`
        if as_named_member(key).is_some_and(|(object, _)| object.sym == "Symbol") {
            return Ok(PropertyName::Hidden);
        }

        let constant = self.constants.evaluate(key, env.scope);
        match constant.map(|constant| constant.value) {
            Ok(Value::String(text)) => return Ok(PropertyName::String(text)),
            Ok(Value::Number(number)) => {
                return Ok(PropertyName::of_literal(&Literal::number(number)));
            }
            _ => {}
        }

        // `declare const key: unique symbol` has no value, but it has a type.
        let key_type = self.expression_type(key, env, Widening::Declared);
        match attempt(key_type)?.map(|ty| self.kind_without_notes(ty)) {
            Some(Type::Opaque(SYMBOL, _)) => Ok(PropertyName::Hidden),
            Some(Type::Literal(literal, _)) => Ok(PropertyName::of_literal(&literal)),
            _ => {
                let site = Site::of(env.script, key);
                Err(self.at(site, |types| {
                    types.beyond_inference("the key is no constant")
                }))
            }
        }
    }
}

impl<'a> Object<'a> {
    /// Adds a member, or overrides the one of the same name.
    pub(super) fn add_member(&mut self, name: PropertyName, mut member: Member<'a>) {
        member.is_numeric = matches!(name, PropertyName::Number(_));
        let (PropertyName::String(name) | PropertyName::Number(name)) = name else {
            // A JSON object can leave out `[Symbol.iterator]?: T`, and so still fits.
            if !member.is_optional {
                self.hidden = Some(member.site);
            }
            return;
        };

        // An override without a comment keeps the description that it inherits.
        if member.note.is_none()
            && let Some(overridden) = self.members.get(&name)
            && let Some((note, _)) = overridden.note
        {
            member.note = Some((note, Facet::Description));
        }
        self.members.insert(name, member);
    }
}
