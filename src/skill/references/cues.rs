//! Reads the words around a path for cues that the file need not exist.

use super::Origin;
use super::mentions::Mention;
use crate::base::text::has_phrase;

/// How many bytes before and after a path are read.
const NEARBY: usize = 300;

/// Before an example: "Add pages such as `references/tax.md`."
const EXAMPLE: &[&str] = &[
    "e.g.",
    "example:",
    "examples:",
    "example**",
    "examples**",
    "for example",
    "such as",
    "like",
    "would",
    "could",
    "例如",
    "比如",
];

/// Before a file that is not the skill's: "Run your project's `scripts/lint.sh`."
const OTHER_PROJECT: &[&str] = &[
    "user's",
    "project's",
    "the project",
    "your project",
    "repo",
    "repo's",
    "repository",
    "if it exists",
    "if present",
    "whether",
    "optional",
];

/// Before a file that does not exist yet: "Save it as `assets/chart.png`."
const OUTPUT: &[&str] = &[
    "create",
    "creates",
    "creating",
    "write",
    "writes",
    "written",
    "save",
    "saves",
    "saved",
    "move",
    "split",
    "extract",
    "add",
    "put",
    "output",
    "outputs",
    "generates",
    "generated",
    "produces",
    "stored",
    "your",
    "→",
    "创建",
    "生成",
    "保存",
    "写入",
    "输出",
];

/// Right before a path, these outweigh `OUTPUT`: "To create a chart, see `references/charts.md`."
const USE: &[&str] = &[
    "run", "execute", "see", "read", "follow", "load", "consult", "refer to", "with", "using",
    "运行", "执行", "详见", "参见", "阅读",
];

/// After a file that may be absent: "Read `references/notes.md` if it exists."
const DOUBT_AFTER: &[&str] = &[
    "if it exists",
    "if present",
    "if available",
    "(optional",
    "would be",
    "planned",
    "to be created",
    "is created",
    "is generated",
    "is written",
    "in your",
    "` skill",
    "skill)",
];

/// In the heading of a section that only sketches files.
const SKETCH_HEADINGS: &[&str] = &[
    "skill structure",
    "directory structure",
    "folder structure",
    "project structure",
    "file structure",
    "anatomy",
    "future",
    "planned",
    "recommended additions",
];

/// Whether the page `text` speaks of the file as an example, an output or someone else's.
pub fn is_hypothetical(mention: &Mention, text: &str) -> bool {
    if mention.is_elsewhere || has_cue_before(mention, text) {
        return true;
    }
    if has_phrase(&rest_of_line(text, mention.span.end), DOUBT_AFTER) {
        return true;
    }

    mention
        .heading
        .is_some_and(|start| has_phrase(&rest_of_line(text, start), SKETCH_HEADINGS))
}

fn has_cue_before(mention: &Mention, text: &str) -> bool {
    let before = text_before(mention, text);
    // This comes first, since the last dot of "e.g." looks like the end of a sentence.
    if before.contains("e.g.") {
        return true;
    }

    let sentence = before.rsplit(". ").next().unwrap_or_default();
    if is_about_another_skill(sentence)
        || has_phrase(sentence, EXAMPLE)
        || has_phrase(sentence, OTHER_PROJECT)
    {
        return true;
    }

    let is_used = mention.origin.is_run() || ends_with_verb_of_use(sentence);
    !is_used && has_phrase(sentence, OUTPUT)
}

/// The line up to the mention, in lower case. In wrapped prose it starts with the line above.
fn text_before(mention: &Mention, text: &str) -> String {
    let end = mention.span.start;
    let start = text.ceil_char_boundary(end.saturating_sub(NEARBY));

    let mut lines = text[start..end].rsplit('\n');
    let line = lines.next().unwrap_or_default();
    let line_above = lines.next().unwrap_or_default();

    let is_wrapped = mention.origin == Origin::Mention && continues(line_above, line);
    let lead = if is_wrapped { line_above } else { "" };
    format!("{lead} {line}").to_lowercase()
}

/// Whether `line` may belong to the same paragraph as `line_above`.
fn continues(line_above: &str, line: &str) -> bool {
    let starts_block = line.trim_start().starts_with(['-', '*', '|', '#']);

    let line_above = line_above.trim_start();
    let follows_heading_or_fence = line_above.starts_with('#') || line_above.starts_with("```");

    !starts_block && !follows_heading_or_fence
}

/// The text from `start` to the end of its line, in lower case.
fn rest_of_line(text: &str, start: usize) -> String {
    let end = text.floor_char_boundary(start + NEARBY);
    let line = text[start..end].lines().next().unwrap_or_default();
    line.to_lowercase()
}

/// "See `pdf`'s …" or "The pdf skill has …".
fn is_about_another_skill(sentence: &str) -> bool {
    if sentence.contains("`'s ") {
        return true;
    }

    // A variable such as `$SKILL_DIR` means this skill.
    has_phrase(sentence, &["skill", "skills"])
        && !sentence.contains("this skill")
        && !sentence.contains(['$', '{'])
}

fn ends_with_verb_of_use(sentence: &str) -> bool {
    let words = sentence.trim_end_matches([' ', '`', '*', ':']);
    USE.iter().any(|verb| words.ends_with(verb))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::markdown::Markdown;
    use crate::skill::references::mentions;

    fn last_path_is_hypothetical(text: &str) -> bool {
        let mentions = mentions::find(text, &Markdown::parse(text, 0));
        is_hypothetical(mentions.last().unwrap(), text)
    }

    #[test]
    fn one_cue_is_enough() {
        for text in [
            "Add pages, e.g. `references/tax.md`.",
            "Pages such as\n`references/tax.md` help.",
            "Save it as `references/tax.md`.",
            "Read `references/tax.md` if it exists.",
            "The pdf skill has `references/tax.md`.",
            "# Planned\n\n`references/tax.md`",
        ] {
            assert!(last_path_is_hypothetical(text), "{text}");
        }
    }

    #[test]
    fn a_cue_counts_only_as_a_word_of_the_same_sentence() {
        for text in [
            "The report is in `references/tax.md`.",
            "Save the sum. Rates are in `references/tax.md`.",
            "- Save the sum\n- `references/tax.md`",
            "To create a chart, see `references/tax.md`.",
        ] {
            assert!(!last_path_is_hypothetical(text), "{text}");
        }
    }
}
