//! Input past a limit, or that is no ordinary file, gets a finding while the other skills are still checked.

use std::fs;

use crate::support::{Sandbox, TOOL, skill_md};

/// Once `spoil` has changed the skill `demo`, it gets one error of `rule`, and the skill beside it is still checked.
#[track_caller]
fn assert_refused(rule: &str, spoil: impl FnOnce(&Sandbox)) {
    let sandbox = Sandbox::with_skill("");
    sandbox.write("other/SKILL.md", skill_md("wrong", "", ""));
    spoil(&sandbox);

    let findings = sandbox.findings("--ignore skill-too-large");

    assert_eq!(findings.len(), 2, "{findings:?}");
    assert!(
        findings[0].starts_with(&format!("error {rule} demo")),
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
            sandbox.write("demo/scripts/a.ts", &script);
        });
    }
}

#[test]
fn a_case_file_that_is_too_large() {
    assert_refused("invalid-case", |sandbox| {
        sandbox.write("demo/scripts/a.ts", TOOL);
        sandbox.write("demo/tests/a.cases.yaml", " ".repeat(17 << 20));
    });
}

#[test]
fn a_package_whose_manifest_is_too_large() {
    assert_refused("unavailable-import", |sandbox| {
        let manifest = format!("{{{}}}", " ".repeat(17 << 20));
        sandbox.write("demo/node_modules/big/package.json", manifest);
        sandbox.write("demo/node_modules/big/index.js", "");
        sandbox.write("demo/scripts/a.ts", format!("import 'big';\n{TOOL}"));
    });
}

#[test]
fn an_ignore_file_that_is_too_large_stops_a_pack() {
    for file in [".skillignore", "demo/.skillignore"] {
        let sandbox = Sandbox::with_skill("");
        sandbox.write(file, "\n".repeat(17 << 20));

        sandbox
            .run("pack demo --out a.zip")
            .exits(1)
            .says("larger than 16 MiB");
    }
}

#[test]
fn python_that_would_exhaust_the_stack() {
    let scripts = [
        format!("x = {}", "(".repeat(1_000_000)),
        format!("x = a{}", "+a".repeat(200_000)),
        format!("x = a{}", ".b()".repeat(200_000)),
        format!("x = {}a", "not ".repeat(200_000)),
        format!("x = {}1", "lambda a, b: ".repeat(200_000)),
        format!("x = {}", "f'{".repeat(200_000)),
        (0..300)
            .map(|depth| format!("{}if a:\n", " ".repeat(depth)))
            .collect(),
        " ".repeat(9 << 20),
    ];

    for script in scripts {
        assert_refused("limit-exceeded", |sandbox| {
            sandbox.write("demo/scripts/a.py", &script);
        });
    }
}

#[test]
fn shell_that_would_exhaust_the_stack_or_the_clock() {
    let scripts = [
        "$(".repeat(200_000),
        "$(')' ".repeat(200_000),
        "${a:-".repeat(200_000),
        "( ".repeat(50),
        "{ ".repeat(200_000),
        "if ".repeat(200_000),
        "coproc ".repeat(200_000),
        format!("{}b{}", "case a in a) ".repeat(50), "; esac".repeat(50)),
        format!("[[ {}a ]]", "! ".repeat(200_000)),
        " ".repeat(9 << 20),
    ];

    for script in scripts {
        assert_refused("limit-exceeded", |sandbox| {
            sandbox.write("demo/scripts/a.sh", &script);
        });
    }
}

/// Its interface then counts as unknown, and that is no fault.
#[test]
fn python_whose_trace_would_never_end() {
    let doubling: String = (0..60)
        .map(|n| format!("def f{n}():\n f{0}()\n f{0}()\n", n + 1))
        .collect();
    let preambles = [
        format!("{doubling}def f60(): pass\nf0()"),
        format!("a = 'a'\n{}", "a = a + a\n".repeat(60)),
        format!("a = [1]\n{}", "a = [*a, *a]\n".repeat(60)),
        format!(
            "import os\na = os\n{}",
            "for i in range(999):\n for j in range(999):\n  a = a.b\n"
        ),
        "for i in range(999):\n for j in range(999):\n  for k in range(999): pass".to_owned(),
        "a = int\nfor i in range(999):\n for j in range(999):\n  a = list[a]".to_owned(),
    ];

    for preamble in preambles {
        let sandbox = Sandbox::with_skill("Run `python3 scripts/a.py --bad`.");
        let script =
            format!("import argparse\n{preamble}\nargparse.ArgumentParser().parse_args()\n");
        sandbox.write("demo/scripts/a.py", script);

        assert_eq!(sandbox.findings("demo"), [""; 0]);
    }
}

#[test]
fn headers_that_would_exhaust_the_memory_or_the_stack() {
    // Each level holds the one before it three times.
    let mut aliases = "k0: &a0 x\n".to_owned();
    for level in 1..30 {
        let previous = format!("*a{}", level - 1);
        aliases += &format!("k{level}: &a{level} [{previous}, {previous}, {previous}]\n");
    }
    let deep = format!("k: {}{}\n", "[".repeat(10_000), "]".repeat(10_000));
    let long = "# padding\n".repeat(30_000);

    for header in [aliases, deep, long] {
        assert_refused("limit-exceeded", |sandbox| {
            sandbox.write("demo/SKILL.md", skill_md("demo", &header, ""));
        });
    }
}

/// Writes a file of 40 GiB. It is sparse, so it takes no room.
fn write_huge_file(sandbox: &Sandbox, path: &str) {
    let file = fs::File::create(sandbox.path(path)).unwrap();
    file.set_len(40 << 30).unwrap();
}

#[test]
fn a_huge_main_file() {
    assert_refused("limit-exceeded", |sandbox| {
        write_huge_file(sandbox, "demo/SKILL.md");
    });
}

#[test]
fn a_huge_data_file_passes_but_is_not_packed() {
    let sandbox = Sandbox::with_skill("");
    write_huge_file(&sandbox, "demo/model.dat");

    sandbox.run("check").exits(0);
    sandbox
        .run("pack demo --out a.zip")
        .exits(1)
        .says("larger than 512 MiB");
}

#[test]
fn folders_that_are_too_deep() {
    assert_refused("limit-exceeded", |sandbox| {
        sandbox.write(&format!("demo/{}a", "d/".repeat(100)), "");
    });
}

#[cfg(unix)]
#[test]
fn pipes_and_links_to_themselves() {
    for script in [
        "mkfifo demo/pipe.md",
        "rm demo/SKILL.md; mkfifo demo/SKILL.md",
        "rm demo/SKILL.md; ln -s SKILL.md demo/SKILL.md",
    ] {
        assert_refused("unreadable-file", |sandbox| {
            sandbox.shell(script).exits(0);
        });
    }
}

// macOS cannot store such a name.
#[cfg(target_os = "linux")]
#[test]
fn a_file_name_that_is_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    assert_refused("unreadable-file", |sandbox| {
        let name = OsStr::from_bytes(b"caf\xe9.md");
        fs::write(sandbox.path("demo").join(name), "").unwrap();
    });
}

#[cfg(unix)]
#[test]
fn a_link_to_an_endless_device() {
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

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    let body = "Text.\n".repeat(2000);
    let fixable = format!("---\nname: demo\ndescription: a: b\n---\n{body}");
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", &fixable);

    // No file may grow past one block.
    let run = sandbox.shell("trap '' XFSZ; ulimit -f 1; skill-lint check --fix");

    run.exits(2).says("cannot write");
    assert_eq!(sandbox.read("demo/SKILL.md"), fixable);
    assert_eq!(sandbox.count_entries("demo"), 1);
}

#[cfg(unix)]
#[test]
fn a_link_that_is_named_for_output_stays_a_link() {
    let sandbox = Sandbox::new();
    sandbox.skill("demo");
    sandbox.write("real.txt", "old");
    sandbox.link("link.txt", "real.txt");

    sandbox.run("check demo --also counts=link.txt").exits(0);

    assert!(sandbox.path("link.txt").is_symlink());
    assert!(sandbox.read("real.txt").contains("errors=0"));
}

#[cfg(unix)]
#[test]
fn a_pipe_that_is_named_for_output_stays_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.skill("demo");
    sandbox.shell("mkfifo pipe.zip").exits(0);

    let run = sandbox.run("pack demo --out pipe.zip");

    run.exits(2).says("no ordinary file");
    sandbox.shell("test -p pipe.zip").exits(0);
}
