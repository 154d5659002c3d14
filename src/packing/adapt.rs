//! `pack --adapt`: moves the header keys that an upload refuses under `metadata`, in the bundle alone.

use serde_json::{Map, Value};

use crate::base::text;
use crate::engine::SkillResult;
use crate::engine::issue::Issue;
use crate::hosts::{Host, Outcome, Situation};
use crate::parse::header::Header;
use crate::parse::yaml::{Node, Pair, quote};
use crate::skill::SkillFile;
use crate::tree::SkillTree;

const METADATA: &str = "metadata";

pub struct Adapted {
    pub tree: SkillTree,
    pub moved_keys: Vec<String>,
}

pub fn refuses_extra_keys(host: &Host) -> bool {
    host.outcome(Situation::ExtraKey, true) == Some(Outcome::Rejected)
}

/// `None` if there is nothing to move, or if the header is too odd to rewrite. Its findings then stand.
pub fn adapt(tree: &SkillTree) -> Option<Adapted> {
    let SkillFile { path, text, header } = SkillFile::read(tree)?;
    let is_metadata_usable = header
        .get(METADATA)
        .is_none_or(|node| node.is_map() || node.text().is_none() && !node.is_list());
    if !header.yaml_faults.is_empty() || !is_metadata_usable {
        return None;
    }

    let mut metadata: Map<String, Value> = header
        .metadata()
        .iter()
        .map(|field| (field.key.clone(), field.value.to_json()))
        .collect();
    let mut moved_keys = Vec::new();
    for field in header
        .fields
        .iter()
        .filter(|field| !Host::spec().keys.has(field.key.as_str()))
    {
        // A key that `metadata` has with another value stays where it is.
        let value = Value::from(as_text(&field.value));
        if *metadata.entry(&field.key).or_insert(value.clone()) == value {
            moved_keys.push(field.key.clone());
        }
    }
    if moved_keys.is_empty() {
        return None;
    }

    let is_kept = |field: &Pair| field.key != METADATA && !moved_keys.contains(&field.key);
    let rewritten = rewrite(text, &header, is_kept, &metadata)?;
    if !has_fields(
        &Header::parse(&rewritten),
        header.fields.iter().filter(|field| is_kept(field)),
        &metadata,
    ) {
        return None;
    }

    let mut tree = tree.clone();
    tree.set_text(path, rewritten);
    Some(Adapted { tree, moved_keys })
}

/// Rewriting the header moves lines, and the author must get those of the file on the disk.
pub fn locate_in_original(adapted: &mut SkillResult, mut original: SkillResult) {
    for issue in &mut adapted.issues {
        let is_same = |other: &Issue| {
            (other.rule, &other.path, &other.message) == (issue.rule, &issue.path, &issue.message)
        };
        if let Some(index) = original.issues.iter().position(is_same) {
            issue.location = original.issues.remove(index).location;
        }
    }
}

/// The values of `metadata` are strings.
fn as_text(node: &Node) -> String {
    let words: Option<Vec<&str>> = node.items().iter().map(Node::text).collect();

    match words {
        _ if node.scalar().is_some() => node.text().unwrap_or_default().to_owned(),
        Some(words) if node.is_list() => words.join(", "),
        _ => node.to_typed_json().to_string(),
    }
}

/// Keeps the lines of the kept fields as they are, and writes `metadata` last.
fn rewrite(
    text: &str,
    header: &Header,
    is_kept: impl Fn(&Pair) -> bool,
    metadata: &Map<String, Value>,
) -> Option<String> {
    let end = header.span?.end;
    let line_start = |field: &Pair| {
        text[..field.key_span.start]
            .rfind('\n')
            .map_or(0, |offset| offset + 1)
    };
    let mut starts: Vec<usize> = header.fields.iter().map(line_start).collect();
    starts.push(end);

    let mut rewritten = text[..starts[0]].to_owned();
    for (field, bounds) in header.fields.iter().zip(starts.windows(2)) {
        if is_kept(field) {
            rewritten += text.get(bounds[0]..bounds[1])?;
        }
    }

    let line_end = text::line_end(text);
    rewritten += &format!("{METADATA}:{line_end}");
    for (key, value) in metadata {
        let value = value.as_str().map_or_else(|| value.to_string(), quote);
        rewritten += &format!("  {}: {value}{line_end}", quote(key));
    }
    Some(rewritten + &text[end..])
}

fn has_fields<'a>(
    header: &Header,
    kept: impl Iterator<Item = &'a Pair>,
    metadata: &Map<String, Value>,
) -> bool {
    let as_json = |field: &Pair| (field.key.clone(), field.value.to_json());
    let expected = kept
        .map(as_json)
        .chain([(METADATA.to_owned(), metadata.clone().into())]);

    header.yaml_faults.is_empty() && header.fields.iter().map(as_json).eq(expected)
}
