//! Ties the lines of a linked module to the author's files, so that an error can name its place.
//!
//! The table is the module's last line. `web/src/sandbox/guest/places.ts` reads it.

use serde::Serialize;

/// JavaScript that was made from one script.
#[derive(Default)]
pub struct Code {
    pub text: String,
    /// Empty if each line is that of the source.
    pub marks: Vec<Mark>,
}

/// From this line and column of the code on, the source's line is the third number. All count from 1.
#[derive(Clone, Copy, Serialize)]
pub struct Mark(pub usize, pub usize, pub usize);

/// A module as it is put together.
#[derive(Default)]
pub struct ModuleText {
    text: String,
    line_breaks: usize,
    stretches: Vec<Stretch>,
}

/// The lines of the module that one file became.
#[derive(Serialize)]
struct Stretch {
    path: String,
    first: usize,
    last: usize,
    marks: Vec<Mark>,
}

impl Code {
    pub fn unchanged(text: String) -> Self {
        Self {
            text,
            marks: Vec::new(),
        }
    }
}

impl ModuleText {
    pub fn push(&mut self, text: &str) {
        self.text += text;
        self.line_breaks += count_line_breaks(text);
    }

    /// Adds the code of the author's file at `path`, at the start of a line.
    pub fn push_source(&mut self, path: &str, code: &Code) {
        let lines_before = self.line_breaks;
        self.push(&code.text);

        let moved = |&Mark(line, column, source)| Mark(lines_before + line, column, source);
        self.stretches.push(Stretch {
            path: path.to_owned(),
            first: lines_before + 1,
            last: self.line_breaks + 1,
            marks: code.marks.iter().map(moved).collect(),
        });
    }

    pub fn with_table(self) -> String {
        // In a file's name, these two would end the comment.
        let table = serde_json::json!(self.stretches)
            .to_string()
            .replace('\u{2028}', "\\u2028")
            .replace('\u{2029}', "\\u2029");
        format!("{}\n//# sourceLines={table}\n", self.text)
    }

    pub fn without_table(self) -> String {
        self.text
    }
}

/// As JavaScript counts them.
fn count_line_breaks(text: &str) -> usize {
    let count = |end: &str| memchr::memmem::find_iter(text.as_bytes(), end).count();
    count("\n") + count("\r") - count("\r\n") + count("\u{2028}") + count("\u{2029}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_starts_after_every_kind_of_line_break() {
        let mut module = ModuleText::default();
        module.push("a\r\nb\rc\u{2028}d\n");
        module.push_source("a\u{2028}.js", &Code::unchanged("e".to_owned()));

        let table = r#"[{"path":"a\u2028.js","first":5,"last":5,"marks":[]}]"#;
        assert!(module.with_table().ends_with(&format!("={table}\n")));
    }
}
