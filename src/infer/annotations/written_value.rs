//! A value in a tag: JSON, a JavaScript literal, or the name of a constant of the script.

use serde_json::{Map, Value};
use swc_ecma_ast::{ArrayLit, Expr, Lit, ObjectLit, UnaryOp};

use super::Annotator;
use crate::infer::constants::json_number;
use crate::parse::script::syntax::{key_name, literal_text, unwrapped};
use crate::parse::script::{self, Grammar};
use crate::semantic::program::Symbol;
use crate::semantic::scope::Meaning;

/// The most parts that the name of a declaration may have, as in `shared.Limits.Size.MAX`.
const LONGEST_DECLARED_NAME: usize = 4;

/// What a dotted name stands for in the script.
pub enum Named {
    Constant(Value),
    /// It is declared, but has no known JSON value.
    NoConstant,
    Nothing,
}

impl<'a> Annotator<'_, 'a> {
    /// The value that all of `text` spells.
    pub(super) fn value_of(&mut self, text: &str) -> Option<Value> {
        if let Ok(value) = serde_json::from_str(text) {
            return Some(value);
        }

        match self.look_up(text) {
            Named::Constant(value) => Some(value),
            Named::NoConstant => None,
            Named::Nothing => parse_literal(text),
        }
    }

    pub(super) fn is_declared(&mut self, name: &str) -> bool {
        !matches!(self.look_up(name), Named::Nothing)
    }

    /// In `shared.LIMITS.max`, the longest start that is declared is the constant. The rest are its keys.
    pub(super) fn look_up(&mut self, name: &str) -> Named {
        let parts: Vec<&str> = name.split('.').collect();
        let longest = parts.len().min(LONGEST_DECLARED_NAME);

        for length in (1..=longest).rev() {
            let (declared_name, keys) = parts.split_at(length);
            if let Some(symbol) = self.declaration(declared_name) {
                return match self.constant_at(&symbol, keys) {
                    Some(value) => Named::Constant(value),
                    None => Named::NoConstant,
                };
            }
        }
        Named::Nothing
    }

    fn declaration(&self, name: &[&str]) -> Option<Symbol<'a>> {
        let program = &self.constants.program;
        let scope = program.module_scope(self.script);

        let symbol = program.path(scope, name, Meaning::Runtime).ok()?;
        (!symbol.is_empty()).then_some(symbol)
    }

    fn constant_at(&mut self, symbol: &Symbol<'a>, keys: &[&str]) -> Option<Value> {
        let whole = self.constants.declared(symbol).ok()?;

        let mut part = &whole;
        for key in keys {
            (_, part) = part.entry(key)?;
        }
        part.to_json().ok()
    }
}

/// The value of JavaScript such as `{ a: [-1, 'b'] }`, which is no JSON but needs no evaluation.
fn parse_literal(text: &str) -> Option<Value> {
    // The line break ends a `//` comment in the text.
    let source = format!("({text}\n)");
    let module = script::parse(&source, 0, Grammar::Module { jsx: false }).module?;

    let [statement] = module.body.as_slice() else {
        return None;
    };
    literal_value(&statement.as_stmt()?.as_expr()?.expr)
}

fn literal_value(expr: &Expr) -> Option<Value> {
    match unwrapped(expr) {
        Expr::Lit(Lit::Null(_)) => Some(Value::Null),
        Expr::Lit(Lit::Bool(boolean)) => Some(Value::Bool(boolean.value)),
        Expr::Lit(Lit::Num(number)) => json_number(number.value),
        Expr::Unary(unary) if unary.op == UnaryOp::Minus => {
            let operand = literal_value(&unary.arg)?.as_f64()?;
            json_number(-operand)
        }
        Expr::Array(array) => array_value(array),
        Expr::Object(object) => object_value(object),
        other => literal_text(other).map(|text| text.as_str().into()),
    }
}

fn array_value(array: &ArrayLit) -> Option<Value> {
    let mut items = Vec::new();
    for element in &array.elems {
        let element = element.as_ref()?;
        if element.spread.is_some() {
            return None;
        }
        items.push(literal_value(&element.expr)?);
    }
    Some(Value::Array(items))
}

fn object_value(object: &ObjectLit) -> Option<Value> {
    let mut properties = Map::new();
    for entry in &object.props {
        let pair = entry.as_prop()?.as_key_value()?;
        let key = key_name(&pair.key)?.to_string();
        properties.insert(key, literal_value(&pair.value)?);
    }
    Some(Value::Object(properties))
}
