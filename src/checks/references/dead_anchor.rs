//! Links to headings that do not exist.

use rustc_hash::FxHashMap;

use super::pages_without_templates;
use crate::base::text::{self, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::markdown::slug;
use crate::skill::Skill;
use crate::skill::pages::Page;

pub fn dead_anchor(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let pages_by_path: FxHashMap<&str, &Page<'_>> =
        skill.pages.iter().map(|page| (page.path, page)).collect();

    for page in pages_without_templates(skill) {
        for reference in &page.references {
            if let Some(fragment) = &reference.fragment
                && let Some(path) = reference.found()
                && let Some(target) = pages_by_path.get(path)
                && let Some(anchor) = heading_anchor(fragment)
                && !target.has_anchor(&anchor)
            {
                let finding = report(page, reference.span, target, fragment);
                findings.push(finding.suggest(nearest_anchor(target, &anchor).as_deref()));
            }
        }
    }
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
    const MAX_SEARCHED: usize = 200;

    let headings = page.markdown.headings.iter().take(MAX_SEARCHED);
    let slugs: Vec<String> = headings.map(|(_, heading)| slug(heading)).collect();

    let nearest = match text::nearest(anchor, slugs.iter().map(String::as_str)) {
        Some(similar) => similar,
        None => slugs.iter().find(|slug| slug.contains(anchor))?,
    };
    Some(format!("#{nearest}"))
}
