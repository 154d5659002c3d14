//! What rules need from a Markdown page: its links, code, prose and anchors.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::Span;

#[derive(Debug, Default)]
pub struct Markdown {
    pub links: Vec<Link>,
    /// The insides of code spans that are no link text.
    pub code_spans: Vec<Span>,
    pub blocks: Vec<CodeBlock>,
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

#[derive(Debug)]
pub struct CodeBlock {
    /// The first word after the fence, in lower case.
    pub language: String,
    pub opening: Span,
    pub content: Span,
    /// Whether it runs to the end of the file for want of a closing fence.
    pub is_unclosed: bool,
}

impl Markdown {
    /// Reads `text` from the offset `start` on.
    pub fn parse(text: &str, start: usize) -> Self {
        // A page has about one run of text for each line.
        let mut page = Self {
            prose: Vec::with_capacity(text.len() / 32),
            ..Self::default()
        };
        let mut open_links: Vec<Link> = Vec::new();
        let (mut in_heading, mut in_code, mut in_comment) = (false, false, false);
        for (event, range) in Parser::new_ext(
            &text[start..],
            Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES,
        )
        .into_offset_iter()
        {
            let span = Span::from(range).shifted(start);
            match &event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    in_code = true;
                    if let CodeBlockKind::Fenced(info) = kind {
                        page.blocks.push(CodeBlock::new(text, span, info));
                    }
                }
                Event::End(TagEnd::CodeBlock) => in_code = false,
                Event::Start(Tag::Heading { .. }) => {
                    in_heading = true;
                    page.headings.push((span.start, String::new()));
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                Event::Start(
                    tag @ (Tag::Link {
                        link_type,
                        dest_url,
                        ..
                    }
                    | Tag::Image {
                        link_type,
                        dest_url,
                        ..
                    }),
                ) => {
                    let scheme = if *link_type == LinkType::Email {
                        "mailto:"
                    } else {
                        ""
                    };
                    open_links.push(Link {
                        destination: [scheme, dest_url].concat(),
                        text: String::new(),
                        span,
                        is_image: matches!(tag, Tag::Image { .. }),
                    });
                }
                Event::End(TagEnd::Link | TagEnd::Image) => page.links.extend(open_links.pop()),
                Event::Text(words) | Event::Code(words) if !in_code => {
                    if let Some((_, heading)) = page.headings.last_mut().filter(|_| in_heading) {
                        heading.push_str(words);
                    }
                    match (open_links.last_mut(), &event, page.prose.last_mut()) {
                        (Some(link), ..) => link.text.push_str(words),
                        (_, Event::Code(_), _) => page.code_spans.push(Span::of_slice(
                            text,
                            text[span.range()].trim_matches('`').trim(),
                        )),
                        (_, _, Some(last)) if last.end == span.start => last.end = span.end,
                        _ => page.prose.push(span),
                    }
                }
                Event::Html(_) | Event::InlineHtml(_) => {
                    page.read_html(text, span, &mut in_comment)
                }
                _ => {}
            }
        }
        page.prose.shrink_to_fit();
        page
    }

    /// Every fragment that leads somewhere on the page, in lower case.
    pub fn anchors(&self) -> FxHashSet<String> {
        let mut anchors: FxHashSet<String> =
            self.html_ids.iter().map(|id| id.to_lowercase()).collect();
        let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
        for (_, heading) in &self.headings {
            if let Some((_, id)) = heading
                .strip_suffix('}')
                .and_then(|heading| heading.rsplit_once("{#"))
            {
                anchors.insert(id.to_lowercase());
            }
            let slug = slug(heading);
            let count = repeats.entry(slug.clone()).or_default();
            anchors.insert(if *count == 0 {
                slug
            } else {
                format!("{slug}-{count}")
            });
            *count += 1;
        }
        anchors
    }

    fn read_html(&mut self, text: &str, span: Span, in_comment: &mut bool) {
        let html = &text[span.range()];
        *in_comment |= html.contains("<!--");
        if !*in_comment {
            self.html_ids.extend(
                ["id", "name"]
                    .into_iter()
                    .flat_map(|name| attributes(html, name))
                    .map(str::to_owned),
            );
            for (tag, name) in [("<a ", "href"), ("<img ", "src")] {
                let values = html
                    .split(tag)
                    .skip(1)
                    .filter_map(|rest| attributes(rest.split('>').next()?, name).next());
                self.links.extend(values.map(|value| Link {
                    destination: value.to_owned(),
                    text: String::new(),
                    span: Span::of_slice(text, value),
                    is_image: name == "src",
                }));
            }
        }
        *in_comment &= !html.contains("-->");
    }
}

impl CodeBlock {
    fn new(text: &str, span: Span, info: &str) -> Self {
        let source = text[span.range()].trim_start();
        let fence = &source[..source.len() - source.trim_start_matches(['`', '~']).len()];
        let (opening, rest) = source.split_at(source.find('\n').unwrap_or(source.len()));
        let last_line = &rest[rest.trim_end().rfind('\n').unwrap_or(0)..];
        let closing = last_line
            .trim_start_matches(['\n', ' ', '\t', '>'])
            .trim_end();
        let is_closed =
            closing.starts_with(fence) && closing.trim_start_matches(['`', '~']).is_empty();
        Self {
            language: info
                .split([' ', ',', '{'])
                .next()
                .unwrap_or_default()
                .to_lowercase(),
            opening: Span::of_slice(text, opening.trim_end()),
            content: Span::of_slice(
                text,
                if is_closed {
                    &rest[..rest.len() - last_line.len()]
                } else {
                    rest
                },
            ),
            is_unclosed: !is_closed && text[span.end..].trim_start().is_empty(),
        }
    }
}

/// The anchor that GitHub gives a heading.
pub fn slug(heading: &str) -> String {
    let kept = |character: &char| {
        character.is_alphanumeric()
            || matches!(character, ' ' | '-' | '_')
            || !character.is_ascii() && unicode_normalization::char::is_combining_mark(*character)
    };
    heading
        .trim()
        .to_lowercase()
        .chars()
        .filter(kept)
        .map(|character| if character == ' ' { '-' } else { character })
        .collect()
}

fn attributes<'a>(html: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    html.match_indices(name)
        .filter(|&(at, _)| at == 0 || html[..at].ends_with(char::is_whitespace))
        .filter_map(move |(at, _)| {
            let value = html[at + name.len()..]
                .trim_start()
                .strip_prefix('=')?
                .trim_start();
            match value.chars().next()? {
                quote @ ('"' | '\'') => value[1..].split(quote).next(),
                _ => value.split([' ', '>', '\n']).next(),
            }
        })
}
