//! Helpers for the patterns of variables and parameters, such as `{ a, b: [c] = [] }`.

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Ident, ObjectPatProp, Pat, TsType};

use super::key_name;

/// One name that a pattern binds.
pub struct Binding<'a> {
    pub name: &'a Ident,
    /// The keys that lead to its value. `None` stands for a computed key or for `...`.
    pub steps: Vec<Option<Atom>>,
    pub default: Option<&'a Expr>,
    /// Whether it follows a `...`, which gathers what is left into a new object or array.
    pub is_rest: bool,
}

/// The names that a pattern binds, in the order of the source.
pub fn bindings(pattern: &Pat) -> Vec<Binding<'_>> {
    match pattern {
        Pat::Ident(name) => vec![Binding {
            name: &name.id,
            steps: Vec::new(),
            default: None,
            is_rest: false,
        }],
        Pat::Assign(assignment) => bindings_with_default(&assignment.left, &assignment.right),
        Pat::Rest(rest) => rest_bindings(&rest.arg),
        Pat::Array(array) => element_bindings(&array.elems),
        Pat::Object(object) => object.props.iter().flat_map(property_bindings).collect(),
        Pat::Invalid(_) | Pat::Expr(_) => Vec::new(),
    }
}

pub fn bound_names(pattern: &Pat) -> impl Iterator<Item = &Ident> {
    bindings(pattern).into_iter().map(|binding| binding.name)
}

/// The `a` of `a = 1`. Any other pattern is returned as it is.
pub fn without_default(pattern: &Pat) -> &Pat {
    match pattern {
        Pat::Assign(assignment) => &assignment.left,
        other => other,
    }
}

/// The `T` of `a: T`.
pub fn annotation(pattern: &Pat) -> Option<&TsType> {
    let annotation = match without_default(pattern) {
        Pat::Ident(name) => name.type_ann.as_ref()?,
        Pat::Object(object) => object.type_ann.as_ref()?,
        Pat::Array(array) => array.type_ann.as_ref()?,
        Pat::Rest(rest) => rest.type_ann.as_ref()?,
        _ => return None,
    };
    Some(&annotation.type_ann)
}

fn bindings_with_default<'a>(pattern: &'a Pat, default: &'a Expr) -> Vec<Binding<'a>> {
    let mut found = bindings(pattern);
    for binding in &mut found {
        // In `{ a } = {}`, the default is that of the object and not of `a`.
        if binding.steps.is_empty() {
            binding.default = Some(default);
        }
    }
    found
}

fn element_bindings(elements: &[Option<Pat>]) -> Vec<Binding<'_>> {
    let mut found = Vec::new();
    for (index, element) in elements.iter().enumerate() {
        if let Some(element) = element {
            found.extend(bindings_under(Some(index.to_string().into()), element));
        }
    }
    found
}

fn property_bindings(property: &ObjectPatProp) -> Vec<Binding<'_>> {
    match property {
        ObjectPatProp::KeyValue(pair) => bindings_under(key_name(&pair.key), &pair.value),
        ObjectPatProp::Assign(shorthand) => vec![Binding {
            name: &shorthand.key.id,
            steps: vec![Some(shorthand.key.sym.clone())],
            default: shorthand.value.as_deref(),
            is_rest: false,
        }],
        ObjectPatProp::Rest(rest) => rest_bindings(&rest.arg),
    }
}

fn rest_bindings(pattern: &Pat) -> Vec<Binding<'_>> {
    let mut found = bindings_under(None, pattern);
    for binding in &mut found {
        binding.is_rest = true;
    }
    found
}

/// The bindings of a pattern that takes apart the value at `key`.
fn bindings_under(key: Option<Atom>, pattern: &Pat) -> Vec<Binding<'_>> {
    let mut found = bindings(pattern);
    for binding in &mut found {
        binding.steps.insert(0, key.clone());
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::script::Script;
    use crate::parse::script::syntax::Callable;

    #[test]
    fn bindings_record_keys_defaults_and_rest() {
        let script = Script::for_test("a.js", "({ a = 1, b: [, c] = [], [key]: d, ...e }) => {}");
        let pattern = Callable::of(script.last_expression()).unwrap().parameters()[0];
        let [a, c, d, e] = &bindings(pattern)[..] else {
            panic!("expected four bindings");
        };

        assert_eq!(script.source(a.default.unwrap()), "1");
        assert_eq!(c.steps, [Some("b".into()), Some("1".into())]);
        assert!(c.default.is_none());
        assert_eq!(d.steps, [None]);
        assert!(e.is_rest && !d.is_rest);
    }
}
