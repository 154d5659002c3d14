//! Header values that are valid YAML but lose part of what was typed.

use crate::base::text::Span;
use crate::findings::credentials::mask_lines;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::Situation;
use crate::parse::header;
use crate::parse::header::FENCE;
use crate::parse::header::repair;
use crate::parse::header::repair::{AfterHash, holds_text};
use crate::parse::yaml::{Kind, Pair, Style};
use crate::skill::{Skill, SkillFile};

const QUOTE_IT: &str = "Put the whole value in quotes.";

pub fn cut_values(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let nested = file
        .header
        .fields
        .iter()
        .flat_map(|pair| pair.value.pairs());
    for pair in file
        .header
        .fields
        .iter()
        .chain(nested)
        .filter(|pair| pair.value.scalar().is_some())
    {
        out.extend(at_start(skill, file, pair).or_else(|| at_hash(skill, file, pair)));
        out.extend(at_dashes(skill, file, pair));
    }
}

fn at_hash(skill: &Skill<'_>, file: &SkillFile<'_>, pair: &Pair) -> Option<Finding> {
    let (scalar, (hash, judged)) = pair.value.scalar().zip(cut_by_hash(file.text, pair))?;
    let is_prose = matches!(
        pair.key.as_str(),
        "description" | "when_to_use" | "short-description"
    ) || scalar.text.contains(' ') && holds_text(&pair.key);
    let (start, problem) = match scalar.kind {
        // An empty name or description is reported as missing.
        Kind::Null
            if judged == AfterHash::Text
                && !matches!(pair.key.as_str(), "name" | "description") =>
        {
            (hash.start, "is empty".to_owned())
        }
        Kind::String if scalar.style == Style::Plain && is_prose => {
            let kept = mask_lines(&scalar.text);
            (
                pair.value.span.start,
                format!(
                    "ends with {}",
                    quoted(&kept[kept.ceil_char_boundary(kept.len().saturating_sub(60))..])
                ),
            )
        }
        _ => return None,
    };
    let is_sure = judged == AfterHash::Text && is_prose;
    let verdict = skill
        .targets
        .on(Situation::HashCutsValue)
        .at_most(if is_sure {
            Severity::Error
        } else {
            Severity::Warning
        });
    let finding = Finding::new(
        Rule::TruncatedValue,
        file.path,
        hash,
        format!(
            "YAML takes ` #` for the start of a comment, so {} {problem}.",
            quoted(&pair.key)
        ),
    );
    // With no text before it, as in `when_to_use: #optional`, a comment is as likely.
    let continues_text = is_sure && scalar.kind != Kind::Null;
    let fix = repair::quoting_prose(file.text, Span::new(start, hash.end))
        .map(|fix| fix.safe_if(continues_text));
    Some(
        finding
            .help("Put the whole value in quotes, or move a comment to a line of its own.")
            .fix(fix)
            .verdict(verdict),
    )
}

/// A first word that starts with `!` is a tag to YAML, and one that starts with `&` an anchor.
fn at_start(skill: &Skill<'_>, file: &SkillFile<'_>, pair: &Pair) -> Option<Finding> {
    let is_prose = holds_text(&pair.key)
        && pair.value.scalar()?.style == Style::Plain
        && pair.value.is(Kind::String);
    let lost = file
        .text
        .get(pair.key_span.end..pair.value.span.start)
        .filter(|_| is_prose)?
        .trim_start_matches([':', ' '])
        .trim_end();
    let (meaning, verdict) = match lost.split_at_checked(1)? {
        ("!", name) if name != "!str" => (
            "a tag",
            skill
                .targets
                .on(Situation::InvalidYaml)
                .at_most(Severity::Warning),
        ),
        ("&", name) if !file.text[..file.header.body].contains(&format!("*{name}")) => (
            "an anchor",
            skill
                .targets
                .on(Situation::HashCutsValue)
                .at_most(Severity::Warning),
        ),
        _ => return None,
    };
    let span = Span::of_slice(file.text, lost);
    let finding = Finding::new(
        Rule::TruncatedValue,
        file.path,
        span,
        format!(
            "YAML takes {} for {meaning}, not for the start of {}.",
            quoted(lost),
            quoted(&pair.key)
        ),
    );

    // `!include intro.md`, `!!binary` and an unused `&anchor` may well be meant as YAML.
    let starts_sentence = lost.starts_with('!')
        && lost[1..].chars().all(char::is_alphanumeric)
        && pair.value.text().is_some_and(|text| text.contains(' '));
    let fix = repair::quoting_prose(file.text, Span::new(span.start, pair.value.span.end));

    Some(
        finding
            .help(QUOTE_IT)
            .fix(fix.map(|fix| fix.safe_if(starts_sentence)))
            .verdict(verdict),
    )
}

fn at_dashes(skill: &Skill<'_>, file: &SkillFile<'_>, pair: &Pair) -> Option<Finding> {
    let dashes = Span::at(
        pair.value.span.start + file.text.get(pair.value.span.range())?.find(FENCE)?,
        FENCE.len(),
    );
    let situation = if pair.value.scalar()?.style == Style::Quoted {
        Situation::DashesInQuotedValue
    } else {
        Situation::DashesInPlainValue
    };
    let message = format!(
        "The value of {} holds `---`, which some hosts take for the end of the header.",
        quoted(&pair.key)
    );
    let finding = Finding::new(Rule::DashesInHeader, file.path, dashes, message)
        .help("Write a dash, `—`, or a single hyphen.");
    Some(
        finding
            .fix(Fix::guessed("Write a dash", dashes, "—"))
            .verdict(skill.targets.on(situation)),
    )
}

/// The comment after a value, unless it is plainly meant as one.
pub fn cut_by_hash(text: &str, pair: &Pair) -> Option<(Span, AfterHash)> {
    let value = if pair.value.is(Kind::Null) {
        Span::at(pair.key_span.end + 1, 0)
    } else {
        pair.value.span
    };
    let rest = text
        .get(header::lines(text, value.end).next()?.range())?
        .trim();
    let hash = Span::of_slice(text, Some(rest).filter(|rest| rest.starts_with('#'))?);
    Some((
        hash,
        repair::after_hash(text.get(value.start..hash.start)?, rest),
    ))
    .filter(|&(_, judged)| judged != AfterHash::Comment)
}
