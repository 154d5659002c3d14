//! Header values that are longer than a host allows.

use std::borrow::Cow;

use crate::base::text::{Span, Unit};
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::hosts::{Host, Limit, Measure};
use crate::parse::header::Header;
use crate::parse::yaml::Node;
use crate::skill::Skill;

/// A text whose length hosts limit.
struct Measured<'h> {
    measure: Measure,
    /// How a message names it.
    subject: String,
    text: Cow<'h, str>,
    span: Span,
}

pub fn value_too_long(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let header = &file.header;

    let texts = [
        field(header, "name", Measure::Name),
        field(header, "description", Measure::Description),
        field(header, "compatibility", Measure::Compatibility),
        listing(header),
    ];
    for measured in texts.iter().flatten() {
        if let Some(finding) = check_length(skill, file.path, measured) {
            findings.push(finding);
        }
    }
}

fn field<'h>(header: &'h Header, key: &str, measure: Measure) -> Option<Measured<'h>> {
    let value = header.get(key)?;
    Some(Measured {
        measure,
        subject: format!("`{key}`"),
        text: Cow::Borrowed(value.text()?),
        span: value.span,
    })
}

/// What a host shows the model in its list of skills.
fn listing(header: &Header) -> Option<Measured<'_>> {
    let mut listing = field(header, "description", Measure::Listing)?;
    if let Some(when_to_use) = header.get("when_to_use").and_then(Node::text) {
        listing.subject.push_str(" with `when_to_use`");
        listing.text.to_mut().push_str(when_to_use);
    }
    Some(listing)
}

fn check_length(skill: &Skill<'_>, path: &str, measured: &Measured<'_>) -> Option<Finding> {
    let mut verdict = skill
        .targets
        .judge(|host| exceeded_limit(skill, host, measured).map(|limit| limit.past));
    if measured.measure == Measure::Listing {
        verdict = verdict.unless_harmless();
    }

    // The message gives the figures of the first host concerned.
    let host = Host::named(verdict.hosts.first()?).ok()?;
    let limit = exceeded_limit(skill, host, measured)?.max;
    let length = host.unit.count(&measured.text);
    let unit = match host.unit {
        Unit::Utf16 => "UTF-16 units",
        _ => "characters",
    };

    let subject = &measured.subject;
    let message = format!("The {subject} has {length} {unit}; the limit is {limit}.");
    let help = match measured.measure {
        Measure::Name => "Shorten it.",
        _ => "Shorten it, and move the detail into the body.",
    };
    Some(
        Finding::new(Rule::ValueTooLong, path, measured.span, message)
            .help(help)
            .verdict(verdict),
    )
}

fn exceeded_limit(skill: &Skill<'_>, host: &Host, measured: &Measured<'_>) -> Option<Limit> {
    let limit = host.limit(measured.measure, skill.targets.is_named(host))?;
    let exceeds = |length: usize| length as u64 > limit.max;

    // No text has more units than bytes, so most need no counting.
    let text = &measured.text;
    let is_too_long = exceeds(text.len()) && exceeds(host.unit.count(text));
    is_too_long.then_some(limit)
}
