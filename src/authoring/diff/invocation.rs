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

        Self {
            by_model: flag("disable-model-invocation") != Some(true),
            by_user: flag("user-invocable") != Some(false),
            arguments: field("arguments").map(argument_names).unwrap_or_default(),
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

        if self.has_moved_argument(new) {
            losses.push("The positions of its `arguments` have changed.".to_owned());
        }
        losses
    }

    /// Callers give only positions, so an argument that is renamed in its place breaks nothing.
    fn has_moved_argument(&self, new: &Self) -> bool {
        self.arguments.iter().enumerate().any(|(position, name)| {
            new.arguments.get(position) != Some(name) && new.arguments.contains(name)
        })
    }
}

/// The names in `arguments: from to`, or in `arguments: [from, to]`.
fn argument_names(value: &Node) -> Vec<String> {
    if let Some(text) = value.text() {
        return split_names(text).map(str::to_owned).collect();
    }

    let names = value.items().iter().filter_map(Node::text);
    names.map(str::to_owned).collect()
}
