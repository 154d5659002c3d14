//! Every bound on input. `docs/limits.md` states the same figures for users.

use std::time::Duration;

pub const MIB: u64 = 1024 * 1024;

/// Files and folders in one skill or archive.
pub const ENTRIES: usize = 100_000;
/// Folders above a file, inside a skill or below a searched folder.
pub const FOLDER_DEPTH: usize = 64;
/// One Markdown file.
pub const PAGE_BYTES: u64 = 16 * MIB;
/// All files of one skill that are read, and an archive's unpacked size.
pub const SKILL_BYTES: u64 = 512 * MIB;
/// All files outside a skill that are read for its imports.
pub const IMPORTED_BYTES: u64 = 128 * MIB;

/// A plugin's manifest, and any other file around a skill that a rule asks for.
pub const MANIFEST_BYTES: u64 = 4 * MIB;
/// A `package.json`, a `tsconfig.json`, an ignore file or the settings of an MCP client.
pub const SETTINGS_BYTES: u64 = 16 * MIB;
/// The stored cases of one tool.
pub const CASE_FILE_BYTES: usize = 16 * MIB as usize;

pub const HEADER_BYTES: usize = 256 * 1024;
pub const YAML_DEPTH: usize = 64;
/// Values in one YAML document, after aliases are expanded.
pub const YAML_VALUES: usize = 100_000;

pub const SCRIPT_BYTES: usize = 8 * MIB as usize;
/// Open brackets in a script.
pub const SCRIPT_NESTING: usize = 250;
/// Operators, calls and member accesses in one expression.
pub const SCRIPT_CHAIN: usize = 5_000;
pub const ELSE_IF_CHAIN: usize = 1_000;

/// Blocks, or expansions, inside one another in a shell script.
pub const SHELL_NESTING: usize = 100;
/// `$(…)`, `${…}` and the like in one shell script.
pub const SHELL_EXPANSIONS: usize = 20_000;
/// Estimated steps to parse one shell script. A step is one reading of one word.
pub const SHELL_STEPS: usize = 5_000_000;

/// Options, positionals and subcommands of one command.
pub const COMMAND_PARAMETERS: usize = 1_000;
/// Words in one documented command.
pub const COMMAND_WORDS: usize = 250;

/// Steps to work out one tool's types, or its constants.
pub const EVALUATION_STEPS: usize = 1_000_000;
/// Types or constants that wait on one another.
pub const EVALUATION_DEPTH: usize = 500;
/// Members of one union.
pub const UNION_MEMBERS: usize = 20_000;
/// Objects and arrays inside one another in an explicit schema.
pub const SCHEMA_DEPTH: usize = 100;
/// Values in one explicit schema.
pub const SCHEMA_VALUES: usize = 200_000;
/// Subschemas and references inside one another while a value is checked.
pub const VALIDATION_DEPTH: usize = 200;
/// Errors that one value could yield at worst: its size, times the subschemas that it meets.
pub const VALIDATION_ERRORS: usize = 500_000;
/// Estimated steps to check all values by one schema. A step is about one keyword against one value.
pub const VALIDATION_STEPS: usize = 100_000_000;
/// Times that one match of a pattern with a lookaround may backtrack.
pub const PATTERN_BACKTRACKS: usize = 2_000;
/// One computed string.
pub const STRING_BYTES: usize = MIB as usize;

/// For Node to start.
pub const NODE_START: Duration = Duration::from_secs(30);
/// One message from Node. It has room for the largest result and artifacts that `web/src/limits.ts` allows.
pub const NODE_MESSAGE_BYTES: u64 = 256 * MIB;
/// Calls that `serve` runs side by side. Others wait their turn.
pub const CALLS_AT_ONCE: usize = 16;
/// For the user of an MCP client to answer `confirm`.
pub const ANSWER_TIME: Duration = Duration::from_secs(300);

/// The stack that a thread needs to run the engine on any input within these limits.
pub const STACK_BYTES: usize = 128 * MIB as usize;
