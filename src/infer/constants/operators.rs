//! The values of unary, binary and conditional expressions.

use swc_ecma_ast::{BinExpr, BinaryOp, CondExpr, UnaryExpr, UnaryOp};
use swc_ecma_utils::number::JsNumber;

use super::Constants;
use super::error::NotConstant;
use super::value::{Constant, Value};
use crate::infer::site::{Exact, Site};
use crate::semantic::scope::ScopeId;

impl<'a> Constants<'a> {
    pub(super) fn unary(
        &mut self,
        unary: &'a UnaryExpr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let operand = self.evaluate(&unary.arg, scope)?.value;

        let value = match (unary.op, operand) {
            (UnaryOp::Minus, Value::Number(number)) => Value::Number(-number),
            (UnaryOp::Plus, Value::Number(number)) => Value::Number(number),
            (UnaryOp::Tilde, Value::Number(number)) => {
                Value::Number((!JsNumber::from(number)).into())
            }
            (UnaryOp::Bang, operand) => Value::Boolean(!operand.is_truthy()),
            (UnaryOp::Void, _) => Value::Undefined,
            _ => return Err(NotConstant::NeedsRunning.at(site)),
        };
        Ok(value.at(site))
    }

    pub(super) fn conditional(
        &mut self,
        conditional: &'a CondExpr,
        scope: ScopeId,
    ) -> Exact<Constant<'a>> {
        if self.evaluate(&conditional.test, scope)?.value.is_truthy() {
            self.evaluate(&conditional.cons, scope)
        } else {
            self.evaluate(&conditional.alt, scope)
        }
    }

    pub(super) fn binary(
        &mut self,
        binary: &'a BinExpr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let left = self.evaluate(&binary.left, scope)?;
        if short_circuits(binary.op, &left.value) {
            return Ok(left);
        }

        let right = self.evaluate(&binary.right, scope)?;
        match binary.op {
            BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing => Ok(right),
            operator => self.apply(operator, &left.value, &right.value, site),
        }
    }

    /// Applies an operator that needs both of its operands.
    fn apply(
        &mut self,
        operator: BinaryOp,
        left: &Value<'a>,
        right: &Value<'a>,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        if let (&Value::Number(left), &Value::Number(right)) = (left, right) {
            if let Some(number) = arithmetic(operator, left.into(), right.into()) {
                return Ok(Value::Number(number.into()).at(site));
            }
            if let Some(holds) = comparison(operator, left, right) {
                return Ok(Value::Boolean(holds).at(site));
            }
        }

        let (Some(left_text), Some(right_text)) = (left.text(), right.text()) else {
            return Err(NotConstant::NeedsRunning.at(site));
        };
        let has_string = matches!(left, Value::String(_)) || matches!(right, Value::String(_));
        let is_same_type = std::mem::discriminant(left) == std::mem::discriminant(right);
        let is_equal = is_same_type && left_text == right_text;

        match operator {
            BinaryOp::Add if has_string => self.concatenate(&[left_text, right_text], "", site),
            BinaryOp::EqEqEq => Ok(Value::Boolean(is_equal).at(site)),
            BinaryOp::NotEqEq => Ok(Value::Boolean(!is_equal).at(site)),
            _ => Err(NotConstant::NeedsRunning.at(site)),
        }
    }
}

/// Whether `left` is the result, so that the right operand is never evaluated.
fn short_circuits(operator: BinaryOp, left: &Value<'_>) -> bool {
    match operator {
        BinaryOp::LogicalAnd => !left.is_truthy(),
        BinaryOp::LogicalOr => left.is_truthy(),
        BinaryOp::NullishCoalescing => !left.is_nullish(),
        _ => false,
    }
}

fn arithmetic(operator: BinaryOp, left: JsNumber, right: JsNumber) -> Option<JsNumber> {
    Some(match operator {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Mod => left % right,
        BinaryOp::Exp => left.pow(right),
        BinaryOp::LShift => left << right,
        BinaryOp::RShift => left >> right,
        BinaryOp::ZeroFillRShift => left.unsigned_shr(right),
        BinaryOp::BitOr => left | right,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        _ => return None,
    })
}

fn comparison(operator: BinaryOp, left: f64, right: f64) -> Option<bool> {
    Some(match operator {
        BinaryOp::Lt => left < right,
        BinaryOp::LtEq => left <= right,
        BinaryOp::Gt => left > right,
        BinaryOp::GtEq => left >= right,
        BinaryOp::EqEq | BinaryOp::EqEqEq => left == right,
        BinaryOp::NotEq | BinaryOp::NotEqEq => left != right,
        _ => return None,
    })
}
