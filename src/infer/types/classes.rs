//! Classes: the members of an instance, and `typeof` of the class itself.

use swc_ecma_ast::{
    Accessibility, AssignExpr, AutoAccessor, Class, ClassMember, ClassMethod, ClassProp,
    Constructor, Expr, IdentName, Lit, MethodKind, Param, ParamOrTsParamProp, Pat, PrivateMethod,
    PrivateProp, PropName, TsParamProp, TsParamPropParam, TsType,
};

use super::Types;
use super::env::Env;
use super::model::{Arity, CONSTRUCTOR, Element, Mutability, Object, Ty, Type};
use super::objects::{Initializer, PropertyName};
use super::signatures::{parameter_arity, written_parameter_type};
use super::syntax::annotated_type;
use super::values::{Widening, jsdoc_type};
use crate::infer::site::{Exact, Site};
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::syntax::{Callable, annotation, flattened, key_name, without_default};
use crate::parse::script::{Script, span_of};
use crate::semantic::scope::{Declared, Meaning};

/// What the properties and methods of a class have in common.
struct InstanceMember<'a> {
    key: &'a PropName,
    accessibility: Option<Accessibility>,
    is_optional: bool,
    ty: Ty,
}

impl<'a> Types<'a> {
    /// Adds the members that an instance of `class` has.
    pub(super) fn add_class_members(
        &mut self,
        object: &mut Object<'a>,
        class: &'a Class,
        env: &Env<'a>,
    ) -> Exact<()> {
        for element in &class.body {
            match element {
                ClassMember::Constructor(constructor) => {
                    self.add_parameter_properties(object, constructor, env);
                    if !env.script.is_typescript() {
                        self.add_assigned_properties(object, constructor, env);
                    }
                }
                ClassMember::TsIndexSignature(signature) if !signature.is_static => {
                    self.add_index_signature(object, signature, env)?;
                }
                // `#secret`, or `accessor name`, which keeps its value in a private field.
                ClassMember::PrivateProp(PrivateProp {
                    is_static: false, ..
                })
                | ClassMember::PrivateMethod(PrivateMethod {
                    is_static: false, ..
                })
                | ClassMember::AutoAccessor(AutoAccessor {
                    is_static: false, ..
                }) => {
                    object.hidden = Some(Site::of(env.script, element));
                }
                _ => self.add_property_or_method(object, element, env)?,
            }
        }
        Ok(())
    }

    fn add_property_or_method(
        &mut self,
        object: &mut Object<'a>,
        element: &'a ClassMember,
        env: &Env<'a>,
    ) -> Exact<()> {
        let declared = match element {
            ClassMember::ClassProp(property) if !property.is_static => InstanceMember {
                key: &property.key,
                accessibility: property.accessibility,
                is_optional: property.is_optional,
                ty: self.class_property_type(property, env),
            },
            ClassMember::Method(method) if !method.is_static => InstanceMember {
                key: &method.key,
                accessibility: method.accessibility,
                is_optional: method.is_optional,
                ty: self.method_type(method, env),
            },
            _ => return Ok(()),
        };

        let name = self.property_name(declared.key, env)?;
        let site = Site::of(env.script, declared.key);
        let mut member = self.documented_member(declared.ty, site, element);
        member.is_optional = declared.is_optional;
        object.add_member(hide_unless_public(name, declared.accessibility), member);
        Ok(())
    }

    fn class_property_type(&mut self, property: &'a ClassProp, env: &Env<'a>) -> Ty {
        // `readonly kind = 'a'` has the type `'a'`, while `kind = 'a'` has the type `string`.
        let widening = if property.readonly {
            Widening::Declared
        } else {
            Widening::Mutable
        };

        let initializer = property
            .value
            .as_deref()
            .map(|value| Initializer { value, widening });
        self.member_type(
            property,
            annotated_type(&property.type_ann),
            initializer,
            env,
        )
    }

    /// The type of a method, or of the property that an accessor stands for.
    fn method_type(&mut self, method: &'a ClassMethod, env: &Env<'a>) -> Ty {
        let function = &method.function;
        let written = match method.kind {
            MethodKind::Method => {
                return self.callable_type(Callable::Function(function), None, env);
            }
            MethodKind::Getter => annotated_type(&function.return_type),
            MethodKind::Setter => function
                .params
                .first()
                .and_then(|value| annotation(&value.pat)),
        };
        self.member_type(method, written, None, env)
    }

    /// `constructor(public name: string)` declares a member too.
    fn add_parameter_properties(
        &mut self,
        object: &mut Object<'a>,
        constructor: &'a Constructor,
        env: &Env<'a>,
    ) {
        for parameter in &constructor.params {
            let ParamOrTsParamProp::TsParamProp(property) = parameter else {
                continue;
            };
            let binding = match &property.param {
                TsParamPropParam::Ident(binding) => Some(binding),
                TsParamPropParam::Assign(default) => default.left.as_ident(),
            };
            let Some(binding) = binding else {
                continue;
            };

            let ty = self.parameter_property(property, env).ty;
            let site = Site::of(env.script, &binding.id);
            let mut member = self.documented_member(ty, site, property);
            member.is_optional = binding.optional;

            let name = PropertyName::of(&binding.sym);
            object.add_member(hide_unless_public(name, property.accessibility), member);
        }
    }

    /// In JavaScript, `this.name = value` in the constructor declares a member.
    fn add_assigned_properties(
        &mut self,
        object: &mut Object<'a>,
        constructor: &'a Constructor,
        env: &Env<'a>,
    ) {
        let Some(body) = &constructor.body else {
            return;
        };
        let doc = env.script.doc_before(span_of(constructor).start);
        let parameters: Vec<&Pat> = constructor
            .params
            .iter()
            .filter_map(|parameter| Some(&parameter.as_param()?.pat))
            .collect();

        let assignments = flattened(&body.stmts)
            .into_iter()
            .filter_map(|statement| statement.as_expr()?.expr.as_assign());
        for assignment in assignments {
            let Some(name) = assigned_property(assignment) else {
                continue;
            };
            if object.members.contains_key(name.sym.as_str()) {
                continue;
            }

            let value = &*assignment.right;
            let written = jsdoc_type(env.script, span_of(assignment).start)
                .or_else(|| copied_parameter_type(value, env.script, doc.as_ref(), &parameters));
            let initializer =
                is_informative_initializer(value).then_some(Initializer::mutable(value));
            let ty = self.member_type(assignment, written, initializer, env);

            let member = self.documented_member(ty, Site::of(env.script, name), assignment);
            object.add_member(PropertyName::of(&name.sym), member);
        }
    }

    /// `typeof Class`, which is the type of its constructor.
    pub(super) fn type_of_class(&mut self, declared: &Declared<'a>, class: &'a Class) -> Exact<Ty> {
        let env =
            self.erase_type_parameters(class.type_params.as_deref(), &self.env(declared.scope));
        let parameters = self.constructor_parameters(class, &env)?;

        // An interface of the same name adds members to the instance.
        let symbol = match self
            .program
            .lookup(declared.scope, declared.name, Meaning::Type)
        {
            Ok(merged) if !merged.is_empty() => merged,
            _ => vec![*declared],
        };
        let arguments = env.bindings.iter().map(|binding| binding.ty).collect();
        let instance = self.instantiate(symbol, arguments);

        let signature = self.intern(Type::Function {
            parameters,
            result: instance,
            is_generic: false,
        });
        Ok(self.opaque(CONSTRUCTOR, &[signature]))
    }

    /// The parameters of the constructor, as a tuple.
    fn constructor_parameters(&mut self, class: &'a Class, env: &Env<'a>) -> Exact<Ty> {
        let parameters = match class.body.iter().find_map(ClassMember::as_constructor) {
            Some(constructor) => constructor.params.as_slice(),
            None if class.super_class.is_some() => {
                let problem = self.beyond_inference("the constructor is inherited");
                return Ok(self.deferred_error(problem));
            }
            None => &[],
        };

        let mut elements = Vec::new();
        for parameter in parameters {
            elements.push(match parameter {
                ParamOrTsParamProp::Param(plain) => self.plain_parameter(plain, env),
                ParamOrTsParamProp::TsParamProp(property) => self.parameter_property(property, env),
            });
        }
        self.normalized_tuple(&elements, Mutability::Mutable)
    }

    /// A parameter of a constructor that is no parameter property.
    fn plain_parameter(&mut self, parameter: &'a Param, env: &Env<'a>) -> Element {
        let pattern = &parameter.pat;
        let default = pattern
            .as_assign()
            .map(|default| Initializer::mutable(&default.right));

        let ty = self.member_type(parameter, annotation(pattern), default, env);
        Element::new(ty, parameter_arity(pattern))
    }

    /// `public name?: string` or `public count = 0`, as a parameter.
    fn parameter_property(&mut self, property: &'a TsParamProp, env: &Env<'a>) -> Element {
        match &property.param {
            TsParamPropParam::Ident(binding) => {
                let ty = self.member_type(property, annotated_type(&binding.type_ann), None, env);
                let arity = if binding.optional {
                    Arity::Optional
                } else {
                    Arity::Required
                };
                Element::new(ty, arity)
            }
            TsParamPropParam::Assign(default) => {
                let initializer = Some(Initializer::mutable(&default.right));
                let ty = self.member_type(property, annotation(&default.left), initializer, env);
                Element::new(ty, Arity::Optional)
            }
        }
    }

    /// `typeof Class.name`, if the class has that static property.
    pub(super) fn static_property_type(
        &mut self,
        class: &'a Class,
        name: &str,
        env: &Env<'a>,
    ) -> Option<Ty> {
        let property = class
            .body
            .iter()
            .filter_map(ClassMember::as_class_prop)
            .filter(|property| property.is_static)
            .find(|property| key_name(&property.key).is_some_and(|key| key == name))?;

        Some(self.class_property_type(property, env))
    }
}

fn hide_unless_public(name: PropertyName, accessibility: Option<Accessibility>) -> PropertyName {
    match accessibility {
        None | Some(Accessibility::Public) => name,
        Some(Accessibility::Protected | Accessibility::Private) => PropertyName::Hidden,
    }
}

/// The `name` of `this.name = value`.
fn assigned_property(assignment: &AssignExpr) -> Option<&IdentName> {
    let target = assignment.left.as_simple()?.as_member()?;
    if !target.obj.is_this() {
        return None;
    }
    target.prop.as_ident()
}

/// The written type of the parameter that `value` names, as in `this.city = city`.
fn copied_parameter_type<'a>(
    value: &Expr,
    script: &'a Script,
    doc: Option<&Doc>,
    parameters: &[&'a Pat],
) -> Option<&'a TsType> {
    let name = value.as_ident()?.to_id();
    let position = parameters.iter().position(|parameter| {
        let binding = without_default(parameter).as_ident();
        binding.is_some_and(|binding| binding.to_id() == name)
    })?;

    written_parameter_type(script, doc, parameters, position)
}

/// Whether `this.name = value` tells the type of the member. `null` and `[]` do not, since they
/// stand in for later values. Neither does a variable, which may be an untyped parameter.
fn is_informative_initializer(value: &Expr) -> bool {
    !matches!(
        value,
        Expr::Lit(Lit::Null(_)) | Expr::Array(_) | Expr::Ident(_)
    )
}
