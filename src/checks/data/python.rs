//! The files that a Python script hands to `json.load` and the like.

use ruff_python_ast::Expr;
use ruff_python_ast::visitor::{self, Visitor};

use super::Load;
use crate::parse::data::Format;
use crate::parse::python::PythonFile;
use crate::parse::python::syntax::last_two_names;
use crate::semantic::python::file_paths::PathFinder;

pub fn loads<'a>(file: &'a PythonFile<'_>) -> Vec<Load<'a>> {
    let mut calls = ParserCalls::default();
    calls.visit_body(&file.body);
    if calls.0.is_empty() {
        return Vec::new();
    }

    let mut finder = PathFinder::new(file);
    let mut loads = Vec::new();
    for (format, argument) in calls.0 {
        for found in finder.paths_of(argument).paths {
            // A bare name such as `config.json` may as well be a file of the user's.
            let path = found.normalized();
            if found.is_anchored || path.contains('/') {
                loads.push(Load {
                    script: file.path,
                    path,
                    format,
                });
            }
        }
    }
    loads
}

/// What each call is given to parse.
#[derive(Default)]
struct ParserCalls<'a>(Vec<(Format, &'a Expr)>);

impl<'a> Visitor<'a> for ParserCalls<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::Call(call) = expr
            && let Some(format) = format_read_by(&call.func)
            && let Some(source) = call.arguments.args.first()
        {
            self.0.push((format, source));
        }
        visitor::walk_expr(self, expr);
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
