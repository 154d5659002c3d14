//! `plugin.json` and `marketplace.json`, as far as they decide whether skills load.

use super::shape::Shape;
use super::shapes;
use crate::base::limits;
use crate::base::text::{self, BOM, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::hosts::Host;
use crate::parse::data::Format;
use crate::parse::yaml::{self, Node};
use crate::tree::manifests::Manifest;
use crate::tree::outside::Files;

/// As in `plugins[0].hooks[0]`, with one level to spare.
const DEEPEST_SHAPE: usize = 5;

pub struct ManifestFinding {
    pub finding: Finding,
    /// The absolute folder whose skills it keeps from loading, if there is one.
    pub stops: Option<String>,
}

/// `root` is the absolute folder of the plugin or marketplace.
pub fn invalid_manifest(
    manifest: Manifest,
    root: &str,
    json: &str,
    files: &dyn Files,
) -> Vec<ManifestFinding> {
    let mut checker = Checker {
        manifest,
        root,
        files,
        findings: Vec::new(),
    };

    if let Some(top) = checker.parse(json) {
        checker.check(&top);
    }
    checker.findings
}

pub(super) struct Checker<'a> {
    pub manifest: Manifest,
    pub root: &'a str,
    pub files: &'a dyn Files,
    findings: Vec<ManifestFinding>,
}

impl Checker<'_> {
    fn parse(&mut self, json: &str) -> Option<Node> {
        if json.len() as u64 > limits::MANIFEST_BYTES {
            let message = format!(
                "The file has more than {} MiB, so it is not checked.",
                limits::MANIFEST_BYTES >> 20
            );
            self.report(
                Severity::Warning,
                Span::at(0, 0),
                &message,
                "may still read it",
                None,
            );
            return None;
        }

        let start = text::bom_length(json);
        if json.starts_with(BOM) && self.manifest.host() == Host::codex() {
            self.refuse_all(Span::at(0, 0), "The file starts with a byte order mark.");
        }

        if let Some(error) = Format::Json.error_in(&json[start..]) {
            let message = if json.contains('\0') {
                "The file is UTF-16, not UTF-8.".to_owned()
            } else {
                format!("This is {}.", error.message)
            };
            self.refuse_all(error.span.shifted(start), &message);
            return None;
        }

        yaml::parse_json(json, DEEPEST_SHAPE)
    }

    fn check(&mut self, top: &Node) {
        let shape = match self.manifest {
            Manifest::ClaudePlugin => &shapes::CLAUDE_PLUGIN,
            Manifest::ClaudeMarketplace => &shapes::CLAUDE_MARKETPLACE,
            Manifest::CodexPlugin => &shapes::CODEX_PLUGIN,
            Manifest::CodexMarketplace => &shapes::CODEX_MARKETPLACE,
        };
        self.check_shape(shape, top);

        match self.manifest {
            Manifest::ClaudePlugin | Manifest::CodexPlugin => self.skill_entries(self.root, top),
            Manifest::ClaudeMarketplace => self.claude_entries(top),
            Manifest::CodexMarketplace => self.codex_entries(top),
        }
    }

    fn check_shape(&mut self, shape: &Shape, top: &Node) {
        for misfit in shape.misfits("The manifest", top) {
            self.refuse_all(misfit.span, &misfit.message);
        }
    }

    fn refuse_all(&mut self, span: Span, message: &str) {
        let consequence = match self.manifest {
            Manifest::ClaudePlugin | Manifest::CodexPlugin => {
                "will load none of the plugin's skills"
            }
            _ => "will refuse the whole marketplace",
        };
        self.report(Severity::Error, span, message, consequence, Some(self.root));
    }

    /// `consequence` completes a sentence that starts with the host's name.
    pub fn report(
        &mut self,
        severity: Severity,
        span: Span,
        message: &str,
        consequence: &str,
        stops: Option<&str>,
    ) {
        let title = self.manifest.host().title;
        let message = format!("{message} {title} {consequence}.");

        self.findings.push(ManifestFinding {
            finding: Finding::new(Rule::InvalidManifest, self.manifest.path(), span, message)
                .severity(severity),
            stops: stops.map(str::to_owned),
        });
    }
}
