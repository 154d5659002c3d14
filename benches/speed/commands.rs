//! Every command once, so that a slow one stands out.

use crate::{Bench, SKILLS_IN_TREE, editor, generate};

pub fn run(bench: &Bench) {
    let time = |arguments: &str| bench.time_ours(arguments, || {}).print(arguments, "");
    let time_writing = |arguments: &str, output: &str| {
        bench
            .time_ours(arguments, || bench.remove(output))
            .print(arguments, "")
    };

    for format in ["pretty", "concise", "json", "sarif", "github"] {
        time(&format!("check --format {format} TREE"));
    }
    time("check --diff TREE");
    time("catalog TREE");
    time("catalog --format prompt TREE");
    time("check SKILL");
    time("check one/usual/references/page-0.md");
    time("schema one/usual");
    time("explain");
    time("pack TREE --list");
    time_writing("pack tree --out dist", "dist");

    let make_faulty_tree =
        || generate::tree(&mut bench.rng(), &bench.path("fixed"), SKILLS_IN_TREE);
    bench
        .time_ours("check --fix fixed", make_faulty_tree)
        .print("check --fix fixed", "");

    time_writing(
        "pack one/usual --out usual.zip --target webskill,gemini --ignore invalid-yaml",
        "usual.zip",
    );
    time("verify usual.zip");
    time("check usual.zip");
    time("diff usual.zip one/usual");
    time_writing("unpack usual.zip --out installed", "installed");
    time_writing("new started --template typescript", "started");

    let meta = "export default { name: 'old', label: 'Old', description: 'Sorts rocks.' }";
    generate::write(&bench.path("old/meta.ts"), meta);
    generate::write(
        &bench.path("old/prompt.md"),
        generate::page(&mut bench.rng(), 6000),
    );
    time_writing("convert old --out converted", "converted");

    // Without input, it ends as soon as it is ready.
    time("serve started");
    time("serve tree");
    time("diff tree tree");

    editor::time_edits(&bench.path("one"), &bench.path("one/usual/SKILL.md"))
        .print("lsp: an edit, alone", "");
    generate::usual_skill(&mut bench.rng(), &bench.path("tree/usual"));
    editor::time_edits(&bench.path("tree"), &bench.path("tree/usual/SKILL.md"))
        .print("lsp: an edit, among 2,500 skills", "");
}
