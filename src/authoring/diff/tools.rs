//! How one tool differs between two versions.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::faults::Fault;
use super::{ChangeKind, Step, all_keys, sentences};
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
    output: Option<Value>,
    /// Its description, title and annotations, by their keys.
    notes: BTreeMap<String, Value>,
    /// Whether its script, or one that it loads, has an error.
    is_broken: bool,
    /// Whether it has a `run` that could be read. Without one, no call has ever worked.
    has_run: bool,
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
    /// Each other change, which breaks no caller.
    pub compatible: Vec<String>,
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

        let entries = tool.metadata.entries().into_iter();
        let mut notes: BTreeMap<String, Value> = entries
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
        notes.remove("outputSchema");
        notes.insert("description".to_owned(), tool.description.clone().into());

        Self {
            schema,
            output: tool.metadata.output_schema.clone(),
            notes,
            inferred: tool.inferred.clone().and_then(Result::ok),
            has_run: tool.run_site.is_some(),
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
    /// `None` if the tool is listed as before, has the same defaults, and has not broken.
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
            compatible: Vec::new(),
            step: Step::Patch,
        };

        match (old, new) {
            (None, None) => return None,
            (None, Some(_)) => change.step = Step::Minor,
            (Some(_), None) => change.reasons.push("The tool is gone.".to_owned()),
            (Some(old), Some(new)) => {
                change.compare(old, new);
                if change.reasons.is_empty()
                    && change.defaults.is_empty()
                    && change.compatible.is_empty()
                {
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

        if !old.has_run && new.schema.is_some() && !new.is_broken {
            self.compatible
                .push("It did not load, and now does.".to_owned());
            return;
        }

        let (Some(before), Some(after)) = (&old.schema, &new.schema) else {
            let reason = "Whether valid input stays valid cannot be decided, since `check` finds errors in the tool.";
            self.reasons.push(reason.to_owned());
            return;
        };
        self.compare_inputs(before, after);
        self.compare_outputs(old.output.as_ref(), new.output.as_ref());

        let mut defaults = default_changes(before, after);
        add_defaults_of_code(&mut defaults, old, new);
        for change in &defaults {
            self.defaults
                .push(sanitize(&sentences::changed_default(change)));
            self.step = Step::Minor;
        }

        let is_explained = self.step != Step::Patch || !self.reasons.is_empty();
        if (before != after || old.output != new.output) && !is_explained {
            self.compatible
                .push("A schema is described or written in another way.".to_owned());
        }
        for key in all_keys(&old.notes, &new.notes) {
            if old.notes.get(key) != new.notes.get(key) {
                self.compatible
                    .push(format!("{} has changed.", quoted(key)));
            }
        }
    }

    fn compare_inputs(&mut self, before: &Value, after: &Value) {
        let lost = losses(before, after);
        for loss in &lost {
            self.reasons
                .push(sanitize(&sentences::narrowed_input(loss)));
        }

        // What going back would lose is what the new version adds.
        for gain in losses(after, before) {
            self.step = Step::Minor;
            if lost.iter().all(|loss| loss.path != gain.path) {
                self.add(false, &sentences::widened_input(&gain));
            }
        }
    }

    /// A caller is broken by a value that it did not expect, or by a field that is gone. A new field breaks none.
    fn compare_outputs(&mut self, before: Option<&Value>, after: Option<&Value>) {
        let (before, after) = match (before, after) {
            (Some(before), Some(after)) => (before, after),
            (Some(_), None) => {
                return self.add(true, "Its result no longer has an `outputSchema`.");
            }
            (None, Some(_)) => return self.add(false, "Its result now has an `outputSchema`."),
            (None, None) => return,
        };

        let widened = without_details_of_fields(losses(after, before));
        let narrowed = without_details_of_fields(losses(before, after));
        let is_gone = |path: &Vec<String>| {
            narrowed
                .iter()
                .any(|loss| loss.kind == LossKind::Removed && loss.path == *path)
        };

        for loss in widened.iter().filter(|loss| !is_gone(&loss.path)) {
            let is_new_field = matches!(loss.kind, LossKind::Removed | LossKind::Closed);
            self.add(!is_new_field, &sentences::widened_output(loss));
        }
        for loss in &narrowed {
            if is_gone(&loss.path) || widened.iter().all(|other| other.path != loss.path) {
                self.add(is_gone(&loss.path), &sentences::narrowed_output(loss));
            }
        }
    }

    fn add(&mut self, is_breaking: bool, sentence: &str) {
        if is_breaking {
            self.reasons.push(sanitize(sentence));
        } else {
            self.compatible.push(sanitize(sentence));
            self.step = Step::Minor;
        }
    }
}

/// Of a field that only one schema has, that says all.
fn without_details_of_fields(mut losses: Vec<Loss>) -> Vec<Loss> {
    let is_one_sided = |loss: &Loss| matches!(loss.kind, LossKind::Described | LossKind::Removed);
    let fields: Vec<Vec<String>> = losses
        .iter()
        .filter(|loss| is_one_sided(loss))
        .map(|loss| loss.path.clone())
        .collect();

    losses.retain(|loss| {
        is_one_sided(loss) || !fields.iter().any(|field| loss.path.starts_with(field))
    });
    losses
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
