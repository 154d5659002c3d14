//! Whether links, and the paths in prose and commands, lead where they should.

mod dead_anchor;
mod misleading_link_text;
mod missing_file;
mod path_outside_skill;
mod reachability;
pub(super) mod spelling;
mod suggestions;
mod wrong_letter_case;

pub(super) use self::suggestions::nearest_sibling;
use super::Check;
use crate::skill::Skill;
use crate::skill::pages::Page;

pub const CHECKS: &[Check] = &[
    missing_file::missing_file,
    wrong_letter_case::wrong_letter_case,
    path_outside_skill::path_outside_skill,
    dead_anchor::dead_anchor,
    misleading_link_text::misleading_link_text,
    reachability::deep_reference,
    reachability::unreachable_page,
];

/// The pages whose paths must exist. Those of a template belong to what the skill writes.
fn pages_without_templates<'s, 'a>(skill: &'s Skill<'a>) -> impl Iterator<Item = &'s Page<'a>> {
    skill.pages.iter().filter(|page| !page.is_template())
}
