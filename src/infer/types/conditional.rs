//! Conditional types, `Check extends Extends ? A : B`.

use swc_ecma_ast::{TsConditionalType, TsTypeParam};

use super::Types;
use super::env::{Binding, Env};
use super::model::{Type, TypeId};
use super::syntax::infer_type_parameters;
use crate::infer::site::Exact;

impl<'a> Types<'a> {
    pub(super) fn conditional_type(
        &mut self,
        node: &'a TsConditionalType,
        env: &Env<'a>,
    ) -> Exact<TypeId> {
        if let Some(are_identical) = self.test_identity(node, env)? {
            let branch = if are_identical {
                &node.true_type
            } else {
                &node.false_type
            };
            return self.evaluate(branch, env);
        }

        let infer_parameters = infer_type_parameters(&node.extends_type);

        // `T extends U ? A : B` is distributive: it applies to each member of `T` in turn.
        if let Some(parameter) = env.naked_type_parameter(&node.check_type) {
            return self.map_members(parameter.ty, |types, member| {
                let env = env.with_binding(Binding {
                    ty: member,
                    ..parameter
                });
                types.choose_branch(node, member, &infer_parameters, &env)
            });
        }

        let check_type = self.evaluate(&node.check_type, env)?;
        self.choose_branch(node, check_type, &infer_parameters, env)
    }

    fn choose_branch(
        &mut self,
        node: &'a TsConditionalType,
        check_type: TypeId,
        infer_parameters: &[&'a TsTypeParam],
        env: &Env<'a>,
    ) -> Exact<TypeId> {
        // `T extends Exclude<infer U, null> ? A : B`
        if matches!(self.force_kind(check_type)?, Type::Placeholder(_)) {
            return Err(self.cannot_evaluate("it tests an `infer` type before that is known"));
        }

        // Only the true branch sees the names that `infer` declares.
        let true_env = self.infer_types(check_type, &node.extends_type, infer_parameters, env)?;
        let extends_type = self.defer(&node.extends_type, &true_env);
        let is_true = self.is_assignable(check_type, extends_type)?;

        // `any extends string ? A : B` is `A | B`.
        if self.force_without_notes(check_type)? == TypeId::ANY
            && !matches!(
                self.force_without_notes(extends_type)?,
                TypeId::ANY | TypeId::UNKNOWN
            )
        {
            let true_type = self.evaluate(&node.true_type, &true_env)?;
            let false_type = self.evaluate(&node.false_type, env)?;
            return self.union([true_type, false_type]);
        }

        if is_true {
            self.evaluate(&node.true_type, &true_env)
        } else {
            self.evaluate(&node.false_type, env)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::{evaluate, evaluate_with};

    #[test]
    fn naked_type_parameter_distributes() {
        let wrap = "type Wrap<T> = T extends number ? [T] : T;";
        assert_eq!(evaluate_with(wrap, "Wrap<1 | 'a' | 2>"), "[1] | 'a' | [2]");
        assert_eq!(evaluate_with(wrap, "Wrap<never>"), "never");
    }

    #[test]
    fn wrapped_type_parameter_does_not_distribute() {
        let check = "type IsNumber<T> = [T] extends [number] ? 'yes' : 'no';";
        assert_eq!(evaluate_with(check, "IsNumber<1 | 'a'>"), "'no'");
        assert_eq!(evaluate_with(check, "IsNumber<never>"), "'yes'");
    }

    #[test]
    fn any_takes_both_branches() {
        assert_eq!(evaluate("any extends string ? 1 : 2"), "1 | 2");
        assert_eq!(evaluate("any extends unknown ? 1 : 2"), "1");
    }

    #[test]
    fn other_branch_is_not_evaluated() {
        assert_eq!(evaluate("1 extends number ? 'ok' : Undeclared"), "'ok'");
    }

    #[test]
    fn argument_is_distributed_before_it_is_reduced() {
        let only = "type OnlyA<T> = Extract<string | T, 'a'>;";
        assert_eq!(evaluate_with(only, "OnlyA<'a'>"), "'a'");
    }

    #[test]
    fn infers_from_members_and_elements() {
        assert_eq!(evaluate("{ a: 1 } extends { a: infer A } ? A : never"), "1");
        assert_eq!(
            evaluate("[1, 2, 3, 4] extends [infer A, ...infer B, infer C] ? [C, B, A] : never"),
            "[4, [2, 3], 1]"
        );
    }

    #[test]
    fn covariant_candidates_make_a_union() {
        assert_eq!(
            evaluate("[1, 2] extends [infer U, infer U] ? U : never"),
            "1 | 2"
        );
    }

    #[test]
    fn contravariant_candidates_make_an_intersection() {
        let function = "type F = (a: 1 | 2, b: 2 | 3) => void;";
        let condition = "F extends (a: infer U, b: infer U) => void ? U : never";
        assert_eq!(evaluate_with(function, condition), "2");
    }

    #[test]
    fn naked_infer_in_a_union_takes_the_remainder() {
        assert_eq!(
            evaluate("[1 | null] extends [infer U | null] ? U : never"),
            "1"
        );
    }

    #[test]
    fn infers_from_strings() {
        assert_eq!(
            evaluate("'a.b.c' extends `${infer Head}.${infer Tail}` ? [Head, Tail] : never"),
            "['a', 'b.c']"
        );
        assert_eq!(
            evaluate("'12' extends `${infer N extends number}` ? N : never"),
            "12"
        );
    }

    #[test]
    fn candidate_outside_the_constraint_fails_the_condition() {
        assert_eq!(
            evaluate("[1] extends [infer S extends string] ? S : 'no'"),
            "'no'"
        );
    }
}
