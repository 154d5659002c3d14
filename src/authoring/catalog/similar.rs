//! Finds descriptions that are nearly the same, in time near linear in their number.
//!
//! Each text is a set of terms. The similarity of two is the weight of the terms in both, divided by
//! that of the terms in either (weighted Jaccard). A text is compared with only a few earlier ones.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;


const MIN_SIMILARITY: f64 = 0.65;
/// Near copies share some of their rarest terms, so only this many are looked up.
const RARE_TERMS_TRIED: usize = 8;
const CANDIDATES_PER_TERM: usize = 4;
const MAX_PAIRS_PER_TEXT: usize = 3;

type TermId = usize;

/// Two similar texts, by their indexes.
#[derive(Debug, PartialEq)]
pub struct Pair {
    pub earlier: usize,
    pub later: usize,
    /// From 0 to 1, rounded to three places.
    pub similarity: f64,
}

/// The closest pair comes first.
pub fn pairs(texts: &[&str]) -> Vec<Pair> {
    let index = TermIndex::new(texts);
    let mut last_text_with: FxHashMap<&[TermId], usize> = FxHashMap::default();
    let mut pairs = Vec::new();

    for (text, terms) in index.terms_of_text.iter().enumerate() {
        if terms.is_empty() {
            continue;
        }

        let mut candidates = index.earlier_texts_sharing_rare_terms(text);
        // An exact copy is found even if all of its terms are common.
        if let Some(copy) = last_text_with.insert(terms, text) {
            candidates.insert(copy);
        }
        pairs.extend(closest_pairs(&index, text, candidates));
    }

    pairs.sort_by(closest_first);
    pairs
}

fn closest_pairs(index: &TermIndex, later: usize, candidates: FxHashSet<usize>) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for earlier in candidates {
        let similarity = index.similarity(later, earlier);
        if similarity >= MIN_SIMILARITY {
            pairs.push(Pair {
                earlier,
                later,
                similarity,
            });
        }
    }

    pairs.sort_by(closest_first);
    pairs.truncate(MAX_PAIRS_PER_TEXT);
    pairs
}

fn closest_first(first: &Pair, second: &Pair) -> Ordering {
    let by_similarity = second.similarity.total_cmp(&first.similarity);
    by_similarity
        .then(first.earlier.cmp(&second.earlier))
        .then(first.later.cmp(&second.later))
}

/// Which terms each text has, and which texts each term is in. All lists are sorted.
struct TermIndex {
    terms_of_text: Vec<Vec<TermId>>,
    texts_with_term: Vec<Vec<usize>>,
    term_weights: Vec<f64>,
    /// The sum of the weights of each text's terms.
    text_weights: Vec<f64>,
}

impl TermIndex {
    fn new(texts: &[&str]) -> Self {
        let mut ids = FxHashMap::default();
        let terms_of_text: Vec<Vec<TermId>> =
            texts.iter().map(|text| term_ids(text, &mut ids)).collect();

        let mut texts_with_term = vec![Vec::new(); ids.len()];
        for (text, terms) in terms_of_text.iter().enumerate() {
            for &term in terms {
                texts_with_term[term].push(text);
            }
        }

        let term_weights: Vec<f64> = texts_with_term
            .iter()
            .map(|texts| term_weight(texts.len()))
            .collect();
        let text_weights = terms_of_text
            .iter()
            .map(|terms| terms.iter().map(|&term| term_weights[term]).sum())
            .collect();

        Self {
            terms_of_text,
            texts_with_term,
            term_weights,
            text_weights,
        }
    }

    /// For each of the rarest terms of `text`, the last few texts before it that have the term too.
    fn earlier_texts_sharing_rare_terms(&self, text: usize) -> FxHashSet<usize> {
        let mut text_lists: Vec<&Vec<usize>> = self.terms_of_text[text]
            .iter()
            .map(|&term| &self.texts_with_term[term])
            .filter(|texts| texts.len() > 1)
            .collect();
        text_lists.sort_by_key(|texts| texts.len());

        let mut candidates = FxHashSet::default();
        for texts in text_lists.into_iter().take(RARE_TERMS_TRIED) {
            let earlier = &texts[..texts.partition_point(|&other| other < text)];
            candidates.extend(earlier.iter().rev().take(CANDIDATES_PER_TERM));
        }
        candidates
    }

    fn similarity(&self, first: usize, second: usize) -> f64 {
        let in_both: f64 = self.terms_of_text[first]
            .iter()
            .filter(|term| self.terms_of_text[second].binary_search(term).is_ok())
            .map(|&term| self.term_weights[term])
            .sum();
        let in_either = self.text_weights[first] + self.text_weights[second] - in_both;

        (in_both / in_either * 1000.0).round() / 1000.0
    }
}

/// 1 for a term in one or two texts, and less for a common one, which sets no skill apart.
fn term_weight(text_count: usize) -> f64 {
    let other_texts = (text_count - 1).max(1);
    1.0 / (1.0 + (other_texts as f64).ln())
}

/// The distinct terms of a text, sorted. A new term is added to `ids`.
fn term_ids(text: &str, ids: &mut FxHashMap<String, TermId>) -> Vec<TermId> {
    let normalized = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    };

    let mut found = Vec::new();
    for term in terms(&normalized) {
        let next_id = ids.len();
        found.push(*ids.entry(term.to_owned()).or_insert(next_id));
    }

    found.sort_unstable();
    found.dedup();
    found
}

/// Each word; in scripts that have no spaces, each pair of neighbouring characters.
fn terms(text: &str) -> Vec<&str> {
    let mut terms = Vec::new();

    // One run may mix scripts, as `pdf文件` does.
    for run in text.split(|character: char| !character.is_alphanumeric()) {
        terms.extend(run.split(is_unspaced).filter(|word| !word.is_empty()));

        for unspaced in run.split(|character| !is_unspaced(character)) {
            if !unspaced.is_empty() {
                terms.extend(character_pairs(unspaced));
            }
        }
    }
    terms
}

/// `文件` and `件夹` for `文件夹`. A single character stands for itself.
fn character_pairs(text: &str) -> Vec<&str> {
    if text.chars().count() == 1 {
        return vec![text];
    }

    let mut boundaries: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    boundaries.push(text.len());
    boundaries
        .windows(3)
        .map(|window| &text[window[0]..window[2]])
        .collect()
}

/// Whether a character is of a script in which spaces do not mark the words.
fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{eff}' // Thai and Lao
            | '\u{2e80}'..='\u{9fff}' // Chinese and Japanese
            | '\u{ac00}'..='\u{d7af}' // Korean
            | '\u{20000}'..='\u{3ffff}' // Rare Chinese characters
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unspaced_scripts_are_cut_into_pairs() {
        assert_eq!(
            terms("read pdf文件夹, 岩"),
            ["read", "pdf", "文件", "件夹", "岩"]
        );
    }

    #[test]
    fn only_near_copies_are_paired() {
        let texts = [
            "Sums a column of numbers",
            "Draws maps",
            "sums a column of prices",
        ];

        // Four of the six terms are in both.
        let expected = Pair {
            earlier: 0,
            later: 2,
            similarity: 0.667,
        };
        assert_eq!(pairs(&texts), [expected]);
    }
}
