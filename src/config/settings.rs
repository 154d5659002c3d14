//! The config file and the command line together, as the engine reads them.

use super::Config;
use crate::base::text::Unit;
use crate::findings::Severity;
use crate::findings::rules::Rule;
use crate::hosts::{HOST_IDS, Host};
use crate::tree::Place;

/// Everything besides a skill's files that decides its findings.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub config: Config,
    /// From the command line, so they win over the config's.
    pub targets: Vec<&'static Host>,
    /// If not empty, the only rules reported.
    pub select: Vec<Rule>,
    pub ignore: Vec<Rule>,
    /// What columns count.
    pub columns: Unit,
}

impl Settings {
    /// The targets that the user asked for, in the order in which messages name hosts.
    pub fn named_targets(&self, place: &Place) -> Vec<&'static Host> {
        let mut targets = if self.targets.is_empty() {
            self.config.targets(place)
        } else {
            self.targets.clone()
        };

        targets.sort_by_key(|host| HOST_IDS.iter().position(|&id| id == host.id));
        targets.dedup();
        targets
    }

    pub fn is_selected(&self, rule: Rule) -> bool {
        if self.ignore.contains(&rule) {
            return false;
        }
        self.select.is_empty() || self.select.contains(&rule)
    }

    /// The severity at which to report a finding that a check gave the severity `found`. `None` turns it off.
    pub fn severity(
        &self,
        rule: Rule,
        found: Severity,
        place: &Place,
        path: &str,
    ) -> Option<Severity> {
        if !self.is_selected(rule) {
            return None;
        }
        let Some(level) = self.config.level(rule, place, path) else {
            return Some(found);
        };

        let configured = level.severity();
        if rule.guards_safety() {
            return configured.max(Some(found));
        }
        // `--select` wins over a config that turns the rule off.
        if configured.is_none() && self.select.contains(&rule) {
            return Some(found);
        }
        configured
    }
}
