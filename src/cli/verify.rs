//! `skill-lint verify` and `skill-lint unpack`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::json;

use super::options::TextOrJson;
use super::{Outcome, output};
use crate::base::text::counted;
use crate::bundle;
use crate::bundle::signature;
use crate::bundle::verify::{Pins, Status, Verification};
use crate::disk::load::{Reading, load, read_archive};
use crate::disk::{install, read_text, shown};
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
        let key = self.key.as_deref().map(|file| {
            signature::public_key(&read_text(file)?)
                .map_err(|cause| anyhow!("{}: {cause}", shown(file)))
        });
        Ok(Pins {
            digest: self.digest.clone(),
            key: key.transpose()?,
        })
    }
}

pub fn verify(arguments: &VerifyArguments) -> Outcome {
    let pins = arguments.trust.pins()?;
    let opened = open(&arguments.path, &pins)?;
    output::result(match (&opened, arguments.format) {
        (Ok((_, verification)), TextOrJson::Text) => describe(verification, &pins, true),
        (Ok((_, verification)), TextOrJson::Json) => json_text(verification),
        (Err(refusal), TextOrJson::Text) => format!("{refusal}\n"),
        (Err(refusal), TextOrJson::Json) => json_text(
            &json!({ "ok": false, "files": [], "problems": [{ "code": "invalid-bundle", "message": refusal }] }),
        ),
    })?;
    Ok(opened.is_ok_and(|(_, verification)| verification.ok))
}

pub fn unpack(arguments: &UnpackArguments) -> Outcome {
    ensure!(
        !arguments.bundle.is_dir(),
        "{}: this is a folder; `unpack` takes a bundle",
        shown(&arguments.bundle)
    );
    let pins = arguments.trust.pins()?;
    let opened = open(&arguments.bundle, &pins)?;
    output::note(
        opened
            .as_ref()
            .map_or_else(String::clone, |(_, verification)| {
                describe(verification, &pins, false)
            })
            .trim_end(),
    );
    let Some((tree, verification)) = opened.ok().filter(|(_, verification)| verification.ok) else {
        return Ok(false);
    };
    let target = arguments.out.join(&verification.manifest.name);
    install::install(
        &tree,
        &verification,
        &arguments
            .bundle
            .file_name()
            .unwrap_or_default()
            .to_string_lossy(),
        &target,
        arguments.force,
    )?;
    output::result(format!("{}\n", shown(&target)))?;
    Ok(true)
}

/// The inner error is a refusal of the input, as a sentence.
fn open(path: &Path, pins: &Pins) -> anyhow::Result<Result<(SkillTree, Verification), String>> {
    let is_folder = std::fs::metadata(path)
        .with_context(|| shown(path))?
        .is_dir();
    let tree = if is_folder {
        Ok(load(path, Place::default(), Reading::Verifying))
    } else {
        read_archive(path).and_then(|bytes| bundle::archive::read(&bytes, ""))
    };
    let verified = tree.and_then(|tree| {
        bundle::verify::verify(&tree, pins).map(|verification| (tree, verification))
    });
    Ok(verified.map_err(|cause| sanitize(&format!("{} is refused: {cause}.", path.display()))))
}

fn describe(verification: &Verification, pins: &Pins, lists_all: bool) -> String {
    let Verification {
        manifest,
        files,
        problems,
        ..
    } = verification;
    let mut text = String::new();
    for file in files
        .iter()
        .filter(|file| lists_all || file.status != Status::Verified)
    {
        let _ = writeln!(text, "{:<10}{}", file.status.name(), sanitize(&file.path));
    }
    text.extend(
        problems
            .iter()
            .map(|problem| sanitize(&problem.message) + "\n"),
    );
    let name = sanitize(
        &[Some(manifest.name.as_str()), manifest.version.as_deref()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" "),
    );
    if !verification.ok {
        return text + &format!("{name} failed verification.\n");
    }
    let _ = writeln!(
        text,
        "{name} is intact: {}, {}",
        counted(files.len(), "file"),
        manifest.digest()
    );
    text + match (&pins.digest, &pins.key) {
        (Some(_), Some(_)) => "It has the given digest, and is signed by the given key.\n",
        (Some(_), None) => "It has the given digest.\n",
        (None, Some(_)) => "It is signed by the given key.\n",
        (None, None) if verification.signed => {
            "This shows that it is intact, not who made it. It has a signature, which only `--key` checks.\n"
        }
        (None, None) => {
            "This shows that it is intact, not who made it. `--digest` or `--key` shows that.\n"
        }
    }
}
