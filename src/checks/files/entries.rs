//! The files themselves: whether they can be read, how they are encoded, and how large they are.

use crate::base::paths;
use crate::base::text::{BOM, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::{Host, Measure, Situation};
use crate::parse::script::Grammar;
use crate::skill;
use crate::skill::references::Target;
use crate::skill::{Skill, extension, scripts};
use crate::tree::{Entry, File, Link, Lookup, SKILL_FILE, is_skill_file};

pub fn unreadable_entries(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for (path, entry) in skill.tree.entries() {
        match entry {
            Entry::Unreadable(cause)
                if path.is_empty() || is_skill_file(path) || skill.publishes(path) =>
            {
                out.push(Finding::new(
                    Rule::UnreadableFile,
                    path,
                    None,
                    format!("This cannot be read: {cause}."),
                ))
            }
            Entry::Excessive(limit) => out.push(
                Finding::new(
                    Rule::LimitExceeded,
                    path,
                    None,
                    format!("This was not checked: {limit}."),
                )
                .help("Keep data of this size outside the skill."),
            ),
            _ => {}
        }
    }
    let Some(path) = skill
        .tree
        .skill_file()
        .filter(|path| skill.tree.file(path).is_none())
    else {
        return;
    };
    let problem = match skill.tree.entry(path) {
        Some(Entry::Link(Link::Dangling(target))) => {
            format!("is a symlink to {}, which does not exist", quoted(target))
        }
        Some(Entry::Link(_) | Entry::Folder) => {
            "does not lead to a Markdown file of the skill".to_owned()
        }
        _ => return,
    };
    out.push(Finding::new(
        Rule::UnreadableFile,
        path,
        None,
        format!("{} {problem}.", quoted(path)),
    ));
}

pub fn encoding(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let main = skill.tree.skill_file();
    if let Some((path, file)) = main.and_then(|path| Some((path, skill.tree.file(path)?))) {
        let situation = if file.text().is_some() {
            Situation::InvalidUtf8
        } else {
            Situation::Utf16
        };
        out.extend(
            not_utf8(path, file).map(|finding| finding.verdict(skill.targets.on(situation))),
        );
        if file.text().is_some_and(|text| text.starts_with(BOM)) {
            let span = Span::at(0, BOM.len_utf8());
            let finding = Finding::new(
                Rule::ByteOrderMark,
                path,
                span,
                "The file starts with a byte order mark.",
            )
            .help("Save it as UTF-8 without a BOM.");
            out.push(
                finding
                    .fix(Fix::safe("Remove the byte order mark", span, ""))
                    .verdict(skill.targets.on(Situation::ByteOrderMark)),
            );
        }
    }
    let pages = skill
        .pages
        .iter()
        .flat_map(|page| &page.references)
        .filter_map(|reference| match &reference.target {
            Target::Found(path) if paths::is_markdown(path) => {
                Some((path.as_str(), Severity::Warning))
            }
            _ => None,
        });
    let prompt =
        extension::is_extension(skill.tree).then_some((extension::PROMPT, Severity::Error));
    let is_script = |path: &&str| {
        Grammar::of(path).is_some_and(|grammar| grammar != Grammar::Json)
            && (paths::parent(path) == scripts::SCRIPTS || prompt.is_some())
    };
    // A script with a stray byte in a comment still runs; one in UTF-16 does not.
    let scripts = skill.modules().paths().filter(is_script).map(|path| {
        (
            path,
            if skill.tree.text(path).is_some() {
                Severity::Warning
            } else {
                Severity::Error
            },
        )
    });
    for (path, severity) in pages
        .chain(prompt)
        .chain(scripts)
        .filter(|&(path, _)| Some(path) != main)
    {
        out.extend(
            skill
                .tree
                .file(path)
                .and_then(|file| not_utf8(path, file))
                .map(|finding| finding.severity(severity)),
        );
    }
}

fn not_utf8(path: &str, file: &File) -> Option<Finding> {
    let bytes = file.bytes().filter(|_| file.utf8().is_none())?;
    let finding = match (file.text(), std::str::from_utf8(bytes)) {
        (Some(_), Err(error)) => Finding::new(
            Rule::InvalidEncoding,
            path,
            Span::at(error.valid_up_to(), char::REPLACEMENT_CHARACTER.len_utf8()),
            "The file is not valid UTF-8 from here on; it was saved in another encoding.",
        ),
        _ => Finding::new(
            Rule::InvalidEncoding,
            path,
            None,
            "The file is not UTF-8 text: it holds zero bytes, as UTF-16 does.",
        ),
    };
    Some(finding.help("Save it as UTF-8."))
}

pub fn file_name(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    match skill.tree.skill_file() {
        Some(SKILL_FILE) => {}
        Some(path) => {
            let finding = Finding::new(
                Rule::SkillFileName,
                path,
                None,
                format!("The file is named {}, not `SKILL.md`.", quoted(path)),
            )
            .help("Rename it to `SKILL.md`.");
            out.push(finding.verdict(skill.targets.on(Situation::LowerCaseFileName)));
        }
        None if skill.tree.entry("").is_some() => {}
        None if skill.targets.hosts == [Host::opentiny()]
            && extension::is_extension(skill.tree) => {}
        None if extension::is_extension(skill.tree) => {
            out.push(
                Finding::new(
                    Rule::SkillFileName,
                    extension::META,
                    None,
                    "This skill has no `SKILL.md`, so only the OpenTiny extension loads it.",
                )
                .help("`skill-lint convert` writes one."),
            );
        }
        None => out.push(Finding::new(
            Rule::SkillFileName,
            "",
            None,
            "There is no `SKILL.md` at the top of this skill.",
        )),
    }
    let verdict = skill
        .targets
        .on(Situation::SecondSkillFile)
        .unless_harmless();
    let inner = skill.tree.files().filter(|(path, _)| {
        verdict.severity.is_some()
            && path.contains('/')
            && is_skill_file(paths::file_name(path))
            && skill.publishes(path)
    });
    out.extend(inner.map(|(path, _)| {
        Finding::new(
            Rule::SkillFileName,
            path,
            None,
            "This is a second `SKILL.md` in one skill.",
        )
        .help("Give the page another name.")
        .verdict(verdict.clone())
    }));
}

pub fn host_limits(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(skill::SkillFile {
        path: main, text, ..
    }) = &skill.file
    else {
        return;
    };
    out.extend(over_limit(
        skill,
        Measure::SkillFileBytes,
        main,
        text.len() as u64,
    ));
    if skill
        .targets
        .hosts
        .iter()
        .any(|host| host.limits.has(Measure::Files))
    {
        let size = |path| {
            if let Lookup::File(_, file) = skill.tree.lookup(path) {
                Some((path, file.size))
            } else {
                None
            }
        };
        let sizes: Vec<(&str, u64)> = skill
            .tree
            .entries()
            .filter_map(|(path, _)| size(path))
            .filter(|(path, _)| skill.publishes(path))
            .collect();
        out.extend(over_limit(skill, Measure::Files, main, sizes.len() as u64));
        out.extend(over_limit(
            skill,
            Measure::TotalBytes,
            main,
            sizes.iter().map(|(_, size)| size).sum(),
        ));
        out.extend(
            sizes
                .iter()
                .filter_map(|&(path, size)| over_limit(skill, Measure::FileBytes, path, size)),
        );
    }
}

/// The finding for a size that some host does not take.
pub fn over_limit(skill: &Skill<'_>, measure: Measure, path: &str, amount: u64) -> Option<Finding> {
    let passed = |host: &Host| {
        host.limits
            .get(measure)
            .filter(|limit| amount > limit.max)
            .copied()
    };
    let verdict = skill
        .targets
        .judge(|host| passed(host).map(|limit| limit.past));
    let most = verdict
        .hosts
        .iter()
        .filter_map(|id| passed(Host::named(id).ok()?))
        .map(|limit| limit.max)
        .min()?;
    let message = match measure {
        Measure::Files => format!("The skill has {amount} files; the limit is {most}."),
        Measure::TotalBytes => format!("The skill has {amount} bytes; the limit is {most}."),
        _ => format!("The file has {amount} bytes; the limit is {most}."),
    };
    let help = if measure == Measure::SkillFileBytes {
        "Move detail into pages under `references/`."
    } else {
        "List what the skill does not need in `.skillignore`."
    };
    Some(
        Finding::new(Rule::SkillTooLarge, path, None, message)
            .help(help)
            .verdict(verdict),
    )
}
