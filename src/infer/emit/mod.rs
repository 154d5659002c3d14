//! From the type model to JSON Schema.

pub mod definitions;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use self::definitions::Definitions;
use super::annotations::ignored_tags;
use super::annotations::{Annotator, Remarks};
use super::constants::value::json_number;
use super::site::{Exact, Site, attempt};
use super::types::Types;
use super::types::keys::least_length;
use super::types::model::{
    Arity, Brand, Element, Facet, Literal, Member, NoteId, Object, Ty, Type,
};
use crate::base::limits;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::schema::Kinds;

/// A schema, or `None` where no JSON value fits.
type Emitted = Option<Map<String, Value>>;

/// Numbers as JavaScript writes them, which are the keys that a `number` index signature covers.
const NUMERIC_KEY: &str = r"^(?:0|-?(?:[1-9][0-9]*(?:\.[0-9]*[1-9])?|0\.[0-9]*[1-9]))$";

pub struct Emitter<'t, 'a> {
    pub types: &'t mut Types<'a>,
    pub remarks: Remarks<'a>,
    definitions: Definitions<'a>,
    /// Each composite type met so far, with its definition unless nothing fits it.
    emitted: FxHashMap<Ty, Option<usize>>,
    union_kinds: FxHashMap<Ty, Kinds>,
    /// Types met too deep down to emit there, each with its definition and its place.
    postponed: Vec<(Ty, usize, Site<'a>)>,
    /// The members from the root down to the current type.
    path: Vec<std::rc::Rc<str>>,
    /// Why the last required member had no value that fits.
    dead_end: Option<Box<Problem>>,
}

impl<'t, 'a> Emitter<'t, 'a> {
    pub fn new(types: &'t mut Types<'a>) -> Self {
        Self {
            types,
            remarks: Remarks::default(),
            definitions: Definitions::default(),
            emitted: FxHashMap::default(),
            union_kinds: FxHashMap::default(),
            postponed: Vec::new(),
            path: Vec::new(),
            dead_end: None,
        }
    }

    /// The schema of a tool's input, which is always an object.
    pub fn input_schema(&mut self, ty: Ty) -> Exact<Map<String, Value>> {
        let ty = self.types.without(ty, &[Ty::UNDEFINED, Ty::NULL])?;
        let kinds = self.kinds(ty)?;
        if kinds != Kinds::OBJECT && !kinds.is_empty() {
            let help = "Take one object, as in `run(input: { text: string })`. In JSDoc, name its fields as in `@param {string} input.text`.";
            return Err(self.types.unsupported(
                format!(
                    "The input of `run` must be an object, but its type takes {}.",
                    kinds.describe()
                ),
                help,
            ));
        }
        let Some(schema) = self.schema(ty)? else {
            return Err(self.dead_end.take().unwrap_or_else(|| {
                self.types.unsupported(
                    "No JSON object fits the input type of `run`.".to_owned(),
                    "Check the type for parts that exclude one another.",
                )
            }));
        };
        while let Some((ty, definition, site)) = self.postponed.pop() {
            self.types.site = site;
            self.definitions.resume(definition);
            let schema = self.plain(ty)?;
            self.definitions.close(schema);
        }
        let mut root = Map::from_iter([("type".to_owned(), json!("object"))]);
        root.extend(std::mem::take(&mut self.definitions).resolve(schema));
        Ok(root)
    }

    fn schema(&mut self, ty: Ty) -> Exact<Emitted> {
        let ty = self.types.force(ty)?;
        let (bare, notes) = self.types.peel(ty);
        let schema = self.shared(bare)?;
        self.annotated(schema, bare, &notes)
    }

    fn annotated(&mut self, schema: Emitted, ty: Ty, notes: &[(NoteId, Facet)]) -> Exact<Emitted> {
        let Some(mut schema) = schema else {
            return Ok(None);
        };
        for &(note, facet) in notes {
            let (note, kinds) = (self.types.note(note), self.kinds(ty)?);
            let field = self.path.last().map_or("", |name| &**name);
            Annotator {
                constants: &mut self.types.constants,
                remarks: &mut self.remarks,
                script: note.script,
                kinds,
                field,
            }
            .annotate(&mut schema, &note.doc, facet)?;
        }
        Ok(Some(schema))
    }

    /// Emits a type that may recur or repeat only once, and refers to it from then on.
    fn shared(&mut self, ty: Ty) -> Exact<Emitted> {
        const LONG_LIST: usize = 8;
        const LONG_PATH: usize = 64;
        let name = self.types.names.get(&ty).copied();
        let is_shared = match self.types.kind(ty) {
            Type::Object(_) => true,
            Type::Union(members) => name.is_some() || members.len() > LONG_LIST,
            Type::List { elements, .. } => name.is_some() || elements.len() > 1,
            _ => false,
        };
        if is_shared && let Some(known) = self.emitted.get(&ty) {
            return Ok(known.map(|definition| self.definitions.reference(definition)));
        }
        if self.definitions.open_count() >= limits::EVALUATION_DEPTH / 2 {
            let what = name
                .or(self.definitions.innermost_name())
                .map_or_else(|| self.types.site.quoted(), quoted);
            let message = format!(
                "The type {what} never ends, or is nested more than {} deep.",
                limits::EVALUATION_DEPTH / 2
            );
            return Err(Box::new(
                self.types
                    .site
                    .problem(ProblemKind::LimitExceeded, message)
                    .help("A recursive type must refer to itself with the same type arguments."),
            ));
        }
        self.types.spend(1)?;
        let definition = self.definitions.open(name);
        if is_shared {
            self.emitted.insert(ty, Some(definition));
        }
        // Hundreds of interfaces may lead from one to the next. They must not count as a type that never ends.
        if is_shared
            && self.definitions.open_count() > LONG_PATH
            && self.types.plain_declarations.contains(&ty)
        {
            self.definitions.discard();
            self.postponed.push((ty, definition, self.types.site));
            return Ok(Some(self.definitions.reference(definition)));
        }
        let schema = self.plain(ty)?;
        if !is_shared {
            self.definitions.discard();
            return Ok(schema);
        }
        let fits = schema.is_some();
        self.definitions.close(schema);
        self.emitted.insert(ty, fits.then_some(definition));
        Ok(fits.then(|| self.definitions.reference(definition)))
    }

    fn plain(&mut self, ty: Ty) -> Exact<Emitted> {
        let schema = match self.types.kind(ty) {
            Type::Never | Type::Undefined | Type::Branded(.., Brand::Leftover) => return Ok(None),
            Type::Any | Type::Unknown => json!({}),
            Type::Null | Type::String | Type::Number | Type::NonPrimitive => {
                json!({ "type": self.kinds(ty)?.to_json() })
            }
            Type::Literal(literal, _) => {
                json!({ "type": self.kinds(ty)?.to_json(), "const": literal_json(&literal) })
            }
            Type::Template(template) => json!({ "type": "string", "pattern": template.pattern() }),
            Type::Branded(inner, ..) | Type::Noted(inner, ..) => return self.schema(inner),
            Type::List { elements, .. } => return self.list(&elements),
            Type::Object(id) => return self.object(&self.types.object(id)),
            Type::Union(members) => return self.union(&members),
            Type::Date => {
                let message = format!(
                    "{} is typed as a `Date`, but JSON has no dates: `run` will receive a string.",
                    self.subject()
                );
                self.remarks.warnings.push(
                    self.types
                        .site
                        .problem(ProblemKind::DateInput, message)
                        .help("Type it as `string` with `@format date-time`, and call `new Date()` on it."),
                );
                json!({ "type": "string", "format": "date-time" })
            }
            Type::Function { .. } => return Err(self.no_json("Function")),
            Type::Opaque(name, _) => return Err(self.no_json(name)),
            Type::Placeholder(_) => {
                return Err(self.types.beyond_inference("an `infer` type is left open"));
            }
        };
        Ok(keywords(schema))
    }

    fn object(&mut self, object: &Object<'a>) -> Exact<Emitted> {
        if let Some(site) = object.hidden {
            let message = format!(
                "{} is private or has a symbol for its key, so no JSON object has it.",
                site.quoted()
            );
            return Err(Box::new(
                site.problem(ProblemKind::UnsupportedType, message)
                    .help("Use an interface with just the data, or `Pick` the public members."),
            ));
        }
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (name, member) in &object.members {
            self.path.push(name.clone());
            let outer = std::mem::replace(&mut self.types.site, member.site);
            let schema = self.member(object, name, member)?;
            let note = member.note.map(|(note, _)| self.types.note(note));
            self.remarks
                .warnings
                .extend(ignored_tags::around_member(member, note.as_deref()));
            if schema.is_none() && !member.is_optional {
                let message = format!(
                    "{} is required, but no JSON value fits its type.",
                    self.subject()
                );
                let problem = self.types.unsupported(
                    message,
                    "Make it optional, or check the type for parts that exclude one another.",
                );
                self.dead_end.get_or_insert(problem);
            }
            self.types.site = outer;
            self.path.pop();
            match schema {
                None if !member.is_optional => return Ok(None),
                None if object.indexes.is_empty() => {}
                // MCP types each property's schema as an object, which `false` is not.
                None => drop(properties.insert(name.to_string(), json!({ "not": {} }))),
                Some(schema) => drop(properties.insert(name.to_string(), schema.into())),
            }
            required.extend((!member.is_optional).then(|| Value::from(&**name)));
        }
        let (mut patterns, mut others) = (Map::new(), Value::Bool(false));
        let general = object
            .indexes
            .iter()
            .find(|index| index.key == Ty::STRING)
            .map(|index| index.value);
        for index in &object.indexes {
            let pattern = match self.types.kind(index.key) {
                Type::String => {
                    others = as_value(self.schema(index.value)?);
                    continue;
                }
                Type::Number => NUMERIC_KEY.to_owned(),
                Type::Template(template) => template.pattern(),
                Type::Opaque("symbol", _) => continue,
                _ => {
                    return Err(self
                        .types
                        .beyond_inference("the keys of its index signature have no pattern"));
                }
            };
            let value = general.map_or(Ok(index.value), |general| {
                self.narrowed(index.value, general)
            })?;
            patterns.insert(pattern, as_value(self.schema(value)?));
        }
        let mut schema = Map::from_iter([("type".to_owned(), json!("object"))]);
        schema
            .extend((!properties.is_empty()).then(|| ("properties".to_owned(), properties.into())));
        schema.extend((!required.is_empty()).then(|| ("required".to_owned(), required.into())));
        schema.extend(
            (!patterns.is_empty()).then(|| ("patternProperties".to_owned(), patterns.into())),
        );
        // TypeScript lets an object with any keys be a `{}`.
        schema.extend((!object.is_empty()).then(|| ("additionalProperties".to_owned(), others)));
        Ok(Some(schema))
    }

    /// A member must also fit the index signature for `string`, which JSON Schema does not apply to it.
    fn member(&mut self, object: &Object<'a>, name: &str, member: &Member<'a>) -> Exact<Emitted> {
        let general = object.indexes.iter().find(|index| index.key == Ty::STRING);
        let mut ty = member.ty;
        if !object.overlaps.is_empty() && attempt(self.types.bare(ty))? == Some(Ty::ANY) {
            for part in object
                .overlaps
                .iter()
                .filter(|(shared, _)| **shared == *name)
                .flat_map(|&(_, parts)| parts)
            {
                ty = self.narrowed(ty, part)?;
            }
        }
        let ty = general.map_or(Ok(ty), |index| self.narrowed(ty, index.value))?;
        let schema = self.schema(ty).map_err(|mut problem| {
            if problem.kind == ProblemKind::UnsupportedType
                && !problem.message.contains(name)
                && !problem.message.starts_with("In ")
            {
                problem.message = format!("In {}: {}", self.subject(), problem.message);
            }
            problem
        })?;
        self.annotated(schema, ty, member.note.as_slice())
    }

    /// The values that fit both types. Unlike in an intersection, `any` gives way and an object brands nothing.
    fn narrowed(&mut self, ty: Ty, bound: Ty) -> Exact<Ty> {
        let defined = self.types.without(ty, &[Ty::UNDEFINED])?;
        if self.types.bare(defined)? == Ty::ANY && self.types.bare(bound)? != Ty::ANY {
            return Ok(bound);
        }
        if attempt(self.types.is_assignable(defined, bound))? == Some(true) {
            return Ok(ty);
        }
        let mut results = Vec::new();
        for kind in self.kinds(defined)?.split() {
            let (own, wanted) = (self.of_kind(defined, kind)?, self.of_kind(bound, kind)?);
            results.push(self.types.intersect(own, wanted)?);
        }
        self.types.union(results)
    }

    fn of_kind(&mut self, ty: Ty, kind: Kinds) -> Exact<Ty> {
        let mut members = Vec::new();
        for member in self.types.members(ty)? {
            members.extend(self.kinds(member)?.overlaps(kind).then_some(member));
        }
        self.types.union(members)
    }

    fn list(&mut self, elements: &[Element]) -> Exact<Emitted> {
        let (mut prefix, mut rest) = (Vec::new(), Value::Bool(false));
        for (index, element) in elements.iter().enumerate() {
            match (element.arity, self.schema(element.ty)?) {
                (Arity::Rest | Arity::Variadic, _) if index + 1 < elements.len() => {
                    return Err(self.types.unsupported(
                        format!(
                            "{} has elements after its rest, which JSON Schema cannot express.",
                            self.subject()
                        ),
                        "Move the rest element to the end, or use an object.",
                    ));
                }
                (Arity::Rest | Arity::Variadic, schema) => rest = as_value(schema),
                (Arity::Required, None) => return Ok(None),
                (Arity::Optional, None) => break,
                (_, schema) => prefix.push(as_value(schema)),
            }
        }
        let mut schema = Map::from_iter([("type".to_owned(), json!("array"))]);
        let most = prefix.len();
        schema.extend((most > 0).then(|| ("prefixItems".to_owned(), prefix.into())));
        schema.extend(
            (least_length(elements) > 0)
                .then(|| ("minItems".to_owned(), least_length(elements).into())),
        );
        schema.extend([if rest == Value::Bool(false) {
            ("maxItems".to_owned(), most.into())
        } else {
            ("items".to_owned(), rest)
        }]);
        Ok(Some(schema))
    }

    fn union(&mut self, members: &[Ty]) -> Exact<Emitted> {
        let members: Vec<Ty> = members
            .iter()
            .copied()
            .filter(|&member| self.types.peel(member).0 != Ty::UNDEFINED)
            .collect();
        // The comment of a documented union was handed down to its members; gather them under it again.
        let outer_note = |types: &Types<'a>, member: Ty| {
            if let Type::Noted(inner, note, facet) = types.kind(member) {
                (inner, Some((note, facet)))
            } else {
                (member, None)
            }
        };
        let mut groups: indexmap::IndexMap<Option<(NoteId, Facet)>, Vec<Ty>> =
            indexmap::IndexMap::new();
        for &member in &members {
            let (inner, note) = outer_note(self.types, member);
            groups.entry(note).or_default().push(inner);
        }
        let unnoted = groups.shift_remove(&None).unwrap_or_default();
        if let (Some((note, inner)), 1, [] | [Ty::NULL]) =
            (groups.first(), groups.len(), unnoted.as_slice())
        {
            let inner = [inner.as_slice(), &unnoted].concat();
            let (schema, whole) = (self.union(&inner)?, self.types.union(inner)?);
            return self.annotated(schema, whole, note.as_slice());
        }
        let mut branches = self.branches(&unnoted)?;
        for (note, inner) in groups {
            let (schema, whole) = (self.union(&inner)?, self.types.union(inner)?);
            branches.extend(self.annotated(schema, whole, note.as_slice())?);
        }
        let mut seen = FxHashSet::default();
        branches.retain(|branch| seen.insert(branch.clone()));
        Ok(if branches.len() > 1 {
            keywords(json!({ "anyOf": branches }))
        } else {
            branches.pop()
        })
    }

    /// One branch for the literals, one for the plain primitives, and one for each other member.
    fn branches(&mut self, members: &[Ty]) -> Exact<Vec<Map<String, Value>>> {
        let is_boolean = members.contains(&Ty::TRUE) && members.contains(&Ty::FALSE);
        let (mut values, mut open, mut branches) =
            (indexmap::IndexSet::new(), Kinds::NONE, Vec::new());
        for &member in members {
            match self.types.kind(member) {
                Type::Literal(Literal::Boolean(_), _) if is_boolean => open = open | Kinds::BOOLEAN,
                Type::Literal(literal, _) => drop(values.insert(literal_json(&literal))),
                Type::String | Type::Number | Type::Null => open = open | self.kinds(member)?,
                // `PropertyKey` and `keyof any` name it beside the keys that JSON has.
                Type::Opaque("symbol", _) => {}
                _ => branches.extend(self.schema(member)?),
            }
        }
        if !values.is_empty() && !open.overlaps(Kinds::STRING | Kinds::NUMBER) {
            values.extend(
                [Value::Bool(true), Value::Bool(false), Value::Null]
                    .into_iter()
                    .filter(|value| open.overlaps(Kinds::of(value))),
            );
            open = Kinds::NONE;
        }
        let kinds = values
            .iter()
            .fold(Kinds::NONE, |kinds, value| kinds | Kinds::of(value));
        let literals = match values.into_iter().collect::<Vec<_>>().as_slice() {
            [] => None,
            [only] => keywords(json!({ "type": kinds.to_json(), "const": only })),
            all => keywords(json!({ "type": kinds.to_json(), "enum": all })),
        };
        let primitives = keywords(json!({ "type": open.to_json() })).filter(|_| !open.is_empty());
        Ok(if open == Kinds::NULL {
            literals
                .into_iter()
                .chain(branches)
                .chain(primitives)
                .collect()
        } else {
            literals
                .into_iter()
                .chain(primitives)
                .chain(branches)
                .collect()
        })
    }

    /// The kinds of JSON value that a type takes.
    fn kinds(&mut self, ty: Ty) -> Exact<Kinds> {
        let ty = self.types.bare(ty)?;
        Ok(match self.types.kind(ty) {
            Type::Any | Type::Unknown | Type::Placeholder(_) => Kinds::ALL,
            Type::Never | Type::Undefined | Type::Branded(.., Brand::Leftover) => Kinds::NONE,
            Type::Null => Kinds::NULL,
            Type::String | Type::Template(_) | Type::Date => Kinds::STRING,
            Type::Number => Kinds::NUMBER,
            Type::Literal(literal, _) => Kinds::of(&literal_json(&literal)),
            Type::List { .. } => Kinds::ARRAY,
            Type::Branded(inner, ..) | Type::Noted(inner, ..) => self.kinds(inner)?,
            Type::Union(_) if let Some(&known) = self.union_kinds.get(&ty) => known,
            Type::Union(members) => {
                let kinds = members.iter().try_fold(Kinds::NONE, |kinds, &member| {
                    self.kinds(member).map(|more| kinds | more)
                })?;
                self.union_kinds.insert(ty, kinds);
                kinds
            }
            Type::NonPrimitive | Type::Object(_) | Type::Function { .. } | Type::Opaque(..) => {
                Kinds::OBJECT
            }
        })
    }

    fn subject(&self) -> String {
        if self.path.is_empty() {
            "The input".to_owned()
        } else {
            quoted(&self.path.join("."))
        }
    }

    fn no_json(&self, name: &str) -> Box<Problem> {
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
        self.types.unsupported(
            format!(
                "{} holds a `{name}`, which JSON cannot carry.",
                self.subject()
            ),
            help,
        )
    }
}

fn keywords(schema: Value) -> Emitted {
    if let Value::Object(keywords) = schema {
        Some(keywords)
    } else {
        None
    }
}

fn as_value(schema: Emitted) -> Value {
    schema.map_or(Value::Bool(false), Value::Object)
}

fn literal_json(literal: &Literal) -> Value {
    match literal {
        Literal::String(text) => (**text).into(),
        Literal::Number(bits) => json_number(f64::from_bits(*bits)).unwrap_or_default(),
        Literal::Boolean(value) => (*value).into(),
    }
}
