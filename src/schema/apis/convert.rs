//! Rewrites an input schema with only the keywords that an API takes. What it cannot say is left out.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::merge::{add_to_description, intersect, unite_objects};
use super::names::is_anthropic_field;
use super::refusals::refused_feature;
use super::{Api, strict};
use crate::schema::portable::{add_items, split_type_list};
use crate::schema::walk::{children_mut, list_at, map_at, path_of};
use crate::schema::{Kinds, Schema, normalized, referent};

/// Keywords that describe a value and do not restrict it.
pub const NOTES: [&str; 5] = ["description", "title", "default", "examples", "deprecated"];

/// With these alone, a schema allows more whenever one of its parts does. That is not so with `not`, `if` or `oneOf`.
#[rustfmt::skip]
const CONSTRAINTS: &[&str] = &[
    "type", "enum", "const", "$ref", "anyOf", "allOf",
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
    "minLength", "maxLength", "pattern", "format", "contentEncoding", "contentMediaType",
    "items", "prefixItems", "minItems", "maxItems", "uniqueItems",
    "properties", "required", "additionalProperties", "patternProperties", "propertyNames",
    "minProperties", "maxProperties",
];

/// The JSON that may be copied in addition to twice the schema itself. Past that, a reference stays as it is.
const SPARE_BYTES: usize = 64 * 1024;
/// References that are written in place inside one another.
const DEEPEST_INLINING: usize = 32;

pub struct Converted {
    pub schema: Schema,
    /// Whether strict mode would keep the model from giving a value that the tool asks for.
    pub has_free_form_value: bool,
}

pub fn convert(api: Api, exact: &Value) -> Converted {
    let source = normalized(exact);
    let mut converter = Converter {
        api,
        source: &source,
        definitions: IndexMap::new(),
        name_counts: FxHashMap::default(),
        inlining: Vec::new(),
        bytes_left: 2 * source.to_string().len() + SPARE_BYTES,
        has_free_form_value: false,
    };

    let mut schema = converter.root();
    let definitions = converter.convert_definitions();
    if !definitions.is_empty() {
        schema.insert("$defs".to_owned(), definitions.into());
    }

    Converted {
        schema,
        has_free_form_value: converter.has_free_form_value,
    }
}

struct Converter<'s> {
    api: Api,
    source: &'s Value,
    /// The key in `$defs` for each reference of the source, in the order of first use.
    definitions: IndexMap<String, String>,
    name_counts: FxHashMap<String, usize>,
    /// The references whose targets are being written in place, outermost first.
    inlining: Vec<String>,
    /// How much more JSON may be copied. Copies inside copies would otherwise grow exponentially.
    bytes_left: usize,
    has_free_form_value: bool,
}

impl Converter<'_> {
    /// Every API wants one object at the root, with its fields in `properties`.
    fn root(&mut self) -> Schema {
        let mut root = Schema::from_iter([("type".to_owned(), "object".into())]);
        root.extend(self.single_object(self.source));
        self.inlining.clear();

        root.retain(|keyword, _| !matches!(keyword.as_str(), "enum" | "const"));
        root.entry("properties").or_insert_with(|| json!({}));
        if self.api == Api::OpenAiStrict {
            root.entry("additionalProperties").or_insert(false.into());
        }

        let mut root = self.finish(root);
        if self.api == Api::Anthropic {
            describe_refused_fields(&mut root);
        }
        root
    }

    /// A schema without `$ref`, `allOf` and `anyOf` of its own, for the objects that `value` allows.
    fn single_object(&mut self, value: &Value) -> Schema {
        let depth = self.inlining.len();
        let mut schema = self.flattened(value);
        schema.shift_remove("$ref");

        if let Some(Value::Array(alternatives)) = schema.shift_remove("anyOf") {
            let mut branches = Vec::new();
            for alternative in alternatives.iter().filter(|each| !allows_nothing(each)) {
                let branch = self.single_object(alternative);
                if Kinds::of_schema(&branch).overlaps(Kinds::OBJECT) {
                    branches.push(branch);
                }
            }
            unite_objects(&mut schema, &branches);
        }

        self.inlining.truncate(depth);
        schema
    }

    fn convert_definitions(&mut self) -> Schema {
        let mut converted = Schema::new();

        // Converting one definition may add others.
        while let Some((reference, key)) = self.definitions.get_index(converted.len()) {
            let key = key.clone();
            let target = referent(self.source, reference).unwrap_or(&Value::Bool(true));
            converted.insert(key, self.subschema(target).into());
        }
        converted
    }

    fn subschema(&mut self, value: &Value) -> Schema {
        let mut schema = own_keywords(value);
        if self.api != Api::OpenAiStrict {
            return self.finish(schema);
        }

        let depth = self.inlining.len();
        if schema.contains_key("allOf") || has_constraints_beside(&schema, "$ref") {
            schema = self.flattened(&schema.into());
        }
        if has_constraints_beside(&schema, "$ref") {
            keep_only(&mut schema, "$ref");
        }
        if has_constraints_beside(&schema, "anyOf") {
            self.distribute_over_branches(&mut schema);
        }

        let schema = self.finish(schema);
        self.inlining.truncate(depth);
        schema
    }

    /// The keywords of `value` together with those of its `allOf` and its `$ref`. A recursive `$ref` stays.
    fn flattened(&mut self, value: &Value) -> Schema {
        let mut schema = own_keywords(value);
        let mut parts = list_at(&schema, "allOf").to_vec();
        schema.shift_remove("allOf");

        if let Some(Value::String(reference)) = schema.get("$ref")
            && !self.inlining.contains(reference)
            && self.inlining.len() < DEEPEST_INLINING
            && let Some(target) = referent(self.source, reference)
            && self.may_copy(target, 1)
        {
            self.inlining.push(reference.clone());
            parts.push(target.clone());
            schema.shift_remove("$ref");
        }

        for part in &parts {
            intersect(&mut schema, &self.flattened(part));
        }
        schema
    }

    /// Strict mode takes no constraint beside `anyOf`, so each branch gets a copy.
    fn distribute_over_branches(&mut self, schema: &mut Schema) {
        let mut shared = schema.clone();
        shared.retain(|keyword, _| keyword != "anyOf" && !NOTES.contains(&keyword.as_str()));
        let shared = Value::Object(shared);
        keep_only(schema, "anyOf");

        if let Some(Value::Array(branches)) = schema.get_mut("anyOf")
            && self.may_copy(&shared, branches.len())
        {
            for branch in branches {
                *branch = json!({ "allOf": [branch, shared] });
            }
        }
    }

    fn may_copy(&mut self, schema: &Value, times: usize) -> bool {
        if self.bytes_left > 0 {
            let size = schema.to_string().len().saturating_mul(times);
            self.bytes_left = self.bytes_left.saturating_sub(size);
        }
        self.bytes_left > 0
    }

    /// Respells the keywords of `schema` for the API, and converts the schemas inside it.
    fn finish(&mut self, mut schema: Schema) -> Schema {
        let is_strict = self.api == Api::OpenAiStrict;
        if is_strict {
            strict::add_type(&mut schema);
        }
        if matches!(self.api, Api::OpenAi | Api::OpenAiStrict) {
            remove_refused_patterns(&mut schema);
        }
        split_type_list(&mut schema);

        if is_strict {
            self.has_free_form_value |= strict::is_free_form(&schema);
            strict::remove_refused_keywords(&mut schema);
        } else {
            add_items(&mut schema);
        }

        for child in children_mut(&mut schema) {
            if *child != false {
                *child = self.subschema(child).into();
            }
        }
        if let Some(Value::String(reference)) = schema.get_mut("$ref") {
            *reference = format!("#/$defs/{}", self.definition_key(reference));
        }

        if is_strict {
            strict::complete(&mut schema);
        }
        schema
    }

    /// The last step of the reference, with a number if another one ends alike.
    fn definition_key(&mut self, reference: &str) -> String {
        if let Some(key) = self.definitions.get(reference) {
            return key.clone();
        }

        let last_step = path_of(reference).pop().unwrap_or("Input".to_owned());
        let name = last_step.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let count = self.name_counts.entry(name.clone()).or_default();
        *count += 1;

        let key = match *count {
            1 if !name.is_empty() => name,
            count => format!("{name}-{count}"),
        };
        self.definitions.insert(reference.to_owned(), key.clone());
        key
    }
}

/// The keywords of a schema that are passed on, as draft 2020-12 spells them.
fn own_keywords(value: &Value) -> Schema {
    let mut schema = value.as_object().cloned().unwrap_or_default();

    if let Some(branches) = schema.shift_remove("oneOf") {
        schema.entry("anyOf").or_insert(branches);
    }
    if schema.get("items").is_some_and(Value::is_array) {
        schema.insert("prefixItems".to_owned(), schema["items"].clone());
        schema["items"] = schema.get("additionalItems").cloned().unwrap_or(json!({}));
    }

    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.retain(|_, field| !allows_nothing(field));
    }
    for keyword in ["anyOf", "allOf"] {
        if let Some(Value::Array(parts)) = schema.get_mut(keyword) {
            parts.retain(|part| !allows_nothing(part));
            if parts.is_empty() {
                schema.shift_remove(keyword);
            }
        }
    }

    schema.retain(|keyword, _| {
        CONSTRAINTS.contains(&keyword.as_str()) || NOTES.contains(&keyword.as_str())
    });
    schema
}

pub fn allows_nothing(schema: &Value) -> bool {
    *schema == false || schema.get("not").is_some_and(|not| *not == json!({}))
}

fn has_constraints_beside(schema: &Schema, keyword: &str) -> bool {
    let is_other_constraint = |other: &String| other != keyword && !NOTES.contains(&other.as_str());
    schema.contains_key(keyword) && schema.keys().any(is_other_constraint)
}

/// Removes every constraint but `keyword`.
fn keep_only(schema: &mut Schema, keyword: &str) {
    schema.retain(|other, _| other == keyword || NOTES.contains(&other.as_str()));
}

fn remove_refused_patterns(schema: &mut Schema) {
    if let Some(Value::String(pattern)) = schema.get("pattern")
        && refused_feature(pattern).is_some()
    {
        // A `format` says the same in fewer words.
        if !schema.contains_key("format") {
            add_to_description(schema, &format!("Must match /{pattern}/."));
        }
        schema.shift_remove("pattern");
    }

    let mut key_patterns = map_at(schema, "patternProperties").keys();
    if key_patterns.any(|pattern| refused_feature(pattern).is_some()) {
        schema.shift_remove("patternProperties");
        schema.insert("additionalProperties".to_owned(), true.into());
    }
}

/// Moves each field whose name Anthropic refuses into the description, and opens the object to let it in.
fn describe_refused_fields(root: &mut Schema) {
    let fields = map_at(root, "properties").clone();
    let (accepted, refused): (Schema, Schema) = fields
        .into_iter()
        .partition(|(name, _)| is_anthropic_field(name));
    if refused.is_empty() {
        return;
    }

    root.insert("properties".to_owned(), accepted.into());
    root.shift_remove("additionalProperties");
    let sentence = format!("It also has these properties: {}", Value::Object(refused));
    add_to_description(root, &sentence);
}
