//! Splits a dotted name such as `a.b.c` into its parts.

use swc_ecma_ast::{Expr, TsEntityName};

/// The parts of `A.B.C`, written as a type.
pub fn entity_steps(name: &TsEntityName) -> Vec<&str> {
    let mut steps = Vec::new();
    let mut rest = name;

    loop {
        match rest {
            TsEntityName::TsQualifiedName(qualified) => {
                steps.push(&*qualified.right.sym);
                rest = &qualified.left;
            }
            TsEntityName::Ident(first) => {
                steps.push(&*first.sym);
                steps.reverse();
                return steps;
            }
        }
    }
}

/// The parts of `a.b.c`, written as an expression. `None` for any other expression.
pub fn expression_steps(expr: &Expr) -> Option<Vec<&str>> {
    match expr {
        Expr::Ident(name) => Some(vec![&name.sym]),
        Expr::Member(member) => {
            let mut steps = expression_steps(&member.obj)?;
            steps.push(&member.prop.as_ident()?.sym);
            Some(steps)
        }
        _ => None,
    }
}
