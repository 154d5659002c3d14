//! `skill-lint schema`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::{Value, json};

use super::options::SettingsOptions;
use super::{Outcome, output};
use crate::base::paths::{self, to_slash};
use crate::config::Settings;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, printable_path, write};
use crate::engine::issue::Issue;
use crate::engine::tools::{OptionListing, list_options, list_tools, with_tools};
use crate::engine::{self, Report};
use crate::findings::{Finding, apply_edits, sanitize};
use crate::infer;
use crate::parse::script::Grammar;
use crate::report::json_text;
use crate::schema::apis::{self, Api};
use crate::semantic::python;
use crate::skill::Skill;
use crate::tree::SkillTree;

#[derive(clap::Args)]
pub struct Arguments {
    /// A script, a skill or a bundle
    path: PathBuf,
    /// Put the inferred schema into each script as a marked `export const inputSchema`
    #[arg(long)]
    write: bool,
    /// Print the tools in the shape of this model API, with schemas that it takes
    #[arg(long = "for", value_enum, value_name = "API")]
    api: Option<ApiName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ApiName {
    Anthropic,
    Openai,
    OpenaiStrict,
    Gemini,
}

impl From<ApiName> for Api {
    fn from(name: ApiName) -> Self {
        match name {
            ApiName::Anthropic => Self::Anthropic,
            ApiName::Openai => Self::OpenAi,
            ApiName::OpenaiStrict => Self::OpenAiStrict,
            ApiName::Gemini => Self::Gemini,
        }
    }
}

/// What the path names.
struct Subject {
    folder: PathBuf,
    tree: SkillTree,
    /// The one script that was named, by its path in `tree`.
    script: Option<String>,
}

/// A script with its schema written in.
struct Rewrite {
    path: String,
    before: String,
    after: String,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = SettingsOptions::default().workspace()?;
    let mut subject = open(&workspace, arguments)?;
    if let Some(script) = subject
        .script
        .as_deref()
        .filter(|script| is_python(&subject.tree, script))
    {
        return print_options(&subject.tree, script, arguments);
    }
    if arguments.write && !write_schemas(&mut subject)? {
        return Ok(false);
    }

    let listing = list_tools(&subject.tree, subject.script.as_deref());
    // A script that is no tool may still be a program.
    if listing.tools.is_none()
        && let Some(script) = &subject.script
        && let OptionListing::Schema(schema) = list_options(&subject.tree, script)
    {
        print_option_schema(&schema, arguments)?;
        return Ok(true);
    }

    show(listing.issues);
    let Some(tools) = listing.tools else {
        return Ok(false);
    };

    let text = if let Some(api) = arguments.api {
        definitions_text(api.into(), &tools)
    } else if subject.script.is_some() {
        let tool = tools.first().with_context(|| {
            format!(
                "{}: this is not UTF-8 text",
                printable_path(&arguments.path)
            )
        })?;
        json_text(&tool["inputSchema"])
    } else {
        json_text(&json!({ "tools": tools }))
    };
    output::result(text)?;
    Ok(true)
}

fn definitions_text(api: Api, listings: &[Value]) -> String {
    let definitions = apis::definitions(api, listings);
    for adjustment in &definitions.adjustments {
        output::note(format_args!("{}", sanitize(&adjustment.to_string())));
    }
    json_text(&json!({ "tools": definitions.tools }))
}

fn print_option_schema(schema: &Value, arguments: &Arguments) -> anyhow::Result<()> {
    if arguments.api.is_some() {
        let path = printable_path(&arguments.path);
        bail!("{path}: `--for` is only for the tools of a WebSkill");
    }
    output::result(json_text(schema))?;
    Ok(())
}

fn is_python(tree: &SkillTree, script: &str) -> bool {
    python::is_python(script, tree.text(script).unwrap_or_default())
}

fn print_options(tree: &SkillTree, script: &str, arguments: &Arguments) -> Outcome {
    let path = printable_path(&arguments.path);
    if arguments.write {
        bail!("{path}: `--write` is only for the scripts of a WebSkill");
    }

    match list_options(tree, script) {
        OptionListing::Schema(schema) => {
            print_option_schema(&schema, arguments)?;
            return Ok(true);
        }
        OptionListing::Broken(issues) => show(issues),
        OptionListing::Unknown => output::note(format_args!(
            "{path}: its options cannot be known without running it. They are read from argparse, click and Typer, \
             unless the script uses `parse_known_args`, computes a name, or reads `sys.argv` itself."
        )),
    }
    Ok(false)
}

fn open(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<Subject> {
    let path = absolute(&workspace.folder, &arguments.path);

    let is_javascript =
        Grammar::of(&to_slash(&path)).is_some_and(|grammar| grammar != Grammar::Json);
    let is_code = is_javascript || path.extension().is_some_and(|extension| extension == "py");
    if is_code && path.is_file() {
        let (folder, tree) = workspace.load_script(&path);
        let script = paths::relative(&to_slash(&folder), &to_slash(&path));
        return Ok(Subject {
            folder,
            tree,
            script: Some(script),
        });
    }

    let source = workspace.find_one(&arguments.path)?;
    let tree = workspace
        .open(&source, Reading::Checking)
        .with_context(|| printable_path(&arguments.path))?;
    if arguments.write && matches!(source, Source::Archive(_)) {
        bail!(
            "{}: a bundle cannot be changed; write into its sources",
            printable_path(&arguments.path)
        );
    }
    Ok(Subject {
        folder: source.path().to_owned(),
        tree,
        script: None,
    })
}

fn show(issues: Vec<Issue>) {
    output::findings(&Report {
        issues,
        ..Report::default()
    });
}

/// Writes the schemas of all tools, or of none.
fn write_schemas(subject: &mut Subject) -> Outcome {
    let Some(rewrites) = with_tools(&subject.tree, subject.script.as_deref(), plan_rewrites) else {
        return Ok(false);
    };

    for Rewrite {
        path,
        before,
        after,
    } in rewrites
    {
        write::amend(&subject.folder.join(&path), &before, &after)?;
        output::note(format_args!(
            "Wrote the schema into {}.",
            printable_path(Path::new(&path))
        ));
        subject.tree.set_text(&path, after);
    }
    Ok(true)
}

/// Shows what stands in the way. `None` if that includes an error.
fn plan_rewrites(skill: &Skill<'_>) -> Option<Vec<Rewrite>> {
    let mut rewrites = Vec::new();
    let mut obstacles = Vec::new();

    for tool in &skill.tools {
        let script = tool.script;
        // Listing the tools reports its syntax errors.
        if !script.errors.is_empty() {
            continue;
        }

        let has_own_schema = tool
            .explicit
            .as_ref()
            .is_some_and(|explicit| explicit.generated.is_none());
        match infer::write::edit(tool) {
            Ok(Some(fix)) => rewrites.push(Rewrite {
                path: script.path.clone(),
                before: script.text.clone(),
                after: apply_edits(&script.text, &fix.edits),
            }),
            Ok(None) if has_own_schema => {
                let path = sanitize(&script.path);
                output::note(format_args!(
                    "{path} has an `inputSchema` of its own, which is left as it is."
                ));
            }
            Ok(None) => {}
            Err(problem) => obstacles.push(Finding::from(*problem)),
        }
    }

    let has_errors = obstacles.iter().any(Finding::is_error);
    show(engine::report_findings(skill, obstacles, &Settings::default()).issues);
    if has_errors {
        return None;
    }
    Some(rewrites)
}
