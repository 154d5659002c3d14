//! Units after the number of a doc tag. `@default 5 minutes` is 5 only for a field that counts minutes.

/// A unit, by the first of its spellings in `UNITS`.
type Unit = &'static str;

/// Each unit with its spellings, in the singular and in lower case.
#[rustfmt::skip]
const UNITS: &[&[&str]] = &[
    &["nanosecond", "ns"], &["microsecond", "µs"], &["millisecond", "ms", "msec", "milli"], &["second", "sec", "s"],
    &["minute", "min"], &["hour", "hr", "h"], &["day", "d"], &["week", "wk"], &["month"], &["year", "yr"],
    &["bit"], &["byte"], &["kilobyte", "kb", "kib"], &["megabyte", "mb", "mib"], &["gigabyte", "gb", "gib"],
    &["terabyte", "tb", "tib"], &["millimetre", "millimeter", "mm"], &["centimetre", "centimeter", "cm"],
    &["metre", "meter", "m"], &["kilometre", "kilometer", "km"], &["inch", "inche"], &["foot", "feet", "ft"],
    &["mile", "mi"], &["milligram", "mg"], &["gram", "g"], &["kilogram", "kg"], &["pound", "lb"], &["ounce", "oz"],
    &["millilitre", "milliliter", "ml"], &["litre", "liter", "l"], &["hertz", "hz"], &["khz"], &["mhz"], &["ghz"],
    &["percent", "%", "pct", "percentage"], &["cent"], &["dollar", "usd"], &["euro", "eur"], &["degree", "deg"],
    &["radian", "rad"], &["word"], &["line"], &["token"],
];

/// Nothing is counted in parts of these, so a number of them is not meant to be converted.
const SMALLEST_UNITS: [Unit; 5] = ["byte", "millisecond", "word", "line", "token"];

/// Words that multiply a number, whatever the field counts.
const MULTIPLIERS: [&str; 7] = [
    "k", "dozen", "hundred", "thousand", "million", "billion", "trillion",
];

/// Whether a number followed by `word` may be another number in the field with this name and description.
pub fn may_rescale(word: &str, field: &str, description: &str) -> bool {
    if is_multiplier(word) {
        return true;
    }
    let Some(unit) = unit_of(word) else {
        return false;
    };

    // The name decides before the description: `timeoutMs` counts milliseconds, even if it is "about a minute".
    let mut field_units = units_in(&split_camel_case(field));
    if field_units.is_empty() {
        field_units = units_in(description);
    }

    if field_units.is_empty() {
        return !SMALLEST_UNITS.contains(&unit);
    }
    field_units.iter().any(|&other| other != unit)
}

/// Whether `word` is a unit or a multiplier, as opposed to prose.
pub fn is_measure(word: &str) -> bool {
    is_multiplier(word) || unit_of(word).is_some()
}

pub fn is_multiplier(word: &str) -> bool {
    MULTIPLIERS.contains(&word.to_lowercase().trim_end_matches('s'))
}

fn unit_of(word: &str) -> Option<Unit> {
    let word = word.to_lowercase();
    if let Some(unit) = unit_spelt(&word) {
        return Some(unit);
    }

    let singular = word.strip_suffix('s')?;
    unit_spelt(singular)
}

fn unit_spelt(word: &str) -> Option<Unit> {
    let spellings = UNITS.iter().find(|spellings| spellings.contains(&word))?;
    Some(spellings[0])
}

fn units_in(text: &str) -> Vec<Unit> {
    text.split(|character: char| !character.is_alphabetic() && character != '%')
        .filter(|word| !is_ambiguous(word))
        .filter_map(unit_of)
        .collect()
}

/// `min` is as often a minimum, and a single letter is often what is left of `user's`.
fn is_ambiguous(word: &str) -> bool {
    let is_single_letter = word.len() == 1 && word != "%";
    is_single_letter || word.eq_ignore_ascii_case("min")
}

fn split_camel_case(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars() {
        if character.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(character);
    }
    words
}
