//! The names of doc tags, and the ways in which authors spell them.

use crate::base::text;

/// Tags that become the JSON Schema keyword of the same name and restrict values.
#[rustfmt::skip]
const CONSTRAINTS: &[&str] = &[
    "integer", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
    "pattern", "format", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties",
];

#[rustfmt::skip]
const ANNOTATIONS: &[&str] = &[
    "default", "deprecated", "example", "examples", "title", "description", "readOnly", "writeOnly",
    "contentEncoding", "contentMediaType",
];

#[rustfmt::skip]
const STRUCTURE: &[&str] = &[
    "param", "property", "returns", "typedef", "callback", "template", "type", "satisfies", "import", "enum", "extends",
];

/// Tags of JSDoc, TSDoc, TypeDoc and Closure that say nothing about a schema.
#[rustfmt::skip]
const ORDINARY: &[&str] = &[
    "abstract", "access", "alias", "alpha", "api", "async", "author", "beta", "borrows", "category", "class",
    "classdesc", "const", "constant", "constructor", "constructs", "copyright", "date", "decorator", "define", "emits",
    "event", "exception", "experimental", "export", "exports", "external", "file", "fileoverview", "final", "fires",
    "fixme", "func", "function", "generator", "global", "group", "hidden", "host", "ignore", "implements", "inheritdoc",
    "inline", "inner", "instance", "interface", "internal", "kind", "label", "lends", "license", "link", "listens",
    "main", "member", "memberof", "method", "mixes", "mixin", "module", "name", "namespace", "note", "overload",
    "override", "overview", "package", "preserve", "private", "privateremarks", "protected", "public", "readonly",
    "remarks", "requires", "sealed", "see", "since", "static", "summary", "this", "throws", "todo", "tutorial",
    "typeparam", "var", "variation", "version", "virtual", "warning", "yield", "yields",
];

/// The known tags, by their role.
const KNOWN: [(&[&str], Role); 6] = [
    (CONSTRAINTS, Role::Constraint),
    (&["min", "max"], Role::Constraint),
    (ANNOTATIONS, Role::Annotation),
    (&["optional", "required"], Role::Presence),
    (STRUCTURE, Role::Structure),
    (ORDINARY, Role::Ordinary),
];

/// Beside the constraints, these are the tags whose loss through a typo changes a schema.
#[rustfmt::skip]
const SPELL_CHECKED: &[&str] = &["default", "defaultValue", "description", "param", "property", "typedef", "extends"];

/// Other spellings that have one meaning.
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("arg", "param"), ("argument", "param"), ("parameter", "param"), ("prop", "property"), ("return", "returns"),
    ("augments", "extends"), ("defaultValue", "default"), ("desc", "description"), ("int", "integer"),
];

/// Constraints of other tools, with what to write here.
const FOREIGN: &[(&[&str], &str)] = &[
    (
        &["values", "choices", "oneOf", "anyOf", "allowedValues"],
        "Write the values as a type, as in `'a' | 'b'`.",
    ),
    (&["nullable"], "Add `| null` to the type."),
    (
        &["range", "between", "minValue", "maxValue", "gte", "lte"],
        "Write `@minimum` and `@maximum`.",
    ),
    (
        &["gt", "lt", "exclusiveMin", "exclusiveMax"],
        "Write `@exclusiveMinimum` or `@exclusiveMaximum`.",
    ),
    (&["positive"], "Write `@exclusiveMinimum 0`."),
    (&["negative"], "Write `@exclusiveMaximum 0`."),
    (&["nonNegative"], "Write `@minimum 0`."),
    (&["step"], "Write `@multipleOf`."),
    (
        &[
            "length", "minLen", "maxLen", "minSize", "maxSize", "nonEmpty", "notEmpty",
        ],
        "Write `@minLength` and `@maxLength` for a string, or `@minItems` and `@maxItems` for an array.",
    ),
    (&["regex", "regexp", "matches"], "Write `@pattern`."),
    (&["unique"], "Write `@uniqueItems`."),
    (
        &["items", "contains"],
        "Put the tags on a type alias for the items.",
    ),
    (
        &["additionalProperties", "patternProperties", "propertyNames"],
        "Give the type an index signature.",
    ),
    (
        &["properties", "field", "parameters"],
        "Write one `@property` or `@param` for each field.",
    ),
    (&["asType"], "Change the type itself, or write `@integer`."),
];

/// What a tag is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It restricts values, as `@minimum` does.
    Constraint,
    /// It adds another keyword, as `@default` does.
    Annotation,
    /// `@optional` and `@required`.
    Presence,
    /// It declares a type or a part of one, as `@param` does.
    Structure,
    /// It is well known and has no bearing on a schema, as with `@since`.
    Ordinary,
    /// It is close to the name of this tag.
    Misspelt(&'static str),
    /// It asks for a constraint that is written in another way, which this advice names.
    Foreign(&'static str),
    Unknown,
}

/// The usual name and the role of a tag, whatever its letter case: `@min-length` and `@MinLength` are `@minLength`.
pub fn identify(written: &str) -> (&str, Role) {
    // JSDoc's `@readonly` is about code. The keyword `readOnly` would tell a model not to send the field.
    if written == "readonly" {
        return (written, Role::Ordinary);
    }

    let name = normalized(written);
    for (names, role) in KNOWN {
        if let Some(known) = find_ignoring_case(names, &name) {
            return (known, role);
        }
    }
    for &(names, advice) in FOREIGN {
        if find_ignoring_case(names, &name).is_some() {
            return (written, Role::Foreign(advice));
        }
    }

    let candidates = CONSTRAINTS.iter().chain(SPELL_CHECKED).copied();
    match text::nearest(&name, candidates) {
        Some(meant) => (written, Role::Misspelt(meant)),
        None => (written, Role::Unknown),
    }
}

/// A name without its hyphens and underscores, or the name that it is an alias of.
fn normalized(written: &str) -> String {
    // typescript-json-schema takes each keyword with this prefix too.
    let unprefixed = written.strip_prefix("TJS-").unwrap_or(written);
    let name = unprefixed.replace(['-', '_'], "");

    for &(alias, usual) in ALIASES {
        if alias.eq_ignore_ascii_case(&name) {
            return usual.to_owned();
        }
    }
    name
}

fn find_ignoring_case(names: &[&'static str], name: &str) -> Option<&'static str> {
    names
        .iter()
        .copied()
        .find(|known| known.eq_ignore_ascii_case(name))
}
