//! Splits a condition into its operands.

use swc_ecma_ast::{BinaryOp, Expr, UnaryOp};

use crate::parse::script::syntax::unwrapped;

/// How much of one condition is looked at.
pub(super) const MAX_OPERANDS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub(super) expr: &'a Expr,
    /// The value that it must have, if that follows from the value of the whole condition.
    pub(super) required: Option<bool>,
}

/// The operands of `condition`, outermost first. If `a && !b` is required to be true, `a` must be true and `b` false.
pub(super) fn operands(condition: &Expr, required: Option<bool>) -> Vec<Operand<'_>> {
    let mut queue = vec![Operand::new(condition, required)];
    let mut leaves = Vec::new();

    for next in 0..MAX_OPERANDS {
        let Some(&Operand { expr, required }) = queue.get(next) else {
            break;
        };

        match unwrapped(expr) {
            Expr::Unary(unary) if unary.op == UnaryOp::Bang => {
                queue.push(Operand::new(&unary.arg, required.map(|value| !value)));
            }
            Expr::Unary(unary) => queue.push(Operand::new(&unary.arg, None)),
            Expr::Await(awaited) => queue.push(Operand::new(&awaited.arg, required)),
            Expr::Bin(binary) => {
                let required_of_both = match (binary.op, required) {
                    (BinaryOp::LogicalAnd, Some(true)) | (BinaryOp::LogicalOr, Some(false)) => {
                        required
                    }
                    _ => None,
                };
                queue.push(Operand::new(&binary.left, required_of_both));
                queue.push(Operand::new(&binary.right, required_of_both));
            }
            leaf => leaves.push(Operand::new(leaf, required)),
        }
    }
    leaves
}

impl<'a> Operand<'a> {
    fn new(expr: &'a Expr, required: Option<bool>) -> Self {
        Self { expr, required }
    }
}
