//! Assignability between function types.

use crate::infer::site::{Exact, attempt};
use crate::infer::types::Types;
use crate::infer::types::model::{Element, Ty, Type};
use crate::infer::types::tuples::element_at;

impl Types<'_> {
    /// Whether both are functions, and `source` can be used in the place of `target`.
    pub(super) fn compare_signatures(&mut self, source: &Type, target: &Type) -> Exact<bool> {
        let (
            &Type::Function {
                parameters,
                result,
                is_generic,
            },
            &Type::Function {
                parameters: target_parameters,
                result: target_result,
                is_generic: target_is_generic,
            },
        ) = (source, target)
        else {
            return Ok(false);
        };
        if is_generic && target_is_generic {
            return Err(self.beyond_inference("it compares two generic functions"));
        }

        if let (
            Type::List {
                elements: parameters,
                ..
            },
            Type::List {
                elements: arguments,
                ..
            },
        ) = (self.shape(parameters)?, self.shape(target_parameters)?)
            && !self.accepts_arguments(&parameters, &arguments)?
        {
            return Ok(false);
        }

        // `() => number` is assignable to `() => void`.
        if self.bare(target_result)? == Ty::UNDEFINED {
            return Ok(true);
        }
        self.is_assignable(result, target_result)
    }

    /// Whether a function with these `parameters` can be called with these `arguments`.
    fn accepts_arguments(&mut self, parameters: &[Element], arguments: &[Element]) -> Exact<bool> {
        let mut pairs = Vec::new();
        for index in 0..parameters.len().max(arguments.len()) {
            // A function may ignore further arguments.
            let Some(parameter) = element_at(parameters, index) else {
                continue;
            };
            let Some(argument) = element_at(arguments, index) else {
                if parameter.is_required() {
                    return Ok(false);
                }
                continue;
            };

            // `Parameters<F>` compares each parameter with itself. That needs no evaluation, which
            // could fail on a parameter that the schema never uses.
            if parameter.ty == argument.ty {
                continue;
            }

            if self.bare(argument.ty)? != Ty::ANY {
                pairs.push((argument.ty, self.element_type(parameter)));
            } else if parameter.is_required()
                && attempt(self.bare(parameter.ty))? == Some(Ty::NEVER)
            {
                // `(a: never) => void` is not assignable to `(a: any) => void`.
                return Ok(false);
            }
        }
        self.are_all_assignable(pairs)
    }
}
