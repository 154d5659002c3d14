//! Defines and calls the script's own functions.

use std::mem;
use std::rc::Rc;

use ruff_python_ast::{self as ast, Decorator, Parameters};

use super::scopes::ScopeKind;
use super::value::{Binding, Body, Call, Function, Names, Object, ObjectId, Value};
use super::{Jump, Traced, Tracer};

impl<'a> Tracer<'a, '_> {
    pub(super) fn define_function(&mut self, definition: &'a ast::StmtFunctionDef) -> Traced {
        let body = Body::Statements(&definition.body);
        let function = self.new_function(&definition.name, Some(&definition.parameters), body)?;

        let function = self.decorate(function, &definition.decorator_list)?;
        self.bind(&definition.name, function)
    }

    pub(super) fn lambda(&mut self, lambda: &'a ast::ExprLambda) -> Traced<Value<'a>> {
        self.new_function("", lambda.parameters.as_deref(), Body::Lambda(&lambda.body))
    }

    fn new_function(
        &mut self,
        name: &'a str,
        parameters: Option<&'a Parameters>,
        body: Body<'a>,
    ) -> Traced<Value<'a>> {
        let mut defaults = Names::default();
        for parameter in parameters.into_iter().flatten() {
            if let Some(default) = parameter.default() {
                defaults.insert(parameter.name().as_str(), self.evaluate(default)?);
            }
        }

        let function = Function {
            name,
            parameters,
            body,
            defaults: Rc::new(defaults),
            scope: self.scope,
            binding: Binding::Instance,
            click_parameters: Vec::new(),
            wrapped: None,
        };
        Ok(Value::Object(self.allocate(Object::Function(function))))
    }

    pub(super) fn decorate(
        &mut self,
        mut value: Value<'a>,
        decorators: &'a [Decorator],
    ) -> Traced<Value<'a>> {
        for decorator in decorators.iter().rev() {
            let callee = self.evaluate(&decorator.expression)?;
            let call = Call {
                positional: vec![value],
                definition: self.place_of(decorator),
                ..Call::default()
            };
            value = self.call(&callee, call)?;
        }
        Ok(value)
    }

    pub(super) fn call_expression(&mut self, expr: &'a ast::ExprCall) -> Traced<Value<'a>> {
        let callee = self.evaluate(&expr.func)?;
        let (positional, is_complete) = self.spread(&expr.arguments.args)?;
        let mut call = Call {
            positional,
            keywords: Vec::new(),
            is_open: !is_complete,
            definition: self.place_of(expr),
        };

        for keyword in &expr.arguments.keywords {
            let value = self.evaluate(&keyword.value)?;
            match &keyword.arg {
                Some(name) => call.keywords.push((name.as_str().into(), value)),
                None => self.spread_keywords(&value, &mut call)?,
            }
        }
        self.call(&callee, call)
    }

    fn spread_keywords(&mut self, dict: &Value<'a>, call: &mut Call<'a>) -> Traced {
        let Some(entries) = self.entries(dict)? else {
            call.is_open = true;
            return Ok(());
        };

        for (key, value) in entries {
            if let Value::Str(name) = key {
                call.keywords.push((name, value));
            }
        }
        Ok(())
    }

    pub fn call(&mut self, callee: &Value<'a>, mut call: Call<'a>) -> Traced<Value<'a>> {
        match callee {
            Value::External(name) => self.call_external(name, call),
            Value::Record(decorator) => self.apply_decorator(decorator, &call),
            Value::Method(method) => self.call_method(&method.0, method.1, call),
            Value::Bound(function, receiver) => {
                call.positional.insert(0, Value::Object(*receiver));
                self.call_function(*function, call)
            }
            Value::Object(id) => match self.heap.get(*id) {
                Object::Function(_) => self.call_function(*id, call),
                Object::Class(_) => self.instantiate(*id, call),
                Object::Parser(_) => self.call_method(callee, "__call__", call),
                _ => {
                    self.lose(callee)?;
                    self.lose_arguments(&call)
                }
            },
            _ => self.lose_arguments(&call),
        }
    }

    pub(super) fn call_function(&mut self, id: ObjectId, call: Call<'a>) -> Traced<Value<'a>> {
        let function = match self.heap.function(id) {
            Some(function) if !self.callers.contains(&id) => function,
            _ => return self.lose_arguments(&call),
        };
        let (parameters, body) = (function.parameters, function.body);
        let defaults = function.defaults.clone();
        let scope = self.new_scope(function.scope, ScopeKind::Function);

        let outer = (
            mem::take(&mut self.frame),
            self.certainty,
            self.doubtful_jumps,
        );
        self.callers.push(id);
        let result = self.in_scope(scope, |tracer| {
            if let Some(parameters) = parameters {
                tracer.bind_parameters(parameters, &defaults, call)?;
            }
            tracer.function_body(body)
        });
        self.callers.pop();

        let frame = mem::take(&mut self.frame);
        (self.frame, self.certainty, self.doubtful_jumps) = outer;
        match result {
            // A failure may be in one branch, while another has returned.
            Err(Jump::Failure | Jump::Exit) if frame.may_have_returned => {
                self.may_have_exited |= matches!(result, Err(Jump::Exit));
                Ok(frame.result.unwrap_or_default())
            }
            Ok(()) | Err(Jump::Return) => Ok(frame.result.unwrap_or_default()),
            Err(jump) => Err(jump),
        }
    }

    fn function_body(&mut self, body: Body<'a>) -> Traced {
        let result = match body {
            Body::Lambda(expr) => self.evaluate(expr)?,
            Body::Statements(statements) => {
                self.block(statements)?;
                Value::None
            }
        };
        self.add_result(result)
    }

    fn bind_parameters(
        &mut self,
        parameters: &'a Parameters,
        defaults: &Names<'a>,
        call: Call<'a>,
    ) -> Traced {
        self.spend(parameters.len() * (call.keywords.len() + 1))?;
        if call.is_open {
            self.lose_arguments(&call)?;
            return parameters
                .iter()
                .try_for_each(|one| self.bind(one.name(), Value::Unknown));
        }

        let mut positional = call.positional.into_iter();
        let mut keywords = call.keywords;
        let by_place = parameters.posonlyargs.len() + parameters.args.len();

        for (index, parameter) in parameters.iter_non_variadic_params().enumerate() {
            let name = parameter.name().as_str();
            let given = if let Some(at) = keywords.iter().position(|(key, _)| **key == *name) {
                Some(keywords.remove(at).1)
            } else if index < by_place {
                positional.next()
            } else {
                None
            };
            self.bind(
                name,
                given
                    .or_else(|| defaults.get(name).cloned())
                    .unwrap_or_default(),
            )?;
        }

        if let Some(rest) = &parameters.vararg {
            let list = self.new_list(positional.collect())?;
            self.bind(&rest.name, list)?;
        }
        if let Some(rest) = &parameters.kwarg {
            let entries = keywords
                .into_iter()
                .map(|(key, value)| (Value::Str(key), value));
            let dict = self.new_dict(entries.collect())?;
            self.bind(&rest.name, dict)?;
        }
        Ok(())
    }
}
