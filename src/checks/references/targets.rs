//! Links, and the paths in prose and commands.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling;
use crate::base::{paths, text};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::parse::markdown::slug;
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Origin, Reference, Target};
use crate::tree::{Entry, Lookup, SkillTree};

pub fn targets(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let by_name = std::cell::LazyCell::new(|| files_by_name(skill.tree));
    let ambiguous = std::cell::LazyCell::new(|| paths_that_differ_only_in_case(skill.tree));
    for page in skill.pages.iter().filter(|page| !page.is_template()) {
        let mut reported = FxHashSet::default();
        for reference in &page.references {
            let finding =
                |rule, message: String| Finding::new(rule, page.path, reference.span, message);
            let written = quoted(&reference.written);
            match &reference.target {
                Target::Found(_) => {}
                Target::Miscased(real) => {
                    out.extend(wrong_letter_case(page, reference, real, &ambiguous))
                }
                // A page that runs one missing script ten times has one fault; each link is its own.
                Target::Missing(path) if !reported.insert(path) && !reference.origin.is_link() => {}
                // An ignored file that is only mentioned is made on the user's machine.
                Target::Missing(path)
                    if reference.origin == Origin::Mention
                        && skill.exclusions().by_name(path, false).is_some() => {}
                Target::Missing(path) => {
                    let near = nearest_file(skill.tree, &by_name, path);
                    let verb = if reference.origin.is_run() {
                        "This command runs"
                    } else {
                        "The text refers to"
                    };
                    let fix = near
                        .as_deref()
                        .and_then(|near| retargeted(page, reference, near))
                        .map(|fix| fix.safe_if(false));
                    let missing = finding(
                        Rule::MissingFile,
                        format!("{verb} {written}, which the skill does not have."),
                    )
                    .help("Add the file, or remove the reference.");
                    let missing = if near.is_none()
                        && may_be_another_projects(skill, page, reference)
                        || may_be_another_skills(skill, reference)
                    {
                        missing.severity(Severity::Info)
                    } else {
                        missing
                    };
                    out.push(
                        missing
                            .suggest(
                                near.map(|near| paths::relative(&reference.base, &near))
                                    .as_deref(),
                            )
                            .fix(fix),
                    );
                }
                Target::Outside
                    if skill.tree.place.nested.is_some_and(|above| {
                        paths::steps_outside(&paths::join(&reference.base, &reference.written))
                            <= above
                    }) => {}
                Target::Outside if !reported.insert(&reference.written) => {}
                Target::Outside => {
                    let message = format!(
                        "{written} lies outside the skill, and installers copy only the skill's folder."
                    );
                    out.push(finding(Rule::PathOutsideSkill, message).help(
                        "Copy the file into the skill, link to it by URL, or refer to another skill by its name.",
                    ));
                }
            }
        }
    }
}

fn wrong_letter_case(
    page: &Page<'_>,
    reference: &Reference,
    real: &str,
    ambiguous: &FxHashSet<String>,
) -> Option<Finding> {
    let corrected = spelt_as_written(reference, real);
    let is_link = reference.origin.is_link();
    if reference.origin == Origin::Mention
        && spelling::is_contrasted(page.text, reference.span, &corrected)
    {
        return None;
    }

    let changes_only_case =
        paths::folded(&corrected) == paths::folded(&reference.written.replace('\\', "/"));
    let is_bare_name = reference.origin == Origin::Mention && !reference.written.contains('/');
    let is_sure = changes_only_case
        && !is_bare_name
        && !ambiguous.contains(&paths::folded(real))
        && (is_link || !spelling::may_be_deliberate(page.text, reference.span, &corrected));

    let message = format!(
        "{} differs in letter case or Unicode form from the file {}, so it is missing on Linux.",
        quoted(&reference.written),
        quoted(real)
    );
    let finding = Finding::new(Rule::WrongLetterCase, page.path, reference.span, message);
    let fix = retargeted(page, reference, real).map(|fix| fix.safe_if(is_sure));
    Some(finding.help("Spell it as the file is named.").fix(fix))
}

/// With both `guide.md` and `GUIDE.md` in the skill, `Guide.md` may mean either. The paths are folded.
fn paths_that_differ_only_in_case(tree: &SkillTree) -> FxHashSet<String> {
    let mut seen = FxHashSet::default();
    tree.entries()
        .filter_map(|(path, _)| seen.replace(paths::folded(path)))
        .collect()
}

/// Skills that teach a library run the `scripts/` of its checkout, and then ship none of that kind themselves.
fn may_be_another_projects(skill: &Skill<'_>, page: &Page<'_>, reference: &Reference) -> bool {
    let extension = paths::extension(&reference.written);
    let ships_such = || {
        skill
            .tree
            .entries_below("scripts")
            .take(200)
            .any(|(path, _)| paths::extension(path) == extension)
    };
    reference.origin.is_run()
        && !reference.is_anchored
        && !ships_such()
        && (page.depth > 0 || extension != "py" || page.clones_a_repository())
}

/// A skill about making skills names the files of those that it makes.
fn may_be_another_skills(skill: &Skill<'_>, reference: &Reference) -> bool {
    let name = skill.name();
    reference.origin == Origin::Mention
        && !reference.is_anchored
        && (name.starts_with("skill-")
            || name.split('-').any(|word| word == "skills")
            || name.contains("-skill-"))
}

fn files_by_name(tree: &SkillTree) -> FxHashMap<&str, Vec<&str>> {
    let mut by_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    tree.files().for_each(|(path, _)| {
        by_name
            .entry(paths::file_name(path))
            .or_default()
            .push(path)
    });
    by_name
}

/// The one file of that name in another folder, or else one beside it with a similar name.
fn nearest_file(
    tree: &SkillTree,
    by_name: &FxHashMap<&str, Vec<&str>>,
    path: &str,
) -> Option<String> {
    match by_name.get(paths::file_name(path)).map(Vec::as_slice) {
        Some([only]) if !crate::tree::is_skill_file(paths::file_name(path)) => {
            Some((*only).to_owned())
        }
        _ => nearest_sibling(tree, path),
    }
}

pub fn nearest_sibling(tree: &SkillTree, path: &str) -> Option<String> {
    const MOST_SEARCHED: usize = 400;
    let folder = paths::parent(path);
    let siblings = tree
        .entries_below(folder)
        .take(MOST_SEARCHED)
        .filter(|(other, entry)| paths::parent(other) == folder && !matches!(entry, Entry::Folder));
    text::nearest(
        paths::file_name(path),
        siblings.map(|(other, _)| paths::file_name(other)),
    )
    .map(|name| paths::child(folder, name))
}

/// A fix that points a reference at `real`, where the page spells the path to the letter.
fn retargeted(page: &Page<'_>, reference: &Reference, real: &str) -> Option<Fix> {
    let path = spelt_as_written(reference, real);
    let is_writable = page.text[reference.span.range()] == reference.written
        && (!path.contains([' ', '(', ')']) || reference.written.contains(' '));
    is_writable.then(|| Fix::safe(format!("Refer to {}", quoted(&path)), reference.span, &path))
}

/// The path to `real` in the style of the reference: with its `./`, its `%20` and its closing slash.
fn spelt_as_written(reference: &Reference, real: &str) -> String {
    let written = &reference.written;
    let dot = if written.starts_with("./") { "./" } else { "" };
    let slash = if written.ends_with('/') { "/" } else { "" };

    let path = format!("{dot}{}{slash}", paths::relative(&reference.base, real));
    if written.contains("%20") {
        path.replace(' ', "%20")
    } else {
        path
    }
}

pub fn anchors(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let by_path: FxHashMap<&str, &Page<'_>> =
        skill.pages.iter().map(|page| (page.path, page)).collect();
    for page in skill.pages.iter().filter(|page| !page.is_template()) {
        for reference in &page.references {
            let Some((fragment, target)) = reference
                .fragment
                .as_deref()
                .zip(reference.found().and_then(|path| by_path.get(path)))
            else {
                continue;
            };
            let wanted = fragment.to_lowercase();
            let is_line = wanted
                .strip_prefix('l')
                .is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()));
            let wanted = wanted.trim_start_matches("user-content-");
            if matches!(wanted, "" | "top")
                || is_line
                || wanted.contains(['{', '<', '$'])
                || target.has_anchor(wanted)
            {
                continue;
            }
            let slugs: Vec<String> = target
                .markdown
                .headings
                .iter()
                .take(200)
                .map(|(_, heading)| slug(heading))
                .collect();
            let near = text::nearest(wanted, slugs.iter().map(String::as_str))
                .or_else(|| {
                    slugs
                        .iter()
                        .map(String::as_str)
                        .find(|slug| slug.contains(wanted))
                })
                .map(|slug| format!("#{slug}"));
            let place = if target.path == page.path {
                "this page".to_owned()
            } else {
                quoted(target.path)
            };
            let finding = Finding::new(
                Rule::DeadAnchor,
                page.path,
                reference.span,
                format!(
                    "No heading of {place} has the anchor {}.",
                    quoted(&format!("#{fragment}"))
                ),
            );
            out.push(
                finding
                    .help("Link to a heading that exists, or drop the anchor.")
                    .suggest(near.as_deref()),
            );
        }
    }
}

pub fn link_texts(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for page in &skill.pages {
        for reference in &page.references {
            let (
                Origin::Link {
                    text,
                    is_image: false,
                },
                Some(real),
            ) = (&reference.origin, reference.found())
            else {
                continue;
            };
            let file_at = |path: &str| {
                if let Lookup::File(path, _) = skill.tree.lookup(path) {
                    Some(path)
                } else {
                    None
                }
            };
            let named: Vec<&str> = [paths::parent(page.path), ""]
                .iter()
                .filter_map(|base| file_at(&paths::join(base, text.trim())))
                .collect();
            let is_same = file_at(real).is_none_or(|real| {
                named.contains(&real)
                    || paths::file_name(real) == paths::file_name(text.trim())
                        && !text.contains('/')
            });
            if !named.is_empty() && !is_same {
                let message = format!(
                    "The link's text names {}, but it leads to {}.",
                    quoted(text),
                    quoted(real)
                );
                out.push(
                    Finding::new(Rule::MisleadingLinkText, page.path, reference.span, message)
                        .help("Make the two agree.")
                        .fix(retargeted(page, reference, named[0]).map(|fix| fix.safe_if(false))),
                );
            }
        }
    }
}

pub fn reach(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for page in skill.pages.iter().filter(|page| page.depth > 1) {
        let message = format!(
            "This page is {} references away from `SKILL.md`; the specification advises one.",
            page.depth
        );
        out.push(
            Finding::new(Rule::DeepReference, page.path, None, message)
                .help("Link to it from `SKILL.md`."),
        );
    }
    let Some(first) = skill.pages.first() else {
        return;
    };
    let named = skill
        .pages
        .iter()
        .flat_map(|page| &page.references)
        .filter_map(Reference::found);
    let reached: FxHashSet<&str> = skill
        .pages
        .iter()
        .map(|page| page.path)
        .chain(named)
        .collect();
    let read_by_tools: FxHashSet<String> = crate::checks::context_files(skill)
        .into_iter()
        .map(|file| file.path)
        .collect();
    let unreached = skill
        .tree
        .entries_below("references")
        .map(|(path, _)| path)
        .filter(|path| paths::is_markdown(path) && !read_by_tools.contains(*path));
    // Text may name a page in ways that are no path, such as by its stem in a table.
    let words = std::cell::LazyCell::new(|| {
        first
            .text
            .split(|character: char| !character.is_alphanumeric() && !"-_".contains(character))
            .collect::<FxHashSet<&str>>()
    });
    for path in unreached.filter(|path| {
        !paths::prefixes(path).any(|prefix| reached.contains(prefix))
            && !words.contains(paths::stem(path))
    }) {
        out.push(
            Finding::new(
                Rule::UnreachablePage,
                path,
                None,
                "Nothing that `SKILL.md` leads to mentions this page, so a model will hardly read it.",
            )
            .help("Link to it, or remove it."),
        );
    }
}
