//! The fields that `run` reads from its input.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::Id;

use crate::base::limits;
use crate::base::text::Span;
use crate::infer::site::Site;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{bindings, without_default};
use crate::semantic::functions::{Function, resolve_function};
use crate::semantic::program::Program;
use crate::semantic::usage::Access;

/// Members that every object has.
pub const INHERITED: [&str; 5] = [
    "hasOwnProperty",
    "toString",
    "valueOf",
    "constructor",
    "toLocaleString",
];

/// A place where a function reads its parameter, with the keys that it follows.
pub type Read<'a> = (Site<'a>, Vec<String>);

/// Each place where `run` reads its input.
pub fn input_reads<'a>(program: &Program<'a>, run: Function<'a>) -> Vec<Read<'a>> {
    parameter_reads(program, run, 0)
}

/// Each place where a function that `run` hands its whole input to reads it.
pub fn helper_reads<'a>(program: &Program<'a>, run: Function<'a>) -> Vec<Read<'a>> {
    const MOST_CALLS: usize = 32;
    let script = program.script(run.scope);
    let Some(input) = run
        .callable
        .parameters()
        .first()
        .and_then(|&first| without_default(first).as_ident())
    else {
        return Vec::new();
    };
    let is_input = |argument: &Option<Access>| {
        argument
            .as_ref()
            .is_some_and(|access| access.steps.is_empty() && access.root.to_id() == input.to_id())
    };

    let mut reads = Vec::new();
    for call in script
        .usage()
        .calls
        .iter()
        .filter(|call| call.arguments.iter().any(is_input))
        .take(MOST_CALLS)
    {
        let callee = &call.callee.root;
        if call.callee.steps.is_empty()
            && script.is_top_level(callee.ctxt)
            && let Some(helper) = resolve_function(program, run.scope, &[&callee.sym]).function()
            && let Some(position) = call.arguments.iter().position(is_input)
        {
            reads.extend(parameter_reads(program, helper, position));
        }
    }
    reads
}

fn parameter_reads<'a>(
    program: &Program<'a>,
    function: Function<'a>,
    position: usize,
) -> Vec<Read<'a>> {
    let Some(&parameter) = function.callable.parameters().get(position) else {
        return Vec::new();
    };
    let parameter = without_default(parameter);
    let script = program.script(function.scope);
    let usage = script.usage();
    let known = |steps: &[Option<Atom>]| {
        steps
            .iter()
            .map_while(|step| step.as_deref().map(str::to_owned))
            .collect::<Vec<_>>()
    };
    let mut reads: Vec<(Span, Vec<String>)> = Vec::new();
    let named = bindings(parameter)
        .into_iter()
        .filter(|binding| !binding.is_rest && !parameter.is_rest());
    // Code that adds to its input may read back what it added.
    let written: FxHashSet<Id> = usage
        .writes
        .iter()
        .map(|write| write.access.root.to_id())
        .collect();
    let mut paths: FxHashMap<Id, Vec<Option<Atom>>> = FxHashMap::default();
    for binding in named {
        reads.push((span_of(binding.name), known(&binding.steps)));
        paths.extend(
            [(binding.name.to_id(), binding.steps)]
                .into_iter()
                .filter(|(name, _)| !written.contains(name)),
        );
    }
    for alias in usage.aliases.iter().filter(|alias| alias.is_declaration) {
        let Some(path) = paths
            .get(&alias.value.root.to_id())
            .filter(|path| path.len() < limits::SCHEMA_DEPTH)
        else {
            continue;
        };
        let path = [path.as_slice(), &alias.value.steps].concat();
        reads.push((alias.span, known(&path)));
        paths.extend((!written.contains(&alias.name)).then(|| (alias.name.clone(), path)));
    }
    for read in &usage.reads {
        let path = paths.get(&read.access.root.to_id());
        reads.extend(path.map(|path| {
            (
                read.span,
                known(&[path.as_slice(), &read.access.steps].concat()),
            )
        }));
    }
    reads.sort();
    reads
        .into_iter()
        .map(|(span, steps)| (Site { script, span }, steps))
        .collect()
}
