//! Classes, their instances, and attributes.

use std::rc::Rc;

use ruff_python_ast as ast;

use super::scopes::ScopeKind;
use super::value::{Binding, Call, Class, Instance, Names, Object, ObjectId, Value};
use super::{Traced, Tracer};

/// Classes that are searched for one attribute. That ends a hierarchy which branches at each level.
const MOST_ANCESTORS: usize = 32;

const LONGEST_NAME: usize = 100;

/// A subclass of `ArgumentParser` that has only these still parses as argparse does.
const COSMETIC_METHODS: [&str; 6] = [
    "error",
    "exit",
    "print_help",
    "print_usage",
    "format_help",
    "format_usage",
];

impl<'a> Tracer<'a, '_> {
    pub(super) fn define_class(&mut self, definition: &'a ast::StmtClassDef) -> Traced {
        let (bases, _) = self.spread(definition.bases())?;
        let scope = self.new_scope(self.scope, ScopeKind::Class);
        self.in_scope(scope, |tracer| tracer.block(&definition.body))?;
        let attributes = self.scopes.variables(scope).clone();

        // These run for each new class, and often enter it into a registry.
        let has_hook = |base: &Value<'a>| {
            base.as_object()
                .is_some_and(|id| self.class_attribute(id, "__init_subclass__").is_some())
        };
        if !definition.keywords().is_empty() || bases.iter().any(has_hook) {
            self.lose_everything()?;
        }

        let base_names: Vec<&str> = bases.iter().filter_map(Value::external).collect();
        let is_cosmetic = attributes
            .keys()
            .all(|name| COSMETIC_METHODS.contains(name));

        let class = if base_names.iter().any(|name| name.starts_with("enum.")) {
            self.enumeration(attributes)
        } else if bases.len() == 1 && base_names == ["argparse.ArgumentParser"] && is_cosmetic {
            bases[0].clone()
        } else {
            Value::Object(self.allocate(Object::Class(Class { bases, attributes })))
        };

        let class = self.decorate(class, &definition.decorator_list)?;
        self.bind(&definition.name, class)
    }

    fn enumeration(&mut self, attributes: Names<'a>) -> Value<'a> {
        let mut members = Vec::new();

        for (name, value) in attributes {
            let is_method = matches!(self.heap.object(&value), Some(Object::Function(_)));
            if is_method || name.starts_with('_') {
                continue;
            }

            let member = Instance {
                class: None,
                attributes: Names::from_iter([("name", Value::text(name)), ("value", value)]),
            };
            members.push(Value::Object(self.allocate(Object::Instance(member))));
        }
        Value::Object(self.allocate(Object::Enum(members)))
    }

    pub(super) fn instantiate(&mut self, class: ObjectId, mut call: Call<'a>) -> Traced<Value<'a>> {
        let initializer = self.class_attribute(class, "__init__");
        let has_arguments = call.values().next().is_some();
        if self.has_foreign_base(class) || (initializer.is_none() && has_arguments) {
            return self.lose_arguments(&call);
        }

        let instance = Value::Object(self.allocate(Object::Instance(Instance {
            class: Some(class),
            attributes: Names::default(),
        })));
        if let Some(initializer) = initializer {
            call.positional.insert(0, instance.clone());
            self.nested(|tracer| tracer.call(&initializer, call))?;
        }
        Ok(instance)
    }

    /// The class itself, and then its bases in the skill.
    fn ancestors(&self, class: ObjectId) -> Vec<&Class<'a>> {
        let mut ancestors = Vec::new();
        let mut pending = vec![class];

        while let Some(id) = pending.pop()
            && ancestors.len() < MOST_ANCESTORS
        {
            if let Object::Class(class) = self.heap.get(id) {
                ancestors.push(class);
                pending.extend(class.bases.iter().rev().filter_map(Value::as_object));
            }
        }
        ancestors
    }

    fn has_foreign_base(&self, class: ObjectId) -> bool {
        let mut bases = self
            .ancestors(class)
            .into_iter()
            .flat_map(|class| &class.bases);
        bases.any(|base| {
            base.as_object().is_none() && !matches!(base.external(), Some("object" | "abc.ABC"))
        })
    }

    fn class_attribute(&self, class: ObjectId, name: &str) -> Option<Value<'a>> {
        let ancestors = self.ancestors(class);
        ancestors
            .iter()
            .find_map(|class| class.attributes.get(name))
            .cloned()
    }

    pub fn attribute(&mut self, object: &Value<'a>, name: &'a str) -> Traced<Value<'a>> {
        let method = || Value::Method(Rc::new((object.clone(), name)));

        match object {
            Value::External(module) if **module == *"sys" && name == "argv" => Ok(Value::Argv(0)),
            // No name of interest is that long, and a loop could make it grow without end.
            Value::External(module) if module.len() > LONGEST_NAME => Ok(Value::Unknown),
            Value::External(module) => Ok(Value::External(format!("{module}.{name}").into())),
            Value::Module(scope) => Ok(self
                .scopes
                .variables(*scope)
                .get(name)
                .cloned()
                .unwrap_or_default()),
            Value::Str(_) | Value::Argv(_) | Value::ParserPart(..) => Ok(method()),
            Value::Method(outer) => {
                self.lose(&outer.0)?;
                Ok(Value::Unknown)
            }
            Value::Object(id) => match self.heap.get(*id) {
                Object::List(_) | Object::Dict(_) | Object::Parser(_) => Ok(method()),
                Object::Class(_) => Ok(self.member_of_class(*id, None, name)),
                Object::Enum(members) => Ok(self.member_of_enum(members, name)),
                Object::Instance(instance) => {
                    Ok(match (instance.attributes.get(name), instance.class) {
                        (Some(value), _) => value.clone(),
                        (None, Some(class)) => self.member_of_class(class, Some(*id), name),
                        (None, None) => Value::Unknown,
                    })
                }
                Object::Function(_) | Object::Unknown => Ok(Value::Unknown),
            },
            _ => Ok(Value::Unknown),
        }
    }

    fn member_of_class(
        &self,
        class: ObjectId,
        instance: Option<ObjectId>,
        name: &str,
    ) -> Value<'a> {
        let value = self.class_attribute(class, name).unwrap_or_default();
        let Some(id) = value.as_object() else {
            return value;
        };

        match (
            self.heap.function(id).map(|function| function.binding),
            instance,
        ) {
            (Some(Binding::Instance), Some(instance)) => Value::Bound(id, instance),
            (Some(Binding::Class), _) => Value::Bound(id, class),
            _ => value,
        }
    }

    fn member_of_enum(&self, members: &[Value<'a>], name: &str) -> Value<'a> {
        let has_name = |member: &&Value<'a>| match self.heap.object(member) {
            Some(Object::Instance(member)) => member.attributes["name"].as_str() == Some(name),
            _ => false,
        };
        members.iter().find(has_name).cloned().unwrap_or_default()
    }

    pub(super) fn set_attribute(
        &mut self,
        object: &Value<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Traced {
        match object {
            Value::Module(scope) => return self.bind_in(*scope, name, value),
            Value::External(module) if **module == *"sys" && name == "argv" => {
                return self.reads_command_line();
            }
            _ if self.set_parser_attribute(object, name, &value) => return Ok(()),
            _ => {}
        }

        let Some((id, old)) = self.old_attribute(object, name) else {
            self.lose(object)?;
            return self.lose(&value);
        };
        let value = match old {
            Some(old) if !self.can_change(id) => self.either(value, &old)?,
            _ => value,
        };

        if let Object::Instance(Instance { attributes, .. })
        | Object::Class(Class { attributes, .. }) = self.heap.get_mut(id)
        {
            attributes.insert(name, value);
        }
        Ok(())
    }

    /// `None` unless the object is an instance or a class.
    fn old_attribute(
        &self,
        object: &Value<'a>,
        name: &str,
    ) -> Option<(ObjectId, Option<Value<'a>>)> {
        let id = object.as_object()?;

        let old = match self.heap.get(id) {
            Object::Class(_) => self.class_attribute(id, name),
            Object::Instance(instance) => {
                let own = instance.attributes.get(name).cloned();
                own.or_else(|| self.class_attribute(instance.class?, name))
            }
            _ => return None,
        };
        Some((id, old))
    }
}
