//! Imports of a skill's own Python that fail, or that leave the skill.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::base::text::{Span, nearest};
use crate::checks::references::import_from_outside;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::semantic::python::resolve::{Location, Resolution, is_standard_library};
use crate::semantic::python::usage::Import;
use crate::skill::Skill;
use crate::skill::invocations::{Invocation, Runner};
use crate::skill::programs::Standing;
use crate::skill::python::{LoadedFile, packages};

/// An import of something that is not in the skill.
pub struct PackageImport<'s> {
    /// Of the importing file.
    pub path: &'s str,
    pub import: &'s Import,
    pub standing: Standing,
    /// Whether the file has put a folder outside the skill on `sys.path` before it.
    pub looks_outside: bool,
}

/// Returns the imports of packages that the files cannot do without.
pub fn check<'s, 'a>(
    skill: &'s Skill<'a>,
    files: &[LoadedFile<'s, 'a>],
    findings: &mut Vec<Finding>,
) -> Vec<PackageImport<'s>> {
    let layout = LazyCell::new(|| Layout::of(skill, files));
    let mut package_imports = Vec::new();

    for file in files {
        for &(import, ref resolution) in &file.imports {
            let is_standard = import.level == 0 && is_standard_library(import.top_name());
            if is_standard || import.is_optional() {
                continue;
            }

            let site = Site {
                skill,
                file,
                import,
            };
            if site.is_of_package(resolution, &layout) {
                let path = file.module.path();
                package_imports.push(PackageImport {
                    path,
                    import,
                    standing: file.standing,
                    looks_outside: site.looks_outside(),
                });
            } else {
                findings.extend(site.fault(resolution, &layout));
            }
        }
    }
    package_imports
}

/// What holds for all of a skill's Python.
struct Layout<'a> {
    /// The path of a file or folder for each name that could be imported, from the right folder.
    by_name: FxHashMap<&'a str, &'a str>,
    /// Whether the skill installs itself, or sets `PYTHONPATH`.
    sets_search_path: bool,
    /// Whether any file changes `sys.path`.
    has_additions: bool,
}

impl<'a> Layout<'a> {
    fn of(skill: &Skill<'a>, files: &[LoadedFile<'_, 'a>]) -> Self {
        let mut by_name = FxHashMap::default();
        for path in skill.python.paths() {
            by_name.entry(paths::stem(path)).or_insert(path);
            for folder in paths::prefixes(paths::parent(path)) {
                by_name.entry(paths::file_name(folder)).or_insert(folder);
            }
        }

        let sets_search_path = skill.tree.files().any(|(path, file)| {
            let text = file.text().unwrap_or_default();
            match paths::file_name(path) {
                "setup.py" => true,
                "pyproject.toml" => text.contains("[build-system]"),
                _ => paths::has_extension(path, &["md", "sh"]) && text.contains("PYTHONPATH"),
            }
        });

        Self {
            by_name,
            sets_search_path,
            has_additions: files
                .iter()
                .any(|file| file.module.usage().search_path_change.is_some()),
        }
    }
}

struct Site<'f, 's, 'a> {
    skill: &'s Skill<'a>,
    file: &'f LoadedFile<'s, 'a>,
    import: &'s Import,
}

impl<'a> Site<'_, '_, 'a> {
    fn is_of_package(&self, resolution: &Resolution, layout: &Layout<'_>) -> bool {
        let name = self.import.top_name();
        if self.import.level > 0 {
            return false;
        }

        let search_path = &self.file.search_path;
        match resolution {
            Resolution::NotInSkill if packages::is_known(name) => true,
            Resolution::NotInSkill => {
                let may_be_elsewhere = search_path.is_open || search_path.first_outside().is_some();
                let is_own = layout.by_name.contains_key(name) || self.names_skill(name);
                !is_own && (self.looks_outside() || !may_be_elsewhere)
            }
            _ => false,
        }
    }

    fn looks_outside(&self) -> bool {
        let module = self.file.module;
        let follows_change = module
            .usage()
            .search_path_change
            .is_some_and(|offset| offset < self.import.span.start);
        let outside = module.added_search_path().first_outside();

        follows_change
            && outside.is_some_and(|folder| !self.stays_in_enclosing_skill(folder))
            && !packages::is_known(self.import.top_name())
    }

    /// A nested skill is installed together with the skill around it.
    fn stays_in_enclosing_skill(&self, folder: &str) -> bool {
        let to_enclosing = self.skill.tree.place.nested;
        to_enclosing.is_some_and(|steps| paths::steps_outside(folder) <= steps)
    }

    /// `from skills.pdf.scripts import util`, which works only from the author's repository.
    fn names_skill(&self, name: &str) -> bool {
        let Some(folder) = self.skill.tree.place.folder.as_deref() else {
            return name == "skills";
        };
        let second_step = self.import.module.split('.').nth(1);
        name == "skills"
            || name == folder
            || (second_step == Some(folder) && !packages::is_known(name))
    }

    fn fault(&self, resolution: &Resolution, layout: &Layout<'_>) -> Option<Finding> {
        // Python has no package for a file that it is given by its path, unless the file sets one.
        if self.import.level > 0
            && !self
                .file
                .module
                .usage()
                .top_level_names
                .contains("__package__")
            && self.file.is_started_by_command()
            && let Some(command) = self
                .file
                .command
                .filter(|command| command.runner != Runner::PythonModule)
        {
            return Some(self.relative_import_in_script(command));
        }

        // A file with relative imports and no package around it is meant to be copied into one.
        let folder = paths::parent(self.file.module.path());
        let is_in_package = self.skill.tree.has(&paths::child(folder, "__init__.py"));
        if self.import.level > 0 && self.file.command.is_none() && !is_in_package {
            return None;
        }

        match resolution {
            Resolution::Found(chain) => self.missing_member(chain),
            Resolution::MissingSubmodule => self.missing_submodule(),
            Resolution::Outside if self.skill.tree.place.nested.is_some() => None,
            Resolution::Outside => Some(import_from_outside(
                self.skill,
                self.file.module.path(),
                self.import.span,
                &self.import.written(),
            )),
            Resolution::NotInSkill => {
                self.out_of_reach(layout.by_name.get(self.import.top_name())?, layout)
            }
        }
    }

    fn relative_import_in_script(&self, command: &Invocation<'_>) -> Finding {
        let message = format!(
            "{} runs this file by its path, and a relative import such as {} then fails.",
            quoted(command.page),
            quoted(&self.import.written())
        );
        let help = format!(
            "Leave the dots out, or run it with {}.",
            as_module(command.script)
        );
        self.unresolved(self.import.span, message).help(help)
    }

    /// The skill has the module, but not where the documented command makes Python look.
    fn out_of_reach(&self, place: &str, layout: &Layout<'_>) -> Option<Finding> {
        let command = self.file.command?;
        let may_be_added = self.file.search_path.is_open
            || (layout.has_additions && !self.file.is_started_by_command());
        if may_be_added
            || layout.sets_search_path
            || self.file.search_path.first_outside().is_some()
        {
            return None;
        }

        let folder = match self.file.search_path.folders[0].as_str() {
            "" => "the skill's folder".to_owned(),
            folder => quoted(folder),
        };
        let message = format!(
            "Python does not find {}: as {} runs {}, it looks in {folder}.",
            quoted(&self.import.module),
            quoted(command.page),
            quoted(command.script)
        );

        let help = if paths::parent(place).is_empty() {
            format!(
                "Run the script with {}, or put the skill's folder on `sys.path`.",
                as_module(command.script)
            )
        } else {
            format!(
                "Put {} on `sys.path`, or import the module by its whole name.",
                quoted(paths::parent(place))
            )
        };

        // A package of the same name may be installed.
        let finding = self.unresolved(self.import.span, message).help(help);
        let is_sure = paths::parent(place).is_empty()
            || paths::parent(place) == paths::parent(command.script);
        Some(if is_sure {
            finding
        } else {
            finding.severity(Severity::Warning)
        })
    }

    fn missing_submodule(&self) -> Option<Finding> {
        let (search_path, tree) = (&self.file.search_path, self.skill.tree);

        // An installed package wins over a plain folder of its name, and `sys.path` may hold another.
        if self.import.level == 0 {
            let Resolution::Found(top) =
                search_path.resolve(tree, self.file.module.path(), 0, self.import.top_name())
            else {
                return None;
            };
            let may_be_installed =
                top[0].is_plain_folder(tree) && packages::is_known(self.import.top_name());
            if may_be_installed || !self.has_one_search_folder() {
                return None;
            }
        }

        let message = format!(
            "The skill has no module {}.",
            quoted(&self.import.written())
        );
        Some(self.unresolved(self.import.span, message))
    }

    /// With more, which of two modules of one name is found depends on their order.
    fn has_one_search_folder(&self) -> bool {
        let search_path = &self.file.search_path;
        let in_folder = |folder: &&String| {
            paths::steps_outside(folder) > 0
                || Location::of(self.skill.tree, folder, self.import.top_name()).is_some()
        };

        let name = self.import.top_name();
        let may_be_another = packages::is_known(name) || self.names_skill(name);
        let is_how_it_runs = self.file.command.is_some() || !may_be_another;
        is_how_it_runs
            && !search_path.is_open
            && search_path.folders.iter().filter(in_folder).count() == 1
    }

    /// `from util import parse`, where `util.py` has no `parse`.
    fn missing_member(&self, chain: &[Location]) -> Option<Finding> {
        let location = chain.last()?;
        let module = self.skill.python.get(&location.source_file()?)?;
        let usage = module.usage();

        let is_complete = module.file.error.is_none()
            && !usage.has_hidden_names
            && !usage.top_level_names.contains("__getattr__");
        if !is_complete || (self.import.level == 0 && !self.has_one_search_folder()) {
            return None;
        }

        let (name, span) = self.import.members.iter().find(|(name, _)| {
            let is_submodule = matches!(location, Location::Package(folder) if Location::of(self.skill.tree, folder, name).is_some());
            !usage.top_level_names.contains(name) && !is_submodule && !name.starts_with("__")
        })?;

        let message = format!(
            "{} does not define {}.",
            quoted(module.path()),
            quoted(name)
        );
        let candidates = usage.top_level_names.iter().map(|own| own.as_str());
        Some(
            self.unresolved(*span, message)
                .suggest(nearest(name, candidates)),
        )
    }

    fn unresolved(&self, span: Span, message: String) -> Finding {
        let finding = Finding::new(
            Rule::UnresolvedImport,
            self.file.module.path(),
            span,
            message,
        );

        if self.file.standing == Standing::Certain && self.import.runs_on_load() {
            finding
        } else {
            finding.severity(Severity::Warning)
        }
    }
}

fn as_module(script: &str) -> String {
    let dotted = script.trim_end_matches(".py").replace('/', ".");
    quoted(&format!("python -m {dotted}"))
}
