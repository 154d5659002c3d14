//! How a script uses its names when it runs: reads, writes, calls and imports.

mod access;
mod context;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Id};

pub use self::access::Access;
pub use self::context::{Condition, Context};
pub(super) use self::context::{Method, MethodOwner};
use super::guards::{AbsentMember, Flag};
use super::modules::Form;
use crate::base::text::Span;
use crate::parse::script::Script;
pub use crate::parse::script::syntax::declaration_of;

/// The members of a tool's `context` that read a file, each with the folder that it reads from.
pub const FILE_READERS: [(&str, &str); 3] = [
    ("readReference", "references"),
    ("readAsset", "assets"),
    ("readAssetBinary", "assets"),
];

impl Script {
    /// How the script uses its names. It is worked out on the first call.
    pub fn usage(&self) -> &Usage {
        self.cached_analysis(walk::record_usage)
    }
}

#[derive(Default)]
pub struct Usage {
    pub reads: Vec<Use>,
    /// Assignments, deletions and calls that change an object. An access without steps assigns the name itself.
    pub writes: Vec<Use>,
    /// The names that are assigned after their declaration.
    pub reassigned: FxHashSet<Atom>,
    pub aliases: Vec<Alias>,
    pub calls: Vec<Call>,
    pub loads: Vec<Load>,
    pub lookups: Vec<Lookup>,
    pub absent: Vec<AbsentUse>,
    /// Each `name.key` of a top-level name that must exist, because it is called or its own member is read.
    pub needed_members: Vec<Use>,
    /// Each `this` outside all functions whose member is used. It is `undefined` in a module.
    pub top_level_this: Vec<(Span, Context)>,
    /// Syntax that no browser runs yet, with its name.
    pub proposals: Vec<(Span, &'static str)>,
    /// Whether it tests `import.meta.main`, as only a program does.
    pub tests_if_main: bool,
    pub has_top_level_await: bool,
    /// Every key that it reads by name, of any object.
    pub(super) keys: FxHashSet<Atom>,
    /// Whether it has a call such as `actions[name]()`.
    pub(super) calls_computed_keys: bool,
    /// The globals that it tests with `typeof`.
    pub(super) tested_globals: FxHashSet<Atom>,
    /// What its top-level names mean as conditions.
    pub(super) flags: FxHashMap<Atom, Flag>,
}

/// A read or a write.
#[derive(Clone, Debug)]
pub struct Use {
    pub access: Access,
    pub span: Span,
    pub context: Context,
}

/// A name, and a value that it may stand for. `const { b } = a` makes `b` an alias of `a.b`.
pub struct Alias {
    pub name: Id,
    pub value: Access,
    pub span: Span,
    /// Whether the name is declared with this value, rather than assigned it or given it in a loop.
    pub is_declaration: bool,
}

pub struct Call {
    pub callee: Access,
    /// `None` for an argument that is not a name or a member of one.
    pub arguments: Vec<Option<Access>>,
    /// The first argument, if the callee is one of the [`FILE_READERS`].
    pub file: Option<Box<Expr>>,
    pub context: Context,
}

/// An `import()` or `require()` whose specifier is a literal, or is built from the script's own constants.
pub struct Load {
    pub specifier: Atom,
    pub span: Span,
    pub form: Form,
    pub context: Context,
}

/// A place that loads or fetches something by an address that may lead nowhere from a Worker.
pub struct Lookup {
    pub sought: Sought,
    pub span: Span,
    pub context: Context,
}

pub enum Sought {
    /// `import()` of a value that is not known.
    ComputedModule {
        is_relative: bool,
        /// The top-level name that the value starts with, which may be a constant of another file.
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

/// A use of a member that is `undefined` in a Worker.
pub struct AbsentUse {
    pub member: AbsentMember,
    /// Whether it is called or its member is read. Otherwise the script goes on with `undefined`.
    pub throws: bool,
    pub span: Span,
    pub context: Context,
}

impl Usage {
    /// The contexts of the records that can fail in a Worker.
    pub(super) fn contexts(&self) -> impl Iterator<Item = &Context> {
        let reads = self.reads.iter().map(|read| &read.context);
        let loads = self.loads.iter().map(|load| &load.context);
        let lookups = self.lookups.iter().map(|lookup| &lookup.context);
        let absent = self.absent.iter().map(|absent| &absent.context);
        let this = self.top_level_this.iter().map(|(_, context)| context);
        reads.chain(loads).chain(lookups).chain(absent).chain(this)
    }
}

/// Whether an address that begins with `start` has no scheme. `is_complete` says that nothing follows.
pub fn is_relative_address(start: &str, is_complete: bool) -> bool {
    if let Some(delimiter) = start.find([':', '/', '?', '#']) {
        return !start[delimiter..].starts_with(':');
    }

    // An incomplete `http` may still become `https://…`.
    start.starts_with('.') || (is_complete && !start.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The context in which `text` first reads `document`.
    fn context_of_document(text: &str) -> Context {
        let script = Script::for_test("a.js", text);
        let mut reads = script.usage().reads.iter();
        reads
            .find(|read| read.access.root.sym == "document")
            .unwrap()
            .context
            .clone()
    }

    #[test]
    fn a_function_owns_its_code() {
        let in_method = context_of_document("const api = { show() { document.title; } };");

        assert_eq!(in_method.owner.as_deref(), Some("api"));
        assert_eq!(in_method.method.unwrap().name, "show");
        assert_eq!(
            context_of_document("const api = { title: document.title };").owner,
            None
        );
    }

    #[test]
    fn an_early_return_guards_the_rest_of_its_block() {
        let after = "function a() { if (typeof window === 'undefined') return; document.title; }";
        let outside = "function a() { { if (!self.window) return; } document.title; }";

        assert!(context_of_document(after).is_guarded);
        assert!(!context_of_document(outside).is_guarded);
    }

    #[test]
    fn only_a_catch_that_recovers_counts() {
        assert!(context_of_document("try { document.title; } catch {}").is_caught);
        assert!(!context_of_document("try { document.title; } catch (e) { throw e; }").is_caught);
    }

    #[test]
    fn constants_complete_a_specifier() {
        let text = "const base = './lib'; import(`${base}/a.js`); import(base + name);";
        let script = Script::for_test("a.js", text);
        let usage = script.usage();

        assert_eq!(usage.loads.len(), 1);
        assert_eq!(usage.loads[0].specifier, "./lib/a.js");
        assert!(matches!(
            usage.lookups[0].sought,
            Sought::ComputedModule {
                is_relative: true,
                ..
            }
        ));
    }

    #[test]
    fn mutating_calls_are_writes() {
        let script = Script::for_test("a.js", "a.push(1); Object.assign(b, { c: 1 }); d.map(e);");
        let writes = script.usage().writes.iter();

        let written: Vec<(&str, Option<&str>)> = writes
            .map(|write| (&*write.access.root.sym, write.access.first_key()))
            .collect();
        assert_eq!(written, [("a", None), ("b", Some("c"))]);
    }

    #[test]
    fn an_address_is_relative_once_no_scheme_can_follow() {
        assert!(is_relative_address("/api", false));
        assert!(is_relative_address("data.json", true));
        assert!(!is_relative_address("http", false));
        assert!(!is_relative_address("https://a", true));
    }
}
