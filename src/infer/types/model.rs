//! The one type model that TypeScript and JSDoc both evaluate to.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_ecma_utils::number::ToJsString;

use crate::infer::site::Site;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::Script;

/// A type, which may not be evaluated yet. Laziness lets types be recursive, and lets unused parts be unsupported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ty(pub usize);

impl Ty {
    pub const ANY: Self = Self(0);
    pub const UNKNOWN: Self = Self(1);
    pub const NEVER: Self = Self(2);
    pub const UNDEFINED: Self = Self(3);
    pub const NULL: Self = Self(4);
    pub const STRING: Self = Self(5);
    pub const NUMBER: Self = Self(6);
    pub const OBJECT: Self = Self(7);
    pub const TRUE: Self = Self(8);
    pub const FALSE: Self = Self(9);
    pub const DATE: Self = Self(10);
}

/// The types behind the constants of `Ty`, in their order.
pub const BASIC_TYPES: [Type; 11] = [
    Type::Any,
    Type::Unknown,
    Type::Never,
    Type::Undefined,
    Type::Null,
    Type::String,
    Type::Number,
    Type::NonPrimitive,
    Type::Literal(Literal::Boolean(true), None),
    Type::Literal(Literal::Boolean(false), None),
    Type::Date,
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Any,
    Unknown,
    Never,
    Undefined,
    Null,
    String,
    Number,
    /// The `object` keyword.
    NonPrimitive,
    /// With the enum that it is a member of, if any.
    Literal(Literal, Option<usize>),
    Template(Rc<Template>),
    /// A primitive, and the object type that it is intersected with.
    Branded(Ty, Ty, Brand),
    /// A tuple. An array is a tuple of one rest element.
    List {
        elements: Rc<[Element]>,
        is_readonly: bool,
    },
    Object(ObjectId),
    /// Evaluated, distinct and no unions themselves. `boolean` is `true | false`.
    Union(Rc<[Ty]>),
    Function {
        parameters: Ty,
        result: Ty,
        is_generic: bool,
    },
    Date,
    /// Something built in that JSON cannot carry, with its type arguments.
    Opaque(&'static str, Rc<[Ty]>),
    /// An `infer` declaration that has not been matched yet.
    Placeholder(Rc<str>),
    /// A type with a doc comment, which travels with it through other types.
    Noted(Ty, NoteId, Facet),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brand {
    /// `string & { __brand: 'Id' }`, which is a string when the script runs.
    Meant,
    /// What `(string | A) & B` leaves of `string`. Conditions still see it, but no value has it.
    Leftover,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    String(Rc<str>),
    /// The bits of the number.
    Number(u64),
    Boolean(bool),
}

/// `texts` has one more entry than `holes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    pub texts: Vec<String>,
    pub holes: Vec<Ty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub ty: Ty,
    pub arity: Arity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arity {
    Required,
    Optional,
    Rest,
    /// `...infer R`, whose type is the whole list.
    Variadic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(pub usize);

#[derive(Clone, Default)]
pub struct Object<'a> {
    pub members: IndexMap<Rc<str>, Member<'a>, FxBuildHasher>,
    pub indexes: Vec<Index>,
    /// An interface or class, which does not fit an index signature merely by its members.
    pub is_declared: bool,
    /// Its `keyof`, where that is not just its members' keys: a mapped type and an intersection
    /// keep the keys that they were made from.
    pub keys: Option<Ty>,
    /// A member that no JSON object can have: a private one, or one with a symbol for its key.
    pub hidden: Option<Site<'a>>,
    /// The types that the parts of an intersection give a member. `any` in one hides the others only from reading.
    pub overlaps: Vec<(Rc<str>, [Ty; 2])>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub ty: Ty,
    pub is_optional: bool,
    /// Whether `keyof` gives its key as a number.
    pub is_numeric: bool,
    pub note: Option<(NoteId, Facet)>,
    pub site: Site<'a>,
}

#[derive(Clone, Copy)]
pub struct Index {
    pub key: Ty,
    pub value: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NoteId(pub usize);

pub struct Note<'a> {
    pub doc: Doc,
    pub script: &'a Script,
}

/// Which part of a doc comment applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facet {
    All,
    /// Tags that restrict values. They follow a member's type wherever it is used.
    Constraints,
    /// The description, the default and the like. They stay with the member.
    Annotations,
    /// For a member whose type a mapped type has replaced.
    Description,
}

impl Literal {
    pub fn number(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self::Number((value + 0.0).to_bits())
    }

    /// The literal as a property key or inside a template.
    pub fn text(&self) -> Rc<str> {
        match self {
            Self::String(text) => text.clone(),
            Self::Number(bits) => f64::from_bits(*bits).to_js_string().into(),
            Self::Boolean(value) => value.to_string().into(),
        }
    }
}

impl Type {
    /// Whether it has exactly one value.
    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Literal(..) | Self::Null | Self::Undefined)
    }

    pub fn is_primitive(&self) -> bool {
        self.is_unit()
            || matches!(
                self,
                Self::String
                    | Self::Number
                    | Self::Template(_)
                    | Self::Branded(..)
                    | Self::Opaque("bigint" | "symbol", _)
            )
    }

    pub fn is_string(&self) -> bool {
        matches!(
            self,
            Self::String | Self::Template(_) | Self::Literal(Literal::String(_), _)
        )
    }
}

impl Object<'_> {
    pub fn has_string_index(&self) -> bool {
        self.indexes.iter().any(|index| index.key == Ty::STRING)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.indexes.is_empty() && self.hidden.is_none()
    }
}

/// The number that a property key spells, if it spells one the way JavaScript would.
pub fn numeric_key(key: &str) -> Option<f64> {
    key.parse::<f64>()
        .ok()
        .filter(|number| number.to_js_string() == key)
}
