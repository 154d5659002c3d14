//! How much of a host's room for listing skills a catalog uses.

use std::fmt;

use serde::Serialize;

use super::Entry;
use crate::base::text::estimated_tokens;
use crate::hosts::{Host, Measure};

#[derive(Serialize)]
pub struct Budget {
    pub target: &'static str,
    pub unit: BudgetUnit,
    pub used: u64,
    pub limit: u64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BudgetUnit {
    Skills,
    Characters,
    Tokens,
}

impl fmt::Display for BudgetUnit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Skills => "skills",
            Self::Characters => "characters",
            Self::Tokens => "tokens",
        })
    }
}

/// One budget for each limit that the host puts on its list of skills.
pub fn of_host(host: &Host, entries: &[Entry], context_window: u64) -> Vec<Budget> {
    let mut budgets = Vec::new();

    for (measure, limit) in host.limits.iter() {
        let (unit, limit) = match measure {
            Measure::CatalogSkills => (BudgetUnit::Skills, limit.max),
            Measure::CatalogCharacters => (BudgetUnit::Characters, limit.max),
            Measure::CatalogPercent => (
                BudgetUnit::Tokens,
                context_window.saturating_mul(limit.max) / 100,
            ),
            _ => continue,
        };

        budgets.push(Budget {
            target: host.id,
            unit,
            used: listing_size(host, entries, unit) as u64,
            limit,
        });
    }
    budgets
}

/// The size of all names and descriptions, after the host has cut each description to its limit.
fn listing_size(host: &Host, entries: &[Entry], unit: BudgetUnit) -> usize {
    let max_description = match host.limits.get(Measure::Listing) {
        Some(limit) => limit.max as usize,
        None => usize::MAX,
    };
    let characters = entries.iter().flat_map(|entry| {
        let description = entry.description.chars().take(max_description);
        entry.name.chars().chain(description)
    });

    match unit {
        BudgetUnit::Skills => entries.len(),
        BudgetUnit::Characters => characters.count(),
        BudgetUnit::Tokens => estimated_tokens(characters.map(char::len_utf8).sum()),
    }
}
