//! The idiom by which libraries ask whether two types are identical:
//! `(<G>() => G extends A ? 1 : 2) extends (<G>() => G extends B ? 1 : 2)`.

use swc_ecma_ast::{
    TsConditionalType, TsFnOrConstructorType, TsType, TsUnionOrIntersectionType as Combination,
};

use super::Types;
use super::env::Env;
use super::model::{Type, TypeId};
use crate::infer::site::Exact;

impl<'a> Types<'a> {
    /// `None` if the condition is not that idiom.
    pub(super) fn test_identity(
        &mut self,
        node: &'a TsConditionalType,
        env: &Env<'a>,
    ) -> Exact<Option<bool>> {
        let (Some(one), Some(other)) = (
            probed_type(&node.check_type),
            probed_type(&node.extends_type),
        ) else {
            return Ok(None);
        };

        let one = self.evaluate(one, env)?;
        let other = self.evaluate(other, env)?;
        self.are_identical(one, other).map(Some)
    }

    fn are_identical(&mut self, one: TypeId, other: TypeId) -> Exact<bool> {
        let (one, other) = (
            self.force_without_notes(one)?,
            self.force_without_notes(other)?,
        );
        if one == other {
            return Ok(true);
        }
        if one == TypeId::ANY
            || other == TypeId::ANY
            || !self.is_assignable(one, other)?
            || !self.is_assignable(other, one)?
        {
            return Ok(false);
        }

        // Objects that are assignable both ways may still differ, as by `readonly`.
        if self.is_primitive_or_union(one)? && self.is_primitive_or_union(other)? {
            return Ok(true);
        }
        Err(self.cannot_evaluate("it asks whether two like object types are identical"))
    }

    fn is_primitive_or_union(&mut self, ty: TypeId) -> Exact<bool> {
        match self.force_kind(ty)? {
            Type::String | Type::Number | Type::Null | Type::Undefined | Type::Literal(..) => {
                Ok(true)
            }
            Type::Union(members) => {
                for &member in members.iter() {
                    if !self.is_primitive_or_union(member)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

/// The `A` of `<G>() => G extends A ? 1 : 2`, or of `<G>() => G extends (A & G) | G ? 1 : 2`.
fn probed_type(ty: &TsType) -> Option<&TsType> {
    let TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsFnType(function)) = bare(ty) else {
        return None;
    };
    let [parameter] = function.type_params.as_ref()?.params.as_slice() else {
        return None;
    };
    let condition = bare(&function.type_ann.type_ann).as_ts_conditional_type()?;

    let is_parameter = |ty: &TsType| {
        let name = bare(ty)
            .as_ts_type_ref()
            .and_then(|reference| reference.type_name.as_ident());
        name.is_some_and(|name| name.sym == parameter.name.sym)
    };
    if !function.params.is_empty() || !is_parameter(&condition.check_type) {
        return None;
    }

    if let TsType::TsUnionOrIntersectionType(Combination::TsUnionType(union)) =
        bare(&condition.extends_type)
        && let [first, second] = union.types.as_slice()
        && let TsType::TsUnionOrIntersectionType(Combination::TsIntersectionType(both)) =
            bare(first)
        && let [probed, third] = both.types.as_slice()
        && is_parameter(second)
        && is_parameter(third)
    {
        return Some(probed);
    }
    Some(&condition.extends_type)
}

fn bare(mut ty: &TsType) -> &TsType {
    while let TsType::TsParenthesizedType(inner) = ty {
        ty = &inner.type_ann;
    }
    ty
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate_with;

    #[test]
    fn identity_is_stricter_than_assignability() {
        for probe in ["G extends A", "G extends A & G | G"] {
            let other = probe.replace('A', "B");
            let is = format!(
                "type Is<A, B> = (<G>() => {probe} ? 1 : 2) extends (<G>() => {other} ? 1 : 2) ? 'yes' : 'no';"
            );

            assert_eq!(evaluate_with(&is, "Is<'a' | 1, 1 | 'a'>"), "'yes'");
            assert_eq!(evaluate_with(&is, "Is<'a', string>"), "'no'");
            assert_eq!(evaluate_with(&is, "Is<any, string>"), "'no'");
        }
    }
}
