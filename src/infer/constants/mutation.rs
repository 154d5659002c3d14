//! Finds code that changes a constant which an explicit schema was built from.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use super::Constants;
use super::aliases::{Aliases, Reference};
use super::copies::Copies;
use super::value::{Constant, Identity};
use crate::infer::site::Site;
use crate::parse::script::Script;
use crate::semantic::scope::{Declaration, Meaning};
use crate::semantic::usage::{Access, Use};

/// Aliases may form a cycle, as in `node = node.next`, so only so many are followed.
const MOST_ALIASES: usize = 256;

/// The first place in `scripts` that changes `result`, or something that was read to build it.
pub fn first_change<'a>(
    constants: &Constants<'a>,
    result: &Constant<'a>,
    scripts: &[&'a Script],
) -> Option<Site<'a>> {
    let has_writes = |script: &&Script| !script.usage().writes.is_empty();
    if !scripts.iter().any(has_writes) {
        return None;
    }

    let search = Search::new(constants, result, scripts);
    for &script in scripts {
        for write in &script.usage().writes {
            if search.is_change(script, write) {
                return Some(Site::new(script, write.span));
            }
        }
    }
    None
}

struct Search<'s, 'a> {
    constants: &'s Constants<'a>,
    aliases: Aliases<'a>,
    /// By the path of the script.
    copies: FxHashMap<&'a str, Copies>,
    /// The arrays and objects that are themselves part of the result.
    result_parts: FxHashSet<Identity>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(constants: &'s Constants<'a>, result: &Constant<'a>, scripts: &[&'a Script]) -> Self {
        let mut result_parts = FxHashSet::default();
        collect_identities(result, &mut result_parts);

        let copies = scripts
            .iter()
            .map(|&script| (script.path.as_str(), Copies::of(script)))
            .collect();

        Self {
            constants,
            aliases: Aliases::of(&constants.program, scripts),
            copies,
            result_parts,
        }
    }

    fn is_change(&self, script: &'a Script, write: &Use) -> bool {
        // The result was built as the module loaded. After that, only a change to one of its own parts reaches it.
        let is_after_loading = write.context.owner.as_deref() == Some("run");

        let Some((key, container_steps)) = write.access.steps.split_last() else {
            // `limit = 5` assigns the variable itself.
            return !is_after_loading && self.evaluated_root(script, &write.access).is_some();
        };
        let access = Access {
            root: write.access.root.clone(),
            steps: container_steps.to_vec(),
        };

        for container in self.containers(Reference { script, access }) {
            let was_read = self.constants.reads.contains(container, key.as_deref());
            if self.result_parts.contains(&container) || (was_read && !is_after_loading) {
                return true;
            }
        }
        false
    }

    /// The evaluated arrays and objects that `start` may stand for, through aliases and shallow copies.
    fn containers(&self, start: Reference<'a>) -> Vec<Identity> {
        let mut queue = vec![start];
        let mut containers = Vec::new();

        for next in 0..MOST_ALIASES {
            let Some(reference) = queue.get(next) else {
                break;
            };
            containers.extend(self.direct_containers(reference));

            let others = self.other_references(reference);
            queue.extend(others);
        }
        containers
    }

    /// The arrays and objects that `reference` leads to, if it starts at an evaluated declaration.
    fn direct_containers(&self, reference: &Reference<'a>) -> Vec<Identity> {
        let Some((root, steps)) = self.evaluated_root(reference.script, &reference.access) else {
            return Vec::new();
        };

        let mut reached = vec![root];
        for key in steps {
            reached = parts_at(&reached, key.as_deref());
        }
        reached
            .iter()
            .filter_map(|constant| constant.value.identity())
            .collect()
    }

    /// Other ways to reach the same value, one alias or one copy away.
    fn other_references(&self, reference: &Reference<'a>) -> Vec<Reference<'a>> {
        let script = reference.script;
        let mut others = Vec::new();

        let targets = self.aliases.targets(script, &reference.access.root);
        for target in targets.iter().take(MOST_ALIASES) {
            others.push(Reference {
                script: target.script,
                access: target.access.then(&reference.access.steps),
            });
        }

        if let Some(copies) = self.copies.get(script.path.as_str()) {
            for access in copies.originals(&reference.access, MOST_ALIASES) {
                others.push(Reference { script, access });
            }
        }
        others
    }

    /// The evaluated declaration that `access` starts at, and the steps that remain.
    fn evaluated_root<'v>(
        &self,
        script: &'a Script,
        access: &'v Access,
    ) -> Option<(&'s Constant<'a>, &'v [Option<Atom>])> {
        if !script.is_top_level(access.root.ctxt) {
            return None;
        }

        let program = &self.constants.program;
        let scope = program.module_scope(script);
        let mut symbol = program
            .lookup(scope, &access.root.sym, Meaning::Runtime)
            .ok()?;

        // After `import * as shared`, the declaration in `shared.limits.max` is `limits`.
        let mut steps = access.steps.as_slice();
        while let Declaration::Module(_) | Declaration::Namespace(_) = symbol.first()?.what
            && let [Some(name), rest @ ..] = steps
        {
            symbol = program.member(&symbol, name, Meaning::Runtime).ok()?;
            steps = rest;
        }

        let evaluated = self.constants.declarations.get(&symbol[0].identity())?;
        Some((evaluated.as_ref()?, steps))
    }
}

/// The part of each value under `key`, or all its parts where the key is not known.
fn parts_at<'v, 'a>(values: &[&'v Constant<'a>], key: Option<&str>) -> Vec<&'v Constant<'a>> {
    let mut parts = Vec::new();
    for value in values {
        let Some(key) = key else {
            parts.extend(value.children());
            continue;
        };
        if let Some((_, part)) = value.entry(key) {
            parts.push(part);
        }
    }

    let mut seen = FxHashSet::default();
    parts.retain(|part| seen.insert(part.value.identity()));
    parts
}

fn collect_identities(constant: &Constant<'_>, identities: &mut FxHashSet<Identity>) {
    let Some(identity) = constant.value.identity() else {
        return;
    };

    if identities.insert(identity) {
        for child in constant.children() {
            collect_identities(child, identities);
        }
    }
}
