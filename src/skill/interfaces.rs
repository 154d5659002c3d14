//! The command-line interfaces of a skill's scripts.

use std::rc::Rc;

use super::Skill;
use crate::command_line::model::Interface;
use crate::command_line::{node, python};

impl<'a> Skill<'a> {
    /// That of the script at `path`, if it has one that can be known.
    pub fn interface(&self, path: &'a str) -> Option<Rc<Interface>> {
        let mut known = self.interfaces.borrow_mut();
        let interface = known
            .entry(path)
            .or_insert_with(|| self.read_interface(path).map(Rc::new));
        interface.clone()
    }

    pub fn read_interface(&self, path: &str) -> Option<Interface> {
        if let Some(script) = self.python.get(path) {
            return python::interface(&self.python, script);
        }
        node::interface(self.modules(), self.modules().get(path)?)
    }

    /// The scripts that someone would start, sorted. Not all of them have an interface.
    pub fn command_line_scripts(&self) -> Vec<&'a str> {
        let by_place = self.python.paths().chain(self.modules().paths());
        let mut scripts: Vec<&str> = by_place
            .filter(|path| !path.ends_with(".json") && self.standing_by_place(path).is_some())
            .chain(self.invocations().iter().map(|command| command.script))
            .collect();

        scripts.sort_unstable();
        scripts.dedup();
        scripts
    }
}
