//! `index.ts`, by which the extension discovers a skill. It must export `{ meta, prompt }`.

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, ImportSpecifier, ObjectLit, Prop, PropOrSpread, Str, TplElement};
use swc_ecma_visit::{Visit, VisitWith};

use super::{is_checked_as_extension, require_default_export};
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix};
use crate::infer::constants::value::Value;
use crate::parse::script::syntax::{key_name, string_of, unwrapped};
use crate::parse::script::{Script, span_of};
use crate::semantic::modules::static_specifiers;
use crate::semantic::scope::{Declaration, SymbolSpace};
use crate::skill::Skill;
use crate::skill::extension::{INDEX, META, PROMPT};

const RULE: Rule = Rule::InvalidExtensionIndex;

pub fn invalid_extension_index(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if !is_checked_as_extension(skill) {
        return;
    }

    if let Some(export) = require_default_export(skill, INDEX, RULE, findings)
        && !matches!(export.value, Value::Object(_))
    {
        let found = export.value.kind_name();
        let message = format!("`index.ts` must export an object, not {found}.");
        findings.push(export.site.finding(RULE, message));
    }

    if let Some(index) = skill.modules().get(INDEX) {
        findings.extend(source_faults(skill, index));
    } else if !skill.tree.has(INDEX) {
        let message = "There is no `index.ts`, so the extension does not discover this skill.";
        findings.push(
            Finding::new(RULE, META, None, message)
                .help("Add one that default-exports `{ meta, prompt }`."),
        );
    }
}

/// The faults that show in the syntax, without evaluating it.
fn source_faults<'a>(skill: &Skill<'a>, index: &'a Script) -> Vec<Finding> {
    let mut faults: Vec<Finding> = static_specifiers(index)
        .filter(|source| string_of(source).ends_with(PROMPT))
        .map(|source| prompt_imported_as_code(index, source))
        .collect();

    let declarations = skill.program.export(index, "default", SymbolSpace::Runtime);
    let declarations = declarations.unwrap_or_default();
    let Some(export) = declarations.first() else {
        return faults;
    };

    if let Some(object) = object_literal(&export.what) {
        for key in missing_keys(object) {
            let message = format!("The default export has no `{key}`.");
            faults.push(
                Finding::new(RULE, INDEX, span_of(object), message)
                    .help("Export `{ meta, prompt }`, and `tools` if there are any."),
            );
        }
    }

    if faults.is_empty() && !mentions_prompt(skill, index) {
        let message = "`index.ts` never imports the prompt.";
        faults.push(
            Finding::new(RULE, INDEX, export.name_span, message)
                .help("Add `import prompt from './prompt.md?raw'`."),
        );
    }
    faults
}

/// `source` is the `'./prompt.md'` of an import.
fn prompt_imported_as_code(index: &Script, source: &Str) -> Finding {
    let span = span_of(source);

    // `import { html } from './prompt.md'` is meant for a plugin. Raw text has only a
    // default export.
    let takes_only_default = index.imports().any(|import| {
        import.src.span == source.span
            && matches!(import.specifiers[..], [ImportSpecifier::Default(_)])
    });
    let before_closing_quote = Span::at(span.end - 1, 0);
    let fix = Fix::safe("Import it as text", before_closing_quote, "?raw");

    let message = "The prompt is imported without `?raw`, so the bundler takes it for code.";
    Finding::new(RULE, INDEX, span, message)
        .help("Import `./prompt.md?raw`.")
        .fix(fix.safe_if(takes_only_default))
}

/// The object of `export default { … }` or of `const skill = { … }`.
fn object_literal<'a>(declaration: &Declaration<'a>) -> Option<&'a ObjectLit> {
    let value: &Expr = match *declaration {
        Declaration::Expression(value) => value,
        Declaration::Variable(variable, _) => variable.init.as_deref()?,
        _ => return None,
    };
    unwrapped(value).as_object()
}

/// The required keys that `object` surely lacks. A spread or a computed key may supply any.
fn missing_keys(object: &ObjectLit) -> Vec<&'static str> {
    let mut missing = vec!["meta", "prompt"];
    for property in &object.props {
        let Some(key) = property_key(property) else {
            return Vec::new();
        };
        missing.retain(|required| key != *required);
    }
    missing
}

fn property_key(property: &PropOrSpread) -> Option<Atom> {
    match &**property.as_prop()? {
        Prop::Shorthand(name) => Some(name.sym.clone()),
        Prop::KeyValue(property) => key_name(&property.key),
        Prop::Getter(getter) => key_name(&getter.key),
        _ => None,
    }
}

/// Whether a string of `index`, or of a module that it loads, names the prompt's file.
fn mentions_prompt<'a>(skill: &Skill<'a>, index: &'a Script) -> bool {
    let mut search = PromptSearch { is_found: false };
    for script in skill.modules().loaded_from([index]) {
        script.module.visit_with(&mut search);
    }
    search.is_found
}

struct PromptSearch {
    is_found: bool,
}

impl Visit for PromptSearch {
    fn visit_str(&mut self, text: &Str) {
        self.is_found |= string_of(text).contains(PROMPT);
    }

    fn visit_tpl_element(&mut self, text: &TplElement) {
        self.is_found |= text.raw.contains(PROMPT);
    }
}
