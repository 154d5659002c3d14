//! What each host accepts, read from the data in `rules/hosts/`, and the verdict of several hosts together.

pub mod folders;
mod table;
pub mod targets;
mod vocabulary;

pub use self::table::Table;
pub use self::vocabulary::{KeyType, Limit, Measure, Outcome, Situation};
use crate::base::text::{self, Unit};
use crate::findings::quoted;

// `HOSTS`, `HOST_IDS` and `KEY_MEANINGS`, which `build.rs` writes.
include!(concat!(env!("OUT_DIR"), "/hosts.rs"));

#[derive(Debug)]
pub struct Host {
    pub id: &'static str,
    pub title: &'static str,
    /// The release that these facts hold for.
    pub version: &'static str,
    pub source: &'static str,
    /// Whether it loads skills from a disk.
    pub local: bool,
    /// What a breach of the specification leads to, where `loading` does not say.
    pub spec_breach: Option<Outcome>,
    /// Skill folders where this host alone decides what is an error.
    pub owns: &'static [&'static str],
    /// Skill folders that it loads.
    pub reads: &'static [&'static str],
    /// How many folders below one of those a skill may lie.
    pub max_depth: Option<usize>,
    pub named_after_folder: bool,
    /// Whether a bundle for it holds one folder named after the skill.
    pub enclosing_folder: bool,
    pub loading: Table<Situation, Outcome>,
    /// Adds to `loading` when the host is asked for by name.
    pub when_named: Table<Situation, Outcome>,
    pub unit: Unit,
    pub limits: Table<Measure, Limit>,
    pub keys: Table<&'static str, KeyType>,
    /// What a value of another type than `keys` gives leads to.
    pub wrong_type: Option<Outcome>,
    /// Keys that an author may expect to work here, each with what to do instead.
    pub ignores: Table<&'static str, &'static str>,
    /// Placeholders for the skill's folder that it expands in the body.
    pub path_variables: &'static [&'static str],
    /// The names that `allowed-tools` can grant, where they are known.
    pub tools: &'static [&'static str],
    pub hook_events: &'static [&'static str],
}

#[derive(Debug, thiserror::Error)]
#[error("no target is named {}; choose {}", quoted(.0), text::listed(HOST_IDS, "or"))]
pub struct UnknownTarget(String);

impl Host {
    /// What a host's file leaves out.
    const BLANK: Self = Self {
        id: "",
        title: "",
        version: "",
        source: "",
        local: false,
        spec_breach: None,
        owns: &[],
        reads: &[],
        max_depth: None,
        named_after_folder: false,
        enclosing_folder: false,
        loading: Table(&[]),
        when_named: Table(&[]),
        unit: Unit::Characters,
        limits: Table(&[]),
        keys: Table(&[]),
        wrong_type: None,
        ignores: Table(&[]),
        path_variables: &[],
        tools: &[],
        hook_events: &[],
    };

    pub fn named(id: &str) -> Result<&'static Self, UnknownTarget> {
        HOSTS
            .iter()
            .find(|host| host.id == id)
            .ok_or_else(|| UnknownTarget(id.to_owned()))
    }

    pub fn spec() -> &'static Self {
        Self::built_in("spec")
    }

    pub fn webskill() -> &'static Self {
        Self::built_in("webskill")
    }

    pub fn opentiny() -> &'static Self {
        Self::built_in("opentiny")
    }

    pub fn claude_code() -> &'static Self {
        Self::built_in("claude-code")
    }

    pub fn codex() -> &'static Self {
        Self::built_in("codex")
    }

    pub fn openclaw() -> &'static Self {
        Self::built_in("openclaw")
    }

    /// The host that alone decides what is an error in a folder such as `.claude/skills`.
    pub fn owner_of(skills_folder: &str) -> Option<&'static Self> {
        HOSTS.iter().find(|host| host.owns.contains(&skills_folder))
    }

    fn built_in(id: &str) -> &'static Self {
        Self::named(id).expect("build.rs lists this host")
    }

    /// What this host does in a situation, unless it accepts it. `is_named` is whether the user asked for this host.
    pub fn outcome(&self, situation: Situation, is_named: bool) -> Option<Outcome> {
        let mut own = self.loading.get(situation);
        if own.is_none() && is_named {
            own = self.when_named.get(situation);
        }

        let outcome = match own {
            Some(&outcome) => outcome,
            None => self.inherit(*Self::spec().loading.get(situation)?, is_named)?,
        };
        if outcome == Outcome::Accepted {
            return None;
        }
        Some(outcome)
    }

    /// This host's own limit, or else the specification's if the host follows that.
    pub fn limit(&self, measure: Measure, is_named: bool) -> Option<Limit> {
        if let Some(&limit) = self.limits.get(measure) {
            return Some(limit);
        }

        let limit = Self::spec().limits.get(measure)?;
        Some(Limit {
            max: limit.max,
            past: self.inherit(limit.past, is_named)?,
        })
    }

    /// What an outcome of the specification becomes on this host, if the host follows the specification.
    fn inherit(&self, by_the_spec: Outcome, is_named: bool) -> Option<Outcome> {
        // A WebSkill under `.claude/skills` is only detected as one, and Claude Code still judges its header.
        if !is_named && !self.local {
            return None;
        }

        let breach = self.spec_breach?;
        Some(if by_the_spec == Outcome::Breach {
            breach
        } else {
            by_the_spec
        })
    }
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
