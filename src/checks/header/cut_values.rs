//! Header values that are valid YAML but lose part of what was typed.

use crate::base::text::Span;
use crate::findings::credentials::mask_lines;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::Situation;
use crate::parse::header::comments::HashMeaning;
use crate::parse::header::quoting::{self, quote_to_line_end};
use crate::parse::header::{FENCE, Header, holds_text, lines};
use crate::parse::yaml::{Kind, Pair, Style};
use crate::skill::{Skill, SkillFile};

/// How much of the end of a value a message shows.
const SHOWN_BYTES: usize = 60;

pub fn truncated_value(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for pair in scalar_fields(&file.header) {
        if let Some(finding) = lost_first_word(skill, file, pair) {
            findings.push(finding);
        } else if let Some(finding) = cut_at_hash(skill, file, pair) {
            findings.push(finding);
        }
    }
}

pub fn dashes_in_header(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for Pair { key, value, .. } in scalar_fields(&file.header) {
        let written = file.text.get(value.span.range()).unwrap_or_default();
        let Some(offset) = written.find(FENCE) else {
            continue;
        };
        let dashes = Span::at(value.span.start + offset, FENCE.len());

        let situation = if value.has_style(Style::Quoted) {
            Situation::DashesInQuotedValue
        } else {
            Situation::DashesInPlainValue
        };
        let message = format!(
            "The value of {} holds `---`, which some hosts take for the end of the header.",
            quoted(key)
        );
        findings.push(
            Finding::new(Rule::DashesInHeader, file.path, dashes, message)
                .help("Write a dash, `—`, or a single hyphen.")
                .fix(Fix::guessed("Write a dash", dashes, "—"))
                .verdict(skill.targets.on(situation)),
        );
    }
}

/// The fields with a scalar value, at the top and one level below.
fn scalar_fields(header: &Header) -> impl Iterator<Item = &Pair> {
    let nested = header.fields.iter().flat_map(|field| field.value.pairs());
    let fields = header.fields.iter().chain(nested);
    fields.filter(|field| field.value.scalar().is_some())
}

/// To YAML, the first word of `!Important note` is a tag, and that of `&more text` an anchor.
fn lost_first_word(skill: &Skill<'_>, file: &SkillFile<'_>, pair: &Pair) -> Option<Finding> {
    if !holds_text(&pair.key) || !is_unquoted_string(pair) {
        return None;
    }
    let before_value = file.text.get(pair.key_span.end..pair.value.span.start)?;
    let word = before_value.trim_start_matches([':', ' ']).trim_end();

    let (meaning, situation) = if word.starts_with('!') && word != "!!str" {
        ("a tag", Situation::InvalidYaml)
    } else if is_unused_anchor(file, word) {
        ("an anchor", Situation::HashCutsValue)
    } else {
        return None;
    };

    let span = Span::of_slice(file.text, word);
    let fix = quote_to_line_end(file.text, Span::new(span.start, pair.value.span.end))
        .map(|fix| fix.safe_if(starts_sentence(word, pair)));
    let message = format!(
        "YAML takes {} for {meaning}, not for the start of {}.",
        quoted(word),
        quoted(&pair.key)
    );
    Some(
        Finding::new(Rule::TruncatedValue, file.path, span, message)
            .help(quoting::HELP)
            .fix(fix)
            .verdict(skill.targets.on(situation).at_most(Severity::Warning)),
    )
}

fn is_unquoted_string(pair: &Pair) -> bool {
    pair.value.has_style(Style::Plain) && pair.value.is(Kind::String)
}

fn is_unused_anchor(file: &SkillFile<'_>, word: &str) -> bool {
    let Some(name) = word.strip_prefix('&') else {
        return false;
    };
    !file.text[..file.header.body].contains(&format!("*{name}"))
}

/// `!include intro.md`, `!!binary` and an unused `&anchor` may well be meant as YAML.
fn starts_sentence(word: &str, pair: &Pair) -> bool {
    let Some(letters) = word.strip_prefix('!') else {
        return false;
    };
    letters.chars().all(char::is_alphanumeric) && has_several_words(pair)
}

fn has_several_words(pair: &Pair) -> bool {
    pair.value.text().is_some_and(|text| text.contains(' '))
}

/// To YAML, `Posts to #general` ends with `to`.
fn cut_at_hash(skill: &Skill<'_>, file: &SkillFile<'_>, pair: &Pair) -> Option<Finding> {
    let (comment, meaning) = doubtful_comment(file.text, pair)?;
    let is_text = meaning == HashMeaning::Text;
    let is_prose = is_prose(pair);

    // An empty name or description is reported as missing.
    let is_required = matches!(pair.key.as_str(), "name" | "description");
    let is_empty = pair.value.is(Kind::Null);
    let (value_start, effect) = if is_empty && is_text && !is_required {
        (comment.start, "is empty".to_owned())
    } else if is_prose && is_unquoted_string(pair) {
        let ending = quoted_ending(pair.value.text()?);
        (pair.value.span.start, format!("ends with {ending}"))
    } else {
        return None;
    };

    let is_sure = is_text && is_prose;
    let mut verdict = skill.targets.on(Situation::HashCutsValue);
    if !is_sure {
        verdict = verdict.at_most(Severity::Warning);
    }

    // With no text before it, as in `when_to_use: #optional`, a comment is as likely.
    let fix = quote_to_line_end(file.text, Span::new(value_start, comment.end))
        .map(|fix| fix.safe_if(is_sure && !is_empty));

    let key = quoted(&pair.key);
    let message = format!("YAML takes ` #` for the start of a comment, so {key} {effect}.");
    Some(
        Finding::new(Rule::TruncatedValue, file.path, comment, message)
            .help("Put the whole value in quotes, or move a comment to a line of its own.")
            .fix(fix)
            .verdict(verdict),
    )
}

/// A single word, as in `license: MIT #1`, is no prose.
fn is_prose(pair: &Pair) -> bool {
    match pair.key.as_str() {
        "description" | "when_to_use" | "short-description" => true,
        key => holds_text(key) && has_several_words(pair),
    }
}

fn quoted_ending(text: &str) -> String {
    // Mask first: a credential that is cut short is no longer recognised.
    let masked = mask_lines(text);
    let start = masked.ceil_char_boundary(masked.len().saturating_sub(SHOWN_BYTES));
    quoted(&masked[start..])
}

/// The comment after a value, unless it is plainly meant as one.
pub fn doubtful_comment(text: &str, pair: &Pair) -> Option<(Span, HashMeaning)> {
    let value = if pair.value.is(Kind::Null) {
        Span::at(pair.key_span.end + ":".len(), 0)
    } else {
        pair.value.span
    };

    let rest_of_line = lines(text, value.end).next()?;
    let comment = text.get(rest_of_line.range())?.trim();
    if !comment.starts_with('#') {
        return None;
    }

    let span = Span::of_slice(text, comment);
    match HashMeaning::of(text.get(value.start..span.start)?, comment) {
        HashMeaning::Comment => None,
        meaning => Some((span, meaning)),
    }
}
