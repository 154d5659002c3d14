//! The two fields that every header needs: `name` and `description`.

use super::cut_values::doubtful_comment;
use super::name::{is_valid_name, yaml_scalar};
use crate::base::text::{Span, line_end, nearest};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, quoted};
use crate::hosts::Situation;
use crate::parse::header::{FENCE, Header};
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Pair};
use crate::skill::{Skill, SkillFile};

struct RequiredField {
    key: &'static str,
    rule: Rule,
    help: &'static str,
    /// The key is missing, or has no value.
    when_absent: Situation,
    /// The value is a string with no text, such as `""`.
    when_blank: Situation,
}

const NAME: RequiredField = RequiredField {
    key: "name",
    rule: Rule::MissingName,
    help: "Add `name:` with the name of the skill's folder.",
    when_absent: Situation::NoName,
    when_blank: Situation::NoName,
};

const DESCRIPTION: RequiredField = RequiredField {
    key: "description",
    rule: Rule::MissingDescription,
    help: "Add `description:` with what the skill does and when to use it.",
    when_absent: Situation::NoDescription,
    when_blank: Situation::EmptyDescription,
};

pub fn missing_name(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    NAME.check(skill, findings);
}

pub fn missing_description(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    DESCRIPTION.check(skill, findings);
}

impl RequiredField {
    fn check(&self, skill: &Skill<'_>, findings: &mut Vec<Finding>) {
        let Some(file) = &skill.file else { return };

        if let Some(pair) = yaml::find(&file.header.fields, self.key) {
            if is_empty(pair) {
                findings.push(self.empty_value(skill, file, pair));
            }
        } else if let Some(header_span) = file.header.span
            && file.header.has_all_keys()
        {
            let finding = match self.find_misspelling(&file.header) {
                Some(pair) => self.misspelt_key(file, pair),
                None => self.absent_key(skill, file, header_span.start),
            };
            findings.push(finding.verdict(skill.targets.on(self.when_absent)));
        }
    }

    fn empty_value(&self, skill: &Skill<'_>, file: &SkillFile<'_>, pair: &Pair) -> Finding {
        let situation = if pair.value.is(Kind::Null) {
            self.when_absent
        } else {
            self.when_blank
        };
        let help = match doubtful_comment(file.text, pair) {
            Some(_) => "A value that starts with `#` is a comment; put it in quotes.",
            None => self.help,
        };

        let message = format!("The `{}` is empty.", self.key);
        Finding::new(self.rule, file.path, pair.key_span, message)
            .help(help)
            .verdict(skill.targets.on(situation))
    }

    fn find_misspelling<'h>(&self, header: &'h Header) -> Option<&'h Pair> {
        let mut fields = header.fields.iter();
        fields.find(|field| nearest(&field.key, [self.key]).is_some())
    }

    fn misspelt_key(&self, file: &SkillFile<'_>, pair: &Pair) -> Finding {
        let key = self.key;
        let differs_only_in_case = pair.key.eq_ignore_ascii_case(key);
        let fix = Fix::safe("Correct the key", pair.key_span, key).safe_if(differs_only_in_case);

        let written = quoted(&pair.key);
        let message = format!("The header has no `{key}`, but it has {written}.");
        Finding::new(self.rule, file.path, pair.key_span, message)
            .suggest(Some(key))
            .fix(fix)
    }

    fn absent_key(&self, skill: &Skill<'_>, file: &SkillFile<'_>, header_start: usize) -> Finding {
        let opening_fence = match file.text[..header_start].rfind(FENCE) {
            Some(start) => Span::at(start, FENCE.len()),
            None => Span::at(header_start, 0),
        };

        // The folder suggests a name, but only the author can write a description.
        let fix = if self.rule == Rule::MissingName {
            add_folder_name(skill, file, header_start)
        } else {
            None
        };

        let message = format!("The header has no `{}`.", self.key);
        Finding::new(self.rule, file.path, opening_fence, message)
            .help(self.help)
            .fix(fix)
    }
}

fn is_empty(pair: &Pair) -> bool {
    pair.value.is(Kind::Null) || pair.value.text().is_some_and(|text| text.trim().is_empty())
}

fn add_folder_name(skill: &Skill<'_>, file: &SkillFile<'_>, header_start: usize) -> Option<Fix> {
    let folder = skill.tree.place.folder.as_deref()?;

    // A new first line would break a header such as `{description: x}`, or an indented one.
    let is_in_braces = file.text[header_start..].trim_start().starts_with('{');
    if !is_valid_name(folder) || is_in_braces || has_indented_keys(file) {
        return None;
    }

    let line = format!("name: {}{}", yaml_scalar(folder), line_end(file.text));
    let fix = Fix::safe("Name it after its folder", Span::at(header_start, 0), line);
    Some(fix.safe_if(!gives_another_name(&file.header, folder)))
}

fn has_indented_keys(file: &SkillFile<'_>) -> bool {
    let Some(first_field) = file.header.fields.first() else {
        return false;
    };
    !file.text[..first_field.key_span.start].ends_with('\n')
}

/// Whether a key that hosts do not read, such as `skill_name` or `metadata.name`, differs
/// from the folder.
fn gives_another_name(header: &Header, folder: &str) -> bool {
    let mut fields = header.fields.iter().chain(header.metadata());
    fields.any(|field| may_hold_name(&field.key) && field.value.text() != Some(folder))
}

fn may_hold_name(key: &str) -> bool {
    let key = key.to_lowercase().replace(['-', '_'], "");
    ["name", "skill", "skillname", "skillid", "id", "slug"].contains(&key.as_str())
}
