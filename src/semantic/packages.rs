//! What keeps the code of an installed package from loading in a Worker.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{ArrowExpr, CallExpr, Class, Expr, Function, ModuleDecl};
use swc_ecma_visit::{Visit, VisitWith};

use super::modules::{ImportKind, Modules, Resolution, ResolutionMode, runtime_imports};
use super::provided::ProvidedGlobals;
use super::usage::{Access, Context};
use crate::base::text::Span;
use crate::parse::SyntaxError;
use crate::parse::script::syntax::{as_member, string_of, unwrapped};
use crate::parse::script::{Script, span_of};
use crate::tree::imported::{ImportFailure, is_in_package, is_shared};

/// The globals of Node and of a page that packages rely on.
const ABSENT_GLOBALS: [&str; 6] = [
    "process",
    "Buffer",
    "global",
    "__dirname",
    "window",
    "document",
];

pub struct Obstacle<'a> {
    /// The files from the one that the author imports to the one at fault.
    pub chain: Vec<&'a Script>,
    pub kind: ObstacleKind<'a>,
}

pub enum ObstacleKind<'a> {
    Syntax(&'a SyntaxError),
    Import(String, ImportFailure),
    Global(String),
    /// `export * from` a CommonJS module, whose names are known only when it runs.
    StarFromCommonJs(String),
}

/// The nearest obstacle in `entry` and all that it loads. `cleared` holds the files that have none.
pub fn first_obstacle<'a>(
    modules: &'a Modules<'a>,
    entry: &'a Script,
    cleared: &mut FxHashSet<(&'a str, bool)>,
) -> Option<Obstacle<'a>> {
    let mut importers: FxHashMap<&str, &Script> = FxHashMap::default();
    let mut seen = FxHashSet::from_iter([(entry.path.as_str(), true)]);
    let mut pending = vec![(entry, true)];
    let mut next = 0;

    while let Some(&(script, always_runs)) = pending.get(next) {
        next += 1;
        if cleared.contains(&(script.path.as_str(), always_runs)) {
            continue;
        }
        if let Some(kind) = obstacle_in(modules, script, always_runs) {
            let mut chain: Vec<&Script> = std::iter::successors(Some(script), |one| {
                importers.get(one.path.as_str()).copied()
            })
            .collect();
            chain.reverse();
            return Some(Obstacle { chain, kind });
        }

        let load_time = LoadTime::of(script);
        for import in runtime_imports(script) {
            let always_runs = always_runs
                && import.form != ImportKind::Dynamic
                && load_time.reaches(import.span, &import.context);
            if let Some(loaded) = modules.linked(script, &import.specifier)
                && (is_in_package(&loaded.path) || is_common_js(loaded))
                && seen.insert((loaded.path.as_str(), always_runs))
            {
                if loaded.path != entry.path {
                    importers.entry(&loaded.path).or_insert(script);
                }
                pending.push((loaded, always_runs));
            }
        }
    }

    cleared.extend(seen);
    None
}

/// A file that may never run must still be linked, so its syntax and its static imports count.
fn obstacle_in<'a>(
    modules: &Modules<'_>,
    script: &'a Script,
    always_runs: bool,
) -> Option<ObstacleKind<'a>> {
    if let Some(error) = script
        .errors
        .first()
        .filter(|error| !is_top_level_return(script, error))
    {
        return Some(ObstacleKind::Syntax(error));
    }

    let load_time = LoadTime::of(script);
    for import in runtime_imports(script) {
        let is_needed = match import.form {
            ImportKind::Static => true,
            ImportKind::Require => always_runs && load_time.reaches(import.span, &import.context),
            ImportKind::Dynamic => false,
        };
        if is_needed
            && let Resolution::Failed(failure) =
                modules.resolve(&script.path, &import.specifier, ResolutionMode::Runtime)
        {
            return Some(ObstacleKind::Import(import.specifier.to_string(), failure));
        }
    }
    if let Some(specifier) = star_from_common_js(modules, script) {
        return Some(ObstacleKind::StarFromCommonJs(specifier));
    }
    if always_runs {
        absent_global(script, &load_time).map(ObstacleKind::Global)
    } else {
        None
    }
}

/// CommonJS is put into a function, where that is allowed.
fn is_top_level_return(script: &Script, error: &SyntaxError) -> bool {
    script.is_valid_leniently
        && !script.has_module_syntax()
        && script.text[error.span.start..].starts_with("return")
}

pub fn star_from_common_js(modules: &Modules<'_>, script: &Script) -> Option<String> {
    let stars = script
        .imports_and_exports()
        .filter_map(ModuleDecl::as_export_all);

    stars
        .map(|export| string_of(&export.src).to_string())
        .find(|specifier| {
            let target = modules.linked(script, specifier);
            target.is_some_and(|target| is_common_js(target) && has_exports(target))
        })
}

fn absent_global(script: &Script, load_time: &LoadTime) -> Option<String> {
    let usage = script.usage();
    let provided = ProvidedGlobals::of(&[script]);

    let read = usage.reads.iter().find(|read| {
        let name = &read.access.root;
        ABSENT_GLOBALS.contains(&name.sym.as_str())
            && script.is_global(name)
            && load_time.reaches(read.span, &read.context)
            && !is_node_env(&read.access)
            && !provided.contains(&name.sym)
            && !usage.tested_globals.contains(&name.sym)
    })?;
    Some(read.access.root.sym.to_string())
}

/// A file of types leaves an empty one behind, which is neither kind of module.
pub fn has_exports(script: &Script) -> bool {
    let usage = script.usage();
    let mut uses = usage.reads.iter().chain(&usage.writes);
    uses.any(|used| {
        matches!(used.access.root.sym.as_str(), "module" | "exports")
            && script.is_global(&used.access.root)
    })
}

/// Tells the code that is sure to run as a file loads.
#[derive(Default)]
struct LoadTime {
    /// The outermost functions and classes that are not called on the spot, in order.
    deferred: Vec<Span>,
}

impl LoadTime {
    fn of(script: &Script) -> Self {
        let mut load_time = Self::default();
        load_time.visit_module(&script.module);
        load_time.deferred.sort_unstable();
        load_time
    }

    fn reaches(&self, span: Span, context: &Context) -> bool {
        let before = &self.deferred[..self.deferred.partition_point(|one| one.start <= span.start)];
        let is_deferred = before
            .last()
            .is_some_and(|nearest| nearest.contains(span.start));

        !is_deferred && !context.is_guarded && !context.is_caught && context.conditions.is_empty()
    }
}

impl Visit for LoadTime {
    fn visit_function(&mut self, function: &Function) {
        self.deferred.push(span_of(function));
    }

    fn visit_arrow_expr(&mut self, function: &ArrowExpr) {
        self.deferred.push(span_of(function));
    }

    fn visit_class(&mut self, class: &Class) {
        self.deferred.push(span_of(class));
    }

    /// `(function () { … })()` and `(function () { … }).call(this)`.
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let callee = call
            .callee
            .as_expr()
            .map(|callee| as_member(callee).map_or(&**callee, |method| &method.obj));

        match callee.map(unwrapped) {
            Some(Expr::Fn(called)) => called.function.visit_children_with(self),
            Some(Expr::Arrow(called)) => called.visit_children_with(self),
            _ => call.callee.visit_with(self),
        }
        call.args.visit_with(self);
    }
}

/// Whether it is linked as CommonJS. The skill's own scripts never are, since a host may run them as they stand.
pub fn is_common_js(script: &Script) -> bool {
    if script.has_module_syntax() || script.is_json() || script.is_typescript() {
        return false;
    }
    is_in_package(&script.path) || (is_shared(&script.path) && has_exports(script))
}

pub fn is_node_env(access: &Access) -> bool {
    let key = |index: usize| access.steps.get(index).and_then(Option::as_deref);
    access.root.sym == "process" && key(0) == Some("env") && key(1) == Some("NODE_ENV")
}
