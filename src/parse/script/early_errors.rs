//! Errors that stop a module from loading but that swc's parser leaves to later passes.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{
    ClassDecl, Decl, ExportSpecifier, FnDecl, Id, Ident, ModuleDecl, ModuleExportName, Regex,
    TsModuleDecl, TsType, VarDecl, VarDeclKind,
};
use swc_ecma_regexp::ast::Pattern;
use swc_ecma_visit::{Visit, VisitWith};

use super::syntax::bound_names;
use super::{Script, SyntaxError, span_of};
use crate::base::text::Span;
use crate::findings::quoted;

pub fn find(script: &Script) -> Vec<SyntaxError> {
    let mut finder = Finder {
        script,
        is_module: script.has_module_syntax(),
        declared: FxHashMap::default(),
        errors: Vec::new(),
    };
    finder.module_declarations();
    script.module.visit_with(&mut finder);
    finder.errors
}

/// Why the `pattern` of a schema is no regular expression.
pub fn pattern_error(pattern: &str) -> Option<String> {
    parse_pattern(pattern)?.err()
}

/// In Unicode mode if it is valid there. Without that mode, `\p{L}` would quietly mean the letter p.
pub fn parse_pattern(pattern: &str) -> Option<Result<Pattern, String>> {
    match parse_regex(&with_plain_escapes(pattern), "u")? {
        Err(_) if !pattern.contains("\\p{") && !pattern.contains("\\P{") => {
            parse_regex(pattern, "")
        }
        parsed => Some(parsed),
    }
}

/// Unicode mode refuses needless escapes such as `\_`, which are common.
fn with_plain_escapes(source: &str) -> String {
    let (mut plain, mut is_escaped) = (String::new(), false);
    for character in source.chars() {
        if is_escaped && character.is_ascii() && !character.is_ascii_alphanumeric() {
            plain += &format!("x{:02x}", u32::from(character));
        } else {
            plain.push(character);
        }
        is_escaped = !is_escaped && character == '\\';
    }
    plain
}

fn regex_error(pattern: &str, flags: &str) -> Option<String> {
    parse_regex(pattern, flags)?.err()
}

/// `None` for a pattern with too many groups, since the parser recurses for each.
fn parse_regex(pattern: &str, flags: &str) -> Option<Result<Pattern, String>> {
    const MOST_GROUPS: usize = 500;
    let parser = || {
        swc_ecma_regexp::LiteralParser::new(
            pattern,
            Some(flags),
            swc_ecma_regexp::Options::default(),
        )
    };
    (pattern.matches(['(', '[']).count() <= MOST_GROUPS)
        .then(|| parser().parse().map_err(|error| error.to_string()))
}

struct Finder<'a> {
    script: &'a Script,
    is_module: bool,
    /// Whether each binding allows no second declaration.
    declared: FxHashMap<Id, bool>,
    errors: Vec<SyntaxError>,
}

impl Finder<'_> {
    fn module_declarations(&mut self) {
        // TypeScript lets a type and a value share a name, and exports types that are gone at run time.
        if self.script.is_typescript() {
            return;
        }
        let mut exported = FxHashSet::default();
        for declaration in self
            .script
            .module
            .body
            .iter()
            .filter_map(|item| item.as_module_decl())
        {
            let mut names: Vec<(String, Span)> = Vec::new();
            let named = |name: &Ident| (name.sym.to_string(), span_of(name));
            match declaration {
                ModuleDecl::Import(import) => import
                    .specifiers
                    .iter()
                    .for_each(|specifier| self.declare(specifier.local(), true)),
                ModuleDecl::ExportDecl(export) => match &export.decl {
                    Decl::Fn(FnDecl { ident, .. }) | Decl::Class(ClassDecl { ident, .. }) => {
                        names.push(named(ident))
                    }
                    Decl::Var(variables) => names.extend(
                        variables
                            .decls
                            .iter()
                            .flat_map(|variable| bound_names(&variable.name))
                            .map(named),
                    ),
                    _ => {}
                },
                ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                    names.push((
                        "default".to_owned(),
                        Span::at(span_of(declaration).start, "export".len()),
                    ))
                }
                ModuleDecl::ExportNamed(export) => {
                    for specifier in export
                        .specifiers
                        .iter()
                        .filter_map(ExportSpecifier::as_named)
                    {
                        names.push((
                            specifier
                                .exported
                                .as_ref()
                                .unwrap_or(&specifier.orig)
                                .atom()
                                .to_string(),
                            span_of(specifier),
                        ));
                        if let (None, ModuleExportName::Ident(local)) =
                            (&export.src, &specifier.orig)
                            && self.script.is_global(local)
                        {
                            self.report(
                                span_of(local),
                                format!("{} is exported but not declared", quoted(&local.sym)),
                            );
                        }
                    }
                }
                _ => {}
            }
            for (name, span) in names {
                if !exported.insert(name.clone())
                    && !matches!(declaration, ModuleDecl::ExportDecl(_))
                {
                    self.report(span, format!("{} is exported twice", quoted(&name)));
                }
            }
        }
    }

    fn declare(&mut self, name: &Ident, is_exclusive: bool) {
        if self
            .declared
            .insert(name.to_id(), is_exclusive)
            .is_some_and(|was_exclusive| was_exclusive || is_exclusive)
        {
            self.report(
                span_of(name),
                format!("{} is already declared", quoted(&name.sym)),
            );
        }
    }

    fn report(&mut self, span: Span, message: String) {
        self.errors.push(SyntaxError {
            span,
            message,
            past_limit: false,
        });
    }
}

impl Visit for Finder<'_> {
    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        if !declaration.declare {
            for name in declaration
                .decls
                .iter()
                .flat_map(|variable| bound_names(&variable.name))
            {
                self.declare(name, declaration.kind != VarDeclKind::Var);
            }
        }
        declaration.visit_children_with(self);
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        if !declaration.declare {
            self.declare(&declaration.ident, true);
        }
        declaration.visit_children_with(self);
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        // Only the top level of a module forbids two functions of one name.
        if declaration.function.body.is_some() && self.script.is_top_level(declaration.ident.ctxt) {
            self.declare(&declaration.ident, self.is_module);
        }
        declaration.visit_children_with(self);
    }

    fn visit_regex(&mut self, regex: &Regex) {
        if let Some(error) = regex_error(&regex.exp, &regex.flags) {
            self.report(span_of(regex), error);
        }
    }

    fn visit_ts_module_decl(&mut self, _: &TsModuleDecl) {}

    fn visit_ts_type(&mut self, _: &TsType) {}
}
