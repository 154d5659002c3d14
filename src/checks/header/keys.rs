//! Header keys that a host does not know, or does not act on.

use super::loose_boolean;
use crate::base::text::nearest;
use crate::checks::files::forbids_implicit_invocation;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::{HOSTS, Host, Outcome, Situation};
use crate::parse::header::Header;
use crate::parse::yaml::Pair;
use crate::skill::{Skill, SkillFile};

/// MCP keeps the keys of `metadata` that start with this for itself.
const MCP_PREFIX: &str = "io.modelcontextprotocol/";

pub fn unknown_key(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for field in fields_outside_spec(&file.header) {
        if let Some(finding) = key_outside_spec(skill, file, field) {
            findings.push(finding);
        }
    }

    for field in file.header.metadata() {
        if field.key.starts_with(MCP_PREFIX) {
            let message = format!("MCP reserves the key {}.", quoted(&field.key));
            let verdict = skill.targets.on(Situation::ReservedMetadataKey);
            findings.push(
                Finding::new(Rule::UnknownKey, file.path, field.key_span, message)
                    .help("Use a prefix of your own.")
                    .verdict(verdict.unless_harmless()),
            );
        }
    }
}

/// A switch that is turned on, but has no effect on some target.
pub fn ignored_key(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for field in fields_outside_spec(&file.header) {
        let key = field.key.as_str();
        if loose_boolean(&field.value) != Some(true) || !is_read_by_some_host(key) {
            continue;
        }

        let advice: Vec<&str> = HOSTS
            .iter()
            .filter_map(|host| advice_if_ignored(skill, host, key))
            .collect();
        let verdict = skill
            .targets
            .judge(|host| advice_if_ignored(skill, host, key).map(|_| Outcome::Ignored));

        let message = format!("{} does not work on every target.", quoted(key));
        findings.push(
            Finding::new(Rule::IgnoredKey, file.path, field.key_span, message)
                .help(advice.join(" "))
                .verdict(verdict),
        );
    }
}

fn fields_outside_spec(header: &Header) -> impl Iterator<Item = &Pair> {
    let fields = header.fields.iter();
    fields.filter(|field| !Host::spec().keys.has(field.key.as_str()))
}

fn is_read_by_some_host(key: &str) -> bool {
    HOSTS.iter().any(|host| host.keys.has(key))
}

fn key_outside_spec(skill: &Skill<'_>, file: &SkillFile<'_>, field: &Pair) -> Option<Finding> {
    let shown = quoted(&field.key);
    let verdict = skill.targets.on(Situation::ExtraKey).unless_harmless();
    let finding = |message: String| {
        Finding::new(Rule::UnknownKey, file.path, field.key_span, message)
            .help("Move it under `metadata`, as a string.")
    };

    let is_read = is_read_by_some_host(&field.key);
    let Some(meant) = meant_key(skill, &file.header, &field.key) else {
        if is_read {
            let message = format!("{shown} is not one of the specification's six keys.");
            return Some(finding(message).verdict(verdict));
        }
        let message = format!("No known host reads {shown}.");
        return Some(finding(message).verdict(verdict.at_least(Severity::Info)));
    };

    // `missing-name` and `missing-description` point at this key already.
    if matches!(meant, "name" | "description") && file.header.has_all_keys() {
        return None;
    }

    let reader = if is_read { "target" } else { "host" };
    Some(
        finding(format!("No {reader} reads {shown}."))
            .suggest(Some(meant))
            .fix(Fix::guessed("Correct the key", field.key_span, meant))
            .verdict(verdict.at_least(Severity::Warning)),
    )
}

/// The key that `written` misspells, if it has an effect and the header lacks it.
fn meant_key(skill: &Skill<'_>, header: &Header, written: &str) -> Option<&'static str> {
    // The keys of other hosts are often plain words, which authors use for ends of their own.
    let is_likely_reader = |host: &Host| {
        skill.targets.has(host) || host == Host::spec() || host == Host::claude_code()
    };
    let bare = |key: &str| key.replace(['-', '_'], "").to_lowercase();

    let mut candidates = Vec::new();
    for host in HOSTS
        .iter()
        .filter(|host| host.local || *host == Host::spec())
    {
        for known in host.keys.keys() {
            if is_likely_reader(host) {
                if known == written {
                    return None;
                }
                if may_be_misspelt_as(known, written) {
                    candidates.push(known);
                }
            } else if known != written
                && known.len().abs_diff(written.len()) <= 1
                && bare(known) == bare(written)
            {
                candidates.push(known);
            }
        }
    }

    let meant = nearest(written, candidates)?;
    header.get(meant).is_none().then_some(meant)
}

fn may_be_misspelt_as(known: &str, written: &str) -> bool {
    if known == "name" || known.eq_ignore_ascii_case(written) {
        return true;
    }

    // Short keys are too like other words: `mode` is no misspelt `model`.
    let is_long = known.len() > 6;
    let has_similar_length = known.len().abs_diff(written.len()) <= 3;
    // `description_zh` is a key of its own.
    let is_extended = written.starts_with(known);

    is_long && has_similar_length && !is_extended
}

/// What to do instead, if `host` is a target and ignores `key`.
fn advice_if_ignored(skill: &Skill<'_>, host: &Host, key: &str) -> Option<&'static str> {
    if !skill.targets.has(host) {
        return None;
    }
    let advice = host.ignores.get(key)?;

    // The skill has followed the advice already, in `agents/openai.yaml`.
    if host == Host::codex() && forbids_implicit_invocation(skill) {
        return None;
    }
    Some(advice)
}
