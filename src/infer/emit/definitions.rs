//! Decides which types are written in place and which go to `$defs`.
//!
//! That depends on how often a type is used, which is known only at the end. Until then, each use
//! is a placeholder that holds the index of its definition.

use serde_json::Value;

use super::{Emitted, Schema, single_keyword};

/// The keyword of a placeholder.
pub const PLACEHOLDER: &str = "\0definition";
/// A type is shared once its copies would add this many values to the schema.
const MOST_REPEATED_VALUES: usize = 500;
/// A small type is clearer in place, however often it is used.
const SMALL_TYPE: usize = 12;
/// Validators recurse, and JSON readers bound their depth.
const MOST_LEVELS: usize = 48;
/// A long string counts as one more value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

#[derive(Clone, Copy)]
pub struct DefinitionId(usize);

#[derive(Default)]
pub struct Definitions<'a> {
    all: Vec<Definition<'a>>,
    /// Those being emitted, outermost first.
    open: Vec<DefinitionId>,
    /// Those emitted, each after the ones inside it.
    closed: Vec<DefinitionId>,
}

#[derive(Default)]
pub struct Definition<'a> {
    pub name: Option<&'a str>,
    pub schema: Emitted,
    /// Whether it goes to `$defs`.
    pub is_shared: bool,
    is_closed: bool,
    uses: usize,
    /// What it adds to a schema when it is written in place.
    size: Size,
}

#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    levels: usize,
}

impl<'a> Definitions<'a> {
    /// Starts to emit a type. `close` or `leave` must follow.
    pub fn open(&mut self, name: Option<&'a str>) -> DefinitionId {
        let id = DefinitionId(self.all.len());
        self.all.push(Definition {
            name,
            ..Definition::default()
        });
        self.open.push(id);
        id
    }

    /// Ends the innermost open type with its schema.
    pub fn close(&mut self, schema: Emitted) {
        let Some(id) = self.open.pop() else { return };

        let definition = &mut self.all[id.0];
        definition.schema = schema;
        definition.is_closed = true;
        self.closed.push(id);
    }

    /// Ends the innermost open type without a schema: it was written in place, or will be resumed.
    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// Opens a type again that was left without a schema.
    pub fn resume(&mut self, id: DefinitionId) {
        self.open.push(id);
    }

    /// How many types are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn innermost_name(&self) -> Option<&'a str> {
        self.open.iter().rev().find_map(|id| self.all[id.0].name)
    }

    /// A placeholder for one use of a definition.
    pub fn reference(&mut self, id: DefinitionId) -> Schema {
        let definition = &mut self.all[id.0];
        definition.uses += 1;
        // A type that is used before it is complete is recursive or postponed.
        if !definition.is_closed {
            definition.is_shared = true;
        }
        single_keyword(PLACEHOLDER, id.0)
    }

    /// All definitions by index, with the deep ones and the much repeated ones marked as shared.
    pub fn finish(mut self) -> Vec<Definition<'a>> {
        for id in &self.closed {
            let size = match &self.all[id.0].schema {
                Some(schema) => self.size_of_object(schema),
                None => Size::EMPTY_CONTAINER,
            };

            let definition = &mut self.all[id.0];
            definition.size = size;

            let repeated_values = size.values * definition.uses.saturating_sub(1);
            let is_bulky = size.values > SMALL_TYPE && repeated_values > MOST_REPEATED_VALUES;
            if is_bulky || size.levels > MOST_LEVELS {
                definition.is_shared = true;
            }
        }
        self.all
    }

    fn size_of(&self, value: &Value) -> Size {
        match value {
            Value::Object(object) => self.size_of_object(object),
            Value::Array(items) => self.size_of_container(items),
            Value::String(text) => Size::flat(1 + text.len() / BYTES_PER_VALUE),
            _ => Size::flat(1),
        }
    }

    /// A placeholder has the size of its own keywords and of the definition that will replace it.
    fn size_of_object(&self, object: &Schema) -> Size {
        let mut size = self.size_of_container(object.values());

        if let Some(index) = placeholder_index(object, &self.all)
            && !self.all[index].is_shared
        {
            let inlined = self.all[index].size;
            size.values += inlined.values;
            size.levels = size.levels.max(inlined.levels);
        }
        size
    }

    fn size_of_container<'v>(&self, children: impl IntoIterator<Item = &'v Value>) -> Size {
        let mut size = Size::EMPTY_CONTAINER;
        for child in children {
            let child = self.size_of(child);
            size.values += child.values;
            size.levels = size.levels.max(child.levels + 1);
        }
        size
    }
}

impl Size {
    const EMPTY_CONTAINER: Self = Self {
        values: 1,
        levels: 1,
    };

    fn flat(values: usize) -> Self {
        Self { values, levels: 0 }
    }
}

/// The index in `definitions` that `object` stands for, if it is a placeholder.
pub fn placeholder_index(object: &Schema, definitions: &[Definition<'_>]) -> Option<usize> {
    let index = usize::try_from(object.get(PLACEHOLDER)?.as_u64()?).ok()?;

    // The value of a `@default` may have any key and any number.
    (index < definitions.len()).then_some(index)
}
