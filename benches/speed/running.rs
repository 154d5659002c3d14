//! `run` beside an empty script, and `test` beside Vitest.

use std::fmt::Write as _;

use crate::Bench;
use crate::generate::write;
use crate::peers::{compare, time_ours};

const CASES: usize = 100;

pub fn run(bench: &Bench) {
    let create = || bench.remove("running");
    bench.time_ours("new running/adder --template typescript", create);

    write(&bench.path("running/empty.js"), "");
    let ours = time_ours(
        bench,
        r#"run running/adder total --input {"numbers":[2,3]}"#,
    );
    compare(bench, &ours, "node", "running/empty.js");

    let mut cases = String::new();
    let mut tests = "import { run } from './adder/scripts/total.ts';\n".to_owned();
    for number in 0..CASES {
        let input = format!("{{ numbers: [{number}, 1] }}");
        let total = number + 1;
        let _ = writeln!(
            cases,
            "- {{ input: {input}, expect: {{ text: '{total}' }} }}"
        );
        let _ = writeln!(
            tests,
            "test('{number}', async () => expect((await run({input})).content[0].text).toBe('{total}'));"
        );
    }
    write(&bench.path("running/adder/tests/total.cases.yaml"), cases);
    write(&bench.path("running/total.test.ts"), tests);

    let ours = time_ours(bench, "test running/adder");
    compare(bench, &ours, "vitest", "run --globals --root running");
}
