//! The source keeps to the design in `docs/architecture.md`.

use std::fs;

use crate::support::{read_repository, repository};

/// The folders that may say which rule a finding belongs to.
const REPORTING_FOLDERS: [&str; 3] = ["src/checks/", "src/authoring/convert/", "src/findings/"];

#[test]
fn each_layer_uses_only_those_declared_before_it() {
    let layers = layers();
    assert!(layers.len() > 10, "{layers:?}");

    let mut breaches = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let later_layers = &layers[index + 1..];
        for file in rust_files(&format!("src/{layer}")) {
            for used in crate_modules_in(&code_of(&file)) {
                if later_layers.contains(&used) {
                    breaches.push(format!("{file} uses crate::{used}"));
                }
            }
        }
    }

    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn only_checks_report_rules() {
    let mut reporters = rust_files("src");
    reporters.retain(|file| reports_a_rule(&code_of(file)));
    assert!(
        !reporters.is_empty(),
        "findings are made in another way now"
    );

    let mut breaches = reporters;
    breaches.retain(|file| {
        !REPORTING_FOLDERS
            .iter()
            .any(|folder| file.starts_with(folder))
    });

    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn modules_are_found_in_paths_and_in_groups() {
    let code = "use crate::{checks, engine::{fix, Report}, tree};\nlet a = crate::base::f(b, c);";

    assert_eq!(crate_modules_in(code), ["checks", "engine", "tree", "base"]);
}

#[test]
fn a_reported_rule_is_found_across_lines() {
    assert!(reports_a_rule("Finding::new(\n    Rule::DeadAnchor,"));
    assert!(reports_a_rule("site.finding(Rule::DynamicValue, message)"));
    assert!(!reports_a_rule("Finding::new(rule, path, span, message)"));
}

/// The modules that `src/lib.rs` declares, in its order.
fn layers() -> Vec<String> {
    let mut layers = Vec::new();
    for line in code_of("src/lib.rs").lines() {
        if let Some((_visibility, name)) = line.split_once("mod ") {
            layers.push(first_word(name));
        }
    }
    layers
}

/// The paths of all Rust files in a folder of the repository, at any depth.
fn rust_files(folder: &str) -> Vec<String> {
    let entries =
        fs::read_dir(repository(folder)).unwrap_or_else(|error| panic!("{folder}: {error}"));

    let mut files = Vec::new();
    for entry in entries {
        let name = entry.unwrap().file_name();
        let path = format!("{folder}/{}", name.display());
        if repository(&path).is_dir() {
            files.extend(rust_files(&path));
        } else if path.ends_with(".rs") {
            files.push(path);
        }
    }

    files.sort();
    files
}

/// A file without its comment lines, which may mention anything.
fn code_of(file: &str) -> String {
    let text = read_repository(file);
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The top-level module of each path that starts with `crate::`.
fn crate_modules_in(code: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(group) => modules.extend(modules_in_group(group)),
            None => modules.push(first_word(path)),
        }
    }
    modules
}

/// `a` and `b` for `a, b::{c, d}}`, which is the text after the opening brace of a `use` group.
fn modules_in_group(group: &str) -> Vec<String> {
    let mut modules = vec![first_word(group)];
    let mut depth = 0;

    for (at, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => modules.push(first_word(&group[at + 1..])),
            _ => {}
        }
    }
    modules
}

fn first_word(text: &str) -> String {
    let characters = text.trim_start().chars();
    characters
        .take_while(|&character| character.is_alphanumeric() || character == '_')
        .collect()
}

fn reports_a_rule(code: &str) -> bool {
    let unspaced: String = code.split_whitespace().collect();
    unspaced.contains("Finding::new(Rule::") || unspaced.contains(".finding(Rule::")
}
