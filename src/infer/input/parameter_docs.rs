//! What the comment on `run` says about its input, besides the type of the parameter.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};
use swc_ecma_ast::Pat;

use super::properties_at;
use super::reads::input_reads;
use crate::findings::quoted;
use crate::infer::annotations::{Annotator, Remarks};
use crate::infer::site::{Exact, Site, attempt};
use crate::infer::types::Types;
use crate::infer::types::extension::Precedence;
use crate::infer::types::model::{Facet, Member, Object, Ty, Type};
use crate::infer::types::signatures::{documented_name, documented_type};
use crate::parse::jsdoc::doc::{Doc, Role, Step};
use crate::parse::jsdoc::{Entry, parameter_entries, parameter_names};
use crate::parse::script::Script;
use crate::parse::script::syntax::{annotation, without_default};
use crate::schema::Kinds;
use crate::semantic::functions::Function;

/// The comment on `run`.
pub struct RunDoc<'a> {
    doc: Doc,
    function: Function<'a>,
    script: &'a Script,
    parameters: Vec<&'a Pat>,
    /// The fields of the input that `run` reads.
    read_fields: FxHashSet<String>,
    /// Whether the first `@param` has turned out to be about a field, and not about the input.
    starts_with_field: bool,
}

impl<'a> RunDoc<'a> {
    pub fn of(types: &Types<'a>, function: Function<'a>) -> Option<Self> {
        let script = types.program.script(function.scope);
        let doc = script
            .doc_before(function.start)
            .filter(|doc| !doc.stands_alone())?;
        let reads = input_reads(&types.program, function);
        let read_fields = reads
            .into_iter()
            .filter_map(|(_, steps)| steps.into_iter().next())
            .collect();

        Some(Self {
            doc,
            function,
            script,
            parameters: function.callable.parameters(),
            read_fields,
            starts_with_field: false,
        })
    }

    /// `input` with the fields that are written as if they were parameters: `@param {string} city` on `run({ city })`.
    pub fn with_flat_fields(&mut self, types: &mut Types<'a>, input: Ty) -> Exact<Ty> {
        let has_declared_type = self
            .parameters
            .first()
            .is_none_or(|first| annotation(first).is_some());
        if has_declared_type || self.doc.tag(&["type", "satisfies", "template"]).is_some() {
            return Ok(input);
        }

        let names = parameter_names(&self.doc);
        let mut fields = Object::default();
        for entry in parameter_entries(&self.doc.tags) {
            let [step] = entry.steps[..] else { continue };
            if !self.is_flat_field(&entry) || entry.field.kind.is_none() {
                continue;
            }
            types.spend(names.len())?;
            let index = names.iter().position(|&name| name == step.key);
            let Some(node) = index.and_then(|index| documented_type(self.script, &self.doc, index))
            else {
                continue;
            };

            let ty = types.defer(node, &types.env(self.function.scope));
            let site = self.site(&entry);
            let note = Some((types.new_note(self.script, entry.doc()), Facet::Annotations));
            let member = Member {
                ty,
                is_optional: entry.is_optional(),
                is_numeric: false,
                note,
                site,
            };
            fields.members.insert(step.key.into(), member);
        }

        // The first tag is either the input itself, as `options` may be even for `run({ options })`, or a field.
        let mut base = input;
        if let Some(root) = self
            .root()
            .filter(|&root| fields.members.contains_key(root))
        {
            match types.shape(input)? {
                Type::Object(id)
                    if fields.members.len() == 1 || types.object(id).members.contains_key(root) =>
                {
                    fields.members.shift_remove(root);
                }
                Type::Union(_) if fields.members.len() == 1 && may_be_object(types, input)? => {
                    return Ok(input);
                }
                Type::NonPrimitive if fields.members.len() == 1 => return Ok(input),
                _ => base = Ty::OBJECT,
            }
        }
        if fields.members.is_empty() {
            return Ok(input);
        }
        self.starts_with_field = self
            .root()
            .is_some_and(|root| fields.members.contains_key(root));
        let fields = types.new_object(fields)?;
        types.with_fields(base, fields, Precedence::Base)
    }

    /// Applies `@param input.city Where to look.` to the schema, and reports the tags that have no place in it.
    pub fn describe(
        &self,
        types: &mut Types<'a>,
        remarks: &mut Remarks<'a>,
        schema: &mut Map<String, Value>,
    ) -> Exact<()> {
        self.report_loose_tags(remarks);

        let root = self.root();
        let has_references = schema.contains_key("$defs") || schema.values().any(has_reference);
        let entries = parameter_entries(&self.doc.tags);
        let own_tags: FxHashSet<&str> = entries
            .iter()
            .filter(|entry| entry.steps.len() == 1)
            .map(|entry| entry.steps[0].key)
            .collect();

        // With a tag for `query.query`, the first `query` is surely the input.
        let is_root = |step: &Step<'_>| Some(step.key) == root;
        let has_namesake_field = entries
            .iter()
            .any(|entry| entry.steps.len() == 2 && entry.steps.iter().all(is_root));

        for entry in &entries {
            let steps: Vec<&str> = entry.steps.iter().map(|step| step.key).collect();
            let Some(&first) = steps.first() else {
                continue;
            };
            let is_in_schema = !properties_at(schema, &steps).is_empty();
            let is_of_root = Some(first) == root;
            // In TypeScript, `@param city Where.` may be the first tag of `run({ city }: Input)`.
            let describes_field = is_in_schema
                && steps.len() == 1
                && (entry.field.kind.is_none() || entry.field.is_plain_value())
                && !self.is_other_parameter(entry)
                && !has_namesake_field;
            let is_field_itself = self.starts_with_field || describes_field;

            let path = if is_of_root && !is_field_itself {
                &steps[1..]
            } else if is_in_schema && !self.is_other_parameter(entry) {
                &steps[..]
            } else {
                let lacks_parent = steps.len() > 1 && !own_tags.contains(first);
                self.report_stray(remarks, entry, root.unwrap_or("input"), lacks_parent);
                continue;
            };

            let doc = entry.doc();
            if path.is_empty() && doc.tags.is_empty() {
                continue;
            }
            let properties = properties_at(schema, path);
            if properties.is_empty() && !has_references {
                let message = format!(
                    "{} is documented, but the type of the input lacks it.",
                    quoted(entry.field.name)
                );
                remarks.warnings.push(
                    self.site(entry)
                        .tag_warning(message, "Add it to the type, or remove the tag."),
                );
            } else if properties.is_empty() && entry.field.kind.is_none() && doc.has_constraints() {
                let message = format!(
                    "The tags of {} cannot reach into a shared or recursive type.",
                    quoted(entry.field.name)
                );
                remarks.warnings.push(
                    self.site(entry)
                        .tag_warning(message, "Put them on the member in that type."),
                );
            }

            // The words about the parameter itself, such as "The input", tell a model nothing.
            let facet = if path.is_empty() {
                Facet::Constraints
            } else {
                Facet::All
            };
            for property in properties {
                let (field, kinds) = (
                    path.last().copied().unwrap_or_default(),
                    Kinds::of_schema(property),
                );
                let mut annotator = Annotator {
                    constants: &mut types.constants,
                    remarks,
                    script: self.script,
                    kinds,
                    field,
                };
                let mut annotated = property.clone();
                annotator.annotate(&mut annotated, &doc, facet)?;
                merge(property, annotated);
            }
        }
        Ok(())
    }

    /// Reports tags that are about no field, or that fail to declare one.
    fn report_loose_tags(&self, remarks: &mut Remarks<'a>) {
        let before_types = self
            .doc
            .tags
            .iter()
            .take_while(|tag| !matches!(&*tag.name, "typedef" | "callback" | "returns"));
        for tag in before_types.filter(|tag| !tag.is_of_member) {
            let site = Site {
                script: self.script,
                span: tag.span,
            };
            match tag.role {
                // Prettier marks a formatted file with a bare `@format`.
                Role::Constraint if tag.name != "format" || !tag.text.is_empty() => {
                    let message = format!("`@{}` follows no field, so it has no effect.", tag.name);
                    remarks.warnings.push(
                        site.tag_warning(
                            message,
                            "Put it directly after the `@param` of its field.",
                        ),
                    );
                }
                Role::Misspelt(meant @ ("param" | "typedef" | "description")) => {
                    remarks.warnings.push(site.misspelt_tag(&tag.name, meant));
                }
                _ => {}
            }
        }
    }

    /// Reports a `@param` that looks like a field, but belongs to no parameter.
    fn report_stray(
        &self,
        remarks: &mut Remarks<'a>,
        entry: &Entry<'_>,
        root: &str,
        lacks_parent: bool,
    ) {
        let is_plain_value = entry.field.is_plain_value();
        let may_be_context = lacks_parent
            && self
                .parameters
                .get(1)
                .is_some_and(|second| !without_default(second).is_ident());
        if self.is_other_parameter(entry) || may_be_context || !(lacks_parent || is_plain_value) {
            return;
        }

        let key = entry.steps.last().map_or("", |step| step.key);
        let message = format!(
            "{} is no parameter of `run`, so the schema lacks it.",
            quoted(entry.field.name)
        );
        let field = quoted(&format!("{root}.{key}"));
        remarks.warnings.push(self.site(entry).tag_warning(
            message,
            &format!("For a field of the input, write {field}."),
        ));
    }

    /// The name that the tags give the input.
    fn root(&self) -> Option<&str> {
        documented_name(&self.doc, &self.parameters, 0)
    }

    fn is_flat_field(&self, entry: &Entry<'_>) -> bool {
        self.read_fields.contains(entry.steps[0].key) && !self.is_other_parameter(entry)
    }

    /// Whether a tag is about a parameter that `run` names, or about the context, which it need not name.
    fn is_other_parameter(&self, entry: &Entry<'_>) -> bool {
        let name = entry.steps[0].key;
        let is_named = |parameter: &&Pat| {
            without_default(parameter)
                .as_ident()
                .is_some_and(|own| own.sym == name)
        };
        let is_context = matches!(name.trim_start_matches('_'), "context" | "ctx")
            && !entry.field.is_plain_value();

        is_context || self.parameters.iter().any(is_named)
    }

    fn site(&self, entry: &Entry<'_>) -> Site<'a> {
        Site {
            script: self.script,
            span: entry.tag.span,
        }
    }
}

/// Takes the constraints of `annotated`, and those descriptions that the type itself does not give.
fn merge(property: &mut Map<String, Value>, annotated: Map<String, Value>) {
    for (keyword, value) in annotated {
        let is_kept = matches!(
            keyword.as_str(),
            "description" | "default" | "title" | "examples"
        );
        if !is_kept || !property.contains_key(&keyword) {
            property.insert(keyword, value);
        }
    }
}

fn may_be_object(types: &mut Types<'_>, ty: Ty) -> Exact<bool> {
    for member in types.members(ty)? {
        if matches!(attempt(types.shape(member))?, Some(Type::Object(_))) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_reference(schema: &Value) -> bool {
    match schema {
        Value::Object(keywords) => {
            keywords.contains_key("$ref") || keywords.values().any(has_reference)
        }
        Value::Array(items) => items.iter().any(has_reference),
        _ => false,
    }
}
