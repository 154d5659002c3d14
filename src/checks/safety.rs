//! Text that is unsafe to publish or to read, where the evidence is exact.

use memchr::memmem;

use crate::base::text::Span;
use crate::findings::credentials;
use crate::findings::credentials::Credential;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::skill::Skill;
use crate::tree::exclusions::Reason;
use crate::tree::is_read_by_rules;

const TAGS: std::ops::RangeInclusive<char> = '\u{e0000}'..='\u{e007f}';
const TAG_PREFIX: [u8; 2] = [0xf3, 0xa0];
/// The bytes of four tag characters, which binary data does not hold by chance.
const BEYOND_CHANCE: usize = 16;
const CANCEL_TAG: char = '\u{7f}';

pub const CHECKS: &[super::Check] = &[text];

fn text(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let unplaced = |finding: Finding, place: &str| Finding {
        span: None,
        fix: None,
        message: format!("{place}: {}", finding.message),
        ..finding
    };
    for (path, file) in skill.tree.files() {
        let Some(bytes) = file.bytes() else { continue };
        let text = if is_read_by_rules(path) {
            file.text()
        } else {
            None
        };

        let mut found = Vec::new();
        if let Some(text) = text {
            found = credentials::find(text);
            out.extend(leaks(skill, path, &found));
            out.extend(piped_downloads(path, text));
            if !text.is_ascii() {
                out.extend(
                    hidden_text(path, text)
                        .into_iter()
                        .chain(bidi_overrides(path, text)),
                );
            }
        }

        // A small database, or text with a UTF-16 line added, may be valid UTF-8 and binary all the same.
        let mut in_binary = Vec::new();
        if text.is_none() || (found.is_empty() && memchr::memchr(0, bytes).is_some()) {
            in_binary = leaks(skill, path, &credentials::find_in_binary(bytes));
        }
        if text.is_none() && is_read_by_rules(path) && memmem::find(bytes, &TAG_PREFIX).is_some() {
            let mut hidden = hidden_text(path, &String::from_utf8_lossy(bytes).replace('\0', ""));
            hidden.retain(|finding| {
                finding
                    .span
                    .is_some_and(|span| span.range().len() >= BEYOND_CHANCE)
            });
            in_binary.extend(hidden);
        }
        out.extend(
            in_binary
                .into_iter()
                .map(|finding| unplaced(finding, "In this file, which is not UTF-8 text")),
        );
    }
    for (path, _) in skill.tree.entries().filter(|(path, _)| !path.is_ascii()) {
        let name = crate::base::paths::file_name(path);
        out.extend(
            hidden_text(path, name)
                .into_iter()
                .chain(bidi_overrides(path, name))
                .map(|finding| unplaced(finding, "In the file's name")),
        );
    }
    // YAML escapes can spell what the file's text does not show.
    let Some(file) = &skill.file else { return };
    for value in file
        .header
        .fields
        .iter()
        .map(|field| &field.value)
        .filter(|value| {
            file.text
                .get(value.span.range())
                .is_some_and(|source| source.contains("\\U"))
        })
    {
        out.extend(
            hidden_text(file.path, value.text().unwrap_or_default())
                .into_iter()
                .map(|finding| Finding {
                    span: Some(value.span),
                    fix: None,
                    ..finding
                }),
        );
    }
}

fn leaks(skill: &Skill<'_>, path: &str, found: &[Credential]) -> Vec<Finding> {
    let Some(severity) = found.first().and_then(|_| exposure(skill, path)) else {
        return Vec::new();
    };
    let help = "Revoke it, and read it from the environment instead. Removing it does not take it out of the repository's history.";
    found
        .iter()
        .map(|credential| {
            Finding::new(
                Rule::LeakedCredential,
                path,
                credential.span,
                format!("This is {}.", credential.kind),
            )
            .help(help)
            .severity(severity)
        })
        .collect()
}

/// How bad a credential in this file is, unless the file stays private.
fn exposure(skill: &Skill<'_>, path: &str) -> Option<Severity> {
    match skill.exclusions().reason(path, skill.tree.entry(path)?) {
        _ if skill.publishes(path) || skill.leads_to(path) => Some(Severity::Error),
        // `pack` leaves a key file out, but a repository does not.
        Some(Reason::PrivateKey) => Some(Severity::Warning),
        Some(Reason::Ignored { .. }) => Some(Severity::Info),
        _ => None,
    }
}

fn hidden_text(path: &str, text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut end = 0;
    for start in memmem::find_iter(text.as_bytes(), &TAG_PREFIX) {
        if start < end {
            continue;
        }
        let decode = |tag: char| {
            TAGS.contains(&tag)
                .then(|| char::from((u32::from(tag) & 0x7f) as u8))
        };
        let hidden: String = text[start..].chars().map_while(decode).collect();
        end = start + hidden.len() * 4;
        // The flags of England, Scotland and Wales are a black flag with a region's code in tags.
        let is_flag = text[..start].ends_with('🏴')
            && hidden.strip_suffix(CANCEL_TAG).is_some_and(|code| {
                (3..=6).contains(&code.len())
                    && code
                        .bytes()
                        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
            });
        if !hidden.is_empty() && !is_flag {
            let span = Span::new(start, end);
            let finding = Finding::new(
                Rule::HiddenText,
                path,
                span,
                format!(
                    "Invisible tag characters here spell {}. A model reads them; a person does not see them.",
                    quoted(&hidden)
                ),
            );
            findings.push(
                finding
                    .help("Remove them, and find out how they got here.")
                    .fix(Fix::guessed("Remove the hidden text", span, "")),
            );
        }
    }
    findings
}

fn bidi_overrides(path: &str, text: &str) -> Vec<Finding> {
    let overrides = ["\u{202d}", "\u{202e}"].into_iter().flat_map(|control| {
        memmem::find_iter(text.as_bytes(), control).map(|at| Span::at(at, control.len()))
    });
    let report = |span: Span| {
        let finding = Finding::new(
            Rule::BidiOverride,
            path,
            span,
            "A bidirectional override makes this line show in another order than it is read.",
        );
        finding
            .help("Remove it. In code, write it as the escape `\\u202E`.")
            .fix(Fix::guessed("Remove the override", span, ""))
    };
    overrides.map(report).collect()
}

fn piped_downloads<'t>(path: &'t str, text: &'t str) -> impl Iterator<Item = Finding> {
    const LONGEST_COMMAND: usize = 400;
    let starts = ["curl ", "wget "]
        .into_iter()
        .flat_map(|program| memmem::find_iter(text.as_bytes(), program));
    starts.filter_map(move |start| {
        let line = text[start..text.floor_char_boundary(start + LONGEST_COMMAND)]
            .split(['\n', '`'])
            .next()?;
        let is_shell =
            |word: &str| matches!(crate::base::paths::file_name(word), "sh" | "bash" | "zsh");
        let program =
            |word: &&str| *word != "sudo" && !word.starts_with('-') && !word.contains('=');
        let is_piped = line
            .split_once('|')
            .and_then(|(_, rest)| rest.split_whitespace().find(program))
            .is_some_and(is_shell);
        let lead = ["<(", "\"$(", "$("].iter().find_map(|opener| {
            text[text.ceil_char_boundary(start.saturating_sub(40))..start].strip_suffix(opener)
        });
        let is_substituted = lead
            .and_then(|lead| {
                lead.split([' ', '\n', '`'])
                    .filter(|word| !word.is_empty())
                    .rfind(program)
            })
            .is_some_and(is_shell);
        let span = Span::at(start, line.trim_end().len());
        let finding = Finding::new(
            Rule::DownloadPipedToShell,
            path,
            span,
            "This runs whatever the server sends, unseen.",
        )
        .help("Download it, check its hash, and then run it; or use a package manager.");
        (line.contains("://") && (is_piped || is_substituted)).then_some(finding)
    })
}
