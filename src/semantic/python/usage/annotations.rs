//! Annotations that parse on every Python 3, and fail on an old one when they are evaluated.

use ruff_python_ast::{Expr, Operator};

use crate::parse::python::{NewerFeature, Version, span_of};

/// Looks at `expr` itself, and not at its parts.
pub fn newer_feature(expr: &Expr) -> Option<NewerFeature> {
    let (name, needs) = match expr {
        Expr::BinOp(union) if union.op == Operator::BitOr => {
            ("A `|` between types", Version::PY310)
        }
        Expr::Subscript(generic) if is_built_in_container(&generic.value) => {
            ("A built-in type with arguments in brackets", Version::PY39)
        }
        _ => return None,
    };

    Some(NewerFeature {
        span: span_of(expr),
        name,
        needs,
    })
}

/// Outside an annotation, a `|` is between types only if one side is `None`.
pub fn newer_alias(value: &Expr) -> Option<NewerFeature> {
    match value {
        Expr::BinOp(union) if !union.right.is_none_literal_expr() => None,
        _ => newer_feature(value),
    }
}

fn is_built_in_container(expr: &Expr) -> bool {
    let Expr::Name(name) = expr else {
        return false;
    };
    matches!(
        name.id.as_str(),
        "list" | "dict" | "tuple" | "set" | "frozenset" | "type"
    )
}
