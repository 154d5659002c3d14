//! Infers the types of `infer` declarations, by matching a source type against a target type that
//! has a placeholder for each of them.

mod members;
mod tuples;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{TsType, TsTypeParam};

use super::Types;
use super::built_ins::is_same_or_subtype;
use super::env::Env;
use super::model::{Literal, Template, Ty, Type, canonical_number};
use crate::infer::site::Exact;

/// The state of matching one source against one target.
#[derive(Default)]
struct InferenceContext {
    /// By the name that `infer` declares.
    inferences: FxHashMap<Rc<str>, Inference>,
    candidate_count: usize,
    /// The pairs of source and target that have been matched, which ends recursive types.
    visited: FxHashSet<(Ty, Ty)>,
    /// Whether the match is inside the parameters of a function.
    is_contravariant: bool,
}

/// What has been found for one `infer` name.
#[derive(Default)]
struct Inference {
    candidates: Vec<Ty>,
    /// The candidates that come from parameters.
    contra_candidates: Vec<Ty>,
    /// Whether a candidate is part of a string, as in `` `${infer N}px` ``.
    is_from_template: bool,
}

impl InferenceContext {
    fn add_candidate(&mut self, name: Rc<str>, candidate: Ty) {
        let inference = self.inferences.entry(name).or_default();
        if self.is_contravariant {
            inference.contra_candidates.push(candidate);
        } else {
            inference.candidates.push(candidate);
        }
        self.candidate_count += 1;
    }
}

impl<'a> Types<'a> {
    /// `env` with each `infer` declaration in `target` bound to what it matches in `source`.
    pub(super) fn infer_types(
        &mut self,
        source: Ty,
        target: &'a TsType,
        infer_parameters: &[&'a TsTypeParam],
        env: &Env<'a>,
    ) -> Exact<Env<'a>> {
        if infer_parameters.is_empty() {
            return Ok(env.clone());
        }

        let mut placeholder_env = env.clone();
        for parameter in infer_parameters {
            let name = parameter.name.sym.as_str();
            let placeholder = self.intern(Type::Placeholder(name.into()));
            placeholder_env = placeholder_env.with(name, placeholder);
        }

        let target = self.defer(target, &placeholder_env);
        let mut context = InferenceContext::default();
        self.infer_from_types(source, target, &mut context)?;

        let mut env = env.clone();
        for parameter in infer_parameters {
            let name = parameter.name.sym.as_str();
            let constraint = match &parameter.constraint {
                Some(constraint) => self.evaluate(constraint, &env)?,
                None => Ty::UNKNOWN,
            };
            let inferred = match context.inferences.get(name) {
                Some(inference) => self.inferred_type(inference, constraint)?,
                None => constraint,
            };
            env = env.with(name, inferred);
        }
        Ok(env)
    }

    /// The one type that the candidates for `infer U extends Constraint` come to.
    fn inferred_type(&mut self, inference: &Inference, constraint: Ty) -> Exact<Ty> {
        let mut inferred = if inference.candidates.is_empty() {
            self.intersect_all(&inference.contra_candidates)?
        } else {
            self.union(inference.candidates.iter().copied())?
        };

        // Matching '12' against `${infer N extends number}` gives the number 12.
        if inference.is_from_template && !self.is_assignable(inferred, constraint)? {
            inferred = self.parse_string_literal(inferred)?;
        }

        // With the constraint in the place of a type that does not fit it, the condition fails.
        if self.is_assignable(inferred, constraint)? {
            Ok(inferred)
        } else {
            Ok(constraint)
        }
    }

    /// The number, boolean or `null` that a string literal spells. Any other type stays as it is.
    fn parse_string_literal(&mut self, ty: Ty) -> Exact<Ty> {
        let Type::Literal(Literal::String(text), _) = self.shape(ty)? else {
            return Ok(ty);
        };
        if let Some(number) = canonical_number(&text) {
            return Ok(self.number_literal(number));
        }

        match &*text {
            "true" => Ok(Ty::TRUE),
            "false" => Ok(Ty::FALSE),
            "null" => Ok(Ty::NULL),
            _ => Ok(ty),
        }
    }

    /// Adds a candidate for each placeholder in `target` that has a counterpart in `source`.
    fn infer_from_types(
        &mut self,
        source: Ty,
        target: Ty,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        let target = self.bare(target)?;
        match self.kind(target) {
            Type::Placeholder(name) => context.add_candidate(name, source),
            Type::Union(_)
            | Type::List { .. }
            | Type::Object(_)
            | Type::Function { .. }
            | Type::Opaque(..)
            | Type::Template(_) => {
                let is_new = context.visited.insert((self.force(source)?, target));
                if is_new {
                    self.nested(|types| types.infer_from_parts(source, target, context))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `infer_from_types` for a target that is made of other types.
    fn infer_from_parts(
        &mut self,
        source: Ty,
        target: Ty,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        match (self.shape(source)?, self.kind(target)) {
            (_, Type::Union(targets)) => self.infer_to_union(source, &targets, context),
            (Type::Union(members), _) => members
                .iter()
                .try_for_each(|&member| self.infer_from_types(member, target, context)),
            (_, Type::Object(_)) => self.infer_to_object(source, target, context),
            (source, Type::Template(target)) => self.infer_to_template(&source, &target, context),
            (
                Type::List { elements, .. },
                Type::List {
                    elements: targets, ..
                },
            ) => self.infer_from_elements(&elements, &targets, context),
            (
                Type::Function {
                    parameters, result, ..
                },
                Type::Function {
                    parameters: target_parameters,
                    result: target_result,
                    ..
                },
            ) => {
                context.is_contravariant = !context.is_contravariant;
                self.infer_from_types(parameters, target_parameters, context)?;
                context.is_contravariant = !context.is_contravariant;
                self.infer_from_types(result, target_result, context)
            }
            // `Promise<1> extends PromiseLike<infer U>`
            (Type::Opaque(name, arguments), Type::Opaque(target_name, targets))
                if is_same_or_subtype(name, target_name) =>
            {
                for (&argument, &target) in arguments.iter().zip(targets.iter()) {
                    self.infer_from_types(argument, target, context)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// In `infer U | null` and `infer U | (infer U)[]`, the naked `U` takes those members of the
    /// source that no other target matches.
    fn infer_to_union(
        &mut self,
        source: Ty,
        targets: &[Ty],
        context: &mut InferenceContext,
    ) -> Exact<()> {
        let (naked_targets, other_targets): (Vec<Ty>, Vec<Ty>) = targets
            .iter()
            .partition(|&&target| matches!(self.kind(target), Type::Placeholder(_)));

        let candidates_before = context.candidate_count;
        let mut unmatched = Vec::new();
        for member in self.members(source)? {
            if !self.infer_to_each(member, &other_targets, context)? {
                unmatched.push(member);
            }
        }

        let remainder = if !unmatched.is_empty() {
            self.union(unmatched)?
        } else if context.candidate_count == candidates_before {
            // `null extends infer U | null`
            source
        } else {
            // `1[] extends infer U | (infer U)[]`
            return Ok(());
        };
        for target in naked_targets {
            self.infer_from_types(remainder, target, context)?;
        }
        Ok(())
    }

    /// Infers from `source` to each of `targets`, and returns whether any of them matches it: by
    /// giving a candidate, or by being a primitive that takes it.
    fn infer_to_each(
        &mut self,
        source: Ty,
        targets: &[Ty],
        context: &mut InferenceContext,
    ) -> Exact<bool> {
        let candidates_before = context.candidate_count;
        let is_primitive = self.shape(source)?.is_primitive();

        let mut matches_primitive = false;
        for &target in targets {
            if is_primitive && self.shape(target)?.is_primitive() {
                matches_primitive |= self.is_assignable(source, target)?;
            }
            self.infer_from_types(source, target, context)?;
        }
        Ok(matches_primitive || context.candidate_count > candidates_before)
    }

    /// `` 'a.b' extends `${infer Head}.${infer Tail}` ``
    fn infer_to_template(
        &mut self,
        source: &Type,
        target: &Template,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        let parts = match source {
            Type::Literal(Literal::String(text), _) => target.split(text),
            Type::Template(_) => {
                return Err(self.beyond_inference("it takes a pattern of strings apart"));
            }
            _ => None,
        };

        for (index, &placeholder) in target.placeholders.iter().enumerate() {
            let Type::Placeholder(name) = self.kind(placeholder) else {
                continue;
            };
            let candidate = match &parts {
                Some(parts) => self.string_literal(parts[index]),
                // Matching '' against `${infer A}${infer B}` must fail. Without candidates, the
                // target would be `string`, and so would match.
                None if target.has_no_text() => Ty::NEVER,
                None => continue,
            };

            context
                .inferences
                .entry(name.clone())
                .or_default()
                .is_from_template = true;
            context.add_candidate(name, candidate);
        }
        Ok(())
    }
}
