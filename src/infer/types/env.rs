//! The environment in which a type is evaluated: its scope and its type parameters.

use std::rc::Rc;

use swc_ecma_ast::TsType;

use super::model::Ty;
use super::signatures::DocumentedFunction;
use super::syntax::{referenced_name, without_parentheses};
use crate::parse::script::Script;
use crate::semantic::scope::ScopeId;

#[derive(Clone)]
pub struct Env<'a> {
    pub(super) scope: ScopeId,
    pub(super) script: &'a Script,
    /// Each name occurs once.
    pub(super) bindings: Rc<Vec<Binding<'a>>>,
    /// The function whose return type is being inferred.
    pub(super) function: Option<DocumentedFunction<'a>>,
}

/// A type parameter, and the type that it stands for.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub ty: Ty,
    /// The `keyof T` of `K extends keyof T`.
    pub constraint: Option<&'a TsType>,
}

impl<'a> Env<'a> {
    pub(super) fn new(scope: ScopeId, script: &'a Script) -> Self {
        Self {
            scope,
            script,
            bindings: Rc::default(),
            function: None,
        }
    }

    pub(super) fn binding(&self, name: &str) -> Option<Binding<'a>> {
        let found = self.bindings.iter().find(|binding| binding.name == name);
        found.copied()
    }

    /// The type parameter that `node` consists of: `T` is naked, while `T[]` and `[T]` are not.
    pub(super) fn naked_type_parameter(&self, node: &TsType) -> Option<Binding<'a>> {
        self.binding(referenced_name(without_parentheses(node))?)
    }

    /// This environment with `name` standing for `ty`.
    pub(super) fn with(&self, name: &'a str, ty: Ty) -> Self {
        self.with_binding(Binding {
            name,
            ty,
            constraint: None,
        })
    }

    /// This environment with `binding`, which shadows any other of its name.
    pub(super) fn with_binding(&self, binding: Binding<'a>) -> Self {
        let mut bindings = Vec::with_capacity(self.bindings.len() + 1);
        bindings.extend(self.bindings.iter().filter(|old| old.name != binding.name));
        bindings.push(binding);

        Self {
            bindings: Rc::new(bindings),
            ..*self
        }
    }
}
