//! Whether a path that leads nowhere means a file of the skill.
//!
//! It may as well be an example, an output or a file of the user's project. This weighs its form
//! and what the skill holds, and `cues` has the weights of the words around it.

use super::against;
use super::cues::Claim;
use super::evidence::{Evidence, SURE};
use super::mentions::Mention;
use super::page_traits::PageTraits;
use super::passage::Passage;
use super::path_forms::{has_file_extension, is_common_project_file, is_placeholder};
use super::{Origin, Reference, Target};
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::markdown::Markdown;
use crate::skill::counterexamples;
use crate::tree::{SkillTree, is_skill_file};

const LINK: i32 = 6;
/// A prefix such as `{baseDir}/` says whose file it is.
const ANCHORED: i32 = 3;
/// `references/` and `scripts/`, which the specification names.
const SPECIFIED_FOLDER: i32 = 2;
/// A folder that skills often have, and projects too.
const USUAL_FOLDER: i32 = 1;
/// The skill has that folder, with files of that kind.
const LIKE_FILES: i32 = 2;
/// A Markdown file with a name of its own.
const PAGE: i32 = 1;
const RUN: i32 = 1;

/// How many entries of the skill are compared with one path.
const MAX_SEARCHED: usize = 400;

const ALL_CLAIMS: &[Claim] = &[Claim::Example, Claim::Output, Claim::Use, Claim::Standing];

const USUAL_FOLDERS: [&str; 4] = ["assets", "templates", "reference", "resources"];

/// Weighs the paths of one page.
pub struct Scales<'a> {
    tree: &'a SkillTree,
    skill_name: &'a str,
    page: &'a str,
    text: &'a str,
    markdown: &'a Markdown,
    traits: PageTraits<'a>,
}

impl<'a> Scales<'a> {
    pub fn new(
        tree: &'a SkillTree,
        skill_name: &'a str,
        page: &'a str,
        text: &'a str,
        markdown: &'a Markdown,
    ) -> Self {
        Self {
            tree,
            skill_name,
            page,
            text,
            markdown,
            traits: PageTraits::new(tree, page, text, markdown),
        }
    }

    pub fn link(&self, reference: &Reference) -> Evidence {
        let mut evidence = Evidence::of(LINK);
        if is_common_project_file(&reference.written)
            && !reference.written.contains("references/")
            && !is_skill_file(self.page)
            && !is_skill_file(paths::file_name(&reference.written))
        {
            evidence.add(against::PROJECT_PAGE);
        }
        if reference.written.starts_with(".github/") {
            evidence.add(against::PROJECT_PAGE);
        }
        if matches!(reference.origin, Origin::Link { is_image: true, .. })
            && !is_skill_file(self.page)
        {
            evidence.add(against::PICTURE);
        }

        self.weigh_place(
            reference.span,
            &[Claim::Example, Claim::Standing],
            &mut evidence,
        );

        // As in "Save it to [sum.md](sum.md)". An arrow before a link only points the way.
        if let Origin::Link { text, .. } = &reference.origin
            && let Some(before) = self.text[..reference.span.start].strip_suffix("](")
            && let Some(before) = before.strip_suffix(text.as_str())
            && reference.written.ends_with(text.as_str())
            && !before.ends_with("→ [")
        {
            let link = Span::new(before.len(), reference.span.end);
            Passage::around(self.text, self.markdown, link).weigh(&[Claim::Output], &mut evidence);
        }
        evidence
    }

    /// `None` if nothing suggests a file of the skill, as with `src/index.ts`.
    pub fn mention(&self, mention: &Mention, reference: &Reference) -> Option<Evidence> {
        let written = reference.written.as_str();
        if !has_file_extension(written) || is_placeholder(written) {
            return None;
        }

        let mut evidence = match &reference.target {
            Target::Found(_) => Evidence::CERTAIN,
            Target::Outside => outside(reference)?,
            Target::Miscased(real) => self.miscased(reference, real)?,
            Target::Missing(path) => self.missing(reference, path)?,
        };

        if !reference.is_anchored() {
            self.weigh_other_owners(reference, &mut evidence);
        }
        self.weigh_setting(mention, &mut evidence);

        let is_bare_name = matches!(reference.target, Target::Missing(_))
            && first_folder(written).is_empty()
            && !reference.is_anchored();
        if is_bare_name {
            // Pages name many files of the user's, so even info needs a cue.
            if evidence.doubt().is_some() || self.has_path_ending_in(written) {
                return None;
            }
            evidence.add(against::BARE_NAME);
        }
        Some(evidence)
    }

    /// Adds what the page says around any path, whatever its form.
    pub fn weigh_setting(&self, mention: &Mention, evidence: &mut Evidence) {
        if mention.is_elsewhere {
            evidence.add(against::ELSEWHERE);
        }
        if mention.origin != Origin::Mention {
            self.weigh_command(mention.span, evidence);
        }

        let claims = match mention.origin {
            Origin::Mention => ALL_CLAIMS,
            Origin::Argument => &[Claim::Example, Claim::Output, Claim::Standing],
            _ => &[Claim::Example, Claim::Standing],
        };
        self.weigh_place(mention.span, claims, evidence);
    }

    /// For a path that may stand in a command.
    pub fn weigh_command(&self, path: Span, evidence: &mut Evidence) {
        if let Some(code) = self.markdown.code_at(path.start)
            && counterexamples::in_code(self.text, code, path)
        {
            evidence.add(against::COUNTEREXAMPLE);
        }
    }

    /// Adds what the words around `path` claim, and what kind of page it is on.
    pub fn weigh_place(&self, path: Span, claims: &[Claim], evidence: &mut Evidence) {
        self.traits.weigh(path, evidence);

        let passage = Passage::around(self.text, self.markdown, path);
        passage.weigh(claims, evidence);
        if claims.contains(&Claim::Example) && passage.is_in_quoted_aside() {
            evidence.add(against::QUOTED);
        }
        if claims.contains(&Claim::Output) && passage.labels_block {
            evidence.add(against::SHOWN);
        }
        if claims.contains(&Claim::Standing) && passage.names_other_owner(self.skill_name) {
            evidence.add(against::OTHER_OWNER);
        }
    }

    /// `path` is where the file would lie in the skill.
    fn missing(&self, reference: &Reference, path: &str) -> Option<Evidence> {
        let written = reference.written.as_str();
        let folder = first_folder(written);
        let is_run = reference.origin.is_run();
        if written.contains(' ') {
            return None;
        }

        let mut weight = match folder {
            "references" | "scripts" => SPECIFIED_FOLDER,
            _ if USUAL_FOLDERS.contains(&folder) => USUAL_FOLDER,
            _ => 0,
        };
        let is_in_folder = written.trim_start_matches(['.', '/']).contains('/');
        let has_like_files = is_in_folder && self.has_files_like(path);
        if has_like_files {
            weight += LIKE_FILES;
        }
        let is_bare_page = folder.is_empty() && is_distinctive_page(written);
        if weight == 0 && !is_bare_page && !reference.is_anchored() {
            return None;
        }

        let is_page =
            is_distinctive_page(written) || (folder == "references" && paths::is_markdown(written));
        for (holds, more) in [
            (reference.is_anchored(), ANCHORED),
            (is_page, PAGE),
            (is_run, RUN),
        ] {
            if holds {
                weight += more;
            }
        }

        // The user's project may have the same folders, so some word must add to the form.
        if !is_run && !reference.is_anchored() {
            weight = weight.min(SURE - 1);
        }

        let mut evidence = Evidence::of(weight);
        if !is_run && !is_page && !has_like_files {
            evidence.add(against::ONLY_NAMED);
        }
        if !is_run && !reference.is_anchored() && !is_skill_file(self.page) {
            evidence.add(against::FURTHER_PAGE);
        }
        if reference.origin == Origin::Argument {
            evidence.add(against::ARGUMENT);
        }
        if !reference.is_anchored() && folder != "references" && is_common_project_file(written) {
            evidence.add(against::COMMON_NAME);
        }
        // A page may set `$SKILL_DIR` itself, to a folder inside the skill.
        let is_host_prefix = reference.is_anchored() && !reference.prefix.starts_with("$SKILL");
        if !is_host_prefix && self.has_path_ending_in(written) {
            evidence.add(against::SHORTENED);
        }
        // `python scripts/sum.py` in `SKILL.md` itself nearly always means the skill's own script.
        let is_python_in_skill_file = is_skill_file(self.page)
            && written.ends_with(".py")
            && paths::parent(path) == "scripts";
        if is_run && !has_like_files && !is_python_in_skill_file {
            evidence.add(against::NO_SUCH_SCRIPTS);
        }
        if is_run
            && !has_like_files
            && !reference.is_anchored()
            && self.traits.teaches_project(self.folder_name())
        {
            evidence.add(against::TEACHES_PROJECT);
        }
        Some(evidence)
    }

    /// A bare `README.md` is as likely the user's file as a misspelling of the skill's `readme.md`.
    fn miscased(&self, reference: &Reference, real: &str) -> Option<Evidence> {
        let path = reference.written.as_str();
        let is_bare = !reference.is_anchored() && first_folder(path).is_empty();
        if reference.origin == Origin::Argument || (is_bare && !is_distinctive_page(path)) {
            return None;
        }

        // `references/design.md` often says how to write the user's `DESIGN.md`.
        let mut evidence = Evidence::CERTAIN;
        if is_bare && !reference.origin.is_run() {
            evidence.add(against::ONLY_NAMED);
        }
        if is_bare && (real.contains('/') || real == self.page) {
            evidence.add(against::OTHER_SPELLING);
        }
        Some(evidence)
    }

    fn weigh_other_owners(&self, reference: &Reference, evidence: &mut Evidence) {
        let mut words = self.folder_name().split('-');
        let is_run_by_skill_file = reference.origin.is_run() && is_skill_file(self.page);
        if !is_run_by_skill_file && words.any(|word| matches!(word, "skill" | "skills" | "plugin"))
        {
            evidence.add(against::ABOUT_SKILLS);
        }

        if self.traits.is_after_clone(reference.span)
            && first_folder(&reference.written) != "references"
        {
            evidence.add(against::AFTER_CLONE);
        }
    }

    fn folder_name(&self) -> &str {
        self.tree.place.folder.as_deref().unwrap_or(self.skill_name)
    }

    fn has_path_ending_in(&self, written: &str) -> bool {
        let ending = format!("/{}", written.trim_start_matches("./"));
        let mut entries = self.tree.entries().take(MAX_SEARCHED);
        entries.any(|(path, _)| path.ends_with(&ending))
    }

    /// Whether the folder in which `path` would lie has a file with the same extension.
    fn has_files_like(&self, path: &str) -> bool {
        let mut entries = self
            .tree
            .entries_below(paths::parent(path))
            .take(MAX_SEARCHED);
        entries.any(|(other, _)| paths::extension(other) == paths::extension(path))
    }
}

/// A path out of the skill counts if it is anchored, a script that is run, or a page such as `../pdf/forms.md`.
fn outside(reference: &Reference) -> Option<Evidence> {
    if reference.is_anchored() {
        return Some(Evidence::of(ANCHORED));
    }

    let path = reference.written.as_str();
    let is_in_folder = path.trim_start_matches("../").contains('/');
    let is_script = reference.origin == Origin::Script && !paths::is_markdown(path);
    if is_script || (is_in_folder && is_distinctive_page(path)) {
        return Some(Evidence::CERTAIN);
    }
    None
}

fn is_distinctive_page(path: &str) -> bool {
    paths::is_markdown(path) && !is_common_project_file(path)
}

/// Empty for a bare file name.
fn first_folder(path: &str) -> &str {
    match path.trim_start_matches("./").split_once('/') {
        Some((folder, _)) => folder,
        None => "",
    }
}
