//! A regular expression, reduced to what decides whether it matches.

use swc_atoms::Atom;
use swc_ecma_regexp::ast::{
    BoundaryAssertionKind, CharacterClassContents, CharacterClassEscapeKind, Disjunction,
    LookAroundAssertionKind, Modifier, Term, UnicodePropertyEscape,
};

use crate::base::platform::Property;

pub enum Node {
    Character(Set),
    Edge(BoundaryAssertionKind, Modifier),
    Look {
        body: Box<Self>,
        is_behind: bool,
        is_negated: bool,
    },
    Repeat {
        body: Box<Self>,
        least: u64,
        most: u64,
    },
    Group(usize, Box<Self>),
    Alternatives(Vec<Vec<Self>>),
    Numbered(usize),
    Named(Atom),
}

pub struct Set {
    members: Vec<Member>,
    is_negated: bool,
    flags: Modifier,
}

enum Member {
    Range(u32, u32),
    /// With whether it is negated.
    Class(fn(char) -> bool, bool),
    Property(Property, bool),
}

#[derive(Default)]
pub struct Builder {
    /// The name of each group.
    pub groups: Vec<Option<Atom>>,
    pub refers_to_groups: bool,
}

impl Builder {
    /// `None` for a Unicode property that is not known.
    pub fn alternatives(&mut self, alternatives: &Disjunction, flags: Modifier) -> Option<Node> {
        let mut built = Vec::new();
        for alternative in &alternatives.body {
            let mut terms = Vec::new();
            for term in &alternative.body {
                terms.push(self.term(term, flags)?);
            }
            built.push(terms);
        }
        Some(Node::Alternatives(built))
    }

    fn term(&mut self, term: &Term, flags: Modifier) -> Option<Node> {
        use LookAroundAssertionKind::{Lookbehind, NegativeLookahead, NegativeLookbehind};
        let one = |member| {
            Node::Character(Set {
                members: vec![member],
                is_negated: false,
                flags,
            })
        };
        self.refers_to_groups |=
            matches!(term, Term::IndexedReference(_) | Term::NamedReference(_));
        Some(match term {
            Term::Character(character) => one(Member::Range(character.value, character.value)),
            Term::Dot(_) if flags.contains(Modifier::S) => one(Member::Range(0, u32::MAX)),
            Term::Dot(_) => one(Member::Class(ends_a_line, true)),
            Term::CharacterClassEscape(escape) => one(class(escape.kind)),
            Term::UnicodePropertyEscape(escape) => one(property(escape)?),
            Term::CharacterClass(set) => Node::Character(Set {
                members: set.body.iter().map(member).collect::<Option<_>>()?,
                is_negated: set.negative,
                flags,
            }),
            Term::BoundaryAssertion(edge) => Node::Edge(edge.kind, flags),
            Term::LookAroundAssertion(look) => Node::Look {
                body: Box::new(self.alternatives(&look.body, flags)?),
                is_behind: matches!(look.kind, Lookbehind | NegativeLookbehind),
                is_negated: matches!(look.kind, NegativeLookahead | NegativeLookbehind),
            },
            Term::Quantifier(repeat) => Node::Repeat {
                body: Box::new(self.term(&repeat.body, flags)?),
                least: repeat.min,
                most: repeat.max.unwrap_or(u64::MAX),
            },
            Term::CapturingGroup(group) => {
                self.groups.push(group.name.clone());
                Node::Group(
                    self.groups.len() - 1,
                    Box::new(self.alternatives(&group.body, flags)?),
                )
            }
            Term::IgnoreGroup(group) => {
                let changed = group
                    .modifiers
                    .as_ref()
                    .map(|change| (flags | change.enabling) - change.disabling);
                self.alternatives(&group.body, changed.unwrap_or(flags))?
            }
            Term::IndexedReference(reference) => {
                Node::Numbered((reference.index as usize).checked_sub(1)?)
            }
            Term::NamedReference(reference) => Node::Named(reference.name.clone()),
        })
    }
}

impl Set {
    pub fn holds(&self, character: char) -> bool {
        let has = |character: char| self.members.iter().any(|member| member.holds(character));
        let has_other_case = || {
            character
                .to_lowercase()
                .chain(character.to_uppercase())
                .any(has)
        };
        (has(character) || self.flags.contains(Modifier::I) && has_other_case()) != self.is_negated
    }

    /// What a long list of members adds to each test.
    pub const fn extra_steps(&self) -> usize {
        self.members.len() / 16
    }
}

impl Member {
    fn holds(&self, character: char) -> bool {
        match self {
            Self::Range(first, last) => (*first..=*last).contains(&character.into()),
            Self::Class(holds, is_negated) => holds(character) != *is_negated,
            Self::Property(property, is_negated) => property.holds(character) != *is_negated,
        }
    }
}

fn member(contents: &CharacterClassContents) -> Option<Member> {
    match contents {
        CharacterClassContents::Character(character) => {
            Some(Member::Range(character.value, character.value))
        }
        CharacterClassContents::CharacterClassRange(range) => {
            Some(Member::Range(range.min.value, range.max.value))
        }
        CharacterClassContents::CharacterClassEscape(escape) => Some(class(escape.kind)),
        CharacterClassContents::UnicodePropertyEscape(escape) => property(escape),
        // The others need the flag `v`, which a schema cannot set.
        _ => None,
    }
}

fn class(kind: CharacterClassEscapeKind) -> Member {
    use CharacterClassEscapeKind::{D, NegativeD, NegativeS, NegativeW, S, W};
    let holds = match kind {
        D | NegativeD => |character: char| character.is_ascii_digit(),
        S | NegativeS => |character: char| {
            character.is_whitespace() && character != '\u{85}' || character == '\u{feff}'
        },
        W | NegativeW => is_of_a_word,
    };
    Member::Class(holds, matches!(kind, NegativeD | NegativeS | NegativeW))
}

fn property(escape: &UnicodePropertyEscape) -> Option<Member> {
    let name = escape.value.as_ref().map_or_else(
        || escape.name.to_string(),
        |value| format!("{}={value}", escape.name),
    );
    Some(Member::Property(Property::named(&name)?, escape.negative))
}

pub fn is_of_a_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub fn ends_a_line(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}
