//! Recognises the global object, and the expressions that are *absent*: `undefined` in a Worker, but not elsewhere.

use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::{Expr, Ident, MetaPropKind, UnaryOp};

use super::Guards;
use crate::parse::script::Script;
use crate::parse::script::syntax::{as_member, as_named_member, member_name, unwrapped};
use crate::semantic::globals::{is_page_navigator_member, platform_of};

/// How many steps of `a.b.c.d` are looked through.
pub(super) const MAX_MEMBER_DEPTH: usize = 4;

/// A member that is `undefined` in a Worker, of an object that a Worker has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AbsentMember {
    ImportMeta(Atom),
    Navigator(Atom),
}

impl AbsentMember {
    pub(super) fn exists_in_node(&self) -> bool {
        matches!(self, Self::ImportMeta(key) if key == "dirname" || key == "filename")
    }
}

impl Guards<'_> {
    /// Whether `expr` is like `typeof window` or `typeof import.meta.env`.
    pub(crate) fn is_typeof_absent(&self, expr: &Expr) -> bool {
        operand_of_typeof(expr)
            .is_some_and(|operand| self.is_absent_global(operand) || self.is_absent(operand))
    }

    /// Whether `expr` is the bare name of a global that a Worker lacks, like `window`.
    pub(super) fn is_absent_global(&self, expr: &Expr) -> bool {
        expr.as_ident()
            .is_some_and(|name| self.script.is_global(name) && platform_of(&name.sym).is_some())
    }

    /// Whether `expr` is like `globalThis.process` or `import.meta.env`, or is a member of such a value.
    pub(super) fn is_absent(&self, expr: &Expr) -> bool {
        let objects = std::iter::successors(Some(expr), |expr| Some(&*as_member(expr)?.obj));
        objects.take(MAX_MEMBER_DEPTH).any(|object| {
            self.absent_global_property(object).is_some() || self.absent_member(object).is_some()
        })
    }

    /// The `process` of `globalThis.process`, if a Worker lacks that global.
    /// The identifier is in the scope of the object's name.
    pub(crate) fn absent_global_property(&self, expr: &Expr) -> Option<Ident> {
        let member = as_member(expr)?;
        let (object, name) = as_named_member(expr)?;
        if !self.is_global_object(&member.obj) || platform_of(&name).is_none() {
            return None;
        }
        Some(Ident::new(name, member.prop.span(), object.ctxt))
    }

    /// What `expr` stands for, if it is like `import.meta.env` or `navigator.clipboard`, or an alias of such a member.
    pub(crate) fn absent_member(&self, expr: &Expr) -> Option<AbsentMember> {
        if let Some(name) = unwrapped(expr).as_ident() {
            return self.absent_member_aliases.get(&name.to_id()).cloned();
        }
        let member = as_member(expr)?;
        self.absent_member_of(&member.obj, member_name(&member.prop)?)
    }

    pub(super) fn absent_member_of(&self, object: &Expr, key: Atom) -> Option<AbsentMember> {
        if is_import_meta(object) && !matches!(&*key, "url" | "resolve") {
            Some(AbsentMember::ImportMeta(key))
        } else if self.is_navigator(object) && is_page_navigator_member(&key) {
            Some(AbsentMember::Navigator(key))
        } else {
            None
        }
    }

    pub(super) fn is_navigator(&self, expr: &Expr) -> bool {
        self.global_name(expr)
            .is_some_and(|name| name == "navigator")
    }

    /// The name of the global in `fetch` or `globalThis.fetch`.
    pub(crate) fn global_name(&self, expr: &Expr) -> Option<Atom> {
        if let Some(name) = unwrapped(expr).as_ident() {
            return self.script.is_global(name).then(|| name.sym.clone());
        }

        let member = as_member(expr)?;
        if !self.is_global_object(&member.obj) {
            return None;
        }
        member_name(&member.prop)
    }

    /// Whether `expr` is `globalThis`, `self` or an alias of them.
    pub(super) fn is_global_object(&self, expr: &Expr) -> bool {
        let Some(name) = unwrapped(expr).as_ident() else {
            return false;
        };
        is_global_object_name(self.script, name)
            || self.global_object_aliases.contains(&name.to_id())
    }
}

pub(crate) fn is_global_object_name(script: &Script, name: &Ident) -> bool {
    script.is_global(name) && matches!(&*name.sym, "globalThis" | "self")
}

pub(crate) fn is_import_meta(expr: &Expr) -> bool {
    matches!(unwrapped(expr), Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta)
}

pub(super) fn operand_of_typeof(expr: &Expr) -> Option<&Expr> {
    match unwrapped(expr) {
        Expr::Unary(unary) if unary.op == UnaryOp::TypeOf => Some(unwrapped(&unary.arg)),
        _ => None,
    }
}
