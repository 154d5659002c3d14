//! What each name means: scopes, imports and exports across the scripts of a skill.

mod stars;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Expr, ModuleItem, Str, TsEntityName, TsModuleName, TsNamespaceBody};

use self::stars::StarIndex;
use super::modules::{Modules, Purpose, Resolution};
use super::scope::{Declaration, Declared, Export, Meaning, Scope, ScopeId};
use super::usage::declaration_of;
use crate::findings::quoted;
use crate::parse::script::syntax::string_of;
use crate::parse::script::{Script, is_declaration_file};

pub struct Program<'a> {
    pub modules: &'a Modules<'a>,
    scopes: RefCell<Vec<Rc<Scope<'a>>>>,
    /// By the address of the script or namespace body.
    scope_ids: RefCell<FxHashMap<usize, ScopeId>>,
    ambient: OnceCell<Vec<Ambient<'a>>>,
    star_indexes: RefCell<FxHashMap<(ScopeId, Purpose), Rc<StarIndex<'a>>>>,
    exported_values: RefCell<FxHashMap<ScopeId, Vec<&'a str>>>,
}

/// Declarations that apply without an import.
struct Ambient<'a> {
    scope: ScopeId,
    /// The module that `declare module` adds them to. Without one, they are global.
    augments: Option<&'a str>,
}

/// All declarations of one name, which TypeScript merges. Empty if there is none.
pub type Symbol<'a> = Vec<Declared<'a>>;

/// An import that leads to no declaration. The text completes a sentence that starts with the imported name.
#[derive(Clone, Debug)]
pub struct Unresolved(pub String);

type Found<'a> = Result<Symbol<'a>, Unresolved>;

/// The state of one search through imports and re-exports.
#[derive(Default)]
struct Asked<'a> {
    /// The exports already asked for, which ends cycles.
    names: FxHashSet<(ScopeId, String)>,
    /// Two modules whose `export *` gave one name to different values.
    clash: Option<[&'a Script; 2]>,
}

impl<'a> Program<'a> {
    pub fn new(modules: &'a Modules<'a>) -> Self {
        Self {
            modules,
            scopes: RefCell::default(),
            scope_ids: RefCell::default(),
            ambient: OnceCell::new(),
            star_indexes: RefCell::default(),
            exported_values: RefCell::default(),
        }
    }

    pub fn scope(&self, id: ScopeId) -> Rc<Scope<'a>> {
        self.scopes.borrow()[id.0].clone()
    }

    pub fn script(&self, id: ScopeId) -> &'a Script {
        self.scopes.borrow()[id.0].script
    }

    pub fn module_scope(&self, script: &'a Script) -> ScopeId {
        self.scope_at(std::ptr::from_ref(script).addr(), |id| {
            Scope::of_module(id, script)
        })
    }

    fn namespace_scope(&self, body: &'a TsNamespaceBody, owner: &Declared<'a>) -> ScopeId {
        self.scope_at(std::ptr::from_ref(body).addr(), |id| {
            Scope::of_namespace(id, self.script(owner.scope), body, owner)
        })
    }

    fn scope_at(&self, address: usize, build: impl FnOnce(ScopeId) -> Scope<'a>) -> ScopeId {
        *self
            .scope_ids
            .borrow_mut()
            .entry(address)
            .or_insert_with(|| {
                let id = ScopeId(self.scopes.borrow().len());
                let scope = build(id);
                self.scopes.borrow_mut().push(Rc::new(scope));
                id
            })
    }

    /// A name as seen from `scope`, without the ambient globals.
    pub fn lookup(&self, scope: ScopeId, name: &str, meaning: Meaning) -> Found<'a> {
        self.lookup_within(scope, name, meaning, &mut Asked::default())
    }

    /// A name that a `.d.ts` file or `declare global` makes visible everywhere.
    pub fn global(&self, name: &str, meaning: Meaning) -> Found<'a> {
        let globals = self
            .ambient()
            .iter()
            .filter(|ambient| ambient.augments.is_none());
        merged(
            globals.map(|ambient| self.local(ambient.scope, name, meaning, &mut Asked::default())),
        )
    }

    /// A dotted name as seen from `scope`.
    pub fn path(&self, scope: ScopeId, steps: &[&str], meaning: Meaning) -> Found<'a> {
        self.path_within(scope, steps, meaning, &mut Asked::default())
    }

    pub fn export(&self, script: &'a Script, name: &str, meaning: Meaning) -> Found<'a> {
        self.export_within(
            self.module_scope(script),
            name,
            meaning,
            &mut Asked::default(),
        )
    }

    /// The help for a name that a module lacks because two `export *` bring it.
    pub fn clash(&self, script: &'a Script, name: &str) -> Option<String> {
        let mut asked = Asked::default();
        self.export_within(
            self.module_scope(script),
            name,
            Meaning::Runtime,
            &mut asked,
        )
        .ok()?;
        let [first, second] = asked.clash?.map(|source| quoted(&source.path));
        let name = quoted(name);
        Some(format!(
            "Both {first} and {second} export {name}, so `export *` passes on neither. Export one by name."
        ))
    }

    /// A member of a namespace, module or enum.
    pub fn member(&self, owner: &[Declared<'a>], name: &str, meaning: Meaning) -> Found<'a> {
        self.member_within(owner, name, meaning, &mut Asked::default())
    }

    /// The module that an import names.
    pub fn import(
        &self,
        importer: &Script,
        source: &Str,
        meaning: Meaning,
    ) -> Result<&'a Script, Unresolved> {
        let specifier = string_of(source);
        let problem = match self
            .modules
            .resolve(&importer.path, &specifier, purpose_of(meaning))
        {
            Resolution::File(path) => match self.modules.get(path) {
                Some(script) if script.is_parsed => return Ok(script),
                Some(_) => "has a syntax error",
                None => "is no script",
            },
            Resolution::Foreign | Resolution::Outside => "is not part of the skill",
            Resolution::Missing => "does not exist",
        };
        Err(Unresolved(format!(
            "comes from {}, which {problem}",
            quoted(&specifier)
        )))
    }

    /// The names of the values that a module exports, sorted as its namespace object lists them.
    pub fn exported_values(&self, script: &'a Script) -> Vec<&'a str> {
        let id = self.module_scope(script);
        if let Some(known) = self.exported_values.borrow().get(&id) {
            return known.clone();
        }

        let mut names: Vec<&str> = self.scope(id).exports.keys().copied().collect();
        names.extend(self.star_index(id, Meaning::Runtime).names());
        names.sort_unstable();
        names.dedup();
        names.retain(|name| {
            self.export(script, name, Meaning::Runtime)
                .is_ok_and(|symbol| !symbol.is_empty())
        });

        self.exported_values.borrow_mut().insert(id, names.clone());
        names
    }

    fn lookup_within(
        &self,
        id: ScopeId,
        name: &str,
        meaning: Meaning,
        asked: &mut Asked<'a>,
    ) -> Found<'a> {
        let Some(owner) = self.scope(id).owner else {
            return self.local(id, name, meaning, asked);
        };
        // The blocks of one namespace see, and merge with, one another's exports.
        let blocks = self
            .scope(owner.scope)
            .declared(owner.name)
            .filter(|block| matches!(block.what, Declaration::Namespace(_)))
            .collect::<Vec<_>>();
        let own = self.local(id, name, meaning, asked)?;
        if !own.is_empty() && !self.scope(id).exports.contains_key(name) {
            return Ok(own);
        }
        match self.member_within(&blocks, name, meaning, asked)? {
            shared if !shared.is_empty() => Ok(shared),
            _ if !own.is_empty() => Ok(own),
            _ => self.lookup_within(owner.scope, name, meaning, asked),
        }
    }

    fn local(&self, id: ScopeId, name: &str, meaning: Meaning, asked: &mut Asked<'a>) -> Found<'a> {
        let scope = self.scope(id);
        let mut symbol = merged(scope.declared(name).map(|declared| match declared.what {
            Declaration::Import { source, name } => {
                self.imported(&declared, source, name, meaning, asked)
            }
            Declaration::Path(path) if asked.names.insert((id, format!("={name}"))) => {
                self.path_within(id, &entity_steps(path), meaning, asked)
            }
            what => Ok(what.has(meaning).then_some(declared).into_iter().collect()),
        }))?;
        if symbol.is_empty() && meaning != Meaning::Runtime && scope.owner.is_none() {
            symbol = merged(
                scope
                    .declared_in_jsdoc(name)
                    .map(|declared| match declared.what {
                        Declaration::Import { source, name } => {
                            self.imported(&declared, source, name, meaning, asked)
                        }
                        what => Ok(what.has(meaning).then_some(declared).into_iter().collect()),
                    }),
            )?;
        }
        if meaning == Meaning::Type && scope.owner.is_none() && !symbol.is_empty() {
            let additions = self
                .ambient()
                .iter()
                .filter(|ambient| ambient.augments == Some(&scope.script.path));
            additions.for_each(|ambient| {
                symbol.extend(
                    self.scope(ambient.scope)
                        .declared(name)
                        .filter(|declared| declared.what.has(meaning)),
                )
            });
        }
        Ok(symbol)
    }

    fn imported(
        &self,
        at: &Declared<'a>,
        source: &Str,
        name: Option<&str>,
        meaning: Meaning,
        asked: &mut Asked<'a>,
    ) -> Found<'a> {
        let script = self.import(self.script(at.scope), source, meaning)?;
        let Some(name) = name else {
            return Ok(vec![Declared {
                what: Declaration::Module(script),
                ..*at
            }]);
        };
        let symbol = self.export_within(self.module_scope(script), name, meaning, asked)?;
        // `typeof` may name a constant of a `.js` file whose `.d.ts` file does not.
        if symbol.is_empty() && meaning == Meaning::Value && is_declaration_file(&script.path) {
            return self.imported(at, source, Some(name), Meaning::Runtime, asked);
        }
        Ok(symbol)
    }

    fn export_within(
        &self,
        id: ScopeId,
        name: &str,
        meaning: Meaning,
        asked: &mut Asked<'a>,
    ) -> Found<'a> {
        if asked.names.len() > crate::base::limits::EVALUATION_DEPTH * 4
            || !asked.names.insert((id, name.to_owned()))
        {
            return Ok(Vec::new());
        }
        let scope = self.scope(id);
        match scope.exports.get(name) {
            Some(export) if export.is_type_only && meaning == Meaning::Runtime => Ok(Vec::new()),
            Some(Export {
                declared:
                    declared @ Declared {
                        what: Declaration::Import { source, name },
                        ..
                    },
                ..
            }) => self.imported(declared, source, *name, meaning, asked),
            Some(Export { declared, .. }) => self.local(id, declared.name, meaning, asked),
            None if name == "default" => Ok(Vec::new()),
            None if meaning == Meaning::Type
                && scope
                    .declared_in_jsdoc(name)
                    .any(|declared| declared.what.has(meaning)) =>
            {
                self.local(id, name, meaning, asked)
            }
            None => self.starred(id, name, meaning, asked),
        }
    }

    /// What `export *` brings. TypeScript takes the first of two types; JavaScript takes neither of two values.
    fn starred(
        &self,
        id: ScopeId,
        name: &str,
        meaning: Meaning,
        asked: &mut Asked<'a>,
    ) -> Found<'a> {
        let index = self.star_index(id, meaning);
        let mut failure = index.unresolved.clone();
        let mut first: Option<(&Script, Symbol<'a>)> = None;

        for &script in index.modules_to_ask(name) {
            match (
                self.export_within(self.module_scope(script), name, meaning, asked),
                &first,
            ) {
                (Err(unresolved), _) => failure = Some(unresolved),
                (Ok(symbol), _) if symbol.is_empty() => {}
                (Ok(symbol), _) if meaning != Meaning::Runtime => return Ok(symbol),
                (Ok(symbol), None) => first = Some((script, symbol)),
                (Ok(symbol), Some((earlier, known)))
                    if symbol[0].is_another_value_than(&known[0]) =>
                {
                    asked.clash = Some([earlier, script])
                }
                _ => {}
            }
            if asked.clash.is_some() {
                return Ok(Vec::new());
            }
        }

        match (first, failure) {
            (Some((_, symbol)), _) => Ok(symbol),
            (None, Some(unresolved)) => Err(unresolved),
            (None, None) => Ok(Vec::new()),
        }
    }

    fn path_within(
        &self,
        scope: ScopeId,
        steps: &[&str],
        meaning: Meaning,
        asked: &mut Asked<'a>,
    ) -> Found<'a> {
        match steps {
            [] => Ok(Vec::new()),
            [name] => match self.lookup_within(scope, name, meaning, asked)? {
                symbol if symbol.is_empty() => self.global(name, meaning),
                symbol => Ok(symbol),
            },
            [owner @ .., name] => {
                let owner = self.path_within(
                    scope,
                    owner,
                    if meaning == Meaning::Runtime {
                        meaning
                    } else {
                        Meaning::Namespace
                    },
                    asked,
                )?;
                self.member_within(&owner, name, meaning, asked)
            }
        }
    }

    fn member_within(
        &self,
        owner: &[Declared<'a>],
        name: &str,
        meaning: Meaning,
        asked: &mut Asked<'a>,
    ) -> Found<'a> {
        merged(owner.iter().map(|declared| match declared.what {
            Declaration::Module(script) => {
                self.export_within(self.module_scope(script), name, meaning, asked)
            }
            Declaration::Namespace(body) => {
                self.export_within(self.namespace_scope(body, declared), name, meaning, asked)
            }
            Declaration::Enum(declaration) => {
                let index = declaration
                    .members
                    .iter()
                    .position(|member| super::scope::enum_member_name(member) == name);
                Ok(index
                    .map(|index| Declared {
                        what: Declaration::EnumMember(declaration, index),
                        ..*declared
                    })
                    .into_iter()
                    .collect())
            }
            _ => Ok(Vec::new()),
        }))
    }

    fn ambient(&self) -> &[Ambient<'a>] {
        self.ambient.get_or_init(|| {
            let may_declare = |path: &&str| {
                let declares = |text: &str| {
                    text.contains("declare") && (text.contains("global") || text.contains("module"))
                };
                is_declaration_file(path)
                    || path.ends_with(".ts") && self.modules.tree.text(path).is_some_and(declares)
            };
            self.modules
                .paths()
                .filter(may_declare)
                .filter_map(|path| self.modules.get(path))
                .flat_map(|script| self.ambient_in(script))
                .collect()
        })
    }

    fn ambient_in(&self, script: &'a Script) -> Vec<Ambient<'a>> {
        let scope = self.module_scope(script);
        let block = |item: &'a ModuleItem| {
            let block = declaration_of(item)?.as_ts_module()?;
            let augments = match &block.id {
                TsModuleName::Str(source) => Some(
                    self.import(script, source, Meaning::Type)
                        .ok()?
                        .path
                        .as_str(),
                ),
                TsModuleName::Ident(_) if block.global => None,
                TsModuleName::Ident(_) => return None,
            };
            let body = block.body.as_ref()?;
            let owner = Declared::unnamed(Declaration::Namespace(body), scope);
            Some(Ambient {
                scope: self.namespace_scope(body, &owner),
                augments,
            })
        };
        let whole_file = (is_declaration_file(&script.path) && !script.has_module_syntax())
            .then_some(Ambient {
                scope,
                augments: None,
            });
        script
            .module
            .body
            .iter()
            .filter_map(block)
            .chain(whole_file)
            .collect()
    }
}

fn purpose_of(meaning: Meaning) -> Purpose {
    if meaning == Meaning::Runtime {
        Purpose::Running
    } else {
        Purpose::Types
    }
}

fn merged<'a>(parts: impl Iterator<Item = Found<'a>>) -> Found<'a> {
    Ok(parts.collect::<Result<Vec<_>, _>>()?.concat())
}

pub fn entity_steps(name: &TsEntityName) -> Vec<&str> {
    let mut steps = Vec::new();
    let mut rest = name;
    loop {
        match rest {
            TsEntityName::TsQualifiedName(qualified) => {
                steps.push(&*qualified.right.sym);
                rest = &qualified.left;
            }
            TsEntityName::Ident(first) => break steps.push(&first.sym),
        }
    }
    steps.reverse();
    steps
}

/// The steps of `a.b.c`, written as an expression.
pub fn expression_steps(expr: &Expr) -> Option<Vec<&str>> {
    match expr {
        Expr::Ident(name) => Some(vec![&name.sym]),
        Expr::Member(member) => Some(
            [
                expression_steps(&member.obj)?,
                vec![&member.prop.as_ident()?.sym],
            ]
            .concat(),
        ),
        _ => None,
    }
}
