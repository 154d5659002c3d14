//! `agents/openai.yaml`, which Codex reads beside `SKILL.md`.

mod shape;

use self::shape::{Key, Shape};
use crate::base::paths;
use crate::base::text::{Span, bom_length, nearest};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Verdict, quoted};
use crate::hosts::Situation;
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node};
use crate::skill::Skill;
use crate::tree::SkillTree;

const PATH: &str = "agents/openai.yaml";
const DISCARDS_FILE: &str = "One such fault discards the whole file, its `policy` included.";

pub fn invalid_openai_yaml(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(parsed) = parse(skill) else { return };

    // The file exists only for Codex, so its faults matter wherever Codex may load the skill.
    let mut verdict = skill.targets.on(Situation::BrokenOpenaiYaml);
    if verdict.severity.is_some() {
        verdict = verdict.at_least(Rule::InvalidOpenaiYaml.severity());
    }
    let mut checker = Checker {
        tree: skill.tree,
        verdict,
        findings,
    };

    match parsed {
        Ok(root) => {
            checker.duplicate_keys(&root);
            checker.value("the file", &root, &shape::FILE);
        }
        Err(error) => {
            let message = format!("The file is not valid YAML: {error}. {DISCARDS_FILE}");
            checker.report(Span::at(error.offset, 0), message);
        }
    }
}

/// Whether the file keeps Codex from starting the skill unasked.
pub fn forbids_implicit_invocation(skill: &Skill<'_>) -> bool {
    let Some(Ok(root)) = parse(skill) else {
        return false;
    };
    let Some(policy) = root.get("policy") else {
        return false;
    };
    let allows = policy.get("allow_implicit_invocation").and_then(Node::text);
    allows.is_some_and(|allows| allows.eq_ignore_ascii_case("false"))
}

/// `None` if the skill has no such file.
fn parse(skill: &Skill<'_>) -> Option<Result<Node, yaml::Error>> {
    let text = skill.tree.text(PATH)?;
    Some(yaml::parse(text, Span::new(bom_length(text), text.len())))
}

/// Compares the file with its shape. In each method, `name` is how a message refers to the value.
struct Checker<'a> {
    tree: &'a SkillTree,
    verdict: Verdict,
    findings: &'a mut Vec<Finding>,
}

impl Checker<'_> {
    fn duplicate_keys(&mut self, root: &Node) {
        for pair in yaml::duplicates(root.pairs()) {
            let key = quoted(&pair.key);
            let message = format!("The key {key} is given twice. {DISCARDS_FILE}");
            self.report(pair.key_span, message);
        }
    }

    fn value(&mut self, name: &str, node: &Node, shape: &Shape) {
        if node.is(Kind::Null) {
            return;
        }
        if !has_type(node, shape) {
            let wanted = shape.kind_name();
            let found = node.kind_name();
            let message =
                format!("In this file, {name} must be {wanted}, not {found}. {DISCARDS_FILE}");
            self.report(node.span, message);
            return;
        }

        match shape {
            Shape::Map(keys) => {
                self.known_keys(name, node, keys);
                self.misspelt_keys(node, keys);
            }
            Shape::List(item_shape) => {
                for item in node.items() {
                    self.value(name, item, item_shape);
                }
            }
            Shape::Text { max_length } => self.text_length(name, node, *max_length),
            Shape::Colour => self.colour(name, node),
            Shape::Icon => self.icon(name, node),
            Shape::Boolean | Shape::Number => {}
        }
    }

    fn known_keys(&mut self, name: &str, map: &Node, keys: &[Key]) {
        for key in keys {
            if let Some(value) = map.get(key.name) {
                self.value(&format!("`{}`", key.name), value, &key.shape);
            } else if key.is_required {
                let message = format!("This entry of {name} has no `{}`.", key.name);
                self.report(map.span, message);
            }
        }
    }

    fn misspelt_keys(&mut self, map: &Node, keys: &[Key]) {
        for pair in map.pairs() {
            if let Some(meant) = nearest(&pair.key, keys.iter().map(|key| key.name))
                && map.get(meant).is_none()
            {
                let written = quoted(&pair.key);
                let message = format!("{written} is no key of this file; `{meant}` is.");
                self.report(pair.key_span, message);
            }
        }
    }

    fn text_length(&mut self, name: &str, node: &Node, max_length: usize) {
        // Codex counts each run of white space as one space.
        let words: Vec<&str> = node.text().unwrap_or_default().split_whitespace().collect();
        let length = words.join(" ").chars().count();

        if length > max_length {
            let message = format!("{name} has {length} characters; the limit is {max_length}.");
            self.report(node.span, message);
        }
    }

    fn colour(&mut self, name: &str, node: &Node) {
        if !node.text().is_some_and(is_hex_colour) {
            self.report(node.span, format!("{name} must have the form `#RRGGBB`."));
        }
    }

    fn icon(&mut self, name: &str, node: &Node) {
        let written = node.text().unwrap_or_default();
        let path = paths::join("", written);

        // A skill of a plugin may share the plugin's own `assets/`.
        if paths::steps_outside(&path) > 0 && path.contains("/assets/") {
            return;
        }

        if written.starts_with('/') || !path.starts_with("assets/") {
            let message = format!("{name} must be a relative path under `assets/`.");
            self.report(node.span, message);
        } else if !self.tree.has(&path) {
            let shown = quoted(written);
            let message = format!("{name} names {shown}, which the skill does not have.");
            self.report(node.span, message);
        }
    }

    fn report(&mut self, span: Span, message: String) {
        let finding = Finding::new(Rule::InvalidOpenaiYaml, PATH, span, message);
        self.findings.push(finding.verdict(self.verdict.clone()));
    }
}

fn has_type(node: &Node, shape: &Shape) -> bool {
    match shape {
        Shape::Text { .. } | Shape::Colour | Shape::Icon => node.text().is_some(),
        Shape::Boolean => node.is(Kind::Boolean),
        Shape::Number => node.is(Kind::Number),
        Shape::List(_) => node.is_list(),
        Shape::Map(_) => node.is_map(),
    }
}

fn is_hex_colour(text: &str) -> bool {
    let Some(digits) = text.strip_prefix('#') else {
        return false;
    };
    digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}
