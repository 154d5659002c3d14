//! The examples in the rule pages and in the tutorial are run as they stand.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use skill_lint::testing::{HOSTS, KEY_MEANINGS, Rule};

use crate::support::{Run, Sandbox, read_repository, repository};

/// A fenced block of a page, such as one that opens with `md demo/SKILL.md` or `sh run`.
struct Block {
    /// The nearest heading above it.
    heading: String,
    language: String,
    /// What follows the language on the opening line.
    label: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut heading = String::new();
    let mut info = String::new();
    let mut text = String::new();

    for event in Parser::new(page) {
        match event {
            Event::Text(more) => text += &more,
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::End(TagEnd::Heading(_)) => heading = text.clone(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(opening))) => {
                info = opening.to_string();
                text.clear();
            }
            Event::End(TagEnd::CodeBlock) => {
                let (language, label) = info.split_once(' ').unwrap_or((&info, ""));
                blocks.push(Block {
                    heading: heading.clone(),
                    language: language.to_owned(),
                    label: label.to_owned(),
                    text: text.clone(),
                });
            }
            _ => {}
        }
    }
    blocks
}

/// Runs the example under a heading of a rule's page.
///
/// A block `<language> <path>` is a file, `sh setup` prepares the folder, and `sh run` is the command.
#[cfg(unix)]
fn run_example(rule: Rule, heading: &str) -> Run {
    let mut example = blocks(rule.page());
    example.retain(|block| block.heading == heading);
    assert!(!example.is_empty(), "{rule} has no example under {heading}");

    let sandbox = Sandbox::new();
    if !example.iter().any(is_main_file) {
        sandbox.skill("demo");
    }

    let mut setup = "";
    let mut command = "skill-lint check .";
    for block in &example {
        match (block.language.as_str(), block.label.as_str()) {
            ("sh", "setup") => setup = &block.text,
            ("sh", "run") => command = block.text.trim(),
            (_, path) => {
                sandbox.write(path, &block.text);
            }
        }
    }
    sandbox.shell(setup).exits(0);

    if command.contains(" check") {
        sandbox.shell(&format!("{command} --format concise"))
    } else {
        sandbox.shell(command)
    }
}

fn is_main_file(block: &Block) -> bool {
    let path = block.label.to_lowercase();
    path.ends_with("skill.md") || path.ends_with("meta.ts")
}

fn reports(run: &Run, rule: Rule) -> bool {
    run.output().contains(&format!("[{rule}]"))
}

#[test]
fn each_rule_page_has_a_title_a_summary_and_a_source() {
    for &rule in Rule::ALL {
        assert!(rule.page().starts_with(&format!("# {rule}\n\n")), "{rule}");
        assert!(!rule.summary().is_empty(), "{rule}");
        assert!(rule.page().contains("\n## Source\n"), "{rule}");
    }
}

#[cfg(unix)]
#[test]
fn each_failing_example_breaks_its_rule() {
    for &rule in Rule::ALL {
        let run = run_example(rule, "Fails");

        assert!(reports(&run, rule), "{rule}: {run:?}");
    }
}

#[cfg(unix)]
#[test]
fn each_passing_example_passes() {
    for &rule in Rule::ALL {
        let run = run_example(rule, "Passes");

        assert_eq!(run.code, 0, "{rule}: {run:?}");
        assert!(!reports(&run, rule), "{rule}: {run:?}");
    }
}

#[test]
fn each_page_belongs_to_a_rule() {
    let entries = std::fs::read_dir(repository("rules")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension() == Some("md".as_ref()));

    assert_eq!(pages.count(), Rule::ALL.len());
}

#[test]
fn explain_shows_a_page_or_the_list() {
    let sandbox = Sandbox::new();

    let page = sandbox.run("explain dead-anchor").stdout;
    let list = sandbox.run("explain").stdout;

    assert_eq!(page, read_repository("rules/dead-anchor.md"));
    assert_eq!(list.lines().count(), Rule::ALL.len());
}

#[test]
fn explain_suggests_the_rule_that_was_meant() {
    let run = Sandbox::new().run("explain dead-ancor");

    run.exits(2).says("dead-anchor");
}

#[test]
fn each_host_has_a_source_and_each_key_a_meaning() {
    for host in HOSTS {
        assert!(!host.source.is_empty(), "{}", host.id);
        assert!(!host.version.is_empty(), "{}", host.id);
        for key in host.keys.keys() {
            assert!(KEY_MEANINGS.has(key), "{}: {key}", host.id);
        }
    }
}

/// Each `sh` block is run, and the lines of a `text` block after it must be among its output.
#[cfg(unix)]
#[test]
fn the_tutorial_runs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".home/.gitconfig",
        "[user]\nname = a\nemail = a@example.com\n",
    );
    let mut last_output = String::new();
    let mut commands = 0;

    for block in blocks(&read_repository("docs/tutorial.md")) {
        match (block.language.as_str(), block.label.as_str()) {
            ("sh", "") => {
                last_output = sandbox.shell(&block.text).exits(0).output();
                commands += 1;
            }
            ("text", _) => {
                for line in block.text.lines() {
                    assert!(last_output.contains(line), "{line} is not in {last_output}");
                }
            }
            ("ts" | "md" | "json", path) if !path.is_empty() => {
                sandbox.write(path, &block.text);
            }
            _ => {}
        }
    }

    assert!(commands >= 9);
}

#[test]
fn the_readme_shows_real_output() {
    let mut examples = blocks(&read_repository("README.md"));
    examples.retain(|block| block.language == "console");
    assert!(!examples.is_empty());

    let sandbox = Sandbox::new();
    for folder in ["fixtures/example", "fixtures/faulty"] {
        sandbox.copy_in(&repository(folder), folder);
    }
    for example in examples {
        let (command, shown) = example.text.split_once('\n').unwrap();
        let output = sandbox
            .run(command.trim_start_matches("$ skill-lint"))
            .output();

        for line in shown.lines().filter(|line| *line != "...") {
            assert!(output.contains(line), "{line} is not in {output}");
        }
    }
}
