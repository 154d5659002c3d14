//! Narrows many patterns down to the few that may match a path, by the plain text that a match must hold.

use std::cmp::Reverse;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Sieve {
    /// Finds the one piece of plain text that was chosen of each pattern.
    pieces: NFA,
    ids_by_piece: Vec<Vec<usize>>,
    /// Those such as `*`.
    without_text: Vec<usize>,
}

impl Sieve {
    /// Takes patterns in git's syntax, each with an id that others may share.
    pub fn new<'a>(patterns: impl Iterator<Item = (usize, &'a [u8])>) -> Self {
        let patterns: Vec<_> = patterns.collect();

        let mut uses: FxHashMap<&[u8], usize> = FxHashMap::default();
        for piece in patterns.iter().flat_map(|(_, text)| plain_pieces(text)) {
            *uses.entry(piece).or_default() += 1;
        }

        let mut ids_by_piece: IndexMap<Vec<u8>, Vec<usize>> = IndexMap::new();
        let mut without_text = Vec::new();
        for (id, text) in patterns {
            let rarest = plain_pieces(text).min_by_key(|piece| (uses[piece], Reverse(piece.len())));
            match rarest {
                Some(piece) => ids_by_piece
                    .entry(piece.to_ascii_lowercase())
                    .or_default()
                    .push(id),
                None => without_text.push(id),
            }
        }

        // These settings are the quickest to build, and most lists are asked about few paths.
        let pieces = NFA::builder()
            .prefilter(false)
            .dense_depth(1)
            .build(ids_by_piece.keys())
            .expect("patterns that fit in memory fit the automaton");
        Self {
            pieces,
            ids_by_piece: ids_by_piece.into_values().collect(),
            without_text,
        }
    }

    /// The ids of the patterns that may match `path` or a folder above it, in any letter case. The highest is first.
    pub fn candidates(&self, path: &str) -> Vec<usize> {
        let path = path.to_ascii_lowercase();
        let found = self
            .pieces
            .try_find_overlapping_iter(path.as_str().into())
            .expect("an unanchored search cannot fail");

        let mut ids = self.without_text.clone();
        for piece in found {
            ids.extend(&self.ids_by_piece[piece.pattern()]);
        }
        ids.sort_unstable_by_key(|&id| Reverse(id));
        ids.dedup();
        ids
    }
}

/// The text between wildcards and slashes. All from the first class or escape to the last is passed over.
fn plain_pieces(pattern: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut parts = pattern.split(|byte| b"[]\\".contains(byte));
    let ends = [parts.next(), parts.next_back()];

    ends.into_iter()
        .flatten()
        .flat_map(|part| part.split(|byte| b"*?/".contains(byte)))
        .filter(|piece| !piece.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_patterns_whose_rarest_text_is_in_the_path_remain() {
        let patterns = ["skills/one/*.log", "skills/two/*.log", "[Bb]in", "*"];
        let sieve = Sieve::new(patterns.iter().map(|text| text.as_bytes()).enumerate());

        assert_eq!(sieve.candidates("skills/TWO/a.log"), [3, 1]);
        assert_eq!(sieve.candidates("Bin/a.log"), [3, 2]);
    }
}
