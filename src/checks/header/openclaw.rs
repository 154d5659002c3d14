//! `metadata.openclaw`, whose unmet requirements hide a skill.

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::Outcome;
use crate::parse::yaml::Value;
use crate::skill::{Skill, SkillFile};

const SYSTEMS: [&str; 3] = ["darwin", "linux", "win32"];

pub fn metadata(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, header, .. }) = &skill.file else {
        return;
    };
    let Some(own) = header
        .get("metadata")
        .and_then(|metadata| metadata.get("openclaw"))
    else {
        return;
    };
    let verdict = skill
        .targets
        .judge(|host| (host.id == "openclaw").then_some(Outcome::Misread));
    let mut report = |span, message: String, help: &str| {
        out.push(
            Finding::new(Rule::InvalidValue, path, span, message)
                .help(help)
                .verdict(verdict.clone()),
        )
    };
    for system in own
        .get("os")
        .into_iter()
        .flat_map(|systems| systems.items().iter().chain([systems]))
    {
        if let Some(name) = system.text().filter(|name| !SYSTEMS.contains(name)) {
            report(
                system.span,
                format!(
                    "{} is no system that OpenClaw knows, so it is never met.",
                    quoted(name)
                ),
                "Write `darwin`, `linux` or `win32`.",
            );
        }
    }
    for pair in own
        .get("requires")
        .into_iter()
        .flat_map(|requires| requires.pairs())
        .filter(|pair| matches!(pair.value.value, Value::Map(_)))
    {
        report(
            pair.value.span,
            format!("{} must be a list, not a map.", quoted(&pair.key)),
            "List the names.",
        );
    }
}
