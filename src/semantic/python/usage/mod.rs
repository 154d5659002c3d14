//! What a Python file imports, and which names it uses and binds.

mod annotations;
mod scopes;
mod walk;

use ruff_python_ast::name::Name;
use rustc_hash::FxHashSet;

use crate::base::text::Span;
use crate::parse::python::{NewerFeature, PythonFile};

#[derive(Default)]
pub struct Usage {
    /// In the order of the file.
    pub imports: Vec<Import>,
    /// The first use of each name that is neither bound in a scope around it nor built in.
    pub unbound: Vec<NameUse>,
    /// The names that the module binds at its top level.
    pub top_level_names: FxHashSet<Name>,
    /// Whether it may bind names that its code does not show, as `from a import *` does.
    pub has_hidden_names: bool,
    /// The annotations that Python evaluates, and that Python 3.8 cannot.
    pub newer_annotations: Vec<NewerFeature>,
    /// The same for top-level aliases, such as `Rows = list[int]`.
    pub newer_aliases: Vec<NewerFeature>,
    /// The offset of its first use of `sys.path` or `site.addsitedir`.
    pub search_path_change: Option<usize>,
    /// Whether it uses `input` or `getpass`.
    pub may_prompt: bool,
}

pub struct Import {
    /// The dotted name after `import` or `from`, without the leading dots.
    pub module: Name,
    /// The number of leading dots.
    pub level: usize,
    /// What follows `from module import`.
    pub members: Vec<(Name, Span)>,
    pub span: Span,
    pub context: Context,
}

pub struct NameUse {
    pub name: Name,
    pub span: Span,
    pub context: Context,
}

/// The default is code that runs whenever the file is loaded.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub is_in_function: bool,
    /// Whether it is under an `if`, in a loop or in an `except` clause.
    pub is_conditional: bool,
    pub catches_import_error: bool,
    pub catches_name_error: bool,
    pub is_annotation: bool,
}

impl Usage {
    pub(super) fn of(file: &PythonFile<'_>) -> Self {
        walk::record(&file.body)
    }
}

impl Import {
    /// `os` for `import os.path`.
    pub fn top_name(&self) -> &str {
        self.module.split('.').next().unwrap_or_default()
    }

    /// Whether the file can do without it.
    pub fn is_optional(&self) -> bool {
        self.context.catches_import_error || self.context.is_conditional
    }

    /// Whether the file cannot even be loaded without it.
    pub fn runs_on_load(&self) -> bool {
        !self.is_optional() && !self.context.is_in_function
    }

    /// As it is written: `..util.text`.
    pub fn written(&self) -> String {
        ".".repeat(self.level) + &self.module
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(text: &str) -> Usage {
        let file = PythonFile::parse("a.py", text);
        assert!(file.error.is_none(), "{text}");
        Usage::of(&file)
    }

    fn unbound(text: &str) -> Vec<String> {
        let unbound = usage(text).unbound;
        unbound.iter().map(|used| used.name.to_string()).collect()
    }

    #[test]
    fn each_way_to_bind_a_name_counts() {
        for text in [
            "import a.b\na",
            "from b import c as a\na",
            "def f():\n    return a\nfor a in []: pass",
            "def f():\n    global a\n    a = 1\ndef g():\n    return a",
            "with open('x') as (a, *b): a, b",
            "try: pass\nexcept OSError as a: a",
            "match 1:\n    case [a, *b] | {'k': a, **b}: a, b",
            "[(a := x) for x in []]\na",
            "def f(*a, b, **c):\n    return lambda d: (a, b, c, d)",
            "class A[T]:\n    x = 1\n    y = [i for i in x]\n    def f[U](self, a: T = x) -> U: return __class__",
            "type A[T] = list[T]\nA",
            "print(__file__, len)",
        ] {
            assert_eq!(unbound(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_name_of_another_scope_is_unbound() {
        for text in [
            "def f():\n    a = 1\ndef g():\n    return a",
            "def f():\n    import a\na.b",
            "class A:\n    a = 1\n    def f(self):\n        return a",
            "[a for a in []]\na",
            "def f(a=a): pass",
            "print(f'{a}')",
        ] {
            assert_eq!(unbound(text), ["a"], "{text}");
        }
    }

    #[test]
    fn only_annotations_that_are_evaluated_count() {
        assert_eq!(unbound("def f(x: List): pass"), ["List"]);
        assert_eq!(
            usage("x: list[int] | None = None").newer_annotations.len(),
            2
        );

        for text in [
            "from __future__ import annotations\ndef f(x: List | None): pass",
            "def f():\n    x: List | None = None",
            "def f(x: 'List | None'): pass",
        ] {
            let usage = usage(text);
            assert!(usage.unbound.is_empty(), "{text}");
            assert!(usage.newer_annotations.is_empty(), "{text}");
        }
    }

    #[test]
    fn a_guard_makes_an_import_optional() {
        let is_optional = |text| usage(text).imports[0].is_optional();

        assert!(is_optional(
            "try:\n    import a\nexcept (OSError, ImportError): pass"
        ));
        assert!(is_optional("with suppress(ImportError):\n    import a"));
        assert!(is_optional("if TYPE_CHECKING:\n    import a"));
        assert!(!is_optional("try:\n    import a\nexcept ValueError: pass"));
        assert!(!is_optional(
            "try:\n    def f():\n        import a\nexcept: pass"
        ));
    }
}
