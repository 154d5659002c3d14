//! The few calls that count as constants: `Object.freeze`, `keys` and `values`, `join` and `trim`.

use std::rc::Rc;

use swc_ecma_ast::{Expr, ExprOrSpread};

use super::Constants;
use super::error::NotConstant;
use super::value::{Constant, Properties, Value};
use crate::infer::site::{Exact, Site};
use crate::parse::script::syntax::{as_member, as_named_member};
use crate::semantic::scope::ScopeId;

impl<'a> Constants<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [ExprOrSpread],
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let argument = match arguments {
            [] => None,
            [only] if only.spread.is_none() => Some(&*only.expr),
            _ => return Err(NotConstant::NeedsRunning.at(site)),
        };

        if let Some((owner, method)) = as_named_member(callee)
            && owner.sym == "Object"
            && site.script.is_global(owner)
        {
            return match (&*method, argument) {
                ("freeze", Some(object)) => self.evaluate(object, scope),
                ("keys", Some(object)) => self.object_keys(object, scope, site),
                ("values", Some(object)) => self.object_values(object, scope, site),
                _ => Err(NotConstant::NeedsRunning.at(site)),
            };
        }

        if let Some(method) = as_member(callee) {
            if method.prop.is_ident_with("join") {
                return self.join(&method.obj, argument, scope, site);
            }
            if method.prop.is_ident_with("trim") && argument.is_none() {
                return self.trim(&method.obj, scope, site);
            }
        }
        Err(NotConstant::NeedsRunning.at(site))
    }

    fn object_keys(
        &mut self,
        object: &'a Expr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let properties = self.all_properties(object, scope, site)?;
        let keys = properties
            .iter()
            .map(|(key, (key_site, _))| Value::String(key.clone()).at(*key_site));

        Ok(Value::Array(Rc::new(keys.collect())).at(site))
    }

    fn object_values(
        &mut self,
        object: &'a Expr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let properties = self.all_properties(object, scope, site)?;
        let values = properties.values().map(|(_, value)| value.clone());

        Ok(Value::Array(Rc::new(values.collect())).at(site))
    }

    fn all_properties(
        &mut self,
        object: &'a Expr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Rc<Properties<'a>>> {
        let Value::Object(properties) = self.evaluate_whole(object, scope)? else {
            return Err(NotConstant::NeedsRunning.at(site));
        };

        self.budget.spend(properties.len(), site)?;
        Ok(properties)
    }

    fn join(
        &mut self,
        array: &'a Expr,
        separator: Option<&'a Expr>,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let Value::Array(items) = self.evaluate_whole(array, scope)? else {
            return Err(NotConstant::NeedsRunning.at(site));
        };
        let separator = match separator {
            Some(separator) => self.evaluate_text(separator, scope)?,
            None => ",".into(),
        };

        let mut pieces = Vec::with_capacity(items.len());
        for item in items.iter() {
            if item.value.is_nullish() {
                pieces.push("".into());
            } else if let Some(text) = item.value.text() {
                pieces.push(text);
            } else {
                return Err(NotConstant::NeedsRunning.at(site));
            }
        }
        self.concatenate(&pieces, &separator, site)
    }

    fn trim(&mut self, string: &'a Expr, scope: ScopeId, site: Site<'a>) -> Exact<Constant<'a>> {
        let Value::String(text) = self.evaluate(string, scope)?.value else {
            return Err(NotConstant::NeedsRunning.at(site));
        };
        Ok(Value::string(text.trim_matches(is_javascript_space)).at(site))
    }
}

/// Unlike Rust, JavaScript counts a byte order mark as white space, and U+0085 not.
fn is_javascript_space(character: char) -> bool {
    match character {
        '\u{feff}' => true,
        '\u{85}' => false,
        _ => character.is_whitespace(),
    }
}
