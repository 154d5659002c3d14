//! Recognises an `if` that exits early, and a `catch` that recovers.

use swc_ecma_ast::{CatchClause, Expr, Id, Ident, Stmt};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::script::syntax::bound_names;

/// An `if` with a branch that leaves the enclosing block.
pub(super) struct EarlyExit<'a> {
    pub(super) condition: &'a Expr,
    /// The value of the condition that leads to that branch.
    pub(super) exits_when: bool,
}

pub(super) fn early_exit(statement: &Stmt) -> Option<EarlyExit<'_>> {
    let statement = statement.as_if_stmt()?;

    let exits_when = if ends_in_jump(&statement.cons) {
        true
    } else if statement.alt.as_deref().is_some_and(ends_in_jump) {
        false
    } else {
        return None;
    };
    Some(EarlyExit {
        condition: &statement.test,
        exits_when,
    })
}

fn ends_in_jump(branch: &Stmt) -> bool {
    let last = match branch {
        Stmt::Block(block) => block.stmts.last(),
        single => Some(single),
    };
    matches!(
        last,
        Some(Stmt::Return(_) | Stmt::Throw(_) | Stmt::Continue(_) | Stmt::Break(_))
    )
}

/// Whether a `catch` goes on, instead of throwing again or returning the error.
pub(super) fn recovers(handler: &CatchClause) -> bool {
    match handler.body.stmts.last() {
        Some(Stmt::Throw(_)) => false,
        Some(last @ Stmt::Return(_)) => {
            let error_names = handler.param.iter().flat_map(bound_names);
            !mentions_any(last, error_names.map(Ident::to_id).collect())
        }
        _ => true,
    }
}

fn mentions_any(statement: &Stmt, names: Vec<Id>) -> bool {
    let mut search = NameSearch {
        names,
        is_found: false,
    };
    statement.visit_with(&mut search);
    search.is_found
}

struct NameSearch {
    names: Vec<Id>,
    is_found: bool,
}

impl Visit for NameSearch {
    fn visit_ident(&mut self, name: &Ident) {
        self.is_found |= self.names.contains(&name.to_id());
    }
}
