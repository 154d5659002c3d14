//! References that work only on a disk that ignores letter case.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::suggestions::{path_in_style_of, retarget};
use super::{spelling, weighed};
use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Origin, Reference, Target};
use crate::tree::SkillTree;

pub fn wrong_letter_case(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let ambiguous = LazyCell::new(|| ambiguous_paths(skill.tree));

    for page in &skill.pages {
        for reference in &page.references {
            let Target::Miscased(real) = &reference.target else {
                continue;
            };

            let corrected = path_in_style_of(reference, real);
            if reference.origin == Origin::Mention
                && spelling::is_contrasted(page.text, reference.span, &corrected)
            {
                continue;
            }

            let is_safe = !ambiguous.contains(&paths::folded(real))
                && correction_keeps_meaning(page, reference, &corrected);
            let fix = retarget(page, reference, real).map(|fix| fix.safe_if(is_safe));

            let finding = report(page, reference, real).fix(fix);
            findings.push(weighed(finding, reference.evidence));
        }
    }
}

fn report(page: &Page<'_>, reference: &Reference, real: &str) -> Finding {
    let message = format!(
        "{} differs in letter case or Unicode form from the file {}, so it is missing on Linux.",
        quoted(&reference.written),
        quoted(real)
    );
    Finding::new(Rule::WrongLetterCase, page.path, reference.span, message)
        .help("Spell it as the file is named.")
}

fn correction_keeps_meaning(page: &Page<'_>, reference: &Reference, corrected: &str) -> bool {
    let written = reference.written.replace('\\', "/");
    let changes_only_case = paths::folded(corrected) == paths::folded(&written);
    if !changes_only_case {
        return false;
    }

    // A bare `Guide.md` in prose may be a file of the user's.
    if reference.origin == Origin::Mention && !reference.written.contains('/') {
        return false;
    }

    reference.origin.is_link() || !spelling::may_be_deliberate(page.text, reference.span, corrected)
}

/// The folded paths that several entries share.
///
/// With both `guide.md` and `GUIDE.md` in the skill, `Guide.md` may mean either.
fn ambiguous_paths(tree: &SkillTree) -> FxHashSet<String> {
    let mut seen = FxHashSet::default();
    let mut ambiguous = FxHashSet::default();

    for (path, _) in tree.entries() {
        if let Some(duplicate) = seen.replace(paths::folded(path)) {
            ambiguous.insert(duplicate);
        }
    }
    ambiguous
}
