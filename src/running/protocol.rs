//! The lines of JSON that go to and from Node. `web/node/channel.ts` is the other side.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CallRequest<'a> {
    pub skill: &'a str,
    pub tool: &'a str,
    pub code: &'a str,
    /// As JSON, so that it is parsed in the tool's own realm.
    pub input: String,
    pub has_fetch_data: bool,
    pub allow_origins: &'a [String],
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FromNode {
    Ready,
    Read { path: String },
    Confirm { message: String },
    FetchData { source: String },
    Log { text: String },
    Result { result: ToolResult },
    Failed { message: String },
}

/// To `Read`, `Confirm` or `FetchData`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Value(Value),
    Error(String),
}

/// MCP's `CallToolResult`, and the artifacts that the tool wrote.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub content: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structured_content: Option<Value>,
    pub is_error: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub artifacts: Vec<Artifact>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    pub path: String,
    #[serde(rename = "type")]
    pub kind: ArtifactKind,
    pub size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Map<String, Value>>,
    /// In base64.
    #[serde(skip_serializing)]
    data: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ArtifactKind {
    Text,
    Binary,
}

impl ToolResult {
    pub fn error(message: &str) -> Self {
        Self {
            content: vec![serde_json::json!({ "type": "text", "text": message })],
            structured_content: None,
            is_error: true,
            artifacts: Vec::new(),
        }
    }

    /// Its text parts, each on a line.
    pub fn text(&self) -> String {
        let parts = self.content.iter().filter(|part| part["type"] == "text");
        let texts: Vec<&str> = parts.filter_map(|part| part["text"].as_str()).collect();
        texts.join("\n")
    }
}

impl Artifact {
    pub fn bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.data).unwrap_or_default()
    }
}
