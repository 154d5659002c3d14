//! `keyof T` and the indexed access `T[K]`.

use super::Types;
use super::model::{Element, Member, Object, SYMBOL, Ty, Type, canonical_number};
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::site::Exact;

impl<'a> Types<'a> {
    /// `keyof T`
    pub(super) fn key_of(&mut self, ty: Ty) -> Exact<Ty> {
        match self.shape(ty)? {
            // In TypeScript, `keyof ({ kind: 1 } & { kind: 2 })` depends on whether the
            // intersection has been reduced yet.
            Type::Never if self.has_conflicting_discriminants => Err(self.unsupported(
                format!(
                    "{} takes the keys of an intersection whose parts exclude one another.",
                    self.site.quoted()
                ),
                "Look for a member that has a different literal type in each part.",
            )),
            Type::Any | Type::Never => {
                let symbol = self.opaque(SYMBOL, &[]);
                self.union([Ty::STRING, Ty::NUMBER, symbol])
            }
            Type::Unknown
            | Type::Null
            | Type::Undefined
            | Type::NonPrimitive
            | Type::Function { .. } => Ok(Ty::NEVER),
            // `keyof (A | B)` is `keyof A & keyof B`.
            Type::Union(members) => {
                let mut keys = Vec::new();
                for &member in members.iter() {
                    keys.push(self.key_of(member)?);
                }
                self.intersect_all(&keys)
            }
            Type::Object(id) => self.key_of_object(&self.object(id)),
            _ => Err(self.beyond_inference("its keys are those of a built-in type")),
        }
    }

    fn key_of_object(&mut self, object: &Object<'a>) -> Exact<Ty> {
        if let Some(keys) = object.keys {
            return Ok(keys);
        }

        let mut keys = Vec::new();
        for (name, member) in &object.members {
            keys.push(self.key_type(name, member));
        }
        for index in &object.indexes {
            keys.push(index.key);
            // `keyof { [key: string]: T }` is `string | number`.
            if index.key == Ty::STRING {
                keys.push(Ty::NUMBER);
            }
        }
        self.union(keys)
    }

    /// The name of a member as a literal type: `1` for `{ 1: T }`, and `'1'` for `{ '1': T }`.
    pub(super) fn key_type(&mut self, name: &str, member: &Member<'a>) -> Ty {
        if member.is_numeric
            && let Some(number) = canonical_number(name)
        {
            return self.number_literal(number);
        }
        self.string_literal(name)
    }

    /// `Object[Key]`, where both may be unions.
    pub(super) fn indexed_access(&mut self, object: Ty, key: Ty) -> Exact<Ty> {
        let keys = self.members(key)?;
        if keys.is_empty() {
            return self.indexed_access_by_never(object);
        }

        let mut results = Vec::new();
        for object in self.members(object)? {
            self.spend(keys.len())?;
            for &key in &keys {
                let key = self.bare(key)?;
                match self.property_type(object, key)? {
                    Some(ty) => results.push(ty),
                    None => return Err(self.missing_property(key)),
                }
            }
        }

        match results[..] {
            [only] => self.force(only),
            _ => self.union(results),
        }
    }

    /// `Object['a']['b']`
    pub(super) fn indexed_access_by_path(
        &mut self,
        mut object: Ty,
        path: &[impl AsRef<str>],
    ) -> Exact<Ty> {
        for name in path {
            let key = self.string_literal(name.as_ref());
            object = self.indexed_access(object, key)?;
        }
        Ok(object)
    }

    /// `never` fits any index signature, so `Record<string, T>[never]` is `T`. Without an index
    /// signature in each member of `object`, the result is `never`.
    fn indexed_access_by_never(&mut self, object: Ty) -> Exact<Ty> {
        let mut values = Vec::new();
        for member in self.members(object)? {
            let value = match self.shape(member)? {
                Type::Object(id) => self.index_signature_value(&self.object(id), Ty::NEVER)?,
                Type::List { elements, .. } => Some(self.union_of_elements(&elements)),
                _ => None,
            };
            let Some(value) = value else {
                return Ok(Ty::NEVER);
            };
            values.push(value);
        }
        self.union(values)
    }

    /// `Object[Key]`, where neither is a union. `None` if there is no such property.
    fn property_type(&mut self, object: Ty, key: Ty) -> Exact<Option<Ty>> {
        let name = match self.kind(key) {
            Type::Literal(literal, _) => Some(literal.text()),
            _ => None,
        };

        match self.shape(object)? {
            Type::Any => Ok(Some(Ty::ANY)),
            Type::Object(id) => {
                let object = self.object(id);
                match name.and_then(|name| object.members.get(&name)) {
                    Some(member) => Ok(Some(self.read_type(member))),
                    None => self.index_signature_value(&object, key),
                }
            }
            Type::List { elements, .. } => match name {
                Some(name) => self.list_property_type(&elements, &name),
                None if key == Ty::NUMBER => Ok(Some(self.union_of_elements(&elements))),
                None => Ok(None),
            },
            // `(string & { __brand: 'Id' })['__brand']`
            Type::Branded(_, brand, _) => self.indexed_access(brand, key).map(Some),
            kind if kind.is_string_like() => match name.as_deref() {
                Some("length") => Ok(Some(Ty::NUMBER)),
                None if key == Ty::NUMBER => Ok(Some(Ty::STRING)),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// `Tuple['length']` or `Tuple[0]`.
    fn list_property_type(&mut self, elements: &[Element], name: &str) -> Exact<Option<Ty>> {
        if name == "length" {
            return self.length_type(elements).map(Some);
        }
        let Ok(index) = name.parse::<usize>() else {
            return Ok(None);
        };

        // `[A, ...B[], C][1]` is `B | C`.
        if let Some(rest) = elements.iter().position(Element::is_rest)
            && index >= rest
        {
            return Ok(Some(self.union_of_elements(&elements[rest..])));
        }

        match elements.get(index) {
            Some(&element) => Ok(Some(self.element_type(element))),
            None => Ok(Some(Ty::UNDEFINED)),
        }
    }

    /// The type of `length`, which is `1 | 2` for `[A, B?]`.
    pub(super) fn length_type(&mut self, elements: &[Element]) -> Exact<Ty> {
        if elements.iter().any(Element::is_rest) {
            return Ok(Ty::NUMBER);
        }

        let mut lengths = Vec::new();
        for length in least_length(elements)..=elements.len() {
            lengths.push(self.number_literal(length as f64));
        }
        self.union(lengths)
    }

    fn missing_property(&self, key: Ty) -> Box<Problem> {
        let member = match self.kind(key) {
            Type::Literal(literal, _) => format!("a member {}", quoted(&literal.text())),
            _ => "such members".to_owned(),
        };

        let source = self.site.quoted();
        self.unsupported(
            format!("{source} asks for {member} that the type does not have."),
            "Check the key's spelling, and that the type cannot be `null` or `undefined`.",
        )
    }

    /// The type that the index signatures of `object` give `key`.
    pub(super) fn index_signature_value(
        &mut self,
        object: &Object<'a>,
        key: Ty,
    ) -> Exact<Option<Ty>> {
        // `'ab'` falls under both `a${string}` and `${string}b`, and must fit both.
        let mut value = None;
        for index in &object.indexes {
            if index.key != Ty::STRING && self.is_applicable_index(key, index.key)? {
                value = Some(match value {
                    Some(earlier) => self.deferred_intersection(earlier, index.value),
                    None => index.value,
                });
            }
        }

        // `[key: string]` applies only if no other signature does, and never to a symbol.
        if value.is_some() || matches!(self.kind(key), Type::Opaque(..)) {
            return Ok(value);
        }
        Ok(object.index_for(Ty::STRING).map(|index| index.value))
    }

    /// Whether an index signature for `index_key` covers `key`.
    pub(super) fn is_applicable_index(&mut self, key: Ty, index_key: Ty) -> Exact<bool> {
        match (self.kind(key), self.kind(index_key)) {
            // `[key: number]` covers `'1'`.
            (Type::Literal(literal, _), Type::Number) => {
                Ok(canonical_number(&literal.text()).is_some())
            }
            // `[key: string]` covers `1`.
            (Type::Literal(..) | Type::Number, Type::String) => Ok(true),
            _ => self.is_assignable(key, index_key),
        }
    }

    /// What reading a member gives, which is `T | undefined` for `name?: T`.
    pub(super) fn read_type(&mut self, member: &Member<'a>) -> Ty {
        if member.is_optional {
            self.or_undefined(member.ty)
        } else {
            member.ty
        }
    }
}

/// The fewest items that a list of these elements can have.
pub fn least_length(elements: &[Element]) -> usize {
    elements
        .iter()
        .filter(|element| element.is_required())
        .count()
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate;

    #[test]
    fn keyof_tells_numbers_from_strings() {
        assert_eq!(evaluate("keyof { 1: null; '2': null }"), "1 | '2'");
        assert_eq!(evaluate("keyof { [key: string]: 1 }"), "string | number");
    }

    #[test]
    fn keyof_a_union_has_the_shared_keys() {
        assert_eq!(evaluate("keyof ({ a: 1; b: 1 } | { b: 2; c: 2 })"), "'b'");
    }

    #[test]
    fn indexed_access_reads_members_and_elements() {
        assert_eq!(evaluate("{ a?: 1; b: 2 }['a' | 'b']"), "1 | undefined | 2");
        assert_eq!(evaluate("[1, ...2[], 3][1]"), "2 | 3");
        assert_eq!(evaluate("[1, 2?]['length']"), "1 | 2");
    }
}
