//! Turns the imports and exports of a script into plain code that can stand in a function.
//!
//! `import { add } from './add.js'; export const three = add(1, 2);` becomes
//! `const add = $link0["add"]; const three = add(1, 2);`, with `three` noted as an export.

mod exports;
mod expressions;
mod imports;

use std::fmt::Display;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use swc_atoms::Atom;
use swc_common::DUMMY_SP;
use swc_ecma_ast::{Id, Ident, Module, ModuleDecl, ModuleItem, Stmt};
use swc_ecma_visit::VisitMutWith;

use self::imports::ImportBinding;
use super::generator::{Generator, ScriptBody};
use super::{packages, transpile};
use crate::base::text::Span;
use crate::parse::script::Script;
use crate::semantic::program::Program;
use crate::tree::imported::is_in_package;

/// Whether the static imports of a script lead into a cycle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cycles {
    /// All its imports have run before any of its own code does.
    Absent,
    Possible,
}

/// The modules that a script refers to.
#[derive(Default)]
pub struct Dependencies<'a> {
    /// The scripts of the skill that it imports in any way. Its code calls the first `$link0`.
    pub scripts: Vec<&'a Script>,
    /// Those that run before it, in order.
    pub static_imports: Vec<&'a Script>,
    /// An `import` statement for each module that is no file of the skill, such as a `data:` URL.
    pub external_imports: Vec<String>,
}

pub fn rewrite<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    cycles: Cycles,
) -> (Generator, Dependencies<'a>) {
    let mut rewriter = Rewriter::new(program, script, cycles);
    let code = transpile::to_javascript(program, script, |module| rewriter.rewrite_module(module));

    let body = ScriptBody {
        code,
        ..rewriter.body
    };
    (Generator::Script(body), rewriter.dependencies)
}

struct Rewriter<'p, 'a> {
    program: &'p Program<'a>,
    script: &'a Script,
    cycles: Cycles,
    /// The specifier of each `import()`, by the span of its argument.
    dynamic_specifiers: FxHashMap<Span, Atom>,

    body: ScriptBody,
    dependencies: Dependencies<'a>,
    /// The index in `dependencies.scripts` of each path.
    dependency_indices: FxHashMap<&'a str, usize>,
    /// The imported names whose uses must be rewritten.
    bindings: FxHashMap<Id, ImportBinding>,
    /// Each export that is a name of this script, with that name. It may be an imported one.
    local_exports: Vec<(String, Ident)>,
}

impl<'p, 'a> Rewriter<'p, 'a> {
    fn new(program: &'p Program<'a>, script: &'a Script, cycles: Cycles) -> Self {
        let usage = script.usage();
        let dynamic_specifiers = usage
            .loads
            .iter()
            .map(|load| (load.span, load.specifier.clone()))
            .collect();

        Self {
            program,
            script,
            cycles,
            dynamic_specifiers,
            body: ScriptBody {
                prefix: unused_prefix(&script.text),
                has_top_level_await: usage.has_top_level_await,
                ..ScriptBody::default()
            },
            dependencies: Dependencies::default(),
            dependency_indices: FxHashMap::default(),
            bindings: FxHashMap::default(),
            local_exports: Vec::new(),
        }
    }

    fn rewrite_module(&mut self, module: &mut Module) {
        if is_in_package(&self.script.path) {
            packages::set_node_env(self.script, module);
        }

        let mut statements = Vec::new();
        for item in std::mem::take(&mut module.body) {
            if let Some(statement) = self.rewrite_item(item) {
                statements.push(statement);
            }
        }

        let constants = self.declare_constant_imports();
        module.body = constants
            .into_iter()
            .chain(statements)
            .map(ModuleItem::from)
            .collect();

        module.visit_mut_with(self);
        self.finish_exports();
    }

    /// Records what a top-level item imports or exports, and returns the statement that remains.
    fn rewrite_item(&mut self, item: ModuleItem) -> Option<Stmt> {
        let declaration = match item {
            ModuleItem::Stmt(statement) => return Some(statement),
            ModuleItem::ModuleDecl(declaration) => declaration,
        };

        match declaration {
            ModuleDecl::Import(import) => {
                self.record_import(&import);
                None
            }
            ModuleDecl::ExportNamed(list) => {
                self.export_list(&list);
                None
            }
            ModuleDecl::ExportAll(export) => {
                self.export_all(&export.src);
                None
            }
            ModuleDecl::ExportDecl(export) => Some(self.export_declaration(export.decl)),
            ModuleDecl::ExportDefaultDecl(export) => self.export_default_declaration(export.decl),
            ModuleDecl::ExportDefaultExpr(export) => Some(self.export_default_value(*export.expr)),
            _ => None,
        }
    }

    /// A variable of the linker's own, such as `$link0` or `$linkdefault`.
    fn linker_variable(&self, suffix: impl Display) -> Ident {
        let name = format!("{}{suffix}", self.body.prefix);
        Ident::new_no_ctxt(name.into(), DUMMY_SP)
    }
}

/// `$link`, made longer until `source` does not contain it.
fn unused_prefix(source: &str) -> String {
    let mut prefix = "$link".to_owned();
    while source.contains(&prefix) {
        prefix += &short_hash(&prefix, 4);
    }
    prefix
}

/// The first bytes of the SHA-256 hash of `text`, in hexadecimal.
fn short_hash(text: &str, byte_count: usize) -> String {
    let hash = Sha256::digest(text);
    hash[..byte_count]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_grows_until_the_script_does_not_use_it() {
        assert_eq!(unused_prefix("const link = 1;"), "$link");
        assert_eq!(unused_prefix("const $link0 = 1;"), "$link7f5a413f");
    }
}
