//! Conditional types: distribution over unions, and matching for `infer`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{
    TsConditionalType, TsFnOrConstructorType, TsFnParam, TsLit, TsType, TsTypeAnn, TsTypeElement,
    TsTypeParam, TsUnionOrIntersectionType,
};

use super::evaluate::{naked_parameter, parameter_annotation};
use super::model::{Arity, Element, Literal, Object, Template, Ty, Type, numeric_key};
use super::{Env, Types};
use crate::infer::site::Exact;

/// The candidates for each `infer` name: those that a result may be, and those that a parameter must take.
#[derive(Default)]
struct Matches {
    candidates: FxHashMap<Rc<str>, [Vec<Ty>; 2]>,
    /// Names that were matched against part of a string.
    from_text: FxHashSet<Rc<str>>,
    visited: FxHashSet<(Ty, Ty)>,
    in_parameter: bool,
}

impl<'a> Types<'a> {
    pub fn conditional(&mut self, node: &'a TsConditionalType, env: &Env<'a>) -> Exact<Ty> {
        let declared = infer_declarations(&node.extends_type);
        let Some(variable) = naked_parameter(&node.check_type, env) else {
            let checked = self.evaluate(&node.check_type, env)?;
            return self.choose(node, env, &declared, checked);
        };
        self.map_members(variable.ty, |types, member| {
            types.choose(
                node,
                &env.with(variable.name, member, variable.constraint),
                &declared,
                member,
            )
        })
    }

    fn choose(
        &mut self,
        node: &'a TsConditionalType,
        env: &Env<'a>,
        declared: &[&'a TsTypeParam],
        checked: Ty,
    ) -> Exact<Ty> {
        if matches!(self.shape(checked)?, Type::Placeholder(_)) {
            return Err(self.beyond_inference("it tests an `infer` type before that is known"));
        }
        let matched = self.infer(node, env, declared, checked)?;
        let bound = self.defer(&node.extends_type, &matched);
        let holds = self.is_assignable(checked, bound)?;
        if self.bare(checked)? == Ty::ANY && !matches!(self.bare(bound)?, Ty::ANY | Ty::UNKNOWN) {
            let branches = [
                self.evaluate(&node.true_type, &matched)?,
                self.evaluate(&node.false_type, env)?,
            ];
            return self.union(branches);
        }
        if holds {
            self.evaluate(&node.true_type, &matched)
        } else {
            self.evaluate(&node.false_type, env)
        }
    }

    /// `env` with each `infer` name bound to what it matches in `checked`.
    fn infer(
        &mut self,
        node: &'a TsConditionalType,
        env: &Env<'a>,
        declared: &[&'a TsTypeParam],
        checked: Ty,
    ) -> Exact<Env<'a>> {
        if declared.is_empty() {
            return Ok(env.clone());
        }
        let open = declared.iter().fold(env.clone(), |env, name| {
            env.with(
                &name.name.sym,
                self.intern(Type::Placeholder(Rc::from(&*name.name.sym))),
                None,
            )
        });
        let pattern = self.defer(&node.extends_type, &open);
        let mut matches = Matches::default();
        self.gather(checked, pattern, &mut matches)?;
        let mut env = env.clone();
        for name in declared {
            let constraint = name
                .constraint
                .as_deref()
                .map_or(Ok(Ty::UNKNOWN), |constraint| {
                    self.evaluate(constraint, &env)
                })?;
            let mut found = match matches.candidates.get(&*name.name.sym) {
                Some([results, _]) if !results.is_empty() => self.union(results.iter().copied())?,
                Some([_, parameters]) => self.intersect_all(parameters)?,
                None => constraint,
            };
            if matches.from_text.contains(&*name.name.sym)
                && !self.is_assignable(found, constraint)?
            {
                found = self.spelt_value(found)?;
            }
            // A match outside its constraint makes the condition fail, as the constraint in its place does.
            let found = if self.is_assignable(found, constraint)? {
                found
            } else {
                constraint
            };
            env = env.with(&name.name.sym, found, None);
        }
        Ok(env)
    }

    /// The number, boolean or null that a string literal spells.
    fn spelt_value(&mut self, ty: Ty) -> Exact<Ty> {
        let Type::Literal(Literal::String(text), _) = self.shape(ty)? else {
            return Ok(ty);
        };
        Ok(match (&*text, numeric_key(&text)) {
            ("true", _) => Ty::TRUE,
            ("false", _) => Ty::FALSE,
            ("null", _) => Ty::NULL,
            (_, Some(number)) => self.literal(Literal::number(number)),
            _ => ty,
        })
    }

    fn gather(&mut self, source: Ty, pattern: Ty, matches: &mut Matches) -> Exact<()> {
        let pattern = self.bare(pattern)?;
        match self.kind(pattern) {
            Type::Placeholder(name) => matches.candidates.entry(name).or_default()
                [usize::from(matches.in_parameter)]
            .push(source),
            Type::Union(_)
            | Type::List { .. }
            | Type::Object(_)
            | Type::Function { .. }
            | Type::Opaque(..)
            | Type::Template(_)
                if matches.visited.insert((self.force(source)?, pattern)) =>
            {
                self.nested(|types| types.gather_parts(source, pattern, matches))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn gather_parts(&mut self, source: Ty, pattern: Ty, matches: &mut Matches) -> Exact<()> {
        match (self.shape(source)?, self.kind(pattern)) {
            (_, Type::Union(alternatives)) => {
                self.gather_alternatives(source, &alternatives, matches)
            }
            (Type::Union(members), _) => members
                .iter()
                .try_for_each(|&member| self.gather(member, pattern, matches)),
            (Type::Branded(_, brand, _), Type::Object(_)) => self.gather(brand, pattern, matches),
            (
                Type::List { elements, .. },
                Type::List {
                    elements: patterns, ..
                },
            ) => self.gather_elements(&elements, &patterns, matches),
            (Type::List { elements, .. }, Type::Object(id)) => {
                match self.object(id).members.get("length") {
                    Some(member) => self
                        .length(&elements)
                        .and_then(|length| self.gather(length, member.ty, matches)),
                    None => Ok(()),
                }
            }
            (Type::Object(id), Type::Object(patterns)) => {
                self.gather_members(source, &self.object(id), &self.object(patterns), matches)
            }
            (
                Type::Function {
                    parameters, result, ..
                },
                Type::Function {
                    parameters: parameter_patterns,
                    result: result_pattern,
                    ..
                },
            ) => {
                matches.in_parameter ^= true;
                self.gather(parameters, parameter_patterns, matches)?;
                matches.in_parameter ^= true;
                self.gather(result, result_pattern, matches)
            }
            (Type::Opaque(name, arguments), Type::Opaque(other, patterns))
                if is_kind_of(name, other) =>
            {
                arguments
                    .iter()
                    .zip(patterns.iter())
                    .try_for_each(|(&argument, &pattern)| self.gather(argument, pattern, matches))
            }
            (Type::Template(_), Type::Template(_)) => {
                Err(self.beyond_inference("it takes a pattern of strings apart"))
            }
            (kind, Type::Template(template)) => self.gather_text(&kind, &template, matches),
            _ => Ok(()),
        }
    }

    fn gather_text(
        &mut self,
        source: &Type,
        pattern: &Template,
        matches: &mut Matches,
    ) -> Exact<()> {
        let parts = if let Type::Literal(Literal::String(text), _) = source {
            pattern.split(text)
        } else {
            None
        };
        for (index, &hole) in pattern.holes.iter().enumerate() {
            if let Type::Placeholder(name) = self.kind(hole) {
                let part = match &parts {
                    Some(parts) => self.string(parts[index]),
                    // Left open, a pattern of holes alone would be `string`, and so match after all.
                    None if pattern.texts.iter().all(String::is_empty) => Ty::NEVER,
                    None => continue,
                };
                matches.from_text.insert(name);
                self.gather(part, hole, matches)?;
            }
        }
        Ok(())
    }

    /// In `infer U | null` and `infer U | (infer U)[]`, the bare name takes what no other alternative does.
    fn gather_alternatives(
        &mut self,
        source: Ty,
        alternatives: &[Ty],
        matches: &mut Matches,
    ) -> Exact<()> {
        let (bare, others): (Vec<Ty>, Vec<Ty>) = alternatives
            .iter()
            .partition(|&&alternative| matches!(self.kind(alternative), Type::Placeholder(_)));
        let (mut left_over, mut matched_inside) = (Vec::new(), false);
        for member in self.members(source)? {
            let count = |matches: &Matches| {
                matches
                    .candidates
                    .values()
                    .flatten()
                    .map(Vec::len)
                    .sum::<usize>()
            };
            let (before, kind) = (count(matches), self.shape(member)?);
            let mut is_taken = false;
            for &other in &others {
                is_taken |= kind.is_primitive()
                    && self.shape(other)?.is_primitive()
                    && self.is_assignable(member, other)?;
                self.gather(member, other, matches)?;
            }
            matched_inside |= count(matches) > before;
            if !is_taken && count(matches) == before {
                left_over.push(member);
            }
        }
        if left_over.is_empty() && matched_inside {
            return Ok(());
        }
        let rest = if left_over.is_empty() {
            source
        } else {
            self.union(left_over)?
        };
        bare.into_iter()
            .try_for_each(|name| self.gather(rest, name, matches))
    }

    fn gather_elements(
        &mut self,
        elements: &[Element],
        patterns: &[Element],
        matches: &mut Matches,
    ) -> Exact<()> {
        let is_fixed =
            |element: &&Element| matches!(element.arity, Arity::Required | Arity::Optional);
        let fixed = |list: &[Element]| {
            (
                list.iter().take_while(is_fixed).count(),
                list.iter().rev().take_while(is_fixed).count(),
            )
        };
        let start = fixed(elements).0.min(fixed(patterns).0);
        let (middle, open) = (&elements[start..], &patterns[start..]);
        let end = if open.iter().all(|element| is_fixed(&element)) {
            0
        } else {
            fixed(middle).1.min(fixed(open).1)
        };
        let ends = middle.iter().rev().zip(open.iter().rev()).take(end);
        for (element, pattern) in elements.iter().zip(patterns).take(start).chain(ends) {
            let ty = if pattern.arity == Arity::Optional {
                element.ty
            } else {
                self.element_type(*element)
            };
            self.gather(ty, pattern.ty, matches)?;
        }
        let middle = &middle[..middle.len() - end];
        let open = &open[..open.len() - end];
        // TypeScript shares out what is left only if one side has a single part.
        let is_clear = open.len() == 1
            || matches!(
                middle,
                [Element {
                    arity: Arity::Rest,
                    ..
                }]
            );
        for pattern in open {
            let ty = match pattern.arity {
                Arity::Variadic if !is_clear => self.array(Ty::UNKNOWN, false),
                Arity::Variadic => self.intern(Type::List {
                    elements: middle.into(),
                    is_readonly: false,
                }),
                _ if middle.is_empty() && pattern.arity != Arity::Rest || !is_clear => continue,
                _ => self.any_element(middle),
            };
            self.gather(ty, pattern.ty, matches)?;
        }
        Ok(())
    }

    fn gather_members(
        &mut self,
        source: Ty,
        object: &Object<'a>,
        patterns: &Object<'a>,
        matches: &mut Matches,
    ) -> Exact<()> {
        for (name, pattern) in &patterns.members {
            if let Some(member) = object.members.get(name) {
                let ty = if pattern.is_optional {
                    self.without(member.ty, &[Ty::UNDEFINED])?
                } else {
                    self.read_type(member)
                };
                self.gather(ty, pattern.ty, matches)?;
            }
        }
        for pattern in &patterns.indexes {
            let is_open = matches!(self.kind(pattern.key), Type::Placeholder(_));
            if is_open {
                let keys = self.key_of(source)?;
                self.gather(keys, pattern.key, matches)?;
            }
            let mut values = Vec::new();
            for (name, member) in &object.members {
                let key = self.string(name);
                if is_open || !object.is_declared && self.key_applies(key, pattern.key)? {
                    values.push(match (is_open, member.is_optional) {
                        (false, true) => self.without(member.ty, &[Ty::UNDEFINED])?,
                        _ => self.read_type(member),
                    });
                }
            }
            values.extend(object.indexes.iter().map(|index| index.value));
            if !values.is_empty() || is_open {
                let value = self.either(values);
                self.gather(value, pattern.value, matches)?;
            }
        }
        Ok(())
    }
}

/// Whether the built-in `name` is the built-in `other`, or a kind of it.
pub fn is_kind_of(name: &str, other: &str) -> bool {
    name == other
        || other.strip_prefix("Readonly") == Some(name)
        || other.strip_suffix("Like") == Some(name)
}

/// The names that `infer` declares in the pattern of a condition.
fn infer_declarations(pattern: &TsType) -> Vec<&TsTypeParam> {
    fn annotated(annotation: Option<&TsTypeAnn>) -> Option<&TsType> {
        annotation.map(|annotation| &*annotation.type_ann)
    }
    fn signature<'a>(
        parameters: &'a [TsFnParam],
        result: Option<&'a TsTypeAnn>,
    ) -> Vec<&'a TsType> {
        parameters
            .iter()
            .map(|parameter| parameter_annotation(parameter).0)
            .chain([result])
            .filter_map(annotated)
            .collect()
    }
    fn boxed(types: &[Box<TsType>]) -> Vec<&TsType> {
        types.iter().map(|node| &**node).collect()
    }
    let parts: Vec<&TsType> = match pattern {
        TsType::TsInferType(infer) => return vec![&infer.type_param],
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
        TsType::TsTypeRef(reference) => reference
            .type_params
            .as_ref()
            .map(|arguments| boxed(&arguments.params))
            .unwrap_or_default(),
        TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) => {
            boxed(&union.types)
        }
        TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsIntersectionType(
            intersection,
        )) => boxed(&intersection.types),
        TsType::TsLitType(literal) if let TsLit::Tpl(template) = &literal.lit => {
            boxed(&template.types)
        }
        TsType::TsMappedType(mapped) => [&mapped.type_param.constraint, &mapped.type_ann]
            .into_iter()
            .flatten()
            .map(|node| &**node)
            .collect(),
        TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsFnType(function)) => {
            signature(&function.params, Some(&function.type_ann))
        }
        TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsConstructorType(constructor)) => {
            signature(&constructor.params, Some(&constructor.type_ann))
        }
        TsType::TsTypeLit(literal) => (literal.members.iter())
            .flat_map(|member| match member {
                TsTypeElement::TsPropertySignature(property) => {
                    signature(&[], property.type_ann.as_deref())
                }
                TsTypeElement::TsIndexSignature(index) => signature(&[], index.type_ann.as_deref()),
                TsTypeElement::TsMethodSignature(method) => {
                    signature(&method.params, method.type_ann.as_deref())
                }
                _ => Vec::new(),
            })
            .collect(),
        _ => Vec::new(),
    };
    parts.into_iter().flat_map(infer_declarations).collect()
}
