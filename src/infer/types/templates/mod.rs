//! Template literal types, and `Uppercase` and the other string mappings.

mod matching;
mod pattern;

use swc_ecma_ast::TplElement;

use super::Types;
use super::model::{Literal, Template, Ty, Type};
use crate::infer::site::Exact;

/// Copying this many bytes of text counts as one step of the budget.
const BYTES_PER_STEP: usize = 16;

impl Types<'_> {
    /// The type of a template with these `texts` around its `placeholders`.
    ///
    /// Unions are multiplied out: `` `${'a' | 'b'}-${number}` `` is
    /// `` `a-${number}` | `b-${number}` ``.
    pub(super) fn template_literal_type(
        &mut self,
        texts: &[TplElement],
        placeholders: &[Ty],
    ) -> Exact<Ty> {
        let mut templates = vec![written_text(&texts[0])];
        for (&placeholder, text) in placeholders.iter().zip(&texts[1..]) {
            templates = self.append_placeholder(&templates, placeholder, &written_text(text))?;
        }

        let mut members = Vec::new();
        for template in templates {
            members.push(self.simplified_template(template));
        }
        self.union(members)
    }

    /// Each of `prefixes`, followed by each member of `placeholder` and then by `text`.
    fn append_placeholder(
        &mut self,
        prefixes: &[Template],
        placeholder: Ty,
        text: &Template,
    ) -> Exact<Vec<Template>> {
        let mut choices = Vec::new();
        for member in self.members(placeholder)? {
            choices.push(self.as_template(member)?);
        }

        self.check_union_size(prefixes.len() * choices.len())?;
        self.spend(copy_cost(prefixes) * choices.len() + copy_cost(&choices) * prefixes.len())?;

        let mut product = Vec::new();
        for prefix in prefixes {
            for choice in &choices {
                let mut template = prefix.clone();
                template.append(choice);
                template.append(text);
                product.push(template);
            }
        }
        Ok(product)
    }

    /// `` `${T}` ``, for a `T` that is not a union.
    fn as_template(&mut self, ty: Ty) -> Exact<Template> {
        let ty = self.bare(ty)?;
        match self.kind(ty) {
            Type::Literal(literal, _) => Ok(Template::of_text(&literal.text())),
            Type::Null => Ok(Template::of_text("null")),
            Type::Undefined => Ok(Template::of_text("undefined")),
            Type::Template(template) => Ok(Template::clone(&template)),
            Type::String | Type::Any | Type::Unknown => Ok(Template::of_placeholder(Ty::STRING)),
            Type::Number | Type::Placeholder(_) => Ok(Template::of_placeholder(ty)),
            Type::Branded(base, ..) => self.as_template(base),
            _ => Err(self.unsupported(
                format!("{} holds a type that has no pattern.", self.site.quoted()),
                "Use strings, numbers and literals in it, or write `string` with a `@pattern` tag.",
            )),
        }
    }

    /// `` `abc` `` is `'abc'`, and `` `${string}${string}` `` is `string`.
    fn simplified_template(&mut self, template: Template) -> Ty {
        if template.placeholders.is_empty() {
            return self.string_literal(&template.texts[0]);
        }
        if template.has_no_text() && are_all_strings(&template.placeholders) {
            return Ty::STRING;
        }
        self.intern(Type::Template(template.into()))
    }

    /// `Uppercase<T>` and the like.
    pub(super) fn string_mapping_type(&mut self, mapping: StringMapping, ty: Ty) -> Exact<Ty> {
        self.map_members(ty, |types, member| match types.shape(member)? {
            Type::Literal(Literal::String(text), _) => {
                Ok(types.string_literal(&mapping.apply(&text)))
            }
            _ => Err(types.unsupported(
                format!(
                    "`{}` of an open string has no exact schema.",
                    mapping.name()
                ),
                "Write `string`, and add a `@pattern` tag.",
            )),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum StringMapping {
    Uppercase,
    Lowercase,
    Capitalize,
    Uncapitalize,
}

impl StringMapping {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::Uppercase,
            Self::Lowercase,
            Self::Capitalize,
            Self::Uncapitalize,
        ];
        all.into_iter().find(|mapping| mapping.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Uppercase => "Uppercase",
            Self::Lowercase => "Lowercase",
            Self::Capitalize => "Capitalize",
            Self::Uncapitalize => "Uncapitalize",
        }
    }

    fn apply(self, text: &str) -> String {
        let first_length = text.chars().next().map_or(0, char::len_utf8);
        let (first, rest) = text.split_at(first_length);

        match self {
            Self::Uppercase => text.to_uppercase(),
            Self::Lowercase => text.to_lowercase(),
            Self::Capitalize => first.to_uppercase() + rest,
            Self::Uncapitalize => first.to_lowercase() + rest,
        }
    }
}

impl Template {
    fn of_text(text: &str) -> Self {
        Self {
            texts: vec![text.to_owned()],
            placeholders: Vec::new(),
        }
    }

    fn of_placeholder(ty: Ty) -> Self {
        Self {
            texts: vec![String::new(), String::new()],
            placeholders: vec![ty],
        }
    }

    fn append(&mut self, next: &Self) {
        let last = self.texts.len() - 1;
        self.texts[last].push_str(&next.texts[0]);
        self.texts.extend_from_slice(&next.texts[1..]);
        self.placeholders.extend(&next.placeholders);
    }

    /// Whether it consists of placeholders alone.
    pub(super) fn has_no_text(&self) -> bool {
        self.texts.iter().all(String::is_empty)
    }
}

fn written_text(element: &TplElement) -> Template {
    match &element.cooked {
        Some(cooked) => Template::of_text(&cooked.to_atom_lossy()),
        None => Template::of_text(&element.raw),
    }
}

fn are_all_strings(placeholders: &[Ty]) -> bool {
    placeholders.iter().all(|&ty| ty == Ty::STRING)
}

/// The steps that one copy of each template takes.
fn copy_cost(templates: &[Template]) -> usize {
    let texts = templates.iter().flat_map(|template| &template.texts);
    texts.map(|text| text.len() / BYTES_PER_STEP + 1).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::infer::types::testing::evaluate;

    fn template(texts: &[&str], placeholders: &[Ty]) -> Template {
        Template {
            texts: texts.iter().map(|&text| text.to_owned()).collect(),
            placeholders: placeholders.to_vec(),
        }
    }

    #[test]
    fn unions_are_multiplied_out() {
        assert_eq!(
            evaluate("`${'a' | 'b'}${1 | null}`"),
            "'a1' | 'anull' | 'b1' | 'bnull'"
        );
        assert_eq!(evaluate("`a${never}`"), "never");
    }

    #[test]
    fn nested_templates_are_flattened() {
        assert_eq!(evaluate("`<${`${number}px`}>`"), "`<${number}px>`");
        assert_eq!(evaluate("`${string}${string}`"), "string");
    }

    #[test]
    fn string_mappings_take_only_literals() {
        assert_eq!(evaluate("Capitalize<'éa' | ''>"), "'Éa' | ''");
        assert_eq!(evaluate("Uncapitalize<Uppercase<'ab'>>"), "'aB'");
        assert_eq!(
            evaluate("Lowercase<string>"),
            "error: `Lowercase` of an open string has no exact schema."
        );
    }

    #[test]
    fn placeholder_ends_at_the_first_delimiter() {
        let dotted = template(&["", ".", ""], &[Ty::STRING, Ty::STRING]);
        assert_eq!(dotted.split("a.b.c"), Some(vec!["a", "b.c"]));
        assert_eq!(dotted.split("abc"), None);
    }

    #[test]
    fn placeholder_without_a_delimiter_takes_one_character() {
        let adjacent = template(&["", "", ""], &[Ty::STRING, Ty::STRING]);
        assert_eq!(adjacent.split("éab"), Some(vec!["é", "ab"]));
        assert_eq!(adjacent.split(""), None);
    }

    #[test]
    fn number_placeholder_takes_what_javascript_reads_as_a_number() {
        let pixels = template(&["", "px"], &[Ty::NUMBER]);
        for text in ["1px", "-1.5e3px", "0xFFpx", " px"] {
            assert!(pixels.matches(text), "{text}");
        }
        for text in ["px", "1", "Infinitypx", "0xpx", "0b2px"] {
            assert!(!pixels.matches(text), "{text}");
        }
    }

    #[test]
    fn pattern_escapes_text_and_stops_at_delimiters() {
        assert_eq!(
            template(&["a.", "$"], &[Ty::STRING]).pattern(),
            r"^a\.[\s\S]*\$$"
        );

        let pattern = template(&["", "-", ""], &[Ty::STRING, Ty::NUMBER]).pattern();
        assert!(
            pattern.starts_with(r"^(?:(?!-)[\s\S])*-(?:\s*(?:[+-]?"),
            "{pattern}"
        );
    }
}
