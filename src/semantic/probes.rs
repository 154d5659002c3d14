//! The conditions that keep a Worker out of a branch, where a top-level name of any script holds the answer.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use crate::parse::script::{Script, span_of};
use crate::semantic::globals::platform_of;
use crate::semantic::guards::is_global_object;
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Declared, Meaning};
use crate::semantic::usage::{Access, Context, Flag, Use};

/// What a name means as a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    /// It stands for code that looks at the platform.
    Probe,
    AlwaysFalse,
    Unrelated,
}

/// The path of a script, a top-level name in it, and the first key after that name.
type Question<'a> = (&'a str, &'a str, Option<&'a str>);

pub struct Probes<'a> {
    answers: FxHashMap<Question<'a>, Answer>,
    /// Where each script looks for a global in a way that cannot fail, in ascending order.
    places: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Probes<'a> {
    pub fn of(program: &Program<'a>, scripts: &[&'a Script]) -> Self {
        let places = scripts
            .iter()
            .map(|&script| (script.path.as_str(), probing_places(script)))
            .collect();
        let mut probes = Self {
            answers: FxHashMap::default(),
            places,
        };

        for &script in scripts {
            for condition in script
                .usage()
                .settings()
                .flat_map(|context| &context.conditions)
            {
                probes.answer(program, script, &condition.access, 0);
            }
        }
        probes
    }

    /// Whether a test keeps a Worker out of the code in `context`, or may.
    pub fn guard(&self, script: &Script, context: &Context) -> bool {
        context.is_guarded
            || context.conditions.iter().any(|condition| {
                match self.answers.get(&question(script, &condition.access)) {
                    Some(Answer::Probe) => true,
                    Some(Answer::AlwaysFalse) => condition.must_be_true,
                    Some(Answer::Unrelated) | None => false,
                }
            })
    }

    fn answer(
        &mut self,
        program: &Program<'a>,
        script: &'a Script,
        access: &'a Access,
        depth: usize,
    ) -> Answer {
        const LONGEST_CHAIN: usize = 16;

        let question = question(script, access);
        if let Some(&known) = self.answers.get(&question) {
            return known;
        }
        if depth > LONGEST_CHAIN {
            return Answer::Unrelated;
        }
        // This ends a cycle.
        self.answers.insert(question, Answer::Unrelated);

        let scope = program.module_scope(script);
        let mut symbol = program
            .lookup(scope, &access.root.sym, Meaning::Runtime)
            .unwrap_or_default();
        if let Some(key) = access.first_key() {
            symbol.extend(
                program
                    .member(&symbol, key, Meaning::Runtime)
                    .unwrap_or_default(),
            );
        }

        let mut answer = Answer::Unrelated;
        for declared in &symbol {
            let home = program.script(declared.scope);
            let is_probe = match home.usage().flags.get(&Atom::from(declared.name)) {
                Some(Flag::PlatformTest) => true,
                Some(Flag::Off) => {
                    answer = Answer::AlwaysFalse;
                    false
                }
                Some(Flag::From(sources)) => sources
                    .iter()
                    .any(|source| self.answer(program, home, source, depth + 1) == Answer::Probe),
                None => false,
            };
            if is_probe || self.looks_at_platform(home, declared) {
                answer = Answer::Probe;
                break;
            }
        }

        self.answers.insert(question, answer);
        answer
    }

    fn looks_at_platform(&self, script: &Script, declared: &Declared<'_>) -> bool {
        let whole = match declared.what {
            Declaration::Variable(variable, _) => span_of(variable),
            Declaration::Function(function) => span_of(function),
            Declaration::Expression(expr) => span_of(expr),
            _ => return false,
        };
        let Some(places) = self.places.get(script.path.as_str()) else {
            return false;
        };
        let first_inside = places.partition_point(|&place| place < whole.start);
        places
            .get(first_inside)
            .is_some_and(|&place| place < whole.end)
    }
}

fn question<'a>(script: &'a Script, access: &'a Access) -> Question<'a> {
    (&script.path, &access.root.sym, access.first_key())
}

fn probing_places(script: &Script) -> Vec<usize> {
    let probes = |Use {
                      access, context, ..
                  }: &&Use| {
        if is_global_object(script, &access.root) {
            access
                .first_key()
                .is_none_or(|name| platform_of(name).is_some())
        } else {
            script.is_global(&access.root)
                && platform_of(&access.root.sym).is_some()
                && (context.is_guarded || context.is_caught)
        }
    };

    let mut places: Vec<usize> = script
        .usage()
        .reads
        .iter()
        .filter(probes)
        .map(|read| read.span.start)
        .collect();
    places.sort_unstable();
    places
}
