//! Scripts that mix CommonJS and ES modules in a way that Node refuses.

use std::fmt;

use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::data::{PackageType as Format, package_type};
use crate::parse::script::{Script, span_of};
use crate::semantic::provided::ProvidedGlobals;
use crate::semantic::usage::Use;
use crate::tree::SkillTree;

/// The names that only CommonJS has, each with what an ES module uses in its place.
const COMMON_JS_NAMES: [(&str, &str); 5] = [
    ("require", "`import`"),
    ("module", "`export`"),
    ("exports", "`export`"),
    ("__dirname", "`import.meta.dirname`"),
    ("__filename", "`import.meta.filename`"),
];

pub fn module_format(
    tree: &SkillTree,
    script: &Script,
    provided: &ProvidedGlobals<'_>,
    findings: &mut Vec<Finding>,
) {
    match format_of(tree, script) {
        Some((Format::CommonJs, reason)) => module_syntax_in_common_js(script, &reason, findings),
        Some((Format::Module, reason)) => common_js_in_module(script, &reason, provided, findings),
        None => {}
    }
}

/// Why Node reads a script in a format.
enum Reason {
    Extension(&'static str),
    PackageType {
        package: String,
        value: &'static str,
    },
    OuterProject,
    ModuleSyntax,
    TopLevelAwait,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extension(extension) => write!(formatter, "its name ends in `.{extension}`"),
            Self::PackageType { package, value } => {
                write!(formatter, "{} has `\"type\": \"{value}\"`", quoted(package))
            }
            Self::OuterProject => formatter.write_str(
                "the `package.json` of the project around the skill has `\"type\": \"module\"`",
            ),
            Self::ModuleSyntax => formatter.write_str("it has `import` or `export`"),
            Self::TopLevelAwait => formatter.write_str("it has `await` at its top level"),
        }
    }
}

/// Decides as Node does. `None` if nothing settles it.
fn format_of(tree: &SkillTree, script: &Script) -> Option<(Format, Reason)> {
    match paths::extension(&script.path) {
        "cjs" => return Some((Format::CommonJs, Reason::Extension("cjs"))),
        "mjs" => return Some((Format::Module, Reason::Extension("mjs"))),
        _ => {}
    }

    if let Some(declared) = format_by_package(tree, &script.path) {
        return Some(declared);
    }
    if script.has_module_syntax() {
        return Some((Format::Module, Reason::ModuleSyntax));
    }
    if script.usage().has_top_level_await {
        return Some((Format::Module, Reason::TopLevelAwait));
    }
    if tree.place.is_in_module_project && nearest_package(tree, &script.path).is_none() {
        return Some((Format::Module, Reason::OuterProject));
    }
    None
}

/// The nearest `package.json` inside the skill.
fn nearest_package(tree: &SkillTree, path: &str) -> Option<String> {
    paths::prefixes(path)
        .rev()
        .map(|prefix| paths::child(paths::parent(prefix), "package.json"))
        .find(|package| tree.has(package))
}

fn format_by_package(tree: &SkillTree, path: &str) -> Option<(Format, Reason)> {
    let package = nearest_package(tree, path)?;
    let format = package_type(tree.text(&package)?)?;

    let value = match format {
        Format::CommonJs => "commonjs",
        Format::Module => "module",
    };
    Some((format, Reason::PackageType { package, value }))
}

fn module_syntax_in_common_js(script: &Script, reason: &Reason, findings: &mut Vec<Finding>) {
    let declaration = script.module.body.iter().find(|item| item.is_module_decl());
    let refused = if declaration.is_some() {
        "`import` and `export`"
    } else if script.usage().has_top_level_await {
        "a top-level `await`"
    } else {
        return;
    };

    let message =
        format!("Node reads this file as CommonJS, since {reason}, and refuses {refused} there.");
    let finding = Finding::new(
        Rule::ModuleFormat,
        &script.path,
        declaration.map(span_of),
        message,
    );
    findings
        .push(finding.help("Give it the ending `.mjs`, or use `require` and `module.exports`."));
}

fn common_js_in_module(
    script: &Script,
    reason: &Reason,
    provided: &ProvidedGlobals<'_>,
    findings: &mut Vec<Finding>,
) {
    for (name, replacement) in COMMON_JS_NAMES {
        if provided.contains(name) {
            continue;
        }
        let Some(first_use) = first_unprotected_use(script, name) else {
            continue;
        };

        let message = format!(
            "Node reads this file as an ES module, since {reason}, and there is no `{name}` in one."
        );
        let help = format!(
            "Use {replacement}, or write the whole file as CommonJS with the ending `.cjs`."
        );
        let span = span_of(&first_use.access.root);

        let mut finding = Finding::new(Rule::ModuleFormat, &script.path, span, message).help(help);
        // A copy of the skill in another place may well run.
        if is_in_function(first_use) || matches!(reason, Reason::OuterProject) {
            finding = finding.severity(Severity::Warning);
        }
        findings.push(finding);
    }
}

/// The first use of the global `name` that is neither caught nor guarded. One that runs as the
/// module loads is preferred, since a function may never be called.
fn first_unprotected_use<'s>(script: &'s Script, name: &str) -> Option<&'s Use> {
    let usage = script.usage();
    let uses = usage.reads.iter().chain(&usage.writes);

    uses.filter(|used| used.access.root.sym == name && script.is_global(&used.access.root))
        .filter(|used| !used.context.is_caught && !used.context.is_guarded)
        .min_by_key(|used| (is_in_function(used), used.span))
}

fn is_in_function(used: &Use) -> bool {
    used.context.owner.is_some()
}
