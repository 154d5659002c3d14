//! The types that zod and TypeBox derive from a schema: `z.infer<typeof X>` and `Static<typeof X>`.
//!
//! A schema becomes an ordinary type, so that `Pick` and `keyof` work on it. Its constraints become notes. An object
//! that stays whole is emitted from its schema, which knows more than a type does.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use swc_ecma_ast::{TsType, TsTypeQuery, TsTypeQueryExpr};

use super::Types;
use super::env::Env;
use super::lazy::{InstanceKey, Slot, Thunk};
use super::model::{
    Element, ElementKind, Index, Literal, Member, Mutability, NotePart, Object, TypeId,
};
use crate::findings::Severity;
use crate::infer::constants::Constants;
use crate::infer::constants::value::Value;
use crate::infer::libraries::emit::primitive_constraints;
use crate::infer::libraries::imports::{Import, Library};
use crate::infer::libraries::model::{
    Combination, Fields, Keywords, Kind, OtherKeys, SchemaId, Wrapper,
};
use crate::infer::libraries::unread_library;
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::{Exact, Site};
use crate::parse::jsdoc::doc::Doc;
use crate::schema::Kinds;
use crate::semantic::program::entity_name_parts;
use crate::semantic::scope::{Declaration, SymbolSpace};

/// The name of the opaque type of a schema that no type describes, such as `z.xor(…)`.
pub(super) const UNTYPED_SCHEMA: &str = "schema";

pub struct LibraryTypes<'a> {
    /// Evaluates the schemas, and holds them.
    pub constants: Constants<'a>,
    /// The types that are emitted from their schemas.
    pub origins: FxHashMap<TypeId, SchemaId>,
    /// Whether a type stands for what `parse` returns.
    expects_output: bool,
}

impl<'a> LibraryTypes<'a> {
    pub(super) fn new(constants: Constants<'a>) -> Self {
        Self {
            constants,
            origins: FxHashMap::default(),
            expects_output: false,
        }
    }

    /// The warnings about the schemas that have been emitted.
    pub fn take_warnings(&mut self) -> Vec<Problem> {
        let mut warnings = std::mem::take(&mut self.constants.schemas.warnings);

        if self.expects_output
            && let Some(site) = self.constants.schemas.effects.conversion
        {
            let message = format!(
                "The type of `run` expects the result of {}, but nothing applies it to the input.",
                site.quoted()
            );
            let help =
                "Export the zod schema as `inputSchema`, or take `z.input<…>` and call `parse`.";
            let warning = site.problem(ProblemKind::InvalidSchema, message).help(help);
            warnings.push(warning.severity(Severity::Warning));
        }
        warnings
    }
}

impl<'a> Types<'a> {
    /// A type that a library exports, such as `z.infer`, with its arguments.
    pub(super) fn library_type(&mut self, import: &Import, arguments: &[TypeId]) -> Exact<TypeId> {
        if let Library::Unread(package) = import.library {
            return Err(unread_library(package, self.site));
        }

        match (import.path.last().map(String::as_str), arguments) {
            (Some("infer" | "Infer" | "output" | "TypeOf"), [_]) => {
                self.libraries.expects_output = true
            }
            (Some("input" | "Static" | "StaticEncode"), [_]) => {}
            _ => return Err(self.cannot_evaluate("it is no type of a schema's values")),
        }

        let (query, env) = self.query_behind(arguments[0])?;
        let TsTypeQueryExpr::TsEntityName(name) = &query.expr_name else {
            return Err(self.cannot_evaluate("it names its schema through `import()`"));
        };
        let site = Site::of(env.script, name);
        let value = self
            .libraries
            .constants
            .named(&entity_name_parts(name), env.scope, site)?;

        match value.value {
            Value::Schema(id) => Ok(self.type_of_schema(id)),
            _ => Err(self.cannot_evaluate("its argument is no schema")),
        }
    }

    /// `typeof X.static` of TypeBox and `typeof X.infer` of ArkType. `None` for any other name.
    pub(super) fn library_member_type(
        &mut self,
        path: &[&str],
        env: &Env<'a>,
    ) -> Exact<Option<TypeId>> {
        let [owner @ .., "static" | "infer" | "inferIn" | "_input"] = path else {
            return Ok(None);
        };

        match self.libraries.constants.named(owner, env.scope, self.site) {
            Ok(constant) if let Value::Schema(id) = constant.value => {
                Ok(Some(self.type_of_schema(id)))
            }
            Err(problem) if problem.kind == ProblemKind::UnsupportedType => Err(problem),
            _ => Ok(None),
        }
    }

    pub(super) fn untyped_schema(&self) -> Box<Problem> {
        self.cannot_evaluate("it extends a library's schema that no type describes")
    }

    /// The `typeof X` that a type argument is, directly or through aliases.
    fn query_behind(&mut self, argument: TypeId) -> Exact<(&'a TsTypeQuery, Env<'a>)> {
        match &self.slots[argument.0] {
            Slot::Deferred(Thunk::TypeNode(node, env)) => {
                let (node, env) = (*node, env.clone());
                self.query_in(node, env)
            }
            _ => Err(self.cannot_evaluate("its argument is not `typeof` a constant")),
        }
    }

    fn query_in(&mut self, node: &'a TsType, env: Env<'a>) -> Exact<(&'a TsTypeQuery, Env<'a>)> {
        let path = match node {
            TsType::TsTypeQuery(query) => return Ok((query, env)),
            TsType::TsParenthesizedType(inner) => return self.query_in(&inner.type_ann, env),
            TsType::TsTypeRef(reference) if reference.type_params.is_none() => {
                entity_name_parts(&reference.type_name)
            }
            _ => Vec::new(),
        };

        if let [name] = path[..]
            && let Some(binding) = env.binding(name)
        {
            return self.nested(|types| types.query_behind(binding.ty));
        }
        let symbol = self
            .program
            .path(env.scope, &path, SymbolSpace::Type)
            .unwrap_or_default();
        if let [declared] = symbol[..]
            && let Declaration::Alias(alias) = declared.what
        {
            return self.nested(|types| types.query_in(&alias.type_ann, types.env(declared.scope)));
        }
        Err(self.cannot_evaluate("its argument is not `typeof` a constant"))
    }

    /// The type of the input side of a schema, deferred.
    fn type_of_schema(&mut self, id: SchemaId) -> TypeId {
        self.instance(InstanceKey::Schema(id), || Thunk::Schema(id))
    }

    pub(super) fn schema_type(&mut self, id: SchemaId) -> Exact<TypeId> {
        let kind = self.libraries.constants.with_kind(id, |_, kind| Ok(kind))?;
        self.libraries.constants.spend_on_copy(id)?;
        self.libraries.constants.schemas.record_effects(id);

        let node = self.libraries.constants.schemas[id].clone();
        let mut keywords = primitive_constraints(&node);
        keywords.extend(node.annotations);

        let ty = match kind {
            Kind::Any if node.constraints.is_empty() => TypeId::UNKNOWN,
            Kind::Never | Kind::Undefined => TypeId::NEVER,
            Kind::Primitive(Kinds::STRING) => TypeId::STRING,
            Kind::Primitive(Kinds::BOOLEAN) => self.boolean(),
            Kind::Primitive(kinds) => {
                if kinds == Kinds::INTEGER {
                    keywords.insert("type".to_owned(), "integer".into());
                }
                TypeId::NUMBER
            }
            Kind::Values(values) => {
                self.spend(values.len())?;
                let literals: Vec<TypeId> = values
                    .values()
                    .map(|value| self.type_of_json(value))
                    .collect();
                self.union(literals)?
            }
            Kind::Array(item) => {
                let item = self.type_of_schema(item);
                self.array(item, Mutability::Mutable)
            }
            Kind::Tuple(items, rest) => self.tuple_of_schemas(id, &items, rest)?,
            Kind::Combined(Combination::AnyOf, parts) => {
                let members: Vec<TypeId> = parts
                    .iter()
                    .map(|&part| self.type_of_schema(part))
                    .collect();
                self.union(members)?
            }
            Kind::Wrapped(Wrapper::Nullable, inner) => {
                let inner = self.type_of_schema(inner);
                self.union([inner, TypeId::NULL])?
            }
            Kind::Wrapped(wrapper, inner) if wrapper != Wrapper::Not => self.type_of_schema(inner),
            Kind::Alias(inner) => self.type_of_schema(inner),
            Kind::Object(fields, others) => {
                let object = self.object_of_schemas(&fields, others)?;
                return Ok(self.emitted_from(id, object));
            }
            Kind::Record(key, value) if self.libraries.constants.is_any_string(key) => {
                let object =
                    self.object_of_schemas(&Fields::default(), OtherKeys::Checked(value))?;
                return Ok(self.emitted_from(id, object));
            }
            _ => {
                let identity = self.new_object(Object::default())?;
                let opaque = self.opaque(UNTYPED_SCHEMA, &[identity]);
                return Ok(self.emitted_from(id, opaque));
            }
        };
        Ok(self.with_keywords(ty, keywords, node.site))
    }

    fn emitted_from(&mut self, id: SchemaId, ty: TypeId) -> TypeId {
        self.libraries.origins.insert(ty, id);
        ty
    }

    fn with_keywords(&mut self, ty: TypeId, keywords: Keywords, site: Site<'a>) -> TypeId {
        if keywords.is_empty() {
            return ty;
        }
        let note = self.new_note_with(site.script, Doc::default(), keywords);
        self.deferred(Thunk::Noted(ty, note, NotePart::All))
    }

    fn type_of_json(&mut self, value: &Json) -> TypeId {
        match value {
            Json::String(text) => self.string_literal(text),
            Json::Bool(value) => self.literal(Literal::Boolean(*value)),
            Json::Null => TypeId::NULL,
            _ => value
                .as_f64()
                .map_or(TypeId::NEVER, |number| self.number_literal(number)),
        }
    }

    fn tuple_of_schemas(
        &mut self,
        id: SchemaId,
        items: &[SchemaId],
        rest: Option<SchemaId>,
    ) -> Exact<TypeId> {
        let required = self.libraries.constants.required_items(id)?;

        let mut elements = Vec::new();
        for (index, &item) in items.iter().enumerate() {
            let arity = if index < required {
                ElementKind::Required
            } else {
                ElementKind::Optional
            };
            elements.push(Element::new(self.type_of_schema(item), arity));
        }
        if let Some(rest) = rest {
            elements.push(Element::new(self.type_of_schema(rest), ElementKind::Rest));
        }
        Ok(self.list(elements, Mutability::Mutable))
    }

    fn object_of_schemas(&mut self, fields: &Fields, others: OtherKeys) -> Exact<TypeId> {
        let mut object = Object::default();

        for (name, &field) in fields {
            // A field that is refused is an error only if it is emitted, since `Omit` may remove it.
            let is_optional = self.libraries.constants.is_optional(field).unwrap_or(false);
            let member = Member::required(self.type_of_schema(field), self.site);
            object.members.insert(
                Rc::clone(name),
                Member {
                    is_optional,
                    ..member
                },
            );
        }

        let value = match others {
            OtherKeys::Kept => Some(TypeId::UNKNOWN),
            OtherKeys::Checked(value) => Some(self.type_of_schema(value)),
            OtherKeys::Ignored | OtherKeys::Forbidden => None,
        };
        if let Some(value) = value {
            let key = TypeId::STRING;
            object.indexes.push(Index { key, value });
        }
        self.new_object(object)
    }
}
