//! Removes a script's types with swc, and turns its imports and exports into plain code for the linker.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;
use swc_atoms::Atom;
use swc_common::util::take::Take;
use swc_common::{DUMMY_SP, GLOBALS, Globals, Mark};
use swc_ecma_ast::{
    CallExpr, Callee, ClassDecl, CondExpr, Decl, DefaultDecl, ExportSpecifier, Expr, FnDecl, Id,
    Ident, IdentName, KeyValueProp, Module, ModuleDecl, ModuleExportName, ModuleItem, ObjectLit,
    Prop, PropName, SeqExpr, Stmt, Str, TaggedTpl, VarDeclKind,
};
use swc_ecma_transforms_base::{fixer::fixer, hygiene::hygiene, resolver};
use swc_ecma_transforms_typescript::{Config, typescript};
use swc_ecma_utils::ExprFactory;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use crate::base::text::Span;
use crate::bundle::manifest::sha256;
use crate::infer::constants::Constants;
use crate::infer::constants::value as constant;
use crate::parse::script;
use crate::parse::script::syntax::{bound_names, string_of, unwrapped};
use crate::parse::script::{Grammar, Script, span_of};
use crate::semantic::modules::imported_name;
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Declared, Meaning};
use crate::semantic::usage::declaration_of;

/// Exports `data` as the default, and each of its keys by name, as bundlers do.
const JSON_EXPORTS: &str = r#"const keys = typeof data === "object" && !Array.isArray(data) ? Object.keys(data ?? {}) : [];
publish([...new Set(["default", ...keys])].sort().map((key) => [key, () => (key === "default" ? data : data[key])]));
yield;
"#;

/// A module as the body of a function.
pub struct Body<'a> {
    /// Every module that it refers to. Its code names the nth as `<prefix>n`.
    pub needs: Vec<&'a Script>,
    /// Those that run before it, in order.
    pub imports: Vec<&'a Script>,
    /// The `import` statement for each module that is no file of the skill.
    pub foreign: Vec<String>,
    /// Starts no name in the module.
    prefix: String,
    /// The expression for each export.
    exports: BTreeMap<String, String>,
    is_async: bool,
    /// Whether it has `export default function () {}`, which needs a name here to stay hoisted.
    has_nameless_default: bool,
    /// Whether `code` is the text of a JSON file, as a string literal.
    is_json: bool,
    code: String,
}

/// A script without its types, and otherwise as it is.
pub fn standalone<'a>(program: &Rc<Program<'a>>, script: &'a Script) -> String {
    if script.is_typescript() {
        swc_ecma_codegen::to_code(&javascript(program, script, |_| {}))
    } else {
        crate::base::text::without_bom(&script.text).to_owned()
    }
}

impl<'a> Body<'a> {
    /// `is_acyclic` says that all its imports have run before any of its own code can.
    pub fn of(program: &Rc<Program<'a>>, script: &'a Script, is_acyclic: bool) -> Self {
        let mut prefix = "$link".to_owned();
        while script.text.contains(&prefix) {
            prefix += &sha256(prefix.as_bytes())[..8];
        }
        let body = Self {
            needs: Vec::new(),
            imports: Vec::new(),
            foreign: Vec::new(),
            prefix,
            exports: BTreeMap::new(),
            is_async: script.usage().has_top_level_await,
            has_nameless_default: false,
            is_json: false,
            code: String::new(),
        };
        if script.is_json() {
            return Self {
                code: Value::from(crate::base::text::without_bom(&script.text)).to_string(),
                is_json: true,
                ..body
            };
        }

        let loads = script
            .usage()
            .loads
            .iter()
            .map(|load| (load.span, load.specifier.clone()))
            .collect();
        let mut rewriter = Rewriter {
            program,
            script,
            is_acyclic,
            body,
            loads,
            positions: FxHashMap::default(),
            imported: FxHashMap::default(),
        };
        rewriter.body.code = swc_ecma_codegen::to_code(&javascript(program, script, |module| {
            rewriter.module(module)
        }));
        rewriter.body
    }

    /// The generator that `runtime.js` runs. `positions` are those of `needs` among all modules.
    pub fn generator(&self, positions: &[usize]) -> String {
        let Self { prefix, code, .. } = self;
        if self.is_json {
            return format!(
                "function* (all, load, publish) {{\nconst data = JSON.parse({code});\n{JSON_EXPORTS}}}"
            );
        }

        let names: String = positions
            .iter()
            .enumerate()
            .flat_map(|(index, position)| {
                [
                    format!("const {prefix}{index} = {prefix}all[{position}], "),
                    format!("{prefix}at{index} = {position};\n"),
                ]
            })
            .collect();
        let getters: Vec<String> = self
            .exports
            .iter()
            .map(|(name, value)| format!("[{}, () => {value}]", Value::from(name.as_str())))
            .collect();
        let default = format!("{prefix}default");
        let naming = if self.has_nameless_default {
            format!(
                "({{}}).constructor.defineProperty({default}, \"name\", {{ value: \"default\" }});\n"
            )
        } else {
            String::new()
        };
        let kind = if self.is_async {
            "async function*"
        } else {
            "function*"
        };
        format!(
            "{kind} ({prefix}all, {prefix}load, {prefix}publish) {{\n{names}{naming}{prefix}publish([{}]);\nyield;\n{code}}}",
            getters.join(", ")
        )
    }
}

/// Parses the script again, because swc's transforms need the marks of their own run.
fn javascript<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    rewrite: impl FnOnce(&mut Module),
) -> Module {
    let grammar = Grammar::of(&script.path).unwrap_or(Grammar::PLAIN_TYPESCRIPT);
    let start = crate::base::text::bom_length(&script.text);
    let mut module = script::parse(&script.text[start..], start, grammar)
        .module
        .unwrap_or_default();
    settle_enums(program, script, &mut module);
    GLOBALS.set(&Globals::new(), || {
        let (unresolved, top_level) = (Mark::new(), Mark::new());
        let mut program = swc_ecma_ast::Program::Module(Module {
            shebang: None,
            ..module
        });
        program.mutate(resolver(unresolved, top_level, script.is_typescript()));
        if script.is_typescript() {
            program.mutate(typescript(
                Config {
                    native_class_properties: true,
                    ..Config::default()
                },
                unresolved,
                top_level,
            ));
        }
        program
            .as_mut_module()
            .into_iter()
            .zip([rewrite])
            .for_each(|(module, rewrite)| rewrite(module));
        program
            .apply((hygiene(), fixer(None)))
            .module()
            .unwrap_or_default()
    })
}

/// swc sees one file at a time, so it can neither count on from a member whose value comes from another, nor tell that it is a string.
fn settle_enums<'a>(program: &Rc<Program<'a>>, script: &'a Script, copy: &mut Module) {
    let mut constants = Constants::new(program.clone());
    for (original, item) in script.module.body.iter().zip(&mut copy.body) {
        let declaration = match item {
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => &mut export.decl,
            ModuleItem::Stmt(Stmt::Decl(declaration)) => declaration,
            _ => continue,
        };
        let (Some(Decl::TsEnum(original)), Decl::TsEnum(copy)) =
            (declaration_of(original), declaration)
        else {
            continue;
        };
        for (index, member) in copy.members.iter_mut().enumerate() {
            match constants
                .enum_member(program.module_scope(script), original, index)
                .map(|constant| constant.value)
            {
                Ok(constant::Value::Number(number)) if member.init.is_none() => {
                    member.init = Some(number.into())
                }
                Ok(constant::Value::String(text)) => {
                    member.init = Some(Box::new(Expr::from(Atom::from(&*text))))
                }
                _ => {}
            }
        }
    }
}

struct Rewriter<'p, 'a> {
    program: &'p Program<'a>,
    script: &'a Script,
    is_acyclic: bool,
    body: Body<'a>,
    /// What each `import()` loads, by the place of its path.
    loads: FxHashMap<Span, Atom>,
    /// The position of each script in `body.needs`.
    positions: FxHashMap<&'a str, usize>,
    /// For each imported name: the variable of its module, and the export unless it is the whole module.
    imported: FxHashMap<Id, (Ident, Option<Atom>)>,
}

impl<'a> Rewriter<'_, 'a> {
    fn own(&self, suffix: impl std::fmt::Display) -> Ident {
        Ident::new_no_ctxt(format!("{}{suffix}", self.body.prefix).into(), DUMMY_SP)
    }

    fn need(&mut self, source: &Str, is_static: bool) -> Option<usize> {
        let script = self
            .program
            .import(self.script, source, Meaning::Runtime)
            .ok()?;
        self.body.imports.extend(is_static.then_some(script));
        Some(*self.positions.entry(&script.path).or_insert_with(|| {
            self.body.needs.push(script);
            self.body.needs.len() - 1
        }))
    }

    /// The variable that holds the namespace of a static import.
    fn namespace(&mut self, source: &Str) -> Ident {
        if let Some(module) = self.need(source, true) {
            return self.own(module);
        }
        let specifier = string_of(source);
        let name = self.own(&sha256(specifier.as_bytes())[..16]);
        self.body.foreign.push(format!(
            "import * as {} from {};\n",
            name.sym,
            Value::from(&*specifier)
        ));
        name
    }

    fn module(&mut self, module: &mut Module) {
        let mut locals: Vec<(String, Ident)> = Vec::new();
        let statements: Vec<Stmt> = module
            .body
            .take()
            .into_iter()
            .filter_map(|item| self.statement(item, &mut locals))
            .collect();
        module.body = self
            .constants()
            .into_iter()
            .chain(statements)
            .map(ModuleItem::from)
            .collect();
        module.visit_mut_with(self);
        for (name, local) in locals {
            let value = self.imported.get(&local.to_id()).map_or_else(
                || local.sym.to_string(),
                |(module, name)| access(module, name.as_deref()),
            );
            self.body.exports.insert(name, value);
        }
        // What TypeScript lists may be a type.
        let values = self.program.exported_values(self.script);
        self.body
            .exports
            .retain(|name, _| values.binary_search(&name.as_str()).is_ok());
    }

    /// Declares each import that never changes under its own name, so that a function's text reads as it was written.
    fn constants(&mut self) -> Vec<Stmt> {
        let ids: FxHashMap<Atom, Id> = self
            .imported
            .keys()
            .map(|id| (id.0.clone(), id.clone()))
            .collect();
        let mut constants = Vec::new();
        for name in self
            .script
            .imports()
            .flat_map(|import| &import.specifiers)
            .map(|specifier| &specifier.local().sym)
        {
            let Some(id) = ids
                .get(name)
                .filter(|_| self.is_acyclic && self.is_constant(name))
            else {
                continue;
            };
            let name = Ident::from(id.clone());
            constants.extend(
                self.imported_value(&name)
                    .map(|value| value.into_var_decl(VarDeclKind::Const, name.into()).into()),
            );
            self.imported.remove(id);
        }
        constants
    }

    fn is_constant(&self, import: &str) -> bool {
        let symbol = self.program.lookup(
            self.program.module_scope(self.script),
            import,
            Meaning::Runtime,
        );
        let never_changes = |declared: &Declared<'_>| match declared.what {
            Declaration::Variable(_, kind) => kind == VarDeclKind::Const,
            _ => !self
                .program
                .script(declared.scope)
                .usage()
                .reassigned
                .contains(&Atom::from(declared.name)),
        };
        symbol.is_ok_and(|symbol| !symbol.is_empty() && symbol.iter().all(never_changes))
    }

    /// What remains of a top-level item. `locals` gets each export of a local name.
    fn statement(&mut self, item: ModuleItem, locals: &mut Vec<(String, Ident)>) -> Option<Stmt> {
        let mut export = |name: &str, local: &Ident| locals.push((name.to_owned(), local.clone()));
        let declaration = match item {
            ModuleItem::Stmt(statement) => return Some(statement),
            ModuleItem::ModuleDecl(declaration) => declaration,
        };
        match declaration {
            ModuleDecl::Import(import) => {
                let module = self.namespace(&import.src);
                self.imported
                    .extend(import.specifiers.iter().map(|specifier| {
                        (
                            specifier.local().to_id(),
                            (module.clone(), imported_name(specifier)),
                        )
                    }));
            }
            ModuleDecl::ExportDecl(exported) => {
                match &exported.decl {
                    Decl::Fn(FnDecl { ident, .. }) | Decl::Class(ClassDecl { ident, .. }) => {
                        export(&ident.sym, ident)
                    }
                    Decl::Var(variables) => variables
                        .decls
                        .iter()
                        .flat_map(|variable| bound_names(&variable.name))
                        .for_each(|name| export(&name.sym, name)),
                    _ => {}
                }
                return Some(exported.decl.into());
            }
            ModuleDecl::ExportNamed(list) => {
                let module = list.src.as_ref().map(|source| self.namespace(source));
                for specifier in &list.specifiers {
                    let (name, original) = match specifier {
                        ExportSpecifier::Named(named) => (
                            named.exported.as_ref().unwrap_or(&named.orig).atom(),
                            Some(&named.orig),
                        ),
                        ExportSpecifier::Namespace(whole) => (whole.name.atom(), None),
                        ExportSpecifier::Default(_) => continue,
                    };
                    match (&module, original) {
                        (Some(module), _) => drop(
                            self.body.exports.insert(
                                name.to_string(),
                                access(
                                    module,
                                    original
                                        .map(ModuleExportName::atom)
                                        .as_deref()
                                        .map(Atom::as_str),
                                ),
                            ),
                        ),
                        (None, Some(ModuleExportName::Ident(local))) => export(&name, local),
                        (None, _) => {}
                    }
                }
            }
            ModuleDecl::ExportAll(all) => {
                let module = self.need(&all.src, true)?;
                let own = self.program.scope(self.program.module_scope(self.script));
                for name in self
                    .program
                    .exported_values(self.body.needs[module])
                    .into_iter()
                    .filter(|&name| name != "default" && !own.exports.contains_key(name))
                {
                    let value = access(&self.own(module), Some(name));
                    self.body.exports.entry(name.to_owned()).or_insert(value);
                }
            }
            ModuleDecl::ExportDefaultDecl(default) => {
                return Some(match default.decl {
                    DefaultDecl::Fn(function) => {
                        self.body.has_nameless_default = function.ident.is_none();
                        let ident = function.ident.unwrap_or_else(|| self.own("default"));
                        export("default", &ident);
                        FnDecl {
                            ident,
                            declare: false,
                            function: function.function,
                        }
                        .into()
                    }
                    DefaultDecl::Class(swc_ecma_ast::ClassExpr {
                        ident: Some(ident),
                        class,
                    }) => {
                        export("default", &ident);
                        ClassDecl {
                            ident,
                            declare: false,
                            class,
                        }
                        .into()
                    }
                    DefaultDecl::Class(class) => self.default_value(class.into()),
                    DefaultDecl::TsInterfaceDecl(_) => return None,
                });
            }
            ModuleDecl::ExportDefaultExpr(default) => {
                return Some(self.default_value(*default.expr));
            }
            _ => {}
        }
        None
    }

    fn default_value(&mut self, value: Expr) -> Stmt {
        let name = self.own("default");
        self.body
            .exports
            .insert("default".to_owned(), name.sym.to_string());
        // Through a property, so that an anonymous function is named `default`.
        let key = IdentName::from("default");
        let holder = ObjectLit {
            span: DUMMY_SP,
            props: vec![
                Prop::KeyValue(KeyValueProp {
                    key: key.clone().into(),
                    value: Box::new(value),
                })
                .into(),
            ],
        };
        holder
            .make_member(key)
            .into_var_decl(VarDeclKind::Const, name.into())
            .into()
    }

    fn imported_value(&self, name: &Ident) -> Option<Expr> {
        let (module, export) = self.imported.get(&name.to_id())?;
        Some(export.as_ref().map_or_else(
            || module.clone().into(),
            |export| module.clone().computed_member(export.clone()).into(),
        ))
    }

    /// What takes the place of an `import()` that names a script of the skill.
    fn dynamic_import(&mut self, call: &CallExpr) -> Option<Expr> {
        let path = unwrapped(&call.args.first().filter(|_| call.callee.is_import())?.expr);

        // `import(a ? b : c)` becomes `a ? import(b) : import(c)`.
        if let Expr::Cond(choice) = path {
            let import_of = |branch: &Expr| {
                let mut call = call.clone();
                call.args[0] = branch.clone().as_arg();
                Box::new(Expr::from(call))
            };
            return Some(
                CondExpr {
                    cons: import_of(&choice.cons),
                    alt: import_of(&choice.alt),
                    ..choice.clone()
                }
                .into(),
            );
        }

        let specifier = self.loads.get(&span_of(path))?.clone();
        let module = self.need(&Str::from(specifier), false)?;
        let is_json_module = call.args.len() > 1 && self.body.needs[module].is_json();
        let position = self.own(format_args!("at{module}"));
        Some(
            self.own("load")
                .as_call(DUMMY_SP, vec![position.as_arg(), is_json_module.as_arg()]),
        )
    }

    /// An imported function is called without a `this`.
    fn unbind(&self, callee: &mut Expr) {
        if unwrapped(callee)
            .as_ident()
            .is_some_and(|name| self.imported.contains_key(&name.to_id()))
        {
            *callee = SeqExpr {
                span: DUMMY_SP,
                exprs: vec![0.into(), Box::new(callee.take())],
            }
            .into();
        }
    }
}

fn access(module: &Ident, name: Option<&str>) -> String {
    format!(
        "{}{}",
        module.sym,
        name.map(|name| format!("[{}]", Value::from(name)))
            .unwrap_or_default()
    )
}

impl VisitMut for Rewriter<'_, '_> {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        if let Expr::Call(call) = expr
            && let Some(linked) = self.dynamic_import(call)
        {
            *expr = linked;
        }
        match expr.as_ident().and_then(|name| self.imported_value(name)) {
            Some(value) => *expr = value,
            None => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_prop(&mut self, property: &mut Prop) {
        match property
            .as_shorthand()
            .and_then(|name| Some((name.sym.clone(), self.imported_value(name)?)))
        {
            Some((name, value)) => {
                *property = KeyValueProp {
                    key: PropName::Ident(name.into()),
                    value: Box::new(value),
                }
                .into()
            }
            None => property.visit_mut_children_with(self),
        }
    }

    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        if let Callee::Expr(callee) = &mut call.callee {
            self.unbind(callee);
        }
        call.visit_mut_children_with(self);
    }

    fn visit_mut_opt_call(&mut self, call: &mut swc_ecma_ast::OptCall) {
        self.unbind(&mut call.callee);
        call.visit_mut_children_with(self);
    }

    fn visit_mut_tagged_tpl(&mut self, template: &mut TaggedTpl) {
        self.unbind(&mut template.tag);
        template.visit_mut_children_with(self);
    }
}
