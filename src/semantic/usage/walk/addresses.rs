//! Records the modules that a script loads by a call, and the addresses that it fetches.

use swc_ecma_ast::{BinaryOp, Expr, ExprOrSpread};

use super::Walker;
use crate::base::text::Span;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_member, member_name, unwrapped};
use crate::semantic::guards::is_import_meta;
use crate::semantic::modules::Form;
use crate::semantic::usage::{Access, Load, Lookup, Sought, is_relative_address};

impl Walker<'_> {
    /// Records `import(specifier)`.
    pub(super) fn record_dynamic_import(&mut self, specifier: &Expr) {
        let specifier = unwrapped(specifier);

        // `import(inNode ? 'node:fs' : './web.js')` is two imports, each under its condition.
        if let Expr::Cond(ternary) = specifier {
            for (branch, value) in [(true, &ternary.cons), (false, &ternary.alt)] {
                self.with_nested_context(|walker| {
                    walker.assume(&ternary.test, branch);
                    walker.record_dynamic_import(value);
                });
            }
            return;
        }

        let text = self.known_text(specifier);
        let is_self_contained = text.start.starts_with("data:") || text.start.starts_with("blob:");
        if text.is_complete {
            self.record_load(&text.start, span_of(specifier), Form::Dynamic);
        } else if !is_self_contained {
            let module = Sought::ComputedModule {
                is_relative: text.start.starts_with('.'),
                start: self.leading_top_level_name(specifier),
            };
            self.record_lookup(span_of(specifier), module);
        }
    }

    /// Records `require(specifier)`, if the specifier is known.
    pub(super) fn record_require(&mut self, specifier: &Expr) {
        let text = self.known_text(specifier);
        if text.is_complete {
            self.record_load(&text.start, span_of(unwrapped(specifier)), Form::Require);
        }
    }

    /// Records a call or a `new` that resolves its first argument against the address of the script or the page.
    pub(super) fn record_address(&mut self, call: Span, callee: &Expr, arguments: &[ExprOrSpread]) {
        let Some(address) = arguments.first().map(|argument| &*argument.expr) else {
            return;
        };

        if let Some(member) = as_member(callee)
            && is_import_meta(&member.obj)
            && member.prop.is_ident_with("resolve")
        {
            self.record_sibling_file(call, address);
            return;
        }

        match (self.guards.global_name(callee).as_deref(), arguments.get(1)) {
            (Some("URL"), Some(base)) => self.record_url_with_base(call, address, &base.expr),
            (Some("URL" | "fetch" | "Request" | "EventSource" | "WebSocket" | "Worker"), _) => {
                self.record_relative_address(address);
            }
            (Some("importScripts"), _) => self.record_lookup(call, Sought::ClassicScript),
            _ => {}
        }
    }

    /// Records `new URL(address, base)`.
    fn record_url_with_base(&mut self, call: Span, address: &Expr, base: &Expr) {
        if as_member(base).is_some_and(|member| is_import_meta(&member.obj)) {
            self.record_sibling_file(call, address);
        } else if self.is_own_location(base) {
            self.record_relative_address(address);
        }
    }

    fn record_sibling_file(&mut self, call: Span, address: &Expr) {
        let has_scheme = self.known_text(address).start.contains(':');
        if !has_scheme {
            self.record_lookup(call, Sought::SiblingFile);
        }
    }

    fn record_relative_address(&mut self, address: &Expr) {
        let text = self.known_text(address);

        if is_relative_address(&text.start, text.is_complete) {
            self.record_lookup(span_of(address), Sought::RelativeAddress);
        } else if text.start.is_empty()
            && let Some(name) = self.leading_top_level_name(address)
        {
            self.record_lookup(span_of(address), Sought::AddressStartingWith(name));
        }
    }

    /// The first part of a string, if that is a top-level name or a member of one.
    fn leading_top_level_name(&self, text: &Expr) -> Option<Box<Expr>> {
        let first = first_part(text);
        let name = Access::of(first)?.root;
        if !self.script.is_top_level(name.ctxt) {
            return None;
        }
        Some(Box::new(first.clone()))
    }

    /// Whether `base` is `location`, `location.href` or `location.origin`.
    /// A Worker made from a blob has no server there.
    fn is_own_location(&self, base: &Expr) -> bool {
        let is_location = |expr| self.guards.global_name(expr).as_deref() == Some("location");
        if is_location(base) {
            return true;
        }

        let Some(member) = as_member(base) else {
            return false;
        };
        is_location(&member.obj)
            && matches!(
                member_name(&member.prop).as_deref(),
                Some("href" | "origin")
            )
    }

    fn record_load(&mut self, specifier: &str, span: Span, form: Form) {
        self.usage.loads.push(Load {
            specifier: specifier.into(),
            span,
            form,
            context: self.context.clone(),
        });
    }

    fn record_lookup(&mut self, span: Span, sought: Sought) {
        self.usage.lookups.push(Lookup {
            sought,
            span,
            context: self.context.clone(),
        });
    }
}

/// The `base` of `base + path` or `${base}/path`.
fn first_part(expr: &Expr) -> &Expr {
    match unwrapped(expr) {
        Expr::Bin(sum) if sum.op == BinaryOp::Add => first_part(&sum.left),
        Expr::Tpl(template) if template.quasis[0].raw.is_empty() && !template.exprs.is_empty() => {
            first_part(&template.exprs[0])
        }
        other => other,
    }
}
