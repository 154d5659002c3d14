//! Differences as a person reads them.

use std::fmt::Write as _;

use super::TreeDifference;
use crate::authoring::diff::{ChangeKind, Difference, FieldChange, Step, ToolChange};
use crate::base::text::counted;

pub(super) fn describe_trees(trees: &TreeDifference) -> String {
    let mut text = String::new();
    let mut wrong_steps = 0;

    for skill in &trees.skills {
        let _ = writeln!(text, "== {} ({})\n", skill.name, skill.path);
        match (&skill.difference, skill.change) {
            (Some(difference), _) => {
                text += &describe(difference);
                wrong_steps += usize::from(difference.version_note.is_some());
            }
            (None, ChangeKind::Removed) => text += "The skill is removed, which is breaking.\n",
            (None, _) => text += "The skill is added.\n",
        }
        text.push('\n');
    }

    let changed = counted(trees.skills.len(), "skill");
    let _ = write!(text, "{changed} changed, {} unchanged.", trees.unchanged);
    if wrong_steps > 0 {
        let _ = write!(
            text,
            " The `version` of {wrong_steps} does not take the step that it needs."
        );
    }
    text + "\n"
}

pub fn describe(difference: &Difference) -> String {
    let files: Vec<String> = difference
        .files
        .iter()
        .map(|file| format!("{:<8}{}", file.change, file.path))
        .collect();
    let fields: Vec<String> = difference.header.iter().map(field_line).collect();
    let tools: Vec<String> = difference.tools.iter().flat_map(tool_lines).collect();
    let scripts: Vec<String> = difference.scripts.iter().flat_map(tool_lines).collect();

    let mut text = String::new();
    append_section(&mut text, "Files", &files);
    append_section(&mut text, "Header", &fields);
    if let Some([old, new]) = &difference.renamed {
        append_section(
            &mut text,
            "Renamed, which is breaking",
            &[format!("{old} -> {new}")],
        );
    }
    append_section(
        &mut text,
        "No longer works, which is breaking",
        &difference.broken,
    );
    append_section(
        &mut text,
        "Old cases that fail, which is breaking",
        &difference.failed_cases,
    );
    append_section(&mut text, "New tool grants", &difference.new_grants);
    append_section(&mut text, "New dependencies", &difference.new_dependencies);
    append_section(&mut text, "Tools", &tools);
    append_section(&mut text, "Scripts", &scripts);

    let _ = writeln!(text, "{}", conclusion(difference.step));
    if let Some(note) = &difference.version_note {
        let _ = writeln!(text, "{note}");
    }
    text
}

/// A section without lines is left out.
fn append_section(text: &mut String, title: &str, lines: &[String]) {
    if !lines.is_empty() {
        let _ = writeln!(text, "{title}\n  {}\n", lines.join("\n  "));
    }
}

fn field_line(field: &FieldChange) -> String {
    let old = field.old.as_deref().unwrap_or("(absent)");
    let new = field.new.as_deref().unwrap_or("(absent)");
    format!("{}: {old} -> {new}", field.key)
}

fn tool_lines(tool: &ToolChange) -> Vec<String> {
    let verdict = if tool.breaking {
        "breaking"
    } else {
        "compatible"
    };

    let mut lines = vec![format!("{:<8}{} ({verdict})", tool.change, tool.name)];
    for detail in tool
        .reasons
        .iter()
        .chain(&tool.defaults)
        .chain(&tool.compatible)
    {
        lines.push(format!("  {detail}"));
    }
    lines
}

fn conclusion(step: Step) -> String {
    let verdict = match step {
        Step::None => return "The two are the same.".to_owned(),
        Step::Patch | Step::Minor => "compatible",
        Step::Major => "breaking",
    };
    format!("This change is {verdict} and needs a {step} version step.")
}
