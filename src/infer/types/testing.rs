//! Evaluates a type for a unit test, and prints the result as TypeScript.

use std::rc::Rc;

use super::Types;
use super::model::{Arity, Element, Literal, Mutability, Object, Template, Ty, Type};
use super::references::Dialect;
use crate::infer::site::{Exact, Site};
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;
use crate::tree::{Place, SkillTree};

pub fn evaluate(ty: &str) -> String {
    evaluate_with("", ty)
}

/// What `ty` evaluates to after `declarations`, or `error: ` and the message.
pub fn evaluate_with(declarations: &str, ty: &str) -> String {
    let mut tree = SkillTree::new(Place::default());
    tree.set_text("test.ts", format!("{declarations}\ntype Tested = {ty};"));
    let modules = Modules::new(&tree);
    let script = modules.get("test.ts").unwrap();
    assert!(script.errors.is_empty(), "{:?}", script.errors);

    let program = Rc::new(Program::new(&modules));
    let mut types = Types::new(program.clone(), Site::of(script, &script.module));
    let env = types.env(program.module_scope(script));
    let tested = types.resolve_type_name(&["Tested"], Vec::new(), &env, Dialect::TypeScript);

    match tested.and_then(|tested| print(&mut types, tested)) {
        Ok(printed) => printed,
        Err(problem) => format!("error: {}", problem.message),
    }
}

fn print(types: &mut Types<'_>, ty: Ty) -> Exact<String> {
    let printed = match types.shape(ty)? {
        Type::Literal(Literal::String(text), _) => format!("'{text}'"),
        Type::Literal(literal, _) => literal.text().to_string(),
        Type::Template(template) => print_template(types, &template)?,
        Type::Branded(base, brand, _) => print_all(types, &[base, brand])?.join(" & "),
        Type::Union(members) => print_all(types, &members)?.join(" | "),
        Type::Object(id) => print_object(types, &types.object(id))?,
        Type::List {
            elements,
            mutability,
        } => print_list(types, &elements, mutability)?,
        Type::NonPrimitive => "object".to_owned(),
        Type::Date => "Date".to_owned(),
        Type::Opaque(name, _) => name.to_owned(),
        keyword => format!("{keyword:?}").to_lowercase(),
    };
    Ok(printed)
}

fn print_all(types: &mut Types<'_>, list: &[Ty]) -> Exact<Vec<String>> {
    list.iter().map(|&ty| print(types, ty)).collect()
}

fn print_template(types: &mut Types<'_>, template: &Template) -> Exact<String> {
    let mut printed = template.texts[0].clone();
    for (&placeholder, text) in template.placeholders.iter().zip(&template.texts[1..]) {
        printed += &format!("${{{}}}{text}", print(types, placeholder)?);
    }
    Ok(format!("`{printed}`"))
}

fn print_object(types: &mut Types<'_>, object: &Object<'_>) -> Exact<String> {
    let mut parts = Vec::new();
    for (name, member) in &object.members {
        let mark = if member.is_optional { "?" } else { "" };
        parts.push(format!("{name}{mark}: {}", print(types, member.ty)?));
    }
    for index in &object.indexes {
        let key = print(types, index.key)?;
        parts.push(format!("[key: {key}]: {}", print(types, index.value)?));
    }
    Ok(format!("{{ {} }}", parts.join("; ")))
}

fn print_list(
    types: &mut Types<'_>,
    elements: &[Element],
    mutability: Mutability,
) -> Exact<String> {
    let mut parts = Vec::new();
    for element in elements {
        let ty = print(types, element.ty)?;
        parts.push(match element.arity {
            Arity::Required => ty,
            Arity::Optional => format!("({ty})?"),
            Arity::Rest => format!("...({ty})[]"),
            Arity::Variadic => format!("...{ty}"),
        });
    }

    match mutability {
        Mutability::Mutable => Ok(format!("[{}]", parts.join(", "))),
        Mutability::Readonly => Ok(format!("readonly [{}]", parts.join(", "))),
    }
}
