//! Records which names stand for other values, so that a use of the name counts for the value.

use swc_ecma_ast::{BinaryOp, Expr, Pat};

use super::Walker;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_call, bindings, unwrapped};
use crate::semantic::usage::{Access, Alias};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AliasKind {
    /// `const alias = value`.
    Declaration,
    /// `alias = value`.
    Assignment,
    /// `for (const alias of list)` or `list.map((alias) => …)`.
    Element,
}

impl Walker<'_> {
    /// Makes each name in `pattern` an alias of its part of `value`.
    pub(super) fn record_aliases(&mut self, pattern: &Pat, value: &Access, kind: AliasKind) {
        for binding in bindings(pattern) {
            // `...rest` is a new object.
            if binding.is_rest {
                continue;
            }
            self.usage.aliases.push(Alias {
                name: binding.name.to_id(),
                value: value.then(&binding.steps),
                span: span_of(binding.name),
                is_declaration: kind == AliasKind::Declaration,
            });
        }
    }

    /// Binds `pattern` to every element of `list`, which may be `Object.values(a)` or `Object.entries(a)`.
    pub(super) fn record_element_aliases(&mut self, pattern: &Pat, list: &Expr) {
        let Some((callee, [object, ..])) = as_call(list) else {
            self.record_member_aliases(pattern, list);
            return;
        };

        match (self.object_function_name(callee).as_deref(), pattern) {
            (Some("values"), _) => self.record_member_aliases(pattern, &object.expr),
            (Some("entries"), Pat::Array(entry)) => {
                if let Some(Some(value_pattern)) = entry.elems.get(1) {
                    self.record_member_aliases(value_pattern, &object.expr);
                }
            }
            _ => {}
        }
    }

    /// Binds `pattern` to every member of `container`.
    fn record_member_aliases(&mut self, pattern: &Pat, container: &Expr) {
        if let Some(container) = Access::of(container) {
            self.record_aliases(pattern, &container.then(&[None]), AliasKind::Element);
        }
    }
}

/// The `input` of `input ?? {}` or `input || {}`. Any other value is only unwrapped.
pub(super) fn without_fallback(value: &Expr) -> &Expr {
    match unwrapped(value) {
        Expr::Bin(binary)
            if matches!(binary.op, BinaryOp::NullishCoalescing | BinaryOp::LogicalOr) =>
        {
            &binary.left
        }
        other => other,
    }
}
