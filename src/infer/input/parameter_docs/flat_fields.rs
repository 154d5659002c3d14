//! Fields that are documented as if they were parameters: `@param {string} city` on `run({ city })`.

use rustc_hash::FxHashSet;

use super::RunDoc;
use crate::infer::input::reads::input_reads;
use crate::infer::site::{Exact, attempt};
use crate::infer::types::Types;
use crate::infer::types::extension::Precedence;
use crate::infer::types::model::{Facet, Member, Object, Ty, Type};
use crate::infer::types::signatures::documented_type;
use crate::parse::jsdoc::{parameter_entries, parameter_names};
use crate::parse::script::syntax::annotation;

/// What the first `@param` is about. On `run({ options })`, `@param {Options} options` may be either.
enum FirstTag {
    Input,
    Field,
}

impl<'a> RunDoc<'a> {
    /// `input` with the fields that such tags add.
    pub fn with_flat_fields(&mut self, types: &mut Types<'a>, input: Ty) -> Exact<Ty> {
        if !self.is_typed_by_param_tags() {
            return Ok(input);
        }

        let mut fields = self.flat_fields(types)?;
        let mut base = input;
        let mut starts_with_field = false;

        if let Some(name) = self.input_name()
            && fields.members.contains_key(name)
        {
            match first_tag(types, input, name, fields.members.len())? {
                FirstTag::Input => {
                    fields.members.shift_remove(name);
                }
                // Then `input` is the type of that field, and no tag types the input itself.
                FirstTag::Field => {
                    base = Ty::OBJECT;
                    starts_with_field = true;
                }
            }
        }
        self.starts_with_field = starts_with_field;

        if fields.members.is_empty() {
            return Ok(input);
        }
        let fields = types.new_object(fields)?;
        types.with_fields(base, fields, Precedence::Base)
    }

    /// Whether there is an input, and nothing but `@param` tags gives it a type.
    fn is_typed_by_param_tags(&self) -> bool {
        let Some(input) = self.parameters.first() else {
            return false;
        };
        annotation(input).is_none() && self.doc.tag(&["type", "satisfies", "template"]).is_none()
    }

    /// An object with a member for each typed `@param` that has the name of a field which `run` reads.
    fn flat_fields(&self, types: &mut Types<'a>) -> Exact<Object<'a>> {
        let reads = input_reads(&types.program, self.function);
        let read_fields: FxHashSet<&str> = reads
            .iter()
            .filter_map(|read| read.keys.first().map(String::as_str))
            .collect();
        let names = parameter_names(&self.doc);

        let mut fields = Object::default();
        for entry in parameter_entries(&self.doc.tags) {
            let [step] = entry.steps[..] else { continue };
            let is_field = read_fields.contains(step.key) && !self.is_parameter(&entry);
            if !is_field || entry.field.kind.is_none() {
                continue;
            }

            types.spend(names.len())?;
            let Some(position) = names.iter().position(|&name| name == step.key) else {
                continue;
            };
            let Some(node) = documented_type(self.script, &self.doc, position) else {
                continue;
            };

            let member = Member {
                ty: types.defer(node, &types.env(self.function.scope)),
                is_optional: entry.is_optional(),
                is_numeric: false,
                note: Some((types.new_note(self.script, entry.doc()), Facet::Annotations)),
                site: self.site(&entry),
            };
            fields.members.insert(step.key.into(), member);
        }
        Ok(fields)
    }
}

/// Decides by the type `ty` of the first tag, whose `name` is that of one of `field_count` flat fields.
fn first_tag(types: &mut Types<'_>, ty: Ty, name: &str, field_count: usize) -> Exact<FirstTag> {
    let is_only_field = field_count == 1;

    let is_input = match types.shape(ty)? {
        Type::Object(id) => is_only_field || types.object(id).members.contains_key(name),
        Type::Union(_) => is_only_field && may_be_object(types, ty)?,
        Type::NonPrimitive => is_only_field,
        _ => false,
    };

    if is_input {
        Ok(FirstTag::Input)
    } else {
        Ok(FirstTag::Field)
    }
}

fn may_be_object(types: &mut Types<'_>, ty: Ty) -> Exact<bool> {
    for member in types.members(ty)? {
        if matches!(attempt(types.shape(member))?, Some(Type::Object(_))) {
            return Ok(true);
        }
    }
    Ok(false)
}
