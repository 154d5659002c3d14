//! Which Python packages a skill declares, or at least names to its reader.

use ruff_python_ast::script::ScriptTag;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, InterpolatedStringElement};
use rustc_hash::FxHashSet;

use super::packages::{self, normalize};
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::python::PythonFile;
use crate::parse::python::syntax::string_literal;
use crate::parse::shell::Dialect;
use crate::skill::Skill;

/// On a line with one of these, even a word such as "requests" means a package.
const CUES: [&str; 10] = [
    "install",
    "pip ",
    "require",
    "dependenc",
    "package",
    "librar",
    "module",
    "--with",
    "依赖",
    "安装",
];

/// The packages to install follow one of these.
const INSTALL_COMMANDS: [&str; 6] = [
    "pip install",
    "pip3 install",
    "conda install",
    "uv add",
    "poetry add",
    "uv run --with",
];

#[rustfmt::skip]
const DECLARATION_FILES: [&str; 8] = [
    "pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml", "environment.yaml", "uv.lock",
    "poetry.lock",
];

/// All names are normalised.
#[derive(Default)]
pub struct Mentions {
    /// The only words that are kept: those that could account for one of the modules in question.
    sought: FxHashSet<String>,
    words: FxHashSet<String>,
    /// The words of the files and lines that are about packages.
    declared: FxHashSet<String>,
    /// What a requirements file or an install command lists.
    installed: FxHashSet<String>,
}

impl Mentions {
    /// Looks for the packages that have or bring the imported `modules`, and can answer only about those.
    ///
    /// It reads the likeliest sources first, and stops as soon as `is_enough` holds.
    pub fn gather(
        skill: &Skill<'_>,
        scripts: &[&PythonFile<'_>],
        modules: &[&str],
        is_enough: impl Fn(&Self) -> bool,
    ) -> Self {
        let mut mentions = Self::default();
        for module in modules {
            mentions.sought.extend(provider_names(module));
            let bringers = packages::bringers(module).map(|package| package.name.to_owned());
            mentions.sought.extend(bringers);
        }

        let texts = || {
            skill
                .tree
                .files()
                .filter_map(|(path, file)| Some((path, file.text()?)))
        };

        for (path, text) in texts().filter(|(path, _)| is_declaration_file(path)) {
            mentions.add_declarations(text, path.ends_with(".txt"));
        }
        for tag in scripts
            .iter()
            .filter_map(|script| ScriptTag::parse(script.text.as_bytes()))
        {
            mentions.add_declarations(tag.metadata(), false);
        }
        if let Some(file) = &skill.file
            && !is_enough(&mentions)
        {
            mentions.add_prose(file.text);
        }
        if is_enough(&mentions) {
            return mentions;
        }

        for (path, text) in texts() {
            if paths::is_markdown(path) || is_manifest(path) {
                mentions.add_prose(text);
            } else if Dialect::of(path, text).is_some() || paths::file_name(path) == "Dockerfile" {
                text.lines()
                    .for_each(|line| mentions.add_if_about_packages(line));
            }
        }
        for script in scripts {
            mentions.add_remarks(script);
        }
        mentions
    }

    /// Whether the skill names a package that has the module.
    pub fn has_provider_of(&self, module: &str) -> bool {
        provider_names(module)
            .iter()
            .any(|name| self.words.contains(name))
    }

    /// Whether it names the package as one to have, and not only in passing.
    pub fn declares(&self, package: &str) -> bool {
        self.declared.contains(&normalize(package))
    }

    /// Nothing is known of what such a package brings, or of what its modules are called.
    pub fn installs_unknown_package(&self) -> bool {
        self.installed.iter().any(|name| !packages::is_known(name))
    }

    /// `is_plain` says that each line is a requirement. Otherwise they stand in quotes.
    fn add_declarations(&mut self, text: &str, is_plain: bool) {
        self.add_words(text, true);

        let mut is_in_list = false;
        for line in text.lines().map(str::trim) {
            if is_plain {
                self.add_installed(line);
                continue;
            }

            is_in_list |= line.contains("dependencies") || line.contains("install_requires");
            if is_in_list {
                line.split(['"', '\''])
                    .skip(1)
                    .step_by(2)
                    .for_each(|quoted| self.add_installed(quoted));
                is_in_list = !line.ends_with(']');
            }
        }
    }

    /// `requirement` is such as `pandas[excel]>=2`.
    fn add_installed(&mut self, requirement: &str) {
        let name = requirement
            .split(|one| !is_name_character(one))
            .next()
            .unwrap_or_default();
        let is_file = name.ends_with(".txt") || requirement[name.len()..].starts_with(['/', ':']);

        if name.starts_with(|first: char| first.is_ascii_alphabetic()) && !is_file {
            self.installed.insert(normalize(name));
        }
    }

    fn add_prose(&mut self, text: &str) {
        // A heading such as "Requirements" covers the list below it.
        let mut is_under_cue = false;

        for line in text.lines() {
            let is_cued = has_cue(line);
            let is_item = line.trim_start().starts_with(['-', '*', '|']) || line.trim().is_empty();
            is_under_cue = is_cued || (is_under_cue && is_item);

            self.add_words(line, is_under_cue);
            if is_cued {
                self.add_install_command(line);
            }
        }
    }

    fn add_if_about_packages(&mut self, text: &str) {
        if has_cue(text) {
            self.add_words(text, true);
            text.lines().for_each(|line| self.add_install_command(line));
        }
    }

    fn add_install_command(&mut self, line: &str) {
        let Some((_, rest)) = INSTALL_COMMANDS
            .iter()
            .find_map(|command| line.split_once(command))
        else {
            return;
        };

        let command = rest
            .split(['`', '#', '&', '|', ';', ')'])
            .next()
            .unwrap_or_default();
        for word in command.split_whitespace() {
            self.add_installed(word.trim_matches(['"', '\'']));
        }
    }

    /// A script's comments and strings: "Requires numpy", or "Run pip install numpy".
    fn add_remarks(&mut self, script: &PythonFile<'_>) {
        for comment in &script.comments {
            self.add_if_about_packages(&script.text[comment.range()]);
        }
        Strings(self).visit_body(&script.body);
    }

    fn add_words(&mut self, text: &str, is_about_packages: bool) {
        let mut normalized = String::new();

        for written in text.split(|one| !is_name_character(one)) {
            let word = written.trim_end_matches(['.', '-']);

            // `pandas.DataFrame` names pandas. `config.yaml` does not name yaml, nor does "YAML".
            let first_part = word.split_once(['.']).map(|(first, _)| first);
            for name in [word].into_iter().chain(first_part) {
                if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
                    continue;
                }
                normalized.clear();
                normalized.extend(packages::normalized_characters(name));
                if !self.sought.contains(&normalized) {
                    continue;
                }

                let is_spelled_as_package =
                    is_about_packages && !name.chars().all(char::is_uppercase);
                if is_spelled_as_package
                    || !packages::is_common_word(name)
                    || is_code(text, written)
                {
                    self.words.insert(normalized.clone());
                }
                if is_spelled_as_package {
                    self.declared.insert(normalized.clone());
                }
            }
        }
    }
}

/// What a package with this module is, or may well be, called.
fn provider_names(module: &str) -> Vec<String> {
    let name = normalize(module);
    let mut names = vec![
        format!("py{name}"),
        format!("python-{name}"),
        format!("python3-{name}"),
        format!("{name}-py"),
        format!("{name}-python"),
        name,
    ];
    names.extend(packages::providers(module).map(|package| package.name.to_owned()));
    names
}

/// Whether `word`, which is a slice of `text`, is a code span of its own or is being imported.
fn is_code(text: &str, word: &str) -> bool {
    let span = Span::of_slice(text, word);
    let (before, after) = (&text[..span.start], &text[span.end..]);

    (before.ends_with('`') && after.starts_with('`'))
        || before.ends_with("import ")
        || after.starts_with(" import ")
}

struct Strings<'m>(&'m mut Mentions);

impl Visitor<'_> for Strings<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        if let Some(text) = string_literal(expr) {
            self.0.add_if_about_packages(text);
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_interpolated_string_element(&mut self, element: &InterpolatedStringElement) {
        if let Some(literal) = element.as_literal() {
            self.0.add_if_about_packages(&literal.value);
        }
    }
}

fn is_declaration_file(path: &str) -> bool {
    let is_requirements =
        path.contains("requirements") && paths::has_extension(path, &["txt", "in"]);
    is_requirements || DECLARATION_FILES.contains(&paths::file_name(path))
}

/// Some publishers list a skill's needs in a file of their own design.
fn is_manifest(path: &str) -> bool {
    !path.contains('/') && paths::has_extension(path, &["yaml", "yml", "toml", "json", "txt"])
}

fn has_cue(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    CUES.iter().any(|cue| text.contains(cue))
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.')
}
