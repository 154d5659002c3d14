//! A few hundred seeded, damaged inputs for each parser and evaluator. `fuzz/` searches longer, by coverage.

mod invariants;
mod mutate;
mod parts;

use std::panic::catch_unwind;

use fastrand::Rng;

use self::mutate::mutate;
use self::parts::PARTS;
use crate::cases;
use crate::support::{repository, with_stack};

const RUNS: usize = 300;

#[test]
fn no_part_fails_on_damaged_input() {
    with_stack(|| {
        let cases = cases::all_in(&repository("tests/cases"));
        let mut failures = Vec::new();

        for part in PARTS {
            let samples = (part.samples)(&cases);
            assert!(!samples.is_empty(), "{}", part.name);

            let mut rng = Rng::with_seed(0);
            for _ in 0..RUNS {
                let input = mutate(&mut rng, &samples);
                if catch_unwind(|| (part.test)(&input)).is_err() {
                    failures.push((part.name, String::from_utf8_lossy(&input).into_owned()));
                }
            }
        }
        assert!(failures.is_empty(), "{failures:#?}");
    });
}
