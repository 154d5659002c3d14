//! Seeded skills in the proportions of public ones: mostly prose, some reference pages, a few scripts and faults.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    "the a of to and in with for each user file report data table value page step result input \
     output list section check read write convert measure sample customer order invoice chart \
     summary draft review model query record field format template 数据 报告 用户 分析"
        .split_whitespace()
        .collect()
});

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    Tool,
    /// Half of these skills get a Python script.
    MaybePython,
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().expect("a file has a folder"))
        .expect("the scratch folder is writable");
    fs::write(path, content).expect("the scratch folder is writable");
}

pub fn tree(rng: &mut Rng, folder: &Path, skills: usize) {
    const PAGE_COUNTS: [usize; 6] = [0, 0, 0, 1, 3, 8];

    for number in 0..skills {
        let pages = PAGE_COUNTS[rng.usize(..PAGE_COUNTS.len())];
        let script = if one_in(20, rng) {
            Script::Tool
        } else {
            Script::MaybePython
        };
        skill(rng, &folder.join(format!("skill-{number}")), pages, script);
    }
}

pub fn usual_skill(rng: &mut Rng, folder: &Path) {
    skill(rng, folder, 3, Script::Tool);
}

pub fn skill(rng: &mut Rng, folder: &Path, pages: usize, script: Script) {
    let name = folder
        .file_name()
        .expect("a skill has a name")
        .to_string_lossy();
    // An unquoted colon is the most common fault.
    let fault = if one_in(20, rng) { "Modes: " } else { "" };
    let description = format!("{fault}{} {}", sentence(rng), sentence(rng));
    let mut text = header(&name, &description) + &page(rng, 6000);

    for number in 0..pages {
        let path = format!("references/page-{number}.md");
        text += &format!("Read [page {number}]({path}).\n\n");
        write(&folder.join(path), page(rng, 6000));
    }

    if script == Script::Tool {
        write(&folder.join("scripts/tool.ts"), tool(12));
    } else if rng.bool() {
        text += "Run `python scripts/work.py --all`.\n";
        let comments: String = page(rng, 5000)
            .lines()
            .map(|line| format!("# {line}\n"))
            .collect();
        write(&folder.join("scripts/work.py"), comments);
    }
    write(&folder.join("SKILL.md"), text);
}

/// Seven tenths text and the rest like pictures, in files of 1 MB.
pub fn heavy_skill(rng: &mut Rng, folder: &Path, megabytes: usize) {
    const FILE_BYTES: usize = 1_000_000;

    skill(rng, folder, 2, Script::MaybePython);
    write(
        &folder.join("SKILL.md"),
        header("heavy", "Holds much data."),
    );

    for number in 0..megabytes {
        if number % 10 < 7 {
            write(
                &folder.join(format!("assets/text-{number}.txt")),
                page(rng, FILE_BYTES),
            );
        } else {
            let noise: Vec<u8> = (0..FILE_BYTES).map(|_| rng.u8(..)).collect();
            write(&folder.join(format!("assets/picture-{number}.png")), noise);
        }
    }
}

pub fn header(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\n")
}

/// A tool whose input type has this many members.
pub fn tool(members: usize) -> String {
    const TYPES: [&str; 5] = [
        "string",
        "number[]",
        "'a' | 'b' | 'c'",
        "Partial<Point>",
        "Record<string, Point>",
    ];

    let mut script =
        "interface Point { x: number; y: number }\nexport interface Input {\n".to_owned();
    for number in 0..members {
        let member_type = TYPES[number % TYPES.len()];
        script += &format!("  /** Field {number}. */\n  field{number}?: {member_type};\n");
    }

    script += "}\nexport function run(input: Input) {\n";
    script + "  return [{ type: 'text', text: `${input.field0}` }];\n}\n"
}

/// Markdown of at least this size.
pub fn page(rng: &mut Rng, bytes: usize) -> String {
    let mut page = String::new();
    while page.len() < bytes {
        page += &block(rng);
        page += "\n\n";
    }
    page
}

fn block(rng: &mut Rng) -> String {
    match rng.u8(..8) {
        0 => format!("## {}", sentence(rng)),
        1 => format!(
            "```bash\ntool run --input data/in{}.csv '{{\"limit\": 5}}'\n```",
            rng.u8(..)
        ),
        2 => format!(
            "- `option_{}`: {}\n- **Note**: {}",
            rng.u8(..),
            sentence(rng),
            sentence(rng)
        ),
        3 => format!(
            "| Name | Use |\n|---|---|\n| [site](https://example.com/a) | {} |",
            sentence(rng)
        ),
        _ => format!("{} {} {}", sentence(rng), sentence(rng), sentence(rng)),
    }
}

fn sentence(rng: &mut Rng) -> String {
    let words: Vec<String> = (0..rng.usize(8..22)).map(|_| word(rng)).collect();
    words.join(" ") + "."
}

fn word(rng: &mut Rng) -> String {
    if one_in(6, rng) {
        return (0..rng.usize(4..10)).map(|_| rng.lowercase()).collect();
    }
    WORDS[rng.usize(..WORDS.len())].to_owned()
}

fn one_in(count: u8, rng: &mut Rng) -> bool {
    rng.u8(..count) == 0
}
