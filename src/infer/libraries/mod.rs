//! Reads the schemas that a script builds with zod or TypeBox, without running or reading those packages.
//!
//! `imports` recognises a library by its import specifier. `constants` evaluates the script's own code, and hands
//! each call of a library to `zod` or `typebox`. They build the nodes of `model`, which `emit` turns into JSON Schema.

mod call;
pub mod emit;
pub mod export;
mod facts;
pub mod imports;
pub mod model;
mod patterns;
mod properties;
mod typebox;
mod zod;

pub use self::call::Call;
use self::imports::{Import, Library};
use self::model::SchemaId;
use super::constants::Constants;
use super::constants::value::{Constant, Value};
use super::problem::{Problem, ProblemKind};
use super::site::{Exact, Site};
use crate::findings::quoted;

/// What a call such as `z.string()` gives.
pub fn call_function<'a>(
    constants: &mut Constants<'a>,
    function: &Import,
    arguments: Vec<Constant<'a>>,
    site: Site<'a>,
) -> Exact<Value<'a>> {
    let name = function.path.join(".");
    let mut call = Call::new(constants, function.library, &name, arguments, site);
    call.is_mini = function.is_mini;

    match function.library {
        Library::Zod3 | Library::Zod4 => zod::function(&mut call),
        Library::ZodToJsonSchema => zod::convert_with_package(&mut call),
        Library::TypeBox0 | Library::TypeBox1 => typebox::function(&mut call),
        Library::Unread(package) => Err(unread_library(package, site)),
    }
}

/// What a call such as `schema.optional()` gives.
pub fn call_method<'a>(
    constants: &mut Constants<'a>,
    receiver: SchemaId,
    name: &str,
    arguments: Vec<Constant<'a>>,
    site: Site<'a>,
) -> Exact<Value<'a>> {
    let library = constants.schemas[receiver].library;
    let is_mini = constants.schemas[receiver].is_mini;
    let mut call = Call::new(constants, library, name, arguments, site);
    call.is_mini = is_mini;

    if library.is_typebox() {
        return typebox::method(&mut call, receiver).map(Value::Schema);
    }
    if !zod::has_method(&call) {
        return Err(call.unknown());
    }
    zod::method(&mut call, receiver)
}

/// The value of a property such as `schema.shape`.
pub fn read_property<'a>(
    constants: &mut Constants<'a>,
    owner: SchemaId,
    key: &str,
    site: Site<'a>,
) -> Exact<Value<'a>> {
    let library = constants.schemas[owner].library;
    Call::new(constants, library, key, Vec::new(), site).property(owner)
}

/// The error for a schema of a library that is not read, with a way to use it all the same.
pub fn unread_library(package: &str, site: Site<'_>) -> Box<Problem> {
    let conversion = match package {
        "valibot" => {
            "`toJsonSchema(Schema, { typeMode: 'input', target: 'draft-2020-12' })`, from `@valibot/to-json-schema`,"
        }
        "arktype" => "`Schema.in.toJsonSchema()`",
        _ => "its JSON Schema",
    };
    let message = format!(
        "{} uses {}, and only the schemas of zod and TypeBox can be read.",
        site.quoted(),
        quoted(package)
    );
    let help = format!(
        "Save {conversion} as `scripts/lib/input.json`, and write \
         `export {{ default as inputSchema }} from './lib/input.json'`."
    );
    site.error(ProblemKind::UnsupportedType, message, &help)
}
