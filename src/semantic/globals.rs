//! Which globals a Worker has, and which platform each other global belongs to.
//!
//! The lists are those of npm's `globals`, which ESLint uses.

use javascript_globals::{GLOBALS, GLOBALS_BUILTIN};

/// An environment with globals that a Worker lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Page,
    CommonJs,
    Node,
    Bun,
    Deno,
}

/// The global object inherits these from `Object.prototype`.
const INHERITED: [&str; 12] = [
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

/// A page has these globals, but a script that uses one has far more likely forgotten to declare a variable.
const EVERYDAY_WORDS: [&str; 20] = [
    "blur",
    "closed",
    "event",
    "external",
    "fence",
    "find",
    "focus",
    "frames",
    "length",
    "model",
    "navigation",
    "open",
    "parent",
    "print",
    "scroll",
    "status",
    "stop",
    "toolbar",
    "top",
    "viewport",
];

pub fn is_worker_global(name: &str) -> bool {
    GLOBALS_BUILTIN.contains_key(name) || is_listed_for("worker", name) || INHERITED.contains(&name)
}

pub fn worker_globals() -> impl Iterator<Item = &'static str> {
    let web_globals = GLOBALS
        .get("worker")
        .into_iter()
        .flat_map(|globals| globals.keys());
    GLOBALS_BUILTIN.keys().chain(web_globals).copied()
}

/// The platform that a global belongs to, if a Worker lacks it.
pub fn platform_of(global: &str) -> Option<Platform> {
    if is_worker_global(global) || EVERYDAY_WORDS.contains(&global) {
        return None;
    }

    match global {
        "require" | "module" | "exports" | "__dirname" | "__filename" => Some(Platform::CommonJs),
        "Bun" => Some(Platform::Bun),
        "Deno" => Some(Platform::Deno),
        // The page comes first, because Node has copied some of its globals, such as `localStorage`.
        name if is_listed_for("browser", name) => Some(Platform::Page),
        name if is_listed_for("node", name) => Some(Platform::Node),
        _ => None,
    }
}

/// Whether only a page's `navigator` has this member.
pub(super) fn is_page_navigator_member(name: &str) -> bool {
    matches!(
        name,
        "bluetooth"
            | "canShare"
            | "clipboard"
            | "credentials"
            | "geolocation"
            | "getBattery"
            | "getGamepads"
            | "mediaDevices"
            | "sendBeacon"
            | "share"
            | "vibrate"
            | "wakeLock"
    )
}

fn is_listed_for(environment: &str, name: &str) -> bool {
    GLOBALS
        .get(environment)
        .is_some_and(|globals| globals.contains_key(name))
}
