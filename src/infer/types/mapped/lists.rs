//! A homomorphic mapped type over a tuple or an array, which maps the elements and gives a list.

use swc_ecma_ast::TsMappedType;

use super::Modifier;
use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::env::Env;
use crate::infer::types::model::{Arity, Element, Mutability, Ty};

impl<'a> Types<'a> {
    /// `[K in keyof T]`, where `T` is called `source_name` and is a list of `elements`.
    pub(super) fn map_list(
        &mut self,
        node: &'a TsMappedType,
        source_name: &'a str,
        elements: &[Element],
        mutability: Mutability,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let key_name = &node.type_param.name.sym;
        let first_rest = elements.iter().position(Element::is_rest);

        let mut mapped = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            let has_known_index = first_rest.is_none_or(|rest| index < rest);
            let element_env = if has_known_index {
                env.with(key_name, self.string_literal(&index.to_string()))
            } else {
                // In `[...A[], B]`, `T[number]` would be `A | B`. So each is mapped as an array of
                // its own.
                let array = self.array(element.ty, Mutability::Mutable);
                env.with(source_name, array).with(key_name, Ty::NUMBER)
            };
            mapped.push(self.map_element(node, element.arity, &element_env));
        }

        let mutability = match Modifier::of(node.readonly) {
            Modifier::Keep => mutability,
            Modifier::Add => Mutability::Readonly,
            Modifier::Remove => Mutability::Mutable,
        };
        self.normalized_tuple(&mapped, mutability)
    }

    fn map_element(&mut self, node: &'a TsMappedType, arity: Arity, env: &Env<'a>) -> Element {
        let ty = self.template_type(node, env);

        match (Modifier::of(node.optional), arity) {
            (Modifier::Keep, _) | (Modifier::Remove, Arity::Required) => Element::new(ty, arity),
            // `Partial<A[]>` is `(A | undefined)[]`.
            (Modifier::Add, Arity::Rest) => Element::new(self.or_undefined(ty), Arity::Rest),
            (Modifier::Add, _) => Element::new(ty, Arity::Optional),
            (Modifier::Remove, Arity::Optional) => {
                Element::new(self.deferred_without_undefined(ty), Arity::Required)
            }
            // `Required<(A | undefined)[]>` is `A[]`.
            (Modifier::Remove, _) => Element::new(self.deferred_without_undefined(ty), arity),
        }
    }
}
