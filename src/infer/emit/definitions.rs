//! Decides which types are written in place and which go to `$defs`.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

/// The key of a reference that is not resolved yet.
const PENDING: &str = "\0definition";
/// A type is shared once its copies would add this many values to the schema.
const MOST_REPEATED_VALUES: usize = 500;
/// A small type is clearer in place, however often it is used.
const SMALL_TYPE: usize = 12;
/// Validators recurse, and JSON readers bound their depth.
const MOST_LEVELS: usize = 48;

#[derive(Default)]
pub struct Definitions<'a> {
    all: Vec<Definition<'a>>,
    /// Those being emitted, outermost first.
    open: Vec<usize>,
    /// Those emitted, each after the ones inside it.
    closed: Vec<usize>,
}

#[derive(Default)]
struct Definition<'a> {
    name: Option<&'a str>,
    schema: Option<Map<String, Value>>,
    is_closed: bool,
    is_shared: bool,
    uses: usize,
    /// The values and levels that it adds when written in place.
    extent: (usize, usize),
    key: Option<String>,
}

impl<'a> Definitions<'a> {
    pub fn open(&mut self, name: Option<&'a str>) -> usize {
        self.all.push(Definition {
            name,
            ..Definition::default()
        });
        self.open.push(self.all.len() - 1);
        self.all.len() - 1
    }

    pub fn close(&mut self, schema: Option<Map<String, Value>>) {
        if let Some(index) = self.open.pop() {
            (self.all[index].schema, self.all[index].is_closed) = (schema, true);
            self.closed.push(index);
        }
    }

    /// Opens a type again that was left without a schema.
    pub fn resume(&mut self, index: usize) {
        self.open.push(index);
    }

    /// Leaves a type without a schema: it is written in place, or will be resumed.
    pub fn discard(&mut self) {
        self.open.pop();
    }

    pub fn open_count(&self) -> usize {
        self.open.len()
    }

    pub fn innermost_name(&self) -> Option<&'a str> {
        self.open
            .iter()
            .rev()
            .find_map(|&index| self.all[index].name)
    }

    pub fn reference(&mut self, index: usize) -> Map<String, Value> {
        let definition = &mut self.all[index];
        definition.uses += 1;
        definition.is_shared |= !definition.is_closed;
        Map::from_iter([(PENDING.to_owned(), index.into())])
    }

    /// `root` with each reference replaced, and with the `$defs` that it then needs.
    pub fn resolve(mut self, root: Map<String, Value>) -> Map<String, Value> {
        for index in std::mem::take(&mut self.closed) {
            let (size, levels) = self.all[index]
                .schema
                .as_ref()
                .map_or((1, 1), |schema| self.object_extent(schema));
            let definition = &mut self.all[index];
            definition.extent = (size, levels);
            definition.is_shared |= levels > MOST_LEVELS
                || size > SMALL_TYPE
                    && size * definition.uses.saturating_sub(1) > MOST_REPEATED_VALUES;
        }
        let mut writer = Writer {
            all: self.all,
            named: Vec::new(),
            name_counts: FxHashMap::default(),
        };
        let mut root = writer.object(root, true);
        let mut shared = Map::new();
        while let Some(&index) = writer.named.get(shared.len()) {
            let schema = writer.all[index]
                .schema
                .clone()
                .map_or(Value::Bool(false), |schema| {
                    writer.object(schema, false).into()
                });
            shared.insert(writer.key(index), schema);
        }
        root.extend((!shared.is_empty()).then(|| ("$defs".to_owned(), shared.into())));
        root
    }

    fn object_extent(&self, object: &Map<String, Value>) -> (usize, usize) {
        let own = self.extent(object.values());
        let inlined = pending(object)
            .and_then(|index| self.all.get(index))
            .filter(|definition| !definition.is_shared)
            .map_or((0, 0), |definition| definition.extent);
        (own.0 + inlined.0, own.1.max(inlined.1))
    }

    fn extent<'v>(&self, values: impl Iterator<Item = &'v Value>) -> (usize, usize) {
        let of_value = |value: &Value| match value {
            Value::Object(object) => self.object_extent(object),
            Value::Array(items) => self.extent(items.iter()),
            Value::String(text) => (1 + text.len() / 64, 0),
            _ => (1, 0),
        };
        values
            .map(of_value)
            .fold((1, 1), |(size, levels), (more, below)| {
                (size + more, levels.max(below + 1))
            })
    }
}

struct Writer<'a> {
    all: Vec<Definition<'a>>,
    /// The shared definitions that have been referred to, in that order.
    named: Vec<usize>,
    name_counts: FxHashMap<String, usize>,
}

impl Writer<'_> {
    fn object(&mut self, mut object: Map<String, Value>, is_root: bool) -> Map<String, Value> {
        let Some(index) = pending(&object).filter(|&index| index < self.all.len()) else {
            object.values_mut().for_each(|value| self.value(value));
            return object;
        };
        object.shift_remove(PENDING);
        let mut resolved = match self.all[index]
            .schema
            .as_ref()
            .filter(|_| is_root || !self.all[index].is_shared)
        {
            Some(schema) => self.object(schema.clone(), is_root),
            None => Map::from_iter([(
                "$ref".to_owned(),
                format!("#/$defs/{}", self.key(index)).into(),
            )]),
        };
        for (keyword, value) in object {
            crate::infer::annotations::add_keyword(&mut resolved, &keyword, value);
        }
        resolved
    }

    fn value(&mut self, value: &mut Value) {
        match value {
            Value::Object(object) => *object = self.object(std::mem::take(object), false),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            _ => {}
        }
    }

    fn key(&mut self, index: usize) -> String {
        let name = self.all[index]
            .name
            .filter(|name| {
                name.bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            })
            .unwrap_or("Type");
        let key = self.all[index].key.get_or_insert_with(|| {
            self.named.push(index);
            let count = self.name_counts.entry(name.to_owned()).or_default();
            *count += 1;
            if *count == 1 {
                name.to_owned()
            } else {
                format!("{name}-{count}")
            }
        });
        key.clone()
    }
}

fn pending(object: &Map<String, Value>) -> Option<usize> {
    usize::try_from(object.get(PENDING)?.as_u64()?).ok()
}
