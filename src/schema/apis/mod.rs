//! What the APIs of model vendors refuse in a tool, and definitions of tools that they take.

mod convert;
mod merge;
pub mod names;
pub mod refusals;
mod strict;

use serde_json::{Value, json};

use self::convert::{Converted, convert};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Anthropic,
    OpenAi,
    /// OpenAI with `strict: true`, where the model can only produce what the schema allows.
    OpenAiStrict,
    Gemini,
}

impl Api {
    /// One API for each vendor.
    pub const VENDORS: [Self; 3] = [Self::Anthropic, Self::OpenAi, Self::Gemini];

    pub fn vendor(self) -> &'static str {
        match self {
            Self::Anthropic => "Anthropic",
            Self::OpenAi | Self::OpenAiStrict => "OpenAI",
            Self::Gemini => "Gemini",
        }
    }
}

pub struct Definitions {
    /// The `tools` of a request.
    pub tools: Vec<Value>,
    pub adjustments: Vec<Adjustment>,
}

/// A difference between a tool and its definition that the caller of the API must know of.
#[derive(Debug, thiserror::Error)]
pub enum Adjustment {
    #[error("`{tool}` is called `{name}` here, since the API refuses its own name.")]
    Renamed { tool: String, name: String },
    #[error(
        "`{tool}` has `strict: false`, since strict mode cannot express a map or a value of any type."
    )]
    NotStrict { tool: String },
}

/// The definitions for `listings`, each of which has MCP's `name`, `description` and `inputSchema`.
pub fn definitions(api: Api, listings: &[Value]) -> Definitions {
    let own_names: Vec<&str> = listings
        .iter()
        .map(|listing| listing["name"].as_str().unwrap_or_default())
        .collect();
    let names = names::accepted_names(api, &own_names);

    let mut tools = Vec::new();
    let mut adjustments = Vec::new();
    for ((listing, tool), name) in listings.iter().zip(own_names).zip(names) {
        let converted = convert(api, &listing["inputSchema"]);
        let tool = tool.to_owned();
        if api == Api::OpenAiStrict && converted.has_free_form_value {
            adjustments.push(Adjustment::NotStrict { tool: tool.clone() });
        }

        tools.push(definition(api, &name, &listing["description"], converted));
        if name != tool {
            adjustments.push(Adjustment::Renamed { tool, name });
        }
    }

    if api == Api::Gemini && !tools.is_empty() {
        tools = vec![json!({ "functionDeclarations": tools })];
    }
    Definitions { tools, adjustments }
}

/// A distinct name that every vendor takes for each of `names`.
pub fn names_for_all(names: &[&str]) -> Vec<String> {
    // Anthropic takes all that OpenAI does, and Gemini only minds the first character.
    let for_gemini = names::accepted_names(Api::Gemini, names);
    let for_gemini: Vec<&str> = for_gemini.iter().map(String::as_str).collect();
    names::accepted_names(Api::OpenAi, &for_gemini)
}

/// An input schema that every vendor takes. It allows more than `exact` only where one would refuse that.
pub fn schema_for_all(exact: &Value) -> Value {
    let mut schema = super::portable(exact);
    if !refusals::refusals(&schema).is_empty() {
        for api in Api::VENDORS {
            schema = convert(api, &schema).schema.into();
        }
    }

    if schema.get("properties").is_none() {
        schema["properties"] = json!({});
    }
    schema
}

fn definition(api: Api, name: &str, description: &Value, converted: Converted) -> Value {
    let mut tool = json!({ "name": name });
    if description != "" {
        tool["description"] = description.clone();
    }

    let schema_key = match api {
        Api::Anthropic => "input_schema",
        Api::OpenAi | Api::OpenAiStrict => "parameters",
        Api::Gemini => "parametersJsonSchema",
    };
    tool[schema_key] = converted.schema.into();
    if api == Api::OpenAiStrict {
        tool["strict"] = (!converted.has_free_form_value).into();
    }

    match api {
        Api::OpenAi | Api::OpenAiStrict => json!({ "type": "function", "function": tool }),
        Api::Anthropic | Api::Gemini => tool,
    }
}
