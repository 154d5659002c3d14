//! Resolves the references of a schema. Nothing outside the schema is ever fetched.

use fluent_uri::{Iri, IriRef};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Schema;
use super::dialect::Dialect;
use super::shape::Shape;
use super::walk::{pointer_to, referent, subschemas};

pub const REFERENCE_KEYWORDS: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

/// The base URI of a root that has no `$id`.
const DEFAULT_BASE: &str = "schema:///root/";

/// A base URI, as an index into `References::base_uris`. Each `$id` starts a new one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Base(usize);

pub struct References<'s> {
    pub dialect: Dialect,
    /// What each `$id` and anchor names, by its absolute URI.
    named: FxHashMap<String, &'s Value>,
    base_uris: Vec<String>,
    bases: FxHashMap<*const Schema, Base>,
    root_base: Base,
    dynamic_anchors: FxHashMap<(Base, &'s str), &'s Value>,
}

impl<'s> References<'s> {
    pub fn of(root: &'s Value) -> Self {
        let mut references = Self {
            dialect: Dialect::of(root).unwrap_or(Dialect::Draft2020),
            named: FxHashMap::from_iter([(DEFAULT_BASE.to_owned(), root)]),
            base_uris: vec![DEFAULT_BASE.to_owned()],
            bases: FxHashMap::default(),
            root_base: Base(0),
            dynamic_anchors: FxHashMap::default(),
        };

        references.index(root, references.root_base);
        if let Value::Object(root) = root {
            references.root_base = references.base(root);
        }
        references
    }

    /// What a reference that stands in `schema` points at.
    pub fn resolve(&self, schema: &Schema, reference: &str) -> Option<&'s Value> {
        let (uri, fragment) = split_fragment(reference);
        let uri = self.absolute(self.base(schema), uri);

        let is_pointer = fragment.is_empty() || fragment.starts_with('/');
        if is_pointer {
            referent(self.named.get(&uri)?, &format!("#{fragment}"))
        } else {
            self.named.get(&format!("{uri}#{fragment}")).copied()
        }
    }

    /// Resolves a `$dynamicRef` or `$recursiveRef`. `scope` has the base of each schema on the way to it,
    /// outermost first.
    pub fn resolve_dynamic(
        &self,
        schema: &Schema,
        reference: &str,
        scope: &[Base],
    ) -> Option<&'s Value> {
        let target = self.resolve(schema, reference)?;
        let (_, fragment) = split_fragment(reference);

        // Unless it points at a dynamic anchor, it works as a `$ref` does.
        let anchor = target
            .as_object()
            .and_then(|target| self.dynamic_anchor(target));
        if anchor != Some(fragment) {
            return Some(target);
        }

        let outermost = scope
            .iter()
            .find_map(|&base| self.dynamic_anchors.get(&(base, anchor?)));
        Some(outermost.copied().unwrap_or(target))
    }

    /// A schema under an unknown keyword, or one made up for a comparison, counts as part of the root.
    pub fn base(&self, schema: &Schema) -> Base {
        self.bases
            .get(&std::ptr::from_ref(schema))
            .copied()
            .unwrap_or(self.root_base)
    }

    /// Records the base, `$id` and anchors of a schema, and of all those inside it.
    fn index(&mut self, value: &'s Value, mut base: Base) {
        let Value::Object(schema) = value else { return };

        let (uri, fragment) = split_fragment(self.id(schema).unwrap_or_default());
        if !uri.is_empty() {
            let uri = self.absolute(base, uri);
            self.named.entry(uri.clone()).or_insert(value);
            base = Base(self.base_uris.len());
            self.base_uris.push(uri);
        }
        self.bases.insert(schema, base);

        // Before 2019, an anchor was written `"$id": "#name"`.
        self.add_anchor(base, fragment, value);
        // Common validators take an `$anchor` in any dialect.
        if let Some(Value::String(name)) = schema.get("$anchor") {
            self.add_anchor(base, name, value);
        }
        if let Some(name) = self.dynamic_anchor(schema) {
            self.add_anchor(base, name, value);
            self.dynamic_anchors.insert((base, name), value);
        }

        for (keyword, value) in schema {
            for (_, inner) in Shape::in_any_dialect(keyword).schemas(value) {
                self.index(inner, base);
            }
        }
    }

    fn add_anchor(&mut self, base: Base, name: &str, schema: &'s Value) {
        if !name.is_empty() {
            self.named
                .insert(format!("{}#{name}", self.base_uris[base.0]), schema);
        }
    }

    fn id(&self, schema: &'s Schema) -> Option<&'s str> {
        if self.dialect.is_bare_reference(schema) {
            return None;
        }

        let keyword = if self.dialect == Dialect::Draft4 {
            "id"
        } else {
            "$id"
        };
        schema.get(keyword)?.as_str()
    }

    /// `"$recursiveAnchor": true` is a dynamic anchor with an empty name.
    fn dynamic_anchor(&self, schema: &'s Schema) -> Option<&'s str> {
        if self.dialect.keyword(schema, "$recursiveAnchor") == Some(&Value::Bool(true)) {
            return Some("");
        }
        self.dialect.keyword(schema, "$dynamicAnchor")?.as_str()
    }

    fn absolute(&self, base: Base, uri: &str) -> String {
        let base = &self.base_uris[base.0];
        if uri.is_empty() {
            return base.clone();
        }

        // An `$id` that is no URI, such as `My Type`, is just a name.
        join_uris(base, uri).unwrap_or_else(|| uri.to_owned())
    }
}

/// A copy in which each `$ref` is a pointer from the root, so that a part means the same when it is taken out.
pub fn with_plain_references(root: &Value) -> Value {
    let references = References::of(root);
    let parts = subschemas(root);
    let paths: FxHashMap<*const Schema, &[String]> = parts
        .iter()
        .map(|part| (std::ptr::from_ref(part.schema), &part.path[..]))
        .collect();

    let mut copy = root.clone();
    for part in &parts {
        let Some(Value::Object(copied)) = copy.pointer_mut(&pointer_to(&part.path)) else {
            continue;
        };
        copied.shift_remove("$id");

        if let Some(Value::String(reference)) = part.schema.get("$ref")
            && let Some(Value::Object(target)) = references.resolve(part.schema, reference)
            && let Some(path) = paths.get(&std::ptr::from_ref(target))
        {
            let fragment = pointer_to(path).replace('%', "%25");
            copied["$ref"] = format!("#{fragment}").into();
        }
    }
    copy
}

fn join_uris(base: &str, relative: &str) -> Option<String> {
    let base = Iri::parse(base).ok()?;
    let joined = IriRef::parse(relative).ok()?.resolve_against(&base).ok()?;
    Some(joined.into_string())
}

fn split_fragment(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}
