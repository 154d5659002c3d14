//! Parses comments as authors write them.

use super::{Doc, Field, Role, bracketed};
use crate::base::text::Span;

fn parse(comment: &str) -> Doc {
    Doc::parse(comment, Span::new(0, comment.len()))
}

/// Each tag as `name: text`.
fn tags(comment: &str) -> Vec<String> {
    let tags = parse(comment).tags.into_iter();
    tags.map(|tag| format!("{}: {}", tag.name, tag.text))
        .collect()
}

#[test]
fn a_comment_is_split_into_its_description_and_tags() {
    let comment = "/**\n * Finds a city.\n * Quickly.\n * @example one\n *   two\n */";
    let doc = parse(comment);

    assert_eq!(doc.description, "Finds a city.\nQuickly.");
    assert_eq!(tags(comment), ["example: one\n  two"]);
    assert_eq!(&comment[doc.tags[0].span.range()], "@example one\n *   two");
}

#[test]
fn spellings_and_separators_are_normalized() {
    assert_eq!(
        tags("/** @min-length: 1 @MAXIMUM(5) @int, @defaultValue=2 */"),
        ["minLength: 1", "maximum: 5", "integer: ", "default: 2"]
    );
}

#[test]
fn a_typo_knows_the_tag_that_was_meant() {
    let doc = parse("/** @minimun 1 */");
    assert_eq!(doc.tags[0].role, Role::Misspelt("minimum"));
}

#[test]
fn an_at_word_in_a_sentence_is_no_tag() {
    for sentence in [
        "Lists symbols marked @deprecated in the source",
        "Lists symbols marked\n@deprecated in the source",
        "Mail ada@example.com about @scope/name",
        "Write `@minimum 1` there",
        "Ask @max today",
    ] {
        let doc = parse(&format!("/** {sentence} */"));
        assert_eq!(doc.description, sentence);
    }
}

#[test]
fn an_at_word_with_a_value_is_a_tag_inside_a_line() {
    assert_eq!(tags("/** City @minLength 2 */"), ["minLength: 2"]);
    assert_eq!(
        tags("/** Address to send to @format email */"),
        ["format: email"]
    );
}

#[test]
fn a_constraint_that_a_sentence_needs_is_doubtful() {
    let comment = "/** A name with a @maxLength 5 or so */";
    let doc = parse(comment);

    assert!(doc.tags.is_empty());
    assert_eq!(&comment[doc.doubtful[0].range()], "@maxLength");
}

#[test]
fn only_a_closed_fence_hides_tags() {
    assert_eq!(
        tags("/**\n```\n@minimum 1\n```\n@maximum 2\n*/"),
        ["maximum: 2"]
    );
    assert_eq!(tags("/**\n```\n@minimum 1\n*/"), ["minimum: 1"]);
}

#[test]
fn tags_belong_to_the_member_before_them() {
    let doc = parse("/**\n@param a\n@example 1\n@param b\n@minimum 0\n@example run()\n*/");
    let of_member: Vec<bool> = doc.tags.iter().map(|tag| tag.is_of_member).collect();

    assert_eq!(of_member, [false, true, false, true, false]);
}

#[test]
fn a_typedef_stands_alone_unless_it_shares_its_comment_with_a_function() {
    assert!(parse("/** @typedef {string} Id */").stands_alone());
    assert!(!parse("/**\n@typedef {string} Id\n@param {Id} id\n*/").stands_alone());
}

#[test]
fn a_field_has_a_type_a_name_a_default_and_a_description() {
    let field = Field::parse("{{ a: '}' }} [input.sort=\"a]\"] - The order.");

    assert_eq!(field.kind, Some("{ a: '}' }"));
    assert_eq!(field.name, "input.sort");
    assert_eq!(field.default, Some("\"a]\""));
    assert_eq!(field.description, "The order.");
    assert!(field.is_optional);
}

#[test]
fn a_name_is_split_into_keys() {
    let steps = Field::parse("input.rows[][]['a b']?.c").steps().unwrap();
    let keys: Vec<_> = steps
        .iter()
        .map(|step| (step.key, step.dimensions))
        .collect();

    assert_eq!(keys, [("input", 0), ("rows", 2), ("a b", 0), ("c", 0)]);
    assert!(Field::parse("input..a").steps().is_none());
}

#[test]
fn an_unclosed_type_is_not_taken_for_a_name() {
    assert_eq!(
        bracketed("{string name", '{', '}'),
        (Some("{string name"), "name")
    );
}
