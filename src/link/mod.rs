//! Joins a tool and the helpers that it imports into one ES module that needs nothing else.
//!
//! Each helper keeps a scope of its own, so no name is changed and none can clash.

pub mod rewrite;

use std::fmt::Write as _;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::Value;

use self::rewrite::Body;
use crate::base::limits;
use crate::parse::script::Script;
use crate::semantic::modules::static_sources;
use crate::semantic::program::Program;
use crate::semantic::scope::Meaning;

pub struct Linker<'p, 'a> {
    program: &'p Rc<Program<'a>>,
    /// Tools share helpers.
    bodies: FxHashMap<&'a str, Rc<Body<'a>>>,
    /// Whether no cycle of imports can be reached from each script.
    acyclic: FxHashMap<&'a str, bool>,
}

impl<'p, 'a> Linker<'p, 'a> {
    pub fn new(program: &'p Rc<Program<'a>>) -> Self {
        Self {
            program,
            bodies: FxHashMap::default(),
            acyclic: FxHashMap::default(),
        }
    }

    pub fn link(&mut self, entry: &'a Script) -> String {
        let mut order: IndexSet<&str> = IndexSet::from([entry.path.as_str()]);
        let mut bodies = vec![self.body(entry)];
        let mut next = 0;
        while let Some(body) = bodies.get(next).cloned() {
            next += 1;
            for needed in body
                .needs
                .iter()
                .filter(|needed| order.insert(&needed.path))
            {
                bodies.push(self.body(needed));
            }
        }
        if bodies[0].needs.is_empty() {
            return rewrite::standalone(self.program, entry);
        }
        let foreign: IndexSet<&str> = bodies
            .iter()
            .flat_map(|body| &body.foreign)
            .map(String::as_str)
            .collect();
        let mut code = foreign.into_iter().collect::<String>()
            + "const $entry = await (async (modules) => {\n"
            + include_str!("runtime.js")
            + "})([\n";
        for body in &bodies {
            let position = |script: &&Script| order.get_index_of(script.path.as_str());
            let (needs, imports): (Vec<usize>, Vec<usize>) = (
                body.needs.iter().filter_map(position).collect(),
                body.imports.iter().filter_map(position).collect(),
            );
            let _ = writeln!(
                code,
                "{{ imports: {imports:?}, body: {} }},",
                body.generator(&needs)
            );
        }
        code += "]);\n";
        // Through names that no module can mean as a global.
        for (index, name) in self.program.exported_values(entry).into_iter().enumerate() {
            let name = Value::from(name);
            let _ = writeln!(
                code,
                "const $export{index} = $entry[{name}];\nexport {{ $export{index} as {name} }};"
            );
        }
        code
    }

    fn body(&mut self, script: &'a Script) -> Rc<Body<'a>> {
        let is_acyclic = self.is_acyclic(script, 0);
        self.bodies
            .entry(&script.path)
            .or_insert_with(|| Rc::new(Body::of(self.program, script, is_acyclic)))
            .clone()
    }

    /// A very long chain counts as a cycle, which is always safe.
    fn is_acyclic(&mut self, script: &'a Script, depth: usize) -> bool {
        if let Some(&known) = self.acyclic.get(script.path.as_str()) {
            return known;
        }
        self.acyclic.insert(&script.path, false);
        let program = self.program;
        let mut imports = static_sources(script)
            .filter_map(|source| program.import(script, source, Meaning::Runtime).ok());
        let is_acyclic = depth < limits::EVALUATION_DEPTH
            && imports.all(|import| self.is_acyclic(import, depth + 1));
        self.acyclic.insert(&script.path, is_acyclic);
        is_acyclic
    }
}
