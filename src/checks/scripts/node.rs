//! What only Node demands of a script. Bun and bundlers are lenient, so it matters where a command starts Node.

use serde_json::Value;

use crate::base::{paths, text};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::{Script, span_of};
use crate::semantic::modules::{Form, Import, Purpose, Resolution, named_path, runtime_imports};
use crate::semantic::provided::ProvidedGlobals;
use crate::skill::Skill;
use crate::skill::references::{Origin, Reference};
use crate::tree::SkillTree;

/// The names that only CommonJS has, each with what an ES module uses in its place.
const COMMON_JS: [(&str, &str); 5] = [
    ("require", "`import`"),
    ("module", "`export`"),
    ("exports", "`export`"),
    ("__dirname", "`import.meta.dirname`"),
    ("__filename", "`import.meta.filename`"),
];

pub fn scripts(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    // In TypeScript, Node's loader or a build step decides.
    let is_javascript =
        |script: &&Script| matches!(paths::extension(&script.path), "js" | "mjs" | "cjs");
    let loaded = skill.modules().loaded_by(
        started_with_node(skill).filter(is_javascript).collect(),
        is_needed,
    );
    let provided = ProvidedGlobals::of(&loaded);
    for json in loaded
        .iter()
        .filter(|script| paths::extension(&script.path) == "json")
    {
        out.extend(crate::checks::syntax_errors(json));
    }
    for script in loaded.into_iter().filter(is_javascript) {
        out.extend(import_faults(skill, script));
        match declared_format(skill.tree, &script.path).or_else(|| detected_format(script)) {
            Some((Format::CommonJs, why)) => out.extend(module_syntax(script, &why)),
            Some((Format::Module, why)) => out.extend(common_js_names(script, &why, &provided)),
            None => {}
        }
    }
}

/// A dynamic import is often for another runtime.
fn is_needed(import: &Import) -> bool {
    import.form != Form::Dynamic && !import.context.is_caught && !import.context.is_guarded
}

fn started_with_node<'a>(skill: &Skill<'a>) -> impl Iterator<Item = &'a Script> {
    skill.pages.iter().flat_map(move |page| {
        let started = move |reference: &Reference| {
            let before = page.text[..reference.span.start]
                .trim_end_matches(|last: char| !last.is_whitespace());
            let is_node = match reference.origin {
                Origin::Script => before
                    .trim_end()
                    .strip_suffix("node")?
                    .ends_with([' ', '`', '\n']),
                Origin::Executable => {
                    let first_line = skill.tree.text(reference.found()?)?.lines().next()?;
                    first_line.starts_with("#!")
                        && first_line.trim_end().rsplit([' ', '/']).next() == Some("node")
                }
                _ => false,
            };
            skill.modules().get(reference.found().filter(|_| is_node)?)
        };
        page.references.iter().filter_map(started)
    })
}

enum Format {
    CommonJs,
    Module,
}

/// With the reason. A `package.json` above the skill is not known, and does not travel with it.
fn declared_format(tree: &SkillTree, path: &str) -> Option<(Format, String)> {
    match paths::extension(path) {
        "cjs" => return Some((Format::CommonJs, "its name ends in `.cjs`".to_owned())),
        "mjs" => return Some((Format::Module, "its name ends in `.mjs`".to_owned())),
        _ => {}
    }
    let mut packages = paths::prefixes(path)
        .rev()
        .map(|part| paths::child(paths::parent(part), "package.json"));
    let package = packages.find(|package| tree.has(package))?;
    let fields: Value =
        serde_json::from_slice(text::without_bom(tree.text(&package)?).as_bytes()).ok()?;
    let kind = fields.get("type")?.as_str()?;
    let format = match kind {
        "commonjs" => Format::CommonJs,
        "module" => Format::Module,
        _ => return None,
    };
    Some((
        format,
        format!("{} has `\"type\": \"{kind}\"`", quoted(&package)),
    ))
}

fn detected_format(script: &Script) -> Option<(Format, String)> {
    let why = match () {
        () if script.has_module_syntax() => "it has `import` or `export`",
        () if script.usage().has_top_level_await => "it has `await` at its top level",
        () => return None,
    };
    Some((Format::Module, why.to_owned()))
}

fn module_syntax(script: &Script, why: &str) -> Option<Finding> {
    let declaration = script
        .module
        .body
        .iter()
        .find(|item| item.is_module_decl())
        .map(span_of);
    let refused = declaration.map(|_| "`import` and `export`").or(script
        .usage()
        .has_top_level_await
        .then_some("a top-level `await`"))?;
    let message =
        format!("Node reads this file as CommonJS, since {why}, and refuses {refused} there.");
    let finding = Finding::new(Rule::ModuleFormat, &script.path, declaration, message);
    Some(finding.help("Give it the ending `.mjs`, or use `require` and `module.exports`."))
}

fn common_js_names(script: &Script, why: &str, provided: &ProvidedGlobals<'_>) -> Vec<Finding> {
    let usage = script.usage();
    let mut uses: Vec<_> = (usage.reads.iter().chain(&usage.writes))
        .filter(|each| {
            script.is_global(&each.access.root)
                && !each.context.is_caught
                && !each.context.is_guarded
        })
        .collect();
    // What runs as the module loads comes first, since a function may never be called.
    uses.sort_by_key(|each| (each.context.owner.is_some(), each.span));
    let report = |&(name, instead): &(&str, &str)| {
        let first = uses
            .iter()
            .find(|each| each.access.root.sym == name && !provided.contains(name))?;
        let message = format!(
            "Node reads this file as an ES module, since {why}, and there is no `{name}` in one."
        );
        let finding = Finding::new(
            Rule::ModuleFormat,
            &script.path,
            span_of(&first.access.root),
            message,
        )
        .help(format!(
            "Use {instead}, or write the whole file as CommonJS with the ending `.cjs`."
        ));
        Some(if first.context.owner.is_some() {
            finding.severity(Severity::Warning)
        } else {
            finding
        })
    };
    COMMON_JS.iter().filter_map(report).collect()
}

fn import_faults(skill: &Skill<'_>, script: &Script) -> Vec<Finding> {
    let mut findings = Vec::new();
    for import in runtime_imports(script)
        .iter()
        .filter(|import| is_needed(import))
    {
        let Resolution::File(path) =
            skill
                .modules()
                .resolve(&script.path, &import.specifier, Purpose::Running)
        else {
            continue;
        };
        let is_completed = import.form == Form::Require && paths::extension(path) == "js";
        if skill
            .tree
            .file(&named_path(&script.path, &import.specifier))
            .is_none()
            && path.ends_with("js")
            && !is_completed
        {
            let whole = paths::relative(paths::parent(&script.path), path);
            let whole = if whole.starts_with("../") {
                whole
            } else {
                format!("./{whole}")
            };
            let message = format!(
                "Node does not complete the path in the import {}.",
                quoted(&import.specifier)
            );
            findings.push(
                Finding::new(Rule::UnresolvedImport, &script.path, import.span, message)
                    .suggest(Some(&whole)),
            );
        } else if paths::extension(path) == "json"
            && import.form == Form::Static
            && !import.has_attributes
        {
            let message = "Node imports a JSON file only if the import says that it is one.";
            let finding = Finding::new(Rule::ModuleFormat, &script.path, import.span, message);
            findings.push(finding.help("Add `with { type: 'json' }` after the path."));
        }
    }
    findings
}
