//! The version of Python that each piece of syntax needs.

pub use ruff_python_ast::PythonVersion as Version;
use ruff_python_parser::{UnsupportedSyntaxError, UnsupportedSyntaxErrorKind as Kind};

use super::span_of;
use crate::base::text::Span;

/// The oldest version that the parser knows. Parsing for it lists all newer syntax.
pub(super) const OLDEST: Version = Version::PY37;

#[derive(Clone, Debug)]
pub struct NewerFeature {
    pub span: Span,
    /// As the subject of a sentence.
    pub name: &'static str,
    pub needs: Version,
}

impl NewerFeature {
    pub(super) fn of_syntax(error: &UnsupportedSyntaxError) -> Option<Self> {
        let (name, needs) = match error.kind {
            Kind::Walrus => ("`:=`", Version::PY38),
            Kind::PositionalOnlyParameter => ("A `/` among parameters", Version::PY38),
            Kind::StarTuple(_) => ("A `*` here without brackets", Version::PY38),
            Kind::UnparenthesizedNamedExpr(_) => ("A `:=` here without brackets", Version::PY39),
            Kind::UnparenthesizedUnpackInFor => ("A `*` here without brackets", Version::PY39),
            Kind::RelaxedDecorator(_) => ("A decorator of this form", Version::PY39),
            Kind::ParenthesizedContextManager => ("`with` and brackets", Version::PY39),
            Kind::Match => ("`match`", Version::PY310),
            Kind::ExceptStar => ("`except*`", Version::PY311),
            Kind::StarExpressionInIndex => ("A `*` in an index", Version::PY311),
            Kind::StarAnnotation => ("A `*` in an annotation", Version::PY311),
            Kind::TypeParameterList => ("A list of type parameters", Version::PY312),
            Kind::TypeAliasStatement => ("A `type` statement", Version::PY312),
            Kind::Pep701FString(_) => (
                "A backslash, comment, line break or repeated quote in the braces of an f-string",
                Version::PY312,
            ),
            Kind::TypeParamDefault => ("A default for a type parameter", Version::PY313),
            Kind::UnparenthesizedExceptionTypes => ("`except A, B`", Version::PY314),
            Kind::TemplateStrings => ("A t-string", Version::PY314),
            Kind::LazyImportStatement => ("`lazy import`", Version::PY315),
            Kind::UnpackingInComprehension(_) => ("A `*` in a comprehension", Version::PY315),
            // This is old syntax that was removed.
            Kind::ParenthesizedKeywordArgumentName => return None,
        };

        Some(Self {
            span: span_of(error),
            name,
            needs,
        })
    }
}
