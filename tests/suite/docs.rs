//! The examples in the rule pages and in the tutorial are run as they stand.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use skill_lint::findings::rules::Rule;
use skill_lint::hosts::{HOSTS, KEY_MEANINGS};

use crate::support::{Sandbox, repository};

/// Each fenced block as its second-level heading, its info string and its text.
fn blocks(page: &str) -> Vec<(String, String, String)> {
    let (mut blocks, mut heading, mut text, mut info) =
        (Vec::new(), String::new(), String::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(own))) => {
                (info, text) = (own.to_string(), String::new())
            }
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(more) => text += &more,
            Event::End(TagEnd::Heading(_)) => heading = text.clone(),
            Event::End(TagEnd::CodeBlock) => {
                blocks.push((heading.clone(), info.clone(), text.clone()))
            }
            _ => {}
        }
    }
    blocks
}

/// A block `<language> <path>` is a file, `sh setup` prepares the folder, and `sh run` is the command.
fn run_example(rule: Rule, section: &str) -> (i32, bool) {
    let own: Vec<(String, String, String)> = blocks(rule.page())
        .into_iter()
        .filter(|(heading, ..)| heading == section)
        .collect();
    assert!(!own.is_empty(), "{rule} has no example under {section}");
    let sandbox = Sandbox::new();
    if !own.iter().any(|(_, info, _)| {
        ["skill.md", "meta.ts"]
            .iter()
            .any(|main| info.to_lowercase().ends_with(main))
    }) {
        sandbox.skill("demo");
    }
    let script = |wanted: &str| {
        own.iter()
            .find(|(_, info, _)| info == wanted)
            .map(|(.., text)| text.trim())
    };
    for (_, info, text) in own
        .iter()
        .filter(|(_, info, _)| info != "sh setup" && info != "sh run")
    {
        sandbox.write(info.split_once(' ').unwrap().1, text);
    }
    sandbox.shell(script("sh setup").unwrap_or(":")).exits(0);
    let command = script("sh run").unwrap_or("skill-lint check .");
    let run = sandbox.shell(&if command.contains(" check") {
        format!("{command} --format concise")
    } else {
        command.to_owned()
    });
    (
        run.code,
        (run.stdout + &run.stderr).contains(&format!("[{rule}]")),
    )
}

#[test]
fn each_rule_page_has_a_source_and_examples_that_hold() {
    for &rule in Rule::ALL {
        assert!(
            rule.page().starts_with(&format!("# {rule}\n\n"))
                && rule.page().contains("\n## Source\n")
                && !rule.summary().is_empty(),
            "{rule}"
        );
        assert!(
            run_example(rule, "Fails").1,
            "the failing example of {rule}"
        );
        assert_eq!(
            run_example(rule, "Passes"),
            (0, false),
            "the passing example of {rule}"
        );
    }
    let pages = std::fs::read_dir(repository("rules"))
        .unwrap()
        .filter(|entry| {
            entry
                .as_ref()
                .unwrap()
                .path()
                .extension()
                .is_some_and(|extension| extension == "md")
        });
    assert_eq!(pages.count(), Rule::ALL.len());
}

#[test]
fn explain_shows_a_page_or_the_list() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("explain dead-anchor").stdout,
        Rule::DeadAnchor.page()
    );
    assert_eq!(
        sandbox.run("explain").stdout.lines().count(),
        Rule::ALL.len()
    );
    sandbox
        .run("explain dead-ancor")
        .exits(2)
        .says("dead-anchor");
}

#[test]
fn each_host_has_a_source_and_each_key_a_meaning() {
    for host in HOSTS {
        assert!(
            !host.source.is_empty() && !host.version.is_empty(),
            "{}",
            host.id
        );
        assert!(
            host.keys.keys().all(|key| KEY_MEANINGS.has(key)),
            "{}",
            host.id
        );
    }
}

/// Each `sh` block is run, and the lines of a `text` block after it must be among its output.
#[test]
fn the_tutorial_runs() {
    let (sandbox, mut output, mut commands) = (Sandbox::new(), String::new(), 0);
    for (_, info, text) in blocks(&std::fs::read_to_string(repository("docs/tutorial.md")).unwrap())
    {
        match info.split_once(' ').unwrap_or((&info, "")) {
            ("sh", "") => {
                let run = sandbox.shell(&text).exits(0);
                (output, commands) = (run.stdout + &run.stderr, commands + 1);
            }
            ("text", _) => assert!(
                text.lines().all(|line| output.contains(line)),
                "{text} is not in {output}"
            ),
            ("ts", path) if !path.is_empty() => _ = sandbox.write(path, &text),
            _ => {}
        }
    }
    assert!(commands >= 4);
}
