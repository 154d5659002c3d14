//! Changes to the header that take away a way of invoking the skill.

use crate::checks::loose_boolean;
use crate::parse::header::{Header, split_names};
use crate::parse::yaml::Node;

/// Who can invoke a skill, and how.
pub struct Invocation {
    by_model: bool,
    by_user: bool,
    /// The names of its positional arguments.
    arguments: Vec<String>,
}

impl Invocation {
    pub fn of(header: Option<&Header>) -> Self {
        let field = |key: &str| header?.get(key);
        let flag = |key: &str| field(key).and_then(loose_boolean);

        let mut arguments = Vec::new();
        if let Some(names) = field("arguments") {
            arguments.extend(
                names
                    .items()
                    .iter()
                    .filter_map(Node::text)
                    .map(str::to_owned),
            );
            arguments.extend(split_names(names.text().unwrap_or_default()).map(str::to_owned));
        }

        Self {
            by_model: flag("disable-model-invocation") != Some(true),
            by_user: flag("user-invocable") != Some(false),
            arguments,
        }
    }

    /// Each way of invoking this version that does not work with the `new` one.
    pub fn losses(&self, new: &Self) -> Vec<String> {
        let mut losses = Vec::new();

        if self.by_model && !new.by_model {
            losses.push(
                "A model can no longer invoke the skill, because of `disable-model-invocation`."
                    .to_owned(),
            );
        }
        if self.by_user && !new.by_user {
            losses.push(
                "A user can no longer invoke the skill, because of `user-invocable`.".to_owned(),
            );
        }

        // Callers give only positions, so a name that changes in its place breaks nothing.
        let has_moved = |(position, name): (usize, &String)| {
            new.arguments.get(position) != Some(name) && new.arguments.contains(name)
        };
        if self.arguments.iter().enumerate().any(has_moved) {
            losses.push("The positions of its `arguments` have changed.".to_owned());
        }
        losses
    }
}
