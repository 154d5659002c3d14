//! The globals that scripts create themselves, as a polyfill or a UMD library does.

use rustc_hash::FxHashSet;

use super::usage::Access;
use crate::parse::script::Script;

#[derive(Default)]
pub struct ProvidedGlobals<'a> {
    /// The names that a script assigns, as in `globalThis.Buffer = …`.
    written: FxHashSet<&'a str>,
    /// Whether a script assigns `globalThis[name]`, which may create any global.
    writes_computed_key: bool,
    /// The names that a script tests for, as in `typeof chrome` or `globalThis.chrome`.
    tested: FxHashSet<&'a str>,
    /// Whether a library gets hold of the global object, and may fill it in ways that are not followed here.
    has_untracked_writes: bool,
}

impl<'a> ProvidedGlobals<'a> {
    pub fn of(scripts: &[&'a Script]) -> Self {
        let mut provided = Self::default();
        for script in scripts {
            provided.add_tested_names(script);
            provided.add_written_names(script);
        }
        provided
    }

    /// Whether a script creates this global.
    pub fn contains(&self, name: &str) -> bool {
        self.writes_computed_key || self.written.contains(name)
    }

    /// Whether this global may exist although no platform has it.
    pub fn may_contain(&self, name: &str) -> bool {
        self.contains(name) || self.has_untracked_writes || self.tested.contains(name)
    }

    fn add_tested_names(&mut self, script: &'a Script) {
        let usage = script.usage();
        self.tested
            .extend(usage.tested_globals.iter().map(|name| name.as_str()));

        for read in &usage.reads {
            if starts_at_global_object(script, &read.access)
                && let Some(name) = read.access.first_key()
            {
                self.tested.insert(name);
            }
        }
    }

    fn add_written_names(&mut self, script: &'a Script) {
        let escapes = global_object_escapes(script);
        if escapes && !script.has_module_syntax() {
            self.has_untracked_writes = true;
        }

        for write in &script.usage().writes {
            let [key] = write.access.steps.as_slice() else {
                continue;
            };
            let object = &write.access.root;

            let is_on_global_object = starts_at_global_object(script, &write.access);
            // Once the global object has escaped, any variable may hold it.
            let is_on_possible_alias = escapes && !script.is_global(object);
            // `window.a = …` works after `self.window = self`, and is otherwise reported itself.
            let is_on_window = object.sym == "window" && !write.context.is_guarded;

            if let Some(name) = key {
                if is_on_global_object || is_on_possible_alias || is_on_window {
                    self.written.insert(name);
                }
            } else {
                self.writes_computed_key |= is_on_global_object;
                self.has_untracked_writes |= is_on_possible_alias;
            }
        }
    }
}

/// Whether a script takes the global object as a value, as `(function (root) { root.md5 = md5; })(globalThis)` does.
/// `Function('return this')()` and `eval` can get it too.
fn global_object_escapes(script: &Script) -> bool {
    script.usage().reads.iter().any(|read| {
        let Access { root, steps } = &read.access;
        let runs_text = script.is_global(root) && matches!(&*root.sym, "Function" | "eval");
        steps.is_empty() && (runs_text || starts_at_global_object(script, &read.access))
    })
}

fn starts_at_global_object(script: &Script, access: &Access) -> bool {
    script.is_global(&access.root) && matches!(&*access.root.sym, "globalThis" | "self" | "global")
}
