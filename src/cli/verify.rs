//! `skill-lint verify` and `skill-lint unpack`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;

use super::options::TextOrJson;
use super::{Outcome, output};
use crate::base::text::counted;
use crate::bundle::manifest::sha256;
use crate::bundle::verify::{FileStatus, Pins, ProblemCode, Status, Verification};
use crate::bundle::{self, archive, signature};
use crate::disk::install::{Installed, Permission, install};
use crate::disk::load::{Reading, load, read_archive};
use crate::disk::{printable_path, read_text};
use crate::findings::sanitize;
use crate::report::json_text;
use crate::tree::{Place, SkillTree};

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// A bundle, or the folder that one was installed as
    #[arg(value_name = "BUNDLE|FOLDER")]
    path: PathBuf,
    #[command(flatten)]
    trust: TrustOptions,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

#[derive(clap::Args)]
pub struct UnpackArguments {
    bundle: PathBuf,
    /// The folder that gets <name>/
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    trust: TrustOptions,
    /// Replace a folder that was not installed by unpack, or that has local edits
    #[arg(long)]
    force: bool,
    /// Replace a higher version of the skill
    #[arg(long)]
    allow_downgrade: bool,
}

#[derive(clap::Args)]
struct TrustOptions {
    /// The content digest that it must have
    #[arg(long, value_name = "sha256:HEX", value_parser = Pins::parse_digest)]
    digest: Option<String>,
    /// The Ed25519 public key, in PEM form, that must have signed it
    #[arg(long, value_name = "PUBLIC_KEY")]
    key: Option<PathBuf>,
}

impl TrustOptions {
    fn pins(&self) -> anyhow::Result<Pins> {
        let mut pins = Pins {
            digest: self.digest.clone(),
            key: None,
        };

        if let Some(file) = &self.key {
            let key =
                signature::public_key(&read_text(file)?).with_context(|| printable_path(file))?;
            pins.key = Some(key);
        }
        Ok(pins)
    }
}

const OTHER_KIND_OF_DIGEST: &str = " That is the other kind of digest: the hash of this zip's own bytes, as an index lists it. `--digest` takes the content digest, which `pack` prints.";

enum Examined {
    /// It may have passed or failed.
    Compared(Box<SkillTree>, Box<Verification>),
    /// With a sentence that says why it could not be compared with a manifest.
    Refused(String),
}

pub fn verify(arguments: &VerifyArguments) -> Outcome {
    let pins = arguments.trust.pins()?;

    let verification = match examine(&arguments.path, &pins)? {
        Examined::Compared(_, verification) => verification,
        Examined::Refused(message) => {
            print_refusal(&message, arguments.format)?;
            return Ok(false);
        }
    };

    let text = match arguments.format {
        TextOrJson::Text => {
            describe_files(&verification.files) + &describe_verdict(&verification, &pins)
        }
        TextOrJson::Json => json_text(&verification),
    };
    output::result(text)?;
    Ok(verification.ok)
}

fn print_refusal(message: &str, format: TextOrJson) -> anyhow::Result<()> {
    if format == TextOrJson::Text {
        return output::result(format!("{message}\n"));
    }

    let problem = json!({ "code": "invalid-bundle", "message": message });
    output::result(json_text(
        &json!({ "ok": false, "files": [], "problems": [problem] }),
    ))
}

pub fn unpack(arguments: &UnpackArguments) -> Outcome {
    let bundle = &arguments.bundle;
    ensure!(
        !bundle.is_dir(),
        "{}: this is a folder; `unpack` takes a bundle",
        printable_path(bundle)
    );
    let pins = arguments.trust.pins()?;

    let (tree, verification) = match examine(bundle, &pins)? {
        Examined::Compared(tree, verification) => (tree, verification),
        Examined::Refused(message) => {
            output::note(message);
            return Ok(false);
        }
    };

    let damaged = verification
        .files
        .iter()
        .filter(|file| file.status != Status::Verified);
    let text = describe_files(damaged) + &describe_verdict(&verification, &pins);
    output::note(text.trim_end());
    if !verification.ok {
        return Ok(false);
    }

    let target = arguments.out.join(&verification.manifest.name);
    let source = bundle.file_name().unwrap_or_default().to_string_lossy();
    let permission = Permission {
        anything: arguments.force,
        higher_version: arguments.allow_downgrade,
    };
    if let Installed::UpToDate = install(&tree, &verification, &source, &target, permission)? {
        output::note("It is already installed and up to date.");
    }

    output::result(format!("{}\n", printable_path(&target)))?;
    Ok(true)
}

/// A path that does not exist is an error. A file that is no bundle is a refusal.
fn examine(path: &Path, pins: &Pins) -> anyhow::Result<Examined> {
    let is_folder = std::fs::metadata(path)
        .with_context(|| printable_path(path))?
        .is_dir();

    let compare = || -> anyhow::Result<Examined> {
        let tree = if is_folder {
            load(path, Place::default(), Reading::Verifying)
        } else {
            archive::read(&read_archive(path)?, "")?
        };
        let mut verification = bundle::verify::verify(&tree, pins)?;

        for problem in &mut verification.problems {
            if problem.code == ProblemCode::DigestMismatch
                && !is_folder
                && pins.digest == Some(sha256(&read_archive(path)?))
            {
                problem.message += OTHER_KIND_OF_DIGEST;
            }
        }
        Ok(Examined::Compared(tree.into(), verification.into()))
    };

    match compare() {
        Ok(compared) => Ok(compared),
        Err(cause) => Ok(Examined::Refused(sanitize(&format!(
            "{} is refused: {cause}.",
            printable_path(path)
        )))),
    }
}

fn describe_files<'a>(files: impl IntoIterator<Item = &'a FileStatus>) -> String {
    let mut lines = String::new();
    for file in files {
        let _ = writeln!(lines, "{:<10}{}", file.status.name(), sanitize(&file.path));
    }
    lines
}

fn describe_verdict(verification: &Verification, pins: &Pins) -> String {
    let manifest = &verification.manifest;
    let title = match &manifest.version {
        Some(version) => sanitize(&format!("{} {version}", manifest.name)),
        None => sanitize(&manifest.name),
    };

    if !verification.ok {
        let mut lines = String::new();
        for problem in &verification.problems {
            let _ = writeln!(lines, "{}", sanitize(&problem.message));
        }
        return format!("{lines}{title} failed verification.\n");
    }

    let trust = match (&pins.digest, &pins.key) {
        (Some(_), Some(_)) => "It has the given digest, and is signed by the given key.",
        (Some(_), None) if verification.name_escapes_pin => {
            "It has the given digest. That does not cover its name, which only its manifest states."
        }
        (Some(_), None) => "It has the given digest.",
        (None, Some(_)) => "It is signed by the given key.",
        (None, None) if verification.signed => {
            "This shows that it is intact, not who made it. It has a signature, which only `--key` checks."
        }
        (None, None) => {
            "This shows that it is intact, not who made it. `--digest` or `--key` shows that."
        }
    };
    let files = counted(verification.files.len(), "file");
    format!(
        "{title} is intact: {files}, {}\n{trust}\n",
        manifest.digest()
    )
}
