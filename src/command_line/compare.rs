//! How two versions of an interface differ, for the commands that people have written down.

use super::model::{Command, Interface, Parameter, Repetition, ValueKind, word_of};
use crate::findings::quoted;

#[derive(Default)]
pub struct Changes {
    /// Each way in which a command that worked no longer does, as a sentence.
    pub losses: Vec<String>,
    /// Each default that was changed, added or removed, as a sentence.
    pub defaults: Vec<String>,
    /// The option, positional or subcommand of each loss.
    subjects: Vec<Subject>,
}

struct Subject {
    name: String,
    is_gone: bool,
}

const NOT_ACCEPTED: &str = "is no longer accepted";
const NO_SUBCOMMAND: &str = "is no longer a subcommand";

pub fn changes(old: &Interface, new: &Interface) -> Changes {
    let mut changes = Changes::default();
    changes.compare_commands(&old.command, &new.command, "");
    changes
}

/// Each way in which `new` takes more than `old`, as a sentence.
pub fn gains(old: &Interface, new: &Interface) -> Vec<String> {
    // What going back would lose is what the new version adds.
    let describe = |Subject { name, is_gone }: Subject| {
        if is_gone {
            format!("{name} is new.")
        } else {
            format!("{name} allows more than it did.")
        }
    };
    changes(new, old)
        .subjects
        .into_iter()
        .map(describe)
        .collect()
}

impl Changes {
    /// `prefix` holds the subcommands above, each with a space after it.
    fn compare_commands(&mut self, old: &Command, new: &Command, prefix: &str) {
        if old.is_open || new.is_open {
            return;
        }
        self.compare_options(old, new, prefix);
        self.compare_positionals(old, new, prefix);
        self.compare_groups(old, new, prefix);

        for child in old.children() {
            for name in &child.names {
                if new.child(name).is_none() {
                    self.lose(prefix, name, NO_SUBCOMMAND);
                }
            }
            if let Some(new_child) = new.child(child.name()) {
                self.compare_commands(child, new_child, &format!("{prefix}{} ", child.name()));
            }
        }

        let needs_one = |command: &Command| {
            command
                .subcommands
                .as_ref()
                .is_some_and(|all| all.is_required)
        };
        let had_choice = old
            .positionals()
            .any(|one| one.is_required && has_become_subcommand(one, new));
        if needs_one(new) && !needs_one(old) && !had_choice {
            self.lose(prefix, "<subcommand>", "is now required");
        }
    }

    fn compare_options(&mut self, old: &Command, new: &Command, prefix: &str) {
        for option in old.options() {
            let Some(successor) = counterpart(option, new) else {
                self.lose(prefix, option.title(), NOT_ACCEPTED);
                continue;
            };

            for flag in option.all_flags() {
                if new.option(flag).is_none() {
                    self.lose(prefix, flag, NOT_ACCEPTED);
                }
            }
            self.compare_parameters(option, successor, prefix);
        }

        for option in new.options() {
            if option.is_required && counterpart(option, old).is_none() {
                self.lose(prefix, option.title(), "is new and required");
            }
        }
    }

    /// A command knows them only by their place, so a new name changes nothing.
    fn compare_positionals(&mut self, old: &Command, new: &Command, prefix: &str) {
        let mut successors = new.positionals();

        for positional in old.positionals() {
            match successors.next() {
                Some(successor) if has_moved(positional, successor, new) => {
                    self.lose(prefix, &positional.name, "now stands at another place");
                }
                Some(successor) => self.compare_parameters(positional, successor, prefix),
                None if has_become_subcommand(positional, new) => {}
                None => self.lose(prefix, &positional.name, NOT_ACCEPTED),
            }
        }
        for added in successors.filter(|added| added.is_required) {
            self.lose(prefix, &added.name, "is new and required");
        }
    }

    fn compare_parameters(&mut self, old: &Parameter, new: &Parameter, prefix: &str) {
        let title = old.title();

        if new.is_required && !old.is_required {
            self.lose(prefix, title, "is now required");
        } else if new.count.least() > old.count.least() || new.count.most() < old.count.most() {
            self.lose(prefix, title, "now takes another number of values");
        }
        if old.repetition == Repetition::Collected && new.repetition != Repetition::Collected {
            self.lose(
                prefix,
                title,
                "no longer collects its values when it is repeated",
            );
        }
        if let Some(narrowing) = narrowing(old, new) {
            self.lose(prefix, title, &narrowing);
        }

        if old.default != new.default {
            let shown = |parameter: &Parameter| match &parameter.default {
                Some(default) => quoted(&word_of(default)),
                None => "not stated".to_owned(),
            };
            let subject = quoted(&format!("{prefix}{title}"));
            let (before, after) = (shown(old), shown(new));
            self.defaults.push(format!(
                "The default of {subject} was {before}, and is now {after}."
            ));
        }
    }

    fn compare_groups(&mut self, old: &Command, new: &Command, prefix: &str) {
        for group in &new.exclusive_groups {
            let members = group.members.iter().map(|&index| &new.parameters[index]);
            let titles: Vec<&str> = members.clone().map(Parameter::title).collect();
            let known: Vec<&Parameter> = members
                .filter_map(|member| counterpart(member, old))
                .collect();

            let before = old.exclusive_groups.iter().find(|before| {
                let is_member = |one: &&Parameter| {
                    before
                        .members
                        .iter()
                        .any(|&index| std::ptr::eq(&old.parameters[index], *one))
                };
                known.iter().all(is_member)
            });
            let was_required = before.is_some_and(|before| before.is_required)
                || known.iter().any(|member| member.is_required);

            if before.is_none() && known.len() > 1 {
                self.lose(prefix, &titles.join(" "), "now exclude one another");
            } else if group.is_required && !was_required {
                self.lose(prefix, &titles.join(" | "), "is now required");
            }
        }
    }

    fn lose(&mut self, prefix: &str, subject: &str, what: &str) {
        let subject = quoted(&format!("{prefix}{subject}"));
        self.losses.push(format!("{subject} {what}."));
        self.subjects.push(Subject {
            name: subject,
            is_gone: [NOT_ACCEPTED, NO_SUBCOMMAND].contains(&what),
        });
    }
}

/// The parameter of `other` that has one of the same flags, or the positional of the same name.
fn counterpart<'c>(parameter: &Parameter, other: &'c Command) -> Option<&'c Parameter> {
    if parameter.is_positional() {
        return other.positionals().find(|one| one.name == parameter.name);
    }
    let mut flags = [parameter.title()].into_iter().chain(parameter.all_flags());
    flags.find_map(|flag| other.option(flag))
}

fn has_become_subcommand(positional: &Parameter, new: &Command) -> bool {
    let choices = positional.value.choice_words();
    !choices.is_empty() && choices.iter().all(|choice| new.child(choice).is_some())
}

fn has_moved(positional: &Parameter, in_its_place: &Parameter, new: &Command) -> bool {
    positional.name != in_its_place.name && counterpart(positional, new).is_some()
}

/// How the values of `new` fall short of those of `old`, as the rest of a sentence.
fn narrowing(old: &Parameter, new: &Parameter) -> Option<String> {
    let (old, new) = (&old.value, &new.value);

    if new.choices.is_some() {
        if old.choices.is_none() {
            return Some("now takes only listed values".to_owned());
        }
        let kept = new.choice_words();
        let lost = old
            .choice_words()
            .into_iter()
            .find(|word| !kept.contains(word))?;
        return Some(format!("no longer takes {}", quoted(&lost)));
    }

    let takes_all = new.kind == old.kind
        || new.kind == ValueKind::Text
        || (old.kind, new.kind) == (ValueKind::Integer, ValueKind::Number);
    if !takes_all {
        return Some("now takes another type of value".to_owned());
    }

    let is_raised = new.minimum.unwrap_or(f64::MIN) > old.minimum.unwrap_or(f64::MIN);
    let is_lowered = new.maximum.unwrap_or(f64::MAX) < old.maximum.unwrap_or(f64::MAX);
    (is_raised || is_lowered).then(|| "now takes a narrower range".to_owned())
}
