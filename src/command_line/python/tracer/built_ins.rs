//! The functions and methods of Python itself that scripts use to build an interface.

use std::rc::Rc;

use super::value::{Binding, Call, Object, Record, Value};
use super::{Jump, Traced, Tracer};

/// Scripts use `range` for choices. A longer one is not worth listing.
const LONGEST_RANGE: i64 = 1_000;

/// They change none of their arguments.
const PURE_FUNCTIONS: [&str; 12] = [
    "print",
    "repr",
    "str",
    "int",
    "float",
    "bool",
    "isinstance",
    "len",
    "min",
    "max",
    "sum",
    "json.dumps",
];

/// They run code that the trace cannot see.
const CODE_LOADERS: [&str; 6] = [
    "exec",
    "eval",
    "__import__",
    "importlib.import_module",
    "importlib.util.module_from_spec",
    "runpy.run_path",
];

/// What they return does all that the decorated function or class does.
const TRANSPARENT_DECORATORS: [&str; 4] = [
    "functools.cache",
    "functools.lru_cache",
    "dataclasses.dataclass",
    "enum.unique",
];

impl<'a> Tracer<'a, '_> {
    pub(super) fn call_external(&mut self, name: &Rc<str>, call: Call<'a>) -> Traced<Value<'a>> {
        if let Some(result) = self.call_library(name, &call)? {
            return Ok(result);
        }
        if let Some(result) = self.call_on_values(name, &call)? {
            return Ok(result);
        }

        match (&**name, call.positional.as_slice()) {
            ("sys.exit" | "exit" | "quit" | "os._exit" | "SystemExit", status) => {
                Err(exit_with(status.first()))
            }
            ("input" | "getpass.getpass", _) => {
                self.prompts(&call.definition)?;
                Ok(Value::Unknown)
            }
            // The methods of the base class are not traced, and may change the instance.
            ("super", _) => {
                self.lose(&self.variable("self"))?;
                Ok(Value::Unknown)
            }
            ("staticmethod", [function]) => Ok(self.rebind(function, Binding::Nothing)),
            ("classmethod", [function]) => Ok(self.rebind(function, Binding::Class)),
            ("functools.wraps", _) => Ok(Value::record(name, call, None)),
            (name, [decorated @ Value::Object(_)]) if TRANSPARENT_DECORATORS.contains(&name) => {
                Ok(decorated.clone())
            }
            (name, _) if PURE_FUNCTIONS.contains(&name) => self.unknown_from(call.values()),
            (name, _) => {
                if CODE_LOADERS.contains(&name) {
                    self.lose_everything()?;
                }
                self.lose_arguments(&call)
            }
        }
    }

    /// `None` unless the result can be worked out.
    fn call_on_values(&mut self, name: &str, call: &Call<'a>) -> Traced<Option<Value<'a>>> {
        if name == "dict" && call.positional.is_empty() && !call.is_open {
            let entries = call.keywords.iter().cloned();
            let entries = entries.map(|(key, value)| (Value::Str(key), value));
            return self.new_dict(entries.collect()).map(Some);
        }
        if !call.keywords.is_empty() || call.is_open {
            return Ok(None);
        }

        let items = match (name, call.positional.as_slice()) {
            ("len", [Value::Argv(start)]) => return Ok(Some(Value::ArgvLength(*start))),
            ("list" | "tuple", [argv @ Value::Argv(_)]) => return Ok(Some(argv.clone())),
            ("str" | "textwrap.dedent", [text @ Value::Str(_)]) => return Ok(Some(text.clone())),
            ("list" | "tuple" | "set" | "frozenset", [source]) => self.items(source)?,
            ("sorted", [source]) => self.items(source)?.and_then(sorted),
            ("reversed", [source]) => self
                .items(source)?
                .map(|items| items.into_iter().rev().collect()),
            ("range", [Value::Int(end)]) => range(0, *end),
            ("range", [Value::Int(start), Value::Int(end)]) => range(*start, *end),
            _ => None,
        };
        items.map(|items| self.new_list(items)).transpose()
    }

    fn rebind(&mut self, function: &Value<'a>, binding: Binding) -> Value<'a> {
        if let Some(id) = function.as_object()
            && let Object::Function(function) = self.heap.get_mut(id)
        {
            function.binding = binding;
        }
        function.clone()
    }

    /// Calls what `functools.wraps(…)`, `click.option(…)` or the like returned.
    pub(super) fn apply_decorator(
        &mut self,
        decorator: &Record<'a>,
        call: &Call<'a>,
    ) -> Traced<Value<'a>> {
        let [decorated] = call.positional.as_slice() else {
            return self.lose_arguments(call);
        };
        if *decorator.name != *"functools.wraps" {
            return self.apply_library_decorator(decorator, decorated);
        }

        let original = decorator.call.positional.first().and_then(Value::as_object);
        let copy = original.and_then(|id| self.heap.function(id)).cloned();
        if let Some(copy) = copy
            && let Some(id) = decorated.as_object()
            && let Object::Function(wrapper) = self.heap.get_mut(id)
        {
            wrapper.name = copy.name;
            wrapper.wrapped = copy.wrapped.or(original);
            if !copy.click_parameters.is_empty() {
                wrapper.click_parameters = copy.click_parameters;
            }
            return Ok(decorated.clone());
        }
        Ok(Value::Unknown)
    }

    pub(super) fn call_method(
        &mut self,
        receiver: &Value<'a>,
        name: &str,
        call: Call<'a>,
    ) -> Traced<Value<'a>> {
        let result = match (receiver, self.heap.object(receiver)) {
            (Value::Str(text), _) => return self.string_method(text, name, &call),
            (Value::ParserPart(..), _) | (_, Some(Object::Parser(_))) => {
                self.parser_method(receiver, name, &call)?
            }
            (_, Some(Object::List(_))) => self.list_method(receiver, name, &call)?,
            (_, Some(Object::Dict(_))) => self.dict_method(receiver, name, &call)?,
            _ => None,
        };

        match result {
            Some(result) => Ok(result),
            None => {
                self.lose(receiver)?;
                self.lose_arguments(&call)
            }
        }
    }

    fn string_method(&mut self, text: &str, name: &str, call: &Call<'a>) -> Traced<Value<'a>> {
        match (name, call.positional.as_slice()) {
            ("lower", []) => self.new_text(&text.to_lowercase()),
            ("upper", []) => self.new_text(&text.to_uppercase()),
            ("strip", []) => self.new_text(text.trim()),
            ("replace", [Value::Str(old), Value::Str(new)]) if !old.is_empty() => {
                let pieces: Vec<Value<'_>> = text.split(&**old).map(Value::text).collect();
                self.spend(pieces.len())?;
                self.concatenate(&pieces, new)
            }
            ("split", []) => self.new_list(text.split_whitespace().map(Value::text).collect()),
            ("split", [Value::Str(separator)]) => {
                self.new_list(text.split(&**separator).map(Value::text).collect())
            }
            ("join", [pieces]) => match self.items(pieces)? {
                Some(pieces) => self.concatenate(&pieces, text),
                None => Ok(Value::Unknown),
            },
            _ => self.unknown_from(call.values()),
        }
    }

    /// `None` if the list may change in a way that is not worked out.
    fn list_method(
        &mut self,
        list: &Value<'a>,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        let added = match (name, call.positional.as_slice()) {
            ("index" | "count", _) => return self.unknown_from(call.values()).map(Some),
            ("append", [item]) => Some(vec![item.clone()]),
            ("extend", [more]) => self.items(more)?,
            _ => None,
        };

        if let Some(added) = added
            && let Some(id) = list.as_object()
            && self.can_change(id)
            && let Object::List(items) = self.heap.get_mut(id)
        {
            items.extend(added);
            return Ok(Some(Value::None));
        }
        Ok(None)
    }

    /// `None` if the dictionary may change in a way that is not worked out.
    fn dict_method(
        &mut self,
        dict: &Value<'a>,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        let entries = self.entries(dict)?.unwrap_or_default();

        let result = match (name, call.positional.as_slice()) {
            ("keys", []) => self.new_list(entries.into_iter().map(|(key, _)| key).collect())?,
            ("values", []) => {
                self.new_list(entries.into_iter().map(|(_, value)| value).collect())?
            }
            ("items", []) => {
                let pairs = entries
                    .into_iter()
                    .map(|(key, value)| self.new_list(vec![key, value]));
                let pairs = pairs.collect::<Traced<_>>()?;
                self.new_list(pairs)?
            }
            ("copy", []) => self.new_dict(entries)?,
            ("get", [key, fallback @ ..]) if key.is_primitive() => {
                let fallback = fallback.first().cloned().unwrap_or(Value::None);
                self.item(dict, key)?.unwrap_or(fallback)
            }
            ("get", _) => self.unknown_item_of(dict)?,
            _ => return Ok(None),
        };
        Ok(Some(result))
    }
}

/// A status that is not known may be 0.
fn exit_with(status: Option<&Value<'_>>) -> Jump {
    match status {
        Some(Value::Int(0)) => Jump::Exit,
        Some(Value::Int(_) | Value::Str(_)) => Jump::Failure,
        _ => Jump::Exit,
    }
}

fn range<'a>(start: i64, end: i64) -> Option<Vec<Value<'a>>> {
    (end.saturating_sub(start) <= LONGEST_RANGE).then(|| (start..end).map(Value::Int).collect())
}

fn sorted(mut items: Vec<Value<'_>>) -> Option<Vec<Value<'_>>> {
    if items.iter().all(|item| item.as_str().is_some()) {
        items.sort_by(|one, other| one.as_str().cmp(&other.as_str()));
    } else if items.iter().all(|item| matches!(item, Value::Int(_))) {
        items.sort_by_key(|item| item.as_number().map(|number| number as i64));
    } else {
        return None;
    }
    Some(items)
}
