//! Packages that a tool imports, and that cannot load in a Worker. Each is reported at the author's import.

use rustc_hash::FxHashSet;

use super::Worker;
use crate::base::text::{LineIndex, Unit};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::script::Script;
use crate::semantic::modules::{Import, Resolution, ResolutionMode, runtime_imports};
use crate::semantic::packages::{Obstacle, ObstacleKind, first_obstacle, star_from_common_js};
use crate::tree::imported::ImportFailure;

pub fn unavailable_packages(worker: &Worker<'_, '_>, findings: &mut Vec<Finding>) {
    let modules = worker.skill.modules();
    let mut cleared = FxHashSet::default();

    for &script in worker.scripts {
        let star = star_from_common_js(modules, script);

        for import in runtime_imports(script) {
            let Resolution::Package(path) =
                modules.resolve(&script.path, &import.specifier, ResolutionMode::Runtime)
            else {
                continue;
            };

            if star.as_deref() == Some(&import.specifier) {
                let message = format!(
                    "{} is CommonJS, so `export *` cannot know its names.",
                    quoted(&import.specifier)
                );
                findings.push(
                    Finding::new(Rule::UnavailableImport, &script.path, import.span, message)
                        .help("Export each name by itself."),
                );
            }
            if let Some(obstacle) = modules
                .get(path)
                .and_then(|entry| first_obstacle(modules, entry, &mut cleared))
            {
                findings.push(report(script, &import, &obstacle));
            }
            missing_exports(worker, script, &import, findings);
        }
    }
}

fn missing_exports(
    worker: &Worker<'_, '_>,
    script: &Script,
    import: &Import,
    findings: &mut Vec<Finding>,
) {
    let Some(resolved) = worker
        .skill
        .tree
        .imported()
        .resolved(&script.path, &import.specifier)
    else {
        return;
    };

    for (name, span) in &import.names {
        if resolved.missing_exports.contains(name.as_str()) {
            let message = format!(
                "{} does not export {}.",
                quoted(&import.specifier),
                quoted(name)
            );
            findings.push(Finding::new(
                Rule::UnresolvedImport,
                &script.path,
                *span,
                message,
            ));
        }
    }
}

fn report(script: &Script, import: &Import, obstacle: &Obstacle<'_>) -> Finding {
    let files: Vec<String> = obstacle
        .chain
        .iter()
        .map(|file| quoted(file.path.trim_start_matches("node_modules/")))
        .collect();
    let culprit = files.last().map_or("", String::as_str);
    let mut advice = "Use a package, or an entry point of this one, that runs in a browser.";

    let (rule, cause) = match &obstacle.kind {
        ObstacleKind::Syntax(error) if error.past_limit => (
            Rule::LimitExceeded,
            format!("{culprit} was not read, since {}", error.message),
        ),
        ObstacleKind::Syntax(error) => {
            let text = obstacle.chain.last().map_or("", |file| &file.text);
            let line = LineIndex::new(text, Unit::Bytes)
                .position(error.span.start)
                .line;
            let cause = error.message.trim_end_matches('.');
            (
                Rule::SyntaxError,
                format!("{culprit} has a syntax error in line {line}: {cause}"),
            )
        }
        ObstacleKind::Import(specifier, failure) => {
            if *failure == ImportFailure::NotInstalled {
                advice = "Install it.";
            }
            (
                Rule::UnavailableImport,
                format!("{culprit} imports {}, which {failure}", quoted(specifier)),
            )
        }
        ObstacleKind::Global(name) => (
            Rule::UnavailableImport,
            format!(
                "{culprit} uses {} as it loads, which a Worker does not have",
                quoted(name)
            ),
        ),
        ObstacleKind::StarFromCommonJs(specifier) => (
            Rule::UnavailableImport,
            format!(
                "{culprit} has `export *` from {}, which is CommonJS",
                quoted(specifier)
            ),
        ),
    };

    let message = format!(
        "The import {} cannot be packed: {cause}.",
        quoted(&import.specifier)
    );
    let help = match files.as_slice() {
        [_] => advice.to_owned(),
        _ => format!("{advice} The chain is {}.", files.join(" → ")),
    };
    Finding::new(rule, &script.path, import.span, message).help(help)
}
