//! Links to headings that do not exist.

use rustc_hash::FxHashMap;

use crate::base::text::{self, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::markdown::slug;
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Origin, Reference};

/// How many headings are compared with a dead anchor.
const MAX_SEARCHED: usize = 200;

pub fn dead_anchor(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let pages_by_path: FxHashMap<&str, &Page<'_>> =
        skill.pages.iter().map(|page| (page.path, page)).collect();

    // The anchors of a template belong to what the skill writes.
    for page in skill.pages.iter().filter(|page| !page.is_template()) {
        for reference in &page.references {
            if let Some(fragment) = &reference.fragment
                && let Some(path) = reference.found()
                && let Some(target) = pages_by_path.get(path)
                && let Some(anchor) = heading_anchor(fragment)
                && !target.has_anchor(&anchor)
            {
                let nearest = nearest_anchor(target, &anchor);
                let mut finding = report(page, reference.span, target, fragment);

                // A model reads the whole page, so it needs no list of contents, and finds a near miss.
                let starts_a_heading = target.has_anchor_starting_with(&anchor);
                let is_near_miss = nearest.is_some() || names_a_heading(target, reference);
                let is_own_page = target.path == page.path;
                let is_in_contents =
                    is_list_item(page, reference.span) && (is_near_miss || is_own_page);
                // Pages that were saved from a website keep that site's anchors.
                let is_within_further_page = is_own_page && page.depth > 0;

                if starts_a_heading || is_in_contents || is_within_further_page {
                    finding = finding.severity(Severity::Info);
                }
                findings.push(finding.suggest(nearest.as_deref()));
            }
        }
    }
}

/// Whether the line of `span` is an item of a list, or a row of a table.
fn is_list_item(page: &Page<'_>, span: Span) -> bool {
    let line = text::line_near(page.text, span.start).trim_start();
    line.starts_with(|first: char| matches!(first, '-' | '*' | '+' | '|') || first.is_ascii_digit())
}

/// Whether most words of the link's text are in one heading.
fn names_a_heading(page: &Page<'_>, reference: &Reference) -> bool {
    let Origin::Link { text, .. } = &reference.origin else {
        return false;
    };
    let text = slug(text);
    let words: Vec<&str> = text.split('-').filter(|word| word.len() > 2).collect();

    let mut headings = page.markdown.headings.iter().take(MAX_SEARCHED);
    headings.any(|(_, heading)| {
        let heading = slug(heading);
        let shared = words.iter().filter(|word| heading.contains(*word)).count();
        shared * 2 > words.len()
    })
}

/// The anchor that `fragment` needs. `None` for `#top`, `#L10`, `#{section}` and the like, which
/// need no heading.
fn heading_anchor(fragment: &str) -> Option<String> {
    let fragment = fragment.to_lowercase();
    let is_line_number = matches!(fragment.as_bytes(), [b'l', b'0'..=b'9', ..]);

    // GitHub puts this before each anchor that it renders.
    let anchor = fragment.trim_start_matches("user-content-");
    let is_placeholder = anchor.contains(['{', '<', '$']);

    if is_line_number || is_placeholder || matches!(anchor, "" | "top") {
        return None;
    }
    Some(anchor.to_owned())
}

fn report(page: &Page<'_>, span: Span, target: &Page<'_>, fragment: &str) -> Finding {
    let place = if target.path == page.path {
        "this page".to_owned()
    } else {
        quoted(target.path)
    };
    let anchor = quoted(&format!("#{fragment}"));
    let message = format!("No heading of {place} has the anchor {anchor}.");

    Finding::new(Rule::DeadAnchor, page.path, span, message)
        .help("Link to a heading that exists, or drop the anchor.")
}

/// The anchor of a heading that is spelt like `anchor`, or else of one that contains it.
fn nearest_anchor(page: &Page<'_>, anchor: &str) -> Option<String> {
    let headings = page.markdown.headings.iter().take(MAX_SEARCHED);
    let slugs: Vec<String> = headings.map(|(_, heading)| slug(heading)).collect();

    let nearest = match text::nearest(anchor, slugs.iter().map(String::as_str)) {
        Some(similar) => similar,
        None => slugs.iter().find(|slug| slug.contains(anchor))?,
    };
    Some(format!("#{nearest}"))
}
