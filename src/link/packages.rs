//! What linking does to the code of a package, beyond what it does to the author's.

use std::rc::Rc;

use serde_json::{Map, Value};
use swc_ecma_ast::{Expr, Module};
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::generator::Generator;
use super::rewrite::Dependencies;
use super::source_lines::Code;
use super::transpile;
use crate::base::text;
use crate::parse::script::Script;
use crate::semantic::modules::ImportKind;
use crate::semantic::packages::is_node_env;
use crate::semantic::program::Program;
use crate::semantic::usage::Access;

/// Keeps the code as it is, in a function that gives it `exports`, `require` and `module`.
pub fn common_js<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
) -> (Generator, Dependencies<'a>) {
    let mut dependencies = Dependencies::default();
    let mut specifiers = Vec::new();

    for load in script
        .usage()
        .loads
        .iter()
        .filter(|load| load.form == ImportKind::Require)
    {
        if !specifiers.contains(&load.specifier.to_string())
            && let Some(required) = program.modules.linked(script, &load.specifier)
        {
            specifiers.push(load.specifier.to_string());
            dependencies.scripts.push(required);
        }
    }

    let code = if reads_node_env(script) {
        transpile::to_javascript(program, script, |module| set_node_env(script, module))
    } else {
        let text = text::without_bom(&script.text);
        match text.strip_prefix("#!") {
            Some(rest) => Code::unchanged(format!("//{rest}")),
            None => Code::unchanged(text.to_owned()),
        }
    };
    (Generator::CommonJs { specifiers, code }, dependencies)
}

/// The object that tells `require` the position of each module.
pub fn require_table(specifiers: &[String], positions: &[usize]) -> String {
    let table: Map<String, Value> = specifiers
        .iter()
        .cloned()
        .zip(positions.iter().map(|&at| at.into()))
        .collect();
    Value::Object(table).to_string()
}

/// Packages count on a bundler to replace `process.env.NODE_ENV`.
pub fn set_node_env(script: &Script, module: &mut Module) {
    if reads_node_env(script) {
        module.visit_mut_with(&mut NodeEnv);
    }
}

fn reads_node_env(script: &Script) -> bool {
    let mut reads = script.usage().reads.iter();
    reads.any(|read| is_node_env(&read.access) && script.is_global(&read.access.root))
}

struct NodeEnv;

impl VisitMut for NodeEnv {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let is_match = expr.is_member()
            && Access::of(expr)
                .is_some_and(|access| access.steps.len() == 2 && is_node_env(&access));

        if is_match {
            *expr = Expr::from("production");
        } else {
            expr.visit_mut_children_with(self);
        }
    }
}
