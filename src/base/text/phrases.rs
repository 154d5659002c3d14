//! The parts that messages share: lists, counts and "did you mean".

/// Joins items as in a sentence: `a, b and c`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();

    match items.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// The candidate that `name` most likely misspells, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Without these bounds, many findings in a large skill would take quadratic time.
    const MOST_CANDIDATES: usize = 200;
    const LONGEST_NAME: usize = 200;

    let name = normalize(name);
    let most_edits = (name.chars().count() / 4).clamp(1, 3);

    let mut close = Vec::new();
    for candidate in candidates.into_iter().take(MOST_CANDIDATES) {
        if candidate.len() > LONGEST_NAME || candidate.len().abs_diff(name.len()) > most_edits * 3 {
            continue;
        }

        // Each letter that the candidate lacks costs an edit, which rules out most without the full comparison.
        let spelling = normalize(candidate);
        let mut lacking = name.chars().filter(|&letter| !spelling.contains(letter));
        if lacking.nth(most_edits).is_some() {
            continue;
        }

        let edits = strsim::osa_distance(&name, &spelling);
        if edits <= most_edits {
            close.push((edits, candidate));
        }
    }

    let (_, closest) = close.into_iter().min()?;
    Some(closest)
}

/// `Allowed_Tools` is as good as `allowed-tools`.
fn normalize(name: &str) -> String {
    name.to_lowercase().replace(['_', ' '], "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_candidate_is_suggested() {
        let keys = ["name", "description", "allowed-tools"];

        assert_eq!(nearest("descripton", keys), Some("description"));
        assert_eq!(nearest("Allowed_Tools", keys), Some("allowed-tools"));
        assert_eq!(nearest("version", keys), None);
    }

    #[test]
    fn lists_read_as_in_a_sentence() {
        assert_eq!(listed(["a"], "or"), "a");
        assert_eq!(listed(["a", "b", "c"], "or"), "a, b or c");
    }
}
