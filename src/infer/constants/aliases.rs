//! The other names of a value. After `const fields = schema.properties`, a change to `fields` changes `schema`.

use rustc_hash::FxHashMap;
use swc_ecma_ast::{Id, Ident};

use crate::parse::script::Script;
use crate::parse::script::syntax::bindings;
use crate::semantic::functions::{Function, resolve_function};
use crate::semantic::program::Program;
use crate::semantic::usage::{Access, Call};

/// An access such as `schema.properties`, with the script that gives its first name a meaning.
#[derive(Clone)]
pub struct Reference<'a> {
    pub script: &'a Script,
    pub access: Access,
}

/// What each variable may hold, and what calls give each parameter.
#[derive(Default)]
pub struct Aliases<'a> {
    /// By the path of the script and the name in it.
    targets: FxHashMap<(&'a str, Id), Vec<Reference<'a>>>,
}

impl<'a> Aliases<'a> {
    pub fn of(program: &Program<'a>, scripts: &[&'a Script]) -> Self {
        let mut aliases = Self::default();

        for &script in scripts {
            for alias in &script.usage().aliases {
                let access = alias.value.clone();
                aliases.add(script, alias.name.clone(), Reference { script, access });
            }
            for call in &script.usage().calls {
                aliases.add_arguments(program, script, call);
            }
        }
        aliases
    }

    /// What `name` may stand for in `script`.
    pub fn targets(&self, script: &'a Script, name: &Ident) -> &[Reference<'a>] {
        let key = (script.path.as_str(), name.to_id());
        self.targets.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Makes each parameter of the called function an alias of its argument.
    fn add_arguments(&mut self, program: &Program<'a>, script: &'a Script, call: &Call) {
        if call.arguments.iter().all(Option::is_none) {
            return;
        }
        let Some(function) = called_function(program, script, &call.callee) else {
            return;
        };
        let declaring_script = program.script(function.scope);

        let parameters = function.callable.parameters();
        for (parameter, argument) in parameters.into_iter().zip(&call.arguments) {
            let Some(argument) = argument else { continue };

            for binding in bindings(parameter) {
                if !binding.is_rest {
                    let access = argument.then(&binding.steps);
                    let name = binding.name.to_id();
                    self.add(declaring_script, name, Reference { script, access });
                }
            }
        }
    }

    fn add(&mut self, script: &'a Script, name: Id, target: Reference<'a>) {
        let targets = self.targets.entry((&script.path, name)).or_default();
        targets.push(target);
    }
}

/// The function that a top-level name such as `patch` or `helpers.patch` stands for.
fn called_function<'a>(
    program: &Program<'a>,
    script: &'a Script,
    callee: &Access,
) -> Option<Function<'a>> {
    if !script.is_top_level(callee.root.ctxt) {
        return None;
    }

    let mut steps = vec![callee.root.sym.as_str()];
    for step in &callee.steps {
        steps.push(step.as_deref()?);
    }
    resolve_function(program, program.module_scope(script), &steps).function()
}
