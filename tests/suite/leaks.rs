//! What the author keeps private stays out of bundles and reports.

use crate::support::{Run, Sandbox, skill_md, token, utf16};

/// The author's files in the bundle of `skill`.
fn packed(sandbox: &Sandbox, skill: &str) -> Vec<String> {
    packed_by(sandbox.run(&format!("pack {skill} --list")))
}

fn packed_by(run: Run) -> Vec<String> {
    let listing = run.exits(0).stdout;
    let included = listing
        .lines()
        .filter_map(|line| line.strip_prefix("  in   ")?.rsplit_once(" ("));
    included
        .map(|(path, _)| path.to_owned())
        .filter(|path| !path.starts_with(".skill-bundle/"))
        .collect()
}

fn with_private_file(skill: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .skill(skill)
        .write(&format!("{skill}/private.json"), "{}");
    sandbox
}

#[cfg(unix)]
#[test]
fn a_linked_skill_keeps_the_ignore_files_of_both_its_places() {
    let sandbox = with_private_file("repo/skills/demo");
    sandbox
        .write("repo/skills/demo/a.log", "")
        .write("repo/.git/HEAD", "")
        .write("repo/.gitignore", "private.json");
    sandbox
        .write("home/.gitignore", "*.log")
        .link("home/skills/demo", "../../repo/skills/demo");
    sandbox.link("all", "repo/skills");

    assert_eq!(packed(&sandbox, "home/skills/demo"), ["SKILL.md"]);
    assert_eq!(packed(&sandbox, "all/demo"), ["SKILL.md", "a.log"]);
}

#[test]
fn ignore_files_count_without_a_repository() {
    for name in [".gitignore", ".skillignore"] {
        let sandbox = with_private_file("tree/skills/demo");
        sandbox.write(&format!("tree/{name}"), "private.json");

        assert_eq!(packed(&sandbox, "tree"), ["SKILL.md"], "{name}");
        assert_eq!(
            packed_by(sandbox.run_in("tree/skills/demo", "pack --list")),
            ["SKILL.md"],
            "{name}"
        );
    }
}

#[test]
fn only_a_skillignore_reaches_into_a_repository_below_it() {
    let sandbox = with_private_file("demo");
    sandbox.write("demo/.git/HEAD", "").write("demo/a.log", "");
    sandbox
        .write(".gitignore", "*.log")
        .write(".skillignore", "private.json");

    assert_eq!(packed(&sandbox, "demo"), ["SKILL.md", "a.log"]);
}

#[cfg(unix)]
#[test]
fn a_bundle_holds_what_git_would_add() {
    let setups = [
        r"printf '*\n!*/\n!*.md\n' > .gitignore",
        r"printf 'skills/demo/*\n!skills/demo/*.md\n' > .gitignore",
        r"printf '*\n!*/\n' > .gitignore; echo '!*.md' > skills/demo/.gitignore",
        r"echo 'skills/demo/*/' > .gitignore",
        r"mkdir -p .git/info; echo private.json > .git/info/exclude",
        r"mkdir -p $HOME/.config/git; echo private.json > $HOME/.config/git/ignore",
        r"echo private.json > $HOME/list; git config --global core.excludesFile '~/list'",
        r"git config core.ignoreCase true; printf 'PRIVATE.json\nskills/*/Data/\n' > .gitignore",
        r"echo private.json > .gitignore; mkdir -p .git/info; echo '!private.json' > .git/info/exclude",
    ];
    for setup in setups {
        let sandbox = with_private_file("repo/skills/demo");
        sandbox
            .write("repo/skills/demo/data/a.csv", "")
            .write("repo/skills/demo/data/b.md", "");
        sandbox
            .shell(&format!("mkdir -p $HOME; cd repo; git init -q; {setup}"))
            .exits(0);

        let added = sandbox
            .shell("cd repo/skills/demo; git ls-files --others --exclude-standard")
            .exits(0)
            .stdout;
        let added: Vec<&str> = added.lines().filter(|path| *path != ".gitignore").collect();
        assert!(added.len() < 4, "{setup} hides nothing");
        assert_eq!(packed(&sandbox, "repo/skills/demo"), added, "{setup}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_worktree_has_the_exclude_file_of_its_repository() {
    let sandbox = with_private_file("demo");
    let script = "git init -q main; cd main; git -c user.name=a -c user.email=a commit -q --allow-empty -m a
        git worktree add -q ../linked; mkdir -p .git/info; echo private.json > .git/info/exclude; mv ../demo ../linked";
    sandbox.shell(script).exits(0);

    assert_eq!(packed(&sandbox, "linked/demo"), ["SKILL.md"]);
}

#[test]
fn a_line_that_hides_the_whole_skill_does_not_empty_it() {
    for line in ["*", "*/", "skills/**", "skills/demo/*", "skills/"] {
        let sandbox = with_private_file("skills/demo");
        sandbox
            .write("skills/demo/data/a.csv", "")
            .write(".gitignore", format!("private.json\n{line}\n"));

        assert_eq!(
            packed(&sandbox, "skills/demo"),
            ["SKILL.md", "data/a.csv"],
            "{line}"
        );
    }
}

#[test]
fn an_ignore_file_that_is_not_plain_utf8_stops_the_pack() {
    let wide = utf16("private.json\r\n");
    let contents: [(&[u8], &str); 3] = [
        (&wide, "UTF-16"),
        (b"a\ncl\xe9.json\n", "not UTF-8 in line 2"),
        (b"a\rprivate.json\r", "carriage return"),
    ];

    for path in [
        "demo/.skillignore",
        "demo/data/.gitignore",
        ".gitignore",
        ".git/info/exclude",
    ] {
        for (content, cause) in contents {
            let sandbox = with_private_file("demo");
            sandbox.write(".git/HEAD", "").write(path, content);

            sandbox
                .run("pack demo --out out.zip --ignore unreadable-file")
                .exits(1)
                .says(cause);
            assert!(!sandbox.has("out.zip"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_linked_ignore_file_is_followed_or_stops_the_pack() {
    let sandbox = with_private_file("demo");
    sandbox
        .write("demo/list", "private.json\nlist\n")
        .link("demo/.skillignore", "list");
    assert_eq!(packed(&sandbox, "demo"), ["SKILL.md"]);

    sandbox
        .write("shared", "private.json")
        .link("demo/.gitignore", "../shared");
    sandbox
        .run("pack demo --out out.zip")
        .exits(1)
        .says("symlink");
}

#[test]
fn well_known_secret_files_stay_out_even_when_asked_for() {
    let mut random = fastrand::Rng::with_seed(1);
    let material: String = std::iter::repeat_with(|| random.alphanumeric())
        .take(256)
        .collect();
    let label = ["PGP PRIVATE", "KEY BLOCK"].join(" ");

    let sandbox = Sandbox::with_skill("");
    sandbox.write("demo/.skillignore", "!*\n.skillignore");
    sandbox.write(
        "demo/armoured.asc",
        format!("-----BEGIN {label}-----\n\n{material}\n-----END {label}-----\n"),
    );
    sandbox.write("demo/exported.gpg", b"\x94\x58\x04\x65\x10\x20\x30\x16\x09");
    for path in [
        ".aws/credentials",
        ".env copy",
        ".dev.vars",
        ".claude/settings.local.json",
        ".ssh/deploy",
    ] {
        sandbox.write(&format!("demo/{path}"), "PASSWORD=made-up");
    }

    assert_eq!(packed(&sandbox, "demo"), ["SKILL.md"]);
}

#[test]
fn a_token_in_a_binary_file_stops_the_pack() {
    let row = format!("\x04\x17\x5d\x13alice{}bob", token());
    let database = [
        b"SQLite format 3\0".as_slice(),
        &vec![0; 2 << 20],
        row.as_bytes(),
    ]
    .concat();
    let pickle = [b"\x80\x04\x8c\x28".as_slice(), token().as_bytes(), b"\x94."].concat();

    for (name, content) in [
        ("state.sqlite", &database),
        ("state.db", &database),
        ("cache.bin", &pickle),
    ] {
        let sandbox = Sandbox::with_skill("");
        sandbox.write(&format!("demo/{name}"), content);

        sandbox
            .run("pack demo --out out.zip")
            .exits(1)
            .says("a GitHub token");
        if name.starts_with("state") {
            assert_eq!(
                sandbox.findings("demo"),
                [format!("error leaked-credential demo/{name}")]
            );
        }
    }
}

#[test]
fn no_output_shows_a_value_from_a_credentials_line() {
    let line = format!("{} hunter2-made-up", token());
    let sandbox = Sandbox::new();
    let header = format!("notes: {line} # cut\nusage: a: b\n");
    sandbox.write(
        "demo/SKILL.md",
        skill_md("demo", &header, &format!("[a](gone.md) {line}\n")),
    );
    sandbox.write(
        "demo/keys.csv",
        format!("id,secret\r\n{}\r\n", line.replace(' ', ",")),
    );

    for options in [
        "",
        "--show-info",
        "--diff",
        "--format json",
        "--format sarif",
        "--format markdown",
    ] {
        let run = sandbox.run(&format!("check demo {options}")).exits(1);
        assert!(
            !format!("{run:?}").contains("hunter2"),
            "{options}: {run:?}"
        );
    }
}

#[test]
fn the_advice_for_a_needed_secret_is_one_that_works() {
    let sandbox = Sandbox::with_skill("[Settings](.env)\n");
    sandbox
        .write("demo/.env", "")
        .write("demo/.gitignore", ".env");

    let run = sandbox
        .run("pack demo --out out.zip")
        .exits(1)
        .says(".env.example");
    assert!(!run.stderr.contains("`!`"));
}

#[test]
fn an_ignored_skill_among_others_is_packed_only_by_name() {
    let ignores = [
        (".gitignore", "skills/private/"),
        (".gitignore", "skills/*\n!skills/public"),
        (".gitignore", "skills/private/*"),
        (".git/info/exclude", "private"),
        ("skills/.skillignore", "private/"),
    ];
    for (file, lines) in ignores {
        let sandbox = Sandbox::new();
        sandbox
            .skill("skills/public")
            .skill("skills/private")
            .write(".git/HEAD", "")
            .write(file, lines);

        sandbox
            .run("pack skills --out all")
            .exits(0)
            .says("skills/private is left out");
        assert!(
            sandbox.has("all/public.zip") && !sandbox.has("all/private.zip"),
            "{lines}"
        );

        sandbox
            .run("pack skills skills/private --out named")
            .exits(0);
        assert!(sandbox.has("named/private.zip"), "{lines}");
    }
}

#[test]
fn a_tree_that_git_ignores_whole_is_packed_when_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("local/a")
        .skill("local/b")
        .write(".gitignore", "local/");

    sandbox.run("pack local --out out").exits(0);

    assert!(sandbox.has("out/a.zip") && sandbox.has("out/b.zip"));
}

#[cfg(unix)]
#[test]
fn the_global_ignore_file_leaves_committed_files_in() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("repo/demo")
        .write("repo/demo/a[1].csv", "")
        .write("repo/demo/data/deep/kept", "");
    sandbox
        .shell("cd repo; git init -q; git add .; git config core.fsmonitor 'touch ran'")
        .exits(0);
    for untracked in ["b.csv", "data/mine", "data/deep/mine"] {
        sandbox.write(&format!("repo/demo/{untracked}"), "");
    }
    sandbox.write(".home/.config/git/ignore", "*.csv\ndata/\n");

    assert_eq!(
        packed(&sandbox, "repo/demo"),
        ["SKILL.md", "a[1].csv", "data/deep/kept"]
    );
    assert!(!sandbox.has("repo/ran"));
}

#[test]
fn a_nested_skills_output_stays_out() {
    let sandbox = Sandbox::with_skill("");
    sandbox
        .skill("demo/inner")
        .write("demo/inner/assets/intermediate/a", "");

    assert_eq!(packed(&sandbox, "demo"), ["SKILL.md", "inner/SKILL.md"]);
}

#[test]
fn a_token_between_other_values_stops_the_pack() {
    let long_column = "eyJhbGciOiJIUzI1NiJ9".repeat(40);
    let database = format!("SQLite format 3\0\x04bob{}{long_column}", token());
    let pickle = [b"\x80\x02X(\0\0\0".as_slice(), token().as_bytes(), b"q\0."].concat();

    for content in [database.as_bytes(), &pickle] {
        let sandbox = Sandbox::with_skill("");
        sandbox.write("demo/state", content);

        sandbox
            .run("pack demo --out out.zip")
            .exits(1)
            .says("a GitHub token");
    }
}
