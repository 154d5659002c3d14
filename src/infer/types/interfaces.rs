//! Interfaces and classes as types, with their base types and merged declarations.

use swc_ecma_ast::{Class, Expr, TsTypeParamInstantiation};

use super::Types;
use super::env::Env;
use super::libraries::UNTYPED_SCHEMA;
use super::model::{Object, Type, TypeId};
use super::objects::Body;
use super::references::Dialect;
use crate::infer::site::{Exact, Site};
use crate::semantic::program::dotted_name_parts;
use crate::semantic::scope::{Declaration, Declared};

/// The parts of all interfaces and classes of one name, which TypeScript merges.
#[derive(Default)]
struct MergedDeclarations<'a> {
    bases: Vec<TypeId>,
    interfaces: Vec<Body<'a>>,
    classes: Vec<(&'a Class, Env<'a>)>,
}

impl MergedDeclarations<'_> {
    /// Whether it only gives its base another name, like `interface Tags extends Array<string> {}`.
    fn only_renames_base(&self) -> bool {
        self.bases.len() == 1
            && self.classes.is_empty()
            && self.interfaces.iter().all(|body| body.elements.is_empty())
    }
}

impl<'a> Types<'a> {
    pub(super) fn class_or_interface_type(
        &mut self,
        symbol: &[Declared<'a>],
        arguments: &[TypeId],
    ) -> Exact<TypeId> {
        let merged = self.merge_declarations(symbol, arguments)?;
        let mut object = Object {
            is_declared: true,
            ..Object::default()
        };

        for &base in &merged.bases {
            match self.force_kind(base)? {
                Type::Object(id) => inherit(&mut object, &self.object(id)),
                Type::NonPrimitive => {}
                Type::Opaque(UNTYPED_SCHEMA, _) => return Err(self.untyped_schema()),
                // JSON cannot carry `class Cache extends Map`, whatever the class adds.
                Type::Opaque(..) | Type::Function { .. } => return Ok(base),
                Type::List { .. } | Type::Date if merged.only_renames_base() => return Ok(base),
                _ => {
                    return Err(
                        self.cannot_evaluate("it extends something that is no plain object type")
                    );
                }
            }
        }

        for (class, env) in &merged.classes {
            self.add_class_members(&mut object, class, env)?;
        }
        self.object_type(object, &merged.interfaces)
    }

    fn merge_declarations(
        &mut self,
        symbol: &[Declared<'a>],
        arguments: &[TypeId],
    ) -> Exact<MergedDeclarations<'a>> {
        let mut merged = MergedDeclarations::default();
        for declared in symbol {
            match declared.what {
                Declaration::Interface(interface) => {
                    let type_parameters = interface.type_params.as_deref();
                    let env = self.bind_type_parameters(declared, type_parameters, arguments)?;
                    for base in &interface.extends {
                        let base = self.base_type(&base.expr, base.type_args.as_deref(), &env)?;
                        merged.bases.push(base);
                    }

                    let elements = &interface.body.body;
                    merged.interfaces.push(Body { elements, env });
                }
                Declaration::Class(class) => {
                    let type_parameters = class.type_params.as_deref();
                    let env = self.bind_type_parameters(declared, type_parameters, arguments)?;
                    if let Some(base) = &class.super_class {
                        let base =
                            self.base_type(base, class.super_type_params.as_deref(), &env)?;
                        merged.bases.push(base);
                    }

                    merged.classes.push((class, env));
                }
                _ => {}
            }
        }
        Ok(merged)
    }

    /// The type after `extends`.
    fn base_type(
        &mut self,
        name: &'a Expr,
        arguments: Option<&'a TsTypeParamInstantiation>,
        env: &Env<'a>,
    ) -> Exact<TypeId> {
        self.at(Site::of(env.script, name), |types| {
            // `class A extends mixin(B) {}`
            let Some(path) = dotted_name_parts(name) else {
                return Err(types.cannot_evaluate("the base is computed"));
            };

            let arguments = types.type_arguments(arguments, env)?;
            let base = types.resolve_type_name(&path, arguments, env, Dialect::TypeScript)?;
            types.force(base)
        })
    }
}

/// Gives `object` what `base` has, unless an earlier base has given it already.
fn inherit<'a>(object: &mut Object<'a>, base: &Object<'a>) {
    for (name, member) in &base.members {
        object.members.entry(name.clone()).or_insert(*member);
    }

    for index in &base.indexes {
        if object.index_for(index.key).is_none() {
            object.indexes.push(*index);
        }
    }

    object.hidden = object.hidden.or(base.hidden);
}
