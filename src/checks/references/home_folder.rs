//! Paths in one person's home folder.

use memchr::memmem;

use super::{one_for_each, weighed};
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::shell;
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Claim, Evidence, Sign};

const HOME_FOLDERS: [&str; 3] = ["/Users/", "/home/", "\\Users\\"];

/// Stand-ins, routes of an app, and the accounts of containers and services, which are the same for everyone.
#[rustfmt::skip]
const NOBODY_IN_PARTICULAR: &[&str] = &[
    "me", "you", "foo", "bar", "x", "xx", "xxx", "test", "demo", "dev", "developer", "admin", "administrator", "alice",
    "bob", "john", "jane", "johndoe", "janedoe", "someone", "somebody", "example", "shared", "public", "default",
    "all", "guest", "victim", "attacker", "kali", "app", "node", "vscode", "runner", "ubuntu", "debian", "pi", "git",
    "claude", "agent", "sandbox", "site", "data", "work", "workspace", "jovyan", "linuxbrew", "vagrant", "coder",
    "jenkins", "circleci", "deploy", "docker", "oracle", "postgres", "opc", "hadoop", "www", "nonroot", "oai", "astro",
    "dataset", "datasets", "models", "weights", "feed", "index", "settings", "profile", "dashboard",
];

const OTHER_CODE: Sign = Sign {
    weight: -2,
    reason: "its block may show output or sample data",
};

const IN_EXAMPLE: Sign = Sign {
    weight: -2,
    reason: "its section is an example",
};
const IN_NOTES: Sign = Sign {
    weight: -2,
    reason: "a further page may only record how things were on one machine",
};

pub fn home_folder(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let finders = HOME_FOLDERS.map(memmem::Finder::new);

    for page in &skill.pages {
        let mut by_home = Vec::new();

        for finder in &finders {
            for offset in finder.find_iter(page.text.as_bytes()) {
                let users = Span::at(offset, finder.needle().len());
                if let Some(home) = personal_folder(page.text, users) {
                    by_home.push((home, report(skill, page, home)));
                }
            }
        }
        findings.extend(one_for_each(by_home));
    }
}

/// The `/Users/ann` of a path, given the span of its `/Users/`.
fn personal_folder(text: &str, users: Span) -> Option<&str> {
    let is_in_name = |next: char| next.is_ascii_alphanumeric() || matches!(next, '.' | '_' | '-');

    // The same words are common in an address, and in the middle of a project's path.
    let before = &text[..users.start];
    let is_in_longer_path =
        before.ends_with(|last: char| is_in_name(last) || "}>)~*@]#".contains(last));
    if is_in_longer_path && !before.ends_with("/mnt/c") {
        return None;
    }

    let word_before = before.trim_end_matches(' ').rsplit([' ', '\n', '`']).next();
    if matches!(
        word_before,
        Some("GET" | "POST" | "PUT" | "PATCH" | "DELETE")
    ) {
        return None;
    }

    let after = text[users.end..].trim_start_matches('\\');
    let rest = after.trim_start_matches(is_in_name);
    let written = &after[..after.len() - rest.len()];
    let name = written.to_lowercase();

    // Servers keep software and data under `/home` too, as in `/home/Ascend` and `/home/data1`.
    let is_product = text[users.range()] == *"/home/" && written.starts_with(char::is_uppercase);
    let is_stand_in = NOBODY_IN_PARTICULAR
        .contains(&name.trim_end_matches(|last: char| last.is_ascii_digit()))
        || ["user", "name", "your", "my", "conda"]
            .iter()
            .any(|word| name.contains(word))
        || !name.starts_with(|first: char| first.is_ascii_alphabetic());
    if is_product || is_stand_in || !rest.starts_with(['/', '\\']) {
        return None;
    }
    Some(&text[users.start..text.len() - rest.len()])
}

fn report(skill: &Skill<'_>, page: &Page<'_>, home: &str) -> Finding {
    let span = Span::of_slice(page.text, home);

    let mut evidence = Evidence::CERTAIN;
    let block = page.markdown.block_at(span.start);
    if block.is_some_and(|block| !shell::is_shell(&block.language)) {
        evidence.add(OTHER_CODE);
    }
    if page
        .markdown
        .heading_above(span.start)
        .to_lowercase()
        .contains("example")
    {
        evidence.add(IN_EXAMPLE);
    }
    if page.depth > 0 {
        evidence.add(IN_NOTES);
    }

    let scales = skill.scales(page);
    scales.weigh_command(span, &mut evidence);
    scales.weigh_place(span, &[Claim::Example], &mut evidence);

    let message = format!("{} is one person's home folder.", quoted(home));
    let finding = Finding::new(Rule::AuthorPath, page.path, span, message)
        .help("Write the path from the skill's folder, the project or `~`.");
    weighed(finding, evidence)
}
