//! Writes the TypeScript for JSDoc types, and remembers which tag each part of it came from.

use rustc_hash::FxHashMap;
use swc_ecma_ast::ModuleItem;

use super::closure::to_typescript;
use super::doc::{Doc, Tag};
use super::entries::Entry;
use super::members::Member;
use super::{DOCUMENTED, REPEATED, UNNAMED, UNREADABLE};
use crate::base::text::Span;
use crate::parse::script::{self, Grammar, Script};

pub struct Writer {
    /// The offset of `text`: just past the script's end, so that positions in the two never meet.
    base: usize,
    text: String,
    /// The tag that each part of `text` came from, by ascending offset.
    origins: Vec<(usize, Span)>,
    /// The doc comment of each declaration and member, by its offset.
    docs: FxHashMap<usize, Doc>,
}

/// Which children of a member become fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fields {
    All,
    /// A tag without a type only describes a member that the base type has.
    Typed,
}

impl Writer {
    pub fn after(script: &Script) -> Self {
        Self {
            base: script.text.len() + 1,
            text: String::new(),
            origins: Vec::new(),
            docs: FxHashMap::default(),
        }
    }

    pub fn origin(&self, offset: usize) -> Span {
        let next = self.origins.partition_point(|&(start, _)| start <= offset);
        match self.origins[..next].last() {
            Some(&(_, tag)) => tag,
            None => Span::default(),
        }
    }

    pub fn source(&self, span: Span) -> &str {
        let range = span.start - self.base..span.end - self.base;
        self.text.get(range).unwrap_or_default()
    }

    pub fn doc_at(&self, offset: usize) -> Option<&Doc> {
        self.docs.get(&offset)
    }

    /// Starts a part that comes from `tag`, and returns its offset.
    pub fn begin(&mut self, tag: &Tag) -> usize {
        let offset = self.offset();
        self.origins.push((offset, tag.span));
        offset
    }

    /// Makes `doc` the doc comment of what is written next.
    pub fn attach_doc(&mut self, doc: Doc) {
        self.docs.insert(self.offset(), doc);
    }

    pub fn push(&mut self, code: &str) {
        self.text.push_str(code);
    }

    /// Ends the statement that began at `offset`, and parses it. A broken one gives nothing.
    pub fn parse_from(&mut self, offset: usize) -> Vec<ModuleItem> {
        self.push("\n");

        let statement = &self.text[offset - self.base..];
        let parsed = script::parse(statement, offset, Grammar::PLAIN_TYPESCRIPT);
        parsed.module.map(|module| module.body).unwrap_or_default()
    }

    /// Writes one type. A broken one becomes `UNREADABLE`, so that it does not spoil the types around it.
    pub fn write_type(&mut self, tag: &Tag, written: &str) {
        let translated = to_typescript(written);
        let code = if is_valid_type(&translated) {
            &translated
        } else {
            UNREADABLE
        };

        self.begin(tag);
        self.push(&parenthesized(code));
    }

    /// Writes the function type that `@param` and `@returns` tags describe.
    pub fn write_function(&mut self, tags: &[Tag]) {
        let parameters = Member::of_parameters(tags).children;

        self.push("(");
        for (index, parameter) in parameters.values().enumerate() {
            self.push(&format!("${index}: "));
            self.write_member_type(parameter, &tags[0]);
            self.push(", ");
        }
        self.push(") => ");

        if let Some(returns) = tags.iter().find(|tag| tag.name == "returns")
            && let Some(result) = returns.braced_type()
        {
            self.write_type(returns, result);
        } else {
            self.push(UNREADABLE);
        }
    }

    /// Writes a type with the children of `member` as its fields. They take the place of a bare
    /// `Object`, and are added to any other type as `combinator<Type, Fields>`.
    pub fn write_with_fields(
        &mut self,
        tag: &Tag,
        written: Option<&str>,
        member: &Member<'_>,
        combinator: &str,
    ) {
        if let Some(unnamed) = member.unnamed {
            self.write_type(unnamed, UNNAMED);
            return;
        }

        let is_bare = written.is_some_and(is_bare_object);
        let mut children = member.children.values();
        let has_fields = children.any(|child| is_bare || child.is_typed());
        if !has_fields {
            self.write_type(tag, written.unwrap_or("any"));
            return;
        }

        match written {
            Some(base) if !is_bare => {
                self.begin(tag);
                self.push(&format!("{combinator}<"));
                self.write_type(tag, base);
                self.push(", ");
                self.write_object(tag, member, Fields::Typed);
                self.push(" >");
            }
            _ => self.write_object(tag, member, Fields::All),
        }
    }

    /// `fallback` is the origin for a member that has no tag of its own.
    fn write_member_type(&mut self, member: &Member<'_>, fallback: &Tag) {
        if let Some(repeat) = member.repeat {
            self.write_type(repeat, REPEATED);
            return;
        }

        let tag = member.tag().unwrap_or(fallback);
        let written = member.written_type();
        self.write_with_fields(tag, written.as_deref(), member, DOCUMENTED);
    }

    fn write_object(&mut self, tag: &Tag, member: &Member<'_>, fields: Fields) {
        self.begin(tag);
        self.push("{");
        for (name, child) in &member.children {
            if fields == Fields::All || child.is_typed() {
                self.write_field(name, child, tag);
            }
        }
        self.push("}");
        self.push(&"[]".repeat(member.dimensions));
    }

    fn write_field(&mut self, name: &str, member: &Member<'_>, parent: &Tag) {
        self.begin(member.tag().unwrap_or(parent));
        if let Some(entry) = &member.entry {
            self.attach_doc(entry.doc());
        }

        let quoted_name = serde_json::Value::from(name).to_string();
        self.push(&quoted_name);
        if member.entry.as_ref().is_some_and(Entry::is_optional) {
            self.push("?");
        }
        self.push(": ");

        match member.tag() {
            Some(tag) if !member.is_typed() => self.write_type(tag, UNREADABLE),
            _ => self.write_member_type(member, parent),
        }
        self.push(";");
    }

    fn offset(&self) -> usize {
        self.base + self.text.len()
    }
}

pub fn is_bare_object(written: &str) -> bool {
    let name = written.trim_start_matches('!').trim_end_matches('=');
    matches!(name, "Object" | "object")
}

/// The line break ends a `//` comment in the type.
fn parenthesized(code: &str) -> String {
    format!("({code}\n)")
}

fn is_valid_type(code: &str) -> bool {
    let alias = format!("type $ = {}", parenthesized(code));
    let parsed = script::parse(&alias, 0, Grammar::PLAIN_TYPESCRIPT);

    parsed.errors.is_empty() && parsed.module.is_some_and(|module| module.body.len() == 1)
}
