//! `skill-lint catalog`.

use std::fmt::Write as _;
use std::path::PathBuf;

use anyhow::Context;

use super::options::{SettingsOptions, target_parser};
use super::{Outcome, output};
use crate::authoring::catalog::{Catalog, Entry, Tokens};
use crate::base::paths;
use crate::base::text::counted;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Opened;
use crate::findings::sanitize;
use crate::hosts::{HOSTS, Host};
use crate::report::json_text;

const PAIRS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill, a tree of skills or a bundle
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// A host whose listing budget is shown; without any, all that are known
    #[arg(long = "target", short, value_name = "TARGET", value_delimiter = ',', value_parser = target_parser())]
    targets: Vec<&'static Host>,
    /// The model's context window, for budgets that are a share of it
    #[arg(long, value_name = "TOKENS", default_value_t = 200_000)]
    context_window: u64,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    /// A WebSkill SkillCatalog
    Json,
    /// The <available_skills> block for a system prompt
    Prompt,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = SettingsOptions::default().workspace()?;
    let sources = workspace.find(&arguments.paths)?;
    let list =
        |source: &Source, opened: Opened| (workspace.display(source.path()), entry_of(opened));

    let mut entries = Vec::new();
    let mut lists_all = true;
    for (root, entry) in workspace.each_skill(sources, Reading::Listing, &list) {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(cause) => {
                output::note(sanitize(&format!("{root} is left out: {cause}.")));
                lists_all = false;
            }
        }
    }

    let hosts = if arguments.targets.is_empty() {
        HOSTS.iter().collect()
    } else {
        arguments.targets.clone()
    };
    let catalog = Catalog::new(entries, &hosts, arguments.context_window);

    let text = match arguments.format {
        Format::Table => token_table(&catalog) + &budgets(&catalog) + &similar_pairs(&catalog),
        Format::Json => json_text(&catalog),
        Format::Prompt => catalog.prompt(),
    };
    output::result(text)?;
    Ok(lists_all)
}

fn entry_of(opened: Opened) -> anyhow::Result<Entry> {
    Entry::of(&opened?).context("it has no `SKILL.md` with a description that can be read")
}

fn token_table(catalog: &Catalog) -> String {
    let mut text = "Estimated tokens (bytes / 4) at each loading step\n\n".to_owned();
    text += " listing      body      files  skill\n";

    let mut total = Tokens::default();
    for Entry {
        name, root, tokens, ..
    } in &catalog.entries
    {
        let label = if paths::file_name(root) == name {
            root.clone()
        } else {
            format!("{root} ({name})")
        };
        text += &token_row(*tokens, &sanitize(&label));

        total.listing += tokens.listing;
        total.body += tokens.body;
        total.files += tokens.files;
    }

    let skills = counted(catalog.entries.len(), "skill");
    text + &token_row(total, &format!("in all, for {skills}"))
}

/// The label comes last, so that its width in a terminal does not matter.
fn token_row(
    Tokens {
        listing,
        body,
        files,
    }: Tokens,
    label: &str,
) -> String {
    format!("{listing:>8} {body:>9} {files:>10}  {label}\n")
}

fn budgets(catalog: &Catalog) -> String {
    if catalog.budgets.is_empty() {
        return String::new();
    }

    let mut text = "\nListing budgets\n".to_owned();
    for budget in &catalog.budgets {
        let verdict = if budget.used > budget.limit {
            ", over budget"
        } else {
            ""
        };
        let _ = writeln!(
            text,
            "  {}: {} of {} {}{verdict}",
            budget.target, budget.used, budget.limit, budget.unit
        );
    }
    text
}

fn similar_pairs(catalog: &Catalog) -> String {
    if catalog.similar.is_empty() {
        return String::new();
    }

    let mut text =
        "\nNearly the same description, so a model cannot choose between them\n".to_owned();
    for pair in catalog.similar.iter().take(PAIRS_SHOWN) {
        let percent = pair.similarity * 100.0;
        let [first, second] = &pair.skills;
        let _ = writeln!(
            text,
            "  {percent:>3.0}%  {} and {}",
            sanitize(first),
            sanitize(second)
        );
    }

    if catalog.similar.len() > PAIRS_SHOWN {
        let more = catalog.similar.len() - PAIRS_SHOWN;
        let _ = writeln!(text, "  {more} more; `--format json` lists all.");
    }
    text
}
