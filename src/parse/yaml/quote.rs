//! Writes text as a quoted YAML string.

use crate::base::text::is_unprintable;

/// `text` as a YAML string on one line.
pub fn quote(text: &str) -> String {
    let needs_escapes = text.contains(is_unprintable) || text.contains("---");
    if text.contains(['"', '\\']) && !needs_escapes {
        single_quoted(text)
    } else {
        double_quoted(text)
    }
}

/// `text` in single quotes, inside which only a single quote needs escaping.
pub fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn double_quoted(text: &str) -> String {
    let escaped: String = text.chars().map(escape).collect();

    // Some hosts end a header at the first `---`, even inside a string.
    // One replacement is not enough: it turns `-----` into `-\x2d---`.
    let escaped = escaped.replace("---", "-\\x2d-").replace("---", "-\\x2d-");

    format!("\"{escaped}\"")
}

fn escape(character: char) -> String {
    match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        other if is_unprintable(other) => format!("\\U{:08x}", u32::from(other)),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::yaml::parse_str;

    #[test]
    fn single_quotes_are_used_where_they_save_escapes() {
        assert_eq!(quote("a: b"), r#""a: b""#);
        assert_eq!(quote(r#"it's "x""#), r#"'it''s "x"'"#);
        assert_eq!(quote("\"x\"\n"), r#""\"x\"\n""#);
    }

    #[test]
    fn quoted_text_reads_back_and_holds_no_fence() {
        for text in ["---", "a-----b", "--------", "\u{202e}\t\\", "岩 # x"] {
            let quoted = quote(text);
            assert!(!quoted.contains("---"), "{quoted}");
            assert_eq!(parse_str(&quoted).unwrap().text(), Some(text));
        }
    }
}
