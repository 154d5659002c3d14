//! The pattern after `@pattern`, as authors write it.

use crate::parse::script::early_errors::pattern_error;

/// A pattern without the quotes or slashes around it and the prose after it. `None` if it has flags that matter.
pub fn written_pattern(line: &str) -> Option<String> {
    fn in_slashes(text: &str) -> Option<(&str, &str)> {
        let (inside, flags) = text.strip_prefix('/')?.rsplit_once('/')?;
        // `/api/` and `/users/\d+/` are as likely the text to find.
        let is_literal = inside.starts_with('^')
            || inside.ends_with('$')
            || inside.contains(['\\', '[']) && !inside.replace("\\/", "").contains('/');
        (is_literal && flags.chars().all(|flag| "dgimsuvy".contains(flag)))
            .then_some((inside, flags))
    }
    fn in_quotes(text: &str) -> Option<&str> {
        ['"', '\'', '`'].into_iter().find_map(|quote| {
            text.strip_prefix(quote)?
                .strip_suffix(quote)
                .filter(|inside| !inside.contains(quote))
        })
    }
    // After a closing `$`, a space could never match.
    let is_whole = |start: &&str| {
        let is_closed = start.ends_with('$')
            && !start.ends_with("\\$")
            && !line[start.len()..].trim_start().starts_with('|');
        (is_closed || in_slashes(start).is_some() || in_quotes(start).is_some())
            && pattern_error(start).is_none()
    };
    const MOST_WORDS: usize = 50;
    let ends = line
        .match_indices(' ')
        .take(MOST_WORDS)
        .map(|(at, _)| at)
        .chain([line.len()]);
    let written = ends
        .map(|at| line[..at].trim_end_matches([',', '.', ';']))
        .find(is_whole)
        .unwrap_or(line);
    let unquoted = match in_quotes(written) {
        // A string doubles each backslash, but a single one is meant as it stands.
        Some(inside) if !written.starts_with('`') => inside.replace("\\\\", "\\"),
        inside => inside.unwrap_or(written).to_owned(),
    };
    match in_slashes(&unquoted) {
        Some((inside, flags)) => (!flags.contains(['i', 'm', 's', 'v'])).then(|| inside.to_owned()),
        None => Some(unquoted),
    }
}

/// Whether a pattern without quotes ends in words that may be about it, as in `[a-z]+ lower case only`.
pub fn may_end_in_prose(line: &str) -> bool {
    let Some((start, rest)) = line.split_once(' ') else {
        return false;
    };
    let is_whole_pattern =
        start.contains(['[', '\\', '+', '*', '{', '(', '|']) && pattern_error(start).is_none();
    let is_prose = rest.contains(char::is_alphabetic)
        && !rest.contains(['\\', '[', '$', '+', '*', '?', '{', '|']);

    is_whole_pattern && is_prose
}
