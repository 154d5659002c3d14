//! The cases in `tests/cases/*.toml`. `tests/cases/README.md` describes their format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

const HEADER: &str = "---\nname: demo\ndescription: Converts lengths between units. Use when the user asks to convert a length.\n";
const BODY: &str = "---\n\n# Demo\n\nConvert the value and report the result.\n";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// The stem of the file that holds it.
    #[serde(skip)]
    pub group: String,
    pub id: String,

    // The skill.
    dir: Option<String>,
    entry: Option<String>,
    pub skill: Option<String>,
    pub front: String,
    pub body: String,
    pub ts: Option<String>,
    pub js: Option<String>,
    pub files: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
    encoding: Option<String>,

    // What `check` must find.
    pub path: Option<String>,
    pub target: Option<String>,
    pub expect: Option<Expectation>,
    pub code: Option<String>,
    pub at: String,
    pub says: String,
    pub hides: Option<String>,
    pub fixed: Option<String>,
    pub description: Option<String>,

    // Commands that must get no finding, and those that must get one.
    pub runs: Vec<String>,
    pub fails: Vec<String>,

    // What `schema` must give.
    pub accept: Vec<String>,
    pub reject: Vec<String>,
    pub has: Vec<String>,
    pub refuse: Option<String>,
    /// False where the TypeScript compiler judges otherwise; this is only a remark.
    #[serde(rename = "tsc")]
    _tsc: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    Clean,
    Warning,
    Error,
    /// A warning or an error.
    Flagged,
}

#[derive(Deserialize)]
struct CaseFile {
    case: Vec<Case>,
}

pub fn all_in(folder: &Path) -> Vec<Case> {
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "toml")
    });
    files.sort();

    let mut cases = Vec::new();
    for file in files {
        let parsed: CaseFile = toml::from_str(&fs::read_to_string(&file).unwrap())
            .unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let group = file.file_stem().unwrap().to_str().unwrap();
        for case in parsed.case {
            cases.push(Case {
                group: group.to_owned(),
                ..case
            });
        }
    }
    cases
}

impl Case {
    pub fn folder(&self) -> &str {
        self.dir.as_deref().unwrap_or("demo")
    }

    /// Windows has no executable bit, and making a symlink takes a privilege there.
    pub fn needs_unix(&self) -> bool {
        !self.links.is_empty() || self.code.as_deref() == Some("script-not-executable")
    }

    pub fn skill_text(&self) -> String {
        let mut text = match &self.skill {
            Some(text) => text.clone(),
            None => format!("{HEADER}{}{BODY}{}", self.front, self.body),
        };
        for command in self.runs.iter().chain(&self.fails) {
            text += &format!("\n```bash\n{command}\n```\n");
        }
        text
    }

    /// Writes the skill's folder below `root`.
    pub fn write_to(&self, root: &Path) {
        let mut files = BTreeMap::new();
        files.insert(
            self.entry.as_deref().unwrap_or("SKILL.md"),
            self.skill_text(),
        );
        if let Some(script) = &self.ts {
            files.insert("scripts/tool.ts", script.clone());
        }
        if let Some(script) = &self.js {
            files.insert("scripts/tool.js", script.clone());
        }
        files.extend(
            self.files
                .iter()
                .map(|(name, text)| (name.as_str(), text.clone())),
        );

        let with_parent = |name: &str| {
            let path = root.join(self.folder()).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        };
        for (name, text) in files {
            fs::write(with_parent(name), self.encode(&text)).unwrap();
        }
        #[cfg(unix)]
        for (name, target) in &self.links {
            std::os::unix::fs::symlink(target, with_parent(name)).unwrap();
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding.as_deref() {
            Some("utf-16") => format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            _ => text.as_bytes().to_vec(),
        }
    }
}
