//! The code that Node runs. It shares the context and the handling of results with the browser's package.

use std::sync::LazyLock;

use serde_json::json;

use crate::link::link_expression;
use crate::semantic::globals::worker_globals;
use crate::tree::{Entry, File, Place, SkillTree};

/// Reads the program from the first line of its input, since a command line has little room.
pub const BOOTSTRAP: &str = "
const chunks = [];
do {
  const chunk = Buffer.allocUnsafe(65536);
  chunks.push(chunk.subarray(0, require('fs').readSync(0, chunk) || process.exit()));
} while (chunks.at(-1).at(-1) !== 10);
require('vm').runInThisContext(JSON.parse(Buffer.concat(chunks)));
";

macro_rules! sources {
    ($($path:literal,)*) => {
        [$(($path, include_str!(concat!("../../web/", $path))),)*]
    };
}

const SOURCES: [(&str, &str); 15] = sources![
    "node/channel.ts",
    "node/console.ts",
    "node/fingerprint.ts",
    "node/main.ts",
    "node/network.ts",
    "node/realm.ts",
    "node/timers.ts",
    "src/errors.ts",
    "src/limits.ts",
    "src/sandbox/content.ts",
    "src/sandbox/context.ts",
    "src/sandbox/countdown.ts",
    "src/sandbox/guest/places.ts",
    "src/sandbox/guest/tool.ts",
    "src/sandbox/session.ts",
];

/// Linking it here, while Node starts, spares building skill-lint a TypeScript compiler.
pub static PROGRAM: LazyLock<String> = LazyLock::new(link);

fn link() -> String {
    let mut tree = SkillTree::new(Place::default());
    for (path, text) in SOURCES {
        tree.insert(path.to_owned(), Entry::File(File::new(text.into(), None)));
    }

    let link = |entry| link_expression(&tree, entry).expect("the entry is among the sources");
    let setup = json!({
        "guest": link("src/sandbox/guest/tool.ts"),
        "workerGlobals": Vec::from_iter(worker_globals()),
    });
    format!(
        "{}.then(({{ main }}) => main({setup}))",
        link("node/main.ts")
    )
}
