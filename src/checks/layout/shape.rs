//! Compares a manifest with the shape that its host wants.

use crate::base::text::{Span, listed};
use crate::findings::quoted;
use crate::parse::yaml::{Kind, Node};

pub enum Shape {
    Text,
    /// Text that is not empty and has no space.
    Name,
    Url,
    /// Text that starts with `./`, and has one of these endings if any are given.
    Path(&'static [&'static str]),
    Boolean,
    Null,
    List(&'static Shape),
    /// Other keys are allowed.
    Map(&'static [Key]),
    /// The first of these that takes the value's type decides.
    AnyOf(&'static [Shape]),
    /// Like the shape, or else exactly `.`.
    OrDot(&'static Shape),
    Any,
}

pub struct Key {
    name: &'static str,
    shape: Shape,
    is_required: bool,
}

pub const fn required(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: true,
    }
}

pub const fn optional(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: false,
    }
}

pub struct Misfit {
    pub span: Span,
    pub message: String,
}

impl Shape {
    /// `subject` starts each message about `value` itself.
    pub fn misfits(&self, subject: &str, value: &Node) -> Vec<Misfit> {
        let only = |fault: String| {
            vec![Misfit {
                span: value.span,
                message: format!("{subject} {fault}."),
            }]
        };
        if !self.takes_type_of(value) {
            let (wanted, found) = (self.type_name(), value.kind_name());
            return only(format!("must be {wanted}, but it is {found}"));
        }

        match self {
            Self::AnyOf(shapes) => {
                let shape = shapes.iter().find(|shape| shape.takes_type_of(value));
                shape.unwrap_or(&Self::Any).misfits(subject, value)
            }
            Self::OrDot(_) if value.text() == Some(".") => Vec::new(),
            Self::OrDot(shape) => shape.misfits(subject, value),
            Self::List(shape) => {
                let subject = format!("Each entry of {subject}");
                let items = value.items().iter();
                items
                    .flat_map(|item| shape.misfits(&subject, item))
                    .collect()
            }
            Self::Map(keys) => misfits_of_map(keys, subject, value),
            _ => match self.fault_in_text(value.text().unwrap_or_default()) {
                Some(fault) => only(fault),
                None => Vec::new(),
            },
        }
    }

    fn takes_type_of(&self, value: &Node) -> bool {
        match self {
            Self::Text | Self::Name | Self::Url | Self::Path(_) => value.is(Kind::String),
            Self::Boolean => value.is(Kind::Boolean),
            Self::Null => value.is(Kind::Null),
            Self::List(_) => value.is_list(),
            Self::Map(_) => value.is_map(),
            Self::AnyOf(shapes) => shapes.iter().any(|shape| shape.takes_type_of(value)),
            Self::OrDot(shape) => shape.takes_type_of(value),
            Self::Any => true,
        }
    }

    fn type_name(&self) -> String {
        let name = match self {
            Self::Text | Self::Name => "a string",
            Self::Url => "a URL",
            Self::Path(_) => "a path",
            Self::Boolean => "`true` or `false`",
            Self::Null => "`null`",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::AnyOf(shapes) => return listed(shapes.iter().map(Self::type_name), "or"),
            Self::OrDot(shape) => return shape.type_name(),
            Self::Any => "a value",
        };
        name.to_owned()
    }

    fn fault_in_text(&self, text: &str) -> Option<String> {
        let demand = match self {
            Self::Name if text.is_empty() || text.contains(' ') => {
                "be a name without spaces".to_owned()
            }
            Self::Url if !text.contains(':') => "be a URL".to_owned(),
            // A server's package may be fetched.
            Self::Path(endings) if endings.contains(&".mcpb") && text.contains("://") => {
                return None;
            }
            Self::Path(_) if !text.starts_with("./") => "start with `./`".to_owned(),
            Self::Path(endings @ [usual, ..])
                if !endings.iter().any(|ending| text.ends_with(ending)) =>
            {
                format!("name a `{usual}` file")
            }
            _ => return None,
        };

        let found = if text.is_empty() {
            "empty".to_owned()
        } else {
            quoted(text)
        };
        Some(format!("must {demand}, but it is {found}"))
    }
}

fn misfits_of_map(keys: &[Key], subject: &str, map: &Node) -> Vec<Misfit> {
    let mut misfits = Vec::new();

    for key in keys {
        let name = format!("`{}`", key.name);
        match map.get(key.name) {
            Some(value) => misfits.extend(key.shape.misfits(&name, value)),
            None if key.is_required => misfits.push(Misfit {
                span: Span::at(map.span.start, 1),
                message: format!("{subject} needs the key {name}."),
            }),
            None => {}
        }
    }
    misfits
}
