//! The lines of a comment, and which of them are code.

const BACKTICKS: &str = "```";
const TILDES: &str = "~~~";

/// The lines inside a comment, without the asterisk that starts each.
pub fn lines_without_margin(comment: &str) -> Vec<&str> {
    let inside = match comment.strip_prefix("/*") {
        Some(rest) => rest.strip_suffix("*/").unwrap_or(rest).trim_matches('*'),
        None => comment.trim_start_matches('/'),
    };

    let mut lines = Vec::new();
    for line in inside.lines().flat_map(|line| line.split('\r')) {
        let mut line = line.trim();
        let is_first = lines.is_empty();
        if !is_first && let Some(rest) = line.strip_prefix('*') {
            line = rest.strip_prefix(' ').unwrap_or(rest);
        }
        lines.push(line);
    }
    lines
}

/// For each line, whether it is inside a code fence. A fence that is never closed hides no tags.
pub fn fenced_lines(lines: &[&str]) -> Vec<bool> {
    let mut is_code = vec![false; lines.len()];
    let mut open_fence = None;

    for (index, line) in lines.iter().enumerate() {
        let Some((opening_line, marker)) = open_fence else {
            open_fence = opening_marker(line).map(|marker| (index, marker));
            continue;
        };

        if line.trim_start().starts_with(marker) || line.ends_with(marker) {
            is_code[opening_line + 1..=index].fill(true);
            open_fence = None;
        }
    }
    is_code
}

/// The marker of the fence that a line opens. Backticks may also stand last, after a tag such as `@example`.
fn opening_marker(line: &str) -> Option<&'static str> {
    let first_word = line.split_whitespace().next()?;
    let last_word = line.split_whitespace().next_back()?;

    let has_backticks = first_word.starts_with(BACKTICKS) || last_word.starts_with(BACKTICKS);
    if has_backticks && line.matches(BACKTICKS).count() == 1 {
        return Some(BACKTICKS);
    }
    first_word.starts_with(TILDES).then_some(TILDES)
}
