//! Evaluates small scripts, and compares the results with what JavaScript gives.

use serde_json::{Value as Json, json};

use super::{Constants, first_change};
use crate::infer::testing::with_script;
use crate::semantic::scope::Meaning;

/// The export `value` of a script as JSON, or the message that says why it is no constant.
fn exported(source: &str) -> Result<Json, String> {
    with_script(source, |program, script| {
        let symbol = program.export(script, "value", Meaning::Runtime).unwrap();
        let constant = Constants::new(program).declared(&symbol);

        constant
            .and_then(|constant| constant.to_json())
            .map_err(|problem| problem.to_string())
    })
}

fn evaluated(expression: &str) -> Json {
    exported(&format!("export const value = {expression};")).unwrap()
}

fn refusal(source: &str) -> String {
    exported(source).unwrap_err()
}

/// The code that changes the export `value`.
fn change(source: &str) -> Option<String> {
    with_script(source, |program, script| {
        let symbol = program.export(script, "value", Meaning::Runtime).unwrap();
        let mut constants = Constants::new(program);
        let value = constants.declared(&symbol).unwrap();

        let site = first_change(&constants, &value, &[script])?;
        Some(source[site.span.range()].to_owned())
    })
}

#[test]
fn operators_follow_javascript() {
    assert_eq!(evaluated("2 ** 10 - 24 / 2"), 1012);
    assert_eq!(evaluated("-1 >>> 28"), 15);
    assert_eq!(evaluated("'v' + 1.5 + null"), "v1.5null");
    assert_eq!(
        evaluated("[1 === 1, '1' === 1, 0 / 0 !== 0 / 0, 2 <= 1]"),
        json!([true, false, true, false])
    );
}

#[test]
fn a_branch_that_is_not_taken_need_not_be_constant() {
    assert_eq!(evaluated("0 ?? Date.now()"), 0);
    assert_eq!(evaluated("'' || 'fallback'"), "fallback");
    assert_eq!(evaluated("1 > 2 ? Date.now() : 'no'"), "no");
}

#[test]
fn templates_and_calls_build_strings() {
    assert_eq!(evaluated("`a${1 + 1}b`"), "a2b");
    assert_eq!(evaluated("['a', null, 3].join('|')"), "a||3");
    assert_eq!(evaluated("' a b '.trim()"), "a b");
    assert_eq!(evaluated(r"/^\d+$/.source"), r"^\d+$");
    assert_eq!(evaluated("'😀'.length"), 2);
}

#[test]
fn array_indexes_come_first_among_keys() {
    assert_eq!(
        evaluated("Object.keys({ b: 1, 2: 1, a: 1, '01': 1, 1: 1 })"),
        json!(["1", "2", "b", "a", "01"])
    );
}

#[test]
fn spreads_copy_and_later_keys_override() {
    assert_eq!(
        evaluated("{ ...{ a: 1, b: 2 }, ...(false && { c: 3 }), b: [...[1], 2], d: undefined }"),
        json!({ "a": 1, "b": [1, 2] })
    );
}

#[test]
fn enum_members_count_on_and_map_back() {
    let source = "enum E { A, B = A + 5, C } export const value = [E.C, Object.keys(E)];";
    assert_eq!(
        exported(source),
        Ok(json!([6, ["0", "5", "6", "A", "B", "C"]]))
    );
}

#[test]
fn an_unknown_part_is_an_error_only_where_it_is_used() {
    let config = "const config = { limit: 3, now: Date.now() };";

    assert_eq!(
        exported(&format!(
            "{config} export const {{ limit: value }} = config;"
        )),
        Ok(json!(3))
    );
    assert_eq!(
        refusal(&format!("{config} export const value = config;")),
        "`Date.now()` is only known when the script runs."
    );
}

#[test]
fn a_refusal_names_the_code_and_the_reason() {
    assert_eq!(
        refusal("export const value = later; const later = 1;"),
        "`later` is used before it is declared, which throws when the script loads."
    );
    assert_eq!(
        refusal("export const value = [value];"),
        "`value` is defined in terms of itself."
    );
    assert_eq!(
        refusal("export const value = [...'ab'];"),
        "`'ab'` is spread but is no array."
    );
    assert_eq!(
        refusal("export const value = 1 / 0;"),
        "`1 / 0` is no JSON value."
    );
}

#[test]
fn a_change_is_found_through_aliases_parameters_and_copies() {
    let value = "export const value = { inner: { a: 1 } };";

    for code in [
        "const alias = value.inner; alias.a = 2;",
        "function patch(alias) { alias.a = 2; } patch(value.inner);",
        "const alias = { ...value }; alias.inner.a = 2;",
    ] {
        let found = change(&format!("{value} {code}")).expect(code);
        assert!(found.starts_with("alias."), "{found}");
    }
}

#[test]
fn a_change_to_a_copy_or_to_an_unread_key_is_harmless() {
    let copy = "export const value = { a: 1 }; const copy = { ...value }; copy.a = 2;";
    assert_eq!(change(copy), None);

    let unread = "const all = { a: 1, b: 1 }; all.b = 2; export const value = [all.a];";
    assert_eq!(change(unread), None);
}
