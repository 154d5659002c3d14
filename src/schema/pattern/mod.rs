//! Whether a text matches the `pattern` of a schema, as in JavaScript.
//!
//! It follows all ways through the pattern at once. A browser's own `RegExp` tries them in turn, cannot be stopped,
//! and takes hours on a pattern as common as `^(\w+\s?)*$`.

mod tree;

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_regexp::ast::{BoundaryAssertionKind, Modifier};

use self::tree::{Builder, Node, Set, ends_a_line, is_of_a_word};
use super::validate::{Steps, Undecided};
use crate::parse::script::early_errors::parse_pattern;

pub struct Pattern {
    root: Node,
    /// Empty unless the pattern refers to a group.
    groups: Vec<Option<Atom>>,
}

/// How far one way has got: a byte offset, and the number of its last capture, from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Way {
    at: u32,
    captures: u32,
}

struct Capture<'t> {
    group: usize,
    text: &'t str,
    earlier: u32,
}

struct Search<'a> {
    text: &'a str,
    groups: &'a [Option<Atom>],
    captures: Vec<Capture<'a>>,
    steps: &'a mut Steps,
}

impl Pattern {
    pub fn new(source: &str) -> Option<Self> {
        let parsed = parse_pattern(source)?.ok()?;
        let mut builder = Builder::default();
        let root = builder.alternatives(&parsed.body, Modifier::empty())?;
        Some(Self {
            root,
            groups: if builder.refers_to_groups {
                builder.groups
            } else {
                Vec::new()
            },
        })
    }

    pub fn is_match(&self, text: &str, steps: &mut Steps) -> Result<bool, Undecided> {
        let starts = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        let starts = starts
            .map(|at| Way {
                at: at as u32,
                captures: 0,
            })
            .collect();
        let mut search = Search {
            text,
            groups: &self.groups,
            captures: Vec::new(),
            steps,
        };
        Ok(!search.through(&self.root, starts, false)?.is_empty())
    }
}

impl<'a> Search<'a> {
    /// Where `ways` can be after `node`.
    fn through(
        &mut self,
        node: &Node,
        mut ways: Vec<Way>,
        is_backward: bool,
    ) -> Result<Vec<Way>, Undecided> {
        self.steps.spend(1 + ways.len())?;
        let mut ends = Vec::new();
        match node {
            _ if ways.is_empty() => {}
            Node::Character(set) => {
                self.steps.spend(ways.len() * set.extra_steps())?;
                ways.retain_mut(|way| {
                    let next = self
                        .beside(*way, is_backward)
                        .filter(|&next| set.holds(next));
                    next.inspect(|next| *way = way.past(next.len_utf8(), is_backward))
                        .is_some()
                });
                ends = ways;
            }
            Node::Edge(kind, flags) => {
                ways.retain(|&way| self.is_at(kind, *flags, way));
                ends = ways;
            }
            Node::Look {
                body,
                is_behind,
                is_negated,
            } => {
                for way in ways {
                    let found = self
                        .through(body, vec![way], *is_behind)?
                        .first()
                        .map(|end| end.captures);
                    ends.extend((found.is_some() != *is_negated).then(|| Way {
                        captures: found.unwrap_or(way.captures),
                        ..way
                    }));
                }
            }
            Node::Repeat { body, least, most }
                if let (Node::Character(set), false, []) = (&**body, is_backward, self.groups) =>
            {
                ends = self.through_run(set, *least..=*most, ways)?;
            }
            Node::Repeat { body, least, most } => {
                let (mut seen, mut count) = (FxHashSet::default(), 0);
                while !ways.is_empty() {
                    if count >= *least {
                        ways.retain(|&way| seen.insert(way));
                        ends.extend(&ways);
                    }
                    count += 1;
                    ways = match () {
                        () if count > *most => Vec::new(),
                        () if count > *least && !self.groups.is_empty() => {
                            self.onward(body, ways, is_backward)?
                        }
                        () => self.through(body, ways, is_backward)?,
                    };
                }
            }
            Node::Group(_, body) if self.groups.is_empty() => {
                ends = self.through(body, ways, is_backward)?
            }
            Node::Group(group, body) => {
                for start in ways {
                    for end in self.through(body, vec![start], is_backward)? {
                        ends.push(self.capture(*group, start, end)?);
                    }
                }
            }
            Node::Alternatives(alternatives) => {
                for terms in alternatives {
                    let mut own = ways.clone();
                    for position in 0..terms.len() {
                        let term = &terms[if is_backward {
                            terms.len() - 1 - position
                        } else {
                            position
                        }];
                        own = self.through(term, own, is_backward)?;
                    }
                    ends.append(&mut own);
                }
                if alternatives.len() > 1 && ends.len() > 1 {
                    let mut seen = FxHashSet::default();
                    ends.retain(|&way| seen.insert(way));
                }
            }
            Node::Numbered(_) | Node::Named(_) => {
                for way in ways {
                    let (passed, repeated) = self.captured(way, node);
                    self.steps.spend(passed + repeated.len() / 16)?;
                    let (before, after) = self.text.split_at(way.at as usize);
                    let is_repeated = if is_backward {
                        before.ends_with(repeated)
                    } else {
                        after.starts_with(repeated)
                    };
                    ends.extend(is_repeated.then(|| way.past(repeated.len(), is_backward)));
                }
            }
        }
        Ok(ends)
    }

    /// The common repetition of one character, which needs no record of where it has been if it goes in order.
    fn through_run(
        &mut self,
        set: &Set,
        counts: RangeInclusive<u64>,
        mut ways: Vec<Way>,
    ) -> Result<Vec<Way>, Undecided> {
        ways.sort_unstable_by_key(|way| way.at);
        let (mut ends, mut reached) = (Vec::<Way>::new(), 0);
        for mut way in ways {
            // A start inside the last run has no end of its own.
            if way.at < reached && *counts.end() == u64::MAX {
                continue;
            }
            for count in 0..=*counts.end() {
                self.steps.spend(1 + set.extra_steps())?;
                reached = way.at;
                if counts.contains(&count) && ends.last().is_none_or(|last| last.at < way.at) {
                    ends.push(way);
                }
                let Some(next) = self.beside(way, false).filter(|&next| set.holds(next)) else {
                    break;
                };
                way = way.past(next.len_utf8(), false);
            }
        }
        Ok(ends)
    }

    /// A repetition that could be left out may not match the empty text, which shows in what it captures.
    fn onward(
        &mut self,
        node: &Node,
        ways: Vec<Way>,
        is_backward: bool,
    ) -> Result<Vec<Way>, Undecided> {
        let mut ends = Vec::new();
        for start in ways {
            ends.extend(
                self.through(node, vec![start], is_backward)?
                    .into_iter()
                    .filter(|end| end.at != start.at),
            );
        }
        Ok(ends)
    }

    fn beside(&self, way: Way, is_backward: bool) -> Option<char> {
        let (before, after) = self.text.split_at(way.at as usize);
        if is_backward {
            before.chars().next_back()
        } else {
            after.chars().next()
        }
    }

    fn is_at(&self, edge: &BoundaryAssertionKind, flags: Modifier, way: Way) -> bool {
        let (before, after) = (self.beside(way, true), self.beside(way, false));
        let ends = |beside: Option<char>| {
            beside.is_none_or(|beside| flags.contains(Modifier::M) && ends_a_line(beside))
        };
        let is_word_edge = before.is_some_and(is_of_a_word) != after.is_some_and(is_of_a_word);
        match edge {
            BoundaryAssertionKind::Start => ends(before),
            BoundaryAssertionKind::End => ends(after),
            BoundaryAssertionKind::Boundary => is_word_edge,
            BoundaryAssertionKind::NegativeBoundary => !is_word_edge,
        }
    }

    fn capture(&mut self, group: usize, start: Way, end: Way) -> Result<Way, Undecided> {
        // Captures are never freed, so each counts by its size.
        self.steps.spend(size_of::<[u64; 4]>())?;
        let text = &self.text[start.at.min(end.at) as usize..start.at.max(end.at) as usize];
        self.captures.push(Capture {
            group,
            text,
            earlier: end.captures,
        });
        Ok(Way {
            captures: self.captures.len() as u32,
            ..end
        })
    }

    /// With how many captures were passed over. A group that has not matched stands for the empty text.
    fn captured(&self, way: Way, reference: &Node) -> (usize, &'a str) {
        let is_meant = |capture: &&Capture<'_>| match reference {
            Node::Named(name) => self.groups[capture.group].as_ref() == Some(name),
            _ => matches!(reference, Node::Numbered(group) if *group == capture.group),
        };
        let mut passed = 0;
        let text = self
            .captures_of(way)
            .inspect(|_| passed += 1)
            .find(is_meant)
            .map_or("", |capture| capture.text);
        (passed, text)
    }

    fn captures_of(&self, way: Way) -> impl Iterator<Item = &Capture<'a>> {
        let numbered = |number: u32| self.captures.get((number as usize).checked_sub(1)?);
        std::iter::successors(numbered(way.captures), move |capture| {
            numbered(capture.earlier)
        })
    }
}

impl Way {
    const fn past(self, bytes: usize, is_backward: bool) -> Self {
        Self {
            at: if is_backward {
                self.at - bytes as u32
            } else {
                self.at + bytes as u32
            },
            ..self
        }
    }
}
