//! Matches the brackets in a tag's text, where strings and comments may hold brackets too.

/// The inside of the brackets that `text` starts with, and what follows them.
pub fn bracketed(text: &str, open: char, close: char) -> (Option<&str>, &str) {
    let text = text.trim_start();
    if !text.starts_with(open) {
        return (None, text);
    }

    let mut depth = 0;
    for (offset, character) in outside_strings(text) {
        if character == open {
            depth += 1;
        } else if character == close {
            depth -= 1;
        }

        if depth == 0 {
            return (Some(&text[1..offset]), text[offset + 1..].trim_start());
        }
    }

    // An unclosed type is kept, so that it is reported as unreadable instead of being taken for a name.
    let (_, after_first_word) = text.split_once(char::is_whitespace).unwrap_or_default();
    (Some(text), after_first_word)
}

/// The characters of `text` that are in no string, template or line comment, with their offsets.
pub fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut state = State::Outside;

    text.char_indices().filter(move |&(offset, character)| {
        let was_outside = state == State::Outside;
        state = state.after(text, offset, character);
        was_outside && state == State::Outside
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Outside,
    /// In a string or a comment, which the character `end` closes.
    Inside {
        end: char,
    },
    /// Likewise, and just after a backslash.
    Escaped {
        end: char,
    },
}

impl State {
    /// The state after `character`, which is at `offset` in `text`.
    fn after(self, text: &str, offset: usize, character: char) -> Self {
        match self {
            Self::Outside => Self::opened_by(text, offset, character),
            Self::Inside { end } if character == end => Self::Outside,
            Self::Inside { end } if character == '\\' => Self::Escaped { end },
            Self::Inside { end } | Self::Escaped { end } => Self::Inside { end },
        }
    }

    fn opened_by(text: &str, offset: usize, character: char) -> Self {
        let (before, rest) = text.split_at(offset);

        match character {
            // The slashes of `https://` follow no space.
            '/' if rest.starts_with("//") && before.ends_with(char::is_whitespace) => {
                Self::Inside { end: '\n' }
            }
            // An apostrophe, as in `[text=it's]`.
            '\'' if before.ends_with(char::is_alphanumeric) => Self::Outside,
            '"' | '\'' | '`' => Self::Inside { end: character },
            _ => Self::Outside,
        }
    }
}
