//! Names that a Python file uses and never binds.

use crate::base::text::{line_at, nearest};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::semantic::python::Module;
use crate::semantic::python::resolve::is_standard_library;
use crate::semantic::python::usage::NameUse;
use crate::skill::programs::{Standing, has_template_gap};

/// Code that also runs on Python 2 or in a notebook uses these behind a test.
#[rustfmt::skip]
const FOREIGN_BUILT_INS: [&str; 10] = [
    "unicode", "basestring", "long", "xrange", "raw_input", "unichr", "reload", "execfile", "get_ipython",
    "display",
];

/// A file with more than this is a fragment, or is run by a program that provides names, such as Ghidra.
const MOST_NAMES: usize = 4;

pub fn unbound_name(module: &Module<'_>, standing: Standing, findings: &mut Vec<Finding>) {
    let usage = module.usage();
    let unbound = usage
        .unbound
        .iter()
        .filter(|used| !is_intended(module, used));
    let foreign_names = unbound
        .clone()
        .filter(|used| likely_import(&used.name).is_none());
    if usage.has_hidden_names || foreign_names.count() > MOST_NAMES {
        return;
    }

    for used in unbound {
        let name = used.name.as_str();
        let message = format!(
            "{} is bound nowhere, so Python raises `NameError` here.",
            quoted(name)
        );
        let mut finding = Finding::new(Rule::UnboundName, module.path(), used.span, message);

        finding = match likely_import(name) {
            Some(statement) => finding.help(format!("Add `{statement}`.")),
            None => finding.suggest(nearest(
                name,
                usage.top_level_names.iter().map(|own| own.as_str()),
            )),
        };
        if standing != Standing::Certain || !is_always_reached(used) {
            finding = finding.severity(Severity::Warning);
        }
        findings.push(finding);
    }
}

fn is_intended(module: &Module<'_>, used: &NameUse) -> bool {
    let is_behind_test =
        used.context.is_conditional && FOREIGN_BUILT_INS.contains(&used.name.as_str());
    let comment = module.file.comment_after(used.span.end).unwrap_or_default();
    let is_silenced = comment.ends_with("noqa")
        || ["F821", "undefined", "name-defined"]
            .iter()
            .any(|code| comment.contains(code));

    // `{{name}}` is a valid set of a set.
    let is_in_template = module.file.text[..used.span.start]
        .trim_end()
        .ends_with("{{")
        && has_template_gap(line_at(module.file.text, used.span.start));

    used.context.catches_name_error || is_behind_test || is_silenced || is_in_template
}

/// From 3.14 on, Python evaluates an annotation only when it is asked for.
fn is_always_reached(used: &NameUse) -> bool {
    let context = used.context;
    !context.is_in_function && !context.is_conditional && !context.is_annotation
}

fn likely_import(name: &str) -> Option<String> {
    match name {
        "Any" | "Callable" | "Dict" | "List" | "Optional" | "Set" | "Tuple" | "Union" => {
            Some(format!("from typing import {name}"))
        }
        "Path" => Some("from pathlib import Path".to_owned()),
        _ if is_standard_library(name) => Some(format!("import {name}")),
        _ => None,
    }
}
