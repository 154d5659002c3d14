//! Applies tags such as `@param input.city Where to look.` to the schema.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::RunDoc;
use crate::findings::quoted;
use crate::infer::annotations::{Annotator, Remarks};
use crate::infer::constants::Constants;
use crate::infer::input::properties::{has_references, properties_at};
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::infer::types::model::Facet;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::jsdoc::{Entry, parameter_entries};
use crate::schema::Kinds;

impl<'a> RunDoc<'a> {
    /// Applies each `@param` to its field in `schema`, and reports the tags that have no place there.
    pub fn describe(
        &self,
        constants: &mut Constants<'a>,
        remarks: &mut Remarks<'a>,
        schema: &mut Map<String, Value>,
    ) -> Exact<()> {
        remarks.warnings.extend(self.loose_tags());

        let entries = parameter_entries(&self.doc.tags);
        let input_name = self.input_name();
        let mut describer = Describer {
            run: self,
            input_name,
            has_namesake_field: entries.iter().any(|entry| is_namesake(entry, input_name)),
            undotted_names: entries.iter().filter_map(undotted_name).collect(),
            has_references: has_references(schema),
            constants,
            remarks,
            schema,
        };

        for entry in &entries {
            describer.apply(entry)?;
        }
        Ok(())
    }
}

struct Describer<'s, 'a> {
    run: &'s RunDoc<'a>,
    input_name: Option<&'s str>,
    /// Whether there is a tag such as `query.query`. Then the tag `query` is surely about the input.
    has_namesake_field: bool,
    /// The names that have a tag of their own.
    undotted_names: FxHashSet<&'s str>,
    has_references: bool,
    constants: &'s mut Constants<'a>,
    remarks: &'s mut Remarks<'a>,
    schema: &'s mut Map<String, Value>,
}

impl Describer<'_, '_> {
    fn apply(&mut self, entry: &Entry<'_>) -> Exact<()> {
        let keys: Vec<&str> = entry.steps.iter().map(|step| step.key).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let Some(path) = self.field_path(entry, &keys) else {
            let warning = self.run.stray(entry, self.input_name, &self.undotted_names);
            if let Some(warning) = warning {
                self.remarks.warnings.push(warning);
            }
            return Ok(());
        };

        let doc = entry.doc();
        if path.is_empty() && doc.tags.is_empty() {
            return Ok(());
        }
        if properties_at(self.schema, path).is_empty() {
            if let Some(warning) = self.unreached_field(entry, &doc) {
                self.remarks.warnings.push(warning);
            }
            return Ok(());
        }
        self.annotate(path, &doc)
    }

    /// The path of the field that the tag named `keys` is about. It is empty for the input itself,
    /// and `None` for a tag about something else.
    fn field_path<'k>(&mut self, entry: &Entry<'_>, keys: &'k [&'k str]) -> Option<&'k [&'k str]> {
        let names_field =
            !properties_at(self.schema, keys).is_empty() && !self.run.is_parameter(entry);

        // In TypeScript, `@param city Where.` may be the first tag of `run({ city }: Input)`.
        let describes_field = names_field
            && keys.len() == 1
            && (entry.field.kind.is_none() || entry.field.is_plain_value())
            && !self.has_namesake_field;
        let starts_with_input =
            Some(keys[0]) == self.input_name && !self.run.starts_with_field && !describes_field;

        if starts_with_input {
            Some(&keys[1..])
        } else if names_field {
            Some(keys)
        } else {
            None
        }
    }

    /// The warning for a tag whose field was not found in the schema.
    fn unreached_field(&self, entry: &Entry<'_>, doc: &Doc) -> Option<Problem> {
        let site = self.run.site(entry);
        let name = quoted(entry.field.name);

        if !self.has_references {
            let message = format!("{name} is documented, but the type of the input lacks it.");
            return Some(site.tag_warning(message, "Add it to the type, or remove the tag."));
        }
        // A tag with a type has already become part of the input's type, with its constraints.
        if entry.field.kind.is_none() && doc.has_constraints() {
            let message =
                format!("The tags of {name} cannot reach into a shared or recursive type.");
            return Some(site.tag_warning(message, "Put them on the member in that type."));
        }
        None
    }

    fn annotate(&mut self, path: &[&str], doc: &Doc) -> Exact<()> {
        // The words about the parameter itself, such as "The input", tell a model nothing.
        let facet = if path.is_empty() {
            Facet::Constraints
        } else {
            Facet::All
        };

        for property in properties_at(self.schema, path) {
            let mut annotator = Annotator {
                constants: self.constants,
                remarks: self.remarks,
                script: self.run.script,
                kinds: Kinds::of_schema(property),
                field: path.last().copied().unwrap_or_default(),
            };

            let mut annotated = property.clone();
            annotator.annotate(&mut annotated, doc, facet)?;
            merge(property, annotated);
        }
        Ok(())
    }
}

/// Whether a tag is about a field that has the name of the input.
fn is_namesake(entry: &Entry<'_>, input_name: Option<&str>) -> bool {
    entry.steps.len() == 2 && entry.steps.iter().all(|step| Some(step.key) == input_name)
}

fn undotted_name<'e>(entry: &Entry<'e>) -> Option<&'e str> {
    match entry.steps[..] {
        [only] => Some(only.key),
        _ => None,
    }
}

/// Takes the constraints of `annotated`, and those descriptions that the type itself does not give.
fn merge(property: &mut Map<String, Value>, annotated: Map<String, Value>) {
    const DESCRIPTIVE: [&str; 4] = ["description", "default", "title", "examples"];

    for (keyword, value) in annotated {
        let type_wins = DESCRIPTIVE.contains(&keyword.as_str()) && property.contains_key(&keyword);
        if !type_wins {
            property.insert(keyword, value);
        }
    }
}
