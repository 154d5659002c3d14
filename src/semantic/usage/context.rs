//! What decides whether a piece of code runs, and what happens if it fails.

use swc_atoms::Atom;

use super::Access;

/// The default is code at the top level, which runs as the module loads.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The top-level function, class or object that holds the code. Without one, it runs as the module loads.
    pub owner: Option<Atom>,
    /// The method of that class or object that holds it.
    pub(crate) method: Option<Method>,
    /// Whether a test in this script keeps a Worker out of it.
    pub is_guarded: bool,
    /// Whether a `catch` handles its failure.
    pub is_caught: bool,
    /// The top-level names that the conditions around it test. One may turn out to be a guard from another file.
    pub conditions: Vec<Condition>,
    /// Whether it is a name that is converted to a string, as in `${name}`. That does not call a function.
    pub(crate) is_stringified: bool,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub access: Access,
    /// Whether the code runs only if it is true, as under `if (name && other)`.
    pub must_be_true: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Method {
    pub(crate) name: Atom,
    pub(crate) owner: MethodOwner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MethodOwner {
    Class,
    Object,
}
