//! `skill-lint catalog`.

use std::fmt::Write as _;
use std::path::PathBuf;

use super::options::{SettingsOptions, target_parser};
use super::{Outcome, output};
use crate::authoring::catalog::{Catalog, Entry, Tokens};
use crate::base::text::counted;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::findings::sanitize;
use crate::hosts::{HOSTS, Host};
use crate::report::json_text;
use crate::tree::SkillTree;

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
    let list = |source: &Source, tree: Result<SkillTree, String>| {
        let (Source::Folder(path) | Source::Archive(path)) = source;
        let entry = tree.and_then(|tree| {
            Entry::of(&tree).ok_or_else(|| {
                "it has no `SKILL.md` with a description that can be read".to_owned()
            })
        });
        entry.map_err(|cause| {
            sanitize(&format!(
                "{} is left out: {cause}.",
                workspace.display(path)
            ))
        })
    };
    let results = workspace.each_skill(workspace.find(&arguments.paths)?, Reading::Listing, &list);
    let is_whole = results.iter().all(Result::is_ok);
    let entries = results
        .into_iter()
        .filter_map(|result| result.map_err(output::note).ok())
        .collect();
    let hosts = if arguments.targets.is_empty() {
        HOSTS.iter().collect()
    } else {
        arguments.targets.clone()
    };
    let catalog = Catalog::new(entries, &hosts, arguments.context_window);
    output::result(match arguments.format {
        Format::Table => table(&catalog),
        Format::Json => json_text(&catalog),
        Format::Prompt => catalog.prompt(),
    })?;
    Ok(is_whole)
}

fn table(catalog: &Catalog) -> String {
    // The names come last, so that their width in a terminal does not matter.
    let row = |tokens: Tokens, label: &str| {
        format!(
            "{:>8} {:>9} {:>10}  {label}\n",
            tokens.listing, tokens.body, tokens.files
        )
    };
    let mut text = format!(
        "Estimated tokens (bytes / 4) at each loading step\n\n{:>8} {:>9} {:>10}  skill\n",
        "listing", "body", "files"
    );
    let mut total = Tokens::default();
    for Entry {
        name, root, tokens, ..
    } in &catalog.entries
    {
        text += &row(
            *tokens,
            &sanitize(&if crate::base::paths::file_name(root) == name {
                root.clone()
            } else {
                format!("{root} ({name})")
            }),
        );
        total = Tokens {
            listing: total.listing + tokens.listing,
            body: total.body + tokens.body,
            files: total.files + tokens.files,
        };
    }
    text += &row(
        total,
        &format!("in all, for {}", counted(catalog.entries.len(), "skill")),
    );
    text += if catalog.budgets.is_empty() {
        ""
    } else {
        "\nListing budgets\n"
    };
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
    text += if catalog.similar.is_empty() {
        ""
    } else {
        "\nNearly the same description, so a model cannot choose between them\n"
    };
    for pair in catalog.similar.iter().take(PAIRS_SHOWN) {
        let _ = writeln!(
            text,
            "  {:>3.0}%  {} and {}",
            pair.similarity * 100.0,
            sanitize(&pair.skills[0]),
            sanitize(&pair.skills[1])
        );
    }
    if catalog.similar.len() > PAIRS_SHOWN {
        let _ = writeln!(
            text,
            "  {} more; `--format json` lists all.",
            catalog.similar.len() - PAIRS_SHOWN
        );
    }
    text
}
