//! A value that is known without running anything, with the place that each part of it came from.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_ecma_ast::BinaryOp;
use swc_ecma_utils::number::{JsNumber, ToJsString};

use crate::base::limits;
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::infer::site::{Exact, Site, past_limit};

#[derive(Clone)]
pub struct Constant<'a> {
    pub value: Value<'a>,
    pub site: Site<'a>,
}

#[derive(Clone)]
pub enum Value<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Rc<str>),
    Array(Rc<Vec<Constant<'a>>>),
    Object(Rc<Properties<'a>>),
    /// A part that is not known, which is an error only if it is used.
    Unknown(Rc<Problem>),
}

/// Each property with the place of its key.
pub type Properties<'a> = IndexMap<Rc<str>, (Site<'a>, Constant<'a>), FxBuildHasher>;

impl<'a> Value<'a> {
    /// An object whose keys are in JavaScript's order: array indexes first, ascending.
    pub fn object(mut properties: Properties<'a>) -> Self {
        let rank = |key: &str| {
            key.parse::<u32>()
                .ok()
                .filter(|index| index.to_string() == key)
                .unwrap_or(u32::MAX)
        };
        if properties.keys().any(|key| rank(key) != u32::MAX) {
            properties.sort_by_cached_key(|key, _| rank(key));
        }
        Self::Object(Rc::new(properties))
    }

    /// What `String(value)` gives for a primitive.
    pub fn text(&self) -> Option<Rc<str>> {
        Some(match self {
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Boolean(value) => value.to_string().into(),
            Self::Number(number) => number.to_js_string().into(),
            Self::String(text) => text.clone(),
            Self::Array(_) | Self::Object(_) | Self::Unknown(_) => return None,
        })
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Boolean(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            Self::Array(_) | Self::Object(_) | Self::Unknown(_) => true,
        }
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    /// Tells one array or object from another, as `===` does.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Self::Array(items) => Some(Rc::as_ptr(items).addr()),
            Self::Object(properties) => Some(Rc::as_ptr(properties).addr()),
            _ => None,
        }
    }

    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "null",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::Array(_) => "an array",
            Self::Object(_) => "an object",
            Self::Unknown(_) => "computed when the script runs",
        }
    }
}

impl<'a> Constant<'a> {
    pub fn known(self) -> Exact<Self> {
        match &self.value {
            Value::Unknown(problem) => Err(Box::new(Problem::clone(problem))),
            _ => Ok(self),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    /// A property or element, with the place of its key.
    pub fn entry(&self, key: &str) -> Option<(Site<'a>, &Self)> {
        match &self.value {
            Value::Object(properties) => properties.get(key).map(|(site, value)| (*site, value)),
            Value::Array(items) => items
                .get(swc_ecma_utils::number::parse_canonical_index(key)?)
                .map(|item| (item.site, item)),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.value {
            Value::Object(properties) => properties.values().map(|(_, value)| value).collect(),
            Value::Array(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The place of the key that `steps` lead to, or of the last one on the way.
    pub fn site_of(&self, steps: &[String]) -> Option<Site<'a>> {
        let (site, child) = self.entry(steps.first()?)?;
        Some(child.site_of(&steps[1..]).unwrap_or(site))
    }

    /// The value as `JSON.stringify` writes it, where that loses nothing.
    pub fn to_json(&self) -> Exact<serde_json::Value> {
        self.json_within(0, &mut 0)
    }

    fn json_within(&self, depth: usize, size: &mut usize) -> Exact<serde_json::Value> {
        *size += 1 + self.as_str().map_or(0, |text| text.len() / 64);
        if depth > limits::SCHEMA_DEPTH || *size > limits::SCHEMA_VALUES {
            return Err(past_limit(
                self.site,
                &format!(
                    "is part of a value with more than {} levels or {} parts",
                    limits::SCHEMA_DEPTH,
                    limits::SCHEMA_VALUES
                ),
            ));
        }
        let no_json = || {
            Box::new(
                self.site
                    .problem(
                        ProblemKind::InvalidSchema,
                        format!("{} is no JSON value.", self.site.quoted()),
                    )
                    .help("Leave it out, or give a finite number."),
            )
        };
        Ok(match &self.value {
            Value::Undefined => return Err(no_json()),
            Value::Unknown(problem) => return Err(Box::new(Problem::clone(problem))),
            Value::Null => serde_json::Value::Null,
            Value::Boolean(value) => (*value).into(),
            Value::Number(number) => json_number(*number).ok_or_else(no_json)?,
            Value::String(text) => (**text).into(),
            Value::Array(items) => items
                .iter()
                .map(|item| item.json_within(depth + 1, size))
                .collect::<Exact<_>>()?,
            Value::Object(properties) => {
                let defined = properties
                    .iter()
                    .filter(|(_, (_, property))| !matches!(property.value, Value::Undefined));
                serde_json::Value::Object(
                    defined
                        .map(|(key, (_, property))| {
                            Ok((key.to_string(), property.json_within(depth + 1, size)?))
                        })
                        .collect::<Exact<_>>()?,
                )
            }
        })
    }
}

/// What a binary operator makes of two numbers.
pub fn arithmetic<'a>(operator: BinaryOp, left: f64, right: f64) -> Option<Value<'a>> {
    let (first, second) = (JsNumber::from(left), JsNumber::from(right));
    let ordering = left.partial_cmp(&right);
    let compared =
        |holds: fn(std::cmp::Ordering) -> bool| Some(Value::Boolean(ordering.is_some_and(holds)));
    Some(Value::Number(f64::from(match operator {
        BinaryOp::Add => first + second,
        BinaryOp::Sub => first - second,
        BinaryOp::Mul => first * second,
        BinaryOp::Div => first / second,
        BinaryOp::Mod => first % second,
        BinaryOp::Exp => first.pow(second),
        BinaryOp::LShift => first << second,
        BinaryOp::RShift => first >> second,
        BinaryOp::ZeroFillRShift => first.unsigned_shr(second),
        BinaryOp::BitOr => first | second,
        BinaryOp::BitAnd => first & second,
        BinaryOp::BitXor => first ^ second,
        BinaryOp::Lt => return compared(std::cmp::Ordering::is_lt),
        BinaryOp::LtEq => return compared(std::cmp::Ordering::is_le),
        BinaryOp::Gt => return compared(std::cmp::Ordering::is_gt),
        BinaryOp::GtEq => return compared(std::cmp::Ordering::is_ge),
        BinaryOp::EqEq | BinaryOp::EqEqEq => return compared(std::cmp::Ordering::is_eq),
        BinaryOp::NotEq | BinaryOp::NotEqEq => {
            return Some(Value::Boolean(ordering != Some(std::cmp::Ordering::Equal)));
        }
        _ => return None,
    })))
}

/// A number as JavaScript prints it: whole ones have no fraction.
pub fn json_number(number: f64) -> Option<serde_json::Value> {
    number
        .is_finite()
        .then(|| serde_json::from_slice(number.to_js_string().as_bytes()).ok())?
}
