//! Records which parts of arrays and objects an evaluation has read, so that a later change to one can be found.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Identity, Value};

#[derive(Default)]
pub struct ReadLog<'a> {
    containers: FxHashMap<Identity, Reads<'a>>,
}

/// What was read of one array or object.
struct Reads<'a> {
    is_whole: bool,
    keys: FxHashSet<Rc<str>>,
    /// Keeps the container alive, so that no other one gets its identity.
    _container: Value<'a>,
}

impl<'a> ReadLog<'a> {
    pub fn record_whole(&mut self, container: &Value<'a>) {
        if let Some(reads) = self.reads_of(container) {
            reads.is_whole = true;
        }
    }

    pub fn record_key(&mut self, container: &Value<'a>, key: &str) {
        if let Some(reads) = self.reads_of(container) {
            reads.keys.insert(key.into());
        }
    }

    /// Whether `key` of a container was read. `None` is a key that is not known, which may be any.
    pub fn contains(&self, container: Identity, key: Option<&str>) -> bool {
        let Some(reads) = self.containers.get(&container) else {
            return false;
        };
        reads.is_whole || key.is_none_or(|key| reads.keys.contains(key))
    }

    /// `None` for a primitive, which cannot change.
    fn reads_of(&mut self, container: &Value<'a>) -> Option<&mut Reads<'a>> {
        let entry = self.containers.entry(container.identity()?);

        Some(entry.or_insert_with(|| Reads {
            is_whole: false,
            keys: FxHashSet::default(),
            _container: container.clone(),
        }))
    }
}
