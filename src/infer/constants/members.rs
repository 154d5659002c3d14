//! The value of `object.key`.

use std::rc::Rc;

use swc_ecma_ast::{Expr, MemberExpr, MemberProp, Regex, VarDeclKind};

use super::Constants;
use super::error::NotConstant;
use super::value::{Constant, Value};
use crate::infer::libraries::imports::Import;
use crate::infer::libraries::read_property;
use crate::infer::site::{Exact, Site};
use crate::parse::script::Script;
use crate::parse::script::syntax::unwrapped;
use crate::semantic::program::{Symbol, dotted_name_parts};
use crate::semantic::scope::{Declaration, ScopeId, SymbolSpace};
use crate::semantic::usage::Access;

/// An object that lacks one of these keys inherits it, so reading it does not give `undefined`.
const PROTOTYPE_KEYS: [&str; 5] = [
    "constructor",
    "toString",
    "valueOf",
    "hasOwnProperty",
    "__proto__",
];

impl<'a> Constants<'a> {
    pub(super) fn member(
        &mut self,
        member: &'a MemberExpr,
        chaining: Chaining,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let key: Rc<str> = match &member.prop {
            MemberProp::Ident(name) => name.sym.as_str().into(),
            MemberProp::Computed(key) => self.evaluate_text(&key.expr, scope)?,
            MemberProp::PrivateName(_) => return Err(NotConstant::NeedsRunning.at(site)),
        };

        if let Some(number) = built_in_number(site.script, &member.obj, &key) {
            return Ok(Value::Number(number).at(site));
        }
        if &*key == "source"
            && let Some(regex) = self.regex(&member.obj, scope, site)
        {
            return Ok(Value::string(&regex.exp).at(site));
        }
        if let Some(symbol) = self.declared_member(&member.obj, &key, scope, site) {
            return self.declared(&symbol);
        }

        let object = self.evaluate(&member.obj, scope)?;
        if chaining == Chaining::Optional && object.value.is_nullish() {
            return Ok(Value::Undefined.at(site));
        }
        self.property(&object, &key, site)
    }

    /// Reads `key` of an evaluated object, array or string.
    pub fn property(
        &mut self,
        object: &Constant<'a>,
        key: &str,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        match &object.value {
            Value::Schema(id) => return Ok(read_property(self, *id, key, site)?.at(site)),
            Value::Import(import) => {
                let member = Import::clone(import).member(key);
                return Ok(Value::Import(Rc::new(member)).at(site));
            }
            Value::Object(_) => self.reads.record_key(&object.value, key),
            // A change anywhere in an array may move its items or alter its length.
            _ => self.reads.record_whole(&object.value),
        }
        if let Some((_, found)) = object.entry(key) {
            return found.clone().known();
        }

        let value = match (&object.value, key) {
            (Value::Array(items), "length") => Value::Number(items.len() as f64),
            (Value::String(text), "length") => Value::Number(text.encode_utf16().count() as f64),
            (Value::Object(_), key) if !PROTOTYPE_KEYS.contains(&key) => Value::Undefined,
            _ => return Err(NotConstant::NeedsRunning.at(site)),
        };
        Ok(value.at(site))
    }

    /// The member of a namespace, an enum or a module. It can be evaluated without the other members.
    pub(super) fn declared_member(
        &self,
        owner: &Expr,
        key: &str,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Option<Symbol<'a>> {
        let mut steps = dotted_name_parts(owner)?;
        steps.push(key);

        // A local variable may hide the declaration of the same name.
        let root = Access::of(owner)?.root;
        self.resolve(&root, scope, site).ok()?;

        let symbol = self
            .program
            .path(scope, &steps, SymbolSpace::Runtime)
            .ok()?;
        (!symbol.is_empty()).then_some(symbol)
    }

    /// A regular expression literal, or a `const` that holds one.
    fn regex(&self, expr: &'a Expr, scope: ScopeId, site: Site<'a>) -> Option<&'a Regex> {
        let Expr::Ident(name) = unwrapped(expr) else {
            return as_regex(expr);
        };

        let symbol = self.resolve(name, scope, site).ok()?;
        match symbol.first()?.what {
            Declaration::Variable(variable, VarDeclKind::Const) if variable.name.is_ident() => {
                as_regex(variable.init.as_deref()?)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chaining {
    /// `object.key`
    Plain,
    /// `object?.key`
    Optional,
}

impl Chaining {
    pub fn of(expr: &Expr) -> Self {
        if expr.is_opt_chain() {
            Self::Optional
        } else {
            Self::Plain
        }
    }
}

fn as_regex(expr: &Expr) -> Option<&Regex> {
    unwrapped(expr).as_lit()?.as_regex()
}

/// The constants of `Number` and `Math` that schemas use as bounds.
fn built_in_number(script: &Script, owner: &Expr, key: &str) -> Option<f64> {
    const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

    let owner = unwrapped(owner).as_ident()?;
    if !script.is_global(owner) {
        return None;
    }

    match (&*owner.sym, key) {
        ("Number", "MAX_SAFE_INTEGER") => Some(MAX_SAFE_INTEGER),
        ("Number", "MIN_SAFE_INTEGER") => Some(-MAX_SAFE_INTEGER),
        ("Number", "MAX_VALUE") => Some(f64::MAX),
        ("Math", "PI") => Some(std::f64::consts::PI),
        _ => None,
    }
}
