//! Builds the tree from the events of `granit-parser`, within the limits on depth and size.

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, Tag};
use rustc_hash::FxHashMap;

use super::{Error, ErrorKind, Kind, Node, Pair, Scalar, Style, Value};
use crate::base::limits;
use crate::base::text::Span;

/// A long text counts as many values, or aliases could copy it without bound.
const BYTES_PER_VALUE: usize = 64;

/// Parses the one document in `span` of `text`. Spans and offsets count from the start of `text`.
pub fn parse(text: &str, span: Span) -> Result<Node, Error> {
    let mut builder = Builder::new(text, span);

    let mut root = None;
    while let Some((event, event_span)) = builder.next_event()? {
        if !event.is_node() {
            continue;
        }
        if root.is_some() {
            return Err(ErrorKind::SecondDocument.at(event_span.start));
        }
        root = Some(builder.node(event, event_span, 0)?);
    }

    Ok(root.unwrap_or(Node {
        span,
        value: Value::Map(Vec::new()),
    }))
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    /// The file, up to the end of the document.
    text: &'a str,
    /// Where the document starts in `text`.
    start: usize,
    anchors: FxHashMap<usize, Anchored>,
    /// The values so far, with aliases expanded.
    value_count: usize,
}

/// A value that aliases can refer to.
struct Anchored {
    value: Value,
    /// What each alias to it adds to the count of values.
    value_count: usize,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, document: Span) -> Self {
        Self {
            events: Parser::new_from_str(&text[document.range()]),
            text: &text[..document.end],
            start: document.start,
            anchors: FxHashMap::default(),
            value_count: 0,
        }
    }

    fn next_event(&mut self) -> Result<Option<(Event<'a>, Span)>, Error> {
        match self.events.next_event() {
            None => Ok(None),
            Some(Ok((event, span))) => {
                let span = Span::from(span.byte_range().unwrap_or_default());
                Ok(Some((event, span.shifted(self.start))))
            }
            Some(Err(error)) => Err(self.convert_error(&error)),
        }
    }

    fn convert_error(&self, error: &ScanError) -> Error {
        let kind = match error.kind() {
            granit_parser::ErrorKind::RecursionLimitExceeded => {
                ErrorKind::ParserLimit(error.info())
            }
            _ => ErrorKind::Syntax(error.info()),
        };
        let offset = self.start + error.marker().byte_offset().unwrap_or(0);
        kind.at(self.text.floor_char_boundary(offset))
    }

    /// Builds the node that starts with `event`.
    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Error> {
        if depth > limits::YAML_DEPTH {
            return Err(ErrorKind::TooDeep.at(span.start));
        }
        let count_before = self.value_count;
        self.count_values(1, span)?;

        let anchor_id = event.anchor_id();
        let node = match event {
            Event::Scalar {
                value, style, tag, ..
            } => self.scalar(&value, &style, tag.as_deref(), span),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
            Event::SequenceStart { .. } => self.list(span, depth)?,
            _ => self.map(span, depth)?,
        };

        if let Some(anchor_id) = anchor_id {
            let text_count = node.span.range().len() / BYTES_PER_VALUE;
            let anchored = Anchored {
                value: node.value.clone(),
                value_count: self.value_count - count_before + text_count,
            };
            self.anchors.insert(anchor_id, anchored);
        }
        Ok(node)
    }

    fn scalar(&self, value: &str, style: &ScalarStyle, tag: Option<&Tag>, span: Span) -> Node {
        let written = self.text.get(span.range()).unwrap_or_default();
        let style = match style {
            ScalarStyle::Plain { .. } => Style::Plain,
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Style::Quoted,
            _ => Style::Block,
        };

        // The parser gives `~` for a value that is left out, as in `license:`.
        let is_left_out = style == Style::Plain && value == "~" && written != "~";
        let text = if is_left_out { "" } else { value };

        let is_tagged_string = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
        let kind = if style == Style::Plain && !is_tagged_string {
            Kind::of_plain(text)
        } else {
            Kind::String
        };

        let length = match kind {
            Kind::Null => text.len(),
            _ => written.trim_end().len(),
        };
        let text = text.to_owned();
        Node {
            span: Span::at(span.start, length),
            value: Value::Scalar(Scalar { text, kind, style }),
        }
    }

    fn alias(&mut self, anchor_id: usize, span: Span) -> Result<Node, Error> {
        // The parser refuses an unknown anchor, so a missing one is still being built: `&a [*a]`.
        let Some(anchored) = self.anchors.get(&anchor_id) else {
            return Err(ErrorKind::RecursiveAlias.at(span.start));
        };
        self.count_values(anchored.value_count, span)?;

        let value = self.anchors[&anchor_id].value.clone();
        Ok(Node { span, value })
    }

    fn list(&mut self, opening: Span, depth: usize) -> Result<Node, Error> {
        let (items, span) = self.children(opening, depth)?;
        let value = Value::List(items);
        Ok(Node { span, value })
    }

    fn map(&mut self, opening: Span, depth: usize) -> Result<Node, Error> {
        let (keys_and_values, span) = self.children(opening, depth)?;

        let mut pairs = Vec::with_capacity(keys_and_values.len() / 2);
        let mut nodes = keys_and_values.into_iter();
        while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
            pairs.push(Pair {
                key_span: key.span,
                key: key_text(key),
                value,
            });
        }

        let value = Value::Map(pairs);
        Ok(Node { span, value })
    }

    /// Reads to the end of a list or a map. Returns the nodes in it, and its whole span.
    fn children(&mut self, opening: Span, depth: usize) -> Result<(Vec<Node>, Span), Error> {
        let mut children = Vec::new();
        let mut span = opening;

        while let Some((event, event_span)) = self.next_event()? {
            if event.is_node() {
                let child = self.node(event, event_span, depth + 1)?;
                span.end = span.end.max(child.span.end);
                children.push(child);
            } else if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                if self.is_bracketed(opening, event_span) {
                    span.end = event_span.start + 1;
                }
                break;
            }
        }
        Ok((children, span))
    }

    /// Whether a collection is written as `[a, b]` or `{a: b}`.
    fn is_bracketed(&self, opening: Span, closing: Span) -> bool {
        let text_from = |span: Span| self.text.get(span.start..).unwrap_or_default();
        text_from(opening).starts_with(['[', '{']) && text_from(closing).starts_with([']', '}'])
    }

    fn count_values(&mut self, count: usize, span: Span) -> Result<(), Error> {
        self.value_count += count;
        if self.value_count > limits::YAML_VALUES {
            return Err(ErrorKind::TooManyValues.at(span.start));
        }
        Ok(())
    }
}

/// A key that is itself a list or a map, as in `{{name}}`, is written as JSON.
fn key_text(key: Node) -> String {
    match key.value {
        Value::Scalar(scalar) => scalar.text,
        _ => key.to_json().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::yaml::parse_str;

    #[test]
    fn spans_count_from_the_start_of_the_file() {
        let text = "---\n岩: 'a b'\nlist: [1, 2 ]\nempty:\n---\n";
        let root = parse(text, Span::new(4, text.len() - 4)).unwrap();
        let written = |key| &text[root.get(key).unwrap().span.range()];

        assert_eq!(root.pairs()[0].key_span, Span::new(4, 7));
        assert_eq!(written("岩"), "'a b'");
        assert_eq!(written("list"), "[1, 2 ]");
        assert_eq!(written("empty"), "");
    }

    #[test]
    fn quotes_and_tags_make_a_string() {
        let root = parse_str("[1, '1', !!str 1]").unwrap();
        let kinds: Vec<_> = root.items().iter().map(Node::kind_name).collect();
        assert_eq!(kinds, ["a number", "a string", "a string"]);
    }

    #[test]
    fn an_alias_has_the_value_of_its_anchor_and_its_own_span() {
        let root = parse_str("a: &x text\nb: *x").unwrap();
        let alias = root.get("b").unwrap();
        assert_eq!(alias.text(), Some("text"));
        assert_eq!(alias.span, Span::new(14, 16));
    }

    #[test]
    fn errors_have_a_kind_and_an_offset() {
        assert_eq!(parse_str("&a [*a]"), Err(ErrorKind::RecursiveAlias.at(4)));
        assert_eq!(parse_str("a\n---\nb"), Err(ErrorKind::SecondDocument.at(6)));
    }

    #[test]
    fn nesting_and_aliases_are_bounded() {
        let deep = "- ".repeat(limits::YAML_DEPTH + 1) + "x";
        assert_eq!(parse_str(&deep).unwrap_err().kind, ErrorKind::TooDeep);

        let wide = format!("a: &a [{}]\nb: [{}]", "1,".repeat(400), "*a ,".repeat(400));
        assert_eq!(parse_str(&wide).unwrap_err().kind, ErrorKind::TooManyValues);
    }
}
