//! Translates `@template` tags into a list of type parameters.

use super::closure::to_typescript;
use super::doc::{Field, Tag};

/// `<T extends C = D, …>`, or nothing if there is no `@template`.
pub fn type_parameters(tags: &[Tag]) -> String {
    let templates = tags.iter().filter(|tag| tag.name == "template");
    let parameters: Vec<String> = templates.map(declarations).collect();

    if parameters.is_empty() {
        return String::new();
    }
    format!("<{}>", parameters.join(", "))
}

/// The parameters of one tag. In `@template {C} A, B`, the constraint is that of `A` alone.
fn declarations(tag: &Tag) -> String {
    let field = tag.field();
    let names = name_list(tag, &field);
    let (first_name, other_names) = names.split_at(names.find(',').unwrap_or(names.len()));

    let mut code = first_name.to_owned();
    if let Some(constraint) = field.kind {
        code += &format!(" extends {}", to_typescript(constraint));
    }
    if let Some(default) = field.default {
        code += &format!(" = {}", to_typescript(default));
    }
    code + other_names
}

/// `A,B` for `@template A, B The two sides.`, where `Field` takes all but `A` for the description.
fn name_list(tag: &Tag, field: &Field<'_>) -> String {
    let mut names = format!("{},", field.name);
    if !tag.text.contains(&names) {
        names.pop();
    }

    for word in field.description.split_whitespace() {
        if !names.ends_with(',') {
            break;
        }
        names += word;
    }
    names
}
