//! Which hosts judge a skill, and their joint verdict on what a check found.

use std::collections::BTreeMap;

use super::{HOSTS, Host, Outcome, Situation};
use crate::base::text;
use crate::findings::{Severity, Verdict};
use crate::tree::Place;

#[derive(Clone, Debug)]
pub struct Targets {
    pub hosts: Vec<&'static Host>,
    pub basis: Basis,
    /// Why these, for the report.
    pub reason: String,
    nested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The user named the targets.
    Named,
    /// The skill lies in one host's own folder.
    Owned,
    /// The skill may go to any host.
    Open,
}

/// The folder of skills that a skill lies in, such as `.claude/skills` or a plain `skills`.
#[derive(Clone, Copy, Debug)]
pub struct SkillsRoot<'a> {
    pub absolute: &'a str,
    /// As hosts list it, where any does.
    pub known_as: Option<&'static str>,
    /// 1 for a skill directly inside it.
    pub depth: usize,
}

impl<'a> SkillsRoot<'a> {
    pub fn of(place: &'a Place) -> Option<Self> {
        let path = place.absolute.as_deref()?;
        let end = path.rfind("/skills/")? + "/skills".len();
        let absolute = &path[..end];
        let mut known = HOSTS.iter().flat_map(|host| host.reads).copied();
        let known_as = known.find(|folder| {
            absolute
                .strip_suffix(folder)
                .is_some_and(|above| above.ends_with('/'))
        });
        Some(Self {
            absolute,
            known_as,
            depth: path[end..].matches('/').count(),
        })
    }
}

impl Targets {
    pub fn new(named: &[&'static Host], place: &Place) -> Self {
        let folder = SkillsRoot::of(place).and_then(|root| root.known_as);
        let owner = folder.and_then(|folder| {
            Some((
                folder,
                HOSTS.iter().find(|host| host.owns.contains(&folder))?,
            ))
        });
        let (hosts, basis, reason) = match owner {
            _ if !named.is_empty() => (
                named.to_vec(),
                Basis::Named,
                "the targets were named".to_owned(),
            ),
            Some((folder, host)) => (vec![host], Basis::Owned, format!("it lies under {folder}")),
            None => (
                vec![Host::spec()],
                Basis::Open,
                "no host owns its folder".to_owned(),
            ),
        };
        Self {
            hosts,
            basis,
            reason,
            nested: place.nested.is_some(),
        }
    }

    /// Adds a format that the skill's files show it to have.
    pub fn detected(&mut self, host: &'static Host, reason: &str) {
        if host == Host::opentiny() {
            self.hosts.clear();
            self.reason = reason.to_owned();
        } else {
            self.reason = format!("{}; {reason}", self.reason);
        }
        self.hosts.push(host);
    }

    pub fn has(&self, host: &Host) -> bool {
        self.hosts.contains(&host)
    }

    pub fn is_named(&self, host: &Host) -> bool {
        self.basis == Basis::Named && self.has(host)
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.hosts.iter().map(|host| host.id).collect()
    }

    pub fn on(&self, situation: Situation) -> Verdict {
        self.judge(|host| host.outcome(situation, self.is_named(host)))
    }

    /// The verdict on something whose outcome on each host is given.
    pub fn judge(&self, outcome_on: impl Fn(&'static Host) -> Option<Outcome>) -> Verdict {
        // To a host that does not register a skill inside another, its SKILL.md is one more page.
        let registers =
            |host: &&Host| !self.nested || host.outcome(Situation::NestedSkill, false).is_none();
        let all: Vec<(&Host, Outcome)> = HOSTS
            .iter()
            .filter(registers)
            .filter_map(|host| Some((host, outcome_on(host)?)))
            .collect();
        let weight = |&(host, outcome): &(&Host, Outcome)| match outcome.severity() {
            severity if self.has(host) => Some(severity),
            Severity::Error if self.basis == Basis::Open && host.local => Some(Severity::Warning),
            _ => None,
        };
        if let Some(severity) = all.iter().filter_map(weight).max() {
            return verdict(
                severity,
                all.iter().filter(|effect| weight(effect).is_some()),
            );
        }
        let breaches = |&&(host, _): &&(&Host, Outcome)| host == Host::spec();
        let elsewhere = |effect: &&(&Host, Outcome)| {
            breaches(effect) || self.basis == Basis::Open && effect.1 != Outcome::Unverified
        };
        if all.iter().any(|effect| elsewhere(&effect)) {
            verdict(Severity::Info, all.iter().filter(elsewhere))
        } else {
            Verdict::default()
        }
    }
}

fn verdict<'a>(
    severity: Severity,
    effects: impl Iterator<Item = &'a (&'static Host, Outcome)> + Clone,
) -> Verdict {
    let mut by_outcome: BTreeMap<Outcome, Vec<&str>> = BTreeMap::new();
    for (host, outcome) in effects.clone() {
        by_outcome.entry(*outcome).or_default().push(host.title);
    }
    let sentences: Vec<String> = by_outcome
        .iter()
        .map(|(outcome, hosts)| format!("{} {}.", text::listed(hosts, "and"), outcome.predicate()))
        .collect();
    Verdict {
        severity: Some(severity),
        hosts: effects.map(|(host, _)| host.id).collect(),
        consequence: sentences.join(" "),
    }
}
