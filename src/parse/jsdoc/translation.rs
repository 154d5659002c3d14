//! The TypeScript for the JSDoc comments of one script: its declarations, and the types of what they document.

use rustc_hash::FxHashMap;
use swc_ecma_ast::{Decl, ModuleItem, Stmt, TsType};

use super::EXTENDED;
use super::doc::{Doc, Tag};
use super::members::Member;
use super::type_parameters::type_parameters;
use super::writer::{Writer, is_bare_object};
use crate::base::text::Span;
use crate::parse::script::Script;

pub struct Translation {
    /// From `@typedef`, `@callback` and `@import`.
    pub declarations: Vec<ModuleItem>,
    /// The type that a comment gives what follows it, by the comment's offset.
    annotations: FxHashMap<usize, Box<TsType>>,
    writer: Writer,
}

impl Translation {
    pub fn of(script: &Script) -> Self {
        let mut translation = Self {
            declarations: Vec::new(),
            annotations: FxHashMap::default(),
            writer: Writer::after(script),
        };

        for &span in &script.comments {
            let comment = &script.text[span.range()];
            if Doc::is_doc_comment(comment) && comment.contains('@') {
                translation.add_comment(&Doc::parse(&script.text, span));
            }
        }
        translation
    }

    /// The type in a comment's `@type`, or else the function type of its `@param` and `@returns`.
    pub fn annotation(&self, doc: &Doc) -> Option<&TsType> {
        self.annotations.get(&doc.span.start).map(Box::as_ref)
    }

    /// The tag that the translated code at `offset` came from.
    pub fn origin(&self, offset: usize) -> Span {
        self.writer.origin(offset)
    }

    /// The translated code at `span`.
    pub fn source(&self, span: Span) -> &str {
        self.writer.source(span)
    }

    /// The doc comment of the translated declaration or member that starts at `offset`.
    pub fn doc_at(&self, offset: usize) -> Option<Doc> {
        self.writer.doc_at(offset).cloned()
    }

    fn add_comment(&mut self, doc: &Doc) {
        let generics = type_parameters(&doc.tags);

        for (index, tag) in doc.tags.iter().enumerate() {
            if tag.name == "import" {
                self.add_import(tag);
            } else if tag.declares_type() {
                self.add_declaration(tag, &part_about_declaration(doc, index), &generics);
            }
        }

        if !doc.stands_alone() {
            self.add_annotation(doc, &generics);
        }
    }

    fn add_import(&mut self, tag: &Tag) {
        let start = self.writer.begin(tag);
        self.writer.push("import ");
        self.writer.push(&tag.text);

        let items = self.writer.parse_from(start);
        self.declarations
            .extend(items.into_iter().filter(ModuleItem::is_module_decl));
    }

    /// Translates a `@typedef` or `@callback`. `doc` is the part of the comment that is about it.
    fn add_declaration(&mut self, tag: &Tag, doc: &Doc, generics: &str) {
        // `@typedef {string} Shop.Id` declares `Id` in a namespace.
        let full_name = tag.field().name;
        let (namespace, name) = match full_name.rsplit_once('.') {
            Some((namespace, name)) => (Some(namespace), name),
            None => (None, full_name),
        };

        let start = self.writer.begin(tag);
        if let Some(namespace) = namespace {
            self.writer
                .push(&format!("export namespace {namespace} {{ "));
        }

        self.writer.attach_doc(doc_of_type(tag, doc));
        self.writer
            .push(&format!("export type {name}{generics} = "));
        if tag.name == "callback" {
            self.writer.write_function(&doc.tags);
        } else {
            self.write_typedef(tag, &doc.tags);
        }

        if namespace.is_some() {
            self.writer.push(" }");
        }
        self.declarations.extend(self.writer.parse_from(start));
    }

    /// Translates the type that a comment gives the code after it.
    fn add_annotation(&mut self, doc: &Doc, generics: &str) {
        let Some(first_tag) = doc.tags.first() else {
            return;
        };

        // A type cannot be parsed on its own, so it is written as an alias.
        let start = self.writer.begin(first_tag);
        self.writer.push("type $ = ");
        if let Some(tag) = doc.tag(&["type", "satisfies"]) {
            self.write_type_tag(tag, &doc.tags);
        } else {
            self.writer.push(generics);
            self.writer.write_function(&doc.tags);
        }

        let parsed = self.writer.parse_from(start).pop();
        if let Some(ModuleItem::Stmt(Stmt::Decl(Decl::TsTypeAlias(alias)))) = parsed {
            self.annotations.insert(doc.span.start, alias.type_ann);
        }
    }

    /// Writes a `@type` with the `@property` tags beside it, unless those belong to a `@typedef`.
    fn write_type_tag(&mut self, tag: &Tag, tags: &[Tag]) {
        let written_type = tag.braced_type().unwrap_or(&tag.text);
        let fields = if tags.iter().any(Tag::declares_type) {
            Member::default()
        } else {
            Member::of_properties(tags, "")
        };

        self.writer
            .write_with_fields(tag, Some(written_type), &fields, EXTENDED);
    }

    fn write_typedef(&mut self, typedef: &Tag, tags: &[Tag]) {
        let name = typedef.field().name;
        let mut written_type = type_of_typedef(typedef, tags);

        let mut fields = Member::of_properties(tags, name);
        if written_type.is_none_or(is_bare_object) && lists_fields_as_parameters(tags, name) {
            fields.children.extend(Member::of_parameters(tags).children);
        }

        // Two bases give `$extended<A, $extended<B, Own>>`.
        let bases: Vec<&Tag> = tags.iter().filter(|tag| tag.name == "extends").collect();
        for base in &bases {
            let base_type = base.braced_type().unwrap_or_else(|| base.field().name);
            self.writer.push(&format!("{EXTENDED}<"));
            self.writer.write_type(base, base_type);
            self.writer.push(", ");
        }
        if !bases.is_empty() && written_type.is_none() {
            written_type = Some("Object");
        }

        self.writer
            .write_with_fields(typedef, written_type, &fields, EXTENDED);
        self.writer.push(&" >".repeat(bases.len()));
    }
}

/// The part of a comment that is about the `@typedef` or `@callback` at `index`, without that tag.
fn part_about_declaration(doc: &Doc, index: usize) -> Doc {
    let before = &doc.tags[..index];
    let after = &doc.tags[index + 1..];
    let mut part = Doc {
        span: doc.span,
        ..Doc::default()
    };

    // What comes before the first declaration of a comment is about that one.
    let is_first = !before.iter().rev().any(Tag::declares_type);
    if is_first {
        part.description.clone_from(&doc.description);
        part.tags.extend_from_slice(before);
    }

    let own_tags = after.iter().take_while(|tag| !tag.declares_type());
    part.tags.extend(own_tags.cloned());
    part
}

/// What `doc` says about the type that `declaration` declares, as opposed to its members.
fn doc_of_type(declaration: &Tag, doc: &Doc) -> Doc {
    let mut description = declaration.field().description;
    if description.is_empty() {
        description = &doc.description;
    }

    let before_parameters = doc.tags.iter().take_while(|tag| !tag.is_parameter());
    let tags = before_parameters.filter(|tag| !tag.is_of_member && !tag.is_property());

    Doc {
        span: doc.span,
        description: description.to_owned(),
        tags: tags.cloned().collect(),
        doubtful: declaration.doubtful.clone(),
    }
}

/// The type in `@typedef {Type} Name`, or else in a `@type` after `@typedef Name`.
fn type_of_typedef<'t>(typedef: &'t Tag, tags: &'t [Tag]) -> Option<&'t str> {
    if let Some(written_type) = typedef.field().kind {
        return Some(written_type);
    }

    let mut tags = tags.iter();
    let type_tag = tags.find(|tag| tag.name == "type" && !tag.is_of_member)?;
    type_tag.field().kind
}

/// Authors also list the fields of a `@typedef` with `@param`. But the same comment may document a
/// function that takes the type, and then its `@param` tags are that function's.
fn lists_fields_as_parameters(tags: &[Tag], type_name: &str) -> bool {
    let parameters = || tags.iter().filter(|tag| tag.is_parameter()).map(Tag::field);

    let starts_with_field = parameters()
        .next()
        .is_some_and(|first| first.is_plain_value());
    let takes_type = parameters()
        .filter_map(|parameter| parameter.kind)
        .any(|written_type| written_type.contains(type_name));

    starts_with_field && !takes_type
}
