//! The command line.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "a front end has I/O"
)]

mod authoring;
mod catalog;
mod check;
mod diff;
mod explain;
mod options;
mod output;
mod pack;
mod progress;
mod run;
mod running;
mod schema;
mod selection;
mod serve;
mod test;
mod verify;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use anyhow::anyhow;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use crate::base::limits::STACK_BYTES;
use crate::bundle::manifest::Manifest;
use crate::config::Config;
use crate::findings::sanitize;
use crate::report::json::ValidationReport;
use crate::report::json_text;
use crate::running::supervisor;

#[derive(Parser)]
#[command(name = "skill-lint", version, about)]
#[command(
    after_help = "Exit codes: 0 no error, 1 the input has errors, 2 the command could not do its job."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Lint skills
    Check(check::Arguments),
    /// Print the input schema of a script, or the tools of a skill
    Schema(schema::Arguments),
    /// Call a tool of a skill, in Node
    Run(run::Arguments),
    /// Run the stored cases of skills
    Test(test::Arguments),
    /// Offer skills to an agent, as an MCP server on stdio
    Serve(serve::Arguments),
    /// Check skills, then write their bundles
    Pack(pack::Arguments),
    /// Check the integrity of a bundle or an installed folder
    Verify(verify::VerifyArguments),
    /// Verify a bundle, then install it as a folder
    Unpack(verify::UnpackArguments),
    /// Show a rule's page, or list the rules
    Explain(explain::Arguments),
    /// Start a skill
    New(authoring::NewArguments),
    /// Turn OpenTiny extension skills into Agent Skills
    Convert(authoring::ConvertArguments),
    /// List skills with their context cost
    Catalog(catalog::Arguments),
    /// Compare two versions of a skill; exits 1 on a breaking change
    Diff(diff::Arguments),
    /// Run the language server on stdio
    #[cfg(feature = "lsp")]
    Lsp {
        /// Accepted because editors pass it; stdio is the only transport
        #[arg(long)]
        stdio: bool,
        /// The editor's process; the server exits when it is gone
        #[arg(
            long = "clientProcessId",
            alias = "client-process-id",
            value_name = "PID"
        )]
        client_process_id: Option<u32>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of one of skill-lint's own formats
    FormatSchema { format: OwnFormat },
    #[command(name = supervisor::COMMAND, hide = true)]
    SuperviseNode,
}

#[derive(Clone, Copy, ValueEnum)]
enum OwnFormat {
    Config,
    Report,
    Manifest,
}

/// Whether the input was free of errors. An `Err` means that the command could not do its job.
type Outcome = anyhow::Result<bool>;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(words());

    // The engine recurses over syntax trees, which needs more stack than a main thread has. Another thread would
    // do as well, but starting one is a good part of the time that one skill takes.
    let run_with_stack = || stacker::grow(STACK_BYTES, || run(arguments.command));
    let outcome = match catch_unwind(AssertUnwindSafe(run_with_stack)) {
        Ok(outcome) => outcome,
        Err(_panic) => Err(anyhow!("an internal error stopped the run")),
    };

    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            output::note(sanitize(&format!("skill-lint: {error:#}")));
            ExitCode::from(2)
        }
    }
}

/// pre-commit puts no `--` before the names of files, and a file's name must never count as an option.
fn words() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();

    if words.get(2).is_some_and(|word| word == "--pre-commit") {
        for word in &mut words[3..] {
            if word.to_string_lossy().starts_with('-') && Path::new(word).symlink_metadata().is_ok()
            {
                *word = Path::new(".").join(&word).into();
            }
        }
    }
    words
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Schema(arguments) => schema::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Pack(arguments) => pack::run(&arguments),
        Command::Verify(arguments) => verify::verify(&arguments),
        Command::Unpack(arguments) => verify::unpack(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::New(arguments) => authoring::new(&arguments),
        Command::Convert(arguments) => authoring::convert(&arguments),
        Command::Catalog(arguments) => catalog::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        #[cfg(feature = "lsp")]
        Command::Lsp {
            client_process_id, ..
        } => crate::lsp::serve(client_process_id),
        Command::Completions { shell } => print_completions(shell),
        Command::FormatSchema { format } => print_format_schema(format),
        Command::SuperviseNode => supervisor::supervise().map(|()| true),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "skill-lint", &mut script);

    output::result(script)?;
    Ok(true)
}

fn print_format_schema(format: OwnFormat) -> Outcome {
    let schema = match format {
        OwnFormat::Config => schemars::schema_for!(Config),
        OwnFormat::Report => schemars::schema_for!(ValidationReport<'_>),
        OwnFormat::Manifest => schemars::schema_for!(Manifest),
    };

    output::result(json_text(&schema))?;
    Ok(true)
}
