//! Whether the header could be read as YAML.

use crate::base::text::Span;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::skill::Skill;

pub fn limit_exceeded(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let Some(limit) = &file.header.past_limit else {
        return;
    };

    let span = Span::at(limit.offset(), 0);
    let message = format!("The header was not checked: {limit}.");
    findings.push(Finding::new(Rule::LimitExceeded, file.path, span, message));
}

pub fn invalid_yaml(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for fault in &file.header.yaml_faults {
        let message = fault.kind.to_string();
        findings.push(
            Finding::new(Rule::InvalidYaml, file.path, fault.span, message)
                .help(fault.kind.help())
                .fix(fault.fix.clone())
                .verdict(skill.targets.on(fault.situation)),
        );
    }
}
