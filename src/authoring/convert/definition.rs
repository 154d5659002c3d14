//! What an extension skill hands the extension, worked out without running it.

use std::rc::Rc;

use super::defining_scripts;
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
    /// An error here costs only the tools, not the whole skill.
    pub tools: Option<Result<Constant<'a>>>,
    /// A warning for each thing that an Agent Skill has no place for.
    pub left_out: Vec<Finding>,
}

impl<'a> Definition<'a> {
    /// `index.ts` decides. What it does not give comes from `meta.ts`, `prompt.md` and `tools.ts`.
    pub fn read(program: &Rc<Program<'a>>, source: &SkillTree) -> Result<Self> {
        let scripts = defining_scripts(program.modules);
        refuse_assignments(&program.modules.loaded_from(scripts.iter().copied()))?;

        let mut constants = Constants::new(program.clone());
        let index = if source.has(INDEX) {
            Some(read_index(&mut constants)?)
        } else {
            None
        };
        let index_member = |key: &str| property(index.as_ref()?, key);

        let meta = match index_member("meta") {
            Some(meta) => meta.known()?,
            None => read_meta(&mut constants)?,
        };
        let prompt = match index_member("prompt") {
            Some(prompt) => prompt_text(prompt)?,
            None => prompt_file(source)?,
        };
        let tools = match index_member("tools") {
            Some(tools) => Some(tools.known().map_err(Into::into)),
            None => read_tools(&mut constants, &meta),
        };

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

fn property<'a>(object: &Constant<'a>, key: &str) -> Option<Constant<'a>> {
    let (_, value) = object.entry(key)?;
    Some(value.clone())
}

/// Only declarations are evaluated, so the effect of `prompt += rules` would be lost.
fn refuse_assignments(scripts: &[&Script]) -> Result<()> {
    let Some(site) = first_assignment(scripts) else {
        return Ok(());
    };

    let message = format!(
        "{} may change the skill's prompt or meta after it is declared.",
        site.quoted()
    );
    let finding = site
        .finding(Rule::DynamicValue, message)
        .help("Give each value whole in its declaration.");
    Err(Box::new(finding))
}

/// The first assignment to a top-level variable or a property that may run as the skill loads.
fn first_assignment<'a>(scripts: &[&'a Script]) -> Option<Site<'a>> {
    let runs_functions = scripts.iter().any(|script| calls_function_on_load(script));

    for &script in scripts {
        for write in &script.usage().writes {
            let may_run = write.context.owner.is_none() || runs_functions;
            let is_property = !write.access.steps.is_empty();
            let is_shared = is_property || script.is_top_level(write.access.root.ctxt);

            if may_run && is_shared && !script.is_global(&write.access.root) {
                let span = write.span;
                return Some(Site { script, span });
            }
        }
    }
    None
}

/// Whether the top level has a call such as `setUp()`. A method call such as `rules.join()` does not count.
fn calls_function_on_load(script: &Script) -> bool {
    let mut calls = script.usage().calls.iter();
    calls.any(|call| call.context.owner.is_none() && call.callee.steps.is_empty())
}

fn read_meta<'a>(constants: &mut Constants<'a>) -> Result<Constant<'a>> {
    match default_export(constants, META) {
        Some(meta) => meta,
        None => Err(no_export(Rule::InvalidExtensionMeta, META)),
    }
}

/// What `tools.ts` exports, or else the `tools` of the meta.
fn read_tools<'a>(
    constants: &mut Constants<'a>,
    meta: &Constant<'a>,
) -> Option<Result<Constant<'a>>> {
    default_export(constants, TOOLS).or_else(|| property(meta, "tools").map(Ok))
}

/// `None` if there is no such script, or it has no default export.
fn default_export<'a>(constants: &mut Constants<'a>, path: &str) -> Option<Result<Constant<'a>>> {
    let program = &constants.program;
    let script = program.modules.get(path)?;

    match program.export(script, "default", Meaning::Runtime) {
        Ok(symbol) if symbol.is_empty() => None,
        Ok(symbol) => Some(constants.declared(&symbol).map_err(Into::into)),
        Err(unresolved) => {
            let message = format!("The default export {unresolved}.");
            let finding = Finding::new(Rule::DynamicValue, path, None, message);
            Some(Err(Box::new(finding)))
        }
    }
}

fn no_export(rule: Rule, path: &str) -> Box<Finding> {
    let message = format!("`{path}` has no default export that can be read.");
    Box::new(Finding::new(rule, path, None, message))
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

/// Adds to the reason why a value is unknown that this stops the conversion.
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

/// A warning for each member of the index besides its meta, prompt and tools.
fn other_members(index: &Constant<'_>) -> Vec<Finding> {
    let Value::Object(members) = &index.value else {
        return Vec::new();
    };

    let mut warnings = Vec::new();
    for (key, (site, value)) in members.iter() {
        if !matches!(&**key, "meta" | "prompt" | "tools") && !value.value.is_nullish() {
            warnings.push(left_out_warning(*site, key));
        }
    }
    warnings
}

/// A warning for each export that the definition does not use. It is lost, since the script is not copied.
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
        let was_evaluated = constants.declarations.contains_key(&declared.identity());
        if is_declared_here && !was_evaluated {
            let span = declared.name_span;
            warnings.push(left_out_warning(Site { script, span }, name));
        }
    }
    warnings
}

fn left_out_warning(site: Site<'_>, name: &str) -> Finding {
    let message = format!("{} is left out of the new skill.", quoted(name));

    site.finding(Rule::InvalidExtensionIndex, message)
        .help("If the skill needs it, add it by hand.")
        .severity(Severity::Warning)
}
