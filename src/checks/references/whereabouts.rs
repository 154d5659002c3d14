//! Where a file is that the skill does not have, if it is anywhere around it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::hosts::folders::SkillsRoot;
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::plugin::{is_in_host_folder, plugin_root};
use crate::skill::references::Reference;
use crate::tree::SKILL_FILE;
use crate::tree::outside::Outside;

pub enum Whereabouts {
    /// The project whose host folder holds the skill. The model works there.
    Project,
    Plugin,
    /// The skill in the folder of this name.
    OtherSkill(String),
    Repository,
    /// Beside the skill's repository, or beyond what is known.
    Unknown,
    Nowhere,
}

/// The folders around one skill. All paths are absolute.
pub struct Around<'a> {
    outside: &'a Outside,
    skill: &'a str,
    enclosing_skill: Option<&'a str>,
    project: Option<&'a str>,
    plugin: Option<&'a str>,
    repository: Option<&'a str>,
}

impl<'a> Around<'a> {
    /// `None` where only the skill itself is known.
    pub fn of(skill: &Skill<'a>) -> Option<Self> {
        let place = &skill.tree.place;
        let outside = place.outside.as_ref()?;
        let holder = SkillsRoot::of(place).map(SkillsRoot::project);

        let own = place.absolute.as_deref()?;
        let mut around = Self {
            outside,
            skill: own,
            enclosing_skill: place
                .nested
                .and_then(|steps| paths::prefixes(own).nth_back(steps)),
            project: None,
            plugin: None,
            repository: outside.top.as_deref().or(holder),
        };
        if is_in_host_folder(place) {
            around.project = holder;
        } else if !place.host_links.is_empty() {
            around.project = around.repository;
        } else {
            around.plugin = plugin_root(place);
        }
        Some(around)
    }

    /// Most hosts read an inner skill as a page of the outer one, so its paths may start there.
    pub fn enclosing_skill_has(&self, path: &str) -> bool {
        self.enclosing_skill
            .is_some_and(|outer| self.has(&paths::resolve(outer, path)))
    }

    /// For a path that stays inside the skill, but may have been meant from another folder.
    pub fn search(&self, page: &Page<'_>, reference: &Reference) -> Whereabouts {
        let is_in = |folder: &str| self.has(&paths::resolve(folder, &reference.written));
        if reference.written.starts_with("../") {
            // From the skill's folder, where a model also looks, it may lead to a sibling.
            return match self.follow(page, reference) {
                other @ Whereabouts::OtherSkill(_) => other,
                _ => Whereabouts::Nowhere,
            };
        }

        if self.project.is_some_and(is_in) {
            return Whereabouts::Project;
        }
        if self.plugin.is_some_and(is_in) {
            return Whereabouts::Plugin;
        }

        let parent = paths::parent(self.skill);
        let siblings = self.outside.names_in(parent);
        for name in names_near(page, reference, &siblings) {
            if is_in(&paths::child(parent, name)) {
                return Whereabouts::OtherSkill(name.to_owned());
            }
        }

        if self.repository.is_some_and(is_in) {
            return Whereabouts::Repository;
        }
        Whereabouts::Nowhere
    }

    /// For a path that climbs out of the skill.
    pub fn follow(&self, page: &Page<'_>, reference: &Reference) -> Whereabouts {
        let written = percent_encoding::percent_decode_str(&reference.written).decode_utf8_lossy();
        let from = |base: &str| paths::resolve(&paths::child(self.skill, base), &written);

        // On a page in a subfolder, a path may start at the page or at the skill.
        let known = self.repository.unwrap_or(paths::parent(self.skill));
        let candidates = [from(paths::parent(page.path)), from("")];
        let mut inside = candidates
            .iter()
            .filter(|path| paths::is_within(known, path));

        let Some(path) = inside.find(|path| self.has(path)) else {
            if paths::is_within(known, &candidates[0]) {
                return Whereabouts::Nowhere;
            }
            return Whereabouts::Unknown;
        };

        if self.project.is_some() {
            Whereabouts::Project
        } else if let Some(other) = self.skill_that_holds(path, known) {
            Whereabouts::OtherSkill(paths::file_name(other).to_owned())
        } else if self.plugin.is_some_and(|root| paths::is_within(root, path)) {
            Whereabouts::Plugin
        } else {
            Whereabouts::Repository
        }
    }

    /// The path from `page` to the file of a skill beside this one that `written` ends in.
    pub fn in_sibling(&self, page: &Page<'_>, written: &str) -> Option<String> {
        let siblings = paths::parent(self.skill);

        for (slash, _) in written.match_indices('/') {
            let ending = &written[slash + 1..];
            let file = paths::child(siblings, ending);
            if ending.contains('/') && !ending.starts_with("..") && self.has(&file) {
                let folder = paths::child(self.skill, paths::parent(page.path));
                return Some(paths::relative(&folder, &file));
            }
        }
        None
    }

    fn has(&self, path: &str) -> bool {
        self.outside.files.has(path)
    }

    fn skill_that_holds<'p>(&self, path: &'p str, top: &str) -> Option<&'p str> {
        let mut folders = paths::prefixes(path)
            .rev()
            .take_while(|folder| folder.len() > top.len());
        folders.find(|folder| self.has(&paths::child(folder, SKILL_FILE)))
    }
}

/// Those of `names` that stand around a path or in its heading.
fn names_near<'p>(
    page: &'p Page<'_>,
    reference: &Reference,
    names: &FxHashSet<String>,
) -> BTreeSet<&'p str> {
    const BEFORE: usize = 300;
    const AFTER: usize = 80;

    let start = page
        .text
        .ceil_char_boundary(reference.span.start.saturating_sub(BEFORE));
    let end = page.text.floor_char_boundary(reference.span.end + AFTER);
    let heading = page.markdown.heading_above(reference.span.start);

    let is_separator = |next: char| !next.is_ascii_alphanumeric() && !matches!(next, '-' | '_');
    let words = page.text[start..end]
        .split(is_separator)
        .chain(heading.split(is_separator));
    words
        .filter(|word| word.len() > 1 && names.contains(*word))
        .collect()
}
