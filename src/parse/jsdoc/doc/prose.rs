//! Tells a tag from an `@word` in a sentence.
//!
//! `City @minLength 2` has a tag, and `Lists symbols marked @deprecated in the source` has none.

use super::{Position, Role};

/// Words after which a sentence needs more, so that an `@word` is what it talks about.
#[rustfmt::skip]
const LEAD_INS: &[&str] = &[
    "a", "all", "an", "and", "annotated", "any", "are", "as", "by", "called", "contain", "containing", "contains",
    "each", "e.g.", "every", "find", "finds", "flagged", "for", "from", "has", "have", "i.e.", "ignore", "include",
    "is", "its", "labelled", "like", "list", "lists", "marked", "mention", "missing", "named", "no", "not", "of", "or",
    "skip", "tagged", "the", "their", "to", "use", "uses", "using", "with", "without",
];

/// The lead-ins that may also end a phrase, as in `Address to send to`.
#[rustfmt::skip]
const PHRASE_ENDS: &[&str] = &["to", "for", "by", "from", "with", "use", "list", "skip", "find", "include", "ignore"];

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
    pub position: Position,
    /// At the start of a line, this is the end of the line before.
    pub before: Preceding<'a>,
    /// The text up to the next `@word` or the end of the line.
    pub after: &'a str,
}

/// The text since the last tag or the start of the line.
#[derive(Clone, Copy, Default)]
pub struct Preceding<'a> {
    text: &'a str,
    /// The role of the tag that `text` directly follows.
    tag: Option<Role>,
}

impl<'a> Preceding<'a> {
    pub fn new(text: &'a str, tag: Option<Role>) -> Self {
        // Only its end bears on the next word, and a line may be as long as its file.
        const LONGEST: usize = 200;
        let start = text.floor_char_boundary(text.len().saturating_sub(LONGEST));

        Self {
            text: text[start..].trim(),
            tag,
        }
    }

    /// Whether it is only a tag's value or a member's name, as in `@default a` and `@property {string} to`.
    fn is_only_a_value(self) -> bool {
        let words = match self.tag {
            Some(Role::Structure) => self.text.rsplit('}').next().unwrap_or_default(),
            Some(Role::Constraint | Role::Annotation | Role::Presence) => self.text,
            _ => return false,
        };
        words.split_whitespace().count() <= 1
    }

    fn ends_with_lead_in(self) -> bool {
        let word = self.last_word();
        LEAD_INS
            .iter()
            .any(|lead_in| lead_in.eq_ignore_ascii_case(word))
    }

    fn ends_sentence(self) -> bool {
        self.text.ends_with(['.', '!', '?', ';', '-', '–', '—'])
    }

    fn last_word(self) -> &'a str {
        self.text.split_whitespace().next_back().unwrap_or_default()
    }
}

impl Mention<'_> {
    pub fn reading(&self) -> Reading {
        if self.position != Position::LineStart {
            return self.reading_inside_line();
        }

        // A word that starts a line is a tag, unless a sentence was wrapped just before it.
        if self.is_in_wrapped_sentence() && !self.before.is_only_a_value() {
            Reading::Prose
        } else {
            Reading::Tag
        }
    }

    /// The better a tag is known, the more it takes to read it as prose.
    fn is_in_wrapped_sentence(&self) -> bool {
        let is_led_in = self.before.ends_with_lead_in();

        match self.role {
            Role::Unknown => {
                let is_unfinished = self.before.text.ends_with(char::is_alphanumeric);
                let finishes =
                    self.after.ends_with('.') && self.next_word().starts_with(char::is_lowercase);
                is_led_in || self.before.text.ends_with(',') || (is_unfinished && finishes)
            }
            Role::Ordinary => is_led_in && self.is_continued(),
            _ => {
                // `Lists the symbols marked` and then `@deprecated in the source`
                let is_adjective = self.name == "deprecated" && self.next_word() == "in";
                is_led_in && (self.is_continued() || is_adjective)
            }
        }
    }

    fn reading_inside_line(&self) -> Reading {
        if self.role == Role::Unknown {
            return Reading::Prose;
        }
        if self.before.is_only_a_value() {
            return Reading::Tag;
        }
        if self.before.ends_with_lead_in() || self.before.text.ends_with('(') {
            return self.reading_after_lead_in();
        }
        if self.has_value() {
            return Reading::Tag;
        }
        if self.is_continued() {
            return Reading::Prose;
        }

        if self.before.ends_sentence() && self.may_take_free_text() {
            return Reading::Tag;
        }
        // `Counts @integer values` has a tag that needs no value, and so may be meant.
        if matches!(self.name, "integer" | "uniqueItems") {
            return Reading::Doubtful;
        }
        Reading::Prose
    }

    /// The sentence seems to need the word, so only a clear value makes it a tag.
    fn reading_after_lead_in(&self) -> Reading {
        match self.role {
            // `Where to look for @param {string} input.text`
            Role::Structure if self.before.tag.is_some() && self.has_value() => Reading::Tag,
            // `Address to send to @format email`
            Role::Constraint | Role::Annotation if self.is_lone_value_after_phrase() => {
                Reading::Tag
            }
            Role::Constraint if self.has_value() && !self.after.is_empty() => Reading::Doubtful,
            _ => Reading::Prose,
        }
    }

    /// Whether it is a tag at the start of a sentence, whatever follows it.
    fn may_take_free_text(&self) -> bool {
        match self.name {
            // These need a type in braces.
            "type" | "satisfies" | "import" | "enum" | "extends" => false,
            "see" => true,
            _ => self.role != Role::Ordinary,
        }
    }

    fn is_lone_value_after_phrase(&self) -> bool {
        PHRASE_ENDS.contains(&self.before.last_word()) && self.has_one_word() && self.has_value()
    }

    /// Whether what follows has the form that this tag takes.
    fn has_value(&self) -> bool {
        let word = self.next_word();
        let is_alone = self.has_one_word() && !self.is_continued();

        match (self.name, self.role) {
            ("integer" | "uniqueItems" | "readOnly" | "writeOnly", _) | (_, Role::Presence) => {
                matches!(word, "" | "true" | "false" | "-")
            }
            ("deprecated", _) => {
                matches!(&*word.to_lowercase(), "" | "use" | "since" | "prefer" | "-")
            }
            ("pattern", _) => is_alone || is_constant_name(word) || is_pattern(word),
            ("format" | "contentEncoding" | "contentMediaType", _) => {
                is_alone || self.has_remark_after_word()
            }
            ("default", _) => is_literal(word) || is_alone,
            ("example" | "examples", _) => is_literal(word),
            ("title" | "description", _) => word.starts_with(char::is_uppercase),
            ("import", _) => word.starts_with(['{', '*']),
            ("param", _) => word.starts_with(['{', '[']) || is_dotted_name(word),
            (_, Role::Structure) => word.starts_with('{'),
            // In `Ask @max today`, Max is a person.
            ("min" | "max", _) | (_, Role::Misspelt(_) | Role::Foreign(_)) => {
                is_literal(word) || is_constant_name(word)
            }
            (_, Role::Constraint) => is_number(word) || is_constant_name(word) || is_alone,
            _ => false,
        }
    }

    /// `@format email - where to send it`
    fn has_remark_after_word(&self) -> bool {
        let second_word = self.after.split_whitespace().nth(1);
        second_word.is_some_and(|word| word.starts_with(['-', '(']))
    }

    fn is_continued(&self) -> bool {
        CONTINUATIONS.contains(&self.next_word().trim_end_matches(['.', ',']))
    }

    fn has_one_word(&self) -> bool {
        !self.after.is_empty() && self.after == self.next_word()
    }

    fn next_word(&self) -> &str {
        self.after.split_whitespace().next().unwrap_or_default()
    }
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['-', '+', '.'])
        .starts_with(|first: char| first.is_ascii_digit())
}

fn is_literal(word: &str) -> bool {
    is_number(word)
        || word.starts_with(['"', '\'', '`', '[', '{'])
        || matches!(word, "true" | "false" | "null")
}

/// `MAX_SIZE`
fn is_constant_name(word: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_uppercase() || letter == '_';
    word.len() > 1 && word.chars().all(is_in_name)
}

fn is_pattern(word: &str) -> bool {
    word.contains(['^', '$', '\\', '[', '/', '"', '\'', '`'])
}

/// `input.city`, as opposed to a word that ends a sentence.
fn is_dotted_name(word: &str) -> bool {
    word.trim_end_matches('.').contains('.')
}
