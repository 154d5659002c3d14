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
            let measured =
                bench.time_ours(&format!("{command} input"), || bench.remove("scale.zip"));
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
