//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::config::{Config, Settings};
use crate::disk::absolute;
use crate::disk::workspace::{Workspace, config_file, read_config};
use crate::findings::rules::Rule;
use crate::hosts::{HOST_IDS, Host};

#[derive(clap::Args, Default)]
pub struct SettingsOptions {
    /// A host whose own verdict is wanted; without any, each skill's are worked out
    #[arg(long = "target", short, value_name = "TARGET", value_delimiter = ',', value_parser = target_parser())]
    targets: Vec<&'static Host>,
    /// Report only these rules
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    select: Vec<Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<Rule>,
    #[command(flatten)]
    pub config: ConfigOptions,
}

#[derive(clap::Args, Default)]
pub struct ConfigOptions {
    /// Use this file instead of the nearest skill-lint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no skill-lint.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

/// Reads a target's name, and lists the names in help and completions.
pub fn target_parser() -> impl TypedValueParser<Value = &'static Host> {
    PossibleValuesParser::new(HOST_IDS).try_map(|id| Host::named(&id))
}

impl SettingsOptions {
    pub fn working_folder() -> anyhow::Result<PathBuf> {
        std::env::current_dir().context("cannot find the working directory")
    }

    pub fn workspace(&self) -> anyhow::Result<Workspace> {
        let mut workspace = self.config.workspace()?;
        workspace.settings.targets.clone_from(&self.targets);
        workspace.settings.select.clone_from(&self.select);
        workspace.settings.ignore.clone_from(&self.ignore);
        Ok(workspace)
    }
}

impl ConfigOptions {
    pub fn workspace(&self) -> anyhow::Result<Workspace> {
        let folder = SettingsOptions::working_folder()?;
        let settings = Settings {
            config: self.read_config(&folder)?,
            ..Settings::default()
        };
        Ok(Workspace::new(folder, settings))
    }

    /// The config file that applies.
    pub fn file(&self, working: &Path) -> Option<PathBuf> {
        match &self.config {
            Some(file) => Some(absolute(working, file)),
            None if self.no_config => None,
            None => config_file(working),
        }
    }

    fn read_config(&self, working: &Path) -> anyhow::Result<Config> {
        match self.file(working) {
            Some(file) => read_config(&file),
            None => Ok(Config::default()),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}
