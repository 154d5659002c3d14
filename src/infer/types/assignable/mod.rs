//! Whether a source type is assignable to a target type, as `extends` asks in strict mode.

mod lists;
mod objects;
mod signatures;
mod unions;

use rustc_hash::FxHashMap;

use super::Types;
use super::built_ins::is_same_or_subtype;
use super::model::{CONSTRUCTOR, Literal, NodeId, Template, Ty, Type};
use crate::infer::site::Exact;

/// A source type and a target type.
type Pair = (Ty, Ty);

#[derive(Default)]
pub(super) struct RelationCache {
    results: FxHashMap<Pair, bool>,
    /// The pairs that are assumed to be assignable, oldest first. Each may rest on those before it.
    assumed: Vec<Pair>,
}

impl RelationCache {
    /// Takes `pair` to be assignable, and returns the position of that assumption.
    fn assume(&mut self, pair: Pair) -> usize {
        self.results.insert(pair, true);
        self.assumed.push(pair);
        self.assumed.len() - 1
    }

    /// Forgets the assumption at `position`, and all that were made after it.
    fn retract(&mut self, position: usize) {
        for pair in self.assumed.drain(position..) {
            self.results.remove(&pair);
        }
    }
}

impl Types<'_> {
    pub fn is_assignable(&mut self, source: Ty, target: Ty) -> Exact<bool> {
        // The source need not even be evaluated for these.
        let target = self.bare(target)?;
        if matches!(target, Ty::ANY | Ty::UNKNOWN) {
            return Ok(true);
        }

        let source = self.bare(source)?;
        if source == target || source == Ty::NEVER || (source == Ty::ANY && target != Ty::NEVER) {
            return Ok(true);
        }

        let pair = (source, target);
        if let Some(&known) = self.relations.results.get(&pair) {
            return Ok(known);
        }

        // Comparing `type A = { next: A }` with `type B = { next: B }` leads back to the same
        // pair, so a pair counts as assignable while it is being compared.
        let assumption = self.relations.assume(pair);
        let result = self.nested(|types| types.compare_types(source, target));
        match result {
            Ok(true) => {}
            Ok(false) => {
                self.relations.retract(assumption);
                self.relations.results.insert(pair, false);
            }
            Err(_) => self.relations.retract(assumption),
        }
        result
    }

    fn are_all_assignable(&mut self, pairs: impl IntoIterator<Item = Pair>) -> Exact<bool> {
        for (source, target) in pairs {
            if !self.is_assignable(source, target)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `is_assignable` for two different, evaluated types, without the cache.
    fn compare_types(&mut self, source: Ty, target: Ty) -> Exact<bool> {
        match (self.kind(source), self.kind(target)) {
            (Type::Union(members), _) => {
                self.are_all_assignable(members.iter().map(|&member| (member, target)))
            }
            (_, Type::Union(members)) => self.is_assignable_to_union(source, target, members),
            (_, Type::Branded(base, brand, _)) => {
                self.are_all_assignable([(source, base), (source, brand)])
            }
            (Type::Branded(base, brand, _), _) => {
                Ok(self.is_assignable(base, target)? || self.is_assignable(brand, target)?)
            }
            (Type::Null | Type::Undefined | Type::Unknown | Type::Any, _) => Ok(false),

            (source, Type::String) => Ok(source.is_string_like()),
            (source, Type::NonPrimitive) => Ok(!source.is_primitive()),
            (Type::Literal(source, _), Type::Number) => Ok(source.is_number()),
            (source, Type::Literal(literal, enumeration)) => {
                Ok(is_assignable_to_literal(&source, &literal, enumeration))
            }
            (source, Type::Template(target)) => self.is_assignable_to_template(&source, &target),
            (source, Type::Object(id)) => self.is_assignable_to_object(&source, &self.object(id)),
            (
                source,
                Type::List {
                    elements,
                    mutability,
                },
            ) => self.is_assignable_to_list(&source, &elements, mutability),
            (source, target @ Type::Function { .. }) => self.compare_signatures(&source, &target),
            (source, Type::Opaque(name, arguments)) => {
                self.is_assignable_to_opaque(&source, name, &arguments)
            }
            _ => Ok(false),
        }
    }

    fn is_assignable_to_template(&self, source: &Type, target: &Template) -> Exact<bool> {
        match source {
            Type::Literal(Literal::String(text), _) => Ok(target.matches(text)),
            Type::Template(source) => source
                .is_assignable_to(target)
                .ok_or_else(|| self.beyond_inference("it compares two patterns of strings")),
            _ => Ok(false),
        }
    }

    /// Whether `source` is assignable to the built-in type `name<arguments>`.
    fn is_assignable_to_opaque(
        &mut self,
        source: &Type,
        name: &str,
        arguments: &[Ty],
    ) -> Exact<bool> {
        match (source, name) {
            (Type::List { elements, .. }, "Iterable") => {
                let items = elements.iter().map(|element| element.ty);
                self.are_all_assignable(items.zip(arguments.iter().copied().cycle()))
            }
            // `'abc' extends Iterable<string>`
            (source, "Iterable") if source.is_string_like() => {
                self.are_all_assignable(arguments.iter().map(|&item| (Ty::STRING, item)))
            }
            (Type::Function { .. } | Type::Opaque(CONSTRUCTOR, _), "Function") => Ok(true),
            // `Set<1> extends ReadonlySet<number>`
            (Type::Opaque(source_name, source_arguments), _)
                if is_same_or_subtype(source_name, name) =>
            {
                let sources = source_arguments.iter().copied();
                self.are_all_assignable(sources.zip(arguments.iter().copied()))
            }
            _ => Ok(false),
        }
    }
}

/// `target_enum` is the enum that the `target` literal is a member of, if any.
fn is_assignable_to_literal(source: &Type, target: &Literal, target_enum: Option<NodeId>) -> bool {
    // With `enum E { A = 1, B = 'b' }`, `1` and `number` are assignable to `E.A`, but `'b'` is not
    // assignable to `E.B`.
    let is_numeric_enum = target_enum.is_some() && target.is_number();

    match source {
        Type::Number => is_numeric_enum,
        Type::Literal(value, source_enum) if value == target => {
            target_enum.is_none() || (is_numeric_enum && source_enum.is_none())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate_with;

    const DECLARATIONS: &str = "
        enum E { One = 1, Text = 'text' }
        interface Point { x: number }
        type Ones = { value: 1; next?: Ones };
        type Numbers = { value: number; next?: Numbers };
    ";

    #[track_caller]
    fn is_assignable(source: &str, target: &str) -> bool {
        let condition = format!("[{source}] extends [{target}] ? true : false");
        evaluate_with(DECLARATIONS, &condition).parse().unwrap()
    }

    #[test]
    fn top_and_bottom_types() {
        assert!(is_assignable("never", "1"));
        assert!(is_assignable("any", "1"));
        assert!(!is_assignable("any", "never"));
        assert!(!is_assignable("unknown", "{}"));
        assert!(is_assignable("unknown", "{} | null | undefined"));
    }

    #[test]
    fn literals_and_enums() {
        assert!(is_assignable("'a' | 1", "string | number"));
        assert!(!is_assignable("string", "'a'"));
        assert!(is_assignable("1", "E.One"));
        assert!(is_assignable("E.Text", "'text'"));
        assert!(!is_assignable("'text'", "E.Text"));
    }

    #[test]
    fn members() {
        assert!(is_assignable("{ a: 1; b: 2 }", "{ a: number; c?: 3 }"));
        assert!(!is_assignable("{ a?: 1 }", "{ a: 1 | undefined }"));
        assert!(is_assignable("'abc'", "{ length: number }"));
    }

    #[test]
    fn weak_type_needs_a_shared_member() {
        assert!(!is_assignable("{ a: 1 }", "{ b?: 1 }"));
        assert!(is_assignable("{}", "{ b?: 1 }"));
    }

    #[test]
    fn interface_has_no_implicit_index_signature() {
        assert!(is_assignable("{ x: number }", "Record<string, number>"));
        assert!(!is_assignable("Point", "Record<string, number>"));
        assert!(is_assignable("Point", "Record<string, any>"));
    }

    #[test]
    fn discriminated_union_is_compared_case_by_case() {
        let target = "{ kind: 'a' } | { kind: 'b' }";
        assert!(is_assignable("{ kind: 'a' | 'b' }", target));
        assert!(!is_assignable("{ kind: 'a' | 'c' }", target));
    }

    #[test]
    fn recursive_types() {
        assert!(is_assignable("Ones", "Numbers"));
        assert!(!is_assignable("Numbers", "Ones"));
    }

    #[test]
    fn tuples_and_arrays() {
        assert!(is_assignable("[1, 2]", "readonly number[]"));
        assert!(!is_assignable("readonly number[]", "number[]"));
        assert!(!is_assignable("number[]", "[number?]"));
        assert!(is_assignable("[1, 2, 2, 3]", "[1, ...2[], 3]"));
        assert!(!is_assignable("[1, 2]", "[1, ...2[], 3]"));
    }

    #[test]
    fn parameters_are_contravariant() {
        assert!(is_assignable("(a: number) => 1", "(a: 1, b: 2) => void"));
        assert!(!is_assignable("(a: 1) => void", "(a: number) => void"));
        assert!(!is_assignable("(a: 1) => void", "() => void"));
    }
}
