//! From a doc comment to the keywords of a schema.

use serde_json::{Map, Value};

use super::constants::Constants;
use super::model::Facet;
use super::scope::Meaning;
use super::site::{Exact, Site};
use super::written_pattern::written_pattern;
use crate::diagnostic::{Finding, Severity};
use crate::json_schema::Kinds;
use crate::parse::doc::{CONSTRAINT_TAGS, Doc, Tag};
use crate::parse::early_errors::pattern_error;
use crate::parse::script::{self, Grammar, Script};
use crate::rules::Rule;

/// What annotating a schema finds besides keywords.
#[derive(Default)]
pub struct Remarks<'a> {
    pub warnings: Vec<Finding>,
    /// Where each default was written.
    pub defaults: Vec<(Value, Site<'a>)>,
}

pub struct Annotator<'s, 'a> {
    pub constants: &'s mut Constants<'a>,
    pub remarks: &'s mut Remarks<'a>,
    pub script: &'a Script,
    /// The kinds of value that the annotated schema takes.
    pub kinds: Kinds,
}

impl<'a> Annotator<'_, 'a> {
    pub fn annotate(&mut self, schema: &mut Map<String, Value>, doc: &Doc, facet: Facet) -> Exact<()> {
        if let Some(summary) = doc.summary().filter(|_| facet != Facet::Constraints) {
            schema.insert("description".to_owned(), summary.into());
        }
        for tag in &doc.tags {
            match (CONSTRAINT_TAGS.contains(&tag.name.as_str()), facet) {
                (true, Facet::All | Facet::Constraints) => self.constrain(schema, tag)?,
                (false, Facet::All | Facet::Annotations) => self.describe(schema, tag),
                _ => {}
            }
        }
        Ok(())
    }

    fn constrain(&mut self, schema: &mut Map<String, Value>, tag: &Tag) -> Exact<()> {
        let (name, site) = (tag.name.as_str(), Site { script: self.script, span: tag.span });
        let invalid = |needs: &str| {
            Box::new(
                site.finding(Rule::InvalidSchema, format!("`@{name}` needs {needs}."))
                    .help(format!("Write the value alone after `@{name}`.")),
            )
        };
        let line = tag.text.lines().next().unwrap_or_default().trim();
        let word = line.split_whitespace().next().unwrap_or_default();
        let (applies_to, value) = match name {
            "integer" => (Kinds::NUMBER, self.kinds.as_integers().to_json()),
            "pattern" => {
                let pattern = match self.named(word) {
                    Some(constant) => constant
                        .and_then(|constant| constant.as_str().map(str::to_owned))
                        .ok_or_else(|| invalid("a string, where it names a constant"))?,
                    None => written_pattern(line).ok_or_else(|| invalid("a regular expression without flags"))?,
                };
                if let Some(error) =
                    pattern_error(&pattern).or_else(|| pattern.is_empty().then(|| "it is empty".to_owned()))
                {
                    return Err(invalid(&format!("a regular expression ({error})")));
                }
                (Kinds::STRING, pattern.into())
            }
            "format" if word.is_empty() => return Err(invalid("the name of a format")),
            "format" => (Kinds::STRING | Kinds::NUMBER, word.trim_matches(['"', '\'']).into()),
            "uniqueItems" => (Kinds::ARRAY, (word != "false").into()),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                (Kinds::NUMBER, self.number(line).ok_or_else(|| invalid("a number"))?)
            }
            "multipleOf" => (
                Kinds::NUMBER,
                self.number(line)
                    .filter(|value| value.as_f64() > Some(0.0))
                    .ok_or_else(|| invalid("a number above 0"))?,
            ),
            _ => {
                let counted = if name.ends_with("Length") {
                    Kinds::STRING
                } else if name.ends_with("Items") {
                    Kinds::ARRAY
                } else {
                    Kinds::OBJECT
                };
                (
                    counted,
                    self.number(line).filter(Value::is_u64).ok_or_else(|| invalid("a whole number of 0 or more"))?,
                )
            }
        };
        if !self.kinds.overlaps(applies_to) {
            let help = "To constrain the items of an array, put the tag on a type alias for them.";
            self.remarks.warnings.push(
                site.finding(Rule::InvalidSchema, format!("`@{name}` has no effect on {}.", self.kinds.describe()))
                    .help(help)
                    .severity(Severity::Warning),
            );
        } else {
            add_keyword(schema, if name == "integer" { "type" } else { name }, value);
        }
        Ok(())
    }

    fn describe(&mut self, schema: &mut Map<String, Value>, tag: &Tag) {
        let text = tag.text.as_str();
        let (keyword, value) = match tag.name.as_str() {
            name @ ("title" | "contentEncoding" | "contentMediaType") if !text.is_empty() => (name, text.into()),
            name @ ("deprecated" | "readOnly" | "writeOnly") => (name, true.into()),
            "default" | "defaultValue" if let Some(value) = self.sample(text) => {
                self.remarks.defaults.push((value.clone(), Site { script: self.script, span: tag.span }));
                ("default", value)
            }
            // An example that is code or prose is no value.
            "example" if let Some(value) = self.literal(text) => {
                let earlier = schema.get("examples").and_then(Value::as_array).into_iter().flatten().cloned();
                ("examples", earlier.chain([value]).collect())
            }
            "examples" if let Some(values @ Value::Array(_)) = self.literal(text) => ("examples", values),
            _ => return,
        };
        schema.insert(keyword.to_owned(), value);
    }

    /// A value after `@default`. Where only text fits, it needs no quotes.
    fn sample(&mut self, text: &str) -> Option<Value> {
        let text = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(text);
        let line = text.lines().next().filter(|&line| line != "undefined")?;
        let quoted = ['"', '\''].into_iter().find_map(|quote| line.get(..line.strip_prefix(quote)?.find(quote)? + 2));
        let literal = self.literal(text).or_else(|| self.literal(line)).or_else(|| self.literal(quoted?));
        let is_text = self.kinds.overlaps(Kinds::STRING)
            && !line.contains('(')
            && literal.as_ref().is_none_or(|value| !value.is_null() && !self.kinds.overlaps(Kinds::of(value)));
        if is_text {
            Some(line.into())
        } else {
            literal
                .or_else(|| self.number(line))
                .or_else(|| self.literal(line.split_whitespace().next()?).filter(|value| !value.is_number()))
        }
    }

    /// The number or product that a line starts with. Prose may follow, but nothing that may be more of a formula.
    fn number(&mut self, line: &str) -> Option<Value> {
        let spaced = line.replace('*', " * ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let (mut product, mut rest) = (self.literal(words.first()?).filter(Value::is_number)?, &words[1..]);
        while let ["*", factor, after @ ..] = rest
            && let Some(factor) = self.literal(factor).and_then(|factor| factor.as_f64())
        {
            (product, rest) = (super::constant::json_number(product.as_f64()? * factor)?, after);
        }
        let mut is_number =
            |word: &str| self.literal(word.trim_start_matches('+')).is_some_and(|value| value.is_number());
        let goes_on = match *rest {
            // A dash also leads to prose, which may start with a figure.
            ["-" | "x" | "×", last] | ["*", "*", last, ..] => is_number(last),
            ["+" | "/" | "^" | "<<", next, ..] => is_number(next),
            [next, ..] => next.starts_with(|first: char| first.is_ascii_digit()) || rest.len() == 1 && is_number(next),
            [] => false,
        };
        (!goes_on).then_some(product)
    }

    /// A JavaScript literal, or the name of a constant of the script.
    fn literal(&mut self, text: &str) -> Option<Value> {
        if let Ok(value) = serde_json::from_slice(text.as_bytes()) {
            return Some(value);
        }
        if let Some(constant) = self.named(text) {
            return constant;
        }
        let parsed = script::parse(&format!("({text}\n)"), 0, Grammar::Module { jsx: false });
        plain_literal(&parsed.module.filter(|module| module.body.len() == 1)?.body[0].as_stmt()?.as_expr()?.expr)
    }

    /// If `text` names something of the script, its value, where that is a constant.
    fn named(&mut self, text: &str) -> Option<Option<Value>> {
        let (program, steps) = (self.constants.program.clone(), text.split('.').collect::<Vec<_>>());
        (1..=steps.len().min(4)).rev().find_map(|split| {
            let symbol = program.path(program.module_scope(self.script), &steps[..split], Meaning::Runtime);
            let whole = self.constants.declared(&symbol.ok().filter(|symbol| !symbol.is_empty())?).ok();
            Some(whole.and_then(|whole| {
                steps[split..].iter().try_fold(&whole, |value, key| Some(value.entry(key)?.1))?.to_json().ok()
            }))
        })
    }
}

/// Adds a keyword. Where an alias already gave it, both must hold.
pub fn add_keyword(schema: &mut Map<String, Value>, keyword: &str, value: Value) {
    let numbers = schema.get(keyword).and_then(Value::as_f64).zip(value.as_f64());
    match (keyword, numbers) {
        ("pattern" | "multipleOf", _) if schema.get(keyword).is_some_and(|earlier| *earlier != value) => {
            let earlier = schema.get("allOf").and_then(Value::as_array).into_iter().flatten().cloned();
            schema.insert("allOf".to_owned(), earlier.chain([serde_json::json!({ keyword: value })]).collect());
        }
        (_, Some((earlier, later)))
            if keyword != "default" && (earlier > later) == keyword.to_lowercase().contains("min") => {}
        _ => drop(schema.insert(keyword.to_owned(), value)),
    }
}

fn plain_literal(expr: &swc_ecma_ast::Expr) -> Option<Value> {
    use swc_ecma_ast::{Expr, Lit, UnaryOp};

    use crate::parse::syntax::{key_name, literal_text, unwrapped};
    match unwrapped(expr) {
        Expr::Lit(Lit::Null(_)) => Some(Value::Null),
        Expr::Lit(Lit::Bool(value)) => Some(value.value.into()),
        Expr::Lit(Lit::Num(number)) => super::constant::json_number(number.value),
        Expr::Unary(unary) if unary.op == UnaryOp::Minus => {
            super::constant::json_number(-plain_literal(&unary.arg)?.as_f64()?)
        }
        Expr::Array(array) => array
            .elems
            .iter()
            .map(|element| plain_literal(&element.as_ref().filter(|element| element.spread.is_none())?.expr))
            .collect(),
        Expr::Object(object) => {
            let pairs = object.props.iter().map(|property| property.as_prop()?.as_key_value());
            pairs
                .map(|pair| Some((key_name(&pair?.key)?.to_string(), plain_literal(&pair?.value)?)))
                .collect::<Option<_>>()
                .map(Value::Object)
        }
        other => literal_text(other).map(|text| Value::from(&*text)),
    }
}
