//! Which files a Python expression may stand for, such as `Path(__file__).parent / "a.json"`.
//!
//! An open file and its unchanged content stand for its path too.

mod assignments;

use ruff_python_ast::{self as ast, Expr, FStringPart, InterpolatedStringElement, Operator};

use self::assignments::Assignments;
use crate::base::paths;
use crate::parse::python::PythonFile;
use crate::parse::python::syntax::{last_name, last_two_names};

/// Expressions that are looked at for one path. That ends a cycle of names too.
const MOST_STEPS: usize = 200;
const MOST_PATHS: usize = 16;
const LONGEST_PATH: usize = 1024;

pub struct PathFinder<'a> {
    /// The path of the Python file.
    own_path: &'a str,
    assignments: Assignments<'a>,
    steps: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePath {
    text: String,
    /// Whether it was built from `__file__`, and so starts at the skill's folder. Otherwise it
    /// starts at the working folder.
    pub is_anchored: bool,
}

#[derive(Default)]
pub struct PossiblePaths {
    pub paths: Vec<FilePath>,
    /// Whether the expression can be nothing else.
    pub is_complete: bool,
}

impl<'a> PathFinder<'a> {
    pub fn new(file: &'a PythonFile<'_>) -> Self {
        Self {
            own_path: file.path,
            assignments: Assignments::of(&file.body),
            steps: 0,
        }
    }

    pub fn paths_of(&mut self, expr: &'a Expr) -> PossiblePaths {
        self.steps = 0;
        let mut found = self.evaluate(expr);

        let count = found.paths.len();
        found.paths.retain(FilePath::is_relative);
        found.is_complete &= found.paths.len() == count;
        found
    }

    fn evaluate(&mut self, expr: &'a Expr) -> PossiblePaths {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return PossiblePaths::default();
        }

        match expr {
            Expr::StringLiteral(literal) => PossiblePaths::of_text(literal.value.to_str()),
            Expr::FString(string) => self.f_string(string),
            Expr::Name(name) if name.id == "__file__" => PossiblePaths::one(self.own_path, true),
            Expr::Attribute(attribute) if attribute.attr.as_str() == "parent" => {
                self.evaluate(&attribute.value).above(1)
            }
            Expr::Attribute(_) if last_two_names(expr) == Some(("os", "pardir")) => {
                PossiblePaths::of_text("..")
            }
            Expr::Name(_) | Expr::Attribute(_) => self.any_of(self.assignments.values_of(expr)),
            Expr::Subscript(subscript) => self.ancestor(subscript).unwrap_or_default(),
            Expr::BinOp(operation) => match operation.op {
                Operator::Div => self.joined([&*operation.left, &*operation.right], "/"),
                Operator::Add => self.joined([&*operation.left, &*operation.right], ""),
                _ => PossiblePaths::default(),
            },
            Expr::BoolOp(choice) => self.any_of(choice.values.iter().collect()),
            Expr::If(choice) => self.any_of(vec![&choice.body, &choice.orelse]),
            Expr::List(list) => self.any_of(list.elts.iter().collect()),
            Expr::Call(call) => self.call(call),
            _ => PossiblePaths::default(),
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall) -> PossiblePaths {
        let arguments = &call.arguments.args;
        let receiver = call.func.as_attribute_expr().map(|method| &*method.value);
        let is_plain_function =
            matches!(receiver.and_then(last_name), Some("io" | "codecs")) || receiver.is_none();

        match (last_name(&call.func).unwrap_or_default(), receiver) {
            ("Path" | "PurePath", _) => self.joined(arguments, "/"),
            ("join", Some(module)) if matches!(last_name(module), Some("path" | "osp")) => {
                self.joined(arguments, "/")
            }
            ("dirname", _) => self.joined(arguments, "/").above(1),
            ("str" | "fspath" | "abspath" | "realpath" | "normpath", _) => {
                self.joined(arguments.first(), "")
            }
            ("open", _) if is_plain_function => self.joined(arguments.first(), ""),
            (
                "open" | "read" | "read_text" | "read_bytes" | "decode" | "resolve" | "absolute"
                | "as_posix",
                Some(file),
            ) => self.evaluate(file),
            ("joinpath", Some(folder)) => self.joined([folder].into_iter().chain(arguments), "/"),
            ("with_name", Some(file)) => {
                let folder = self.evaluate(file).above(1);
                folder.followed_by(&self.joined(arguments, ""), "/")
            }
            (function, _) => self.any_of(self.assignments.results_of(function)),
        }
    }

    /// `path.parents[1]`
    fn ancestor(&mut self, subscript: &'a ast::ExprSubscript) -> Option<PossiblePaths> {
        let parents = subscript.value.as_attribute_expr()?;
        if parents.attr.as_str() != "parents" {
            return None;
        }

        let index = subscript.slice.as_number_literal_expr()?;
        let steps = usize::from(index.value.as_int()?.as_u8()?) + 1;
        Some(self.evaluate(&parents.value).above(steps))
    }

    fn f_string(&mut self, string: &'a ast::ExprFString) -> PossiblePaths {
        let [FStringPart::FString(string)] = string.value.as_slice() else {
            return PossiblePaths::default();
        };

        let mut whole = PossiblePaths::of_text("");
        for element in &string.elements {
            let part = match element {
                InterpolatedStringElement::Literal(text) => PossiblePaths::of_text(&text.value),
                InterpolatedStringElement::Interpolation(field) => self.evaluate(&field.expression),
            };
            whole = whole.followed_by(&part, "");
        }
        whole
    }

    fn joined(
        &mut self,
        parts: impl IntoIterator<Item = &'a Expr>,
        separator: &str,
    ) -> PossiblePaths {
        let mut whole = PossiblePaths::of_text("");
        for part in parts {
            whole = whole.followed_by(&self.evaluate(part), separator);
        }
        whole
    }

    fn any_of(&mut self, values: Vec<&'a Expr>) -> PossiblePaths {
        let mut all = PossiblePaths {
            paths: Vec::new(),
            is_complete: !values.is_empty(),
        };

        for value in values {
            let found = self.evaluate(value);
            all.is_complete &= found.is_complete;
            for path in found.paths {
                all.add(path);
            }
        }
        all
    }
}

impl FilePath {
    /// Without `.`, and with `..` only at its start.
    pub fn normalized(&self) -> String {
        paths::join("", &self.text)
    }

    fn is_relative(&self) -> bool {
        self.is_anchored || !(self.text.starts_with(['/', '~']) || self.text.contains(':'))
    }
}

impl PossiblePaths {
    fn one(text: &str, is_anchored: bool) -> Self {
        let mut only = Self {
            paths: Vec::new(),
            is_complete: true,
        };
        only.add(FilePath {
            text: text.to_owned(),
            is_anchored,
        });
        only
    }

    fn of_text(text: &str) -> Self {
        Self::one(text, false)
    }

    fn add(&mut self, path: FilePath) {
        if self.paths.len() == MOST_PATHS || path.text.len() > LONGEST_PATH {
            self.is_complete = false;
        } else if !self.paths.contains(&path) {
            self.paths.push(path);
        }
    }

    fn above(mut self, steps: usize) -> Self {
        for path in &mut self.paths {
            path.text = paths::join(&path.text, &"../".repeat(steps));
        }
        self
    }

    fn followed_by(&self, endings: &Self, separator: &str) -> Self {
        let mut joined = Self {
            paths: Vec::new(),
            is_complete: self.is_complete && endings.is_complete,
        };

        for start in &self.paths {
            for end in &endings.paths {
                let is_empty = start.text.is_empty() && !start.is_anchored;
                if end.is_anchored || is_empty {
                    joined.add(end.clone());
                } else {
                    joined.add(FilePath {
                        text: [&start.text, separator, &end.text].concat(),
                        is_anchored: start.is_anchored,
                    });
                }
            }
        }
        joined
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the last statement of `scripts/a.py` may stand for.
    fn paths(text: &str) -> Vec<String> {
        let file = PythonFile::parse("scripts/a.py", text);
        let last = file.body.last().unwrap().as_expr_stmt().unwrap();

        let found = PathFinder::new(&file).paths_of(&last.value);
        found.paths.iter().map(FilePath::normalized).collect()
    }

    #[test]
    fn the_usual_ways_to_name_a_bundled_file_are_followed() {
        for text in [
            "Path(__file__).resolve().parent.parent / 'assets' / 'a.json'",
            "Path(__file__).parents[1].joinpath('assets/a.json').read_text()",
            "HERE = os.path.dirname(os.path.abspath(__file__))\nopen(os.path.join(HERE, '..', 'assets', 'a.json'))",
            "ROOT = Path(__file__).parent.parent\nf'{ROOT}/assets/' + 'a.json'",
            "def folder():\n    return Path(__file__).with_name('..') / 'assets'\nfolder() / 'a.json'",
        ] {
            assert_eq!(paths(text), ["assets/a.json"], "{text}");
        }
    }

    #[test]
    fn changed_content_and_other_places_are_no_paths() {
        for text in [
            "open('a.json').read().replace('$x', '1')",
            "Path.home() / 'a.json'",
            "'/etc/a.json'",
            "a = a / 'b'\na",
        ] {
            assert_eq!(paths(text), [""; 0], "{text}");
        }
    }
}
