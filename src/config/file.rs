//! `skill-lint.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::braces::{self, TooManyPatterns};
use crate::base::paths;
use crate::base::text::{LineIndex, Position, Unit};
use crate::findings::Severity;
use crate::findings::rules::Rule;
use crate::hosts::{HOST_IDS, Host, UnknownTarget};
use crate::tree::gitignore::Gitignore;
use crate::tree::sieve::Sieve;
use crate::tree::{Place, SKILL_FILE};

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
    /// A file of known findings that `check` passes over, from this file's folder. It hides no safety finding.
    baseline: Option<String>,
    /// The absolute path of the file's folder.
    #[serde(skip)]
    folder: String,
    /// Of positions in `overrides`, if there are any.
    #[serde(skip)]
    sieve: Option<Sieve>,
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
pub(super) enum Level {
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

#[derive(Debug, thiserror::Error)]
#[error("{}:{}: {message}", position.line, position.column)]
pub struct ConfigError {
    position: Position,
    message: String,
}

impl Config {
    /// Reads the text of a config file that lies in the absolute `folder`.
    pub fn parse(text: &str, folder: &str) -> Result<Self, ConfigError> {
        let error_at = |offset: usize, message: String| ConfigError {
            position: LineIndex::new(text, Unit::Characters).position(offset),
            message,
        };

        let mut config: Self = toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            error_at(offset, error.message().to_owned())
        })?;

        if let Some(rule) = config.lowered_safety_rule() {
            let message = format!(
                "`{rule}` is a safety rule, which a config file cannot lower; \
                 pass `--ignore {rule}` or `--baseline`"
            );
            return Err(error_at(text.find(rule.code()).unwrap_or(0), message));
        }

        folder.clone_into(&mut config.folder);
        config.sieve = config.sieve_of_overrides();
        Ok(config)
    }

    /// The baseline's path, which is absolute where the config's is.
    pub fn baseline(&self) -> Option<String> {
        let path = Path::new(&self.folder).join(self.baseline.as_ref()?);
        Some(paths::to_slash(&path))
    }

    /// Whether the skill in the folder `absolute` is not to be checked.
    pub fn excludes(&self, absolute: &str) -> bool {
        if self.exclude.0.is_empty() {
            return false;
        }
        // `demo/**` matches what the folder holds and not the folder, but means the skill all the same.
        self.matches(&self.exclude, &paths::child(absolute, SKILL_FILE))
    }

    pub(super) fn targets(&self, place: &Place) -> Vec<&'static Host> {
        let overridden = self.find_override(place, SKILL_FILE, |entry| entry.targets.as_ref());
        let targets = overridden.unwrap_or(&self.targets);
        targets.iter().map(|target| target.0).collect()
    }

    /// The level that the config gives a rule in one file of a skill.
    pub(super) fn level(&self, rule: Rule, place: &Place, path: &str) -> Option<Level> {
        let overridden = self.find_override(place, path, |entry| entry.rules.get(&rule));
        overridden.or_else(|| self.rules.get(&rule)).copied()
    }

    /// What `pick` gives for the last override that applies to a file of a skill and has that setting.
    fn find_override<T>(
        &self,
        place: &Place,
        path: &str,
        pick: impl Fn(&Override) -> Option<&T>,
    ) -> Option<&T> {
        let sieve = self.sieve.as_ref()?;
        let absolute = paths::child(place.absolute.as_deref()?, path);

        for position in sieve.candidates(paths::below(&self.folder, &absolute)?) {
            let entry = &self.overrides[position];
            if let Some(value) = pick(entry)
                && self.matches(&entry.paths, &absolute)
            {
                return Some(value);
            }
        }
        None
    }

    fn sieve_of_overrides(&self) -> Option<Sieve> {
        if self.overrides.is_empty() {
            return None;
        }

        let mut patterns = Vec::new();
        for (position, entry) in self.overrides.iter().enumerate() {
            patterns.extend(entry.paths.0.patterns().map(|pattern| (position, pattern)));
        }
        Some(Sieve::new(patterns.into_iter()))
    }

    /// The line for the file itself decides, or else that for the nearest folder above it.
    fn matches(&self, patterns: &Patterns, absolute: &str) -> bool {
        let Some(path) = paths::below(&self.folder, absolute) else {
            return false;
        };
        let path = path.trim_start_matches('/');

        for prefix in paths::prefixes(path).rev() {
            let is_folder = prefix.len() < path.len();
            if let Some(line) = patterns.0.deciding_line(prefix, is_folder) {
                return line.ignores();
            }
        }
        false
    }

    fn lowered_safety_rule(&self) -> Option<Rule> {
        let overridden = self.overrides.iter().flat_map(|entry| &entry.rules);
        for (&rule, level) in self.rules.iter().chain(overridden) {
            if rule.guards_safety() && level.severity() < Some(rule.severity()) {
                return Some(rule);
            }
        }
        None
    }
}

impl Level {
    pub(super) const fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl TryFrom<String> for Target {
    type Error = UnknownTarget;

    fn try_from(id: String) -> Result<Self, Self::Error> {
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
    type Error = TooManyPatterns;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut expanded = Vec::new();
        for pattern in &patterns {
            expanded.extend(braces::expand(pattern)?);
        }

        let mut lines = Vec::new();
        for line in &expanded {
            // `./vendor` means what `/vendor` does to git.
            lines.push(if line.starts_with("./") {
                &line[1..]
            } else {
                line
            });
        }
        Ok(Self(Gitignore::new(lines)))
    }
}
