//! Tells a tag from an `@word` in a sentence.
//!
//! `City @minLength 2` has a tag, and `Lists symbols marked @deprecated in the source` has none.

use super::vocabulary::Role;

/// Words after which a sentence needs more, so that an `@word` is what it talks about.
#[rustfmt::skip]
const LEAD_INS: &[&str] = &[
    "a", "all", "an", "and", "annotated", "any", "are", "as", "by", "called", "contain", "containing", "contains",
    "each", "e.g.", "every", "find", "finds", "flagged", "for", "from", "has", "have", "i.e.", "ignore", "include",
    "is", "its", "labelled", "like", "list", "lists", "marked", "mention", "missing", "named", "no", "not", "of", "or",
    "skip", "tagged", "the", "their", "to", "use", "uses", "using", "with", "without",
];

/// Words that carry a sentence on after an `@word`, and start no value.
#[rustfmt::skip]
const CONTINUATIONS: &[&str] = &[
    "and", "annotation", "annotations", "are", "comment", "comments", "if", "is", "ones", "or", "tag", "tags", "that",
    "when", "which",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Tag,
    Prose,
    /// It stays in the sentence, but the author may have meant a constraint.
    Doubtful,
}

/// An `@word` with the text around it.
pub struct Mention<'a> {
    pub name: &'a str,
    pub role: Role,
    /// The text since the last tag or the start of the line. At the start of a line, that of the line before.
    pub before: &'a str,
    /// The role of the tag that `before` directly follows.
    pub follows: Option<Role>,
    /// The text up to the next `@word` or the end of the line.
    pub after: &'a str,
}

impl Mention<'_> {
    /// A word that starts a line is a tag, unless a sentence was wrapped just before it.
    pub fn at_line_start(&self) -> Reading {
        let is_wrapped = match self.role {
            Role::Unknown => {
                let is_unfinished = self
                    .before
                    .ends_with(|last: char| last.is_alphanumeric() || last == ',');
                let finishes =
                    self.after.ends_with('.') && self.next_word().starts_with(char::is_lowercase);
                self.is_led_in() || self.before.ends_with(',') || is_unfinished && finishes
            }
            Role::Ordinary => self.is_led_in() && self.is_continued(),
            _ => {
                self.is_led_in()
                    && (self.is_continued()
                        || self.name == "deprecated" && self.next_word() == "in")
            }
        };
        if is_wrapped && !self.follows_a_value() {
            Reading::Prose
        } else {
            Reading::Tag
        }
    }

    pub fn inside_a_line(&self) -> Reading {
        if self.role == Role::Unknown {
            return Reading::Prose;
        }
        if self.follows_a_value() {
            return Reading::Tag;
        }

        let is_constraint = self.role == Role::Constraint;
        if self.is_led_in() || self.before.ends_with('(') {
            return match self.role {
                // `Where to look for @param {string} input.text`
                Role::Structure if self.follows.is_some() && self.has_value() => Reading::Tag,
                // `Address to send to @format email`
                Role::Constraint | Role::Annotation if self.ends_with_value() => Reading::Tag,
                Role::Constraint if self.has_value() && !self.after.is_empty() => Reading::Doubtful,
                _ => Reading::Prose,
            };
        }
        if self.has_value() {
            return Reading::Tag;
        }
        if self.is_continued() {
            return Reading::Prose;
        }

        let starts_sentence = self.before.ends_with(['.', '!', '?', ';', '-', '–', '—']);
        let needs_braces = matches!(
            self.name,
            "type" | "satisfies" | "import" | "enum" | "extends"
        );
        let is_ordinary = self.role == Role::Ordinary && self.name != "see";
        if starts_sentence && !needs_braces && !is_ordinary {
            Reading::Tag
        } else if is_constraint && matches!(self.name, "integer" | "uniqueItems") {
            Reading::Doubtful
        } else {
            Reading::Prose
        }
    }

    /// Whether only a tag's value or a member's name comes before, as in `@default a` and `@property {string} to`.
    fn follows_a_value(&self) -> bool {
        let words = match self.follows {
            Some(Role::Structure) => self.before.rsplit('}').next().unwrap_or_default(),
            Some(Role::Constraint | Role::Annotation | Role::Presence) => self.before,
            _ => return false,
        };
        words.split_whitespace().nth(1).is_none()
    }

    fn is_led_in(&self) -> bool {
        let word = self
            .before
            .split_whitespace()
            .next_back()
            .unwrap_or_default();
        LEAD_INS
            .iter()
            .any(|lead_in| lead_in.eq_ignore_ascii_case(word))
    }

    fn is_continued(&self) -> bool {
        CONTINUATIONS.contains(&self.next_word().trim_end_matches(['.', ',']))
    }

    fn next_word(&self) -> &str {
        self.after.split_whitespace().next().unwrap_or_default()
    }

    /// Whether a value and nothing else follows, after a word that may also end a phrase.
    fn ends_with_value(&self) -> bool {
        let last_word = self
            .before
            .split_whitespace()
            .next_back()
            .unwrap_or_default();
        let may_end_phrase = matches!(
            last_word,
            "to" | "for"
                | "by"
                | "from"
                | "with"
                | "use"
                | "list"
                | "skip"
                | "find"
                | "include"
                | "ignore"
        );
        may_end_phrase
            && !self.after.is_empty()
            && self.after == self.next_word()
            && self.has_value()
    }

    /// Whether what follows has the form that this tag takes.
    fn has_value(&self) -> bool {
        let word = self.next_word();
        let is_alone = !word.is_empty() && word == self.after && !self.is_continued();
        let is_number = word
            .trim_start_matches(['-', '+', '.'])
            .starts_with(|first: char| first.is_ascii_digit());
        let is_constant = word.len() > 1
            && word
                .chars()
                .all(|letter| letter.is_ascii_uppercase() || letter == '_');
        let is_literal = is_number
            || word.starts_with(['"', '\'', '`', '[', '{'])
            || matches!(word, "true" | "false" | "null");

        match (self.name, self.role) {
            ("integer" | "uniqueItems" | "readOnly" | "writeOnly", _) | (_, Role::Presence) => {
                self.after.is_empty() || matches!(word, "true" | "false" | "-")
            }
            ("deprecated", _) => {
                word.is_empty() || matches!(&*word.to_lowercase(), "use" | "since" | "prefer" | "-")
            }
            ("pattern", _) => {
                is_alone || is_constant || word.contains(['^', '$', '\\', '[', '/', '"', '\'', '`'])
            }
            ("format" | "contentEncoding" | "contentMediaType", _) => {
                is_alone
                    || self
                        .after
                        .split_whitespace()
                        .nth(1)
                        .is_some_and(|next| next.starts_with(['-', '(']))
            }
            ("default", _) => is_literal || is_alone,
            ("example" | "examples", _) => is_literal,
            ("title" | "description", _) => word.starts_with(char::is_uppercase),
            ("import", _) => word.starts_with(['{', '*']),
            ("param", _) => {
                word.starts_with(['{', '[']) || word.trim_end_matches('.').contains('.')
            }
            (_, Role::Structure) => word.starts_with('{'),
            // In `Ask @max today`, Max is a person.
            ("min" | "max", _) | (_, Role::Misspelt(_) | Role::Foreign(_)) => {
                is_literal || is_constant
            }
            (_, Role::Constraint) => is_number || is_constant || is_alone,
            _ => false,
        }
    }
}
