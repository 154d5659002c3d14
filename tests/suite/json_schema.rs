//! Tests of validation and comparison. In the seeded ones, the `jsonschema` crate judges the schema as it is written.

use fastrand::Rng;
use serde_json::{Value, json};
use skill_lint::testing::{NoVerdict, ProblemKind, Validator, losses, problems};

const KEYS: [&str; 4] = ["a", "b", "c", "x1"];

fn some_keys(rng: &mut Rng) -> Vec<String> {
    let mut keys = Vec::new();
    for key in KEYS {
        if rng.usize(..5) < 2 {
            keys.push(key.to_owned());
        }
    }
    keys
}

fn schema(rng: &mut Rng, depth: usize) -> Value {
    let inner = |rng: &mut Rng| schema(rng, depth - 1);
    let mut schema = match rng.usize(..if depth == 0 { 7 } else { 14 }) {
        0 => json!({ "type": "string" }),
        1 => json!({ "type": "number" }),
        2 => json!({ "type": "integer" }),
        3 => json!({ "type": (["boolean", "null", "string"][rng.usize(..3)..]) }),
        4 => json!({ "enum": [value(rng, 0), value(rng, 0), value(rng, 1)] }),
        5 => json!({ "$ref": "#/$defs/shared" }),
        6 => json!({}),
        7 => json!({ "type": "array", "items": inner(rng) }),
        8 => json!({ "type": "array", "prefixItems": [inner(rng)], "items": rng.bool() }),
        9 => json!({ (["anyOf", "oneOf", "allOf"][rng.usize(..3)]): [inner(rng), inner(rng)] }),
        _ => {
            let properties: serde_json::Map<String, Value> = some_keys(rng)
                .into_iter()
                .map(|key| (key, inner(rng)))
                .collect();
            let others = if rng.bool() {
                json!(rng.bool())
            } else {
                inner(rng)
            };
            json!({ "type": "object", "properties": properties, "required": KEYS[..rng.usize(..2)], "additionalProperties": others })
        }
    };
    let extras = [
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
        "maxProperties",
    ];
    match rng.usize(..16) {
        0..4 => schema[extras[rng.usize(..extras.len())]] = json!(rng.u8(1..4)),
        4 => schema["pattern"] = json!(["^a", "b$"][rng.usize(..2)]),
        5 if depth > 0 => schema["patternProperties"] = json!({ "^x": inner(rng) }),
        6 if depth > 0 => schema["not"] = inner(rng),
        _ => {}
    }
    schema
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 10 }) {
        0 => json!(["", "a", "ab", "bbbb"][rng.usize(..4)]),
        1 => json!(rng.u8(..5)),
        2 => json!(f64::from(rng.u8(..4)) + 0.5),
        3 => json!(rng.bool()),
        4 => Value::Null,
        5 | 6 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => some_keys(rng)
            .into_iter()
            .map(|key| (key, value(rng, depth - 1)))
            .collect(),
    }
}

/// Changes one part of a schema, as an author would between two versions.
fn edit(rng: &mut Rng, part: &mut Value) {
    let Some(keywords) = part
        .as_object_mut()
        .filter(|keywords| !keywords.is_empty() && rng.usize(..5) > 0)
    else {
        return *part = schema(rng, 1);
    };
    let key = keywords
        .keys()
        .nth(rng.usize(..keywords.len()))
        .unwrap()
        .clone();
    match (key.as_str(), &mut keywords[&key]) {
        ("properties" | "$defs" | "patternProperties", Value::Object(parts))
            if !parts.is_empty() =>
        {
            let chosen = rng.usize(..parts.len());
            edit(rng, parts.values_mut().nth(chosen).unwrap());
        }
        ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(parts)) => {
            edit(rng, &mut parts[0])
        }
        ("items" | "additionalProperties" | "not", inner) => edit(rng, inner),
        (_, number @ Value::Number(_)) => *number = json!(rng.u8(1..4)),
        _ => {
            keywords.remove(&key);
        }
    }
}

#[test]
fn what_diff_calls_compatible_accepts_all_that_the_old_schema_did() {
    let mut rng = Rng::with_seed(3);
    let (mut compatible, mut accepted) = (0, 0);
    let values: Vec<Value> = (0..400).map(|number| value(&mut rng, number % 4)).collect();
    for _ in 0..1500 {
        let mut old = schema(&mut rng, 3);
        old["$defs"] =
            json!({ "shared": { "type": "object", "properties": { "a": schema(&mut rng, 1) } } });
        let mut new = old.clone();
        edit(&mut rng, &mut new);
        if new.get("$defs").is_none() || new["$defs"]["shared"].get("type").is_none() {
            new["$defs"] = old["$defs"].clone();
        }
        let (old, new) = if rng.bool() { (old, new) } else { (new, old) };
        if old != new && losses(&old, &new).is_empty() {
            let (before, after) = (
                jsonschema::validator_for(&old).unwrap(),
                jsonschema::validator_for(&new).unwrap(),
            );
            for value in values.iter().filter(|value| before.is_valid(value)) {
                assert!(after.is_valid(value), "{value} fits {old} but not {new}");
                accepted += 1;
            }
            compatible += 1;
        }
    }
    assert!(
        compatible > 200 && accepted > 10_000,
        "{compatible} compatible pairs, {accepted} values"
    );
}

const DIALECTS: [&str; 5] = [
    "http://json-schema.org/draft-04/schema#",
    "http://json-schema.org/draft-06/schema#",
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2019-09/schema",
    "https://json-schema.org/draft/2020-12/schema",
];

/// Keywords of any dialect, thrown together. With `sloppy`, some get a value of the wrong shape.
fn any_schema(rng: &mut Rng, depth: usize, sloppy: bool) -> Value {
    const KEYWORDS: &str = "type enum const required uniqueItems pattern $ref multipleOf minimum maximum \
        exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties \
        minContains maxContains dependentRequired description items additionalItems unevaluatedItems contains \
        additionalProperties unevaluatedProperties propertyNames not if then else allOf anyOf oneOf prefixItems \
        properties patternProperties dependentSchemas dependencies";
    let keywords: Vec<&str> = KEYWORDS.split(' ').collect();
    let plain = keywords
        .iter()
        .position(|&keyword| keyword == "items")
        .unwrap();
    let inner = |rng: &mut Rng| {
        if rng.usize(..8) == 0 {
            json!(rng.bool())
        } else {
            any_schema(rng, depth - 1, sloppy)
        }
    };
    let entry = |_| {
        let keyword = keywords[if depth == 0 || rng.usize(..3) == 0 {
            rng.usize(..plain)
        } else {
            rng.usize(plain..keywords.len())
        }];
        let demand = match keyword {
            _ if sloppy && rng.usize(..8) == 0 && keyword != "$ref" => value(rng, 1),
            "type" => {
                json!(["string", "integer", "number", "array", "object", "null"][rng.usize(..6)])
            }
            "enum" => json!([value(rng, 0), value(rng, 1)]),
            "const" => value(rng, 1),
            "required" => json!(some_keys(rng)),
            "uniqueItems" => json!(rng.bool()),
            "pattern" | "description" => json!(["^a", "b$"][rng.usize(..2)]),
            "$ref" => json!("#/definitions/shared"),
            "multipleOf" => json!([0.5, 1.5, 2.0][rng.usize(..3)]),
            "exclusiveMinimum" | "exclusiveMaximum" if sloppy && rng.bool() => json!(true),
            "dependentRequired" => json!({ "a": some_keys(rng) }),
            "dependencies" if rng.bool() => json!({ "a": some_keys(rng) }),
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => json!([inner(rng), inner(rng)]),
            "items" if rng.usize(..4) == 0 => json!([inner(rng)]),
            "properties" | "patternProperties" | "dependentSchemas" | "dependencies" => {
                some_keys(rng)
                    .into_iter()
                    .map(|key| (key, inner(rng)))
                    .collect()
            }
            _ if keywords[plain..].contains(&keyword) => inner(rng),
            _ => json!(rng.u8(..4)),
        };
        (keyword, demand)
    };
    (0..1 + depth + usize::from(depth > 1)).map(entry).collect()
}

fn any_document(rng: &mut Rng, sloppy: bool) -> Value {
    let depth = rng.usize(1..3);
    let mut document = any_schema(rng, depth, sloppy);
    document["$schema"] = json!(DIALECTS[rng.usize(..DIALECTS.len())]);
    document["definitions"] =
        json!({ "shared": { "properties": { "a": any_schema(rng, 0, sloppy) } } });
    document
}

/// The product hands the library a pruned copy without references, which must not change any verdict.
#[test]
fn inlining_a_schema_keeps_its_verdicts() {
    let mut rng = Rng::with_seed(4);
    let values: Vec<Value> = (0..60).map(|number| value(&mut rng, number % 3)).collect();
    let mut verdicts = [0, 0];
    for _ in 0..2000 {
        let schema = any_document(&mut rng, false);
        // The specification does not say whether the old `dependencies` evaluates a property.
        let is_unspecified = ["dependencies", "unevaluatedProperties"]
            .iter()
            .all(|keyword| schema.to_string().contains(keyword));
        let (Ok(judge), false) = (jsonschema::validator_for(&schema), is_unspecified) else {
            continue;
        };
        let all_fit = Validator::new(&schema)
            .verdicts(schema.as_object().unwrap(), &values)
            .unwrap();
        for (value, fits) in values.iter().zip(all_fit) {
            assert_eq!(fits, judge.is_valid(value), "{value} against {schema}");
            verdicts[usize::from(fits)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20_000), "{verdicts:?}");
}

/// The library's errors are filtered and moved to other places, which must lose none and add none.
#[test]
fn each_malformed_schema_gets_a_message() {
    let mut rng = Rng::with_seed(5);
    let mut verdicts = [0, 0];
    for _ in 0..3000 {
        let mut schema = any_document(&mut rng, true);
        schema["type"] = json!("object");
        let is_well_formed = malformations(&schema).is_empty();
        assert_eq!(
            is_well_formed,
            jsonschema::meta::is_valid(&schema),
            "{schema}"
        );
        verdicts[usize::from(is_well_formed)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

fn malformations(schema: &Value) -> Vec<String> {
    let problems = problems(schema).into_iter();
    let malformed =
        problems.filter(|problem| matches!(problem.kind, ProblemKind::Malformed { .. }));
    malformed
        .map(|problem| {
            problem
                .kind
                .to_string()
                .replace(" in `inputSchema` is not valid JSON Schema", "")
        })
        .collect()
}

#[test]
fn a_malformed_keyword_is_named_with_what_belongs_there() {
    let check = |dialect: &str, field: Value| {
        malformations(
            &json!({ "$schema": dialect, "type": "object", "properties": { "a": field } }),
        )
    };
    let [draft4, _, draft7, _, draft2020] = DIALECTS;

    assert_eq!(
        check(draft2020, json!({ "minLength": -1.5 })),
        ["`properties.a.minLength`: `-1.5` is not a whole number from 0 up."]
    );
    assert_eq!(
        check(draft7, json!({ "items": [{ "required": [1] }] })),
        ["`properties.a.items.0.required.0`: `1` is not a string."]
    );
    assert_eq!(
        check(draft4, json!({ "items": { "exclusiveMinimum": true } })),
        ["`properties.a.items.exclusiveMinimum`: draft 4 needs `minimum` beside it."]
    );
    assert_eq!(
        check(
            draft2020,
            json!({ "$id": "old", "$schema": draft7, "items": [{}] })
        ),
        [""; 0]
    );
}

fn no_verdict(schema: &Value, value: Value) -> NoVerdict {
    Validator::new(schema)
        .violations(schema.as_object().unwrap(), &value)
        .unwrap_err()
}

fn faults(schema: &Value, value: Value) -> Vec<String> {
    let violations = Validator::new(schema)
        .violations(schema.as_object().unwrap(), &value)
        .unwrap();
    violations
        .iter()
        .map(|violation| format!("{}: {}", violation.path.join("."), violation.message))
        .collect()
}

#[test]
fn each_fault_is_named_with_its_place() {
    let item = json!({ "type": "integer", "maximum": 3 });
    let fields =
        json!({ "size": { "enum": ["s", "m"] }, "list": { "items": item, "maxItems": 1 } });
    let schema = json!({ "properties": fields, "required": ["id"], "additionalProperties": false });
    assert_eq!(
        faults(
            &schema,
            json!({ "size": "xl", "list": [1.5, 4], "more": 1 })
        ),
        [
            "id: `id` is missing",
            r#"size: `"xl"` is not `"s"` or `"m"`"#,
            "list: the list has more than 1 item",
            "list.0: `1.5` is not an integer",
            "list.1: `4` is more than 3",
            ": the property `more` is not allowed",
        ]
    );
}

#[test]
fn multiples_are_decimal() {
    for (number, step, fits) in [
        (0.3, 0.1, true),
        (19.99, 0.01, true),
        (0.35, 0.1, false),
        (1e300, 7.0, false),
        (-300.0, 150.0, true),
        (50.0, 100.0, false),
        (0.0, 9.0, true),
        (2e-7, 1e-8, true),
    ] {
        assert_eq!(
            faults(&json!({ "multipleOf": step }), json!(number)).is_empty(),
            fits,
            "{number} by {step}"
        );
    }
}

#[test]
fn references_follow_ids_anchors_and_the_dynamic_scope() {
    let list = json!({ "$id": "parts/list", "items": { "$dynamicRef": "#item" }, "$defs": { "any": { "$dynamicAnchor": "item" } } });
    let schema = json!({
        "$id": "https://example.com/tools/main",
        "properties": { "a": { "$ref": "parts/list" }, "b": { "$ref": "/tools/main#/$defs/text" }, "c": { "$ref": "#item" } },
        "$defs": { "list": list, "text": { "$dynamicAnchor": "item", "type": "string" } },
    });
    assert_eq!(
        faults(&schema, json!({ "a": [1], "b": 2, "c": 3 })).len(),
        3
    );
    assert!(faults(&schema, json!({ "a": ["x"], "b": "y", "c": "z" })).is_empty());
}

#[test]
fn references_that_double_or_go_in_a_circle_give_no_verdict() {
    let level = |level: usize| {
        (
            level.to_string(),
            json!({ "allOf": vec![json!({ "$ref": format!("#/$defs/{}", level + 1) }); 2] }),
        )
    };
    let mut schema = json!({ "$ref": "#/$defs/0", "$defs": (0..60).map(level).collect::<Value>() });
    schema["$defs"]["60"] = json!({ "type": "string" });

    crate::support::with_stack(move || {
        assert_eq!(no_verdict(&schema, json!(1)), NoVerdict::TooManySteps);
        assert_eq!(
            no_verdict(&json!({ "$ref": "#" }), json!(1)),
            NoVerdict::TooDeep
        );

        schema["$ref"] = json!("#/$defs/55");
        assert!(faults(&schema, json!("a")).is_empty() && !faults(&schema, json!(1)).is_empty());
    });
}

#[test]
fn a_catastrophic_pattern_is_judged_or_given_up() {
    let text = json!(format!("{}!", "a".repeat(60)));

    assert_eq!(
        faults(&json!({ "pattern": r"^(\w+\s?)*$" }), text.clone()).len(),
        1
    );
    for pattern in [r"^((?=a)a+)*$", "((a{999}){999}){999}"] {
        assert_eq!(
            no_verdict(&json!({ "not": { "pattern": pattern } }), text.clone()),
            NoVerdict::TooManySteps
        );
    }
}

#[test]
fn the_one_alternative_of_the_right_type_names_the_fault() {
    let schema = json!({ "anyOf": [{ "type": "object", "required": ["id"] }, { "type": "null" }] });
    assert_eq!(faults(&schema, json!({})), ["id: `id` is missing"]);
}

#[test]
fn diff_follows_ids_and_takes_long_lists_and_finer_steps() {
    let with = |kind: &str| {
        let part = json!({ "$id": "part", "items": { "$ref": "#/$defs/item" }, "$defs": { "item": { "type": kind } } });
        json!({ "$ref": "part", "$defs": { "item": {}, "part": part } })
    };
    assert!(!losses(&with("string"), &with("number")).is_empty());
    assert_eq!(losses(&with("integer"), &with("number")), []);
    let names: Vec<String> = (0..1100).map(|number| format!("n{number}")).collect();
    let branches: Vec<Value> = names.iter().map(|name| json!({ "const": name })).collect();
    assert_eq!(
        losses(&json!({ "enum": names }), &json!({ "oneOf": branches })),
        []
    );
    assert_eq!(
        losses(
            &json!({ "multipleOf": 0.1 }),
            &json!({ "multipleOf": 0.01 })
        ),
        []
    );
}

#[test]
fn a_tag_picks_the_alternative_whose_faults_are_named() {
    let shape = |tag: &str, required: &[&str]| json!({ "properties": { "op": { "const": tag } }, "required": required });
    let schema = json!({ "anyOf": [shape("add", &["op", "a", "b"]), { "$ref": "#/$defs/neg" }], "$defs": { "neg": shape("neg", &["op", "a"]) } });
    assert_eq!(
        faults(&schema, json!({ "op": "add", "a": 1 })),
        ["b: `b` is missing"]
    );
    assert_eq!(
        faults(&schema, json!({ "op": "neg" })),
        ["a: `a` is missing"]
    );
    assert_eq!(faults(&schema, json!({ "a": 1 })), ["op: `op` is missing"]);
    assert_eq!(
        faults(
            &json!({ "anyOf": [{ "const": 1 }, { "const": 2 }] }),
            json!(3)
        ),
        [": `3` is not `1` or `2`"]
    );
}

#[test]
fn diff_sees_through_all_of() {
    let list = |most: u8| json!({ "allOf": [{ "$ref": "#/$defs/list" }], "$defs": { "list": { "items": { "type": "string" }, "maxItems": most } } });
    assert_eq!(
        (
            losses(&list(1), &list(2)).len(),
            losses(&list(2), &list(1)).len()
        ),
        (0, 1)
    );
    let patterns =
        |title: &str| json!({ "title": title, "allOf": [{ "pattern": "a" }, { "pattern": "b" }] });
    assert_eq!(losses(&patterns("old"), &patterns("new")), []);
    assert_eq!(
        losses(
            &json!({ "allOf": [{ "maximum": 9 }, { "maximum": 3 }] }),
            &json!({ "maximum": 5 })
        ),
        []
    );
}

#[test]
fn diff_gives_keywords_only_the_effect_that_their_dialect_does() {
    let draft7 = |field: Value| json!({ "$schema": DIALECTS[2], "definitions": { "text": { "type": "string" } }, "properties": { "a": field } });
    let referring = |most: u8| draft7(json!({ "$ref": "#/definitions/text", "maxLength": most }));

    assert_eq!(
        losses(
            &referring(3),
            &draft7(json!({ "type": "string", "maxLength": 3 }))
        )
        .len(),
        1
    );
    assert_eq!(losses(&referring(3), &referring(1)), []);

    let tuple =
        draft7(json!({ "type": "array", "maxItems": 1, "prefixItems": [{ "type": "string" }] }));
    assert_eq!(
        losses(
            &tuple,
            &draft7(json!({ "type": "array", "items": { "type": "string" } }))
        )
        .len(),
        1
    );
}

/// Somewhere in `part`, adds a keyword, drops one, or puts its target in the place of a `$ref`.
fn edit_any_keyword(rng: &mut Rng, part: &mut Value, definitions: &Value) {
    let Some(keywords) = part.as_object_mut().filter(|keywords| !keywords.is_empty()) else {
        return;
    };
    let key = keywords
        .keys()
        .nth(rng.usize(..keywords.len()))
        .unwrap()
        .clone();

    match (rng.usize(..4), key.as_str(), &mut keywords[&key]) {
        (_, "$schema" | "definitions", _) => {}
        (0 | 1, "$ref", _) => {
            keywords.remove("$ref");
            keywords.extend(definitions["shared"].as_object().unwrap().clone());
        }
        (0 | 1, "properties" | "patternProperties", Value::Object(parts)) if !parts.is_empty() => {
            edit_any_keyword(rng, parts.values_mut().next().unwrap(), definitions);
        }
        (0 | 1, "allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(parts)) => {
            edit_any_keyword(rng, &mut parts[0], definitions);
        }
        (0 | 1, "items" | "additionalProperties" | "then" | "not", inner) => {
            edit_any_keyword(rng, inner, definitions)
        }
        (2, ..) => keywords.extend(
            any_schema(rng, 1, false)
                .as_object()
                .unwrap()
                .clone()
                .into_iter()
                .take(1),
        ),
        _ => {
            keywords.remove(&key);
        }
    }
}

#[test]
fn what_diff_calls_compatible_is_so_in_every_dialect() {
    let mut rng = Rng::with_seed(6);
    let values: Vec<Value> = (0..150).map(|number| value(&mut rng, number % 3)).collect();
    let mut compatible = 0;

    for _ in 0..12_000 {
        let old = any_document(&mut rng, false);
        let mut new = old.clone();
        edit_any_keyword(&mut rng, &mut new, &old["definitions"]);
        let (old, new) = if rng.bool() { (old, new) } else { (new, old) };
        if old == new || !losses(&old, &new).is_empty() {
            continue;
        }

        let (Ok(before), Ok(after)) = (
            jsonschema::validator_for(&old),
            jsonschema::validator_for(&new),
        ) else {
            continue;
        };
        for value in values.iter().filter(|value| before.is_valid(value)) {
            assert!(after.is_valid(value), "{value} fits {old} but not {new}");
        }
        compatible += 1;
    }
    assert!(compatible > 1000, "{compatible} compatible pairs");
}
