//! The lines of a file as spans. A line ends in LF, CRLF or a lone CR.

use std::iter;

use crate::base::text::Span;

/// The span of each line from `start` on, without its line end.
pub fn lines(text: &str, start: usize) -> impl Iterator<Item = Span> {
    iter::successors(line_at(text, start), move |&line| {
        line_at(text, next_line_start(text, line))
    })
}

fn line_at(text: &str, start: usize) -> Option<Span> {
    if start >= text.len() {
        return None;
    }
    let rest = &text.as_bytes()[start..];
    let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    Some(Span::at(start, length))
}

/// Where the line after `line` starts, or else the end of the text.
pub fn next_line_start(text: &str, line: Span) -> usize {
    let is_crlf = text[line.end..].starts_with("\r\n");
    let line_end_length = if is_crlf { 2 } else { 1 };
    text.len().min(line.end + line_end_length)
}

/// How many spaces and tabs `line` starts with.
pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_ends_one_line() {
        let text = "skipped a\r\n\nb\rc\n";
        let found: Vec<&str> = lines(text, 8).map(|line| &text[line.range()]).collect();
        assert_eq!(found, ["a", "", "b", "c"]);
    }
}
