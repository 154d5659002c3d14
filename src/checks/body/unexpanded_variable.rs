//! Variables for the skill's folder, such as `${CLAUDE_SKILL_DIR}`, that a target leaves as
//! they are.

use memchr::memmem;

use super::is_word_character;
use crate::base::text::Span;
use crate::checks::references::spelling;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, Verdict, quoted};
use crate::hosts::{HOSTS, Host, Outcome};
use crate::skill::plugin::{PLUGIN_ROOT, is_in_host_folder};
use crate::skill::{Skill, SkillFile};
use crate::tree::manifests::Manifest;

/// How many characters after a variable are taken for its path, at most.
const LONGEST_PATH: usize = 100;

pub fn unexpanded_variable(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for variable in HOSTS.iter().flat_map(|host| host.path_variables) {
        unknown_to_a_target(skill, file, variable, findings);
        if is_shell_variable(variable) {
            missing_braces(skill, file, variable, findings);
        }
    }
    plugin_root_outside_plugin(skill, file, findings);
}

fn unknown_to_a_target(
    skill: &Skill<'_>,
    file: &SkillFile<'_>,
    variable: &str,
    findings: &mut Vec<Finding>,
) {
    let Some(span) = first_in_body(file, variable) else {
        return;
    };

    // A shell turns an unset variable into nothing; a model usually works out what
    // `{baseDir}` means.
    let mut verdict = misread_by(skill, |host| !host.path_variables.contains(&variable));
    if !is_shell_variable(variable) {
        verdict = verdict.at_most(Severity::Info);
    }

    let message = format!("{} is not expanded on every target.", quoted(variable));
    findings.push(
        Finding::new(Rule::UnexpandedVariable, file.path, span, message)
            .help("Write paths relative to the skill's folder.")
            .verdict(verdict),
    );
}

/// `$CLAUDE_SKILL_DIR` for `${CLAUDE_SKILL_DIR}`.
fn missing_braces(
    skill: &Skill<'_>,
    file: &SkillFile<'_>,
    variable: &str,
    findings: &mut Vec<Finding>,
) {
    let body = body_of(file);
    let unbraced = variable.replace(['{', '}'], "");

    // A page that sets the variable itself means the shell's.
    let name = unbraced.trim_start_matches('$');
    let is_assigned = body.contains(&format!("{name}="));

    for offset in memmem::find_iter(body.as_bytes(), &unbraced) {
        let span = Span::at(file.header.body + offset, unbraced.len());
        let is_longer_name = file.text[span.end..].starts_with(is_word_character);
        if is_longer_name {
            continue;
        }

        let is_sure = !is_assigned && is_used_as_path(file.text, span, variable);
        let verdict = misread_by(skill, |host| host.path_variables.contains(&variable));
        let message = format!("{} is only expanded with braces.", quoted(&unbraced));
        findings.push(
            Finding::new(Rule::UnexpandedVariable, file.path, span, message)
                .help(format!("Write `{variable}`."))
                .fix(Fix::safe("Add the braces", span, variable).safe_if(is_sure))
                .verdict(verdict),
        );
    }
}

fn plugin_root_outside_plugin(
    skill: &Skill<'_>,
    file: &SkillFile<'_>,
    findings: &mut Vec<Finding>,
) {
    // Only a skill in a host's own folder is surely in no plugin.
    let is_plugin_itself = skill.tree.has(Manifest::ClaudePlugin.path());
    if !is_in_host_folder(&skill.tree.place) || is_plugin_itself {
        return;
    }
    let Some(span) = first_in_body(file, PLUGIN_ROOT) else {
        return;
    };
    let is_about_plugins = body_of(file).contains("plugin.json");
    if is_about_plugins {
        return;
    }

    let message = format!("`{PLUGIN_ROOT}` is only expanded in a plugin.");
    findings.push(
        Finding::new(Rule::UnexpandedVariable, file.path, span, message)
            .help("Write `${CLAUDE_SKILL_DIR}`.")
            .verdict(misread_by(skill, |_| true)),
    );
}

/// The verdict on text that each affected local host misreads, if it is a target.
fn misread_by(skill: &Skill<'_>, is_affected: impl Fn(&Host) -> bool) -> Verdict {
    let verdict = skill.targets.judge(|host| {
        let is_local_target = host.local && host.spec_breach.is_none() && skill.targets.has(host);
        (is_local_target && is_affected(host)).then_some(Outcome::Misread)
    });
    verdict.at_most(Severity::Warning)
}

/// Whether the variable at `span` stands for the skill's folder, and is not itself what the
/// text is about.
fn is_used_as_path(text: &str, span: Span, braced: &str) -> bool {
    let before = &text[..span.start];
    let after = &text[span.end..];

    let starts_path = after.trim_start_matches('"').starts_with('/');
    let follows_cd = before.trim_end_matches('"').ends_with("cd ");
    let is_escaped = before.ends_with('\\');
    if is_escaped || !(starts_path || follows_cd) {
        return false;
    }

    let rest_of_path: String = after
        .chars()
        .take(LONGEST_PATH)
        .take_while(|next| !next.is_whitespace() && *next != '`')
        .collect();
    !spelling::may_be_deliberate(text, span, &format!("{braced}{rest_of_path}"))
}

fn is_shell_variable(variable: &str) -> bool {
    variable.starts_with('$')
}

fn first_in_body(file: &SkillFile<'_>, variable: &str) -> Option<Span> {
    let offset = memmem::find(body_of(file).as_bytes(), variable.as_bytes())?;
    Some(Span::at(file.header.body + offset, variable.len()))
}

fn body_of<'a>(file: &SkillFile<'a>) -> &'a str {
    &file.text[file.header.body..]
}
