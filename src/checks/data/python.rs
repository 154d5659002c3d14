//! The files that a Python script hands to `json.load` and the like.

use ruff_python_ast::Expr;
use ruff_python_ast::visitor::{self, Visitor};

use super::{Load, names_other_encoding};
use crate::parse::data::Format;
use crate::parse::python::PythonFile;
use crate::parse::python::syntax::{last_name, last_two_names};
use crate::semantic::python::file_paths::PathFinder;

pub fn loads<'a>(file: &'a PythonFile<'_>) -> Vec<Load<'a>> {
    let mut calls = ParserCalls::default();
    calls.visit_body(&file.body);
    if calls.found.is_empty() {
        return Vec::new();
    }

    let mut finder = PathFinder::new(file);
    let mut loads = Vec::new();
    for ParserCall {
        format,
        argument,
        is_given_text,
    } in calls.found
    {
        // Text that is not known in all its ways may have been changed, as by `text = strip_comments(text)`.
        let possible = finder.paths_of(argument);
        if is_given_text && !possible.is_complete {
            continue;
        }

        for found in possible.paths {
            // A bare name such as `config.json` may as well be a file of the user's.
            let path = found.normalized();
            if found.is_anchored || path.contains('/') {
                loads.push(Load {
                    script: file.path,
                    path,
                    format,
                    may_decode: calls.may_decode,
                });
            }
        }
    }
    loads
}

#[derive(Default)]
struct ParserCalls<'a> {
    found: Vec<ParserCall<'a>>,
    may_decode: bool,
}

struct ParserCall<'a> {
    format: Format,
    argument: &'a Expr,
    /// Whether it is `loads`, and not `load`.
    is_given_text: bool,
}

impl<'a> Visitor<'a> for ParserCalls<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::Call(call) = expr
            && let Some(format) = format_read_by(&call.func)
            && let Some(argument) = call.arguments.args.first()
            && call.arguments.find_keyword("strict").is_none()
        {
            self.found.push(ParserCall {
                format,
                argument,
                is_given_text: last_name(&call.func) == Some("loads"),
            });
        }
        self.may_decode |= reads_otherwise(expr);
        visitor::walk_expr(self, expr);
    }
}

/// Python's parsers work out the encoding of bytes themselves.
fn reads_otherwise(expr: &Expr) -> bool {
    match expr {
        Expr::StringLiteral(string) => {
            string.value == *"rb" || names_other_encoding(string.value.to_str())
        }
        Expr::Attribute(member) => member.attr.as_str() == "read_bytes",
        _ => false,
    }
}

fn format_read_by(function: &Expr) -> Option<Format> {
    match last_two_names(function)? {
        ("json" | "orjson", "load" | "loads") => Some(Format::Json),
        ("tomllib" | "tomli" | "toml", "load" | "loads") => Some(Format::Toml),
        ("yaml", name) if name.contains("load") => Some(Format::Yaml),
        _ => None,
    }
}
