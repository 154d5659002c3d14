//! The catalog as the `<available_skills>` block that skills-ref writes.

use std::fmt::Write as _;

use super::Entry;
use crate::base::text::is_unprintable;

/// Lists the skills in the order of their paths.
pub fn available_skills(entries: &[Entry]) -> String {
    let mut entries: Vec<&Entry> = entries.iter().collect();
    entries.sort_by_key(|entry| &entry.root);

    let mut xml = String::from("<available_skills>\n");
    for entry in entries {
        xml += "<skill>\n";
        append_element(&mut xml, "name", &entry.name);
        append_element(&mut xml, "description", &entry.description);
        append_element(&mut xml, "location", &entry.location);
        xml += "</skill>\n";
    }
    xml + "</available_skills>\n"
}

fn append_element(xml: &mut String, tag: &str, text: &str) {
    let _ = writeln!(xml, "<{tag}>\n{}\n</{tag}>", escape(text));
}

/// Escapes text so that it can neither close its element nor hide from a reader.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());

    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#x27;",
            '\n' | '\t' => escaped.push(character),
            hidden if is_unprintable(hidden) => escaped.extend(hidden.escape_default()),
            _ => escaped.push(character),
        }
    }
    escaped
}
