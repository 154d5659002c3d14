//! Addresses that lead nowhere, because a tool is one module that is loaded from a blob and has no folder or server.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::Expr;

use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::infer::constants::Constants;
use crate::parse::script::Script;
use crate::semantic::provided::ProvidedGlobals;
use crate::semantic::reachability::Reached;
use crate::semantic::scope::Meaning;
use crate::semantic::usage::{Access, Lookup, Sought, is_relative_address};
use crate::skill::Skill;

pub fn dead_ends<'a>(
    skill: &Skill<'a>,
    scripts: &[&'a Script],
    reached: &Reached<'_>,
    provided: &ProvidedGlobals<'_>,
) -> Vec<Finding> {
    let writes = scripts.iter().flat_map(|script| &script.usage().writes);
    let mut addresses = Addresses {
        constants: Constants::new(skill.program.clone()),
        changed: writes.map(|write| &write.access.root.sym).collect(),
    };

    let mut findings = Vec::new();
    for &script in scripts {
        for lookup in &script.usage().lookups {
            if !reached.must_work(script, &lookup.context) {
                continue;
            }

            match &lookup.sought {
                // A script's own `fetch` may answer any address.
                Sought::RelativeAddress | Sought::AddressStartingWith(_)
                    if provided.contains("fetch") => {}
                Sought::AddressStartingWith(start) if !addresses.is_relative(script, start) => {}
                Sought::ComputedModule {
                    start: Some(start), ..
                } if addresses.is_relative(script, start) => {
                    findings.push(dead_end(script, lookup).severity(Severity::Error));
                }
                _ => findings.push(dead_end(script, lookup)),
            }
        }
    }
    findings
}

struct Addresses<'a> {
    constants: Constants<'a>,
    /// The names that some script assigns, or whose members it assigns.
    changed: FxHashSet<&'a Atom>,
}

impl<'a> Addresses<'a> {
    fn is_relative(&mut self, script: &'a Script, start: &'a Expr) -> bool {
        let Some(Access { root, .. }) = Access::of(start) else {
            return false;
        };
        let program = &self.constants.program;
        let scope = program.module_scope(script);

        let symbol = program
            .lookup(scope, &root.sym, Meaning::Runtime)
            .unwrap_or_default();
        let may_change = self.changed.contains(&root.sym)
            || symbol
                .iter()
                .any(|declared| self.changed.contains(&Atom::from(declared.name)));
        if may_change {
            return false;
        }

        let Ok(constant) = self.constants.evaluate(start, scope) else {
            return false;
        };
        constant
            .as_str()
            .is_some_and(|text| is_relative_address(text, false))
    }
}

fn dead_end(script: &Script, lookup: &Lookup) -> Finding {
    const IMPORT_HELP: &str =
        "Import each module by a literal path, and read other files with `context.readAsset`.";

    let (severity, message, help) = match lookup.sought {
        Sought::SiblingFile
        | Sought::ComputedModule {
            is_relative: true, ..
        } => (
            Severity::Warning,
            "This looks for a file beside the script, but a tool runs as one module that has no folder.",
            IMPORT_HELP,
        ),
        Sought::ComputedModule {
            is_relative: false, ..
        } => (
            Severity::Warning,
            "This import's path is no literal or string constant of this file, so the module cannot be packed with the tool.",
            IMPORT_HELP,
        ),
        Sought::ClassicScript => (
            Severity::Error,
            "`importScripts` throws in a module, and a tool runs as one.",
            IMPORT_HELP,
        ),
        Sought::RelativeAddress | Sought::AddressStartingWith(_) => (
            Severity::Error,
            "This address is relative, but a tool has no page or server to resolve it against, so the call fails.",
            "Ask the application for data with `context.fetchData`, and read the skill's files with `context.readAsset`.",
        ),
    };
    Finding::new(Rule::UnavailableImport, &script.path, lookup.span, message)
        .severity(severity)
        .help(help)
}
