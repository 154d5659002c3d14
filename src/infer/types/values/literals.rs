//! The types of literal expressions: primitives, templates, arrays and objects.

use swc_ecma_ast::{ArrayLit, Expr, Ident, Lit, ObjectLit, Prop, PropOrSpread};

use super::Widening;
use super::expressions::is_local;
use crate::infer::constants::value::Value;
use crate::infer::site::{Exact, Site};
use crate::infer::types::Types;
use crate::infer::types::env::Env;
use crate::infer::types::model::{Arity, BIGINT, Element, Literal, Member, Mutability, Object, Ty};
use crate::infer::types::objects::PropertyName;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{Callable, string_of};

impl Widening {
    /// The widening of `a` in `[a]` or `[...a]`.
    fn of_element(self) -> Self {
        match self {
            Self::Const | Self::Contextual => self,
            Self::Declared | Self::Mutable | Self::Frozen => Self::Mutable,
        }
    }

    /// The widening of `a` in `{ name: a }`.
    fn of_property(self) -> Self {
        match self {
            Self::Const | Self::Contextual => self,
            Self::Frozen => Self::Declared,
            Self::Declared | Self::Mutable => Self::Mutable,
        }
    }

    /// The widening of `a` in `{ ...a }`.
    fn of_object_spread(self) -> Self {
        match self {
            Self::Const => Self::Const,
            _ => Self::Mutable,
        }
    }
}

impl<'a> Types<'a> {
    pub(super) fn type_of_literal(&mut self, literal: &Lit, widening: Widening) -> Exact<Ty> {
        let literal = match literal {
            Lit::Str(text) => Literal::String(string_of(text).as_str().into()),
            Lit::Num(number) => Literal::number(number.value),
            Lit::Bool(boolean) => Literal::Boolean(boolean.value),
            Lit::Null(_) => return Ok(Ty::NULL),
            Lit::Regex(_) => return Ok(self.opaque("RegExp", &[])),
            Lit::BigInt(_) => return Ok(self.opaque(BIGINT, &[])),
            Lit::JSXText(_) => return Err(self.needs_compiler()),
        };
        self.widened_literal(literal, widening)
    }

    pub(super) fn widened_literal(&mut self, literal: Literal, widening: Widening) -> Exact<Ty> {
        match widening {
            Widening::Declared | Widening::Const | Widening::Frozen => Ok(self.literal(literal)),
            Widening::Mutable => match literal {
                Literal::String(_) => Ok(Ty::STRING),
                Literal::Number(_) => Ok(Ty::NUMBER),
                Literal::Boolean(_) => Ok(self.boolean()),
            },
            Widening::Contextual => Err(self.unsupported(
                format!(
                    "Whether {} stays a literal depends on `satisfies`.",
                    self.site.quoted()
                ),
                "Write `as const satisfies`, or give the value a type annotation.",
            )),
        }
    }

    /// The type of the expression `template`, which has these `substitutions`.
    pub(super) fn type_of_template(
        &mut self,
        template: &'a Expr,
        substitutions: &[Box<Expr>],
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        if widening == Widening::Mutable {
            return Ok(Ty::STRING);
        }

        // After `const id = 1`, `item-${id}` has the type `'item-1'`.
        if let Ok(constant) = self.constants.evaluate(template, env.scope)
            && let Value::String(text) = constant.value
            && substitutions
                .iter()
                .all(|part| part.is_lit() || part.is_ident())
        {
            return self.widened_literal(Literal::String(text), widening);
        }

        match widening {
            Widening::Declared => Ok(Ty::STRING),
            _ => Err(self.needs_compiler()),
        }
    }

    /// `[1, 'a']` has the type `(number | string)[]`, or is a tuple under `as const`.
    pub(super) fn type_of_array_literal(
        &mut self,
        array: &'a ArrayLit,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let tuple = self.array_literal_as_tuple(array, env, widening.of_element())?;
        if widening == Widening::Const {
            return Ok(tuple);
        }

        let mut item = self.indexed_access(tuple, Ty::NUMBER)?;
        let elements = array.elems.iter().flatten();
        let object_literal_count = elements.filter(|element| element.expr.is_object()).count();
        if object_literal_count > 1 {
            item = self.normalize_object_literals(item)?;
        }

        let mutability = match widening {
            Widening::Frozen => Mutability::Readonly,
            _ => Mutability::Mutable,
        };
        Ok(self.array(item, mutability))
    }

    fn array_literal_as_tuple(
        &mut self,
        array: &'a ArrayLit,
        env: &Env<'a>,
        element_widening: Widening,
    ) -> Exact<Ty> {
        let mut elements = Vec::new();
        for element in &array.elems {
            // `[1, , 3]`
            let Some(element) = element else {
                elements.push(Element::new(Ty::UNDEFINED, Arity::Required));
                continue;
            };

            let ty = self.deferred_expression(&element.expr, env, element_widening);
            let arity = if element.spread.is_some() {
                Arity::Variadic
            } else {
                Arity::Required
            };
            elements.push(Element::new(ty, arity));
        }
        self.normalized_tuple(&elements, Mutability::Readonly)
    }

    /// Gives each object of `union` the keys of the others. The items of `[{ a: 1 }, { b: 2 }]` are
    /// `{ a: number; b?: undefined } | { b: number; a?: undefined }`.
    fn normalize_object_literals(&mut self, union: Ty) -> Exact<Ty> {
        let mut all_absent = Object::default();
        for alternative in self.members(union)? {
            let Some(object) = self.as_object(alternative)? else {
                continue;
            };
            for (name, member) in &object.members {
                let absent = Member {
                    ty: Ty::UNDEFINED,
                    is_optional: true,
                    note: None,
                    ..*member
                };
                all_absent.members.insert(name.clone(), absent);
            }
        }

        self.map_members(union, |types, alternative| {
            let Some(object) = types.as_object(alternative)? else {
                return Ok(alternative);
            };

            let mut object = Object {
                keys: None,
                ..Object::clone(&object)
            };
            for (name, absent) in &all_absent.members {
                object.members.entry(name.clone()).or_insert(*absent);
            }
            types.new_object(object)
        })
    }

    pub(super) fn type_of_object_literal(
        &mut self,
        literal: &'a ObjectLit,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let mut object = Object::default();
        for property in &literal.props {
            match property {
                PropOrSpread::Prop(property) => {
                    self.add_literal_property(&mut object, property, env, widening.of_property())?;
                }
                PropOrSpread::Spread(spread) => {
                    let ty =
                        self.expression_type(&spread.expr, env, widening.of_object_spread())?;
                    self.add_spread_members(&mut object, ty)?;
                }
            }
        }
        self.new_object(object)
    }

    fn add_literal_property(
        &mut self,
        object: &mut Object<'a>,
        property: &'a Prop,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<()> {
        let name;
        let ty;
        match property {
            Prop::KeyValue(pair) => {
                name = self.property_name(&pair.key, env)?;
                ty = self.deferred_expression(&pair.value, env, widening);
            }
            Prop::Method(method) => {
                name = self.property_name(&method.key, env)?;
                let doc_offset = Some(span_of(property).start);
                ty = self.callable_type(Callable::Function(&method.function), doc_offset, env);
            }
            Prop::Shorthand(variable) => {
                name = PropertyName::of(&variable.sym);
                ty = self.type_of_shorthand(variable, env, widening);
            }
            _ => return Err(self.needs_compiler()),
        }

        let member = self.documented_member(ty, Site::of(env.script, property), property);
        object.add_member(name, member);
        Ok(())
    }

    /// The type of `name` in `{ name }`. As with other members, an error counts only if the type
    /// is needed.
    fn type_of_shorthand(&mut self, name: &'a Ident, env: &Env<'a>, widening: Widening) -> Ty {
        let result = if is_local(name, env) {
            self.type_of_parameter(name, env)
        } else {
            self.type_of_path(&[&name.sym], env, widening)
        };
        result.unwrap_or_else(|problem| self.deferred_error(problem))
    }

    /// Adds the members of `{ ...spread }` to `object`.
    fn add_spread_members(&mut self, object: &mut Object<'a>, spread: Ty) -> Exact<()> {
        let Some(spread) = self.as_object(spread)? else {
            return Err(self.needs_compiler());
        };

        for (name, member) in &spread.members {
            // In `{ limit: 1, ...options }`, the `1` stays if `options.limit` is absent.
            if member.is_optional
                && let Some(earlier) = object.members.get_mut(name)
            {
                earlier.ty = self.deferred_union(vec![earlier.ty, member.ty]);
            } else {
                object.members.insert(name.clone(), *member);
            }
        }
        Ok(())
    }
}
