//! The contract of an OpenTiny extension skill.

use swc_ecma_ast::{Expr, ImportSpecifier, Prop, Str, TplElement};
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::text;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::Host;
use crate::infer::constants::value::{Constant, Value};
use crate::parse::script::syntax::{key_name, string_of, unwrapped};
use crate::parse::script::{Script, span_of};
use crate::semantic::scope::{Declaration, Meaning};
use crate::skill::Skill;
use crate::skill::extension::{INDEX, META, PROMPT, TOOLS, default_export, is_extension};

/// `getPageInfomation` is so spelt in the extension.
const BUILT_IN_TOOLS: [&str; 6] = [
    "takeSnapshot",
    "click",
    "fill",
    "selectOption",
    "getPageInfomation",
    "openUrl",
];

pub const CHECKS: &[super::Check] = &[extension];

fn extension(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    if !is_extension(skill.tree) || !skill.targets.has(Host::opentiny()) {
        return;
    }
    let mut exported = |path: &str, rule: Rule| match default_export(&skill.program, path) {
        None if skill
            .modules()
            .get(path)
            .is_some_and(|script| script.is_parsed) =>
        {
            out.push(
                Finding::new(
                    rule,
                    path,
                    Span::default(),
                    format!("`{path}` has no default export."),
                )
                .help("Write `export default` before its value."),
            );
            None
        }
        // The extension compiles these files, so a computed value is no fault.
        value => value?.ok(),
    };
    let (meta, tools) = (
        exported(META, Rule::InvalidExtensionMeta),
        exported(TOOLS, Rule::InvalidExtensionTools),
    );
    let index = exported(INDEX, Rule::InvalidExtensionIndex)
        .filter(|index| !matches!(index.value, Value::Object(_)));
    out.extend(index.map(|index| {
        index.site.finding(
            Rule::InvalidExtensionIndex,
            format!(
                "`index.ts` must export an object, not {}.",
                index.value.kind_name()
            ),
        )
    }));
    out.extend(meta.iter().flat_map(|meta| meta_faults(skill, meta)));
    out.extend(tools.iter().flat_map(tool_faults));
    match skill.modules().get(INDEX) {
        Some(index) => out.extend(index_faults(skill, index)),
        None if skill.tree.has(INDEX) => {}
        None => out.push(
            Finding::new(
                Rule::InvalidExtensionIndex,
                META,
                None,
                "There is no `index.ts`, so the extension does not discover this skill.",
            )
            .help("Add one that default-exports `{ meta, prompt }`."),
        ),
    }
}

fn meta_faults(skill: &Skill<'_>, meta: &Constant<'_>) -> Vec<Finding> {
    let fault =
        |at: &Constant<'_>, message: String| at.site.finding(Rule::InvalidExtensionMeta, message);
    if !matches!(meta.value, Value::Object(_)) {
        return vec![fault(
            meta,
            format!(
                "`meta.ts` must export an object, not {}.",
                meta.value.kind_name()
            ),
        )];
    }
    let mut faults = Vec::new();
    for key in [
        "name",
        "label",
        "description",
        "icon",
        "category",
        "aliases",
        "requiredDomains",
    ] {
        let is_list = matches!(key, "aliases" | "requiredDomains");
        let value = meta
            .entry(key)
            .map(|(_, value)| value)
            .filter(|value| !matches!(value.value, Value::Undefined));
        let texts = match value.map(|value| (value, &value.value)) {
            None if matches!(key, "name" | "label") => {
                faults.push(fault(meta, format!("The skill's meta has no `{key}`.")));
                continue;
            }
            None | Some((_, Value::Unknown(_))) => continue,
            Some((value, Value::Array(_))) if is_list => value.children(),
            Some((value, other)) if is_list => {
                faults.push(fault(
                    value,
                    format!(
                        "`{key}` must be a list of strings, not {}.",
                        other.kind_name()
                    ),
                ));
                continue;
            }
            Some((value, _)) => vec![value],
        };
        for item in texts
            .into_iter()
            .filter(|item| !matches!(item.value, Value::Unknown(_)))
        {
            faults.extend(match item.as_str() {
                None => Some(fault(
                    item,
                    format!("`{key}` needs a string, not {}.", item.value.kind_name()),
                )),
                Some(text) => text_fault(skill, key, text)
                    .map(|(message, severity)| fault(item, message).severity(severity)),
            });
        }
    }
    faults
}

fn text_fault(skill: &Skill<'_>, key: &str, text: &str) -> Option<(String, Severity)> {
    let shown = quoted(text);
    Some(match (key, skill.tree.place.folder.as_deref()) {
        ("name" | "label", _) if text.trim().is_empty() => {
            (format!("`{key}` is empty."), Severity::Error)
        }
        ("name", Some(folder)) if folder != text => (
            format!(
                "The name {shown} differs from the folder's, {}.",
                quoted(folder)
            ),
            Severity::Error,
        ),
        ("name", _) if !super::is_valid_name(text) => (
            format!("The name {shown} is not kebab-case."),
            Severity::Warning,
        ),
        ("requiredDomains", _) if text.contains(['/', ' ']) || text.is_empty() => (
            format!("{shown} is no bare host name, such as `example.com`."),
            Severity::Warning,
        ),
        ("icon", _)
            if text.contains('.')
                && !text.contains(':')
                && !text.starts_with(['/', '@'])
                && !text.starts_with("..") =>
        {
            (!skill.tree.has(&crate::base::paths::join("", text))).then(|| {
                (
                    format!("The icon {shown} is no file of the skill."),
                    Severity::Warning,
                )
            })?
        }
        _ => return None,
    })
}

fn tool_faults(tools: &Constant<'_>) -> Vec<Finding> {
    let fault =
        |at: &Constant<'_>, message: String| at.site.finding(Rule::InvalidExtensionTools, message);
    let Value::Array(names) = &tools.value else {
        return vec![fault(
            tools,
            format!(
                "`tools.ts` must export a list of tool names, not {}.",
                tools.value.kind_name()
            ),
        )];
    };
    let check = |name: &Constant<'_>| match (&name.value, name.as_str()) {
        (Value::Unknown(_), _) => None,
        (other, None) => Some(fault(
            name,
            format!("A tool's name must be a string, not {}.", other.kind_name()),
        )),
        (_, Some(text)) => {
            let meant = text::nearest(text, BUILT_IN_TOOLS).filter(|&meant| {
                meant != text && (meant.len() > 6 || meant.eq_ignore_ascii_case(text))
            })?;
            let finding = fault(
                name,
                format!(
                    "{} is no built-in tool, so it is taken for a custom one.",
                    quoted(text)
                ),
            )
            .suggest(Some(meant));
            Some(finding.severity(Severity::Warning).fix(Fix::guessed(
                "Name the built-in tool",
                name.site.span,
                format!("'{meant}'"),
            )))
        }
    };
    names.iter().filter_map(check).collect()
}

fn index_faults<'a>(skill: &Skill<'a>, index: &'a Script) -> Vec<Finding> {
    let fault = |span: Span, message: String| {
        Finding::new(Rule::InvalidExtensionIndex, INDEX, span, message)
    };
    let mut faults = Vec::new();
    for source in crate::semantic::modules::static_sources(index)
        .filter(|source| string_of(source).ends_with(PROMPT))
    {
        let span = span_of(source);
        // `import { html } from './prompt.md'` is meant for a plugin. The text has only a default export.
        let takes_only_default = index.imports().any(|import| {
            import.src.span == source.span
                && matches!(import.specifiers[..], [ImportSpecifier::Default(_)])
        });
        let fix = Fix::safe("Import it as text", Span::at(span.end - 1, 0), "?raw")
            .safe_if(takes_only_default);
        faults.push(
            fault(
                span,
                "The prompt is imported without `?raw`, so the bundler takes it for code."
                    .to_owned(),
            )
            .help("Import `./prompt.md?raw`.")
            .fix(fix),
        );
    }
    let symbol = skill
        .program
        .export(index, "default", Meaning::Runtime)
        .unwrap_or_default();
    let value = symbol.first().and_then(|declared| match declared.what {
        Declaration::Expression(expr) => Some(expr),
        Declaration::Variable(variable, _) => variable.init.as_deref(),
        _ => None,
    });
    if let Some(Expr::Object(object)) = value.map(unwrapped) {
        let key = |property: &swc_ecma_ast::PropOrSpread| match &**property.as_prop()? {
            Prop::Shorthand(name) => Some(name.sym.clone()),
            Prop::KeyValue(swc_ecma_ast::KeyValueProp { key, .. })
            | Prop::Getter(swc_ecma_ast::GetterProp { key, .. }) => key_name(key),
            _ => None,
        };
        let keys: Option<Vec<_>> = object.props.iter().map(key).collect();
        let absent = ["meta", "prompt"].into_iter().filter(|needed| {
            keys.as_ref()
                .is_some_and(|keys| !keys.iter().any(|key| key == needed))
        });
        faults.extend(absent.map(|needed| {
            fault(
                span_of(object),
                format!("The default export has no `{needed}`."),
            )
            .help("Export `{ meta, prompt }`, and `tools` if there are any.")
        }));
    }
    if faults.is_empty() && !symbol.is_empty() && !names_the_prompt(skill, index) {
        faults.push(
            fault(
                symbol[0].name_span,
                "`index.ts` never imports the prompt.".to_owned(),
            )
            .help("Add `import prompt from './prompt.md?raw'`."),
        );
    }
    faults
}

/// Whether a string of `index`, or of a module that it loads, names the prompt's file.
fn names_the_prompt<'a>(skill: &Skill<'a>, index: &'a Script) -> bool {
    struct Search {
        is_found: bool,
    }

    impl Visit for Search {
        fn visit_str(&mut self, text: &Str) {
            self.is_found |= string_of(text).contains(PROMPT);
        }

        fn visit_tpl_element(&mut self, text: &TplElement) {
            self.is_found |= text.raw.contains(PROMPT);
        }
    }

    let mut search = Search { is_found: false };
    for script in skill.modules().loaded_from([index]) {
        script.module.visit_with(&mut search);
    }
    search.is_found
}
