//! Turns the host facts in `rules/` into constants, so that no run has to parse them.

#![allow(
    clippy::disallowed_methods,
    reason = "a build script reads and writes files"
)]

use std::error::Error;
use std::path::Path;

use toml::{Table, Value};

/// Messages name hosts in this order.
const HOSTS: [&str; 13] = [
    "spec",
    "webskill",
    "opentiny",
    "claude-code",
    "claude-upload",
    "codex",
    "openai-upload",
    "copilot",
    "gemini",
    "opencode",
    "openclaw",
    "cursor",
    "mcp",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hosts = String::new();
    for id in HOSTS {
        let facts = read(&format!("rules/hosts/{id}.toml"))?;
        let fields: String = facts
            .iter()
            .map(|(name, value)| format!("{name}: {},\n", field(name, value)))
            .collect();
        hosts += &format!("Host {{ id: {id:?}, {fields} ..Host::BLANK }},\n");
    }
    let meanings = table(&read("rules/keys.toml")?.into(), text, literal);
    let code = format!(
        "pub const HOST_IDS: &[&str] = &{HOSTS:?};
        pub static HOSTS: &[Host] = &[{hosts}];
        /// What each header key means, for editors.
        pub static KEY_MEANINGS: Table<&str, &str> = {meanings};"
    );
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("hosts.rs"),
        code,
    )?)
}

fn read(path: &str) -> Result<Table, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={path}");
    Ok(std::fs::read_to_string(path)?
        .parse()
        .map_err(|error| format!("{path}: {error}"))?)
}

/// A misspelt name or a value of the wrong type gives code that does not compile.
fn field(name: &str, value: &Value) -> String {
    match name {
        "spec_breach" | "wrong_type" => format!("Some({})", outcome(value)),
        "max_depth" => format!("Some({})", literal(value)),
        "unit" => variant("Unit", value.as_str().unwrap_or_default()),
        "loading" | "when_named" => table(value, |key| variant("Situation", key), outcome),
        "limits" => table(value, |key| variant("Measure", key), limit),
        "keys" => table(value, text, key_type),
        "ignores" => table(value, text, literal),
        _ => literal(value),
    }
}

fn table(entries: &Value, key: fn(&str) -> String, value: fn(&Value) -> String) -> String {
    let Value::Table(entries) = entries else {
        return literal(entries);
    };
    let entries: String = entries
        .iter()
        .map(|(name, entry)| format!("({}, {}),\n", key(name), value(entry)))
        .collect();
    format!("Table(&[{entries}])")
}

fn limit(value: &Value) -> String {
    format!(
        "Limit {{ max: {}, past: {} }}",
        literal(&value["max"]),
        outcome(&value["past"])
    )
}

fn key_type(value: &Value) -> String {
    value.as_str().map_or_else(
        || format!("KeyType::Choice({})", literal(value)),
        |name| variant("KeyType", name),
    )
}

fn outcome(value: &Value) -> String {
    variant("Outcome", value.as_str().unwrap_or_default())
}

fn variant(enumeration: &str, name: &str) -> String {
    let words = name.split('-').filter_map(|word| word.split_at_checked(1));
    format!(
        "{enumeration}::{}",
        words
            .map(|(first, rest)| first.to_uppercase() + rest)
            .collect::<String>()
    )
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(string) => text(string),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Array(items) => format!(
            "&[{}]",
            items.iter().map(literal).collect::<Vec<_>>().join(", ")
        ),
        other => format!(
            "compile_error!({:?})",
            format!("a host fact cannot be a {}", other.type_str())
        ),
    }
}

fn text(string: &str) -> String {
    format!("{string:?}")
}
