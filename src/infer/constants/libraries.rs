//! The expressions that count as constants only where a schema is built with a library: its imports and calls,
//! regular expressions, and the script's own functions.

use std::rc::Rc;

use swc_ecma_ast::{Expr, ExprOrSpread, GetterProp, Lit, NewExpr};

use super::Constants;
use super::error::NotConstant;
use super::functions::Body;
use super::value::{Constant, Properties, Value};
use crate::base::text::Span;
use crate::infer::libraries;
use crate::infer::libraries::imports::{Import, Library};
use crate::infer::libraries::model::{Kind, Node};
use crate::infer::site::{Exact, Site};
use crate::parse::script::syntax::{Callable, as_call, as_member, member_name};
use crate::semantic::program::dotted_name_parts;
use crate::semantic::scope::{ScopeId, SymbolSpace};
use crate::semantic::usage::Access;

impl<'a> Constants<'a> {
    /// The value of a dotted name, as in `typeof shapes.Money`.
    pub fn named(&mut self, steps: &[&str], scope: ScopeId, site: Site<'a>) -> Exact<Constant<'a>> {
        for length in (1..=steps.len()).rev() {
            let (name, keys) = steps.split_at(length);
            let symbol = match self.program.path(scope, name, SymbolSpace::Runtime) {
                Ok(symbol) if symbol.is_empty() => continue,
                Ok(symbol) => symbol,
                Err(unresolved) => return Err(NotConstant::UnresolvedImport(unresolved).at(site)),
            };

            let mut value = self.declared(&symbol)?;
            for key in keys {
                value = self.property(&value, key, site)?;
            }
            return Ok(value);
        }
        Err(NotConstant::Undeclared.at(site))
    }

    /// `None` for an expression that is evaluated as it is without libraries.
    pub(super) fn library_expression(
        &mut self,
        expr: &'a Expr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Option<Value<'a>>> {
        if let Some(import) = self.library_import(expr, scope, site) {
            return Ok(Some(Value::Import(Rc::new(import))));
        }
        if let Some(callable) = Callable::of(expr) {
            return Ok(Some(Value::Function(
                self.closure(Body::Function(callable), scope),
            )));
        }
        if let Some((callee, arguments)) = as_call(expr) {
            return self.library_call(callee, arguments, scope, site);
        }

        match expr {
            Expr::Lit(Lit::Regex(regex)) => Ok(Some(Value::RegExp {
                source: regex.exp.as_str().into(),
                flags: regex.flags.as_str().into(),
            })),
            Expr::New(new) if site.script.is_global_named(&new.callee, "RegExp") => {
                self.new_regex(new, scope, site).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A getter in a shape makes its schema lazy, which is how zod 4 writes recursion.
    pub(super) fn getter(
        &mut self,
        getter: &'a GetterProp,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Constant<'a> {
        let statements = Callable::Function(&getter.function).statements();
        let lazy = Kind::Lazy(self.closure(Body::Getter(statements), scope));
        Value::Schema(self.schemas.add(Node::new(lazy, Library::Zod4, site))).at(site)
    }

    pub fn call_value(
        &mut self,
        function: &Constant<'a>,
        arguments: Vec<Constant<'a>>,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        match &function.value {
            Value::Function(closure) => self.call_closure(closure, arguments, site),
            Value::Import(import) => {
                Ok(libraries::call_function(self, import, arguments, site)?.at(site))
            }
            _ => Err(NotConstant::NeedsRunning.at(site)),
        }
    }

    /// Records that a library reads all `size` parts of an array or object.
    pub fn read_whole(&mut self, container: &Value<'a>, size: usize, site: Site<'a>) -> Exact<()> {
        self.reads.record_whole(container);
        self.budget.spend(size, site)
    }

    /// The JSON of a value that a library reads at every depth.
    pub fn read_json(&mut self, constant: &Constant<'a>) -> Exact<serde_json::Value> {
        let json = constant.to_json()?;

        let mut unread = vec![constant];
        while let Some(part) = unread.pop() {
            let size = 1 + part.as_str().map_or(0, str::len) / super::BYTES_PER_UNIT;
            self.read_whole(&part.value, size, constant.site)?;
            unread.extend(part.children());
        }
        Ok(json)
    }

    fn library_import(&mut self, expr: &Expr, scope: ScopeId, site: Site<'a>) -> Option<Import> {
        let steps = dotted_name_parts(expr)?;
        if !site.script.is_top_level(Access::of(expr)?.root.ctxt) {
            return None;
        }

        let import = Import::named(&self.program, scope, &steps, SymbolSpace::Runtime)?;
        self.schemas.is_used = true;
        Some(import)
    }

    fn library_call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [ExprOrSpread],
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Option<Value<'a>>> {
        let method =
            as_member(callee).and_then(|member| Some((member, member_name(&member.prop)?)));
        let Some((member, name)) = method else {
            return self.function_call(callee, arguments, scope, site).map(Some);
        };
        if site.script.is_global_named(&member.obj, "Object") {
            return self.object_function(&name, arguments, scope, site);
        }

        let is_function = self.library_import(callee, scope, site).is_some()
            || self
                .declared_member(&member.obj, &name, scope, site)
                .is_some();
        if is_function {
            return self.function_call(callee, arguments, scope, site).map(Some);
        }

        // In a chain of calls, an error points at the one that is at fault.
        let receiver = self.evaluate(&member.obj, scope)?;
        let start = site.script.locate(&member.prop).start.min(site.span.end);
        let method_site = Site::new(site.script, Span::new(start, site.span.end));

        let value = match (&receiver.value, &*name) {
            (Value::Schema(id), _) => {
                let arguments = self.arguments(arguments, scope)?;
                libraries::call_method(self, *id, &name, arguments, method_site)?
            }
            (Value::Array(items), "map" | "filter") => {
                self.read_whole(&receiver.value, items.len(), site)?;
                let function = self.arguments(arguments, scope)?.into_iter().next();
                let function = function.ok_or_else(|| NotConstant::NeedsRunning.at(site))?;
                self.each_item(items, &name, &function.known()?, site)?
            }
            (Value::Object(_) | Value::Import(_), _) => {
                let function = self.property(&receiver, &name, site)?;
                let arguments = self.arguments(arguments, scope)?;
                self.call_value(&function, arguments, site)?.value
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn function_call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [ExprOrSpread],
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Value<'a>> {
        let function = self.evaluate(callee, scope)?;
        let arguments = self.arguments(arguments, scope)?;
        Ok(self.call_value(&function, arguments, site)?.value)
    }

    /// An argument that is no constant is an error only if it is used. An error message is not.
    fn arguments(
        &mut self,
        arguments: &'a [ExprOrSpread],
        scope: ScopeId,
    ) -> Exact<Vec<Constant<'a>>> {
        let mut values = Vec::new();
        for argument in arguments {
            let site = self.site_of(&argument.expr, scope);
            if argument.spread.is_none() {
                values.push(self.evaluate_part(&argument.expr, scope)?);
            } else if let Value::Array(items) = self.evaluate_whole(&argument.expr, scope)? {
                self.budget.spend(items.len(), site)?;
                values.extend_from_slice(&items);
            } else {
                return Err(NotConstant::SpreadOfNonArray.at(site));
            }
        }
        Ok(values)
    }

    /// `items.map(function)` or `items.filter(function)`.
    fn each_item(
        &mut self,
        items: &[Constant<'a>],
        method: &str,
        function: &Constant<'a>,
        site: Site<'a>,
    ) -> Exact<Value<'a>> {
        let mut results = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let arguments = vec![item.clone(), Value::Number(index as f64).at(site)];
            let result = self.call_value(function, arguments, site)?;

            if method == "map" {
                results.push(result);
            } else if result.value.is_truthy() {
                results.push(item.clone());
            }
        }
        Ok(Value::Array(Rc::new(results)))
    }

    /// `Object.entries` and `Object.fromEntries`.
    fn object_function(
        &mut self,
        name: &str,
        arguments: &'a [ExprOrSpread],
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Option<Value<'a>>> {
        let ("entries" | "fromEntries", [ExprOrSpread { spread: None, expr }]) = (name, arguments)
        else {
            return Ok(None);
        };

        match (name, self.evaluate_whole(expr, scope)?) {
            ("entries", Value::Object(properties)) => {
                self.budget.spend(properties.len(), site)?;
                let entries = properties.iter().map(|(key, (site, value))| {
                    let pair = vec![Value::String(key.clone()).at(*site), value.clone()];
                    Value::Array(Rc::new(pair)).at(*site)
                });
                Ok(Some(Value::Array(Rc::new(entries.collect()))))
            }
            ("fromEntries", Value::Array(entries)) => {
                self.budget.spend(entries.len(), site)?;
                let mut properties = Properties::default();
                for entry in entries.iter() {
                    let key = self.property(entry, "0", site)?.value.text();
                    let key = key.ok_or_else(|| NotConstant::NotText.at(entry.site))?;
                    properties.insert(key, (entry.site, self.property(entry, "1", site)?));
                }
                Ok(Some(Value::object(properties)))
            }
            _ => Ok(None),
        }
    }

    fn new_regex(&mut self, new: &'a NewExpr, scope: ScopeId, site: Site<'a>) -> Exact<Value<'a>> {
        let mut texts = Vec::new();
        for argument in self.arguments(new.args.as_deref().unwrap_or_default(), scope)? {
            let text = argument.known()?.value.text();
            texts.push(text.ok_or_else(|| NotConstant::NeedsRunning.at(site))?);
        }

        let mut texts = texts.into_iter();
        Ok(Value::RegExp {
            source: texts.next().unwrap_or_default(),
            flags: texts.next().unwrap_or_default(),
        })
    }
}
