//! Brace expansion for the patterns of a config file, which git's own syntax lacks.

use crate::findings::quoted;

const MOST_EXPANSIONS: usize = 1024;

#[derive(Debug, thiserror::Error)]
#[error("{} stands for more than {MOST_EXPANSIONS} patterns", quoted(.0))]
pub struct TooManyPatterns(String);

/// The patterns that one stands for: `skills/{a,b}` gives `skills/a` and `skills/b`.
///
/// As in a shell, braces without a comma are literal, so `{{name}}` matches the folder of a template.
pub fn expand(pattern: &str) -> Result<Vec<String>, TooManyPatterns> {
    let mut expanded = Vec::new();
    let mut pending = vec![pattern.to_owned()];

    while let Some(next) = pending.pop() {
        let Some(delimiters) = outermost_group(&next) else {
            expanded.push(next);
            continue;
        };
        if expanded.len() + pending.len() + delimiters.len() - 1 > MOST_EXPANSIONS {
            return Err(TooManyPatterns(pattern.to_owned()));
        }

        let before = &next[..delimiters[0]];
        let after = &next[delimiters[delimiters.len() - 1] + 1..];
        for bounds in delimiters.windows(2).rev() {
            // People write `{a, b}` too.
            let alternative = next[bounds[0] + 1..bounds[1]].trim();
            pending.push(format!("{before}{alternative}{after}"));
        }
    }
    Ok(expanded)
}

/// The offsets of the `{`, the commas and the `}` of the group that starts first.
fn outermost_group(pattern: &str) -> Option<Vec<usize>> {
    let mut open_groups: Vec<Vec<usize>> = Vec::new();
    let mut outermost: Option<Vec<usize>> = None;
    let mut bytes = pattern.bytes().enumerate();

    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' => _ = bytes.find(|&(_, byte)| byte == b']'),
            b'{' => open_groups.push(vec![offset]),
            b',' if let Some(group) = open_groups.last_mut() => group.push(offset),
            b'}' if let Some(mut group) = open_groups.pop() => {
                let has_comma = group.len() > 1;
                if has_comma && outermost.as_ref().is_none_or(|other| group[0] < other[0]) {
                    group.push(offset);
                    outermost = Some(group);
                }
            }
            _ => {}
        }
    }
    outermost
}

#[cfg(test)]
mod tests {
    use super::expand;

    #[test]
    fn groups_with_a_comma_expand_and_others_stay() {
        for (pattern, expected) in [
            (
                "skills/{a,b}/*.{md, txt}",
                "skills/a/*.md skills/a/*.txt skills/b/*.md skills/b/*.txt",
            ),
            ("!{a,b{1,2}}", "!a !b1 !b2"),
            ("a{,-old}", "a a-old"),
            ("{{name}}/{a,b}", "{{name}}/a {{name}}/b"),
            ("\\{a,b}", "\\{a,b}"),
            ("[{]a,b}", "[{]a,b}"),
            ("{a,b", "{a,b"),
        ] {
            assert_eq!(expand(pattern).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn expansion_is_bounded() {
        assert_eq!(expand(&"{a,b}".repeat(10)).unwrap().len(), 1024);
        assert!(expand(&"{a,b}".repeat(40)).is_err());
    }
}
