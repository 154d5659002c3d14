//! Template literal types: their expansion, their matching, and the patterns that express them.

use swc_ecma_ast::TplElement;

use super::Types;
use super::model::{Literal, Template, Ty, Type};
use crate::base::limits;
use crate::infer::site::{Exact, past_limit};

impl Types<'_> {
    pub fn template(&mut self, texts: &[TplElement], holes: &[Ty]) -> Exact<Ty> {
        let text = |index: usize| {
            Template::literal(&texts[index].cooked.as_ref().map_or_else(
                || texts[index].raw.clone(),
                |text| text.to_atom_lossy().into_owned(),
            ))
        };
        let mut results = vec![text(0)];
        for (index, &hole) in holes.iter().enumerate() {
            let members = self.members(hole)?;
            let choices = members
                .into_iter()
                .map(|member| self.as_template(member))
                .collect::<Exact<Vec<_>>>()?;
            if results.len() * choices.len() > limits::UNION_MEMBERS {
                return Err(past_limit(
                    self.site,
                    &format!("has more than {} alternatives", limits::UNION_MEMBERS),
                ));
            }
            let size = |templates: &[Template]| {
                templates
                    .iter()
                    .map(|template| {
                        template
                            .texts
                            .iter()
                            .map(|text| text.len() / 16 + 1)
                            .sum::<usize>()
                    })
                    .sum::<usize>()
            };
            self.spend(size(&results) * choices.len() + size(&choices) * results.len())?;
            let after = text(index + 1);
            results = results
                .iter()
                .flat_map(|before| {
                    choices
                        .iter()
                        .map(|choice| before.followed_by(choice).followed_by(&after))
                })
                .collect();
        }
        let results: Vec<Ty> = results
            .into_iter()
            .map(|template| self.template_type(template))
            .collect();
        self.union(results)
    }

    /// `Uppercase` and its kin.
    pub fn recased(&mut self, operation: &str, ty: Ty) -> Exact<Ty> {
        self.map_members(ty, |types, member| {
            let Type::Literal(Literal::String(text), _) = types.shape(member)? else {
                return Err(types.unsupported(
                    format!("`{operation}` of an open string has no exact schema."),
                    "Write `string`, and add a `@pattern` tag.",
                ));
            };
            let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
            Ok(types.string(&match operation {
                "Uppercase" => text.to_uppercase(),
                "Lowercase" => text.to_lowercase(),
                "Capitalize" => first.to_uppercase() + rest,
                _ => first.to_lowercase() + rest,
            }))
        })
    }

    fn as_template(&mut self, member: Ty) -> Exact<Template> {
        let hole = |hole: Ty| Template {
            texts: vec![String::new(); 2],
            holes: vec![hole],
        };
        let member = self.bare(member)?;
        Ok(match self.kind(member) {
            Type::Literal(literal, _) => Template::literal(&literal.text()),
            Type::Null => Template::literal("null"),
            Type::Undefined => Template::literal("undefined"),
            Type::Template(template) => Template::clone(&template),
            Type::String | Type::Any | Type::Unknown => hole(Ty::STRING),
            Type::Number | Type::Placeholder(_) => hole(member),
            Type::Branded(base, ..) => return self.as_template(base),
            _ => {
                return Err(self.unsupported(
                    format!("{} holds a type that has no pattern.", self.site.quoted()),
                    "Use strings, numbers and literals in it, or write `string` with a `@pattern` tag.",
                ));
            }
        })
    }

    fn template_type(&mut self, template: Template) -> Ty {
        match template.holes.as_slice() {
            [] => self.string(&template.texts[0]),
            holes
                if template.texts.iter().all(String::is_empty)
                    && holes.iter().all(|&hole| hole == Ty::STRING) =>
            {
                Ty::STRING
            }
            _ => self.intern(Type::Template(template.into())),
        }
    }
}

impl Template {
    fn literal(text: &str) -> Self {
        Self {
            texts: vec![text.to_owned()],
            holes: Vec::new(),
        }
    }

    fn followed_by(&self, next: &Self) -> Self {
        let mut joined = self.clone();
        joined.texts[self.holes.len()].push_str(&next.texts[0]);
        joined.texts.extend_from_slice(&next.texts[1..]);
        joined.holes.extend(&next.holes);
        joined
    }

    /// What each hole takes of `text`. Like TypeScript, it ends a hole at the first delimiter and never goes back.
    pub fn split<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let mut rest = text
            .strip_prefix(self.texts[0].as_str())?
            .strip_suffix(self.texts[self.holes.len()].as_str())?;
        let mut parts = Vec::new();
        for delimiter in &self.texts[1..self.holes.len()] {
            let end = if delimiter.is_empty() {
                rest.chars().next()?.len_utf8()
            } else {
                rest.find(delimiter.as_str())?
            };
            parts.push(&rest[..end]);
            rest = &rest[end + delimiter.len()..];
        }
        parts.push(rest);
        Some(parts)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.split(text).is_some_and(|parts| {
            parts
                .iter()
                .zip(&self.holes)
                .all(|(part, &hole)| hole != Ty::NUMBER || is_number(part))
        })
    }

    /// Whether each of its strings fits `other`, where that is plain to see.
    pub fn is_within(&self, other: &Self) -> Option<bool> {
        let ends = |template: &Self| {
            (
                template.texts[0].clone(),
                template.texts[template.holes.len()].clone(),
            )
        };
        let ((start, end), (wanted_start, wanted_end)) = (ends(self), ends(other));
        match start.starts_with(&wanted_start) && end.ends_with(&wanted_end) {
            false => Some(false),
            true if other.holes == [Ty::STRING] => Some(true),
            true => (self.texts == other.texts).then(|| {
                self.holes
                    .iter()
                    .zip(&other.holes)
                    .all(|(own, wanted)| own == wanted || *wanted == Ty::STRING)
            }),
        }
    }

    /// A regular expression for exactly the strings that `matches` takes.
    pub fn pattern(&self) -> String {
        let mut pattern = format!("^{}", escaped(&self.texts[0]));
        for (index, &hole) in self.holes.iter().enumerate() {
            let after = &self.texts[index + 1];
            let is_last = index + 1 == self.holes.len();
            let only_strings_follow = self.holes[index..].iter().all(|&later| later == Ty::STRING);
            let stops_at = |class: &str, may_hold: bool| {
                if may_hold && !is_last {
                    format!("(?:(?!{}){class})", escaped(after))
                } else {
                    class.to_owned()
                }
            };
            pattern += &match (hole == Ty::NUMBER, after.is_empty() && !is_last) {
                (true, true) => r"[0-9\s]".to_owned(),
                (false, true) => r"[\s\S]".to_owned(),
                (true, false) => number_pattern(|class, members| {
                    stops_at(
                        class,
                        after.starts_with(|first: char| members.contains(first)),
                    )
                }),
                (false, false) => stops_at(r"[\s\S]", !only_strings_follow) + "*",
            };
            pattern += &escaped(after);
        }
        pattern + "$"
    }
}

/// What JavaScript's `Number()` reads. `guard` gets each class with its members, and keeps a delimiter out of it.
fn number_pattern(guard: impl Fn(&str, &str) -> String) -> String {
    let class = |members: &str| guard(&format!("[{members}]"), members);
    let digit = guard("[0-9]", "0123456789");
    let (sign, point, zero, space) = (
        class("+-"),
        class("."),
        guard("0", "0"),
        guard(r"\s", " \t\r\n"),
    );
    let decimal = format!(
        "{sign}?(?:{digit}+(?:{point}{digit}*)?|{point}{digit}+)(?:{}{sign}?{digit}+)?",
        class("eE")
    );
    let hex = guard("[0-9a-fA-F]", "0123456789abcdefABCDEF");
    let prefixed = format!(
        "{zero}(?:{}{hex}+|{}{}+|{}{}+)",
        class("xX"),
        class("oO"),
        guard("[0-7]", "01234567"),
        class("bB"),
        class("01")
    );
    format!("(?:{space}*(?:{decimal}|{prefixed}){space}*|{space}+)")
}

fn is_number(text: &str) -> bool {
    let trimmed = text.trim();
    let in_radix = |prefixes: [&str; 2], radix| {
        prefixes
            .iter()
            .filter_map(|prefix| trimmed.strip_prefix(prefix))
            .any(|digits| !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)))
    };
    !text.is_empty()
        && (trimmed.is_empty()
            || trimmed.parse::<f64>().is_ok_and(f64::is_finite)
            || in_radix(["0x", "0X"], 16)
            || in_radix(["0o", "0O"], 8)
            || in_radix(["0b", "0B"], 2))
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|character| {
            r"\^$.|?*+()[]{}"
                .contains(character)
                .then_some('\\')
                .into_iter()
                .chain([character])
        })
        .collect()
}
