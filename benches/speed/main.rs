//! `cargo bench -- [peers] [commands] [scale] [--tree DIR] [--skill DIR] [--seed N]`; see `docs/performance.md`.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "a benchmark uses the disk and the clock"
)]

mod generate;
mod measure;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use generate::write;
use measure::{Measured, SKILL_LINT};

type Part = (&'static str, fn(&Bench));
/// What grows, its usual largest size, how to make it, and the commands to time on it.
type Growing<'a> = (&'a str, usize, &'a dyn Fn(&Path, usize), &'a [&'a str]);

struct Bench {
    scratch: PathBuf,
    seed: u64,
    tree: String,
    skill: String,
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let option = |name: &str| {
        arguments
            .iter()
            .skip_while(|argument| *argument != name)
            .nth(1)
    };
    let given = |name: &str| {
        option(name).map(|path| {
            std::path::absolute(path)
                .expect("the path is not empty")
                .display()
                .to_string()
        })
    };
    let holder = tempfile::tempdir().expect("there is a folder for temporary files");
    let (scratch, seed) = (
        holder.path().to_owned(),
        option("--seed").map_or(1, |seed| seed.parse().expect("the seed is a number")),
    );
    generate::tree(seed, &scratch.join("tree"), 2500);
    generate::skill(
        &mut Rng::with_seed(seed),
        &scratch.join("one/usual"),
        3,
        true,
    );
    let bench = Bench {
        scratch,
        seed,
        tree: given("--tree").unwrap_or_else(|| "tree".to_owned()),
        skill: given("--skill").unwrap_or_else(|| "one/usual".to_owned()),
    };
    let parts: [Part; 3] = [
        ("peers", Bench::peers),
        ("commands", Bench::commands),
        ("scale", Bench::scale),
    ];
    let is_named = |name: &str| arguments.iter().any(|argument| argument == name);
    for (name, part) in parts
        .into_iter()
        .filter(|(name, _)| is_named(name) || !parts.iter().any(|(other, _)| is_named(other)))
    {
        println!("\n{name}");
        part(&bench);
    }
}

fn show(label: &str, measured: &Measured, remark: &str) {
    let memory = measured
        .peak_memory
        .map(|kibibytes| format!("{} MiB", kibibytes / 1024))
        .unwrap_or_default();
    println!(
        "  {label:<58}{:>10.1} ms {memory:>9}  {remark}",
        measured.median.as_secs_f64() * 1000.0
    );
}

impl Bench {
    /// `TREE` and `SKILL` stand for the inputs.
    fn time(&self, program: &str, arguments: &str, prepare: impl Fn()) -> Option<Measured> {
        let words = arguments.split(' ').map(|word| match word {
            "TREE" => &self.tree,
            "SKILL" => &self.skill,
            _ => word,
        });
        measure::command(
            &self.scratch,
            &[program].into_iter().chain(words).collect::<Vec<_>>(),
            prepare,
        )
    }

    fn own(&self, arguments: &str) -> Measured {
        self.prepared(arguments, || {})
    }

    fn prepared(&self, arguments: &str, prepare: impl Fn()) -> Measured {
        let measured = self
            .time(SKILL_LINT, arguments, prepare)
            .expect("the binary was built");
        show(arguments, &measured, "");
        measured
    }

    fn remove(&self, path: &str) {
        let path = self.scratch.join(path);
        let _ = std::fs::remove_dir_all(&path).or_else(|_| std::fs::remove_file(&path));
    }

    fn peers(&self) {
        generate::heavy_skill(
            &mut Rng::with_seed(self.seed),
            &self.scratch.join("heavy"),
            100,
        );
        write(
            &self.scratch.join("zip.sh"),
            "zip -qr peer.zip heavy && find heavy -type f -exec sha256sum {} +",
        );
        write(
            &self.scratch.join("read.sh"),
            "find \"$1\" -type f -exec cat {} +",
        );
        let pairs: [(&str, &[(&str, &str)]); 4] = [
            (
                "check --format json TREE",
                &[("agnix", "--format json TREE"), ("sh", "read.sh TREE")],
            ),
            (
                "check --format json SKILL",
                &[("agnix", "--format json SKILL")],
            ),
            (
                "schema one/usual/scripts/tool.ts",
                &[(
                    "ts-json-schema-generator",
                    "--no-type-check --path one/usual/scripts/tool.ts --type Input",
                )],
            ),
            ("pack heavy --out own.zip", &[("sh", "zip.sh")]),
        ];
        for (arguments, peers) in pairs {
            let own = self.prepared(arguments, || self.remove("own.zip"));
            for (program, arguments) in peers {
                match self.time(program, arguments, || self.remove("peer.zip")) {
                    Some(peer) => show(
                        &format!("  {program} {}", &arguments[..arguments.len().min(28)]),
                        &peer,
                        &format!("{:.1} times ours", peer.median.div_duration_f64(own.median)),
                    ),
                    None => println!("    {program} is not on the PATH"),
                }
            }
        }
        let size = |name: &str| {
            std::fs::metadata(self.scratch.join(name)).map_or(0, |metadata| metadata.len())
        };
        println!(
            "  our zip has {} bytes, and the peer's {}",
            size("own.zip"),
            size("peer.zip")
        );
    }

    fn commands(&self) {
        for format in ["pretty", "concise", "json", "sarif", "github"] {
            self.own(&format!("check --format {format} TREE"));
        }
        [
            "check --diff TREE",
            "catalog TREE",
            "catalog --format prompt TREE",
            "check SKILL",
            "check one/usual/references/page-0.md",
            "schema one/usual",
            "explain",
        ]
        .iter()
        .for_each(|arguments| _ = self.own(arguments));
        self.prepared("pack TREE --list", || {});
        self.prepared("pack tree --out dist", || self.remove("dist"));
        self.prepared("check --fix fixed", || {
            generate::tree(self.seed, &self.scratch.join("fixed"), 2500)
        });
        self.prepared(
            "pack one/usual --out usual.zip --target webskill,gemini --ignore invalid-yaml",
            || self.remove("usual.zip"),
        );
        [
            "verify usual.zip",
            "check usual.zip",
            "diff usual.zip one/usual",
        ]
        .iter()
        .for_each(|arguments| _ = self.own(arguments));
        self.prepared("unpack usual.zip --out installed", || {
            self.remove("installed")
        });
        self.prepared("new started --template typescript", || {
            self.remove("started")
        });
        show(
            "lsp: an edit, alone",
            &measure::edit(&self.scratch.join("one"), &self.scratch.join("one/usual")),
            "",
        );
        generate::skill(
            &mut Rng::with_seed(self.seed),
            &self.scratch.join("tree/usual"),
            3,
            true,
        );
        show(
            "lsp: an edit, among 2,500 skills",
            &measure::edit(&self.scratch.join("tree"), &self.scratch.join("tree/usual")),
            "",
        );
    }

    /// Each input at its usual largest size, and at ten times that.
    fn scale(&self) {
        let main = |folder: &Path, body: &str| {
            write(
                &folder.join("SKILL.md"),
                generate::header("input", "Is large.") + body,
            )
        };
        let inputs: [Growing<'_>; 5] = [
            (
                "skills",
                2500,
                &|folder, count| generate::tree(self.seed, folder, count),
                &["check --format json", "catalog"],
            ),
            (
                "linked pages in a skill",
                1000,
                &|folder, count| {
                    generate::skill(&mut Rng::with_seed(self.seed), folder, count, false)
                },
                &["check --format json", "pack --out scale.zip"],
            ),
            (
                "bytes of SKILL.md",
                300_000,
                &|folder, bytes| {
                    main(
                        folder,
                        &generate::page(&mut Rng::with_seed(self.seed), bytes),
                    )
                },
                &["check --format json"],
            ),
            (
                "members of a type",
                500,
                &|folder, count| {
                    (
                        main(folder, ""),
                        write(&folder.join("scripts/tool.ts"), generate::tool(count)),
                    )
                        .1
                },
                &["schema", "check"],
            ),
            (
                "findings",
                2000,
                &|folder, count| {
                    main(
                        folder,
                        &(0..count)
                            .map(|number| format!("[a](gone-{number}.md) "))
                            .collect::<String>(),
                    )
                },
                &["check", "check --format json", "check --format sarif"],
            ),
        ];
        for (what, size, make, commands) in inputs {
            for size in [size, size * 10] {
                self.remove("input");
                make(&self.scratch.join("input"), size);
                for command in commands {
                    let measured = self
                        .time(SKILL_LINT, &format!("{command} input"), || {
                            self.remove("scale.zip")
                        })
                        .expect("the binary was built");
                    show(&format!("{size} {what}: {command}"), &measured, "");
                }
            }
        }
    }
}
