//! The `version` of a skill.

use semver::Version;

/// Also reads `v1.2` and `2`, which authors write too.
pub fn parse(text: &str) -> Option<Version> {
    let text = text.trim_start_matches('v');

    ["", ".0", ".0.0"]
        .iter()
        .find_map(|padding| Version::parse(&format!("{text}{padding}")).ok())
}

/// `false` unless both are semantic versions.
pub fn is_lower(version: &str, other: &str) -> bool {
    match (parse(version), parse(other)) {
        (Some(version), Some(other)) => version.cmp_precedence(&other).is_lt(),
        _ => false,
    }
}

/// `v1.2` is the same as `1.2.0`.
pub fn is_same(version: &str, other: &str) -> bool {
    version == other || parse(version).is_some_and(|version| Some(version) == parse(other))
}
