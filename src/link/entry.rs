//! Wraps a tool's module, so that `run` gets the input that its schema promises on any host.
//!
//! The module's code moves into a function, where its names cannot clash with those added here.
//! `entry.js` then fills in the schema's defaults, or applies the parse of a zod schema.

use indexmap::IndexMap;
use serde_json::Value;
use swc_ecma_ast::{DefaultDecl, ExportSpecifier, Module, ModuleDecl, ModuleItem, NamedExport};

use super::string_literal;
use crate::base::text::Span;
use crate::infer::tool::Tool;
use crate::infer::write::javascript_literal;
use crate::parse::script::syntax::declared_names;
use crate::parse::script::{self, Grammar, span_of};
use crate::schema;

const RUNTIME: &str = include_str!("entry.js");

/// Whether the tool's own `run` would not get the input that its schema promises.
pub fn needs_entry(tool: &Tool<'_>) -> bool {
    may_parse(tool) || tool.schema.as_ref().is_some_and(schema::has_defaults)
}

/// Whether the exported `inputSchema` may be an object of a library, with a parse of its own.
fn may_parse(tool: &Tool<'_>) -> bool {
    tool.explicit.is_some() && !tool.exports_json_schema()
}

/// Wraps `code`, the linked module of `tool`. The result exports what the tool's listing says as literals.
pub fn with_entry(tool: &Tool<'_>, code: &str) -> String {
    let prefix = unused_prefix(code);
    let Parts {
        imports,
        body,
        mut exports,
    } = Parts::of(code, &prefix);

    let members: Vec<String> = exports
        .iter()
        .map(|(name, variable)| format!("[{}]: {variable}", string_literal(name)))
        .collect();
    // In an array, since `await` would call an export named `then`.
    let mut module = format!(
        "{imports}const [{prefix}] = await (async () => {{\n{body}\n;return [{{ {} }}];\n}})();\n\n",
        members.join(", ")
    );

    for (name, value) in literal_exports(tool) {
        module += &format!("export const {name} = {};\n", javascript_literal(&value));
        exports.shift_remove(name);
    }

    module += &run_export(tool, &prefix);
    exports.shift_remove("run");

    for (index, name) in exports.keys().enumerate() {
        let name = string_literal(name);
        module += &format!("const {prefix}{index} = {prefix}[{name}];\n");
        module += &format!("export {{ {prefix}{index} as {name} }};\n");
    }
    module
}

fn literal_exports(tool: &Tool<'_>) -> Vec<(&'static str, Value)> {
    let mut exports = Vec::new();
    if let Some(description) = &tool.description {
        exports.push(("description", description.as_str().into()));
    }
    if let Some(schema) = tool.published_schema() {
        exports.push(("inputSchema", schema.into_owned()));
    }
    exports.extend(tool.metadata.entries());
    exports
}

/// `own` is the variable that holds the exports of the tool's own code.
fn run_export(tool: &Tool<'_>, own: &str) -> String {
    let mut code = String::new();
    let mut callee = format!("{own}.run");

    if needs_entry(tool) {
        let defaults = match &tool.schema {
            Some(schema) if schema::has_defaults(schema) => {
                let json = schema::normalized(schema).to_string();
                format!("JSON.parse({})", string_literal(&json))
            }
            _ => "null".to_owned(),
        };
        code =
            format!("\nconst {own}Run = (\n{RUNTIME})({callee}, {defaults}, {own}.inputSchema);\n");
        callee = format!("{own}Run");
    }

    code + &format!(
        "\nexport function run(input, context) {{\n  return {callee}(input, context);\n}}\n"
    )
}

/// Starts each variable that is added here.
fn unused_prefix(code: &str) -> String {
    let underscores = code
        .split("$tool")
        .skip(1)
        .map(|after| after.len() - after.trim_start_matches('_').len() + 1);
    format!("$tool{}", "_".repeat(underscores.max().unwrap_or_default()))
}

/// A module taken apart.
#[derive(Default)]
struct Parts {
    /// The statements that must stay at the top level.
    imports: String,
    /// All other code, without its `export` keywords.
    body: String,
    /// The variable behind each export.
    exports: IndexMap<String, String>,
}

impl Parts {
    fn of(code: &str, prefix: &str) -> Self {
        let mut parts = Self::default();
        let mut copied = 0;

        for module in parse_top_level(code) {
            // A `#!` line is only valid at the start of a file.
            if module.shebang.is_some() {
                parts.body += "//";
            }

            for item in &module.body {
                if let ModuleItem::ModuleDecl(declaration) = item {
                    let span = span_of(declaration);
                    parts.body += &code[copied..span.start];
                    parts.add(declaration, code, prefix);
                    copied = span.end;
                }
            }
        }

        parts.body += &code[copied..];
        parts
    }

    /// Each statement leaves a `;` behind, so that the lines around it do not run together.
    fn add(&mut self, declaration: &ModuleDecl, code: &str, prefix: &str) {
        let source = |span: Span| &code[span.range()];
        self.body.push(';');

        match declaration {
            ModuleDecl::ExportDecl(export) => {
                self.body += &source(span_of(export))["export".len()..];
                for name in declared_names(&export.decl) {
                    self.export(&name.sym, &name.sym);
                }
            }
            ModuleDecl::ExportNamed(export) if export.src.is_none() => self.add_named(export),
            ModuleDecl::ExportDefaultExpr(export) => {
                self.add_default(source(span_of(&export.expr)), prefix);
            }
            ModuleDecl::ExportDefaultDecl(export) => {
                let text = source(span_of(&export.decl));
                let name = match &export.decl {
                    DefaultDecl::Fn(function) => function.ident.as_ref(),
                    DefaultDecl::Class(class) => class.ident.as_ref(),
                    DefaultDecl::TsInterfaceDecl(_) => None,
                };
                match name {
                    Some(name) => {
                        self.body += text;
                        self.export("default", &name.sym);
                    }
                    None => self.add_default(text, prefix),
                }
            }
            _ => {
                self.imports += source(span_of(declaration));
                self.imports.push('\n');
            }
        }
    }

    fn add_named(&mut self, export: &NamedExport) {
        for specifier in &export.specifiers {
            if let ExportSpecifier::Named(named) = specifier {
                let name = named.exported.as_ref().unwrap_or(&named.orig);
                self.export(&name.atom(), &named.orig.atom());
            }
        }
    }

    fn add_default(&mut self, value: &str, prefix: &str) {
        let variable = format!("{prefix}Default");
        self.body += &format!("const {variable} = {value};");
        self.export("default", &variable);
    }

    fn export(&mut self, name: &str, variable: &str) {
        self.exports.insert(name.to_owned(), variable.to_owned());
    }
}

/// The syntax trees that hold the module's imports and exports, in order.
fn parse_top_level(code: &str) -> Vec<Module> {
    let parse = |part: &str| {
        let start = Span::of_slice(code, part).start;
        script::parse(part, start, Grammar::Module { jsx: false }).module
    };
    if let Some(module) = parse(code) {
        return vec![module];
    }

    // Many scripts together can pass the limits for one. The linker then wrote the top level
    // itself: first the imports and last the exports, each on a line of its own.
    let imports = code.lines().take_while(|line| line.starts_with("import "));
    let mut last_lines: Vec<&str> = code
        .lines()
        .rev()
        .take_while(|line| line.starts_with("export ") || line.starts_with("const "))
        .collect();
    last_lines.reverse();

    imports.chain(last_lines).filter_map(parse).collect()
}
