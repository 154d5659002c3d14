//! What `run` returns, where that is written out.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Expr, ExprOrSpread, Id, Ident, ObjectLit, Prop, Stmt, VarDeclKind};

use crate::base::text;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::site::Site;
use crate::parse::script::syntax::{
    Callable, as_call, as_member, as_named_member, flattened, key_name, literal_text, unwrapped,
};
use crate::semantic::functions::{Function, resolve_function};
use crate::semantic::program::expression_steps;
use crate::semantic::scope::ScopeId;
use crate::skill::Skill;

/// Each type of part with the fields that it needs: MCP's, and `json` from the WebSkill runtime.
const PARTS: [(&str, &[&str]); 6] = [
    ("text", &["text"]),
    ("image", &["data", "mimeType"]),
    ("audio", &["data", "mimeType"]),
    ("resource_link", &["uri", "name"]),
    ("resource", &["resource"]),
    ("json", &["data"]),
];

const SHAPE: &str = "Return `[{ type: 'text', text }]`, or `{ content: [ … ] }` with such parts.";

pub fn results(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let mut checker = Checker {
        skill,
        out,
        followed: FxHashSet::default(),
        locals: FxHashMap::default(),
    };
    for run in skill.tools.iter().filter_map(|tool| tool.run) {
        checker
            .returned_by(run)
            .into_iter()
            .for_each(|(expr, scope)| checker.result(expr, scope));
    }
}

struct Checker<'s, 'a> {
    skill: &'s Skill<'a>,
    out: &'s mut Vec<Finding>,
    followed: FxHashSet<(ScopeId, swc_common::Span)>,
    /// The constants of the functions that were followed.
    locals: FxHashMap<(ScopeId, Id), Local<'a>>,
}

struct Local<'a> {
    value: &'a Expr,
    /// The arguments of each statement that pushes to it.
    pushes: Vec<&'a [ExprOrSpread]>,
}

/// What an object literal has under a key.
#[derive(Clone, Copy)]
enum Field<'a> {
    Absent,
    Unknown,
    Value(&'a Expr),
}

impl<'a> Checker<'_, 'a> {
    fn returned_by(&mut self, function: Function<'a>) -> Vec<(&'a Expr, ScopeId)> {
        let is_new = self.followed.len() < 1000
            && self
                .followed
                .insert((function.scope, function.callable.span()));
        if !is_new {
            return Vec::new();
        }
        self.note_locals(&flattened(function.callable.statements()), function.scope);
        function
            .callable
            .results()
            .into_iter()
            .flat_map(|result| self.values(result, function.scope))
            .collect()
    }

    fn note_locals(&mut self, statements: &[&'a Stmt], scope: ScopeId) {
        let constants = statements
            .iter()
            .filter_map(|statement| statement.as_decl()?.as_var());
        for variable in constants
            .filter(|list| list.kind == VarDeclKind::Const)
            .flat_map(|list| &list.decls)
        {
            if let Some((name, value)) = variable.name.as_ident().zip(variable.init.as_deref()) {
                self.locals.insert(
                    (scope, name.to_id()),
                    Local {
                        value: unwrapped(value),
                        pushes: Vec::new(),
                    },
                );
            }
        }
        for (callee, arguments) in statements
            .iter()
            .filter_map(|statement| as_call(&statement.as_expr()?.expr))
        {
            if let Some((list, _)) = as_named_member(callee).filter(|(_, method)| method == "push")
                && let Some(local) = self.locals.get_mut(&(scope, list.to_id()))
            {
                local.pushes.push(arguments);
            }
        }
    }

    /// The constant that `name` reads, if nothing else does but to push to it, so that it cannot have changed.
    fn untouched(&self, name: &Ident, scope: ScopeId) -> Option<&Local<'a>> {
        let local = self.locals.get(&(scope, name.to_id()))?;
        let reads = &self.skill.program.script(scope).usage().reads;
        let uses = reads
            .iter()
            .filter(|read| read.access.root.to_id() == name.to_id())
            .count();
        (uses == local.pushes.len() + 1).then_some(local)
    }

    /// What the elements of a list may be, where it is written out, mapped or pushed to.
    fn elements(&mut self, list: &'a Expr, scope: ScopeId) -> Option<Vec<(&'a Expr, ScopeId)>> {
        let (list, pushes) = match list.as_ident().and_then(|name| self.untouched(name, scope)) {
            Some(local) => (local.value, local.pushes.clone()),
            None => (list, Vec::new()),
        };
        if let Some((callee, [callback])) = as_call(list)
            && as_member(callee)?.prop.is_ident_with("map")
        {
            let function = Function {
                callable: Callable::of(&callback.expr)?,
                scope,
                start: 0,
            };
            return Some(self.returned_by(function));
        }
        let elements = list
            .as_array()?
            .elems
            .iter()
            .flatten()
            .chain(pushes.into_iter().flatten());
        Some(
            elements
                .filter(|element| element.spread.is_none())
                .flat_map(|element| self.values(&element.expr, scope))
                .collect(),
        )
    }

    /// The expressions that `expr` may come to, through conditions, `await` and calls of the skill's own functions.
    fn values(&mut self, expr: &'a Expr, scope: ScopeId) -> Vec<(&'a Expr, ScopeId)> {
        let is_own = |callee: &Expr| {
            crate::semantic::usage::Access::of(callee).is_some_and(|access| {
                self.skill
                    .program
                    .script(scope)
                    .is_top_level(access.root.ctxt)
            })
        };
        match unwrapped(expr) {
            Expr::Cond(choice) => [
                self.values(&choice.cons, scope),
                self.values(&choice.alt, scope),
            ]
            .concat(),
            Expr::Await(awaited) => self.values(&awaited.arg, scope),
            Expr::Ident(name)
                if let Some(local) = self.untouched(name, scope)
                    && local.value.is_object() =>
            {
                vec![(local.value, scope)]
            }
            other
                if let Some((callee, [argument])) = as_call(other)
                    && as_named_member(callee).is_some_and(|(owner, method)| {
                        owner.sym == "Promise" && method == "resolve"
                    }) =>
            {
                self.values(&argument.expr, scope)
            }
            other
                if let Some((callee, _)) = as_call(other)
                    && is_own(callee) =>
            {
                let function = expression_steps(callee).and_then(|steps| {
                    resolve_function(&self.skill.program, scope, &steps).function()
                });
                function.map_or_else(
                    || vec![(other, scope)],
                    |function| self.returned_by(function),
                )
            }
            other => vec![(other, scope)],
        }
    }

    fn report(&mut self, expr: &Expr, scope: ScopeId, message: String, severity: Severity) {
        self.out.push(
            Site::of(self.skill.program.script(scope), expr)
                .finding(Rule::InvalidResult, message)
                .help(SHAPE)
                .severity(severity),
        );
    }

    fn result(&mut self, expr: &'a Expr, scope: ScopeId) {
        let is_content = match expr {
            _ if let Some(parts) = self.elements(expr, scope) => self.parts(parts, false),
            Expr::Object(result) => match field(result, "content") {
                Field::Absent => false,
                Field::Value(list) if let Some(parts) = self.elements(list, scope) => {
                    self.parts(parts, true)
                }
                Field::Value(content) => !is_plain_value(content) && !content.is_object(),
                Field::Unknown => true,
            },
            _ => !is_plain_value(expr),
        };
        if !is_content {
            self.report(expr, scope, "`run` returns a value that is no MCP content. The reference runtime wraps it; another host may refuse it.".to_owned(), Severity::Warning);
        }
    }

    /// Checks each part. A bare array in which nothing looks like a part is just data.
    fn parts(&mut self, mut parts: Vec<(&'a Expr, ScopeId)>, is_content: bool) -> bool {
        parts.retain(|(part, _)| part.is_object() || is_plain_value(part));
        let looks_like_part = |part: &Expr| {
            part.as_object().is_some_and(|part| {
                ["type", "text"]
                    .iter()
                    .any(|key| !matches!(field(part, key), Field::Absent))
            })
        };
        if !is_content && !parts.is_empty() && !parts.iter().any(|(part, _)| looks_like_part(part))
        {
            return false;
        }
        for (part, scope) in parts {
            if let Some(problem) = part
                .as_object()
                .map_or_else(|| Some("is no object".to_owned()), part_fault)
            {
                self.report(
                    part,
                    scope,
                    format!("This part of the result {problem}."),
                    Severity::Error,
                );
            }
        }
        true
    }
}

fn part_fault(part: &ObjectLit) -> Option<String> {
    let kind = match field(part, "type") {
        Field::Absent => return Some("has no `type`".to_owned()),
        Field::Unknown => return None,
        Field::Value(kind) => literal_text(kind)?,
    };
    let Some((_, needed)) = PARTS.iter().find(|(known, _)| kind == *known) else {
        return Some(format!(
            "has the type {}, which is none of {}",
            quoted(&kind),
            text::listed(PARTS.map(|(known, _)| known), "and")
        ));
    };
    let lacks = |object: &ObjectLit, key: &str| matches!(field(object, key), Field::Absent);
    needed
        .iter()
        .find_map(|&key| match (field(part, key), key) {
            (Field::Absent, _) => Some(format!("has the type `{kind}` but no `{key}`")),
            (Field::Value(Expr::Object(resource)), "resource") => (lacks(resource, "uri")
                || lacks(resource, "text") && lacks(resource, "blob"))
            .then(|| "needs `uri`, and `text` or `blob`, in its `resource`".to_owned()),
            (Field::Value(value), _)
                if kind != "json"
                    && (value.is_object()
                        || value.is_array()
                        || value.as_lit().is_some_and(|literal| !literal.is_str())) =>
            {
                Some(format!("needs a string for its `{key}`"))
            }
            _ => None,
        })
}

fn field<'a>(object: &'a ObjectLit, key: &str) -> Field<'a> {
    let found = object.props.iter().rev().find_map(|property| {
        match property.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(name)) => (name.sym == key).then_some(Field::Unknown),
            Some(Prop::KeyValue(pair)) => key_name(&pair.key)
                .map_or(Some(Field::Unknown), |name| {
                    (name == key).then(|| Field::Value(unwrapped(&pair.value)))
                }),
            _ => Some(Field::Unknown),
        }
    });
    found.unwrap_or(Field::Absent)
}

fn is_plain_value(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(literal) if !literal.is_null()) || expr.is_tpl()
}
