//! Which methods of top-level objects and classes may be called. Types are not known, so only their names count.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use crate::parse::script::Script;
use crate::semantic::usage::{Context, MethodOwner};

#[derive(Default)]
pub(super) struct CalledMethods<'a> {
    /// Every key that a script reads by name.
    keys: FxHashSet<&'a Atom>,
    /// The names that are used whole or with a computed key, as in `actions[input.action]`.
    escaping_objects: FxHashSet<&'a Atom>,
    /// Whether a script has a call such as `object[name]()`, which may call any method.
    calls_computed_keys: bool,
}

impl<'a> CalledMethods<'a> {
    pub(super) fn of(scripts: &[&'a Script]) -> Self {
        let mut methods = Self::default();

        for script in scripts {
            let usage = script.usage();
            methods.keys.extend(&usage.keys);
            methods.calls_computed_keys |= usage.calls_computed_keys;

            for read in &usage.reads {
                if read.access.first_key().is_none() {
                    methods.escaping_objects.insert(&read.access.root.sym);
                }
            }
        }
        methods
    }

    /// False only for code in a method that nothing calls.
    pub(super) fn may_run(&self, context: &Context) -> bool {
        let (Some(owner), Some(method)) = (&context.owner, &context.method) else {
            return true;
        };

        // `new Client()` uses a class whole, but calls none of its methods.
        let owner_escapes =
            method.owner == MethodOwner::Object && self.escaping_objects.contains(owner);
        self.calls_computed_keys || self.keys.contains(&method.name) || owner_escapes
    }
}
