//! Seeded property tests of headers, with `serde_yaml` as an independent reader.

use fastrand::Rng;
use skill_lint::config::Settings;
use skill_lint::engine::fix::fix;
use skill_lint::parse::header::Header;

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

fn words(rng: &mut Rng) -> String {
    (0..rng.usize(1..7))
        .map(|_| WORDS[rng.usize(..WORDS.len())])
        .collect::<Vec<_>>()
        .join(" ")
}

fn independent_description(file: &str) -> Option<String> {
    let header: serde_yaml::Value = serde_yaml::from_str(file.split("---\n").nth(1)?).ok()?;
    header["description"].as_str().map(str::to_owned)
}

#[test]
fn a_quoted_value_parses_back_to_the_text_that_was_typed() {
    let (mut rng, mut mended) = (Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let lines: Vec<String> = (0..rng.usize(1..3))
            .map(|_| format!("{} {}", words(&mut rng), "end"))
            .collect();
        let mut skill = tree(&[(
            "SKILL.md",
            format!(
                "---\nname: demo\ndescription: {}\nlicense: MIT\n---\n",
                lines.join("\n  ")
            )
            .as_bytes(),
        )]);
        if let Some((_, after)) = fix(&mut skill, &Settings::default(), false)
            .changes
            .get("SKILL.md")
        {
            assert_eq!(
                independent_description(after),
                Some(lines.join(" ")),
                "{lines:?} became {after:?}"
            );
            assert!(
                after.ends_with("\nlicense: MIT\n---\n")
                    && fix(&mut skill, &Settings::default(), false)
                        .changes
                        .is_empty(),
                "{after:?}"
            );
            mended += 1;
        }
    }
    assert!(mended > 1000, "{mended}");
}

#[test]
fn a_valid_header_reads_as_it_does_in_serde_yaml() {
    let (mut rng, mut compared) = (Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let (first, second) = (words(&mut rng), words(&mut rng));
        let value = match rng.usize(..6) {
            0 => format!("Sorts {first}"),
            1 => format!("'{first}\n  {second}'"),
            2 => format!("\"{first}\" # note"),
            3 => format!(">-\n  {first}\n\n  {second}"),
            4 => format!("|\n    {first}\n     {second}"),
            _ => format!("\n  Sorts {first}\n  {second}"),
        };
        let file = format!("---\nname: demo\ndescription: {value}\n---\n");
        if let Some(expected) = independent_description(&file) {
            let header = Header::parse(&file);
            assert_eq!(
                (
                    header.get("description").and_then(|node| node.text()),
                    header.yaml_faults.len()
                ),
                (Some(expected.as_str()), 0),
                "{file:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 1500, "{compared}");
}
