//! Looks up the paths of a page in the skill.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::mentions::{self, Mention};
use super::path_forms::is_skill_folder_variable;
use super::{Evidence, Reference, Scales, Target, links};
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::markdown::Markdown;
use crate::tree::SkillTree;

pub struct Resolver<'a> {
    pub(super) tree: &'a SkillTree,
    /// The names that the skill may be installed under: that of its header and that of its folder.
    names: Vec<String>,
    /// Each entry's path, by its spelling without letter case. Most skills never need it.
    by_folded_path: OnceCell<FxHashMap<String, &'a str>>,
}

/// Both are in the order of the text.
pub struct PagePaths {
    pub references: Vec<Reference>,
    /// Every path outside a link, whatever it means.
    pub mentions: Vec<Mention>,
}

/// A path as a page writes it, without any prefix that stands for the skill's folder.
#[derive(Clone, Copy)]
pub(super) struct WrittenPath<'t> {
    pub path: &'t str,
    pub prefix: &'t str,
}

pub(super) struct Resolved<'f> {
    /// The folder that the written path is relative to.
    pub base: &'f str,
    pub target: Target,
}

/// One thing that a relative path may mean.
struct Candidate<'f> {
    base: &'f str,
    /// The path, joined to `base`.
    path: String,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a SkillTree, name: &str) -> Self {
        let folder = tree.place.folder.as_deref().unwrap_or_default();
        let names = [name, folder]
            .into_iter()
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();

        Self {
            tree,
            names,
            by_folded_path: OnceCell::new(),
        }
    }

    /// The paths on the page at the path `page`.
    pub fn paths_on(&self, page: &str, text: &str, markdown: &Markdown) -> PagePaths {
        let name = self.names.first().map_or("", String::as_str);
        let scales = Scales::new(self.tree, name, page, text, markdown);
        let mentions = mentions::find(text, markdown);

        let mut references = Vec::new();
        for link in &markdown.links {
            if let Some(mut reference) = links::resolve(self, page, text, link) {
                if reference.found().is_none() {
                    reference.evidence = scales.link(&reference);
                }
                references.push(reference);
            }
        }

        for mention in &mentions {
            let Some(mut reference) = self.resolve_mention(page, text, mention) else {
                continue;
            };
            if reference.found().is_none() {
                let Some(evidence) = scales.mention(mention, &reference) else {
                    continue;
                };
                reference.evidence = evidence;
            }
            references.push(reference);
        }
        references.sort_by_key(|reference| reference.span);

        PagePaths {
            references,
            mentions,
        }
    }

    /// The entry of the skill that `path` leads to, when it is written on `page`.
    pub fn find(&self, page: &str, path: &str) -> Option<String> {
        let written = self.strip_skill_folder(path);
        if !written.is_relative() {
            return None;
        }

        match self.resolve(written.path, written.folder(page)).target {
            Target::Found(path) => Some(path),
            _ => None,
        }
    }

    fn resolve_mention(&self, page: &str, text: &str, mention: &Mention) -> Option<Reference> {
        let written = self.strip_skill_folder(&text[mention.span.range()]);
        if written.path.is_empty() || !written.is_relative() {
            return None;
        }

        let Resolved { base, target } = self.resolve(written.path, written.folder(page));
        Some(Reference {
            origin: mention.origin.clone(),
            written: written.path.to_owned(),
            span: Span::of_slice(text, written.path),
            base: base.to_owned(),
            prefix: written.prefix.to_owned(),
            fragment: None,
            target,
            evidence: Evidence::CERTAIN,
        })
    }

    /// Removes a prefix such as `{baseDir}/` or `~/.claude/skills/my-skill/`.
    pub(super) fn strip_skill_folder<'t>(&self, path: &'t str) -> WrittenPath<'t> {
        let rest = self
            .strip_install_folder(path)
            .or_else(|| strip_variable(path))
            .unwrap_or(path);

        WrittenPath {
            path: rest,
            prefix: &path[..path.len() - rest.len()],
        }
    }

    /// What follows `skills/<name of this skill>/` in `path`.
    fn strip_install_folder<'t>(&self, path: &'t str) -> Option<&'t str> {
        const SKILLS: &str = "skills/";

        // `contains` is much faster than `match_indices`, and nearly always says no.
        if !path.contains(SKILLS) || path.contains("://") {
            return None;
        }

        for (at, _) in path.match_indices(SKILLS) {
            let starts_step = at == 0 || path[..at].ends_with('/');
            if !starts_step {
                continue;
            }

            let installed = &path[at + SKILLS.len()..];
            for name in &self.names {
                if let Some(rest) = paths::below(name, installed) {
                    return Some(rest);
                }
            }
        }
        None
    }

    /// Tries `path` from `folder`, and then from the skill's folder, where the specification has
    /// paths start.
    pub(super) fn resolve<'f>(&self, path: &str, folder: &'f str) -> Resolved<'f> {
        let candidates: &[Candidate<'f>] = if folder.is_empty() {
            &[self.candidate("", path)]
        } else {
            &[self.candidate(folder, path), self.candidate("", path)]
        };

        for candidate in candidates {
            if candidate.is_inside() && self.tree.has(&candidate.path) {
                return candidate.resolved_as(Target::Found(candidate.path.clone()));
            }
        }
        for candidate in candidates {
            if candidate.is_inside()
                && let Some(real) = self.entry_in_other_case(&candidate.path)
            {
                return candidate.resolved_as(Target::Miscased(real.to_owned()));
            }
        }

        // A missing file was most likely meant to be in a folder that exists.
        let first = &candidates[0];
        let likeliest = candidates
            .iter()
            .rfind(|candidate| self.is_in_existing_subfolder(&candidate.path))
            .unwrap_or(first);

        if first.is_inside() {
            likeliest.resolved_as(Target::Missing(likeliest.path.clone()))
        } else {
            likeliest.resolved_as(Target::Outside)
        }
    }

    fn candidate<'f>(&self, base: &'f str, path: &str) -> Candidate<'f> {
        let mut path = paths::join(base, path);

        // `../my-skill/notes.md` leads back into the skill.
        if let Some(beside_skill) = path.strip_prefix("../")
            && let Some(folder) = &self.tree.place.folder
            && let Some(inside) = paths::below(folder, beside_skill)
        {
            path = inside.to_owned();
        }
        Candidate { base, path }
    }

    /// The entry whose path differs from `path` only in letter case or Unicode form.
    fn entry_in_other_case(&self, path: &str) -> Option<&'a str> {
        let by_folded_path = self.by_folded_path.get_or_init(|| {
            self.tree
                .entries()
                .map(|(path, _)| (paths::folded(path), path))
                .collect()
        });

        let real = by_folded_path.get(&paths::folded(path)).copied();
        real.filter(|&real| real != path)
    }

    fn is_in_existing_subfolder(&self, path: &str) -> bool {
        path.contains('/') && self.tree.has(paths::parent(path))
    }
}

/// What follows a first step such as `{baseDir}/`.
fn strip_variable(path: &str) -> Option<&str> {
    let (first_step, rest) = path.split_once(['/'])?;
    is_skill_folder_variable(first_step).then_some(rest)
}

impl WrittenPath<'_> {
    /// Whether it is neither a URL nor an absolute path.
    pub fn is_relative(self) -> bool {
        !self.path.starts_with(['/', '~']) && !self.path.contains(':')
    }

    /// The folder that it starts at, when it is written on `page`.
    pub fn folder(self, page: &str) -> &str {
        if self.prefix.is_empty() {
            paths::parent(page)
        } else {
            ""
        }
    }
}

impl<'f> Candidate<'f> {
    fn is_inside(&self) -> bool {
        paths::steps_outside(&self.path) == 0
    }

    fn resolved_as(&self, target: Target) -> Resolved<'f> {
        Resolved {
            base: self.base,
            target,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::{Entry, File, Place};

    /// What each reference in `text` leads to, on a page in `references/` of the skill `demo`.
    fn targets(text: &str) -> Vec<Target> {
        let mut tree = SkillTree::new(Place {
            folder: Some("demo".to_owned()),
            ..Place::default()
        });
        for path in [
            "references/tax rates.md",
            "references/api.md",
            "scripts/sum.py",
        ] {
            tree.insert(path.to_owned(), Entry::File(File::new(Vec::new(), None)));
        }

        Resolver::new(&tree, "demo")
            .paths_on("references/page.md", text, &Markdown::parse(text, 0))
            .references
            .into_iter()
            .map(|reference| reference.target)
            .collect()
    }

    fn found(path: &str) -> Target {
        Target::Found(path.to_owned())
    }

    #[test]
    fn a_path_starts_at_its_page_or_at_the_skill() {
        assert_eq!(targets("[a](api.md)"), [found("references/api.md")]);
        assert_eq!(targets("[a](scripts/sum.py)"), [found("scripts/sum.py")]);
    }

    #[test]
    fn a_prefix_may_stand_for_the_skill_folder() {
        for prefix in ["{baseDir}", "~/.claude/skills/demo", "../../demo"] {
            let text = format!("`{prefix}/scripts/sum.py`");
            assert_eq!(targets(&text), [found("scripts/sum.py")], "{prefix}");
        }
    }

    #[test]
    fn a_link_is_decoded() {
        assert_eq!(
            targets("[a](tax%20rates.md?raw#top)"),
            [found("references/tax rates.md")]
        );
    }

    #[test]
    fn broken_links_are_told_apart() {
        assert_eq!(
            targets("[a](API.md) [b](scripts/mean.py) [c](../../shared.md)"),
            [
                Target::Miscased("references/api.md".to_owned()),
                Target::Missing("scripts/mean.py".to_owned()),
                Target::Outside,
            ]
        );
    }

    #[test]
    fn urls_calls_and_project_files_are_no_references() {
        assert_eq!(targets("[a](https://example.com/api.md)"), []);
        assert_eq!(targets("handlers[name](event.data)"), []);
        assert_eq!(targets("Edit `src/index.ts`."), []);
    }
}
