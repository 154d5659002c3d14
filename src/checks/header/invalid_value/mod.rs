//! Header values of a type that a host does not take.

mod host_types;
mod metadata;
mod openclaw;

pub use self::host_types::loose_boolean;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::hosts::Situation;
use crate::parse::header::quoting::{self, quote_to_line_end};
use crate::parse::yaml::{Kind, Node, Pair};
use crate::skill::{Skill, SkillFile};

pub fn invalid_value(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let mut checker = Checker {
        skill,
        file,
        findings,
    };

    checker.required_text("name");
    checker.required_text("description");
    for field in &file.header.fields {
        checker.optional_field(field);
    }
    checker.metadata();
    checker.openclaw_metadata();
}

/// Checks the values of one header. Each method reports what is wrong with one kind of value.
struct Checker<'a, 's> {
    skill: &'a Skill<'s>,
    file: &'a SkillFile<'s>,
    findings: &'a mut Vec<Finding>,
}

impl Checker<'_, '_> {
    fn finding(&self, span: Span, message: impl Into<String>) -> Finding {
        Finding::new(Rule::InvalidValue, self.file.path, span, message)
    }

    /// A `name` or `description` that YAML does not read as a string. An empty one counts
    /// as missing.
    fn required_text(&mut self, key: &str) {
        let Some(value) = self.file.header.get(key) else {
            return;
        };
        if value.is(Kind::String) || value.is(Kind::Null) || value.is_broken() {
            return;
        }

        let message = format!("YAML reads `{key}` as {}, not as text.", value.kind_name());
        let finding = self.finding(value.span, message);
        let fix = quote_to_line_end(self.file.text, value.span);

        let finding = if value.scalar().is_some() {
            finding
                .help("Put the value in quotes.")
                .fix(fix)
                .verdict(self.skill.targets.on(Situation::NumberAsText))
        } else {
            let is_text = is_bracketed_text(&self.file.text[value.span.range()]);
            finding
                .help(quoting::HELP)
                .fix(fix.map(|fix| fix.safe_if(is_text)))
                .verdict(self.skill.targets.on(Situation::CollectionAsText))
        };
        self.findings.push(finding);
    }

    fn optional_field(&mut self, field: &Pair) {
        let Pair { key, value, .. } = field;
        let is_checked_apart = matches!(key.as_str(), "name" | "description" | "metadata");
        if is_checked_apart || value.is_broken() {
            return;
        }

        let has_text = value.text().is_some_and(|text| !text.trim().is_empty());
        if key == "compatibility" && !has_text {
            self.compatibility_without_text(field);
            return;
        }

        if key == "allowed-tools" && value.is_list() {
            self.allowed_tools_list(value);
        }
        if !value.is(Kind::Null) {
            self.type_wanted_by_hosts(field);
        }
    }

    fn compatibility_without_text(&mut self, field: &Pair) {
        let verdict = self.skill.targets.on(Situation::BadCompatibility);
        let (found, verdict) = match field.value.scalar() {
            Some(_) => ("empty", verdict.at_most(Severity::Warning)),
            None => (field.value.kind_name(), verdict),
        };

        let message = format!("`compatibility` must be text, but it is {found}.");
        self.findings.push(
            self.finding(field.key_span, message)
                .help("Describe the needs in a sentence, or drop the key.")
                .verdict(verdict),
        );
    }

    fn allowed_tools_list(&mut self, list: &Node) {
        let verdict = self.skill.targets.on(Situation::AllowedToolsList);
        self.findings.push(
            self.finding(list.span, "`allowed-tools` is a list, not one string.")
                .help("Separate the tools by spaces.")
                .verdict(verdict.unless_harmless()),
        );
    }
}

/// Whether a value that YAML reads as a list or map is surely text in brackets, such as
/// `[TODO]` or `{{name}}`.
fn is_bracketed_text(typed: &str) -> bool {
    let inner = typed.trim_matches(['[', ']', '{', '}']).trim();
    let has_several_parts = inner.contains(',') || (typed.starts_with('{') && inner.contains(':'));

    typed.starts_with(['[', '{'])
        && !inner.is_empty()
        && !inner.starts_with(['"', '\''])
        && !has_several_parts
}
