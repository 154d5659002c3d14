//! Each main job beside the fastest other program that does it.

use crate::Bench;
use crate::generate::{self, write};
use crate::measure::Measured;

pub fn run(bench: &Bench) {
    write(
        &bench.path("read.sh"),
        r#"find "$1" -type f -exec cat {} +"#,
    );
    let ours = time_ours(bench, "check --format json TREE");
    compare(bench, &ours, "agnix", "--format json TREE");
    compare(bench, &ours, "sh", "read.sh TREE");

    let ours = time_ours(bench, "check --format json SKILL");
    compare(bench, &ours, "agnix", "--format json SKILL");

    let ours = time_ours(bench, "schema one/usual/scripts/tool.ts");
    compare(
        bench,
        &ours,
        "ts-json-schema-generator",
        "--no-type-check --path one/usual/scripts/tool.ts --type Input",
    );

    generate::heavy_skill(&mut bench.rng(), &bench.path("heavy"), 100);
    write(
        &bench.path("zip.sh"),
        "zip -qr peer.zip heavy && find heavy -type f -exec sha256sum {} +",
    );
    let ours = time_ours(bench, "pack heavy --out own.zip");
    compare(bench, &ours, "sh", "zip.sh");

    let size =
        |name: &str| std::fs::metadata(bench.path(name)).map_or(0, |metadata| metadata.len());
    println!(
        "  our zip has {} bytes, and the peer's {}",
        size("own.zip"),
        size("peer.zip")
    );
}

pub fn time_ours(bench: &Bench, arguments: &str) -> Measured {
    let ours = bench.time_ours(arguments, || bench.remove("own.zip"));
    ours.print(arguments, "");
    ours
}

pub fn compare(bench: &Bench, ours: &Measured, program: &str, arguments: &str) {
    let Some(peer) = bench.time(program, arguments, || bench.remove("peer.zip")) else {
        println!("    {program} is not on the PATH");
        return;
    };

    let ratio = peer.median.div_duration_f64(ours.median);
    peer.print(
        &format!("  {program} {arguments:.28}"),
        &format!("{ratio:.1} times ours"),
    );
}
