//! What kind of page a path is on. A template, a history or a copy names files that need not be there.

use std::cell::OnceCell;

use super::against;
use super::evidence::Evidence;
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::markdown::Markdown;
use crate::skill::pages::is_template;
use crate::tree::{SkillTree, is_skill_file};

const CLONE: &str = "git clone ";

pub struct PageTraits<'a> {
    tree: &'a SkillTree,
    page: &'a str,
    text: &'a str,
    markdown: &'a Markdown,
    first_clone: OnceCell<Option<usize>>,
    teaches_project: OnceCell<bool>,
    first_broken_sample: OnceCell<Option<usize>>,
}

impl<'a> PageTraits<'a> {
    pub fn new(tree: &'a SkillTree, page: &'a str, text: &'a str, markdown: &'a Markdown) -> Self {
        Self {
            tree,
            page,
            text,
            markdown,
            first_clone: OnceCell::new(),
            teaches_project: OnceCell::new(),
            first_broken_sample: OnceCell::new(),
        }
    }

    pub fn weigh(&self, path: Span, evidence: &mut Evidence) {
        if is_template(self.page) || self.is_in_sample_skill() {
            evidence.add(against::IN_TEMPLATE);
        }
        if self
            .first_broken_sample()
            .is_some_and(|start| start < path.start)
        {
            evidence.add(against::AFTER_BROKEN_SAMPLE);
        }
        if is_history(self.page) {
            evidence.add(against::IN_HISTORY);
        }
        if is_copy(self.page) {
            evidence.add(against::IN_COPY);
        }
        if self.page.eq_ignore_ascii_case("README.md") {
            evidence.add(against::IN_README);
        }
    }

    /// A model has read all of `SKILL.md` before any other page.
    pub fn is_after_clone(&self, path: Span) -> bool {
        let first_clone = self.first_clone.get_or_init(|| {
            let skill_file = self.tree.skill_file().and_then(|path| self.tree.text(path));
            if !is_skill_file(self.page) && skill_file.is_some_and(|text| text.contains(CLONE)) {
                return Some(0);
            }
            self.text.find(CLONE)
        });
        first_clone.is_some_and(|clone| clone < path.start)
    }

    /// Whether the page has the address of a repository of this name.
    pub fn teaches_project(&self, name: &str) -> bool {
        *self.teaches_project.get_or_init(|| {
            let mut addresses = self.text.split("github.com/").skip(1);

            addresses.any(|address| {
                let repository = address.split(['/', ' ', '.', ')', '\n']).nth(1);
                repository.is_some_and(|written| written.eq_ignore_ascii_case(name))
            })
        })
    }

    /// Whether the skill itself is a pattern for others.
    fn is_in_sample_skill(&self) -> bool {
        let folder = self.tree.place.absolute.as_deref().unwrap_or_default();
        let mut last_steps = folder.rsplit('/').take(2);
        last_steps.any(|step| {
            matches!(
                step,
                "template" | "templates" | "skill-template" | "examples"
            )
        })
    }

    /// Where a block of Markdown starts that holds a code block, whose closing fence ends both.
    fn first_broken_sample(&self) -> Option<usize> {
        *self.first_broken_sample.get_or_init(|| {
            let broken = self.markdown.blocks.iter().find(|block| {
                matches!(&*block.language, "markdown" | "md" | "text" | "")
                    && self.text[block.opening.range()].matches('`').count() == 3
                    && self.text[block.content.range()].contains("\n```")
            })?;
            Some(broken.content.start)
        })
    }
}

fn is_history(page: &str) -> bool {
    const WORDS: [&str; 8] = [
        "changelog",
        "-log",
        "history",
        "improvements",
        "lessons",
        "release-notes",
        "roadmap",
        "todo",
    ];

    let stem = paths::stem(page).to_lowercase();
    WORDS.iter().any(|word| stem.contains(word))
}

fn is_copy(page: &str) -> bool {
    let folder = paths::parent(page).to_lowercase();
    let is_export_of_site = paths::file_name(page).starts_with("llms");

    is_export_of_site
        || ["upstream", "vendor", "third-party", "third_party"]
            .iter()
            .any(|word| folder.contains(word))
}
