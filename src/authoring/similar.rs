//! Finds descriptions that are nearly the same, in time near linear in their number.

use rustc_hash::{FxHashMap, FxHashSet};

/// The share of two descriptions, by weight, that they must have in common.
const NEARLY_THE_SAME: f64 = 0.65;
/// Near copies share some of their rarest terms, so only those are looked up.
const TERMS_TRIED: usize = 8;
const PARTNERS_PER_TERM: usize = 4;
const PAIRS_PER_TEXT: usize = 3;

/// Pairs of positions in `texts` with their similarity from 0 to 1, closest first.
pub fn pairs(texts: &[&str]) -> Vec<(usize, usize, f64)> {
    let mut ids: FxHashMap<String, usize> = FxHashMap::default();
    let mut holders: Vec<Vec<usize>> = Vec::new();
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for (position, text) in texts.iter().enumerate() {
        let mut set = Vec::new();
        each_term(text, |term| {
            let next = ids.len();
            set.push(*ids.entry(term.to_owned()).or_insert(next));
        });
        set.sort_unstable();
        set.dedup();
        holders.resize(ids.len(), Vec::new());
        set.iter().for_each(|&term| holders[term].push(position));
        sets.push(set);
    }
    // Wording that many skills share tells a model nothing; what sets one apart weighs most.
    let weights: Vec<f64> = holders
        .iter()
        .map(|holders| 1.0 / (1.0 + ((holders.len() - 1).max(1) as f64).ln()))
        .collect();
    let totals: Vec<f64> = sets
        .iter()
        .map(|set| set.iter().map(|&term| weights[term]).sum())
        .collect();
    let mut same_terms: FxHashMap<&[usize], usize> = FxHashMap::default();
    let mut found = Vec::new();
    for (position, set) in sets.iter().enumerate().filter(|(_, set)| !set.is_empty()) {
        let mut rarest: Vec<&Vec<usize>> = set
            .iter()
            .map(|&term| &holders[term])
            .filter(|holders| holders.len() > 1)
            .collect();
        rarest.sort_by_key(|holders| holders.len());
        let earlier = rarest.into_iter().take(TERMS_TRIED).flat_map(|holders| {
            holders[..holders.partition_point(|&other| other < position)]
                .iter()
                .rev()
                .take(PARTNERS_PER_TERM)
                .copied()
        });
        let similarity = |other: usize| {
            let shared: f64 = set
                .iter()
                .filter(|term| sets[other].binary_search(term).is_ok())
                .map(|&term| weights[term])
                .sum();
            (
                other,
                position,
                (shared / (totals[position] + totals[other] - shared) * 1000.0).round() / 1000.0,
            )
        };
        let candidates: FxHashSet<usize> =
            earlier.chain(same_terms.insert(set, position)).collect();
        let mut close: Vec<(usize, usize, f64)> = candidates
            .into_iter()
            .map(similarity)
            .filter(|pair| pair.2 >= NEARLY_THE_SAME)
            .collect();
        close.sort_by(closest_first);
        found.extend(close.into_iter().take(PAIRS_PER_TEXT));
    }
    found.sort_by(closest_first);
    found
}

fn closest_first(first: &(usize, usize, f64), second: &(usize, usize, f64)) -> std::cmp::Ordering {
    second
        .2
        .total_cmp(&first.2)
        .then((first.0, first.1).cmp(&(second.0, second.1)))
}

/// Each word; in scripts that have no spaces, each pair of characters.
fn each_term(text: &str, mut visit: impl FnMut(&str)) {
    let is_unspaced = |character: char| matches!(character, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}');
    let text = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        crate::base::platform::nfkc(text).to_lowercase()
    };
    for run in text.split(|character: char| !character.is_alphanumeric()) {
        run.split(is_unspaced)
            .filter(|word| !word.is_empty())
            .for_each(&mut visit);
        for stretch in run
            .split(|character| !is_unspaced(character))
            .filter(|stretch| !stretch.is_empty())
        {
            let starts: Vec<usize> = stretch
                .char_indices()
                .map(|(at, _)| at)
                .chain([stretch.len()])
                .collect();
            starts
                .windows(starts.len().min(3))
                .for_each(|window| visit(&stretch[window[0]..window[window.len() - 1]]));
        }
    }
}
