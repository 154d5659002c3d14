//! The `@param` and `@property` tags of a comment, each with its path and the tags that are about it.

use super::doc::{Doc, Field, Position, Role, Step, Tag};

/// A `@param` or `@property` tag, with the tags up to the next one.
pub struct Entry<'a> {
    pub tag: &'a Tag,
    pub field: Field<'a>,
    /// The keys from the parameter or type down to the member. Empty if its name cannot be read.
    pub steps: Vec<Step<'a>>,
    followers: &'a [Tag],
}

impl<'a> Entry<'a> {
    fn new(tag: &'a Tag, followers: &'a [Tag]) -> Self {
        let field = tag.field();
        let steps = if names_several_members(tag, field.name) {
            Vec::new()
        } else {
            field.steps().unwrap_or_default()
        };

        Self {
            tag,
            field,
            steps,
            followers,
        }
    }

    pub fn is_optional(&self) -> bool {
        self.field.is_optional || self.own_tags().any(|tag| tag.name == "optional")
    }

    /// What the comment says about this member, as a comment of its own.
    pub fn doc(&self) -> Doc {
        let span = self.tag.span;
        let mut tags = Vec::new();

        if let Some(default) = self.field.default {
            let mut tag = Tag::new("default", Role::Annotation, span, Position::InBrackets);
            tag.text = default.to_owned();
            tags.push(tag);
        }
        // The word in its description does not make a member optional. As a tag, it leads to a warning.
        if self.field.is_called_optional() && !self.is_optional() {
            let position = Position::InsideLine;
            tags.push(Tag::new("optional", Role::Presence, span, position));
        }
        for tag in self.own_tags().filter(|tag| tag.name != "optional") {
            tags.push(Tag {
                is_of_member: false,
                ..tag.clone()
            });
        }

        Doc {
            span,
            description: self.field.description.to_owned(),
            tags,
            doubtful: self.tag.doubtful.clone(),
        }
    }

    fn own_tags(&self) -> impl Iterator<Item = &'a Tag> {
        self.followers.iter().filter(|tag| tag.is_of_member)
    }
}

/// Each `@param`, and each `@property` that lists a field of the parameter before it.
pub fn parameter_entries(tags: &[Tag]) -> Vec<Entry<'_>> {
    // Beside a `@typedef`, the properties are those of that type.
    if tags.iter().any(Tag::declares_type) {
        return entries(tags)
            .filter(|entry| entry.tag.is_parameter())
            .collect();
    }

    let returns = tags.iter().find(|tag| tag.name == "returns");
    let mut found: Vec<Entry<'_>> = Vec::new();
    let mut last_parameter = None;

    for entry in entries(tags) {
        if entry.tag.is_parameter() {
            last_parameter = Some(found.len());
            found.push(entry);
        } else if let Some(index) = last_parameter
            && let Some(field) = as_field_of(&found[index], entry, returns)
        {
            found.push(field);
        }
    }
    found
}

pub fn property_entries(tags: &[Tag]) -> impl Iterator<Item = Entry<'_>> {
    entries(tags).filter(|entry| entry.tag.is_property())
}

/// Gives a `@property` its full path: after `@param {Object} input`, `@property {string} city` is `input.city`.
/// `None` if a `@returns` stands between them, since it is then a field of the result.
fn as_field_of<'a>(
    parameter: &Entry<'a>,
    mut property: Entry<'a>,
    returns: Option<&Tag>,
) -> Option<Entry<'a>> {
    // `@property {string} input.city` has its full path already.
    let starts_with_parameter = property.steps.first()?.key == parameter.steps.first()?.key;
    if starts_with_parameter && property.steps.len() > 1 {
        return Some(property);
    }

    let between = parameter.tag.span.start..property.tag.span.start;
    if returns.is_some_and(|returns| between.contains(&returns.span.start)) {
        return None;
    }

    // After `@param {string} input.city`, a property is one more field of `input`.
    let mut parent = parameter.steps.as_slice();
    if parent.len() > 1 && !may_have_fields(&parameter.field) {
        parent = &parent[..parent.len() - 1];
    }
    property.steps = [parent, &property.steps].concat();
    Some(property)
}

fn may_have_fields(field: &Field<'_>) -> bool {
    field
        .kind
        .is_none_or(|written| written.to_lowercase().contains("object"))
}

fn entries(tags: &[Tag]) -> impl Iterator<Item = Entry<'_>> {
    tags.chunk_by(|_, next| !next.declares_member())
        .filter(|group| group[0].declares_member())
        .map(|group| Entry::new(&group[0], &group[1..]))
}

/// `@param {number} input.x, input.y` names a second member, which would be lost as a description.
fn names_several_members(tag: &Tag, name: &str) -> bool {
    let Some((parent, _)) = name.rsplit_once('.') else {
        return false;
    };
    tag.text.contains(&format!("{name}, {parent}."))
}
