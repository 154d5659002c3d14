//! From the model of a library's schema to the JSON Schema of its input side.

mod defaults;
mod values;

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

pub use self::values::primitive_constraints;
use self::values::{any_item, any_of, listed};
use super::facts::size_of;
use super::imports::Library;
use super::model::{Combination, Fields, Keywords, Kind, OtherKeys, SchemaId, Wrapper};
use crate::infer::annotations::add_keyword;
use crate::infer::constants::Constants;
use crate::infer::emit::definitions::{DefinitionId, Definitions};
use crate::infer::emit::references;
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::Exact;
use crate::schema::Kinds;

/// The definition of each schema that has been emitted and may recur or repeat.
pub type Written = FxHashMap<SchemaId, DefinitionId>;

/// The schema of a tool's input, which is always an object.
pub fn input_schema(constants: &mut Constants<'_>, id: SchemaId) -> Exact<Json> {
    let kinds = constants.kinds(id)?;
    if kinds.without(Kinds::NULL) != Kinds::OBJECT {
        let message = format!(
            "The schema of a tool must be an object, but this one takes {}.",
            kinds.describe()
        );
        let help = "Make it a field of an object schema.";
        let site = constants.schemas[id].site;
        return Err(site.error(ProblemKind::InvalidSchema, message, help));
    }
    standalone_schema(constants, id)
}

/// The schema of `id`, with the `$defs` that it needs.
pub(super) fn standalone_schema(constants: &mut Constants<'_>, id: SchemaId) -> Exact<Json> {
    let mut root = Keywords::new();
    if constants.kinds(id)?.without(Kinds::NULL) == Kinds::OBJECT {
        root.insert("type".to_owned(), "object".into());
    }

    let mut definitions = Definitions::default();
    let mut writer = Writer {
        constants,
        definitions: &mut definitions,
        written: &mut Written::default(),
    };
    let schema = writer.schema(id)?;

    root.extend(references::resolve(schema, definitions.finish()));
    Ok(root.into())
}

pub struct Writer<'w, 'a> {
    pub constants: &'w mut Constants<'a>,
    pub definitions: &'w mut Definitions<'a>,
    pub written: &'w mut Written,
}

impl<'a> Writer<'_, 'a> {
    /// The schema of `id`, with placeholders for its definitions.
    pub fn schema(&mut self, id: SchemaId) -> Exact<Keywords> {
        let (definitions, written) = (&mut *self.definitions, &mut *self.written);
        let mut schema = self.constants.with_kind(id, |constants, kind| {
            let mut writer = Writer {
                constants,
                definitions,
                written,
            };
            writer.inline_or_reference(id, kind)
        })?;

        self.constants.spend_on_copy(id)?;
        self.constants.schemas.record_effects(id);
        let node = &self.constants.schemas[id];
        schema.extend(node.annotations.clone());

        if let Some(default) = node.annotations.get("default")
            && let Some(warning) = defaults::misfit(&schema, default, node.site)
            && !self.constants.schemas.warnings.contains(&warning)
        {
            self.constants.schemas.warnings.push(warning);
        }
        Ok(schema)
    }

    /// Emits a schema that may recur or repeat only once, and gives a reference to it.
    fn inline_or_reference(&mut self, id: SchemaId, kind: Kind<'a>) -> Exact<Keywords> {
        const LONG_ENUM: usize = 8;

        let is_in_place = match &kind {
            Kind::Values(values) => values.len() <= LONG_ENUM,
            Kind::Primitive(_) | Kind::Wrapped(..) | Kind::Alias(_) => true,
            _ => false,
        };
        if is_in_place {
            return self.constrained(id, kind);
        }
        if let Some(&definition) = self.written.get(&id) {
            return Ok(self.definitions.reference(definition));
        }

        let definition = self.definitions.open(self.constants.schemas[id].name);
        self.written.insert(id, definition);
        let schema = self.constrained(id, kind)?;
        self.definitions.close(Some(schema));
        Ok(self.definitions.reference(definition))
    }

    fn constrained(&mut self, id: SchemaId, kind: Kind<'a>) -> Exact<Keywords> {
        let mut schema = self.structure(id, kind)?;

        let node = &self.constants.schemas[id];
        for (keyword, value) in primitive_constraints(node) {
            add_keyword(&mut schema, &keyword, value);
        }
        Ok(schema)
    }

    fn structure(&mut self, id: SchemaId, kind: Kind<'a>) -> Exact<Keywords> {
        Ok(match kind {
            Kind::Any => Keywords::new(),
            Kind::Never | Kind::Undefined => keywords(json!({ "not": {} })),
            Kind::Primitive(kinds) => keywords(json!({ "type": kinds.to_json() })),
            Kind::Date => keywords(json!({ "type": "string", "format": "date-time" })),
            Kind::Values(values) => {
                let site = self.constants.schemas[id].site;
                self.constants
                    .budget
                    .spend(values.values().map(size_of).sum(), site)?;
                listed(values.values())
            }
            Kind::Array(item) => keywords(json!({ "type": "array", "items": self.schema(item)? })),
            Kind::Tuple(items, rest) => self.tuple(id, &items, rest)?,
            Kind::Object(fields, others) => self.object(&fields, others)?,
            Kind::Record(key, value) => self.record(key, value)?,
            Kind::PatternRecord(pattern, value) => keywords(json!({
                "type": "object",
                "patternProperties": { &*pattern: self.schema(value)? },
            })),
            Kind::Combined(combination, parts) => self.combined(id, combination, &parts)?,
            Kind::Wrapped(Wrapper::Nullable, inner) => self.nullable(inner)?,
            Kind::Wrapped(Wrapper::Not, inner) => keywords(json!({ "not": self.schema(inner)? })),
            Kind::Wrapped(_, inner) | Kind::Alias(inner) => self.schema(inner)?,
            Kind::Pipe(first, second) => self.pipe(id, first, second)?,
            Kind::Check(..) | Kind::Lazy(_) | Kind::Refused(_) => {
                let help = "Pass it to `check`, as in `z.string().check(z.minLength(1))`.";
                return Err(self.refuse(id, "is a check, where a schema is needed", help));
            }
        })
    }

    fn object(&mut self, fields: &Fields, others: OtherKeys) -> Exact<Keywords> {
        let mut properties = Keywords::new();
        let mut required = Vec::new();

        for (name, &field) in fields {
            properties.insert(name.to_string(), self.schema(field)?.into());
            if self.constants.is_optional(field)? {
                continue;
            }
            if matches!(
                self.constants.schemas[field].kind,
                Kind::Never | Kind::Undefined
            ) {
                let reason = "is required, but no JSON value fits it";
                return Err(self.refuse(
                    field,
                    reason,
                    "Make the field optional, or leave it out.",
                ));
            }
            required.push(&**name);
        }

        let mut schema = keywords(json!({ "type": "object" }));
        schema.insert("properties".to_owned(), properties.into());
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }

        let additional = match others {
            OtherKeys::Ignored => return Ok(schema),
            OtherKeys::Kept => json!({}),
            OtherKeys::Forbidden => json!(false),
            OtherKeys::Checked(value) => self.schema(value)?.into(),
        };
        schema.insert("additionalProperties".to_owned(), additional);
        Ok(schema)
    }

    fn record(&mut self, key: SchemaId, value: SchemaId) -> Exact<Keywords> {
        let mut schema = keywords(json!({ "type": "object" }));

        if !self.constants.is_any_string(key) {
            let takes_numbers = self.constants.kinds(key)?.overlaps(Kinds::NUMBER);
            let node = &self.constants.schemas[key];
            if takes_numbers && node.library == Library::Zod4 && !matches!(node.kind, Kind::Any) {
                let reason = "has no pattern as the key of a record";
                let help = "Use `z.string().regex(…)`, an enum, or `z.number()` without checks.";
                return Err(self.refuse(key, reason, help));
            }
            schema.insert("propertyNames".to_owned(), self.schema(key)?.into());
        }
        schema.insert(
            "additionalProperties".to_owned(),
            self.schema(value)?.into(),
        );
        Ok(schema)
    }

    fn tuple(
        &mut self,
        id: SchemaId,
        items: &[SchemaId],
        rest: Option<SchemaId>,
    ) -> Exact<Keywords> {
        let mut schema = keywords(json!({ "type": "array" }));
        let prefix = self.schemas(items)?;
        let any_item = any_item(&prefix);
        if !prefix.is_empty() {
            schema.insert("prefixItems".to_owned(), prefix.into());
        }
        let required = self.constants.required_items(id)?;
        if required > 0 {
            schema.insert("minItems".to_owned(), required.into());
        }

        if let Some(rest) = rest {
            schema.insert("items".to_owned(), self.schema(rest)?.into());
            return Ok(schema);
        }

        // No item is left for `items` to judge, but model APIs refuse an array without it.

        schema.insert("items".to_owned(), any_item.into());
        schema.insert("maxItems".to_owned(), items.len().into());
        Ok(schema)
    }

    fn combined(
        &mut self,
        id: SchemaId,
        combination: Combination,
        parts: &[SchemaId],
    ) -> Exact<Keywords> {
        if combination == Combination::Intersection && self.constants.forbids_keys(id)? {
            let reason = "intersects a schema that forbids keys with one that is no plain object";
            return Err(self.refuse(id, reason, "Use `extend` on each object."));
        }

        let schemas = self.schemas(parts)?;
        let keyword = match combination {
            Combination::AnyOf => return Ok(any_of(schemas)),
            Combination::OneOf if schemas.is_empty() => return Ok(any_of(schemas)),
            Combination::OneOf => "oneOf",
            Combination::AllOf | Combination::Intersection => "allOf",
        };
        Ok(keywords(json!({ keyword: schemas })))
    }

    /// The description of `z.string().describe('…').nullable()` is that of the whole field.
    fn nullable(&mut self, inner: SchemaId) -> Exact<Keywords> {
        let mut schema = self.schema(inner)?;

        let mut annotations = Keywords::new();
        for keyword in ["title", "description", "default", "examples", "deprecated"] {
            annotations.extend(schema.shift_remove_entry(keyword));
        }

        let mut nullable = any_of(vec![schema, keywords(json!({ "type": "null" }))]);
        nullable.extend(annotations);
        Ok(nullable)
    }

    fn pipe(&mut self, id: SchemaId, first: SchemaId, second: SchemaId) -> Exact<Keywords> {
        if self.constants.judges_input(first, second)? {
            return Ok(keywords(
                json!({ "allOf": self.schemas(&[first, second])? }),
            ));
        }

        // In the output, what the second schema gives replaces what a transform in the first gave.
        let before = self.constants.schemas.effects.transform;
        let schema = self.schema(first)?;

        let schemas = &mut self.constants.schemas;
        schemas.effects.transform = match schemas[second].kind {
            Kind::Refused(_) | Kind::Date | Kind::Wrapped(Wrapper::Transform, _) => {
                before.or(Some(schemas[id].site))
            }
            _ => before,
        };
        schemas.effects.conversion = schemas.effects.conversion.or(Some(schemas[id].site));
        Ok(schema)
    }

    fn schemas(&mut self, ids: &[SchemaId]) -> Exact<Vec<Keywords>> {
        ids.iter().map(|&id| self.schema(id)).collect()
    }

    fn refuse(&self, id: SchemaId, reason: &str, help: &str) -> Box<Problem> {
        let site = self.constants.schemas[id].site;
        let message = format!("{} {reason}.", site.quoted());
        site.error(ProblemKind::UnsupportedType, message, help)
    }
}

fn keywords(object: Json) -> Keywords {
    match object {
        Json::Object(keywords) => keywords,
        _ => Keywords::new(),
    }
}
