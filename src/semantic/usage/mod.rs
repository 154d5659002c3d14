//! How a script uses its names when it runs: reads, writes, calls and imports.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Decl, Expr, Id, Ident, ModuleDecl, ModuleItem, Stmt};

use super::guards::AbsentMember;
use crate::base::text::Span;
use crate::parse::script::syntax::{as_member, member_name, unwrapped};

mod walk;

#[derive(Default)]
pub struct Usage {
    pub reads: Vec<Use>,
    /// Assignments, deletions and calls that change an object. Without steps, the name itself is assigned.
    pub writes: Vec<Use>,
    /// The names that are assigned after their declaration.
    pub reassigned: FxHashSet<Atom>,
    /// Local names, each with a value that it may stand for.
    pub aliases: Vec<Alias>,
    pub calls: Vec<Call>,
    /// Every key that it reads by name, of whatever object.
    pub keys: FxHashSet<Atom>,
    /// `import()` and `require()` of a literal, or of the script's own constants.
    pub loads: Vec<Load>,
    /// Whether it tests `import.meta.main`, as only a program does.
    pub tests_if_main: bool,
    /// Whether it has a call such as `actions[name]()`.
    pub calls_computed_keys: bool,
    pub has_top_level_await: bool,
    /// Syntax that no browser runs, with its name.
    pub proposals: Vec<(Span, &'static str)>,
    pub lookups: Vec<Lookup>,
    pub absent: Vec<AbsentUse>,
    /// Each `name.key` of a top-level name that must exist, because it is called or its own member is read.
    pub needed_members: Vec<Use>,
    /// Each `this` outside all functions whose member is used. It is `undefined` in a module.
    pub top_level_this: Vec<(Span, Context)>,
    /// The globals that it asks for with `typeof`.
    pub tested_globals: FxHashSet<Atom>,
    /// What its top-level names mean as conditions.
    pub flags: FxHashMap<Atom, Flag>,
}

pub enum Flag {
    PlatformTest,
    /// It is `false` and stays so.
    Off,
    /// It gets its value from these top-level names, which another file may declare.
    From(Vec<Access>),
}

/// A place that looks for something by an address which may lead nowhere from a Worker.
pub struct Lookup {
    pub sought: Sought,
    pub span: Span,
    pub context: Context,
}

pub enum Sought {
    /// `import()` of a value that is not known. It may start with a constant of another file.
    ComputedModule {
        is_relative: bool,
        start: Option<Box<Expr>>,
    },
    /// `new URL('./a', import.meta.url)` or `import.meta.resolve('./a')`.
    SiblingFile,
    /// `fetch('/a')` or `new URL('a')`.
    RelativeAddress,
    /// `fetch(api + '/a')`, where `api` may be a constant of another file.
    AddressStartingWith(Box<Expr>),
    /// `importScripts('a.js')`.
    ClassicScript,
}

pub struct AbsentUse {
    pub member: AbsentMember,
    /// Whether it is called or its member is read. Otherwise the script goes on with `undefined`.
    pub throws: bool,
    pub span: Span,
    pub context: Context,
}

/// A name and the keys that follow it. `None` is a key that is not known.
#[derive(Clone, Debug)]
pub struct Access {
    pub root: Ident,
    pub steps: Vec<Option<Atom>>,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub access: Access,
    pub span: Span,
    pub context: Context,
}

/// When a piece of code runs.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The top-level function, class or object that holds it. Without one, it runs as the module loads.
    pub owner: Option<Atom>,
    /// The method of that class or object that holds it.
    pub method: Option<Method>,
    /// Whether a test keeps a Worker out of it.
    pub is_guarded: bool,
    /// Whether a `catch` handles its failure.
    pub is_caught: bool,
    /// Top-level names that the conditions around it test. One may turn out to be a guard from another file.
    pub conditions: Vec<Condition>,
    /// Whether it is a name that is turned into text, which calls nothing.
    pub is_made_text: bool,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub access: Access,
    /// Whether the code runs only if it is true, as under `if (name && other)`.
    pub must_be_true: bool,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: Atom,
    pub is_of_a_class: bool,
}

pub struct Alias {
    pub name: Id,
    pub value: Access,
    pub span: Span,
    /// Whether the name is declared with just this value.
    pub is_declaration: bool,
}

pub struct Call {
    pub callee: Access,
    pub arguments: Vec<Option<Access>>,
    /// The first argument, kept for the functions that read a file of the skill.
    pub file: Option<Box<Expr>>,
    pub context: Context,
}

pub struct Load {
    pub specifier: Atom,
    pub span: Span,
    pub is_require: bool,
    pub context: Context,
}

/// The members of `context` that read a file, each with the folder that it reads from.
pub const FILE_READERS: [(&str, &str); 3] = [
    ("readReference", "references"),
    ("readAsset", "assets"),
    ("readAssetBinary", "assets"),
];

impl Usage {
    /// The context of everything that it records.
    pub fn settings(&self) -> impl Iterator<Item = &Context> {
        let reads = self.reads.iter().map(|read| &read.context);
        let loads = self.loads.iter().map(|load| &load.context);
        let lookups = self.lookups.iter().map(|lookup| &lookup.context);
        let absent = self.absent.iter().map(|absent| &absent.context);
        let this = self.top_level_this.iter().map(|(_, context)| context);
        reads.chain(loads).chain(lookups).chain(absent).chain(this)
    }
}

impl Access {
    pub fn of(expr: &Expr) -> Option<Self> {
        let mut steps = Vec::new();
        let mut object = expr;
        while let Some(member) = as_member(object) {
            steps.push(member_name(&member.prop));
            object = &member.obj;
        }
        steps.reverse();
        Some(Self {
            root: unwrapped(object).as_ident()?.clone(),
            steps,
        })
    }

    pub fn then(&self, steps: &[Option<Atom>]) -> Self {
        Self {
            root: self.root.clone(),
            steps: [&self.steps, steps].concat(),
        }
    }

    pub fn first_key(&self) -> Option<&str> {
        self.steps.first()?.as_deref()
    }

    pub fn last_key(&self) -> Option<&str> {
        self.steps.last()?.as_deref()
    }
}

/// Whether an address that starts with `start` has no scheme.
pub fn is_relative_address(start: &str, is_complete: bool) -> bool {
    match start.find([':', '/', '?', '#']) {
        Some(at) => !start[at..].starts_with(':'),
        None => is_complete && !start.is_empty() || start.starts_with('.'),
    }
}

pub fn declaration_of(item: &ModuleItem) -> Option<&Decl> {
    match item {
        ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => Some(&export.decl),
        ModuleItem::Stmt(Stmt::Decl(declaration)) => Some(declaration),
        _ => None,
    }
}
