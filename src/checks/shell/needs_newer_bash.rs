//! Features of Bash 4 in a skill that says it runs on macOS, which ships Bash 3.2.

use crate::base::text::has_phrase;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::parse::shell::ShellScript;
use crate::skill::Skill;

const MACOS: &[&str] = &["macos", "mac os", "os x", "osx", "darwin", "mac"];

/// A clause with one of these does not claim macOS: "Linux only, not macOS."
const DENIALS: &[&str] = &[
    "not",
    "no",
    "unsupported",
    "untested",
    "except",
    "address",
    "addresses",
    "不支持",
];

/// With one of these, the skill tells its user to get a newer Bash.
#[rustfmt::skip]
const NEWER_BASH: &[&str] = &[
    "bash 4", "bash 5", "bash4", "bash5", "bash v4", "bash v5", "bash >= 4", "bash >= 5", "bash>=4", "bash>=5",
    "bash ≥ 4", "bash (4", "bash (>= 4", "install bash",
];

/// One finding for each script, at its first such feature.
pub fn needs_newer_bash(
    skill: &Skill<'_>,
    scripts: &[(&str, ShellScript)],
    findings: &mut Vec<Finding>,
) {
    if scripts
        .iter()
        .all(|(_, script)| script.bash_4_features.is_empty())
    {
        return;
    }
    let instructions = skill
        .file
        .as_ref()
        .map_or("", |file| file.text)
        .to_lowercase();
    if !claims_macos(&instructions) || has_phrase(&instructions.replace('`', ""), NEWER_BASH) {
        return;
    }

    for (path, script) in scripts {
        let Some(feature) = script
            .bash_4_features
            .first()
            .filter(|_| !script.tests_version)
        else {
            continue;
        };

        let message = format!(
            "{} needs Bash 4, but the skill names macOS, which has Bash 3.2.",
            feature.name
        );
        let help = "Write it for Bash 3.2, or state Bash 4 in `compatibility`.";
        findings.push(Finding::new(Rule::NeedsNewerBash, path, feature.span, message).help(help));
    }
}

fn claims_macos(instructions: &str) -> bool {
    let mut clauses = instructions
        .split(['\n', ';', '。'])
        .flat_map(|line| line.split(". "));
    clauses.any(|clause| has_phrase(clause, MACOS) && !has_phrase(clause, DENIALS))
}
