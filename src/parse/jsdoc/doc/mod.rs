//! A `/** … */` comment: its description and its tags.

mod field;
mod prose;
mod vocabulary;

pub use self::field::{Field, Step};
use self::prose::{Mention, Reading};
pub use self::vocabulary::Role;
use crate::base::text::Span;

#[derive(Clone, Debug, Default)]
pub struct Doc {
    pub span: Span,
    pub description: String,
    pub tags: Vec<Tag>,
    /// Words in the description that may have been meant as constraints.
    pub doubtful: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct Tag {
    /// Its usual name: `param` for `@arg`, and `minLength` for `@minlength`.
    pub name: String,
    pub role: Role,
    /// All that follows the name, without the margin of asterisks.
    pub text: String,
    pub span: Span,
    pub position: Position,
    /// Whether it is about the `@param` or `@property` before it, and not about the function or type.
    pub is_of_member: bool,
    /// Words in its text that may have been meant as constraints.
    pub doubtful: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    LineStart,
    InsideLine,
    /// The default in `[name=default]`.
    InBrackets,
}

/// An `@word` in a line.
struct Word<'a> {
    start: usize,
    /// Past the name, and the `:` of `@minimum: 1`.
    end: usize,
    name: &'a str,
    role: Role,
}

impl Doc {
    pub fn is_doc_comment(comment: &str) -> bool {
        comment.starts_with("/**") && comment.ends_with("*/") && comment.len() > "/**/".len()
    }

    /// Reads the comment at `span`, which may also be a `//` or `/*` comment.
    pub fn parse(text: &str, span: Span) -> Self {
        let mut doc = Self {
            span,
            ..Self::default()
        };
        let lines = lines_without_margin(&text[span.range()]);

        let mut previous = ("", None);
        for (&line, is_code) in lines.iter().zip(fenced(&lines)) {
            if is_code {
                doc.append(text, line);
                previous = ("", None);
            } else {
                previous = doc.read_line(text, line, previous);
            }
            doc.open_text().push('\n');
        }

        doc.description = doc.description.trim().to_owned();
        for tag in &mut doc.tags {
            tag.text = value_of(tag).to_owned();
        }
        doc.assign_to_members();
        doc
    }

    pub fn tag(&self, names: &[&str]) -> Option<&Tag> {
        self.tags
            .iter()
            .find(|tag| names.contains(&tag.name.as_str()))
    }

    pub fn has_constraints(&self) -> bool {
        self.tags.iter().any(|tag| tag.role == Role::Constraint)
    }

    /// Whether the comment declares types of its own instead of describing what follows it.
    pub fn stands_alone(&self) -> bool {
        self.tag(&[
            "typedef",
            "callback",
            "import",
            "file",
            "fileoverview",
            "module",
            "license",
        ])
        .is_some()
            && self.tag(&["type"]).is_none()
            && (self.tag(&["callback"]).is_some() || !self.tags.iter().any(Tag::is_parameter))
    }

    /// The description: its `@description`, or else its text, or else its `@summary`.
    pub fn summary(&self) -> Option<&str> {
        let text_of = |name: &str| {
            let tag = self
                .tags
                .iter()
                .find(|tag| tag.name == name && !tag.is_of_member);
            tag.map_or("", |tag| tag.text.as_str())
        };
        [
            text_of("description"),
            &self.description,
            text_of("summary"),
        ]
        .into_iter()
        .find(|text| !text.is_empty())
    }

    /// Adds the tags and prose of a line. Takes and returns the text that ends a line, with the role of its tag.
    fn read_line<'t>(
        &mut self,
        text: &str,
        line: &'t str,
        previous: (&'t str, Option<Role>),
    ) -> (&'t str, Option<Role>) {
        let words = words_in(line);
        let indent = line.len() - line.trim_start().len();
        let mut copied = 0;
        let mut follows = None;

        for (index, word) in words.iter().enumerate() {
            let position = if word.start == indent {
                Position::LineStart
            } else {
                Position::InsideLine
            };
            let after =
                line[word.end..words.get(index + 1).map_or(line.len(), |next| next.start)].trim();
            let before = last_part(&line[copied..word.start]);
            let mention = Mention {
                name: word.name,
                role: word.role,
                before,
                follows,
                after,
            };
            let reading = match position {
                Position::LineStart => Mention {
                    before: previous.0,
                    follows: previous.1,
                    ..mention
                }
                .at_line_start(),
                _ => mention.inside_a_line(),
            };

            let span = Span::of_slice(text, &line[word.start..word.end]);
            match reading {
                Reading::Prose => {}
                Reading::Doubtful => self.open_doubts().push(span),
                Reading::Tag => {
                    self.append(text, &line[copied..word.start]);
                    self.tags
                        .push(Tag::new(word.name, word.role, span, position));
                    (copied, follows) = (word.end, Some(word.role));
                }
            }
        }

        self.append(text, &line[copied..]);
        (last_part(&line[copied..]), follows)
    }

    fn append(&mut self, text: &str, piece: &str) {
        self.open_text().push_str(piece);
        if let Some(tag) = self.tags.last_mut()
            && !piece.trim().is_empty()
        {
            tag.span.end = Span::of_slice(text, piece.trim_end()).end;
        }
    }

    fn open_text(&mut self) -> &mut String {
        self.tags
            .last_mut()
            .map_or(&mut self.description, |tag| &mut tag.text)
    }

    fn open_doubts(&mut self) -> &mut Vec<Span> {
        self.tags
            .last_mut()
            .map_or(&mut self.doubtful, |tag| &mut tag.doubtful)
    }

    /// Marks the tags that are about the member before them.
    fn assign_to_members(&mut self) {
        let mut tags = self.tags.as_mut_slice();
        while let Some((first, rest)) = tags.split_first_mut() {
            let ends_member =
                |tag: &Tag| tag.role == Role::Structure && !matches!(&*tag.name, "enum" | "type");
            let (followers, others) =
                rest.split_at_mut(rest.iter().position(ends_member).unwrap_or(rest.len()));

            if first.is_parameter() || first.is_property() {
                let is_last = others.first().is_none_or(|next| next.name != first.name);
                for tag in followers {
                    // On a line of its own after the last member, `@example` shows the whole function or type.
                    let may_be_of_whole =
                        matches!(&*tag.name, "example" | "deprecated" | "description");
                    let is_of_whole =
                        may_be_of_whole && is_last && tag.position == Position::LineStart;
                    tag.is_of_member = !is_of_whole && tag.role != Role::Ordinary;
                }
            }
            tags = others;
        }
    }
}

impl Tag {
    pub fn new(name: &str, role: Role, span: Span, position: Position) -> Self {
        let (name, text) = (name.to_owned(), String::new());
        Self {
            name,
            role,
            text,
            span,
            position,
            is_of_member: false,
            doubtful: Vec::new(),
        }
    }

    pub fn is_parameter(&self) -> bool {
        self.name == "param"
    }

    pub fn is_property(&self) -> bool {
        self.name == "property"
    }

    pub fn field(&self) -> Field<'_> {
        Field::parse(&self.text)
    }
}

/// The inside of the brackets that `text` starts with, and what follows them.
pub fn bracketed(text: &str, open: char, close: char) -> (Option<&str>, &str) {
    let text = text.trim_start();
    if !text.starts_with(open) {
        return (None, text);
    }
    let mut depth = 0;
    for (at, character) in outside_strings(text) {
        depth += i32::from(character == open) - i32::from(character == close);
        if depth == 0 {
            return (Some(&text[1..at]), text[at + 1..].trim_start());
        }
    }
    // An unclosed type is kept, so that it is reported as unreadable instead of being taken for a name.
    (
        Some(text),
        text.split_once(char::is_whitespace)
            .map_or("", |(_, rest)| rest),
    )
}

/// The characters of `text` that are in no string, template or line comment, with their offsets.
pub fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut is_escaped) = (None, false);
    text.char_indices().filter(move |&(at, character)| {
        let was_outside = quote.is_none();
        match quote {
            None if text[at..].starts_with("//") && text[..at].ends_with(char::is_whitespace) => {
                quote = Some('\n')
            }
            // An apostrophe, as in `[text=it's]`.
            None if character == '\'' && text[..at].ends_with(char::is_alphanumeric) => {}
            None => {
                quote = Some(character).filter(|character| matches!(character, '"' | '\'' | '`'))
            }
            Some(open) if character == open && !is_escaped => quote = None,
            Some(_) => is_escaped = character == '\\' && !is_escaped,
        }
        was_outside && quote.is_none()
    })
}

fn lines_without_margin(comment: &str) -> Vec<&str> {
    let inside = match comment.strip_prefix("/*") {
        Some(rest) => rest.strip_suffix("*/").unwrap_or(rest).trim_matches('*'),
        None => comment.trim_start_matches('/'),
    };

    let mut lines = Vec::new();
    for line in inside.lines().flat_map(|line| line.split('\r')) {
        let mut line = line.trim();
        if !lines.is_empty()
            && let Some(rest) = line.strip_prefix('*')
        {
            line = rest.strip_prefix(' ').unwrap_or(rest);
        }
        lines.push(line);
    }
    lines
}

/// For each line, whether it is inside a code fence. A fence that is never closed hides no tags.
fn fenced(lines: &[&str]) -> Vec<bool> {
    let mut is_code = vec![false; lines.len()];
    let mut open: Option<(usize, &str)> = None;

    for (index, line) in lines.iter().enumerate() {
        match open {
            Some((start, fence))
                if line.trim_start().starts_with(fence) || line.ends_with(fence) =>
            {
                is_code[start + 1..=index].fill(true);
                open = None;
            }
            Some(_) => {}
            None if opens_fence(line) => open = Some((index, "```")),
            None if line.trim_start().starts_with("~~~") => open = Some((index, "~~~")),
            None => {}
        }
    }
    is_code
}

/// The end of `text`, which is all that bears on the next word. A line may be as long as its file.
fn last_part(text: &str) -> &str {
    const LONGEST: usize = 200;
    text[text.floor_char_boundary(text.len().saturating_sub(LONGEST))..].trim()
}

/// Whether a line opens a fence of backticks, which may also stand after a tag such as `@example`.
fn opens_fence(line: &str) -> bool {
    let words = [
        line.split_whitespace().next(),
        line.split_whitespace().next_back(),
    ];
    line.matches("```").count() == 1
        && words
            .into_iter()
            .flatten()
            .any(|word| word.starts_with("```"))
}

/// Each `@word` of a line that has the form of a tag. Addresses, npm scopes, decorators and quoted text have not.
fn words_in(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut quoted_until = 0;

    for (at, character) in line.char_indices() {
        if at < quoted_until {
            continue;
        }
        let starts_word =
            at == 0 || line[..at].ends_with(|last: char| last.is_whitespace() || last == '(');
        let opens_quote =
            character == '`' || character == '"' && (starts_word || line[..at].ends_with('='));

        if opens_quote && let Some(length) = line[at + 1..].find(character) {
            quoted_until = at + length + 2;
        } else if character == '@' && starts_word {
            words.extend(word_at(line, at));
        }
    }
    words
}

fn word_at(line: &str, start: usize) -> Option<Word<'_>> {
    let text = &line[start + 1..];
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
    let (written, rest) = text.split_at(
        text.find(|character| !is_in_name(character))
            .unwrap_or(text.len()),
    );
    if written.is_empty() {
        return None;
    }

    let (name, role) = vocabulary::identify(written);
    let is_keyword = matches!(role, Role::Constraint | Role::Misspelt(_)) || name == "default";
    let mut following = rest.chars();
    let separator = match following.next() {
        None | Some('{') => 0,
        Some(next) if next.is_whitespace() => 0,
        // `@minimum: 1` and `@minimum=1`
        Some(':' | '=') if !matches!(role, Role::Unknown | Role::Ordinary) => 1,
        // `@minimum(1)`
        Some('(') if is_keyword => 0,
        // `@integer, @minimum 1`
        Some(',' | ';' | '.') if is_keyword && following.next().is_none_or(char::is_whitespace) => {
            1
        }
        Some(_) => return None,
    };
    Some(Word {
        start,
        end: start + 1 + written.len() + separator,
        name,
        role,
    })
}

/// A tag's text, without the parentheses of `@minimum(1)`.
fn value_of(tag: &Tag) -> &str {
    let text = tag.text.trim();
    match tag
        .text
        .trim_end()
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        Some(inside) if tag.name != "pattern" => inside,
        _ => text,
    }
}
