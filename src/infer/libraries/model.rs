//! The one model of a schema that the calls of zod and of TypeBox both build.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::{Map, Value as Json};

use super::imports::Library;
use crate::infer::annotations::add_keyword;
use crate::infer::constants::Closure;
use crate::infer::constants::value::{Constant, Value};
use crate::infer::problem::Problem;
use crate::infer::site::Site;
use crate::schema::Kinds;

pub type Keywords = Map<String, Json>;
pub type Fields = IndexMap<Rc<str>, SchemaId, FxBuildHasher>;

/// The index of a node in `Schemas`. A recursive schema holds its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SchemaId(usize);

/// All the schemas of one evaluation.
#[derive(Default)]
pub struct Schemas<'a> {
    nodes: Vec<Node<'a>>,
    /// Whether the evaluation has met a library.
    pub is_used: bool,
    /// What the nodes that have been emitted do besides judging values.
    pub effects: Effects<'a>,
    pub warnings: Vec<Problem>,
    /// The values that `z.toJSONSchema` gave.
    pub(super) converted: Vec<Value<'a>>,
    /// Each `Type.Ref(name)` that no `Type.Cyclic` has defined yet.
    pub(super) open_references: Vec<(Rc<str>, SchemaId)>,
}

/// The first place with each effect.
#[derive(Clone, Copy, Default)]
pub struct Effects<'a> {
    /// `parse` gives a value that the input schema does not describe.
    pub conversion: Option<Site<'a>>,
    /// `z.toJSONSchema` throws when it describes the output.
    pub(super) transform: Option<Site<'a>>,
    /// `z.toJSONSchema` throws for either side.
    pub(super) unrepresentable: Option<Site<'a>>,
}

#[derive(Clone)]
pub struct Node<'a> {
    pub kind: Kind<'a>,
    /// Keywords that restrict values, such as `minimum`.
    pub constraints: Keywords,
    /// Keywords that describe them, such as `description` and `default`.
    pub annotations: Keywords,
    pub library: Library,
    pub site: Site<'a>,
    /// The constant that holds it, for `$defs`.
    pub name: Option<&'a str>,
    pub(super) rewrite: Option<Rewrite>,
    /// Whether a function of the script also judges its values.
    pub(super) is_refined: bool,
    /// Whether it is of `zod/mini`.
    pub(super) is_mini: bool,
}

/// What zod does to a value before it checks it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rewrite {
    Trim,
    /// `z.coerce`, `toLowerCase` and the like.
    Other,
}

#[derive(Clone)]
pub enum Kind<'a> {
    Any,
    Never,
    /// `z.undefined()`, which is of use in a union.
    Undefined,
    /// A string, a number, an integer or a boolean.
    Primitive(Kinds),
    /// `z.coerce.date()`
    Date,
    /// A literal or an enum: each value by its name.
    Values(Rc<IndexMap<Rc<str>, Json, FxBuildHasher>>),
    Array(SchemaId),
    Tuple(Rc<[SchemaId]>, Option<SchemaId>),
    Object(Rc<Fields>, OtherKeys),
    /// An object whose keys and values each fit a schema.
    Record(SchemaId, SchemaId),
    /// An object whose values fit a schema where their keys match a pattern.
    PatternRecord(Rc<str>, SchemaId),
    Combined(Combination, Rc<[SchemaId]>),
    Wrapped(Wrapper, SchemaId),
    /// The output of the first is the input of the second.
    Pipe(SchemaId, SchemaId),
    /// `z.lazy` or a getter, before its function has been called.
    Lazy(Rc<Closure<'a>>),
    /// Another schema: what a `Lazy` gave, or the target of a reference.
    Alias(SchemaId),
    /// `z.minLength(1)` and the like: the method that `check` applies, and its arguments.
    Check(Rc<str>, Rc<[Constant<'a>]>),
    /// An error only if it is needed, since `omit` may remove it.
    Refused(Rc<Problem>),
}

/// What an object does with the keys that are not its fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherKeys {
    Ignored,
    Kept,
    Forbidden,
    Checked(SchemaId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combination {
    AnyOf,
    OneOf,
    AllOf,
    /// That of zod 4, in which one side may have the keys that the other forbids.
    Intersection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    Optional,
    NonOptional,
    Nullable,
    /// `default`, `prefault` or `catch`. The value is among the annotations if it is a constant.
    Default,
    /// `readonly`, and the refinements of zod 3.
    Plain,
    /// The script computes the output from the input.
    Transform,
    /// The library does, as in `z.codec` and `z.stringbool`.
    Codec,
    /// The script computes the input of the inner schema.
    Preprocess,
    Not,
}

impl<'a> Node<'a> {
    pub fn new(kind: Kind<'a>, library: Library, site: Site<'a>) -> Self {
        Self {
            kind,
            constraints: Keywords::new(),
            annotations: Keywords::new(),
            library,
            site,
            name: None,
            rewrite: None,
            is_refined: false,
            is_mini: false,
        }
    }

    /// Adds a constraint to those that it has.
    pub(super) fn constrain(&mut self, keyword: &str, value: impl Into<Json>) {
        match (keyword, value.into()) {
            ("allOf", Json::Array(parts)) => {
                let all = self
                    .constraints
                    .entry("allOf")
                    .or_insert(Json::Array(Vec::new()));
                if let Json::Array(all) = all {
                    all.extend(parts);
                }
            }
            (_, value) => add_keyword(&mut self.constraints, keyword, value),
        }
    }
}

impl<'a> Schemas<'a> {
    pub fn add(&mut self, node: Node<'a>) -> SchemaId {
        self.nodes.push(node);
        SchemaId(self.nodes.len() - 1)
    }

    /// Records the effects of a node that is part of the input schema.
    pub fn record_effects(&mut self, id: SchemaId) {
        let node = &self.nodes[id.0];
        let (effects, site) = (&mut self.effects, node.site);

        let converts = match node.kind {
            Kind::Date | Kind::Wrapped(Wrapper::Transform | Wrapper::Codec, _) => true,
            Kind::Wrapped(Wrapper::Default, _) => !node.annotations.contains_key("default"),
            _ => false,
        };
        if converts {
            effects.conversion.get_or_insert(site);
        }
        if matches!(node.kind, Kind::Wrapped(Wrapper::Transform, _)) {
            effects.transform.get_or_insert(site);
        }
        if matches!(node.kind, Kind::Date | Kind::Undefined) {
            effects.unrepresentable.get_or_insert(site);
        }
    }
}

impl<'a> Index<SchemaId> for Schemas<'a> {
    type Output = Node<'a>;

    fn index(&self, id: SchemaId) -> &Node<'a> {
        &self.nodes[id.0]
    }
}

impl IndexMut<SchemaId> for Schemas<'_> {
    fn index_mut(&mut self, id: SchemaId) -> &mut Self::Output {
        &mut self.nodes[id.0]
    }
}
