//! `SKILL.md` and the Markdown pages that it leads to.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::references::{Mention, PagePaths, Reference, Resolver, Target};
use super::{SkillFile, name_of};
use crate::base::paths;
use crate::parse::header;
use crate::parse::markdown::Markdown;
use crate::tree::{Lookup, SkillTree};

/// A page with one of these in its path is a template.
const TEMPLATE_WORDS: &[&str] = &[
    "template",
    "examples/",
    "-examples",
    "_examples",
    "example.",
    "example-",
    "example_",
    "sample",
    "skeleton",
];

pub struct Page<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub markdown: Markdown,
    pub references: Vec<Reference>,
    /// Every path outside a link, also those that mean no file of the skill.
    pub mentions: Vec<Mention>,
    /// How many references away from `SKILL.md` it is.
    pub depth: usize,
    /// Each anchor, reduced to its letters and digits.
    anchors: OnceCell<BTreeSet<String>>,
}

/// `SKILL.md` and every page that it leads to, nearest first.
pub(super) fn reachable<'a>(tree: &'a SkillTree, file: &SkillFile<'a>) -> Vec<Page<'a>> {
    let resolver = Resolver::new(tree, name_of(tree, Some(file)));
    let first = Page::parse(&resolver, file.path, file.text, file.header.body, 0);
    let mut pages = vec![first];

    let mut seen = FxHashSet::from_iter([file.path]);
    // `SKILL.md` may be a symlink to another page.
    if let Lookup::File(real_path, _) = tree.lookup(file.path) {
        seen.insert(real_path);
    }

    let mut next = 0;
    while let Some(page) = pages.get(next) {
        let mut new_pages = Vec::new();
        for reference in &page.references {
            if let Some((path, text)) = markdown_file(tree, &reference.target)
                && seen.insert(path)
            {
                let body = header::body_start(text);
                new_pages.push(Page::parse(&resolver, path, text, body, page.depth + 1));
            }
        }

        pages.extend(new_pages);
        next += 1;
    }
    pages
}

/// The real path and the text of `target`, if it is a Markdown file.
fn markdown_file<'a>(tree: &'a SkillTree, target: &Target) -> Option<(&'a str, &'a str)> {
    let (Target::Found(path) | Target::Miscased(path)) = target else {
        return None;
    };
    if !paths::is_markdown(path) {
        return None;
    }

    let Lookup::File(real_path, file) = tree.lookup(path) else {
        return None;
    };
    Some((real_path, file.text()?))
}

impl<'a> Page<'a> {
    fn parse(
        resolver: &Resolver<'_>,
        path: &'a str,
        text: &'a str,
        body_start: usize,
        depth: usize,
    ) -> Self {
        let markdown = Markdown::parse(text, body_start);
        let PagePaths {
            references,
            mentions,
        } = resolver.paths_on(path, text, &markdown);

        Self {
            path,
            text,
            markdown,
            references,
            mentions,
            depth,
            anchors: OnceCell::new(),
        }
    }

    /// Only letters and digits are compared: renderers differ on punctuation, and a model finds
    /// the heading either way.
    pub fn has_anchor(&self, fragment: &str) -> bool {
        self.anchors().contains(&alphanumerics(fragment))
    }

    /// As `#setup` starts the anchor of "Setup (optional)".
    pub fn has_anchor_starting_with(&self, fragment: &str) -> bool {
        let start = alphanumerics(fragment);
        let next = self.anchors().range(start.clone()..).next();
        next.is_some_and(|anchor| anchor.starts_with(&start))
    }

    fn anchors(&self) -> &BTreeSet<String> {
        self.anchors.get_or_init(|| {
            let anchors = self.markdown.anchors();
            anchors.iter().map(|anchor| alphanumerics(anchor)).collect()
        })
    }

    /// Whether the page is a pattern for something that the skill writes. Its paths then belong to
    /// that output, and not to the skill.
    pub fn is_template(&self) -> bool {
        is_template(self.path)
    }
}

pub(super) fn is_template(path: &str) -> bool {
    let path = path.to_lowercase();
    path.starts_with("assets/") || TEMPLATE_WORDS.iter().any(|word| path.contains(word))
}

fn alphanumerics(text: &str) -> String {
    text.chars()
        .filter(|character| character.is_alphanumeric())
        .collect()
}
