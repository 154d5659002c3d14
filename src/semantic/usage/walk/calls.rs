//! Records calls, and the writes that built-in functions such as `push` and `Object.assign` perform.

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, ExprOrSpread, MemberExpr, Prop, PropOrSpread};

use super::Walker;
use crate::base::text::Span;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{
    Callable, as_call, as_member, as_named_member, key_name, literal_text, member_name, unwrapped,
};
use crate::semantic::usage::{Access, Call, FILE_READERS};

/// The methods that change an array.
const MUTATING_METHODS: [&str; 9] = [
    "push",
    "pop",
    "shift",
    "unshift",
    "splice",
    "sort",
    "reverse",
    "fill",
    "copyWithin",
];

/// The functions of `Object` and `Reflect` that change their first argument.
const MUTATING_FUNCTIONS: [&str; 6] = [
    "assign",
    "defineProperty",
    "defineProperties",
    "setPrototypeOf",
    "set",
    "deleteProperty",
];

impl Walker<'_> {
    pub(super) fn record_call(&mut self, call: &Expr) {
        let Some((callee, arguments)) = as_call(call) else {
            return;
        };
        let span = span_of(call);

        if let Some(function) = self.object_function_name(callee)
            && MUTATING_FUNCTIONS.contains(&function.as_str())
        {
            self.record_mutating_function(&function, arguments, span);
        } else if let Some(method) = as_member(callee) {
            self.record_method_call(method, arguments, span);
        }

        self.record_address(span, callee, arguments);
        self.note_base_of(call, callee);

        if self.script.is_global_named(callee, "require")
            && let Some(specifier) = arguments.first()
        {
            self.record_require(&specifier.expr);
        }
        if let Some(callee) = Access::of(callee) {
            self.record_named_call(callee, arguments);
        }
    }

    /// The `name` of `Object.name` or `Reflect.name`.
    pub(super) fn object_function_name(&self, callee: &Expr) -> Option<Atom> {
        let (object, name) = as_named_member(callee)?;
        let is_built_in =
            self.script.is_global(object) && matches!(&*object.sym, "Object" | "Reflect");
        is_built_in.then_some(name)
    }

    fn record_mutating_function(&mut self, function: &str, arguments: &[ExprOrSpread], span: Span) {
        let Some((target, rest)) = arguments.split_first() else {
            return;
        };
        let Some(target) = Access::of(&target.expr) else {
            return;
        };

        for key in written_keys(function, rest) {
            self.record_write(target.then(&[key]), span);
        }
    }

    fn record_method_call(&mut self, method: &MemberExpr, arguments: &[ExprOrSpread], span: Span) {
        let name = member_name(&method.prop);
        if name.is_none() {
            self.usage.calls_computed_keys = true;
        }

        if name.is_some_and(|name| MUTATING_METHODS.contains(&name.as_str())) {
            if let Some(array) = Access::of(&method.obj) {
                self.record_write(array.then(&[None]), span);
            }
            return;
        }

        // The callback of `list.forEach((item) => …)` and similar methods gets each element.
        if let Some(first) = arguments.first()
            && let Some(callback) = Callable::of(&first.expr)
            && let Some(element) = callback.parameters().first()
        {
            self.record_element_aliases(element, &method.obj);
        }
    }

    fn record_named_call(&mut self, callee: Access, arguments: &[ExprOrSpread]) {
        let file = if self.is_file_reader(&callee) {
            arguments.first().map(|argument| argument.expr.clone())
        } else {
            None
        };

        self.usage.calls.push(Call {
            callee,
            arguments: arguments.iter().map(argument_access).collect(),
            file,
            context: self.context.clone(),
        });
    }

    fn is_file_reader(&self, callee: &Access) -> bool {
        let name = callee.last_name();
        FILE_READERS.iter().any(|&(reader, _)| reader == name)
            && !self.guards.is_own_function(&callee.root)
    }
}

fn argument_access(argument: &ExprOrSpread) -> Option<Access> {
    if argument.spread.is_some() {
        return None;
    }
    Access::of(&argument.expr)
}

/// The keys that one of the `MUTATING_FUNCTIONS` writes, given the arguments after the target. `None` is any key.
fn written_keys(function: &str, arguments: &[ExprOrSpread]) -> Vec<Option<Atom>> {
    match function {
        "defineProperty" | "set" => vec![arguments.first().and_then(|key| literal_text(&key.expr))],
        "assign" | "defineProperties" => keys_of_objects(arguments),
        _ => vec![None],
    }
}

fn keys_of_objects(sources: &[ExprOrSpread]) -> Vec<Option<Atom>> {
    let mut keys = Vec::new();
    for source in sources {
        let Some(object) = unwrapped(&source.expr).as_object() else {
            return vec![None];
        };
        keys.extend(object.props.iter().map(property_key));
    }
    keys
}

fn property_key(property: &PropOrSpread) -> Option<Atom> {
    match &**property.as_prop()? {
        Prop::Shorthand(name) => Some(name.sym.clone()),
        Prop::KeyValue(pair) => key_name(&pair.key),
        Prop::Method(method) => key_name(&method.key),
        _ => None,
    }
}
