//! Keys and tokens in files that others will get.

use crate::findings::credentials::Credential;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::skill::Skill;
use crate::tree::exclusions::Reason;

const HELP: &str = "Revoke it, and read it from the environment instead. Removing it does not \
                    take it out of the repository's history.";

/// The findings for the `credentials` that the file at `path` holds.
pub fn leaked_credential(
    skill: &Skill<'_>,
    path: &str,
    credentials: &[Credential],
) -> Vec<Finding> {
    if credentials.is_empty() {
        return Vec::new();
    }
    let Some(severity) = severity_of_leak(skill, path) else {
        return Vec::new();
    };

    let mut findings = Vec::new();
    for credential in credentials {
        let message = format!("This is {}.", credential.kind);
        findings.push(
            Finding::new(Rule::LeakedCredential, path, credential.span, message)
                .help(HELP)
                .severity(severity),
        );
    }
    findings
}

/// How bad a credential in this file is. `None` if the file stays private, as `.env` does.
fn severity_of_leak(skill: &Skill<'_>, path: &str) -> Option<Severity> {
    if skill.tree.imported().files.contains_key(path) {
        return Some(Severity::Error);
    }

    let entry = skill.tree.entry(path)?;
    if skill.publishes(path) || skill.leads_to(path) {
        return Some(Severity::Error);
    }

    match skill.exclusions().reason(path, entry)? {
        // `pack` leaves a key file out, but a repository does not.
        Reason::PrivateKey => Some(Severity::Warning),
        Reason::Ignored { .. } => Some(Severity::Info),
        _ => None,
    }
}
