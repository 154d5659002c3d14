//! What each host accepts, read from the data in `rules/hosts/`.

pub mod targets;

use crate::base::text;
use crate::base::text::Unit;
use crate::findings::{Severity, quoted};

// `HOSTS`, `HOST_IDS` and `KEY_MEANINGS`, which `build.rs` writes.
include!(concat!(env!("OUT_DIR"), "/hosts.rs"));

/// A small map that needs no setting up at run time.
#[derive(Debug)]
pub struct Table<K: 'static, V: 'static>(&'static [(K, V)]);

impl<K: Copy, V> Table<K, V> {
    pub fn get<Q>(&self, key: Q) -> Option<&'static V>
    where
        K: PartialEq<Q>,
    {
        self.iter()
            .find(|(own, _)| *own == key)
            .map(|(_, value)| value)
    }

    pub fn has<Q>(&self, key: Q) -> bool
    where
        K: PartialEq<Q>,
    {
        self.get(key).is_some()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> + use<K, V> {
        self.iter().map(|(key, _)| key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &'static V)> + use<K, V> {
        self.0.iter().map(|(key, value)| (*key, value))
    }
}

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
}

/// An input that hosts disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Situation {
    ByteOrderMark,
    InvalidUtf8,
    Utf16,
    LowerCaseFileName,
    LinkedSkillFile,
    SkillFileLinkedOutside,
    DotFolder,
    ReservedFolder,
    NestedSkill,
    SecondSkillFile,
    NoHeader,
    SpaceAfterFence,
    InvalidYaml,
    UnquotedColon,
    WrappedColon,
    BrokenQuotes,
    LeadingBacktick,
    LeadingAsterisk,
    TextAfterBrackets,
    TabIndentation,
    DuplicateKey,
    HashCutsValue,
    DashesInPlainValue,
    DashesInQuotedValue,
    NoName,
    NameMismatch,
    NameOutsideSpec,
    NameWithSymbols,
    NonAsciiName,
    ReservedWordInName,
    NoDescription,
    EmptyDescription,
    CollectionAsText,
    NumberAsText,
    TagInDescription,
    BadCompatibility,
    MetadataNotMap,
    NestedMetadata,
    ReservedMetadataKey,
    AllowedToolsList,
    ExtraKey,
    InlineCommand,
    ArgumentPlaceholder,
    PriceAsArgument,
    BrokenOpenaiYaml,
}

/// What a host does with such input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Accepted,
    Breach,
    Refused,
    Rejected,
    HeaderDiscarded,
    DescriptionDiscarded,
    Hidden,
    Cut,
    BodyAsDescription,
    LastWins,
    CutInListing,
    Misread,
    Ignored,
    Rewritten,
    Executed,
    NotGuaranteed,
    Unverified,
}

impl Outcome {
    pub const fn severity(self) -> Severity {
        match self {
            Self::Accepted => Severity::Info,
            Self::Breach
            | Self::Refused
            | Self::Rejected
            | Self::HeaderDiscarded
            | Self::DescriptionDiscarded
            | Self::Hidden
            | Self::Cut => Severity::Error,
            _ => Severity::Warning,
        }
    }

    /// Completes a sentence that starts with the names of hosts.
    pub const fn predicate(self) -> &'static str {
        match self {
            Self::Accepted => "will accept it",
            Self::Breach => "does not allow this",
            Self::Refused => "will not load the skill",
            Self::Rejected => "will reject the upload",
            Self::HeaderDiscarded => "will discard every header field",
            Self::DescriptionDiscarded | Self::BodyAsDescription => {
                "will use the body's first line as the description"
            }
            Self::Hidden => "will hide the skill from the model",
            Self::Cut => "will cut the value there",
            Self::LastWins => "will keep only the last value",
            Self::CutInListing => "will cut it short in the list that the model sees",
            Self::Misread => "will not read it as meant",
            Self::Ignored => "will ignore it",
            Self::Rewritten => "will replace it in the text",
            Self::Executed => "will run it whenever the skill is invoked",
            Self::NotGuaranteed => "need not accept that",
            Self::Unverified => "may not load the skill",
        }
    }
}

/// Something that a host bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Name,
    Description,
    Compatibility,
    /// The description with `when_to_use`, as listed for the model.
    Listing,
    SkillFileBytes,
    FileBytes,
    TotalBytes,
    ZipBytes,
    Files,
    /// The names and descriptions of all skills together.
    CatalogCharacters,
    CatalogSkills,
    /// The same, in percent of the model's context window.
    CatalogPercent,
}

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub max: u64,
    pub past: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeyType {
    String,
    /// A string, or anything that the host turns into one.
    Text,
    Boolean,
    /// Also yes, no, on, off, 1 and 0, quoted or not.
    LooseBoolean,
    List,
    StringOrList,
    Map,
    Choice(&'static [&'static str]),
}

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
    };

    pub fn named(id: &str) -> Result<&'static Self, String> {
        HOSTS.iter().find(|host| host.id == id).ok_or_else(|| {
            format!(
                "no target is named {}; choose {}",
                quoted(id),
                text::listed(HOST_IDS, "or")
            )
        })
    }

    pub fn spec() -> &'static Self {
        &HOSTS[0]
    }

    pub fn webskill() -> &'static Self {
        &HOSTS[1]
    }

    pub fn opentiny() -> &'static Self {
        &HOSTS[2]
    }

    pub fn outcome(&self, situation: Situation, named: bool) -> Option<Outcome> {
        let own = self
            .loading
            .get(situation)
            .or_else(|| self.when_named.get(situation).filter(|_| named));
        own.copied()
            .or_else(|| self.inherited(*Self::spec().loading.get(situation)?, named))
            .filter(|&outcome| outcome != Outcome::Accepted)
    }

    pub fn limit(&self, measure: Measure, named: bool) -> Option<Limit> {
        self.limits.get(measure).copied().or_else(|| {
            let limit = Self::spec().limits.get(measure)?;
            Some(Limit {
                max: limit.max,
                past: self.inherited(limit.past, named)?,
            })
        })
    }

    /// A format that was only detected adds its own rules; it does not take over from the folder's owner.
    fn inherited(&self, by_the_spec: Outcome, named: bool) -> Option<Outcome> {
        let breach = self.spec_breach.filter(|_| named || self.local)?;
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
