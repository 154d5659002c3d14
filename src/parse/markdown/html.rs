//! The links and anchors in the HTML of a Markdown page.

use super::Link;
use crate::base::text::Span;

/// The values of the `id` and `name` attributes in `html`.
pub fn ids(html: &str) -> impl Iterator<Item = String> {
    let values = attribute_values(html, "id").chain(attribute_values(html, "name"));
    values.map(str::to_owned)
}

/// The links and images in `span` of `text`.
pub fn links(text: &str, span: Span) -> impl Iterator<Item = Link> {
    let html = &text[span.range()];
    let link_to = |url: &str| Link {
        destination: url.to_owned(),
        text: String::new(),
        span: Span::of_slice(text, url),
        is_image: false,
    };

    let links = attribute_of_each_tag(html, "<a ", "href").map(link_to);
    let images = attribute_of_each_tag(html, "<img ", "src").map(move |url| Link {
        is_image: true,
        ..link_to(url)
    });
    links.chain(images)
}

fn attribute_of_each_tag<'a>(
    html: &'a str,
    tag_start: &'a str,
    name: &'a str,
) -> impl Iterator<Item = &'a str> {
    html.split(tag_start).skip(1).filter_map(move |rest| {
        let attributes = rest.split('>').next()?;
        attribute_values(attributes, name).next()
    })
}

fn attribute_values<'a>(html: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    // The `id` of `data-id` is another attribute.
    let starts_word = |at: usize| at == 0 || html[..at].ends_with(char::is_whitespace);

    html.match_indices(name)
        .filter(move |&(at, _)| starts_word(at))
        .filter_map(move |(at, _)| assigned_value(&html[at + name.len()..]))
}

/// The `a.md` of `="a.md">` or `=a.md>`.
fn assigned_value(after_name: &str) -> Option<&str> {
    let value = after_name.trim_start().strip_prefix('=')?.trim_start();
    match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next(),
        _ => value.split([' ', '>', '\n']).next(),
    }
}
