//! Seeded property tests of headers, with `serde_yaml` as an independent reader.

use fastrand::Rng;
use skill_lint::testing::{Fixes, Header, Settings, SkillTree, fix};

use crate::support::tree;

const WORDS: [&str; 30] = [
    "Use",
    "when:",
    "a:b",
    "it's",
    "\"quoted\"",
    "'single'",
    "C:\\dir",
    "\\d+",
    "#4",
    "`code`",
    "*bold*",
    "[x]",
    "{y}",
    "岩石：",
    "100%",
    "@name",
    "&",
    "!",
    "|",
    ">",
    "-",
    "?",
    "é",
    "🙂",
    "e.g.",
    "1.10",
    "true",
    "http://example.com",
    "ends:",
    ",",
];

/// One to six words, most of which mean something in YAML.
fn random_words(rng: &mut Rng) -> String {
    let mut words = Vec::new();
    for _ in 0..rng.usize(1..7) {
        words.push(WORDS[rng.usize(..WORDS.len())]);
    }
    words.join(" ")
}

/// A value in one of YAML's scalar styles. It may be invalid.
fn random_scalar(rng: &mut Rng) -> String {
    let first = random_words(rng);
    let second = random_words(rng);

    match rng.usize(..6) {
        0 => format!("Sorts {first}"),
        1 => format!("'{first}\n  {second}'"),
        2 => format!("\"{first}\" # note"),
        3 => format!(">-\n  {first}\n\n  {second}"),
        4 => format!("|\n    {first}\n     {second}"),
        _ => format!("\n  Sorts {first}\n  {second}"),
    }
}

/// The description as `serde_yaml` reads it, if the header is valid.
fn independent_description(file: &str) -> Option<String> {
    let header: serde_yaml::Value = serde_yaml::from_str(file.split("---\n").nth(1)?).ok()?;
    header["description"].as_str().map(str::to_owned)
}

/// `SKILL.md` after the safe fixes, if they changed it.
fn fixed_text(skill: &mut SkillTree) -> Option<String> {
    let mut fixed = fix(skill, &Settings::default(), Fixes::Safe);
    let after = fixed.changes.remove("SKILL.md")?.after;
    Some(after)
}

#[test]
fn a_quoted_value_parses_back_to_the_text_that_was_typed() {
    let mut rng = Rng::with_seed(1);
    let mut mended = 0;

    for _ in 0..3000 {
        let mut lines = Vec::new();
        for _ in 0..rng.usize(1..3) {
            lines.push(format!("{} end", random_words(&mut rng)));
        }
        let typed = lines.join("\n  ");
        let file = format!("---\nname: demo\ndescription: {typed}\nlicense: MIT\n---\n");
        let mut skill = tree(&[("SKILL.md", file.as_bytes())]);

        let Some(fixed) = fixed_text(&mut skill) else {
            continue;
        };

        assert_eq!(
            independent_description(&fixed),
            Some(lines.join(" ")),
            "{lines:?} became {fixed:?}"
        );
        assert!(fixed.ends_with("\nlicense: MIT\n---\n"), "{fixed:?}");
        assert_eq!(fixed_text(&mut skill), None, "{fixed:?} was fixed again");
        mended += 1;
    }

    assert!(mended > 1000, "{mended}");
}

#[test]
fn a_valid_header_reads_as_it_does_in_serde_yaml() {
    let mut rng = Rng::with_seed(2);
    let mut compared = 0;

    for _ in 0..3000 {
        let value = random_scalar(&mut rng);
        let file = format!("---\nname: demo\ndescription: {value}\n---\n");
        let Some(expected) = independent_description(&file) else {
            continue;
        };

        let header = Header::parse(&file);

        let description = header.get("description").and_then(|node| node.text());
        assert_eq!(description, Some(expected.as_str()), "{file:?}");
        assert!(header.yaml_faults.is_empty(), "{file:?}");
        compared += 1;
    }

    assert!(compared > 1500, "{compared}");
}
