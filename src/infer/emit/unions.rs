//! The schemas of unions, in their shortest form: an `enum`, a list of types, or else `anyOf`.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{
    Emitted, Emitter, Schema, literal_json, schema_of_kinds, schema_of_value, single_keyword,
};
use crate::infer::site::Exact;
use crate::infer::types::model::{Facet, Literal, NoteId, Ty, Type};
use crate::schema::Kinds;

/// The members of a union, by the doc comment that each carries.
///
/// Evaluation hands the comment of a union down to its members. Grouping them puts it back in one place.
#[derive(Default)]
struct Groups {
    undocumented: Vec<Ty>,
    documented: IndexMap<(NoteId, Facet), Vec<Ty>>,
}

/// The members of a union, by the branch of the schema that they go into.
struct Branches {
    literals: IndexSet<Value>,
    /// The primitives of which any value fits.
    primitives: Kinds,
    others: Vec<Schema>,
}

impl Emitter<'_, '_> {
    pub(super) fn union(&mut self, members: &[Ty]) -> Exact<Emitted> {
        let groups = self.group_by_doc(members);

        // The comment of `Color` describes all of `Color | null`.
        if groups.documented.len() == 1
            && matches!(groups.undocumented[..], [] | [Ty::NULL])
            && let Some((&note, documented)) = groups.documented.first()
        {
            let members = [documented.as_slice(), &groups.undocumented].concat();
            return self.documented_union(members, note);
        }

        let mut branches = self.branches(&groups.undocumented)?.into_schemas();
        for (note, members) in groups.documented {
            if let Some(branch) = self.documented_union(members, note)? {
                branches.push(branch);
            }
        }

        let mut seen = FxHashSet::default();
        branches.retain(|branch| seen.insert(branch.clone()));
        if branches.len() > 1 {
            Ok(Some(single_keyword("anyOf", branches)))
        } else {
            Ok(branches.pop())
        }
    }

    /// Leaves `undefined` out, since JSON has none.
    fn group_by_doc(&self, members: &[Ty]) -> Groups {
        let mut groups = Groups::default();

        for &member in members {
            let (bare, _) = self.types.peel(member);
            if bare == Ty::UNDEFINED {
                continue;
            }

            if let Type::Noted(inner, note, facet) = self.types.kind(member) {
                let group = groups.documented.entry((note, facet)).or_default();
                group.push(inner);
            } else {
                groups.undocumented.push(member);
            }
        }
        groups
    }

    fn documented_union(&mut self, members: Vec<Ty>, note: (NoteId, Facet)) -> Exact<Emitted> {
        let schema = self.union(&members)?;
        let ty = self.types.union(members)?;
        self.annotated(schema, ty, &[note])
    }

    fn branches(&mut self, members: &[Ty]) -> Exact<Branches> {
        let has_both_booleans = members.contains(&Ty::TRUE) && members.contains(&Ty::FALSE);
        let mut branches = Branches {
            literals: IndexSet::new(),
            primitives: Kinds::NONE,
            others: Vec::new(),
        };

        for &member in members {
            match self.types.kind(member) {
                Type::Literal(Literal::Boolean(_), _) if has_both_booleans => {
                    branches.primitives = branches.primitives | Kinds::BOOLEAN;
                }
                Type::Literal(literal, _) => {
                    branches.literals.insert(literal_json(&literal));
                }
                Type::String | Type::Number | Type::Null => {
                    branches.primitives = branches.primitives | self.kinds(member)?;
                }
                // `PropertyKey` and `keyof any` include `symbol` beside the keys that JSON has.
                Type::Opaque("symbol", _) => {}
                _ => {
                    if let Some(schema) = self.schema(member)? {
                        branches.others.push(schema);
                    }
                }
            }
        }
        Ok(branches)
    }
}

impl Branches {
    /// One schema for the literals, one for the primitives, and one for each other member.
    fn into_schemas(mut self) -> Vec<Schema> {
        self.list_finite_primitives();

        let mut schemas = Vec::new();
        if !self.literals.is_empty() {
            schemas.push(schema_of_values(self.literals.into_iter().collect()));
        }

        // `null` reads best at the end, as in `Item | null`.
        let is_only_null = self.primitives == Kinds::NULL;
        if !is_only_null && !self.primitives.is_empty() {
            schemas.push(schema_of_kinds(self.primitives));
        }
        schemas.extend(self.others);
        if is_only_null {
            schemas.push(schema_of_kinds(Kinds::NULL));
        }
        schemas
    }

    /// Makes `'auto' | boolean | null` one list of four values.
    fn list_finite_primitives(&mut self) {
        if self.literals.is_empty() || self.primitives.overlaps(Kinds::STRING | Kinds::NUMBER) {
            return;
        }

        for value in [Value::Bool(true), Value::Bool(false), Value::Null] {
            if self.primitives.overlaps(Kinds::of(&value)) {
                self.literals.insert(value);
            }
        }
        self.primitives = Kinds::NONE;
    }
}

fn schema_of_values(mut values: Vec<Value>) -> Schema {
    if values.len() == 1 {
        return schema_of_value(values.remove(0));
    }

    let mut kinds = Kinds::NONE;
    for value in &values {
        kinds = kinds | Kinds::of(value);
    }

    let mut schema = schema_of_kinds(kinds);
    schema.insert("enum".to_owned(), values.into());
    schema
}
