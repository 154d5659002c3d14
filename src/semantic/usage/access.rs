//! A name with the keys that follow it, such as `a.b[c]`.

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Ident};

use crate::parse::script::syntax::{as_member, member_name, unwrapped};

#[derive(Clone, Debug)]
pub struct Access {
    pub root: Ident,
    /// `None` stands for a key that is not known.
    pub steps: Vec<Option<Atom>>,
}

impl Access {
    /// `None` unless `expr` is a name, or a chain of members that starts at a name.
    pub fn of(expr: &Expr) -> Option<Self> {
        let mut steps = Vec::new();
        let mut object = expr;
        while let Some(member) = as_member(object) {
            steps.push(member_name(&member.prop));
            object = &member.obj;
        }
        steps.reverse();

        let root = unwrapped(object).as_ident()?.clone();
        Some(Self { root, steps })
    }

    pub(super) fn of_name(name: &Ident) -> Self {
        Self {
            root: name.clone(),
            steps: Vec::new(),
        }
    }

    /// This access, followed by more keys.
    pub fn then(&self, steps: &[Option<Atom>]) -> Self {
        Self {
            root: self.root.clone(),
            steps: [&self.steps, steps].concat(),
        }
    }

    pub fn first_key(&self) -> Option<&str> {
        self.steps.first()?.as_deref()
    }

    pub fn last_key(&self) -> Option<&str> {
        self.steps.last()?.as_deref()
    }

    /// The last key if it is known, or else the root: `read` for both `fs.read` and `read`.
    pub(crate) fn last_name(&self) -> &str {
        self.last_key().unwrap_or(&self.root.sym)
    }
}
