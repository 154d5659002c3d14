//! Traces imports. A file of the skill is traced once, and any other module is only a name.

use std::mem;

use ruff_python_ast as ast;

use super::value::Value;
use super::{Traced, Tracer};
use crate::base::paths;
use crate::semantic::python::resolve::{Location, Resolution};

/// Modules that have the same interface as another.
const ALIASES: [(&str, &str); 2] = [("rich_click", "click"), ("typing_extensions", "typing")];

impl<'a> Tracer<'a, '_> {
    pub(super) fn import(&mut self, import: &'a ast::StmtImport) -> Traced {
        for alias in &import.names {
            let module = self.load(0, &alias.name)?;

            match &alias.asname {
                Some(name) => self.bind(name, module)?,
                None => {
                    let top_name = alias.name.split('.').next().unwrap_or_default();
                    let package = self.load(0, top_name)?;
                    self.bind(top_name, package)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn import_from(&mut self, import: &'a ast::StmtImportFrom) -> Traced {
        let level = import.level as usize;
        let dotted = import.module.as_deref().unwrap_or_default();
        let module = self.load(level, dotted)?;

        for alias in &import.names {
            if alias.name.as_str() == "*" {
                self.import_all(&module)?;
                continue;
            }

            let mut member = self.attribute(&module, &alias.name)?;
            if matches!(member, Value::Unknown) {
                member = self.load(level, &format!("{dotted}.{}", alias.name))?;
            }
            self.bind(alias.asname.as_ref().unwrap_or(&alias.name), member)?;
        }
        Ok(())
    }

    fn import_all(&mut self, module: &Value<'a>) -> Traced {
        let Value::Module(scope) = module else {
            return Ok(());
        };

        for (name, value) in self.scopes.variables(*scope).clone() {
            self.spend(1)?;
            if !name.starts_with('_') {
                self.bind(name, value)?;
            }
        }
        Ok(())
    }

    fn load(&mut self, level: usize, dotted: &str) -> Traced<Value<'a>> {
        let importer = self.scopes.path_of(self.scope);

        match self
            .search_path
            .resolve(self.modules.tree, importer, level, dotted)
        {
            Resolution::Found(chain) => {
                let mut module = Value::Unknown;
                for location in &chain {
                    module = self.load_file(location)?;
                }
                Ok(module)
            }
            Resolution::NotInSkill => {
                let alias = ALIASES.iter().find(|(alias, _)| *alias == dotted);
                Ok(Value::External(
                    alias.map_or(dotted, |(_, name)| name).into(),
                ))
            }
            Resolution::MissingSubmodule | Resolution::Outside => Ok(Value::Unknown),
        }
    }

    fn load_file(&mut self, location: &Location) -> Traced<Value<'a>> {
        let path = location.source_file();
        let Some(module) = path.and_then(|path| self.modules.get(&path)) else {
            return Ok(Value::Unknown);
        };
        if let Some(&scope) = self.loaded.get(module.path()) {
            return Ok(Value::Module(scope));
        }

        let name = paths::stem(module.path());
        let scope = self.scopes.add_module(module.path(), name, self.region());
        self.loaded.insert(module.path(), scope);
        self.search_path.extend(module.added_search_path());

        let frame = mem::take(&mut self.frame);
        let result = self.in_scope(scope, |tracer| tracer.block(&module.file.body));
        self.frame = frame;

        result.map(|()| Value::Module(scope))
    }
}
