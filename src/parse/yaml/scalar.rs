//! Scalars, and the type that the core schema of YAML 1.2 gives each.

#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    /// As written, whatever its kind: `1.10` stays `1.10`.
    pub text: String,
    pub kind: Kind,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Without quotes.
    Plain,
    Quoted,
    /// Below a `|` or a `>`.
    Block,
    /// The text that the author meant, where what was typed is not valid YAML.
    Recovered,
}

impl Scalar {
    /// `null` for `.inf` and `.nan`, which JSON lacks.
    pub(super) fn to_number(&self) -> serde_json::Value {
        let integer = match self.text.split_at_checked(2) {
            Some(("0x", digits)) => i64::from_str_radix(digits, 16),
            Some(("0o", digits)) => i64::from_str_radix(digits, 8),
            _ => self.text.parse(),
        };

        match (integer, self.text.parse::<u64>()) {
            (Ok(integer), _) => integer.into(),
            (_, Ok(large)) => large.into(),
            _ => self.text.parse::<f64>().ok().into(),
        }
    }
}

impl Kind {
    /// The type of a scalar that has neither quotes nor a tag.
    pub(super) fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Self::Boolean,
            other if is_number(other) => Self::Number,
            _ => Self::String,
        }
    }
}

fn is_number(text: &str) -> bool {
    if is_integer(text, "0x", 16) || is_integer(text, "0o", 8) {
        return true;
    }

    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if [".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"].contains(&unsigned) {
        return true;
    }

    // Rust also parses `inf` and `NaN`, which are strings to YAML.
    let starts_like_number =
        unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    starts_like_number && text.parse::<f64>().is_ok()
}

fn is_integer(text: &str, prefix: &str, radix: u32) -> bool {
    let Some(digits) = text.strip_prefix(prefix) else {
        return false;
    };
    !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_scalars_follow_the_core_schema() {
        for text in ["1", "-1.10", ".5", "1e3", "0x1F", "0o17", "-.inf"] {
            assert_eq!(Kind::of_plain(text), Kind::Number, "{text}");
        }
        for text in ["yes", "tRue", "1.2.3", "inf", "NaN", "0x", "0o8", "."] {
            assert_eq!(Kind::of_plain(text), Kind::String, "{text}");
        }
        assert_eq!(Kind::of_plain("FALSE"), Kind::Boolean);
        assert_eq!(Kind::of_plain("~"), Kind::Null);
    }
}
