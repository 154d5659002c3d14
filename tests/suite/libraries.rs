//! What `check` says about a tool whose schema is built with zod. `tests/cases/libraries.toml` has the schemas.

use crate::support::Sandbox;

const SCHEMA_RULES: [&str; 2] = ["schema-drift", "undeclared-input-field"];

/// The findings that compare `schema` with a `run` that takes `input_type` and reads `input.size`.
fn comparisons(schema: &str, input_type: &str) -> Vec<String> {
    let script = format!(
        "import {{ z }} from 'zod';\n\
         export const inputSchema = {schema};\n\
         export const run = (input: {input_type}) => [{{ type: 'json', data: input.size }}];\n"
    );
    let sandbox = Sandbox::new();
    sandbox.skill("demo").write("demo/scripts/tool.ts", script);

    let findings = sandbox.findings("--target webskill demo");
    let rules = SCHEMA_RULES.into_iter();
    rules
        .filter(|rule| findings.iter().any(|finding| finding.contains(rule)))
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_written_type_can_drift_from_a_zod_schema() {
    let found = comparisons("z.object({ size: z.string() })", "{ size: number }");

    assert_eq!(found, ["schema-drift"]);
}

#[test]
fn a_field_that_a_zod_schema_lacks_is_reported() {
    let found = comparisons("z.object({ count: z.number() })", "any");

    assert_eq!(found, ["undeclared-input-field"]);
}

#[test]
fn run_may_expect_what_parse_gives() {
    let schemas = [
        "z.object({ size: z.number().default(1) })",
        "z.object({ size: z.number().default(() => Date.now()) })",
        "z.object({ size: z.string().transform(Number) })",
        "z.object({ size: z.string().pipe(z.coerce.number()) })",
        "z.object({ text: z.string() }).transform(({ text }) => ({ size: text.length }))",
    ];

    for schema in schemas {
        for input_type in ["{ size: number }", "z.infer<typeof inputSchema>"] {
            assert_eq!(comparisons(schema, input_type), [""; 0], "{schema}");
        }
    }
}
