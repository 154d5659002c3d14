//! What a difference between two schemas means for a caller, as a sentence.

use serde_json::Value;

use crate::base::text::listed;
use crate::findings::quoted;
use crate::schema::compare::{DefaultChange, Loss, LossKind};

pub fn changed_default(change: &DefaultChange) -> String {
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

pub fn narrowed_input(loss: &Loss) -> String {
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

    as_sentence(&sentence)
}

/// `loss` is what going back to the old schema would lose.
pub fn widened_input(loss: &Loss) -> String {
    let subject = loss.subject();
    let sentence = match &loss.kind {
        LossKind::Type(after, before) => {
            format!(
                "{subject} took {}, and now takes {}",
                before.describe(),
                after.describe()
            )
        }
        LossKind::Value(value) => {
            format!("{subject} now also takes {}", quoted(&value.to_string()))
        }
        LossKind::Enumerated => format!("{subject} now takes more than the listed values"),
        LossKind::Required { .. } => format!("{subject} is no longer required"),
        LossKind::Removed => format!("{subject} is new"),
        LossKind::Described => format!("{subject} now takes any value"),
        LossKind::Closed => format!("{subject} now takes fields that are not described"),
        LossKind::Constraint(constraint) => {
            format!("{subject} is no longer held to {}", quoted(constraint))
        }
        LossKind::Undecided(_) => format!("{subject} may now take more"),
    };
    as_sentence(&sentence)
}

/// `loss` is what the old output schema rejects of the new one.
pub fn widened_output(loss: &Loss) -> String {
    let subject = part_of_result(loss);
    let sentence = match &loss.kind {
        LossKind::Type(after, before) => {
            format!(
                "{subject} was {}, and may now be {}",
                before.describe(),
                after.describe()
            )
        }
        LossKind::Value(value) => format!("{subject} may now be {}", quoted(&value.to_string())),
        LossKind::Enumerated => format!("{subject} is no longer one of the listed values"),
        LossKind::Required { .. } => format!("{subject} may now be absent"),
        LossKind::Removed => format!("{subject} is new"),
        LossKind::Described => format!("{subject} is gone"),
        LossKind::Closed => format!("{subject} may now have fields that are not described"),
        LossKind::Constraint(constraint) => {
            format!("{subject} is no longer held to {}", quoted(constraint))
        }
        LossKind::Undecided(cause) => {
            format!("for {subject} it cannot be decided, since {cause}; this counts as breaking")
        }
    };
    as_sentence(&sentence)
}

/// `loss` is what the new output schema rejects of the old one.
pub fn narrowed_output(loss: &Loss) -> String {
    let change = match loss.kind {
        LossKind::Removed => "is gone",
        LossKind::Described => "is new",
        LossKind::Required { .. } => "is now always there",
        _ => "has fewer possible values",
    };
    as_sentence(&format!("{} {change}", part_of_result(loss)))
}

fn part_of_result(loss: &Loss) -> String {
    if loss.path.is_empty() {
        "the result".to_owned()
    } else {
        format!("the result's {}", loss.subject())
    }
}

fn as_sentence(clause: &str) -> String {
    let (initial, rest) = clause.split_at(1);
    format!("{}{rest}.", initial.to_uppercase())
}
