//! Translates a JavaScript regular expression for the library's engine, `fancy-regex`.
//!
//! The two read much syntax differently: `\w`, `\b`, `.`, `[^]`, `\<`, `[a&&b]`. So the pattern is parsed as
//! JavaScript and written out with every class and character spelt in full.

use swc_ecma_regexp::ast::{
    BoundaryAssertionKind, CharacterClass, CharacterClassContents, CharacterClassEscapeKind,
    Disjunction, LookAroundAssertion, LookAroundAssertionKind, Quantifier, Term,
    UnicodePropertyEscape,
};

use super::budget::SCANNED_PER_STEP;
use crate::base::limits;
use crate::parse::script::regex::{is_surely_unicode_mode, parse_pattern};

const ANY: &str = r"\x{0}-\x{10FFFF}";
const DIGIT: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACE: &str =
    r"\t-\r\x20\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";
const LINE_BREAK: &str = r"\n\r\x{2028}\x{2029}";

#[derive(Default)]
pub struct Pattern {
    pub regex: String,
    /// The number of terms once repetitions are written out: `a{3}` has about three.
    terms: usize,
    /// The same count for `\p{…}` alone, whose tables are slow to compile.
    properties: usize,
    /// The engine backtracks only in patterns with a lookaround or a backreference.
    backtracks: bool,
    /// Whether a term matches half of a surrogate pair, as `.` and `[^a]` do outside Unicode mode.
    matches_surrogates: bool,
    /// How many capturing groups have been opened.
    group_count: u32,
    /// The numbers of the groups that have surely matched, exactly once, by the current place.
    settled_groups: Vec<u32>,
}

/// Where a term stands.
#[derive(Clone, Copy)]
struct Context {
    /// The product of the counts of the repetitions around it.
    copies: usize,
    is_in_lookaround: bool,
    /// Whether every match passes through the term once: it is in no group, repetition or alternative.
    is_top_level: bool,
}

impl Pattern {
    /// `None` if the engine might match one of `texts` otherwise than JavaScript does.
    pub fn translate(source: &str, texts: &[&str]) -> Option<Self> {
        let parsed = parse_pattern(source)?.ok()?;

        let mut pattern = Self::default();
        let context = Context {
            copies: 1,
            is_in_lookaround: false,
            is_top_level: parsed.body.body.len() == 1,
        };
        pattern.alternatives("(?:", &parsed.body, context)?;

        // Outside Unicode mode, JavaScript sees two characters in `😀`, so `^[\w-.]..$` matches `a😀`.
        // A lookaround can tell too, by standing between the two.
        let has_astral_text = texts
            .iter()
            .any(|text| text.chars().any(|character| character.len_utf16() > 1));
        if has_astral_text
            && (pattern.matches_surrogates || pattern.backtracks)
            && !is_surely_unicode_mode(source)
        {
            return None;
        }
        Some(pattern)
    }

    /// The steps to compile the pattern and match it against `texts`, at worst.
    pub fn cost(&self, texts: &[&str]) -> usize {
        const COMPILE_PATTERN: usize = 2_000;
        const COMPILE_TERM: usize = 100;
        const COMPILE_PROPERTY: usize = 10_000;

        let mut steps = COMPILE_PATTERN
            .saturating_add(self.terms.saturating_mul(COMPILE_TERM))
            .saturating_add(self.properties.saturating_mul(COMPILE_PROPERTY));

        for text in texts {
            // A lookaround may scan the text again from each position, and after each backtrack.
            let scans = if self.backtracks {
                text.len() + limits::PATTERN_BACKTRACKS
            } else {
                1
            };
            let scan = self.terms.saturating_mul(1 + text.len() / SCANNED_PER_STEP);
            steps = steps.saturating_add(scan.saturating_mul(scans));
        }
        steps
    }

    fn group(&mut self, opening: &str, body: &Disjunction, context: Context) -> Option<()> {
        self.alternatives(
            opening,
            body,
            Context {
                is_top_level: false,
                ..context
            },
        )
    }

    fn capturing_group(&mut self, body: &Disjunction, context: Context) -> Option<()> {
        self.group_count += 1;
        let number = self.group_count;
        if !context.is_top_level {
            return self.group("(?:", body, context);
        }

        self.group(&format!("(?<g{number}>"), body, context)?;
        self.settled_groups.push(number);
        Some(())
    }

    /// The two agree only on a group that has matched exactly once. JavaScript clears a group at each
    /// repetition and lets an unset one match nothing, so only there does `^(?:(a)|b)*\1$` match `ab`.
    fn backreference(&mut self, number: u32) -> Option<()> {
        if !self.settled_groups.contains(&number) {
            return None;
        }

        self.backtracks = true;
        self.regex.push_str(&format!("\\k<g{number}>"));
        Some(())
    }

    fn alternatives(
        &mut self,
        opening: &str,
        alternatives: &Disjunction,
        context: Context,
    ) -> Option<()> {
        self.regex.push_str(opening);
        for (index, alternative) in alternatives.body.iter().enumerate() {
            if index > 0 {
                self.regex.push('|');
            }
            for term in &alternative.body {
                self.term(term, context)?;
            }
        }
        self.regex.push(')');
        Some(())
    }

    fn term(&mut self, term: &Term, context: Context) -> Option<()> {
        self.terms = self.terms.saturating_add(context.copies);
        self.matches_surrogates |= matches_surrogates(term);

        match term {
            Term::Character(character) => self.regex.push_str(&escaped(character.value)?),
            Term::Dot(_) => self.regex.push_str(&format!("[^{LINE_BREAK}]")),
            Term::CharacterClassEscape(escape) => self.regex.push_str(&class_escape(escape.kind)),
            Term::UnicodePropertyEscape(escape) => self.property(escape, context),
            Term::CharacterClass(class) => self.class(class, context)?,
            Term::BoundaryAssertion(boundary) => self.boundary(&boundary.kind),
            Term::LookAroundAssertion(lookaround) => self.lookaround(lookaround, context)?,
            Term::Quantifier(quantifier) => self.repetition(quantifier, context)?,
            Term::CapturingGroup(group) => self.capturing_group(&group.body, context)?,
            Term::IgnoreGroup(group) if group.modifiers.is_none() => {
                self.group("(?:", &group.body, context)?
            }
            // In `(?i:ß)`, the two fold case differently.
            Term::IgnoreGroup(_) => return None,
            Term::IndexedReference(reference) => self.backreference(reference.index)?,
            Term::NamedReference(_) => return None,
        }
        Some(())
    }

    /// Laziness is dropped: it changes what is matched, but not whether anything is.
    fn repetition(&mut self, quantifier: &Quantifier, context: Context) -> Option<()> {
        let Quantifier { min, max, body, .. } = quantifier;
        let count = usize::try_from(max.unwrap_or(*min)).ok()?.max(1);
        self.term(
            body,
            Context {
                copies: context.copies.saturating_mul(count),
                is_top_level: false,
                ..context
            },
        )?;

        match max {
            Some(max) => self.regex.push_str(&format!("{{{min},{max}}}")),
            None => self.regex.push_str(&format!("{{{min},}}")),
        }
        Some(())
    }

    fn lookaround(&mut self, lookaround: &LookAroundAssertion, context: Context) -> Option<()> {
        // Each level of nesting would multiply the work by the length of the text.
        if context.is_in_lookaround {
            return None;
        }

        let opening = match lookaround.kind {
            LookAroundAssertionKind::Lookahead => "(?=",
            LookAroundAssertionKind::NegativeLookahead => "(?!",
            LookAroundAssertionKind::Lookbehind => "(?<=",
            LookAroundAssertionKind::NegativeLookbehind => "(?<!",
        };
        self.backtracks = true;
        self.group(
            opening,
            &lookaround.body,
            Context {
                is_in_lookaround: true,
                ..context
            },
        )
    }

    fn boundary(&mut self, kind: &BoundaryAssertionKind) {
        // The engine's own `\b` takes `é` for part of a word, and JavaScript's does not.
        let lookarounds = match kind {
            BoundaryAssertionKind::Start => return self.regex.push('^'),
            BoundaryAssertionKind::End => return self.regex.push('$'),
            BoundaryAssertionKind::Boundary => {
                format!("(?:(?<=[{WORD}])(?![{WORD}])|(?<![{WORD}])(?=[{WORD}]))")
            }
            BoundaryAssertionKind::NegativeBoundary => {
                format!("(?:(?<=[{WORD}])(?=[{WORD}])|(?<![{WORD}])(?![{WORD}]))")
            }
        };
        self.backtracks = true;
        self.regex.push_str(&lookarounds);
    }

    fn class(&mut self, class: &CharacterClass, context: Context) -> Option<()> {
        // `[]` matches nothing, and `[^]` anything.
        if class.body.is_empty() {
            let negation = if class.negative { "" } else { "^" };
            self.regex.push_str(&format!("[{negation}{ANY}]"));
            return Some(());
        }

        self.terms = self
            .terms
            .saturating_add(context.copies.saturating_mul(class.body.len() / 4));
        self.regex.push_str(if class.negative { "[^" } else { "[" });
        for member in &class.body {
            match member {
                CharacterClassContents::Character(character) => {
                    self.regex.push_str(&escaped(character.value)?)
                }
                CharacterClassContents::CharacterClassRange(range) => {
                    self.regex.push_str(&format!(
                        "{}-{}",
                        escaped(range.min.value)?,
                        escaped(range.max.value)?
                    ));
                }
                CharacterClassContents::CharacterClassEscape(escape) => {
                    self.regex.push_str(&class_escape(escape.kind))
                }
                CharacterClassContents::UnicodePropertyEscape(escape) => {
                    self.property(escape, context)
                }
                // The others need the flag `v`, which a schema cannot set.
                _ => return None,
            }
        }
        self.regex.push(']');
        Some(())
    }

    fn property(&mut self, escape: &UnicodePropertyEscape, context: Context) {
        self.properties = self.properties.saturating_add(context.copies);

        let letter = if escape.negative { 'P' } else { 'p' };
        let name = match &escape.value {
            Some(value) => format!("{}={value}", escape.name),
            None => escape.name.to_string(),
        };
        self.regex.push_str(&format!("\\{letter}{{{name}}}"));
    }
}

fn matches_surrogates(term: &Term) -> bool {
    const FIRST_SURROGATE: u32 = 0xD800;

    let is_negated = |kind| {
        use CharacterClassEscapeKind::{NegativeD, NegativeS, NegativeW};
        matches!(kind, NegativeD | NegativeS | NegativeW)
    };
    let is_wide = |member: &CharacterClassContents| match member {
        CharacterClassContents::CharacterClassRange(range) => range.max.value >= FIRST_SURROGATE,
        CharacterClassContents::CharacterClassEscape(escape) => is_negated(escape.kind),
        CharacterClassContents::Character(character) => character.value >= FIRST_SURROGATE,
        _ => true,
    };

    match term {
        Term::Dot(_) | Term::UnicodePropertyEscape(_) => true,
        Term::Character(character) => character.value >= FIRST_SURROGATE,
        Term::CharacterClassEscape(escape) => is_negated(escape.kind),
        Term::CharacterClass(class) => class.negative || class.body.iter().any(is_wide),
        _ => false,
    }
}

fn class_escape(kind: CharacterClassEscapeKind) -> String {
    match kind {
        CharacterClassEscapeKind::D => format!("[{DIGIT}]"),
        CharacterClassEscapeKind::NegativeD => format!("[^{DIGIT}]"),
        CharacterClassEscapeKind::S => format!("[{SPACE}]"),
        CharacterClassEscapeKind::NegativeS => format!("[^{SPACE}]"),
        CharacterClassEscapeKind::W => format!("[{WORD}]"),
        CharacterClassEscapeKind::NegativeW => format!("[^{WORD}]"),
    }
}

/// `None` for half of a surrogate pair, which a Rust string cannot hold.
fn escaped(code_point: u32) -> Option<String> {
    let character = char::from_u32(code_point)?;
    if character.is_ascii_alphanumeric() {
        return Some(character.to_string());
    }
    Some(format!("\\x{{{code_point:X}}}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn regex(source: &str, text: &str) -> Option<String> {
        Pattern::translate(source, &[text]).map(|pattern| pattern.regex)
    }

    #[test]
    fn classes_and_punctuation_are_spelt_out() {
        assert_eq!(
            regex(r"^(\d+?)\<$", "").unwrap(),
            r"(?:^(?<g1>[0-9]{1,})\x{3C}$)"
        );
        assert_eq!(
            regex(r"[^\W&&a-c]", "").unwrap(),
            r"(?:[^[^0-9A-Za-z_]\x{26}\x{26}a-c])"
        );
        assert_eq!(regex("[^]", "").unwrap(), r"(?:[\x{0}-\x{10FFFF}])");
    }

    #[test]
    fn a_reference_to_a_group_that_matched_once_is_kept() {
        assert_eq!(
            regex(r"(a)+(b)\2", "").unwrap(),
            r"(?:(?:a){1,}(?<g2>b)\k<g2>)"
        );
    }

    #[test]
    fn what_may_match_otherwise_is_refused() {
        for source in [
            r"(a)*\1",
            r"\1(a)",
            r"(a)|\1",
            r"(?<a>.)\k<a>",
            "(?i:a)",
            r"\uD83D",
            "(?=(?!a))",
        ] {
            assert_eq!(regex(source, "a"), None, "{source}");
        }
        assert_eq!(regex(r"^[\w-.]..$", "a😀"), None);
        assert!(regex(r"^[\w-.]..$", "abc").is_some());
    }
}
