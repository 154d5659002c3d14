//! Mutation fuzzing of the parsers and evaluators, seeded from the test cases.
//!
//! Each target runs a fixed few hundred inputs. `FUZZ_SECONDS=600 FUZZ_SEED=1` makes it run that long instead.

use std::time::Instant;

use fastrand::Rng;
use skill_lint::config::Settings;
use skill_lint::engine;
use skill_lint::engine::Report;
use skill_lint::engine::fix::fix;
use skill_lint::report::json::ValidationReport;
use skill_lint::report::{json_text, pretty};

use crate::support::{skill_md, tree, with_stack};
use crate::{archives, cases};

const QUICK_RUNS: usize = 300;
const SHARP: [&str; 40] = [
    "\n", "\r\n", "\r", "\t", " ", ":", ": ", " #", "'", "\"", "`", "```", "\\", "---", "&a ",
    "*a", "- ", "? ", "|", "[", "]", "{", "}", "(", ")", "<", ">", "${", "...", "/", "../", "@",
    "*/", "/**", "岩", "🙂", "\u{feff}", "\u{a0}", "\0", "%",
];

fn mutate(rng: &mut Rng, seeds: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = seeds[rng.usize(..seeds.len())].clone();
    for _ in 0..rng.usize(1..5) {
        // Cutting at the ends of words keeps more inputs parsable, and so reaches the evaluators.
        let stretch = |rng: &mut Rng, bytes: &[u8], most: usize| {
            let edge = |at: usize| {
                (at..bytes.len())
                    .take(12)
                    .find(|&at| !bytes[at].is_ascii_alphanumeric())
                    .unwrap_or(at.min(bytes.len()))
            };
            let start = edge(rng.usize(..=bytes.len()));
            start..edge(start + rng.usize(..most)).max(start)
        };
        let donor = &seeds[rng.usize(..seeds.len())];
        let words = |bytes: &[u8]| {
            bytes
                .split(|byte| !byte.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(|word| {
                    word.as_ptr().addr() - bytes.as_ptr().addr()
                        ..word.as_ptr_range().end.addr() - bytes.as_ptr().addr()
                })
                .collect::<Vec<_>>()
        };
        let (place, insert) = match rng.usize(..8) {
            0 | 1 => (
                stretch(rng, &bytes, 2),
                SHARP[rng.usize(..SHARP.len())].as_bytes().to_vec(),
            ),
            2 => (stretch(rng, &bytes, 20), Vec::new()),
            3 => (
                stretch(rng, &bytes, 8),
                donor[stretch(rng, donor, 60)].to_vec(),
            ),
            4 => {
                let at = rng.usize(..=bytes.len());
                (at..(at + 1).min(bytes.len()), vec![rng.u8(..)])
            }
            _ => {
                let source = if rng.bool() { donor } else { &bytes };
                (
                    rng.choice(words(&bytes)).unwrap_or_default(),
                    source[rng.choice(words(source)).unwrap_or_default()].to_vec(),
                )
            }
        };
        bytes.splice(place, insert);
    }
    bytes
}

fn fuzz(seeds: Vec<Vec<u8>>, target: impl Fn(&[u8]) + Send + std::panic::RefUnwindSafe + 'static) {
    assert!(!seeds.is_empty());
    with_stack(move || {
        let setting = |name: &str| {
            std::env::var(name)
                .ok()
                .map(|value| value.parse::<u64>().unwrap())
        };
        let (start, seconds, mut rng) = (
            Instant::now(),
            setting("FUZZ_SECONDS"),
            Rng::with_seed(setting("FUZZ_SEED").unwrap_or(0)),
        );
        let (mut runs, mut failures) = (0, 0);
        while failures < 20
            && seconds.map_or(runs < QUICK_RUNS, |seconds| {
                start.elapsed().as_secs() < seconds
            })
        {
            let input = mutate(&mut rng, &seeds);
            if std::panic::catch_unwind(|| target(&input)).is_err() {
                eprintln!("input: {:?}", String::from_utf8_lossy(&input));
                failures += 1;
            }
            runs += 1;
        }
        eprintln!("{runs} inputs");
        assert_eq!(failures, 0);
    });
}

/// Checks, reports and fixes a skill. Nothing may panic, and fixing must come to rest.
fn exercise(files: &[(&str, &[u8])], target: Option<&str>) {
    let settings = Settings {
        targets: target
            .map(|id| skill_lint::hosts::Host::named(id).unwrap())
            .into_iter()
            .collect(),
        ..Settings::default()
    };
    let mut skill = tree(files);
    let report = Report::new(vec![engine::check(&skill, &settings)], &[], &settings);
    let shown = pretty::render(
        &report,
        pretty::Style {
            has_colour: false,
            shows_info: true,
        },
    ) + &json_text(&ValidationReport::from(&report));
    assert!(!shown.contains(
        |character| character != '\n' && skill_lint::base::text::is_unprintable(character)
    ));
    if report.issues.iter().any(|issue| issue.fix.is_some()) {
        fix(&mut skill, &settings, false);
        assert_eq!(
            fix(&mut skill, &settings, false).changes,
            Default::default()
        );
        fix(&mut skill, &settings, true);
    }
}

fn fuzz_script(path: &'static str, pick: fn(cases::Case) -> Option<String>) {
    let main = skill_md("demo", "", "");
    fuzz(
        cases::all()
            .into_iter()
            .filter_map(pick)
            .map(String::into_bytes)
            .collect(),
        move |script| {
            exercise(
                &[("SKILL.md", main.as_bytes()), (path, script)],
                Some("webskill"),
            )
        },
    );
}

#[test]
fn header() {
    let seeds = cases::all()
        .into_iter()
        .filter(|case| case.skill.is_some() || !case.front.is_empty())
        .map(|case| case.skill_text().into_bytes());
    fuzz(seeds.filter(|seed| seed.len() < 600).collect(), |text| {
        exercise(&[("SKILL.md", text), ("agents/openai.yaml", text)], None)
    });
}

#[test]
fn references() {
    let seeds = cases::all()
        .into_iter()
        .filter(|case| !case.body.is_empty())
        .map(|case| case.body.into_bytes());
    let head = skill_md("demo", "", "");
    fuzz(seeds.collect(), move |body| {
        exercise(
            &[
                ("SKILL.md", &[head.as_bytes(), body].concat()),
                ("references/Guide.md", body),
                ("domains/maps.md", body),
                ("scripts/sort.py", b""),
            ],
            Some("claude-code"),
        )
    });
}

#[test]
fn types() {
    fuzz_script("scripts/tool.ts", |case| {
        case.ts
            .filter(|script| !script.contains("inputSchema") && script.len() < 2000)
    });
}

#[test]
fn jsdoc() {
    fuzz_script("scripts/tool.js", |case| {
        case.js.filter(|script| script.contains("/**"))
    });
}

#[test]
fn constants() {
    fuzz_script("scripts/tool.ts", |case| {
        case.ts
            .or(case.js)
            .filter(|script| script.contains("inputSchema") && script.len() < 2000)
    });
}

#[test]
fn archives() {
    let bundle = archives::sample();
    fuzz(vec![archives::zipped(&bundle)], move |bytes| {
        _ = archives::accepts_only_the_original(bytes, &bundle)
    });
}
