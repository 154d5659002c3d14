//! What scripts mean: their scopes and imports, how they use names, and which code a Worker can reach.
//!
//! About one script:
//!
//! - [`scope`] lists what a module or namespace declares and exports.
//! - [`usage`] records its reads, writes, calls and dynamic imports, each with the context in which it runs.
//! - [`guards`] evaluates tests such as `typeof window !== 'undefined'`, with the lists in [`globals`].
//!
//! About all scripts of a skill:
//!
//! - [`modules`] resolves an import to a file.
//! - [`program`] resolves a name to its declarations, and [`functions`] follows it on to a function.
//! - [`reachability`] finds the code that runs when a tool is loaded or called.
//! - [`packages`] finds what keeps an installed package from loading.
//! - [`provided`] finds the globals that the scripts create themselves.
//!
//! All of that is about JavaScript and TypeScript. [`python`] has the same for Python.

pub mod functions;
pub mod globals;
pub mod guards;
pub mod modules;
pub mod packages;
pub mod program;
pub mod provided;
pub mod python;
pub mod reachability;
pub mod scope;
pub mod usage;

/// A skill with these files, each given as its path and its text.
#[cfg(test)]
fn test_tree(files: &[(&str, &str)]) -> crate::tree::SkillTree {
    let mut tree = crate::tree::SkillTree::default();
    for &(path, text) in files {
        tree.set_text(path, text.to_owned());
    }
    tree
}
