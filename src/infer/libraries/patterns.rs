//! Rewrites a regular expression as a `pattern`, which has no flags and is read in Unicode mode.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::LazyLock;

/// The characters that Unicode mode lets a backslash escape.
const SYNTAX: &str = r"^$\.*+?()[]{}|/";

/// Bounds the work of ignoring case in one pattern. All the letters of Unicode fit in it several times.
const MOST_LETTERS: usize = 10_000;

/// Each letter that has another case, with that case, in order. Only a range beyond ASCII needs it.
static CASED_LETTERS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let letters = '\0'..='\u{1ffff}';
    letters
        .filter_map(|letter| Some((letter, other_case(letter)?)))
        .collect()
});

/// A pattern that matches exactly `text`.
pub fn escaped(text: &str) -> String {
    let mut pattern = String::new();
    for character in text.chars() {
        if character != '/' && SYNTAX.contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

/// A pattern that matches what `/source/flags` does. `None` if the flags cannot be written out.
pub fn without_flags(source: &str, flags: &str) -> Option<String> {
    if flags.contains('v') {
        return None;
    }

    let mut rewriter = Rewriter {
        rest: source.chars().peekable(),
        pattern: String::new(),
        flags,
        letters_left: MOST_LETTERS,
    };
    while let Some(character) = rewriter.rest.next() {
        rewriter.term(character)?;
    }

    if flags.contains('y') {
        return Some(format!("^(?:{})", rewriter.pattern));
    }
    Some(rewriter.pattern)
}

struct Rewriter<'s> {
    rest: Peekable<Chars<'s>>,
    pattern: String,
    flags: &'s str,
    letters_left: usize,
}

/// A character, or an escape such as `\d`.
struct Atom {
    text: String,
    /// `None` unless it is one known character.
    character: Option<char>,
}

impl Rewriter<'_> {
    fn term(&mut self, first: char) -> Option<()> {
        match first {
            '[' => self.class()?,
            '.' if self.flags.contains('s') => self.pattern.push_str(r"[\s\S]"),
            '^' if self.flags.contains('m') => self.pattern.push_str(r"(?<![^\n\r\u2028\u2029])"),
            '$' if self.flags.contains('m') => self.pattern.push_str(r"(?![^\n\r\u2028\u2029])"),
            '(' => self.group_start(),
            '{' => self.brace(),
            '}' | ']' => self.pattern.extend(['\\', first]),
            _ => {
                let atom = self.atom(first)?;
                let others = self.other_cases(&atom, &atom)?;
                if others.is_empty() {
                    self.pattern.push_str(&atom.text);
                } else {
                    self.pattern.push_str(&format!("[{}{others}]", atom.text));
                }
            }
        }
        Some(())
    }

    /// Copies the name of a group, whose letters are not matched.
    fn group_start(&mut self) {
        self.pattern.push('(');

        let mut ahead = self.rest.clone();
        let is_named = ahead.next() == Some('?')
            && ahead.next() == Some('<')
            && !matches!(ahead.next(), Some('=' | '!'));
        if is_named {
            let name = self.take_through('>');
            self.pattern.push_str(&name);
        }
    }

    /// A brace that starts no quantifier is itself.
    fn brace(&mut self) {
        let mut ahead = self.rest.clone();
        let is_quantifier = ahead.next().is_some_and(|first| first.is_ascii_digit())
            && ahead.find(|next| !next.is_ascii_digit() && *next != ',') == Some('}');

        if is_quantifier {
            let bounds = self.take_through('}');
            self.pattern.push_str(&format!("{{{bounds}"));
        } else {
            self.pattern.push_str(r"\{");
        }
    }

    fn class(&mut self) -> Option<()> {
        self.pattern.push('[');
        self.pattern.extend(self.rest.next_if_eq(&'^'));

        while self.rest.next_if_eq(&']').is_none() {
            let from = self.class_atom()?;
            self.pattern.push_str(&from.text);

            let mut ahead = self.rest.clone();
            if ahead.next() != Some('-') || ahead.next() == Some(']') {
                let others = self.other_cases(&from, &from)?;
                self.pattern.push_str(&others);
                continue;
            }

            self.rest.next();
            let to = self.class_atom()?;
            let others = if from.character.is_some() && to.character.is_some() {
                self.pattern.push('-');
                self.other_cases(&from, &to)?
            } else {
                // `[\w-.]` has no range.
                self.pattern.push_str(r"\-");
                self.other_cases(&from, &from)? + &self.other_cases(&to, &to)?
            };
            self.pattern.push_str(&to.text);
            self.pattern.push_str(&others);
        }
        self.pattern.push(']');
        Some(())
    }

    fn class_atom(&mut self) -> Option<Atom> {
        let first = self.rest.next()?;
        let mut atom = self.atom(first)?;

        // A hyphen stays bare only at the end, where the letters that are added cannot make a range of it.
        let is_bare =
            first == '-' && self.rest.peek() == Some(&']') && !self.pattern.ends_with('-');
        if atom.character == Some('-') && !is_bare {
            atom.text = r"\-".to_owned();
        }
        Some(atom)
    }

    fn atom(&mut self, first: char) -> Option<Atom> {
        if first != '\\' {
            return Some(Atom::of(first));
        }

        let letter = self.rest.next()?;
        let is_unicode = self.flags.contains('u');
        let (tail, character) = match letter {
            'p' | 'P' | 'k' | '1'..='9' if self.flags.contains('i') => return None,
            'p' | 'P' if is_unicode => (self.take_through('}'), None),
            'u' if is_unicode && self.rest.peek() == Some(&'{') => {
                let tail = self.take_through('}');
                let character = code_point(tail.trim_matches(['{', '}']))?;
                (tail, Some(character))
            }
            'u' | 'x' => {
                let length = if letter == 'u' { 4 } else { 2 };
                let digits: String = self.rest.by_ref().take(length).collect();
                let character = code_point(&digits)?;
                (digits, Some(character))
            }
            'c' => {
                let control = self.rest.next_if(char::is_ascii_alphabetic)?;
                (control.to_string(), Some(char::from(control as u8 % 32)))
            }
            'k' => (self.take_through('>'), None),
            '0' => (String::new(), Some('\0')),
            't' | 'n' | 'v' | 'f' | 'r' => {
                let offset = u8::try_from("tnvfr".find(letter)?).ok()?;
                (String::new(), Some(char::from(b'\t' + offset)))
            }
            'd' | 'D' | 'w' | 'W' | 's' | 'S' | 'b' | 'B' | '1'..='9' => (String::new(), None),
            _ if SYNTAX.contains(letter) => (String::new(), Some(letter)),
            // Unicode mode refuses a needless escape such as `\@`.
            _ => return Some(Atom::of(letter)),
        };

        let text = format!("\\{letter}{tail}");
        Some(Atom { text, character })
    }

    /// What a class needs besides the range `from-to` to ignore case.
    fn other_cases(&mut self, from: &Atom, to: &Atom) -> Option<String> {
        let (Some(from), Some(to), true) = (from.character, to.character, self.flags.contains('i'))
        else {
            return Some(String::new());
        };
        let range = from..=to;
        let mut others: Vec<char> = if from == to || to.is_ascii() {
            range.clone().filter_map(other_case).collect()
        } else {
            let start = CASED_LETTERS.partition_point(|(letter, _)| *letter < from);
            let letters = CASED_LETTERS[start..]
                .iter()
                .take_while(|(letter, _)| *letter <= to);
            letters.map(|(_, other)| *other).collect()
        };
        self.letters_left = self.letters_left.checked_sub(others.len())?;

        others.retain(|other| !range.contains(other));
        others.sort_unstable();

        let mut class = String::new();
        for run in others.chunk_by(|left, right| *left as u32 + 1 == *right as u32) {
            class.push(run[0]);
            if let [_, .., last] = run {
                class.extend(['-', *last]);
            }
        }
        Some(class)
    }

    fn take_through(&mut self, end: char) -> String {
        let mut text = String::new();
        for character in self.rest.by_ref() {
            text.push(character);
            if character == end {
                break;
            }
        }
        text
    }
}

impl Atom {
    fn of(character: char) -> Self {
        Self {
            text: character.to_string(),
            character: Some(character),
        }
    }
}

/// Half of a surrogate pair has no case, so any character without one can stand for it.
fn code_point(digits: &str) -> Option<char> {
    let code = u32::from_str_radix(digits, 16).ok()?;
    Some(char::from_u32(code).unwrap_or('\u{d7ff}'))
}

/// JavaScript pairs a letter only with one letter, and never across the end of ASCII.
fn other_case(letter: char) -> Option<char> {
    let others: Vec<char> = if letter.is_lowercase() {
        letter.to_uppercase().collect()
    } else {
        letter.to_lowercase().collect()
    };

    match others[..] {
        [other] if other != letter && other.is_ascii() == letter.is_ascii() => Some(other),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::without_flags;

    #[test]
    fn flags_are_written_out() {
        let rewritten = |source, flags| without_flags(source, flags).unwrap();

        assert_eq!(rewritten(r"^#[a-f\d]{3}x$", "i"), r"^#[a-fA-F\d]{3}[xX]$");
        assert_eq!(rewritten(r"(?<id>[^é-])", "i"), r"(?<id>[^éÉ-])");
        assert_eq!(rewritten("a.[.]", "gs"), r"a[\s\S][.]");
        assert_eq!(rewritten("[а-я一-龥]", "i"), "[а-яА-Я一-龥]");
        assert_eq!(rewritten("a|b", "y"), "^(?:a|b)");
        assert_eq!(without_flags(r"(a)\1", "i"), None);
    }

    #[test]
    fn the_result_is_valid_in_unicode_mode() {
        let rewritten = |source| without_flags(source, "").unwrap();

        assert_eq!(rewritten(r"[\w-.]+\@\-"), r"[\w\-.]+@-");
        assert_eq!(rewritten(r"{a}]b{1,2}"), r"\{a\}\]b{1,2}");
    }
}
