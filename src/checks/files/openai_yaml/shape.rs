//! The keys of `agents/openai.yaml`, and the value that each takes.

pub enum Shape {
    Text {
        max_length: usize,
    },
    Boolean,
    Number,
    Colour,
    /// The path of an image in the skill.
    Icon,
    List(&'static Shape),
    Map(&'static [Key]),
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
}

pub const FILE: Shape = Shape::Map(&[
    optional("interface", INTERFACE),
    optional("policy", POLICY),
    optional("dependencies", DEPENDENCIES),
]);

const INTERFACE: Shape = Shape::Map(&[
    optional("display_name", SHORT_TEXT),
    optional("short_description", LONG_TEXT),
    optional("default_prompt", LONG_TEXT),
    optional("brand_color", Shape::Colour),
    optional("icon_small", Shape::Icon),
    optional("icon_large", Shape::Icon),
]);

const POLICY: Shape = Shape::Map(&[
    optional("allow_implicit_invocation", Shape::Boolean),
    optional("products", Shape::List(&ANY_TEXT)),
]);

const DEPENDENCIES: Shape = Shape::Map(&[optional("tools", Shape::List(&TOOL))]);

const TOOL: Shape = Shape::Map(&[
    required("type", SHORT_TEXT),
    required("value", LONG_TEXT),
    optional("description", ANY_TEXT),
    optional("transport", ANY_TEXT),
    optional("command", ANY_TEXT),
    optional("url", ANY_TEXT),
    optional("oauth", OAUTH),
]);

const OAUTH: Shape = Shape::Map(&[optional("callbackPort", Shape::Number)]);

const SHORT_TEXT: Shape = Shape::Text { max_length: 64 };
const LONG_TEXT: Shape = Shape::Text { max_length: 1024 };
const ANY_TEXT: Shape = Shape::Text {
    max_length: usize::MAX,
};

const fn required(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: true,
    }
}

const fn optional(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: false,
    }
}

impl Shape {
    /// The type of YAML value that it takes, for a message.
    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Text { .. } | Self::Colour | Self::Icon => "a string",
            Self::Boolean => "`true` or `false`",
            Self::Number => "a number",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
        }
    }
}
