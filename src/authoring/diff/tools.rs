//! How one tool differs between two versions.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::faults::Fault;
use super::{ChangeKind, Step};
use crate::base::text::listed;
use crate::findings::{quoted, sanitize};
use crate::infer::tool::Tool;
use crate::schema::compare::{DefaultChange, Loss, LossKind, default_changes, losses};
use crate::skill::Skill;

/// What is compared of one tool.
#[derive(PartialEq)]
pub struct ToolSnapshot {
    /// `None` if it cannot be worked out.
    schema: Option<Value>,
    /// What the type of `run` gives. It has the defaults of the code, which an explicit schema need not state.
    inferred: Option<Value>,
    /// Whether its script, or one that it loads, has an error.
    is_broken: bool,
}

#[derive(Serialize)]
pub struct ToolChange {
    pub name: String,
    pub change: ChangeKind,
    pub breaking: bool,
    /// Each way in which a call that worked may no longer do so.
    pub reasons: Vec<String>,
    /// Each default that was changed, added or removed.
    pub defaults: Vec<String>,
    #[serde(skip)]
    pub step: Step,
}

impl ToolSnapshot {
    pub fn of<'a>(skill: &Skill<'a>, tool: &Tool<'a>, faults: &[Fault]) -> Self {
        // A script that exports no `run` takes no input, whatever schema it states.
        let schema = if tool.run_site.is_some() {
            tool.schema.clone()
        } else {
            None
        };

        Self {
            schema,
            inferred: tool.inferred.clone().and_then(Result::ok),
            is_broken: loads_a_fault(skill, tool, faults),
        }
    }
}

fn loads_a_fault<'a>(skill: &Skill<'a>, tool: &Tool<'a>, faults: &[Fault]) -> bool {
    // This spares a sound skill the walk through the imports.
    if faults.is_empty() {
        return false;
    }

    let loaded = skill.modules().loaded_from([tool.script]);
    let paths: BTreeSet<&str> = loaded.iter().map(|script| script.path.as_str()).collect();
    faults
        .iter()
        .any(|fault| paths.contains(fault.path.as_str()))
}

impl ToolChange {
    /// `None` if the tool takes the same input with the same defaults, and has not broken.
    pub fn between(
        name: &str,
        old: Option<&ToolSnapshot>,
        new: Option<&ToolSnapshot>,
    ) -> Option<Self> {
        let mut change = Self {
            name: sanitize(name),
            change: ChangeKind::between(old, new),
            breaking: false,
            reasons: Vec::new(),
            defaults: Vec::new(),
            step: Step::Patch,
        };

        match (old, new) {
            (None, None) => return None,
            (None, Some(_)) => change.step = Step::Minor,
            (Some(_), None) => change.reasons.push("The tool is gone.".to_owned()),
            (Some(old), Some(new)) => {
                change.compare(old, new);
                let has_details = !change.reasons.is_empty() || !change.defaults.is_empty();
                if old.schema == new.schema && !has_details {
                    return None;
                }
            }
        }

        if !change.reasons.is_empty() {
            change.breaking = true;
            change.step = Step::Major;
        }
        Some(change)
    }

    /// Fills in the reasons, defaults and step for a tool that both versions have.
    fn compare(&mut self, old: &ToolSnapshot, new: &ToolSnapshot) {
        if new.is_broken && !old.is_broken {
            self.reasons
                .push("It no longer loads or runs, since its code has a new error.".to_owned());
        }

        let (Some(before), Some(after)) = (&old.schema, &new.schema) else {
            let reason = "Whether valid input stays valid cannot be decided, since `check` finds errors in the tool.";
            self.reasons.push(reason.to_owned());
            return;
        };
        for loss in losses(before, after) {
            self.reasons.push(sanitize(&describe_loss(&loss)));
        }

        let mut defaults = default_changes(before, after);
        add_defaults_of_code(&mut defaults, old, new);
        for change in &defaults {
            self.defaults.push(sanitize(&describe_default(change)));
        }

        // What going back would lose is what the new version adds.
        let takes_more = !losses(after, before).is_empty();
        if takes_more || !self.defaults.is_empty() {
            self.step = Step::Minor;
        }
    }
}

/// Adds the changed defaults that only the code states, as in `run({ limit = 10 })`.
fn add_defaults_of_code(changes: &mut Vec<DefaultChange>, old: &ToolSnapshot, new: &ToolSnapshot) {
    let (Some(before), Some(after)) = (&old.inferred, &new.inferred) else {
        return;
    };

    let known_paths: BTreeSet<Vec<String>> =
        changes.iter().map(|change| change.path.clone()).collect();
    for change in default_changes(before, after) {
        if !known_paths.contains(&change.path) {
            changes.push(change);
        }
    }
}

fn describe_default(change: &DefaultChange) -> String {
    let shown =
        |values: &[Value]| listed(values.iter().map(|value| quoted(&value.to_string())), "or");
    let subject = change.subject();

    match (&change.old[..], &change.new[..]) {
        ([], new) => format!(
            "The default of {subject} is now {}; it had none.",
            shown(new)
        ),
        (old, []) => format!("The default of {subject} was {}, and is gone.", shown(old)),
        (old, new) => format!(
            "The default of {subject} was {}, and is now {}.",
            shown(old),
            shown(new)
        ),
    }
}

fn describe_loss(loss: &Loss) -> String {
    let subject = loss.subject();
    let sentence = match &loss.kind {
        LossKind::Type(before, after) => {
            format!(
                "{subject} took {}, and now takes {}",
                before.describe(),
                after.describe()
            )
        }
        LossKind::Value(value) => {
            format!("{subject} no longer takes {}", quoted(&value.to_string()))
        }
        LossKind::Enumerated => format!("{subject} now takes only listed values"),
        LossKind::Required { .. } => format!("{subject} is now required"),
        LossKind::Removed => format!("{subject} is no longer accepted"),
        LossKind::Described => {
            format!(
                "{subject} took any value, since the old schema was open, and is now restricted"
            )
        }
        LossKind::Closed => format!("{subject} no longer takes fields that are not described"),
        LossKind::Constraint(constraint) => {
            format!("{subject} is narrowed by {}", quoted(constraint))
        }
        LossKind::Undecided(cause) => {
            format!("for {subject} it cannot be decided, since {cause}; this counts as breaking")
        }
    };

    let (initial, rest) = sentence.split_at(1);
    format!("{}{rest}.", initial.to_uppercase())
}
