//! Each input at its usual largest size and at ten times that, to show how the time grows.

use std::path::Path;

use crate::generate::{self, Script, write};
use crate::{Bench, SKILLS_IN_TREE};

pub fn run(bench: &Bench) {
    grow(
        bench,
        "skills",
        SKILLS_IN_TREE,
        &["check --format json", "catalog"],
        |folder, count| {
            generate::tree(&mut bench.rng(), folder, count);
        },
    );

    let commands = ["check --format json", "pack --out scale.zip"];
    grow(
        bench,
        "linked pages in a skill",
        1000,
        &commands,
        |folder, count| {
            generate::skill(&mut bench.rng(), folder, count, Script::MaybePython);
        },
    );

    grow(
        bench,
        "bytes of SKILL.md",
        300_000,
        &["check --format json"],
        |folder, bytes| {
            write_skill_file(folder, &generate::page(&mut bench.rng(), bytes));
        },
    );

    grow(
        bench,
        "members of a type",
        500,
        &["schema", "check"],
        |folder, count| {
            write_skill_file(folder, "");
            write(&folder.join("scripts/tool.ts"), generate::tool(count));
        },
    );

    let commands = ["check", "check --format json", "check --format sarif"];
    grow(bench, "findings", 2000, &commands, |folder, count| {
        let dead_links: String = (0..count)
            .map(|number| format!("[a](gone-{number}.md) "))
            .collect();
        write_skill_file(folder, &dead_links);
    });

    let commands = ["pack --out scale.zip"];
    grow(bench, "named imports", 500, &commands, write_named_imports);
    grow(
        bench,
        "files and ignore lines",
        1000,
        &commands,
        write_ignored_files,
    );

    let commands = ["pack --index --out site"];
    grow(
        bench,
        "skills and ignore lines",
        250,
        &commands,
        |folder, count| {
            write_line_for_each_skill(&folder.join(".skillignore"), count, |name| {
                format!("{name}/*.log\n")
            });
        },
    );

    let commands = ["check --config input/skill-lint.toml"];
    grow(
        bench,
        "skills and overrides",
        250,
        &commands,
        |folder, count| {
            write_line_for_each_skill(&folder.join("skill-lint.toml"), count, |name| {
                format!("[[overrides]]\npaths = ['{name}/**']\ntargets = ['codex']\n")
            });
        },
    );
}

fn grow(
    bench: &Bench,
    unit: &str,
    usual_size: usize,
    commands: &[&str],
    make_input: impl Fn(&Path, usize),
) {
    for size in [usual_size, usual_size * 10] {
        bench.remove("input");
        make_input(&bench.path("input"), size);

        for command in commands {
            let measured = bench.time_ours(&format!("{command} input"), || {
                bench.remove("scale.zip");
                bench.remove("site");
            });
            measured.print(&format!("{size} {unit}: {command}"), "");
        }
    }
}

fn write_skill_file(folder: &Path, body: &str) {
    write(
        &folder.join("SKILL.md"),
        generate::header("input", "Is large.") + body,
    );
}

/// Each function has a module of its own, and the tool takes them all from one index.
fn write_named_imports(folder: &Path, count: usize) {
    let mut index = String::new();
    let mut names = String::new();
    for number in 0..count {
        let module = format!("export function f{number}() {{}}\n");
        write(&folder.join(format!("scripts/lib/m{number}.ts")), module);
        index += &format!("export * from './m{number}.ts';\n");
        names += &format!("f{number}, ");
    }

    let imports = format!("import {{ {names} }} from './lib/index.ts';\nconst all = [{names}];\n");
    write(&folder.join("scripts/lib/index.ts"), index);
    write(
        &folder.join("scripts/tool.ts"),
        imports + &generate::tool(1),
    );
    write_skill_file(folder, "");
}

fn write_ignored_files(folder: &Path, count: usize) {
    let mut lines = String::new();
    for number in 0..count {
        write(&folder.join(format!("assets/{number}.txt")), "");
        lines += &format!("**/draft-{number}-*\n");
    }

    write(&folder.join(".skillignore"), lines);
    write_skill_file(folder, "");
}

/// Writes small skills beside `file`.
fn write_line_for_each_skill(file: &Path, count: usize, line: impl Fn(&str) -> String) {
    let mut lines = String::new();
    for number in 0..count {
        let name = format!("skill-{number}");
        let text = generate::header(&name, "Is small.") + "Do it.\n";
        write(&file.with_file_name(&name).join("SKILL.md"), text);
        lines += &line(&name);
    }
    write(file, lines);
}
