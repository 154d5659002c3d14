//! A YAML tree with byte spans, built from the events of `granit-parser`.

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StrInput};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::limits;
use crate::base::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar),
    List(Vec<Node>),
    Map(Vec<Pair>),
    /// Not valid YAML, which is reported apart.
    Broken,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    /// As written, whatever its kind: `1.10` stays `1.10`.
    pub text: String,
    pub kind: Kind,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    Block,
    /// The text that the author typed, where it is not valid YAML.
    Recovered,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub offset: usize,
    pub message: String,
    pub past_limit: bool,
}

/// Reads the one document in `span` of `text`.
pub fn parse(text: &str, span: Span) -> Result<Node, Error> {
    let source = &text[span.range()];
    let mut builder = Builder {
        events: Parser::new_from_str(source),
        source,
        offset: span.start,
        anchors: FxHashMap::default(),
        values: 0,
    };
    let mut root = None;
    while let Some((event, at)) = builder.next()? {
        if event.is_node() {
            if root.is_some() {
                return Err(Error {
                    offset: at.start,
                    message: "a second document starts here".to_owned(),
                    past_limit: false,
                });
            }
            root = Some(builder.node(event, at, 0)?);
        }
    }
    Ok(root.unwrap_or(Node {
        span,
        value: Value::Map(Vec::new()),
    }))
}

/// `text` as a YAML string on one line.
pub fn quote(text: &str) -> String {
    if text.contains(['"', '\\'])
        && !text.contains(crate::base::text::is_unprintable)
        && !text.contains("---")
    {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if crate::base::text::is_unprintable(character) => {
            format!("\\U{:08x}", u32::from(character))
        }
        _ => character.to_string(),
    };
    // Some hosts end a header at the first `---`, even inside a string.
    format!(
        "\"{}\"",
        text.chars()
            .map(escape)
            .collect::<String>()
            .replace("---", "-\\x2d-")
            .replace("---", "-\\x2d-")
    )
}

/// The last pair with `key`, as hosts that allow duplicates read it.
pub fn find<'a>(pairs: &'a [Pair], key: &str) -> Option<&'a Pair> {
    pairs.iter().rfind(|pair| pair.key == key)
}

/// Each pair, at any depth, whose key an earlier pair of its map has.
pub fn duplicates(pairs: &[Pair]) -> Vec<&Pair> {
    fn within(node: &Node) -> Vec<&Pair> {
        match &node.value {
            Value::Map(pairs) => duplicates(pairs),
            Value::List(items) => items.iter().flat_map(within).collect(),
            Value::Scalar(_) | Value::Broken => Vec::new(),
        }
    }
    let mut seen = FxHashSet::default();
    pairs
        .iter()
        .flat_map(|pair| {
            (!seen.insert(&pair.key))
                .then_some(pair)
                .into_iter()
                .chain(within(&pair.value))
        })
        .collect()
}

impl Node {
    pub fn scalar(&self) -> Option<&Scalar> {
        match &self.value {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The text of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        self.scalar()
            .filter(|scalar| scalar.kind != Kind::Null)
            .map(|scalar| scalar.text.as_str())
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.scalar().is_some_and(|scalar| scalar.kind == kind)
    }

    pub fn pairs(&self) -> &[Pair] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        find(self.pairs(), key).map(|pair| &pair.value)
    }

    /// What YAML reads it as, for a message.
    pub fn kind_name(&self) -> &'static str {
        match &self.value {
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Broken => "unreadable",
            Value::Scalar(scalar) => match scalar.kind {
                Kind::Null => "empty",
                Kind::Boolean => "a boolean",
                Kind::Number => "a number",
                Kind::String => "a string",
            },
        }
    }

    /// The value as JSON. Numbers stay text, so that no digit is lost.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(pairs) => pairs
                .iter()
                .map(|pair| (pair.key.clone(), pair.value.to_json()))
                .collect(),
            Value::Scalar(Scalar {
                kind: Kind::Boolean,
                text,
                ..
            }) => text.eq_ignore_ascii_case("true").into(),
            Value::Scalar(_) | Value::Broken => self.text().into(),
        }
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    source: &'a str,
    offset: usize,
    /// Each anchored node with the number of values in it.
    anchors: FxHashMap<usize, (Node, usize)>,
    values: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<Option<(Event<'a>, Span)>, Error> {
        match self.events.next_event() {
            None => Ok(None),
            Some(Ok((event, span))) => Ok(Some((
                event,
                Span::from(span.byte_range().unwrap_or_default()).shifted(self.offset),
            ))),
            Some(Err(error)) => Err(Error {
                offset: self.offset
                    + self
                        .source
                        .floor_char_boundary(error.marker().byte_offset().unwrap_or(0)),
                message: error.info(),
                past_limit: matches!(error.kind(), ErrorKind::RecursionLimitExceeded),
            }),
        }
    }

    fn node(&mut self, event: Event<'a>, mut span: Span, depth: usize) -> Result<Node, Error> {
        let values_before = self.values;
        let anchor = event.anchor_id();
        self.spend(1, depth, span)?;
        let value = match event {
            Event::Scalar {
                value, style, tag, ..
            } => {
                let written = self
                    .source
                    .get(span.start - self.offset..span.end - self.offset)
                    .unwrap_or_default();
                let scalar = scalar(
                    &value,
                    &style,
                    tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str")),
                    written,
                );
                span.end = span.start
                    + if scalar.kind == Kind::Null {
                        scalar.text.len()
                    } else {
                        written.trim_end().len()
                    };
                Value::Scalar(scalar)
            }
            Event::Alias { anchor_id, .. } => {
                let error = || Error {
                    offset: span.start,
                    message: "an alias refers to the value that holds it".to_owned(),
                    past_limit: false,
                };
                let size = self.anchors.get(&anchor_id).ok_or_else(error)?.1;
                self.spend(size, depth, span)?;
                self.anchors[&anchor_id].0.value.clone()
            }
            Event::SequenceStart { .. } => Value::List(self.children(&mut span, depth)?),
            _ => {
                let mut children = self.children(&mut span, depth)?.into_iter();
                let pairs = std::iter::from_fn(|| children.next().zip(children.next()));
                let key_text = |key: &Node| {
                    key.scalar()
                        .map_or_else(|| key.to_json().to_string(), |scalar| scalar.text.clone())
                };
                Value::Map(
                    pairs
                        .map(|(key, value)| Pair {
                            key: key_text(&key),
                            key_span: key.span,
                            value,
                        })
                        .collect(),
                )
            }
        };
        let node = Node { span, value };
        if let Some(anchor) = anchor {
            // A long text counts as many values, or aliases could multiply it freely.
            self.anchors.insert(
                anchor,
                (
                    node.clone(),
                    self.values - values_before + span.range().len() / 64,
                ),
            );
        }
        Ok(node)
    }

    /// Reads up to the end of a collection, and stretches `span` over it.
    fn children(&mut self, span: &mut Span, depth: usize) -> Result<Vec<Node>, Error> {
        let mut children = Vec::new();
        while let Some((event, at)) = self.next()? {
            if event.is_node() {
                let child = self.node(event, at, depth + 1)?;
                span.end = span.end.max(child.span.end);
                children.push(child);
            } else if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                let rest =
                    |offset: usize| self.source.get(offset - self.offset..).unwrap_or_default();
                if rest(span.start).starts_with(['[', '{'])
                    && rest(at.start).starts_with([']', '}'])
                {
                    span.end = at.start + 1;
                }
                break;
            }
        }
        Ok(children)
    }

    fn spend(&mut self, values: usize, depth: usize, at: Span) -> Result<(), Error> {
        self.values += values;
        let message = match () {
            () if depth > limits::YAML_DEPTH => {
                format!("values are nested more than {} deep", limits::YAML_DEPTH)
            }
            () if self.values > limits::YAML_VALUES => {
                format!("it expands to more than {} values", limits::YAML_VALUES)
            }
            () => return Ok(()),
        };
        Err(Error {
            offset: at.start,
            message,
            past_limit: true,
        })
    }
}

fn scalar(value: &str, style: &ScalarStyle, tagged_string: bool, written: &str) -> Scalar {
    let style = match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Style::Quoted,
        _ => Style::Block,
    };
    // The parser gives `~` for a value that is left out.
    let text = if style == Style::Plain && value == "~" && written != "~" {
        ""
    } else {
        value
    };
    let kind = if style == Style::Plain && !tagged_string {
        plain_kind(text)
    } else {
        Kind::String
    };
    Scalar {
        text: text.to_owned(),
        kind,
        style,
    }
}

/// The core schema of YAML 1.2.
fn plain_kind(text: &str) -> Kind {
    let in_radix = |prefix: &str, radix: u32| {
        text.strip_prefix(prefix).is_some_and(|digits| {
            !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
        })
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Kind::Boolean,
        _ if matches!(
            unsigned,
            ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN"
        ) || in_radix("0x", 16)
            || in_radix("0o", 8) =>
        {
            Kind::Number
        }
        _ if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            && text.parse::<f64>().is_ok() =>
        {
            Kind::Number
        }
        _ => Kind::String,
    }
}
