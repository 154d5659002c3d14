//! The small module, which is all that the users of an application download. It checks hashes and signatures.

use serde::{Deserialize, Serialize};

use super::buffers::Buffers;
use super::failure::Failure;
use super::options::Options;
use super::ready::{Installation, Ready, is_bundle};
use super::source::{Opened, Source};
use crate::base::versions;
use crate::bundle::verify::{Pins, Verification, verify};
use crate::findings::credentials;

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "kebab-case")]
pub enum Request {
    /// Prepares a pinned bundle for an install.
    PreparePinned { source: Source, options: Options },
    /// Compares an installed copy with its manifest.
    Verify { source: Source, options: Options },
    /// Masks the credentials that messages quote from a tool's input.
    Mask { messages: Vec<String> },
    /// Tells whether `version` is lower than `other`.
    IsLower { version: String, other: String },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Installation(Installation),
    /// The source is no pinned bundle, so only the checker can prepare it. This is `null` in JSON.
    NeedsChecker,
    Verification(Verification),
    Masked(Vec<String>),
    IsLower(bool),
}

pub fn answer(request: Request, buffers: &mut Buffers) -> Result<Answer, Failure> {
    match request {
        Request::PreparePinned { source, options } => {
            let pins = options.parse()?.pins;
            prepare_pinned(source.open(buffers), &pins, buffers)
        }
        Request::Verify { source, options } => {
            let pins = options.parse()?.pins;
            let verification = verify(&source.open_verbatim(buffers), &pins)
                .map_err(Failure::RefusedInstalledCopy)?;
            Ok(Answer::Verification(verification))
        }
        Request::IsLower { version, other } => {
            Ok(Answer::IsLower(versions::is_lower(&version, &other)))
        }
        Request::Mask { messages } => Ok(Answer::Masked(
            messages
                .iter()
                .map(|message| mask_quotes(message))
                .collect(),
        )),
    }
}

fn prepare_pinned(opened: Opened, pins: &Pins, buffers: &mut Buffers) -> Result<Answer, Failure> {
    match opened {
        Opened::Refused { cause, .. } => Err(Failure::RefusedArchive(cause)),
        Opened::Archive(tree) if is_bundle(&tree) && !pins.is_empty() => {
            let ready = Ready::as_shipped(tree, pins)?;
            Ok(Answer::Installation(ready.into_installation(buffers)))
        }
        Opened::Archive(_) | Opened::Folder(_) => Ok(Answer::NeedsChecker),
    }
}

/// Masks each stretch between backticks on its own, so that the sentence around a credential stays readable.
fn mask_quotes(message: &str) -> String {
    let stretches: Vec<_> = message.split('`').map(credentials::mask_lines).collect();
    stretches.join("`")
}
