//! `SKILL.md` and the Markdown pages that it leads to.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::SkillFile;
use super::references::{Reference, Resolver, Target};
use crate::base::paths;
use crate::parse::header;
use crate::parse::markdown::Markdown;
use crate::tree::{Lookup, SkillTree};

pub struct Page<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub markdown: Markdown,
    pub references: Vec<Reference>,
    /// How many references away from `SKILL.md` it is.
    pub depth: usize,
    anchors: OnceCell<FxHashSet<String>>,
    clones: OnceCell<bool>,
}

impl Page<'_> {
    /// Renderers differ on punctuation, and a model finds the heading either way, so only letters and digits count.
    pub fn has_anchor(&self, fragment: &str) -> bool {
        let letters = |anchor: &str| {
            anchor
                .chars()
                .filter(|character| character.is_alphanumeric())
                .collect::<String>()
        };
        self.anchors
            .get_or_init(|| {
                self.markdown
                    .anchors()
                    .iter()
                    .map(|anchor| letters(anchor))
                    .collect()
            })
            .contains(&letters(fragment))
    }

    pub fn clones_a_repository(&self) -> bool {
        *self.clones.get_or_init(|| self.text.contains("git clone "))
    }

    /// Whether it is a model for something that the skill writes, so that its paths belong to that output.
    pub fn is_template(&self) -> bool {
        let path = self.path.to_lowercase();
        path.starts_with("assets/")
            || [
                "template",
                "examples/",
                "-examples",
                "_examples",
                "example.",
                "example-",
                "example_",
                "sample",
                "skeleton",
            ]
            .iter()
            .any(|word| path.contains(word))
    }
}

pub fn reachable<'a>(tree: &'a SkillTree, file: &SkillFile<'a>) -> Vec<Page<'a>> {
    let resolver = Resolver::new(tree, super::name_of(tree, Some(file)));
    let read = |path: &'a str, text: &'a str, start: usize, depth: usize| {
        let markdown = Markdown::parse(text, start);
        Page {
            path,
            text,
            references: resolver.references(path, text, &markdown),
            markdown,
            depth,
            anchors: OnceCell::new(),
            clones: OnceCell::new(),
        }
    };
    let mut pages = vec![read(file.path, file.text, file.header.body, 0)];
    let mut seen = FxHashSet::from_iter([file.path]);
    if let Lookup::File(real, _) = tree.lookup(file.path) {
        seen.insert(real);
    }
    let mut next = 0;
    while let Some(page) = pages.get(next) {
        let found = page
            .references
            .iter()
            .filter_map(|reference| match &reference.target {
                Target::Found(path) | Target::Miscased(path)
                    if paths::is_markdown(path)
                        && let Lookup::File(path, file) = tree.lookup(path) =>
                {
                    Some((path, file.text()?))
                }
                _ => None,
            });
        let found: Vec<Page<'a>> = found
            .filter(|&(path, _)| seen.insert(path))
            .map(|(path, text)| read(path, text, header::body_start(text), page.depth + 1))
            .collect();
        pages.extend(found);
        next += 1;
    }
    pages
}
