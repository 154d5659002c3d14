//! The files that a page refers to, and what each reference leads to.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::intent::{is_placeholder, is_project_file, looks_like_site};
use super::mentions;
use super::mentions::Mention;
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::markdown::{Link, Markdown};
use crate::tree::{Lookup, SkillTree};

#[derive(Debug)]
pub struct Reference {
    pub origin: Origin,
    /// The path as written, without a variable before it or a fragment after it.
    pub written: String,
    /// Of `written` where the page has it to the letter; else of the whole link.
    pub span: Span,
    /// The folder that `written` is read from.
    pub base: String,
    /// Whether a variable or an install path before it says that it starts at the skill's folder.
    pub is_anchored: bool,
    pub fragment: Option<String>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Link {
        text: String,
        is_image: bool,
    },
    /// A path in prose or in a code span.
    Mention,
    /// An argument of a command.
    Argument,
    /// The script that an interpreter is given.
    Script,
    /// The first word of a command.
    Executable,
}

/// Each holds a path inside the skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Found(String),
    /// The file that differs only in letter case or Unicode form.
    Miscased(String),
    Missing(String),
    Outside,
}

pub struct Resolver<'a> {
    tree: &'a SkillTree,
    /// What the skill's folder may be called after `skills/` in a longer path.
    names: Vec<String>,
    by_folded_path: OnceCell<FxHashMap<String, &'a str>>,
}

impl Reference {
    pub fn found(&self) -> Option<&str> {
        if let Target::Found(path) = &self.target {
            Some(path)
        } else {
            None
        }
    }
}

impl Origin {
    pub fn is_run(&self) -> bool {
        matches!(self, Self::Script | Self::Executable)
    }

    pub fn is_link(&self) -> bool {
        matches!(self, Self::Link { .. })
    }
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a SkillTree, name: &str) -> Self {
        let names = [Some(name), tree.place.folder.as_deref()]
            .into_iter()
            .flatten();
        let names = names
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();
        Self {
            tree,
            names,
            by_folded_path: OnceCell::new(),
        }
    }

    pub fn references(&self, page: &str, text: &str, markdown: &Markdown) -> Vec<Reference> {
        let links = markdown
            .links
            .iter()
            .filter_map(|link| self.link(page, text, link));
        let mut references: Vec<Reference> = links
            .chain(
                mentions::find(text, markdown)
                    .into_iter()
                    .filter_map(|mention| self.mention(page, text, &mention)),
            )
            .collect();
        references.sort_by_key(|reference| reference.span);
        references
    }

    fn link(&self, page: &str, text: &str, link: &Link) -> Option<Reference> {
        let decode = |text: &str| {
            percent_encoding::percent_decode_str(text)
                .decode_utf8_lossy()
                .into_owned()
        };
        let (address, fragment) = link
            .destination
            .split_once('#')
            .map_or((&*link.destination, None), |(address, fragment)| {
                (address, Some(decode(fragment)))
            });
        let (written, is_anchored) =
            self.inside_skill(address.split('?').next().unwrap_or_default());
        // `handlers[name](event.data)` in prose is code, not a link.
        let is_call = text[..link.span.start].ends_with(|last: char| last.is_ascii_alphanumeric())
            && !written.contains('/');
        if written.contains(':') || written.starts_with(['/', '~']) || is_call {
            return None;
        }
        let path = if self.tree.has(&paths::join(paths::parent(page), written)) {
            written.to_owned()
        } else {
            decode(written).replace('\\', "/")
        };
        let (base, target) = if address.is_empty() {
            ("", Target::Found(page.to_owned()))
        } else {
            self.resolve(&path, if is_anchored { "" } else { paths::parent(page) })
        };
        let is_file_name =
            mentions::has_file_extension(&path) && !looks_like_site(&path) || path.ends_with('/');
        if !matches!(target, Target::Found(_) | Target::Miscased(_))
            && (is_placeholder(&path) || !is_file_name)
        {
            return None;
        }
        let source = &text[link.span.range()];
        let at = source
            .rfind(address)
            .filter(|&at| !address.is_empty() && (at == 0 || source[..at].ends_with(['(', '<'])));
        let span = at
            .and_then(|at| {
                Some(Span::at(
                    link.span.start + at + address.find(written)?,
                    written.len(),
                ))
            })
            .unwrap_or(link.span);
        Some(Reference {
            origin: Origin::Link {
                text: link.text.clone(),
                is_image: link.is_image,
            },
            written: written.to_owned(),
            span,
            base: base.to_owned(),
            is_anchored,
            fragment,
            target,
        })
    }

    fn mention(&self, page: &str, text: &str, mention: &Mention) -> Option<Reference> {
        let (written, is_anchored) = self.inside_skill(&text[mention.span.range()]);
        if written.is_empty() || written.starts_with(['/', '~']) || written.contains(':') {
            return None;
        }
        let (base, target) =
            self.resolve(written, if is_anchored { "" } else { paths::parent(page) });
        let is_file = || mentions::has_file_extension(written) && !is_placeholder(written);
        let counts = match target {
            Target::Found(_) => true,
            Target::Outside => {
                is_file()
                    && (is_anchored
                        || (mention.origin == Origin::Script
                            || paths::is_markdown(written)
                                && !is_project_file(written)
                                && written.trim_start_matches("../").contains('/'))
                            && !mention.is_hypothetical(text))
            }
            // In another letter case, a bare name such as `README.md` is as likely the user's file.
            Target::Miscased(_) => {
                let is_specific = written.contains('/')
                    || is_anchored
                    || paths::is_markdown(written) && !is_project_file(written);
                is_file()
                    && is_specific
                    && mention.origin != Origin::Argument
                    && !mention.is_hypothetical(text)
            }
            Target::Missing(_) => {
                mention.names_own_folder(written, is_anchored, self.tree)
                    && is_file()
                    && !mention.is_hypothetical(text)
            }
        };
        counts.then(|| Reference {
            origin: mention.origin.clone(),
            written: written.to_owned(),
            span: Span::of_slice(text, written),
            base: base.to_owned(),
            is_anchored,
            fragment: None,
            target,
        })
    }

    /// A path without any prefix that stands for the skill's own folder, and whether it had one.
    fn inside_skill<'p>(&self, path: &'p str) -> (&'p str, bool) {
        let Some((first, rest)) = path.split_once(['/']) else {
            return (path, false);
        };
        // `contains` is much the cheaper search, and nearly always says no.
        let folders = path
            .contains("skills/")
            .then(|| path.match_indices("skills/"))
            .into_iter()
            .flatten();
        let installed = folders
            .filter(|&(at, _)| at == 0 || path[..at].ends_with('/'))
            .find_map(|(at, folder)| {
                self.names
                    .iter()
                    .find_map(|name| paths::below(name, &path[at + folder.len()..]))
            });
        let after_variable = names_skill_folder(first).then_some(rest);
        installed
            .filter(|_| !path.contains("://"))
            .or(after_variable)
            .map_or((path, false), |rest| (rest, true))
    }

    /// Reads a path from `folder` or else from the skill's root, which is where the specification has paths start.
    fn resolve<'f>(&self, path: &str, folder: &'f str) -> (&'f str, Target) {
        let reading = |base: &'f str| (base, self.re_entered(paths::join(base, path)));
        let readings: &[(&str, String)] = if folder.is_empty() {
            &[reading("")]
        } else {
            &[reading(folder), reading("")]
        };
        let inside = || {
            readings
                .iter()
                .filter(|(_, path)| paths::steps_outside(path) == 0)
        };
        if let Some((base, path)) =
            inside().find(|(_, path)| !matches!(self.tree.lookup(path), Lookup::Missing))
        {
            return (base, Target::Found(path.clone()));
        }
        let index = self.by_folded_path.get_or_init(|| {
            self.tree
                .entries()
                .map(|(path, _)| (paths::folded(path), path))
                .collect()
        });
        if let Some((base, real)) = inside().find_map(|(base, path)| {
            Some((
                base,
                index
                    .get(&paths::folded(path))
                    .filter(|real| **real != path)?,
            ))
        }) {
            return (base, Target::Miscased((*real).to_owned()));
        }
        let (base, path) = readings
            .iter()
            .rfind(|(_, path)| self.tree.has(paths::parent(path)) && path.contains('/'))
            .unwrap_or(&readings[0]);
        (
            base,
            if paths::steps_outside(&readings[0].1) > 0 {
                Target::Outside
            } else {
                Target::Missing(path.clone())
            },
        )
    }

    /// `../my-skill/notes.md` leads back into the skill.
    fn re_entered(&self, path: String) -> String {
        let own = self
            .tree
            .place
            .folder
            .as_deref()
            .and_then(|folder| paths::below(folder, path.strip_prefix("../")?));
        own.map(str::to_owned).unwrap_or(path)
    }
}

/// `{baseDir}`, `${CLAUDE_SKILL_DIR}`, `<skill-root>` and the like.
fn names_skill_folder(step: &str) -> bool {
    if !step.starts_with(['$', '{', '<', '['])
        && step.contains(|character: char| character.is_lowercase())
    {
        return false;
    }
    let words: String = step
        .chars()
        .filter(char::is_ascii_alphabetic)
        .map(|letter| letter.to_ascii_lowercase())
        .collect();
    let words = ["claude", "this", "pathto"]
        .iter()
        .fold(words.as_str(), |words, prefix| {
            words.strip_prefix(prefix).unwrap_or(words)
        });
    step == "{baseDir}"
        || words.strip_prefix("skill").is_some_and(|rest| {
            matches!(
                rest,
                "dir" | "directory" | "root" | "path" | "folder" | "basedir" | "home"
            )
        })
}
