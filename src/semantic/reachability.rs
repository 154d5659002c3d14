//! Which code of a skill a Worker can get to, by loading or calling its tools.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use super::modules::{Form, Purpose, Resolution, runtime_imports};
use super::probes::Probes;
use super::program::Program;
use super::scope::{Declaration, Declared, Meaning};
use super::usage::{Context, Use};
use crate::parse::script::Script;

/// The top-level declarations that loading or calling a tool can reach.
pub struct Reached<'a> {
    declarations: FxHashSet<(&'a str, Option<&'a str>)>,
    probes: Probes<'a>,
    methods: Methods<'a>,
}

impl<'a> Reached<'a> {
    /// `scripts` are the `tools` and all that they load.
    pub fn of(program: &Program<'a>, tools: &[&'a Script], scripts: &[&'a Script]) -> Self {
        let probes = Probes::of(program, scripts);
        let methods = Methods::of(scripts);
        let mut reads: FxHashMap<(&str, Option<&str>), Vec<&Use>> = FxHashMap::default();
        let mut pending: Vec<(&Script, Option<&str>)> = Vec::new();
        let owners = |symbol: Vec<Declared<'a>>| {
            symbol
                .into_iter()
                .map(|declared| (program.script(declared.scope), Some(declared.name)))
        };
        let all_exports = |script: &'a Script| {
            program
                .exported_values(script)
                .into_iter()
                .flat_map(move |name| {
                    owners(
                        program
                            .export(script, name, Meaning::Runtime)
                            .unwrap_or_default(),
                    )
                })
        };
        for &script in scripts {
            // A function that is only turned into text runs in some page, not here.
            let runs_here = |read: &&Use| {
                script.is_top_level(read.access.root.ctxt)
                    && !probes.guard(script, &read.context)
                    && methods.may_run(&read.context)
                    && !read.context.is_made_text
                    && read.access.last_key() != Some("toString")
            };
            for read in script.usage().reads.iter().filter(runs_here) {
                reads
                    .entry((&script.path, read.context.owner.as_deref()))
                    .or_default()
                    .push(read);
            }
            for load in script
                .usage()
                .loads
                .iter()
                .filter(|load| !probes.guard(script, &load.context))
            {
                if let Resolution::File(path) =
                    program
                        .modules
                        .resolve(&script.path, &load.specifier, Purpose::Running)
                {
                    pending.extend(
                        program
                            .modules
                            .get(path)
                            .into_iter()
                            .flat_map(all_exports)
                            .chain(program.modules.get(path).map(|script| (script, None))),
                    );
                }
            }
        }
        pending.extend(tools.iter().map(|&tool| (tool, None)));
        for &tool in tools {
            pending.extend(owners(
                program
                    .export(tool, "run", Meaning::Runtime)
                    .unwrap_or_default(),
            ));
        }
        let mut reached = FxHashSet::default();
        let mut used_whole = FxHashSet::default();
        while let Some((script, owner)) = pending.pop() {
            if !reached.insert((script.path.as_str(), owner)) {
                continue;
            }
            if owner.is_none() {
                let sources = runtime_imports(script)
                    .into_iter()
                    .filter(|import| import.form == Form::Static)
                    .map(|import| {
                        program
                            .modules
                            .resolve(&script.path, &import.specifier, Purpose::Running)
                    });
                pending.extend(sources.filter_map(|source| {
                    if let Resolution::File(path) = source {
                        Some((program.modules.get(path)?, None))
                    } else {
                        None
                    }
                }));
            }
            for read in reads
                .get(&(script.path.as_str(), owner))
                .into_iter()
                .flatten()
            {
                let symbol = program
                    .lookup(
                        program.module_scope(script),
                        &read.access.root.sym,
                        Meaning::Runtime,
                    )
                    .unwrap_or_default();
                match (
                    symbol.first().map(|declared| declared.what),
                    read.access.steps.first().and_then(Option::<Atom>::as_ref),
                ) {
                    (Some(Declaration::Module(module)), Some(name)) => pending.extend(owners(
                        program
                            .export(module, name, Meaning::Runtime)
                            .unwrap_or_default(),
                    )),
                    (Some(Declaration::Module(module)), None) => {
                        if used_whole.insert(&module.path) {
                            pending.extend(all_exports(module));
                        }
                    }
                    _ => pending.extend(owners(symbol)),
                }
            }
        }
        Self {
            declarations: reached,
            probes,
            methods,
        }
    }

    /// Whether the code in `context` runs, and no `catch` makes up for its failure.
    pub fn must_work(&self, script: &Script, context: &Context) -> bool {
        !context.is_caught && self.runs(script, context)
    }

    pub fn runs(&self, script: &Script, context: &Context) -> bool {
        !self.probes.guard(script, context)
            && self.methods.may_run(context)
            && self
                .declarations
                .contains(&(script.path.as_str(), context.owner.as_deref()))
    }
}

/// Which methods of top-level objects and classes may be called, going by their names.
struct Methods<'a> {
    named: FxHashSet<&'a Atom>,
    /// Objects that are used whole or under a computed key, as in `actions[input.action]`.
    handed_on: FxHashSet<&'a Atom>,
    calls_computed_keys: bool,
}

impl<'a> Methods<'a> {
    fn of(scripts: &[&'a Script]) -> Self {
        let accesses = scripts
            .iter()
            .flat_map(|script| &script.usage().reads)
            .map(|read| &read.access);
        Self {
            named: scripts
                .iter()
                .flat_map(|script| &script.usage().keys)
                .collect(),
            handed_on: accesses
                .filter(|access| access.first_key().is_none())
                .map(|access| &access.root.sym)
                .collect(),
            calls_computed_keys: scripts
                .iter()
                .any(|script| script.usage().calls_computed_keys),
        }
    }

    fn may_run(&self, context: &Context) -> bool {
        let (Some(owner), Some(method)) = (&context.owner, &context.method) else {
            return true;
        };
        self.calls_computed_keys
            || self.named.contains(&method.name)
            || !method.is_of_a_class && self.handed_on.contains(owner)
    }
}
