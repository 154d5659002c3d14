//! The tree of members that `@param` and `@property` tags describe with their dotted names.

use indexmap::IndexMap;

use super::declares_type;
use super::doc::{Doc, Field, Position, Role, Step, Tag};
use crate::base::limits;

/// A `@param` or `@property` tag, with the tags up to the next one.
pub struct Entry<'a> {
    pub tag: &'a Tag,
    pub field: Field<'a>,
    /// The keys from the parameter or type down to the member. Empty if its name cannot be read.
    pub steps: Vec<Step<'a>>,
    followers: &'a [Tag],
}

/// A parameter or property, with those that dotted names put inside it.
#[derive(Default)]
pub struct Member<'a> {
    /// `None` if only its children name it.
    pub entry: Option<Entry<'a>>,
    /// The number of `[]` between it and its children.
    pub dimensions: usize,
    pub children: IndexMap<&'a str, Member<'a>>,
    /// A second tag that gives it another type.
    pub repeat: Option<&'a Tag>,
    /// The tag of a child whose name cannot be read.
    pub unnamed: Option<&'a Tag>,
}

impl Entry<'_> {
    pub fn is_optional(&self) -> bool {
        self.field.is_optional
            || self
                .followers
                .iter()
                .any(|tag| tag.name == "optional" && tag.is_of_member)
    }

    /// What the comment says about this member.
    pub fn doc(&self) -> Doc {
        let mut tags = Vec::new();
        if let Some(default) = self.field.default {
            let tag = Tag::new(
                "default",
                Role::Annotation,
                self.tag.span,
                Position::InBrackets,
            );
            tags.push(Tag {
                text: default.to_owned(),
                ..tag
            });
        }
        if self.field.is_called_optional() && !self.is_optional() {
            tags.push(Tag::new(
                "optional",
                Role::Presence,
                self.tag.span,
                Position::InsideLine,
            ));
        }
        for tag in self
            .followers
            .iter()
            .filter(|tag| tag.is_of_member && tag.name != "optional")
        {
            tags.push(Tag {
                is_of_member: false,
                ..tag.clone()
            });
        }

        let description = self.field.description.to_owned();
        Doc {
            span: self.tag.span,
            description,
            tags,
            doubtful: self.tag.doubtful.clone(),
        }
    }
}

impl<'a> Member<'a> {
    /// A member whose children are the parameters of a function.
    pub fn of_parameters(tags: &'a [Tag]) -> Self {
        let mut root = Self::default();
        for entry in parameter_entries(tags) {
            if !entry.steps.is_empty() {
                root.insert(entry);
                continue;
            }

            // A garbled name spoils only the parameter that it starts with.
            let name = entry
                .field
                .name
                .split(['.', '['])
                .next()
                .unwrap_or_default();
            if let Some(parameter) = root.children.get_mut(name) {
                parameter.unnamed.get_or_insert(entry.tag);
            } else if name.len() < entry.field.name.len() {
                root.children.entry(name).or_default().unnamed = Some(entry.tag);
            } else {
                // `@param {Input} - The input.` and `@param {Input} { city }` still take a place.
                root.children.entry(name).or_default().entry = Some(entry);
            }
        }
        root
    }

    /// A member whose children are the properties of the type called `name`.
    pub fn of_properties(tags: &'a [Tag], name: &str) -> Self {
        let mut root = Self::default();
        for mut entry in property_entries(tags) {
            // `@property {string} Input.city`
            if entry.steps.len() > 1
                && entry.steps[0].key == name
                && !root.children.contains_key(name)
            {
                entry.steps.remove(0);
            }

            if entry.steps.is_empty() {
                root.unnamed.get_or_insert(entry.tag);
            } else {
                root.insert(entry);
            }
        }
        root
    }

    pub fn tag(&self) -> Option<&'a Tag> {
        self.entry.as_ref().map(|entry| entry.tag)
    }

    pub fn is_typed(&self) -> bool {
        self.kind().is_some() || self.children.values().any(Self::is_typed)
    }

    /// Its written type. `{string} input.tags[]` gives the type of the items.
    pub fn kind(&self) -> Option<String> {
        let entry = self.entry.as_ref()?;
        let kind = entry.field.kind?;
        let dimensions = entry.steps.last().map_or(0, |step| step.dimensions);

        if dimensions == 0 || is_array(kind) {
            Some(kind.to_owned())
        } else {
            Some(format!(
                "({}){}",
                kind.trim_end_matches('='),
                "[]".repeat(dimensions)
            ))
        }
    }

    fn insert(&mut self, mut entry: Entry<'a>) {
        let mut member = self;
        for step in entry.steps.iter().take(limits::SCRIPT_NESTING) {
            member = member.children.entry(step.key).or_default();
            member.dimensions = member.dimensions.max(step.dimensions);
        }

        let Some(first) = &mut member.entry else {
            member.entry = Some(entry);
            return;
        };
        let is_of_items = entry.steps.last().is_some_and(|step| step.dimensions > 0);
        match (first.field.kind, entry.field.kind) {
            // `{Array} input.tags`, then `{string} input.tags[]`
            (None | Some("Array" | "array"), Some(kind)) => {
                first.field.kind = Some(kind);
                first.steps = std::mem::take(&mut entry.steps);
            }
            (Some(earlier), Some(later)) if earlier != later && !is_of_items => {
                member.repeat = Some(entry.tag)
            }
            _ => {}
        }
    }
}

/// Each `@param`, and each `@property` that lists a field of the parameter before it.
pub fn parameter_entries(tags: &[Tag]) -> Vec<Entry<'_>> {
    let properties_are_taken = tags.iter().any(declares_type);
    let result_start = tags
        .iter()
        .find(|tag| tag.name == "returns")
        .map(|tag| tag.span.start);
    let mut parameter: Option<(&Tag, Vec<Step<'_>>)> = None;
    let mut found = Vec::new();

    for mut entry in entries(tags) {
        if entry.tag.is_parameter() {
            parameter = Some((entry.tag, entry.steps.clone()));
            found.push(entry);
            continue;
        }
        let Some((owner, path)) = &parameter else {
            continue;
        };
        let (Some(root), Some(first)) = (path.first(), entry.steps.first()) else {
            continue;
        };
        if properties_are_taken {
            continue;
        }

        if first.key != root.key || entry.steps.len() == 1 {
            let is_of_result = result_start
                .is_some_and(|start| (owner.span.start..entry.tag.span.start).contains(&start));
            if is_of_result {
                continue;
            }
            // After `@param {string} input.city`, a property is one more field of `input`.
            let has_fields = owner
                .field()
                .kind
                .is_none_or(|kind| kind.to_lowercase().contains("object"));
            let depth = if has_fields {
                path.len()
            } else {
                (path.len() - 1).max(1)
            };
            entry.steps.splice(0..0, path[..depth].iter().copied());
        }
        found.push(entry);
    }
    found
}

pub fn property_entries(tags: &[Tag]) -> impl Iterator<Item = Entry<'_>> {
    entries(tags).filter(|entry| entry.tag.is_property())
}

fn entries(tags: &[Tag]) -> impl Iterator<Item = Entry<'_>> {
    let is_member = |tag: &Tag| tag.is_parameter() || tag.is_property();
    let groups = tags
        .chunk_by(move |_, next| !is_member(next))
        .filter(move |group| is_member(&group[0]));

    groups.map(|group| {
        let field = group[0].field();
        let mut steps = field.steps().unwrap_or_default();

        // `@param {number} input.x, input.y` names a second member, which would be lost as a description.
        let siblings = field
            .name
            .rsplit_once('.')
            .map(|(parent, _)| format!("{}, {parent}.", field.name));
        if siblings.is_some_and(|siblings| group[0].text.contains(&siblings)) {
            steps.clear();
        }
        Entry {
            tag: &group[0],
            field,
            steps,
            followers: &group[1..],
        }
    })
}

fn is_array(kind: &str) -> bool {
    let kind = kind.trim_start_matches(['?', '!']).trim_end_matches('=');
    kind.ends_with("[]") || kind.starts_with("Array") || kind == "array"
}
