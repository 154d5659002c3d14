//! JSON, YAML and TOML files that a script loads, and that do not parse.
//!
//! A file that nothing loads may be a template or a sample of bad input, so it is not checked.

mod javascript;
mod python;

use rustc_hash::FxHashSet;

use super::Check;
use crate::base::paths;
use crate::base::text::{self, BOM, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::data::Format;
use crate::parse::shell::ShellScript;
use crate::semantic::python::Module;
use crate::skill::Skill;
use crate::skill::programs::paths_of_shell_word;

pub const CHECKS: &[Check] = &[loaded_by_javascript];

/// Parts of the names of encodings other than plain UTF-8.
const OTHER_ENCODINGS: [&str; 7] = ["-sig", "_sig", "utf-16", "utf16", "latin", "cp125", "gbk"];

/// A file that a script hands to a parser.
struct Load<'s> {
    script: &'s str,
    /// It need not exist.
    path: String,
    format: Format,
    /// Whether the script names another way to read a file than as UTF-8, and so may well cope with one.
    may_decode: bool,
}

/// `text` is a string of a script.
fn names_other_encoding(text: &str) -> bool {
    const LONGEST_NAME: usize = 16;

    let name = text.to_lowercase();
    name.len() <= LONGEST_NAME && OTHER_ENCODINGS.iter().any(|part| name.contains(part))
}

pub fn loaded_by_python(skill: &Skill<'_>, modules: &[&Module<'_>], findings: &mut Vec<Finding>) {
    if has_data_files(skill) {
        let loads = modules
            .iter()
            .flat_map(|module| python::loads(&module.file));
        invalid_data_file(skill, loads, findings);
    }
}

fn loaded_by_javascript(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if !has_data_files(skill) {
        return;
    }

    // A look at the text spares most scripts a walk.
    let modules = skill.modules();
    let may_load = |path: &&str| {
        !path.ends_with(".json")
            && skill
                .tree
                .text(path)
                .is_some_and(|text| text.contains("readFile"))
    };
    let scripts = modules
        .paths()
        .filter(may_load)
        .filter(|path| skill.standing_by_place(path).is_some())
        .filter_map(|path| modules.get(path));
    invalid_data_file(skill, scripts.flat_map(javascript::loads), findings);
}

/// The last word of `jq` or `yq` is the file that it reads.
pub fn loaded_by_shell(
    skill: &Skill<'_>,
    scripts: &[(&str, ShellScript)],
    findings: &mut Vec<Finding>,
) {
    let mut loads = Vec::new();

    for &(script, ref parsed) in scripts {
        for command in &parsed.commands {
            let (format, file) = match command.words.as_slice() {
                [program, _, .., file] if program == "jq" && file.contains(".json") => {
                    (Format::Json, file)
                }
                [program, _, .., file] if program == "yq" && file.contains(".y") => {
                    (Format::Yaml, file)
                }
                _ => continue,
            };
            let paths = paths_of_shell_word(file, script).into_iter();
            loads.extend(paths.map(|path| Load {
                script,
                path,
                format,
                may_decode: false,
            }));
        }
    }

    // jq reads any number of values from one file.
    loads.retain(|load| load.format != Format::Json || !has_several_values(skill, &load.path));
    invalid_data_file(skill, loads, findings);
}

fn has_several_values(skill: &Skill<'_>, path: &str) -> bool {
    let error = skill
        .tree
        .text(path)
        .and_then(|text| Format::Json.error_in(text));
    error.is_some_and(|error| error.message.contains("trailing characters"))
}

fn has_data_files(skill: &Skill<'_>) -> bool {
    skill.tree.files().any(|(path, _)| is_data_file(path))
}

fn is_data_file(path: &str) -> bool {
    paths::has_extension(path, &["json", "yaml", "yml", "toml"])
}

fn invalid_data_file<'s>(
    skill: &Skill<'_>,
    loads: impl IntoIterator<Item = Load<'s>>,
    findings: &mut Vec<Finding>,
) {
    let mut seen = FxHashSet::default();

    for load in loads {
        let Load {
            script,
            path,
            format,
            ..
        } = &load;
        if is_data_file(path)
            && seen.insert((path.clone(), *format))
            && let Some((span, cause)) = fault(skill, &load)
        {
            let message = format!("{} loads this file, which is {cause}.", quoted(script));
            findings.push(Finding::new(Rule::InvalidDataFile, path, span, message));
        }
    }
}

/// Where the file goes wrong for its script, and how.
fn fault(skill: &Skill<'_>, load: &Load<'_>) -> Option<(Option<Span>, String)> {
    let &Load {
        script,
        format,
        may_decode,
        ..
    } = load;
    let file = skill.tree.file(&load.path)?;
    let is_python = skill.python.get(script).is_some();

    let Some(whole) = file.utf8() else {
        if file.bytes().is_none() || may_decode {
            return None;
        }
        return Some((None, "not saved as UTF-8".to_owned()));
    };
    if whole.starts_with(BOM) && format == Format::Json && !may_decode && !script.ends_with(".sh") {
        return Some((
            Some(Span::at(0, 0)),
            "JSON after a byte order mark".to_owned(),
        ));
    }

    // An empty file is a place for the script's own state.
    let content = text::without_bom(whole);
    let error = format
        .error_in(content)
        .filter(|_| !content.trim().is_empty())?;
    if format == Format::Json && is_python && is_at_python_number(content, error.span.start) {
        return None;
    }

    let span = error.span.shifted(text::bom_length(whole));
    Some((Some(span), error.message.trim_end_matches('.').to_owned()))
}

/// Python's `json` reads `NaN` and `Infinity`.
fn is_at_python_number(text: &str, offset: usize) -> bool {
    let rest = text[offset..].trim_start_matches('-');
    rest.starts_with("NaN") || rest.starts_with("Infinity")
}
