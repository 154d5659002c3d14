//! Evaluates a condition as far as the platform decides it.

use swc_ecma_ast::{BinExpr, BinaryOp, Expr, UnaryOp};

use super::platform::{MAX_MEMBER_DEPTH, operand_of_typeof};
use super::{Guards, Member, is_import_meta};
use crate::parse::script::syntax::{as_call, as_member, literal_text, member_name, unwrapped};
use crate::semantic::globals::{is_worker_global, platform_of};
use crate::semantic::usage::Access;

/// How deep into a condition the evaluation looks.
const MAX_DEPTH: usize = 16;

/// What a condition evaluates to in a Worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// A platform test with this result.
    Known(bool),
    /// A platform test whose result is not worked out. Both of its branches count as guarded.
    PlatformDependent,
    /// Not a platform test.
    Unrelated,
}

impl Outcome {
    pub(super) fn is_platform_test(self) -> bool {
        self != Self::Unrelated
    }

    fn negated(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::PlatformDependent | Self::Unrelated => self,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(false), _) | (_, Self::Known(false)) => Self::Known(false),
            (Self::Known(true), rest) | (rest, Self::Known(true)) => rest,
            (Self::Unrelated, Self::Unrelated) => Self::Unrelated,
            _ => Self::PlatformDependent,
        }
    }

    fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }
}

impl Guards<'_> {
    pub(super) fn evaluate(&self, condition: &Expr) -> Outcome {
        self.evaluate_at(condition, 0)
    }

    fn evaluate_at(&self, expr: &Expr, depth: usize) -> Outcome {
        if depth == MAX_DEPTH {
            return Outcome::Unrelated;
        }
        let depth = depth + 1;

        match unwrapped(expr) {
            Expr::Unary(unary) if unary.op == UnaryOp::Bang => {
                self.evaluate_at(&unary.arg, depth).negated()
            }
            Expr::Await(awaited) => self.evaluate_at(&awaited.arg, depth),
            Expr::Bin(binary) => self.evaluate_binary(binary, depth),
            Expr::Cond(ternary) => match self.evaluate_at(&ternary.test, depth) {
                Outcome::Unrelated => Outcome::Unrelated,
                Outcome::Known(_) | Outcome::PlatformDependent => Outcome::PlatformDependent,
            },
            other => self
                .evaluate_value(other)
                .unwrap_or_else(|| self.evaluate_call(other, depth)),
        }
    }

    fn evaluate_binary(&self, binary: &BinExpr, depth: usize) -> Outcome {
        let BinExpr {
            left, right, op, ..
        } = binary;
        let evaluate = |operand| self.evaluate_at(operand, depth);

        match op {
            BinaryOp::LogicalAnd => evaluate(left).and(evaluate(right)),
            BinaryOp::LogicalOr => evaluate(left).or(evaluate(right)),
            BinaryOp::EqEq | BinaryOp::EqEqEq => self.evaluate_equality(left, right),
            BinaryOp::NotEq | BinaryOp::NotEqEq => self.evaluate_equality(left, right).negated(),
            BinaryOp::In => self.evaluate_in(left, right),
            // `globalThis.process?.version ?? false`
            BinaryOp::NullishCoalescing if right.is_lit() && evaluate(left).is_platform_test() => {
                Outcome::PlatformDependent
            }
            _ => {
                // Minifiers write `typeof window < 'u'`.
                if self.is_typeof_absent(left) {
                    Outcome::PlatformDependent
                } else {
                    Outcome::Unrelated
                }
            }
        }
    }

    fn evaluate_equality(&self, left: &Expr, right: &Expr) -> Outcome {
        match self.compare(left, right) {
            Outcome::Unrelated => self.compare(right, left),
            outcome => outcome,
        }
    }

    /// Evaluates `subject === value`, where only `subject` may ask about the platform.
    fn compare(&self, subject: &Expr, value: &Expr) -> Outcome {
        if let Some(type_name) = literal_text(value) {
            if self.is_typeof_absent(subject) {
                return Outcome::Known(type_name == "undefined");
            }
            if self.is_typeof_global(subject) {
                return Outcome::PlatformDependent;
            }
        }

        if self.is_flag(subject) || self.is_typeof_absent(subject) || self.is_absent(subject) {
            Outcome::PlatformDependent
        } else {
            Outcome::Unrelated
        }
    }

    /// Evaluates `key in object`.
    fn evaluate_in(&self, key: &Expr, object: &Expr) -> Outcome {
        if self.is_global_object(object) {
            return match literal_text(key) {
                Some(name) if platform_of(&name).is_some() => Outcome::Known(false),
                _ => Outcome::PlatformDependent,
            };
        }

        if is_import_meta(object) || self.is_navigator(object) {
            Outcome::PlatformDependent
        } else {
            Outcome::Unrelated
        }
    }

    /// Evaluates a name, a member or a `typeof`, if it is a platform test.
    fn evaluate_value(&self, expr: &Expr) -> Option<Outcome> {
        // Node's scripts are judged by the same guards, and `import.meta.dirname ?? __dirname` works there.
        if self
            .absent_member(expr)
            .is_some_and(|member| member.exists_in_node())
        {
            return Some(Outcome::PlatformDependent);
        }
        if self.is_absent(expr) {
            return Some(Outcome::Known(false));
        }
        if let Expr::Ident(name) = expr {
            return self.flags.get(&name.to_id()).copied();
        }
        if self.is_typeof_absent(expr) || self.is_flag(expr) {
            return Some(Outcome::PlatformDependent);
        }
        self.evaluate_feature_test(expr)
    }

    fn evaluate_call(&self, expr: &Expr, depth: usize) -> Outcome {
        let Some((callee, arguments)) = as_call(expr) else {
            return Outcome::Unrelated;
        };

        if let [argument] = arguments
            && self.script.is_global_named(callee, "Boolean")
        {
            return self.evaluate_at(&argument.expr, depth);
        }
        if self.is_exists_sync(callee) {
            return Outcome::PlatformDependent;
        }

        // A function that is a flag stands for its result.
        self.evaluate_at(callee, depth)
    }

    /// Evaluates `globalThis.name` or a member of it, where `name` is not known to be absent.
    fn evaluate_feature_test(&self, expr: &Expr) -> Option<Outcome> {
        let members = std::iter::successors(as_member(expr), |member| as_member(&member.obj));
        let innermost = members.take(MAX_MEMBER_DEPTH).last()?;
        if !self.is_global_object(&innermost.obj) {
            return None;
        }
        let name = member_name(&innermost.prop)?;

        if is_worker_global(&name) {
            // A Worker has only a part of `navigator` and others, and browsers differ in their classes.
            let has_further_keys = as_member(&as_member(expr)?.obj).is_some();
            let is_class = !name.starts_with(char::is_lowercase);
            let is_certain = name == "crypto" || (!has_further_keys && !is_class);
            return Some(if is_certain {
                Outcome::Known(true)
            } else {
                Outcome::PlatformDependent
            });
        }

        // `EdgeRuntime` looks like the mark of an unlisted platform, while `API_KEY` is a setting.
        let is_pascal_case =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        is_pascal_case.then_some(Outcome::PlatformDependent)
    }

    fn is_flag(&self, expr: &Expr) -> bool {
        match unwrapped(expr) {
            Expr::Ident(name) => self.flags.contains_key(&name.to_id()),
            other => Member::of(other).is_some_and(|member| self.member_flags.contains(&member)),
        }
    }

    /// Whether `expr` is the `typeof` of any global. `typeof importScripts` asks about the platform too.
    fn is_typeof_global(&self, expr: &Expr) -> bool {
        match operand_of_typeof(expr) {
            Some(Expr::Ident(name)) => self.script.is_global(name),
            Some(other) => self.evaluate_feature_test(other).is_some(),
            None => false,
        }
    }

    /// Whether `callee` is Node's `existsSync`, with which a program tests for an optional module.
    fn is_exists_sync(&self, callee: &Expr) -> bool {
        Access::of(callee).is_some_and(|access| {
            access.last_name() == "existsSync" && !self.is_own_function(&access.root)
        })
    }
}
