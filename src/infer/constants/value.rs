//! A value that is known without running anything, with the place that each part of it came from.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_ecma_utils::number::{ToJsString, parse_canonical_index};

use super::Closure;
use crate::infer::libraries::imports::Import;
use crate::infer::libraries::model::SchemaId;
use crate::infer::problem::Problem;
use crate::infer::site::{Exact, Site};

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

    // Only an evaluator that reads libraries gives these.
    Schema(SchemaId),
    Import(Rc<Import>),
    Function(Rc<Closure<'a>>),
    RegExp {
        source: Rc<str>,
        flags: Rc<str>,
    },
}

/// Each property with the place of its key.
pub type Properties<'a> = IndexMap<Rc<str>, (Site<'a>, Constant<'a>), FxBuildHasher>;

/// Tells one array or object from another, as `===` does. It holds while the value is alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(*const ());

impl<'a> Value<'a> {
    pub(super) fn string(text: &str) -> Self {
        Self::String(text.into())
    }

    /// An object whose keys are in JavaScript's order: array indexes first, ascending.
    pub fn object(mut properties: Properties<'a>) -> Self {
        if properties.keys().any(|key| array_index(key).is_some()) {
            // The sort is stable, so the other keys stay in the order in which they were written.
            properties.sort_by_cached_key(|key, _| array_index(key).unwrap_or(u32::MAX));
        }
        Self::Object(Rc::new(properties))
    }

    /// This value as the constant that the code at `site` gives.
    pub fn at(self, site: Site<'a>) -> Constant<'a> {
        Constant { value: self, site }
    }

    /// What `String(value)` gives for a primitive.
    pub fn text(&self) -> Option<Rc<str>> {
        Some(match self {
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Boolean(value) => value.to_string().into(),
            Self::Number(number) => number.to_js_string().into(),
            Self::String(text) => text.clone(),
            _ => return None,
        })
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Boolean(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            _ => true,
        }
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    /// `None` for a primitive.
    pub fn identity(&self) -> Option<Identity> {
        match self {
            Self::Array(items) => Some(Identity(Rc::as_ptr(items).cast())),
            Self::Object(properties) => Some(Identity(Rc::as_ptr(properties).cast())),
            _ => None,
        }
    }

    /// What kind of value it is, as a message says it.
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
            Self::Schema(_) => "a schema",
            Self::Import(_) | Self::Function(_) => "a function",
            Self::RegExp { .. } => "a regular expression",
        }
    }
}

impl<'a> Constant<'a> {
    /// A placeholder that reports `problem` if it is used.
    pub(super) fn unknown(problem: Box<Problem>, site: Site<'a>) -> Self {
        Value::Unknown(problem.into()).at(site)
    }

    pub(super) fn or_unknown(result: Exact<Self>, site: Site<'a>) -> Self {
        result.unwrap_or_else(|problem| Self::unknown(problem, site))
    }

    /// The constant itself, or the problem that a placeholder stands for.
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
            Value::Array(items) => {
                let item = items.get(parse_canonical_index(key)?)?;
                Some((item.site, item))
            }
            _ => None,
        }
    }

    /// The values of an object's properties, or the items of an array.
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
}

/// The index that a key spells. `"7"` spells one, and `"07"` and `"+7"` do not.
fn array_index(key: &str) -> Option<u32> {
    let index: u32 = key.parse().ok()?;
    (index.to_string() == key).then_some(index)
}
