//! The values of a traced script.

use std::rc::Rc;

use indexmap::IndexMap;
use ruff_python_ast::{Expr, Parameters, Stmt};
use rustc_hash::FxBuildHasher;

use super::scopes::ScopeId;
use crate::command_line::model::{Definition, Parameter};
use crate::command_line::python::libraries::{Parser, ParserPart};

#[derive(Clone, Default)]
pub enum Value<'a> {
    /// Only running the script would tell.
    #[default]
    Unknown,
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Rc<str>),
    /// Something that can change.
    Object(ObjectId),
    Module(ScopeId),
    /// A name that the skill does not define: `int`, or `argparse.ArgumentParser`.
    External(Rc<str>),
    /// A call or subscript of such a name that is read later: `click.Choice(units)`, `Optional[int]`.
    Record(Rc<Record<'a>>),
    /// A method of a string, a list, a dictionary or a parser, with its receiver.
    Method(Rc<(Self, &'a str)>),
    /// A function of the skill, with the instance or class that it was taken from.
    Bound(ObjectId, ObjectId),
    ParserPart(ObjectId, ParserPart),
    /// `sys.argv` from this index on.
    Argv(usize),
    /// The length of that.
    ArgvLength(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectId(pub(super) usize);

pub enum Object<'a> {
    /// Code that cannot be traced may have changed it.
    Unknown,
    /// Also a tuple or a set.
    List(Vec<Value<'a>>),
    Dict(Vec<(Value<'a>, Value<'a>)>),
    Function(Function<'a>),
    Class(Class<'a>),
    /// With its members.
    Enum(Vec<Value<'a>>),
    Instance(Instance<'a>),
    Parser(Box<Parser>),
}

pub type Names<'a> = IndexMap<&'a str, Value<'a>, FxBuildHasher>;

#[derive(Clone)]
pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: Option<&'a Parameters>,
    pub body: Body<'a>,
    pub defaults: Rc<Names<'a>>,
    /// The scope that it was defined in.
    pub scope: ScopeId,
    pub binding: Binding,
    /// What click's decorators have attached to it, innermost first. `None` is one that is not known.
    pub click_parameters: Vec<Option<Parameter>>,
    /// The function that `functools.wraps` makes it stand for.
    pub wrapped: Option<ObjectId>,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Lambda(&'a Expr),
}

/// What a function in a class gets as its first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Instance,
    Class,
    Nothing,
}

pub struct Class<'a> {
    pub bases: Vec<Value<'a>>,
    pub attributes: Names<'a>,
}

pub struct Instance<'a> {
    pub class: Option<ObjectId>,
    pub attributes: Names<'a>,
}

pub struct Record<'a> {
    pub name: Rc<str>,
    pub call: Call<'a>,
    /// `cli` in `cli.command()`.
    pub receiver: Option<ObjectId>,
}

/// The arguments of one call.
#[derive(Clone, Default)]
pub struct Call<'a> {
    pub positional: Vec<Value<'a>>,
    pub keywords: Vec<(Rc<str>, Value<'a>)>,
    /// Whether there are more, from a `*` or `**` of something unknown.
    pub is_open: bool,
    pub definition: Definition,
}

impl<'a> Value<'a> {
    pub fn text(text: &str) -> Self {
        Self::Str(text.into())
    }

    pub fn record(name: &str, call: Call<'a>, receiver: Option<ObjectId>) -> Self {
        Self::Record(Rc::new(Record {
            name: name.into(),
            call,
            receiver,
        }))
    }

    pub fn generic_type(name: &str, arguments: Vec<Self>) -> Self {
        let call = Call {
            positional: arguments,
            ..Call::default()
        };
        Self::record(name, call, None)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<ObjectId> {
        match self {
            Self::Object(id) => Some(*id),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The name of an `External`.
    pub fn external(&self) -> Option<&str> {
        match self {
            Self::External(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(
            self,
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Str(_)
        )
    }

    /// Whether both are sure to be the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(one), Self::Bool(other)) => one == other,
            (Self::Str(one), Self::Str(other)) | (Self::External(one), Self::External(other)) => {
                one == other
            }
            (Self::Object(one), Self::Object(other)) => one == other,
            (Self::Module(one), Self::Module(other)) => one == other,
            (Self::Argv(one), Self::Argv(other)) => one == other,
            _ => self.as_number().is_some() && self.as_number() == other.as_number(),
        }
    }
}

impl<'a> Call<'a> {
    /// `None` if it is left out, or given as Python's `None`.
    pub fn keyword(&self, name: &str) -> Option<&Value<'a>> {
        let (_, value) = self.keywords.iter().rfind(|(key, _)| **key == *name)?;
        (!matches!(value, Value::None)).then_some(value)
    }

    /// An argument that may be given by its place or by its name.
    pub fn argument(&self, position: usize, name: &str) -> Option<&Value<'a>> {
        match self.positional.get(position) {
            Some(Value::None) => None,
            Some(value) => Some(value),
            None => self.keyword(name),
        }
    }

    /// The value of a `True` or `False` keyword. `None` if it is not known.
    pub fn switch(&self, name: &str, default: bool) -> Option<bool> {
        match self.keyword(name) {
            None => Some(default),
            Some(Value::Bool(is_on)) => Some(*is_on),
            Some(_) => None,
        }
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.keyword(name)?.as_str().map(str::to_owned)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.keyword(name).is_some())
    }

    pub fn values(&self) -> impl Iterator<Item = &Value<'a>> {
        let by_name = self.keywords.iter().map(|(_, value)| value);
        self.positional.iter().chain(by_name)
    }
}
