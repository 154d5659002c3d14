//! The engine for a browser. `web/src/engine/protocol.ts` types the same requests and answers.

mod document;
mod failure;
mod find;
mod prepare;
mod source;
mod tar;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use self::failure::Failure;
use self::source::{Opened, Source};
use crate::bundle::verify::{Pins, verify};
use crate::bundle::{inspect, signature};
use crate::config::Settings;
use crate::engine;
use crate::engine::{Report, Summary};
use crate::findings::rules::Rule;
use crate::hosts::Host;
use crate::report::json::ValidationReport;

/// One request and its answer. Both are JSON, and name the bytes that go with them by position.
#[wasm_bindgen]
#[derive(Default)]
pub struct Exchange {
    buffers: Vec<Vec<u8>>,
}

/// Each job reads only some of the fields.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    job: Job,
    source: Source,
    options: Options,
    only: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Job {
    #[default]
    Check,
    Prepare,
    Preview,
    Verify,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    targets: Vec<String>,
    ignore: Vec<String>,
    digest: Option<String>,
    public_key: Option<String>,
}

#[wasm_bindgen]
impl Exchange {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the position of `bytes`.
    pub fn put(&mut self, bytes: Vec<u8>) -> usize {
        self.buffers.push(bytes);
        self.buffers.len() - 1
    }

    pub fn count(&self) -> usize {
        self.buffers.len()
    }

    pub fn take(&mut self, position: usize) -> Vec<u8> {
        self.buffers
            .get_mut(position)
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// Gives `{"answer": …}` or `{"failure": …}`.
    pub fn run(&mut self, request: &str) -> String {
        let request = serde_json::from_slice(request.as_bytes())
            .map_err(|error| Failure::argument(format!("The request cannot be read: {error}.")));
        match request.and_then(|request| self.answer(request)) {
            Ok(answer) => json!({ "answer": answer }),
            Err(failure) => json!({ "failure": failure }),
        }
        .to_string()
    }
}

impl Exchange {
    fn answer(&mut self, request: Request) -> Result<Value, Failure> {
        let Request {
            job,
            source,
            options,
            only,
        } = request;
        let (settings, pins) = (options.settings()?, options.pins()?);
        match job {
            Job::Check => check(source.open(self), &settings, only.as_deref()),
            Job::Prepare => Ok(prepare::prepare(source.open(self), &settings, &pins)?.answer(self)),
            Job::Preview => prepare::preview(source.open(self), &settings, &pins, self),
            Job::Verify => {
                let verification = verify(&source.open_whole(self), &pins);
                Ok(json!(verification.map_err(|cause| Failure::refused(
                    "The installed copy",
                    &cause
                ))?))
            }
        }
    }
}

impl Options {
    fn settings(&self) -> Result<Settings, Failure> {
        let targets = self
            .targets
            .iter()
            .map(|id| Host::named(id))
            .collect::<Result<_, _>>();
        let ignore = self
            .ignore
            .iter()
            .map(|code| code.parse::<Rule>())
            .collect::<Result<_, _>>();
        Ok(Settings {
            targets: targets.map_err(|cause| Failure::argument(format!("`targets`: {cause}")))?,
            ignore: ignore.map_err(|cause| Failure::argument(format!("`ignore`: {cause}")))?,
            ..Settings::default()
        })
    }

    fn pins(&self) -> Result<Pins, Failure> {
        let digest = self.digest.as_deref().map(Pins::parse_digest).transpose();
        let key = self
            .public_key
            .as_deref()
            .map(signature::public_key)
            .transpose();
        Ok(Pins {
            digest: digest.map_err(|cause| Failure::argument(format!("`digest`: {cause}.")))?,
            key: key.map_err(|cause| Failure::argument(format!("`publicKey`: {cause}.")))?,
        })
    }
}

/// With `only`, the other skills of the folder are just there to be depended on.
fn check(opened: Opened, settings: &Settings, only: Option<&str>) -> Result<Value, Failure> {
    let (mut checked, mut neighbours) = (Vec::new(), Vec::new());
    match opened {
        Opened::Archive(tree) => checked.extend(inspect::check_tree(tree, settings).0),
        Opened::Refused { name, cause } => checked.push(inspect::refused(&name, &cause, settings)),
        Opened::Folder(folder) => {
            for tree in find::skills(&folder) {
                if only.is_none_or(|only| {
                    only == tree.place.root
                        || crate::base::paths::below(only, &tree.place.root).is_some()
                }) {
                    checked.push(engine::check(&tree, settings));
                } else {
                    neighbours.push(engine::with_skill(&tree, settings, |skill| {
                        Summary::of(skill, settings)
                    }));
                }
            }
            if checked.is_empty() {
                return Err(Failure::no_skill(only.unwrap_or(&folder.place.root)));
            }
        }
    }
    Ok(report_json(&Report::new(checked, &neighbours, settings)))
}

fn report_json(report: &Report) -> Value {
    json!(ValidationReport::from(report))
}
