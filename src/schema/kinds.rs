//! Sets of JSON Schema's type names.

use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    const FRACTION: Self = Self(4);
    pub const NUMBER: Self = Self(6);
    pub const BOOLEAN: Self = Self(8);
    pub const ARRAY: Self = Self(16);
    pub const OBJECT: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ALL: Self = Self(127);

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

    pub fn named_by(name: &Value) -> Self {
        Self::NAMED
            .iter()
            .find(|(_, known)| name == known)
            .map_or(Self::NONE, |&(kinds, _)| kinds)
    }

    /// What a schema's `type` and `anyOf` allow.
    pub fn of_schema(schema: &Map<String, Value>) -> Self {
        match (schema.get("type"), schema.get("anyOf")) {
            (Some(Value::Array(names)), _) => names
                .iter()
                .fold(Self::NONE, |kinds, name| kinds | Self::named_by(name)),
            (Some(name), _) => Self::named_by(name),
            (None, Some(Value::Array(branches))) => {
                branches.iter().fold(Self::NONE, |kinds, branch| {
                    kinds | branch.as_object().map_or(Self::ALL, Self::of_schema)
                })
            }
            (None, _) => Self::ALL,
        }
    }

    pub fn holds(self, value: &Value) -> bool {
        let is_fraction = value.as_f64().is_some_and(|number| number.fract() != 0.0);
        self.overlaps(if is_fraction {
            Self::FRACTION
        } else {
            Self::of(value)
        })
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

    pub const fn as_integers(self) -> Self {
        self.without(Self::FRACTION)
    }

    /// Each kind in the set, alone.
    pub fn split(self) -> Vec<Self> {
        self.named().map(|(kinds, _)| kinds).collect()
    }

    /// The value of a `type` keyword.
    pub fn to_json(self) -> Value {
        match self
            .named()
            .map(|(_, name)| name)
            .collect::<Vec<_>>()
            .as_slice()
        {
            [only] => (*only).into(),
            names => names.into(),
        }
    }

    pub fn describe(self) -> String {
        let with_article = |(_, name): (Self, &str)| match name {
            "null" => name.to_owned(),
            _ => format!(
                "{} {name}",
                if name.starts_with(['a', 'i', 'o']) {
                    "an"
                } else {
                    "a"
                }
            ),
        };
        match self {
            Self::ALL => "any value".to_owned(),
            Self::NONE => "no value".to_owned(),
            _ => crate::base::text::listed(self.named().map(with_article), "or"),
        }
    }

    fn named(self) -> impl Iterator<Item = (Self, &'static str)> {
        Self::NAMED.into_iter().filter(move |&(kinds, _)| {
            kinds.without(self).is_empty()
                && !(kinds == Self::INTEGER && self.overlaps(Self::FRACTION))
        })
    }
}

impl std::ops::BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
