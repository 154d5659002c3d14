//! Fuzzes the part that the variable `PART` names. `run`, in this folder, starts it.

#![no_main]
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it reads and writes its samples"
)]

#[path = "../tests/cases/runner/case.rs"]
#[allow(dead_code, reason = "only the skills of the cases are needed")]
mod cases;
#[path = "../tests/suite/fuzz/invariants.rs"]
mod invariants;
#[path = "../tests/suite/fuzz/parts.rs"]
mod parts;
#[path = "../tests/suite/samples.rs"]
mod samples;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use skill_lint::testing::STACK_BYTES;

use self::parts::{PARTS, Part};

static PART: LazyLock<Part> = LazyLock::new(|| {
    let name = std::env::var("PART").unwrap_or_default();
    let part = PARTS.into_iter().find(|part| part.name == name);
    part.unwrap_or_else(|| panic!("set PART to one of {:?}", PARTS.map(|part| part.name)))
});

libfuzzer_sys::fuzz_target!(init: write_samples(), |input: &[u8]| {
    stacker::grow(STACK_BYTES, || (PART.test)(input));
});

fn write_samples() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = here.join("corpus").join(PART.name);
    let cases = cases::all_in(&here.join("../tests/cases"));

    for (index, sample) in (PART.samples)(&cases).iter().enumerate() {
        fs::write(corpus.join(format!("sample-{index}")), sample).unwrap();
    }
}
