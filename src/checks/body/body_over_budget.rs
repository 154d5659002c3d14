//! A body that is longer than the specification advises.

use crate::base::text::estimated_tokens;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::skill::Skill;

const ADVISED_TOKENS: usize = 5000;
const ADVISED_LINES: usize = 500;

pub fn body_over_budget(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let body = &file.text[file.header.body..];

    // A checkout with CRLF line ends must get the same estimate.
    let tokens = estimated_tokens(body.len() - count_byte(body, b'\r'));
    let lines = count_byte(body.trim_end(), b'\n') + 1;
    if tokens <= ADVISED_TOKENS && lines <= ADVISED_LINES {
        return;
    }

    let message = format!(
        "The body has {lines} lines and an estimated {tokens} tokens, all loaded when the skill \
         is used; the specification advises under {ADVISED_LINES} lines and {ADVISED_TOKENS} tokens."
    );
    findings.push(
        Finding::new(Rule::BodyOverBudget, file.path, None, message)
            .help("Move detail into pages under `references/`, which are read on demand."),
    );
}

fn count_byte(text: &str, byte: u8) -> usize {
    memchr::memchr_iter(byte, text.as_bytes()).count()
}
