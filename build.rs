//! Turns the facts in `rules/` into Rust constants, so that no run has to parse them.
//!
//! A misspelt name or a value of the wrong type in those files gives code that does not compile.

#![allow(
    clippy::disallowed_methods,
    reason = "a build script reads and writes files"
)]

use std::error::Error;
use std::fmt::Write as _;
use std::path::PathBuf;

use toml::{Table, Value};

/// Messages name hosts in this order.
const HOST_IDS: &[&str] = &[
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
    "qwen",
    "hermes",
    "pi",
    "cline",
    "goose",
    "vscode",
    "cursor",
    "mcp",
];

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(std::env::var("OUT_DIR")?);

    std::fs::write(out_dir.join("hosts.rs"), hosts()?)?;
    std::fs::write(out_dir.join("python_packages.rs"), python_packages()?)?;
    Ok(())
}

fn hosts() -> Result<String, Box<dyn Error>> {
    let mut hosts = String::new();
    for id in HOST_IDS {
        let mut fields = String::new();
        for (name, value) in &read_toml(&format!("rules/hosts/{id}.toml"))? {
            writeln!(fields, "{name}: {},", host_field(name, value))?;
        }
        writeln!(hosts, "Host {{ id: {id:?}, {fields} ..Host::BLANK }},")?;
    }

    let meanings = table(&read_toml("rules/keys.toml")?.into(), string, literal);
    Ok(format!(
        "pub const HOST_IDS: &[&str] = &{HOST_IDS:?};
        pub static HOSTS: &[Host] = &[{hosts}];
        /// What each header key means, for editors.
        pub static KEY_MEANINGS: Table<&str, &str> = {meanings};"
    ))
}

fn python_packages() -> Result<String, Box<dyn Error>> {
    let file = read_toml("rules/python-packages.toml")?;

    let mut packages = String::new();
    for (name, facts) in file["packages"].as_table().into_iter().flatten() {
        let own_module = format!("&[{:?}]", name.replace('-', "_"));
        let modules = facts.get("modules").map_or(own_module, literal);
        let brings = facts.get("brings").map_or("&[]".to_owned(), literal);
        writeln!(
            packages,
            "Package {{ name: {name:?}, modules: {modules}, brings: {brings} }},"
        )?;
    }

    let common_words = literal(&file["common_words"]);
    Ok(format!(
        "static PACKAGES: &[Package] = &[{packages}];
        static COMMON_WORDS: &[&str] = {common_words};"
    ))
}

fn read_toml(path: &str) -> Result<Table, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={path}");

    let text = std::fs::read_to_string(path)?;
    Ok(text.parse().map_err(|error| format!("{path}: {error}"))?)
}

/// The Rust expression for one field of `Host`.
fn host_field(name: &str, value: &Value) -> String {
    match name {
        "spec_breach" | "wrong_type" => format!("Some({})", outcome(value)),
        "max_depth" => format!("Some({})", literal(value)),
        "unit" => variant("Unit", value.as_str().unwrap_or_default()),
        "loading" | "when_named" => table(value, |key| variant("Situation", key), outcome),
        "limits" => table(value, |key| variant("Measure", key), limit),
        "keys" => table(value, string, key_type),
        "ignores" => table(value, string, literal),
        _ => literal(value),
    }
}

fn table(
    value: &Value,
    write_key: fn(&str) -> String,
    write_value: fn(&Value) -> String,
) -> String {
    let Value::Table(entries) = value else {
        return literal(value);
    };

    let mut pairs = String::new();
    for (key, value) in entries {
        pairs += &format!("({}, {}),\n", write_key(key), write_value(value));
    }
    format!("Table(&[{pairs}])")
}

fn limit(value: &Value) -> String {
    let max = literal(&value["max"]);
    let past = outcome(&value["past"]);
    format!("Limit {{ max: {max}, past: {past} }}")
}

/// A type is a name such as `"boolean"`, the list of the allowed values, or `{ one_of = […], or = "integer" }`.
fn key_type(value: &Value) -> String {
    match value {
        Value::String(name) => variant("KeyType", name),
        Value::Table(_) => {
            let other = value["or"].as_str().unwrap_or_default();
            let name = variant("KeyType", &format!("choice-or-{other}"));
            format!("{name}({})", literal(&value["one_of"]))
        }
        _ => format!("KeyType::Choice({})", literal(value)),
    }
}

fn outcome(value: &Value) -> String {
    variant("Outcome", value.as_str().unwrap_or_default())
}

/// `variant("Outcome", "last-wins")` is `Outcome::LastWins`.
fn variant(enum_name: &str, kebab_case: &str) -> String {
    let mut path = format!("{enum_name}::");
    for word in kebab_case.split('-') {
        if let Some((first, rest)) = word.split_at_checked(1) {
            path += &first.to_uppercase();
            path += rest;
        }
    }
    path
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(literal).collect();
            format!("&[{}]", items.join(", "))
        }
        other => format!(
            "compile_error!(\"a host fact cannot be a {}\")",
            other.type_str()
        ),
    }
}

fn string(text: &str) -> String {
    format!("{text:?}")
}
