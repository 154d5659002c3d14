use crate::support::{Sandbox, skill_md};

fn roots(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.report(arguments)["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(|skill| skill["root"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn hidden_host_folders_are_searched_and_ignored_ones_are_not() {
    let sandbox = Sandbox::new();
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
    sandbox
        .write(".gitignore", "build/\n")
        .write("deep/.gitignore", "*\n!kept\n!kept/**\n");
    assert_eq!(
        roots(&sandbox, ""),
        [".agents/skills/b", ".claude/skills/a", "deep/kept/g"]
    );
    assert_eq!(roots(&sandbox, "build"), ["build/e"]);
}

#[test]
fn a_linked_skill_is_checked_once_and_loops_end() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("tree/skills/a")
        .skill("elsewhere/b")
        .link("tree/.claude/skills/a", "../../skills/a")
        .link("tree/b", "../elsewhere/b");
    sandbox
        .link("tree/loop", ".")
        .link("tree/skills/up", "..")
        .link("tree/self", "self")
        .link("tree/skills/a/again", ".");
    assert_eq!(roots(&sandbox, "tree"), ["tree/b", "tree/skills/a"]);
}

#[test]
fn any_file_means_its_skill_once_and_other_files_are_skipped() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .write("demo/references/a.md", "")
        .write("README.md", "");
    assert_eq!(
        roots(
            &sandbox,
            "demo/references/a.md demo/SKILL.md demo/references README.md demo/"
        ),
        ["demo"]
    );
    assert_eq!(roots(&sandbox, "README.md"), [""; 0]);
    assert_eq!(
        sandbox
            .run_in("demo/references", "check .. --format json")
            .json()["skills"][0]["root"],
        ".."
    );
}

#[test]
fn a_path_without_a_skill_cannot_be_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.md", "");
    assert!(
        sandbox
            .run("check empty")
            .exits(2)
            .says("empty: no skill found")
            .stdout
            .is_empty()
    );
    assert_eq!(
        sandbox
            .run("check absent")
            .exits(2)
            .says("absent")
            .stderr
            .lines()
            .count(),
        1
    );
    sandbox
        .run("check --target nothing")
        .exits(2)
        .says("claude-code");
}

#[test]
fn inner_skills_are_checked_but_pages_named_like_one_are_not() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .skill("demo/inner")
        .write("demo/domains/SKILL.md", "# A page\n")
        .write("docs/skill.md", "# What a skill is\n");
    assert_eq!(roots(&sandbox, ""), ["demo", "demo/inner"]);
}

#[test]
fn names_clash_only_under_one_skills_root() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("one/skills/x/demo")
        .skill("one/skills/y/demo")
        .skill("two/skills/demo");
    assert_eq!(
        sandbox.findings(""),
        [
            "warning duplicate-name one/skills/x/demo/SKILL.md:2",
            "warning duplicate-name one/skills/y/demo/SKILL.md:2"
        ]
    );
}

#[test]
fn dependencies_are_found_among_siblings_that_are_not_checked() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "a/SKILL.md",
            skill_md("a", "dependencies:\n  - b\n  - c\n  - gone\n", ""),
        )
        .write("b/SKILL.md", skill_md("b", "dependencies: [d]\n", ""));
    sandbox
        .write("d/SKILL.md", skill_md("d", "dependencies: [a]\n", ""))
        .write("folder-of-c/SKILL.md", skill_md("c", "", ""));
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
        sandbox.write(
            &format!("group{}/s{number}/SKILL.md", number % 7),
            skill_md("wrong", "", "[a](gone.md)\n"),
        );
    }
    let first = sandbox.run("check --format concise").exits(1).stdout;
    let paths: Vec<&str> = first
        .lines()
        .map(|line| line.split(':').next().unwrap())
        .collect();
    assert!(paths.len() >= 120 && paths.is_sorted());
    assert!((0..3).all(|_| sandbox.run("check --format concise").stdout == first));
}
