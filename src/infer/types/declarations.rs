//! What the name of a type stands for: an alias, an enum, a built-in, or a declaration with members.

use swc_ecma_ast::{TsEnumDecl, TsTypeParamDecl};

use super::evaluate::without_parentheses;
use super::extension::Precedence;
use super::model::{Facet, Literal, Ty, Type};
use super::values::Widening;
use super::{Env, Thunk, Types};
use crate::findings::quoted;
use crate::infer::constants::value::Value;
use crate::infer::problem::Problem;
use crate::infer::site::{Exact, Site};
use crate::parse::jsdoc::{DOCUMENTED, EXTENDED, REPEATED, UNNAMED, UNREADABLE};
use crate::parse::script::{Grammar, Script};
use crate::semantic::program::{Symbol, Unresolved};
use crate::semantic::scope::{Declaration, Declared, Meaning};

/// Built-in types that have no form in JSON.
const OPAQUE: [&str; 33] = [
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

thread_local! {
    // A script cannot be shared between threads, and must outlive every evaluation on its own.
    static PRELUDE: &'static Script = Box::leak(Box::new(Script::parse("", include_str!("prelude.d.ts"), Grammar::PLAIN_TYPESCRIPT)));
}

impl<'a> Types<'a> {
    /// The type that a name with its arguments refers to.
    pub fn reference(
        &mut self,
        steps: &[&'a str],
        arguments: Vec<Ty>,
        env: &Env<'a>,
        in_jsdoc: bool,
    ) -> Exact<Ty> {
        let name = steps.join(".");
        if let [single] = steps {
            if let Some(binding) = env.get(single) {
                return Ok(binding.ty);
            }
            if self
                .program
                .lookup(env.scope, single, Meaning::Type)
                .is_ok_and(|symbol| symbol.is_empty())
                && !self
                    .program
                    .scope(env.scope)
                    .declared(single)
                    .any(|declared| matches!(declared.what, Declaration::Import { .. }))
                && let Some(ty) = self.built_in(single, &arguments, in_jsdoc)?
            {
                return Ok(ty);
            }
        }
        let symbol = self
            .program
            .path(env.scope, steps, Meaning::Type)
            .map_err(|unresolved| self.unresolved(&name, &unresolved))?;
        if !symbol.is_empty() {
            return Ok(self.instantiate(symbol, arguments));
        }
        if in_jsdoc && let Some(ty) = self.jsdoc_enum(steps, env)? {
            return Ok(ty);
        }
        Err(self.undeclared(&name))
    }

    pub fn instantiate(&mut self, symbol: Symbol<'a>, arguments: Vec<Ty>) -> Ty {
        let address = match symbol[0].what {
            Declaration::Alias(alias) => std::ptr::from_ref(&alias.id).addr(),
            Declaration::Interface(interface) => std::ptr::from_ref(interface).addr(),
            Declaration::Class(class) => std::ptr::from_ref(class).addr(),
            _ => return self.lazily(Thunk::Declared(symbol, arguments)),
        };
        self.instance((address, arguments.clone()), || {
            Thunk::Declared(symbol, arguments)
        })
    }

    pub fn declared_type(&mut self, symbol: &[Declared<'a>], arguments: &[Ty]) -> Exact<Ty> {
        let first = symbol[0];
        let ty = match first.what {
            Declaration::Alias(alias) => {
                // Only a condition sees the members that `kept_apart` left in an argument.
                let is_condition = without_parentheses(&alias.type_ann).is_ts_conditional_type();
                let reduce = |&argument: &Ty| match self.kind(argument) {
                    Type::Union(_)
                        if !is_condition
                            && self
                                .member_set(argument)?
                                .iter()
                                .any(|&member| matches!(member, Ty::STRING | Ty::NUMBER)) =>
                    {
                        self.union([argument])
                    }
                    _ => Ok(argument),
                };
                let arguments = arguments.iter().map(reduce).collect::<Exact<Vec<_>>>()?;
                let env = self.bind(&first, alias.type_params.as_deref(), &arguments)?;
                self.evaluate(&alias.type_ann, &env)?
            }
            Declaration::Interface(_) | Declaration::Class(_) => {
                self.declared_object(symbol, arguments)?
            }
            Declaration::EnumMember(declaration, index) => {
                return self.enum_member(&first, declaration, index);
            }
            Declaration::Enum(_) => {
                let members = enum_members(symbol)
                    .map(|(declared, declaration, index)| {
                        self.enum_member(declared, declaration, index)
                    })
                    .collect::<Exact<Vec<_>>>()?;
                self.union(members)?
            }
            _ => {
                return Err(self.unsupported(
                    format!("{} is a module, not a type.", quoted(first.name)),
                    "Name one of its types.",
                ));
            }
        };
        let note = symbol
            .iter()
            .find_map(|declared| self.note_at(self.program.script(declared.scope), declared.start));
        let ty = match note {
            Some(note) => self.with_property_docs(ty, note)?,
            None => ty,
        };
        let script = self.program.script(first.scope);
        let bare = self.bare(ty)?;
        if !script.path.is_empty() {
            self.names.entry(bare).or_insert(first.name);
            self.plain_declarations
                .extend(arguments.is_empty().then_some(bare));
        }
        Ok(note.map_or(ty, |note| self.lazily(Thunk::Noted(ty, note, Facet::All))))
    }

    /// The scope of a declaration, with its type parameters bound to `arguments` or their defaults.
    pub fn bind(
        &mut self,
        declared: &Declared<'a>,
        generics: Option<&'a TsTypeParamDecl>,
        arguments: &[Ty],
    ) -> Exact<Env<'a>> {
        let parameters = generics.map_or(&[][..], |generics| &generics.params);
        let wrong_count = |types: &Self| {
            let message = format!(
                "{} takes {}, not {}.",
                quoted(declared.name),
                crate::base::text::counted(parameters.len(), "type argument"),
                arguments.len()
            );
            types.unsupported(
                message,
                "Give it an argument for each of its type parameters.",
            )
        };
        if arguments.len() > parameters.len() {
            return Err(wrong_count(self));
        }
        let mut env = self.env(declared.scope);
        for (index, parameter) in parameters.iter().enumerate() {
            let ty = match (arguments.get(index), &parameter.default) {
                (Some(&argument), _) => argument,
                (None, Some(default)) => self.argument(default, &env)?,
                (None, None) => return Err(wrong_count(self)),
            };
            env = env.with(&parameter.name.sym, ty, parameter.constraint.as_deref());
        }
        Ok(env)
    }

    pub fn enum_member(
        &mut self,
        declared: &Declared<'a>,
        declaration: &'a TsEnumDecl,
        index: usize,
    ) -> Exact<Ty> {
        let literal = match self
            .constants
            .enum_member(declared.scope, declaration, index)?
            .value
        {
            Value::String(text) => Literal::String(text),
            Value::Number(number) => Literal::number(number),
            _ => {
                return Err(self.at(
                    Site::of(
                        self.program.script(declared.scope),
                        &declaration.members[index],
                    ),
                    |types| types.beyond_inference("it is no string or number"),
                ));
            }
        };
        Ok(self.intern(Type::Literal(
            literal,
            Some(std::ptr::from_ref(declaration).addr()),
        )))
    }

    /// An object of constants that `@enum` makes the name of a type too.
    fn jsdoc_enum(&mut self, steps: &[&'a str], env: &Env<'a>) -> Exact<Option<Ty>> {
        let symbol = self
            .program
            .path(env.scope, steps, Meaning::Value)
            .unwrap_or_default();
        let tagged = |declared: &&Declared<'a>| {
            self.program
                .script(declared.scope)
                .doc_before(declared.start)
                .is_some_and(|doc| doc.tag(&["enum"]).is_some())
        };
        if symbol.first().filter(tagged).is_none() {
            return Ok(None);
        }
        let object = self.symbol_type(&symbol, Widening::Const)?;
        let keys = self.key_of(object)?;
        self.index(object, keys).map(Some)
    }

    fn built_in(&mut self, name: &str, arguments: &[Ty], in_jsdoc: bool) -> Exact<Option<Ty>> {
        Ok(Some(match (name, arguments) {
            ("Array" | "ReadonlyArray", &[element]) => self.array(element, name == "ReadonlyArray"),
            ("Array" | "array", []) if in_jsdoc => self.array(Ty::ANY, false),
            ("Date", []) => Ty::DATE,
            ("Object", []) => Ty::OBJECT,
            ("String", []) => Ty::STRING,
            ("Number", []) => Ty::NUMBER,
            ("Boolean", []) => self.boolean(),
            ("Null", []) if in_jsdoc => Ty::NULL,
            ("Undefined" | "Void", []) if in_jsdoc => Ty::UNDEFINED,
            ("Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize", &[text]) => {
                self.recased(name, text)?
            }
            (DOCUMENTED, &[base, fields]) => self.with_fields(base, fields, Precedence::Base)?,
            (EXTENDED, &[base, fields]) => self.with_fields(base, fields, Precedence::Fields)?,
            (UNNAMED, _) => {
                return Err(self.unsupported(
                    format!("{} has no name that can be read.", self.site.quoted()),
                    "Name one field, as in `input.city`, `[input.days=3]`, `input.rows[].id` or `input.\"dc:title\"`.",
                ));
            }
            (REPEATED, _) => {
                return Err(self.unsupported(
                    format!("{} gives a second type to a field.", self.site.quoted()),
                    "Keep one tag. For either of two types, write a union such as `{string | number}`.",
                ));
            }
            (UNREADABLE, _) => {
                return Err(self.unsupported(
                    format!("{} has no type that can be read.", self.site.quoted()),
                    "Write a type in braces, as in `@param {string} input.city`.",
                ));
            }
            _ if let Some(name) = OPAQUE.iter().find(|&&opaque| opaque == name) => {
                self.opaque(name, arguments)
            }
            _ => {
                // Most types use no utility type, and need not pay for parsing them.
                if !include_str!("prelude.d.ts").contains(&format!("type {name}")) {
                    return Ok(None);
                }
                let prelude: &'a Script = PRELUDE.with(|prelude| *prelude);
                let symbol: Symbol<'a> = self
                    .program
                    .scope(self.program.module_scope(prelude))
                    .declared(name)
                    .collect();
                return Ok(
                    (!symbol.is_empty()).then(|| self.instantiate(symbol, arguments.to_vec()))
                );
            }
        }))
    }

    pub fn unresolved(&self, name: &str, unresolved: &Unresolved) -> Box<Problem> {
        self.unsupported(
            format!("{} {}.", quoted(name), unresolved.0),
            "Declare it in a file of the skill, or export an `inputSchema`.",
        )
    }

    pub fn undeclared(&self, name: &str) -> Box<Problem> {
        let help = match name.to_ascii_lowercase().as_str() {
            "int" | "integer" => "Write `number`, and add the tag `@integer`.",
            "float" | "double" => "Write `number`.",
            "bool" => "Write `boolean`.",
            "str" => "Write `string`.",
            "array" | "list" => "Name the type of its items, as in `string[]`.",
            _ => "Declare or import it, or export an `inputSchema`.",
        };
        self.unsupported(
            format!(
                "{} is not declared in the skill, and is no built-in type that a schema can express.",
                quoted(name)
            ),
            help,
        )
    }
}

/// Each member of an enum, over all its declarations.
pub fn enum_members<'s, 'a>(
    symbol: &'s [Declared<'a>],
) -> impl Iterator<Item = (&'s Declared<'a>, &'a TsEnumDecl, usize)> {
    let declarations = symbol.iter().filter_map(|declared| {
        if let Declaration::Enum(declaration) = declared.what {
            Some((declared, declaration))
        } else {
            None
        }
    });
    declarations.flat_map(|(declared, declaration)| {
        (0..declaration.members.len()).map(move |index| (declared, declaration, index))
    })
}
