//! Warnings for the tags on `run` that belong to no field.

use rustc_hash::FxHashSet;

use super::RunDoc;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::site::Site;
use crate::parse::jsdoc::Entry;
use crate::parse::jsdoc::doc::{Role, Tag};
use crate::parse::script::syntax::without_default;

impl RunDoc<'_> {
    /// The warnings for constraints that follow no field, and for misspelt tags that would declare one.
    pub(super) fn loose_tags(&self) -> Vec<Problem> {
        let tags = self.doc.tags.iter();
        let about_input =
            tags.take_while(|tag| !matches!(&*tag.name, "typedef" | "callback" | "returns"));

        about_input
            .filter(|tag| !tag.is_of_member)
            .filter_map(|tag| self.loose_tag(tag))
            .collect()
    }

    fn loose_tag(&self, tag: &Tag) -> Option<Problem> {
        // Prettier marks a formatted file with a bare `@format`.
        if tag.name == "format" && tag.text.is_empty() {
            return None;
        }

        let site = Site::new(self.script, tag.span);
        match tag.role {
            Role::Constraint => {
                let message = format!("`@{}` follows no field, so it has no effect.", tag.name);
                Some(site.tag_warning(message, "Put it directly after the `@param` of its field."))
            }
            Role::Misspelt(meant @ ("param" | "typedef" | "description")) => {
                Some(site.misspelt_tag(&tag.name, meant))
            }
            _ => None,
        }
    }

    /// The warning for a `@param` that looks like a field, but belongs to no parameter.
    pub(super) fn stray(
        &self,
        entry: &Entry<'_>,
        input_name: Option<&str>,
        undotted_names: &FxHashSet<&str>,
    ) -> Option<Problem> {
        // `@param options.city`, with no `@param options`
        let lacks_parent = entry.steps.len() > 1 && !undotted_names.contains(entry.steps[0].key);
        let looks_like_field = lacks_parent || entry.field.is_plain_value();
        let may_be_of_context = lacks_parent && self.destructures_context();
        if !looks_like_field || may_be_of_context || self.is_parameter(entry) {
            return None;
        }

        let message = format!(
            "{} is no parameter of `run`, so the schema lacks it.",
            quoted(entry.field.name)
        );
        let input_name = input_name.unwrap_or("input");
        let field = quoted(&format!("{input_name}.{}", entry.steps.last()?.key));
        let help = format!("For a field of the input, write {field}.");

        Some(self.site(entry).tag_warning(message, &help))
    }

    /// In `run(input, { signal })`, the tags may give the second parameter any name.
    fn destructures_context(&self) -> bool {
        let context = self.parameters.get(1);
        context.is_some_and(|context| !without_default(context).is_ident())
    }
}
