//! Python's scopes, and the names that none of them binds.

use ruff_python_ast::PythonVersion;
use ruff_python_ast::name::Name;
use ruff_python_stdlib::builtins::{is_python_builtin, python_magic_globals};
use rustc_hash::FxHashSet;

use super::{Context, NameUse};
use crate::base::text::Span;

/// Python provides these in a class or a method.
const IMPLICIT_NAMES: [&str; 4] = ["__class__", "__module__", "__qualname__", "__path__"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
    Comprehension,
    TypeParameters,
}

/// The scopes around the current place, outermost first.
pub struct Scopes<'a> {
    module: Scope<'a>,
    inner: Vec<Scope<'a>>,
}

struct Scope<'a> {
    kind: ScopeKind,
    bound: FxHashSet<&'a str>,
    /// A name may be bound below its use, so uses wait for the end of the scope.
    uses: Vec<PendingUse<'a>>,
}

struct PendingUse<'a> {
    name: &'a str,
    span: Span,
    context: Context,
    /// The names of a class are hidden from the functions in it.
    sees_class_names: bool,
}

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        Self {
            module: Scope::new(ScopeKind::Module),
            inner: Vec::new(),
        }
    }

    fn current(&mut self) -> &mut Scope<'a> {
        self.inner.last_mut().unwrap_or(&mut self.module)
    }

    pub fn is_in_function_body(&self) -> bool {
        let innermost = self.inner.last();
        innermost.is_some_and(|scope| scope.kind == ScopeKind::Function)
    }

    pub fn enter(&mut self, kind: ScopeKind) {
        self.inner.push(Scope::new(kind));
    }

    /// Hands the uses that the scope does not bind to the one around it.
    pub fn leave(&mut self) {
        let Some(scope) = self.inner.pop() else {
            return;
        };

        for mut used in scope.uses {
            let is_visible = scope.kind != ScopeKind::Class || used.sees_class_names;
            if is_visible && scope.bound.contains(used.name) {
                continue;
            }
            used.sees_class_names &= scope.kind == ScopeKind::TypeParameters;
            self.current().uses.push(used);
        }
    }

    pub fn bind(&mut self, name: &'a str) {
        self.current().bound.insert(name);
    }

    pub fn bind_global(&mut self, name: &'a str) {
        self.module.bound.insert(name);
    }

    /// `:=` binds in the scope around a comprehension.
    pub fn bind_outside_comprehensions(&mut self, name: &'a str) {
        let mut scopes = self.inner.iter_mut();
        let scope = scopes.rfind(|scope| scope.kind != ScopeKind::Comprehension);
        scope.unwrap_or(&mut self.module).bound.insert(name);
    }

    pub fn use_name(&mut self, name: &'a str, span: Span, context: Context) {
        let scope = self.current();
        if !scope.bound.contains(name) {
            scope.uses.push(PendingUse {
                name,
                span,
                context,
                sees_class_names: true,
            });
        }
    }

    /// The top-level names, and the first use of each unbound name.
    pub fn finish(self) -> (FxHashSet<Name>, Vec<NameUse>) {
        let Scope {
            bound, mut uses, ..
        } = self.module;
        uses.retain(|used| !bound.contains(used.name) && !is_provided(used.name));
        uses.sort_by_key(|used| used.span);

        let mut seen = FxHashSet::default();
        let unbound = uses
            .into_iter()
            .filter(|used| seen.insert(used.name))
            .map(|used| NameUse {
                name: Name::new(used.name),
                span: used.span,
                context: used.context,
            });
        (bound.iter().map(Name::new).collect(), unbound.collect())
    }
}

impl Scope<'_> {
    fn new(kind: ScopeKind) -> Self {
        Self {
            kind,
            bound: FxHashSet::default(),
            uses: Vec::new(),
        }
    }
}

fn is_provided(name: &str) -> bool {
    let minor = PythonVersion::latest_preview().minor;

    is_python_builtin(name, minor, false)
        || IMPLICIT_NAMES.contains(&name)
        || python_magic_globals(minor).any(|global| global == name)
}
