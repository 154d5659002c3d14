//! The globals that scripts create themselves, as a polyfill or a library in the old style does.

use rustc_hash::FxHashSet;

use super::usage::Access;
use crate::parse::script::Script;

#[derive(Default)]
pub struct ProvidedGlobals<'a> {
    written: FxHashSet<&'a str>,
    /// Whether a script writes to the global object under a key that is not known.
    writes_any: bool,
    /// The names that a script tests for, as in `typeof chrome`.
    tested: FxHashSet<&'a str>,
    /// Whether a library gets hold of the global object, and may fill it in ways that are not followed here.
    has_library: bool,
}

impl<'a> ProvidedGlobals<'a> {
    pub fn of(scripts: &[&'a Script]) -> Self {
        let mut provided = Self::default();
        for script in scripts {
            provided.add(script);
        }
        provided
    }

    pub fn contains(&self, name: &str) -> bool {
        self.writes_any || self.written.contains(name)
    }

    /// Whether a name that no platform has may exist all the same.
    pub fn may_contain(&self, name: &str) -> bool {
        self.contains(name) || self.has_library || self.tested.contains(name)
    }

    fn add(&mut self, script: &'a Script) {
        let usage = script.usage();
        self.tested
            .extend(usage.tested_globals.iter().map(|name| name.as_str()));

        // `(function (root) { root.md5 = md5; })(globalThis)`, or `Function('return this')()` in its place.
        let mut hands_on_global_object = false;
        for access in usage.reads.iter().map(|read| &read.access) {
            if starts_at_global_object(script, access) {
                hands_on_global_object |= access.steps.is_empty();
                self.tested.extend(access.first_key());
            } else if script.is_global(&access.root) && access.steps.is_empty() {
                hands_on_global_object |= matches!(&*access.root.sym, "Function" | "eval");
            }
        }
        self.has_library |= hands_on_global_object && !script.has_module_syntax();

        for write in &usage.writes {
            let [key] = write.access.steps.as_slice() else {
                continue;
            };
            if starts_at_global_object(script, &write.access) {
                self.writes_any |= key.is_none();
                self.written.extend(key.as_deref());
            } else if hands_on_global_object && !script.is_global(&write.access.root) {
                self.has_library |= key.is_none();
                self.written.extend(key.as_deref());
            } else if write.access.root.sym == "window" && !write.context.is_guarded {
                // This works after `self.window = self`, and is otherwise reported itself.
                self.written.extend(key.as_deref());
            }
        }
    }
}

fn starts_at_global_object(script: &Script, access: &Access) -> bool {
    script.is_global(&access.root) && matches!(&*access.root.sym, "globalThis" | "self" | "global")
}
