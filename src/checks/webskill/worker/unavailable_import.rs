//! Imports that cannot be packed with a tool, and that a browser cannot load either.

use rustc_hash::FxHashSet;

use super::Worker;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::script::Script;
use crate::semantic::modules::{
    Import, ImportKind, Modules, Resolution, ResolutionMode, runtime_imports,
};
use crate::tree::imported::ImportFailure;

pub fn unavailable_import(worker: &Worker<'_, '_>, script: &Script, findings: &mut Vec<Finding>) {
    let calls: FxHashSet<Span> = script.usage().loads.iter().map(|load| load.span).collect();

    for import in runtime_imports(script) {
        // `unavailable-global` reports `require('a')`, but not `import a = require('a')`.
        let is_require_call = import.form == ImportKind::Require && calls.contains(&import.span);
        if is_require_call {
            continue;
        }
        if import.context.is_caught || !worker.reached.runs(script, &import.context) {
            continue;
        }

        if let Some(obstacle) = obstacle(worker.skill.modules(), script, &import) {
            findings.push(report(script, &import, obstacle));
        }
    }
}

/// Why a Worker cannot load an import.
#[derive(Clone, Copy)]
enum Obstacle {
    Require,
    NotAModule,
    OutsideSkill,
    Network,
    Failed(ImportFailure),
}

fn obstacle(modules: &Modules<'_>, script: &Script, import: &Import) -> Option<Obstacle> {
    if import.form == ImportKind::Require {
        return Some(Obstacle::Require);
    }

    let specifier = import.specifier.as_str();
    match modules.resolve(&script.path, specifier, ResolutionMode::Runtime) {
        // `unresolved-import` reports it.
        Resolution::Missing | Resolution::Package(_) => None,
        Resolution::Failed(failure) => Some(Obstacle::Failed(failure)),
        Resolution::File(path) if is_plain_module(modules, path, specifier) => None,
        Resolution::File(_) => Some(Obstacle::NotAModule),
        Resolution::Outside => Some(Obstacle::OutsideSkill),
        Resolution::External if specifier.starts_with("data:") => None,
        Resolution::External if specifier.starts_with("node:") => {
            Some(Obstacle::Failed(ImportFailure::BuiltIn))
        }
        Resolution::External if specifier.contains("://") => Some(Obstacle::Network),
        Resolution::External => Some(Obstacle::Failed(ImportFailure::NotInstalled)),
    }
}

/// `./style.css`, `./view.tsx` and `./code.js?raw` would each need a bundler.
fn is_plain_module(modules: &Modules<'_>, path: &str, specifier: &str) -> bool {
    let is_jsx = path.ends_with('x');
    !is_jsx && !specifier.contains('?') && modules.get(path).is_some()
}

fn report(script: &Script, import: &Import, obstacle: Obstacle) -> Finding {
    let problem = match obstacle {
        Obstacle::Require => "uses `require`, which a Worker does not have".to_owned(),
        Obstacle::NotAModule => format!(
            "{}; read other files with `context.readAsset`",
            ImportFailure::NotAModule
        ),
        Obstacle::OutsideSkill => "lies outside the skill".to_owned(),
        Obstacle::Network => "needs the network, which is denied by default".to_owned(),
        Obstacle::Failed(failure) => failure.to_string(),
    };
    let help = match obstacle {
        Obstacle::Failed(ImportFailure::NotInstalled) | Obstacle::Network => {
            "Install the package with npm or pnpm, in the skill or above it. `pack` puts it into the bundle."
        }
        Obstacle::Failed(ImportFailure::BuiltIn) => {
            "Use what a Worker has, or a package that runs in a browser."
        }
        Obstacle::Failed(ImportFailure::Missing | ImportFailure::NotExported) => {
            "Correct the path."
        }
        Obstacle::Failed(ImportFailure::InvalidSettings) => {
            "Mend that file, and install what it extends."
        }
        _ => "Copy the code into the skill, and import it by a relative path.",
    };

    let message = format!("The import {} {problem}.", quoted(&import.specifier));
    Finding::new(Rule::UnavailableImport, &script.path, import.span, message).help(help)
}
