//! Replaces secrets by asterisks. The text keeps its length in bytes, so spans stay valid.

use std::borrow::Cow;

use super::find;
use crate::base::text::Span;

/// Masks each credential. This is for text of our own, such as a message or a path.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for credential in find(text) {
        hide(masked.to_mut(), credential.secret);
    }
    masked
}

/// Masks each line that holds a credential, except for the vendor's prefix. This is for text from a skill,
/// where a password with no known shape often stands beside the key: `AKIA…,wJalr…`.
pub fn mask_lines(text: &str) -> Cow<'_, str> {
    let credentials = find(text);
    let mut masked = Cow::Borrowed(text);

    let mut masked_up_to = 0;
    for credential in &credentials {
        if credential.span.end <= masked_up_to {
            continue;
        }
        let start = text[..credential.span.start]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let end = text[credential.span.end..]
            .find('\n')
            .map_or(text.len(), |newline| credential.span.end + newline);
        hide(masked.to_mut(), Span::new(start, end));
        masked_up_to = end;
    }

    for credential in &credentials {
        let prefix = credential.span.start..credential.secret.start;
        masked.to_mut().replace_range(prefix.clone(), &text[prefix]);
    }
    masked
}

fn hide(text: &mut String, span: Span) {
    let stars: String = text[span.range()]
        .bytes()
        .map(|byte| {
            if byte.is_ascii_whitespace() {
                char::from(byte)
            } else {
                '*'
            }
        })
        .collect();
    text.replace_range(span.range(), &stars);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_prefix_of_a_credentials_line_stays() {
        let key_id = ["AK", "IA", "Q7RZ3MXW5TNB2KDV"].concat();
        let text = format!("id,secret\r\né {key_id},hunter2\r\nnext");

        assert_eq!(
            mask_lines(&text),
            format!("id,secret\r\n** AKIA{}\r\nnext", "*".repeat(24))
        );
        assert_eq!(
            mask(&text),
            format!("id,secret\r\né AKIA{},hunter2\r\nnext", "*".repeat(16))
        );
    }
}
