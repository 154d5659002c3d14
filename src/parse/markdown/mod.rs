//! What rules need from a Markdown page: its links, code, prose and anchors.

mod anchors;
mod code_block;
mod html;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

pub use self::anchors::slug;
pub use self::code_block::CodeBlock;
use crate::base::text::Span;

/// A page has about one run of prose for each line, and lines of about this length.
const BYTES_PER_PROSE_RUN: usize = 32;

#[derive(Debug, Default)]
pub struct Markdown {
    pub links: Vec<Link>,
    /// The insides of code spans, except those in the text of a link.
    pub code_spans: Vec<Span>,
    /// The fenced code blocks.
    pub blocks: Vec<CodeBlock>,
    pub indented_blocks: Vec<Span>,
    /// Runs of plain text outside links.
    pub prose: Vec<Span>,
    /// Each heading's offset and text.
    pub headings: Vec<(usize, String)>,
    html_ids: Vec<String>,
}

#[derive(Debug)]
pub struct Link {
    pub destination: String,
    pub text: String,
    pub span: Span,
    pub is_image: bool,
}

impl Markdown {
    /// Parses `text` from the offset `start` on. Spans count from the start of `text`.
    pub fn parse(text: &str, start: usize) -> Self {
        let mut collector = Collector {
            text,
            ..Collector::default()
        };
        collector.page.prose = Vec::with_capacity(text.len() / BYTES_PER_PROSE_RUN);

        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
        for (event, range) in Parser::new_ext(&text[start..], options).into_offset_iter() {
            collector.event(&event, Span::from(range).shifted(start));
        }

        collector.page.prose.shrink_to_fit();
        collector.page
    }

    pub fn block_at(&self, offset: usize) -> Option<&CodeBlock> {
        let before = self
            .blocks
            .partition_point(|block| block.content.end <= offset);
        self.blocks
            .get(before)
            .filter(|block| block.content.contains(offset))
    }

    /// The inside of the code block or code span that holds `offset`.
    pub fn code_at(&self, offset: usize) -> Option<Span> {
        if let Some(block) = self.block_at(offset) {
            return Some(block.content);
        }

        let before = self.code_spans.partition_point(|span| span.end <= offset);
        self.code_spans
            .get(before)
            .copied()
            .filter(|span| span.contains(offset))
    }

    /// How many headings start at or before `offset`. Two places with the same count are in one section.
    pub fn section_at(&self, offset: usize) -> usize {
        self.headings.partition_point(|&(start, _)| start <= offset)
    }

    /// Empty before the first heading. Only its start is given, since a whole paragraph may be underlined.
    pub fn heading_above(&self, offset: usize) -> &str {
        const ENOUGH_BYTES: usize = 200;

        let above = &self.headings[..self.section_at(offset)];
        let heading = above.last().map_or("", |(_, heading)| heading);
        &heading[..heading.floor_char_boundary(ENOUGH_BYTES)]
    }
}

/// Fills a `Markdown` from the events of `pulldown-cmark`.
#[derive(Default)]
struct Collector<'a> {
    text: &'a str,
    page: Markdown,
    /// Links can nest, as in `[![badge](a.svg)](b.md)`.
    open_links: Vec<Link>,
    in_heading: bool,
    in_code_block: bool,
    in_html_comment: bool,
}

impl Collector<'_> {
    fn event(&mut self, event: &Event<'_>, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(*tag),
            Event::Text(words) => self.plain_text(words, span),
            Event::Code(code) => self.code_span(code, span),
            Event::Html(_) | Event::InlineHtml(_) => self.html(span),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag<'_>, span: Span) {
        match tag {
            Tag::CodeBlock(kind) => {
                self.in_code_block = true;
                match kind {
                    CodeBlockKind::Fenced(info) => {
                        self.page.blocks.push(CodeBlock::new(self.text, span, info))
                    }
                    CodeBlockKind::Indented => self.page.indented_blocks.push(span),
                }
            }
            Tag::Heading { .. } => {
                self.in_heading = true;
                self.page.headings.push((span.start, String::new()));
            }
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            } => self.open_links.push(Link {
                destination: destination(*link_type, dest_url),
                text: String::new(),
                span,
                is_image: matches!(tag, Tag::Image { .. }),
            }),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::CodeBlock => self.in_code_block = false,
            TagEnd::Heading(_) => self.in_heading = false,
            TagEnd::Link | TagEnd::Image => {
                if let Some(link) = self.open_links.pop() {
                    self.page.links.push(link);
                }
            }
            _ => {}
        }
    }

    fn plain_text(&mut self, words: &str, span: Span) {
        if self.in_code_block {
            return;
        }
        self.add_to_heading(words);

        if let Some(link) = self.open_links.last_mut() {
            link.text.push_str(words);
        } else if let Some(run) = self.page.prose.last_mut()
            && run.end == span.start
        {
            // The parser breaks text at what might be markup, such as the `[` of `a[0]`.
            run.end = span.end;
        } else {
            self.page.prose.push(span);
        }
    }

    fn code_span(&mut self, code: &str, span: Span) {
        self.add_to_heading(code);

        if let Some(link) = self.open_links.last_mut() {
            link.text.push_str(code);
        } else {
            let inside = self.text[span.range()].trim_matches('`').trim();
            self.page.code_spans.push(Span::of_slice(self.text, inside));
        }
    }

    fn add_to_heading(&mut self, words: &str) {
        if self.in_heading
            && let Some((_, heading)) = self.page.headings.last_mut()
        {
            heading.push_str(words);
        }
    }

    /// A block of HTML comes line by line, so a comment may span several calls.
    fn html(&mut self, span: Span) {
        let html = &self.text[span.range()];
        if html.contains("<!--") {
            self.in_html_comment = true;
        }

        if !self.in_html_comment {
            self.page.html_ids.extend(html::ids(html));
            self.page.links.extend(html::links(self.text, span));
        }

        if html.contains("-->") {
            self.in_html_comment = false;
        }
    }
}

/// The parser gives `<ann@example.com>` without a scheme, so it would look like a path.
fn destination(link_type: LinkType, url: &str) -> String {
    match link_type {
        LinkType::Email => format!("mailto:{url}"),
        _ => url.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slices<'a>(text: &'a str, spans: &[Span]) -> Vec<&'a str> {
        spans.iter().map(|span| &text[span.range()]).collect()
    }

    fn destinations(page: &Markdown) -> Vec<&str> {
        page.links.iter().map(|link| &*link.destination).collect()
    }

    #[test]
    fn prose_code_and_links_are_kept_apart() {
        let text = "skipped\nRead a[0] and `` x.md `` or [the `y`](y.md).\n\n    indented\n";
        let page = Markdown::parse(text, "skipped\n".len());

        assert_eq!(slices(text, &page.prose), ["Read a[0] and ", " or ", "."]);
        assert_eq!(slices(text, &page.code_spans), ["x.md"]);
        assert_eq!(page.links[0].text, "the y");
        assert_eq!(&text[page.links[0].span.range()], "[the `y`](y.md)");
    }

    #[test]
    fn nested_links_and_addresses_are_found() {
        let page = Markdown::parse("[![badge](a.svg)](b.md) <ann@example.com>", 0);
        assert_eq!(
            destinations(&page),
            ["a.svg", "b.md", "mailto:ann@example.com"]
        );
        assert!(page.links[0].is_image && !page.links[1].is_image);
    }

    #[test]
    fn html_links_count_outside_comments() {
        let text = "<!--\n<a href=\"old.md\">\n-->\n\n<img alt=x src='a.png'> <a href=b.md>b</a>";
        assert_eq!(destinations(&Markdown::parse(text, 0)), ["a.png", "b.md"]);
    }

    #[test]
    fn a_heading_holds_the_text_of_its_code_and_links() {
        let page = Markdown::parse("x\n\n## Run `it` [now](a.md)\n\ny", 0);
        assert_eq!(page.headings, [(3, "Run it now".to_owned())]);
    }
}
