//! The words in which the files in `rules/hosts/` state their facts.

use crate::findings::Severity;

/// An input that hosts disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Situation {
    ByteOrderMark,
    InvalidUtf8,
    Utf16,
    LowerCaseFileName,
    LinkedSkillFile,
    SkillFileLinkedOutside,
    FolderLinkedOutside,
    LooseFile,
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
    NameWithSpace,
    NameWithColon,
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
    EmptyBody,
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
    ListedByName,
    ListedOnItsOwn,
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
            Self::ListedByName => "will list the skill by its name alone",
            Self::ListedOnItsOwn => "will list it as a skill of its own",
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
    /// What happens above `max`.
    pub past: Outcome,
}

/// The type that a host wants for the value of a header key.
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
    ChoiceOrInteger(&'static [&'static str]),
    /// Has a rule of its own, `invalid-hook`.
    Hooks,
    Any,
}
