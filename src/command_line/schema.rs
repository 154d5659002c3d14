//! An interface as JSON Schema. `x-flags` and `x-position` tell how a value goes into a command.

use serde_json::{Map, Value as Json, json};

use super::model::{Command, Count, ExclusiveGroup, Parameter, Repetition, ValueKind, ValueType};
use crate::findings::credentials;
use crate::infer::constants::json_number;

/// The property that picks a subcommand, unless the script names it.
const SUBCOMMAND: &str = "command";

/// A script with subcommands gives one alternative for each, with the options of all levels.
pub fn schema(command: &Command) -> Json {
    let mut alternatives = Vec::new();
    Object::default().expand(command, &mut alternatives);

    let mut schema = Map::new();
    schema.insert("type".to_owned(), json!("object"));
    if let Some(help) = &command.help {
        schema.insert("description".to_owned(), json!(credentials::mask(help)));
    }

    if command.children().is_empty() {
        schema.extend(alternatives.into_iter().flatten());
    } else {
        schema.insert("oneOf".to_owned(), json!(alternatives));
    }
    Json::Object(schema)
}

/// What is known of one alternative, on the way down from the script to a subcommand.
#[derive(Clone, Default)]
struct Object {
    properties: Map<String, Json>,
    required: Vec<String>,
    conditions: Vec<Json>,
    next_position: usize,
}

impl Object {
    fn expand(mut self, command: &Command, alternatives: &mut Vec<Map<String, Json>>) {
        if command.is_open {
            return alternatives.push(self.finish(true));
        }
        self.add_parameters(command);

        let Some(subcommands) = &command.subcommands else {
            return alternatives.push(self.finish(false));
        };
        for child in &subcommands.commands {
            let mut choice = json!({ "type": "string", "enum": child.names });
            if let Some(help) = &child.help {
                choice["description"] = json!(credentials::mask(help));
            }

            let mut below = self.clone();
            let name = subcommands.name.as_deref().unwrap_or(SUBCOMMAND);
            below.add_positional(name, choice, true);
            below.expand(child, alternatives);
        }
        if !subcommands.is_required {
            alternatives.push(self.finish(false));
        }
    }

    fn add_parameters(&mut self, command: &Command) {
        let mut keys = Vec::new();

        for parameter in &command.parameters {
            // `--help` is no input.
            let key = if parameter.ends_run {
                None
            } else if parameter.is_positional() {
                Some(self.add_positional(
                    &parameter.name,
                    property(parameter),
                    parameter.is_required,
                ))
            } else {
                Some(self.add(
                    &key_of_option(parameter),
                    property(parameter),
                    parameter.is_required,
                ))
            };
            keys.push(key);
        }

        for group in &command.exclusive_groups {
            self.conditions.extend(exclusion(group, command, &keys));
        }
    }

    fn add_positional(&mut self, name: &str, mut schema: Json, is_required: bool) -> String {
        schema["x-position"] = json!(self.next_position);
        self.next_position += 1;
        self.add(name, schema, is_required)
    }

    /// Returns the key, which gets a number if `name` is taken.
    fn add(&mut self, name: &str, schema: Json, is_required: bool) -> String {
        let mut key = name.to_owned();
        let mut number = 1;
        while self.properties.contains_key(&key) {
            number += 1;
            key = format!("{name}_{number}");
        }

        if is_required {
            self.required.push(key.clone());
        }
        self.properties.insert(key.clone(), schema);
        key
    }

    fn finish(self, is_open: bool) -> Map<String, Json> {
        let mut schema = Map::new();
        schema.insert("properties".to_owned(), Json::Object(self.properties));
        if !self.required.is_empty() {
            schema.insert("required".to_owned(), json!(self.required));
        }
        if !is_open {
            schema.insert("additionalProperties".to_owned(), json!(false));
        }
        if !self.conditions.is_empty() {
            schema.insert("allOf".to_owned(), json!(self.conditions));
        }
        schema
    }
}

/// A switch is named after its flag, since `--no-cache` may well store its value as `cache`.
fn key_of_option(option: &Parameter) -> String {
    let spelled = super::model::name_of_option(&option.flags);
    let is_same_word = spelled == option.name.replace('-', "_");

    if option.count == Count::Zero && !is_same_word && option.title().starts_with("--") {
        spelled
    } else {
        option.name.clone()
    }
}

/// At most one member is given, or exactly one if the group is required.
fn exclusion(group: &ExclusiveGroup, command: &Command, keys: &[Option<String>]) -> Option<Json> {
    let mut given = Vec::new();
    for &member in &group.members {
        let Some(key) = &keys[member] else {
            continue;
        };

        let mut condition = json!({ "required": [key] });
        if is_switch(&command.parameters[member]) {
            condition["properties"] = json!({ key: { "const": true } });
        }
        given.push(condition);
    }

    if given.is_empty() {
        return None;
    }
    if !group.is_required {
        given.push(json!({ "not": { "anyOf": given } }));
    }
    Some(json!({ "oneOf": given }))
}

fn is_switch(parameter: &Parameter) -> bool {
    parameter.count == Count::Zero && parameter.repetition != Repetition::Counted
}

fn property(parameter: &Parameter) -> Json {
    let mut schema = values_of(parameter);

    if let Some(help) = &parameter.help {
        schema["description"] = json!(credentials::mask(help));
    }
    if let Some(default) = parameter
        .default
        .as_ref()
        .filter(|value| can_state(value, &schema))
    {
        schema["default"] = default.clone();
    }
    if !parameter.flags.is_empty() {
        schema["x-flags"] = json!(parameter.flags);
    }
    if !parameter.negated_flags.is_empty() {
        schema["x-negated-flags"] = json!(parameter.negated_flags);
    }
    schema
}

fn values_of(parameter: &Parameter) -> Json {
    if parameter.count == Count::Zero {
        return match parameter.repetition {
            Repetition::Counted => json!({ "type": "integer", "minimum": 0 }),
            _ => json!({ "type": "boolean" }),
        };
    }

    let mut schema = single_value(&parameter.value);
    if parameter.count.is_list() {
        schema = json!({ "type": "array", "items": schema });
        if parameter.count.least() > 0 {
            schema["minItems"] = json!(parameter.count.least());
        }
        if let Count::Exactly(count) = parameter.count {
            schema["maxItems"] = json!(count);
        }
    } else if parameter.count == Count::Optional && !parameter.is_positional() {
        // `true` stands for the flag without a value.
        schema = json!({ "anyOf": [schema, { "const": true }] });
    }

    if parameter.repetition == Repetition::Collected {
        schema = json!({ "type": "array", "items": schema });
    }
    schema
}

fn single_value(value: &ValueType) -> Json {
    let mut schema = match value.kind {
        ValueKind::Text => json!({ "type": "string" }),
        ValueKind::Integer => json!({ "type": "integer" }),
        ValueKind::Number => json!({ "type": "number" }),
        ValueKind::Boolean => json!({ "type": "boolean" }),
    };

    if let Some(choices) = &value.choices {
        schema["enum"] = match value.kind {
            ValueKind::Text => json!(value.choice_words()),
            _ => json!(choices),
        };
    }
    for (keyword, bound) in [("minimum", value.minimum), ("maximum", value.maximum)] {
        if let Some(bound) = bound.and_then(json_number) {
            schema[keyword] = bound;
        }
    }
    schema
}

/// A script's default need not be a value that a command can give, and may be a credential.
fn can_state(default: &Json, schema: &Json) -> bool {
    if schema["enum"]
        .as_array()
        .is_some_and(|choices| !choices.contains(default))
    {
        return false;
    }

    match (schema["type"].as_str(), default) {
        (Some("string"), Json::String(text)) => credentials::mask(text) == text.as_str(),
        (Some("integer"), Json::Number(number)) => number.is_i64(),
        (Some("number"), Json::Number(_)) | (Some("boolean"), Json::Bool(_)) => true,
        (Some("array"), Json::Array(items)) => {
            let least = schema["minItems"].as_u64().unwrap_or(0);
            items.len() as u64 >= least
                && items.iter().all(|item| can_state(item, &schema["items"]))
        }
        _ => false,
    }
}
