//! What the caller trusts: a digest, a key, or both.

use ed25519_dalek::{SIGNATURE_LENGTH, VerifyingKey};

use super::{Problem, ProblemCode, stored_bytes};
use crate::bundle::manifest::{Manifest, SIGNATURE, is_sha256};
use crate::bundle::signature::is_signed_by;
use crate::tree::SkillTree;

#[derive(Clone, Debug, Default)]
pub struct Pins {
    /// In hexadecimal.
    pub digest: Option<String>,
    pub key: Option<VerifyingKey>,
}

#[derive(Debug, thiserror::Error)]
#[error("a digest is `sha256:` and 64 hexadecimal digits")]
pub struct InvalidDigest;

impl Pins {
    /// Reads `sha256:HEX`, and gives the digits.
    pub fn parse_digest(text: &str) -> Result<String, InvalidDigest> {
        let hex = text
            .trim()
            .strip_prefix("sha256:")
            .ok_or(InvalidDigest)?
            .to_ascii_lowercase();
        if !is_sha256(&hex) {
            return Err(InvalidDigest);
        }
        Ok(hex)
    }

    pub fn is_empty(&self) -> bool {
        self.digest.is_none() && self.key.is_none()
    }

    pub(super) fn problems(
        &self,
        tree: &SkillTree,
        manifest: &Manifest,
        manifest_bytes: &[u8],
    ) -> Vec<Problem> {
        let mut problems = Vec::new();

        if let Some(pinned) = &self.digest
            && *pinned != manifest.integrity.digest
        {
            let message = format!("Its digest is {}, not sha256:{pinned}.", manifest.digest());
            problems.push(Problem {
                code: ProblemCode::DigestMismatch,
                message,
            });
        }

        let signature_problem = match &self.key {
            Some(key) => check_signature(tree, key, manifest_bytes),
            None => check_signature_length(tree),
        };
        if let Some(problem) = signature_problem {
            problems.push(problem);
        }
        problems
    }
}

fn check_signature(tree: &SkillTree, key: &VerifyingKey, manifest_bytes: &[u8]) -> Option<Problem> {
    let Some(signature) = stored_bytes(tree, SIGNATURE) else {
        let message = "It is not signed, but a key was given.".to_owned();
        return Some(Problem {
            code: ProblemCode::Unsigned,
            message,
        });
    };
    if is_signed_by(key, manifest_bytes, signature) {
        return None;
    }

    let message =
        "Its signature was not made with this key, or its manifest was changed.".to_owned();
    Some(Problem {
        code: ProblemCode::BadSignature,
        message,
    })
}

/// No manifest lists the signature, so without this a file of any size could travel under its name.
fn check_signature_length(tree: &SkillTree) -> Option<Problem> {
    tree.entry(SIGNATURE)?;
    if stored_bytes(tree, SIGNATURE).is_some_and(|bytes| bytes.len() == SIGNATURE_LENGTH) {
        return None;
    }

    let message = format!("`{SIGNATURE}` is no Ed25519 signature.");
    Some(Problem {
        code: ProblemCode::BadSignature,
        message,
    })
}
