//! Imports of a file or a name that is not there, and imports that leave the skill.

use super::loading::Runtime;
use crate::base::paths;
use crate::base::text::{self, Span};
use crate::checks::references::{import_from_outside, nearest_sibling};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::{Grammar, Script};
use crate::semantic::modules::{Import, ImportKind, Resolution, ResolutionMode};
use crate::semantic::program::Program;
use crate::semantic::scope::SymbolSpace;
use crate::skill::Skill;

pub fn check(
    skill: &Skill<'_>,
    script: &Script,
    import: &Import,
    runtime: Runtime,
    findings: &mut Vec<Finding>,
) {
    let site = ImportSite {
        skill,
        script,
        import,
        runtime,
    };

    match skill
        .modules()
        .resolve(&script.path, &import.specifier, ResolutionMode::Runtime)
    {
        Resolution::Missing => site.missing_module(findings),
        Resolution::Outside => site.path_outside_skill(findings),
        Resolution::File(path) => site.missing_exports(path, findings),
        // For a Worker, `unavailable-import` reports these.
        Resolution::Package(_) | Resolution::Failed(_) | Resolution::External => {}
    }
}

/// One import, with the script that has it.
struct ImportSite<'s, 'a> {
    skill: &'s Skill<'a>,
    script: &'s Script,
    import: &'s Import,
    runtime: Runtime,
}

impl<'a> ImportSite<'_, 'a> {
    fn missing_module(&self, findings: &mut Vec<Finding>) {
        let is_in_worker = self.runtime == Runtime::Worker;
        if self.is_optional() || (!is_in_worker && self.names_build_output()) {
            return;
        }

        let specifier = quoted(&self.import.specifier);
        let message = format!("The import {specifier} names no file of the skill.");
        let mut finding = self
            .finding(Rule::UnresolvedImport, self.import.span, message)
            .help("Add the file, or correct the path.")
            .suggest(self.nearest_specifier().as_deref());

        if self.import.form == ImportKind::Dynamic && !is_in_worker {
            finding = finding.severity(Severity::Warning);
        }
        findings.push(finding);
    }

    /// Whether the file may be one that the user builds after installing the skill.
    fn names_build_output(&self) -> bool {
        let path = self.imported_path();
        let is_in_build_folder = path
            .split('/')
            .any(|step| matches!(step, "dist" | "build" | "generated"));

        is_in_build_folder || self.skill.exclusions().by_name(&path, false).is_some()
    }

    /// The specifier of a file with a similar name. The import may have left out the extension.
    fn nearest_specifier(&self) -> Option<String> {
        let tree = self.skill.tree;
        let path = self.imported_path();
        let with_extension = format!("{path}.{}", paths::extension(&self.script.path));

        let nearest =
            nearest_sibling(tree, &path).or_else(|| nearest_sibling(tree, &with_extension))?;
        let relative = paths::relative(paths::parent(&self.script.path), &nearest);
        Some(format!("./{relative}"))
    }

    fn path_outside_skill(&self, findings: &mut Vec<Finding>) {
        // For a Worker, `unavailable-import` reports it. An extension skill is compiled with the
        // extension, whose own modules it may use.
        if self.runtime != Runtime::Unknown || self.is_optional() {
            return;
        }

        // A nested skill is installed together with the skill around it.
        let steps_allowed = self.skill.tree.place.nested.unwrap_or(0);
        if paths::steps_outside(&self.imported_path()) <= steps_allowed {
            return;
        }

        findings.push(import_from_outside(
            self.skill,
            &self.script.path,
            self.import.span,
            &self.import.specifier,
        ));
    }

    /// Reports each imported name that the module at `path` does not export.
    fn missing_exports(&self, path: &str, findings: &mut Vec<Finding>) {
        let Some(module) = self.skill.modules().get(path) else {
            return;
        };
        if !self.knows_exports_of(module) {
            return;
        }

        let is_json_module = module.is_json() && self.import.has_attributes;
        for (name, span) in &self.import.names {
            if is_json_module {
                if name != "default" {
                    let rule = Rule::UnresolvedImport;
                    findings.push(key_of_json_module(rule, self.script, *span, Some(name)));
                }
            } else if !self.can_import(module, name) {
                findings.push(self.missing_export(module, name, *span));
            }
        }
    }

    /// Outside a Worker, a file may be loaded as CommonJS, whose exports are known only when it runs.
    fn knows_exports_of(&self, module: &Script) -> bool {
        if !module.is_parsed {
            return false;
        }
        if self.runtime == Runtime::Worker {
            return true;
        }
        module.has_module_syntax() && Grammar::of(&module.path) != Some(Grammar::Json)
    }

    fn can_import(&self, module: &'a Script, name: &str) -> bool {
        let program = &*self.skill.program;
        if may_export(program, module, name, SymbolSpace::Runtime) {
            return true;
        }
        if !self.script.is_typescript() {
            return false;
        }

        // TypeScript drops the import of a type.
        let scope = program.scope(program.module_scope(module));
        scope.exports.contains_key(name) || may_export(program, module, name, SymbolSpace::Type)
    }

    fn missing_export(&self, module: &'a Script, name: &str, span: Span) -> Finding {
        let program = &self.skill.program;
        let specifier = quoted(&self.import.specifier);
        let message = format!("{specifier} does not export {}.", quoted(name));
        let finding = self.finding(Rule::UnresolvedImport, span, message);

        match program.clash(module, name) {
            Some(explanation) => finding.help(explanation),
            None => finding.suggest(text::nearest(name, program.exported_values(module))),
        }
    }

    /// Whether the script goes on without the module.
    fn is_optional(&self) -> bool {
        self.import.context.is_caught || self.import.context.is_guarded
    }

    /// The specifier as a path from the skill's folder.
    fn imported_path(&self) -> String {
        paths::join(paths::parent(&self.script.path), &self.import.specifier)
    }

    fn finding(&self, rule: Rule, span: Span, message: String) -> Finding {
        Finding::new(rule, &self.script.path, span, message)
    }
}

/// False only if the module surely has no such export.
fn may_export<'a>(
    program: &Program<'a>,
    module: &'a Script,
    name: &str,
    meaning: SymbolSpace,
) -> bool {
    match program.export(module, name, meaning) {
        Ok(symbol) => !symbol.is_empty(),
        Err(_) => true,
    }
}

/// The finding for a use of a key of a JSON file as if it were an export.
///
/// Bundlers allow that, but not if the import has `with { type: 'json' }`.
pub fn key_of_json_module(rule: Rule, script: &Script, span: Span, key: Option<&str>) -> Finding {
    let missing = match key {
        Some(key) => quoted(key),
        None => "its keys".to_owned(),
    };
    let message = format!(
        "A file imported with `type: 'json'` has only a default export, and does not export {missing}."
    );

    Finding::new(rule, &script.path, span, message)
        .help("Write `import data from …`, and read the key from `data`.")
}
