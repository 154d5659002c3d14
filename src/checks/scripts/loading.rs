//! Whether scripts can start: syntax, imports, shebangs and the executable bit.

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::base::text::{BOM, Span};
use crate::checks::references::targets::nearest_sibling;
use crate::findings::rules::Rule;
use crate::findings::{Edit, Finding, Fix, Severity, quoted};
use crate::parse::script::tokens::{Token, tokens};
use crate::parse::script::{Grammar, Script, is_declaration_file};
use crate::semantic::modules::{Form, Import, Purpose, Resolution, runtime_imports};
use crate::semantic::scope::Meaning;
use crate::skill::references::Origin;
use crate::skill::scripts::{SCRIPTS, is_test};
use crate::skill::{Skill, extension};

/// Checks the scripts that someone would start, and all that those load. Templates and samples elsewhere need not run.
pub fn loading(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let modules = skill.modules();
    let is_extension = extension::is_extension(skill.tree);
    let is_entry = |path: &&str| {
        paths::parent(path) == if is_extension { "" } else { SCRIPTS }
            && !is_test(path)
            && !path.ends_with('x')
            && !paths::stem(path).ends_with(".template")
    };
    let run = skill
        .pages
        .iter()
        .flat_map(|page| &page.references)
        .filter(|reference| reference.origin.is_run())
        .filter_map(|reference| reference.found());
    let mut seen = FxHashSet::default();
    let entries = modules.paths().filter(is_entry).chain(run).filter(|path| {
        !path.ends_with(".json")
            && !is_declaration_file(path)
            && !paths::file_name(path).starts_with('.')
            && seen.insert(*path)
    });
    let in_worker: FxHashSet<&str> = skill
        .tool_modules()
        .iter()
        .map(|script| script.path.as_str())
        .collect();
    let tools = skill.tools.iter().map(|tool| tool.script);
    for script in modules.loaded_from(entries.filter_map(|path| modules.get(path)).chain(tools)) {
        let is_in_worker = in_worker.contains(script.path.as_str());
        if is_in_worker
            || !script.is_valid_elsewhere
                && !script.path.ends_with(".json")
                && !is_preprocessed(script)
        {
            out.extend(syntax_errors(script));
        }
        for import in runtime_imports(script) {
            out.extend(import_faults(
                skill,
                script,
                &import,
                is_in_worker,
                is_extension,
            ));
        }
    }
}

/// Whether the first error is at a blank to fill in, or at a directive such as ExtendScript's `#target`.
fn is_preprocessed(script: &Script) -> bool {
    let Some(at) = script
        .errors
        .first()
        .filter(|error| !error.past_limit)
        .map(|error| error.span.start)
    else {
        return false;
    };
    let line = script.text[script.text[..at].rfind('\n').map_or(0, |end| end + 1)..]
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start();

    // A blank inside a string or a comment causes no error.
    let tokens = tokens(line);
    let find = |signs: [char; 2]| {
        tokens
            .windows(2)
            .rposition(|pair| pair == signs.map(Token::Sign))
    };
    let has_blank = |open, close| {
        find(open)
            .zip(find(close))
            .is_some_and(|(open, close)| open < close)
    };

    ["#target", "#include", "#script"]
        .iter()
        .any(|directive| line.starts_with(directive))
        || has_blank(['{', '{'], ['}', '}'])
        || has_blank(['<', '%'], ['%', '>'])
        || has_blank(['{', '%'], ['%', '}'])
}

pub fn syntax_errors(script: &Script) -> impl Iterator<Item = Finding> {
    script
        .errors
        .iter()
        .map(|error| match error.message.trim_end_matches('.') {
            message if error.past_limit => Finding::new(
                Rule::LimitExceeded,
                &script.path,
                error.span,
                format!("The script was not checked: {message}."),
            ),
            message => Finding::new(
                Rule::SyntaxError,
                &script.path,
                error.span,
                format!("Syntax error: {message}."),
            ),
        })
}

fn import_faults<'a>(
    skill: &Skill<'a>,
    script: &Script,
    import: &Import,
    is_in_worker: bool,
    is_extension: bool,
) -> Vec<Finding> {
    let specifier = quoted(&import.specifier);
    let finding = |rule, span, message: String| Finding::new(rule, &script.path, span, message);
    let path = paths::join(paths::parent(&script.path), &import.specifier);
    let is_optional = import.context.is_caught || import.context.is_guarded;
    match skill
        .modules()
        .resolve(&script.path, &import.specifier, Purpose::Running)
    {
        Resolution::Missing if is_optional || !is_in_worker && is_build_output(skill, &path) => {
            Vec::new()
        }
        Resolution::Missing => {
            let near = [
                String::new(),
                format!(".{}", paths::extension(&script.path)),
            ]
            .iter()
            .find_map(|extension| nearest_sibling(skill.tree, &format!("{path}{extension}")));
            let missing = finding(
                Rule::UnresolvedImport,
                import.span,
                format!("The import {specifier} names no file of the skill."),
            )
            .help("Add the file, or correct the path.");
            let missing = missing.suggest(
                near.map(|near| {
                    format!("./{}", paths::relative(paths::parent(&script.path), &near))
                })
                .as_deref(),
            );
            vec![if import.form == Form::Dynamic && !is_in_worker {
                missing.severity(Severity::Warning)
            } else {
                missing
            }]
        }
        // An extension skill is compiled with the extension, whose own modules it may use.
        Resolution::Outside
            if !is_in_worker
                && !is_extension
                && !is_optional
                && paths::steps_outside(&path) > skill.tree.place.nested.unwrap_or(0) =>
        {
            vec![
                finding(
                    Rule::PathOutsideSkill,
                    import.span,
                    format!(
                        "The import {specifier} lies outside the skill, and installers copy only the skill's folder."
                    ),
                )
                .help("Copy the module into the skill."),
            ]
        }
        Resolution::File(path) => {
            // What a CommonJS module exports is only known when it runs.
            let is_module = |target: &&'a Script| {
                target.is_parsed
                    && (is_in_worker
                        || target.has_module_syntax() && Grammar::of(path) != Some(Grammar::Json))
            };
            let Some(target) = skill.modules().get(path).filter(is_module) else {
                return Vec::new();
            };
            if target.is_json() && import.has_attributes {
                let keys = import.names.iter().filter(|(name, _)| name != "default");
                return keys
                    .map(|(name, span)| {
                        key_of_json_module(Rule::UnresolvedImport, script, *span, Some(name))
                    })
                    .collect();
            }

            let lacks = |name: &str, meaning| {
                skill
                    .program
                    .export(target, name, meaning)
                    .is_ok_and(|symbol| symbol.is_empty())
            };
            let is_listed = |name: &str| {
                skill
                    .program
                    .scope(skill.program.module_scope(target))
                    .exports
                    .contains_key(name)
            };
            let absent = import.names.iter().filter(|(name, _)| {
                lacks(name, Meaning::Runtime)
                    && !(script.is_typescript() && (is_listed(name) || !lacks(name, Meaning::Type)))
            });
            let report = |(name, span): &(swc_atoms::Atom, Span)| {
                let message = format!("{specifier} does not export {}.", quoted(name));
                let absent = finding(Rule::UnresolvedImport, *span, message);
                match skill.program.clash(target, name) {
                    Some(help) => absent.help(help),
                    None => absent.suggest(crate::base::text::nearest(
                        name,
                        skill.program.exported_values(target),
                    )),
                }
            };
            absent.map(report).collect()
        }
        Resolution::Foreign | Resolution::Outside => Vec::new(),
    }
}

/// Bundlers make each key of a JSON file an export, but not if the import asks for the standard's JSON module.
pub fn key_of_json_module(rule: Rule, script: &Script, span: Span, key: Option<&str>) -> Finding {
    let lacking = key.map_or("its keys".to_owned(), quoted);
    let message = format!(
        "A file imported with `type: 'json'` has only a default export, and does not export {lacking}."
    );
    Finding::new(rule, &script.path, span, message)
        .help("Write `import data from …`, and read the key from `data`.")
}

fn is_build_output(skill: &Skill<'_>, path: &str) -> bool {
    path.split('/')
        .any(|step| matches!(step, "dist" | "build" | "generated"))
        || skill.exclusions().by_name(path, false).is_some()
}

pub fn launching(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let mut launched = FxHashSet::default();
    for page in &skill.pages {
        for reference in page
            .references
            .iter()
            .filter(|reference| reference.origin == Origin::Executable)
        {
            let Some((path, file)) = reference
                .found()
                .and_then(|path| Some((path, skill.tree.file(path)?)))
            else {
                continue;
            };
            let has_shebang = file
                .text()
                .map(|text| text.trim_start_matches(BOM).starts_with("#!"));
            let is_script =
                has_shebang == Some(true) || matches!(paths::extension(path), "sh" | "py");
            if !is_script || !launched.insert(path) {
                continue;
            }
            if paths::extension(path) == "py" && has_shebang == Some(false) {
                let message = format!(
                    "{} is run directly, but it has no `#!` line, so the shell reads it as its own.",
                    quoted(&reference.written)
                );
                let help = "Start it with `#!/usr/bin/env python3`, or name its interpreter in the command.";
                out.push(
                    Finding::new(
                        Rule::ScriptNotExecutable,
                        page.path,
                        reference.span,
                        message,
                    )
                    .help(help),
                );
            } else if file.executable == Some(false)
                && !skill.pages.iter().any(|page| page.text.contains("chmod "))
            {
                let message = format!(
                    "{} is run directly, but it is not executable.",
                    quoted(&reference.written)
                );
                let help = format!(
                    "Run `chmod +x` on {} and commit the mode, or name its interpreter in the command.",
                    quoted(path)
                );
                out.push(
                    Finding::new(
                        Rule::ScriptNotExecutable,
                        page.path,
                        reference.span,
                        message,
                    )
                    .help(help),
                );
            }
        }
    }
    for (path, file) in skill
        .tree
        .files()
        .filter(|(path, _)| path.starts_with("scripts/") || launched.contains(path))
    {
        out.extend(
            file.text()
                .and_then(|text| broken_shebang(path, text, launched.contains(path))),
        );
    }
}

fn broken_shebang(path: &str, text: &str, is_launched: bool) -> Option<Finding> {
    if text
        .strip_prefix(BOM)
        .is_some_and(|rest| rest.starts_with("#!"))
    {
        let span = Span::at(0, BOM.len_utf8());
        let finding = Finding::new(
            Rule::ByteOrderMark,
            path,
            span,
            "A byte order mark stands before the `#!`, so the system does not see that line.",
        );
        return Some(
            finding
                .help("Save it as UTF-8 without a BOM.")
                .fix(Fix::safe("Remove the byte order mark", span, "")),
        );
    }
    let line = text
        .starts_with("#!")
        .then(|| text.split_once('\n'))??
        .0
        .strip_suffix('\r')?;
    // A shell trips over every carriage return; other interpreters only need the first line mended.
    let is_shell =
        line.trim_end().ends_with("sh") && !line.contains("pwsh") || line.contains("sh -");
    let returns = text
        .match_indices("\r\n")
        .take(if is_shell { usize::MAX } else { 1 });
    let fix = Fix {
        safe: !is_shell,
        title: "End the lines with LF".to_owned(),
        edits: returns
            .map(|(at, _)| Edit {
                span: Span::at(at, 1),
                text: String::new(),
            })
            .collect(),
    };
    let finding = Finding::new(
        Rule::CrlfShebang,
        path,
        Span::at(0, line.len()),
        "The `#!` line ends in CRLF, so Linux and macOS look for an interpreter whose name ends in a carriage return.",
    );
    let finding = finding
        .help("Save the script with LF line ends, and keep them with `eol=lf` in `.gitattributes`.")
        .fix(fix);
    Some(if is_launched {
        finding.severity(Severity::Error)
    } else {
        finding
    })
}
