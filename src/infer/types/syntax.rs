//! Questions about the syntax of types, which need no evaluation.

use swc_ecma_ast::{
    TsEntityName, TsFnOrConstructorType, TsFnParam, TsKeywordTypeKind, TsLit, TsType, TsTypeAnn,
    TsTypeElement, TsTypeOperatorOp, TsTypeParam, TsTypeRef, TsUnionOrIntersectionType,
};
use swc_ecma_visit::{Visit, VisitWith};

pub(super) fn without_parentheses(mut node: &TsType) -> &TsType {
    while let TsType::TsParenthesizedType(inner) = node {
        node = &inner.type_ann;
    }
    node
}

/// The `T` of an annotation `: T`.
pub(super) fn annotated_type(annotation: &Option<Box<TsTypeAnn>>) -> Option<&TsType> {
    Some(&annotation.as_ref()?.type_ann)
}

/// The annotation of a parameter in a signature.
pub(super) fn parameter_annotation(parameter: &TsFnParam) -> Option<&TsType> {
    match parameter {
        TsFnParam::Ident(name) => annotated_type(&name.type_ann),
        TsFnParam::Array(array) => annotated_type(&array.type_ann),
        TsFnParam::Object(object) => annotated_type(&object.type_ann),
        TsFnParam::Rest(rest) => annotated_type(&rest.type_ann),
    }
}

/// The `Name` of a type reference `Name` or `Name<T>`, unless it is qualified.
pub(super) fn referenced_name(node: &TsType) -> Option<&str> {
    match &node.as_ts_type_ref()?.type_name {
        TsEntityName::Ident(name) => Some(&name.sym),
        TsEntityName::TsQualifiedName(_) => None,
    }
}

/// The `T` of `keyof T`.
pub(super) fn keyof_operand(node: &TsType) -> Option<&TsType> {
    let operator = without_parentheses(node).as_ts_type_operator()?;
    (operator.op == TsTypeOperatorOp::KeyOf).then_some(&*operator.type_ann)
}

pub(super) fn is_any_or_unknown(node: &TsType) -> bool {
    node.as_ts_keyword_type().is_some_and(|keyword| {
        matches!(
            keyword.kind,
            TsKeywordTypeKind::TsAnyKeyword | TsKeywordTypeKind::TsUnknownKeyword
        )
    })
}

/// Whether `node` is `object` or `Object`.
pub(super) fn is_any_object(node: &TsType) -> bool {
    match node {
        TsType::TsKeywordType(keyword) => keyword.kind == TsKeywordTypeKind::TsObjectKeyword,
        TsType::TsTypeRef(reference) => {
            reference.type_params.is_none() && referenced_name(node) == Some("Object")
        }
        _ => false,
    }
}

/// Whether `node` refers to the type `name` at any depth. `T[K]` refers to `T`; `'T'` does not.
pub(super) fn refers_to(node: &TsType, name: &str) -> bool {
    let mut search = ReferenceSearch {
        name,
        is_found: false,
    };
    node.visit_with(&mut search);
    search.is_found
}

struct ReferenceSearch<'n> {
    name: &'n str,
    is_found: bool,
}

impl Visit for ReferenceSearch<'_> {
    fn visit_ts_type_ref(&mut self, reference: &TsTypeRef) {
        match &reference.type_name {
            TsEntityName::Ident(name) if name.sym == self.name => self.is_found = true,
            _ => reference.visit_children_with(self),
        }
    }
}

/// The type parameters that `infer` declares in the `extends` clause of a conditional type.
pub(super) fn infer_type_parameters(node: &TsType) -> Vec<&TsTypeParam> {
    if let TsType::TsInferType(infer) = node {
        return vec![&infer.type_param];
    }

    let children = inference_sites(node);
    children
        .into_iter()
        .flat_map(infer_type_parameters)
        .collect()
}

/// The children of `node` in which an `infer` can be matched.
fn inference_sites(node: &TsType) -> Vec<&TsType> {
    use TsFnOrConstructorType::{TsConstructorType, TsFnType};
    use TsUnionOrIntersectionType::{TsIntersectionType, TsUnionType};

    match node {
        TsType::TsParenthesizedType(inner) => vec![&inner.type_ann],
        TsType::TsOptionalType(inner) => vec![&inner.type_ann],
        TsType::TsRestType(inner) => vec![&inner.type_ann],
        TsType::TsTypeOperator(inner) => vec![&inner.type_ann],
        TsType::TsArrayType(array) => vec![&array.elem_type],
        TsType::TsTupleType(tuple) => tuple
            .elem_types
            .iter()
            .map(|element| &*element.ty)
            .collect(),
        TsType::TsTypeRef(reference) if let Some(arguments) = &reference.type_params => {
            unboxed(&arguments.params)
        }
        TsType::TsUnionOrIntersectionType(TsUnionType(union)) => unboxed(&union.types),
        TsType::TsUnionOrIntersectionType(TsIntersectionType(parts)) => unboxed(&parts.types),
        TsType::TsLitType(literal) if let TsLit::Tpl(template) = &literal.lit => {
            unboxed(&template.types)
        }
        TsType::TsMappedType(mapped) => {
            let keys = mapped.type_param.constraint.as_deref();
            keys.into_iter().chain(mapped.type_ann.as_deref()).collect()
        }
        TsType::TsFnOrConstructorType(TsFnType(function)) => {
            signature_types(&function.params, Some(&function.type_ann.type_ann))
        }
        TsType::TsFnOrConstructorType(TsConstructorType(constructor)) => {
            signature_types(&constructor.params, Some(&constructor.type_ann.type_ann))
        }
        TsType::TsTypeLit(literal) => literal.members.iter().flat_map(member_types).collect(),
        _ => Vec::new(),
    }
}

fn member_types(member: &TsTypeElement) -> Vec<&TsType> {
    match member {
        TsTypeElement::TsPropertySignature(property) => {
            Vec::from_iter(annotated_type(&property.type_ann))
        }
        TsTypeElement::TsIndexSignature(index) => Vec::from_iter(annotated_type(&index.type_ann)),
        TsTypeElement::TsMethodSignature(method) => {
            signature_types(&method.params, annotated_type(&method.type_ann))
        }
        _ => Vec::new(),
    }
}

fn signature_types<'a>(
    parameters: &'a [TsFnParam],
    return_type: Option<&'a TsType>,
) -> Vec<&'a TsType> {
    let parameter_types = parameters.iter().filter_map(parameter_annotation);
    parameter_types.chain(return_type).collect()
}

fn unboxed(nodes: &[Box<TsType>]) -> Vec<&TsType> {
    nodes.iter().map(Box::as_ref).collect()
}
