//! The stored cases of a skill's tools, in `tests/<tool>.cases.yaml`.

mod read;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::text::Span;
use crate::parse::yaml::Node;
use crate::tree::SkillTree;

const SUFFIXES: [&str; 2] = [".cases.yaml", ".cases.yml"];

pub struct CaseFile {
    pub path: String,
    /// The stem of the tool's script.
    pub tool: String,
    pub text: String,
    /// Those without a fault.
    pub cases: Vec<Case>,
    pub faults: Vec<CaseFault>,
}

pub struct CaseFault {
    pub span: Option<Span>,
    pub message: String,
}

pub struct Case {
    pub name: String,
    pub input: Value,
    pub confirm: Confirm,
    /// What `fetchData` gives for each source.
    pub data: Option<Map<String, Value>>,
    pub expect: Expectation,
    /// The case as it is written.
    pub node: Node,
}

/// The answers to `confirm`.
pub enum Confirm {
    Always(bool),
    /// Once these are used up, the answer is no.
    InTurn(Vec<bool>),
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Expectation {
    pub text: Option<String>,
    pub contains: Vec<String>,
    /// A subset of the structured result.
    pub structured_content: Option<Value>,
    pub schema: Option<Value>,
    pub is_error: Option<bool>,
    pub invalid_input: Option<bool>,
}

impl Expectation {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Case {
    /// Where the value that these keys lead to is written, or else the nearest one around it.
    pub fn span_of(&self, keys: &[&str]) -> Span {
        let mut node = &self.node;
        for key in keys {
            match node.get(key) {
                Some(inner) => node = inner,
                None => break,
            }
        }
        node.span
    }
}

pub fn case_files(tree: &SkillTree) -> Vec<CaseFile> {
    let mut files = Vec::new();
    for (path, _) in tree.entries_starting_with("tests/".to_owned()) {
        let name = &path["tests/".len()..];
        let tool = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));

        if let Some(tool) = tool.filter(|tool| !tool.contains('/')) {
            files.push(CaseFile::read(path, tool, tree.text(path)));
        }
    }
    files
}
