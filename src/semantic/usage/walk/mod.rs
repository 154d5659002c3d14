//! The one walk of a script's syntax tree that records its usage.
//!
//! `visitor` dispatches on the syntax. Each other module adds the methods of [`Walker`] for one kind of record.

mod absent;
mod addresses;
mod aliases;
mod calls;
mod context;
mod control_flow;
mod expressions;
mod known_text;
mod stringified;
mod visitor;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Decl, Expr, Id, ModuleItem, VarDeclarator};
use swc_ecma_visit::VisitWith;

use self::known_text::KnownText;
use super::{Access, Context, Usage, Use};
use crate::base::text::Span;
use crate::parse::script::syntax::{declaration_of, is_ambient_value, unwrapped};
use crate::parse::script::{Script, span_of};
use crate::semantic::guards::Guards;

pub(super) fn record_usage(script: &Script) -> Usage {
    let mut walker = Walker::new(script);

    // Constants come first, because a function may use one that is declared below it.
    let declarations = script.module.body.iter().filter_map(declaration_of);
    for variables in declarations.filter_map(Decl::as_var) {
        walker.note_constants(variables);
    }
    for item in &script.module.body {
        walker.walk_top_level(item);
    }

    Usage {
        flags: walker.guards.into_top_level_flags(),
        ..walker.usage
    }
}

struct Walker<'a> {
    script: &'a Script,
    guards: Guards<'a>,
    usage: Usage,
    /// The context of the code being walked.
    context: Context,
    /// The top-level declaration being walked, if its functions do not run as the module loads.
    /// It becomes the `owner` of the code in those functions.
    top_level_owner: Option<Atom>,
    /// The number of functions around the code being walked.
    function_depth: usize,
    /// Whether a function or class around the code being walked gives `this` a value.
    is_this_bound: bool,
    /// Whether the top-level `this` was tested, as in TypeScript's `(this && this.__awaiter) || …`.
    is_top_level_this_tested: bool,
    /// The names that are only ever converted to strings. They are found on first use.
    only_stringified: OnceCell<FxHashSet<Id>>,
    string_constants: FxHashMap<Id, KnownText>,
    /// The absent members that the script is prepared for, as in `import.meta.env ?? {}`.
    tested_members: FxHashSet<Span>,
}

impl<'a> Walker<'a> {
    fn new(script: &'a Script) -> Self {
        Self {
            script,
            guards: Guards::of(script),
            usage: Usage::default(),
            context: Context::default(),
            top_level_owner: None,
            function_depth: 0,
            is_this_bound: false,
            is_top_level_this_tested: false,
            only_stringified: OnceCell::new(),
            string_constants: FxHashMap::default(),
            tested_members: FxHashSet::default(),
        }
    }

    fn walk_top_level(&mut self, item: &ModuleItem) {
        match declaration_of(item) {
            Some(Decl::Var(variables)) => {
                let is_exported = item.is_module_decl();
                for variable in &variables.decls {
                    self.top_level_owner = variable_as_owner(variable);
                    variable.visit_with(self);
                    if is_exported && let Some(value) = &variable.init {
                        self.note_exported_value(value);
                    }
                }
            }
            Some(declaration @ (Decl::Class(_) | Decl::TsModule(_) | Decl::TsEnum(_)))
                if is_ambient_value(declaration) => {}
            _ => {
                self.top_level_owner = item_as_owner(item);
                item.visit_with(self);
            }
        }
    }

    /// What other files do with `export const env = import.meta.env` is not followed, so the export is the use.
    fn note_exported_value(&mut self, value: &Expr) {
        self.tested_members.remove(&span_of(unwrapped(value)));
        self.note_used_as_is(value);
    }

    fn record_read(&mut self, access: Access, span: Span) {
        // swc takes a function's `arguments` for a global.
        if self.is_this_bound && access.root.sym == "arguments" {
            return;
        }
        self.usage.reads.push(self.use_here(access, span));
    }

    fn record_write(&mut self, access: Access, span: Span) {
        if access.steps.is_empty() {
            self.usage.reassigned.insert(access.root.sym.clone());
        }
        self.usage.writes.push(self.use_here(access, span));
    }

    /// Records a write to `target`, if that is a name or a member of one.
    fn record_write_to(&mut self, target: &Expr, span: Span) {
        if let Some(access) = Access::of(target) {
            self.record_write(access, span);
        }
    }

    fn use_here(&self, access: Access, span: Span) -> Use {
        Use {
            access,
            span,
            context: self.context.clone(),
        }
    }

    fn note_await(&mut self) {
        if self.function_depth == 0 {
            self.usage.has_top_level_await = true;
        }
    }
}

/// The name of a variable that holds a function, an object or a class.
/// Any other value may call its functions at once, as `const a = list.map(() => …)` does.
fn variable_as_owner(variable: &VarDeclarator) -> Option<Atom> {
    let name = variable.name.as_ident()?;
    match unwrapped(variable.init.as_ref()?) {
        Expr::Fn(_) | Expr::Arrow(_) | Expr::Object(_) | Expr::Class(_) => Some(name.sym.clone()),
        _ => None,
    }
}

/// The name of the function or class that a top-level item declares.
fn item_as_owner(item: &ModuleItem) -> Option<Atom> {
    match declaration_of(item) {
        Some(Decl::Fn(function)) => Some(function.ident.sym.clone()),
        Some(Decl::Class(class)) => Some(class.ident.sym.clone()),
        _ => default_function_name(item),
    }
}

/// The name of `export default function`, which is `default` if it has no other.
fn default_function_name(item: &ModuleItem) -> Option<Atom> {
    let export = item.as_module_decl()?.as_export_default_decl()?;
    match &export.decl.as_fn_expr()?.ident {
        Some(name) => Some(name.sym.clone()),
        None => Some("default".into()),
    }
}
