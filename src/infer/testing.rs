//! Builds the one-script program that the unit tests of inference work on.

use std::rc::Rc;

use crate::parse::script::Script;
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;
use crate::tree::{Entry, File, SkillTree};

/// Calls `test` with a program whose only file is the TypeScript `source`.
pub fn with_script<T>(
    source: &str,
    test: impl for<'a> FnOnce(Rc<Program<'a>>, &'a Script) -> T,
) -> T {
    const PATH: &str = "scripts/tool.ts";
    let mut tree = SkillTree::default();
    tree.insert(PATH.to_owned(), Entry::File(File::new(source.into(), None)));

    let modules = Modules::new(&tree);
    let script = modules.get(PATH).expect("the script is in the tree");
    assert!(script.is_parsed, "{:?}", script.errors);

    test(Rc::new(Program::new(&modules)), script)
}
