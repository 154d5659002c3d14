//! Turns a constant into JSON.

use std::rc::Rc;

use serde_json::{Map, Value as Json};
use swc_ecma_utils::number::ToJsString;

use super::BYTES_PER_UNIT;
use super::error::NotConstant;
use super::value::{Constant, Properties, Value};
use crate::base::limits::{SCHEMA_DEPTH, SCHEMA_VALUES};
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::{Exact, Site, past_limit};

impl<'a> Constant<'a> {
    /// `json` as the value of the code at `site`.
    pub fn from_json(json: &Json, site: Site<'a>) -> Self {
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(boolean) => Value::Boolean(*boolean),
            Json::Number(number) => Value::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Value::string(text),
            Json::Array(items) => {
                let items = items.iter().map(|item| Self::from_json(item, site));
                Value::Array(Rc::new(items.collect()))
            }
            Json::Object(object) => {
                let properties = object.iter().map(|(key, value)| {
                    (key.as_str().into(), (site, Self::from_json(value, site)))
                });
                Value::object(properties.collect())
            }
        };
        value.at(site)
    }

    /// The value as `JSON.stringify` writes it, where that loses nothing.
    pub fn to_json(&self) -> Exact<Json> {
        Converter::default().convert(self, 0)
    }
}

/// A number as JavaScript prints it: whole ones have no fraction. `None` unless it is finite.
pub fn json_number(number: f64) -> Option<Json> {
    if !number.is_finite() {
        return None;
    }
    serde_json::from_str(&number.to_js_string()).ok()
}

/// Constants share their parts, so a small one can grow into a huge JSON value. This stops that.
#[derive(Default)]
struct Converter {
    size: usize,
}

impl Converter {
    fn convert(&mut self, constant: &Constant<'_>, depth: usize) -> Exact<Json> {
        self.count(constant, depth)?;

        match &constant.value {
            Value::Undefined => Err(no_json_value(constant.site)),
            Value::Unknown(problem) => Err(Box::new(Problem::clone(problem))),
            Value::Schema(_) => Err(schema_in_json(constant.site)),
            Value::RegExp { .. } => Err(NotConstant::RegExp.at(constant.site)),
            Value::Import(_) | Value::Function(_) => {
                Err(NotConstant::FunctionOrClass.at(constant.site))
            }
            Value::Null => Ok(Json::Null),
            Value::Boolean(boolean) => Ok(Json::Bool(*boolean)),
            Value::Number(number) => {
                json_number(*number).ok_or_else(|| no_json_value(constant.site))
            }
            Value::String(text) => Ok(Json::from(&**text)),
            Value::Array(items) => items
                .iter()
                .map(|item| self.convert(item, depth + 1))
                .collect(),
            Value::Object(properties) => self.convert_object(properties, depth),
        }
    }

    fn convert_object(&mut self, properties: &Properties<'_>, depth: usize) -> Exact<Json> {
        let mut object = Map::new();
        for (key, (_, property)) in properties {
            if !matches!(property.value, Value::Undefined) {
                object.insert(key.to_string(), self.convert(property, depth + 1)?);
            }
        }
        Ok(Json::Object(object))
    }

    fn count(&mut self, constant: &Constant<'_>, depth: usize) -> Exact<()> {
        let text_length = constant.as_str().map_or(0, str::len);
        self.size += 1 + text_length / BYTES_PER_UNIT;

        if depth > SCHEMA_DEPTH || self.size > SCHEMA_VALUES {
            let excess = format!(
                "is part of a value with more than {SCHEMA_DEPTH} levels or {SCHEMA_VALUES} parts"
            );
            return Err(past_limit(constant.site, &excess));
        }
        Ok(())
    }
}

fn schema_in_json(site: Site<'_>) -> Box<Problem> {
    site.error(
        ProblemKind::InvalidSchema,
        format!("{} is a library's schema inside plain JSON.", site.quoted()),
        "Build the whole schema with the library, as in `z.object({ … })` or `Type.Object({ … })`.",
    )
}

fn no_json_value(site: Site<'_>) -> Box<Problem> {
    site.error(
        ProblemKind::InvalidSchema,
        format!("{} is no JSON value.", site.quoted()),
        "Leave it out, or give a finite number.",
    )
}
