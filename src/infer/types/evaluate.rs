//! From the syntax of a type to the type model.

use indexmap::IndexSet;
use swc_ecma_ast::{
    TsEntityName, TsFnOrConstructorType, TsFnParam, TsImportType, TsKeywordTypeKind, TsLit,
    TsTupleType, TsType, TsTypeAnn, TsTypeOperatorOp, TsTypeParamDecl, TsTypeParamInstantiation,
    TsTypeQueryExpr, TsUnionOrIntersectionType,
};

use super::model::{Arity, Element, Literal, Object, Ty, Type};
use super::values::Widening;
use super::{Env, Types};
use crate::infer::site::{Exact, Site, attempt};
use crate::parse::script::syntax::string_of;
use crate::semantic::program::entity_steps;
use crate::semantic::scope::{Declaration, Declared, Meaning};

impl<'a> Types<'a> {
    /// The evaluated type of `node`.
    pub fn evaluate(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Ty> {
        self.at(Site::of(env.script, node), |types| {
            types.spend(1)?;
            let ty = types.translate(node, env)?;
            types.force(ty)
        })
    }

    /// A type that is evaluated now if it can be, so that equal arguments are the same `Ty`.
    pub fn argument(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Ty> {
        let lazy = self.defer(node, env);
        if let Some(Some(apart)) = attempt(self.kept_apart(node, env))? {
            return Ok(apart);
        }
        Ok(attempt(self.force(lazy))?.unwrap_or(lazy))
    }

    /// TypeScript distributes over the argument `string | T` before it knows `T`, so `string` does not take `T` in.
    fn kept_apart(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Option<Ty>> {
        let union = without_parentheses(node)
            .as_ts_union_or_intersection_type()
            .and_then(|node| node.as_ts_union_type());
        let Some(union) = union else { return Ok(None) };
        let (open, closed): (Vec<_>, Vec<_>) = union
            .types
            .iter()
            .partition(|part| naked_parameter(part, env).is_some());
        if open.is_empty() {
            return Ok(None);
        }
        let closed = closed
            .into_iter()
            .map(|part| self.evaluate(part, env))
            .collect::<Exact<Vec<_>>>()?;
        let whole = self.evaluate(node, env)?;
        let mut members: IndexSet<Ty> = self.members(whole)?.into_iter().collect();
        let count = members.len();
        if closed
            .iter()
            .any(|&part| matches!(part, Ty::STRING | Ty::NUMBER))
        {
            for part in open {
                let part = self.evaluate(part, env)?;
                members.extend(self.members(part)?);
            }
        }
        Ok(
            (members.len() > count)
                .then(|| self.intern(Type::Union(members.into_iter().collect()))),
        )
    }

    pub fn arguments(
        &mut self,
        list: Option<&'a TsTypeParamInstantiation>,
        env: &Env<'a>,
    ) -> Exact<Vec<Ty>> {
        list.iter()
            .flat_map(|list| &list.params)
            .map(|node| self.argument(node, env))
            .collect()
    }

    fn translate(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Ty> {
        match node {
            TsType::TsKeywordType(keyword) => Ok(self.keyword(keyword.kind)),
            TsType::TsLitType(literal) => self.literal_type(&literal.lit, env),
            TsType::TsParenthesizedType(inner) => self.evaluate(&inner.type_ann, env),
            TsType::TsOptionalType(inner) => self.evaluate(&inner.type_ann, env),
            TsType::TsRestType(inner) => self.evaluate(&inner.type_ann, env),
            TsType::TsTypeRef(reference) => {
                let arguments = self.arguments(reference.type_params.as_deref(), env)?;
                self.reference(
                    &entity_steps(&reference.type_name),
                    arguments,
                    env,
                    env.script.is_from_jsdoc(node),
                )
            }
            TsType::TsImportType(import) => self.import_type(import, Meaning::Type, env),
            TsType::TsTypeQuery(query) => match &query.expr_name {
                _ if query.type_args.is_some() => {
                    Err(self.beyond_inference("it instantiates a generic value"))
                }
                TsTypeQueryExpr::TsEntityName(name) => {
                    self.value_path(&entity_steps(name), env, Widening::Declared)
                }
                TsTypeQueryExpr::Import(import) => self.import_type(import, Meaning::Value, env),
            },
            TsType::TsTypeLit(literal) => self.object_type(
                Object::default(),
                [(literal.members.as_slice(), env.clone())],
            ),
            TsType::TsArrayType(array) => {
                let element = self.defer(&array.elem_type, env);
                Ok(self.array(element, false))
            }
            TsType::TsTupleType(tuple) => self.tuple(tuple, env),
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) => {
                let members = union
                    .types
                    .iter()
                    .map(|member| self.evaluate(member, env))
                    .collect::<Exact<Vec<_>>>()?;
                self.union(members)
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsIntersectionType(
                intersection,
            )) => {
                let parts = intersection
                    .types
                    .iter()
                    .map(|part| self.evaluate(part, env))
                    .collect::<Exact<Vec<_>>>()?;
                self.intersect_all(&parts)
            }
            TsType::TsTypeOperator(operator) if operator.op == TsTypeOperatorOp::Unique => {
                Ok(self.opaque("symbol", &[]))
            }
            TsType::TsTypeOperator(operator) => {
                let operand = self.evaluate(&operator.type_ann, env)?;
                match self.shape(operand)? {
                    _ if operator.op == TsTypeOperatorOp::KeyOf => self.key_of(operand),
                    Type::List { elements, .. } => Ok(self.intern(Type::List {
                        elements,
                        is_readonly: true,
                    })),
                    _ => Ok(operand),
                }
            }
            TsType::TsIndexedAccessType(access) => {
                let (object, key) = (
                    self.evaluate(&access.obj_type, env)?,
                    self.evaluate(&access.index_type, env)?,
                );
                self.index(object, key)
            }
            TsType::TsMappedType(mapped) => self.mapped(mapped, env),
            TsType::TsConditionalType(conditional) => self.conditional(conditional, env),
            TsType::TsInferType(infer) => env
                .get(&infer.type_param.name.sym)
                .map(|binding| binding.ty)
                .ok_or_else(|| self.beyond_inference("`infer` stands outside a condition")),
            TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsFnType(function)) => self
                .function_type(
                    function.type_params.as_deref(),
                    &function.params,
                    Some(&function.type_ann.type_ann),
                    env,
                ),
            TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsConstructorType(new)) => {
                let signature = self.function_type(
                    new.type_params.as_deref(),
                    &new.params,
                    Some(&new.type_ann.type_ann),
                    env,
                )?;
                Ok(self.opaque("constructor", &[signature]))
            }
            TsType::TsTypePredicate(_) => Ok(self.boolean()),
            TsType::TsThisType(_) => {
                Err(self.beyond_inference("`this` depends on who uses the type"))
            }
        }
    }

    fn keyword(&mut self, kind: TsKeywordTypeKind) -> Ty {
        match kind {
            TsKeywordTypeKind::TsAnyKeyword => Ty::ANY,
            TsKeywordTypeKind::TsUnknownKeyword => Ty::UNKNOWN,
            TsKeywordTypeKind::TsNeverKeyword => Ty::NEVER,
            TsKeywordTypeKind::TsUndefinedKeyword | TsKeywordTypeKind::TsVoidKeyword => {
                Ty::UNDEFINED
            }
            TsKeywordTypeKind::TsNullKeyword => Ty::NULL,
            TsKeywordTypeKind::TsStringKeyword => Ty::STRING,
            TsKeywordTypeKind::TsNumberKeyword => Ty::NUMBER,
            TsKeywordTypeKind::TsBooleanKeyword => self.boolean(),
            TsKeywordTypeKind::TsObjectKeyword => Ty::OBJECT,
            TsKeywordTypeKind::TsBigIntKeyword => self.opaque("bigint", &[]),
            TsKeywordTypeKind::TsSymbolKeyword => self.opaque("symbol", &[]),
            TsKeywordTypeKind::TsIntrinsicKeyword => self.opaque("intrinsic", &[]),
        }
    }

    fn literal_type(&mut self, literal: &'a TsLit, env: &Env<'a>) -> Exact<Ty> {
        Ok(match literal {
            TsLit::Str(text) => self.string(&string_of(text)),
            TsLit::Number(number) => self.literal(Literal::number(number.value)),
            TsLit::Bool(value) => self.literal(Literal::Boolean(value.value)),
            TsLit::BigInt(_) => self.opaque("bigint", &[]),
            TsLit::Tpl(template) => {
                let holes = template
                    .types
                    .iter()
                    .map(|hole| self.evaluate(hole, env))
                    .collect::<Exact<Vec<_>>>()?;
                return self.template(&template.quasis, &holes);
            }
        })
    }

    fn import_type(
        &mut self,
        import: &'a TsImportType,
        meaning: Meaning,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let steps = import
            .qualifier
            .as_ref()
            .map(entity_steps)
            .unwrap_or_default();
        let name = steps.last().copied().unwrap_or("import");
        let script = self
            .program
            .import(env.script, &import.arg, meaning)
            .map_err(|unresolved| self.unresolved(name, &unresolved))?;
        let mut symbol = vec![Declared::unnamed(
            Declaration::Module(script),
            self.program.module_scope(script),
        )];
        if meaning == Meaning::Value {
            return self.value_members(symbol, &steps, Widening::Declared);
        }
        for (index, step) in steps.iter().enumerate() {
            let meaning = if index + 1 == steps.len() {
                Meaning::Type
            } else {
                Meaning::Namespace
            };
            symbol = self
                .program
                .member(&symbol, step, meaning)
                .map_err(|unresolved| self.unresolved(name, &unresolved))?;
        }
        if symbol.is_empty() {
            return Err(self.undeclared(name));
        }
        let arguments = self.arguments(import.type_args.as_deref(), env)?;
        Ok(self.instantiate(symbol, arguments))
    }

    fn tuple(&mut self, tuple: &'a TsTupleType, env: &Env<'a>) -> Exact<Ty> {
        let parts = tuple.elem_types.iter().map(|element| {
            let (is_rest, is_optional) = match &element.label {
                Some(label) => (
                    label.is_rest(),
                    label.as_ident().is_some_and(|name| name.optional),
                ),
                None => (
                    element.ty.is_ts_rest_type(),
                    element.ty.is_ts_optional_type(),
                ),
            };
            Element {
                ty: self.defer(&element.ty, env),
                arity: arity(is_rest || element.ty.is_ts_rest_type(), is_optional),
            }
        });
        let parts: Vec<Element> = parts.collect();
        self.list(&parts, false)
    }

    /// A list of `parts`, in which each variadic part is spread.
    pub fn list(&mut self, parts: &[Element], is_readonly: bool) -> Exact<Ty> {
        let mut lists: Vec<Vec<Element>> = vec![Vec::new()];
        for &part in parts {
            let choices = if part.arity == Arity::Variadic {
                self.spread(part.ty)?
            } else {
                vec![vec![part]]
            };
            if let [only] = choices.as_slice() {
                self.spend(lists.len() * only.len())?;
                lists.iter_mut().for_each(|list| list.extend(only));
            } else {
                self.spend(lists.iter().map(|list| list.len() + 1).sum::<usize>() * choices.len())?;
                lists = lists
                    .iter()
                    .flat_map(|list| {
                        choices
                            .iter()
                            .map(move |choice| [list.as_slice(), choice].concat())
                    })
                    .collect();
            }
        }
        let lists: Vec<Ty> = lists
            .into_iter()
            .map(|elements| self.normal_list(elements, is_readonly))
            .collect();
        self.union(lists)
    }

    fn spread(&mut self, ty: Ty) -> Exact<Vec<Vec<Element>>> {
        let members = self.members(ty)?;
        let spread = |member| match self.shape(member)? {
            Type::List { elements, .. } => Ok(elements.to_vec()),
            Type::Placeholder(_) => Ok(vec![Element {
                ty: member,
                arity: Arity::Variadic,
            }]),
            Type::Any | Type::Unknown => Ok(vec![Element {
                ty: member,
                arity: Arity::Rest,
            }]),
            _ => Err(self.beyond_inference("it spreads something that is no array")),
        };
        members.into_iter().map(spread).collect()
    }

    /// Like TypeScript, makes an optional element before a required one required, and folds all that follows a rest into it.
    fn normal_list(&mut self, mut elements: Vec<Element>, is_readonly: bool) -> Ty {
        let last_required = elements
            .iter()
            .rposition(|element| element.arity == Arity::Required)
            .unwrap_or(0);
        for element in elements[..last_required]
            .iter_mut()
            .filter(|element| element.arity == Arity::Optional)
        {
            *element = Element {
                ty: self.or_undefined(element.ty),
                arity: Arity::Required,
            };
        }
        let first_rest = elements
            .iter()
            .position(|element| element.arity == Arity::Rest);
        let last_open = elements
            .iter()
            .rposition(|element| matches!(element.arity, Arity::Rest | Arity::Optional));
        if let Some((first, last)) = first_rest
            .zip(last_open)
            .filter(|(first, last)| first < last)
        {
            let ty = self.either(
                elements[first..=last]
                    .iter()
                    .map(|element| element.ty)
                    .collect(),
            );
            elements.splice(
                first..=last,
                [Element {
                    ty,
                    arity: Arity::Rest,
                }],
            );
        }
        self.intern(Type::List {
            elements: elements.into(),
            is_readonly,
        })
    }

    pub fn function_type(
        &mut self,
        generics: Option<&'a TsTypeParamDecl>,
        parameters: &'a [TsFnParam],
        result: Option<&'a TsType>,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let env = self.erased(generics, env);
        let parts = parameters
            .iter()
            .filter(|parameter| !matches!(parameter, TsFnParam::Ident(name) if name.sym == "this"))
            .map(|parameter| {
                let (annotation, is_optional) = parameter_annotation(parameter);
                Element {
                    ty: annotation
                        .map_or(Ty::ANY, |annotation| self.defer(&annotation.type_ann, &env)),
                    arity: arity(parameter.is_rest(), is_optional),
                }
            });
        let parts: Vec<Element> = parts.collect();
        let parameters = self.list(&parts, false)?;
        let result = result.map_or(Ty::ANY, |result| self.defer(result, &env));
        Ok(self.intern(Type::Function {
            parameters,
            result,
            is_generic: generics.is_some(),
        }))
    }

    /// `env` with each of a function's type parameters standing for its constraint.
    pub fn erased(&mut self, generics: Option<&'a TsTypeParamDecl>, env: &Env<'a>) -> Env<'a> {
        generics
            .iter()
            .flat_map(|generics| &generics.params)
            .fold(env.clone(), |env, parameter| {
                let open = env.with(&parameter.name.sym, Ty::UNKNOWN, None);
                let bound = parameter
                    .constraint
                    .as_deref()
                    .map_or(Ty::UNKNOWN, |constraint| self.defer(constraint, &open));
                env.with(&parameter.name.sym, bound, None)
            })
    }
}

pub fn arity(is_rest: bool, is_optional: bool) -> Arity {
    match (is_rest, is_optional) {
        (true, _) => Arity::Variadic,
        (_, true) => Arity::Optional,
        _ => Arity::Required,
    }
}

pub fn without_parentheses(mut node: &TsType) -> &TsType {
    while let TsType::TsParenthesizedType(inner) = node {
        node = &inner.type_ann;
    }
    node
}

/// The type parameter that `node` consists of, if it is just one.
pub fn naked_parameter<'a>(node: &TsType, env: &Env<'a>) -> Option<super::Binding<'a>> {
    match &without_parentheses(node).as_ts_type_ref()?.type_name {
        TsEntityName::Ident(name) => env.get(&name.sym),
        TsEntityName::TsQualifiedName(_) => None,
    }
}

/// A parameter's annotation, and whether the parameter is optional.
pub fn parameter_annotation(parameter: &TsFnParam) -> (Option<&TsTypeAnn>, bool) {
    match parameter {
        TsFnParam::Ident(name) => (name.type_ann.as_deref(), name.optional),
        TsFnParam::Array(array) => (array.type_ann.as_deref(), array.optional),
        TsFnParam::Object(object) => (object.type_ann.as_deref(), object.optional),
        TsFnParam::Rest(rest) => (rest.type_ann.as_deref(), false),
    }
}
