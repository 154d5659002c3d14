//! Whether tools can run in a Worker: their names, their imports, and the files that they read.

mod addresses;
mod missing_context_file;
mod packages;
mod unavailable_global;
mod unavailable_import;
mod undefined_name;

pub use self::missing_context_file::context_files;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::parse::script::Script;
use crate::semantic::provided::ProvidedGlobals;
use crate::semantic::reachability::Reachability;
use crate::skill::Skill;

/// The code that a skill's tools run. It is costly to work out, so the rules share it.
struct Worker<'s, 'a> {
    skill: &'s Skill<'a>,
    /// The tools' scripts, and every script that they load.
    scripts: &'s [&'a Script],
    /// Which parts of those scripts can run.
    reached: Reachability<'a>,
    /// The globals that those scripts define themselves.
    provided: ProvidedGlobals<'a>,
}

pub fn running_in_worker(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let tools: Vec<&Script> = skill.tools.iter().map(|tool| tool.script).collect();
    let scripts = skill.tool_modules();
    let worker = Worker {
        skill,
        scripts: &scripts,
        reached: Reachability::of(&skill.program, &tools, &scripts),
        provided: ProvidedGlobals::of(&scripts),
    };

    addresses::unavailable_addresses(&worker, findings);
    for &script in &scripts {
        undefined_name::undefined_name(&worker, script, findings);
        unavailable_global::unavailable_global(&worker, script, findings);
        unavailable_import::unavailable_import(&worker, script, findings);
        unsupported_syntax(script, findings);
    }
    packages::unavailable_packages(&worker, findings);
    missing_context_file::missing_context_file(&worker, findings);
}

/// Reports the first use of syntax that parses but that no browser runs, such as a decorator.
fn unsupported_syntax(script: &Script, findings: &mut Vec<Finding>) {
    let Some(&(span, syntax)) = script.usage().proposals.first() else {
        return;
    };

    let message = format!("Browsers do not run {syntax}, and removing types leaves them in place.");
    let finding = Finding::new(Rule::SyntaxError, &script.path, span, message);
    findings.push(finding.help("Write a plain function call or field instead."));
}
