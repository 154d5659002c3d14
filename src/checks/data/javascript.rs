//! The files that a script reads with `readFileSync` or `readFile`, and hands to a parser.

use rustc_hash::FxHashMap;
use swc_ecma_ast::{CallExpr, Expr, ExprOrSpread, Id, Str, VarDeclarator};
use swc_ecma_visit::{Visit, VisitWith};

use super::{Load, names_other_encoding};
use crate::base::paths;
use crate::parse::data::Format;
use crate::parse::script::Script;
use crate::parse::script::syntax::{
    as_call, as_member, as_named_member, literal_text, member_name, string_of, unwrapped,
};
use crate::semantic::usage::Access;

/// In the order of the file, so a variable is known where it is used.
pub fn loads(script: &Script) -> Vec<Load<'_>> {
    let mut search = Search {
        script,
        variables: FxHashMap::default(),
        loads: Vec::new(),
        may_decode: false,
    };
    search.visit_module(&script.module);

    for load in &mut search.loads {
        load.may_decode = search.may_decode;
    }
    search.loads
}

struct Search<'s> {
    script: &'s Script,
    /// The path in the skill that each variable holds, or whose content it holds.
    variables: FxHashMap<Id, String>,
    loads: Vec<Load<'s>>,
    may_decode: bool,
}

impl Search<'_> {
    /// Only a path that is built from the script's own place counts.
    fn path_of(&self, expr: &Expr) -> Option<String> {
        let own_path = self.script.path.as_str();

        match unwrapped(expr) {
            Expr::Await(awaited) => self.path_of(&awaited.arg),
            Expr::Ident(name) if self.variables.contains_key(&name.to_id()) => {
                self.variables.get(&name.to_id()).cloned()
            }
            Expr::Ident(name) if name.sym == "__dirname" => {
                Some(paths::parent(own_path).to_owned())
            }
            Expr::New(url) if url.callee.is_ident_ref_to("URL") => {
                let [relative, base] = url.args.as_deref()? else {
                    return None;
                };
                let base = self.path_of(&base.expr)?;
                Some(paths::join(
                    paths::parent(&base),
                    &literal_text(&relative.expr)?,
                ))
            }
            Expr::Member(member) if member.obj.is_meta_prop() => {
                match member_name(&member.prop)?.as_str() {
                    "url" | "filename" => Some(own_path.to_owned()),
                    "dirname" | "dir" => Some(paths::parent(own_path).to_owned()),
                    _ => None,
                }
            }
            other => {
                let (callee, arguments) = as_call(other)?;
                self.result_of(callee, arguments)
            }
        }
    }

    fn result_of(&self, callee: &Expr, arguments: &[ExprOrSpread]) -> Option<String> {
        if let Some(method) = as_member(callee)
            .filter(|method| member_name(&method.prop).is_some_and(|name| name == "toString"))
        {
            return self.path_of(&method.obj);
        }
        let (first, others) = arguments.split_first()?;

        match Access::of(callee)?.last_name() {
            "readFileSync" | "readFile" | "fileURLToPath" => self.path_of(&first.expr),
            "dirname" => Some(paths::join(&self.path_of(&first.expr)?, "..")),
            "join" | "resolve" => others
                .iter()
                .try_fold(self.path_of(&first.expr)?, |folder, step| {
                    Some(paths::join(&folder, &literal_text(&step.expr)?))
                }),
            _ => None,
        }
    }
}

impl Visit for Search<'_> {
    fn visit_str(&mut self, string: &Str) {
        self.may_decode |= names_other_encoding(&string_of(string));
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        variable.visit_children_with(self);

        if let Some(name) = variable.name.as_ident()
            && !self.script.usage().reassigned.contains(&name.sym)
            && let Some(path) = variable
                .init
                .as_deref()
                .and_then(|value| self.path_of(value))
        {
            self.variables.insert(name.to_id(), path);
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);

        if let Some(format) = call
            .callee
            .as_expr()
            .and_then(|callee| format_read_by(callee))
            && let Some(path) = call
                .args
                .first()
                .and_then(|source| self.path_of(&source.expr))
        {
            let script = &self.script.path;
            self.loads.push(Load {
                script,
                path,
                format,
                may_decode: false,
            });
        }
    }
}

fn format_read_by(function: &Expr) -> Option<Format> {
    let (object, method) = as_named_member(function)?;

    match (object.sym.to_lowercase().as_str(), method.as_str()) {
        ("json", "parse") => Some(Format::Json),
        ("yaml", "parse" | "load") => Some(Format::Yaml),
        ("toml", "parse") => Some(Format::Toml),
        _ => None,
    }
}
