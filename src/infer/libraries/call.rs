//! One call of a library: its arguments, the schemas that it builds, and its errors.

use std::rc::Rc;

use serde_json::Value as Json;

use super::imports::Library;
use super::model::{Combination, Fields, Kind, Node, OtherKeys, SchemaId, Wrapper};
use super::patterns;
use crate::findings::quoted;
use crate::infer::constants::Constants;
use crate::infer::constants::value::{Constant, Properties, Value};
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::{Exact, Site};

pub struct Call<'c, 'a> {
    pub(super) constants: &'c mut Constants<'a>,
    pub(super) library: Library,
    /// Whether it is of `zod/mini`.
    pub(super) is_mini: bool,
    /// The function or method, without the library's namespace.
    pub(super) name: &'c str,
    pub(super) arguments: Vec<Constant<'a>>,
    pub(super) site: Site<'a>,
}

impl<'c, 'a> Call<'c, 'a> {
    pub(super) fn new(
        constants: &'c mut Constants<'a>,
        library: Library,
        name: &'c str,
        arguments: Vec<Constant<'a>>,
        site: Site<'a>,
    ) -> Self {
        Self {
            constants,
            library,
            is_mini: false,
            name,
            arguments,
            site,
        }
    }

    /// A call at the same place that this one stands for.
    pub(super) fn forward<'f>(
        &'f mut self,
        name: &'f str,
        arguments: Vec<Constant<'a>>,
    ) -> Call<'f, 'a> {
        Call {
            is_mini: self.is_mini,
            ..Call::new(self.constants, self.library, name, arguments, self.site)
        }
    }

    /// A missing argument is `undefined`.
    pub(super) fn argument(&self, index: usize) -> Exact<Constant<'a>> {
        match self.arguments.get(index) {
            Some(argument) => argument.clone().known(),
            None => Ok(Value::Undefined.at(self.site)),
        }
    }

    pub(super) fn has_argument(&self, index: usize) -> bool {
        let argument = self.arguments.get(index);
        argument.is_some_and(|argument| !matches!(argument.value, Value::Undefined))
    }

    pub(super) fn schema(&self, index: usize) -> Exact<SchemaId> {
        self.as_schema(&self.argument(index)?)
    }

    pub(super) fn as_schema(&self, constant: &Constant<'a>) -> Exact<SchemaId> {
        let Value::Schema(id) = constant.clone().known()?.value else {
            return Err(no_schema(constant));
        };

        // A getter belongs to no library until it is called.
        let node = &self.constants.schemas[id];
        let is_lazy = matches!(node.kind, Kind::Lazy(_) | Kind::Alias(_));
        if !is_lazy && node.library != self.library {
            let (theirs, ours) = (node.library.name(), self.library.name());
            let message = format!(
                "{} is a schema of {theirs}, which {ours} cannot use.",
                constant.site.quoted()
            );
            let help = "Import all parts of a schema from one version of one library.";
            return Err(constant
                .site
                .error(ProblemKind::InvalidSchema, message, help));
        }
        Ok(id)
    }

    pub(super) fn items(&mut self, index: usize) -> Exact<Rc<Vec<Constant<'a>>>> {
        let argument = self.argument(index)?;
        let Value::Array(items) = &argument.value else {
            return Err(self.wrong_argument(&argument, "an array"));
        };
        self.constants
            .read_whole(&argument.value, items.len(), self.site)?;
        Ok(items.clone())
    }

    pub(super) fn schemas(&mut self, index: usize) -> Exact<Rc<[SchemaId]>> {
        let items = self.items(index)?;
        items.iter().map(|item| self.as_schema(item)).collect()
    }

    /// The properties of an object. A missing one has none.
    pub(super) fn properties(&mut self, index: usize) -> Exact<Rc<Properties<'a>>> {
        let argument = self.argument(index)?;
        match &argument.value {
            Value::Undefined => Ok(Rc::default()),
            Value::Object(properties) => {
                self.constants
                    .read_whole(&argument.value, properties.len(), self.site)?;
                Ok(properties.clone())
            }
            _ => Err(self.wrong_argument(&argument, "an object")),
        }
    }

    /// The schemas in an object such as `{ name: z.string() }`.
    pub(super) fn fields(&mut self, index: usize) -> Exact<Fields> {
        let mut fields = Fields::default();
        for (key, (_, field)) in self.properties(index)?.iter() {
            let id = match self.as_schema(field) {
                Ok(id) => id,
                Err(problem) => self.add(Kind::Refused(problem.into())),
            };
            fields.insert(key.clone(), id);
        }
        Ok(fields)
    }

    /// One of the options in an argument, which may also be only an error message.
    pub(super) fn option(&mut self, index: usize, key: &str) -> Exact<Option<Constant<'a>>> {
        let options = self.argument(index)?;
        if !matches!(options.value, Value::Object(_)) {
            return Ok(None);
        }

        let option = self.constants.property(&options, key, self.site)?;
        Ok((!option.value.is_nullish()).then_some(option))
    }

    pub(super) fn flag(&mut self, index: usize, key: &str) -> Exact<bool> {
        let option = self.option(index, key)?;
        Ok(option.is_some_and(|option| option.value.is_truthy()))
    }

    pub(super) fn number(&self, index: usize) -> Exact<f64> {
        let argument = self.argument(index)?;
        match argument.value {
            Value::Number(number) if !number.is_nan() => Ok(number),
            _ => Err(self.wrong_argument(&argument, "a number")),
        }
    }

    pub(super) fn text(&self, index: usize) -> Exact<Rc<str>> {
        let argument = self.argument(index)?;
        match argument.value {
            Value::String(text) => Ok(text),
            _ => Err(self.wrong_argument(&argument, "a string")),
        }
    }

    pub(super) fn json(&mut self, constant: &Constant<'a>) -> Exact<Json> {
        self.constants.read_json(constant)
    }

    pub(super) fn add(&mut self, kind: Kind<'a>) -> SchemaId {
        let node = Node {
            is_mini: self.is_mini,
            ..Node::new(kind, self.library, self.site)
        };
        self.constants.schemas.add(node)
    }

    pub(super) fn node(&mut self, id: SchemaId) -> &mut Node<'a> {
        &mut self.constants.schemas[id]
    }

    /// A copy to change, since the libraries never change a schema in place.
    pub(super) fn copy(&mut self, id: SchemaId) -> Exact<SchemaId> {
        let mut node = self.node(id).clone();
        self.constants.spend_on_copy(id)?;

        if matches!(node.kind, Kind::Lazy(_)) {
            node.kind = Kind::Alias(id);
        }
        node.name = None;
        Ok(self.constants.schemas.add(node))
    }

    pub(super) fn wrap(&mut self, wrapper: Wrapper, inner: SchemaId) -> SchemaId {
        self.add(Kind::Wrapped(wrapper, inner))
    }

    pub(super) fn combine(
        &mut self,
        combination: Combination,
        parts: impl Into<Rc<[SchemaId]>>,
    ) -> SchemaId {
        self.add(Kind::Combined(combination, parts.into()))
    }

    pub(super) fn object(&mut self, fields: Fields, others: OtherKeys) -> Exact<SchemaId> {
        self.constants.budget.spend(fields.len(), self.site)?;
        Ok(self.add(Kind::Object(Rc::new(fields), others)))
    }

    /// The fields of both objects. One that both have must fit both of its schemas.
    pub(super) fn common_fields(&mut self, own: &Fields, added: &Fields) -> Fields {
        let mut fields = own.clone();
        for (key, &field) in added {
            let field = match own.get(key) {
                Some(&earlier) if earlier != field => {
                    self.combine(Combination::AllOf, [earlier, field])
                }
                _ => field,
            };
            fields.insert(key.clone(), field);
        }
        fields
    }

    /// The `pattern` that matches what a regular expression does.
    pub(super) fn pattern(&self, argument: &Constant<'a>) -> Exact<String> {
        let Value::RegExp { source, flags } = &argument.value else {
            return Err(self.wrong_argument(argument, "a regular expression"));
        };
        patterns::without_flags(source, flags).ok_or_else(|| {
            let help = "Write the expression without the flag, or test it in a refinement.";
            self.refuse("has a flag that a `pattern` cannot express", help)
        })
    }

    /// The schema of exactly these values.
    pub(super) fn values(&mut self, values: impl IntoIterator<Item = Json>) -> SchemaId {
        let named = values.into_iter().map(|value| match &value {
            Json::String(text) => (text.as_str().into(), value),
            // The name of `1` must differ from that of `'1'`.
            other => (format!("\0{other}").into(), value),
        });
        self.add(Kind::Values(Rc::new(named.collect())))
    }

    /// The values of a TypeScript enum or of an object like one, or the items of an array.
    pub(super) fn enumeration(&mut self) -> Exact<SchemaId> {
        if matches!(self.argument(0)?.value, Value::Array(_)) {
            let items = self.items(0)?;
            let values: Exact<Vec<Json>> = items.iter().map(Constant::to_json).collect();
            return Ok(self.values(values?));
        }

        let members = self.properties(0)?;
        let mut values = indexmap::IndexMap::default();
        for (name, (_, member)) in members.iter() {
            // A numeric enum also maps each number back to its name.
            let original = member.as_str().and_then(|text| members.get(text));
            let is_reverse = original.is_some_and(|(_, original)| {
                matches!(original.value, Value::Number(_))
                    && original.value.text().as_ref() == Some(name)
            });
            if !is_reverse {
                values.insert(name.clone(), member.to_json()?);
            }
        }
        Ok(self.add(Kind::Values(Rc::new(values))))
    }

    /// The error for a call that is not read, or that the library does not have.
    pub(super) fn unknown(&self) -> Box<Problem> {
        let library = if self.is_mini {
            "zod/mini"
        } else {
            self.library.name()
        };
        let reason = format!("does not exist in {library}, or cannot be read without running it");
        self.refuse(
            &reason,
            "Check the name, or write the schema with other calls.",
        )
    }

    pub(super) fn not_json(&self, help: &str) -> Box<Problem> {
        self.refuse("takes values that JSON cannot carry", help)
    }

    pub(super) fn refuse(&self, reason: &str, help: &str) -> Box<Problem> {
        let message = format!("{} {reason}.", self.site.quoted());
        self.site.error(ProblemKind::UnsupportedType, message, help)
    }

    /// The error for a call that the library refuses.
    pub(super) fn throws(&self, reason: &str, help: &str) -> Box<Problem> {
        let message = format!("{} throws: {reason}.", self.site.quoted());
        self.site.error(ProblemKind::InvalidSchema, message, help)
    }

    pub(super) fn wrong_argument(&self, argument: &Constant<'_>, expected: &str) -> Box<Problem> {
        let found = argument.value.kind_name();
        let message = format!("{} needs {expected}, but gets {found}.", quoted(self.name));
        Box::new(self.site.problem(ProblemKind::InvalidSchema, message))
    }
}

pub(super) fn no_schema(constant: &Constant<'_>) -> Box<Problem> {
    let message = format!(
        "{} is {}, where a schema is needed.",
        constant.site.quoted(),
        constant.value.kind_name()
    );
    let help = "Call a function of the library, as in `z.string()` or `Type.String()`.";
    constant
        .site
        .error(ProblemKind::InvalidSchema, message, help)
}
