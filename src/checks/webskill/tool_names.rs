//! Which scripts become tools under which names, and whether the text uses those names.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::base::text;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::hosts::Host;
use crate::parse::header::split_names;
use crate::parse::yaml::Node;
use crate::skill::scripts::{SCRIPTS, is_test};
use crate::skill::{Skill, SkillFile};

const OTHER_LANGUAGES: [&str; 21] = [
    "py", "sh", "bash", "zsh", "ps1", "bat", "cmd", "rb", "pl", "php", "lua", "r", "go", "rs",
    "java", "mjs", "cjs", "mts", "cts", "jsx", "tsx",
];
const LONGEST_TOOL_NAME: usize = 128;

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.-".contains(character)
}

pub fn scripts(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    if !skill.targets.has(Host::webskill()) {
        return;
    }
    let loaded: FxHashSet<&str> = skill
        .tool_modules()
        .iter()
        .map(|script| script.path.as_str())
        .collect();
    for (path, file) in skill.tree.files().filter(|(path, _)| {
        paths::below(SCRIPTS, path).is_some() && !loaded.contains(path) && !is_test(path)
    }) {
        let extension = paths::extension(path).to_ascii_lowercase();
        let is_code = OTHER_LANGUAGES.contains(&extension.as_str())
            || extension.is_empty() && file.text().is_some_and(|text| text.starts_with("#!"));
        if is_code && skill.publishes(path) {
            out.push(
                Finding::new(Rule::UnsupportedScript, path, None, "A WebSkill runs only `.ts` and `.js` scripts.")
                    .help("Rewrite it as an ES module with one of those endings, or move it out of `scripts/`."),
            );
        }
    }
    let mut by_stem: FxHashMap<&str, &str> = FxHashMap::default();
    for tool in &skill.tools {
        let (path, name) = (
            tool.script.path.as_str(),
            format!("{}__{}", skill.name(), tool.stem()),
        );
        if let Some(other) = by_stem.insert(tool.stem(), path) {
            out.push(
                Finding::new(
                    Rule::InvalidToolName,
                    path,
                    None,
                    format!(
                        "This script and {} both become the tool {}.",
                        quoted(other),
                        quoted(&name)
                    ),
                )
                .help("Remove or rename one of them."),
            );
        } else if name.len() > LONGEST_TOOL_NAME || !tool.stem().chars().all(is_name_character) {
            let message = format!(
                "The tool name {} is not 1 to {LONGEST_TOOL_NAME} ASCII letters, digits, `_`, `.` and `-`, as MCP recommends.",
                quoted(&name)
            );
            out.push(
                Finding::new(Rule::InvalidToolName, path, None, message)
                    .help("Rename the script.")
                    .severity(Severity::Warning),
            );
        }
    }
}

pub fn mentions(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(file) = skill
        .file
        .as_ref()
        .filter(|_| skill.targets.has(Host::webskill()))
    else {
        return;
    };
    let stems: Vec<&str> = skill.tools.iter().map(|tool| tool.stem()).collect();
    let prefix = format!("{}__", skill.name());
    let unknown = |path: &str, span: Span, name: &str| {
        let stem = name.strip_prefix(&prefix).unwrap_or(name);
        let near = text::nearest(stem, stems.iter().copied()).or(Some(stems.as_slice())
            .filter(|stems| stems.len() == 1)
            .map(|stems| stems[0]));
        let finding = Finding::new(
            Rule::UnknownTool,
            path,
            span,
            format!("{} names no script of this skill.", quoted(name)),
        )
        .help("Add the script, or correct the name.");
        (!stems.contains(&stem)).then(|| {
            finding.suggest(
                near.map(|near| format!("{}{near}", &name[..name.len() - stem.len()]))
                    .as_deref(),
            )
        })
    };
    for page in &skill.pages {
        // In a stylesheet, `card__title` is a class.
        let code = page
            .markdown
            .blocks
            .iter()
            .filter(|block| !matches!(block.language.as_str(), "css" | "scss" | "html"))
            .map(|block| block.content);
        for span in page
            .markdown
            .prose
            .iter()
            .chain(&page.markdown.code_spans)
            .copied()
            .chain(code)
        {
            let words = page.text[span.range()]
                .split(|character: char| !is_name_character(character))
                .map(|word| word.trim_end_matches(['.', '-']));
            let named = words.filter(|word| {
                word.len() > prefix.len()
                    && word.starts_with(&prefix)
                    && !page.text[Span::of_slice(page.text, word).end..]
                        .starts_with(['*', '<', '{'])
            });
            out.extend(
                named.filter_map(|word| unknown(page.path, Span::of_slice(page.text, word), word)),
            );
        }
        let spans = page
            .markdown
            .code_spans
            .iter()
            .map(|&span| (span, &page.text[span.range()]));
        let external = spans.filter(|(_, name)| {
            ["endpoint:", "mcp#"].iter().any(|start| {
                name.strip_prefix(start).is_some_and(|rest| {
                    !rest.is_empty()
                        && !rest.contains(['<', '{', '(', ' ', '*', '"', '\'', '…', '$'])
                        && !is_address(rest)
                })
            })
        });
        out.extend(external.filter_map(|(span, name)| malformed(page.path, span, name)));
    }
    for (span, name) in allowed_tools(file) {
        // A capital or a parenthesis marks a tool of another host, such as `Bash(git:*)`.
        if name.starts_with(char::is_uppercase)
            || name.contains(['(', ')', '*'])
            || name.contains("__") && !name.starts_with(&prefix)
        {
            continue;
        }
        out.extend(if name.contains([':', '#']) {
            malformed(file.path, span, name)
        } else {
            unknown(file.path, span, name)
        });
    }
}

/// In `endpoint:/v1/items`, `endpoint` is the key of a setting.
fn is_address(text: &str) -> bool {
    text.starts_with('/') || text.contains("://")
}

fn allowed_tools<'f>(file: &'f SkillFile<'_>) -> Vec<(Span, &'f str)> {
    let Some(value) = file.header.get("allowed-tools") else {
        return Vec::new();
    };
    let locate = |node: &Node, name: &str| {
        text::word_offsets(&file.text[node.span.range()], name)
            .next()
            .map_or(node.span, |at| Span::at(node.span.start + at, name.len()))
    };
    let in_string = value
        .text()
        .into_iter()
        .flat_map(split_names)
        .map(|name| (locate(value, name), name));
    in_string
        .chain(
            value
                .items()
                .iter()
                .filter_map(|item| Some((item.span, item.text()?))),
        )
        .collect()
}

/// External tools are `endpoint:tool`, `endpoint:server/tool` or `mcp#tool`.
fn malformed(path: &str, span: Span, name: &str) -> Option<Finding> {
    let is_name = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|character| is_name_character(character) || character.is_alphanumeric())
    };
    let is_sound = match (name.split_once(':'), name.split_once('#')) {
        (Some((endpoint, tool)), None) => is_name(endpoint) && tool.splitn(2, '/').all(is_name),
        (None, Some(("mcp", tool))) => is_name(tool),
        _ => false,
    };
    let finding = Finding::new(
        Rule::UnknownTool,
        path,
        span,
        format!("{} is not the name of an external tool.", quoted(name)),
    );
    (!is_sound)
        .then(|| finding.help("Write `endpoint:tool`, `endpoint:server/tool` or `mcp#tool`."))
}
