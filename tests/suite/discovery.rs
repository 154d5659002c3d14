//! Which skills the paths on the command line lead to, and how those skills see one another.

use crate::support::{NONE, Sandbox, skill_md, strings_of};

/// The folders of the skills that `check` finds.
fn roots(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    strings_of(&sandbox.report(arguments)["skills"], "root")
}

#[test]
fn hidden_host_folders_are_searched_and_ignored_ones_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "build/\n");
    sandbox.write("deep/.gitignore", "*\n!kept\n!kept/**\n");
    for folder in [
        ".claude/skills/a",
        ".agents/skills/b",
        "node_modules/x/c",
        ".git/d",
        "build/e",
        "deep/out/f",
        "deep/kept/g",
    ] {
        sandbox.skill(folder);
    }

    assert_eq!(
        roots(&sandbox, ""),
        [".agents/skills/b", ".claude/skills/a", "deep/kept/g"]
    );
    assert_eq!(roots(&sandbox, "build"), ["build/e"]);
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_checked_once_and_loops_end() {
    let sandbox = Sandbox::new();
    sandbox.skill("tree/skills/a").skill("elsewhere/b");
    sandbox.link("tree/.claude/skills/a", "../../skills/a");
    sandbox.link("tree/b", "../elsewhere/b");

    sandbox.link("tree/loop", ".");
    sandbox.link("tree/skills/up", "..");
    sandbox.link("tree/self", "self");
    sandbox.link("tree/skills/a/again", ".");

    assert_eq!(roots(&sandbox, "tree"), ["tree/b", "tree/skills/a"]);
}

#[test]
fn any_file_means_its_skill_once_and_other_files_are_skipped() {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/references/a.md", "");
    sandbox.write("README.md", "");
    let paths = "demo/references/a.md demo/SKILL.md demo/references README.md demo/";

    assert_eq!(roots(&sandbox, paths), ["demo"]);
    assert_eq!(roots(&sandbox, "README.md"), NONE);
}

#[test]
fn a_skill_above_the_working_folder_keeps_its_relative_path() {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/references/a.md", "");

    let run = sandbox.run_in("demo/references", "check .. --format json");

    assert_eq!(run.json()["skills"][0]["root"], "..");
}

#[test]
fn a_folder_without_a_skill_cannot_be_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.md", "");

    let run = sandbox
        .run("check empty")
        .exits(2)
        .says("empty: no skill found");

    assert!(run.stdout.is_empty());
}

#[test]
fn a_missing_path_is_named_in_one_line() {
    let run = Sandbox::new().run("check absent").exits(2).says("absent");

    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn an_unknown_target_gets_a_list_of_the_known_ones() {
    let run = Sandbox::new().run("check --target nothing");

    run.exits(2).says("claude-code");
}

#[test]
fn inner_skills_are_checked_but_pages_named_like_one_are_not() {
    let sandbox = Sandbox::with_skill("");
    sandbox.skill("demo/inner");
    sandbox.write("demo/domains/SKILL.md", "# A page\n");
    sandbox.write("docs/skill.md", "# What a skill is\n");

    assert_eq!(roots(&sandbox, ""), ["demo", "demo/inner"]);
}

#[test]
fn names_clash_only_under_one_skills_root() {
    let sandbox = Sandbox::new();
    sandbox.skill(".agents/skills/x/demo");
    sandbox.skill(".agents/skills/y/demo");
    // An installer picks from a source tree, so its groups may share a name.
    sandbox.skill("two/skills/x/demo");
    sandbox.skill("two/skills/y/demo");

    assert_eq!(
        sandbox.findings("--select duplicate-name"),
        [
            "warning duplicate-name .agents/skills/x/demo/SKILL.md:2",
            "warning duplicate-name .agents/skills/y/demo/SKILL.md:2"
        ]
    );
}

#[test]
fn dependencies_are_found_among_siblings_that_are_not_checked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a/SKILL.md",
        skill_md("a", "dependencies:\n  - b\n  - c\n  - gone\n", ""),
    );
    sandbox.write("b/SKILL.md", skill_md("b", "dependencies: [d]\n", ""));
    sandbox.write("d/SKILL.md", skill_md("d", "dependencies: [a]\n", ""));
    sandbox.write("folder-of-c/SKILL.md", skill_md("c", "", ""));

    assert_eq!(
        sandbox.findings("--target webskill a"),
        [
            "error dependency-cycle a/SKILL.md:5",
            "error missing-dependency a/SKILL.md:7"
        ]
    );
    assert_eq!(
        sandbox.findings("--target webskill b"),
        ["error dependency-cycle b/SKILL.md:4"]
    );
}

#[test]
fn the_order_never_varies() {
    let sandbox = Sandbox::new();
    for number in 0..60 {
        let path = format!("group{}/s{number}/SKILL.md", number % 7);
        sandbox.write(&path, skill_md("wrong", "", "[a](gone.md)\n"));
    }

    let first = sandbox.run("check --format concise").exits(1).stdout;

    let paths: Vec<&str> = first
        .lines()
        .map(|line| line.split(':').next().unwrap())
        .collect();
    assert!(paths.len() >= 120);
    assert!(paths.is_sorted());
    for _ in 0..3 {
        assert_eq!(sandbox.run("check --format concise").stdout, first);
    }
}
