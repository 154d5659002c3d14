//! The store of types: interning, lazy evaluation and the budget. The other modules add its operations.

pub mod assignable;
pub mod classes;
pub mod conditional;
pub mod declarations;
pub mod evaluate;
pub mod extension;
pub mod intersections;
pub mod keys;
pub mod mapped;
pub mod model;
pub mod objects;
pub mod signatures;
pub mod templates;
pub mod unions;
pub mod values;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Expr, TsType};

use self::model::{
    Arity, BASIC_TYPES, Brand, Element, Facet, Literal, Note, NoteId, Object, ObjectId, Ty, Type,
};
use self::values::Widening;
use super::constants::Constants;
use super::site::{Budget, Exact, Site};
use crate::base::text;
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::Script;
use crate::parse::script::syntax::Callable;
use crate::semantic::program::{Program, Symbol};
use crate::semantic::scope::ScopeId;

pub struct Types<'a> {
    pub program: Rc<Program<'a>>,
    pub constants: Constants<'a>,
    /// The innermost place in the user's code that is being worked on. Errors point here.
    pub site: Site<'a>,
    /// Doc tags that disagree with the types that they repeat.
    pub warnings: Vec<Problem>,
    budget: Budget,
    slots: Vec<Slot<'a>>,
    interned: FxHashMap<Type, Ty>,
    /// One `Ty` for each piece of syntax and the arguments that it uses, so that recursion meets itself again.
    instances: FxHashMap<(usize, Vec<Ty>), Ty>,
    objects: Vec<Rc<Object<'a>>>,
    notes: Vec<Rc<Note<'a>>>,
    note_ids: FxHashMap<(usize, usize), Option<NoteId>>,
    /// The declared name of a type, for `$defs` and messages.
    pub names: FxHashMap<Ty, &'a str>,
    pub member_sets: FxHashMap<Ty, Rc<FxHashSet<Ty>>>,
    /// The members of a union that are no plain literals.
    pub non_literals: FxHashMap<Ty, Rc<[Ty]>>,
    /// Interfaces and aliases without type arguments, of which a skill has only so many.
    pub plain_declarations: FxHashSet<Ty>,
    pub unions: FxHashMap<Vec<Ty>, Ty>,
    /// What is left of a union without some of its members.
    pub remainders: FxHashMap<(Ty, Vec<Ty>), Ty>,
    pub intersections: FxHashMap<(Ty, Ty, Brand), Ty>,
    /// Whether an intersection such as `{ kind: 1 } & { kind: 2 }` has come to `never`.
    pub has_conflicting_tags: bool,
    pub relations: FxHashMap<(Ty, Ty), bool>,
    /// Relations that hold if those still being compared do.
    pub assumed: Vec<(Ty, Ty)>,
}

enum Slot<'a> {
    Ready(Type),
    Deferred(Thunk<'a>),
    InProgress,
    Evaluated(Ty),
}

#[derive(Clone)]
pub enum Thunk<'a> {
    Syntax(&'a TsType, Env<'a>),
    /// A declared type with its arguments.
    Declared(Symbol<'a>, Vec<Ty>),
    /// The type of a declared value.
    Symbol(Symbol<'a>, Widening),
    Expression(&'a Expr, Env<'a>, Widening),
    Parameters(Callable<'a>, Option<usize>, Env<'a>),
    Both(Ty, Ty),
    Either(Vec<Ty>),
    Defined(Ty),
    Noted(Ty, NoteId, Facet),
    Failure(Box<Problem>),
}

/// Where names are looked up, and what the type parameters stand for.
#[derive(Clone)]
pub struct Env<'a> {
    pub scope: ScopeId,
    pub script: &'a Script,
    pub bindings: Rc<Vec<Binding<'a>>>,
    /// The function whose result is being inferred, and where its doc comment attaches.
    pub function: Option<(Callable<'a>, Option<usize>)>,
}

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub ty: Ty,
    pub constraint: Option<&'a TsType>,
}

impl<'a> Env<'a> {
    pub fn get(&self, name: &str) -> Option<Binding<'a>> {
        self.bindings
            .iter()
            .rfind(|binding| binding.name == name)
            .copied()
    }

    pub fn with(&self, name: &'a str, ty: Ty, constraint: Option<&'a TsType>) -> Self {
        let others = self
            .bindings
            .iter()
            .filter(|binding| binding.name != name)
            .copied();
        Self {
            bindings: Rc::new(
                others
                    .chain([Binding {
                        name,
                        ty,
                        constraint,
                    }])
                    .collect(),
            ),
            ..self.clone()
        }
    }
}

impl<'a> Types<'a> {
    pub fn new(program: Rc<Program<'a>>, site: Site<'a>) -> Self {
        Self {
            constants: Constants::new(program.clone()),
            program,
            site,
            warnings: Vec::new(),
            budget: Budget::default(),
            slots: BASIC_TYPES.into_iter().map(Slot::Ready).collect(),
            interned: BASIC_TYPES.into_iter().zip((0..).map(Ty)).collect(),
            instances: FxHashMap::default(),
            objects: Vec::new(),
            notes: Vec::new(),
            note_ids: FxHashMap::default(),
            names: FxHashMap::default(),
            member_sets: FxHashMap::default(),
            non_literals: FxHashMap::default(),
            plain_declarations: FxHashSet::default(),
            unions: FxHashMap::default(),
            remainders: FxHashMap::default(),
            intersections: FxHashMap::default(),
            has_conflicting_tags: false,
            relations: FxHashMap::default(),
            assumed: Vec::new(),
        }
    }

    pub fn env(&self, scope: ScopeId) -> Env<'a> {
        Env {
            scope,
            script: self.program.script(scope),
            bindings: Rc::default(),
            function: None,
        }
    }

    pub fn intern(&mut self, kind: Type) -> Ty {
        *self.interned.entry(kind).or_insert_with_key(|kind| {
            self.slots.push(Slot::Ready(kind.clone()));
            Ty(self.slots.len() - 1)
        })
    }

    pub fn literal(&mut self, literal: Literal) -> Ty {
        self.intern(Type::Literal(literal, None))
    }

    pub fn string(&mut self, text: &str) -> Ty {
        self.literal(Literal::String(text.into()))
    }

    pub fn boolean(&mut self) -> Ty {
        self.intern(Type::Union([Ty::TRUE, Ty::FALSE].into()))
    }

    pub fn array(&mut self, element: Ty, is_readonly: bool) -> Ty {
        self.intern(Type::List {
            elements: [Element {
                ty: element,
                arity: Arity::Rest,
            }]
            .into(),
            is_readonly,
        })
    }

    pub fn opaque(&mut self, name: &'static str, arguments: &[Ty]) -> Ty {
        self.intern(Type::Opaque(name, arguments.into()))
    }

    pub fn new_object(&mut self, object: Object<'a>) -> Exact<Ty> {
        self.spend(object.members.len())?;
        self.objects.push(Rc::new(object));
        Ok(self.intern(Type::Object(ObjectId(self.objects.len() - 1))))
    }

    pub fn object(&self, id: ObjectId) -> Rc<Object<'a>> {
        self.objects[id.0].clone()
    }

    pub fn lazily(&mut self, thunk: Thunk<'a>) -> Ty {
        self.slots.push(Slot::Deferred(thunk));
        Ty(self.slots.len() - 1)
    }

    /// The one lazy type for `key`.
    pub fn instance(&mut self, key: (usize, Vec<Ty>), thunk: impl FnOnce() -> Thunk<'a>) -> Ty {
        *self.instances.entry(key).or_insert_with(|| {
            self.slots.push(Slot::Deferred(thunk()));
            Ty(self.slots.len() - 1)
        })
    }

    pub fn defer(&mut self, node: &'a TsType, env: &Env<'a>) -> Ty {
        // A parameter that the text does not mention must not tell two instances apart. One whose
        // constraint is `keyof T` also carries the modifiers of `T`.
        let source = if env.bindings.is_empty() {
            ""
        } else {
            env.script.source(node)
        };
        let is_mentioned =
            |binding: &Binding<'_>| text::word_offsets(source, binding.name).next().is_some();
        let needs_all = env.bindings.iter().any(|binding| {
            matches!(binding.constraint, Some(TsType::TsTypeOperator(_))) && is_mentioned(binding)
        });
        let used = env
            .bindings
            .iter()
            .filter(|binding| needs_all || is_mentioned(binding));
        let mut used: Vec<&Binding<'_>> = used.collect();
        used.sort_by_key(|binding| binding.name);
        self.instance(
            (
                std::ptr::from_ref(node).addr(),
                used.iter().map(|binding| binding.ty).collect(),
            ),
            || Thunk::Syntax(node, env.clone()),
        )
    }

    /// Evaluates `ty`. The result may carry notes.
    pub fn force(&mut self, ty: Ty) -> Exact<Ty> {
        let thunk = match &self.slots[ty.0] {
            Slot::Ready(_) => return Ok(ty),
            Slot::Evaluated(result) => return Ok(*result),
            Slot::InProgress => {
                return Err(self.unsupported(
                    format!("{} is defined in terms of itself.", self.site.quoted()),
                    "Put the recursion inside an object or an array.",
                ));
            }
            Slot::Deferred(thunk) => thunk.clone(),
        };
        self.slots[ty.0] = Slot::InProgress;
        let result = self.nested(|types| types.run(&thunk).and_then(|result| types.force(result)));
        self.slots[ty.0] = result
            .as_ref()
            .map_or(Slot::Deferred(thunk), |&result| Slot::Evaluated(result));
        result
    }

    /// Evaluates `ty` and drops its notes, so that equal types compare equal.
    pub fn bare(&mut self, ty: Ty) -> Exact<Ty> {
        let mut ty = self.force(ty)?;
        while let Slot::Ready(Type::Noted(inner, ..)) = self.slots[ty.0] {
            ty = inner;
        }
        Ok(ty)
    }

    pub fn shape(&mut self, ty: Ty) -> Exact<Type> {
        let ty = self.bare(ty)?;
        Ok(self.kind(ty))
    }

    /// The kind of an evaluated type.
    pub fn kind(&self, ty: Ty) -> Type {
        match &self.slots[ty.0] {
            Slot::Ready(kind) => kind.clone(),
            Slot::Evaluated(result) => self.kind(*result),
            Slot::Deferred(_) | Slot::InProgress => Type::Unknown,
        }
    }

    fn run(&mut self, thunk: &Thunk<'a>) -> Exact<Ty> {
        match thunk {
            Thunk::Syntax(node, env) => self.evaluate(node, env),
            Thunk::Declared(symbol, arguments) => self.declared_type(symbol, arguments),
            Thunk::Symbol(symbol, widening) => self.symbol_type(symbol, *widening),
            Thunk::Expression(expr, env, widening) => self.expression_type(expr, env, *widening),
            Thunk::Parameters(function, doc_offset, env) => {
                self.parameters(*function, *doc_offset, env)
            }
            Thunk::Both(left, right) => self.intersect_as(*left, *right, Brand::Leftover),
            Thunk::Either(members) => self.union(members.iter().copied()),
            Thunk::Defined(ty) => self.without(*ty, &[Ty::UNDEFINED]),
            Thunk::Noted(ty, note, facet) => self
                .force(*ty)
                .map(|ty| self.intern(Type::Noted(ty, *note, *facet))),
            Thunk::Failure(problem) => Err(problem.clone()),
        }
    }

    /// Runs one level of a recursion under the budget.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Exact<T>) -> Exact<T> {
        self.budget.descend(self.site)?;
        let result = work(self);
        self.budget.ascend();
        result
    }

    /// Runs `work` with errors pointing at `site`, unless that is in the built-in declarations.
    pub fn at<T>(&mut self, site: Site<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.site;
        if !site.script.path.is_empty() {
            self.site = site;
        }
        let result = work(self);
        self.site = outer;
        result
    }

    pub fn spend(&mut self, steps: usize) -> Exact<()> {
        self.budget.spend(steps, self.site)
    }

    pub fn unsupported(&self, message: String, help: &str) -> Box<Problem> {
        Box::new(
            self.site
                .problem(ProblemKind::UnsupportedType, message)
                .help(help),
        )
    }

    /// The error for a form that is valid TypeScript but is not worked out here.
    pub fn beyond_inference(&self, what: &str) -> Box<Problem> {
        self.unsupported(
            format!(
                "{} cannot be turned into a schema: {what}.",
                self.site.quoted()
            ),
            "Write the resulting type out, or export an `inputSchema`.",
        )
    }

    /// A type that is an error only if it is needed.
    pub fn failing(&mut self, problem: Box<Problem>) -> Ty {
        self.lazily(Thunk::Failure(problem))
    }

    /// The doc comment of the node at `offset`, if it has one.
    pub fn note_at(&mut self, script: &'a Script, offset: usize) -> Option<NoteId> {
        *self
            .note_ids
            .entry((std::ptr::from_ref(script).addr(), offset))
            .or_insert_with(|| {
                let doc = script
                    .doc_before(offset)
                    .filter(|doc| !doc.stands_alone())?;
                self.notes.push(Rc::new(Note { doc, script }));
                Some(NoteId(self.notes.len() - 1))
            })
    }

    /// A note that a tag gives, where no comment of its own does.
    pub fn new_note(&mut self, script: &'a Script, doc: Doc) -> NoteId {
        self.notes.push(Rc::new(Note { doc, script }));
        NoteId(self.notes.len() - 1)
    }

    pub fn note(&self, id: NoteId) -> Rc<Note<'a>> {
        self.notes[id.0].clone()
    }

    /// `ty` with the constraints of a member's doc comment.
    pub fn constrained(&mut self, ty: Ty, note: Option<NoteId>) -> Ty {
        match note.filter(|&note| self.note(note).doc.has_constraints()) {
            Some(note) => self.lazily(Thunk::Noted(ty, note, Facet::Constraints)),
            None => ty,
        }
    }

    /// An evaluated type without its notes, and those notes from the innermost out.
    pub fn peel(&self, mut ty: Ty) -> (Ty, Vec<(NoteId, Facet)>) {
        let mut notes = Vec::new();
        while let Slot::Ready(Type::Noted(inner, note, facet)) = self.slots[ty.0] {
            notes.push((note, facet));
            ty = inner;
        }
        notes.reverse();
        (ty, notes)
    }

    pub fn with_notes(&mut self, ty: Ty, notes: &[(NoteId, Facet)]) -> Ty {
        notes.iter().fold(ty, |ty, &(note, facet)| {
            self.intern(Type::Noted(ty, note, facet))
        })
    }
}
