//! Tools that use npm packages, beside zod itself and esbuild.

use std::fs::{self, File};
use std::path::Path;

use crate::generate::write;
use crate::peers::{compare, time_ours};
use crate::{Bench, editor};

const TABLE_TOOL: &str = "
import { format, parseISO } from 'date-fns';
import Papa from 'papaparse';

/** Lists the weekday of each date in a table. */
export function run(input: { csv: string }) {
  const rows = Papa.parse(input.csv).data as string[][];
  return rows.map(([date]) => ({ type: 'text', text: format(parseISO(date), 'EEEE') }));
}
";

const ZOD_TOOL: &str = "
import { z } from 'zod';

export const inputSchema = z.object({
  employee: z.string().min(1).describe('Who asks.'),
  days: z.int().min(1).max(30).default(1),
  kind: z.enum(['vacation', 'sick']),
});

/** Asks for leave. */
export function run(input) {
  return [{ type: 'text', text: `${input.employee}: ${input.days}` }];
}
";

const PRINT_SCHEMA: &str = "
import { z } from 'zod';
import { inputSchema } from './leave/scripts/tool.js';

console.log(JSON.stringify(z.toJSONSchema(inputSchema, { io: 'input' })));
";

pub fn run(bench: &Bench) {
    let installed = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/packages/node_modules");
    if !installed.is_dir() {
        println!("    for the tools with packages, run `npm ci` in tests/packages");
        return;
    }

    write(&bench.path("npm/package.json"), r#"{ "type": "module" }"#);
    std::os::unix::fs::symlink(installed, bench.path("npm/node_modules"))
        .expect("the scratch folder is writable");
    write_skill(bench, "table", "tool.ts", TABLE_TOOL);
    write_skill(bench, "leave", "tool.js", ZOD_TOOL);

    write(&bench.path("npm/print.js"), PRINT_SCHEMA);
    let ours = time_ours(bench, "schema npm/leave/scripts/tool.js");
    compare(bench, &ours, "node", "npm/print.js");

    compare_packing(bench, "table", "tool.ts");
    compare_packing(bench, "leave", "tool.js");

    for tool in ["npm/table/scripts/tool.ts", "npm/leave/scripts/tool.js"] {
        editor::time_edits(&bench.path("npm"), &bench.path(tool))
            .print(&format!("lsp: an edit of {tool}"), "");
    }
}

fn write_skill(bench: &Bench, name: &str, script: &str, code: &str) {
    let page = format!("---\nname: {name}\ndescription: Tries a package. Use when asked.\n---\n");
    write(&bench.path(&format!("npm/{name}/SKILL.md")), page);
    write(&bench.path(&format!("npm/{name}/scripts/{script}")), code);
}

fn compare_packing(bench: &Bench, name: &str, script: &str) {
    let ours = time_ours(bench, &format!("pack npm/{name} --out own.zip"));

    let esbuild = native_esbuild(bench);
    let arguments = format!("npm/{name}/scripts/{script} --bundle --format=esm --outfile=peer.js");
    compare(bench, &ours, &esbuild, &arguments);

    let peer = fs::metadata(bench.path("peer.js")).expect("esbuild wrote its module");
    println!(
        "  our module has {} bytes, and the peer's {}",
        module_size(&bench.path("own.zip")),
        peer.len()
    );
}

/// The program itself, since its wrapper in `.bin` would add the time that Node takes to start.
fn native_esbuild(bench: &Bench) -> String {
    let platforms = "npm/node_modules/@esbuild";
    let installed = fs::read_dir(bench.path(platforms))
        .and_then(|mut folders| folders.next().expect("npm installs one platform"))
        .expect("esbuild is installed");

    format!(
        "{platforms}/{}/bin/esbuild",
        installed.file_name().display()
    )
}

fn module_size(bundle: &Path) -> u64 {
    let file = File::open(bundle).expect("the skill was packed");
    let mut archive = zip::ZipArchive::new(file).expect("a bundle is a zip");

    let module = archive.by_name(".skill-bundle/modules/tool.js");
    module.expect("the tool has a module").size()
}
