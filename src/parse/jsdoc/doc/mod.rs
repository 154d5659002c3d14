//! A `/** … */` comment: its description and its tags.

mod brackets;
mod field;
mod lines;
mod parser;
mod prose;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

pub use self::brackets::{bracketed, outside_strings};
pub use self::field::{Field, Step};
pub use self::vocabulary::Role;
use crate::base::text::Span;

/// Tags whose comment is about a type or the file, and not about the code after it.
const STANDALONE_TAGS: [&str; 7] = [
    "typedef",
    "callback",
    "import",
    "file",
    "fileoverview",
    "module",
    "license",
];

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

impl Doc {
    pub fn is_doc_comment(comment: &str) -> bool {
        comment.starts_with("/**") && comment.ends_with("*/") && comment.len() > "/**/".len()
    }

    /// Reads the comment at `span` in `source`. It may also be a `//` or `/*` comment.
    pub fn parse(source: &str, span: Span) -> Self {
        parser::parse(source, span)
    }

    /// The first tag that has one of these names.
    pub fn tag(&self, names: &[&str]) -> Option<&Tag> {
        self.tags
            .iter()
            .find(|tag| names.contains(&tag.name.as_str()))
    }

    pub fn has_constraints(&self) -> bool {
        self.tags.iter().any(|tag| tag.role == Role::Constraint)
    }

    /// Whether the comment declares types or describes the file, and says nothing of the code after it.
    pub fn stands_alone(&self) -> bool {
        if self.tag(&STANDALONE_TAGS).is_none() || self.tag(&["type"]).is_some() {
            return false;
        }

        // One comment may hold a `@typedef` and the parameters of the function below it.
        let has_parameters = self.tags.iter().any(Tag::is_parameter);
        let is_callback = self.tag(&["callback"]).is_some();
        is_callback || !has_parameters
    }

    /// The description: its `@description`, or else its text, or else its `@summary`.
    pub fn summary(&self) -> Option<&str> {
        let candidates = [
            self.text_of("description"),
            &self.description,
            self.text_of("summary"),
        ];
        candidates.into_iter().find(|text| !text.is_empty())
    }

    /// The text of the first tag with this name that is about no member.
    fn text_of(&self, name: &str) -> &str {
        let mut tags = self.tags.iter();
        let tag = tags.find(|tag| tag.name == name && !tag.is_of_member);
        tag.map_or("", |tag| &tag.text)
    }
}

impl Tag {
    pub fn new(name: &str, role: Role, span: Span, position: Position) -> Self {
        Self {
            name: name.to_owned(),
            role,
            text: String::new(),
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

    pub fn declares_member(&self) -> bool {
        self.is_parameter() || self.is_property()
    }

    pub fn declares_type(&self) -> bool {
        matches!(self.name.as_str(), "typedef" | "callback")
    }

    /// Its text, read as `{type} [name=default] description`.
    pub fn field(&self) -> Field<'_> {
        Field::parse(&self.text)
    }

    /// The `{type}` that its text starts with.
    pub fn braced_type(&self) -> Option<&str> {
        let (inside, _) = bracketed(&self.text, '{', '}');
        inside
    }
}
