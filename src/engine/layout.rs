//! Finds the manifests and host folders around the checked skills, and reports on them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Report;
use super::issue::Issue;
use crate::base::paths;
use crate::checks::layout::{self, ManifestFinding};
use crate::config::Settings;
use crate::findings::location::{Location, Locator};
use crate::hosts::Host;
use crate::hosts::folders::{known_folder, owned_folders};
use crate::skill::plugin::is_in_host_folder;
use crate::skill::summary::Summary;
use crate::tree::Place;
use crate::tree::manifests::Manifest;
use crate::tree::outside::Files;

impl Report {
    /// `named` are the files and folders that the user asked about.
    ///
    /// All that lies in those is reported. Of a manifest above them, only what stops a checked skill is.
    pub fn add_layout(&mut self, named: &[Place], settings: &Settings) {
        let mut layout = Layout {
            named: named
                .iter()
                .filter_map(|place| place.absolute.as_deref())
                .collect(),
            settings,
            issues: Vec::new(),
            checked_whole: Vec::new(),
        };

        for folder in folders_around(&self.skills, named) {
            for manifest in Manifest::ALL {
                layout.check_manifest(&folder, manifest);
            }
            for skills_folder in layout.skills_folders_of(&folder) {
                layout.check_skills_folder(&folder, &skills_folder);
            }
        }

        self.other_paths = layout.checked_whole;
        let issues = layout.issues;
        self.add_issues(issues);
    }
}

struct Layout<'a> {
    /// Absolute paths.
    named: FxHashSet<&'a str>,
    settings: &'a Settings,
    issues: Vec<Issue>,
    checked_whole: Vec<String>,
}

impl Layout<'_> {
    fn is_named(&self, path: &str) -> bool {
        paths::prefixes(path).any(|prefix| self.named.contains(prefix))
    }

    fn check_manifest(&mut self, folder: &Folder<'_>, manifest: Manifest) {
        let Some(json) = folder.files.text(folder.absolute, manifest.path()) else {
            return;
        };
        let path = paths::child(folder.absolute, manifest.path());
        if self.settings.config.excludes(&path) || !folder.is_for(manifest.host(), self.settings) {
            return;
        }

        let mut findings = layout::invalid_manifest(manifest, folder.absolute, &json, folder.files);
        if self.is_named(&path) {
            self.checked_whole.push(folder.path_in_report(&path));
        } else {
            findings.retain(|finding| folder.has_skill_stopped_by(finding));
        }
        if findings.is_empty() {
            return;
        }

        let subject = folder.subject(folder.absolute, Some(manifest.host()));
        let mut locator = Locator::new(&json, self.settings.columns);
        for ManifestFinding { finding, .. } in findings {
            let location = locator.locate(finding.span.unwrap_or_default());
            self.issues
                .extend(Issue::new(finding, location, None, &subject, self.settings));
        }
    }

    /// The folder itself if hosts look for skills in it, and the host folders of a named project.
    fn skills_folders_of(&self, folder: &Folder<'_>) -> Vec<String> {
        let mut found = Vec::new();
        if known_folder(folder.absolute).is_some() || folder.is_skills_of_plugin() {
            found.push(folder.absolute.to_owned());
        }
        if self.named.contains(folder.absolute) {
            found.extend(owned_folders().map(|name| paths::child(folder.absolute, name)));
        }
        found
    }

    /// `skills_folder` is `folder`, or lies in it.
    fn check_skills_folder(&mut self, folder: &Folder<'_>, skills_folder: &str) {
        let mut findings = Vec::new();
        if self.is_named(skills_folder) {
            self.checked_whole
                .push(folder.path_in_report(skills_folder));
            findings.extend(layout::broken_host_folder(skills_folder, folder.files));
        }

        for name in folder.files.names(skills_folder) {
            let path = paths::child(skills_folder, &name);
            if paths::is_markdown(&name) && self.is_named(&path) {
                self.checked_whole.push(folder.path_in_report(&path));
                findings.extend(layout::loose_skill_file(skills_folder, &name, folder.files));
            }
        }

        for finding in findings {
            let path = paths::child(skills_folder, &finding.path);
            if !self.settings.config.excludes(&path) {
                let owner = known_folder(skills_folder).and_then(Host::owner_of);
                let subject = folder.subject(skills_folder, owner);
                let issue = Issue::new(finding, Location::default(), None, &subject, self.settings);
                self.issues.extend(issue);
            }
        }
    }
}

/// A folder above a checked skill, or the host folder of a named file.
struct Folder<'a> {
    absolute: &'a str,
    files: &'a dyn Files,
    /// Some place below it, from which its path in the report follows.
    below: &'a Place,
    /// The checked skills below it.
    skills: Vec<&'a Place>,
}

fn folders_around<'a>(skills: &'a [Summary], named: &'a [Place]) -> Vec<Folder<'a>> {
    let mut folders = BTreeMap::new();

    for skill in skills {
        let (Some(outside), Some(own)) = (&skill.place.outside, &skill.place.absolute) else {
            continue;
        };

        for absolute in outside.upwards(own) {
            if absolute != own || skill.holds_manifest {
                let new = || Folder::new(absolute, &*outside.files, &skill.place);
                let folder = folders.entry(absolute).or_insert_with(new);
                folder.skills.push(&skill.place);
            }
        }
    }

    for place in named {
        if let (Some(outside), Some(file)) = (&place.outside, &place.absolute)
            && paths::is_markdown(file)
        {
            let absolute = paths::parent(file);
            if known_folder(absolute).is_some() {
                let new = || Folder::new(absolute, &*outside.files, place);
                folders.entry(absolute).or_insert_with(new);
            }
        }
    }
    folders.into_values().collect()
}

impl<'a> Folder<'a> {
    fn new(absolute: &'a str, files: &'a dyn Files, below: &'a Place) -> Self {
        Self {
            absolute,
            files,
            below,
            skills: Vec::new(),
        }
    }

    /// Whether any of its skills is meant for `host`.
    fn is_for(&self, host: &Host, settings: &Settings) -> bool {
        self.skills.iter().any(|place| {
            let named = settings.named_targets(place);
            named.is_empty() || named.contains(&host)
        })
    }

    fn has_skill_stopped_by(&self, finding: &ManifestFinding) -> bool {
        let Some(plugin) = &finding.stops else {
            return false;
        };

        self.skills.iter().any(|place| {
            let folder = place.absolute.as_deref().unwrap_or_default();
            paths::is_within(plugin, folder) && !is_in_host_folder(place)
        })
    }

    fn is_skills_of_plugin(&self) -> bool {
        let Some(plugin) = self.absolute.strip_suffix("/skills") else {
            return false;
        };
        self.files
            .has(&paths::child(plugin, Manifest::ClaudePlugin.path()))
    }

    /// The folder at the path `absolute` stands where the issue of a skill names that skill.
    fn subject(&self, absolute: &str, host: Option<&'static Host>) -> Summary {
        let place = Place {
            root: self.path_in_report(absolute),
            absolute: Some(absolute.to_owned()),
            ..Place::default()
        };
        Summary::of_folder(place, host.unwrap_or(Host::spec()))
    }

    fn path_in_report(&self, absolute: &str) -> String {
        let below = self.below.absolute.as_deref().unwrap_or_default();
        if self.below.root == below {
            return absolute.to_owned();
        }

        // A root such as `../demo` does not say which folder it starts from, so this goes by way of that place.
        paths::resolve(&self.below.root, &paths::relative(below, absolute))
    }
}
