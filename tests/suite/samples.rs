//! Small sample skills. `fuzz/` uses this file too.

use skill_lint::testing::{Entry, File, Place, SkillTree};

/// A script that makes its skill a WebSkill.
pub const TOOL: &str = "export function run(input: { a: number }) { return [{ type: 'text', text: `${input.a}` }]; }\n";

/// A `SKILL.md`. Its body starts on line 5 if `more_header` is empty.
pub fn skill_md(name: &str, more_header: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Sorts rocks.\n{more_header}---\n{body}")
}

/// A skill in memory, in a folder named `demo`.
pub fn tree(files: &[(&str, &[u8])]) -> SkillTree {
    let mut tree = SkillTree::new(Place {
        root: "demo".into(),
        folder: Some("demo".into()),
        ..Place::default()
    });
    for (path, bytes) in files {
        tree.insert(
            path.to_string(),
            Entry::File(File::new(bytes.to_vec(), Some(false))),
        );
    }
    tree
}
