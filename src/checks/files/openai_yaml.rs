//! `agents/openai.yaml`, which Codex reads beside `SKILL.md`.

use crate::base::paths;
use crate::base::text;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::Situation;
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Value};
use crate::skill::Skill;

const PATH: &str = "agents/openai.yaml";

enum Shape {
    /// With the most characters.
    Text(usize),
    Boolean,
    Number,
    Colour,
    Icon,
    List(&'static Shape),
    /// Each key with whether it is needed.
    Map(&'static [(&'static str, bool, Shape)]),
}

const ANY_TEXT: Shape = Shape::Text(usize::MAX);

const TOOL: Shape = Shape::Map(&[
    ("type", true, Shape::Text(64)),
    ("value", true, Shape::Text(1024)),
    ("description", false, ANY_TEXT),
    ("transport", false, ANY_TEXT),
    ("command", false, ANY_TEXT),
    ("url", false, ANY_TEXT),
    (
        "oauth",
        false,
        Shape::Map(&[("callbackPort", false, Shape::Number)]),
    ),
]);

const INTERFACE: Shape = Shape::Map(&[
    ("display_name", false, Shape::Text(64)),
    ("short_description", false, Shape::Text(1024)),
    ("default_prompt", false, Shape::Text(1024)),
    ("brand_color", false, Shape::Colour),
    ("icon_small", false, Shape::Icon),
    ("icon_large", false, Shape::Icon),
]);

const FILE: Shape = Shape::Map(&[
    ("interface", false, INTERFACE),
    (
        "policy",
        false,
        Shape::Map(&[
            ("allow_implicit_invocation", false, Shape::Boolean),
            ("products", false, Shape::List(&ANY_TEXT)),
        ]),
    ),
    (
        "dependencies",
        false,
        Shape::Map(&[("tools", false, Shape::List(&TOOL))]),
    ),
]);

const WHOLE_FILE: &str = "One such fault discards the whole file, its `policy` included.";

pub fn openai_yaml(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let mut faults = Vec::new();
    match read(skill) {
        None => return,
        Some(Err(error)) => faults.push((
            Span::at(error.offset, 0),
            format!(
                "The file is not valid YAML: {}. {WHOLE_FILE}",
                error.message
            ),
        )),
        Some(Ok(root)) => {
            faults.extend(yaml::duplicates(root.pairs()).into_iter().map(|pair| {
                (
                    pair.key_span,
                    format!("The key {} is given twice. {WHOLE_FILE}", quoted(&pair.key)),
                )
            }));
            check(skill, "the file", &root, &FILE, &mut faults);
        }
    }
    // The file exists only for Codex, so its faults matter wherever Codex may load the skill.
    let verdict = skill.targets.on(Situation::BrokenOpenaiYaml);
    let verdict = if verdict.severity.is_some() {
        verdict.at_least(Rule::InvalidOpenaiYaml.severity())
    } else {
        verdict
    };
    out.extend(faults.into_iter().map(|(span, message)| {
        Finding::new(Rule::InvalidOpenaiYaml, PATH, span, message).verdict(verdict.clone())
    }));
}

pub fn forbids_implicit_invocation(skill: &Skill<'_>) -> bool {
    let allows = |root: Node| {
        Some(
            root.get("policy")?
                .get("allow_implicit_invocation")?
                .text()?
                .to_ascii_lowercase(),
        )
    };
    read(skill)
        .and_then(Result::ok)
        .and_then(allows)
        .is_some_and(|allows| allows == "false")
}

fn read(skill: &Skill<'_>) -> Option<Result<Node, yaml::Error>> {
    let source = skill.tree.text(PATH)?;
    Some(yaml::parse(
        source,
        Span::new(text::bom_length(source), source.len()),
    ))
}

fn check(
    skill: &Skill<'_>,
    name: &str,
    node: &Node,
    shape: &Shape,
    faults: &mut Vec<(Span, String)>,
) {
    let wanted = match (shape, &node.value, node.text()) {
        _ if node.is(Kind::Null) => return,
        (Shape::Map(keys), Value::Map(pairs), _) => {
            for (key, is_needed, shape) in *keys {
                match node.get(key) {
                    Some(value) => check(skill, &format!("`{key}`"), value, shape, faults),
                    None if *is_needed => {
                        faults.push((node.span, format!("This entry of {name} has no `{key}`.")))
                    }
                    None => {}
                }
            }
            let misspelt = pairs.iter().filter_map(|pair| {
                Some((
                    pair,
                    text::nearest(&pair.key, keys.iter().map(|(key, ..)| *key))
                        .filter(|meant| node.get(meant).is_none())?,
                ))
            });
            return faults.extend(misspelt.map(|(pair, meant)| {
                (
                    pair.key_span,
                    format!(
                        "{} is no key of this file; `{meant}` is.",
                        quoted(&pair.key)
                    ),
                )
            }));
        }
        (Shape::List(item), Value::List(items), _) => {
            return items
                .iter()
                .for_each(|node| check(skill, name, node, item, faults));
        }
        (Shape::Text(_) | Shape::Colour | Shape::Icon, _, Some(text)) => {
            return faults.extend(
                text_fault(skill, text, shape).map(|fault| (node.span, format!("{name} {fault}."))),
            );
        }
        (Shape::Boolean, ..) if node.is(Kind::Boolean) => return,
        (Shape::Number, ..) if node.is(Kind::Number) => return,
        (Shape::Map(_), ..) => "a map",
        (Shape::List(_), ..) => "a list",
        (Shape::Boolean, ..) => "`true` or `false`",
        (Shape::Number, ..) => "a number",
        (Shape::Text(_) | Shape::Colour | Shape::Icon, ..) => "a string",
    };
    faults.push((
        node.span,
        format!(
            "In this file, {name} must be {wanted}, not {}. {WHOLE_FILE}",
            node.kind_name()
        ),
    ));
}

fn text_fault(skill: &Skill<'_>, text: &str, shape: &Shape) -> Option<String> {
    let length = text
        .split_whitespace()
        .map(|word| word.chars().count() + 1)
        .sum::<usize>()
        .saturating_sub(1);
    let icon = paths::join("", text);
    match shape {
        Shape::Text(most) if length > *most => {
            Some(format!("has {length} characters; the limit is {most}"))
        }
        Shape::Colour
            if !text.strip_prefix('#').is_some_and(|digits| {
                digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            }) =>
        {
            Some("must have the form `#RRGGBB`".to_owned())
        }
        // A skill of a plugin may share the plugin's own `assets/`.
        Shape::Icon if paths::steps_outside(&icon) > 0 && icon.contains("/assets/") => None,
        Shape::Icon if text.starts_with('/') || !icon.starts_with("assets/") => {
            Some("must be a relative path under `assets/`".to_owned())
        }
        Shape::Icon if !skill.tree.has(&icon) => Some(format!(
            "names {}, which the skill does not have",
            quoted(text)
        )),
        _ => None,
    }
}
