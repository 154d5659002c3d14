//! `cargo bench -- [peers] [commands] [scale] [--tree DIR] [--skill DIR] [--seed N]`; see `docs/performance.md`.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "a benchmark uses the disk and the clock"
)]

mod commands;
mod editor;
mod generate;
mod measure;
mod packages;
mod peers;
mod running;
mod scale;

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use fastrand::Rng;
use tempfile::TempDir;

use self::measure::{Measured, SKILL_LINT};

const SKILLS_IN_TREE: usize = 2500;

#[derive(Parser)]
struct Arguments {
    /// Without any, all are run
    parts: Vec<Part>,
    /// A tree of skills to time, in place of a generated one
    #[arg(long)]
    tree: Option<PathBuf>,
    /// One skill to time, in place of a generated one
    #[arg(long)]
    skill: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Peers,
    Commands,
    Scale,
}

/// The folder that commands run in, and their inputs.
struct Bench {
    scratch: TempDir,
    seed: u64,
    tree: String,
    skill: String,
}

fn main() {
    let arguments = Arguments::parse();
    let bench = Bench::new(&arguments);
    let wants = |part: Part| arguments.parts.is_empty() || arguments.parts.contains(&part);

    if wants(Part::Peers) {
        println!("\npeers");
        peers::run(&bench);
        packages::run(&bench);
        running::run(&bench);
    }
    if wants(Part::Commands) {
        println!("\ncommands");
        commands::run(&bench);
    }
    if wants(Part::Scale) {
        println!("\nscale");
        scale::run(&bench);
    }
}

impl Bench {
    fn new(arguments: &Arguments) -> Self {
        let bench = Self {
            scratch: tempfile::tempdir().expect("there is a folder for temporary files"),
            seed: arguments.seed,
            tree: input_path(arguments.tree.as_deref(), "tree"),
            skill: input_path(arguments.skill.as_deref(), "one/usual"),
        };

        generate::tree(&mut bench.rng(), &bench.path("tree"), SKILLS_IN_TREE);
        generate::usual_skill(&mut bench.rng(), &bench.path("one/usual"));
        bench
    }

    fn rng(&self) -> Rng {
        Rng::with_seed(self.seed)
    }

    fn path(&self, path: &str) -> PathBuf {
        self.scratch.path().join(path)
    }

    /// Removes a file or a folder, if it is there.
    fn remove(&self, path: &str) {
        let path = self.path(path);
        let _ = if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        };
    }

    /// `None` if the program is not installed. In `arguments`, `TREE` and `SKILL` stand for the inputs.
    fn time(&self, program: &str, arguments: &str, prepare: impl Fn()) -> Option<Measured> {
        let mut words = vec![program];
        for word in arguments.split(' ') {
            words.push(match word {
                "TREE" => &self.tree,
                "SKILL" => &self.skill,
                _ => word,
            });
        }
        measure::command(self.scratch.path(), &words, prepare)
    }

    /// Times skill-lint itself. `prepare` runs before each run, off the clock.
    fn time_ours(&self, arguments: &str, prepare: impl Fn()) -> Measured {
        self.time(SKILL_LINT, arguments, prepare)
            .expect("the binary was built")
    }
}

/// Commands run in the scratch folder, so a given path is made absolute.
fn input_path(given: Option<&Path>, generated: &str) -> String {
    match given {
        Some(path) => std::path::absolute(path)
            .expect("the path is not empty")
            .display()
            .to_string(),
        None => generated.to_owned(),
    }
}
