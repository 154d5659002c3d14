//! Names of tools, in the text and in `allowed-tools`, that the host will not offer.

use super::invalid_tool_name::is_tool_name_character;
use crate::base::text::{self, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::header::split_names;
use crate::skill::pages::Page;
use crate::skill::{Skill, SkillFile};

pub fn unknown_tool(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else {
        return;
    };
    if !skill.is_webskill() {
        return;
    }

    let own_tools = OwnTools {
        prefix: format!("{}__", skill.name()),
        stems: skill.tools.iter().map(|tool| tool.stem()).collect(),
    };

    for page in &skill.pages {
        for mention in own_tool_mentions(page, &own_tools.prefix) {
            own_tools.check(mention, findings);
        }
        for mention in external_tool_mentions(page) {
            check_external(mention, findings);
        }
    }

    for mention in allowed_tools(file) {
        if is_from_other_host_or_skill(mention.name, &own_tools.prefix) {
            continue;
        }
        if mention.name.contains([':', '#']) {
            check_external(mention, findings);
        } else {
            own_tools.check(mention, findings);
        }
    }
}

/// A place that names a tool.
#[derive(Clone, Copy)]
struct ToolMention<'a> {
    name: &'a str,
    path: &'a str,
    span: Span,
}

struct OwnTools<'a> {
    /// `<skill>__`, which starts the full name of each.
    prefix: String,
    /// The stems of their scripts.
    stems: Vec<&'a str>,
}

impl OwnTools<'_> {
    /// The name may be written with the prefix or without it.
    fn check(&self, mention: ToolMention<'_>, findings: &mut Vec<Finding>) {
        let (prefix, stem) = match mention.name.strip_prefix(&self.prefix) {
            Some(stem) => (self.prefix.as_str(), stem),
            None => ("", mention.name),
        };
        if self.stems.contains(&stem) {
            return;
        }

        let suggestion = self
            .nearest_stem(stem)
            .map(|nearest| format!("{prefix}{nearest}"));
        let message = format!("{} names no script of this skill.", quoted(mention.name));

        let finding = Finding::new(Rule::UnknownTool, mention.path, mention.span, message)
            .help("Add the script, or correct the name.")
            .suggest(suggestion.as_deref());
        findings.push(finding);
    }

    fn nearest_stem(&self, stem: &str) -> Option<&str> {
        if let [only] = self.stems[..] {
            return Some(only);
        }
        text::nearest(stem, self.stems.iter().copied())
    }
}

/// The words of a page that start with `prefix`.
fn own_tool_mentions<'a>(page: &Page<'a>, prefix: &str) -> Vec<ToolMention<'a>> {
    let mut mentions = Vec::new();

    for searched in searched_spans(page) {
        let words =
            page.text[searched.range()].split(|character| !is_tool_name_character(character));

        for word in words {
            let name = word.trim_end_matches(['.', '-']);
            if !name.starts_with(prefix) || name == prefix {
                continue;
            }

            // `demo__get_*` and `demo__get_<kind>` stand for several tools.
            let span = Span::of_slice(page.text, name);
            let is_pattern = page.text[span.end..].starts_with(['*', '<', '{']);
            if !is_pattern {
                mentions.push(ToolMention {
                    name,
                    path: page.path,
                    span,
                });
            }
        }
    }
    mentions
}

/// All prose and code but stylesheets and HTML, where `card__title` is a class.
fn searched_spans(page: &Page<'_>) -> impl Iterator<Item = Span> {
    let markdown = &page.markdown;
    let inline = markdown.prose.iter().chain(&markdown.code_spans).copied();
    let blocks = markdown
        .blocks
        .iter()
        .filter(|block| !matches!(block.language.as_str(), "css" | "scss" | "html"))
        .map(|block| block.content);

    inline.chain(blocks)
}

fn external_tool_mentions<'a>(page: &Page<'a>) -> Vec<ToolMention<'a>> {
    let mut mentions = Vec::new();

    for &span in &page.markdown.code_spans {
        let name = &page.text[span.range()];
        if means_external_tool(name) {
            mentions.push(ToolMention {
                name,
                path: page.path,
                span,
            });
        }
    }
    mentions
}

/// Whether the text of a code span is meant as the name of one external tool.
fn means_external_tool(code: &str) -> bool {
    let Some(rest) = code.strip_prefix("endpoint:").or(code.strip_prefix("mcp#")) else {
        return false;
    };

    let is_placeholder_or_code = rest.contains(['<', '{', '(', ' ', '*', '"', '\'', '…', '$']);
    // In `endpoint:/v1/items`, `endpoint` is the key of a setting.
    let is_address = rest.starts_with('/') || rest.contains("://");

    !rest.is_empty() && !is_placeholder_or_code && !is_address
}

/// The names in `allowed-tools`, which is one string or a list.
fn allowed_tools<'f>(file: &'f SkillFile<'_>) -> Vec<ToolMention<'f>> {
    let Some(value) = file.header.get("allowed-tools") else {
        return Vec::new();
    };
    let path = file.path;
    let mut mentions = Vec::new();

    if let Some(names) = value.text() {
        for name in split_names(names) {
            let span = span_of_word(file.text, value.span, name);
            mentions.push(ToolMention { name, path, span });
        }
    }
    for item in value.items() {
        if let Some(name) = item.text() {
            mentions.push(ToolMention {
                name,
                path,
                span: item.span,
            });
        }
    }
    mentions
}

/// Where `word` first stands in the span `within`, or else all of that span.
fn span_of_word(text: &str, within: Span, word: &str) -> Span {
    match text::word_offsets(&text[within.range()], word).next() {
        Some(offset) => Span::at(within.start + offset, word.len()),
        None => within,
    }
}

/// `Read` and `Bash(git:*)` are tools of another host, and `pdf__merge` is one of another skill.
fn is_from_other_host_or_skill(name: &str, own_prefix: &str) -> bool {
    let is_from_other_host = name.starts_with(char::is_uppercase) || name.contains(['(', ')', '*']);
    let is_from_other_skill = name.contains("__") && !name.starts_with(own_prefix);

    is_from_other_host || is_from_other_skill
}

/// Only the form of an external tool's name can be checked.
fn check_external(mention: ToolMention<'_>, findings: &mut Vec<Finding>) {
    if is_valid_external_name(mention.name) {
        return;
    }

    let message = format!(
        "{} is not the name of an external tool.",
        quoted(mention.name)
    );
    let finding = Finding::new(Rule::UnknownTool, mention.path, mention.span, message);
    findings.push(finding.help("Write `endpoint:tool`, `endpoint:server/tool` or `mcp#tool`."));
}

/// `endpoint:tool`, `endpoint:server/tool` or `mcp#tool`.
fn is_valid_external_name(name: &str) -> bool {
    if let Some(tool) = name.strip_prefix("mcp#") {
        return is_valid_part(tool);
    }

    let Some((endpoint, tool)) = name.split_once(':') else {
        return false;
    };
    is_valid_part(endpoint) && tool.splitn(2, '/').all(is_valid_part)
}

fn is_valid_part(part: &str) -> bool {
    let is_allowed =
        |character: char| is_tool_name_character(character) || character.is_alphanumeric();
    !part.is_empty() && part.chars().all(is_allowed)
}
