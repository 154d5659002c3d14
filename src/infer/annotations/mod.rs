//! From a doc comment to the keywords of a schema.
//!
//! `constraints` and `metadata` turn tags into keywords. The `written_*` files read the text after
//! a tag, where authors mix a value with prose.

mod constraints;
pub mod ignored_tags;
mod keywords;
mod metadata;
mod units;
mod written_default;
mod written_number;
mod written_pattern;
mod written_value;

use serde_json::{Map, Value};

pub use self::keywords::add_keyword;
use super::constants::Constants;
use super::problem::Problem;
use super::site::{Exact, Site};
use super::types::model::Facet;
use crate::parse::jsdoc::doc::{Doc, Role, Tag};
use crate::parse::script::Script;
use crate::schema::Kinds;

/// What annotating a schema finds besides keywords.
#[derive(Default)]
pub struct Remarks<'a> {
    pub warnings: Vec<Problem>,
    /// Where each default was written.
    pub defaults: Vec<(Value, Site<'a>)>,
}

/// Applies doc comments to the schema of one field.
pub struct Annotator<'s, 'a> {
    pub constants: &'s mut Constants<'a>,
    pub remarks: &'s mut Remarks<'a>,
    /// The script that has the comment. A tag may name its constants.
    pub script: &'a Script,
    /// The kinds of value that the field takes.
    pub kinds: Kinds,
    /// The name of the field, which may tell its unit.
    pub field: &'s str,
}

impl<'a> Annotator<'_, 'a> {
    /// Adds to `schema` the keywords that the part `facet` of a comment gives.
    pub fn annotate(
        &mut self,
        schema: &mut Map<String, Value>,
        doc: &Doc,
        facet: Facet,
    ) -> Exact<()> {
        if facet != Facet::Constraints
            && let Some(summary) = doc.summary()
        {
            schema.insert("description".to_owned(), summary.into());
        }
        if facet == Facet::Description {
            return Ok(());
        }

        let warnings = ignored_tags::in_doc(self.script, doc);
        self.remarks.warnings.extend(warnings);

        for tag in doc.tags.iter().filter(|tag| !tag.is_of_member) {
            match (tag.role, facet) {
                (Role::Constraint, Facet::All | Facet::Constraints) => {
                    self.add_constraint(schema, tag, &doc.description)?;
                }
                (Role::Annotation, Facet::All | Facet::Annotations) => {
                    self.add_metadata(schema, tag, &doc.description);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn site(&self, tag: &Tag) -> Site<'a> {
        Site::new(self.script, tag.span)
    }

    fn warn(&mut self, tag: &Tag, message: String, help: &str) {
        let warning = self.site(tag).tag_warning(message, help);
        self.remarks.warnings.push(warning);
    }
}
