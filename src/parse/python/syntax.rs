//! Small questions about Python's syntax trees.

use ruff_python_ast::helpers::extract_handled_exceptions;
use ruff_python_ast::{Comprehension, ExceptHandler, Expr};

/// What a comprehension or generator yields, and its `for` clauses.
pub fn comprehension_parts(expr: &Expr) -> Option<(Vec<&Expr>, &[Comprehension])> {
    match expr {
        Expr::ListComp(list) => Some((vec![&list.elt], &list.generators)),
        Expr::SetComp(set) => Some((vec![&set.elt], &set.generators)),
        Expr::Generator(generator) => Some((vec![&generator.elt], &generator.generators)),
        Expr::DictComp(dict) => {
            let key_and_value = dict.key.as_deref().into_iter().chain([&*dict.value]);
            Some((key_and_value.collect(), &dict.generators))
        }
        _ => None,
    }
}

/// `join` for `os.path.join` and for a plain `join`.
pub fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

/// `("os", "name")` for `os.name`, and `("path", "join")` for `os.path.join`.
pub fn last_two_names(expr: &Expr) -> Option<(&str, &str)> {
    let attribute = expr.as_attribute_expr()?;
    Some((last_name(&attribute.value)?, &attribute.attr))
}

pub fn string_literal(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// Whether one of the `except` clauses is bare, or names one of `exceptions`.
pub fn catches(handlers: &[ExceptHandler], exceptions: &[&str]) -> bool {
    let is_bare = |ExceptHandler::ExceptHandler(handler): &ExceptHandler| handler.type_.is_none();
    if handlers.iter().any(is_bare) {
        return true;
    }

    extract_handled_exceptions(handlers)
        .into_iter()
        .filter_map(last_name)
        .any(|name| exceptions.contains(&name))
}
