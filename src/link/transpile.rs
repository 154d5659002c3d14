//! Turns a script into plain JavaScript with swc.

use std::rc::Rc;

use swc_atoms::Atom;
use swc_common::sync::Lrc;
use swc_common::{GLOBALS, Globals, Mark, SourceMap};
use swc_ecma_ast::{self as ast, Decl, Expr, Module, ModuleDecl, ModuleItem, Stmt, TsEnumDecl};
use swc_ecma_codegen::text_writer::JsWriter;
use swc_ecma_codegen::{Emitter, Node};
use swc_ecma_transforms_base::{fixer::fixer, hygiene::hygiene, resolver};
use swc_ecma_transforms_typescript::{Config, typescript};
use swc_ecma_visit::VisitMutWith;

use super::source_lines::{self, Code};
use crate::base::text::{self, LineIndex, Unit};
use crate::infer::constants::Constants;
use crate::infer::constants::value::Value;
use crate::parse::script::syntax::declaration_of;
use crate::parse::script::{self, Grammar, Script};
use crate::semantic::program::Program;
use crate::semantic::scope::ScopeId;
use crate::tree::imported::is_in_package;

/// The code of `script` without its types. `edit` may change the syntax tree once they are gone.
pub fn to_javascript<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    edit: impl FnOnce(&mut Module),
) -> Code {
    let mut module = if script.is_typescript() {
        without_types(program, script, edit)
    } else {
        let mut module = script.module.clone();
        edit(&mut module);
        module
    };
    module.shebang = None;

    // `fixer` adds the parentheses that the edits need.
    module.visit_mut_with(&mut fixer(None));
    if is_in_package(&script.path) {
        return Code::unchanged(swc_ecma_codegen::to_code(&module));
    }
    print_with_marks(&module, script)
}

fn print_with_marks(module: &Module, script: &Script) -> Code {
    let mut text = Vec::new();
    let mut positions = Vec::new();
    let files = Lrc::<SourceMap>::default();
    let mut emitter = Emitter {
        cfg: Default::default(),
        cm: files.clone(),
        comments: None,
        wr: JsWriter::new(files, "\n", &mut text, Some(&mut positions)),
    };
    module
        .emit_with(&mut emitter)
        .expect("writing to memory does not fail");

    let lines = LineIndex::new(&script.text, Unit::Bytes);
    let mut marks = Vec::new();
    for (origin, place) in positions {
        // swc counts positions from 1, and gives none to the code that it adds.
        let offset = (origin.0 as usize).checked_sub(1);
        if let Some(offset) = offset.filter(|&offset| offset < script.text.len()) {
            let source_line = lines.position(offset).line;
            marks.push(source_lines::Mark(
                place.line as usize + 1,
                place.col as usize + 1,
                source_line,
            ));
        }
    }
    marks.dedup_by_key(|mark| mark.2);

    Code {
        text: String::from_utf8(text).expect("swc writes UTF-8"),
        marks,
    }
}

fn without_types<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    edit: impl FnOnce(&mut Module),
) -> Module {
    let mut module = parse_again(script);
    inline_enum_values(program, script, &mut module);

    GLOBALS.set(&Globals::new(), || {
        let mut tree = ast::Program::Module(module);
        resolve_and_strip_types(&mut tree);

        if let ast::Program::Module(module) = &mut tree {
            edit(module);
        }

        // `hygiene` renames the variables that would clash.
        tree.apply(hygiene()).module().unwrap_or_default()
    })
}

/// swc's transforms need the marks of their own run, so the script's own tree will not do.
fn parse_again(script: &Script) -> Module {
    let grammar = Grammar::of(&script.path).unwrap_or(Grammar::PLAIN_TYPESCRIPT);
    let start = text::bom_length(&script.text);

    let parsed = script::parse(&script.text[start..], start, grammar);
    parsed.module.unwrap_or_default()
}

fn resolve_and_strip_types(tree: &mut ast::Program) {
    let unresolved = Mark::new();
    let top_level = Mark::new();
    tree.mutate(resolver(unresolved, top_level, true));

    let config = Config {
        native_class_properties: true,
        ..Config::default()
    };
    tree.mutate(typescript(config, unresolved, top_level));
}

/// Writes the values of enum members into `copy`, which is a second parse of `script`.
///
/// swc sees one file at a time. In `enum A { X = Imported.Y, Z }` it could not number `Z`, or tell
/// whether `X` is a string.
fn inline_enum_values<'a>(program: &Rc<Program<'a>>, script: &'a Script, copy: &mut Module) {
    let mut constants = Constants::new(program.clone());

    for (original, copied) in script.module.body.iter().zip(&mut copy.body) {
        if let Some(Decl::TsEnum(original)) = declaration_of(original)
            && let Some(Decl::TsEnum(copied)) = declaration_of_mut(copied)
        {
            inline_members(
                &mut constants,
                program.module_scope(script),
                original,
                copied,
            );
        }
    }
}

fn inline_members<'a>(
    constants: &mut Constants<'a>,
    scope: ScopeId,
    original: &'a TsEnumDecl,
    copy: &mut TsEnumDecl,
) {
    for (index, member) in copy.members.iter_mut().enumerate() {
        let Ok(constant) = constants.enum_member(scope, original, index) else {
            continue;
        };

        match constant.value {
            Value::Number(number) if member.init.is_none() => member.init = Some(number.into()),
            Value::String(text) => member.init = Some(Box::new(Expr::from(Atom::from(&*text)))),
            _ => {}
        }
    }
}

fn declaration_of_mut(item: &mut ModuleItem) -> Option<&mut Decl> {
    match item {
        ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => Some(&mut export.decl),
        ModuleItem::Stmt(Stmt::Decl(declaration)) => Some(declaration),
        _ => None,
    }
}
