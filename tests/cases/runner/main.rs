//! Runs each case as a test of its own: first against what the case states, then against a snapshot of all its findings.

#![allow(clippy::disallowed_methods, reason = "tests use the disk")]

mod case;
mod judge;

fn main() {
    use libtest_mimic::{Arguments, Trial};

    let mut trials = Vec::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    for case in case::all_in(&folder) {
        if cfg!(windows) && case.needs_unix() {
            continue;
        }

        let name = format!("{}::{}", case.group, case.id);
        trials.push(Trial::test(name, move || {
            stacker::grow(skill_lint::testing::STACK_BYTES, || judge::run(&case));
            Ok(())
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
