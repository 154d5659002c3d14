//! Stored cases: `test`, `test --update`, and what `check` says of them.

use crate::support::{NONE, Sandbox, utf16};

const CASES: &str = "demo/tests/total.cases.yaml";

const TOOL: &str = "let calls = 0;
export async function run({ terms, ask }: { terms: number[]; ask?: boolean }, context: any) {
  if (terms.length === 0) throw new Error('nothing to add');
  while (terms[0] === -1);
  let total = terms.reduce((sum, term) => sum + term, 0);
  if (ask && (await context.confirm('A?')) && !(await context.confirm('B?'))) total += await context.fetchData('bonus');
  const scope = globalThis as any;
  const structuredContent = { total, calls: ++calls + (scope.seen ?? 0) };
  scope.seen = 1;
  return { content: [{ type: 'text', text: `Total:\\n${total}` }], structuredContent };
}";

fn with_cases(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::with_skill("Sort them.\n");
    sandbox
        .write("demo/scripts/total.ts", TOOL)
        .write(CASES, yaml);
    sandbox
}

#[test]
fn each_kind_of_expectation_can_pass_and_fail() {
    for (input, passing, failing, complaint) in [
        (
            "[1, 2]",
            r#"text: "Total:\n3""#,
            r#"text: "Total:\n4""#,
            "- 4\n      + 3",
        ),
        (
            "[1, 2]",
            "contains: [Total, 3]",
            "contains: Sum",
            "does not contain `Sum`",
        ),
        (
            "[1, 2]",
            "structuredContent: { total: 3.0 }",
            "structuredContent: { total: 4 }",
            "+   \"total\": 3",
        ),
        (
            "[1, 2]",
            "schema: { required: [total] }",
            "schema: { required: [sum] }",
            "sum is missing",
        ),
        (
            "[1, 2]",
            "isError: false",
            "isError: true",
            "expected to fail",
        ),
        (
            "[1, 2]",
            "invalidInput: false",
            "invalidInput: true",
            "the tool took it",
        ),
        (
            "[]",
            "isError: true, text: 'Error: nothing to add'",
            "contains: nothing",
            "at scripts/total.ts:3",
        ),
        ("[a]", "invalidInput: true", "isError: true", "terms.0"),
    ] {
        let case =
            |expect: &str| format!("- input: {{ terms: {input} }}\n  expect: {{ {expect} }}\n");
        let sandbox = with_cases(&(case(passing) + &case(failing)));

        sandbox
            .run("test")
            .exits(1)
            .says(": case 2\n")
            .says(complaint)
            .says("1 passed, 1 failed.");
    }
}

#[test]
fn a_case_answers_the_tools_questions() {
    let case = "- input: { terms: [1], ask: true }
  confirm: [true, false]
  fetchData: { bonus: 0x10 }
  expect: { structuredContent: { total: 17 } }";

    with_cases(case).run("test demo").exits(0).says("1 passed");
}

#[test]
fn no_case_sees_the_state_or_the_failure_of_another() {
    let fresh = "- { input: { terms: [1] }, expect: { structuredContent: { calls: 1 } } }\n";
    let endless = "- { input: { terms: [-1] }, expect: { isError: true } }\n";
    let sandbox = with_cases(&[fresh, fresh, endless, fresh].concat());

    let report = sandbox
        .run("test --timeout 2 --format json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["passed"], &report["failed"]),
        (&3.into(), &1.into())
    );
}

#[test]
fn junit_escapes_what_a_skill_writes() {
    let sandbox = with_cases(
        "- name: \"<a> & \\\"b\\\"\\e\"\n  input: { terms: [1] }\n  expect: { contains: ']]>' }",
    );

    sandbox
        .run("test --format junit")
        .exits(1)
        .says(r#"<testsuites name="skill-lint" tests="1" failures="1">"#)
        .says(r#"name="&lt;a&gt; &amp; &quot;b&quot;\u{1b}""#)
        .says("`]]&gt;`");
}

#[test]
fn updating_records_results_and_keeps_all_else() {
    let before = "\u{feff}# Sums.
- name: passes
  input: { terms: [1] }
  expect: { contains: Total }

- name: has none
  input:
    terms: [1, 2] # two

# The next one is stale.
- name: stale
  expect:
    contains: [Total, Sum]
    text: |
      old
  # Its input.
  input: { terms: [] }
- { input: { terms: 1 } }
- input: { terms: [4] }
  expect:
";
    let after = "\u{feff}# Sums.
- name: passes
  input: { terms: [1] }
  expect: { contains: Total }

- name: has none
  input:
    terms: [1, 2] # two
  expect:
    text: \"Total:\\n3\"
    structuredContent: { \"total\": 3, \"calls\": 1 }

# The next one is stale.
- name: stale
  expect:
    text: \"Error: nothing to add\"
    isError: true
  # Its input.
  input: { terms: [] }
- { input: { terms: 1 }, expect: { invalidInput: true } }
- input: { terms: [4] }
  expect:
    text: \"Total:\\n4\"
    structuredContent: { \"total\": 4, \"calls\": 1 }
";

    for line_end in ["\n", "\r\n"] {
        let sandbox = with_cases(&before.replace('\n', line_end));
        sandbox
            .run("test --update")
            .exits(0)
            .says("Recorded 4 results");

        assert_eq!(sandbox.read(CASES), after.replace('\n', line_end));
        sandbox.run("test").exits(0);
        assert_eq!(sandbox.findings("demo"), NONE);
    }
}

#[test]
fn check_reports_a_faulty_case_and_test_fails_it() {
    for (yaml, complaint) in [
        ("name: a", "must be a list"),
        (
            "- { input: { terms: [1] }, expect: { text: a, contains: b } }",
            "No text is equal",
        ),
        (
            "- { input: { terms: [1] }, expect: { schema: { requird: [a] }, text: a } }",
            "`requird`",
        ),
        ("- input: {", "cannot be read"),
        (
            "- { input: { terms: [1] }, expects: { text: a } }",
            "no key `expects`",
        ),
        (
            "- { input: { terms: [1] }, expect: { txt: a } }",
            "no key `txt`",
        ),
        (
            "- { input: { terms: [1] }, expect: { text: a, text: b } }",
            "given twice",
        ),
        ("- { input: { terms: [1] } }", "expects nothing"),
        (
            "- { input: { terms: [1] }, expect: { contains: '' } }",
            "expects nothing",
        ),
        (
            "- { input: { terms: [1] }, confirm: yes, expect: { text: a } }",
            "`true` or `false`",
        ),
        (
            "- { input: { term: 1 }, expect: { text: a } }",
            "terms is missing",
        ),
        (
            "- { input: { terms: [1] }, expect: { invalidInput: true } }",
            "fits the tool's schema",
        ),
        (
            "- { input: { terms: [1] }, expect: { schema: { required: 1 } } }",
            "no valid JSON Schema",
        ),
        (
            "- { input: { terms: [1] }, expect: { schema: { type: array } } }",
            "always an object",
        ),
    ] {
        let sandbox = with_cases(yaml);

        sandbox
            .run("check demo")
            .exits(1)
            .says("invalid-case")
            .says(complaint);
        sandbox.run("test demo").exits(1);
        sandbox.run("pack demo --out a.zip").exits(0);
    }
}

#[test]
fn check_compares_an_expected_value_with_the_output_schema() {
    let sandbox =
        with_cases("- { input: { terms: [1] }, expect: { structuredContent: { total: '1' } } }");
    let schema = "export const outputSchema = { type: 'object', required: ['total', 'calls'],
        properties: { total: { type: 'number' }, calls: { type: 'number' } } };";
    sandbox.write("demo/scripts/total.ts", format!("{TOOL}\n{schema}"));
    sandbox
        .run("check demo")
        .exits(1)
        .says("total: `\"1\"` is not a number");

    sandbox.write(
        CASES,
        "- { input: { terms: [1] }, expect: { structuredContent: { total: 1 } } }",
    );
    assert_eq!(sandbox.findings("demo"), NONE);
}

#[test]
fn a_file_that_cannot_be_run_does_not_pass() {
    let case = "- { input: { terms: [1] }, expect: { contains: Total } }";
    let sandbox = with_cases("");
    sandbox.write(CASES, utf16(case));
    sandbox.run("test").exits(1).says("UTF-8");

    sandbox
        .write(CASES, "")
        .write("demo/tests/totl.cases.yml", case);
    sandbox.run("check demo").exits(1).says("`total`");
    sandbox.run("test").exits(1).says("no tool `totl`");
}

#[test]
fn updating_touches_only_the_named_file_and_no_case_with_a_mistyped_input() {
    let mistyped = "- input: { term: [1] }\n  expect: { text: precious }\n";
    let shared =
        "- input: &input\n    terms: [1]\n  expect: { contains: Total }\n- input: *input\n";
    let sandbox = with_cases(&format!("{mistyped}{shared}"));
    let other = "- { input: { terms: [1] }, expect: { text: keep } }";
    sandbox
        .write("demo/scripts/other.ts", TOOL)
        .write("demo/tests/other.cases.yaml", other);

    sandbox
        .run(&format!("test --update {CASES}"))
        .exits(1)
        .says("2 passed, 1 failed.");
    assert!(
        sandbox
            .read(CASES)
            .starts_with(&format!("{mistyped}{shared}  expect:\n"))
    );
    assert_eq!(sandbox.read("demo/tests/other.cases.yaml"), other);
}

#[test]
fn a_result_must_fit_the_output_schema() {
    let sandbox = with_cases("- { input: { terms: [1] }, expect: { contains: Total } }");
    let schema =
        "export const outputSchema = { type: 'object', properties: { total: { maximum: 0 } } };";
    sandbox.write("demo/scripts/total.ts", format!("{TOOL}\n{schema}"));

    sandbox
        .run("test")
        .exits(1)
        .says("does not fit the tool's `outputSchema`");
    sandbox
        .run(r#"run demo total --input {"terms":[1]}"#)
        .exits(0)
        .says("warning: The result");
}

#[test]
fn what_one_case_leaves_behind_does_not_fail_the_next() {
    let sandbox = with_cases(&"- { expect: { text: '0' } }\n".repeat(3));
    let tool = "export async function run(_: {}) {
        const marks = performance.getEntriesByType('mark').length;
        performance.mark('a');
        await new Promise((resolve) => setTimeout(resolve, 30));
        AbortSignal.timeout(1).addEventListener('abort', () => { throw new Error('late'); });
        return [{ type: 'text', text: String(marks) }];
    }";
    sandbox
        .write("demo/scripts/total.ts", tool)
        .run("test")
        .exits(0);
}

#[test]
fn a_change_to_a_built_in_does_not_reach_the_next_case() {
    let tool = "export function run({ code }: { code: string }) {
        return [{ type: 'text', text: String((0, eval)(code)) }];
    }";
    let case = |code: &str, text: &str| {
        format!("- {{ input: {{ code: '{code}' }}, expect: {{ text: '{text}' }} }}\n")
    };
    let read = case("[].extra ?? globalThis.extra ?? Math.abs(-1)", "1");

    let mut cases = read.clone();
    for change in [
        "Array.prototype.extra = 2",
        "var extra = 2; 2",
        "Math.abs = () => 2; 2",
    ] {
        cases += &[read.clone(), case(change, "2"), read.clone()].concat();
    }
    with_cases(&cases)
        .write("demo/scripts/total.ts", tool)
        .run("test")
        .exits(0);
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("new adder --template typescript").exits(0);
    sandbox.write(
        "adder/tests/total.cases.yaml",
        "- name:\u{a0}pasted\n  input: {}\n",
    );

    sandbox.run("check adder").exits(1).says("no-break");
}
