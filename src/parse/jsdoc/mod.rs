//! Translates the types in JSDoc comments into TypeScript syntax, so that one evaluator serves both.

pub mod closure;
pub mod doc;
mod members;

use rustc_hash::FxHashMap;
use swc_ecma_ast::{Decl, ModuleItem, Stmt, TsType};

use self::closure::to_typescript;
use self::doc::{Doc, Tag, bracketed};
use self::members::Member;
pub use self::members::{Entry, parameter_entries, property_entries};
use super::script;
use super::script::{Grammar, Script};
use crate::base::text::Span;

/// The name that stands for a type that could not be read. It is an error only where it is needed.
pub const UNREADABLE: &str = "$unreadable";
/// Stands for an object with a member whose name could not be read.
pub const UNNAMED: &str = "$unnamed";
/// Stands for a member that two tags give different types.
pub const REPEATED: &str = "$repeated";
/// `$documented<Type, Fields>` is a type with the fields that dotted names add to it.
pub const DOCUMENTED: &str = "$documented";
/// `$extended<Base, Fields>` is a `@typedef` with a base, whose own fields override those of the base.
pub const EXTENDED: &str = "$extended";

#[derive(Default)]
pub struct Translation {
    /// The offset of `text`: just past the script's end, so that positions in the two never meet.
    base: usize,
    text: String,
    /// From `@typedef`, `@callback` and `@import`.
    pub declarations: Vec<ModuleItem>,
    /// The type that a comment gives what follows it, by the comment's offset.
    annotations: FxHashMap<usize, Box<TsType>>,
    /// The tag that each part of `text` came from, by ascending offset.
    origins: Vec<(usize, Span)>,
    docs: FxHashMap<usize, Doc>,
}

impl Translation {
    pub fn of(script: &Script) -> Self {
        let mut translation = Self {
            base: script.text.len() + 1,
            ..Self::default()
        };
        let is_typed = |comment: &&Span| {
            Doc::is_doc_comment(&script.text[comment.range()])
                && script.text[comment.range()].contains('@')
        };
        for &comment in script.comments.iter().filter(is_typed) {
            translation.translate(&Doc::parse(&script.text, comment));
        }
        translation
    }

    /// The type in a comment's `@type`, or else the function type of its `@param` and `@returns`.
    pub fn annotation(&self, doc: &Doc) -> Option<&TsType> {
        self.annotations
            .get(&doc.span.start)
            .map(|annotation| &**annotation)
    }

    pub fn origin(&self, offset: usize) -> Span {
        self.origins[..self.origins.partition_point(|&(start, _)| start <= offset)]
            .last()
            .map(|&(_, tag)| tag)
            .unwrap_or_default()
    }

    pub fn source(&self, span: Span) -> &str {
        self.text
            .get(span.start - self.base..span.end - self.base)
            .unwrap_or_default()
    }

    pub fn doc_at(&self, offset: usize) -> Option<Doc> {
        self.docs.get(&offset).cloned()
    }

    fn translate(&mut self, doc: &Doc) {
        let generics = type_parameters(&doc.tags);
        for (index, tag) in doc.tags.iter().enumerate() {
            let following = &doc.tags[index + 1..];
            let own = || {
                &following[..following
                    .iter()
                    .position(declares_type)
                    .unwrap_or(following.len())]
            };
            if tag.name == "import" {
                let start = self.start(tag);
                self.text += &format!("import {}", tag.text);
                let items = self.finish(start);
                self.declarations
                    .extend(items.into_iter().filter(ModuleItem::is_module_decl));
            } else if declares_type(tag) {
                // What comes before the first declaration of a comment is about that one.
                let is_first = !doc.tags[..index].iter().rev().any(declares_type);
                let (description, leading) = if is_first {
                    (&*doc.description, &doc.tags[..index])
                } else {
                    ("", &[][..])
                };
                let tags: Vec<Tag> = leading.iter().chain(own()).cloned().collect();
                self.declaration(
                    tag,
                    Doc {
                        span: doc.span,
                        description: description.to_owned(),
                        tags,
                        doubtful: Vec::new(),
                    },
                    &generics,
                );
            }
        }
        let Some(first) = doc.tags.first().filter(|_| !doc.stands_alone()) else {
            return;
        };
        let start = self.start(first);
        self.text += "type $ = ";
        if let Some(tag) = doc.tag(&["type", "satisfies"]) {
            let kind = bracketed(&tag.text, '{', '}').0.unwrap_or(&tag.text);
            let fields = if doc.tags.iter().any(declares_type) {
                Member::default()
            } else {
                Member::of_properties(&doc.tags, "")
            };
            self.write_shape(tag, Some(kind), &fields, EXTENDED);
        } else {
            self.text += &generics;
            self.write_function(&doc.tags);
        }
        if let Some(ModuleItem::Stmt(Stmt::Decl(Decl::TsTypeAlias(alias)))) =
            self.finish(start).pop()
        {
            self.annotations.insert(doc.span.start, alias.type_ann);
        }
    }

    /// Writes a `@typedef` or `@callback`. `doc` is the part of the comment that belongs to it.
    fn declaration(&mut self, tag: &Tag, doc: Doc, generics: &str) {
        let field = tag.field();
        let start = self.start(tag);
        let (namespace, name) = field
            .name
            .rsplit_once('.')
            .map_or((None, field.name), |(space, name)| (Some(space), name));
        self.text
            .extend(namespace.map(|namespace| format!("export namespace {namespace} {{ ")));

        let description = if field.description.is_empty() {
            &doc.description
        } else {
            field.description
        };
        let before_parameters = doc.tags.iter().take_while(|tag| !tag.is_parameter());
        let tags = before_parameters
            .filter(|tag| !tag.is_of_member && !tag.is_property())
            .cloned()
            .collect();
        let own_doc = Doc {
            span: doc.span,
            description: description.to_owned(),
            tags,
            doubtful: tag.doubtful.clone(),
        };
        self.docs.insert(self.base + self.text.len(), own_doc);

        self.text += &format!("export type {name}{generics} = ");
        if tag.name == "callback" {
            self.write_function(&doc.tags);
        } else {
            self.write_typedef(tag, &doc.tags);
        }
        self.text.extend(namespace.map(|_| " }"));
        let items = self.finish(start);
        self.declarations.extend(items);
    }

    fn write_typedef(&mut self, tag: &Tag, own: &[Tag]) {
        let field = tag.field();
        let typed_apart = own
            .iter()
            .find(|tag| tag.name == "type" && !tag.is_of_member);
        let mut kind = field.kind.or_else(|| typed_apart?.field().kind);

        // Authors also list fields with `@param`. But the comment may be that of a function too, which takes the type.
        let mut fields = Member::of_properties(own, field.name);
        let uses_type = |tag: &Tag| {
            tag.is_parameter()
                && tag
                    .field()
                    .kind
                    .is_some_and(|kind| kind.contains(field.name))
        };
        let starts_plain = own
            .iter()
            .find(|tag| tag.is_parameter())
            .is_some_and(|tag| tag.field().is_plain_value());
        if starts_plain && kind.is_none_or(is_bare_object) && !own.iter().any(uses_type) {
            fields.children.extend(Member::of_parameters(own).children);
        }

        let bases: Vec<&Tag> = own.iter().filter(|tag| tag.name == "extends").collect();
        for base in &bases {
            self.text += &format!("{EXTENDED}<");
            let written = bracketed(&base.text, '{', '}').0;
            self.write_type(base, written.unwrap_or_else(|| base.field().name));
            self.text += ", ";
            kind = kind.or(Some("Object"));
        }
        self.write_shape(tag, kind, &fields, EXTENDED);
        self.text += &" >".repeat(bases.len());
    }

    fn write_function(&mut self, tags: &[Tag]) {
        self.text += "(";
        for (index, parameter) in Member::of_parameters(tags).children.values().enumerate() {
            self.text += &format!("${index}: ");
            self.write_member_type(parameter, &tags[0]);
            self.text += ", ";
        }
        self.text += ") => ";
        match tags
            .iter()
            .find(|tag| tag.name == "returns")
            .and_then(|tag| Some((tag, bracketed(&tag.text, '{', '}').0?)))
        {
            Some((tag, kind)) => self.write_type(tag, kind),
            None => self.text += UNREADABLE,
        }
    }

    fn write_member_type(&mut self, member: &Member<'_>, parent: &Tag) {
        if let Some(repeat) = member.repeat {
            return self.write_type(repeat, REPEATED);
        }
        self.write_shape(
            member.tag().unwrap_or(parent),
            member.kind().as_deref(),
            member,
            DOCUMENTED,
        );
    }

    /// Writes `kind` with the children of `member`: in place of a bare `Object`, or else joined by `combinator`.
    fn write_shape(
        &mut self,
        tag: &Tag,
        kind: Option<&str>,
        member: &Member<'_>,
        combinator: &str,
    ) {
        if let Some(unnamed) = member.unnamed {
            return self.write_type(unnamed, UNNAMED);
        }

        let is_bare = kind.is_some_and(is_bare_object);
        let has_fields = member
            .children
            .values()
            .any(|child| is_bare || child.is_typed());
        match kind {
            _ if !has_fields => self.write_type(tag, kind.unwrap_or("any")),
            Some(kind) if !is_bare => {
                self.start(tag);
                self.text += &format!("{combinator}<");
                self.write_type(tag, kind);
                self.text += ", ";
                // A tag without a type only describes a member that `kind` has.
                self.write_fields(tag, member, Member::is_typed);
                self.text += " >";
            }
            _ => self.write_fields(tag, member, |_| true),
        }
    }

    fn write_fields<'m>(
        &mut self,
        tag: &Tag,
        member: &Member<'m>,
        is_wanted: fn(&Member<'m>) -> bool,
    ) {
        self.start(tag);
        self.text += "{";
        for (name, child) in member.children.iter().filter(|(_, child)| is_wanted(child)) {
            let start = self.start(child.tag().unwrap_or(tag));
            if let Some(entry) = &child.entry {
                self.docs.insert(self.base + start, entry.doc());
            }

            let mark = if child.entry.as_ref().is_some_and(Entry::is_optional) {
                "?"
            } else {
                ""
            };
            self.text += &format!("{}{mark}: ", serde_json::Value::from(*name));
            match child.tag() {
                Some(own) if !child.is_typed() => self.write_type(own, UNREADABLE),
                _ => self.write_member_type(child, tag),
            }
            self.text += ";";
        }
        self.text += &format!("}}{}", "[]".repeat(member.dimensions));
    }

    fn write_type(&mut self, tag: &Tag, written: &str) {
        let kind = to_typescript(written).0;
        let trial = script::parse(
            &format!("type $ = ({kind}\n)"),
            0,
            Grammar::PLAIN_TYPESCRIPT,
        );
        let is_readable =
            trial.errors.is_empty() && trial.module.is_some_and(|module| module.body.len() == 1);
        self.start(tag);
        self.text += &format!("({}\n)", if is_readable { &kind } else { UNREADABLE });
    }

    fn start(&mut self, tag: &Tag) -> usize {
        self.origins.push((self.base + self.text.len(), tag.span));
        self.text.len()
    }

    fn finish(&mut self, start: usize) -> Vec<ModuleItem> {
        self.text.push('\n');
        let parsed = script::parse(
            &self.text[start..],
            self.base + start,
            Grammar::PLAIN_TYPESCRIPT,
        );
        parsed.module.map(|module| module.body).unwrap_or_default()
    }
}

/// The names of a comment's parameters, in the order of its function type.
pub fn parameter_names(doc: &Doc) -> Vec<&str> {
    Member::of_parameters(&doc.tags)
        .children
        .into_keys()
        .collect()
}

fn declares_type(tag: &Tag) -> bool {
    matches!(tag.name.as_str(), "typedef" | "callback")
}

fn is_bare_object(kind: &str) -> bool {
    matches!(
        kind.trim_start_matches('!').trim_end_matches('='),
        "Object" | "object"
    )
}

/// `<T extends C = D, …>` from the `@template` tags.
fn type_parameters(tags: &[Tag]) -> String {
    let declare = |tag: &Tag| {
        let field = tag.field();
        let constraint = field
            .kind
            .map(|kind| format!(" extends {}", to_typescript(kind).0))
            .unwrap_or_default();
        let default = field
            .default
            .map(|kind| format!(" = {}", to_typescript(kind).0))
            .unwrap_or_default();
        // `@template A, B`: a field's name comes without its comma.
        let mut names = format!("{},", field.name);
        if !tag.text.contains(&names) {
            names.pop();
        }
        for word in field.description.split_whitespace() {
            if !names.ends_with(',') {
                break;
            }
            names += word;
        }
        let (first, others) = names.split_at(names.find(',').unwrap_or(names.len()));
        format!("{first}{constraint}{default}{others}")
    };
    let parameters: Vec<String> = tags
        .iter()
        .filter(|tag| tag.name == "template")
        .map(declare)
        .collect();
    if parameters.is_empty() {
        String::new()
    } else {
        format!("<{}>", parameters.join(", "))
    }
}
