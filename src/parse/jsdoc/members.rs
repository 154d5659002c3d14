//! The tree of members that `@param` and `@property` tags describe with their dotted names.

use indexmap::IndexMap;

use super::doc::{Doc, Tag};
use super::entries::{Entry, parameter_entries, property_entries};
use crate::base::limits;

/// A parameter or property, with those that dotted names put inside it.
#[derive(Default)]
pub struct Member<'a> {
    /// `None` if only its children name it.
    pub entry: Option<Entry<'a>>,
    /// The number of `[]` between it and its children.
    pub dimensions: usize,
    pub children: IndexMap<&'a str, Member<'a>>,
    /// A second tag that gives it another type.
    pub repeat: Option<&'a Tag>,
    /// The tag of a child whose name cannot be read.
    pub unnamed: Option<&'a Tag>,
}

/// The names of a comment's parameters, in the order of its function type.
pub fn parameter_names(doc: &Doc) -> Vec<&str> {
    let parameters = Member::of_parameters(&doc.tags).children;
    parameters.into_keys().collect()
}

impl<'a> Member<'a> {
    /// A member whose children are the parameters of a function.
    pub fn of_parameters(tags: &'a [Tag]) -> Self {
        let mut root = Self::default();

        for entry in parameter_entries(tags) {
            if entry.steps.is_empty() {
                root.insert_unreadable_parameter(entry);
            } else {
                root.insert(entry);
            }
        }
        root
    }

    /// A member whose children are the properties of the type called `type_name`.
    pub fn of_properties(tags: &'a [Tag], type_name: &str) -> Self {
        let mut root = Self::default();

        for mut entry in property_entries(tags) {
            // `@property {string} Input.city`
            let starts_with_type = entry.steps.len() > 1 && entry.steps[0].key == type_name;
            if starts_with_type && !root.children.contains_key(type_name) {
                entry.steps.remove(0);
            }

            if entry.steps.is_empty() {
                root.unnamed.get_or_insert(entry.tag);
            } else {
                root.insert(entry);
            }
        }
        root
    }

    pub fn tag(&self) -> Option<&'a Tag> {
        self.entry.as_ref().map(|entry| entry.tag)
    }

    /// Whether a tag gives a type to it or to anything inside it.
    pub fn is_typed(&self) -> bool {
        self.written_type().is_some() || self.children.values().any(Self::is_typed)
    }

    /// The type in its tag. `{string} input.tags[]` gives the type of the items, so that is `(string)[]`.
    pub fn written_type(&self) -> Option<String> {
        let entry = self.entry.as_ref()?;
        let written = entry.field.kind?;

        let dimensions = final_dimensions(entry);
        if dimensions == 0 || is_array(written) {
            return Some(written.to_owned());
        }
        let item = written.trim_end_matches('=');
        Some(format!("({item}){}", "[]".repeat(dimensions)))
    }

    fn insert(&mut self, entry: Entry<'a>) {
        let mut member = self;
        for step in entry.steps.iter().take(limits::SCRIPT_NESTING) {
            member = member.children.entry(step.key).or_default();
            member.dimensions = member.dimensions.max(step.dimensions);
        }
        member.add_entry(entry);
    }

    /// The first tag for a member counts. A later one may complete its type, or contradict it.
    fn add_entry(&mut self, entry: Entry<'a>) {
        let Some(first) = &mut self.entry else {
            self.entry = Some(entry);
            return;
        };
        let Some(later_type) = entry.field.kind else {
            return;
        };

        match first.field.kind {
            // `{Array} input.tags`, then `{string} input.tags[]`
            None | Some("Array" | "array") => {
                first.field.kind = Some(later_type);
                first.steps = entry.steps;
            }
            Some(first_type) => {
                let is_about_items = final_dimensions(&entry) > 0;
                if first_type != later_type && !is_about_items {
                    self.repeat = Some(entry.tag);
                }
            }
        }
    }

    /// A name that cannot be read spoils only the parameter that it starts with.
    fn insert_unreadable_parameter(&mut self, entry: Entry<'a>) {
        let full_name = entry.field.name;
        let name = full_name.split(['.', '[']).next().unwrap_or_default();

        if let Some(parameter) = self.children.get_mut(name) {
            parameter.unnamed.get_or_insert(entry.tag);
            return;
        }

        let parameter = self.children.entry(name).or_default();
        if name == full_name {
            // `@param {Input} - The input.` and `@param {Input} { city }` still take a place.
            parameter.entry = Some(entry);
        } else {
            parameter.unnamed = Some(entry.tag);
        }
    }
}

/// The number of `[]` at the end of an entry's name.
fn final_dimensions(entry: &Entry<'_>) -> usize {
    entry.steps.last().map_or(0, |step| step.dimensions)
}

fn is_array(written: &str) -> bool {
    let written = written.trim_start_matches(['?', '!']).trim_end_matches('=');
    written.ends_with("[]") || written.starts_with("Array") || written == "array"
}
