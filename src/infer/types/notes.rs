//! Notes: the doc comments that are attached to types, and become descriptions and constraints.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Types;
use super::lazy::{Slot, Thunk};
use super::model::{NodeId, Note, NoteId, NotePart, Type, TypeId};
use crate::infer::libraries::model::Keywords;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::Script;

#[derive(Default)]
pub(super) struct Notes<'a> {
    /// Indexed by `NoteId`.
    all: Vec<Rc<Note<'a>>>,
    /// The note, if any, of the node at an offset of a script.
    by_position: FxHashMap<(NodeId, usize), Option<NoteId>>,
}

impl<'a> Types<'a> {
    pub fn note(&self, id: NoteId) -> Rc<Note<'a>> {
        self.notes.all[id.0].clone()
    }

    pub fn new_note(&mut self, script: &'a Script, doc: Doc) -> NoteId {
        self.new_note_with(script, doc, Keywords::new())
    }

    pub(super) fn new_note_with(
        &mut self,
        script: &'a Script,
        doc: Doc,
        keywords: Keywords,
    ) -> NoteId {
        let id = NoteId(self.notes.all.len());
        self.notes.all.push(Rc::new(Note {
            doc,
            keywords,
            script,
        }));
        id
    }

    /// The doc comment of the node at `offset`, if it has one.
    pub(super) fn note_at(&mut self, script: &'a Script, offset: usize) -> Option<NoteId> {
        let position = (NodeId::of(script), offset);
        if let Some(&known) = self.notes.by_position.get(&position) {
            return known;
        }

        let note = match script.doc_before(offset) {
            Some(doc) if !doc.is_standalone() => Some(self.new_note(script, doc)),
            _ => None,
        };
        self.notes.by_position.insert(position, note);
        note
    }

    /// `ty` with the constraints of `note`, such as `@minimum 1`, if that has any.
    pub(super) fn with_constraints(&mut self, ty: TypeId, note: NoteId) -> TypeId {
        if self.note(note).doc.has_constraints() {
            self.deferred(Thunk::Noted(ty, note, NotePart::Constraints))
        } else {
            ty
        }
    }

    /// An evaluated type with `notes`, which are listed from the innermost out.
    pub(super) fn with_notes(&mut self, mut ty: TypeId, notes: &[(NoteId, NotePart)]) -> TypeId {
        for &(note, facet) in notes {
            ty = self.intern(Type::Noted(ty, note, facet));
        }
        ty
    }

    /// An evaluated type without its notes, and those notes from the innermost out.
    pub fn split_notes(&self, mut ty: TypeId) -> (TypeId, Vec<(NoteId, NotePart)>) {
        let mut notes = Vec::new();
        while let Slot::Ready(Type::Noted(inner, note, facet)) = self.slots[ty.0] {
            notes.push((note, facet));
            ty = inner;
        }

        notes.reverse();
        (ty, notes)
    }

    /// An evaluated type without its notes.
    pub(super) fn without_notes(&self, mut ty: TypeId) -> TypeId {
        while let Slot::Ready(Type::Noted(inner, ..)) = self.slots[ty.0] {
            ty = inner;
        }
        ty
    }

    /// What an evaluated type is under its notes.
    pub(super) fn kind_without_notes(&self, ty: TypeId) -> Type {
        self.kind(self.without_notes(ty))
    }
}
