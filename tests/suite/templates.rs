//! `new`, which starts a skill from a template.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Sandbox, read_repository};

fn count_tools(sandbox: &Sandbox, skill: &str) -> usize {
    let listing = sandbox.run(&format!("schema {skill}")).json();
    listing["tools"].as_array().unwrap().len()
}

#[test]
fn each_template_passes_as_written() {
    let sandbox = Sandbox::new();

    sandbox
        .run("new skills/123 --template instructions")
        .exits(0);
    sandbox
        .run("new skills/typed --template typescript")
        .exits(0);
    sandbox
        .run("new skills/plain --template javascript")
        .exits(0);

    assert_eq!(count_tools(&sandbox, "skills/123"), 0);
    assert_eq!(count_tools(&sandbox, "skills/typed"), 1);
    assert_eq!(count_tools(&sandbox, "skills/plain"), 1);
    assert_eq!(sandbox.report("--strict")["issues"], json!([]));
    sandbox
        .run("pack --out dist --target spec,claude-upload")
        .exits(0);
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("skills/typed/SKILL.md", "mine");

    let run = sandbox.run("new skills/typed");

    run.exits(2).says("already exists");
    assert_eq!(sandbox.read("skills/typed/SKILL.md"), "mine");
}

#[test]
fn an_invalid_name_is_refused() {
    Sandbox::new()
        .run("new My_Skill")
        .exits(2)
        .says("letters a to z");
}

// The tests below compare the types in a new skill with the source of the browser package.

const WORKER_SIDE: &str = "web/src/sandbox/guest/tool.ts";
const PAGE_SIDE: &str = "web/src/sandbox/context.ts";

fn types_of_new_skill() -> String {
    let sandbox = Sandbox::new();
    sandbox.run("new demo --template typescript").exits(0);
    sandbox.read("demo/scripts/webskill.d.ts")
}

/// The text from the first `start` to the next `end`, without either.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap();
    let (inner, _) = rest.split_once(end).unwrap();
    inner
}

/// The names that directly follow `prefix` at the start of a line.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for line in code.lines().filter_map(|line| line.strip_prefix(prefix)) {
        let member = line
            .trim_start_matches("readonly ")
            .trim_start_matches("...(call.hasFetchData && { ");
        let name: String = member
            .chars()
            .take_while(char::is_ascii_alphanumeric)
            .collect();
        if !name.is_empty() {
            names.insert(name);
        }
    }
    names
}

fn interface_members(code: &str, name: &str) -> BTreeSet<String> {
    let body = between(code, &format!("interface {name} {{"), "\n}");
    names_after("  ", body)
}

#[test]
fn the_context_type_has_what_the_worker_gives_a_script() {
    let worker = read_repository(WORKER_SIDE);
    let given = names_after("    ", between(&worker, "const context = ", "\n  });"));

    assert_eq!(interface_members(&types_of_new_skill(), "Context"), given);
}

#[test]
fn the_context_type_has_each_call_that_the_page_answers() {
    let page = read_repository(PAGE_SIDE);
    let answered = names_after("      case '", between(&page, "async answer(", "default:"));
    let declared = interface_members(&types_of_new_skill(), "Context");

    assert!(answered.len() > 5, "{answered:?}");
    assert!(answered.is_subset(&declared), "{answered:?}");
}

#[test]
fn the_type_of_write_artifact_has_each_option_that_the_page_reads() {
    let page = read_repository(PAGE_SIDE);
    let options = between(&page, "given: unknown, {", "}");
    let types = types_of_new_skill();
    let signature = between(&types, "writeArtifact(", "): Promise");

    for option in options.split(',').map(str::trim) {
        assert!(signature.contains(&format!("{option}?:")), "{option}");
    }
}

#[test]
fn the_artifact_type_has_all_members_but_the_data() {
    let mut expected = interface_members(&read_repository("web/src/types.ts"), "Artifact");
    expected.remove("data");

    assert_eq!(
        interface_members(&types_of_new_skill(), "Artifact"),
        expected
    );
}
