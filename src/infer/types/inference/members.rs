//! Inference to the members and index signatures of an object type.

use super::InferenceContext;
use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::model::{Index, Object, Ty, Type};

impl<'a> Types<'a> {
    pub(super) fn infer_to_object(
        &mut self,
        source: Ty,
        target: Ty,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        let Some(target_object) = self.as_object(target)? else {
            return Ok(());
        };

        match self.shape(source)? {
            // `string & { __brand: 'Id' } extends { __brand: infer Name }`
            Type::Branded(_, brand, _) => self.infer_from_types(brand, target, context),
            // `[1, 2] extends { length: infer Length }`
            Type::List { elements, .. }
                if let Some(wanted) = target_object.members.get("length") =>
            {
                let length = self.length_type(&elements)?;
                self.infer_from_types(length, wanted.ty, context)
            }
            Type::Object(id) => {
                let object = self.object(id);
                self.infer_from_members(&object, &target_object, context)?;
                for &index in &target_object.indexes {
                    if matches!(self.kind(index.key), Type::Placeholder(_)) {
                        self.infer_to_record(source, &object, index, context)?;
                    } else {
                        self.infer_to_index_signature(&object, index, context)?;
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn infer_from_members(
        &mut self,
        source: &Object<'a>,
        target: &Object<'a>,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        for (name, wanted) in &target.members {
            let Some(member) = source.members.get(name) else {
                continue;
            };

            // In `{ a?: infer U }`, the `?` takes the `undefined`.
            let ty = if wanted.is_optional {
                self.without(member.ty, &[Ty::UNDEFINED])?
            } else {
                self.read_type(member)
            };
            self.infer_from_types(ty, wanted.ty, context)?;
        }
        Ok(())
    }

    /// `Source extends Record<infer Key, infer Value>`. `object` has the members of `source`.
    fn infer_to_record(
        &mut self,
        source: Ty,
        object: &Object<'a>,
        target: Index,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        let keys = self.key_of(source)?;
        self.infer_from_types(keys, target.key, context)?;

        let mut values = Vec::new();
        for member in object.members.values() {
            values.push(self.read_type(member));
        }
        values.extend(object.indexes.iter().map(|index| index.value));

        let value = self.deferred_union(values);
        self.infer_from_types(value, target.value, context)
    }

    /// `Source extends { [key: string]: infer Value }`
    fn infer_to_index_signature(
        &mut self,
        source: &Object<'a>,
        target: Index,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        let mut values = Vec::new();

        // The members of an interface or a class make no implicit index signature.
        if !source.is_declared {
            for (name, member) in &source.members {
                let key = self.string_literal(name);
                if !self.is_applicable_index(key, target.key)? {
                    continue;
                }
                if member.is_optional {
                    values.push(self.without(member.ty, &[Ty::UNDEFINED])?);
                } else {
                    values.push(member.ty);
                }
            }
        }
        values.extend(source.indexes.iter().map(|index| index.value));

        if values.is_empty() {
            return Ok(());
        }
        let value = self.deferred_union(values);
        self.infer_from_types(value, target.value, context)
    }
}
