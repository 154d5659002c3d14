//! Follows imports and names from the tools to every unit that they use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CalledMethods, Conditions, UnitKey};
use crate::parse::script::Script;
use crate::semantic::modules::{Form, runtime_imports};
use crate::semantic::program::{Program, Symbol};
use crate::semantic::scope::{Declaration, Meaning};
use crate::semantic::usage::{Access, Use};

pub(super) struct Traversal<'p, 'a> {
    program: &'p Program<'a>,
    /// The top-level names that each unit reads when it runs.
    reads: FxHashMap<UnitKey<'a>, Vec<&'a Access>>,
    pending: Vec<Unit<'a>>,
    /// The paths of the modules all of whose exports have been queued.
    used_as_a_whole: FxHashSet<&'a str>,
}

struct Unit<'a> {
    script: &'a Script,
    owner: Option<&'a str>,
}

impl<'p, 'a> Traversal<'p, 'a> {
    pub(super) fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            reads: FxHashMap::default(),
            pending: Vec::new(),
            used_as_a_whole: FxHashSet::default(),
        }
    }

    /// Notes what the units of `script` read, and queues what it loads with `import()` or `require()`.
    pub(super) fn add_script(
        &mut self,
        script: &'a Script,
        conditions: &Conditions<'a>,
        methods: &CalledMethods<'a>,
    ) {
        for read in &script.usage().reads {
            if script.is_top_level(read.access.root.ctxt)
                && !is_only_stringified(read)
                && !conditions.is_guarded(script, &read.context)
                && methods.may_run(&read.context)
            {
                let unit = UnitKey::of(script, &read.context);
                self.reads.entry(unit).or_default().push(&read.access);
            }
        }

        // The result of such a call is not followed, so any export may be used.
        for load in &script.usage().loads {
            if !conditions.is_guarded(script, &load.context)
                && let Some(module) = self.program.modules.load(script, &load.specifier)
            {
                self.queue_all_exports(module);
                self.queue_top_level(module);
            }
        }
    }

    /// The units that run when the tools are loaded and their `run` is called.
    pub(super) fn reach_from(mut self, tools: &[&'a Script]) -> FxHashSet<UnitKey<'a>> {
        for tool in tools {
            self.queue_top_level(tool);
            self.queue_export(tool, "run");
        }

        let mut reached = FxHashSet::default();
        while let Some(Unit { script, owner }) = self.pending.pop() {
            let path = &script.path;
            let key = UnitKey { path, owner };
            if !reached.insert(key) {
                continue;
            }

            if owner.is_none() {
                self.queue_static_imports(script);
            }
            for access in self.reads.remove(&key).unwrap_or_default() {
                self.queue_target_of(script, access);
            }
        }
        reached
    }

    fn queue_static_imports(&mut self, script: &'a Script) {
        for import in runtime_imports(script) {
            if import.form == Form::Static
                && let Some(module) = self.program.modules.load(script, &import.specifier)
            {
                self.queue_top_level(module);
            }
        }
    }

    /// Queues the declarations that a read of a top-level name leads to.
    fn queue_target_of(&mut self, script: &'a Script, access: &Access) {
        let scope = self.program.module_scope(script);
        let symbol = self
            .program
            .lookup(scope, &access.root.sym, Meaning::Runtime);
        let symbol = symbol.unwrap_or_default();

        // After `import * as lib`, `lib.a` uses one export and a bare `lib` may use them all.
        match (
            symbol.first().map(|declared| declared.what),
            access.first_key(),
        ) {
            (Some(Declaration::Module(module)), Some(name)) => self.queue_export(module, name),
            (Some(Declaration::Module(module)), None) => self.queue_all_exports(module),
            _ => self.queue_declarations(symbol),
        }
    }

    fn queue_all_exports(&mut self, module: &'a Script) {
        if !self.used_as_a_whole.insert(&module.path) {
            return;
        }
        for name in self.program.exported_values(module) {
            self.queue_export(module, name);
        }
    }

    fn queue_export(&mut self, module: &'a Script, name: &str) {
        if let Ok(symbol) = self.program.export(module, name, Meaning::Runtime) {
            self.queue_declarations(symbol);
        }
    }

    fn queue_declarations(&mut self, symbol: Symbol<'a>) {
        for declared in symbol {
            self.pending.push(Unit {
                script: self.program.script(declared.scope),
                owner: Some(declared.name),
            });
        }
    }

    fn queue_top_level(&mut self, script: &'a Script) {
        self.pending.push(Unit {
            script,
            owner: None,
        });
    }
}

/// A function that is converted to a string runs in some page, not here.
fn is_only_stringified(read: &Use) -> bool {
    read.context.is_stringified || read.access.last_key() == Some("toString")
}
