//! Finds the branches that a script's own tests keep a Worker out of.
//!
//! - A *platform test* asks about the platform, like `typeof window !== 'undefined'`.
//! - A *flag* is a variable, function or member that holds such a test, like `const inPage = …`.
//! - A branch is *guarded* if a Worker cannot enter it, or if it may be meant for another platform.
//!
//! Flags are recognised by their values, never by their names.

mod collect;
mod evaluate;
mod operands;
mod platform;
mod probes;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Id, Ident, Lit};

use self::evaluate::Outcome;
use self::operands::{MAX_OPERANDS, Operand, operands};
pub use self::platform::AbsentMember;
pub(super) use self::platform::{is_global_object_name, is_import_meta};
use super::usage::{Access, Condition};
use crate::parse::script::Script;
use crate::parse::script::syntax::{as_call, as_member, member_name, unwrapped};

/// What is known about the names of one script, for evaluating its conditions.
pub(super) struct Guards<'a> {
    script: &'a Script,
    /// The variables and functions that hold a platform test.
    flags: FxHashMap<Id, Outcome>,
    member_flags: FxHashSet<Member>,
    /// The top-level names that a variable gets its value from, like `detect` in `const inPage = detect()`.
    derived_from: FxHashMap<Id, Vec<Access>>,
    /// The variables that are `false` and are never assigned.
    always_false: FxHashSet<Id>,
    /// Other names for the global object, as in `const root = globalThis`.
    global_object_aliases: FxHashSet<Id>,
    /// Other names for an absent member, as in `const env = import.meta.env`.
    absent_member_aliases: FxHashMap<Id, AbsentMember>,
    /// The parameter names of each function that the script declares. A destructured parameter has none.
    parameters: FxHashMap<Id, Vec<Option<Id>>>,
}

/// What a top-level name means as a condition, for the scripts that import it.
pub(super) enum Flag {
    PlatformTest,
    AlwaysFalse,
    /// It gets its value from these top-level names, which may be imported flags.
    DerivedFrom(Vec<Access>),
}

#[derive(PartialEq, Eq, Hash)]
enum Member {
    /// `name.key`.
    OfVariable(Id, Atom),
    /// `this.key`, in any class.
    OfThis(Atom),
}

impl<'a> Guards<'a> {
    pub(super) fn of(script: &'a Script) -> Self {
        let mut guards = Self {
            script,
            flags: FxHashMap::default(),
            member_flags: FxHashSet::default(),
            derived_from: FxHashMap::default(),
            always_false: FxHashSet::default(),
            global_object_aliases: FxHashSet::default(),
            absent_member_aliases: FxHashMap::default(),
            parameters: FxHashMap::default(),
        };
        collect::collect_flags(&mut guards);
        guards
    }

    /// Whether the branch that runs when `condition` has the value `branch` is guarded.
    pub(super) fn is_guarded(&self, condition: &Expr, branch: bool) -> bool {
        let outcome = self.evaluate(condition);
        if outcome == Outcome::PlatformDependent || outcome == Outcome::Known(!branch) {
            return true;
        }

        let operands = operands(condition, Some(branch));
        operands.iter().any(|operand| self.is_impossible(operand))
    }

    /// Whether an operand can never have the value that it needs, like `DEBUG` after `const DEBUG = false`.
    fn is_impossible(&self, operand: &Operand<'_>) -> bool {
        let constant = match operand.expr {
            Expr::Lit(Lit::Bool(literal)) => literal.value,
            Expr::Ident(name) if self.always_false.contains(&name.to_id()) => false,
            _ => return false,
        };
        operand.required == Some(!constant)
    }

    /// The top-level names in `condition` that are not flags of this script, but may be imported flags.
    /// `branch` is the value that the condition must have, if any.
    pub(super) fn undecided_conditions(
        &self,
        condition: &Expr,
        branch: Option<bool>,
    ) -> Vec<Condition> {
        let mut undecided = Vec::new();

        for operand in operands(condition, branch) {
            let Some(access) = Access::of(without_call(operand.expr)) else {
                continue;
            };
            let name = access.root.to_id();
            if self.flags.contains_key(&name) {
                continue;
            }

            if self.script.is_top_level(access.root.ctxt) {
                undecided.push(Condition {
                    access,
                    must_be_true: operand.required == Some(true),
                });
            } else if let Some(sources) = self.derived_from.get(&name) {
                undecided.extend(sources.iter().map(|source| Condition {
                    access: source.clone(),
                    must_be_true: false,
                }));
            }
        }

        undecided.truncate(MAX_OPERANDS);
        undecided
    }

    /// Whether the script declares `name` as a function.
    pub(super) fn is_own_function(&self, name: &Ident) -> bool {
        self.parameters.contains_key(&name.to_id())
    }

    pub(super) fn into_top_level_flags(self) -> FxHashMap<Atom, Flag> {
        let mut flags = FxHashMap::default();
        let mut insert = |(name, context): Id, flag| {
            if self.script.is_top_level(context) {
                flags.insert(name, flag);
            }
        };

        // For a name in several of these, the last one wins.
        for (name, sources) in self.derived_from {
            insert(name, Flag::DerivedFrom(sources));
        }
        for name in self.always_false {
            insert(name, Flag::AlwaysFalse);
        }
        for name in self.flags.into_keys() {
            insert(name, Flag::PlatformTest);
        }
        flags
    }
}

impl Member {
    fn of(expr: &Expr) -> Option<Self> {
        let member = as_member(expr)?;
        let key = member_name(&member.prop)?;

        match unwrapped(&member.obj) {
            Expr::Ident(name) => Some(Self::OfVariable(name.to_id(), key)),
            Expr::This(_) => Some(Self::OfThis(key)),
            _ => None,
        }
    }
}

/// The `f` of `f()`. Any other expression is returned as it is.
fn without_call(expr: &Expr) -> &Expr {
    as_call(expr).map_or(expr, |(callee, _)| callee)
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Known, PlatformDependent, Unrelated};
    use super::*;

    /// Evaluates the last statement of `text`.
    fn outcome(text: &str) -> Outcome {
        let script = Script::for_test("a.js", text);
        Guards::of(&script).evaluate(script.last_expression())
    }

    /// Whether the last statement of `text`, as the condition of an `if`, guards its body.
    fn guards_body(text: &str) -> bool {
        let script = Script::for_test("a.js", text);
        Guards::of(&script).is_guarded(script.last_expression(), true)
    }

    #[test]
    fn direct_tests_are_evaluated_for_a_worker() {
        assert_eq!(outcome("typeof window !== 'undefined'"), Known(false));
        assert_eq!(outcome("'undefined' == typeof process"), Known(true));
        assert_eq!(outcome("'document' in globalThis"), Known(false));
        assert_eq!(outcome("import.meta.env?.DEV"), Known(false));
        assert_eq!(outcome("Boolean(self.fetch)"), Known(true));
        assert_eq!(
            outcome("typeof importScripts === 'function'"),
            PlatformDependent
        );
        assert_eq!(outcome("globalThis.EdgeRuntime"), PlatformDependent);
        assert_eq!(outcome("globalThis.API_KEY"), Unrelated);
    }

    #[test]
    fn logical_operators_combine_outcomes() {
        assert_eq!(outcome("ready && globalThis.process"), Known(false));
        assert_eq!(outcome("ready || !globalThis.process"), Known(true));
        assert_eq!(outcome("ready || globalThis.process"), Unrelated);
    }

    #[test]
    fn a_flag_is_known_by_its_value() {
        assert_eq!(
            outcome("const a = typeof window === 'object'; a"),
            Known(false)
        );
        assert_eq!(outcome("const a = () => 'Deno' in self; !a()"), Known(true));
        assert_eq!(
            outcome("const a = { b: !!self.Bun }; a.b"),
            PlatformDependent
        );
        assert_eq!(
            outcome("let a = false; if (self.Bun) a = true; a"),
            PlatformDependent
        );
        assert_eq!(
            outcome("const isBrowser = Math.random(); isBrowser"),
            Unrelated
        );
        assert_eq!(
            outcome("const window = {}; typeof window === 'object'"),
            Unrelated
        );
    }

    #[test]
    fn a_function_that_tries_a_global_is_a_flag() {
        let probe = "function a() { try { return !!localStorage; } catch { return false; } } a()";

        assert_eq!(outcome(probe), PlatformDependent);
    }

    #[test]
    fn a_false_variable_guards_until_it_is_assigned() {
        assert!(guards_body("let debug = false; debug && ready"));
        assert!(!guards_body("let debug = false; debug || ready"));
        assert!(!guards_body("let debug = false; debug = ready; debug"));
    }

    #[test]
    fn imported_names_are_left_undecided() {
        let script = Script::for_test("a.js", "import { a, b } from './b.js'; a() && !b");
        let guards = Guards::of(&script);

        let conditions = guards.undecided_conditions(script.last_expression(), Some(true));
        let found: Vec<(&str, bool)> = conditions
            .iter()
            .map(|condition| (&*condition.access.root.sym, condition.must_be_true))
            .collect();
        assert_eq!(found, [("a", true), ("b", false)]);
    }
}
