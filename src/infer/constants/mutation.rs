//! Finds code that changes a constant which an explicit schema was built from.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::Id;

use super::Constants;
use super::copies::Copies;
use super::value::Constant;
use crate::infer::site::Site;
use crate::parse::script::Script;
use crate::parse::script::syntax::bindings;
use crate::semantic::functions::{Function, resolve_function};
use crate::semantic::scope::{Declaration, Meaning};
use crate::semantic::usage::{Access, Use};

/// What each name of each script may stand for.
type Aliases<'a> = FxHashMap<(&'a str, Id), Vec<(&'a Script, Access)>>;

/// The first place in `scripts` that changes `result`, or something that was read to build it.
pub fn first_change<'a>(
    constants: &Constants<'a>,
    result: &Constant<'a>,
    scripts: &[&'a Script],
) -> Option<Site<'a>> {
    let mut writes = scripts
        .iter()
        .flat_map(|&script| {
            script
                .usage()
                .writes
                .iter()
                .map(move |write| (script, write))
        })
        .peekable();
    writes.peek()?;
    let mut parts = FxHashSet::default();
    collect_identities(result, &mut parts);
    let copies = scripts
        .iter()
        .map(|&script| (script.path.as_str(), Copies::of(script)))
        .collect();
    let search = Search {
        constants,
        aliases: aliases(constants, scripts),
        copies,
        parts,
    };
    writes
        .find(|(script, write)| search.changes(script, write))
        .map(|(script, write)| Site {
            script,
            span: write.span,
        })
}

struct Search<'s, 'a> {
    constants: &'s Constants<'a>,
    aliases: Aliases<'a>,
    /// By the path of the script.
    copies: FxHashMap<&'a str, Copies>,
    /// The arrays and objects that are themselves part of the result.
    parts: FxHashSet<usize>,
}

impl<'a> Search<'_, 'a> {
    fn changes(&self, script: &'a Script, write: &Use) -> bool {
        // What `run` does comes too late to change a copy that was made as the module loaded.
        let is_late = write.context.owner.as_deref() == Some("run");
        let Some((key, container)) = write.access.steps.split_last() else {
            return !is_late && self.used_value(script, &write.access).is_some();
        };
        let container = Access {
            root: write.access.root.clone(),
            steps: container.to_vec(),
        };
        let was_read = |identity: usize| match key {
            Some(key) => [None, Some((**key).into())]
                .into_iter()
                .any(|key| self.constants.reads.contains(&(identity, key))),
            None => self
                .constants
                .reads
                .iter()
                .any(|&(read, _)| read == identity),
        };
        self.containers(script, container)
            .into_iter()
            .any(|identity| self.parts.contains(&identity) || !is_late && was_read(identity))
    }

    /// The arrays and objects among the evaluated constants that `access` may stand for.
    fn containers(&self, script: &'a Script, access: Access) -> Vec<usize> {
        const MOST_ALIASES: usize = 256;
        let mut candidates = vec![(script, access)];
        let mut identities = Vec::new();
        for next in 0..MOST_ALIASES {
            let Some((script, access)) = candidates.get(next).cloned() else {
                break;
            };
            if let Some((value, steps)) = self.used_value(script, &access) {
                identities.extend(
                    steps
                        .iter()
                        .fold(vec![value], |values, key| parts_at(&values, key.as_deref()))
                        .into_iter()
                        .filter_map(|value| value.value.identity()),
                );
            }
            let meanings = self
                .aliases
                .get(&(script.path.as_str(), access.root.to_id()))
                .into_iter()
                .flatten();
            candidates.extend(
                meanings
                    .take(MOST_ALIASES)
                    .map(|(script, meaning)| (*script, meaning.then(&access.steps))),
            );
            if let Some(copies) = self.copies.get(script.path.as_str()) {
                candidates.extend(
                    copies
                        .originals(&access, MOST_ALIASES)
                        .into_iter()
                        .map(|original| (script, original)),
                );
            }
        }
        identities
    }

    /// The evaluated declaration that `access` starts at, and the steps that remain.
    fn used_value<'v>(
        &self,
        script: &'a Script,
        access: &'v Access,
    ) -> Option<(&Constant<'a>, &'v [Option<Atom>])> {
        let program = &self.constants.program;
        let mut symbol = program
            .lookup(
                program.module_scope(script),
                &access.root.sym,
                Meaning::Runtime,
            )
            .ok()
            .filter(|_| script.is_top_level(access.root.ctxt))?;
        let mut steps = access.steps.as_slice();
        while let (Declaration::Module(_) | Declaration::Namespace(_), [Some(name), rest @ ..]) =
            (symbol.first()?.what, steps)
        {
            (symbol, steps) = (program.member(&symbol, name, Meaning::Runtime).ok()?, rest);
        }
        Some((
            self.constants
                .declarations
                .get(&symbol.first()?.identity())?
                .as_ref()?,
            steps,
        ))
    }
}

/// Variables with their values, and parameters with the arguments that calls give them.
fn aliases<'a>(constants: &Constants<'a>, scripts: &[&'a Script]) -> Aliases<'a> {
    let program = &constants.program;
    let mut aliases = Aliases::default();
    for &script in scripts {
        for alias in &script.usage().aliases {
            aliases
                .entry((&script.path, alias.name.clone()))
                .or_default()
                .push((script, alias.value.clone()));
        }
        for call in script.usage().calls.iter().filter(|call| {
            script.is_top_level(call.callee.root.ctxt) && call.arguments.iter().any(Option::is_some)
        }) {
            let steps: Option<Vec<&str>> = [Some(&*call.callee.root.sym)]
                .into_iter()
                .chain(call.callee.steps.iter().map(|step| step.as_deref()))
                .collect();
            let Some(Function {
                callable, scope, ..
            }) = steps.and_then(|steps| {
                resolve_function(program, program.module_scope(script), &steps).function()
            })
            else {
                continue;
            };
            for (parameter, argument) in callable.parameters().into_iter().zip(&call.arguments) {
                for (binding, argument) in bindings(parameter)
                    .into_iter()
                    .filter(|binding| !binding.is_rest)
                    .zip(argument.iter().cycle())
                {
                    aliases
                        .entry((&program.script(scope).path, binding.name.to_id()))
                        .or_default()
                        .push((script, argument.then(&binding.steps)));
                }
            }
        }
    }
    aliases
}

/// The part of each value under `key`, or all its parts where the key is not known.
fn parts_at<'v, 'a>(values: &[&'v Constant<'a>], key: Option<&str>) -> Vec<&'v Constant<'a>> {
    let mut seen = FxHashSet::default();
    let parts = values.iter().flat_map(|value| {
        key.map_or_else(
            || value.children(),
            |key| value.entry(key).map(|(_, part)| part).into_iter().collect(),
        )
    });
    parts
        .filter(|part| seen.insert(part.value.identity()))
        .collect()
}

fn collect_identities(constant: &Constant<'_>, identities: &mut FxHashSet<usize>) {
    if constant
        .value
        .identity()
        .is_some_and(|identity| identities.insert(identity))
    {
        constant
            .children()
            .into_iter()
            .for_each(|child| collect_identities(child, identities));
    }
}
