//! The objects of a traced script, and what becomes of one that the trace loses sight of.

use std::mem;

use serde_json::Value as Json;

use super::value::{Call, Function, Object, ObjectId, Value};
use super::{Region, Traced, Tracer};
use crate::command_line::python::libraries::Parser;

#[derive(Default)]
pub struct Heap<'a> {
    /// Each with the region that made it.
    objects: Vec<(Object<'a>, Region)>,
}

impl<'a> Heap<'a> {
    pub fn get(&self, id: ObjectId) -> &Object<'a> {
        &self.objects[id.0].0
    }

    pub fn get_mut(&mut self, id: ObjectId) -> &mut Object<'a> {
        &mut self.objects[id.0].0
    }

    pub fn object(&self, value: &Value<'a>) -> Option<&Object<'a>> {
        value.as_object().map(|id| self.get(id))
    }

    pub fn function(&self, id: ObjectId) -> Option<&Function<'a>> {
        match self.get(id) {
            Object::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn parser(&self, id: ObjectId) -> Option<&Parser> {
        match self.get(id) {
            Object::Parser(parser) => Some(parser),
            _ => None,
        }
    }

    /// What a `for` over the value gives, if that is known.
    pub fn items(&self, value: &Value<'a>) -> Option<Vec<Value<'a>>> {
        match self.object(value)? {
            Object::List(items) | Object::Enum(items) => Some(items.clone()),
            Object::Dict(entries) => Some(entries.iter().map(|(key, _)| key.clone()).collect()),
            _ => None,
        }
    }

    /// The items of a list of strings.
    pub fn texts(&self, value: &Value<'a>) -> Option<Vec<String>> {
        let items = self.items(value)?;
        items
            .iter()
            .map(|item| item.as_str().map(str::to_owned))
            .collect()
    }

    /// For a primitive, or a list of primitives.
    pub fn to_json(&self, value: &Value<'a>) -> Option<Json> {
        match self.object(value) {
            Some(Object::List(items)) => items.iter().map(primitive_to_json).collect(),
            _ => primitive_to_json(value),
        }
    }
}

fn primitive_to_json(value: &Value<'_>) -> Option<Json> {
    match value {
        Value::Bool(is_true) => Some(Json::from(*is_true)),
        Value::Int(number) => Some(Json::from(*number)),
        Value::Float(number) if number.is_finite() => Some(Json::from(*number)),
        Value::Str(text) => Some(Json::from(&**text)),
        _ => None,
    }
}

impl<'a> Tracer<'a, '_> {
    pub fn allocate(&mut self, object: Object<'a>) -> ObjectId {
        self.heap.objects.push((object, self.region()));
        ObjectId(self.heap.objects.len() - 1)
    }

    pub fn new_list(&mut self, items: Vec<Value<'a>>) -> Traced<Value<'a>> {
        self.spend(items.len())?;
        Ok(Value::Object(self.allocate(Object::List(items))))
    }

    /// Whether a change made here is sure to happen, if the object exists at all.
    pub fn can_change(&self, id: ObjectId) -> bool {
        self.heap.objects[id.0].1 == self.region()
    }

    /// The value goes where the trace cannot follow, so all that it holds may change unseen.
    pub fn lose(&mut self, value: &Value<'a>) -> Traced {
        let mut pending = vec![value.clone()];

        while let Some(value) = pending.pop() {
            self.spend(1)?;
            match value {
                Value::Argv(_) | Value::ArgvLength(_) => self.reads_command_line()?,
                Value::Method(method) => pending.push(method.0.clone()),
                Value::Object(id) | Value::ParserPart(id, _) | Value::Bound(_, id) => {
                    pending.extend(self.forget(id));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the values that the object held.
    fn forget(&mut self, id: ObjectId) -> Vec<Value<'a>> {
        let object = self.heap.get_mut(id);
        match object {
            Object::Function(_) | Object::Class(_) | Object::Enum(_) => return Vec::new(),
            Object::Parser(parser) => {
                parser.command.is_open = true;
                return Vec::new();
            }
            _ => {}
        }

        match mem::replace(object, Object::Unknown) {
            Object::List(items) => items,
            Object::Dict(entries) => entries.into_iter().map(|(_, value)| value).collect(),
            Object::Instance(instance) => instance.attributes.into_values().collect(),
            _ => Vec::new(),
        }
    }

    /// Code that cannot be seen runs, and may reach anything.
    pub(super) fn lose_everything(&mut self) -> Traced {
        self.spend(self.heap.objects.len())?;
        for index in 0..self.heap.objects.len() {
            self.forget(ObjectId(index));
        }
        Ok(())
    }

    /// The result of calling something unknown.
    pub fn lose_arguments(&mut self, call: &Call<'a>) -> Traced<Value<'a>> {
        for value in call.values() {
            self.lose(value)?;
        }
        Ok(Value::Unknown)
    }

    /// The result of an operation that is not worked out, and that changes none of its operands.
    pub(super) fn unknown_from<'v>(
        &mut self,
        operands: impl IntoIterator<Item = &'v Value<'a>>,
    ) -> Traced<Value<'a>>
    where
        'a: 'v,
    {
        for operand in operands {
            if matches!(operand, Value::Argv(_) | Value::ArgvLength(_)) {
                self.reads_command_line()?;
            }
        }
        Ok(Value::Unknown)
    }

    /// A value that is one of the two.
    pub(super) fn either(&mut self, one: Value<'a>, other: &Value<'a>) -> Traced<Value<'a>> {
        if one.is_same(other) {
            return Ok(one);
        }
        self.lose(&one)?;
        self.lose(other)?;
        Ok(Value::Unknown)
    }
}
