//! Comments that are meant to suppress a rule, and misspell its code.

use memchr::memmem;

use crate::base::text::{Span, line_at, nearest};
use crate::findings::location::{IGNORE_COMMENT, IgnoreComment};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, quoted};
use crate::skill::Skill;

pub fn unknown_rule_code(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let finder = memmem::Finder::new(IGNORE_COMMENT);

    for (path, file) in skill.tree.files() {
        let text = file.text().unwrap_or_default();
        let mut end_of_last_line = 0;

        for offset in finder.find_iter(text.as_bytes()) {
            if offset < end_of_last_line || !skill.is_own(path) {
                continue;
            }

            let line = line_at(text, offset);
            end_of_last_line = Span::of_slice(text, line).end;
            findings.extend(misspelling(path, text, line));
        }
    }
}

fn misspelling(path: &str, text: &str, line: &str) -> Option<Finding> {
    let comment = IgnoreComment::parse(line)?;
    let word = comment.next_word?;

    // After such a mark, the word starts the reason.
    let (_, list) = line[..Span::of_slice(line, word).start].split_once(IGNORE_COMMENT)?;
    if !comment.rules.is_empty() && list.trim_end().ends_with([':', '-', '(']) {
        return None;
    }

    let meant = nearest(word, Rule::ALL.iter().map(|rule| rule.code()));

    // After a code, any other word starts the reason. Without one, `CODE` or `<rule>` is a stand-in.
    let is_only_code = comment.rules.is_empty() && word.contains('-');
    if meant.is_none() && !is_only_code {
        return None;
    }

    let span = Span::of_slice(text, word);
    let message = format!(
        "No rule has the code {}, so it suppresses nothing.",
        quoted(word)
    );
    Some(
        Finding::new(Rule::UnknownRuleCode, path, span, message)
            .help("`skill-lint explain` lists the codes.")
            .suggest(meant)
            .fix(meant.map(|code| Fix::guessed("Correct the code", span, code))),
    )
}
