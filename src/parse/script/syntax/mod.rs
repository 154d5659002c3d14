//! Small helpers for swc's syntax tree that several passes share.

mod callable;
mod expressions;
mod patterns;
mod statements;

pub use self::callable::Callable;
pub use self::expressions::{
    as_call, as_member, as_named_member, key_name, literal_text, member_name, string_of, unwrapped,
};
pub use self::patterns::{Binding, annotation, bindings, bound_names, without_default};
pub use self::statements::{declaration_of, declared_names, flattened, is_ambient_value};
