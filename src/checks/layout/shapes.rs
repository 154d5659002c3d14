//! The parts of each manifest whose shape decides whether skills load. `tests/hosts/plugins.test.js` tries them.

use super::shape::Shape::{
    self, Any, AnyOf, Boolean, List, Map, Name, Null, OrDot, Path, Text, Url,
};
use super::shape::{optional, required};

const ANY_MAP: Shape = Map(&[]);
const ANY_PATH: Shape = Path(&[]);
const TEXTS: Shape = List(&Text);
const PERSON: Shape = Map(&[
    required("name", Text),
    optional("email", Text),
    optional("url", Text),
]);

const SKILLS_PATH: Shape = OrDot(&ANY_PATH);
const AGENT_PATH: Shape = Path(&[".md"]);
const JSON_PART: Shape = AnyOf(&[Path(&[".json"]), ANY_MAP]);
const SERVERS: Shape = AnyOf(&[Path(&[".json", ".mcpb", ".dxt"]), ANY_MAP]);

/// What a `plugin.json` and an entry of a marketplace both have.
pub const CLAUDE_PLUGIN: Shape = Map(&[
    required("name", Name),
    optional("version", Text),
    optional("skills", AnyOf(&[SKILLS_PATH, List(&SKILLS_PATH)])),
    optional("agents", AnyOf(&[AGENT_PATH, List(&AGENT_PATH)])),
    optional("commands", AnyOf(&[ANY_PATH, List(&ANY_PATH), ANY_MAP])),
    optional("outputStyles", AnyOf(&[ANY_PATH, List(&ANY_PATH)])),
    optional("hooks", AnyOf(&[JSON_PART, List(&JSON_PART)])),
    optional("lspServers", AnyOf(&[JSON_PART, List(&JSON_PART)])),
    optional("mcpServers", AnyOf(&[SERVERS, List(&SERVERS)])),
    optional("dependencies", List(&Any)),
    optional("userConfig", ANY_MAP),
]);

/// What an entry needs besides. In `plugin.json`, the descriptive keys may have any shape.
pub const CLAUDE_ENTRY: Shape = Map(&[
    required("source", AnyOf(&[Text, Map(&[required("source", Text)])])),
    optional("description", Text),
    optional("author", PERSON),
    optional("homepage", Url),
    optional("repository", Text),
    optional("license", Text),
    optional("category", Text),
    optional("keywords", TEXTS),
    optional("tags", TEXTS),
    optional("strict", Boolean),
]);

pub const CLAUDE_MARKETPLACE: Shape = Map(&[
    required("name", Name),
    required("owner", PERSON),
    required("plugins", List(&Any)),
    optional("version", Text),
    optional("description", Text),
    optional("metadata", Map(&[optional("version", Text)])),
]);

const OPTIONAL_TEXT: Shape = AnyOf(&[Text, Null]);

pub const CODEX_PLUGIN: Shape = Map(&[
    optional("name", Text),
    optional("version", OPTIONAL_TEXT),
    optional("description", OPTIONAL_TEXT),
    optional("keywords", TEXTS),
    optional("apps", OPTIONAL_TEXT),
    optional("interface", AnyOf(&[ANY_MAP, Null])),
]);

pub const CODEX_MARKETPLACE: Shape = Map(&[
    required("name", Name),
    required("plugins", List(&CODEX_ENTRY)),
]);

const CODEX_ENTRY: Shape = Map(&[required("name", Text), optional("category", OPTIONAL_TEXT)]);
