//! Entries of `allowed-tools` and `disallowed-tools` that name no tool.

use crate::base::text::{Span, nearest};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, Verdict, quoted};
use crate::hosts::Host;
use crate::parse::header::names_in;
use crate::parse::yaml::Node;
use crate::skill::{Skill, SkillFile};

pub fn unknown_grant(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    // The list of a WebSkill names its own tools, and `unknown-tool` checks those.
    if !skill.targets.may_go_to(Host::claude_code()) || skill.is_webskill() {
        return;
    }

    for (key, effect) in [("allowed-tools", "grants"), ("disallowed-tools", "bans")] {
        let Some(value) = file.header.get(key) else {
            continue;
        };
        let names = names_in(value);
        let is_for_claude_code = skill.targets.has(Host::claude_code())
            || names.iter().any(|(_, entry)| is_tool(tool_of(entry)));

        for (node, entry) in names {
            let name = tool_of(entry);
            if is_for_claude_code && !is_tool(name) && !is_of_other_kind(name) {
                findings.push(report(file, node, name, effect));
            }
        }
    }
}

/// The `Bash` of `Bash(git log *)`.
fn tool_of(entry: &str) -> &str {
    entry.split('(').next().unwrap_or_default()
}

fn is_tool(name: &str) -> bool {
    Host::claude_code().tools.contains(&name)
}

/// A tool of an MCP server, a pattern, or the rest of a sentence.
fn is_of_other_kind(name: &str) -> bool {
    name.starts_with("mcp__") || !name.starts_with(char::is_alphabetic) || name.contains('*')
}

fn report(file: &SkillFile<'_>, node: &Node, name: &str, effect: &str) -> Finding {
    let host = Host::claude_code();
    let meant = nearest(name, host.tools.iter().copied());
    let span = span_of(file, node, name);

    // A name such as `read_file` may be meant for another host.
    let has_form_of_tool =
        name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
    let severity = if meant.is_some() || has_form_of_tool {
        Severity::Warning
    } else {
        Severity::Info
    };

    let message = format!(
        "{} has no tool named {}, so this entry {effect} nothing there.",
        host.title,
        quoted(name)
    );
    let mut finding = Finding::new(Rule::UnknownGrant, file.path, span, message)
        .help("A program is `Bash(name *)`, and a tool of an MCP server `mcp__server__tool`.")
        .suggest(meant);
    if let Some(meant) = meant
        && &file.text[span.range()] == name
    {
        finding = finding.fix(Fix::guessed("Correct the name", span, meant));
    }

    finding.verdict(Verdict {
        severity: Some(severity),
        hosts: vec![host.id],
        consequence: String::new(),
    })
}

/// `name` is a part of the text of `node`, in which it may stand more than once.
fn span_of(file: &SkillFile<'_>, node: &Node, name: &str) -> Span {
    let value = node.text().unwrap_or_default();
    let earlier = value[..Span::of_slice(value, name).start]
        .matches(name)
        .count();

    match file.text[node.span.range()]
        .match_indices(name)
        .nth(earlier)
    {
        Some((offset, _)) => Span::at(node.span.start + offset, name.len()),
        None => node.span,
    }
}
