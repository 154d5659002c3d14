//! Units after the number of a doc tag. `@default 5 minutes` is 5 only for a field that counts minutes.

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
    let mut named = units_in(&split_camel_case(field));
    if named.is_empty() {
        named = units_in(description);
    }
    if named.is_empty() {
        // Nothing is counted in parts of these.
        return !matches!(
            UNITS[unit][0],
            "byte" | "millisecond" | "word" | "line" | "token"
        );
    }
    named.iter().any(|&other| other != unit)
}

/// Whether `word` is a unit or a multiplier, as opposed to prose.
pub fn is_measure(word: &str) -> bool {
    is_multiplier(word) || unit_of(word).is_some()
}

pub fn is_multiplier(word: &str) -> bool {
    MULTIPLIERS.contains(&word.to_lowercase().trim_end_matches('s'))
}

fn unit_of(word: &str) -> Option<usize> {
    let word = word.to_lowercase();
    let position = |word: &str| UNITS.iter().position(|spellings| spellings.contains(&word));
    position(&word).or_else(|| position(word.strip_suffix('s')?))
}

fn units_in(text: &str) -> Vec<usize> {
    let words = text.split(|character: char| !character.is_alphabetic() && character != '%');
    // `min` is as often a minimum, and a single letter is often what is left of `user's`.
    let telling =
        words.filter(|word| *word == "%" || word.len() > 1 && !word.eq_ignore_ascii_case("min"));
    telling.filter_map(unit_of).collect()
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
