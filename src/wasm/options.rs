//! The options of a request, parsed into the engine's settings and pins.

use serde::Deserialize;

use super::failure::Failure;
use crate::bundle::signature;
use crate::bundle::verify::Pins;
use crate::config::Settings;
use crate::findings::rules::Rule;
use crate::hosts::Host;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    targets: Vec<String>,
    ignore: Vec<String>,
    digest: Option<String>,
    public_key: Option<String>,
}

/// Every option is parsed for every job, so that a misspelt one never passes unnoticed.
pub struct ParsedOptions {
    pub settings: Settings,
    pub pins: Pins,
}

impl Options {
    pub fn parse(&self) -> Result<ParsedOptions, Failure> {
        Ok(ParsedOptions {
            settings: self.settings()?,
            pins: self.pins()?,
        })
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let targets: Result<_, _> = self.targets.iter().map(|id| Host::named(id)).collect();
        let ignore: Result<_, _> = self
            .ignore
            .iter()
            .map(|code| code.parse::<Rule>())
            .collect();

        Ok(Settings {
            targets: targets.map_err(Failure::UnknownTarget)?,
            ignore: ignore.map_err(Failure::UnknownRule)?,
            ..Settings::default()
        })
    }

    fn pins(&self) -> Result<Pins, Failure> {
        let mut pins = Pins::default();
        if let Some(digest) = &self.digest {
            pins.digest = Some(Pins::parse_digest(digest).map_err(Failure::MalformedDigest)?);
        }
        if let Some(pem) = &self.public_key {
            pins.key = Some(signature::public_key(pem).map_err(Failure::MalformedKey)?);
        }
        Ok(pins)
    }
}
