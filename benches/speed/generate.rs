//! Seeded skills in the proportions of public ones: mostly prose, some reference pages, a few scripts and faults.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use fastrand::Rng;

const WORDS: &str = "the a of to and in with for each user file report data table value page step result input output list section check read write \
    convert measure sample customer order invoice chart summary draft review model query record field format template 数据 报告 用户 分析";

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().expect("a file has a folder"))
        .and_then(|()| fs::write(path, content))
        .expect("the scratch folder is writable");
}

pub fn sentence(rng: &mut Rng) -> String {
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    let word = |rng: &mut Rng| {
        if rng.u8(..6) == 0 {
            (0..rng.usize(4..10)).map(|_| rng.lowercase()).collect()
        } else {
            words[rng.usize(..words.len())].to_owned()
        }
    };
    (0..rng.usize(8..22))
        .map(|_| word(rng))
        .collect::<Vec<String>>()
        .join(" ")
        + "."
}

pub fn page(rng: &mut Rng, bytes: usize) -> String {
    let mut page = String::new();
    while page.len() < bytes {
        let _ = match rng.u8(..8) {
            0 => writeln!(page, "## {}\n", sentence(rng)),
            1 => writeln!(
                page,
                "```bash\ntool run --input data/in{}.csv '{{\"limit\": 5}}'\n```\n",
                rng.u8(..)
            ),
            2 => writeln!(
                page,
                "- `option_{}`: {}\n- **Note**: {}\n",
                rng.u8(..),
                sentence(rng),
                sentence(rng)
            ),
            3 => writeln!(
                page,
                "| Name | Use |\n|---|---|\n| [site](https://example.com/a) | {} |\n",
                sentence(rng)
            ),
            _ => writeln!(
                page,
                "{} {} {}\n",
                sentence(rng),
                sentence(rng),
                sentence(rng)
            ),
        };
    }
    page
}

pub fn header(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\n")
}

pub fn tool(members: usize) -> String {
    let kinds = [
        "string",
        "number[]",
        "'a' | 'b' | 'c'",
        "Partial<Point>",
        "Record<string, Point>",
    ];
    let members: String = (0..members)
        .map(|number| {
            format!(
                "  /** Field {number}. */\n  field{number}?: {};\n",
                kinds[number % kinds.len()]
            )
        })
        .collect();
    format!(
        "interface Point {{ x: number; y: number }}\nexport interface Input {{\n{members}}}\nexport function run(input: Input) {{\n  return [{{ type: 'text', text: `${{input.field0}}` }}];\n}}\n"
    )
}

pub fn skill(rng: &mut Rng, folder: &Path, pages: usize, has_tool: bool) {
    let name = folder
        .file_name()
        .expect("a skill has a name")
        .to_string_lossy();
    let fault = if rng.u8(..20) == 0 { "Modes: " } else { "" };
    let mut main = header(
        &name,
        &format!("{fault}{} {}", sentence(rng), sentence(rng)),
    ) + &page(rng, 6000);
    for number in 0..pages {
        let _ = writeln!(main, "Read [page {number}](references/page-{number}.md).\n");
        write(
            &folder.join(format!("references/page-{number}.md")),
            page(rng, 6000),
        );
    }
    if has_tool {
        write(&folder.join("scripts/tool.ts"), tool(12));
    } else if rng.bool() {
        main += "Run `python scripts/work.py --all`.\n";
        write(
            &folder.join("scripts/work.py"),
            page(rng, 5000)
                .lines()
                .flat_map(|line| ["# ", line, "\n"])
                .collect::<String>(),
        );
    }
    write(&folder.join("SKILL.md"), main);
}

pub fn tree(seed: u64, folder: &Path, skills: usize) {
    let mut rng = Rng::with_seed(seed);
    for number in 0..skills {
        let (pages, has_tool) = ([0, 0, 0, 1, 3, 8][rng.usize(..6)], rng.u8(..20) == 0);
        skill(
            &mut rng,
            &folder.join(format!("skill-{number}")),
            pages,
            has_tool,
        );
    }
}

/// Seven tenths text and the rest like pictures, in files of 1 MB.
pub fn heavy_skill(rng: &mut Rng, folder: &Path, megabytes: usize) {
    skill(rng, folder, 2, false);
    for number in 0..megabytes {
        if number % 10 < 7 {
            write(
                &folder.join(format!("assets/text-{number}.txt")),
                page(rng, 1_000_000),
            );
        } else {
            write(
                &folder.join(format!("assets/picture-{number}.png")),
                (0..1_000_000).map(|_| rng.u8(..)).collect::<Vec<u8>>(),
            );
        }
    }
    write(
        &folder.join("SKILL.md"),
        header("heavy", "Holds much data."),
    );
}
