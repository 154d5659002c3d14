//! Whether a skill's `version` has grown as much as its change needs.

use std::fmt;

use semver::Version;
use serde::Serialize;

use crate::base::versions::{is_lower, parse};

/// A step in semantic versioning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    None,
    Patch,
    Minor,
    Major,
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::None => "none",
            Self::Patch => "patch",
            Self::Minor => "minor",
            Self::Major => "major",
        })
    }
}

/// Why the step from `old` to `new` is not the `needed` one. `None` if it is enough.
pub fn note(old: Option<&str>, new: Option<&str>, needed: Step) -> Option<String> {
    // With its first version, a skill has promised nothing yet.
    let is_first = old.is_none() && new.and_then(parse).is_some();
    if needed == Step::None || is_first {
        return None;
    }

    let (Some(old), Some(new)) = (old, new) else {
        let note = "The two do not both have a `version`, so users cannot tell them apart by it.";
        return Some(note.to_owned());
    };
    let (Some(from), Some(to)) = (parse(old), parse(new)) else {
        return Some(format!(
            "`version` goes from {old} to {new}, which are not both semantic versions."
        ));
    };

    if is_lower(new, old) {
        return Some(format!("`version` goes down, from {old} to {new}."));
    }
    if step_between(&from, &to) >= needed {
        return None;
    }
    Some(format!(
        "`version` goes from {old} to {new}, which is not the {needed} step that this change needs."
    ))
}

fn step_between(from: &Version, to: &Version) -> Step {
    if to.cmp_precedence(from).is_le() {
        return Step::None;
    }

    // A pre-release such as 1.3.0-beta promises nothing, so a later version may take the whole step to 1.3.0.
    let promised = match (from.major, from.minor, from.patch) {
        _ if from.pre.is_empty() => Step::None,
        (_, 0, 0) | (0, _, 0) | (0, 0, _) => Step::Major,
        (_, _, 0) | (0, _, _) => Step::Minor,
        _ => Step::Patch,
    };
    promised.max(step_between_releases(from, to))
}

fn step_between_releases(from: &Version, to: &Version) -> Step {
    if to.major > from.major {
        return Step::Major;
    }

    // Before 1.0, a breaking change takes 0.1.0 to 0.2.0, and 0.0.1 to 0.0.2.
    if from.major == 0 {
        let may_break = to.minor > from.minor || from.minor == 0;
        return if may_break { Step::Major } else { Step::Minor };
    }

    if to.minor > from.minor {
        Step::Minor
    } else {
        Step::Patch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_semantic_versioning() {
        for (from, to, step) in [
            ("1.2.3", "1.2.3+build", Step::None),
            ("2", "1.9", Step::None),
            ("1.2.3", "1.2.4", Step::Patch),
            ("v1.2", "v1.3", Step::Minor),
            ("1", "2", Step::Major),
            ("0.1.0", "0.1.1", Step::Minor),
            ("0.1.0", "0.2.0", Step::Major),
            ("0.0.1", "0.0.2", Step::Major),
            ("1.0.0-beta", "1.0.0", Step::Major),
            ("1.3.0-rc.1", "1.3.0", Step::Minor),
            ("1.2.1-rc.1", "1.2.1", Step::Patch),
        ] {
            let taken = step_between(&parse(from).unwrap(), &parse(to).unwrap());
            assert_eq!(taken, step, "{from} to {to}");
        }
    }
}
