//! Reads a Python script's interface by tracing it: following its statements on the syntax tree,
//! with only the values that the source itself settles.
//!
//! So constants, loops, helper functions and other files need no rules of their own. [`tracer`] knows
//! the language, and [`libraries`] knows argparse, click and Typer. A parser that gets into the
//! hands of unknown code, or is changed under an unknown condition, is marked as open.

mod libraries;
#[cfg(test)]
mod tests;
mod tracer;

use self::tracer::{Goal, Tracer};
use super::model::{Definition, Interface};
use crate::semantic::python::{Module, PythonModules};

/// `None` if the script uses none of the libraries, or reads its arguments in another way too.
pub fn interface<'t>(modules: &PythonModules<'t>, script: &Module<'t>) -> Option<Interface> {
    Tracer::run(modules, script, Goal::Interface).interface
}

/// The call of `input` or `getpass` that every run of the script reaches, unless it fails earlier.
pub fn unavoidable_prompt<'t>(
    modules: &PythonModules<'t>,
    script: &Module<'t>,
) -> Option<Definition> {
    Tracer::run(modules, script, Goal::Prompt).prompt
}
