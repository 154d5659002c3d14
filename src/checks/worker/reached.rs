//! Which code of a skill a Worker can get to, by loading or calling its tools.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use crate::infer::program::Program;
use crate::infer::scope::{Declaration, Declared, Meaning};
use crate::parse::guards::{is_global_object, platform_of};
use crate::parse::modules::{Form, Purpose, Resolution, runtime_imports};
use crate::parse::script::{Script, span_of};
use crate::parse::usage::{Access, Setting, Use};
use crate::skill::Skill;
use crate::text::Span;

/// The top-level declarations that loading or calling a tool can reach.
pub struct Reached<'a> {
    declarations: FxHashSet<(&'a str, Option<&'a str>)>,
    probes: Probes<'a>,
    methods: Methods<'a>,
}

impl<'a> Reached<'a> {
    pub fn of(skill: &Skill<'a>, scripts: &[&'a Script]) -> Self {
        let program = &skill.program;
        let probes = Probes::of(program, scripts);
        let methods = Methods::of(scripts);
        let mut reads: FxHashMap<(&str, Option<&str>), Vec<&Use>> = FxHashMap::default();
        let mut pending: Vec<(&Script, Option<&str>)> = Vec::new();
        let owners = |symbol: Vec<Declared<'a>>| {
            symbol.into_iter().map(|declared| (program.script(declared.scope), Some(declared.name)))
        };
        let all_exports = |script: &'a Script| {
            program
                .exported_values(script)
                .into_iter()
                .flat_map(move |name| owners(program.export(script, name, Meaning::Runtime).unwrap_or_default()))
        };
        for &script in scripts {
            // A function that is only turned into text runs in some page, not here.
            let runs_here = |read: &&Use| {
                script.is_top_level(read.access.root.ctxt)
                    && !probes.guard(script, &read.setting)
                    && methods.may_run(&read.setting)
                    && read.access.last_key() != Some("toString")
            };
            for read in script.usage().reads.iter().filter(runs_here) {
                reads.entry((&script.path, read.setting.owner.as_deref())).or_default().push(read);
            }
            for load in script.usage().loads.iter().filter(|load| !probes.guard(script, &load.setting)) {
                if let Resolution::File(path) = program.modules.resolve(&script.path, &load.specifier, Purpose::Running)
                {
                    pending.extend(
                        program
                            .modules
                            .get(path)
                            .into_iter()
                            .flat_map(all_exports)
                            .chain(program.modules.get(path).map(|script| (script, None))),
                    );
                }
            }
        }
        pending.extend(skill.tools.iter().map(|tool| (tool.script, None)));
        pending.extend(
            skill
                .tools
                .iter()
                .flat_map(|tool| owners(program.export(tool.script, "run", Meaning::Runtime).unwrap_or_default())),
        );
        let mut reached = FxHashSet::default();
        while let Some((script, owner)) = pending.pop() {
            if !reached.insert((script.path.as_str(), owner)) {
                continue;
            }
            if owner.is_none() {
                let sources = runtime_imports(script)
                    .into_iter()
                    .filter(|import| import.form == Form::Static)
                    .map(|import| program.modules.resolve(&script.path, &import.specifier, Purpose::Running));
                pending.extend(sources.filter_map(|source| {
                    if let Resolution::File(path) = source { Some((program.modules.get(path)?, None)) } else { None }
                }));
            }
            for read in reads.get(&(script.path.as_str(), owner)).into_iter().flatten() {
                let symbol = program
                    .lookup(program.module_scope(script), &read.access.root.sym, Meaning::Runtime)
                    .unwrap_or_default();
                match (
                    symbol.first().map(|declared| declared.what),
                    read.access.steps.first().and_then(Option::<Atom>::as_ref),
                ) {
                    (Some(Declaration::Module(module)), Some(name)) => {
                        pending.extend(owners(program.export(module, name, Meaning::Runtime).unwrap_or_default()))
                    }
                    (Some(Declaration::Module(module)), None) => pending.extend(all_exports(module)),
                    _ => pending.extend(owners(symbol)),
                }
            }
        }
        Self { declarations: reached, probes, methods }
    }

    pub fn runs(&self, script: &Script, setting: &Setting) -> bool {
        !self.probes.guard(script, setting)
            && self.methods.may_run(setting)
            && self.declarations.contains(&(script.path.as_str(), setting.owner.as_deref()))
    }
}

/// Which methods of top-level objects and classes may be called, going by their names.
struct Methods<'a> {
    named: FxHashSet<&'a Atom>,
    /// Objects that are used whole or under a computed key, as in `actions[input.action]`.
    handed_on: FxHashSet<&'a Atom>,
    calls_computed_keys: bool,
}

impl<'a> Methods<'a> {
    fn of(scripts: &[&'a Script]) -> Self {
        let accesses = scripts.iter().flat_map(|script| &script.usage().reads).map(|read| &read.access);
        Self {
            named: scripts.iter().flat_map(|script| &script.usage().keys).collect(),
            handed_on: accesses.filter(|access| access.first_key().is_none()).map(|access| &access.root.sym).collect(),
            calls_computed_keys: scripts.iter().any(|script| script.usage().calls_computed_keys),
        }
    }

    fn may_run(&self, setting: &Setting) -> bool {
        let (Some(owner), Some(method)) = (&setting.owner, &setting.method) else { return true };
        self.calls_computed_keys
            || self.named.contains(&method.name)
            || !method.is_of_a_class && self.handed_on.contains(owner)
    }
}

/// For each script, the tested names that stand for code which looks at the platform, wherever that is declared.
struct Probes<'a>(FxHashMap<&'a str, FxHashSet<(&'a str, Option<&'a str>)>>);

impl<'a> Probes<'a> {
    fn of(program: &Program<'a>, scripts: &[&'a Script]) -> Self {
        let places: FxHashMap<&str, Vec<Span>> =
            scripts.iter().map(|&script| (script.path.as_str(), probing_places(script))).collect();
        let probes = |declared: &Declared<'a>| {
            let whole = match declared.what {
                Declaration::Variable(variable, _) => span_of(variable),
                Declaration::Function(function) => span_of(function),
                Declaration::Expression(expr) => span_of(expr),
                _ => return false,
            };
            let mut places = places.get(program.script(declared.scope).path.as_str()).into_iter().flatten();
            places.any(|place| whole.range().contains(&place.start))
        };
        let of_script = |&script: &&'a Script| {
            let conditions = script.usage().reads.iter().flat_map(|read| &read.setting.conditions);
            let loaded = script.usage().loads.iter().flat_map(|load| &load.setting.conditions);
            let mut names: FxHashSet<_> =
                conditions.chain(loaded).map(|access| (&*access.root.sym, access.first_key())).collect();
            names.retain(|&(name, key)| {
                let symbol = program.lookup(program.module_scope(script), name, Meaning::Runtime).unwrap_or_default();
                let member =
                    key.and_then(|key| program.member(&symbol, key, Meaning::Runtime).ok()).unwrap_or_default();
                symbol.iter().chain(&member).any(probes)
            });
            (script.path.as_str(), names)
        };
        Self(scripts.iter().map(of_script).collect())
    }

    /// Whether a test keeps a Worker out of the code in `setting`, or may.
    fn guard(&self, script: &Script, setting: &Setting) -> bool {
        let is_probe = |access: &Access| {
            self.0
                .get(script.path.as_str())
                .is_some_and(|names| names.contains(&(&*access.root.sym, access.first_key())))
        };
        setting.is_guarded || setting.conditions.iter().any(is_probe)
    }
}

/// Where a script looks for a global in a way that cannot fail.
fn probing_places(script: &Script) -> Vec<Span> {
    let probes = |Use { access, setting, .. }: &&Use| {
        if is_global_object(script, &access.root) {
            access.first_key().is_none_or(|name| platform_of(name).is_some())
        } else {
            script.is_global(&access.root)
                && platform_of(&access.root.sym).is_some()
                && (setting.is_guarded || setting.is_caught)
        }
    };
    script.usage().reads.iter().filter(probes).map(|read| read.span).collect()
}
