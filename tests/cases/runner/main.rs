//! Runs each case as a test of its own: first against what the case states, then against a snapshot of all its findings.

#![allow(clippy::disallowed_methods, reason = "tests use the disk")]

#[cfg(unix)]
mod case;
#[cfg(unix)]
mod judge;

#[cfg(unix)]
fn main() {
    use libtest_mimic::{Arguments, Trial};

    let mut trials = Vec::new();
    for case in case::all() {
        let name = format!("{}::{}", case.group, case.id);
        trials.push(Trial::test(name, move || {
            stacker::grow(skill_lint::base::limits::STACK_BYTES, || judge::run(&case));
            Ok(())
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Some cases need symlinks.
#[cfg(not(unix))]
fn main() {}
