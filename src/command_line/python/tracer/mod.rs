//! Follows a Python script from its first statement, without running anything.
//!
//! Where a condition is not known, each branch is traced, and what a branch changes becomes unknown.
//! This file holds that bookkeeping. The other files add the parts of the language to `Tracer`.

mod built_ins;
mod calls;
mod classes;
mod containers;
mod expressions;
mod heap;
mod imports;
mod scopes;
mod statements;
pub mod value;

use std::mem;

use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

pub use self::heap::Heap;
use self::scopes::{ScopeId, Scopes};
use self::value::{ObjectId, Value};
use crate::base::limits::{EVALUATION_DEPTH, EVALUATION_STEPS};
use crate::command_line::model::{Definition, Interface};
use crate::parse::python::span_of;
use crate::semantic::python::resolve::SearchPath;
use crate::semantic::python::{Module, PythonModules};

/// What a trace looks for. It ends as soon as that is settled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Interface,
    Prompt,
}

#[derive(Default)]
pub struct Outcome {
    pub interface: Option<Interface>,
    pub prompt: Option<Definition>,
}

/// Why the next statement is not the one that follows.
pub enum Jump {
    Return,
    Break,
    Continue,
    /// An exception, or an exit with an error.
    Failure,
    /// Any other exit.
    Exit,
    /// The trace is over: its goal is settled, or cannot be.
    Halt,
}

pub type Traced<T = ()> = Result<T, Jump>;

/// A stretch of code that runs as a whole, or not at all. A change is certain only in the region that
/// made the thing that is changed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Region(usize);

#[derive(Clone, Copy, Default)]
struct Certainty {
    region: Region,
    /// Whether the code is under a condition that is not known.
    is_in_branch: bool,
    /// Whether such a condition may have led to a `return`, `break` or `continue` before it.
    may_be_skipped: bool,
}

/// The state of one call of a function.
#[derive(Default)]
struct Frame<'a> {
    /// What its `return` statements have given so far.
    result: Option<Value<'a>>,
    may_have_returned: bool,
}

pub struct Tracer<'a, 't> {
    modules: &'a PythonModules<'t>,
    search_path: SearchPath,
    /// The scope of each file that was imported.
    loaded: FxHashMap<&'a str, ScopeId>,
    goal: Goal,
    outcome: Outcome,

    pub heap: Heap<'a>,
    /// Each list or dictionary that gives choices, with its length at that time.
    pub choice_sources: Vec<(Value<'a>, usize)>,
    scopes: Scopes<'a>,
    scope: ScopeId,
    frame: Frame<'a>,
    /// The functions that are being called.
    callers: Vec<ObjectId>,

    certainty: Certainty,
    regions: usize,
    /// How many jumps were made under a condition that is not known.
    doubtful_jumps: usize,
    may_have_exited: bool,
    catches_end_of_input: bool,
    handles_no_arguments: bool,

    steps: usize,
    depth: usize,
}

impl<'a, 't> Tracer<'a, 't> {
    pub fn run(modules: &'a PythonModules<'t>, script: &'a Module<'t>, goal: Goal) -> Outcome {
        let mut scopes = Scopes::default();
        let scope = scopes.add_module(script.path(), "__main__", Region::default());

        let mut tracer = Self {
            modules,
            search_path: SearchPath::of_any_start(script),
            loaded: FxHashMap::default(),
            goal,
            outcome: Outcome::default(),
            heap: Heap::default(),
            choice_sources: Vec::new(),
            scopes,
            scope,
            frame: Frame::default(),
            callers: Vec::new(),
            certainty: Certainty::default(),
            regions: 0,
            doubtful_jumps: 0,
            may_have_exited: false,
            catches_end_of_input: false,
            handles_no_arguments: false,
            steps: 0,
            depth: 0,
        };

        // However the script ends, the outcome is what was settled until then.
        let _ = tracer.block(&script.file.body);
        tracer.outcome
    }

    /// The script hands its command line to a parser.
    pub fn parses_with(&mut self, interface: Option<Interface>) -> Traced {
        if self.goal != Goal::Interface {
            return Ok(());
        }

        if !self.certainty.is_in_branch {
            self.outcome.interface = interface.map(|interface| Interface {
                handles_no_arguments: self.handles_no_arguments,
                ..interface
            });
        }
        Err(Jump::Halt)
    }

    /// The script looks at its command line in a way that cannot be followed.
    pub fn reads_command_line(&mut self) -> Traced {
        self.parses_with(None)
    }

    /// The script waits for an answer on its terminal.
    fn prompts(&mut self, definition: &Definition) -> Traced {
        let is_avoidable = self.certainty.is_in_branch
            || self.certainty.may_be_skipped
            || self.may_have_exited
            || self.catches_end_of_input;
        if self.goal != Goal::Prompt || is_avoidable {
            return Ok(());
        }

        self.outcome.prompt = Some(definition.clone());
        Err(Jump::Halt)
    }

    /// Traces code that may or may not run.
    fn perhaps(&mut self, trace: impl FnOnce(&mut Self) -> Traced) -> Traced {
        let outer = self.certainty;
        let jumps_before = self.doubtful_jumps;
        self.certainty.region = self.new_region();
        self.certainty.is_in_branch = true;

        let result = trace(self);
        self.certainty = outer;

        match result {
            Ok(()) | Err(Jump::Failure) => {}
            Err(Jump::Exit) => self.may_have_exited = true,
            Err(Jump::Break | Jump::Continue) => self.doubtful_jumps += 1,
            Err(Jump::Return) => {
                self.doubtful_jumps += 1;
                self.frame.may_have_returned = true;
            }
            Err(Jump::Halt) => return Err(Jump::Halt),
        }
        if self.doubtful_jumps > jumps_before {
            self.doubt_the_rest();
        }
        Ok(())
    }

    /// What follows in this function or loop may be skipped.
    fn doubt_the_rest(&mut self) {
        let region = self.new_region();
        let before = mem::replace(&mut self.certainty.region, region);
        self.certainty.may_be_skipped = true;

        // Local variables matter only if the function goes on.
        if self.frame.may_have_returned {
            self.scopes.move_to_region(self.scope, before, region);
        }
    }

    fn new_region(&mut self) -> Region {
        self.regions += 1;
        Region(self.regions)
    }

    pub fn region(&self) -> Region {
        self.certainty.region
    }

    /// Traces one level deeper, within the limits.
    fn nested<T>(&mut self, trace: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        self.spend(1)?;
        if self.depth >= EVALUATION_DEPTH {
            return Err(Jump::Halt);
        }

        self.depth += 1;
        let result = trace(self);
        self.depth -= 1;
        result
    }

    pub fn spend(&mut self, steps: usize) -> Traced {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > EVALUATION_STEPS {
            return Err(Jump::Halt);
        }
        Ok(())
    }

    /// The place of a node in the file that is being traced.
    fn place_of(&self, node: &impl Ranged) -> Definition {
        self.place_in(self.scope, node)
    }

    pub fn place_in(&self, scope: ScopeId, node: &impl Ranged) -> Definition {
        Definition {
            path: self.scopes.path_of(scope).to_owned(),
            span: span_of(node),
        }
    }
}
