//! Works out how a string begins, from literals and the script's own constants.

use swc_ecma_ast::{BinaryOp, Expr, Tpl, VarDecl, VarDeclKind};

use super::Walker;
use crate::parse::script::syntax::{as_call, as_member, string_of, unwrapped};

/// Constants can double a string at each step. No path is this long, and the start of a URL is enough.
const MAX_BYTES: usize = 1024;

/// What is known of a string without running the script.
#[derive(Clone)]
pub(super) struct KnownText {
    pub(super) start: String,
    /// Whether `start` is the whole string.
    pub(super) is_complete: bool,
}

impl KnownText {
    fn of(text: &str) -> Self {
        let end = text.floor_char_boundary(MAX_BYTES);
        Self {
            start: text[..end].to_owned(),
            is_complete: end == text.len(),
        }
    }

    fn starting_with(start: &str) -> Self {
        Self {
            start: start.to_owned(),
            is_complete: false,
        }
    }

    fn unknown() -> Self {
        Self::starting_with("")
    }

    fn append(&mut self, more: &Self) {
        if self.is_complete {
            *self = Self::of(&format!("{}{}", self.start, more.start));
            self.is_complete &= more.is_complete;
        }
    }
}

impl Walker<'_> {
    /// Remembers the constants whose text is known at least in part.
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
                self.string_constants.insert(name.to_id(), text);
            }
        }
    }

    pub(super) fn known_text(&self, expr: &Expr) -> KnownText {
        match unwrapped(expr) {
            // Numbers are left unknown, since `1 + 1` is not `'11'`.
            Expr::Lit(literal) if let Some(string) = literal.as_str() => {
                KnownText::of(&string_of(string))
            }
            Expr::Ident(name) if let Some(text) = self.string_constants.get(&name.to_id()) => {
                text.clone()
            }
            Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                let mut text = self.known_text(&sum.left);
                text.append(&self.known_text(&sum.right));
                text
            }
            Expr::Tpl(template) => self.template_text(template),
            call if self.creates_object_url(call) => KnownText::starting_with("blob:"),
            _ => KnownText::unknown(),
        }
    }

    fn template_text(&self, template: &Tpl) -> KnownText {
        let mut text = KnownText::of("");

        for (index, literal) in template.quasis.iter().enumerate() {
            match &literal.cooked {
                Some(cooked) => text.append(&KnownText::of(&cooked.to_atom_lossy())),
                None => text.append(&KnownText::unknown()),
            }
            if let Some(substitution) = template.exprs.get(index) {
                text.append(&self.known_text(substitution));
            }
        }
        text
    }

    /// Whether `expr` is `URL.createObjectURL(…)`.
    fn creates_object_url(&self, expr: &Expr) -> bool {
        let Some(callee) = as_call(expr).and_then(|(callee, _)| as_member(callee)) else {
            return false;
        };
        callee.prop.is_ident_with("createObjectURL")
            && self.script.is_global_named(&callee.obj, "URL")
    }
}
