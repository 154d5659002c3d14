//! From a type node to the type model.

use swc_ecma_ast::TsFnOrConstructorType::{TsConstructorType, TsFnType};
use swc_ecma_ast::TsUnionOrIntersectionType::{TsIntersectionType, TsUnionType};
use swc_ecma_ast::{TsKeywordTypeKind, TsLit, TsType, TsTypeOperator, TsTypeOperatorOp};

use super::Types;
use super::env::Env;
use super::model::{BIGINT, Literal, Mutability, SYMBOL, Ty, Type};
use crate::infer::site::{Exact, Site};
use crate::parse::script::syntax::string_of;

impl<'a> Types<'a> {
    /// The evaluated type of `node`. The types of its members and elements stay deferred.
    pub(super) fn evaluate(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Ty> {
        self.at(Site::of(env.script, node), |types| {
            types.spend(1)?;
            let ty = types.type_from_node(node, env)?;
            types.force(ty)
        })
    }

    fn evaluate_all(&mut self, nodes: &'a [Box<TsType>], env: &Env<'a>) -> Exact<Vec<Ty>> {
        nodes.iter().map(|node| self.evaluate(node, env)).collect()
    }

    fn type_from_node(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Ty> {
        match node {
            TsType::TsKeywordType(keyword) => Ok(self.keyword_type(keyword.kind)),
            TsType::TsLitType(literal) => self.literal_type(&literal.lit, env),
            TsType::TsParenthesizedType(inner) => self.evaluate(&inner.type_ann, env),
            TsType::TsOptionalType(inner) => self.evaluate(&inner.type_ann, env),
            TsType::TsRestType(inner) => self.evaluate(&inner.type_ann, env),
            TsType::TsTypeRef(reference) => self.type_reference(reference, env),
            TsType::TsImportType(import) => self.import_type(import, env),
            TsType::TsTypeQuery(query) => self.type_query(query, env),
            TsType::TsTypeLit(literal) => self.type_literal(literal, env),
            TsType::TsTupleType(tuple) => self.tuple_type(tuple, env),
            TsType::TsTypeOperator(operator) => self.type_operator(operator, env),
            TsType::TsMappedType(mapped) => self.mapped_type(mapped, env),
            TsType::TsConditionalType(conditional) => self.conditional_type(conditional, env),
            TsType::TsArrayType(array) => {
                let item = self.defer(&array.elem_type, env);
                Ok(self.array(item, Mutability::Mutable))
            }
            TsType::TsUnionOrIntersectionType(TsUnionType(union)) => {
                let members = self.evaluate_all(&union.types, env)?;
                self.union(members)
            }
            TsType::TsUnionOrIntersectionType(TsIntersectionType(intersection)) => {
                let parts = self.evaluate_all(&intersection.types, env)?;
                self.intersect_all(&parts)
            }
            TsType::TsIndexedAccessType(access) => {
                let object = self.evaluate(&access.obj_type, env)?;
                let key = self.evaluate(&access.index_type, env)?;
                self.indexed_access(object, key)
            }
            TsType::TsInferType(infer) => match env.binding(&infer.type_param.name.sym) {
                Some(binding) => Ok(binding.ty),
                None => Err(self.beyond_inference("`infer` stands outside a condition")),
            },
            TsType::TsFnOrConstructorType(TsFnType(function)) => {
                self.function_type(function.into(), env)
            }
            TsType::TsFnOrConstructorType(TsConstructorType(constructor)) => {
                self.constructor_type(constructor.into(), env)
            }
            // `value is string`
            TsType::TsTypePredicate(_) => Ok(self.boolean()),
            TsType::TsThisType(_) => {
                Err(self.beyond_inference("`this` depends on who uses the type"))
            }
        }
    }

    fn keyword_type(&mut self, kind: TsKeywordTypeKind) -> Ty {
        match kind {
            TsKeywordTypeKind::TsAnyKeyword => Ty::ANY,
            TsKeywordTypeKind::TsUnknownKeyword => Ty::UNKNOWN,
            TsKeywordTypeKind::TsNeverKeyword => Ty::NEVER,
            TsKeywordTypeKind::TsUndefinedKeyword => Ty::UNDEFINED,
            TsKeywordTypeKind::TsVoidKeyword => Ty::UNDEFINED,
            TsKeywordTypeKind::TsNullKeyword => Ty::NULL,
            TsKeywordTypeKind::TsStringKeyword => Ty::STRING,
            TsKeywordTypeKind::TsNumberKeyword => Ty::NUMBER,
            TsKeywordTypeKind::TsBooleanKeyword => self.boolean(),
            TsKeywordTypeKind::TsObjectKeyword => Ty::OBJECT,
            TsKeywordTypeKind::TsBigIntKeyword => self.opaque(BIGINT, &[]),
            TsKeywordTypeKind::TsSymbolKeyword => self.opaque(SYMBOL, &[]),
            TsKeywordTypeKind::TsIntrinsicKeyword => self.opaque("intrinsic", &[]),
        }
    }

    fn literal_type(&mut self, literal: &'a TsLit, env: &Env<'a>) -> Exact<Ty> {
        match literal {
            TsLit::Str(text) => Ok(self.string_literal(&string_of(text))),
            TsLit::Number(number) => Ok(self.number_literal(number.value)),
            TsLit::Bool(boolean) => Ok(self.literal(Literal::Boolean(boolean.value))),
            TsLit::BigInt(_) => Ok(self.opaque(BIGINT, &[])),
            TsLit::Tpl(template) => {
                let placeholders = self.evaluate_all(&template.types, env)?;
                self.template_literal_type(&template.quasis, &placeholders)
            }
        }
    }

    /// `unique symbol`, `keyof T` or `readonly T[]`.
    fn type_operator(&mut self, operator: &'a TsTypeOperator, env: &Env<'a>) -> Exact<Ty> {
        match operator.op {
            TsTypeOperatorOp::Unique => Ok(self.opaque(SYMBOL, &[])),
            TsTypeOperatorOp::KeyOf => {
                let operand = self.evaluate(&operator.type_ann, env)?;
                self.key_of(operand)
            }
            TsTypeOperatorOp::ReadOnly => {
                let operand = self.evaluate(&operator.type_ann, env)?;
                match self.shape(operand)? {
                    Type::List { elements, .. } => Ok(self.list(elements, Mutability::Readonly)),
                    _ => Ok(operand),
                }
            }
        }
    }
}
