//! From a doc comment to the keywords of a schema.

pub mod ignored_tags;
pub mod units;
pub mod written_default;
pub mod written_pattern;

use serde_json::{Map, Value};

use self::written_default::{WrittenDefault, first_word, without_remark};
use self::written_pattern::{may_end_in_prose, written_pattern};
use super::constants::Constants;
use super::site::{Exact, Site};
use super::types::model::Facet;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::parse::jsdoc::doc::{Doc, Role, Tag};
use crate::parse::script;
use crate::parse::script::early_errors::pattern_error;
use crate::parse::script::{Grammar, Script};
use crate::schema::Kinds;
use crate::semantic::scope::Meaning;

/// The formats of JSON Schema 2020-12.
#[rustfmt::skip]
const FORMATS: &[&str] = &[
    "date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6", "uri",
    "uri-reference", "iri", "iri-reference", "uuid", "uri-template", "json-pointer", "relative-json-pointer", "regex",
];

/// What annotating a schema finds besides keywords.
#[derive(Default)]
pub struct Remarks<'a> {
    pub warnings: Vec<Problem>,
    /// Where each default was written.
    pub defaults: Vec<(Value, Site<'a>)>,
}

pub struct Annotator<'s, 'a> {
    pub constants: &'s mut Constants<'a>,
    pub remarks: &'s mut Remarks<'a>,
    pub script: &'a Script,
    /// The kinds of value that the annotated schema takes.
    pub kinds: Kinds,
    /// The name of the field that the schema is for.
    pub field: &'s str,
}

impl<'a> Annotator<'_, 'a> {
    pub fn annotate(
        &mut self,
        schema: &mut Map<String, Value>,
        doc: &Doc,
        facet: Facet,
    ) -> Exact<()> {
        if let Some(summary) = doc.summary().filter(|_| facet != Facet::Constraints) {
            schema.insert("description".to_owned(), summary.into());
        }
        if facet == Facet::Description {
            return Ok(());
        }

        self.remarks
            .warnings
            .extend(ignored_tags::in_doc(self.script, doc));
        for tag in doc.tags.iter().filter(|tag| !tag.is_of_member) {
            match (tag.role, facet) {
                (Role::Constraint, Facet::All | Facet::Constraints) => {
                    self.constrain(schema, tag, &doc.description)?
                }
                (Role::Annotation, Facet::All | Facet::Annotations) => {
                    self.describe(schema, tag, &doc.description)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn constrain(
        &mut self,
        schema: &mut Map<String, Value>,
        tag: &Tag,
        description: &str,
    ) -> Exact<()> {
        let line = tag.text.lines().next().unwrap_or_default().trim();
        let is_off = line.split_whitespace().next() == Some("false");
        let name = match tag.name.as_str() {
            // The short forms could also be about a length.
            short @ ("min" | "max")
                if !self.kinds.without(Kinds::NUMBER | Kinds::NULL).is_empty() =>
            {
                let message =
                    format!("`@{short}` is only read on a number, so it has no effect here.");
                let help = format!(
                    "Write `@{short}Length` for a string, or `@{short}Items` for an array."
                );
                self.warn(tag, message, &help);
                return Ok(());
            }
            "min" => "minimum",
            "max" => "maximum",
            "integer" if is_off => return Ok(()),
            name => name,
        };

        let value = match name {
            "integer" => Some(self.kinds.as_integers().to_json()),
            "uniqueItems" => Some((!is_off).into()),
            "pattern" => self.pattern(tag, line)?,
            "format" => self.format(tag, line)?,
            _ => self.bound(tag, line, description)?,
        };
        let Some(value) = value else { return Ok(()) };

        if !self.kinds.overlaps(constrained_kinds(name)) {
            let help = if self.kinds.overlaps(Kinds::ARRAY) {
                "To constrain the items of an array, put the tag on a type alias for them."
            } else {
                "Remove the tag, or use one for this type."
            };
            self.warn(
                tag,
                format!("`@{name}` has no effect on {}.", self.kinds.describe()),
                help,
            );
            return Ok(());
        }

        add_keyword(schema, if name == "integer" { "type" } else { name }, value);
        if let Some((least, most)) = crossed_bounds(schema, name) {
            self.warn(
                tag,
                format!("`@{least}` and `@{most}` leave no value that fits."),
                "Swap them, or correct one.",
            );
        }
        Ok(())
    }

    fn pattern(&mut self, tag: &Tag, line: &str) -> Exact<Option<Value>> {
        let word = line.split_whitespace().next().unwrap_or_default();
        let pattern = match self.named(word) {
            Some(Some(Value::String(constant))) => constant,
            Some(_) => return Err(self.invalid(tag, "a string, where it names a constant")),
            None => written_pattern(line)
                .ok_or_else(|| self.invalid(tag, "a regular expression without flags"))?,
        };
        if pattern.is_empty() {
            return Err(self.invalid(tag, "a regular expression (it is empty)"));
        }
        if let Some(error) = pattern_error(&pattern) {
            return Err(self.invalid(tag, &format!("a regular expression ({error})")));
        }

        if pattern == line && may_end_in_prose(line) {
            let message =
                "It is unclear where this pattern ends, so the schema lacks it.".to_owned();
            self.warn(tag, message, "Put the pattern in quotes.");
            return Ok(None);
        }
        Ok(Some(pattern.into()))
    }

    fn format(&mut self, tag: &Tag, line: &str) -> Exact<Option<Value>> {
        let written = without_remark(line);
        let is_quoted = written.starts_with(['"', '\'', '`', '{']);
        let mut name = written.trim_matches(['"', '\'', '`', '{', '}']);
        if name.is_empty() {
            return Err(self.invalid(tag, "the name of a format"));
        }

        // `@format email of the sender` starts with a format, and `@format ISO 8601` does not.
        if let Some((first, _)) = name.split_once(char::is_whitespace) {
            let first = first.trim_end_matches(['"', '\'', '`', '}', ',']);
            if FORMATS.contains(&first) {
                name = first;
            } else if !is_quoted {
                let message = format!(
                    "{} is not the name of a format, so the schema lacks it.",
                    quoted(name)
                );
                self.warn(
                    tag,
                    message,
                    "Write one name, such as `date-time`, and move the rest into the description.",
                );
                return Ok(None);
            }
        }
        Ok(Some(name.into()))
    }

    fn bound(&mut self, tag: &Tag, line: &str, description: &str) -> Exact<Option<Value>> {
        let name = tag.name.as_str();
        let is_count =
            name.ends_with("Length") || name.ends_with("Items") || name.ends_with("Properties");
        let (needs, fits): (&str, fn(&Value) -> bool) = match name {
            "multipleOf" => ("a number above 0", |number| number.as_f64() > Some(0.0)),
            _ if is_count => ("a whole number of 0 or more", Value::is_u64),
            _ => ("a number", Value::is_number),
        };
        let Some((number, rest)) = self.number(line).filter(|(number, _)| fits(number)) else {
            return Err(self.invalid(tag, needs));
        };

        let word = first_word(&rest);
        if word == "exclusive" && !name.starts_with("exclusive") {
            let message = format!(
                "`@{name}` includes its bound, but this one is called exclusive, so the schema lacks it."
            );
            self.warn(
                tag,
                message,
                "Write `@exclusiveMinimum` or `@exclusiveMaximum`, or the last value that fits.",
            );
            return Ok(None);
        }

        let is_rescaled = if name.ends_with("Length") {
            units::is_measure(word)
        } else if is_count {
            units::is_multiplier(word)
        } else {
            units::may_rescale(word, self.field, description)
        };
        if is_rescaled && number != 0 {
            let message = format!(
                "{} may not be what `@{name}` counts here, so the schema lacks this bound.",
                quoted(word)
            );
            self.warn(
                tag,
                message,
                "Write the number alone, in the field's own unit, as in `@maximum 5 * 1024`.",
            );
            return Ok(None);
        }
        Ok(Some(number))
    }

    fn describe(&mut self, schema: &mut Map<String, Value>, tag: &Tag, description: &str) {
        let text = tag.text.as_str();
        let site = Site {
            script: self.script,
            span: tag.span,
        };
        let (keyword, value) = match tag.name.as_str() {
            name @ ("title" | "contentEncoding" | "contentMediaType") if !text.is_empty() => {
                (name, text.into())
            }
            name @ ("deprecated" | "readOnly" | "writeOnly") => (name, (text != "false").into()),
            "default" => match self.written_default(schema, tag, description) {
                WrittenDefault::Absent => return,
                WrittenDefault::Value(value) => {
                    self.remarks.defaults.push((value.clone(), site));
                    ("default", value)
                }
                WrittenDefault::Unclear => {
                    let written = quoted(text.lines().next().unwrap_or_default());
                    let message =
                        format!("{written} is not one clear value, so the schema has no default.");
                    let help = "Write the value alone: a string in quotes, or a number in the field's own unit. \
                                Words about it go in the description.";
                    return self.remarks.warnings.push(
                        site.problem(ProblemKind::InvalidDefault, message)
                            .help(help),
                    );
                }
            },
            // An example that is code or prose is no value, even where a constant has its name.
            "example" if text.chars().all(char::is_lowercase) && self.named(text).is_some() => {
                return;
            }
            "example" if let Some(value) = self.literal(text) => {
                let earlier = schema
                    .get("examples")
                    .and_then(Value::as_array)
                    .into_iter()
                    .flatten()
                    .cloned();
                ("examples", earlier.chain([value]).collect())
            }
            "examples" if let Some(values @ Value::Array(_)) = self.literal(text) => {
                ("examples", values)
            }
            "examples"
                if let Some(values) = self.literal(&format!("[{text}]"))
                    && !text.is_empty() =>
            {
                ("examples", values)
            }
            _ => return,
        };
        schema.insert(keyword.to_owned(), value);
    }

    fn warn(&mut self, tag: &Tag, message: String, help: &str) {
        self.remarks.warnings.push(
            Site {
                script: self.script,
                span: tag.span,
            }
            .tag_warning(message, help),
        );
    }

    fn invalid(&self, tag: &Tag, needs: &str) -> Box<Problem> {
        let (name, site) = (
            &tag.name,
            Site {
                script: self.script,
                span: tag.span,
            },
        );
        let problem = site.problem(
            ProblemKind::InvalidSchema,
            format!("`@{name}` needs {needs}."),
        );
        Box::new(problem.help(format!("Write the value alone after `@{name}`.")))
    }

    /// The number or product that a line starts with, and the prose after it. Nothing may follow that could be
    /// more of a formula.
    pub fn number(&mut self, line: &str) -> Option<(Value, String)> {
        let spaced = line.replace('*', " * ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let first = words
            .first()?
            .trim_end_matches([',', ';', '.'])
            .trim_matches('`');
        let (mut product, mut rest) = (self.literal(first).filter(Value::is_number)?, &words[1..]);
        while let ["*", factor, after @ ..] = rest
            && let Some(factor) = self
                .literal(factor.trim_end_matches([',', ';', '.']))
                .and_then(|factor| factor.as_f64())
        {
            (product, rest) = (
                super::constants::value::json_number(product.as_f64()? * factor)?,
                after,
            );
        }
        let mut is_number = |word: &str| {
            self.literal(word.trim_start_matches('+'))
                .is_some_and(|value| value.is_number())
        };
        let goes_on = match *rest {
            // A dash also leads to prose, which may start with a figure.
            ["-" | "x" | "×", last] | ["*", "*", last, ..] => is_number(last),
            ["+" | "/" | "^" | "<<" | "to" | "..", next, ..] => is_number(next),
            // A factor that is no constant. `*inclusive*` has a second asterisk.
            ["*", ref others @ ..] => !others.contains(&"*"),
            [next, ..] => {
                next.starts_with(|first: char| first.is_ascii_digit())
                    || rest.len() == 1 && is_number(next)
            }
            [] => false,
        };
        if goes_on {
            None
        } else {
            Some((product, rest.join(" ")))
        }
    }

    /// A JavaScript literal, or the name of a constant of the script.
    pub fn literal(&mut self, text: &str) -> Option<Value> {
        if let Ok(value) = serde_json::from_slice(text.as_bytes()) {
            return Some(value);
        }
        if let Some(constant) = self.named(text) {
            return constant;
        }
        let parsed = script::parse(&format!("({text}\n)"), 0, Grammar::Module { jsx: false });
        plain_literal(
            &parsed.module.filter(|module| module.body.len() == 1)?.body[0]
                .as_stmt()?
                .as_expr()?
                .expr,
        )
    }

    /// If `text` names something of the script, its value, where that is a constant.
    pub fn named(&mut self, text: &str) -> Option<Option<Value>> {
        let (program, steps) = (
            self.constants.program.clone(),
            text.split('.').collect::<Vec<_>>(),
        );
        (1..=steps.len().min(4)).rev().find_map(|split| {
            let symbol = program.path(
                program.module_scope(self.script),
                &steps[..split],
                Meaning::Runtime,
            );
            let whole = self
                .constants
                .declared(&symbol.ok().filter(|symbol| !symbol.is_empty())?)
                .ok();
            Some(whole.and_then(|whole| {
                steps[split..]
                    .iter()
                    .try_fold(&whole, |value, key| Some(value.entry(key)?.1))?
                    .to_json()
                    .ok()
            }))
        })
    }
}

/// The kinds of value that a constraint restricts.
fn constrained_kinds(name: &str) -> Kinds {
    match name {
        "format" => Kinds::STRING | Kinds::NUMBER,
        "pattern" | "minLength" | "maxLength" => Kinds::STRING,
        "minItems" | "maxItems" | "uniqueItems" => Kinds::ARRAY,
        "minProperties" | "maxProperties" => Kinds::OBJECT,
        _ => Kinds::NUMBER,
    }
}

/// The pair of bounds with `keyword` in it, if the lower is above the upper.
fn crossed_bounds(
    schema: &Map<String, Value>,
    keyword: &str,
) -> Option<(&'static str, &'static str)> {
    const PAIRS: [(&str, &str); 5] = [
        ("minimum", "maximum"),
        ("exclusiveMinimum", "exclusiveMaximum"),
        ("minLength", "maxLength"),
        ("minItems", "maxItems"),
        ("minProperties", "maxProperties"),
    ];
    let (least, most) = PAIRS
        .into_iter()
        .find(|&(least, most)| keyword == least || keyword == most)?;
    let is_crossed = schema.get(least)?.as_f64()? > schema.get(most)?.as_f64()?;
    is_crossed.then_some((least, most))
}

/// Adds a keyword. Where an alias already gave it, both must hold.
pub fn add_keyword(schema: &mut Map<String, Value>, keyword: &str, value: Value) {
    let numbers = schema
        .get(keyword)
        .and_then(Value::as_f64)
        .zip(value.as_f64());
    match (keyword, numbers) {
        ("pattern" | "multipleOf", _)
            if schema.get(keyword).is_some_and(|earlier| *earlier != value) =>
        {
            let mut parts = schema
                .get("allOf")
                .and_then(Value::as_array)
                .cloned()
                .unwrap_or_default();
            let part = serde_json::json!({ keyword: value });
            if !parts.contains(&part) {
                parts.push(part);
            }
            schema.insert("allOf".to_owned(), parts.into());
        }
        (_, Some((earlier, later)))
            if keyword != "default"
                && (earlier > later) == keyword.to_lowercase().contains("min") => {}
        _ => drop(schema.insert(keyword.to_owned(), value)),
    }
}

fn plain_literal(expr: &swc_ecma_ast::Expr) -> Option<Value> {
    use swc_ecma_ast::{Expr, Lit, UnaryOp};

    use crate::parse::script::syntax::{key_name, literal_text, unwrapped};
    match unwrapped(expr) {
        Expr::Lit(Lit::Null(_)) => Some(Value::Null),
        Expr::Lit(Lit::Bool(value)) => Some(value.value.into()),
        Expr::Lit(Lit::Num(number)) => super::constants::value::json_number(number.value),
        Expr::Unary(unary) if unary.op == UnaryOp::Minus => {
            super::constants::value::json_number(-plain_literal(&unary.arg)?.as_f64()?)
        }
        Expr::Array(array) => array
            .elems
            .iter()
            .map(|element| {
                plain_literal(
                    &element
                        .as_ref()
                        .filter(|element| element.spread.is_none())?
                        .expr,
                )
            })
            .collect(),
        Expr::Object(object) => {
            let pairs = object
                .props
                .iter()
                .map(|property| property.as_prop()?.as_key_value());
            pairs
                .map(|pair| {
                    Some((
                        key_name(&pair?.key)?.to_string(),
                        plain_literal(&pair?.value)?,
                    ))
                })
                .collect::<Option<_>>()
                .map(Value::Object)
        }
        other => literal_text(other).map(|text| Value::from(&*text)),
    }
}
