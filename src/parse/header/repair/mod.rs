//! Reads a header that is not valid YAML key by key, names each fault, and works out how to mend it.

mod intent;

pub use self::intent::is_bracketed_text;
use super::{indentation, lines};
use crate::base::text::{Span, line_end};
use crate::findings::{Edit, Fix, apply_edits, quoted};
use crate::hosts::{KEY_MEANINGS, Situation};
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Pair, Scalar, Style, Value};

#[derive(Debug)]
pub struct Fault {
    pub situation: Situation,
    pub span: Span,
    pub message: String,
    pub help: &'static str,
    pub fix: Option<Fix>,
    /// Whether the unreadable text may hold keys.
    pub may_hide_keys: bool,
}

/// What follows a ` #` in an unquoted value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterHash {
    Comment,
    Text,
    Unclear,
}

const QUOTE_IT: &str = "Put the whole value in quotes.";

/// The fields of the header in `span`, and its faults. `error` is why it did not parse as a whole.
pub fn recover(text: &str, span: Span, error: Option<yaml::Error>) -> (Vec<Pair>, Vec<Fault>) {
    let mut reader = Reader {
        text,
        header: span,
        faults: Vec::new(),
    };
    let fields = reader.map(span, 0);
    if reader.faults.is_empty() {
        reader.faults.push(reader.unexplained(span, error));
    }
    (fields, reader.faults)
}

/// Whether the value of a key is prose, whatever it looks like to YAML.
pub fn holds_text(key: &str) -> bool {
    matches!(
        key,
        "name"
            | "description"
            | "license"
            | "compatibility"
            | "when_to_use"
            | "argument-hint"
            | "short-description"
    )
}

/// Judges the `#` that starts `rest` and follows `kept`.
pub fn after_hash(kept: &str, rest: &str) -> AfterHash {
    let set_apart = kept.ends_with("  ") || kept.ends_with('\t');
    let sentence_ended = kept.trim_end().ends_with(['.', '!', '?', '。', '！', '？']);
    let words = rest.trim_start_matches('#');
    let is_remark = [
        "TODO",
        "FIXME",
        "NOTE",
        "noqa",
        "skill-lint-",
        "yamllint",
        "cspell",
    ]
    .iter()
    .any(|word| words.trim_start().starts_with(word));
    // `#todo` may be a channel or a remark, and Chinese puts no space after the `#` of a comment.
    let may_be_remark = ["todo", "fixme", "Todo", "XXX", "HACK"]
        .iter()
        .any(|word| words.starts_with(word))
        || words.starts_with(|first: char| !first.is_ascii());
    match words.starts_with(' ') || words.is_empty() {
        _ if is_remark => AfterHash::Comment,
        _ if may_be_remark => AfterHash::Unclear,
        true if set_apart || sentence_ended => AfterHash::Comment,
        false if !set_apart && !sentence_ended => AfterHash::Text,
        _ => AfterHash::Unclear,
    }
}

/// A fix that makes the text in `span` a string, exactly as typed. Wrapped lines stay wrapped.
pub fn quoting(text: &str, span: Span) -> Option<Fix> {
    let typed = &text[span.range()];

    // An alias such as `*version` stands for a value that is written elsewhere.
    if typed.starts_with('*') {
        return None;
    }

    requoted(typed, span).map(|(fix, _)| fix)
}

/// Like `quoting` for prose, which goes on after a ` #` that is no comment.
pub fn quoting_prose(text: &str, span: Span) -> Option<Fix> {
    let line_end = lines(text, span.end)
        .next()
        .map_or(span.end, |rest| rest.end);
    let (typed, is_clear) = without_trailing_comment(text[span.start..line_end].trim_end());
    // What looks like a comment on the next line may be more of the text.
    let is_clear = is_clear
        && !text[line_end..]
            .trim_start_matches(['\r', '\n'])
            .starts_with([' ', '\t']);
    quoting(text, Span::at(span.start, typed.len())).map(|fix| fix.safe_if(is_clear))
}

/// The fix that puts `typed`, quoted, in place of `span`, with the value that it then has.
fn requoted(typed: &str, span: Span) -> Option<(Fix, String)> {
    let indented = typed
        .split_inclusive('\n')
        .enumerate()
        .map(|(number, line)| {
            if number == 0 || line.starts_with([' ', '\r', '\n']) {
                line.to_owned()
            } else {
                format!("  {}", line.trim_start_matches('\t'))
            }
        });
    let typed: String = indented.collect();
    let replacement = if typed.contains(['"', '\\']) {
        format!("'{}'", typed.replace('\'', "''"))
    } else {
        format!("\"{typed}\"")
    };
    let entry = format!("key: {replacement}");
    let value = yaml::parse(&entry, Span::at(0, entry.len()))
        .ok()?
        .get("key")?
        .text()?
        .to_owned();
    Some((Fix::safe("Quote the value", span, replacement), value))
}

struct Reader<'a> {
    text: &'a str,
    header: Span,
    faults: Vec<Fault>,
}

/// The start of a `key: value` line.
struct KeyLine<'a> {
    key: &'a str,
    /// The colon, or what was typed for it.
    separator: &'a str,
    is_sound: bool,
}

impl<'a> Reader<'a> {
    fn map(&mut self, span: Span, depth: usize) -> Vec<Pair> {
        let text = &self.text[..span.end];
        let filled = || {
            lines(text, span.start).filter(|line| {
                !matches!(
                    text[line.range()].trim_start().chars().next(),
                    None | Some('#')
                )
            })
        };
        let indent = filled()
            .next()
            .map_or(0, |line| indentation(&text[line.range()]));
        let starts_entry = |line: &Span| {
            indentation(&text[line.range()]) == indent && key_line(&text[line.range()]).is_some()
        };
        let mut starts: Vec<usize> = filled()
            .enumerate()
            .filter(|(number, line)| *number == 0 || starts_entry(line))
            .map(|(_, line)| line.start)
            .collect();
        starts.push(span.end);
        starts
            .windows(2)
            .flat_map(|bounds| self.entry(Span::new(bounds[0], bounds[1]), depth))
            .collect()
    }

    fn entry(&mut self, span: Span, depth: usize) -> Vec<Pair> {
        let source = &self.text[span.range()];
        let line = key_line(source.split(['\r', '\n']).next().unwrap_or_default());
        let error = match yaml::parse(self.text, span) {
            Ok(Node {
                value: Value::Map(pairs),
                ..
            }) if line.as_ref().is_none_or(|line| line.is_sound) => {
                return pairs;
            }
            other => other.err(),
        };
        let Some(line) = line else {
            self.faults.push(self.unexplained(span, error));
            return Vec::new();
        };
        let separator = Span::of_slice(self.text, line.separator);
        let rest = Span::new(separator.end, span.end);
        let value = if line.is_sound {
            self.value(line.key, span, rest, error, depth)
        } else {
            self.after_bad_colon(&line, separator, rest)
        };
        vec![Pair {
            key: line.key.to_owned(),
            key_span: Span::of_slice(self.text, line.key),
            value,
        }]
    }

    fn after_bad_colon(&mut self, line: &KeyLine<'_>, separator: Span, rest: Span) -> Node {
        let problem = if line.separator.starts_with('：') {
            "is followed by a full-width colon"
        } else {
            "has no plain space after its colon"
        };
        // After a space, the `#1` of `description:#1` would be a comment.
        let keeps_value = !self.text[rest.range()].starts_with(['#', ':', '：', '=']);
        self.faults.push(Fault {
            situation: Situation::InvalidYaml,
            span: separator,
            message: format!(
                "The key {} {problem}, so YAML does not read it as a key.",
                quoted(line.key)
            ),
            help: "Write `key: value`, with an ASCII colon and a space.",
            fix: Some(
                Fix::safe("Write an ASCII colon and a space", separator, ": ").safe_if(keeps_value),
            ),
            may_hide_keys: false,
        });
        let entry = format!("key: {}", &self.text[rest.range()]);
        let mended = yaml::parse(&entry, Span::at(0, entry.len())).ok();
        let text = mended.as_ref().and_then(|map| map.get("key")?.text());
        recovered(
            Span::of_slice(self.text, self.text[rest.range()].trim()),
            text.map(str::to_owned),
        )
    }

    fn value(
        &mut self,
        key: &str,
        entry: Span,
        rest: Span,
        error: Option<yaml::Error>,
        depth: usize,
    ) -> Node {
        let typed = without_comment_lines(&self.text[rest.range()]);
        let span = Span::of_slice(self.text, typed);
        let below_key = self.text[rest.start..span.start].contains(['\n', '\r']);
        if let Some(node) = self.without_tabs(entry, span) {
            return node;
        }
        if below_key && !holds_text(key) && depth < 4 && key_line(typed).is_some() {
            let first_line = self.text[..span.start].trim_end_matches([' ', '\t']).len();
            let known = self.faults.len();
            let pairs = self.map(Span::new(first_line, rest.end), depth + 1);
            if self.faults.len() == known {
                self.faults.push(self.unexplained(entry, error));
            }
            // What hosts do about an unquoted value was seen only for top-level keys.
            self.faults[known..]
                .iter_mut()
                .for_each(|fault| fault.situation = Situation::InvalidYaml);
            return Node {
                span,
                value: Value::Map(pairs),
            };
        }
        if self.is_alias(typed) {
            return recovered(span, None);
        }
        if !below_key && let Some(node) = self.misplaced_block(key, entry, typed, error.as_ref()) {
            return node;
        }
        let is_block = intent::split_block_header(typed).is_some_and(|(_, rest)| {
            rest.trim_start_matches([' ', '\t'])
                .starts_with(['\r', '\n', '#'])
        });
        let wraps_keys = typed
            .lines()
            .skip(1)
            .any(|line| key_line(line).is_some_and(|line| KEY_MEANINGS.has(line.key)));
        if is_block
            || wraps_keys
            || typed.is_empty()
            || !holds_text(key) && (below_key || typed.starts_with(['[', '{']))
        {
            self.faults.push(self.unexplained(entry, error));
            return recovered(span, None);
        }
        let (node, fault) = self.unquoted_text(key, typed, error.as_ref());
        // The fault may lie beside the value, as in a comment or in its indentation, where quotes are no help.
        if fault
            .fix
            .as_ref()
            .is_some_and(|fix| self.mended(entry, fix).is_none())
        {
            self.faults.push(self.unexplained(entry, error));
            return recovered(span, None);
        }
        self.faults.push(fault);
        node
    }

    /// A list or a block of text that starts on the line of its key, as in `tools: - Read` or `description: >- Use`.
    fn misplaced_block(
        &mut self,
        key: &str,
        entry: Span,
        typed: &'a str,
        error: Option<&yaml::Error>,
    ) -> Option<Node> {
        let span = Span::of_slice(self.text, typed);
        let next_line = typed.lines().skip(1).find(|line| !line.trim().is_empty());

        let (kind, content, is_sure) = if let Some((header, rest)) =
            intent::split_block_header(typed)
        {
            let content = rest.trim_start_matches([' ', '\t']);
            // A bare `>` may also start a comparison or a quotation, and on a single line it mostly does.
            let is_bare = header.len() == 1;
            if content.starts_with(['\r', '\n', '#']) || is_bare && next_line.is_none() {
                return None;
            }
            // Inside a block, a comment or a key becomes text.
            let is_all_text =
                !content.contains(" #") && !content.lines().any(starts_with_lowercase_key);
            ("a block of text", content, is_all_text && !is_bare)
        } else if intent::is_list_item(typed) && !holds_text(key) {
            // `- Read - Write` on one line would become a single item.
            let has_one_item_a_line = typed.lines().all(|line| !line.trim_start().contains(" - "));
            (
                "a list",
                typed,
                has_one_item_a_line && next_line.is_none_or(intent::is_list_item),
            )
        } else {
            return None;
        };

        let indent_of = |line: &str| line[..indentation(line)].to_owned();
        let indent =
            next_line.map_or_else(|| indent_of(&self.text[entry.range()]) + "  ", indent_of);
        let start = Span::of_slice(self.text, content).start;
        let gap = Span::new(
            self.text[..start].trim_end_matches([' ', '\t']).len(),
            start,
        );
        let fix = Fix::safe(
            "Start it on the next line",
            gap,
            format!("{}{indent}", line_end(self.text)),
        );

        let Some(mended) = self.mended(entry, &fix) else {
            self.faults.push(self.unexplained(entry, error.cloned()));
            return Some(recovered(span, None));
        };
        self.faults.push(Fault {
            situation: Situation::InvalidYaml,
            span: Span::at(span.start, 1),
            message: format!(
                "The value of {} is {kind}, which cannot start on the line of its key.",
                quoted(key)
            ),
            help: "Start it on the next line, indented.",
            fix: Some(fix.safe_if(is_sure)),
            may_hide_keys: false,
        });
        Some(recovered(span, mended.text().map(str::to_owned)))
    }

    /// The value of `entry` after `fix`, if it is then one valid field. Its spans are not those of the file.
    fn mended(&self, entry: Span, fix: &Fix) -> Option<Node> {
        let inside = |edit: &Edit| Edit {
            span: Span::new(edit.span.start - entry.start, edit.span.end - entry.start),
            text: edit.text.clone(),
        };
        let mended = apply_edits(
            &self.text[entry.range()],
            &fix.edits.iter().map(inside).collect::<Vec<_>>(),
        );
        match yaml::parse(&mended, Span::at(0, mended.len()))
            .ok()?
            .pairs()
        {
            [field] => Some(field.value.clone()),
            _ => None,
        }
    }

    /// Whether `typed` names an anchor of another entry, which only the whole header resolves.
    fn is_alias(&self, typed: &str) -> bool {
        typed
            .strip_prefix('*')
            .is_some_and(|name| self.text[self.header.range()].contains(&format!("&{name}")))
    }

    fn without_tabs(&mut self, entry: Span, value: Span) -> Option<Node> {
        let source = &self.text[entry.range()];
        let indents: Vec<Span> = lines(source, 0)
            .map(|line| Span::at(entry.start + line.start, indentation(&source[line.range()])))
            .filter(|indent| self.text[indent.range()].contains('\t'))
            .collect();
        let first = *indents.first()?;

        let with_tab_width = |width: usize| {
            let spaces = " ".repeat(width);
            let edits = indents.iter().map(|&span| Edit {
                span,
                text: self.text[span.range()].replace('\t', &spaces),
            });
            Fix {
                safe: true,
                title: "Indent with spaces".to_owned(),
                edits: edits.collect(),
            }
        };
        let fix = with_tab_width(2);
        let mended = self.mended(entry, &fix)?;

        // Where tabs and spaces are mixed, the width of a tab in the author's editor decides what is nested in what.
        let mut other_readings = [4, 8]
            .into_iter()
            .filter_map(|width| self.mended(entry, &with_tab_width(width)));
        let is_sure = other_readings.all(|other| other.to_json() == mended.to_json());

        let text = mended.text().map(str::to_owned);
        self.faults.push(Fault {
            situation: Situation::TabIndentation,
            span: first,
            message: "This line is indented with a tab, which YAML does not allow.".to_owned(),
            help: "Indent with spaces.",
            fix: Some(fix.safe_if(is_sure)),
            may_hide_keys: false,
        });
        Some(recovered(value, text))
    }

    fn unquoted_text(
        &self,
        key: &str,
        typed: &'a str,
        error: Option<&yaml::Error>,
    ) -> (Node, Fault) {
        let (typed, hash_is_clear) = without_trailing_comment(typed);
        let span = Span::of_slice(self.text, typed);
        let unindented = typed
            .lines()
            .skip(1)
            .find(|line| !line.is_empty() && indentation(line) == 0);
        let colon = typed.match_indices(':').map(|(at, _)| at).find(|at| {
            typed[at + 1..]
                .chars()
                .next()
                .is_none_or(|next| next.is_ascii_whitespace())
        });
        let first = Span::at(span.start, 1);
        // A line such as `  category: tools` may be a key that is indented by mistake.
        let may_be_key = |line: &str| {
            if holds_text(key) {
                starts_with_lowercase_key(line)
            } else {
                key_line(line).is_some()
            }
        };
        let mut meant = typed;
        let mut sure = hash_is_clear
            && !typed.lines().skip(1).any(may_be_key)
            && intent::is_plain_text(key, typed);
        let (situation, at, problem) = match (typed.as_bytes().first(), unindented, colon) {
            (Some(b'"' | b'\''), ..) => {
                let (inner, inner_is_sure) = intent::meant_by_quotes(key, typed);
                (meant, sure) = (inner, sure && inner_is_sure);
                let at = error.map_or(first, |error| {
                    self.character_at(error.offset.clamp(span.start, span.end - 1))
                });
                (
                    Situation::BrokenQuotes,
                    at,
                    "starts with a quote but is not one well-formed quoted string",
                )
            }
            (_, Some(line), _) => {
                sure = false;
                (
                    Situation::InvalidYaml,
                    Span::of_slice(self.text, line),
                    "goes on in a line that is not indented",
                )
            }
            (Some(b'`'), ..) => (
                Situation::LeadingBacktick,
                first,
                "starts with a backtick, which YAML reserves",
            ),
            (Some(b'*'), ..) => (
                Situation::LeadingAsterisk,
                first,
                "starts with `*`, which YAML reads as an alias",
            ),
            (Some(b'['), ..) => (
                Situation::TextAfterBrackets,
                first,
                "starts with `[`, which YAML reads as a list",
            ),
            (Some(b'@' | b'%' | b'{' | b'&' | b'!' | b'|' | b'>' | b',' | b']' | b'}'), ..) => (
                Situation::InvalidYaml,
                first,
                "starts with a character that YAML reserves",
            ),
            (_, _, Some(at)) => {
                let situation = if typed.contains('\n') {
                    Situation::WrappedColon
                } else {
                    Situation::UnquotedColon
                };
                (
                    situation,
                    Span::at(span.start + at, 1),
                    "holds a colon that YAML reads as the end of another key",
                )
            }
            _ => (
                Situation::InvalidYaml,
                span,
                "is not valid YAML without quotes",
            ),
        };
        let (fix, text) = requoted(meant, span).unzip();
        let message = format!("The value of {} {problem}.", quoted(key));
        let help = if situation == Situation::BrokenQuotes {
            "Put the whole value in single quotes, and double each single quote inside it."
        } else {
            QUOTE_IT
        };
        let fault = Fault {
            situation,
            span: at,
            message,
            help,
            fix: fix.map(|fix| fix.safe_if(sure)),
            may_hide_keys: unindented.is_some(),
        };
        (recovered(span, text), fault)
    }

    fn unexplained(&self, span: Span, error: Option<yaml::Error>) -> Fault {
        let (offset, problem) = error.map_or(
            (
                span.start,
                "it is not a list of `key: value` lines".to_owned(),
            ),
            |error| (error.offset, error.message),
        );
        let last = span.start + self.text[span.range()].trim_end().len().saturating_sub(1);
        Fault {
            situation: Situation::InvalidYaml,
            span: self.character_at(offset.clamp(span.start, last)),
            message: format!("The header is not valid YAML: {problem}."),
            help: "Write each field as `key: value`, indent what belongs to a key evenly with spaces, and quote text that holds punctuation.",
            fix: None,
            may_hide_keys: true,
        }
    }

    fn character_at(&self, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        Span::new(
            start,
            self.text
                .ceil_char_boundary((start + 1).min(self.text.len())),
        )
    }
}

fn recovered(span: Span, text: Option<String>) -> Node {
    Node {
        span,
        value: text.map_or(Value::Broken, |text| {
            Value::Scalar(Scalar {
                text,
                kind: Kind::String,
                style: Style::Recovered,
            })
        }),
    }
}

fn key_line(line: &str) -> Option<KeyLine<'_>> {
    let line = line.trim_start_matches([' ', '\t']);
    let (key, rest) = line.split_at(
        line.find(|character: char| !character.is_alphanumeric() && !"_-./".contains(character))
            .filter(|&end| end > 0)?,
    );
    let rest = rest.trim_start_matches(' ');
    let after = rest.strip_prefix([':', '：'])?;
    if rest.starts_with(':')
        && after
            .chars()
            .next()
            .is_none_or(|next| next.is_ascii_whitespace())
    {
        return Some(KeyLine {
            key,
            separator: &rest[..1],
            is_sound: true,
        });
    }
    let separator =
        &rest[..rest.len() - after.trim_start_matches([' ', '\u{a0}', '\u{3000}']).len()];
    KEY_MEANINGS.has(key).then_some(KeyLine {
        key,
        separator,
        is_sound: false,
    })
}

fn starts_with_lowercase_key(line: &str) -> bool {
    key_line(line).is_some_and(|line| line.key.starts_with(char::is_lowercase))
}

/// A value without the blank lines and comment lines after it.
fn without_comment_lines(value: &str) -> &str {
    let blank = |character: char| character.is_ascii_whitespace();
    let mut value = value.trim_matches(blank);
    while let Some((before, last)) = value.rsplit_once('\n')
        && (last.starts_with('#') || last.trim_start().starts_with("# "))
    {
        value = before.trim_end_matches(blank);
    }
    value
}

/// A value without a comment at its end, and whether each `#` in it is clearly one or the other.
fn without_trailing_comment(typed: &str) -> (&str, bool) {
    let mut is_clear = true;
    let last_line = typed.rfind('\n').unwrap_or(0);
    for (at, _) in typed
        .match_indices('#')
        .filter(|&(at, _)| typed[..at].ends_with([' ', '\t']))
    {
        let closes_quotes = typed.starts_with(['"', '\''])
            && typed[..at].trim_end().ends_with(&typed[..1])
            && typed[at..].starts_with("# ");
        match after_hash(&typed[..at], &typed[at..]) {
            judged if (judged == AfterHash::Comment || closes_quotes) && at > last_line => {
                return (typed[..at].trim_end(), is_clear);
            }
            AfterHash::Text => {}
            _ => is_clear = false,
        }
    }
    (typed, is_clear)
}
