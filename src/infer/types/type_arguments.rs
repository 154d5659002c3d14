//! Type arguments, and how they are bound to type parameters.

use indexmap::IndexSet;
use swc_ecma_ast::{TsType, TsTypeParamDecl, TsTypeParamInstantiation, TsUnionOrIntersectionType};

use super::Types;
use super::env::{Binding, Env};
use super::model::{Ty, Type};
use super::syntax::without_parentheses;
use crate::base::text::counted;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::site::{Exact, attempt};
use crate::semantic::scope::Declared;

impl<'a> Types<'a> {
    /// The types in `<A, B>`.
    pub(super) fn type_arguments(
        &mut self,
        list: Option<&'a TsTypeParamInstantiation>,
        env: &Env<'a>,
    ) -> Exact<Vec<Ty>> {
        let Some(list) = list else {
            return Ok(Vec::new());
        };
        list.params
            .iter()
            .map(|node| self.type_argument(node, env))
            .collect()
    }

    /// Evaluates an argument now if it can, so that equal arguments give the same instance.
    fn type_argument(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Ty> {
        let deferred = self.defer(node, env);

        if let Some(union) = attempt(self.unreduced_union(node, env))?.flatten() {
            return Ok(union);
        }

        let evaluated = attempt(self.force(deferred))?;
        Ok(evaluated.unwrap_or(deferred))
    }

    /// The argument `string | T` with all members of `T`, if reducing it would lose some.
    ///
    /// With `T` as `'a'`, `Extract<string | T, 'a'>` still sees the `'a'`, because TypeScript
    /// distributes over the union before it instantiates `T`.
    fn unreduced_union(&mut self, node: &'a TsType, env: &Env<'a>) -> Exact<Option<Ty>> {
        let TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) =
            without_parentheses(node)
        else {
            return Ok(None);
        };
        let (type_parameters, others): (Vec<_>, Vec<_>) = union
            .types
            .iter()
            .partition(|part| env.naked_type_parameter(part).is_some());
        if type_parameters.is_empty() {
            return Ok(None);
        }

        let mut absorbs_literals = false;
        for other in others {
            absorbs_literals |= matches!(self.evaluate(other, env)?, Ty::STRING | Ty::NUMBER);
        }

        let reduced = self.evaluate(node, env)?;
        let mut members: IndexSet<Ty> = self.members(reduced)?.into_iter().collect();
        let reduced_count = members.len();
        if absorbs_literals {
            for parameter in type_parameters {
                let argument = self.evaluate(parameter, env)?;
                members.extend(self.members(argument)?);
            }
        }

        if members.len() == reduced_count {
            return Ok(None);
        }
        Ok(Some(
            self.intern(Type::Union(members.into_iter().collect())),
        ))
    }

    /// Undoes `unreduced_union`: `string | 'a'` becomes `string`.
    pub(super) fn reduced_type_argument(&mut self, argument: Ty) -> Exact<Ty> {
        if !matches!(self.kind(argument), Type::Union(_)) {
            return Ok(argument);
        }

        let members = self.member_set(argument)?;
        if members.contains(&Ty::STRING) || members.contains(&Ty::NUMBER) {
            self.union([argument])
        } else {
            Ok(argument)
        }
    }

    /// The environment of a declaration, with its type parameters bound to `arguments` or to their
    /// defaults.
    pub(super) fn bind_type_parameters(
        &mut self,
        declared: &Declared<'a>,
        type_parameters: Option<&'a TsTypeParamDecl>,
        arguments: &[Ty],
    ) -> Exact<Env<'a>> {
        let parameters = match type_parameters {
            Some(list) => list.params.as_slice(),
            None => &[],
        };
        if arguments.len() > parameters.len() {
            return Err(self.wrong_argument_count(declared, parameters.len(), arguments));
        }

        let mut env = self.env(declared.scope);
        for (index, parameter) in parameters.iter().enumerate() {
            let ty = if let Some(&argument) = arguments.get(index) {
                argument
            } else if let Some(default) = &parameter.default {
                self.type_argument(default, &env)?
            } else {
                return Err(self.wrong_argument_count(declared, parameters.len(), arguments));
            };

            env = env.with_binding(Binding {
                name: &parameter.name.sym,
                ty,
                constraint: parameter.constraint.as_deref(),
            });
        }
        Ok(env)
    }

    fn wrong_argument_count(
        &self,
        declared: &Declared<'a>,
        expected: usize,
        arguments: &[Ty],
    ) -> Box<Problem> {
        let name = quoted(declared.name);
        let expected = counted(expected, "type argument");
        self.unsupported(
            format!("{name} takes {expected}, not {}.", arguments.len()),
            "Give it an argument for each of its type parameters.",
        )
    }

    /// `env` with each type parameter standing for its constraint, so that
    /// `<T extends Input>(input: T) => void` takes an `Input`.
    pub(super) fn erase_type_parameters(
        &mut self,
        type_parameters: Option<&'a TsTypeParamDecl>,
        env: &Env<'a>,
    ) -> Env<'a> {
        let mut env = env.clone();
        for parameter in type_parameters.iter().flat_map(|list| &list.params) {
            let name = &parameter.name.sym;
            let erased = match &parameter.constraint {
                // The constraint may name the parameter itself: `T extends { next: T }`.
                Some(constraint) => self.defer(constraint, &env.with(name, Ty::UNKNOWN)),
                None => Ty::UNKNOWN,
            };
            env = env.with(name, erased);
        }
        env
    }
}
