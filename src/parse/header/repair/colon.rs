//! A key whose colon is mistyped, as in `name:demo` or `name：demo`.

use super::entry::{BrokenEntry, Diagnosis, recovered_node};
use super::fault::{BadColon, Fault, FaultKind};
use super::key_line::FULL_WIDTH_COLON;
use crate::base::text::Span;
use crate::findings::Fix;
use crate::parse::header::quoting::read_as_value;

pub fn diagnose(entry: &BrokenEntry<'_>) -> Diagnosis {
    let cause = if entry.text[entry.colon.range()].starts_with(FULL_WIDTH_COLON) {
        BadColon::FullWidth
    } else {
        BadColon::NoSpace
    };
    let key = entry.key.to_owned();
    let after_colon = &entry.text[entry.colon.end..entry.span.end];

    // After a space, the `#1` of `name:#1` would be a comment. In `name:=x`, the `=` may be a slip.
    let keeps_value = !after_colon.starts_with(['#', ':', FULL_WIDTH_COLON, '=']);
    let fix = Fix::safe("Write an ASCII colon and a space", entry.colon, ": ").safe_if(keeps_value);

    let value_span = Span::of_slice(entry.text, after_colon.trim());
    Diagnosis {
        fault: Fault::new(FaultKind::BadColon { key, cause }, entry.colon, fix),
        value: recovered_node(value_span, read_as_value(after_colon)),
    }
}
