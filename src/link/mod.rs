//! Joins a tool and the helpers that it imports into one ES module that needs nothing else.
//!
//! Each script becomes a generator function, and `runtime.js` runs those in the order that
//! JavaScript would. A script keeps a scope of its own, so no name is changed and none can clash.

mod entry;
mod generator;
mod packages;
mod rewrite;
mod source_lines;
mod transpile;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use self::entry::{entry_exports, needs_entry};
use self::generator::Generator;
use self::rewrite::{Cycles, Dependencies};
use self::source_lines::{Code, ModuleText};
use crate::base::{limits, text};
use crate::infer::tool::Tool;
use crate::parse::script::Script;
use crate::semantic::modules::{Modules, static_specifiers};
use crate::semantic::packages::is_common_js;
use crate::semantic::program::Program;
use crate::semantic::scope::SymbolSpace;
use crate::tree::SkillTree;

const RUNTIME: &str = include_str!("runtime.js");
/// It comes before the runtime, where a tool has CommonJS.
const COMMON_JS_RUNTIME: &str = include_str!("commonjs.js");

pub struct Linker<'p, 'a> {
    program: &'p Rc<Program<'a>>,
    /// By path. Tools share helpers, and each is compiled once.
    compiled: FxHashMap<&'a str, Rc<CompiledModule<'a>>>,
    cycles: FxHashMap<&'a str, Cycles>,
}

/// One script, ready to be linked.
struct CompiledModule<'a> {
    path: &'a str,
    dependencies: Dependencies<'a>,
    generator: Generator,
}

impl<'p, 'a> Linker<'p, 'a> {
    pub fn new(program: &'p Rc<Program<'a>>) -> Self {
        Self {
            program,
            compiled: FxHashMap::default(),
            cycles: FxHashMap::default(),
        }
    }

    /// The code of a module that does what `tool` does, and imports no file of the skill.
    pub fn link(&mut self, tool: &Tool<'a>) -> String {
        if needs_entry(tool) {
            return self.link_with_entry(tool);
        }
        if self.compile(tool.script).dependencies.scripts.is_empty() {
            return self.standalone(tool.script);
        }

        let names = self.program.exported_values(tool.script);
        let mut module = self.load(tool.script);
        module.push(&plain_exports(&names));
        module.with_table()
    }

    /// Like `link`, but the module always exports what the tool's listing says as literals.
    pub fn link_with_entry(&mut self, tool: &Tool<'a>) -> String {
        let names = self.program.exported_values(tool.script);
        let mut module = self.load(tool.script);
        module.push(&entry_exports(tool, names));
        module.with_table()
    }

    /// The code that runs `script` and all that it needs, and keeps its exports in `$entry`.
    fn load(&mut self, script: &'a Script) -> ModuleText {
        let modules = self.compile_with_dependencies(script);
        let imports = external_imports(&modules);

        let has_common_js = modules
            .iter()
            .any(|module| matches!(module.generator, Generator::CommonJs { .. }));
        let common_js = if has_common_js { COMMON_JS_RUNTIME } else { "" };

        let mut out = ModuleText::default();
        out.push(&format!(
            "{imports}const $entry = await (async (modules) => {{\n{common_js}{RUNTIME}}})([\n"
        ));
        write_module_table(&modules, &mut out);
        out.push("]);\n");
        out
    }

    /// A script without helpers only loses its types.
    fn standalone(&self, script: &'a Script) -> String {
        let code = if script.is_typescript() {
            transpile::to_javascript(self.program, script, |_| {})
        } else {
            Code::unchanged(text::without_bom(&script.text).to_owned())
        };

        let mut module = ModuleText::default();
        module.push_source(&script.path, &code);
        module.with_table()
    }

    /// `entry` first, and then every script that it needs, nearest first.
    fn compile_with_dependencies(&mut self, entry: &'a Script) -> Vec<Rc<CompiledModule<'a>>> {
        let mut seen = FxHashSet::from_iter([entry.path.as_str()]);
        let mut modules = vec![self.compile(entry)];

        let mut next = 0;
        while let Some(module) = modules.get(next).cloned() {
            for dependency in &module.dependencies.scripts {
                if seen.insert(&dependency.path) {
                    modules.push(self.compile(dependency));
                }
            }
            next += 1;
        }
        modules
    }

    fn compile(&mut self, script: &'a Script) -> Rc<CompiledModule<'a>> {
        let path = script.path.as_str();
        if let Some(module) = self.compiled.get(path) {
            return Rc::clone(module);
        }

        let cycles = self.cycles_from(script, 0);
        let (generator, dependencies) = if script.is_json() {
            (Generator::json(&script.text), Dependencies::default())
        } else if is_common_js(script) {
            packages::common_js(self.program, script)
        } else {
            rewrite::rewrite(self.program, script, cycles)
        };

        let module = Rc::new(CompiledModule {
            path,
            dependencies,
            generator,
        });
        self.compiled.insert(path, Rc::clone(&module));
        module
    }

    /// Whether the static imports of `script` lead into a cycle.
    fn cycles_from(&mut self, script: &'a Script, depth: usize) -> Cycles {
        if let Some(&known) = self.cycles.get(script.path.as_str()) {
            return known;
        }

        // An import that leads back here finds this entry. It also stays for a very long chain,
        // since assuming a cycle is always safe.
        self.cycles.insert(&script.path, Cycles::Possible);
        if depth >= limits::EVALUATION_DEPTH {
            return Cycles::Possible;
        }

        for source in static_specifiers(script) {
            if let Ok(imported) = self.program.import(script, source, SymbolSpace::Runtime)
                && self.cycles_from(imported, depth + 1) == Cycles::Possible
            {
                return Cycles::Possible;
            }
        }

        self.cycles.insert(&script.path, Cycles::Absent);
        Cycles::Absent
    }
}

/// An expression for a promise of what the script at `entry` exports. It must import only files of `tree`.
pub fn link_expression(tree: &SkillTree, entry: &str) -> Option<String> {
    let modules = Modules::new(tree);
    let program = Rc::new(Program::with_packages(&modules));

    let code = Linker::new(&program)
        .load(modules.get(entry)?)
        .without_table();
    Some(format!(
        "(async () => {{\n'use strict';\n{code}return $entry;\n}})()"
    ))
}

/// The `import` statements that the linked module keeps, each once.
fn external_imports(modules: &[Rc<CompiledModule<'_>>]) -> String {
    let statements: IndexSet<&str> = modules
        .iter()
        .flat_map(|module| &module.dependencies.external_imports)
        .map(String::as_str)
        .collect();

    statements.into_iter().collect()
}

/// The elements of the array `modules` of `runtime.js`. They refer to one another by position.
fn write_module_table(modules: &[Rc<CompiledModule<'_>>], out: &mut ModuleText) {
    let paths: IndexSet<&str> = modules.iter().map(|module| module.path).collect();

    for module in modules {
        let imports = positions_of(&module.dependencies.static_imports, &paths);
        let dependencies = positions_of(&module.dependencies.scripts, &paths);

        out.push(&format!("{{ imports: {imports:?}, "));
        module
            .generator
            .write_fields(module.path, &dependencies, out);
        out.push(" },\n");
    }
}

fn positions_of(scripts: &[&Script], paths: &IndexSet<&str>) -> Vec<usize> {
    scripts
        .iter()
        .filter_map(|script| paths.get_index_of(script.path.as_str()))
        .collect()
}

/// Exports each of `names` from the entry's namespace.
///
/// The variables are numbered, since a `const name` would hide a global `name` from the helpers.
fn plain_exports(names: &[&str]) -> String {
    let mut code = String::new();

    for (index, name) in names.iter().enumerate() {
        let name = string_literal(name);
        code += &format!("const $export{index} = $entry[{name}];\n");
        code += &format!("export {{ $export{index} as {name} }};\n");
    }
    code
}

/// `text` in quotes, as JavaScript writes it.
fn string_literal(text: &str) -> String {
    Value::from(text).to_string()
}
