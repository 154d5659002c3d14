//! `metadata`, which the specification wants to be a map of strings.

use super::Checker;
use crate::checks::header::number_loses_digits::changed_number;
use crate::findings::quoted;
use crate::hosts::Situation;
use crate::parse::header::quoting::quote_value;
use crate::parse::yaml::{Kind, Pair};

impl Checker<'_, '_> {
    pub(super) fn metadata(&mut self) {
        let Some(metadata) = self.file.header.get("metadata") else {
            return;
        };
        if metadata.is_broken() || metadata.is(Kind::Null) {
            return;
        }

        if !metadata.is_map() {
            let found = metadata.kind_name();
            let message = format!("`metadata` must be a map, but it is {found}.");
            self.findings.push(
                self.finding(metadata.span, message)
                    .help("Put `key: value` lines below it, indented.")
                    .verdict(self.skill.targets.on(Situation::MetadataNotMap)),
            );
        }
        for field in metadata.pairs() {
            self.metadata_field(field);
        }
    }

    fn metadata_field(&mut self, field: &Pair) {
        let Pair { key, value, .. } = field;
        if value.is(Kind::String) || value.is_broken() {
            return;
        }
        // `number-loses-digits` reports `1.10`.
        if changed_number(value).is_some() {
            return;
        }

        // A host that reads the value may want the number or the boolean, so quotes are a guess.
        let fix = match value.text() {
            Some(_) => quote_value(self.file.text, value.span).map(|fix| fix.safe_if(false)),
            None => None,
        };

        let found = value.kind_name();
        let message = format!("{} in `metadata` is {found}, not a string.", quoted(key));
        let verdict = self.skill.targets.on(Situation::NestedMetadata);
        self.findings.push(
            self.finding(field.key_span, message)
                .help("Write it as one quoted string.")
                .fix(fix)
                .verdict(verdict.unless_harmless()),
        );
    }
}
