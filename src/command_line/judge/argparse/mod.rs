//! Parses a command as Python's argparse does.
//!
//! It first sorts all words into options and values. It then takes turns: a run of values goes to
//! as many positionals as it can fill, and an option takes the values right after it.

mod words;

use self::words::{Kind, Spelling};
use super::values::{self, Given};
use super::{Argument, Fault, Parsing, Refusal, Stop, subcommand};
use crate::command_line::model::{Command, Count, Parameter, word_of};

/// Patch releases of 3.12 and 3.13 made argparse take more.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Release {
    Old,
    New,
}

pub fn parse<'a>(command: &'a Command, arguments: &'a [Argument]) -> Parsing<'a> {
    let Err(Stop::Refused(refusal)) = parse_in(Release::Old, command, arguments) else {
        return Ok(());
    };

    let in_new = parse_in(Release::New, command, arguments);
    Err(Stop::Refused(Refusal {
        is_taken_by_new_python: !matches!(in_new, Err(Stop::Refused(_))),
        ..refusal
    }))
}

fn parse_in<'a>(release: Release, command: &'a Command, arguments: &'a [Argument]) -> Parsing<'a> {
    let mut leftovers = Leftovers::default();
    let result = Parser::run(release, command, arguments, &mut leftovers);
    if matches!(result, Err(Stop::NoVerdict)) {
        return result;
    }

    // argparse names an unknown option last, but it is the likely cause of any other fault.
    if let Some(stop) = leftovers.unknown_option {
        return Err(stop);
    }
    result?;
    leftovers.extra_value.map_or(Ok(()), Err)
}

/// The first words that nothing took. They are faults only at the end, since `--help` may follow.
#[derive(Default)]
struct Leftovers<'a> {
    unknown_option: Option<Stop<'a>>,
    extra_value: Option<Stop<'a>>,
}

struct Parser<'a, 'l> {
    release: Release,
    command: &'a Command,
    arguments: &'a [Argument],
    kinds: Vec<Kind<'a>>,
    /// The index of the next word.
    next: usize,
    /// The positionals that are still to be filled, last first.
    positionals: Vec<&'a Parameter>,
    awaits_subcommand: bool,
    seen: Vec<Seen<'a>>,
    leftovers: &'l mut Leftovers<'a>,
}

struct Seen<'a> {
    parameter: &'a Parameter,
    values: Vec<Given<'a>>,
}

impl<'a, 'l> Parser<'a, 'l> {
    fn run(
        release: Release,
        command: &'a Command,
        arguments: &'a [Argument],
        leftovers: &'l mut Leftovers<'a>,
    ) -> Parsing<'a> {
        if command.is_open {
            return Err(Stop::NoVerdict);
        }

        let mut parser = Self {
            release,
            command,
            arguments,
            kinds: words::classify(release, command, arguments)?,
            next: 0,
            positionals: command.positionals().collect(),
            awaits_subcommand: command.subcommands.is_some(),
            seen: Vec::new(),
            leftovers,
        };
        parser.positionals.reverse();

        parser.take_all()?;
        parser.check_required()
    }

    fn take_all(&mut self) -> Parsing<'a> {
        while let Some(kind) = self.kinds.get(self.next) {
            if kind.is_option() {
                self.take_option()?;
                continue;
            }

            let start = self.next;
            self.fill_positionals()?;
            if self.next == start {
                self.leave_values();
            }
        }
        self.fill_positionals()
    }

    /// The values from here up to the next option. A `--` among them is skipped.
    fn values_ahead(&self) -> Vec<usize> {
        (self.next..self.kinds.len())
            .take_while(|&index| !self.kinds[index].is_option())
            .filter(|&index| matches!(self.kinds[index], Kind::Value))
            .collect()
    }

    fn leave_values(&mut self) {
        if let Some(&first) = self.values_ahead().first() {
            let stop = Fault::ExtraArgument.at(&self.arguments[first], self.command);
            self.leftovers.extra_value.get_or_insert(stop);
        }
        while self
            .kinds
            .get(self.next)
            .is_some_and(|kind| !kind.is_option())
        {
            self.next += 1;
        }
    }

    fn fill_positionals(&mut self) -> Parsing<'a> {
        let ahead = self.values_ahead();
        let option_follows = self.kinds[self.next..].iter().any(Kind::is_option);

        // As many positionals as the values can satisfy get their least. The rest goes to the first.
        let mut spare = ahead.len();
        let mut filled = 0;
        for positional in self.positionals.iter().rev() {
            let Some(left) = spare.checked_sub(positional.count.least()) else {
                break;
            };
            spare = left;
            filled += 1;
        }
        let reaches_subcommand =
            self.awaits_subcommand && filled == self.positionals.len() && spare > 0;
        spare -= usize::from(reaches_subcommand);

        let mut ahead = ahead.as_slice();
        for _ in 0..filled {
            let Some(&positional) = self.positionals.last() else {
                break;
            };
            if positional.count == Count::Rest {
                self.next = self.kinds.len();
                self.positionals.pop();
                return self.record(positional, Vec::new(), None);
            }
            // An old argparse uses up an optional positional here, though its value may come later.
            if ahead.is_empty() && option_follows && self.release == Release::New {
                break;
            }

            let more = spare.min(positional.count.most() - positional.count.least());
            spare -= more;
            let (taken, rest) = ahead.split_at(positional.count.least() + more);
            ahead = rest;

            self.positionals.pop();
            self.take_positional(positional, taken)?;
        }

        match ahead.first() {
            Some(&name) if reaches_subcommand => self.take_subcommand(name),
            _ => Ok(()),
        }
    }

    fn take_positional(&mut self, positional: &'a Parameter, indexes: &[usize]) -> Parsing<'a> {
        let Some(&last) = indexes.last() else {
            return Ok(());
        };
        self.next = last + 1;

        let arguments = self.arguments;
        let values = indexes.iter().map(|&index| Given::from(&arguments[index]));
        self.record(positional, values.collect(), Some(&arguments[last]))
    }

    fn take_subcommand(&mut self, index: usize) -> Parsing<'a> {
        self.awaits_subcommand = false;
        self.next = self.kinds.len();

        let child = subcommand(self.command, &self.arguments[index])?;
        Parser::run(
            self.release,
            child,
            &self.arguments[index + 1..],
            self.leftovers,
        )
    }

    fn take_option(&mut self) -> Parsing<'a> {
        let argument = &self.arguments[self.next];
        let kind = self.kinds[self.next].clone();
        self.next += 1;

        match kind {
            Kind::Option(spelling) => self.take_spelling(spelling, argument),
            Kind::Ambiguous(flags) => Err(Fault::AmbiguousOption(flags).at(argument, self.command)),
            _ => {
                let flag = argument.flag_and_value().0.to_owned();
                let stop = Fault::UnknownOption(flag).at(argument, self.command);
                self.leftovers.unknown_option.get_or_insert(stop);
                Ok(())
            }
        }
    }

    fn take_spelling(&mut self, mut spelling: Spelling<'a>, argument: &'a Argument) -> Parsing<'a> {
        // In `-vq3`, each flag that takes no value is followed by another.
        let mut switches = Vec::new();
        while let Some(joined) = spelling.joined
            && spelling.option.count == Count::Zero
        {
            switches.push(spelling.option);
            spelling = spelling
                .next_in_cluster(joined, self.command)
                .map_err(|fault| fault.at(argument, self.command))?;
        }

        let option = spelling.option;
        let values = match spelling.joined {
            Some(text) => vec![Given { text, argument }],
            None => self.take_values_of(option),
        };
        if values.len() < option.count.least() {
            return Err(Fault::MissingValue(option).at(argument, self.command));
        }

        for switch in switches {
            self.record(switch, Vec::new(), Some(argument))?;
        }
        self.record(option, values, Some(argument))
    }

    fn take_values_of(&mut self, option: &Parameter) -> Vec<Given<'a>> {
        let mut values = Vec::new();

        while let Some(kind) = self.kinds.get(self.next)
            && values.len() < option.count.most()
        {
            let is_taken = match kind {
                Kind::Value => true,
                Kind::Separator => false,
                _ => option.count == Count::Rest,
            };
            if !is_taken {
                break;
            }
            values.push(Given::from(&self.arguments[self.next]));
            self.next += 1;
        }
        values
    }

    fn record(
        &mut self,
        parameter: &'a Parameter,
        values: Vec<Given<'a>>,
        argument: Option<&'a Argument>,
    ) -> Parsing<'a> {
        for &value in &values {
            values::check(self.command, parameter, value)?;
        }

        let seen = Seen { parameter, values };
        if let Some(rival) = self.rival_of(&seen) {
            return Err(Fault::Conflict(parameter, rival).at(argument, self.command));
        }
        if parameter.ends_run {
            return Err(Stop::NoVerdict);
        }
        self.seen.push(seen);
        Ok(())
    }

    /// An earlier parameter of the same exclusive group.
    fn rival_of(&self, seen: &Seen<'a>) -> Option<&'a Parameter> {
        let groups = self.command.exclusive_groups.iter();
        let members = groups
            .map(|group| {
                group
                    .members
                    .iter()
                    .map(|&index| &self.command.parameters[index])
            })
            .find(|members| members.clone().any(|member| seen.counts_for(member)))?;

        members
            .filter(|&member| !seen.is_of(member))
            .find(|member| self.seen.iter().any(|earlier| earlier.counts_for(member)))
    }

    fn was_seen(&self, parameter: &Parameter) -> bool {
        self.seen.iter().any(|seen| seen.is_of(parameter))
    }

    fn check_required(&self) -> Parsing<'a> {
        let command = self.command;

        for parameter in &command.parameters {
            if parameter.is_required && !self.was_seen(parameter) {
                return Err(self.missing(parameter));
            }
        }
        if self.awaits_subcommand
            && command
                .subcommands
                .as_ref()
                .is_some_and(|all| all.is_required)
        {
            return Err(Fault::MissingSubcommand.at(None, command));
        }

        for group in &command.exclusive_groups {
            let mut members = group
                .members
                .iter()
                .map(|&index| &command.parameters[index]);
            if group.is_required && !members.any(|member| self.was_seen(member)) {
                return Err(Fault::MissingOneOf(group).at(None, command));
            }
        }
        Ok(())
    }

    fn missing(&self, missing: &'a Parameter) -> Stop<'a> {
        let greedy = self.seen.iter().rfind(|seen| {
            !seen.parameter.is_positional() && seen.values.len() > seen.parameter.count.least()
        });

        match greedy {
            Some(Seen { parameter, values }) if missing.is_positional() => {
                let last = values.last().map(|value| value.argument);
                Fault::Swallowed {
                    missing,
                    by: parameter,
                }
                .at(last, self.command)
            }
            _ => Fault::Missing(missing).at(None, self.command),
        }
    }
}

impl Seen<'_> {
    fn is_of(&self, parameter: &Parameter) -> bool {
        std::ptr::eq(self.parameter, parameter)
    }

    /// In an exclusive group, an old argparse may overlook an option that is given its default.
    fn counts_for(&self, member: &Parameter) -> bool {
        let is_default = match (self.values.as_slice(), &member.default) {
            ([value], Some(default)) => word_of(default) == value.text,
            ([], _) => member.count == Count::Optional,
            _ => false,
        };
        self.is_of(member) && !is_default
    }
}
