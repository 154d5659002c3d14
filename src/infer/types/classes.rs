//! Classes used as data: the members of an instance, and `typeof` of the class itself.

use std::rc::Rc;

use swc_ecma_ast::{
    Accessibility, Class, ClassMember, ClassProp, Constructor, Expr, Lit, MethodKind,
    ParamOrTsParamProp, Pat, TsParamPropParam,
};

use super::evaluate::arity;
use super::model::{Element, Object, Ty, Type};
use super::objects::add_member;
use super::signatures::parameter_node;
use super::values::Widening;
use super::{Env, Types};
use crate::infer::site::{Exact, Site};
use crate::parse::script::span_of;
use crate::parse::script::syntax::{annotation, key_name, without_default};
use crate::semantic::scope::{Declared, Meaning};

impl<'a> Types<'a> {
    /// The type of the class as a value.
    pub fn constructor_type(&mut self, declared: &Declared<'a>, class: &'a Class) -> Exact<Ty> {
        let env = self.erased(class.type_params.as_deref(), &self.env(declared.scope));
        let parameters = match class.body.iter().find_map(ClassMember::as_constructor) {
            None if class.super_class.is_some() => {
                self.failing(self.beyond_inference("the constructor is inherited"))
            }
            own => {
                let parts = own
                    .iter()
                    .flat_map(|own| &own.params)
                    .map(|parameter| self.argument_of(parameter, &env));
                let parts: Vec<Element> = parts.collect();
                self.list(&parts, false)?
            }
        };
        let symbol = self
            .program
            .lookup(declared.scope, declared.name, Meaning::Type)
            .unwrap_or_default();
        let arguments = env.bindings.iter().map(|binding| binding.ty).collect();
        let result = self.instantiate(
            if symbol.is_empty() {
                vec![*declared]
            } else {
                symbol
            },
            arguments,
        );
        let signature = self.intern(Type::Function {
            parameters,
            result,
            is_generic: false,
        });
        Ok(self.opaque("constructor", &[signature]))
    }

    pub fn static_member(&mut self, class: &'a Class, name: &str, env: &Env<'a>) -> Option<Ty> {
        let mut properties = class.body.iter().filter_map(ClassMember::as_class_prop);
        let found = properties.find(|property| {
            property.is_static && key_name(&property.key).is_some_and(|key| key == name)
        });
        found.map(|property| self.property_type(property, env))
    }

    fn property_type(&mut self, property: &'a ClassProp, env: &Env<'a>) -> Ty {
        let widening = if property.readonly {
            Widening::Declared
        } else {
            Widening::Mutable
        };
        let written = property
            .type_ann
            .as_ref()
            .map(|annotation| &*annotation.type_ann);
        self.typed(
            written,
            property.value.as_deref().map(|value| (value, widening)),
            property,
            env,
        )
    }

    fn argument_of(&mut self, parameter: &'a ParamOrTsParamProp, env: &Env<'a>) -> Element {
        let (name, assignment, pattern) = match parameter {
            ParamOrTsParamProp::Param(plain) => (
                plain.pat.as_ident(),
                plain.pat.as_assign(),
                Some(&plain.pat),
            ),
            ParamOrTsParamProp::TsParamProp(property) => {
                (property.param.as_ident(), property.param.as_assign(), None)
            }
        };
        let written = name
            .and_then(|name| Some(&*name.type_ann.as_ref()?.type_ann))
            .or_else(|| annotation(pattern.or(assignment.map(|assignment| &*assignment.left))?));
        let default = assignment.map(|assignment| (&*assignment.right, Widening::Mutable));
        let is_optional = default.is_some() || name.is_some_and(|name| name.optional);
        Element {
            ty: self.typed(written, default, parameter, env),
            arity: arity(pattern.is_some_and(Pat::is_rest), is_optional),
        }
    }

    pub fn add_class_members(
        &mut self,
        object: &mut Object<'a>,
        class: &'a Class,
        env: &Env<'a>,
    ) -> Exact<()> {
        let is_public = |accessibility: Option<Accessibility>| {
            accessibility.is_none_or(|level| level == Accessibility::Public)
        };
        for element in &class.body {
            let (key, accessibility, is_optional, ty) = match element {
                ClassMember::ClassProp(property) if !property.is_static => (
                    &property.key,
                    property.accessibility,
                    property.is_optional,
                    self.property_type(property, env),
                ),
                ClassMember::Method(method) if !method.is_static => {
                    let ty = match method.kind {
                        MethodKind::Method => self.callable_type(
                            crate::parse::script::syntax::Callable::Function(&method.function),
                            None,
                            env,
                        ),
                        MethodKind::Getter => {
                            self.annotated(method.function.return_type.as_deref(), element, env)
                        }
                        MethodKind::Setter => self.typed(
                            method
                                .function
                                .params
                                .first()
                                .and_then(|parameter| annotation(&parameter.pat)),
                            None,
                            element,
                            env,
                        ),
                    };
                    (&method.key, method.accessibility, method.is_optional, ty)
                }
                ClassMember::Constructor(constructor) => {
                    self.add_constructor_members(object, constructor, env)?;
                    continue;
                }
                ClassMember::TsIndexSignature(signature) if !signature.is_static => {
                    self.add_index_signature(object, signature, env)?;
                    continue;
                }
                ClassMember::PrivateProp(swc_ecma_ast::PrivateProp {
                    is_static: false, ..
                })
                | ClassMember::PrivateMethod(swc_ecma_ast::PrivateMethod {
                    is_static: false,
                    ..
                })
                | ClassMember::AutoAccessor(swc_ecma_ast::AutoAccessor {
                    is_static: false, ..
                }) => {
                    object.hidden = Some(Site::of(env.script, element));
                    continue;
                }
                _ => continue,
            };
            let name = self
                .property_key(key, env)?
                .filter(|_| is_public(accessibility));
            let member = self.member(
                ty,
                is_optional,
                Site::of(env.script, key),
                span_of(element).start,
            );
            add_member(object, name, member);
        }
        Ok(())
    }

    fn add_constructor_members(
        &mut self,
        object: &mut Object<'a>,
        constructor: &'a Constructor,
        env: &Env<'a>,
    ) -> Exact<()> {
        for property in constructor
            .params
            .iter()
            .filter_map(ParamOrTsParamProp::as_ts_param_prop)
        {
            let (name, value) = match &property.param {
                TsParamPropParam::Ident(name) => (name, None),
                TsParamPropParam::Assign(assignment)
                    if let Some(name) = assignment.left.as_ident() =>
                {
                    (name, Some((&*assignment.right, Widening::Mutable)))
                }
                TsParamPropParam::Assign(_) => continue,
            };
            let ty = self.typed(
                name.type_ann
                    .as_ref()
                    .map(|annotation| &*annotation.type_ann),
                value,
                property,
                env,
            );
            let member = self.member(
                ty,
                name.optional,
                Site::of(env.script, &name.id),
                span_of(property).start,
            );
            let is_public = property
                .accessibility
                .is_none_or(|level| level == Accessibility::Public);
            add_member(
                object,
                is_public.then(|| (Rc::from(&*name.sym), false)),
                member,
            );
        }
        // In JavaScript, `this.name = value` declares a member too.
        let doc = env.script.doc_before(span_of(constructor).start);
        let parameters: Vec<&Pat> = constructor
            .params
            .iter()
            .filter_map(|parameter| Some(&parameter.as_param()?.pat))
            .collect();
        let assignments = constructor
            .body
            .iter()
            .flat_map(|body| crate::parse::script::syntax::flattened(&body.stmts))
            .filter_map(|statement| statement.as_expr()?.expr.as_assign());
        for assignment in assignments.filter(|_| !env.script.is_typescript()) {
            let target = assignment
                .left
                .as_simple()
                .and_then(|target| target.as_member())
                .filter(|target| target.obj.is_this());
            if let Some(name) = target
                .and_then(|target| target.prop.as_ident())
                .filter(|name| !object.members.contains_key(&*name.sym))
            {
                let given = assignment.right.as_ident().map(|name| name.to_id());
                let is_given = |parameter: &&Pat| {
                    without_default(parameter)
                        .as_ident()
                        .is_some_and(|own| Some(own.to_id()) == given)
                };
                let copied = parameters.iter().position(is_given).and_then(|position| {
                    parameter_node(env.script, doc.as_ref(), &parameters, position)
                });
                let written =
                    super::values::jsdoc_type(env.script, span_of(assignment).start).or(copied);
                // `null` and `[]` only hold the place of values that are assigned later.
                let is_placeholder = matches!(
                    &*assignment.right,
                    Expr::Lit(Lit::Null(_)) | Expr::Array(_) | Expr::Ident(_)
                );
                let value = (!is_placeholder).then_some((&*assignment.right, Widening::Mutable));
                let ty = self.typed(written, value, assignment, env);
                let member = self.member(
                    ty,
                    false,
                    Site::of(env.script, name),
                    span_of(assignment).start,
                );
                add_member(object, Some((Rc::from(&*name.sym), false)), member);
            }
        }
        Ok(())
    }
}
