//! Which code of a skill a Worker can reach, by loading or calling its tools.

mod conditions;
mod methods;
mod traversal;

use rustc_hash::FxHashSet;

use self::conditions::Conditions;
use self::methods::CalledMethods;
use self::traversal::Traversal;
use super::program::Program;
use super::usage::Context;
use crate::parse::script::Script;

pub struct Reached<'a> {
    units: FxHashSet<UnitKey<'a>>,
    conditions: Conditions<'a>,
    methods: CalledMethods<'a>,
}

/// Identifies a *unit*: a piece of a script that is reached as a whole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct UnitKey<'a> {
    path: &'a str,
    /// A top-level declaration, or `None` for the code that runs as the module loads.
    owner: Option<&'a str>,
}

impl<'a> Reached<'a> {
    /// `scripts` are the `tools` and everything that they load.
    pub fn of(program: &Program<'a>, tools: &[&'a Script], scripts: &[&'a Script]) -> Self {
        let conditions = Conditions::of(program, scripts);
        let methods = CalledMethods::of(scripts);

        let mut traversal = Traversal::new(program);
        for script in scripts {
            traversal.add_script(script, &conditions, &methods);
        }
        let units = traversal.reach_from(tools);

        Self {
            units,
            conditions,
            methods,
        }
    }

    /// Whether a Worker can reach the code in `context`.
    pub fn runs(&self, script: &Script, context: &Context) -> bool {
        !self.conditions.is_guarded(script, context)
            && self.methods.may_run(context)
            && self.units.contains(&UnitKey::of(script, context))
    }

    /// Whether the code in `context` runs, and no `catch` handles its failure.
    pub fn must_work(&self, script: &Script, context: &Context) -> bool {
        !context.is_caught && self.runs(script, context)
    }
}

impl<'a> UnitKey<'a> {
    fn of(script: &'a Script, context: &'a Context) -> Self {
        Self {
            path: &script.path,
            owner: context.owner.as_deref(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::modules::Modules;
    use crate::semantic::test_tree;

    /// The globals that are read when `tool.js` runs, with `lib.js` beside it.
    fn reached_globals(tool: &str, library: &str) -> Vec<String> {
        let tree = test_tree(&[("tool.js", tool), ("lib.js", library)]);
        let modules = Modules::new(&tree);
        let program = Program::new(&modules);
        let tools = [modules.get("tool.js").unwrap()];
        let scripts = modules.loaded_from(tools);
        let reached = Reached::of(&program, &tools, &scripts);

        let mut globals = Vec::new();
        for script in &scripts {
            for read in &script.usage().reads {
                if script.is_global(&read.access.root) && reached.runs(script, &read.context) {
                    globals.push(read.access.root.sym.to_string());
                }
            }
        }
        globals
    }

    #[test]
    fn only_loaded_and_called_code_runs() {
        let tool = "import * as lib from './lib.js'; export const run = () => lib.used();";
        let library = "onLoad; export const used = () => inUsed, unused = () => inUnused;";

        assert_eq!(reached_globals(tool, library), ["onLoad", "inUsed"]);
    }

    #[test]
    fn an_imported_flag_guards() {
        let tool = "import { inPage, ready } from './lib.js';
                    export function run() { if (inPage) guarded; if (ready) unguarded; }";
        let library = "export const inPage = typeof window !== 'undefined', ready = 1;";

        assert_eq!(reached_globals(tool, library), ["unguarded"]);
    }

    #[test]
    fn a_method_runs_only_if_it_is_named() {
        let tool = "const api = { a() { inA; }, b() { inB; } }; export const run = () => api.a();";

        assert_eq!(reached_globals(tool, ""), ["inA"]);
    }

    #[test]
    fn a_stringified_function_does_not_run() {
        let tool = "function draw() { document; } export const run = () => `(${draw})()`;";

        assert!(reached_globals(tool, "").is_empty());
    }
}
