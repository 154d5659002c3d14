//! Where the references of a schema lead. Nothing outside the schema is ever fetched.

use fluent_uri::{Iri, IriRef};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::dialect::Dialect;
use super::{referent, shape_in_any_dialect, subschemas};

/// Stands for the address of a schema that gives none.
const ROOT: &str = "schema:///root/";

pub const REFERRING: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

pub struct References<'s> {
    pub root: &'s Value,
    pub dialect: Dialect,
    /// Whether any schema has `unevaluatedItems` or `unevaluatedProperties`.
    pub asks_what_is_evaluated: bool,
    has_dynamic_reference: bool,
    /// What each `$id` and anchor names, by its absolute address.
    named: FxHashMap<String, &'s Value>,
    addresses: Vec<String>,
    /// For each schema, the position of the address that its references start from.
    bases: FxHashMap<*const Map<String, Value>, usize>,
    /// The dynamic anchors, by their base and name. A `$recursiveAnchor` has no name.
    dynamic: FxHashMap<(usize, &'s str), &'s Value>,
}

impl<'s> References<'s> {
    pub fn of(root: &'s Value) -> Self {
        let dialect = Dialect::of(root).unwrap_or(Dialect::Draft2020);
        let (named, bases, dynamic, asks_what_is_evaluated, has_dynamic_reference) =
            Default::default();
        let mut references = Self {
            root,
            dialect,
            asks_what_is_evaluated,
            has_dynamic_reference,
            named,
            addresses: vec![ROOT.to_owned()],
            bases,
            dynamic,
        };
        references.named.insert(ROOT.to_owned(), root);
        references.add(root, 0);
        for (_, schema) in subschemas(root) {
            references.asks_what_is_evaluated |= schema
                .keys()
                .any(|keyword| keyword.starts_with("unevaluated"));
            references.has_dynamic_reference |= REFERRING[1..]
                .iter()
                .any(|keyword| schema.contains_key(*keyword));
        }
        references
    }

    fn add(&mut self, value: &'s Value, mut base: usize) {
        let Value::Object(schema) = value else { return };
        let dialect = self.dialect;
        let text = |keyword: &str| dialect.keyword(schema, keyword)?.as_str();
        let id = text("$id")
            .or(text("id"))
            .filter(|_| !dialect.is_bare_reference(schema));
        let (address, fragment) = id.map_or(("", ""), split);
        if !address.is_empty() {
            self.addresses.push(self.absolute(base, address));
            base = self.addresses.len() - 1;
            self.named
                .entry(self.addresses[base].clone())
                .or_insert(value);
        }
        // Common validators take an `$anchor` in any dialect.
        let anchor = schema.get("$anchor").and_then(Value::as_str);
        for anchor in [
            Some(fragment).filter(|name| !name.is_empty()),
            anchor,
            text("$dynamicAnchor"),
        ] {
            self.named
                .extend(anchor.map(|anchor| (format!("{}#{anchor}", self.addresses[base]), value)));
        }
        self.dynamic.extend(
            self.dynamic_anchor(schema)
                .map(|anchor| ((base, anchor), value)),
        );
        self.bases.insert(schema, base);
        for (keyword, value) in schema {
            for (_, inner) in shape_in_any_dialect(keyword).schemas(value) {
                self.add(inner, base);
            }
        }
    }

    fn dynamic_anchor(&self, schema: &'s Map<String, Value>) -> Option<&'s str> {
        let is_recursive = self
            .dialect
            .keyword(schema, "$recursiveAnchor")
            .is_some_and(|flag| flag == true);
        self.dialect
            .keyword(schema, "$dynamicAnchor")
            .and_then(Value::as_str)
            .or(is_recursive.then_some(""))
    }

    /// A schema under an unknown keyword, or one made up for a comparison, counts as part of the root.
    pub fn base(&self, schema: &Map<String, Value>) -> usize {
        let known =
            |schema: &Map<String, Value>| self.bases.get(&std::ptr::from_ref(schema)).copied();
        known(schema)
            .or_else(|| known(self.root.as_object()?))
            .unwrap_or_default()
    }

    /// What a reference that stands in `schema` points at.
    pub fn target(&self, schema: &Map<String, Value>, reference: &str) -> Option<&'s Value> {
        let (address, fragment) = split(reference);
        let address = self.absolute(self.base(schema), address);
        if fragment.is_empty() || fragment.starts_with('/') {
            referent(self.named.get(&address)?, &format!("#{fragment}"))
        } else {
            self.named.get(&format!("{address}#{fragment}")).copied()
        }
    }

    /// Whether a target can depend on the way that led to its reference.
    pub fn are_dynamic(&self) -> bool {
        self.has_dynamic_reference && self.dynamic.len() > 1
    }

    /// `scope` holds the base of each schema on the way here, outermost first.
    pub fn dynamic_target(
        &self,
        schema: &Map<String, Value>,
        reference: &str,
        scope: &[usize],
    ) -> Option<&'s Value> {
        let target = self.target(schema, reference)?;
        let anchor = target
            .as_object()
            .and_then(|target| self.dynamic_anchor(target));
        let anchor = anchor.filter(|&anchor| anchor == split(reference).1);
        scope
            .iter()
            .find_map(|&base| self.dynamic.get(&(base, anchor?)).copied())
            .or(Some(target))
    }

    /// An address that is no URI, such as `My Type`, is just a name.
    fn absolute(&self, base: usize, address: &str) -> String {
        let base = self.addresses[base].as_str();
        if address.is_empty() {
            return base.to_owned();
        }
        let resolved = || {
            IriRef::parse(address)
                .ok()?
                .resolve_against(&Iri::parse(base).ok()?)
                .ok()
        };
        resolved().map_or_else(|| address.to_owned(), Iri::into_string)
    }
}

/// A copy in which each `$ref` is a pointer from the root, so that a part means the same when it is taken out.
pub fn with_plain_references(root: &Value) -> Value {
    let (references, parts, mut copy) = (References::of(root), subschemas(root), root.clone());
    let pointer = |path: &[String]| -> String {
        path.iter()
            .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
            .collect()
    };
    let places: FxHashMap<*const Map<String, Value>, usize> = parts
        .iter()
        .enumerate()
        .map(|(position, (_, part))| (std::ptr::from_ref(*part), position))
        .collect();
    for (path, part) in &parts {
        let Some(Value::Object(own)) = copy.pointer_mut(&pointer(path)) else {
            continue;
        };
        own.shift_remove("$id");
        let target = part
            .get("$ref")
            .and_then(|reference| references.target(part, reference.as_str()?)?.as_object());
        if let Some(&position) = target.and_then(|target| places.get(&std::ptr::from_ref(target))) {
            own["$ref"] = format!("#{}", pointer(&parts[position].0).replace('%', "%25")).into();
        }
    }
    copy
}

fn split(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}
