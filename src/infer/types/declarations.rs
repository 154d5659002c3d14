//! The types that declarations create: aliases and enums here, and interfaces in `interfaces`.

use swc_ecma_ast::{TsEnumDecl, TsTypeAliasDecl};

use super::Types;
use super::built_ins::is_prelude;
use super::lazy::{InstanceKey, Thunk};
use super::model::{Facet, Literal, NodeId, NoteId, Ty, Type};
use super::syntax::without_parentheses;
use crate::findings::quoted;
use crate::infer::constants::value::Value;
use crate::infer::site::{Exact, Site};
use crate::semantic::program::Symbol;
use crate::semantic::scope::{Declaration, Declared};

impl<'a> Types<'a> {
    /// The type that `symbol` declares, with these type arguments. It is deferred.
    pub(super) fn instantiate(&mut self, symbol: Symbol<'a>, arguments: Vec<Ty>) -> Ty {
        let declaration = match symbol[0].what {
            Declaration::Alias(alias) => NodeId::of(alias),
            Declaration::Interface(interface) => NodeId::of(interface),
            Declaration::Class(class) => NodeId::of(class),
            // Nothing else can be recursive, so nothing else needs to be shared.
            _ => return self.deferred(Thunk::Declared(symbol, arguments)),
        };

        let key = InstanceKey::Declared {
            declaration,
            arguments: arguments.clone(),
        };
        self.instance(key, || Thunk::Declared(symbol, arguments))
    }

    /// Evaluates what `instantiate` has deferred.
    pub(super) fn declared_type(&mut self, symbol: &[Declared<'a>], arguments: &[Ty]) -> Exact<Ty> {
        let first = &symbol[0];
        let ty = match first.what {
            Declaration::Alias(alias) => self.alias_type(first, alias, arguments)?,
            Declaration::Interface(_) | Declaration::Class(_) => {
                self.class_or_interface_type(symbol, arguments)?
            }
            Declaration::Enum(_) => self.enum_type(symbol)?,
            Declaration::EnumMember(declaration, index) => {
                return self.enum_member_type(first, declaration, index);
            }
            _ => {
                return Err(self.unsupported(
                    format!("{} is a module, not a type.", quoted(first.name)),
                    "Name one of its types.",
                ));
            }
        };

        let Some(note) = self.first_note(symbol) else {
            self.record_name(ty, first, arguments)?;
            return Ok(ty);
        };
        let ty = self.with_property_docs(ty, note)?;
        self.record_name(ty, first, arguments)?;
        Ok(self.deferred(Thunk::Noted(ty, note, Facet::All)))
    }

    /// The first doc comment on any of the merged declarations.
    fn first_note(&mut self, symbol: &[Declared<'a>]) -> Option<NoteId> {
        symbol.iter().find_map(|declared| {
            let script = self.program.script(declared.scope);
            self.note_at(script, declared.start)
        })
    }

    /// Names `ty` after its declaration, unless it has a name already.
    fn record_name(&mut self, ty: Ty, declared: &Declared<'a>, arguments: &[Ty]) -> Exact<()> {
        // The result of `Partial<Options>` is not to be called `Partial`.
        if is_prelude(self.program.script(declared.scope)) {
            return Ok(());
        }

        let ty = self.bare(ty)?;
        self.names.entry(ty).or_insert(declared.name);
        if arguments.is_empty() {
            self.plain_declarations.insert(ty);
        }
        Ok(())
    }

    fn alias_type(
        &mut self,
        declared: &Declared<'a>,
        alias: &'a TsTypeAliasDecl,
        arguments: &[Ty],
    ) -> Exact<Ty> {
        // Only a conditional type tells the argument `string | 'a'` from `string`.
        let mut arguments = arguments.to_vec();
        if !without_parentheses(&alias.type_ann).is_ts_conditional_type() {
            for argument in &mut arguments {
                *argument = self.reduced_type_argument(*argument)?;
            }
        }

        let env = self.bind_type_parameters(declared, alias.type_params.as_deref(), &arguments)?;
        self.evaluate(&alias.type_ann, &env)
    }

    /// An enum as a type, which is the union of its members.
    fn enum_type(&mut self, symbol: &[Declared<'a>]) -> Exact<Ty> {
        let mut members = Vec::new();
        for (declared, declaration, index) in enum_members(symbol) {
            members.push(self.enum_member_type(declared, declaration, index)?);
        }
        self.union(members)
    }

    pub(super) fn enum_member_type(
        &mut self,
        declared: &Declared<'a>,
        declaration: &'a TsEnumDecl,
        index: usize,
    ) -> Exact<Ty> {
        let constant = self
            .constants
            .enum_member(declared.scope, declaration, index)?;
        let literal = match constant.value {
            Value::String(text) => Literal::String(text),
            Value::Number(number) => Literal::number(number),
            _ => {
                let script = self.program.script(declared.scope);
                let site = Site::of(script, &declaration.members[index]);
                return Err(self.at(site, |types| {
                    types.beyond_inference("it is no string or number")
                }));
            }
        };

        Ok(self.intern(Type::Literal(literal, Some(NodeId::of(declaration)))))
    }
}

/// Each member of an enum, over all its merged declarations, as an index into its declaration.
pub fn enum_members<'s, 'a>(
    symbol: &'s [Declared<'a>],
) -> impl Iterator<Item = (&'s Declared<'a>, &'a TsEnumDecl, usize)> {
    let declarations = symbol.iter().filter_map(|declared| match declared.what {
        Declaration::Enum(declaration) => Some((declared, declaration)),
        _ => None,
    });

    declarations.flat_map(|(declared, declaration)| {
        (0..declaration.members.len()).map(move |index| (declared, declaration, index))
    })
}
