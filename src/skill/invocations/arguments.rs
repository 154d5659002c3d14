//! The words that a documented command hands to its script, and which of them are stand-ins.

use super::Form;
use crate::base::limits::COMMAND_WORDS;
use crate::base::text::Span;
use crate::command_line::judge::Argument;
use crate::parse::shell::Word;

/// As a stand-in, one of these means any number of options.
#[rustfmt::skip]
const WORDS_FOR_OPTIONS: [&str; 10] = [
    "option", "options", "opts", "flag", "flags", "args", "arguments", "params", "选项", "参数",
];

pub struct ArgumentList {
    pub arguments: Vec<Argument>,
    pub form: Form,
    /// Whether `<` gives the script its standard input.
    pub has_input: bool,
}

impl ArgumentList {
    /// `words` follow the script's name, which ends at `start`. `text` ends where their code does.
    pub fn read(words: &[Word<'_>], start: usize, text: &str) -> Self {
        let mut list = Self {
            arguments: Vec::new(),
            form: Form::Whole,
            has_input: takes_input(&text[start..]),
        };
        if words.len() > COMMAND_WORDS {
            list.form = Form::Pattern;
            return list;
        }

        let mut rest = words;
        while let Some(word) = rest.split_off_first() {
            let written = &text[word.span.range()];

            if word.is_output {
                continue;
            } else if starts_prose(written, rest) {
                list.open_from(word.span.start);
                return list;
            } else if let Some(length) = further_words_of_stand_in(written, rest, text) {
                let end = rest[..length].last().unwrap_or(word).span.end;
                let span = Span::new(word.span.start, end);
                list.add(&text[span.range()], span, text);
                rest = &rest[length..];
            } else if let Some(target) = redirection_target(written) {
                if target.is_empty() {
                    rest.split_off_first();
                }
            } else if written.contains("$(") || written.contains('`') || written.ends_with('\\') {
                // The splitter does not know where this word ends.
                list.open_from(word.span.start);
                return list;
            } else if let Some((argument, target)) = written.split_once('>')
                && !written.contains(['<', '"', '\''])
            {
                // `ft>out.txt`
                list.add(argument, Span::of_slice(text, argument), text);
                if target.trim_start_matches('>').is_empty() {
                    rest.split_off_first();
                }
            } else {
                list.add(&word.text, word.span, text);
            }
        }

        let end = words.last().map_or(start, |last| last.span.end);
        list.read_ending(end, text);
        list
    }

    fn add(&mut self, word: &str, span: Span, text: &str) {
        let written = &text[span.range()];
        let is_quoted = written.ends_with(['"', '\'']);
        let is_option = word.starts_with('-');
        let is_stand_in = is_stand_in(word) || self.is_named_after_last_option(word);

        if is_pattern(word, is_quoted) {
            self.form = Form::Pattern;
        }

        // Prose that follows a command, as in `sum.py → prints the sum`, has no known length either.
        let is_expanded = !is_quoted
            && (written.contains(['$', '*', '?', '{', '\\']) || written.starts_with('@'));
        let follows_option = self
            .arguments
            .last()
            .is_some_and(|last| last.text.starts_with('-'));
        let is_loose =
            (is_stand_in || !(is_quoted || word.is_ascii())) && !is_option && !follows_option;
        if is_expanded || is_loose || word.contains("$@") || word.contains("[@]") {
            self.open_from(span.start);
        }

        self.arguments.push(Argument {
            text: word.to_owned(),
            span,
            is_stand_in,
        });
    }

    /// As `MODE` is in `--tuning-mode MODE`.
    fn is_named_after_last_option(&self, word: &str) -> bool {
        let Some(option) = self
            .arguments
            .last()
            .and_then(|last| last.text.strip_prefix("--"))
        else {
            return false;
        };
        let name = option.replace('-', "_").to_uppercase();
        word.len() > 1 && (name == word || name.ends_with(&format!("_{word}")))
    }

    /// Looks at what made the splitter end the command.
    fn read_ending(&mut self, end: usize, text: &str) {
        let after = &text[end..];
        let is_alternative = after.starts_with('|') && !after[1..].starts_with([' ', '|']);

        let next = after.trim_start_matches([' ', '\t']);
        let continues_below = next
            .strip_prefix('|')
            .unwrap_or(next)
            .trim_start()
            .starts_with("--");

        if is_alternative {
            self.form = Form::Pattern;
        } else if next.starts_with(['(', '$', '\\', '`', '^']) || continues_below {
            self.open_from(end);
        }
    }

    fn open_from(&mut self, offset: usize) {
        if self.form == Form::Whole {
            self.form = Form::OpenFrom(offset);
        }
    }
}

/// Whether `<` or `<<` follows in the command that `rest` is the end of.
fn takes_input(rest: &str) -> bool {
    const MOST_LINES: usize = 50;

    for line in rest[..rest.floor_char_boundary(4096)]
        .lines()
        .take(MOST_LINES)
    {
        if line.contains("<<")
            || line
                .split(' ')
                .any(|word| word.starts_with('<') && !word.contains('>'))
        {
            return true;
        }
        if !line.trim_end().ends_with('\\') {
            break;
        }
    }
    false
}

/// `sum.py a.csv -> prints the sum`, or the same with a dash.
fn starts_prose(written: &str, rest: &[Word<'_>]) -> bool {
    let is_plain_word = |word: &Word<'_>| word.text.chars().all(char::is_alphabetic);
    let is_dash =
        matches!(written, "-" | "–" | "—") && rest.len() > 1 && rest[..2].iter().all(is_plain_word);

    is_dash || matches!(written, "->" | "-->" | "=>" | "→")
}

/// How many more words belong to a stand-in such as `<input file>`, if `written` opens one.
fn further_words_of_stand_in(written: &str, rest: &[Word<'_>], text: &str) -> Option<usize> {
    let (_, inside) = written.rsplit_once('<')?;
    if inside.contains(['>', '"', '\'']) || inside.is_empty() {
        return None;
    }

    let last = rest
        .iter()
        .position(|word| text[word.span.range()].contains('>'))?;
    Some(last + 1)
}

/// For `<`, `2>` and `2>/dev/null`: what follows the operator in the same word.
fn redirection_target(written: &str) -> Option<&str> {
    if written.starts_with('<') && !written.contains('>') {
        return Some(written.trim_start_matches('<'));
    }

    let target = written
        .strip_prefix(|first: char| first.is_ascii_digit())?
        .strip_prefix('>')?;
    Some(target.trim_start_matches('>'))
}

fn is_stand_in(word: &str) -> bool {
    let lower_case = word.to_lowercase();
    word.contains(['$', '<', '{', '*', '…', '%'])
        || ["...", "xxx", "your_", "your-"]
            .iter()
            .any(|sign| lower_case.contains(sign))
}

/// Whether the word is the notation of a usage line.
fn is_pattern(word: &str, is_quoted: bool) -> bool {
    if word.starts_with('-') {
        let flag = word.split(['=', ' ']).next().unwrap_or(word);
        let is_choice = flag.starts_with("--") && flag.contains(['/', ',', '[', ']']);
        if is_choice || is_stand_in(flag) {
            return true;
        }
    }
    if is_quoted {
        return false;
    }

    let name = word.trim_matches(['<', '>', '{', '}']);
    let is_marked = name != word || !word.contains(char::is_lowercase);
    let is_name_for_options =
        is_marked && WORDS_FOR_OPTIONS.contains(&name.to_lowercase().as_str());

    is_name_for_options
        || word.starts_with('[')
        || word.contains("=[")
        || word.ends_with("...")
        || word.ends_with('…')
}
