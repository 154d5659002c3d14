//! Mutation fuzzing of the parsers and evaluators, with the test cases as samples.
//!
//! Each target runs a fixed few hundred inputs. `FUZZ_SECONDS=600 FUZZ_SEED=1` makes it run that long instead.

mod mutate;

use std::panic::{RefUnwindSafe, catch_unwind};
use std::time::Instant;

use fastrand::Rng;
use skill_lint::testing::{
    Fixes, Host, Report, Settings, ValidationReport, check, fix, is_unprintable, json_text, pretty,
};

use self::mutate::mutate;
use crate::support::{skill_md, tree, with_stack};
use crate::{archives, cases, zips};

const QUICK_RUNS: usize = 300;
const MAX_FAILURES: usize = 20;

#[test]
fn header() {
    let mut samples = Vec::new();
    for case in cases::all() {
        let is_about_header = case.skill.is_some() || !case.front.is_empty();
        let text = case.skill_text();
        if is_about_header && text.len() < 600 {
            samples.push(text.into_bytes());
        }
    }

    fuzz(samples, |text| {
        check_and_fix(&[("SKILL.md", text), ("agents/openai.yaml", text)], None);
    });
}

#[test]
fn references() {
    let header = skill_md("demo", "", "");
    let bodies = cases::all().into_iter().map(|case| case.body.into_bytes());
    let samples = bodies.filter(|body| !body.is_empty()).collect();

    fuzz(samples, move |body| {
        let main_file = [header.as_bytes(), body].concat();
        let files = [
            ("SKILL.md", main_file.as_slice()),
            ("references/Guide.md", body),
            ("domains/maps.md", body),
            ("scripts/sort.py", b""),
        ];
        check_and_fix(&files, Some("claude-code"));
    });
}

#[test]
fn types() {
    let scripts = cases::all().into_iter().filter_map(|case| case.ts);
    let samples = scripts.filter(|script| !script.contains("inputSchema") && script.len() < 2000);

    fuzz_script("scripts/tool.ts", samples);
}

#[test]
fn jsdoc() {
    let scripts = cases::all().into_iter().filter_map(|case| case.js);
    let samples = scripts.filter(|script| script.contains("/**"));

    fuzz_script("scripts/tool.js", samples);
}

#[test]
fn constants() {
    let scripts = cases::all()
        .into_iter()
        .filter_map(|case| case.ts.or(case.js));
    let samples = scripts.filter(|script| script.contains("inputSchema") && script.len() < 2000);

    fuzz_script("scripts/tool.ts", samples);
}

#[test]
fn python() {
    let body = "```sh\npython3 scripts/a.py show 3 --unit=ft -v\n```\n";
    let main_file = skill_md("demo", "compatibility: Python 3.8\n", body);

    fuzz(files_ending_in(".py"), move |script| {
        let files = [
            ("SKILL.md", main_file.as_bytes()),
            ("scripts/a.py", script),
            ("scripts/units.json", b"{"),
        ];
        check_and_fix(&files, None);
    });
}

#[test]
fn shell() {
    let main_file = skill_md("demo", "compatibility: macOS\n", "");

    fuzz(files_ending_in(".sh"), move |script| {
        check_and_fix(
            &[("SKILL.md", main_file.as_bytes()), ("scripts/a.sh", script)],
            None,
        );
    });
}

#[test]
fn commands() {
    let mut scripts = Vec::new();
    let mut samples = Vec::new();
    for case in cases::all()
        .into_iter()
        .filter(|case| !case.runs.is_empty())
    {
        samples.extend(
            case.runs
                .into_iter()
                .chain(case.fails)
                .map(String::into_bytes),
        );
        scripts.extend(case.files);
    }
    let start = skill_md("demo", "", "```sh\n");

    fuzz(samples, move |command| {
        let main_file = [start.as_bytes(), command].concat();
        let mut files = vec![("SKILL.md", main_file.as_slice())];
        files.extend(
            scripts
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_bytes())),
        );
        check_and_fix(&files, None);
    });
}

fn files_ending_in(ending: &str) -> Vec<Vec<u8>> {
    let files = cases::all().into_iter().flat_map(|case| case.files);
    let texts = files
        .filter(|(path, _)| path.ends_with(ending))
        .map(|(_, text)| text);
    texts.map(String::into_bytes).collect()
}

#[test]
fn archives() {
    let bundle = archives::sample_bundle();
    let original = zips::read_zip(&bundle);

    fuzz(vec![bundle], move |bytes| {
        archives::verifies_with_original_content(bytes, &original);
    });
}

/// Fuzzes a WebSkill whose one script lies at `path`.
fn fuzz_script(path: &'static str, samples: impl Iterator<Item = String>) {
    let main_file = skill_md("demo", "", "");

    fuzz(samples.map(String::into_bytes).collect(), move |script| {
        let files = [("SKILL.md", main_file.as_bytes()), (path, script)];
        check_and_fix(&files, Some("webskill"));
    });
}

/// Calls `test` with mutated samples, and prints each input on which it panics.
fn fuzz(samples: Vec<Vec<u8>>, test: impl Fn(&[u8]) + Send + RefUnwindSafe + 'static) {
    assert!(!samples.is_empty());

    with_stack(move || {
        let time_limit = number_from_environment("FUZZ_SECONDS");
        let mut rng = Rng::with_seed(number_from_environment("FUZZ_SEED").unwrap_or(0));
        let start = Instant::now();
        let mut runs = 0;
        let mut failures = 0;

        loop {
            let is_done = match time_limit {
                Some(seconds) => start.elapsed().as_secs() >= seconds,
                None => runs == QUICK_RUNS,
            };
            if is_done || failures == MAX_FAILURES {
                break;
            }

            let input = mutate(&mut rng, &samples);
            if catch_unwind(|| test(&input)).is_err() {
                eprintln!("input: {:?}", String::from_utf8_lossy(&input));
                failures += 1;
            }
            runs += 1;
        }

        eprintln!("{runs} inputs");
        assert_eq!(failures, 0);
    });
}

fn number_from_environment(name: &str) -> Option<u64> {
    let value = std::env::var(name).ok()?;
    Some(value.parse().unwrap())
}

/// Checks, reports and fixes a skill. Nothing may panic, and a second round of fixes must change nothing.
fn check_and_fix(files: &[(&str, &[u8])], target: Option<&str>) {
    let mut settings = Settings::default();
    if let Some(id) = target {
        settings.targets = vec![Host::named(id).unwrap()];
    }
    let mut skill = tree(files);

    let report = Report::new(vec![check(&skill, &settings)], &[], &settings);
    assert_printable(&report);

    if report.issues.iter().any(|issue| issue.fix.is_some()) {
        fix(&mut skill, &settings, Fixes::Safe);
        let second_round = fix(&mut skill, &settings, Fixes::Safe);
        assert!(
            second_round.changes.is_empty(),
            "{:?}",
            second_round.changes
        );

        // Unsafe fixes only have to finish.
        fix(&mut skill, &settings, Fixes::All);
    }
}

/// No control character of a skill may reach the terminal.
fn assert_printable(report: &Report) {
    let style = pretty::Style {
        has_colour: false,
        shows_info: true,
    };
    let output = pretty::render(report, style) + &json_text(&ValidationReport::from(report));

    assert!(!output.contains(|character| character != '\n' && is_unprintable(character)));
}
