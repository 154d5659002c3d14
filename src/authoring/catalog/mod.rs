//! A list of skills with what each costs a model's context.

mod budgets;
mod entry;
mod prompt;
mod similar;

use serde::Serialize;

use self::budgets::Budget;
pub use self::entry::{Entry, Tokens};
use crate::hosts::Host;

/// A WebSkill `SkillCatalog`, with more members.
#[derive(Serialize)]
pub struct Catalog {
    /// The largest first.
    pub entries: Vec<Entry>,
    pub budgets: Vec<Budget>,
    /// The closest first.
    pub similar: Vec<SimilarPair>,
}

/// Two skills whose descriptions are nearly the same.
#[derive(Serialize)]
pub struct SimilarPair {
    /// The roots of the two skills.
    pub skills: [String; 2],
    /// From 0 to 1.
    pub similarity: f64,
}

impl Catalog {
    /// `context_window` is the size of the model's context in tokens.
    pub fn new(mut entries: Vec<Entry>, hosts: &[&'static Host], context_window: u64) -> Self {
        entries.sort_by(|first, second| {
            let largest_first = second.tokens.total().cmp(&first.tokens.total());
            largest_first.then_with(|| first.root.cmp(&second.root))
        });
        entries.dedup_by(|first, second| first.root == second.root);

        let budgets = hosts
            .iter()
            .flat_map(|host| budgets::of_host(host, &entries, context_window))
            .collect();
        let similar = similar_pairs(&entries);

        Self {
            entries,
            budgets,
            similar,
        }
    }

    /// The `<available_skills>` block for a system prompt.
    pub fn prompt(&self) -> String {
        prompt::available_skills(&self.entries)
    }
}

fn similar_pairs(entries: &[Entry]) -> Vec<SimilarPair> {
    let descriptions: Vec<&str> = entries
        .iter()
        .map(|entry| entry.description.as_str())
        .collect();
    let root = |index: usize| entries[index].root.clone();

    similar::pairs(&descriptions)
        .into_iter()
        .map(|pair| SimilarPair {
            skills: [root(pair.earlier), root(pair.later)],
            similarity: pair.similarity,
        })
        .collect()
}
