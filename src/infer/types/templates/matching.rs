//! Matches strings, and other templates, against a template literal type.

use crate::infer::types::model::{Template, Ty};

impl Template {
    /// Whether the string `text` has this type.
    pub fn matches(&self, text: &str) -> bool {
        let Some(parts) = self.split(text) else {
            return false;
        };

        parts
            .iter()
            .zip(&self.placeholders)
            .all(|(part, &placeholder)| placeholder != Ty::NUMBER || is_numeric_string(part))
    }

    /// The part of `text` that each placeholder takes.
    ///
    /// Like TypeScript, it ends a placeholder at the first delimiter and never backtracks:
    /// `` `${string}.${string}` `` splits `a.b.c` into `a` and `b.c`.
    pub fn split<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let mut rest = text
            .strip_prefix(self.prefix())?
            .strip_suffix(self.suffix())?;
        let delimiters = &self.texts[1..self.placeholders.len()];

        let mut parts = Vec::new();
        for delimiter in delimiters {
            // The `A` of `${A}${B}` takes one character.
            let end = if delimiter.is_empty() {
                rest.chars().next()?.len_utf8()
            } else {
                rest.find(delimiter.as_str())?
            };
            parts.push(&rest[..end]);
            rest = &rest[end + delimiter.len()..];
        }

        parts.push(rest);
        Some(parts)
    }

    /// Whether each of its strings fits `target`. `None` if that is too hard to tell.
    pub fn is_assignable_to(&self, target: &Self) -> Option<bool> {
        if !self.prefix().starts_with(target.prefix()) || !self.suffix().ends_with(target.suffix())
        {
            return Some(false);
        }
        // `a${string}z` asks for nothing but its two ends.
        if target.placeholders == [Ty::STRING] {
            return Some(true);
        }
        if self.texts != target.texts {
            return None;
        }

        let mut pairs = self.placeholders.iter().zip(&target.placeholders);
        Some(pairs.all(|(&own, &wanted)| own == wanted || wanted == Ty::STRING))
    }

    /// The text before the first placeholder.
    fn prefix(&self) -> &str {
        &self.texts[0]
    }

    /// The text after the last placeholder.
    fn suffix(&self) -> &str {
        &self.texts[self.placeholders.len()]
    }
}

/// Whether `text` fits `${number}`: it is not empty, and JavaScript's `Number(text)` is finite.
fn is_numeric_string(text: &str) -> bool {
    if text.is_empty() {
        return false;
    }

    // `Number(' ')` is 0.
    let text = text.trim();
    if text.is_empty() {
        return true;
    }

    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (digits, 16),
        Some(("0o" | "0O", digits)) => (digits, 8),
        Some(("0b" | "0B", digits)) => (digits, 2),
        _ => return text.parse::<f64>().is_ok_and(f64::is_finite),
    };
    !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
}
