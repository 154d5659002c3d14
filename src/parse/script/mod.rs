//! One JavaScript, TypeScript or JSON file, parsed by swc with its scopes resolved.

pub mod budget;
pub mod early_errors;
pub mod syntax;
pub mod tokens;

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::comments::SingleThreadedComments;
use swc_common::{BytePos, GLOBALS, Globals, Mark, Spanned, SyntaxContext};
use swc_ecma_ast::{
    Decl, EsVersion, ExportDefaultExpr, Expr, Ident, ImportDecl, Module, ModuleDecl, ModuleItem,
    Program, TsModuleName,
};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};
use swc_ecma_visit::VisitMutWith;

use self::budget::Budgeted;
use self::syntax::{bound_names, unwrapped};
use super::jsdoc::Translation;
use super::jsdoc::doc::Doc;
use crate::base::text;
use crate::base::text::{LineIndex, Position, Span, Unit};
use crate::base::{limits, paths};
use crate::semantic::usage::{Usage, declaration_of};

pub struct Script {
    pub path: String,
    pub text: String,
    /// Empty if the parse failed.
    pub module: Module,
    /// Whether `module` holds the whole file.
    pub is_parsed: bool,
    /// Why it is no valid ES module.
    pub errors: Vec<SyntaxError>,
    /// Whether it is valid all the same, as a CommonJS or classic script or with JSX.
    pub is_valid_elsewhere: bool,
    pub comments: Vec<Span>,
    unresolved: SyntaxContext,
    top_level: SyntaxContext,
    /// The names of `declare const` and its kin, which describe globals and create nothing.
    ambient: FxHashSet<Atom>,
    usage: OnceCell<Usage>,
    jsdoc: OnceCell<Translation>,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub past_limit: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    TypeScript {
        jsx: bool,
        declarations: bool,
    },
    Module {
        jsx: bool,
    },
    /// Whatever Node, Bun or a page would run.
    Lenient,
    Json,
}

pub struct Parsed {
    pub module: Option<Module>,
    pub errors: Vec<SyntaxError>,
    pub comments: Vec<Span>,
}

impl Grammar {
    pub const PLAIN_TYPESCRIPT: Self = Self::TypeScript {
        jsx: false,
        declarations: false,
    };

    pub fn of(path: &str) -> Option<Self> {
        Some(match paths::extension(path) {
            extension @ ("ts" | "mts" | "cts" | "tsx") => Self::TypeScript {
                jsx: extension == "tsx",
                declarations: is_declaration_file(path),
            },
            extension @ ("js" | "mjs" | "cjs" | "jsx") => Self::Module {
                jsx: extension == "jsx",
            },
            "json" => Self::Json,
            _ => return None,
        })
    }
}

pub fn is_declaration_file(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"]
        .iter()
        .any(|ending| path.ends_with(ending))
}

/// swc counts positions from 1.
pub fn span_of(node: &impl Spanned) -> Span {
    let span = node.span();
    Span::new(
        (span.lo.0 as usize).saturating_sub(1),
        (span.hi.0 as usize).saturating_sub(1),
    )
}

impl Script {
    pub fn parse(path: &str, text: &str, grammar: Grammar) -> Self {
        let start = text::bom_length(text);
        let mut parsed = parse(&text[start..], start, grammar);
        let mut is_valid_elsewhere = false;
        if parsed.errors.first().is_some_and(|error| !error.past_limit)
            && matches!(paths::extension(path), "js" | "cjs" | "jsx")
        {
            let lenient = parse(&text[start..], start, Grammar::Lenient);
            is_valid_elsewhere = lenient.errors.is_empty();
            if is_valid_elsewhere {
                parsed = Parsed {
                    errors: parsed.errors,
                    ..lenient
                };
            } else if lenient.errors[0].span.start > parsed.errors[0].span.start {
                // The reading that got further is the one that the author meant.
                parsed = lenient;
            }
        }
        let is_parsed = parsed.module.is_some();
        let mut module = parsed.module.unwrap_or_default();
        let (unresolved, top_level) = GLOBALS.set(&Globals::new(), || {
            let (unresolved, top_level) = (Mark::new(), Mark::new());
            module.visit_mut_with(&mut swc_ecma_transforms_base::resolver(
                unresolved,
                top_level,
                matches!(grammar, Grammar::TypeScript { .. }),
            ));
            (
                SyntaxContext::empty().apply_mark(unresolved),
                SyntaxContext::empty().apply_mark(top_level),
            )
        });
        let (path, text, errors, comments) = (
            path.to_owned(),
            text.to_owned(),
            parsed.errors,
            parsed.comments,
        );
        let mut script = Self {
            path,
            text,
            ambient: ambient_names(&module),
            module,
            is_parsed,
            errors,
            is_valid_elsewhere,
            comments,
            unresolved,
            top_level,
            usage: OnceCell::new(),
            jsdoc: OnceCell::new(),
        };
        if script.errors.is_empty() {
            script.errors = crate::parse::script::early_errors::find(&script);
        }
        script
    }

    pub fn is_typescript(&self) -> bool {
        matches!(Grammar::of(&self.path), Some(Grammar::TypeScript { .. }))
    }

    pub fn is_json(&self) -> bool {
        Grammar::of(&self.path) == Some(Grammar::Json)
    }

    /// The value of a JSON file.
    pub fn json_value(&self) -> Option<&Expr> {
        let export = self
            .module
            .body
            .first()?
            .as_module_decl()?
            .as_export_default_expr()?;
        self.is_json().then_some(&*export.expr)
    }

    /// Whether it has an `import` or an `export`.
    pub fn has_module_syntax(&self) -> bool {
        self.module.body.iter().any(ModuleItem::is_module_decl)
    }

    pub fn imports(&self) -> impl Iterator<Item = &ImportDecl> {
        self.module
            .body
            .iter()
            .filter_map(|item| item.as_module_decl()?.as_import())
    }

    /// Whether nothing in the file creates this name.
    pub fn is_global(&self, name: &Ident) -> bool {
        name.ctxt == self.unresolved
            || name.ctxt == self.top_level && self.ambient.contains(&name.sym)
    }

    /// Whether `expr` is the global called `name`, and no variable of that name.
    pub fn is_global_named(&self, expr: &Expr, name: &str) -> bool {
        unwrapped(expr)
            .as_ident()
            .is_some_and(|ident| ident.sym == name && self.is_global(ident))
    }

    /// Whether `declare` describes this name, and nothing in the file creates it.
    pub fn is_ambient(&self, name: &Ident) -> bool {
        self.is_global(name) && self.ambient.contains(&name.sym)
    }

    pub fn is_top_level(&self, context: SyntaxContext) -> bool {
        context == self.top_level
    }

    pub fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::of(self))
    }

    /// The types that its JSDoc declares, as TypeScript. Their positions lie past the end of the file.
    pub fn jsdoc(&self) -> &Translation {
        self.jsdoc.get_or_init(|| Translation::of(self))
    }

    pub fn is_from_jsdoc(&self, node: &impl Spanned) -> bool {
        span_of(node).start > self.text.len()
    }

    /// Where a node stands in the file, also one that was translated from JSDoc.
    pub fn locate(&self, node: &impl Spanned) -> Span {
        if self.is_from_jsdoc(node) {
            self.jsdoc().origin(span_of(node).start)
        } else {
            span_of(node)
        }
    }

    pub fn source(&self, node: &impl Spanned) -> &str {
        if self.is_from_jsdoc(node) {
            self.jsdoc().source(span_of(node))
        } else {
            self.text.get(span_of(node).range()).unwrap_or_default()
        }
    }

    /// The doc comment of the node that starts at `offset`.
    pub fn doc_before(&self, offset: usize) -> Option<Doc> {
        if offset > self.text.len() {
            return self.jsdoc().doc_at(offset);
        }
        let mut next = offset;
        for &comment in self.comments[..self
            .comments
            .partition_point(|comment| comment.end <= offset)]
            .iter()
            .rev()
        {
            let gap = &self.text[comment.end..next];
            if !gap.trim_start().is_empty() {
                return None;
            }
            if Doc::is_doc_comment(&self.text[comment.range()]) {
                let code_before = self.text[..comment.start].trim_end_matches([' ', '\t']);
                let trails_other_code = gap.contains(['\n', '\r'])
                    && !(text::without_bom(code_before).is_empty()
                        || code_before.ends_with(['\n', '\r', '{', '(', '/']));
                return (!trails_other_code).then(|| Doc::parse(&self.text, comment));
            }
            next = comment.start;
        }
        None
    }
}

/// Parses `source`, which stands at `offset` in its file.
pub fn parse(source: &str, offset: usize, grammar: Grammar) -> Parsed {
    let refused = |span, message, past_limit| Parsed {
        module: None,
        errors: vec![SyntaxError {
            span,
            message,
            past_limit,
        }],
        comments: Vec::new(),
    };
    if source.len() > limits::SCRIPT_BYTES {
        return refused(
            Span::at(offset, 0),
            format!(
                "it is larger than {} MiB",
                limits::SCRIPT_BYTES as u64 / limits::MIB
            ),
            true,
        );
    }
    if grammar == Grammar::Json
        && let Err(error) = serde_json::from_slice::<serde::de::IgnoredAny>(source.as_bytes())
    {
        let at = LineIndex::new(source, Unit::Bytes).offset(Position {
            line: error.line(),
            column: error.column(),
        });
        return refused(
            Span::at(offset + at, 0),
            format!("invalid JSON: {error}"),
            false,
        );
    }
    let position = |offset: usize| BytePos(offset as u32 + 1);
    let comments = SingleThreadedComments::default();
    let input = StringInput::new(source, position(offset), position(offset + source.len()));
    let tokens = Budgeted::new(
        Lexer::new(syntax(grammar), EsVersion::latest(), input, Some(&comments)),
        source.len(),
    );
    let spent = tokens.spent.clone();
    let mut parser = Parser::new_from(tokens);
    let result = match grammar {
        Grammar::Json => parser.parse_expr().map(|expr| {
            as_module(vec![
                ModuleDecl::from(ExportDefaultExpr {
                    span: expr.span(),
                    expr,
                })
                .into(),
            ])
        }),
        Grammar::Lenient => parser.parse_program().map(|program| match program {
            Program::Module(module) => module,
            Program::Script(script) => Module {
                shebang: script.shebang,
                ..as_module(script.body.into_iter().map(ModuleItem::from).collect())
            },
        }),
        _ => parser.parse_module(),
    };
    let clamp = |at: usize| offset + source.floor_char_boundary(at.saturating_sub(offset));
    if let Some((excess, at)) = spent.excess.get() {
        return refused(
            Span::at(clamp(at.0 as usize - 1), 0),
            excess.describe(),
            true,
        );
    }
    let mut errors = parser.take_errors();
    drop(parser);
    let module = result.map_err(|error| errors.push(error)).ok();
    let located = |error: swc_ecma_parser::error::Error| {
        let span = span_of(&error);
        SyntaxError {
            span: Span::new(clamp(span.start), clamp(span.end.max(span.start))),
            message: error.kind().msg().into_owned(),
            past_limit: false,
        }
    };
    let mut errors: Vec<SyntaxError> = errors.into_iter().map(located).collect();
    errors.sort_by_key(|error| error.span.start);
    // What follows the first error is mostly its echo.
    errors.truncate(1);
    let (leading, trailing) = comments.borrow_all();
    let mut comments: Vec<Span> = leading
        .values()
        .chain(trailing.values())
        .flatten()
        .map(span_of)
        .collect();
    comments.sort_unstable();
    comments.dedup();
    Parsed {
        module,
        errors,
        comments,
    }
}

fn ambient_names(module: &Module) -> FxHashSet<Atom> {
    let mut described = FxHashSet::default();
    let mut created = FxHashSet::default();

    for declaration in module.body.iter().filter_map(declaration_of) {
        let (is_declared, names): (bool, Vec<&Ident>) = match declaration {
            Decl::Var(variables) => (
                variables.declare,
                variables
                    .decls
                    .iter()
                    .flat_map(|variable| bound_names(&variable.name))
                    .collect(),
            ),
            Decl::Fn(function) => (function.declare, vec![&function.ident]),
            Decl::Class(class) => (class.declare, vec![&class.ident]),
            // The members of a `const enum` are written into the code that uses them.
            Decl::TsEnum(enumeration) => (
                enumeration.declare && !enumeration.is_const,
                vec![&enumeration.id],
            ),
            Decl::TsModule(block)
                if let (TsModuleName::Ident(name), false) = (&block.id, block.global) =>
            {
                (block.declare, vec![name])
            }
            _ => continue,
        };
        let set = if is_declared {
            &mut described
        } else {
            &mut created
        };
        set.extend(names.into_iter().map(|name| name.sym.clone()));
    }

    // `declare namespace Shape` may add types to a `class Shape`.
    &described - &created
}

fn as_module(body: Vec<ModuleItem>) -> Module {
    Module {
        body,
        ..Module::default()
    }
}

fn syntax(grammar: Grammar) -> Syntax {
    let standard = EsSyntax {
        import_attributes: true,
        explicit_resource_management: true,
        ..EsSyntax::default()
    };
    match grammar {
        Grammar::TypeScript { jsx, declarations } => Syntax::Typescript(TsSyntax {
            tsx: jsx,
            dts: declarations,
            decorators: true,
            ..TsSyntax::default()
        }),
        Grammar::Module { jsx } => Syntax::Es(EsSyntax { jsx, ..standard }),
        Grammar::Json => Syntax::Es(standard),
        Grammar::Lenient => Syntax::Es(EsSyntax {
            jsx: true,
            decorators: true,
            decorators_before_export: true,
            auto_accessors: true,
            allow_return_outside_function: true,
            ..standard
        }),
    }
}
