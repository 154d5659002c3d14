//! What an extension skill hands the extension, worked out without running it.

use std::rc::Rc;

use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::constants::Constants;
use crate::infer::constants::value::{Constant, Value};
use crate::infer::site::Site;
use crate::parse::script::Script;
use crate::semantic::program::Program;
use crate::semantic::scope::Meaning;
use crate::skill::extension::{INDEX, META, PROMPT, TOOLS};
use crate::tree::{File, SkillTree};

pub type Result<T> = std::result::Result<T, Box<Finding>>;

pub struct Definition<'a> {
    pub meta: Constant<'a>,
    pub prompt: String,
    pub tools: Option<Result<Constant<'a>>>,
    /// A warning for each thing that an Agent Skill has no place for.
    pub left_out: Vec<Finding>,
}

impl<'a> Definition<'a> {
    /// `index.ts` decides. What it does not give comes from `meta.ts`, `prompt.md` and `tools.ts`.
    pub fn read(program: &Rc<Program<'a>>, source: &SkillTree) -> Result<Self> {
        let scripts: Vec<&Script> = [INDEX, META, TOOLS]
            .into_iter()
            .filter_map(|path| program.modules.get(path))
            .collect();
        if let Some(site) = first_change(&program.modules.loaded_from(scripts.iter().copied())) {
            let message = format!(
                "{} may change the skill's prompt or meta after it is declared.",
                site.quoted()
            );
            let finding = site
                .finding(Rule::DynamicValue, message)
                .help("Give each value whole in its declaration.");
            return Err(Box::new(finding));
        }

        let mut constants = Constants::new(program.clone());
        let index = if source.has(INDEX) {
            Some(read_index(&mut constants)?)
        } else {
            None
        };
        let member = |key: &str| Some(index.as_ref()?.entry(key)?.1.clone());

        let meta = match member("meta") {
            Some(meta) => meta.known()?,
            None => default_export(&mut constants, META)
                .ok_or_else(|| no_export(Rule::InvalidExtensionMeta, META))??,
        };
        let prompt = match member("prompt") {
            Some(prompt) => prompt_text(prompt)?,
            None => prompt_file(source)?,
        };
        let tools = member("tools")
            .map(|tools| Ok(tools.known()?))
            .or_else(|| default_export(&mut constants, TOOLS))
            .or_else(|| meta.entry("tools").map(|(_, tools)| Ok(tools.clone())));

        let mut left_out = index.as_ref().map(other_members).unwrap_or_default();
        for script in scripts {
            left_out.extend(unused_exports(&constants, script));
        }
        Ok(Self {
            meta,
            prompt,
            tools,
            left_out,
        })
    }
}

/// The first assignment that may run as the skill loads, such as `prompt += rules`.
fn first_change<'a>(scripts: &[&'a Script]) -> Option<Site<'a>> {
    let calls_own_function = |script: &&Script| {
        let mut calls = script.usage().calls.iter();
        calls.any(|call| call.context.owner.is_none() && call.callee.steps.is_empty())
    };
    let runs_functions = scripts.iter().any(calls_own_function);

    for &script in scripts {
        for write in &script.usage().writes {
            let may_run = write.context.owner.is_none() || runs_functions;
            let is_shared =
                script.is_top_level(write.access.root.ctxt) || !write.access.steps.is_empty();
            if may_run && is_shared && !script.is_global(&write.access.root) {
                return Some(Site {
                    script,
                    span: write.span,
                });
            }
        }
    }
    None
}

fn default_export<'a>(constants: &mut Constants<'a>, path: &str) -> Option<Result<Constant<'a>>> {
    let script = constants.program.modules.get(path)?;

    match constants
        .program
        .export(script, "default", Meaning::Runtime)
    {
        Ok(symbol) if symbol.is_empty() => None,
        Ok(symbol) => Some(constants.declared(&symbol).map_err(Into::into)),
        Err(unresolved) => {
            let message = format!("The default export {}.", unresolved.0);
            Some(Err(Box::new(Finding::new(
                Rule::DynamicValue,
                path,
                None,
                message,
            ))))
        }
    }
}

fn no_export(rule: Rule, path: &str) -> Box<Finding> {
    Box::new(Finding::new(
        rule,
        path,
        None,
        format!("`{path}` has no default export that can be read."),
    ))
}

fn read_index<'a>(constants: &mut Constants<'a>) -> Result<Constant<'a>> {
    let exported = default_export(constants, INDEX)
        .ok_or_else(|| no_export(Rule::InvalidExtensionIndex, INDEX))?;
    let index = exported.map_err(unknown_prompt)?;

    if !matches!(index.value, Value::Object(_)) {
        let message = format!(
            "`index.ts` must export an object, not {}.",
            index.value.kind_name()
        );
        return Err(Box::new(
            index.site.finding(Rule::InvalidExtensionIndex, message),
        ));
    }
    Ok(index)
}

fn prompt_text(prompt: Constant<'_>) -> Result<String> {
    let prompt = prompt
        .known()
        .map_err(|cause| unknown_prompt(cause.into()))?;

    let Some(text) = prompt.as_str() else {
        let message = format!(
            "The prompt must be a string, not {}.",
            prompt.value.kind_name()
        );
        return Err(Box::new(
            prompt.site.finding(Rule::InvalidExtensionIndex, message),
        ));
    };
    Ok(text.to_owned())
}

fn prompt_file(source: &SkillTree) -> Result<String> {
    let Some(text) = source.file(PROMPT).and_then(File::utf8) else {
        let finding = Finding::new(
            Rule::InvalidEncoding,
            PROMPT,
            None,
            "The prompt is not UTF-8 text.",
        );
        return Err(Box::new(finding.help("Save it as UTF-8.")));
    };
    Ok(text.to_owned())
}

fn unknown_prompt(mut cause: Box<Finding>) -> Box<Finding> {
    cause.message = format!(
        "The prompt cannot be known, so the skill is not written. {}",
        cause.message
    );
    cause.help = Some(
        "Build it from constants and `?raw` imports of the skill's own UTF-8 files, with `+`, templates and `join`."
            .to_owned(),
    );
    cause
}

fn other_members(index: &Constant<'_>) -> Vec<Finding> {
    let Value::Object(members) = &index.value else {
        return Vec::new();
    };

    let mut warnings = Vec::new();
    for (key, (site, value)) in members.iter() {
        if !matches!(&**key, "meta" | "prompt" | "tools") && !value.value.is_nullish() {
            warnings.push(has_no_place(*site, key));
        }
    }
    warnings
}

/// The script is not copied, so an export that is no part of the definition goes with it.
fn unused_exports<'a>(constants: &Constants<'a>, script: &'a Script) -> Vec<Finding> {
    let program = &constants.program;
    let mut warnings = Vec::new();

    for name in program.exported_values(script) {
        let symbol = program
            .export(script, name, Meaning::Runtime)
            .unwrap_or_default();
        let Some(declared) = symbol.first() else {
            continue;
        };

        let is_declared_here = program.script(declared.scope).path == script.path;
        if is_declared_here && !constants.declarations.contains_key(&declared.identity()) {
            warnings.push(has_no_place(
                Site {
                    script,
                    span: declared.name_span,
                },
                name,
            ));
        }
    }
    warnings
}

fn has_no_place(site: Site<'_>, name: &str) -> Finding {
    site.finding(
        Rule::InvalidExtensionIndex,
        format!("{} is left out of the new skill.", quoted(name)),
    )
    .help("If the skill needs it, add it by hand.")
    .severity(Severity::Warning)
}
