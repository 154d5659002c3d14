//! `metadata.openclaw`. OpenClaw hides a skill whose requirements there are not met.

use std::slice;

use super::Checker;
use crate::base::text::Span;
use crate::findings::quoted;
use crate::hosts::{Host, Outcome};
use crate::parse::yaml;
use crate::parse::yaml::Node;

const SYSTEMS: [&str; 3] = ["darwin", "linux", "win32"];

impl Checker<'_, '_> {
    pub(super) fn openclaw_metadata(&mut self) {
        let Some(openclaw) = yaml::find(self.file.header.metadata(), "openclaw") else {
            return;
        };

        if let Some(systems) = openclaw.value.get("os") {
            self.openclaw_systems(systems);
        }
        if let Some(requirements) = openclaw.value.get("requires") {
            self.openclaw_requirements(requirements);
        }
    }

    /// `os` is one name or a list of names.
    fn openclaw_systems(&mut self, systems: &Node) {
        let systems = if systems.is_list() {
            systems.items()
        } else {
            slice::from_ref(systems)
        };

        for system in systems {
            if let Some(name) = system.text()
                && !SYSTEMS.contains(&name)
            {
                let name = quoted(name);
                let message =
                    format!("{name} is no system that OpenClaw knows, so it is never met.");
                let help = "Write `darwin`, `linux` or `win32`.";
                self.report_for_openclaw(system.span, message, help);
            }
        }
    }

    fn openclaw_requirements(&mut self, requirements: &Node) {
        for requirement in requirements.pairs() {
            if requirement.value.is_map() {
                let message = format!("{} must be a list, not a map.", quoted(&requirement.key));
                self.report_for_openclaw(requirement.value.span, message, "List the names.");
            }
        }
    }

    fn report_for_openclaw(&mut self, span: Span, message: String, help: &str) {
        let targets = &self.skill.targets;
        let verdict = targets.judge(|host| (host == Host::openclaw()).then_some(Outcome::Misread));
        self.findings
            .push(self.finding(span, message).help(help).verdict(verdict));
    }
}
