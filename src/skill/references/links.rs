//! Turns a Markdown link into a reference.

use percent_encoding::percent_decode_str;

use super::path_forms::{has_file_extension, is_placeholder, looks_like_website};
use super::resolver::{Resolved, Resolver};
use super::{Evidence, Origin, Reference, Target};
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::markdown::Link;
use crate::tree::SkillTree;

/// `None` if the link means no file, as with a URL or a placeholder.
pub fn resolve(resolver: &Resolver<'_>, page: &str, text: &str, link: &Link) -> Option<Reference> {
    let (address, fragment) = match link.destination.split_once('#') {
        Some((address, fragment)) => (address, Some(decode(fragment))),
        None => (link.destination.as_str(), None),
    };
    let without_query = address.split('?').next().unwrap_or_default();

    let written = resolver.strip_skill_folder(without_query);
    if !written.is_relative() || is_function_call(text, link, written.path) {
        return None;
    }

    let path = file_path(resolver.tree, page, written.path);
    let Resolved { base, target } = if address.is_empty() {
        // `[usage](#usage)` stays on its page.
        Resolved {
            base: "",
            target: Target::Found(page.to_owned()),
        }
    } else {
        resolver.resolve(&path, written.folder(page))
    };

    let exists = matches!(target, Target::Found(_) | Target::Miscased(_));
    if !exists && !names_file_or_folder(&path) {
        return None;
    }

    Some(Reference {
        origin: Origin::Link {
            text: link.text.clone(),
            is_image: link.is_image,
        },
        written: written.path.to_owned(),
        span: path_span(text, link, address, written.path).unwrap_or(link.span),
        base: base.to_owned(),
        prefix: written.prefix.to_owned(),
        fragment,
        target,
        evidence: Evidence::CERTAIN,
    })
}

/// `handlers[name](event.data)` in prose is code, though Markdown reads it as a link.
fn is_function_call(text: &str, link: &Link, written: &str) -> bool {
    let before = &text[..link.span.start];
    before.ends_with(|last: char| last.is_ascii_alphanumeric()) && !written.contains('/')
}

/// `written` without its escapes and backslashes, unless a file is really named like `a%20b.md`.
fn file_path(tree: &SkillTree, page: &str, written: &str) -> String {
    if tree.has(&paths::join(paths::parent(page), written)) {
        return written.to_owned();
    }
    decode(written).replace('\\', "/")
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn names_file_or_folder(path: &str) -> bool {
    if is_placeholder(path) {
        return false;
    }
    path.ends_with('/') || (has_file_extension(path) && !looks_like_website(path))
}

/// Where the link holds `written`, which is part of its `address`.
///
/// `None` if the address is not there verbatim, as in `[guide][1]` with a definition elsewhere.
fn path_span(text: &str, link: &Link, address: &str, written: &str) -> Option<Span> {
    if address.is_empty() {
        return None;
    }

    let source = &text[link.span.range()];
    let address_start = source.rfind(address)?;
    let is_destination = address_start == 0 || source[..address_start].ends_with(['(', '<']);
    if !is_destination {
        return None;
    }

    let start = link.span.start + address_start + address.find(written)?;
    Some(Span::at(start, written.len()))
}
