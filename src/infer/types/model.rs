//! The one type model that TypeScript and JSDoc both evaluate to.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_ecma_utils::number::ToJsString;

use crate::infer::libraries::model::Keywords;
use crate::infer::site::Site;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::Script;

/// The id of a type, which may not be evaluated yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(super) usize);

impl TypeId {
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

/// The types behind the constants of `TypeId`, in their order.
pub(super) const BASIC_TYPES: [Type; 11] = [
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

/// The name of the opaque type `symbol`.
pub(super) const SYMBOL: &str = "symbol";
/// The name of the opaque type `bigint`.
pub(super) const BIGINT: &str = "bigint";
/// The name of the opaque type of `new () => T`. Its one type argument is the signature.
pub(super) const CONSTRUCTOR: &str = "constructor";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Any,
    Unknown,
    Never,
    /// `undefined` or `void`.
    Undefined,
    Null,
    String,
    Number,
    /// The `object` keyword.
    NonPrimitive,
    /// `'a'`, `1` or `true`, with the declaration of the enum that it is a member of, if any.
    Literal(Literal, Option<NodeId>),
    /// `` `id-${number}` ``
    Template(Rc<Template>),
    /// `string & { __brand: 'Id' }`: a primitive, and the object type that it is intersected with.
    Branded(TypeId, TypeId, Brand),
    /// A tuple or an array. `string[]` is the tuple `[...string[]]`.
    List {
        elements: Rc<[Element]>,
        mutability: Mutability,
    },
    Object(ObjectId),
    /// The members are evaluated, distinct, and not unions themselves. `boolean` is `true | false`.
    Union(Rc<[TypeId]>),
    Function {
        /// A tuple, as `Parameters<F>` gives it.
        parameters: TypeId,
        result: TypeId,
        is_generic: bool,
    },
    Date,
    /// A built-in type that JSON cannot carry, such as `Map<K, V>`: its name and type arguments.
    Opaque(&'static str, Rc<[TypeId]>),
    /// The `U` of `infer U`, while its type is being inferred.
    Placeholder(Rc<str>),
    /// A type with a doc comment, which stays with it inside other types.
    Noted(TypeId, NoteId, NotePart),
}

impl Type {
    /// Whether it has exactly one value.
    pub(super) fn is_unit(&self) -> bool {
        matches!(self, Self::Literal(..) | Self::Null | Self::Undefined)
    }

    pub(super) fn is_primitive(&self) -> bool {
        self.is_unit()
            || self.is_string_like()
            || matches!(
                self,
                Self::Number | Self::Branded(..) | Self::Opaque(BIGINT | SYMBOL, _)
            )
    }

    pub(super) fn is_string_like(&self) -> bool {
        matches!(
            self,
            Self::String | Self::Template(_) | Self::Literal(Literal::String(_), _)
        )
    }
}

/// How a primitive came to be intersected with an object type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brand {
    /// On purpose, as in `string & { __brand: 'Id' }`, which is a string when the script runs.
    Intended,
    /// As a by-product, like the `string & B` in `(string | A) & B`. Conditional types still see
    /// it, but no value has it.
    Leftover,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    String(Rc<str>),
    /// The bits of the number, since an `f64` cannot be hashed.
    Number(u64),
    Boolean(bool),
}

impl Literal {
    pub(super) fn number(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self::Number((value + 0.0).to_bits())
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// The literal as a property name or inside a template.
    pub(super) fn text(&self) -> Rc<str> {
        match self {
            Self::String(text) => text.clone(),
            Self::Number(bits) => f64::from_bits(*bits).to_js_string().into(),
            Self::Boolean(value) => value.to_string().into(),
        }
    }
}

/// A template literal type. `` `a${number}b` `` has the texts `a` and `b`, and one placeholder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    /// The text before, between and after the placeholders, so always one more than those.
    pub(super) texts: Vec<String>,
    pub(super) placeholders: Vec<TypeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mutability {
    Mutable,
    Readonly,
}

/// One element of a tuple, or one parameter of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub ty: TypeId,
    pub arity: ElementKind,
}

impl Element {
    pub(super) fn new(ty: TypeId, arity: ElementKind) -> Self {
        Self { ty, arity }
    }

    pub(super) fn is_required(&self) -> bool {
        self.arity == ElementKind::Required
    }

    pub(super) fn is_optional(&self) -> bool {
        self.arity == ElementKind::Optional
    }

    pub(super) fn is_rest(&self) -> bool {
        self.arity == ElementKind::Rest
    }

    /// Whether it takes up one position, and not any number of them.
    pub(super) fn is_fixed(&self) -> bool {
        self.is_required() || self.is_optional()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementKind {
    /// `[T]`
    Required,
    /// `[T?]`
    Optional,
    /// `[...T[]]`. The element's type is that of each item.
    Rest,
    /// `[...T]`. The element's type is the whole array or tuple that is spread.
    Variadic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(pub(super) usize);

#[derive(Clone, Default)]
pub struct Object<'a> {
    pub members: IndexMap<Rc<str>, Member<'a>, FxBuildHasher>,
    pub indexes: Vec<Index>,
    /// Whether it is an interface or a class. Unlike a type literal, those have no implicit index
    /// signature.
    pub(super) is_declared: bool,
    /// Its `keyof`, if it is a mapped type or an intersection. Those keep the keys that they were
    /// made from.
    pub(super) keys: Option<TypeId>,
    /// A member that no JSON object can have: a private one, or one with a symbol for its key.
    pub hidden: Option<Site<'a>>,
    /// Each member that both sides of an intersection have, with its two types. Reading `a` of
    /// `{ a: any } & { a: string }` gives `any`, but a value must still fit both sides.
    pub overlaps: Vec<(Rc<str>, [TypeId; 2])>,
}

impl Object<'_> {
    /// Whether it is `{}`.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.indexes.is_empty() && self.hidden.is_none()
    }

    /// The index signature that is declared for exactly this key type.
    pub(super) fn index_for(&self, key: TypeId) -> Option<&Index> {
        self.indexes.iter().find(|index| index.key == key)
    }

    pub(super) fn index_for_mut(&mut self, key: TypeId) -> Option<&mut Index> {
        self.indexes.iter_mut().find(|index| index.key == key)
    }

    pub(super) fn has_string_index(&self) -> bool {
        self.index_for(TypeId::STRING).is_some()
    }

    /// Whether it has neither a required member nor an index signature.
    pub(super) fn is_all_optional(&self) -> bool {
        self.indexes.is_empty() && self.members.values().all(|member| member.is_optional)
    }
}

/// A property or method of an object type.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    /// The type as declared, without the `undefined` that `?` adds.
    pub ty: TypeId,
    pub is_optional: bool,
    /// Whether `keyof` gives its name as a number, as for `{ 1: T }` but not for `{ '1': T }`.
    pub is_numeric: bool,
    pub note: Option<(NoteId, NotePart)>,
    pub site: Site<'a>,
}

impl<'a> Member<'a> {
    /// A required member without a doc comment.
    pub(super) fn required(ty: TypeId, site: Site<'a>) -> Self {
        Self {
            ty,
            is_optional: false,
            is_numeric: false,
            note: None,
            site,
        }
    }
}

/// An index signature, `[name: Key]: Value`.
#[derive(Clone, Copy)]
pub struct Index {
    pub key: TypeId,
    pub value: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NoteId(pub(super) usize);

/// A doc comment on a type or a member.
pub struct Note<'a> {
    pub doc: Doc,
    /// What a schema of zod or TypeBox says about the type, in place of a comment.
    pub keywords: Keywords,
    pub script: &'a Script,
}

/// Which part of a doc comment applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NotePart {
    All,
    /// Tags that restrict values, such as `@minimum`. They follow a member's type wherever it is
    /// used.
    Constraints,
    /// The description, the default and the like. They stay with the member.
    Annotations,
    /// The description alone, for a member whose type has been replaced.
    Description,
}

/// The identity of a syntax node or a script, for use as a key. Syntax trees are borrowed for the
/// whole evaluation, so a node never moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl NodeId {
    pub(super) fn of<Node>(node: &Node) -> Self {
        Self(std::ptr::from_ref(node).addr())
    }
}

/// The number that `text` spells, if JavaScript writes it that way: `1.5`, but not `1.50`.
pub(super) fn canonical_number(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    (number.to_js_string() == text).then_some(number)
}
