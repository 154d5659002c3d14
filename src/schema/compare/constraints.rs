//! Reasons about simple constraints: bounds, lengths and multiples.

use serde_json::Value;

use crate::schema::{Kinds, Schema};

/// The kinds of value that a simple constraint restricts. Any other keyword gives none.
pub fn restricted_kinds(keyword: &str) -> Kinds {
    match keyword {
        "minimum" | "exclusiveMinimum" | "maximum" | "exclusiveMaximum" | "multipleOf" => {
            Kinds::NUMBER
        }
        "minLength" | "maxLength" | "pattern" | "format" => Kinds::STRING,
        "minItems" | "maxItems" | "uniqueItems" => Kinds::ARRAY,
        "minProperties" | "maxProperties" => Kinds::OBJECT,
        _ => Kinds::NONE,
    }
}

/// Whether all that `schema` accepts also meets the constraint `keyword: value`.
pub fn is_implied(schema: &Schema, keyword: &str, value: &Value) -> bool {
    let Some(bound) = value.as_f64() else {
        return keyword == "uniqueItems" && *value == Value::Bool(false);
    };

    let number = |keyword: &str| schema.get(keyword).and_then(Value::as_f64);
    let at_least = |keyword: &str| number(keyword).is_some_and(|own| own >= bound);
    let at_most = |keyword: &str| number(keyword).is_some_and(|own| own <= bound);

    match keyword {
        "minimum" => at_least("minimum") || at_least("exclusiveMinimum"),
        "maximum" => at_most("maximum") || at_most("exclusiveMaximum"),
        "exclusiveMinimum" => at_least(keyword) || number("minimum").is_some_and(|own| own > bound),
        "exclusiveMaximum" => at_most(keyword) || number("maximum").is_some_and(|own| own < bound),
        "minLength" | "minItems" | "minProperties" => number(keyword).unwrap_or(0.0) >= bound,
        "maxLength" | "maxItems" | "maxProperties" => at_most(keyword),
        "multipleOf" => match number(keyword) {
            Some(step) => is_multiple(step, bound),
            None => Kinds::of_schema(schema) == Kinds::INTEGER && is_multiple(1.0, bound),
        },
        _ => false,
    }
}

/// Decided on the decimal digits, since 0.3 is no multiple of 0.1 in binary.
fn is_multiple(number: f64, step: f64) -> bool {
    let (Some(number), Some(step)) = (Decimal::of(number), Decimal::of(step)) else {
        return true;
    };
    if number.digits == 0 || step.digits == 0 {
        return true;
    }

    // The digits never end in 0, so a number with more decimal places than the step is no multiple.
    if number.exponent < step.exponent {
        return false;
    }

    let mut remainder = number.digits % step.digits;
    for _ in step.exponent..number.exponent {
        remainder = remainder * 10 % step.digits;
    }
    remainder == 0
}

/// `digits` times ten to the power of `exponent`.
struct Decimal {
    digits: u64,
    exponent: i32,
}

impl Decimal {
    /// The shortest form of a number, without its sign: 19.99 has the digits 1999 and the exponent -2.
    fn of(number: f64) -> Option<Self> {
        let scientific = format!("{:e}", number.abs());
        let (mantissa, exponent) = scientific.split_once('e')?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));

        Some(Self {
            digits: format!("{whole}{fraction}").parse().ok()?,
            exponent: exponent.parse::<i32>().ok()? - fraction.len() as i32,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn multiples_are_decimal() {
        assert!(is_multiple(0.3, 0.1) && is_multiple(19.99, 0.01) && is_multiple(-300.0, 150.0));
        assert!(!is_multiple(0.35, 0.1) && !is_multiple(50.0, 100.0) && !is_multiple(1e300, 7.0));
    }

    #[test]
    fn an_inclusive_bound_implies_only_a_looser_exclusive_one() {
        let schema = Schema::from_iter([("minimum".to_owned(), json!(1))]);

        assert!(is_implied(&schema, "exclusiveMinimum", &json!(0)));
        assert!(!is_implied(&schema, "exclusiveMinimum", &json!(1)));
    }
}
