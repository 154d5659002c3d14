//! Lists, dictionaries and their items.

use ruff_python_ast::{self as ast, Comprehension, Expr};

use super::scopes::ScopeKind;
use super::value::{Object, Value};
use super::{Traced, Tracer};
use crate::parse::python::syntax::comprehension_parts;

impl<'a> Tracer<'a, '_> {
    /// What a `for` over the value gives, if that is known.
    pub fn items(&mut self, value: &Value<'a>) -> Traced<Option<Vec<Value<'a>>>> {
        self.unknown_from([value])?;

        let items = self.heap.items(value);
        self.spend(items.as_ref().map_or(0, Vec::len))?;
        Ok(items)
    }

    pub(super) fn entries(
        &mut self,
        value: &Value<'a>,
    ) -> Traced<Option<Vec<(Value<'a>, Value<'a>)>>> {
        let Some(Object::Dict(entries)) = self.heap.object(value) else {
            return Ok(None);
        };

        let entries = entries.clone();
        self.spend(entries.len())?;
        Ok(Some(entries))
    }

    pub(super) fn list(&mut self, elements: &'a [Expr]) -> Traced<Value<'a>> {
        let (items, is_complete) = self.spread(elements)?;
        let list = self.new_list(items)?;
        if !is_complete {
            self.lose(&list)?;
        }
        Ok(list)
    }

    /// The values of `a, *b`, and whether those are all.
    pub(super) fn spread(&mut self, elements: &'a [Expr]) -> Traced<(Vec<Value<'a>>, bool)> {
        let mut values = Vec::new();
        let mut is_complete = true;

        for element in elements {
            let Expr::Starred(starred) = element else {
                values.push(self.evaluate(element)?);
                continue;
            };

            let source = self.evaluate(&starred.value)?;
            match self.items(&source)? {
                Some(items) => values.extend(items),
                None => is_complete = false,
            }
        }
        Ok((values, is_complete))
    }

    /// `left + right`
    pub(super) fn chain(&mut self, left: &Value<'a>, right: &Value<'a>) -> Traced<Value<'a>> {
        match (self.items(left)?, self.items(right)?) {
            (Some(left), Some(right)) => self.new_list([left, right].concat()),
            _ => Ok(Value::Unknown),
        }
    }

    pub(super) fn dict(&mut self, dict: &'a ast::ExprDict) -> Traced<Value<'a>> {
        let mut entries = Vec::new();

        for item in &dict.items {
            let value = self.evaluate(&item.value)?;
            match &item.key {
                Some(key) => entries.push((self.evaluate(key)?, value)),
                None => match self.entries(&value)? {
                    Some(more) => entries.extend(more),
                    None => entries.push((Value::Unknown, value)),
                },
            }
        }
        self.new_dict(entries)
    }

    /// Of two entries with one key, the later counts.
    pub(super) fn new_dict(&mut self, entries: Vec<(Value<'a>, Value<'a>)>) -> Traced<Value<'a>> {
        let has_known_keys = entries.iter().all(|(key, _)| key.is_primitive());
        let dict = Value::Object(self.allocate(Object::Dict(entries)));

        if !has_known_keys {
            self.lose(&dict)?;
        }
        Ok(dict)
    }

    pub(super) fn comprehension(&mut self, expr: &'a Expr) -> Traced<Value<'a>> {
        let Some((results, clauses)) = comprehension_parts(expr) else {
            return Ok(Value::Unknown);
        };

        let mut values = Vec::new();
        let scope = self.new_scope(self.scope, ScopeKind::Function);

        let is_complete = self.in_scope(scope, |tracer| {
            tracer.clauses(clauses, &mut |tracer| {
                for result in &results {
                    values.push(tracer.evaluate(result)?);
                }
                Ok(())
            })
        })?;

        let result = if expr.is_dict_comp_expr() {
            let (pairs, _) = values.as_chunks();
            let entries = pairs.iter().cloned().map(|[key, value]| (key, value));
            self.new_dict(entries.collect())?
        } else {
            self.new_list(values)?
        };
        if !is_complete {
            self.lose(&result)?;
        }
        Ok(result)
    }

    /// Traces `produce` for each combination of items. Returns whether all of them are known.
    fn clauses(
        &mut self,
        clauses: &'a [Comprehension],
        produce: &mut dyn FnMut(&mut Self) -> Traced,
    ) -> Traced<bool> {
        let Some((clause, inner)) = clauses.split_first() else {
            produce(self)?;
            return Ok(true);
        };

        let mut is_known = true;
        let is_source_known = self.for_each(&clause.target, &clause.iter, &mut |tracer| {
            let mut verdicts = Vec::new();
            for test in &clause.ifs {
                verdicts.push(tracer.condition(test)?);
            }

            if verdicts.contains(&Some(false)) {
                Ok(())
            } else if verdicts.contains(&None) {
                is_known = false;
                tracer.perhaps(|tracer| {
                    tracer
                        .nested(|tracer| tracer.clauses(inner, produce))
                        .map(drop)
                })
            } else {
                is_known &= tracer.nested(|tracer| tracer.clauses(inner, produce))?;
                Ok(())
            }
        })?;
        Ok(is_known && is_source_known)
    }

    pub(super) fn subscript(&mut self, subscript: &'a ast::ExprSubscript) -> Traced<Value<'a>> {
        let container = self.evaluate(&subscript.value)?;
        if let Expr::Slice(slice) = &*subscript.slice {
            return self.slice(&container, slice);
        }
        let key = self.evaluate(&subscript.slice)?;

        match (&container, &key) {
            // That is the script's own path.
            (Value::Argv(0), Value::Int(0)) => Ok(Value::Unknown),
            (Value::External(name), _) if is_generic_type(name) => {
                let arguments = match self.heap.items(&key) {
                    Some(items) if subscript.slice.is_tuple_expr() => items,
                    _ => vec![key],
                };
                Ok(Value::generic_type(name, arguments))
            }
            _ => match self.item(&container, &key)? {
                Some(item) => Ok(item),
                None => self.unknown_item_of(&container),
            },
        }
    }

    /// `None` if the container has no such item, or is not known.
    pub(super) fn item(
        &mut self,
        container: &Value<'a>,
        key: &Value<'a>,
    ) -> Traced<Option<Value<'a>>> {
        let (found, length) = match (self.heap.object(container), key) {
            (Some(Object::List(items)), Value::Int(index)) => {
                let index = usize::try_from(*index).ok();
                (index.and_then(|index| items.get(index)), 1)
            }
            (Some(Object::Dict(entries)), _) => {
                let entry = entries.iter().rfind(|(own, _)| own.is_same(key));
                (entry.map(|(_, value)| value), entries.len())
            }
            _ => (None, 1),
        };

        let found = found.cloned();
        self.spend(length)?;
        Ok(found)
    }

    /// It may be any of the items, and so each may be changed through it.
    pub(super) fn unknown_item_of(&mut self, container: &Value<'a>) -> Traced<Value<'a>> {
        let items = match self.entries(container)? {
            Some(entries) => entries.into_iter().map(|(_, value)| value).collect(),
            None => self.items(container)?.unwrap_or_default(),
        };
        for item in &items {
            self.lose(item)?;
        }
        Ok(Value::Unknown)
    }

    /// Only `sys.argv[1:]` and the like are worked out.
    fn slice(&mut self, container: &Value<'a>, slice: &'a ast::ExprSlice) -> Traced<Value<'a>> {
        let start = match &slice.lower {
            Some(lower) => self.evaluate(lower)?,
            None => Value::Int(0),
        };

        match (container, start) {
            (Value::Argv(first), Value::Int(skipped @ (0 | 1)))
                if slice.upper.is_none() && slice.step.is_none() =>
            {
                Ok(Value::Argv(first + skipped as usize))
            }
            _ => self.unknown_item_of(container),
        }
    }

    pub(super) fn set_item(
        &mut self,
        container: &Value<'a>,
        key: Value<'a>,
        value: Value<'a>,
    ) -> Traced {
        if let Some(id) = container.as_object()
            && self.can_change(id)
            && key.is_primitive()
            && let Object::Dict(entries) = self.heap.get_mut(id)
        {
            entries.push((key, value));
            return Ok(());
        }

        self.lose(container)?;
        self.lose(&value)
    }
}

fn is_generic_type(name: &str) -> bool {
    name.starts_with("typing.") || matches!(name, "list" | "tuple")
}
