//! The defaults that destructuring gives: `run({ limit = 20 })`, and `const { limit = 20 } = input`.

use serde_json::{Map, Value};
use swc_ecma_ast::{Expr, Ident, Pat};

use super::input_parameter;
use super::properties::properties_at;
use crate::infer::annotations::Remarks;
use crate::infer::constants::Constants;
use crate::infer::site::Site;
use crate::parse::script::syntax::{Binding, bindings, unwrapped, without_default};
use crate::schema::Kinds;
use crate::semantic::functions::Function;

/// Adds each default that is a constant to the schema of its field.
pub fn add_defaults<'a>(
    constants: &mut Constants<'a>,
    remarks: &mut Remarks<'a>,
    function: Function<'a>,
    schema: &mut Map<String, Value>,
) {
    let script = constants.program.script(function.scope);

    for binding in input_patterns(function).into_iter().flat_map(bindings) {
        let (Some(default), Some(path)) = (binding.default, field_path(&binding)) else {
            continue;
        };
        let constant = constants.evaluate(default, function.scope);
        let Ok(value) = constant.and_then(|constant| constant.to_json()) else {
            continue;
        };

        set_default(schema, &path, &value);
        remarks.defaults.push((value, Site::of(script, default)));
    }
}

/// The first parameter, and the patterns at the top level of the body that destructure it.
fn input_patterns(function: Function<'_>) -> Vec<&Pat> {
    let Some(parameter) = input_parameter(function).map(without_default) else {
        return Vec::new();
    };
    let mut patterns = vec![parameter];
    let Pat::Ident(input) = parameter else {
        return patterns;
    };

    let statements = function.callable.statements().iter();
    for declaration in statements.filter_map(|statement| statement.as_decl()?.as_var()) {
        for variable in &declaration.decls {
            if let Some(value) = &variable.init
                && is_variable(value, input)
            {
                patterns.push(&variable.name);
            }
        }
    }
    patterns
}

fn is_variable(expr: &Expr, variable: &Ident) -> bool {
    matches!(unwrapped(expr), Expr::Ident(name) if name.to_id() == variable.to_id())
}

/// The keys from the input down to the field that a binding reads, if they are all known.
fn field_path<'b>(binding: &'b Binding<'_>) -> Option<Vec<&'b str>> {
    if binding.steps.is_empty() {
        return None;
    }
    binding.steps.iter().map(Option::as_deref).collect()
}

fn set_default(schema: &mut Map<String, Value>, path: &[&str], value: &Value) {
    for property in properties_at(schema, path) {
        // `{ note = null }` on a `note?: string` marks its absence. It is no value that a caller could send.
        let marks_absence = value.is_null() && !Kinds::of_schema(property).overlaps(Kinds::NULL);
        if !marks_absence {
            property.insert("default".to_owned(), value.clone());
        }
    }
}
