//! The keywords that restrict a value. Only these, and `pattern`, are passed on to the library.

/// The keywords that hold no subschema. `format` is not among them: it is only a note.
pub const ASSERTIONS: [&str; 17] = [
    "type",
    "const",
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minContains",
    "maxContains",
    "minProperties",
    "maxProperties",
];

/// The other keywords that restrict a value, in the order in which their violations are reported.
pub const STRUCTURE: [&str; 21] = [
    "anyOf",
    "oneOf",
    "allOf",
    "not",
    "if",
    "then",
    "else",
    "prefixItems",
    "items",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "required",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "propertyNames",
    "properties",
    "patternProperties",
    "additionalProperties",
    "unevaluatedProperties",
];
