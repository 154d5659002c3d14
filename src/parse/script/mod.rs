//! One JavaScript, TypeScript or JSON file, parsed by swc with its scopes resolved.

mod ambient;
mod budget;
mod early_errors;
mod grammar;
mod parser;
pub mod regex;
pub mod syntax;
pub mod tokens;

use std::any::Any;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::{GLOBALS, Globals, Mark, Spanned, SyntaxContext};
use swc_ecma_ast::{Expr, Ident, ImportDecl, Module, ModuleDecl, ModuleItem};
use swc_ecma_transforms_base::resolver;
use swc_ecma_visit::VisitMutWith;

pub use self::grammar::{Grammar, is_declaration_file};
pub use self::parser::{Parsed, parse};
use self::syntax::unwrapped;
use super::SyntaxError;
use super::jsdoc::Translation;
use super::jsdoc::doc::Doc;
use crate::base::paths;
use crate::base::text::{self, Span};

pub struct Script {
    pub path: String,
    pub text: String,
    /// Empty if the parse failed.
    pub module: Module,
    /// Whether `module` holds the whole file.
    pub is_parsed: bool,
    /// Why the file is not a valid ES module.
    pub errors: Vec<SyntaxError>,
    /// Whether it is valid despite `errors`: as CommonJS, as a classic script, or with JSX.
    pub is_valid_leniently: bool,
    /// In the order of the file.
    pub comments: Vec<Span>,
    contexts: NameContexts,
    /// Names that only `declare` mentions. They describe globals and create nothing.
    ambient_names: FxHashSet<Atom>,
    jsdoc: OnceLock<Translation>,
    /// See [`Script::cached_analysis`].
    analysis: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// The contexts with which swc's resolver marks an identifier, by where it is declared.
struct NameContexts {
    undeclared: SyntaxContext,
    top_level: SyntaxContext,
}

impl Script {
    pub fn parse(path: &str, text: &str, grammar: Grammar) -> Self {
        let (parsed, is_valid_leniently) = parse_with_fallback(path, text, grammar);
        let is_parsed = parsed.module.is_some();
        let mut module = parsed.module.unwrap_or_default();
        let contexts = resolve_names(&mut module, grammar);

        let mut script = Self {
            path: path.to_owned(),
            text: text.to_owned(),
            ambient_names: ambient::ambient_names(&module),
            module,
            is_parsed,
            errors: parsed.errors,
            is_valid_leniently,
            comments: parsed.comments,
            contexts,
            jsdoc: OnceLock::new(),
            analysis: OnceLock::new(),
        };
        if script.errors.is_empty() {
            script.errors = early_errors::find(&script);
        }
        script
    }

    pub fn is_typescript(&self) -> bool {
        matches!(Grammar::of(&self.path), Some(Grammar::TypeScript { .. }))
    }

    pub fn is_json(&self) -> bool {
        Grammar::of(&self.path) == Some(Grammar::Json)
    }

    /// The value of a JSON file, which is parsed as `export default <value>`.
    pub fn json_value(&self) -> Option<&Expr> {
        if !self.is_json() {
            return None;
        }
        let export = self.imports_and_exports().next()?;
        Some(&export.as_export_default_expr()?.expr)
    }

    /// Whether it has an `import` or an `export`.
    pub fn has_module_syntax(&self) -> bool {
        self.imports_and_exports().next().is_some()
    }

    pub fn imports_and_exports(&self) -> impl Iterator<Item = &ModuleDecl> {
        let items = self.module.body.iter();
        items.filter_map(ModuleItem::as_module_decl)
    }

    pub fn imports(&self) -> impl Iterator<Item = &ImportDecl> {
        self.imports_and_exports().filter_map(ModuleDecl::as_import)
    }

    /// Whether nothing in the file creates this name.
    pub fn is_global(&self, name: &Ident) -> bool {
        name.ctxt == self.contexts.undeclared
            || (self.is_top_level(name.ctxt) && self.ambient_names.contains(&name.sym))
    }

    /// Whether `expr` is the global called `name`, and not a variable of that name.
    pub fn is_global_named(&self, expr: &Expr, name: &str) -> bool {
        unwrapped(expr)
            .as_ident()
            .is_some_and(|ident| ident.sym == name && self.is_global(ident))
    }

    /// Whether `declare` describes this name, and nothing in the file creates it.
    pub fn is_ambient(&self, name: &Ident) -> bool {
        self.is_global(name) && self.ambient_names.contains(&name.sym)
    }

    /// Whether an identifier with this context is declared at the top level of the file.
    pub fn is_top_level(&self, context: SyntaxContext) -> bool {
        context == self.contexts.top_level
    }

    /// Keeps one result of a later layer with the script, so that the parser need not know its type.
    ///
    /// # Panics
    ///
    /// If it is called with two different types: there is room for only one.
    pub(crate) fn cached_analysis<T: Any + Send + Sync>(
        &self,
        analyze: impl FnOnce(&Self) -> T,
    ) -> &T {
        self.analysis
            .get_or_init(|| Box::new(analyze(self)))
            .downcast_ref()
            .expect("a script caches one type of analysis")
    }

    /// The types that its JSDoc declares, as TypeScript. Their positions lie past the end of the file.
    pub fn jsdoc(&self) -> &Translation {
        self.jsdoc.get_or_init(|| Translation::of(self))
    }

    pub fn is_from_jsdoc(&self, node: &impl Spanned) -> bool {
        span_of(node).start > self.text.len()
    }

    /// Where a node is in the file. For a node translated from JSDoc, that is inside the comment.
    pub fn locate(&self, node: &impl Spanned) -> Span {
        if self.is_from_jsdoc(node) {
            self.jsdoc().origin(span_of(node).start)
        } else {
            span_of(node)
        }
    }

    /// The text that a node was parsed from.
    pub fn source(&self, node: &impl Spanned) -> &str {
        if self.is_from_jsdoc(node) {
            self.jsdoc().source(span_of(node))
        } else {
            self.text.get(span_of(node).range()).unwrap_or_default()
        }
    }

    /// The doc comment of the node that starts at `offset`. Ordinary comments may lie between them.
    pub fn doc_before(&self, offset: usize) -> Option<Doc> {
        if offset > self.text.len() {
            return self.jsdoc().doc_at(offset);
        }

        let count_before = self
            .comments
            .partition_point(|comment| comment.end <= offset);
        let mut gap_end = offset;
        for &comment in self.comments[..count_before].iter().rev() {
            let gap = &self.text[comment.end..gap_end];
            if !gap.trim_start().is_empty() {
                return None;
            }

            if Doc::is_doc_comment(&self.text[comment.range()]) {
                // In `a: string; /** About a. */`, the comment is not about the next line.
                let ends_its_line = gap.contains(['\n', '\r']);
                if ends_its_line && self.follows_code_on_its_line(comment) {
                    return None;
                }
                return Some(Doc::parse(&self.text, comment));
            }
            gap_end = comment.start;
        }
        None
    }

    /// An opening bracket or another comment does not count as code.
    fn follows_code_on_its_line(&self, comment: Span) -> bool {
        let before = self.text[..comment.start].trim_end_matches([' ', '\t']);
        let starts_file = text::without_bom(before).is_empty();
        !starts_file && !before.ends_with(['\n', '\r', '{', '(', '/'])
    }
}

/// The byte range of a node. swc counts positions from 1, and spans count from 0.
pub fn span_of(node: &impl Spanned) -> Span {
    let span = node.span();
    Span::new(
        (span.lo.0 as usize).saturating_sub(1),
        (span.hi.0 as usize).saturating_sub(1),
    )
}

/// Parses a file, and tries the lenient grammar on JavaScript that is not a valid module.
/// Also returns whether that second try succeeded.
fn parse_with_fallback(path: &str, text: &str, grammar: Grammar) -> (Parsed, bool) {
    let start = text::bom_length(text);
    let strict = parse(&text[start..], start, grammar);
    let Some(strict_error) = strict.errors.first() else {
        return (strict, false);
    };
    if strict_error.past_limit || !matches!(paths::extension(path), "js" | "cjs" | "jsx") {
        return (strict, false);
    }

    let mut lenient = parse(&text[start..], start, Grammar::Lenient);
    let Some(lenient_error) = lenient.errors.first() else {
        lenient.errors = strict.errors;
        return (lenient, true);
    };

    // The grammar that got further is the one that the author meant.
    if lenient_error.span.start > strict_error.span.start {
        (lenient, false)
    } else {
        (strict, false)
    }
}

/// Marks each identifier with the scope that declares it.
fn resolve_names(module: &mut Module, grammar: Grammar) -> NameContexts {
    let is_typescript = matches!(grammar, Grammar::TypeScript { .. });

    GLOBALS.set(&Globals::new(), || {
        let undeclared = Mark::new();
        let top_level = Mark::new();
        module.visit_mut_with(&mut resolver(undeclared, top_level, is_typescript));

        NameContexts {
            undeclared: SyntaxContext::empty().apply_mark(undeclared),
            top_level: SyntaxContext::empty().apply_mark(top_level),
        }
    })
}

#[cfg(test)]
impl Script {
    /// Parses `text` with the grammar that `path` implies.
    pub(crate) fn for_test(path: &str, text: &str) -> Self {
        Self::parse(path, text, Grammar::of(path).unwrap())
    }

    /// The expression of the last statement.
    pub(crate) fn last_expression(&self) -> &Expr {
        let statement = self.module.body.last().unwrap().as_stmt().unwrap();
        &statement.as_expr().unwrap().expr
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_the_byte_order_mark() {
        let script = Script::for_test("a.js", "\u{feff}first;");

        assert_eq!(span_of(script.last_expression()), Span::new(3, 8));
        assert_eq!(script.source(script.last_expression()), "first");
    }

    #[test]
    fn commonjs_keeps_its_module_error_but_is_parsed() {
        let script = Script::for_test("a.js", "if (done) return;");

        assert_eq!(script.errors.len(), 1);
        assert!(script.is_parsed && script.is_valid_leniently);
        assert!(!Script::for_test("a.mjs", "if (done) return;").is_valid_leniently);
    }

    #[test]
    fn the_error_comes_from_the_grammar_that_got_further() {
        let text = "const a = <b />;\nconst c = ;";
        let script = Script::for_test("a.js", text);

        assert_eq!(script.errors[0].span.start, text.len() - 1);
        assert!(!script.is_valid_leniently);
    }

    #[test]
    fn a_name_is_global_unless_the_file_creates_it() {
        let is_global = |text| {
            let script = Script::for_test("a.ts", text);
            script.is_global_named(script.last_expression(), "Shape")
        };

        assert!(is_global("Shape"));
        assert!(is_global("declare const Shape: object; Shape"));
        assert!(!is_global("const Shape = 1; Shape"));
        assert!(!is_global(
            "class Shape {} declare namespace Shape {} Shape"
        ));
    }

    #[test]
    fn a_doc_comment_belongs_to_the_code_after_it() {
        let has_doc = |text: &str| {
            let offset = text.find("target").unwrap();
            Script::for_test("a.js", text).doc_before(offset).is_some()
        };

        assert!(has_doc("/** Doc. */\ntarget;"));
        assert!(has_doc("/** Doc. */\n// Note.\ntarget;"));
        assert!(has_doc("other; /** Doc. */ target;"));
        assert!(!has_doc("other; /** Doc. */\ntarget;"));
        assert!(!has_doc("/** Doc. */\nother;\ntarget;"));
    }

    #[test]
    fn only_a_json_file_has_a_json_value() {
        let json = Script::for_test("a.json", " [1, 2]\n");

        assert_eq!(json.source(json.json_value().unwrap()), "[1, 2]");
        assert!(
            Script::for_test("a.js", "export default 1")
                .json_value()
                .is_none()
        );
    }
}
