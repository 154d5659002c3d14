//! Addresses that lead nowhere, as in `fetch('/api')`. They are reported as `unavailable-import`.
//!
//! A tool is one module that is loaded from a blob, so it has no folder and no server.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::Expr;

use super::Worker;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::infer::constants::Constants;
use crate::parse::script::Script;
use crate::semantic::scope::{Meaning, ScopeId};
use crate::semantic::usage::{Access, Lookup, Sought, is_relative_address};

const IMPORT_HELP: &str =
    "Import each module by a literal path, and read other files with `context.readAsset`.";
const FETCH_HELP: &str = "Ask the application for data with `context.fetchData`, and read the skill's files with `context.readAsset`.";

pub fn unavailable_addresses(worker: &Worker<'_, '_>, findings: &mut Vec<Finding>) {
    let mut checker = AddressChecker::new(worker);

    for &script in worker.scripts {
        for lookup in &script.usage().lookups {
            if worker.reached.must_work(script, &lookup.context)
                && let Some(severity) = checker.severity(script, &lookup.sought)
            {
                findings.push(report(script, lookup).severity(severity));
            }
        }
    }
}

struct AddressChecker<'a> {
    constants: Constants<'a>,
    /// The names that some script assigns, or whose members it assigns.
    assigned: FxHashSet<&'a Atom>,
    /// Whether a script defines its own `fetch`, which may answer any address.
    has_own_fetch: bool,
}

impl<'a> AddressChecker<'a> {
    fn new(worker: &Worker<'_, 'a>) -> Self {
        let writes = worker
            .scripts
            .iter()
            .flat_map(|script| &script.usage().writes);

        Self {
            constants: Constants::new(worker.skill.program.clone()),
            assigned: writes.map(|write| &write.access.root.sym).collect(),
            has_own_fetch: worker.provided.contains("fetch"),
        }
    }

    /// An error if the lookup surely fails, a warning if it likely does, and `None` if it may work.
    fn severity(&mut self, script: &'a Script, sought: &'a Sought) -> Option<Severity> {
        match sought {
            Sought::RelativeAddress | Sought::AddressStartingWith(_) if self.has_own_fetch => None,
            Sought::RelativeAddress | Sought::ClassicScript => Some(Severity::Error),
            Sought::AddressStartingWith(start)
            | Sought::ComputedModule {
                start: Some(start), ..
            } if self.is_relative_constant(script, start) => Some(Severity::Error),
            Sought::AddressStartingWith(_) => None,
            Sought::ComputedModule { .. } | Sought::SiblingFile => Some(Severity::Warning),
        }
    }

    /// Whether `start` is a constant such as `const API = '/api'`.
    fn is_relative_constant(&mut self, script: &'a Script, start: &'a Expr) -> bool {
        let Some(access) = Access::of(start) else {
            return false;
        };
        let scope = self.constants.program.module_scope(script);
        if self.may_change(scope, &access.root.sym) {
            return false;
        }

        let Ok(constant) = self.constants.evaluate(start, scope) else {
            return false;
        };
        constant
            .as_str()
            .is_some_and(|text| is_relative_address(text, false))
    }

    fn may_change(&self, scope: ScopeId, name: &Atom) -> bool {
        if self.assigned.contains(name) {
            return true;
        }

        // An import may be assigned under its original name.
        let symbol = self.constants.program.lookup(scope, name, Meaning::Runtime);
        symbol
            .unwrap_or_default()
            .iter()
            .any(|declared| self.assigned.contains(&Atom::from(declared.name)))
    }
}

fn report(script: &Script, lookup: &Lookup) -> Finding {
    let (message, help) = match lookup.sought {
        Sought::SiblingFile
        | Sought::ComputedModule {
            is_relative: true, ..
        } => (
            "This looks for a file beside the script, but a tool runs as one module that has no folder.",
            IMPORT_HELP,
        ),
        Sought::ComputedModule {
            is_relative: false, ..
        } => (
            "This import's path is no literal or string constant of this file, so the module cannot be packed with the tool.",
            IMPORT_HELP,
        ),
        Sought::ClassicScript => (
            "`importScripts` throws in a module, and a tool runs as one.",
            IMPORT_HELP,
        ),
        Sought::RelativeAddress | Sought::AddressStartingWith(_) => (
            "This address is relative, but a tool has no page or server to resolve it against, so the call fails.",
            FETCH_HELP,
        ),
    };
    Finding::new(Rule::UnavailableImport, &script.path, lookup.span, message).help(help)
}
