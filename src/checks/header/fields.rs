//! The header's text: the name, the description, and lengths.

use unicode_normalization::UnicodeNormalization;

use crate::base::text;
use crate::base::text::{Span, Unit};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, quoted};
use crate::hosts::{Host, Measure, Situation};
use crate::parse::header::FENCE;
use crate::parse::header::repair;
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Style, Value};
use crate::skill::{Skill, SkillFile};

/// Whether a name has the specification's form. Its length is a separate matter.
pub fn is_valid_name(name: &str) -> bool {
    name_fault(name).is_none()
}

fn name_fault(name: &str) -> Option<String> {
    Some(
        match name
            .chars()
            .find(|&character| !character.is_alphanumeric() && character != '-')
        {
            Some(' ') => "holds a space".to_owned(),
            Some(character) => format!("holds {}", quoted(&character.to_string())),
            None if name != name.to_lowercase() => "holds a capital letter".to_owned(),
            None if name.contains("--") => "holds two hyphens in a row".to_owned(),
            None if name.split('-').any(str::is_empty) => "starts or ends with a hyphen".to_owned(),
            None => return None,
        },
    )
}

pub fn name(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let folder: Option<String> = skill
        .tree
        .place
        .folder
        .as_deref()
        .map(|folder| folder.nfkc().collect());
    let Some((node, name)) = required_text(skill, file, "name", out) else {
        return;
    };
    let (is_ascii, is_padded) = (name.is_ascii(), name.starts_with(' '));
    let name: String = name.trim().nfkc().collect();
    let report = |rule, message: String, situation| {
        Finding::new(rule, file.path, node.span, message).verdict(skill.targets.on(situation))
    };
    let usable_folder = folder
        .as_deref()
        .filter(|&folder| is_valid_name(folder) && folder != name);
    let rename = usable_folder
        .filter(|_| {
            node.scalar()
                .is_some_and(|scalar| scalar.style != Style::Block)
        })
        .map(|folder| Fix::guessed("Use the folder's name", node.span, yaml_word(folder)));
    if let Some(fault) = name_fault(&name) {
        let is_tame = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || "-_.: ".contains(character));
        let finding = report(
            Rule::InvalidName,
            format!("The name {} {fault}.", quoted(&name)),
            if is_tame {
                Situation::NameOutsideSpec
            } else {
                Situation::NameWithSymbols
            },
        );
        out.push(
            finding
                .help("Use lowercase letters, digits and single hyphens, and give the folder the same name.")
                .fix(rename),
        );
    } else if let Some(folder) = folder.as_deref().filter(|&folder| folder != name) {
        let finding = report(
            Rule::NameMismatch,
            format!(
                "The name {} differs from the folder's, {}.",
                quoted(&name),
                quoted(folder)
            ),
            Situation::NameMismatch,
        );
        out.push(
            finding
                .help("Rename one of them. Some hosts list the skill by its name, and others by its folder.")
                .fix(rename),
        );
    }
    if (!is_ascii || is_padded) && is_valid_name(&name) {
        out.push(
            report(
                Rule::InvalidName,
                format!(
                    "The name {} holds more than ASCII letters, digits and hyphens.",
                    quoted(node.text().unwrap_or_default())
                ),
                Situation::NonAsciiName,
            )
            .help("Use the letters a to z, digits and hyphens."),
        );
    }
    if let Some(word) = ["claude", "anthropic"]
        .into_iter()
        .find(|word| name.contains(word))
    {
        let verdict = skill
            .targets
            .on(Situation::ReservedWordInName)
            .unless_harmless();
        out.push(
            Finding::new(
                Rule::InvalidName,
                file.path,
                node.span,
                format!("The name holds the reserved word `{word}`."),
            )
            .help("Choose a name without it.")
            .verdict(verdict),
        );
    }
}

/// A name as YAML, quoted only if it would be read as something else.
pub fn yaml_word(name: &str) -> String {
    if yaml::parse(name, Span::at(0, name.len()))
        .is_ok_and(|node| node.is(Kind::String) && node.text() == Some(name))
    {
        name.to_owned()
    } else {
        yaml::quote(name)
    }
}

pub fn description(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let Some((node, description)) = required_text(skill, file, "description", out) else {
        return;
    };
    let opens_tag = |rest: &&str| {
        rest.trim_start_matches('/')
            .starts_with(char::is_alphabetic)
    };
    if let Some(tag) = description
        .split('<')
        .skip(1)
        .filter(opens_tag)
        .find_map(|rest| Some(format!("<{}>", rest.split_once('>')?.0)))
    {
        let span = file.text[node.span.range()]
            .find(&tag)
            .map_or(node.span, |at| Span::at(node.span.start + at, tag.len()));
        let finding = Finding::new(
            Rule::TagInDescription,
            file.path,
            span,
            format!(
                "The description holds {}, which counts as an XML tag.",
                quoted(&tag)
            ),
        );
        out.push(
            finding
                .help("Drop the angle brackets.")
                .verdict(skill.targets.on(Situation::TagInDescription)),
        );
    }
}

/// The text of `name` or `description`. Where there is none, it reports why.
fn required_text<'f>(
    skill: &Skill<'_>,
    file: &'f SkillFile<'_>,
    key: &str,
    out: &mut Vec<Finding>,
) -> Option<(&'f Node, &'f str)> {
    let (rule, absent) = if key == "name" {
        (Rule::MissingName, Situation::NoName)
    } else {
        (Rule::MissingDescription, Situation::NoDescription)
    };
    let help = if key == "name" {
        "Add `name:` with the name of the skill's folder."
    } else {
        "Add `description:` with what the skill does and when to use it."
    };
    let report = |rule, span: Span, message: String, situation| {
        Finding::new(rule, file.path, span, message).verdict(skill.targets.on(situation))
    };
    let Some(pair) = yaml::find(&file.header.fields, key) else {
        let start = file.header.span.filter(|_| file.header.is_whole())?.start;
        let fence = file.text[..start]
            .rfind(FENCE)
            .map_or(Span::at(start, 0), |at| Span::at(at, FENCE.len()));
        let misspelt = file
            .header
            .fields
            .iter()
            .find(|pair| text::nearest(&pair.key, [key]).is_some());
        let folder = skill.tree.place.folder.as_deref().filter(|&folder| {
            key == "name"
                && is_valid_name(folder)
                && !file.text[start..].trim_start().starts_with('{')
        });
        out.push(match misspelt {
            Some(pair) => report(
                rule,
                pair.key_span,
                format!(
                    "The header has no `{key}`, but it has {}.",
                    quoted(&pair.key)
                ),
                absent,
            )
            .suggest(Some(key))
            .fix(
                Fix::safe("Correct the key", pair.key_span, key)
                    .safe_if(pair.key.eq_ignore_ascii_case(key)),
            ),
            None => {
                let fix = folder.map(|folder| {
                    Fix::safe(
                        "Name it after its folder",
                        Span::at(start, 0),
                        format!("name: {}{}", yaml_word(folder), text::line_end(file.text)),
                    )
                    .safe_if(!has_another_name(file, folder))
                });
                report(rule, fence, format!("The header has no `{key}`."), absent)
                    .help(help)
                    .fix(fix.filter(|_| !has_indented_keys(file)))
            }
        });
        return None;
    };
    let node = &pair.value;
    match &node.value {
        Value::Broken => {}
        Value::List(_) | Value::Map(_) => {
            let is_text = repair::is_bracketed_text(&file.text[node.span.range()]);
            let fix = repair::quoting_prose(file.text, node.span).map(|fix| fix.safe_if(is_text));
            out.push(
                report(
                    Rule::InvalidValue,
                    node.span,
                    format!("YAML reads `{key}` as {}, not as text.", node.kind_name()),
                    Situation::CollectionAsText,
                )
                .help("Put the whole value in quotes.")
                .fix(fix),
            );
        }
        Value::Scalar(scalar) if scalar.kind == Kind::Null || scalar.text.trim().is_empty() => {
            let situation = if key == "name" || scalar.kind == Kind::Null {
                absent
            } else {
                Situation::EmptyDescription
            };
            let is_cut = super::cuts::cut_by_hash(file.text, pair).is_some();
            out.push(
                report(
                    rule,
                    pair.key_span,
                    format!("The `{key}` is empty."),
                    situation,
                )
                .help(if is_cut {
                    "A value that starts with `#` is a comment; put it in quotes."
                } else {
                    help
                }),
            );
        }
        Value::Scalar(scalar) => {
            if scalar.kind != Kind::String {
                let finding = report(
                    Rule::InvalidValue,
                    node.span,
                    format!("YAML reads `{key}` as {}, not as text.", node.kind_name()),
                    Situation::NumberAsText,
                );
                out.push(
                    finding
                        .help("Put the value in quotes.")
                        .fix(repair::quoting_prose(file.text, node.span)),
                );
            }
            return Some((node, &scalar.text));
        }
    }
    None
}

/// Whether the header names the skill in a way that hosts do not read, such as `skill_name:` or `metadata.name`.
fn has_another_name(file: &SkillFile<'_>, folder: &str) -> bool {
    let nested = file.header.get("metadata").map_or(&[][..], Node::pairs);

    file.header.fields.iter().chain(nested).any(|field| {
        let key = field.key.to_lowercase().replace(['-', '_'], "");
        matches!(
            key.as_str(),
            "name" | "skill" | "skillname" | "skillid" | "id" | "slug"
        ) && field.value.text() != Some(folder)
    })
}

fn has_indented_keys(file: &SkillFile<'_>) -> bool {
    file.header
        .fields
        .first()
        .is_some_and(|field| !file.text[..field.key_span.start].ends_with('\n'))
}

pub fn lengths(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, header, .. }) = &skill.file else {
        return;
    };
    let text_of = |key: &str| header.get(key).and_then(Node::text);
    let listing = text_of("description")
        .map(|description| [description, text_of("when_to_use").unwrap_or_default()].concat());
    let measured = [
        ("name", Measure::Name, text_of("name")),
        ("description", Measure::Description, text_of("description")),
        (
            "compatibility",
            Measure::Compatibility,
            text_of("compatibility"),
        ),
        ("description", Measure::Listing, listing.as_deref()),
    ];
    for (key, measure, text) in measured {
        let Some((node, text)) = header.get(key).zip(text) else {
            continue;
        };
        let passed = |host: &Host| {
            host.limit(measure, skill.targets.is_named(host))
                .filter(|limit| {
                    text.len() as u64 > limit.max && host.unit.count(text) as u64 > limit.max
                })
        };
        let verdict = skill
            .targets
            .judge(|host| passed(host).map(|limit| limit.past));
        let verdict = if measure == Measure::Listing {
            verdict.unless_harmless()
        } else {
            verdict
        };
        let Some((host, limit)) = verdict
            .hosts
            .iter()
            .filter_map(|id| Host::named(id).ok())
            .find_map(|host| Some((host, passed(host)?)))
        else {
            continue;
        };
        let subject = if measure == Measure::Listing && text_of("when_to_use").is_some() {
            "`description` with `when_to_use`".to_owned()
        } else {
            format!("`{key}`")
        };
        let unit = if host.unit == Unit::Utf16 {
            "UTF-16 units"
        } else {
            "characters"
        };
        let finding = Finding::new(
            Rule::ValueTooLong,
            path,
            node.span,
            format!(
                "The {subject} has {} {unit}; the limit is {}.",
                host.unit.count(text),
                limit.max
            ),
        );
        out.push(
            finding
                .help(if key == "name" {
                    "Shorten it."
                } else {
                    "Shorten it, and move the detail into the body."
                })
                .verdict(verdict),
        );
    }
}
