//! Data files: whether a JSON, YAML or TOML file parses, and the `type` of a `package.json`.

use granit_parser::{ErrorKind, Parser};
use serde::de::IgnoredAny;

use super::SyntaxError;
use crate::base::text::{self, LineIndex, Position, Span, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    Yaml,
    Toml,
}

impl Format {
    /// The first syntax error. A file that is past the parser's limits has none.
    pub fn error_in(self, text: &str) -> Option<SyntaxError> {
        match self {
            Self::Json => json_error(text),
            Self::Yaml => yaml_error(text),
            Self::Toml => toml_error(text),
        }
    }
}

pub(super) fn json_error(text: &str) -> Option<SyntaxError> {
    let error = serde_json::from_slice::<IgnoredAny>(text.as_bytes()).err()?;
    let position = Position {
        line: error.line(),
        column: error.column(),
    };

    let offset = LineIndex::new(text, Unit::Bytes).offset(position);
    let message = format!("invalid JSON: {error}");
    Some(SyntaxError::new(Span::at(offset, 0), message))
}

/// No tree is built, so aliases cost nothing.
fn yaml_error(text: &str) -> Option<SyntaxError> {
    let error = Parser::new_from_str(text).find_map(Result::err)?;
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return None;
    }

    let offset = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
    let message = format!("invalid YAML: {}", error.info());
    Some(SyntaxError::new(Span::at(offset, 0), message))
}

fn toml_error(text: &str) -> Option<SyntaxError> {
    let error = toml::de::DeTable::parse(text).err()?;

    let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let message = format!("invalid TOML: {}", error.message());
    Some(SyntaxError::new(Span::at(offset, 0), message))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackageType {
    CommonJs,
    Module,
}

pub fn package_type(package_json: &str) -> Option<PackageType> {
    let json = text::without_bom(package_json);
    let fields: serde_json::Value = serde_json::from_slice(json.as_bytes()).ok()?;

    match fields.get("type")?.as_str()? {
        "commonjs" => Some(PackageType::CommonJs),
        "module" => Some(PackageType::Module),
        _ => None,
    }
}
