//! Signatures that are written as types, such as `(a: T) => U` and `{ method(a: T): U }`.

use swc_ecma_ast::{
    TsCallSignatureDecl, TsConstructSignatureDecl, TsConstructorType, TsFnParam, TsFnType,
    TsMethodSignature, TsType, TsTypeParamDecl,
};

use super::Types;
use super::env::Env;
use super::model::{Arity, CONSTRUCTOR, Element, Mutability, Ty, Type};
use super::syntax::{annotated_type, parameter_annotation};
use crate::infer::site::Exact;

/// What the five kinds of signature node have in common.
pub(super) struct SignatureNode<'a> {
    type_parameters: Option<&'a TsTypeParamDecl>,
    parameters: &'a [TsFnParam],
    return_type: Option<&'a TsType>,
}

impl<'a> Types<'a> {
    pub(super) fn function_type(&mut self, node: SignatureNode<'a>, env: &Env<'a>) -> Exact<Ty> {
        let env = self.erase_type_parameters(node.type_parameters, env);

        let mut elements = Vec::new();
        for parameter in node.parameters {
            // `(this: Window) => void` takes no argument.
            if parameter.as_ident().is_some_and(|name| name.sym == "this") {
                continue;
            }
            let ty = self.defer_or_any(parameter_annotation(parameter), &env);
            elements.push(Element::new(ty, written_arity(parameter)));
        }

        let parameters = self.normalized_tuple(&elements, Mutability::Mutable)?;
        let result = self.defer_or_any(node.return_type, &env);
        Ok(self.intern(Type::Function {
            parameters,
            result,
            is_generic: node.type_parameters.is_some(),
        }))
    }

    /// `new (a: T) => U`
    pub(super) fn constructor_type(&mut self, node: SignatureNode<'a>, env: &Env<'a>) -> Exact<Ty> {
        let signature = self.function_type(node, env)?;
        Ok(self.opaque(CONSTRUCTOR, &[signature]))
    }

    /// The deferred type of an annotation, which is implicitly `any` if it is missing.
    pub(super) fn defer_or_any(&mut self, annotation: Option<&'a TsType>, env: &Env<'a>) -> Ty {
        match annotation {
            Some(node) => self.defer(node, env),
            None => Ty::ANY,
        }
    }
}

fn written_arity(parameter: &TsFnParam) -> Arity {
    let is_optional = match parameter {
        TsFnParam::Rest(_) => return Arity::Variadic,
        TsFnParam::Ident(name) => name.optional,
        TsFnParam::Array(array) => array.optional,
        TsFnParam::Object(object) => object.optional,
    };
    if is_optional {
        Arity::Optional
    } else {
        Arity::Required
    }
}

impl<'a> From<&'a TsFnType> for SignatureNode<'a> {
    fn from(node: &'a TsFnType) -> Self {
        Self {
            type_parameters: node.type_params.as_deref(),
            parameters: &node.params,
            return_type: Some(&node.type_ann.type_ann),
        }
    }
}

impl<'a> From<&'a TsConstructorType> for SignatureNode<'a> {
    fn from(node: &'a TsConstructorType) -> Self {
        Self {
            type_parameters: node.type_params.as_deref(),
            parameters: &node.params,
            return_type: Some(&node.type_ann.type_ann),
        }
    }
}

impl<'a> From<&'a TsCallSignatureDecl> for SignatureNode<'a> {
    fn from(node: &'a TsCallSignatureDecl) -> Self {
        Self {
            type_parameters: node.type_params.as_deref(),
            parameters: &node.params,
            return_type: annotated_type(&node.type_ann),
        }
    }
}

impl<'a> From<&'a TsConstructSignatureDecl> for SignatureNode<'a> {
    fn from(node: &'a TsConstructSignatureDecl) -> Self {
        Self {
            type_parameters: node.type_params.as_deref(),
            parameters: &node.params,
            return_type: annotated_type(&node.type_ann),
        }
    }
}

impl<'a> From<&'a TsMethodSignature> for SignatureNode<'a> {
    fn from(node: &'a TsMethodSignature) -> Self {
        Self {
            type_parameters: node.type_params.as_deref(),
            parameters: &node.params,
            return_type: annotated_type(&node.type_ann),
        }
    }
}
