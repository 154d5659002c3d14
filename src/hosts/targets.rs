//! Which hosts judge a skill, and their joint verdict on what a check found.

use std::collections::BTreeMap;

use super::folders::SkillsRoot;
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
    is_nested: bool,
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

/// What one host does with what a check found.
#[derive(Clone, Copy)]
struct Effect {
    host: &'static Host,
    outcome: Outcome,
}

impl Targets {
    /// `named` are the targets that the user asked for, if any.
    pub fn new(named: &[&'static Host], place: &Place) -> Self {
        let mut targets = Self::by_own_folder(named, place);
        if targets.basis == Basis::Named {
            return targets;
        }

        for link in &place.host_links {
            if let Some(owner) = Host::owner_of(link.folder)
                && !targets.has(owner)
            {
                targets.detected(owner, &format!("a link in {} leads to it", link.folder));
            }
        }
        targets
    }

    fn by_own_folder(named: &[&'static Host], place: &Place) -> Self {
        let is_nested = place.nested.is_some();
        if !named.is_empty() {
            let reason = "the targets were named".to_owned();
            return Self {
                hosts: named.to_vec(),
                basis: Basis::Named,
                reason,
                is_nested,
            };
        }

        if let Some(folder) = SkillsRoot::of(place).and_then(|root| root.known_as)
            && let Some(owner) = Host::owner_of(folder)
        {
            let reason = format!("it lies under {folder}");
            return Self {
                hosts: vec![owner],
                basis: Basis::Owned,
                reason,
                is_nested,
            };
        }

        let reason = "no host owns its folder".to_owned();
        Self {
            hosts: vec![Host::spec()],
            basis: Basis::Open,
            reason,
            is_nested,
        }
    }

    /// Adds a format or a host that the files show the skill to be for.
    pub fn detected(&mut self, host: &'static Host, reason: &str) {
        // An OpenTiny skill has no `SKILL.md`, so no other host loads it.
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

    /// Whether a feature of `host` in the skill is meant for that host.
    pub fn may_go_to(&self, host: &Host) -> bool {
        self.basis == Basis::Open || self.has(host)
    }

    pub fn is_named(&self, host: &Host) -> bool {
        self.basis == Basis::Named && self.has(host)
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.hosts.iter().map(|host| host.id).collect()
    }

    /// The verdict on a situation that the host facts describe.
    pub fn on(&self, situation: Situation) -> Verdict {
        self.judge(|host| host.outcome(situation, self.is_named(host)))
    }

    /// The verdict on a situation that is harmless unless a host that minds it is a target.
    pub fn on_targets_alone(&self, situation: Situation) -> Verdict {
        self.judge(|host| {
            if !self.has(host) {
                return None;
            }
            host.outcome(situation, self.is_named(host))
        })
    }

    /// The verdict on something whose outcome on each host is given.
    pub fn judge(&self, outcome_on: impl Fn(&'static Host) -> Option<Outcome>) -> Verdict {
        let mut effects = Vec::new();
        for host in HOSTS {
            if self.is_registered_by(host)
                && let Some(outcome) = outcome_on(host)
            {
                effects.push(Effect { host, outcome });
            }
        }

        let worst = effects
            .iter()
            .filter_map(|&effect| self.severity_of(effect))
            .max();
        if let Some(severity) = worst {
            effects.retain(|&effect| self.severity_of(effect).is_some());
            return verdict(severity, &effects);
        }

        effects.retain(|&effect| self.is_worth_advice(effect));
        if effects.is_empty() {
            return Verdict::default();
        }
        verdict(Severity::Info, &effects)
    }

    /// To a host that does not register a skill inside another, its `SKILL.md` is one more page.
    fn is_registered_by(&self, host: &Host) -> bool {
        !self.is_nested || host.outcome(Situation::NestedSkill, false).is_none()
    }

    /// `None` if the effect does not bear on these targets.
    fn severity_of(&self, Effect { host, outcome }: Effect) -> Option<Severity> {
        if self.has(host) {
            return Some(outcome.severity());
        }

        // A skill that may go anywhere should load on every host that people install skills into.
        if self.basis == Basis::Open && host.local && outcome.severity() == Severity::Error {
            return Some(Severity::Warning);
        }
        None
    }

    /// Whether an effect on a host that is no target is still worth an info finding.
    fn is_worth_advice(&self, Effect { host, outcome }: Effect) -> bool {
        host == Host::spec() || (self.basis == Basis::Open && outcome != Outcome::Unverified)
    }
}

/// Writes a sentence for each outcome: "Codex and Gemini CLI will not load the skill."
fn verdict(severity: Severity, effects: &[Effect]) -> Verdict {
    let mut titles_by_outcome: BTreeMap<Outcome, Vec<&str>> = BTreeMap::new();
    for effect in effects {
        titles_by_outcome
            .entry(effect.outcome)
            .or_default()
            .push(effect.host.title);
    }

    let mut sentences = Vec::new();
    for (outcome, titles) in titles_by_outcome {
        sentences.push(format!(
            "{} {}.",
            text::listed(titles, "and"),
            outcome.predicate()
        ));
    }

    Verdict {
        severity: Some(severity),
        hosts: effects.iter().map(|effect| effect.host.id).collect(),
        consequence: sentences.join(" "),
    }
}
