//! Input past a limit, or that is no ordinary file, gets a finding while the other skills are still checked.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::support::{Sandbox, skill_md};

#[track_caller]
fn assert_refused(code: &str, spoil: impl FnOnce(&Sandbox)) {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("other/SKILL.md", skill_md("wrong", "", ""));
    spoil(&sandbox);
    let findings = sandbox.findings("--ignore skill-too-large");
    assert!(
        findings.len() == 2 && findings[0].starts_with(&format!("error {code} demo")),
        "{findings:?}"
    );
    assert_eq!(findings[1], "error name-mismatch other/SKILL.md:2");
}

#[test]
fn scripts_that_would_exhaust_the_stack_or_the_clock() {
    let scripts = [
        format!("x = {}1{};", "(".repeat(5000), ")".repeat(5000)),
        format!("x = a{};", "+a".repeat(200_000)),
        format!("x = a{};", ".b".repeat(200_000)),
        format!("x = {}a;", "!".repeat(200_000)),
        format!("x = {}1;", "a=>".repeat(200_000)),
        format!("if (a) b();{}", " else if (a) b();".repeat(20_000)),
        format!("type T = {}1{};", "A<".repeat(50_000), ">".repeat(50_000)),
        " ".repeat(9 << 20),
    ];
    for script in scripts {
        assert_refused("limit-exceeded", |sandbox| {
            _ = sandbox.write("demo/scripts/a.ts", &script)
        });
    }
}

#[test]
fn headers_that_explode() {
    let aliases: String = (1..30)
        .map(|level| format!("k{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1))
        .collect();
    for header in [
        format!("k0: &a0 x\n{aliases}"),
        format!("k: {}{}\n", "[".repeat(10_000), "]".repeat(10_000)),
        "# padding\n".repeat(30_000),
    ] {
        assert_refused("limit-exceeded", |sandbox| {
            _ = sandbox.write("demo/SKILL.md", skill_md("demo", &header, ""))
        });
    }
}

#[test]
fn files_that_are_too_large_or_too_deep() {
    let sparse = |sandbox: &Sandbox, path: &str| {
        std::fs::File::create(sandbox.path(path))
            .unwrap()
            .set_len(40 << 30)
            .unwrap()
    };
    assert_refused("limit-exceeded", |sandbox| sparse(sandbox, "demo/SKILL.md"));
    assert_refused("limit-exceeded", |sandbox| {
        _ = sandbox.write(&format!("demo/{}a", "d/".repeat(100)), "")
    });
    let sandbox = Sandbox::with_skill("");
    sparse(&sandbox, "demo/model.dat");
    sandbox.run("check").exits(0);
    sandbox
        .run("pack demo --out a.zip")
        .exits(1)
        .says("larger than 512 MiB");
}

#[test]
fn entries_that_are_no_readable_files() {
    assert_refused("unreadable-file", |sandbox| {
        _ = sandbox.shell("mkfifo demo/pipe.md").exits(0)
    });
    assert_refused("unreadable-file", |sandbox| {
        _ = sandbox
            .shell("rm demo/SKILL.md; mkfifo demo/SKILL.md")
            .exits(0)
    });
    assert_refused("unreadable-file", |sandbox| {
        _ = sandbox
            .shell("rm demo/SKILL.md; ln -s SKILL.md demo/SKILL.md")
            .exits(0)
    });
    if cfg!(target_os = "linux") {
        assert_refused("unreadable-file", |sandbox| {
            std::fs::write(
                sandbox.path("demo").join(OsStr::from_bytes(b"caf\xe9.md")),
                "",
            )
            .unwrap()
        });
    }
    let sandbox = Sandbox::new();
    sandbox.link("demo/SKILL.md", "/dev/zero");
    assert_eq!(
        sandbox.findings(""),
        [
            "warning symlink-outside-skill demo/SKILL.md",
            "error unreadable-file demo/SKILL.md"
        ]
    );
}

#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    let broken = format!(
        "---\nname: demo\ndescription: a: b\n---\n{}",
        "Text.\n".repeat(2000)
    );
    sandbox
        .write("demo/SKILL.md", &broken)
        .shell("trap '' XFSZ; ulimit -f 1; skill-lint check --fix")
        .exits(2)
        .says("cannot write");
    assert_eq!(
        (
            sandbox.read("demo/SKILL.md"),
            std::fs::read_dir(sandbox.path("demo")).unwrap().count()
        ),
        (broken, 1)
    );
}

#[test]
fn a_link_or_pipe_that_is_named_for_output_stays_what_it_is() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("demo")
        .write("real.txt", "old")
        .link("link.txt", "real.txt");
    sandbox.run("check demo --also counts=link.txt").exits(0);
    assert!(sandbox.path("link.txt").is_symlink() && sandbox.read("real.txt").contains("errors=0"));
    sandbox
        .shell("mkfifo pipe.zip; skill-lint pack demo --out pipe.zip")
        .exits(2)
        .says("no ordinary file");
    sandbox.shell("test -p pipe.zip").exits(0);
}
