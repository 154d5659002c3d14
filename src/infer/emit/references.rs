//! Replaces each placeholder in a schema with its definition, or with a `$ref` to it.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Map, Value};

use super::definitions::{Definition, PLACEHOLDER, placeholder_index};
use super::{Schema, single_keyword, subschema};
use crate::infer::annotations::add_keyword;

/// `root` without placeholders, and with the `$defs` that it then needs.
pub fn resolve(root: Schema, definitions: Vec<Definition<'_>>) -> Schema {
    let mut resolver = Resolver {
        definitions,
        keys: IndexMap::default(),
        name_counts: FxHashMap::default(),
    };
    let mut root = resolver.resolve_object(root, Level::Root);

    // Resolving one shared definition may add others to `keys`.
    let mut shared = Map::new();
    while let Some((&index, key)) = resolver.keys.get_index(shared.len()) {
        let key = key.clone();
        let schema = resolver.definitions[index].schema.clone();
        let resolved = schema.map(|schema| resolver.resolve_object(schema, Level::Nested));
        shared.insert(key, subschema(resolved));
    }

    if !shared.is_empty() {
        root.insert("$defs".to_owned(), shared.into());
    }
    root
}

struct Resolver<'a> {
    definitions: Vec<Definition<'a>>,
    /// The key in `$defs` of each definition that has a `$ref`, by its index and in the order of first use.
    keys: IndexMap<usize, String, FxBuildHasher>,
    name_counts: FxHashMap<&'a str, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    /// Hosts look for the fields at the root, so it is written in place even if it is shared.
    Root,
    Nested,
}

impl Resolver<'_> {
    fn resolve_object(&mut self, mut object: Schema, level: Level) -> Schema {
        let Some(index) = placeholder_index(&object, &self.definitions) else {
            for value in object.values_mut() {
                self.resolve_value(value);
            }
            return object;
        };

        let definition = &self.definitions[index];
        let is_in_place = level == Level::Root || !definition.is_shared;
        let mut resolved = match &definition.schema {
            Some(schema) if is_in_place => self.resolve_object(schema.clone(), level),
            _ => single_keyword("$ref", format!("#/$defs/{}", self.key(index))),
        };

        // The other keywords of a placeholder come from the doc comment where the type is used.
        object.shift_remove(PLACEHOLDER);
        for (keyword, value) in object {
            add_keyword(&mut resolved, &keyword, value);
        }
        resolved
    }

    fn resolve_value(&mut self, value: &mut Value) {
        match value {
            Value::Object(object) => {
                *object = self.resolve_object(std::mem::take(object), Level::Nested);
            }
            Value::Array(items) => {
                for item in items {
                    self.resolve_value(item);
                }
            }
            _ => {}
        }
    }

    /// The key of a definition in `$defs`. Types of one name get `Node`, `Node-2` and so on.
    fn key(&mut self, index: usize) -> String {
        if let Some(key) = self.keys.get(&index) {
            return key.clone();
        }

        let name = match self.definitions[index].name {
            Some(name) if is_safe_in_reference(name) => name,
            _ => "Type",
        };
        let count = self.name_counts.entry(name).or_default();
        *count += 1;

        let key = if *count == 1 {
            name.to_owned()
        } else {
            format!("{name}-{count}")
        };
        self.keys.insert(index, key.clone());
        key
    }
}

fn is_safe_in_reference(name: &str) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
