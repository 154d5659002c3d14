//! Sets of JSON Schema's type names.

use serde_json::Value;

use super::Schema;
use crate::base::text::listed;

/// One bit for each type. `number` has two, since it includes `integer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1 << 0);
    pub const INTEGER: Self = Self(1 << 1);
    const FRACTION: Self = Self(1 << 2);
    pub const NUMBER: Self = Self(Self::INTEGER.0 | Self::FRACTION.0);
    pub const BOOLEAN: Self = Self(1 << 3);
    pub const ARRAY: Self = Self(1 << 4);
    pub const OBJECT: Self = Self(1 << 5);
    pub const NULL: Self = Self(1 << 6);
    pub const ALL: Self = Self((1 << 7) - 1);

    const NAMED: [(Self, &str); 7] = [
        (Self::STRING, "string"),
        (Self::NUMBER, "number"),
        (Self::INTEGER, "integer"),
        (Self::BOOLEAN, "boolean"),
        (Self::ARRAY, "array"),
        (Self::OBJECT, "object"),
        (Self::NULL, "null"),
    ];

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    /// The type that a name such as `"string"` stands for. An unknown name stands for none.
    pub fn named_by(name: &Value) -> Self {
        for (kinds, known) in Self::NAMED {
            if name == known {
                return kinds;
            }
        }
        Self::NONE
    }

    /// What a schema's `type` allows, or else its `anyOf`.
    pub fn of_schema(schema: &Schema) -> Self {
        let of_branch = |branch: &Value| branch.as_object().map_or(Self::ALL, Self::of_schema);

        match (schema.get("type"), schema.get("anyOf")) {
            (Some(Value::Array(names)), _) => Self::union(names.iter().map(Self::named_by)),
            (Some(name), _) => Self::named_by(name),
            (None, Some(Value::Array(branches))) => Self::union(branches.iter().map(of_branch)),
            (None, _) => Self::ALL,
        }
    }

    fn union(sets: impl Iterator<Item = Self>) -> Self {
        sets.fold(Self::NONE, |all, kinds| all | kinds)
    }

    /// Whether `value` has one of these types. `2.0` is an integer.
    pub fn admits(self, value: &Value) -> bool {
        let is_fraction = value.as_f64().is_some_and(|number| number.fract() != 0.0);
        self.overlaps(if is_fraction {
            Self::FRACTION
        } else {
            Self::of(value)
        })
    }

    pub const fn is_subset_of(self, other: Self) -> bool {
        self.without(other).is_empty()
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The set with `number` narrowed to `integer`.
    pub const fn as_integers(self) -> Self {
        self.without(Self::FRACTION)
    }

    /// Each kind in the set, alone.
    pub fn split(self) -> Vec<Self> {
        self.named().map(|(kinds, _)| kinds).collect()
    }

    /// The value of a `type` keyword.
    pub fn to_json(self) -> Value {
        let names: Vec<&str> = self.named().map(|(_, name)| name).collect();
        match names[..] {
            [only] => only.into(),
            _ => names.into(),
        }
    }

    /// As a message names the set: "a string or null".
    pub fn describe(self) -> String {
        match self {
            Self::ALL => "any value".to_owned(),
            Self::NONE => "no value".to_owned(),
            _ => listed(self.named().map(|(_, name)| with_article(name)), "or"),
        }
    }

    /// The types in the set. `integer` is left out where `number` covers it.
    fn named(self) -> impl Iterator<Item = (Self, &'static str)> {
        Self::NAMED.into_iter().filter(move |&(kinds, _)| {
            let is_covered = kinds == Self::INTEGER && self.overlaps(Self::FRACTION);
            kinds.is_subset_of(self) && !is_covered
        })
    }
}

fn with_article(name: &str) -> String {
    match name {
        "null" => name.to_owned(),
        "array" | "integer" | "object" => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

impl std::ops::BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
