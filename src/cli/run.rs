//! `skill-lint run`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use serde_json::Value;

use super::options::{ConfigOptions, TextOrJson};
use super::running::{RunningOptions, ready_or_report};
use super::{Outcome, output};
use crate::base::text::{self, counted, listed, printable_lines};
use crate::disk::artifacts::write_artifact;
use crate::disk::{printable_path, read_text};
use crate::findings::{quoted, sanitize};
use crate::packing::ready::ReadySkill;
use crate::report::json_text;
use crate::running::{Caller, Runner, ToolResult, broken_promise};

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill's folder or a bundle
    skill: PathBuf,
    /// The stem of the tool's script, or its full name
    tool: String,
    /// The input; `@FILE` reads it from a file, and `-` from stdin
    #[arg(
        long,
        short,
        value_name = "JSON",
        default_value = "{}",
        allow_hyphen_values = true
    )]
    input: String,
    /// `json` prints the MCP result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Answer each `confirm` with yes
    #[arg(long, short)]
    yes: bool,
    /// Write the tool's artifacts into this folder
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    running: RunningOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut runner = Runner::start(arguments.running.call_options())?;
    let input =
        match serde_json::from_str::<Value>(text::without_bom(&read_input(&arguments.input)?)) {
            Ok(input) => input,
            Err(cause) => {
                return finish(
                    arguments,
                    &ToolResult::error(&format!("The input is no JSON: {cause}.")),
                );
            }
        };

    let workspace = arguments.config.workspace()?;
    let Some(skill) = ready_or_report(&workspace, &workspace.find_one(&arguments.skill)?) else {
        return Ok(false);
    };
    let tool = skill
        .tool(&arguments.tool)
        .ok_or_else(|| unknown_tool(&skill, &arguments.tool))?;

    let mut terminal = Terminal {
        says_yes: arguments.yes,
    };
    let result = runner
        .call(&skill, tool, &input, &mut terminal)?
        .into_result();
    runner.leave();

    if let Some(fault) = broken_promise(tool, &result) {
        output::note(format_args!("warning: {fault}"));
    }
    finish(arguments, &result)
}

fn read_input(argument: &str) -> anyhow::Result<String> {
    if argument == "-" {
        return io::read_to_string(io::stdin()).context("cannot read stdin");
    }
    match argument.strip_prefix('@') {
        Some(file) => read_text(Path::new(file)),
        None => Ok(argument.to_owned()),
    }
}

fn unknown_tool(skill: &ReadySkill, name: &str) -> anyhow::Error {
    if skill.tools.is_empty() {
        return anyhow!(
            "{} has no tools; `check --target webskill` says what its scripts lack",
            skill.name
        );
    }

    let names = listed(skill.tools.iter().map(|tool| quoted(&tool.name)), "and");
    anyhow!("there is no tool {}; the skill has {names}", quoted(name))
}

fn finish(arguments: &Arguments, result: &ToolResult) -> Outcome {
    match arguments.format {
        TextOrJson::Json => output::result(json_text(result))?,
        TextOrJson::Text => print_parts(result)?,
    }

    for artifact in &result.artifacts {
        let size = counted(artifact.size as usize, "byte");
        let Some(folder) = &arguments.out else {
            let path = quoted(&artifact.path);
            output::note(sanitize(&format!(
                "The tool wrote {path} ({size}). `--out DIR` keeps it."
            )));
            continue;
        };

        let file = write_artifact(folder, &artifact.path, &artifact.bytes())?;
        output::note(format_args!("Wrote {} ({size}).", printable_path(&file)));
    }
    Ok(!result.is_error)
}

fn print_parts(result: &ToolResult) -> anyhow::Result<()> {
    let mut text = result.text();
    if text.is_empty()
        && let Some(structured) = &result.structured_content
    {
        text = structured.to_string();
    }

    let text = printable_lines(&text);
    if result.is_error {
        output::note(text);
    } else if text.is_empty() || text.ends_with('\n') {
        output::result(text)?;
    } else {
        output::result(text + "\n")?;
    }

    let others = result
        .content
        .iter()
        .filter(|part| part["type"] != "text")
        .count();
    if others > 0 {
        output::note(format_args!(
            "`--format json` shows {} without text.",
            counted(others, "part")
        ));
    }
    Ok(())
}

struct Terminal {
    says_yes: bool,
}

impl Caller for Terminal {
    fn confirm(&mut self, message: &str) -> bool {
        let question = format!("The tool asks: {}", sanitize(message));
        if self.says_yes {
            output::note(format_args!("{question} Yes."));
            return true;
        }
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            output::note(format_args!("{question} No; `--yes` answers with yes."));
            return false;
        }

        let _ = write!(io::stderr(), "{question} [y/N] ");
        let mut answer = String::new();
        let _ = io::stdin().read_line(&mut answer);
        matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
    }

    fn log(&mut self, text: &str) {
        output::note(printable_lines(text));
    }
}
