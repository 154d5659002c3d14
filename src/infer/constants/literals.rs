//! The values of literals: primitives, templates, arrays and objects.

use std::rc::Rc;

use swc_ecma_ast::{ArrayLit, Expr, Lit, ObjectLit, Prop, PropName, PropOrSpread, Tpl};

use super::Constants;
use super::error::NotConstant;
use super::value::{Constant, Properties, Value};
use crate::infer::site::{Exact, Site};
use crate::parse::script::syntax::{key_name, string_of};
use crate::semantic::scope::ScopeId;

pub fn primitive<'a>(literal: &Lit, site: Site<'a>) -> Exact<Constant<'a>> {
    let value = match literal {
        Lit::Str(text) => Value::string(&string_of(text)),
        Lit::Num(number) => Value::Number(number.value),
        Lit::Bool(boolean) => Value::Boolean(boolean.value),
        Lit::Null(_) => Value::Null,
        Lit::Regex(_) => return Err(NotConstant::RegExp.at(site)),
        _ => return Err(NotConstant::NeedsRunning.at(site)),
    };
    Ok(value.at(site))
}

impl<'a> Constants<'a> {
    pub(super) fn template(
        &mut self,
        template: &'a Tpl,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let mut pieces = Vec::new();

        for (index, text) in template.quasis.iter().enumerate() {
            if let Some(text) = &text.cooked {
                pieces.push(Rc::from(text.to_atom_lossy().as_str()));
            }
            if let Some(substitution) = template.exprs.get(index) {
                pieces.push(self.evaluate_text(substitution, scope)?);
            }
        }
        self.concatenate(&pieces, "", site)
    }

    pub(super) fn array(
        &mut self,
        array: &'a ArrayLit,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let mut items = Vec::new();

        for element in &array.elems {
            // `[1, , 3]` has a hole.
            let Some(element) = element else {
                items.push(Value::Undefined.at(site));
                continue;
            };
            if element.spread.is_none() {
                items.push(self.evaluate_part(&element.expr, scope)?);
                continue;
            }

            let Value::Array(spread) = self.evaluate_whole(&element.expr, scope)? else {
                return Err(NotConstant::SpreadOfNonArray.at(self.site_of(&element.expr, scope)));
            };
            self.budget.spend(spread.len(), site)?;
            items.extend_from_slice(&spread);
        }
        Ok(Value::Array(Rc::new(items)).at(site))
    }

    pub(super) fn object(
        &mut self,
        object: &'a ObjectLit,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let mut properties = Properties::default();

        for entry in &object.props {
            let entry_site = Site::of(site.script, entry);
            match entry {
                PropOrSpread::Prop(property) => {
                    self.add_property(&mut properties, property, scope, entry_site)?;
                }
                PropOrSpread::Spread(spread) => {
                    let added = self.spread_properties(&spread.expr, scope, entry_site)?;
                    self.budget.spend(added.len(), site)?;
                    properties.extend(added);
                }
            }
        }
        Ok(Value::object(properties).at(site))
    }

    /// The properties that `...source` adds to an object.
    fn spread_properties(
        &mut self,
        source: &'a Expr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Properties<'a>> {
        match self.evaluate_whole(source, scope)? {
            Value::Object(properties) => Ok(Properties::clone(&properties)),
            Value::Array(_) | Value::String(_) | Value::Schema(_) | Value::Import(_) => {
                Err(NotConstant::NeedsRunning.at(site))
            }
            // `...(isStrict && { minimum: 1 })` may spread `false`.
            _ => Ok(Properties::default()),
        }
    }

    fn add_property(
        &mut self,
        properties: &mut Properties<'a>,
        property: &'a Prop,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<()> {
        let needs_running = || Constant::unknown(NotConstant::NeedsRunning.at(site), site);

        let (key, value) = match property {
            Prop::Shorthand(name) => {
                let value = Constant::or_unknown(self.identifier(name, scope, site), site);
                properties.insert(name.sym.as_str().into(), (site, value));
                return Ok(());
            }
            Prop::KeyValue(pair) => (&pair.key, self.evaluate_part(&pair.value, scope)?),
            Prop::Getter(getter) if self.reads_libraries => {
                (&getter.key, self.getter(getter, scope, site))
            }
            Prop::Getter(getter) => (&getter.key, needs_running()),
            Prop::Setter(setter) => (&setter.key, needs_running()),
            Prop::Method(method) => (&method.key, needs_running()),
            Prop::Assign(_) => return Err(NotConstant::NeedsRunning.at(site)),
        };

        let name = self.property_name(key, scope, site)?;
        properties.insert(name, (Site::of(site.script, key), value));
        Ok(())
    }

    fn property_name(
        &mut self,
        key: &'a PropName,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Rc<str>> {
        if let PropName::Computed(computed) = key {
            return self.evaluate_text(&computed.expr, scope);
        }

        match key_name(key) {
            // `{ __proto__: base }` sets the prototype instead of a property.
            Some(name) if name != "__proto__" => Ok(name.as_str().into()),
            _ => Err(NotConstant::NeedsRunning.at(site)),
        }
    }
}
