//! Decides the conditions that one script alone cannot, such as `if (inPage)` where `inPage` is imported.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use crate::parse::script::{Script, span_of};
use crate::semantic::globals::platform_of;
use crate::semantic::guards::{Flag, is_global_object_name};
use crate::semantic::program::{Program, Symbol};
use crate::semantic::scope::{Declaration, Declared, Meaning};
use crate::semantic::usage::{Access, Condition, Context, Use};

/// How far a chain such as `const a = b`, `const b = c` is followed.
const MAX_DEPTH: usize = 16;

pub(super) struct Conditions<'a> {
    kinds: FxHashMap<TestedName<'a>, ConditionKind>,
    /// By path, the offsets at which a script probes for a global, in ascending order.
    probe_offsets: FxHashMap<&'a str, Vec<usize>>,
}

/// The `name` or `name.key` that a condition in the script at `path` tests.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TestedName<'a> {
    path: &'a str,
    name: &'a str,
    key: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ConditionKind {
    PlatformTest,
    AlwaysFalse,
    Unrelated,
}

impl<'a> Conditions<'a> {
    pub(super) fn of(program: &Program<'a>, scripts: &[&'a Script]) -> Self {
        let probe_offsets = scripts
            .iter()
            .map(|&script| (script.path.as_str(), probe_offsets(script)))
            .collect();
        let mut conditions = Self {
            kinds: FxHashMap::default(),
            probe_offsets,
        };

        for &script in scripts {
            for context in script.usage().contexts() {
                for condition in &context.conditions {
                    conditions.classify(program, script, &condition.access, 0);
                }
            }
        }
        conditions
    }

    /// Whether a test, in this script or another, may keep a Worker out of the code in `context`.
    pub(super) fn is_guarded(&self, script: &Script, context: &Context) -> bool {
        let mut conditions = context.conditions.iter();
        context.is_guarded || conditions.any(|condition| self.is_guard(script, condition))
    }

    fn is_guard(&self, script: &Script, condition: &Condition) -> bool {
        match self.kinds.get(&TestedName::of(script, &condition.access)) {
            Some(ConditionKind::PlatformTest) => true,
            Some(ConditionKind::AlwaysFalse) => condition.must_be_true,
            Some(ConditionKind::Unrelated) | None => false,
        }
    }

    /// Works out what `access` means as a condition in `script`, and remembers it.
    fn classify(
        &mut self,
        program: &Program<'a>,
        script: &'a Script,
        access: &'a Access,
        depth: usize,
    ) -> ConditionKind {
        let tested = TestedName::of(script, access);
        if let Some(&known) = self.kinds.get(&tested) {
            return known;
        }
        if depth > MAX_DEPTH {
            return ConditionKind::Unrelated;
        }

        // A cycle that leads back to this name finds this entry, and ends.
        self.kinds.insert(tested, ConditionKind::Unrelated);

        let mut kind = ConditionKind::Unrelated;
        for declared in declarations_of(program, script, access) {
            match self.classify_declaration(program, &declared, depth) {
                ConditionKind::PlatformTest => {
                    kind = ConditionKind::PlatformTest;
                    break;
                }
                ConditionKind::AlwaysFalse => kind = ConditionKind::AlwaysFalse,
                ConditionKind::Unrelated => {}
            }
        }

        self.kinds.insert(tested, kind);
        kind
    }

    fn classify_declaration(
        &mut self,
        program: &Program<'a>,
        declared: &Declared<'a>,
        depth: usize,
    ) -> ConditionKind {
        let script = program.script(declared.scope);
        let flag = script.usage().flags.get(&Atom::from(declared.name));

        let is_platform_flag = match flag {
            Some(Flag::PlatformTest) => true,
            Some(Flag::DerivedFrom(sources)) => sources.iter().any(|source| {
                self.classify(program, script, source, depth + 1) == ConditionKind::PlatformTest
            }),
            Some(Flag::AlwaysFalse) | None => false,
        };

        if is_platform_flag || self.contains_probe(script, declared) {
            ConditionKind::PlatformTest
        } else if matches!(flag, Some(Flag::AlwaysFalse)) {
            ConditionKind::AlwaysFalse
        } else {
            ConditionKind::Unrelated
        }
    }

    /// Whether the code of a declaration probes for a global anywhere.
    fn contains_probe(&self, script: &Script, declared: &Declared<'_>) -> bool {
        let code = match declared.what {
            Declaration::Variable(variable, _) => span_of(variable),
            Declaration::Function(function) => span_of(function),
            Declaration::Expression(expr) => span_of(expr),
            _ => return false,
        };
        let Some(offsets) = self.probe_offsets.get(script.path.as_str()) else {
            return false;
        };

        let count_before = offsets.partition_point(|&offset| offset < code.start);
        offsets
            .get(count_before)
            .is_some_and(|&offset| offset < code.end)
    }
}

impl<'a> TestedName<'a> {
    fn of(script: &'a Script, access: &'a Access) -> Self {
        Self {
            path: &script.path,
            name: &access.root.sym,
            key: access.first_key(),
        }
    }
}

/// The declarations of `name` and, for `name.key`, those of the member too.
fn declarations_of<'a>(program: &Program<'a>, script: &'a Script, access: &Access) -> Symbol<'a> {
    let scope = program.module_scope(script);
    let Ok(mut symbol) = program.lookup(scope, &access.root.sym, Meaning::Runtime) else {
        return Vec::new();
    };

    if let Some(key) = access.first_key()
        && let Ok(member) = program.member(&symbol, key, Meaning::Runtime)
    {
        symbol.extend(member);
    }
    symbol
}

fn probe_offsets(script: &Script) -> Vec<usize> {
    let reads = script.usage().reads.iter();
    let probes = reads.filter(|read| is_probe(script, read));

    let mut offsets: Vec<usize> = probes.map(|read| read.span.start).collect();
    offsets.sort_unstable();
    offsets
}

/// Whether a read looks for another platform's global in a way that cannot throw,
/// like `globalThis.process`, `typeof process`, or `process` inside a `try`.
fn is_probe(script: &Script, read: &Use) -> bool {
    let root = &read.access.root;
    if is_global_object_name(script, root) {
        return read
            .access
            .first_key()
            .is_none_or(|name| platform_of(name).is_some());
    }

    let is_safe = read.context.is_guarded || read.context.is_caught;
    is_safe && script.is_global(root) && platform_of(&root.sym).is_some()
}
