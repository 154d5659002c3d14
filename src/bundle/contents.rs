//! What goes into a bundle, what stays out, and what makes a skill unpackable.

use std::collections::BTreeMap;

use super::{names, sourced};
use crate::base::text::Span;
use crate::base::{limits, paths};
use crate::checks::context_files;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::semantic::modules::{Purpose, Resolution, runtime_imports};
use crate::skill::Skill;
use crate::skill::references::Origin;
use crate::skill::scripts::is_test;
use crate::tree::exclusions::{Exclusions, Reason};
use crate::tree::{Entry, File, Link};

#[derive(Default)]
pub struct Contents {
    pub files: BTreeMap<String, File>,
    /// Of a folder that is left out whole, only the folder is here.
    pub left_out: BTreeMap<String, Reason>,
    pub findings: Vec<Finding>,
}

impl Contents {
    pub fn of(skill: &Skill<'_>) -> Self {
        let mut contents = Self::default();
        let mut links = Vec::new();
        for (path, entry) in skill.tree.entries() {
            if contents.reason(path).is_some() {
                continue;
            }
            match (skill.exclusions().reason(path, entry), entry) {
                (Some(reason), _) => drop(contents.left_out.insert(path.to_owned(), reason)),
                (None, Entry::File(file)) => {
                    drop(contents.files.insert(path.to_owned(), file.clone()))
                }
                (None, Entry::Link(link)) => links.push((path, link)),
                (None, _) => {}
            }
        }
        for (path, link) in links {
            contents.add_link(path, link);
        }
        let unportable = names::faults(contents.files.keys().map(String::as_str)).into_iter();
        let mut findings: Vec<Finding> = unportable
            .map(|(path, fault)| {
                Finding::new(
                    Rule::UnportableName,
                    path,
                    None,
                    format!("This path {fault}."),
                )
                .help("Rename it.")
            })
            .collect();
        findings.extend(names::name_fault(skill.name()).map(|fault| {
            Finding::new(
                Rule::UnportableName,
                "",
                None,
                format!("The skill's name {fault}."),
            )
            .help("Rename the skill.")
        }));
        if contents.files.values().map(|file| file.size).sum::<u64>() > limits::SKILL_BYTES {
            findings.push(Finding::new(
                Rule::LimitExceeded,
                "",
                None,
                format!(
                    "The skill is larger than {} MiB.",
                    limits::SKILL_BYTES / limits::MIB
                ),
            ));
        }
        for (name, fault) in skill.exclusions().faults() {
            let message = format!(
                "The ignore file {} {fault}, so it is not known what must stay out.",
                quoted(name)
            );
            let help = "Make it an ordinary file in UTF-8, with one pattern on each line.";
            findings.push(Finding::new(Rule::UnreadableFile, "", None, message).help(help));
        }
        findings.extend(contents.needed_but_left_out(skill));
        contents.findings.extend(findings);
        contents
    }

    fn reason(&self, path: &str) -> Option<&Reason> {
        paths::prefixes(path).find_map(|prefix| self.left_out.get(prefix))
    }

    fn add_link(&mut self, path: &str, link: &Link) {
        match link {
            Link::Inside(target) if let Some(file) = self.files.get(target) => {
                drop(self.files.insert(path.to_owned(), file.clone()))
            }
            Link::Inside(target) | Link::Outside(target, _) | Link::Dangling(target) => {
                let message = format!(
                    "This symlink leads to {}, which is no packed file of the skill.",
                    quoted(target)
                );
                self.findings.push(
                    Finding::new(Rule::UnpackableEntry, path, None, message)
                        .help("Replace it with a copy, or list it in `.skillignore`."),
                );
            }
        }
    }

    /// How sure it is that a page needs a file that is left out.
    fn need(&self, skill: &Skill<'_>, origin: &Origin, path: &str) -> Option<Severity> {
        let is_bundled = paths::is_markdown(path)
            || matches!(
                paths::steps(path).next(),
                Some("references" | "scripts" | "assets")
            );
        match self.reason(path)? {
            _ if origin.is_link() => Some(Severity::Error),
            // The user makes these after installing, as the author did.
            Reason::Dependencies => None,
            _ if is_users_own(path) => None,
            _ if origin.is_run() => Some(Severity::Error),
            // An ignored folder is where output goes.
            _ if *origin != Origin::Mention || skill.tree.file(path).is_none() => None,
            Reason::Ignored { .. } | Reason::PrivateKey if is_bundled => Some(Severity::Error),
            Reason::Ignored { .. }
            | Reason::PrivateKey
            | Reason::Environment
            | Reason::Credentials => path.contains('/').then_some(Severity::Warning),
            _ => None,
        }
    }

    fn needed_but_left_out(&self, skill: &Skill<'_>) -> Vec<Finding> {
        let mut needs: Vec<(&str, Option<Span>, String, Severity)> = skill
            .tree
            .skill_file()
            .map(|path| (path, None, path.to_owned(), Severity::Error))
            .into_iter()
            .collect();
        for page in skill
            .pages
            .iter()
            .filter(|page| self.files.contains_key(page.path))
        {
            needs.extend(page.references.iter().filter_map(|reference| {
                let path = reference.found()?;
                Some((
                    page.path,
                    Some(reference.span),
                    path.to_owned(),
                    self.need(skill, &reference.origin, path)?,
                ))
            }));
        }
        needs.extend(
            context_files(skill)
                .into_iter()
                .filter(|file| self.reason(&file.path) != Some(&Reason::UserData))
                .map(|file| {
                    (
                        file.site.script.path.as_str(),
                        Some(file.site.span),
                        file.path,
                        Severity::Error,
                    )
                }),
        );
        let is_ignored = |path: &String| {
            skill.tree.file(path).is_some()
                && matches!(self.reason(path), Some(Reason::Ignored { .. }))
        };
        for (script, file) in self
            .files
            .iter()
            .filter(|(path, _)| !self.left_out.is_empty() && !is_test(path))
        {
            for (span, mut meant) in sourced::loads(script, file.text().unwrap_or_default()) {
                meant.retain(|path| is_ignored(path) && !is_users_own(path));
                needs.extend(
                    meant
                        .into_iter()
                        .next()
                        .map(|path| (script.as_str(), Some(span), path, Severity::Error)),
                );
            }
        }
        let modules = skill.modules();
        let may_import = |path: &&str| {
            !self.left_out.is_empty()
                && self.files.contains_key(*path)
                && path.starts_with("scripts/")
                && !is_test(path)
        };
        for script in modules
            .paths()
            .filter(may_import)
            .filter_map(|path| modules.get(path))
        {
            for import in runtime_imports(script)
                .into_iter()
                .filter(|import| !import.context.is_caught)
            {
                if let Resolution::File(path) =
                    modules.resolve(&script.path, &import.specifier, Purpose::Running)
                {
                    let severity = if import.context.is_guarded {
                        Severity::Warning
                    } else {
                        Severity::Error
                    };
                    needs.push((&script.path, Some(import.span), path.to_owned(), severity));
                }
            }
        }
        let report = |(source, span, path, severity): (&str, Option<Span>, String, Severity)| {
            let reason = self.reason(&path)?;
            let message = format!(
                "The skill needs {}, which is left out of the bundle ({reason}).",
                quoted(&path)
            );
            Some(
                Finding::new(Rule::ExcludedFile, source, span, message)
                    .severity(severity)
                    .help(advice(&path, reason)),
            )
        };
        needs.into_iter().filter_map(report).collect()
    }
}

fn advice(path: &str, reason: &Reason) -> &'static str {
    // Git usually ignores `.env` too, but a `!` line would not bring it back.
    let built_in = Exclusions::built_in_reason(path);
    let reason = built_in.as_ref().unwrap_or(reason);
    match reason {
        _ if reason.is_secret() => {
            "Secrets never go in. Refer to a sample such as `.env.example`, or tell the user to make the file."
        }
        Reason::Ignored { .. } | Reason::Litter => {
            "Stop referring to it, or bring it back with a `!` line in `.skillignore`."
        }
        _ => "Stop referring to it, or move it to another folder of the skill.",
    }
}

/// Settings such as `.env`, and an environment such as `venv/bin/activate`.
fn is_users_own(path: &str) -> bool {
    paths::file_name(path).starts_with('.')
        || paths::extension(path) == "env"
        || path.ends_with("bin/activate")
        || paths::steps(path).any(|step| matches!(step, "venv" | ".venv" | "node_modules"))
}
