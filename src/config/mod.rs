//! `skill-lint.toml`, and the settings that it and the command line give the engine.

mod braces;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::paths;
use crate::base::text::{LineIndex, Unit};
use crate::findings::Severity;
use crate::findings::rules::Rule;
use crate::hosts::{HOST_IDS, Host};
use crate::tree::Place;
use crate::tree::gitignore::{Gitignore, Line};

pub const CONFIG_FILE: &str = "skill-lint.toml";

/// The settings in `skill-lint.toml`. Patterns have the syntax of `.gitignore` with `{a,b}`, relative to that file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The hosts that judge every skill. Without any, each skill's are worked out.
    targets: Vec<Target>,
    /// Skills that are not checked.
    #[schemars(with = "Vec<String>")]
    exclude: Patterns,
    /// A level for each rule code. Safety rules can only be raised.
    rules: BTreeMap<Rule, Level>,
    /// Settings for some paths. Later ones win.
    overrides: Vec<Override>,
    /// The absolute path of the file's folder.
    #[serde(skip)]
    folder: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Override {
    /// The skills or files that this applies to.
    #[schemars(with = "Vec<String>")]
    paths: Patterns,
    /// The hosts that judge the matching skills.
    targets: Option<Vec<Target>>,
    /// A level for each rule code, in the matching files.
    #[serde(default)]
    rules: BTreeMap<Rule, Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Target(&'static Host);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Patterns(Gitignore);

/// Everything besides a skill's files that decides its findings.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub config: Config,
    /// From the command line, so they win over the config's.
    pub targets: Vec<&'static Host>,
    /// If not empty, the only rules reported.
    pub select: Vec<Rule>,
    pub ignore: Vec<Rule>,
    /// What columns count.
    pub columns: Unit,
}

impl Config {
    /// Reads the text of a config file that lies in the absolute `folder`. An error starts with its line and column.
    pub fn parse(text: &str, folder: &str) -> Result<Self, String> {
        let at = |offset: usize, message: &str| {
            let position = LineIndex::new(text, Unit::Characters).position(offset);
            format!("{}:{}: {message}", position.line, position.column)
        };
        let config: Self = toml::from_str(text)
            .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
        let mut levels = config
            .rules
            .iter()
            .chain(config.overrides.iter().flat_map(|entry| &entry.rules));
        if let Some((rule, _)) = levels
            .find(|(rule, level)| rule.guards_safety() && level.severity() < Some(rule.severity()))
        {
            let message = format!(
                "`{rule}` is a safety rule, which a config file cannot lower; pass `--ignore {rule}` or use a baseline"
            );
            return Err(at(text.find(rule.code()).unwrap_or(0), &message));
        }
        Ok(Self {
            folder: folder.to_owned(),
            ..config
        })
    }

    pub fn excludes(&self, absolute: &str) -> bool {
        // `demo/**` matches what the folder holds, not the folder, and means the skill all the same.
        !self.exclude.0.is_empty()
            && self.matches(
                &self.exclude,
                &paths::child(absolute, crate::tree::SKILL_FILE),
            )
    }

    fn matches(&self, patterns: &Patterns, absolute: &str) -> bool {
        let Some(path) =
            paths::below(&self.folder, absolute).map(|path| path.trim_start_matches('/'))
        else {
            return false;
        };
        let innermost = paths::prefixes(path)
            .rev()
            .find_map(|part| patterns.0.deciding_line(part, part.len() < path.len()));
        innermost.is_some_and(Line::ignores)
    }

    /// The overrides for a file of a skill, strongest first.
    fn overrides_for(&self, place: &Place, path: &str) -> impl Iterator<Item = &Override> {
        let absolute = place
            .absolute
            .as_deref()
            .filter(|_| !self.overrides.is_empty())
            .map(|root| paths::child(root, path));
        self.overrides.iter().rev().filter(move |entry| {
            absolute
                .as_deref()
                .is_some_and(|path| self.matches(&entry.paths, path))
        })
    }
}

impl Settings {
    pub fn named_targets(&self, place: &Place) -> Vec<&'static Host> {
        let overridden = self
            .config
            .overrides_for(place, crate::tree::SKILL_FILE)
            .find_map(|entry| entry.targets.as_ref());
        let configured = overridden
            .unwrap_or(&self.config.targets)
            .iter()
            .map(|target| target.0);
        let mut targets: Vec<&Host> = if self.targets.is_empty() {
            configured.collect()
        } else {
            self.targets.clone()
        };
        targets.sort_by_key(|host| HOST_IDS.iter().position(|&id| id == host.id));
        targets.dedup();
        targets
    }

    pub fn is_selected(&self, rule: Rule) -> bool {
        !self.ignore.contains(&rule) && (self.select.is_empty() || self.select.contains(&rule))
    }

    /// The severity at which a finding is reported, if it is.
    pub fn severity(
        &self,
        rule: Rule,
        found: Severity,
        place: &Place,
        path: &str,
    ) -> Option<Severity> {
        if !self.is_selected(rule) {
            return None;
        }
        let overridden = self
            .config
            .overrides_for(place, path)
            .find_map(|entry| entry.rules.get(&rule));
        match overridden
            .or_else(|| self.config.rules.get(&rule))
            .map(|level| level.severity())
        {
            None => Some(found),
            Some(level) if rule.guards_safety() => level.max(Some(found)),
            Some(None) if self.select.contains(&rule) => Some(found),
            Some(level) => level,
        }
    }
}

impl Level {
    const fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        Host::named(&id).map(Self)
    }
}

impl JsonSchema for Target {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": HOST_IDS })
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let mut expanded = Vec::new();
        for pattern in &patterns {
            expanded.extend(braces::expand(pattern)?);
        }

        // `./vendor` means what `/vendor` does to git.
        let lines = expanded.iter().map(|line| {
            line.strip_prefix('.')
                .filter(|rest| rest.starts_with('/'))
                .unwrap_or(line)
        });
        Ok(Self(Gitignore::new(lines)))
    }
}
