//! Whether one type is assignable to another, as `extends` asks in TypeScript's strict mode.

use super::Types;
use super::conditional::is_kind_of;
use super::keys::least_length;
use super::model::{Arity, Element, Literal, Member, Object, Ty, Type};
use crate::infer::site::{Exact, attempt};

impl<'a> Types<'a> {
    pub fn is_assignable(&mut self, source: Ty, target: Ty) -> Exact<bool> {
        let target = self.bare(target)?;
        if matches!(target, Ty::ANY | Ty::UNKNOWN) {
            return Ok(true);
        }
        let source = self.bare(source)?;
        if source == target || source == Ty::NEVER || source == Ty::ANY && target != Ty::NEVER {
            return Ok(true);
        }
        if let Some(&known) = self.relations.get(&(source, target)) {
            return Ok(known);
        }
        // A recursive type is assumed to fit while it is compared. If it does not, what rested on that is dropped.
        let first_assumed = self.assumed.len();
        self.relations.insert((source, target), true);
        self.assumed.push((source, target));
        let fits = self.nested(|types| types.fits(source, target));
        if !matches!(fits, Ok(true)) {
            for pair in self.assumed.drain(first_assumed..) {
                self.relations.remove(&pair);
            }
            self.relations
                .extend(fits.as_ref().ok().map(|_| ((source, target), false)));
        }
        fits
    }

    fn fits(&mut self, source: Ty, target: Ty) -> Exact<bool> {
        Ok(match (self.kind(source), self.kind(target)) {
            (Type::Union(members), _) => {
                self.all(members.iter().map(|&member| (member, target)))?
            }
            (_, Type::Union(_)) => self.fits_union(source, target)?,
            (_, Type::Branded(base, brand, _)) => self.all([(source, base), (source, brand)])?,
            (Type::Branded(base, brand, _), _) => {
                self.is_assignable(base, target)? || self.is_assignable(brand, target)?
            }
            (Type::Literal(value, own), Type::Literal(wanted, of_enum)) => {
                value == wanted
                    && (of_enum.is_none() || own.is_none() && matches!(value, Literal::Number(_)))
            }
            (Type::Literal(Literal::Number(_), _), Type::Number)
            | (Type::Number, Type::Literal(Literal::Number(_), Some(_))) => true,
            (kind, Type::String) => kind.is_string(),
            (Type::Literal(Literal::String(text), _), Type::Template(template)) => {
                template.matches(&text)
            }
            (Type::Template(own), Type::Template(wanted)) => own
                .is_within(&wanted)
                .ok_or_else(|| self.beyond_inference("it compares two patterns of strings"))?,
            (Type::Null | Type::Undefined | Type::Unknown | Type::Any, _) => false,
            (kind, Type::NonPrimitive) => !kind.is_primitive(),
            (Type::Object(own), Type::Object(wanted)) => {
                self.fits_object(&self.object(own), &self.object(wanted))?
            }
            (kind, Type::Object(wanted)) => {
                self.built_in_fits_object(&kind, &self.object(wanted))?
            }
            (
                Type::List {
                    elements,
                    is_readonly,
                },
                Type::List {
                    elements: wanted,
                    is_readonly: may_be_readonly,
                },
            ) => (may_be_readonly || !is_readonly) && self.fits_list(&elements, &wanted)?,
            (Type::List { elements, .. }, Type::Opaque("Iterable", wanted)) => self.all(
                elements
                    .iter()
                    .zip(wanted.iter().cycle())
                    .map(|(element, &wanted)| (element.ty, wanted)),
            )?,
            (kind, Type::Opaque("Iterable", wanted)) if kind.is_string() => {
                self.all(wanted.iter().map(|&wanted| (Ty::STRING, wanted)))?
            }
            (
                Type::Function { .. } | Type::Opaque("constructor", _),
                Type::Opaque("Function", _),
            ) => true,
            (
                Type::Function {
                    is_generic: true, ..
                },
                Type::Function {
                    is_generic: true, ..
                },
            ) => {
                return Err(self.beyond_inference("it compares two generic functions"));
            }
            (
                Type::Function {
                    parameters, result, ..
                },
                Type::Function {
                    parameters: given,
                    result: wanted,
                    ..
                },
            ) => {
                self.takes(parameters, given)?
                    && (self.bare(wanted)? == Ty::UNDEFINED
                        || self.is_assignable(result, wanted)?)
            }
            (Type::Opaque(name, arguments), Type::Opaque(other, wanted)) => {
                is_kind_of(name, other)
                    && self.all(arguments.iter().copied().zip(wanted.iter().copied()))?
            }
            _ => false,
        })
    }

    fn all(&mut self, pairs: impl IntoIterator<Item = (Ty, Ty)>) -> Exact<bool> {
        for (source, target) in pairs {
            if !self.is_assignable(source, target)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fits_union(&mut self, source: Ty, target: Ty) -> Exact<bool> {
        let members = self.member_set(target)?;
        if members.contains(&source) {
            return Ok(true);
        }
        let Type::Union(alternatives) = self.kind(target) else {
            return Ok(false);
        };
        if source == Ty::UNKNOWN {
            let is_empty_object = |&member: &Ty| matches!(self.kind(member), Type::Object(id) if self.object(id).is_empty());
            return Ok(members.contains(&Ty::NULL)
                && members.contains(&Ty::UNDEFINED)
                && members.iter().any(is_empty_object));
        }
        // A plain literal was looked up above, so it is only compared with what is no such literal.
        let is_plain = matches!(self.kind(source), Type::Literal(_, None));
        for &alternative in self.inexact_members(target, &alternatives, is_plain).iter() {
            if self.is_assignable(source, alternative)? {
                return Ok(true);
            }
        }
        self.fits_by_cases(source, target, &alternatives)
    }

    fn inexact_members(
        &mut self,
        union: Ty,
        alternatives: &std::rc::Rc<[Ty]>,
        skip_literals: bool,
    ) -> std::rc::Rc<[Ty]> {
        if !skip_literals {
            return alternatives.clone();
        }
        if !self.non_literals.contains_key(&union) {
            let others = alternatives
                .iter()
                .copied()
                .filter(|&member| !matches!(self.kind(self.peel(member).0), Type::Literal(_, None)))
                .collect();
            self.non_literals.insert(union, others);
        }
        self.non_literals[&union].clone()
    }

    /// `{ kind: 'a' | 'b' }` fits `{ kind: 'a' } | { kind: 'b' }`, since each of its cases does.
    fn fits_by_cases(&mut self, source: Ty, target: Ty, alternatives: &[Ty]) -> Exact<bool> {
        const MOST_CASES: usize = 25;
        let Type::Object(id) = self.kind(source) else {
            return Ok(false);
        };
        let object = self.object(id);
        for (name, member) in &object.members {
            let mut tags = Vec::new();
            for &alternative in alternatives {
                if let Type::Object(id) = self.shape(alternative)?
                    && let Some(wanted) = self.object(id).members.get(name)
                {
                    tags.push(self.bare(wanted.ty)?);
                }
            }
            let is_unit = |types: &Self, ty: Ty| types.kind(types.peel(ty).0).is_unit();
            let is_tag = |&tag: &Ty| {
                is_unit(self, tag)
                    || matches!(self.kind(tag), Type::Union(members) if members.iter().all(|&member| is_unit(self, member)))
            };
            if !tags.iter().any(is_tag) || tags.iter().all(|&tag| tag == tags[0]) {
                continue;
            }
            let cases = self.members(member.ty)?;
            if (2..=MOST_CASES).contains(&cases.len()) {
                let narrow = |ty| {
                    let mut narrowed = Object::clone(&object);
                    narrowed
                        .members
                        .insert(name.clone(), Member { ty, ..*member });
                    Ok((self.new_object(narrowed)?, target))
                };
                let pairs = cases.into_iter().map(narrow).collect::<Exact<Vec<_>>>()?;
                return self.all(pairs);
            }
        }
        Ok(false)
    }

    fn fits_object(&mut self, source: &Object<'a>, target: &Object<'a>) -> Exact<bool> {
        self.spend(target.members.len())?;
        let shares_nothing = !source.members.is_empty()
            && source
                .members
                .keys()
                .all(|name| !target.members.contains_key(name));
        if is_weak(target) && shares_nothing
            || target
                .hidden
                .is_some_and(|wanted| source.hidden.is_none_or(|own| own.span != wanted.span))
        {
            return Ok(false);
        }
        let mut pairs = Vec::new();
        for (name, wanted) in &target.members {
            match source.members.get(name) {
                Some(member) if wanted.is_optional || !member.is_optional => {
                    pairs.push((member.ty, self.read_type(wanted)))
                }
                None if wanted.is_optional => {}
                _ => return Ok(false),
            }
        }
        for wanted in &target.indexes {
            if self.takes_any_member(target, wanted.value)? {
                continue;
            }
            if let Some(value) = self.index_signature(source, wanted.key)? {
                pairs.push((value, wanted.value));
                continue;
            }
            if source.is_declared {
                return Ok(false);
            }
            for (name, member) in &source.members {
                let key = self.string(name);
                if self.key_applies(key, wanted.key)? {
                    let keeps_undefined = !member.is_optional
                        || wanted.key == Ty::NUMBER
                        || matches!(self.bare(member.ty)?, Ty::NEVER | Ty::UNDEFINED);
                    pairs.push((
                        if keeps_undefined {
                            self.read_type(member)
                        } else {
                            self.without(member.ty, &[Ty::UNDEFINED])?
                        },
                        wanted.value,
                    ));
                }
            }
            for own in &source.indexes {
                if self.key_applies(own.key, wanted.key)? {
                    pairs.push((own.value, wanted.value));
                }
            }
        }
        self.all(pairs)
    }

    /// `Record<string, any>` takes every object, even one without an index signature.
    fn takes_any_member(&mut self, target: &Object<'a>, value: Ty) -> Exact<bool> {
        Ok(target.has_string_index() && self.bare(value)? == Ty::ANY)
    }

    /// Of the members of strings and lists, only `length` and the elements are known here.
    fn built_in_fits_object(&mut self, source: &Type, target: &Object<'a>) -> Exact<bool> {
        let mut known = Object {
            is_declared: true,
            ..Object::default()
        };
        let member = |ty| Member {
            ty,
            is_optional: false,
            is_numeric: false,
            note: None,
            site: self.site,
        };
        let (length, element) = match source {
            Type::List { elements, .. } => {
                let fixed = elements
                    .iter()
                    .take_while(|element| element.arity != Arity::Rest)
                    .enumerate();
                known.members.extend(fixed.map(|(index, element)| {
                    (
                        index.to_string().into(),
                        Member {
                            is_optional: element.arity == Arity::Optional,
                            ..member(element.ty)
                        },
                    )
                }));
                (
                    Some(self.length(elements)?),
                    Some(self.any_element(elements)),
                )
            }
            _ if source.is_string() => (Some(Ty::NUMBER), Some(Ty::STRING)),
            _ => (None, None),
        };
        known.members.extend(length.map(|ty| {
            (
                "length".into(),
                Member {
                    ty,
                    is_optional: false,
                    is_numeric: false,
                    note: None,
                    site: self.site,
                },
            )
        }));
        known
            .indexes
            .extend(element.map(|value| super::model::Index {
                key: Ty::NUMBER,
                value,
            }));
        let has_members = !matches!(source, Type::NonPrimitive);
        if is_weak(target) && has_members && known.members.is_empty()
            || source.is_primitive() && target.has_string_index()
        {
            return Ok(false);
        }
        self.fits_object(&known, target)
    }

    fn fits_list(&mut self, source: &[Element], target: &[Element]) -> Exact<bool> {
        let rest = |list: &[Element]| list.iter().position(|element| element.arity == Arity::Rest);
        let too_short = rest(source).is_none() && source.len() < least_length(target);
        if too_short
            || rest(target).is_none() && (rest(source).is_some() || source.len() > target.len())
        {
            return Ok(false);
        }
        if least_length(source) < least_length(target) {
            return Ok(false);
        }
        let mut pairs = Vec::new();
        for (index, &element) in source.iter().enumerate() {
            let wanted = match rest(target) {
                Some(rest) if index >= rest => {
                    target[(target.len() - 1)
                        .saturating_sub(source.len() - 1 - index)
                        .max(rest)]
                }
                _ => target[index],
            };
            if wanted.arity == Arity::Required && element.arity != Arity::Required {
                return Ok(false);
            }
            pairs.push((self.element_type(element), self.element_type(wanted)));
        }
        self.all(pairs)
    }

    /// Whether a function with these `parameters` can be called with the list `given`.
    fn takes(&mut self, parameters: Ty, given: Ty) -> Exact<bool> {
        let (
            Type::List {
                elements: parameters,
                ..
            },
            Type::List {
                elements: given, ..
            },
        ) = (self.shape(parameters)?, self.shape(given)?)
        else {
            return Ok(true);
        };
        let at = |list: &[Element], index: usize| {
            list.get(index)
                .or_else(|| list.last().filter(|last| last.arity == Arity::Rest))
                .copied()
        };
        let mut pairs = Vec::new();
        for index in 0..parameters.len().max(given.len()) {
            match (at(&parameters, index), at(&given, index)) {
                // Each parameter is its own match, and need not be worked out to say so.
                (Some(parameter), Some(argument))
                    if parameter.ty != argument.ty && self.bare(argument.ty)? != Ty::ANY =>
                {
                    pairs.push((argument.ty, self.element_type(parameter)))
                }
                // Not even `any` fits a parameter of type `never`.
                (Some(parameter), Some(argument))
                    if parameter.ty != argument.ty
                        && parameter.arity == Arity::Required
                        && attempt(self.bare(parameter.ty))? == Some(Ty::NEVER) =>
                {
                    return Ok(false);
                }
                (Some(parameter), None) if parameter.arity == Arity::Required => return Ok(false),
                _ => {}
            }
        }
        self.all(pairs)
    }
}

/// A type whose members are all optional takes only what shares one with it.
fn is_weak(object: &Object<'_>) -> bool {
    !object.members.is_empty()
        && object.indexes.is_empty()
        && object.members.values().all(|member| member.is_optional)
}
