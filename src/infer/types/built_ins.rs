//! The types that need no declaration: those of the standard library, and JSDoc's own names.

use super::Types;
use super::extension::Precedence;
use super::model::{Mutability, Ty};
use super::references::Dialect;
use super::templates::StringMapping;
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::parse::jsdoc::{DOCUMENTED, EXTENDED, REPEATED, UNNAMED, UNREADABLE};
use crate::parse::script::{Grammar, Script};
use crate::semantic::program::Symbol;

/// Built-in types that have no form in JSON.
const OPAQUE_TYPES: &[&str] = &[
    "Map",
    "ReadonlyMap",
    "Set",
    "ReadonlySet",
    "WeakMap",
    "WeakSet",
    "Promise",
    "PromiseLike",
    "Function",
    "RegExp",
    "Error",
    "Symbol",
    "BigInt",
    "Iterable",
    "ArrayBuffer",
    "SharedArrayBuffer",
    "DataView",
    "Int8Array",
    "Uint8Array",
    "Uint8ClampedArray",
    "Int16Array",
    "Uint16Array",
    "Int32Array",
    "Uint32Array",
    "Float32Array",
    "Float64Array",
    "Blob",
    "File",
    "URL",
    "URLSearchParams",
    "FormData",
    "ReadableStream",
    "AbortSignal",
];

/// No file of a skill has an empty path.
const PRELUDE_PATH: &str = "";

thread_local! {
    /// The declarations of `Partial`, `Pick` and the other utility types, parsed on first use.
    /// A `Script` cannot be shared between threads, so each has its own.
    static PRELUDE: &'static Script = parse_prelude();
}

fn parse_prelude() -> &'static Script {
    let source = include_str!("prelude.d.ts");
    let script = Script::parse(PRELUDE_PATH, source, Grammar::PLAIN_TYPESCRIPT);

    // It must outlive every evaluation on this thread.
    Box::leak(Box::new(script))
}

pub(super) fn is_prelude(script: &Script) -> bool {
    script.path == PRELUDE_PATH
}

/// Whether the opaque type `name` is `base` or extends it, as `Set` does `ReadonlySet`, and
/// `Promise` does `PromiseLike`.
pub(super) fn is_same_or_subtype(name: &str, base: &str) -> bool {
    name == base
        || base.strip_prefix("Readonly") == Some(name)
        || base.strip_suffix("Like") == Some(name)
}

impl<'a> Types<'a> {
    /// The built-in type `name<arguments>`, if there is one.
    pub(super) fn built_in_type(
        &mut self,
        name: &str,
        arguments: &[Ty],
        dialect: Dialect,
    ) -> Exact<Option<Ty>> {
        if dialect == Dialect::JsDoc
            && let Some(ty) = self.jsdoc_built_in(name, arguments)
        {
            return Ok(Some(ty));
        }
        if let Some(problem) = self.jsdoc_error(name) {
            return Err(problem);
        }
        if let Some(opaque) = OPAQUE_TYPES.iter().find(|&&opaque| opaque == name) {
            return Ok(Some(self.opaque(opaque, arguments)));
        }

        let ty = match (name, arguments) {
            ("Array", &[item]) => self.array(item, Mutability::Mutable),
            ("ReadonlyArray", &[item]) => self.array(item, Mutability::Readonly),
            ("Date", []) => Ty::DATE,
            ("Object", []) => Ty::OBJECT,
            ("String", []) => Ty::STRING,
            ("Number", []) => Ty::NUMBER,
            ("Boolean", []) => self.boolean(),
            (DOCUMENTED, &[base, fields]) => self.with_fields(base, fields, Precedence::Base)?,
            (EXTENDED, &[base, fields]) => self.with_fields(base, fields, Precedence::Fields)?,
            (_, &[text]) if let Some(mapping) = StringMapping::named(name) => {
                self.string_mapping_type(mapping, text)?
            }
            _ => return Ok(self.utility_type(name, arguments)),
        };
        Ok(Some(ty))
    }

    /// The names that only JSDoc has, as in `@param {Array} items`.
    fn jsdoc_built_in(&mut self, name: &str, arguments: &[Ty]) -> Option<Ty> {
        match (name, arguments) {
            ("Array" | "array", []) => Some(self.array(Ty::ANY, Mutability::Mutable)),
            ("Null", []) => Some(Ty::NULL),
            ("Undefined" | "Void", []) => Some(Ty::UNDEFINED),
            _ => None,
        }
    }

    /// The error for a name that the translation of JSDoc puts in the place of a broken tag.
    fn jsdoc_error(&self, name: &str) -> Option<Box<Problem>> {
        let problem = match name {
            UNNAMED => self.unsupported(
                format!("{} has no name that can be read.", self.site.quoted()),
                "Name one field, as in `input.city`, `[input.days=3]`, `input.rows[].id` or `input.\"dc:title\"`.",
            ),
            REPEATED => self.unsupported(
                format!("{} gives a second type to a field.", self.site.quoted()),
                "Keep one tag. For either of two types, write a union such as `{string | number}`.",
            ),
            UNREADABLE => self.unsupported(
                format!("{} has no type that can be read.", self.site.quoted()),
                "Write a type in braces, as in `@param {string} input.city`.",
            ),
            _ => return None,
        };
        Some(problem)
    }

    /// A type that the prelude declares, such as `Partial<T>`.
    fn utility_type(&mut self, name: &str, arguments: &[Ty]) -> Option<Ty> {
        let prelude: &'a Script = PRELUDE.with(|prelude| *prelude);
        let scope = self.program.scope(self.program.module_scope(prelude));

        let symbol: Symbol<'a> = scope.declared(name).collect();
        if symbol.is_empty() {
            return None;
        }
        Some(self.instantiate(symbol, arguments.to_vec()))
    }
}
