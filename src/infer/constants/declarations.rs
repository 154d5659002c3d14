//! The values of names: variables, enums and imported modules.

use std::rc::Rc;

use swc_atoms::Atom;
use swc_ecma_ast::{Ident, ObjectPatProp, Pat, TsEnumDecl, TsEnumMember, VarDeclarator};

use super::error::NotConstant;
use super::functions::Body;
use super::value::{Constant, Properties, Value};
use super::{Constants, EnumKey};
use crate::infer::site::{Exact, Site};
use crate::infer::types::declarations::enum_members;
use crate::parse::script::Script;
use crate::parse::script::syntax::{bindings, key_name};
use crate::semantic::functions::declared_function;
use crate::semantic::program::Symbol;
use crate::semantic::scope::{Declaration, Declared, ScopeId, SymbolSpace, enum_member_name};

impl<'a> Constants<'a> {
    /// The value of a declared name. Each declaration is evaluated once.
    pub fn declared(&mut self, symbol: &[Declared<'a>]) -> Exact<Constant<'a>> {
        let declared = symbol[0];
        if let Declaration::EnumMember(declaration, index) = declared.what {
            return self.enum_member(declared.scope, declaration, index);
        }

        let site = Site::new(self.program.script(declared.scope), declared.name_span);
        match self.declarations.get(&declared.identity()) {
            Some(Some(cached)) => return cached.clone().known(),
            Some(None) => return Err(NotConstant::Circular.at(site)),
            None => {}
        }
        self.declarations.insert(declared.identity(), None);

        let outer_enum = self.current_enum.take();
        let was_loading = std::mem::replace(&mut self.is_loading, true);
        let outer_locals = std::mem::take(&mut self.locals);
        let result = self.declaration(symbol, site);
        self.locals = outer_locals;
        self.current_enum = outer_enum;
        self.is_loading = was_loading;

        let cached = Constant::or_unknown(result.clone(), site);
        if let Value::Schema(id) = cached.value {
            self.schemas[id].name.get_or_insert(declared.name);
        }
        self.declarations.insert(declared.identity(), Some(cached));
        result
    }

    /// The value of the member at `index`. It may depend on those before it, so they are evaluated first.
    pub fn enum_member(
        &mut self,
        scope: ScopeId,
        declaration: &'a TsEnumDecl,
        index: usize,
    ) -> Exact<Constant<'a>> {
        let key: EnumKey = declaration;

        while self.evaluated_members(key).len() <= index {
            let member = &declaration.members[self.evaluated_members(key).len()];
            let site = Site::of(self.program.script(scope), member);

            let outer_enum = self.current_enum.replace(key);
            let value = self.next_enum_value(key, member, scope, site);
            self.current_enum = outer_enum;

            let name = enum_member_name(member).into();
            let earlier = self.evaluated_members(key).insert(name, (site, value?));
            if earlier.is_some() {
                return Err(NotConstant::DuplicateEnumMember.at(site));
            }
        }

        let (_, value) = &self.evaluated_members(key)[index];
        value.clone().known()
    }

    pub(super) fn identifier(
        &mut self,
        name: &Ident,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        if let Some(local) = self.local(name) {
            return Ok(local.clone());
        }
        if let Some(key) = self.current_enum
            && let Some((_, member)) = self.enums[&key].get(&*name.sym)
        {
            return Ok(member.clone());
        }

        let symbol = self.resolve(name, scope, site)?;
        let Some(declared) = symbol.first() else {
            return global_value(&name.sym, site);
        };

        let is_declared_later = declared.scope == scope
            && matches!(declared.what, Declaration::Variable(..))
            && declared.name_span.start > site.span.start;
        if is_declared_later && self.is_loading {
            return Err(NotConstant::UsedBeforeDeclaration.at(site));
        }
        self.declared(&symbol)
    }

    /// The declarations of `name`. A global has none, and a function's local variable is an error.
    pub(super) fn resolve(
        &self,
        name: &Ident,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Symbol<'a>> {
        let script = site.script;
        let is_in_namespace = self.program.scope(scope).owner.is_some();
        let is_local =
            !is_in_namespace && !script.is_top_level(name.ctxt) && !script.is_global(name);
        if is_local && !script.is_from_jsdoc(name) {
            return Err(NotConstant::NeedsRunning.at(site));
        }

        self.program
            .lookup(scope, &name.sym, SymbolSpace::Runtime)
            .map_err(|unresolved| NotConstant::UnresolvedImport(unresolved).at(site))
    }

    fn declaration(&mut self, symbol: &[Declared<'a>], site: Site<'a>) -> Exact<Constant<'a>> {
        let declared = symbol[0];
        match declared.what {
            Declaration::Expression(expr) => self.evaluate(expr, declared.scope),
            Declaration::Variable(variable, _) => self.variable(variable, declared, site),
            Declaration::Enum(_) => self.enum_object(symbol, site),
            Declaration::Module(script) => Ok(self.module_object(script, site)),
            Declaration::Function(_) if self.reads_libraries => {
                let function = declared_function(&self.program, symbol).function();
                let function = function.ok_or_else(|| NotConstant::FunctionOrClass.at(site))?;
                let closure = self.closure(Body::Function(function.callable), function.scope);
                Ok(Value::Function(closure).at(site))
            }
            _ => Err(NotConstant::FunctionOrClass.at(site)),
        }
    }

    /// The value of `declared`, which may be one name of a pattern, as in `const { a, b } = pair`.
    fn variable(
        &mut self,
        variable: &'a VarDeclarator,
        declared: Declared<'a>,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        if self.reads_libraries
            && let (Some(initializer), Some(others)) = (
                &variable.init,
                keys_before_rest(&variable.name, declared.name),
            )
            && let Value::Object(properties) = self.evaluate_whole(initializer, declared.scope)?
        {
            self.budget.spend(properties.len(), site)?;
            let mut rest = Properties::clone(&properties);
            rest.retain(|key, _| !others.iter().any(|other| **other == **key));
            return Ok(Value::object(rest).at(site));
        }

        let keys = keys_to_binding(&variable.name, declared.name);
        let (Some(initializer), Some(keys)) = (&variable.init, keys) else {
            return Err(NotConstant::NoInitializer.at(site));
        };

        let mut value = self.evaluate(initializer, declared.scope)?;
        for key in keys {
            value = self.property(&value, &key, site)?;
        }
        Ok(value)
    }

    /// The object that an enum is when the script runs.
    fn enum_object(&mut self, symbol: &[Declared<'a>], site: Site<'a>) -> Exact<Constant<'a>> {
        let mut properties = Properties::default();

        for (declared, declaration, index) in enum_members(symbol) {
            let member = self.enum_member(declared.scope, declaration, index)?;
            let name: Rc<str> = enum_member_name(&declaration.members[index]).into();
            properties.insert(name.clone(), (member.site, member.clone()));

            // A numeric enum also maps each number back to its name.
            if matches!(member.value, Value::Number(_))
                && let Some(number) = member.value.text()
            {
                let name = Value::String(name).at(member.site);
                properties.insert(number, (member.site, name));
            }
        }
        Ok(Value::object(properties).at(site))
    }

    /// The object that `import * as name` gives.
    fn module_object(&mut self, script: &'a Script, site: Site<'a>) -> Constant<'a> {
        let mut properties = Properties::default();

        for name in self.program.exported_values(script) {
            let export = self.program.export(script, name, SymbolSpace::Runtime);
            let value = self.declared(&export.unwrap_or_default());
            properties.insert(name.into(), (site, Constant::or_unknown(value, site)));
        }
        Value::object(properties).at(site)
    }

    fn evaluated_members(&mut self, key: EnumKey) -> &mut Properties<'a> {
        self.enums.entry(key).or_default()
    }

    /// The value of a member's initializer. Without one, members count up from 0.
    fn next_enum_value(
        &mut self,
        key: EnumKey,
        member: &'a TsEnumMember,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        if let Some(initializer) = &member.init {
            return self.evaluate_part(initializer, scope);
        }
        let Some((_, previous)) = self.evaluated_members(key).values().next_back() else {
            return Ok(Value::Number(0.0).at(site));
        };

        if let Value::Number(previous) = previous.value {
            return Ok(Value::Number(previous + 1.0).at(site));
        }
        let problem = NotConstant::EnumMemberAfterNonNumber.at(site);
        Ok(Constant::unknown(problem, site))
    }
}

fn global_value<'a>(name: &str, site: Site<'a>) -> Exact<Constant<'a>> {
    match name {
        "undefined" => Ok(Value::Undefined.at(site)),
        "Infinity" => Ok(Value::Number(f64::INFINITY).at(site)),
        _ => Err(NotConstant::Undeclared.at(site)),
    }
}

/// The keys that lead to `name` in a pattern. `None` if it has a default, or if a key is not known.
fn keys_to_binding(pattern: &Pat, name: &str) -> Option<Vec<Atom>> {
    let binding = bindings(pattern)
        .into_iter()
        .find(|binding| binding.name.sym == name && binding.default.is_none())?;

    binding.steps.into_iter().collect()
}

/// The keys that `name` lacks in `const { $schema, ...name } = object`. `None` for any other pattern.
fn keys_before_rest(pattern: &Pat, name: &str) -> Option<Vec<Atom>> {
    let (rest, others) = pattern.as_object()?.props.split_last()?;
    if rest.as_rest()?.arg.as_ident()?.sym != name {
        return None;
    }

    let keys = others.iter().map(|property| match property {
        ObjectPatProp::KeyValue(pair) => key_name(&pair.key),
        ObjectPatProp::Assign(shorthand) => Some(shorthand.key.sym.clone()),
        ObjectPatProp::Rest(_) => None,
    });
    keys.collect()
}
