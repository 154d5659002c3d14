//! The list of rules. Each has a page in `rules/` with its reason, source and examples.

use std::fmt;
use std::str::FromStr;

use super::{Severity, quoted};
use crate::base::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Files,
    Header,
    Body,
    References,
    Scripts,
    WebSkill,
    OpenTiny,
    Safety,
    Bundles,
}

/// Declares `Rule` with its code, group, usual severity and page, from one line for each rule.
macro_rules! rules {
    ($($group:ident { $($rule:ident $code:literal $severity:ident,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule { $($($rule,)*)* }

        impl Rule {
            pub const ALL: &[Self] = &[$($(Self::$rule,)*)*];

            pub const fn code(self) -> &'static str {
                match self { $($(Self::$rule => $code,)*)* }
            }

            pub const fn group(self) -> Group {
                match self { $($(Self::$rule => Group::$group,)*)* }
            }

            /// The usual severity. Host facts decide it for a finding that depends on the host.
            pub const fn severity(self) -> Severity {
                match self { $($(Self::$rule => Severity::$severity,)*)* }
            }

            pub const fn page(self) -> &'static str {
                match self { $($(Self::$rule => include_str!(concat!("../../rules/", $code, ".md")),)*)* }
            }
        }
    };
}

rules! {
    Files {
        InvalidEncoding "invalid-encoding" Error,
        ByteOrderMark "byte-order-mark" Warning,
        SkillFileName "skill-file-name" Error,
        SkillLocation "skill-location" Error,
        SkillTooLarge "skill-too-large" Error,
        DuplicateName "duplicate-name" Warning,
        InvalidOpenaiYaml "invalid-openai-yaml" Warning,
        InvalidManifest "invalid-manifest" Error,
        UnknownRuleCode "unknown-rule-code" Warning,
    }
    Header {
        MissingHeader "missing-header" Error,
        HeaderFence "header-fence" Error,
        InvalidYaml "invalid-yaml" Error,
        DuplicateKey "duplicate-key" Error,
        TruncatedValue "truncated-value" Error,
        DashesInHeader "dashes-in-header" Warning,
        MissingName "missing-name" Error,
        InvalidName "invalid-name" Error,
        NameMismatch "name-mismatch" Error,
        MissingDescription "missing-description" Error,
        TagInDescription "tag-in-description" Error,
        ValueTooLong "value-too-long" Error,
        InvalidValue "invalid-value" Error,
        NumberLosesDigits "number-loses-digits" Warning,
        UnknownKey "unknown-key" Info,
        IgnoredKey "ignored-key" Warning,
        InvalidHook "invalid-hook" Error,
        HookCommand "hook-command" Warning,
        UnknownGrant "unknown-grant" Warning,
    }
    Body {
        BodyOverBudget "body-over-budget" Info,
        EmptyBody "empty-body" Error,
        UnclosedFence "unclosed-fence" Warning,
        InvalidJsonArgument "invalid-json-argument" Warning,
        InlineCommand "inline-command" Warning,
        FailingInlineCommand "failing-inline-command" Warning,
        ArgumentPlaceholder "argument-placeholder" Warning,
        UnexpandedVariable "unexpanded-variable" Warning,
    }
    References {
        MissingFile "missing-file" Warning,
        WrongLetterCase "wrong-letter-case" Warning,
        PathOutsideSkill "path-outside-skill" Warning,
        AuthorPath "author-path" Warning,
        DeadAnchor "dead-anchor" Warning,
        MisleadingLinkText "misleading-link-text" Warning,
        UnreachablePage "unreachable-page" Info,
        DeepReference "deep-reference" Info,
    }
    Scripts {
        SyntaxError "syntax-error" Error,
        UnresolvedImport "unresolved-import" Error,
        ModuleFormat "module-format" Error,
        CrlfShebang "crlf-shebang" Warning,
        CrlfShellScript "crlf-shell-script" Warning,
        ScriptNotExecutable "script-not-executable" Warning,
        RefusedCommand "refused-command" Warning,
        UnboundName "unbound-name" Error,
        UndeclaredPackage "undeclared-package" Warning,
        NeedsNewerPython "needs-newer-python" Warning,
        NeedsNewerBash "needs-newer-bash" Warning,
        InteractivePrompt "interactive-prompt" Warning,
        InvalidDataFile "invalid-data-file" Warning,
    }
    WebSkill {
        UnsupportedScript "unsupported-script" Error,
        MissingRunExport "missing-run-export" Error,
        RunNotFunction "run-not-function" Error,
        MissingInputSchema "missing-input-schema" Error,
        UnsupportedType "unsupported-type" Error,
        DateInput "date-input" Warning,
        DynamicValue "dynamic-value" Error,
        InvalidSchema "invalid-schema" Error,
        InvalidDefault "invalid-default" Warning,
        SchemaDrift "schema-drift" Warning,
        UndeclaredInputField "undeclared-input-field" Warning,
        InvalidResult "invalid-result" Error,
        UnavailableGlobal "unavailable-global" Error,
        UndefinedName "undefined-name" Error,
        UnavailableImport "unavailable-import" Error,
        MissingContextFile "missing-context-file" Error,
        InvalidToolName "invalid-tool-name" Error,
        RefusedTool "refused-tool" Warning,
        UnknownTool "unknown-tool" Warning,
        UnservedTools "unserved-tools" Warning,
        InvalidCase "invalid-case" Error,
        MissingDependency "missing-dependency" Error,
        DependencyCycle "dependency-cycle" Error,
    }
    OpenTiny {
        InvalidExtensionMeta "invalid-extension-meta" Error,
        InvalidExtensionIndex "invalid-extension-index" Error,
        InvalidExtensionTools "invalid-extension-tools" Error,
        DuplicateAlias "duplicate-alias" Warning,
    }
    Safety {
        LeakedCredential "leaked-credential" Error,
        HiddenText "hidden-text" Error,
        BidiOverride "bidi-override" Error,
        SymlinkOutsideSkill "symlink-outside-skill" Warning,
        DownloadPipedToShell "download-piped-to-shell" Info,
        UnreadableFile "unreadable-file" Error,
        LimitExceeded "limit-exceeded" Error,
        InvalidBundle "invalid-bundle" Error,
        StaleModule "stale-module" Error,
    }
    Bundles {
        ExcludedFile "excluded-file" Error,
        UnportableName "unportable-name" Error,
        UnpackableEntry "unpackable-entry" Error,
    }
}

impl Rule {
    /// Whether only the command line may lower it, so that a stranger's files cannot.
    pub fn guards_safety(self) -> bool {
        self.group() == Group::Safety && self.severity() > Severity::Info
    }

    /// The one target that the rule belongs to, if any.
    pub const fn target(self) -> Option<&'static str> {
        match self.group() {
            Group::WebSkill => Some("webskill"),
            Group::OpenTiny => Some("opentiny"),
            _ => None,
        }
    }

    /// The sentence below the title of the rule's page.
    pub fn summary(self) -> &'static str {
        self.page().lines().nth(2).unwrap_or_default()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

#[derive(Debug)]
pub struct UnknownRule(String);

impl fmt::Display for UnknownRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "no rule has the code {}; ", quoted(&self.0))?;

        match text::nearest(&self.0, Rule::ALL.iter().map(|rule| rule.code())) {
            Some(code) => write!(formatter, "did you mean `{code}`?"),
            None => write!(formatter, "`skill-lint explain` lists the rules"),
        }
    }
}

impl std::error::Error for UnknownRule {}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(code: &str) -> Result<Self, UnknownRule> {
        let rule = Self::ALL.iter().find(|rule| rule.code() == code);
        rule.copied().ok_or_else(|| UnknownRule(code.to_owned()))
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for Rule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rule".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::ALL })
    }
}
