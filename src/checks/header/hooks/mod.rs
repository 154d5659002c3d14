//! The `hooks` of a header, as Claude Code reads them.

mod commands;

pub use self::commands::hook_command;
use crate::base::text::{Span, listed, nearest};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, Verdict, quoted};
use crate::hosts::Host;
use crate::parse::yaml::{Kind, Node, Pair};
use crate::skill::Skill;

/// A fault under one of these, which can block a tool, makes Claude Code distrust the whole header.
const GUARDING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// Each type of hook, with the key that says what it does.
const HOOK_TYPES: [(&str, &str); 5] = [
    ("command", "command"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
    ("http", "url"),
    ("mcp_tool", "tool"),
];

const HELP: &str = "Give each event a list of entries such as \
                    `{ matcher: Bash, hooks: [{ type: command, command: … }] }`.";

struct Fault {
    span: Span,
    message: String,
}

/// What a fault costs.
#[derive(Clone, Copy)]
enum Loss {
    OneHook,
    HooksAndGrants,
}

pub fn invalid_hook(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some((path, hooks)) = hooks_of(skill) else {
        return;
    };
    let report = |fault: Fault, loss: Loss| {
        Finding::new(Rule::InvalidHook, path, fault.span, fault.message)
            .help(HELP)
            .verdict(verdict(skill, loss))
    };

    if !hooks.is_map() {
        let fault = Fault::of_type(hooks, "`hooks`", "a map of events");
        findings.push(report(fault, Loss::HooksAndGrants));
    }

    let events = Host::claude_code().hook_events;
    for Pair {
        key,
        key_span,
        value,
    } in hooks.pairs()
    {
        if !events.contains(&key.as_str()) {
            let meant = nearest(key, events.iter().copied());
            let fault = Fault {
                span: *key_span,
                message: format!("No event is named {}.", quoted(key)),
            };
            let fix = meant.map(|event| Fix::guessed("Correct the event", *key_span, event));
            findings.push(report(fault, Loss::OneHook).suggest(meant).fix(fix));
        } else if let Err(fault) = check_event(value) {
            let loss = if GUARDING_EVENTS.contains(&key.as_str()) {
                Loss::HooksAndGrants
            } else {
                Loss::OneHook
            };
            findings.push(report(fault, loss));
        }
    }
}

/// The path of `SKILL.md` and its `hooks`, if Claude Code may read them.
fn hooks_of<'s>(skill: &'s Skill<'_>) -> Option<(&'s str, &'s Node)> {
    let file = skill.file.as_ref()?;
    let hooks = file.header.get("hooks")?;

    let is_empty = hooks.is(Kind::Null) || (hooks.is_list() && hooks.items().is_empty());
    if is_empty || hooks.is_broken() || !skill.targets.may_go_to(Host::claude_code()) {
        return None;
    }
    Some((file.path, hooks))
}

fn verdict(skill: &Skill<'_>, loss: Loss) -> Verdict {
    let host = Host::claude_code();
    let (severity, lost) = match loss {
        Loss::HooksAndGrants if skill.targets.has(host) => {
            (Severity::Error, "every hook, and `allowed-tools` too")
        }
        Loss::HooksAndGrants => (Severity::Warning, "every hook, and `allowed-tools` too"),
        Loss::OneHook => (Severity::Warning, "this hook"),
    };

    Verdict {
        severity: Some(severity),
        hosts: vec![host.id],
        consequence: format!("{} will drop {lost}.", host.title),
    }
}

fn check_event(entries: &Node) -> Result<(), Fault> {
    if !entries.is_list() && !entries.is(Kind::Null) {
        return Err(Fault::of_type(entries, "An event in `hooks`", "a list"));
    }

    for entry in entries.items() {
        if let Some(matcher) = entry.get("matcher")
            && matcher.scalar().is_none()
        {
            return Err(Fault::of_type(matcher, "`matcher`", "a string"));
        }

        let hooks = required(entry, "hooks", "This entry")?;
        if !hooks.is_list() {
            return Err(Fault::of_type(hooks, "The `hooks` of an entry", "a list"));
        }
        for hook in hooks.items() {
            check_hook(hook)?;
        }
    }
    Ok(())
}

fn check_hook(hook: &Node) -> Result<(), Fault> {
    let kind = required(hook, "type", "This hook")?;
    let Some((_, key)) = HOOK_TYPES
        .iter()
        .find(|(name, _)| kind.text() == Some(name))
    else {
        let names = listed(HOOK_TYPES.map(|(name, _)| format!("`{name}`")), "or");
        return Err(Fault {
            span: kind.span,
            message: format!("The `type` of a hook must be {names}."),
        });
    };

    let action = required(hook, key, "This hook")?;
    if !action.is(Kind::String) {
        return Err(Fault::of_type(action, &format!("`{key}`"), "a string"));
    }
    match hook.get("timeout") {
        Some(timeout) if !timeout.is(Kind::Number) => {
            Err(Fault::of_type(timeout, "`timeout`", "a number"))
        }
        _ => Ok(()),
    }
}

fn required<'n>(map: &'n Node, key: &str, subject: &str) -> Result<&'n Node, Fault> {
    map.get(key).ok_or_else(|| Fault {
        span: map.pairs().first().map_or(map.span, |pair| pair.key_span),
        message: format!("{subject} needs the key `{key}`."),
    })
}

impl Fault {
    fn of_type(value: &Node, subject: &str, wanted: &str) -> Self {
        Self {
            span: value.span,
            message: format!(
                "{subject} must be {wanted}, but it is {}.",
                value.kind_name()
            ),
        }
    }
}
