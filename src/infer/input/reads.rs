//! The fields that `run` reads from its input.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Id, Ident, Pat};

use super::input_parameter;
use crate::base::limits;
use crate::base::text::Span;
use crate::infer::site::Site;
use crate::parse::script::syntax::{bindings, without_default};
use crate::parse::script::{Script, span_of};
use crate::semantic::functions::{Function, resolve_function};
use crate::semantic::program::Program;
use crate::semantic::usage::{Access, Call};

/// Members that every object has.
pub const INHERITED: [&str; 5] = [
    "hasOwnProperty",
    "toString",
    "valueOf",
    "constructor",
    "toLocaleString",
];

/// A place where a function reads its parameter.
pub struct Read<'a> {
    pub site: Site<'a>,
    /// The keys that it follows, up to the first that is not known.
    pub keys: Vec<String>,
}

/// Each place where `run` reads its input, in the order of the source.
pub fn input_reads<'a>(program: &Program<'a>, run: Function<'a>) -> Vec<Read<'a>> {
    parameter_reads(program, run, 0)
}

/// Each place where a function reads the input that `run` hands to it as a whole.
pub(super) fn helper_reads<'a>(program: &Program<'a>, run: Function<'a>) -> Vec<Read<'a>> {
    const MOST_CALLS: usize = 32;

    let Some(Pat::Ident(input)) = input_parameter(run).map(without_default) else {
        return Vec::new();
    };
    let script = program.script(run.scope);
    let calls = script.usage().calls.iter();
    let calls_with_input = calls.filter_map(|call| Some((call, argument_position(call, input)?)));

    let mut reads = Vec::new();
    for (call, position) in calls_with_input.take(MOST_CALLS) {
        let callee = &call.callee.root;
        if call.callee.steps.is_empty()
            && script.is_top_level(callee.ctxt)
            && let Some(helper) = resolve_function(program, run.scope, &[&callee.sym]).function()
        {
            reads.extend(parameter_reads(program, helper, position));
        }
    }
    reads
}

/// The position of the first argument that is `variable` itself.
fn argument_position(call: &Call, variable: &Ident) -> Option<usize> {
    let is_variable =
        |access: &Access| access.steps.is_empty() && access.root.to_id() == variable.to_id();

    call.arguments
        .iter()
        .position(|argument| argument.as_ref().is_some_and(is_variable))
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
    if parameter.is_rest() {
        return Vec::new();
    }

    let script = program.script(function.scope);
    let mut tracker = Tracker::new(script);

    for binding in bindings(parameter) {
        if !binding.is_rest {
            tracker.bind(binding.name.to_id(), span_of(binding.name), binding.steps);
        }
    }
    for alias in &script.usage().aliases {
        if alias.is_declaration
            && let Some(path) = tracker.path_of_alias(&alias.value)
        {
            tracker.bind(alias.name.clone(), alias.span, path);
        }
    }
    for read in &script.usage().reads {
        if let Some(path) = tracker.path_of(&read.access) {
            tracker.record(read.span, &path);
        }
    }

    let mut reads = tracker.reads;
    reads.sort_by(|left, right| (left.site.span, &left.keys).cmp(&(right.site.span, &right.keys)));
    reads
}

/// The keys from the parameter down to a part of it. `None` is a key that is not known.
type Path = Vec<Option<Atom>>;

/// Follows a parameter through the variables that hold its parts.
struct Tracker<'a> {
    script: &'a Script,
    /// The variables that code changes. They are not followed, since it may read back what it added.
    changed: FxHashSet<Id>,
    paths: FxHashMap<Id, Path>,
    reads: Vec<Read<'a>>,
}

impl<'a> Tracker<'a> {
    fn new(script: &'a Script) -> Self {
        let writes = script.usage().writes.iter();

        Self {
            script,
            changed: writes.map(|write| write.access.root.to_id()).collect(),
            paths: FxHashMap::default(),
            reads: Vec::new(),
        }
    }

    /// Notes that `variable` is given the part at `path`, which is itself a read.
    fn bind(&mut self, variable: Id, span: Span, path: Path) {
        self.record(span, &path);
        if !self.changed.contains(&variable) {
            self.paths.insert(variable, path);
        }
    }

    fn record(&mut self, span: Span, path: &[Option<Atom>]) {
        let known_keys = path.iter().map_while(Option::as_deref);

        self.reads.push(Read {
            site: Site::new(self.script, span),
            keys: known_keys.map(str::to_owned).collect(),
        });
    }

    /// The part of the parameter that `access` reads, if it reads one.
    fn path_of(&self, access: &Access) -> Option<Path> {
        let start = self.paths.get(&access.root.to_id())?;
        Some([start.as_slice(), &access.steps].concat())
    }

    /// Like `path_of`, but ends a chain of aliases once it is deeper than any schema.
    fn path_of_alias(&self, value: &Access) -> Option<Path> {
        let start = self.paths.get(&value.root.to_id())?;
        if start.len() >= limits::SCHEMA_DEPTH {
            return None;
        }
        self.path_of(value)
    }
}
