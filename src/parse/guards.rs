//! Which globals a Worker lacks, and which branches a script's own tests keep a Worker out of.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_common::Spanned;
use swc_ecma_ast::{BinaryOp, Expr, Id, Ident, Stmt, UnaryOp};

use super::script::Script;
use super::syntax::{Callable, as_call, as_member, as_named_member, literal_text, member_name, unwrapped};
use super::usage::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Page,
    CommonJs,
    Node,
    Bun,
    Deno,
}

/// The platform that a global belongs to, if a Worker lacks it.
pub fn platform_of(global: &str) -> Option<Platform> {
    const PAGE: [&str; 32] = [
        "window",
        "document",
        "localStorage",
        "sessionStorage",
        "alert",
        "confirm",
        "prompt",
        "history",
        "screen",
        "customElements",
        "getComputedStyle",
        "matchMedia",
        "getSelection",
        "requestIdleCallback",
        "speechSynthesis",
        "DOMParser",
        "XMLSerializer",
        "XPathEvaluator",
        "XSLTProcessor",
        "Document",
        "DocumentFragment",
        "Element",
        "Node",
        "NodeFilter",
        "Image",
        "Audio",
        "AudioContext",
        "MutationObserver",
        "IntersectionObserver",
        "ResizeObserver",
        "MouseEvent",
        "KeyboardEvent",
    ];
    Some(match global {
        "require" | "module" | "exports" | "__dirname" | "__filename" => Platform::CommonJs,
        "process" | "Buffer" | "global" | "setImmediate" | "clearImmediate" => Platform::Node,
        "Bun" => Platform::Bun,
        "Deno" => Platform::Deno,
        _ if PAGE.contains(&global) || global.starts_with("HTML") && global.ends_with("Element") => Platform::Page,
        _ => return None,
    })
}

/// A Worker's globals that start in lower case, in Chromium 156, less event handlers and prefixed names.
/// Those in upper case are many and keep growing, so they are not listed.
const GLOBALS: &str = "addEventListener arguments atob btoa caches cancelAnimationFrame clearInterval clearTimeout \
    close console constructor createImageBitmap crossOriginIsolated crypto decodeURI decodeURIComponent dispatchEvent \
    encodeURI encodeURIComponent escape eval fetch fonts globalThis hasOwnProperty importScripts indexedDB isFinite isNaN \
    isPrototypeOf isSecureContext location name navigator onerror onlanguagechange onmessage onmessageerror onoffline \
    ononline onrejectionhandled onunhandledrejection origin parseFloat parseInt performance postMessage \
    propertyIsEnumerable queueMicrotask removeEventListener reportError requestAnimationFrame scheduler self \
    setInterval setTimeout structuredClone toLocaleString toString trustedTypes undefined unescape valueOf";

pub fn is_worker_global(name: &str) -> bool {
    GLOBALS.split(' ').any(|global| global == name)
}

/// What a condition is in a Worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Is(bool),
    /// It asks about the platform in a way that is not followed here.
    Guard,
    Unrelated,
}

impl Test {
    /// Whether the branch for `outcome` is, or may be, meant for another platform.
    pub fn shields(self, outcome: bool) -> bool {
        self == Self::Guard || self == Self::Is(!outcome)
    }

    fn negated(self) -> Self {
        if let Self::Is(value) = self { Self::Is(!value) } else { self }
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

pub struct Guards<'a> {
    script: &'a Script,
    /// Constants and functions that hold a test of the platform.
    named: FxHashMap<Id, Test>,
    /// Other names for the global object, as in `const root = globalThis`.
    roots: FxHashSet<Id>,
}

impl<'a> Guards<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, named: FxHashMap::default(), roots: FxHashSet::default() }
    }

    pub fn name_value(&mut self, name: Id, value: &Expr) {
        match Callable::of(value) {
            Some(function) => self.name_function(name, function),
            None if self.is_global_object(value) => drop(self.roots.insert(name)),
            None => self.name(name, self.test(value)),
        }
    }

    pub fn name_function(&mut self, name: Id, function: Callable<'_>) {
        if let ([result], 0 | 1) = (function.results().as_slice(), function.statements().len()) {
            self.name(name, self.test(result));
        }
    }

    fn name(&mut self, name: Id, test: Test) {
        if test != Test::Unrelated {
            self.named.insert(name, test);
        }
    }

    pub fn test(&self, expr: &Expr) -> Test {
        self.test_within(expr, 16)
    }

    fn test_within(&self, expr: &Expr, depth: usize) -> Test {
        let Some(depth) = depth.checked_sub(1) else { return Test::Unrelated };
        let inner = |expr| self.test_within(expr, depth);
        match unwrapped(expr) {
            Expr::Unary(unary) if unary.op == UnaryOp::Bang => inner(&unary.arg).negated(),
            Expr::Bin(binary) => match binary.op {
                BinaryOp::LogicalAnd => inner(&binary.left).and(inner(&binary.right)),
                BinaryOp::LogicalOr => inner(&binary.left).negated().and(inner(&binary.right).negated()).negated(),
                BinaryOp::EqEq | BinaryOp::EqEqEq => self.equality(&binary.left, &binary.right),
                BinaryOp::NotEq | BinaryOp::NotEqEq => self.equality(&binary.left, &binary.right).negated(),
                BinaryOp::In if self.is_global_object(&binary.right) => {
                    let is_absent = literal_text(&binary.left).is_some_and(|name| platform_of(&name).is_some());
                    if is_absent { Test::Is(false) } else { Test::Guard }
                }
                _ if self.is_type_of_absent(&binary.left) => Test::Guard,
                _ => Test::Unrelated,
            },
            Expr::Cond(choice) if inner(&choice.test) != Test::Unrelated => Test::Guard,
            Expr::Ident(name) => self.named.get(&name.to_id()).copied().unwrap_or(if names_a_platform(&name.sym) {
                Test::Guard
            } else {
                Test::Unrelated
            }),
            other if self.is_absent_property(other) => Test::Is(false),
            other if self.is_type_of_absent(other) => Test::Guard,
            other if let Some(test) = self.feature_test(other) => test,
            other => match as_call(other) {
                Some((callee, [argument])) if callee.is_ident_ref_to("Boolean") => inner(&argument.expr),
                Some((callee, _)) if asks_for_a_file(callee) => Test::Guard,
                Some((callee, _)) => inner(callee),
                None => Test::Unrelated,
            },
        }
    }

    /// The top-level names in a condition that are not known here to test the platform.
    pub fn open_questions(&self, test: &Expr) -> Vec<Access> {
        const MOST_PARTS: usize = 16;
        let (mut parts, mut questions) = (vec![test], Vec::new());
        for next in 0..MOST_PARTS {
            match parts.get(next).map(|&part| unwrapped(part)) {
                None => break,
                Some(Expr::Unary(unary)) => parts.push(&unary.arg),
                Some(Expr::Await(awaited)) => parts.push(&awaited.arg),
                Some(Expr::Bin(binary)) => parts.extend([&*binary.left, &*binary.right]),
                Some(part) => questions.extend(Access::of(as_call(part).map_or(part, |(callee, _)| callee))),
            }
        }
        questions.retain(|access| {
            self.script.is_top_level(access.root.ctxt) && !self.named.contains_key(&access.root.to_id())
        });
        questions
    }

    fn equality(&self, left: &Expr, right: &Expr) -> Test {
        let compare = |probe: &Expr, value: &Expr| match literal_text(value) {
            Some(kind) if self.is_type_of_absent(probe) => Some(Test::Is(kind == "undefined")),
            Some(_) if self.is_type_of_global(probe) => Some(Test::Guard),
            _ => {
                let is_named = unwrapped(probe).as_ident().is_some_and(|name| self.named.contains_key(&name.to_id()));
                (is_named || self.is_type_of_absent(probe) || self.is_absent_property(probe)).then_some(Test::Guard)
            }
        };
        compare(left, right).or_else(|| compare(right, left)).unwrap_or(Test::Unrelated)
    }

    /// `typeof importScripts` and the like ask about the platform from the other side.
    fn is_type_of_global(&self, expr: &Expr) -> bool {
        let operand = unwrapped(expr).as_unary().filter(|unary| unary.op == UnaryOp::TypeOf);
        operand.map(|unary| unwrapped(&unary.arg)).is_some_and(|operand| {
            operand.as_ident().is_some_and(|name| self.script.is_global(name)) || self.feature_test(operand).is_some()
        })
    }

    pub fn is_type_of_absent(&self, expr: &Expr) -> bool {
        let Some(operand) =
            unwrapped(expr).as_unary().filter(|unary| unary.op == UnaryOp::TypeOf).map(|unary| unwrapped(&unary.arg))
        else {
            return false;
        };
        operand.as_ident().is_some_and(|name| self.script.is_global(name) && platform_of(&name.sym).is_some())
            || self.is_absent_property(operand)
    }

    /// `globalThis.process`, or a member of it.
    fn is_absent_property(&self, expr: &Expr) -> bool {
        let members = std::iter::successors(Some(expr), |expr| as_member(expr).map(|member| &*member.obj));
        members.take(4).any(|expr| self.absent_property(expr).is_some())
    }

    /// A member of `import.meta`, or `globalThis.crypto` and the like, as a condition.
    fn feature_test(&self, expr: &Expr) -> Option<Test> {
        let members = std::iter::successors(as_member(expr), |member| as_member(&member.obj)).take(4);
        let (further, first) = members.enumerate().last()?;
        let name = member_name(&first.prop)?;
        match &*name {
            "main" if unwrapped(&first.obj).is_meta_prop() => Some(Test::Is(false)),
            _ if unwrapped(&first.obj).is_meta_prop() => Some(Test::Guard),
            _ if !self.is_global_object(&first.obj) => None,
            // A Worker has only a part of `navigator` and others.
            _ if is_worker_global(&name) => {
                Some(if further == 0 || name == "crypto" { Test::Is(true) } else { Test::Guard })
            }
            _ => (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)).then_some(Test::Guard),
        }
    }

    /// The global that `globalThis.process` names, if a Worker lacks it.
    pub fn absent_property(&self, expr: &Expr) -> Option<Ident> {
        let ((object, name), member) = as_named_member(expr).zip(as_member(expr))?;
        let is_absent = self.is_global_object(&member.obj) && platform_of(&name).is_some();
        is_absent.then(|| Ident::new(name, member.prop.span(), object.ctxt))
    }

    fn is_global_object(&self, expr: &Expr) -> bool {
        unwrapped(expr)
            .as_ident()
            .is_some_and(|name| is_global_object(self.script, name) || self.roots.contains(&name.to_id()))
    }
}

pub fn is_global_object(script: &Script, name: &Ident) -> bool {
    script.is_global(name) && matches!(&*name.sym, "globalThis" | "self")
}

/// The condition of an `if` that leaves the enclosing block, and the outcome on which it does.
pub fn early_exit(statement: &Stmt) -> Option<(&Expr, bool)> {
    let leaves = |body: &Stmt| {
        let last = body.as_block().map_or(Some(body), |block| block.stmts.last());
        matches!(last, Some(Stmt::Return(_) | Stmt::Throw(_) | Stmt::Continue(_) | Stmt::Break(_)))
    };
    let branch = statement.as_if_stmt()?;
    (leaves(&branch.cons) || branch.alt.as_deref().is_some_and(leaves)).then(|| (&*branch.test, leaves(&branch.cons)))
}

fn asks_for_a_file(callee: &Expr) -> bool {
    Access::of(callee).is_some_and(|access| access.last_key().unwrap_or(&access.root.sym) == "existsSync")
}

/// A flag such as `isBrowser`, which may come from another file.
fn names_a_platform(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "");
    let subject = ["is", "has", "in", "canuse"].iter().find_map(|prefix| name.strip_prefix(prefix));
    matches!(
        subject,
        Some("node" | "nodejs" | "browser" | "dom" | "window" | "document" | "bun" | "deno" | "worker" | "server")
    )
}
