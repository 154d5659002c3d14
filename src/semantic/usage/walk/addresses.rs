//! Records what a script loads or fetches, as far as its constants tell the address.

use swc_ecma_ast::{BinaryOp, Expr, ExprOrSpread, VarDecl, VarDeclKind};

use super::Walker;
use crate::base::text::Span;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_call, as_member, literal_text, member_name, unwrapped};
use crate::semantic::guards::is_import_meta;
use crate::semantic::usage::{Access, Load, Lookup, Sought, is_relative_address};

/// Constants can double a string at each step. No path is this long, and of a URL the start is enough.
const LONGEST_TEXT: usize = 1024;

/// What is known of a string without running the script.
#[derive(Clone, Default)]
pub(super) struct KnownText {
    start: String,
    is_complete: bool,
}

impl KnownText {
    fn whole(text: &str) -> Self {
        let end = text.floor_char_boundary(LONGEST_TEXT);
        Self {
            start: text[..end].to_owned(),
            is_complete: end == text.len(),
        }
    }

    fn append(&mut self, more: &Self) {
        if self.is_complete {
            *self = Self::whole(&format!("{}{}", self.start, more.start));
            self.is_complete &= more.is_complete;
        }
    }
}

impl Walker<'_> {
    pub(super) fn note_constants(&mut self, variables: &VarDecl) {
        if variables.kind != VarDeclKind::Const {
            return;
        }
        for variable in &variables.decls {
            let (Some(name), Some(value)) = (variable.name.as_ident(), &variable.init) else {
                continue;
            };
            let text = self.known_text(value);
            if text.is_complete || !text.start.is_empty() {
                self.texts.insert(name.to_id(), text);
            }
        }
    }

    fn known_text(&self, expr: &Expr) -> KnownText {
        match unwrapped(expr) {
            // `1 + 1` is no text.
            Expr::Lit(literal) if !literal.is_str() => KnownText::default(),
            Expr::Ident(name) => self.texts.get(&name.to_id()).cloned().unwrap_or_default(),
            Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                let mut text = self.known_text(&sum.left);
                text.append(&self.known_text(&sum.right));
                text
            }
            Expr::Tpl(template) => {
                let mut text = KnownText::whole("");
                for (index, part) in template.quasis.iter().enumerate() {
                    let cooked = part
                        .cooked
                        .as_ref()
                        .map(|cooked| KnownText::whole(&cooked.to_atom_lossy()));
                    text.append(&cooked.unwrap_or_default());
                    if let Some(hole) = template.exprs.get(index) {
                        text.append(&self.known_text(hole));
                    }
                }
                text
            }
            other if self.is_object_url(other) => KnownText {
                start: "blob:".to_owned(),
                is_complete: false,
            },
            other => literal_text(other)
                .map(|text| KnownText::whole(&text))
                .unwrap_or_default(),
        }
    }

    fn is_object_url(&self, expr: &Expr) -> bool {
        let Some(callee) = as_call(expr).and_then(|(callee, _)| as_member(callee)) else {
            return false;
        };
        callee.prop.is_ident_with("createObjectURL")
            && self.script.is_global_named(&callee.obj, "URL")
    }

    /// Records `import(argument)` or `require(argument)`.
    pub(super) fn load(&mut self, argument: Option<&Expr>, is_require: bool) {
        let Some(argument) = argument else { return };
        if let Expr::Cond(choice) = unwrapped(argument)
            && !is_require
        {
            for (branch, outcome) in [(&choice.cons, true), (&choice.alt, false)] {
                self.under(&choice.test, outcome, |walker| {
                    walker.load(Some(branch), false)
                });
            }
            return;
        }

        let text = self.known_text(argument);
        let span = span_of(unwrapped(argument));

        if text.is_complete {
            let context = self.context.clone();
            self.usage.loads.push(Load {
                specifier: text.start.into(),
                span,
                is_require,
                context,
            });
        } else if !is_require
            && !text.start.starts_with("data:")
            && !text.start.starts_with("blob:")
        {
            let start = self.top_level_start(argument);
            self.look_up(
                span,
                Sought::ComputedModule {
                    is_relative: text.start.starts_with('.'),
                    start,
                },
            );
        }
    }

    /// Records a call or a `new` that needs an address to resolve its argument against.
    pub(super) fn address(&mut self, span: Span, callee: &Expr, arguments: &[ExprOrSpread]) {
        let Some(address) = arguments.first().map(|argument| &*argument.expr) else {
            return;
        };

        if let Some(member) = as_member(callee)
            && is_import_meta(&member.obj)
            && member.prop.is_ident_with("resolve")
        {
            return self.sibling_file(span, address);
        }

        let Some(name) = self.guards.global_name(callee) else {
            return;
        };
        match (&*name, arguments.get(1).map(|base| &*base.expr)) {
            ("URL", Some(base))
                if as_member(base).is_some_and(|member| is_import_meta(&member.obj)) =>
            {
                self.sibling_file(span, address);
            }
            ("URL", Some(base)) if !self.is_own_location(base) => {}
            ("URL" | "fetch" | "Request" | "EventSource" | "WebSocket" | "Worker", _) => {
                self.relative_address(address)
            }
            ("importScripts", _) => self.look_up(span, Sought::ClassicScript),
            _ => {}
        }
    }

    fn sibling_file(&mut self, span: Span, address: &Expr) {
        if !self.known_text(address).start.contains(':') {
            self.look_up(span, Sought::SiblingFile);
        }
    }

    fn relative_address(&mut self, address: &Expr) {
        let text = self.known_text(address);
        if is_relative_address(&text.start, text.is_complete) {
            return self.look_up(span_of(address), Sought::RelativeAddress);
        }

        if text.start.is_empty()
            && let Some(start) = self.top_level_start(address)
        {
            self.look_up(span_of(address), Sought::AddressStartingWith(start));
        }
    }

    /// The first part of a string, if that is a top-level name or its member.
    fn top_level_start(&self, text: &Expr) -> Option<Box<Expr>> {
        let start = first_part(text);
        self.script
            .is_top_level(Access::of(start)?.root.ctxt)
            .then(|| Box::new(start.clone()))
    }

    /// `location`, `location.href` or `location.origin`, which in a Worker made from a blob name no server.
    fn is_own_location(&self, base: &Expr) -> bool {
        let is_location = |expr| {
            self.guards
                .global_name(expr)
                .is_some_and(|name| name == "location")
        };
        is_location(base)
            || as_member(base).is_some_and(|member| {
                is_location(&member.obj)
                    && member_name(&member.prop).is_some_and(|key| key == "href" || key == "origin")
            })
    }

    fn look_up(&mut self, span: Span, sought: Sought) {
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
