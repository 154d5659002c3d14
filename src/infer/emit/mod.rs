//! From the type model to JSON Schema.

pub(super) mod definitions;
mod kinds;
mod libraries;
mod lists;
mod objects;
pub(super) mod references;
mod unions;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use self::definitions::{DefinitionId, Definitions};
use super::annotations::{Annotator, Remarks};
use super::constants::json_number;
use super::libraries::emit::Written;
use super::problem::{Context, Problem, ProblemKind};
use super::site::{Exact, Site};
use super::types::Types;
use super::types::model::{Brand, Literal, NoteId, NotePart, Type, TypeId};
use crate::base::limits;
use crate::findings::quoted;
use crate::schema::Kinds;

/// The keywords of a schema.
type Schema = Map<String, Value>;

/// A schema, or `None` where no JSON value fits.
type Emitted = Option<Schema>;

/// A type that is nested deeper is taken for one that never ends.
const DEEPEST_TYPE: usize = limits::EVALUATION_DEPTH / 2;
/// A declared type that is met deeper than this is emitted later, from the top.
const POSTPONE_DEPTH: usize = 64;
/// A union without a name is worth sharing if it has more members than this.
const LONG_UNION: usize = 8;

pub struct Emitter<'t, 'a> {
    types: &'t mut Types<'a>,
    direction: Direction,
    pub remarks: Remarks<'a>,
    definitions: Definitions<'a>,
    /// Each shareable type met so far, with its definition unless no value fits it.
    emitted: FxHashMap<TypeId, Option<DefinitionId>>,
    written: Written,
    union_kinds: FxHashMap<TypeId, Kinds>,
    postponed: Vec<Postponed<'a>>,
    /// The names of the members from the root down to the current type.
    path: Vec<Rc<str>>,
    /// The first required member that no value fits. It is the error if no value fits the input either.
    impossible_member: Option<Box<Problem>>,
}

/// Which way the values of a schema travel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    /// From JSON into the type.
    Input,
    /// From the type into JSON. A value may have more members than its type, and `undefined` ones are dropped.
    Output,
}

/// A type that was met too deep down to be emitted there.
struct Postponed<'a> {
    ty: TypeId,
    definition: DefinitionId,
    site: Site<'a>,
}

impl<'t, 'a> Emitter<'t, 'a> {
    pub fn new(types: &'t mut Types<'a>) -> Self {
        Self {
            types,
            direction: Direction::Input,
            remarks: Remarks::default(),
            definitions: Definitions::default(),
            emitted: FxHashMap::default(),
            written: Written::default(),
            union_kinds: FxHashMap::default(),
            postponed: Vec::new(),
            path: Vec::new(),
            impossible_member: None,
        }
    }

    /// The schema of a tool's input, which is always an object.
    pub fn input_schema(&mut self, ty: TypeId) -> Exact<Schema> {
        let ty = self.types.without(ty, &[TypeId::UNDEFINED, TypeId::NULL])?;
        let kinds = self.kinds(ty)?;
        if kinds != Kinds::OBJECT && !kinds.is_empty() {
            return Err(self.input_is_no_object(kinds));
        }

        let Some(schema) = self.schema(ty)? else {
            return Err(self.no_input_fits());
        };
        self.root(schema)
    }

    /// The schema of the JSON that the values of `ty` become. `None` unless they are all objects.
    pub fn output_schema(types: &'t mut Types<'a>, ty: TypeId) -> Exact<Emitted> {
        let mut emitter = Self::new(types);
        emitter.direction = Direction::Output;
        if emitter.kinds(ty)? != Kinds::OBJECT || emitter.may_be_undefined(ty)? {
            return Ok(None);
        }

        match emitter.schema(ty)? {
            Some(schema) => emitter.root(schema).map(Some),
            None => Ok(None),
        }
    }

    fn root(&mut self, schema: Schema) -> Exact<Schema> {
        self.emit_postponed()?;

        let definitions = std::mem::take(&mut self.definitions);
        let mut root = schema_of_kinds(Kinds::OBJECT);
        root.extend(references::resolve(schema, definitions.finish()));
        Ok(root)
    }

    /// The schema of any type, with what its doc comments add.
    fn schema(&mut self, ty: TypeId) -> Exact<Emitted> {
        let ty = self.types.force(ty)?;
        let (bare, notes) = self.types.split_notes(ty);

        let schema = self.inline_or_reference(bare)?;
        self.annotated(schema, bare, &notes)
    }

    /// Adds the keywords that the doc comments in `notes` give to the schema of `ty`.
    fn annotated(
        &mut self,
        schema: Emitted,
        ty: TypeId,
        notes: &[(NoteId, NotePart)],
    ) -> Exact<Emitted> {
        let Some(mut schema) = schema else {
            return Ok(None);
        };

        for &(note, facet) in notes {
            let note = self.types.note(note);
            libraries::add_keywords(&mut schema, &note.keywords);

            let kinds = self.kinds(ty)?;
            let mut annotator = Annotator {
                constants: &mut self.types.constants,
                remarks: &mut self.remarks,
                script: note.script,
                kinds,
                field: self.path.last().map_or("", |name| name),
            };
            annotator.annotate(&mut schema, &note.doc, facet)?;
        }
        Ok(Some(schema))
    }

    /// Emits a type that may recur or repeat only once, and gives a reference to it. Others are emitted in place.
    fn inline_or_reference(&mut self, ty: TypeId) -> Exact<Emitted> {
        if let Some(schema) = self.library_schema(ty)? {
            return Ok(Some(schema));
        }

        let name = self.types.names.get(&ty).copied();
        let is_shareable = match self.types.kind(ty) {
            Type::Object(_) => true,
            Type::Union(members) => name.is_some() || members.len() > LONG_UNION,
            Type::List { elements, .. } => name.is_some() || elements.len() > 1,
            _ => false,
        };
        if is_shareable && let Some(known) = self.emitted.get(&ty) {
            return Ok(known.map(|definition| self.definitions.reference(definition)));
        }

        if self.definitions.depth() >= DEEPEST_TYPE {
            return Err(self.too_deep(name));
        }
        self.types.spend(1)?;

        let definition = self.definitions.open(name);
        if is_shareable {
            return self.define(ty, definition);
        }
        let schema = self.structure(ty)?;
        self.definitions.leave();
        Ok(schema)
    }

    /// Makes `ty` the schema of the definition that was just opened, and refers to it.
    fn define(&mut self, ty: TypeId, definition: DefinitionId) -> Exact<Emitted> {
        // A recursive type finds this entry when it meets itself.
        self.emitted.insert(ty, Some(definition));

        // Hundreds of interfaces may lead from one to the next. They must not count as a type that never ends.
        if self.definitions.depth() > POSTPONE_DEPTH
            && self.types.non_generic_declarations.contains(&ty)
        {
            self.definitions.leave();
            self.postponed.push(Postponed {
                ty,
                definition,
                site: self.types.site,
            });
            return Ok(Some(self.definitions.reference(definition)));
        }

        let schema = self.structure(ty)?;
        let has_values = schema.is_some();
        self.definitions.close(schema);
        if !has_values {
            self.emitted.insert(ty, None);
            return Ok(None);
        }
        Ok(Some(self.definitions.reference(definition)))
    }

    fn emit_postponed(&mut self) -> Exact<()> {
        while let Some(postponed) = self.postponed.pop() {
            self.types.site = postponed.site;
            self.definitions.resume(postponed.definition);

            let schema = self.structure(postponed.ty)?;
            self.definitions.close(schema);
        }
        Ok(())
    }

    /// The keywords that say what values `ty` has.
    fn structure(&mut self, ty: TypeId) -> Exact<Emitted> {
        match self.types.kind(ty) {
            _ if self.is_vague_output(ty) => Ok(Some(Schema::new())),
            Type::Never | Type::Undefined | Type::Branded(.., Brand::Leftover) => Ok(None),
            Type::Any | Type::Unknown => Ok(Some(Schema::new())),
            Type::Null | Type::String | Type::Number | Type::NonPrimitive => {
                Ok(Some(schema_of_kinds(self.kinds(ty)?)))
            }
            Type::Literal(literal, _) => Ok(Some(schema_of_value(literal_json(&literal)))),
            Type::Template(template) => Ok(Some(string_with("pattern", template.pattern()))),
            Type::Date => Ok(Some(self.date())),
            Type::Branded(inner, ..) | Type::Noted(inner, ..) => self.schema(inner),
            Type::List { elements, .. } => self.list(&elements),
            Type::Object(id) => self.object(&self.types.object(id)),
            Type::Union(members) => self.union(&members),
            Type::Function { .. } => Err(self.not_json("Function")),
            Type::Opaque(name, _) => Err(self.not_json(name)),
            Type::Placeholder(_) => Err(self.types.cannot_evaluate("an `infer` type is left open")),
        }
    }

    fn date(&mut self) -> Schema {
        let message = format!(
            "{} is typed as a `Date`, but JSON has no dates: `run` will receive a string.",
            self.subject()
        );
        let help = "Type it as `string` with `@format date-time`, and call `new Date()` on it.";
        let warning = self.types.site.problem(ProblemKind::DateInput, message);
        self.remarks.warnings.push(warning.help(help));

        string_with("format", "date-time".to_owned())
    }

    /// A problem whose message is the current field, followed by `predicate`.
    fn unsupported_field(&self, predicate: &str, help: &str) -> Box<Problem> {
        let mut problem = self
            .types
            .unsupported(format!("{} {predicate}.", self.subject()), help);
        problem.context = Some(Context::FieldInMessage);
        problem
    }

    /// The current field, as the start of a message.
    fn subject(&self) -> String {
        if self.path.is_empty() {
            "The input".to_owned()
        } else {
            quoted(&self.path.join("."))
        }
    }

    fn input_is_no_object(&self, kinds: Kinds) -> Box<Problem> {
        let message = format!(
            "The input of `run` must be an object, but its type takes {}.",
            kinds.describe()
        );
        let help = "Take one object, as in `run(input: { text: string })`. In JSDoc, name its fields as in `@param {string} input.text`.";
        self.types.unsupported(message, help)
    }

    fn no_input_fits(&mut self) -> Box<Problem> {
        if let Some(cause) = self.impossible_member.take() {
            return cause;
        }
        self.types.unsupported(
            "No JSON object fits the input type of `run`.".to_owned(),
            "Check the type for parts that exclude one another.",
        )
    }

    fn too_deep(&self, name: Option<&'a str>) -> Box<Problem> {
        let culprit = match name.or(self.definitions.innermost_name()) {
            Some(name) => quoted(name),
            None => self.types.site.quoted(),
        };

        self.types.site.error(
            ProblemKind::LimitExceeded,
            format!("The type {culprit} never ends, or is nested more than {DEEPEST_TYPE} deep."),
            "A recursive type must refer to itself with the same type arguments.",
        )
    }

    /// The error for a built-in type such as `Map`.
    fn not_json(&self, name: &str) -> Box<Problem> {
        let help = match name {
            "Function" | "constructor" => {
                "Leave it out of the input, with `Omit` if the type is shared."
            }
            "Map" | "ReadonlyMap" => "Use `Record<string, T>`.",
            "Set" | "ReadonlySet" => "Use an array with the tag `@uniqueItems`.",
            "bigint" | "BigInt" => "Use `number`, or a string of digits.",
            "URL" | "RegExp" => "Use `string` with a `@format` tag.",
            _ => {
                "Use strings, numbers, booleans, arrays and plain objects; send binary data as a base64 string."
            }
        };

        self.unsupported_field(&format!("holds a `{name}`, which JSON cannot carry"), help)
    }
}

fn single_keyword(keyword: &str, value: impl Into<Value>) -> Schema {
    Schema::from_iter([(keyword.to_owned(), value.into())])
}

fn schema_of_kinds(kinds: Kinds) -> Schema {
    single_keyword("type", kinds.to_json())
}

fn schema_of_value(value: Value) -> Schema {
    let mut schema = schema_of_kinds(Kinds::of(&value));
    schema.insert("const".to_owned(), value);
    schema
}

fn string_with(keyword: &str, value: String) -> Schema {
    let mut schema = schema_of_kinds(Kinds::STRING);
    schema.insert(keyword.to_owned(), value.into());
    schema
}

/// A schema as the value of a keyword. The schema `false` takes nothing.
fn subschema(schema: Emitted) -> Value {
    schema.map_or(Value::Bool(false), Value::Object)
}

fn literal_json(literal: &Literal) -> Value {
    match literal {
        Literal::String(text) => (**text).into(),
        Literal::Number(bits) => json_number(f64::from_bits(*bits)).unwrap_or_default(),
        Literal::Boolean(value) => (*value).into(),
    }
}
