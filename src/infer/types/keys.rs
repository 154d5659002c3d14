//! `keyof` and indexed access.

use super::Types;
use super::model::{Arity, Element, Literal, Member, Object, Ty, Type, numeric_key};
use crate::findings::quoted;
use crate::infer::site::Exact;

impl<'a> Types<'a> {
    pub fn key_of(&mut self, ty: Ty) -> Exact<Ty> {
        match self.shape(ty)? {
            // What TypeScript makes of such keys depends on the order in which it works.
            Type::Never if self.has_conflicting_tags => Err(self.unsupported(
                format!(
                    "{} takes the keys of an intersection whose parts exclude one another.",
                    self.site.quoted()
                ),
                "Look for a member that has a different literal type in each part.",
            )),
            Type::Object(id) if let Some(keys) = self.object(id).keys => Ok(keys),
            Type::Any | Type::Never => {
                let symbol = self.opaque("symbol", &[]);
                self.union([Ty::STRING, Ty::NUMBER, symbol])
            }
            Type::Unknown
            | Type::Null
            | Type::Undefined
            | Type::NonPrimitive
            | Type::Function { .. } => Ok(Ty::NEVER),
            Type::Union(members) => {
                let keys = members
                    .iter()
                    .map(|&member| self.key_of(member))
                    .collect::<Exact<Vec<_>>>()?;
                self.intersect_all(&keys)
            }
            Type::Object(id) => {
                let object = self.object(id);
                let mut keys: Vec<Ty> = object
                    .members
                    .iter()
                    .map(|(name, member)| self.key_type(name, member))
                    .collect();
                keys.extend(
                    object
                        .indexes
                        .iter()
                        .flat_map(|index| {
                            [
                                Some(index.key),
                                (index.key == Ty::STRING).then_some(Ty::NUMBER),
                            ]
                        })
                        .flatten(),
                );
                self.union(keys)
            }
            _ => Err(self.beyond_inference("its keys are those of a built-in type")),
        }
    }

    pub fn key_type(&mut self, name: &str, member: &Member<'a>) -> Ty {
        match numeric_key(name).filter(|_| member.is_numeric) {
            Some(number) => self.literal(Literal::number(number)),
            None => self.string(name),
        }
    }

    pub fn index(&mut self, object: Ty, key: Ty) -> Exact<Ty> {
        let keys = self.members(key)?;
        if keys.is_empty() {
            return self.index_by_never(object);
        }
        let mut results = Vec::new();
        for object in self.members(object)? {
            self.spend(keys.len())?;
            for &key in &keys {
                let key = self.bare(key)?;
                results.push(self.index_member(object, key)?);
            }
        }
        if let [only] = results[..] {
            self.force(only)
        } else {
            self.union(results)
        }
    }

    /// `never` fits the key of any index signature that all members of `object` have.
    fn index_by_never(&mut self, object: Ty) -> Exact<Ty> {
        let mut values = Vec::new();
        for member in self.members(object)? {
            values.push(match self.shape(member)? {
                Type::Object(id)
                    if let Some(value) = self.index_signature(&self.object(id), Ty::NEVER)? =>
                {
                    value
                }
                Type::List { elements, .. } => self.any_element(&elements),
                _ => return Ok(Ty::NEVER),
            });
        }
        self.union(values)
    }

    fn index_member(&mut self, object: Ty, key: Ty) -> Exact<Ty> {
        let name = if let Type::Literal(literal, _) = self.kind(key) {
            Some(literal.text())
        } else {
            None
        };
        let found = match self.shape(object)? {
            Type::Any => Some(Ty::ANY),
            Type::Object(id) => {
                let object = self.object(id);
                match name.as_ref().and_then(|name| object.members.get(name)) {
                    Some(member) => Some(self.read_type(member)),
                    None => self.index_signature(&object, key)?,
                }
            }
            Type::List { elements, .. } => match name.as_deref() {
                Some("length") => Some(self.length(&elements)?),
                Some(name) => name
                    .parse()
                    .ok()
                    .and_then(|index| self.element(&elements, index)),
                None => (key == Ty::NUMBER).then(|| self.any_element(&elements)),
            },
            Type::Branded(_, brand, _) => Some(self.index(brand, key)?),
            kind if kind.is_string() && name.as_deref() == Some("length") => Some(Ty::NUMBER),
            kind if kind.is_string() && key == Ty::NUMBER => Some(Ty::STRING),
            _ => None,
        };
        found.ok_or_else(|| {
            let member = name.map_or_else(
                || "such members".to_owned(),
                |name| format!("a member {}", quoted(&name)),
            );
            self.unsupported(
                format!(
                    "{} asks for {member} that the type does not have.",
                    self.site.quoted()
                ),
                "Check the key's spelling, and that the type cannot be `null` or `undefined`.",
            )
        })
    }

    /// The value that an object's index signatures give a key. The one for `string` applies only if no other does.
    pub fn index_signature(&mut self, object: &Object<'a>, key: Ty) -> Exact<Option<Ty>> {
        let mut values = Vec::new();
        for index in object
            .indexes
            .iter()
            .filter(|index| index.key != Ty::STRING)
        {
            if self.key_applies(key, index.key)? {
                values.push(index.value);
            }
        }
        let general = object
            .indexes
            .iter()
            .find(|index| index.key == Ty::STRING)
            .filter(|_| !matches!(self.kind(key), Type::Opaque(..)));
        Ok(values
            .into_iter()
            .reduce(|left, right| self.both(left, right))
            .or(general.map(|index| index.value)))
    }

    /// Whether an index signature for `pattern` covers `key`.
    pub fn key_applies(&mut self, key: Ty, pattern: Ty) -> Exact<bool> {
        match (self.kind(key), self.kind(pattern)) {
            (Type::Literal(literal, _), Type::Number) => Ok(numeric_key(&literal.text()).is_some()),
            (Type::Literal(..) | Type::Number, Type::String) => Ok(true),
            _ => self.is_assignable(key, pattern),
        }
    }

    pub fn element_type(&mut self, element: Element) -> Ty {
        if element.arity == Arity::Optional {
            self.or_undefined(element.ty)
        } else {
            element.ty
        }
    }

    pub fn any_element(&mut self, elements: &[Element]) -> Ty {
        let types = elements
            .iter()
            .map(|&element| self.element_type(element))
            .collect();
        self.either(types)
    }

    fn element(&mut self, elements: &[Element], index: usize) -> Option<Ty> {
        match elements
            .iter()
            .position(|element| element.arity == Arity::Rest)
        {
            Some(rest) if index >= rest => Some(self.any_element(&elements[rest..])),
            _ => Some(
                elements
                    .get(index)
                    .map_or(Ty::UNDEFINED, |&element| self.element_type(element)),
            ),
        }
    }

    pub fn length(&mut self, elements: &[Element]) -> Exact<Ty> {
        if elements.iter().any(|element| element.arity == Arity::Rest) {
            return Ok(Ty::NUMBER);
        }
        let lengths: Vec<Ty> = (least_length(elements)..=elements.len())
            .map(|length| self.literal(Literal::number(length as f64)))
            .collect();
        self.union(lengths)
    }
}

pub fn least_length(elements: &[Element]) -> usize {
    elements
        .iter()
        .filter(|element| element.arity == Arity::Required)
        .count()
}
