//! The anchors of a page, which the fragment of a link can name.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::char::is_combining_mark;

use super::Markdown;

impl Markdown {
    /// Every fragment that leads somewhere on the page, in lower case.
    pub fn anchors(&self) -> FxHashSet<String> {
        let mut anchors: FxHashSet<String> =
            self.html_ids.iter().map(|id| id.to_lowercase()).collect();

        let mut times_seen: FxHashMap<String, usize> = FxHashMap::default();
        for (_, heading) in &self.headings {
            if let Some(id) = explicit_id(heading) {
                anchors.insert(id.to_lowercase());
            }

            // Equal headings get `usage`, `usage-1`, `usage-2`.
            let slug = slug(heading);
            let count = times_seen.entry(slug.clone()).or_default();
            let anchor = match *count {
                0 => slug,
                count => format!("{slug}-{count}"),
            };
            anchors.insert(anchor);
            *count += 1;
        }
        anchors
    }
}

/// The `setup` of `Getting started {#setup}`.
fn explicit_id(heading: &str) -> Option<&str> {
    let (_, id) = heading.strip_suffix('}')?.rsplit_once("{#")?;
    Some(id)
}

/// The anchor that GitHub gives a heading.
pub fn slug(heading: &str) -> String {
    heading
        .trim()
        .to_lowercase()
        .chars()
        .filter(|&character| is_kept_in_slug(character))
        .map(|character| if character == ' ' { '-' } else { character })
        .collect()
}

fn is_kept_in_slug(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, ' ' | '-' | '_')
        || (!character.is_ascii() && is_combining_mark(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_drops_punctuation_and_keeps_letters() {
        assert_eq!(slug(" Q & A: my_file.md "), "q--a-my_filemd");
        assert_eq!(slug("使用 Cafe\u{301}"), "使用-cafe\u{301}");
    }

    #[test]
    fn anchors_come_from_headings_and_ids() {
        let page = Markdown::parse("# Use\n# Use\n# Go {#Start}\n<a name=\"Top\"></a>", 0);
        let mut anchors: Vec<String> = page.anchors().into_iter().collect();
        anchors.sort();
        assert_eq!(anchors, ["go-start", "start", "top", "use", "use-1"]);
    }
}
