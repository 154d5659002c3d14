//! Which branches a script's own tests keep a Worker out of.

mod flags;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::{BinaryOp, Expr, Id, Ident, Lit, MetaPropKind, Stmt, UnaryOp};

use super::globals::{is_page_navigator_member, is_worker_global, platform_of};
use super::usage::{Access, Condition, Flag};
use crate::parse::script::Script;
use crate::parse::script::syntax::{
    as_call, as_member, as_named_member, literal_text, member_name, unwrapped,
};

/// How many operands of one condition are looked at.
const MOST_PARTS: usize = 16;

/// What a condition is in a Worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Is(bool),
    /// It asks about the platform in a way that is not followed here.
    Guard,
    Unrelated,
}

impl Test {
    fn negated(self) -> Self {
        if let Self::Is(value) = self {
            Self::Is(!value)
        } else {
            self
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Is(false), _) | (_, Self::Is(false)) => Self::Is(false),
            (Self::Is(true), rest) | (rest, Self::Is(true)) => rest,
            (Self::Unrelated, Self::Unrelated) => Self::Unrelated,
            _ => Self::Guard,
        }
    }
}

/// A member that is `undefined` in a Worker, of an object that a Worker has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AbsentMember {
    ImportMeta(Atom),
    Navigator(Atom),
}

impl AbsentMember {
    fn is_in_node(&self) -> bool {
        matches!(self, Self::ImportMeta(key) if key == "dirname" || key == "filename")
    }
}

/// What the names of one script are bound to. A name's spelling never counts.
pub struct Guards<'a> {
    script: &'a Script,
    /// Variables and functions that hold a test of the platform.
    named: FxHashMap<Id, Test>,
    /// Members that hold one, each with its object. `None` is `this`.
    members: FxHashSet<(Option<Id>, Atom)>,
    /// The top-level names that a variable gets its value from, as `detect` in `const inPage = detect()`.
    sources: FxHashMap<Id, Vec<Access>>,
    /// Variables that are `false` and stay so.
    switched_off: FxHashSet<Id>,
    /// Other names for the global object, as in `const root = globalThis`.
    roots: FxHashSet<Id>,
    /// Other names for an absent member, as in `const env = import.meta.env`.
    absent: FxHashMap<Id, AbsentMember>,
    /// The parameters of each function that the script declares. A pattern has no name.
    functions: FxHashMap<Id, Vec<Option<Id>>>,
}

impl<'a> Guards<'a> {
    pub fn of(script: &'a Script) -> Self {
        let mut guards = Self {
            script,
            named: FxHashMap::default(),
            members: FxHashSet::default(),
            sources: FxHashMap::default(),
            switched_off: FxHashSet::default(),
            roots: FxHashSet::default(),
            absent: FxHashMap::default(),
            functions: FxHashMap::default(),
        };
        flags::collect(&mut guards);
        guards
    }

    /// What other scripts need to know of the top-level names.
    pub fn into_flags(self) -> FxHashMap<Atom, Flag> {
        let derived = self
            .sources
            .into_iter()
            .map(|(name, sources)| (name, Flag::From(sources)));
        let off = self.switched_off.into_iter().map(|name| (name, Flag::Off));
        let tests = self
            .named
            .into_keys()
            .map(|name| (name, Flag::PlatformTest));

        let mut flags = FxHashMap::default();
        for ((name, context), flag) in derived.chain(off).chain(tests) {
            if self.script.is_top_level(context) {
                flags.insert(name, flag);
            }
        }
        flags
    }

    pub fn is_own_function(&self, name: &Ident) -> bool {
        self.functions.contains_key(&name.to_id())
    }

    /// Whether the branch for `outcome` is dead, or may be meant for another platform.
    pub fn shields(&self, condition: &Expr, outcome: bool) -> bool {
        let test = self.test(condition);
        if test == Test::Guard || test == Test::Is(!outcome) {
            return true;
        }

        operands(condition, Some(outcome))
            .into_iter()
            .any(|(operand, needed)| match operand {
                Expr::Lit(Lit::Bool(literal)) => needed == Some(!literal.value),
                Expr::Ident(name) => {
                    needed == Some(true) && self.switched_off.contains(&name.to_id())
                }
                _ => false,
            })
    }

    /// The top-level names in a condition that are not known here to test the platform.
    pub fn open_questions(&self, condition: &Expr, outcome: Option<bool>) -> Vec<Condition> {
        let mut questions = Vec::new();
        for (operand, needed) in operands(condition, outcome) {
            let callee = as_call(operand).map(|(callee, _)| callee);
            let Some(access) = Access::of(callee.unwrap_or(operand)) else {
                continue;
            };
            let name = access.root.to_id();

            if self.named.contains_key(&name) {
                continue;
            }
            if self.script.is_top_level(access.root.ctxt) {
                questions.push(Condition {
                    access,
                    must_be_true: needed == Some(true),
                });
            } else if let Some(sources) = self.sources.get(&name) {
                questions.extend(sources.iter().map(|source| Condition {
                    access: source.clone(),
                    must_be_true: false,
                }));
            }
        }
        questions.truncate(MOST_PARTS);
        questions
    }

    fn test(&self, expr: &Expr) -> Test {
        self.test_within(expr, 16)
    }

    fn test_within(&self, expr: &Expr, depth: usize) -> Test {
        let Some(depth) = depth.checked_sub(1) else {
            return Test::Unrelated;
        };
        let inner = |expr| self.test_within(expr, depth);

        match unwrapped(expr) {
            Expr::Unary(unary) if unary.op == UnaryOp::Bang => inner(&unary.arg).negated(),
            Expr::Await(awaited) => inner(&awaited.arg),
            Expr::Bin(binary) => match binary.op {
                BinaryOp::LogicalAnd => inner(&binary.left).and(inner(&binary.right)),
                BinaryOp::LogicalOr => inner(&binary.left)
                    .negated()
                    .and(inner(&binary.right).negated())
                    .negated(),
                BinaryOp::NullishCoalescing
                    if binary.right.is_lit() && inner(&binary.left) != Test::Unrelated =>
                {
                    Test::Guard
                }
                BinaryOp::EqEq | BinaryOp::EqEqEq => self.equality(&binary.left, &binary.right),
                BinaryOp::NotEq | BinaryOp::NotEqEq => {
                    self.equality(&binary.left, &binary.right).negated()
                }
                BinaryOp::In => self.membership(&binary.left, &binary.right),
                _ if self.is_type_of_absent(&binary.left) => Test::Guard,
                _ => Test::Unrelated,
            },
            Expr::Cond(choice) if inner(&choice.test) != Test::Unrelated => Test::Guard,
            // Node has these, and its scripts are judged by the same tests: `import.meta.dirname ?? __dirname`.
            other
                if self
                    .absent_member(other)
                    .is_some_and(|member| member.is_in_node()) =>
            {
                Test::Guard
            }
            other if self.is_absent(other) => Test::Is(false),
            Expr::Ident(name) => self
                .named
                .get(&name.to_id())
                .copied()
                .unwrap_or(Test::Unrelated),
            other if self.is_type_of_absent(other) || self.is_flag(other) => Test::Guard,
            other if let Some(test) = self.feature_test(other) => test,
            other => match as_call(other) {
                Some((callee, [argument])) if self.script.is_global_named(callee, "Boolean") => {
                    inner(&argument.expr)
                }
                Some((callee, _)) if self.asks_for_a_file(callee) => Test::Guard,
                Some((callee, _)) => inner(callee),
                None => Test::Unrelated,
            },
        }
    }

    fn equality(&self, left: &Expr, right: &Expr) -> Test {
        let compare = |probe: &Expr, value: &Expr| match literal_text(value) {
            Some(kind) if self.is_type_of_absent(probe) => Some(Test::Is(kind == "undefined")),
            Some(_) if self.is_type_of_global(probe) => Some(Test::Guard),
            _ if self.is_flag(probe) || self.is_type_of_absent(probe) || self.is_absent(probe) => {
                Some(Test::Guard)
            }
            _ => None,
        };
        compare(left, right)
            .or_else(|| compare(right, left))
            .unwrap_or(Test::Unrelated)
    }

    /// `key in object`.
    fn membership(&self, key: &Expr, object: &Expr) -> Test {
        if self.is_global_object(object) {
            let is_absent = literal_text(key).is_some_and(|name| platform_of(&name).is_some());
            return if is_absent {
                Test::Is(false)
            } else {
                Test::Guard
            };
        }
        if is_import_meta(object) || self.is_navigator(object) {
            Test::Guard
        } else {
            Test::Unrelated
        }
    }

    /// A variable or a member that was given a test of the platform.
    fn is_flag(&self, expr: &Expr) -> bool {
        match unwrapped(expr) {
            Expr::Ident(name) => self.named.contains_key(&name.to_id()),
            other => member_place(other).is_some_and(|place| self.members.contains(&place)),
        }
    }

    /// `typeof importScripts` and the like ask about the platform from the other side.
    fn is_type_of_global(&self, expr: &Expr) -> bool {
        let Some(operand) = operand_of_type_of(expr) else {
            return false;
        };
        operand
            .as_ident()
            .is_some_and(|name| self.script.is_global(name))
            || self.feature_test(operand).is_some()
    }

    pub fn is_type_of_absent(&self, expr: &Expr) -> bool {
        operand_of_type_of(expr)
            .is_some_and(|operand| self.is_absent_global(operand) || self.is_absent(operand))
    }

    fn is_absent_global(&self, expr: &Expr) -> bool {
        expr.as_ident()
            .is_some_and(|name| self.script.is_global(name) && platform_of(&name.sym).is_some())
    }

    /// `globalThis.process` or `import.meta.env`, or a member of it.
    fn is_absent(&self, expr: &Expr) -> bool {
        let members = std::iter::successors(Some(expr), |expr| {
            as_member(expr).map(|member| &*member.obj)
        });
        members
            .take(4)
            .any(|expr| self.absent_property(expr).is_some() || self.absent_member(expr).is_some())
    }

    /// `globalThis.crypto` and the like, as a condition.
    fn feature_test(&self, expr: &Expr) -> Option<Test> {
        let members =
            std::iter::successors(as_member(expr), |member| as_member(&member.obj)).take(4);
        let (further, first) = members.enumerate().last()?;
        let name = member_name(&first.prop)?;
        if !self.is_global_object(&first.obj) {
            return None;
        }

        if is_worker_global(&name) {
            // A Worker has only a part of `navigator` and others, and browsers differ in their classes.
            let is_sure = name == "crypto" || further == 0 && name.starts_with(char::is_lowercase);
            return Some(if is_sure { Test::Is(true) } else { Test::Guard });
        }
        // A class of a platform that is not listed, such as `EdgeRuntime`, and no context such as `API_KEY`.
        (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))
            .then_some(Test::Guard)
    }

    /// The global that `globalThis.process` names, if a Worker lacks it.
    pub fn absent_property(&self, expr: &Expr) -> Option<Ident> {
        let ((object, name), member) = as_named_member(expr).zip(as_member(expr))?;
        let is_absent = self.is_global_object(&member.obj) && platform_of(&name).is_some();
        is_absent.then(|| Ident::new(name, member.prop.span(), object.ctxt))
    }

    /// `import.meta.env`, `navigator.clipboard` and their kin, or a variable that stands for one.
    pub fn absent_member(&self, expr: &Expr) -> Option<AbsentMember> {
        if let Some(name) = unwrapped(expr).as_ident() {
            return self.absent.get(&name.to_id()).cloned();
        }
        let member = as_member(expr)?;
        self.absent_member_of(&member.obj, member_name(&member.prop)?)
    }

    fn absent_member_of(&self, object: &Expr, key: Atom) -> Option<AbsentMember> {
        if is_import_meta(object) && !matches!(&*key, "url" | "resolve") {
            Some(AbsentMember::ImportMeta(key))
        } else if self.is_navigator(object) && is_page_navigator_member(&key) {
            Some(AbsentMember::Navigator(key))
        } else {
            None
        }
    }

    fn is_navigator(&self, expr: &Expr) -> bool {
        self.global_name(expr)
            .is_some_and(|name| name == "navigator")
    }

    /// The name of the global in `fetch` or `globalThis.fetch`.
    pub fn global_name(&self, expr: &Expr) -> Option<Atom> {
        if let Some(name) = unwrapped(expr).as_ident() {
            return self.script.is_global(name).then(|| name.sym.clone());
        }
        let member = as_member(expr)?;
        if self.is_global_object(&member.obj) {
            member_name(&member.prop)
        } else {
            None
        }
    }

    fn is_global_object(&self, expr: &Expr) -> bool {
        let Some(name) = unwrapped(expr).as_ident() else {
            return false;
        };
        is_global_object(self.script, name) || self.roots.contains(&name.to_id())
    }

    /// Node's `existsSync`, with which a program tests for an optional module.
    fn asks_for_a_file(&self, callee: &Expr) -> bool {
        let Some(access) = Access::of(callee) else {
            return false;
        };
        access.last_key().unwrap_or(&access.root.sym) == "existsSync"
            && !self.is_own_function(&access.root)
    }
}

pub fn is_global_object(script: &Script, name: &Ident) -> bool {
    script.is_global(name) && matches!(&*name.sym, "globalThis" | "self")
}

pub fn is_import_meta(expr: &Expr) -> bool {
    matches!(unwrapped(expr), Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta)
}

/// The condition of an `if` that leaves the enclosing block, and the outcome on which it does.
pub fn early_exit(statement: &Stmt) -> Option<(&Expr, bool)> {
    let leaves = |body: &Stmt| {
        let last = body
            .as_block()
            .map_or(Some(body), |block| block.stmts.last());
        matches!(
            last,
            Some(Stmt::Return(_) | Stmt::Throw(_) | Stmt::Continue(_) | Stmt::Break(_))
        )
    };
    let branch = statement.as_if_stmt()?;
    (leaves(&branch.cons) || branch.alt.as_deref().is_some_and(leaves))
        .then(|| (&*branch.test, leaves(&branch.cons)))
}

/// The operands of a condition, each with what it must be for the whole to come out as `outcome`, if that follows.
fn operands(condition: &Expr, outcome: Option<bool>) -> Vec<(&Expr, Option<bool>)> {
    let mut parts = vec![(condition, outcome)];
    let mut operands = Vec::new();

    for next in 0..MOST_PARTS {
        let Some(&(part, needed)) = parts.get(next) else {
            break;
        };
        match unwrapped(part) {
            Expr::Unary(unary) if unary.op == UnaryOp::Bang => {
                parts.push((&unary.arg, needed.map(|value| !value)))
            }
            Expr::Unary(unary) => parts.push((&unary.arg, None)),
            Expr::Await(awaited) => parts.push((&awaited.arg, needed)),
            Expr::Bin(binary) => {
                let holds_for_both = matches!(
                    (binary.op, needed),
                    (BinaryOp::LogicalAnd, Some(true)) | (BinaryOp::LogicalOr, Some(false))
                );
                let needed = if holds_for_both { needed } else { None };
                parts.extend([(&*binary.left, needed), (&*binary.right, needed)]);
            }
            operand => operands.push((operand, needed)),
        }
    }
    operands
}

fn operand_of_type_of(expr: &Expr) -> Option<&Expr> {
    let unary = unwrapped(expr).as_unary()?;
    (unary.op == UnaryOp::TypeOf).then(|| unwrapped(&unary.arg))
}

/// The object and key of `name.key` or `this.key`.
fn member_place(expr: &Expr) -> Option<(Option<Id>, Atom)> {
    let member = as_member(expr)?;
    let object = match unwrapped(&member.obj) {
        Expr::Ident(name) => Some(name.to_id()),
        Expr::This(_) => None,
        _ => return None,
    };
    Some((object, member_name(&member.prop)?))
}
