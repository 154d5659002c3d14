//! Shows a skill's findings, sources and tools, whether or not it could be installed.

use std::io::Cursor;

use serde::Serialize;
use serde_json::Value;

use super::check::check_skill;
use super::prepare::{Prepared, prepare, single_skill};
use crate::base::paths;
use crate::bundle::verify::Pins;
use crate::bundle::{Bundle, archive};
use crate::config::Settings;
use crate::engine;
use crate::tree::SkillTree;
use crate::tree::exclusions::{GENERATED, GIT_EXCLUDE, IGNORE_FILES};
use crate::wasm::buffers::{Buffers, Position, Positions};
use crate::wasm::failure::Failure;
use crate::wasm::ready::{Installation, Ready};
use crate::wasm::report::JsonReport;
use crate::wasm::source::Opened;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// What the paths of the report start with.
    root: String,
    /// The author's files, without the generated ones.
    sources: Positions,
    /// Those of the whole source, since one above the skill keeps files out of its bundle too.
    ignore_files: Positions,
    report: JsonReport,
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Accepted {
        installation: Box<Installation>,
        zip: Position,
    },
    Refused {
        refusal: Failure,
        tools: Vec<Value>,
    },
}

pub fn preview(
    opened: Opened,
    only: Option<&str>,
    settings: &Settings,
    pins: &Pins,
    buffers: &mut Buffers,
) -> Result<Preview, Failure> {
    let ignore_files = match &opened {
        Opened::Folder(folder) => {
            buffers.put_files(folder.files().filter(|(path, _)| is_ignore_file(path)))
        }
        _ => Positions::new(),
    };
    let tree = &single_skill(opened, only)?;

    let (report, outcome) = match prepare(tree, settings, pins) {
        Ok(Prepared { ready, report }) => {
            let zip = buffers.put(write_zip(&ready)?);
            let installation = Box::new(ready.into_installation(buffers));
            (
                report.map(JsonReport::from),
                Outcome::Accepted { installation, zip },
            )
        }
        Err(refusal) => {
            let tools = list_tools(tree, settings);
            (
                refusal.report().cloned(),
                Outcome::Refused { refusal, tools },
            )
        }
    };

    // A pinned or damaged bundle has not been checked yet.
    let report = report.unwrap_or_else(|| check_skill(tree, settings).into());
    let sources = tree
        .files()
        .filter(|(path, _)| paths::below(GENERATED, path).is_none());

    Ok(Preview {
        root: tree.place.root.clone(),
        sources: buffers.put_files(sources),
        ignore_files,
        report,
        outcome,
    })
}

fn is_ignore_file(path: &str) -> bool {
    path == GIT_EXCLUDE || IGNORE_FILES.contains(&paths::file_name(path))
}

fn write_zip(ready: &Ready) -> Result<Vec<u8>, Failure> {
    let bundle = Bundle {
        manifest: ready.manifest.clone(),
        description: String::new(),
        files: ready
            .bundle
            .files()
            .map(|(path, file)| (path.to_owned(), file.clone()))
            .collect(),
        is_enclosed: ready.bundle.place.folder.is_some(),
        most_zip_bytes: None,
    };

    let zip =
        archive::write(&bundle, Cursor::new(Vec::new()), |_| {}).map_err(Failure::UnwritableZip)?;
    Ok(zip.into_inner())
}

/// The tools that have a schema, as MCP lists them.
fn list_tools(tree: &SkillTree, settings: &Settings) -> Vec<Value> {
    engine::with_skill(tree, settings, |skill| {
        skill
            .tools
            .iter()
            .filter_map(|tool| tool.listing(skill.name()))
            .collect()
    })
}
