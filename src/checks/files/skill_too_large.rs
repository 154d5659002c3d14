//! Skills with more files or bytes than a host takes.

use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::hosts::{Host, Limit, Measure};
use crate::skill::Skill;
use crate::tree::Lookup;

pub fn skill_too_large(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let mut check = |measure: Measure, path: &str, amount: u64| {
        if let Some(finding) = size_finding(skill, measure, path, amount) {
            findings.push(finding);
        }
    };

    check(Measure::SkillFileBytes, file.path, file.text.len() as u64);

    // Working out what is published takes time, and only a host that takes a bundle limits it.
    let hosts = &skill.targets.hosts;
    if !hosts.iter().any(|host| host.limits.has(Measure::Files)) {
        return;
    }

    let sizes = published_sizes(skill);
    let total = sizes.iter().map(|(_, size)| size).sum();
    check(Measure::Files, file.path, sizes.len() as u64);
    check(Measure::TotalBytes, file.path, total);
    for (path, size) in sizes {
        check(Measure::FileBytes, path, size);
    }
}

/// The finding for a size that some host does not take.
pub fn size_finding(
    skill: &Skill<'_>,
    measure: Measure,
    path: &str,
    amount: u64,
) -> Option<Finding> {
    let verdict = skill
        .targets
        .judge(|host| exceeded_limit(host, measure, amount).map(|limit| limit.past));

    let hosts = verdict.hosts.iter().filter_map(|id| Host::named(id).ok());
    let limits = hosts.filter_map(|host| exceeded_limit(host, measure, amount));
    let lowest = limits.map(|limit| limit.max).min()?;

    let message = match measure {
        Measure::Files => format!("The skill has {amount} files; the limit is {lowest}."),
        Measure::TotalBytes => format!("The skill has {amount} bytes; the limit is {lowest}."),
        _ => format!("The file has {amount} bytes; the limit is {lowest}."),
    };
    let help = match measure {
        Measure::SkillFileBytes => "Move detail into pages under `references/`.",
        _ => "List what the skill does not need in `.skillignore`.",
    };
    Some(
        Finding::new(Rule::SkillTooLarge, path, None, message)
            .help(help)
            .verdict(verdict),
    )
}

fn exceeded_limit(host: &Host, measure: Measure, amount: u64) -> Option<&'static Limit> {
    host.limits.get(measure).filter(|limit| amount > limit.max)
}

/// The path and size of each file of a bundle. A symlink counts as the file that it leads to.
fn published_sizes<'a>(skill: &Skill<'a>) -> Vec<(&'a str, u64)> {
    let mut sizes = Vec::new();
    for (path, _) in skill.tree.entries() {
        if let Lookup::File(_, file) = skill.tree.lookup(path)
            && skill.publishes(path)
        {
            sizes.push((path, file.size));
        }
    }
    sizes
}
