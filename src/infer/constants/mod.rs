//! Evaluates constant expressions without running anything.

pub mod copies;
pub mod mutation;
pub mod value;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{
    ArrayLit, BinExpr, BinaryOp, Expr, ExprOrSpread, Ident, Lit, MemberExpr, MemberProp, ObjectLit,
    Prop, PropName, PropOrSpread, Regex, TsEnumDecl, UnaryOp, VarDeclKind,
};
use swc_ecma_utils::number::JsNumber;

use self::value::{Constant, Properties, Value, arithmetic};
use super::site::{Budget, Exact, Site, past_limit};
use super::types::declarations::enum_members;
use crate::base::limits;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::parse::script::syntax::{
    as_call, as_member, as_named_member, bindings, key_name, string_of, unwrapped,
};
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Declared, Meaning, ScopeId, enum_member_name};

pub struct Constants<'a> {
    pub program: Rc<Program<'a>>,
    budget: Budget,
    /// The value of each declaration used so far. `None` while it is being worked out.
    pub declarations: FxHashMap<(ScopeId, usize), Option<Constant<'a>>>,
    /// The keys that were read of each array and object. `None` is all of them.
    pub reads: FxHashSet<(usize, Option<Rc<str>>)>,
    /// Keeps what was read alive, so that no identity is used twice.
    read_values: Vec<Value<'a>>,
    /// The members so far of each enum, by its address.
    enums: FxHashMap<usize, Properties<'a>>,
    /// The enum whose members may be named without a prefix.
    open_enum: Option<usize>,
    /// Whether a declaration's value is being worked out, and not a type's key or a function's default.
    is_loading: bool,
}

impl<'a> Constants<'a> {
    pub fn new(program: Rc<Program<'a>>) -> Self {
        Self {
            program,
            budget: Budget::default(),
            declarations: FxHashMap::default(),
            reads: FxHashSet::default(),
            read_values: Vec::new(),
            enums: FxHashMap::default(),
            open_enum: None,
            is_loading: false,
        }
    }

    pub fn evaluate(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Constant<'a>> {
        let site = Site::of(self.program.script(scope), expr);
        self.budget.descend(site)?;
        let value = self.value(unwrapped(expr), scope, site);
        self.budget.ascend();
        value?.known()
    }

    /// The value of a declared name.
    pub fn declared(&mut self, symbol: &[Declared<'a>]) -> Exact<Constant<'a>> {
        let declared = symbol[0];
        let site = Site {
            script: self.program.script(declared.scope),
            span: declared.name_span,
        };
        if let Declaration::EnumMember(declaration, index) = declared.what {
            return self.enum_member(declared.scope, declaration, index);
        }
        match self.declarations.get(&declared.identity()) {
            Some(Some(known)) => return known.clone().known(),
            Some(None) => return Err(dynamic(site, "is defined in terms of itself")),
            None => self.declarations.insert(declared.identity(), None),
        };
        let outer = (
            self.open_enum.take(),
            std::mem::replace(&mut self.is_loading, true),
        );
        let result = self.declaration(symbol, site);
        (self.open_enum, self.is_loading) = outer;
        self.declarations.insert(
            declared.identity(),
            Some(
                result
                    .clone()
                    .unwrap_or_else(|problem| unknown(problem, site)),
            ),
        );
        result
    }

    pub fn enum_member(
        &mut self,
        scope: ScopeId,
        declaration: &'a TsEnumDecl,
        index: usize,
    ) -> Exact<Constant<'a>> {
        let address = std::ptr::from_ref(declaration).addr();
        let script = self.program.script(scope);
        while let done = self.enums.entry(address).or_default().len()
            && done <= index
        {
            let member = &declaration.members[done];
            let site = Site::of(script, member);
            let outer = self.open_enum.replace(address);
            let value = match (
                &member.init,
                self.enums[&address]
                    .last()
                    .map(|(_, (_, previous))| &previous.value),
            ) {
                (Some(init), _) => self.part(init, scope),
                (None, None) => Ok(Constant {
                    value: Value::Number(0.0),
                    site,
                }),
                (None, Some(Value::Number(previous))) => Ok(Constant {
                    value: Value::Number(previous + 1.0),
                    site,
                }),
                (None, Some(_)) => Ok(unknown(
                    dynamic(site, "follows a member that is no number"),
                    site,
                )),
            };
            self.open_enum = outer;
            if self
                .enums
                .entry(address)
                .or_default()
                .insert(enum_member_name(member).into(), (site, value?))
                .is_some()
            {
                return Err(dynamic(site, "is declared twice"));
            }
        }
        self.enums[&address][index].1.clone().known()
    }

    fn declaration(&mut self, symbol: &[Declared<'a>], site: Site<'a>) -> Exact<Constant<'a>> {
        let declared = symbol[0];
        let mut properties = Properties::default();
        match declared.what {
            Declaration::Expression(expr) => return self.evaluate(expr, declared.scope),
            Declaration::Variable(variable, _) => {
                let binding = bindings(&variable.name)
                    .into_iter()
                    .find(|binding| binding.name.sym == declared.name && binding.default.is_none());
                let steps = binding
                    .and_then(|binding| binding.steps.into_iter().collect::<Option<Vec<_>>>());
                let (value, steps) =
                    variable.init.as_deref().zip(steps).ok_or_else(|| {
                        dynamic(site, "is not given its value where it is declared")
                    })?;
                let whole = self.evaluate(value, declared.scope)?;
                return steps
                    .iter()
                    .try_fold(whole, |object, key| self.property(&object, key, site));
            }
            Declaration::Enum(_) => {
                for (declared, declaration, index) in enum_members(symbol) {
                    let member = self.enum_member(declared.scope, declaration, index)?;
                    let name: Rc<str> = enum_member_name(&declaration.members[index]).into();
                    properties.insert(name.clone(), (member.site, member.clone()));
                    // A numeric enum also maps each number back to its name.
                    if let (Value::Number(_), Some(number)) = (&member.value, member.value.text()) {
                        properties.insert(
                            number,
                            (
                                member.site,
                                Constant {
                                    value: Value::String(name),
                                    site: member.site,
                                },
                            ),
                        );
                    }
                }
            }
            Declaration::Module(script) => {
                for name in self.program.exported_values(script) {
                    let export = self
                        .program
                        .export(script, name, Meaning::Runtime)
                        .unwrap_or_default();
                    properties.insert(
                        name.into(),
                        (
                            site,
                            self.declared(&export)
                                .unwrap_or_else(|problem| unknown(problem, site)),
                        ),
                    );
                }
            }
            _ => return Err(dynamic(site, "is no constant")),
        }
        Ok(Constant {
            value: Value::object(properties),
            site,
        })
    }

    /// A part of an object or array, which may stay unknown.
    fn part(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Constant<'a>> {
        match self.evaluate(expr, scope) {
            Err(problem) if problem.kind != ProblemKind::LimitExceeded => {
                Ok(unknown(problem, Site::of(self.program.script(scope), expr)))
            }
            other => other,
        }
    }

    fn value(&mut self, expr: &'a Expr, scope: ScopeId, site: Site<'a>) -> Exact<Constant<'a>> {
        let value = match expr {
            Expr::Lit(Lit::Str(text)) => Value::String(Rc::from(&*string_of(text))),
            Expr::Lit(Lit::Num(number)) => Value::Number(number.value),
            Expr::Lit(Lit::Bool(value)) => Value::Boolean(value.value),
            Expr::Lit(Lit::Null(_)) => Value::Null,
            Expr::Lit(Lit::Regex(_)) => {
                let problem = site.problem(
                    ProblemKind::DynamicValue,
                    format!("{} is a `RegExp`, which JSON cannot carry.", site.quoted()),
                );
                return Err(Box::new(
                    problem.help("Write the pattern as a string, or take its `.source`."),
                ));
            }
            Expr::Ident(name) => return self.name(name, scope, site),
            Expr::Array(array) => self.array(array, scope, site)?,
            Expr::Object(object) => self.object(object, scope, site)?,
            Expr::Tpl(template) => {
                let mut pieces: Vec<Rc<str>> = Vec::new();
                for (index, text) in template.quasis.iter().enumerate() {
                    pieces.extend(
                        text.cooked
                            .as_ref()
                            .map(|text| Rc::from(&**text.to_atom_lossy())),
                    );
                    pieces.extend(
                        template
                            .exprs
                            .get(index)
                            .map(|hole| self.text(hole, scope))
                            .transpose()?,
                    );
                }
                self.joined(&pieces, "", site)?
            }
            Expr::Unary(unary) => match (unary.op, self.evaluate(&unary.arg, scope)?.value) {
                (UnaryOp::Minus, Value::Number(number)) => Value::Number(-number),
                (UnaryOp::Plus, Value::Number(number)) => Value::Number(number),
                (UnaryOp::Tilde, Value::Number(number)) => {
                    Value::Number((!JsNumber::from(number)).into())
                }
                (UnaryOp::Bang, value) => Value::Boolean(!value.is_truthy()),
                (UnaryOp::Void, _) => Value::Undefined,
                _ => return Err(needs_running(site)),
            },
            Expr::Bin(binary) => return self.binary(binary, scope, site),
            Expr::Cond(choice) => {
                let branch = if self.evaluate(&choice.test, scope)?.value.is_truthy() {
                    &choice.cons
                } else {
                    &choice.alt
                };
                return self.evaluate(branch, scope);
            }
            _ if let Some(member) = as_member(expr) => {
                return self.member(member, expr.is_opt_chain(), scope, site);
            }
            _ if let Some((callee, arguments)) = as_call(expr) => {
                return self.call(callee, arguments, scope, site);
            }
            _ => return Err(needs_running(site)),
        };
        Ok(Constant { value, site })
    }

    fn text(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Rc<str>> {
        let constant = self.evaluate(expr, scope)?;
        constant.value.text().ok_or_else(|| {
            dynamic(
                Site::of(self.program.script(scope), expr),
                "is an object or array where text is needed",
            )
        })
    }

    fn joined(&mut self, pieces: &[Rc<str>], separator: &str, site: Site<'a>) -> Exact<Value<'a>> {
        let length: usize = pieces
            .iter()
            .map(|piece| piece.len() + separator.len())
            .sum();
        if length > limits::STRING_BYTES {
            return Err(past_limit(
                site,
                &format!("is longer than {} bytes", limits::STRING_BYTES),
            ));
        }
        self.budget.spend(length / 64, site)?;
        Ok(Value::String(pieces.join(separator).into()))
    }

    fn name(&mut self, name: &Ident, scope: ScopeId, site: Site<'a>) -> Exact<Constant<'a>> {
        if let Some((_, member)) = self
            .open_enum
            .and_then(|address| self.enums[&address].get(&*name.sym))
        {
            return Ok(member.clone());
        }
        let symbol = self.symbol(name, scope, site)?;
        match &*name.sym {
            _ if !symbol.is_empty() => {
                let is_later = symbol[0].scope == scope
                    && matches!(symbol[0].what, Declaration::Variable(..))
                    && symbol[0].name_span.start > site.span.start;
                if is_later && self.is_loading {
                    return Err(dynamic(
                        site,
                        "is used before it is declared, which throws when the script loads",
                    ));
                }
                self.declared(&symbol)
            }
            "undefined" => Ok(Constant {
                value: Value::Undefined,
                site,
            }),
            "Infinity" => Ok(Constant {
                value: Value::Number(f64::INFINITY),
                site,
            }),
            _ => Err(dynamic(site, "is no constant of the skill")),
        }
    }

    fn symbol(&self, name: &Ident, scope: ScopeId, site: Site<'a>) -> Exact<Vec<Declared<'a>>> {
        let is_local = self.program.scope(scope).owner.is_none()
            && !site.script.is_top_level(name.ctxt)
            && !site.script.is_global(name);
        if is_local && !site.script.is_from_jsdoc(name) {
            return Err(needs_running(site));
        }
        self.program
            .lookup(scope, &name.sym, Meaning::Runtime)
            .map_err(|unresolved| dynamic(site, &unresolved.to_string()))
    }

    fn member(
        &mut self,
        member: &'a MemberExpr,
        is_optional: bool,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let key: Rc<str> = match &member.prop {
            MemberProp::Ident(name) => Rc::from(&*name.sym),
            MemberProp::Computed(key) => self.text(&key.expr, scope)?,
            MemberProp::PrivateName(_) => return Err(needs_running(site)),
        };
        if let Some(owner) = unwrapped(&member.obj).as_ident() {
            const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
            let built_in = match (&*owner.sym, &*key) {
                ("Number", "MAX_SAFE_INTEGER") => Some(MAX_SAFE_INTEGER),
                ("Number", "MIN_SAFE_INTEGER") => Some(-MAX_SAFE_INTEGER),
                ("Number", "MAX_VALUE") => Some(f64::MAX),
                ("Math", "PI") => Some(std::f64::consts::PI),
                _ => None,
            };
            if let Some(number) = built_in.filter(|_| site.script.is_global(owner)) {
                return Ok(Constant {
                    value: Value::Number(number),
                    site,
                });
            }
        }
        if &*key == "source"
            && let Some(regex) = self.regex(&member.obj, scope, site)
        {
            return Ok(Constant {
                value: Value::String(Rc::from(&*regex.exp)),
                site,
            });
        }
        // A namespace, an enum or a module gives one member without the others being worked out.
        let steps = crate::semantic::program::expression_steps(&member.obj).filter(|_| {
            crate::semantic::usage::Access::of(&member.obj)
                .is_some_and(|access| self.symbol(&access.root, scope, site).is_ok())
        });
        let symbol = steps.and_then(|steps| {
            self.program
                .path(scope, &[&steps[..], &[&key]].concat(), Meaning::Runtime)
                .ok()
        });
        if let Some(symbol) = symbol.filter(|symbol| !symbol.is_empty()) {
            return self.declared(&symbol);
        }
        match self.evaluate(&member.obj, scope)? {
            object if is_optional && object.value.is_nullish() => Ok(Constant {
                value: Value::Undefined,
                site,
            }),
            object => self.property(&object, &key, site),
        }
    }

    /// A regular expression literal, or a `const` that holds one.
    fn regex(&self, expr: &'a Expr, scope: ScopeId, site: Site<'a>) -> Option<&'a Regex> {
        let value = match unwrapped(expr) {
            Expr::Ident(name) => match self.symbol(name, scope, site).ok()?.first()?.what {
                Declaration::Variable(variable, VarDeclKind::Const) if variable.name.is_ident() => {
                    variable.init.as_deref()?
                }
                _ => return None,
            },
            other => other,
        };
        unwrapped(value).as_lit()?.as_regex()
    }

    fn property(
        &mut self,
        object: &Constant<'a>,
        key: &str,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let length = |length: usize| {
            Ok(Constant {
                value: Value::Number(length as f64),
                site,
            })
        };
        self.note_read(
            &object.value,
            Some(key).filter(|_| matches!(object.value, Value::Object(_))),
        );
        match (&object.value, object.entry(key)) {
            (_, Some((_, found))) => found.clone().known(),
            (Value::Array(items), _) if key == "length" => length(items.len()),
            (Value::String(text), _) if key == "length" => length(text.encode_utf16().count()),
            (Value::Object(_), _)
                if !matches!(
                    key,
                    "constructor" | "toString" | "valueOf" | "hasOwnProperty" | "__proto__"
                ) =>
            {
                Ok(Constant {
                    value: Value::Undefined,
                    site,
                })
            }
            _ => Err(needs_running(site)),
        }
    }

    fn note_read(&mut self, value: &Value<'a>, key: Option<&str>) {
        if value
            .identity()
            .is_some_and(|identity| self.reads.insert((identity, key.map(Rc::from))))
        {
            self.read_values.push(value.clone());
        }
    }

    fn call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [ExprOrSpread],
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let of_object = as_named_member(callee)
            .filter(|(owner, _)| owner.sym == "Object" && site.script.is_global(owner))
            .map(|(_, method)| method);
        let joins = as_member(callee).filter(|member| member.prop.is_ident_with("join"));
        let value = match (of_object.as_deref(), joins, arguments) {
            (Some("freeze"), _, [ExprOrSpread { spread: None, expr }]) => {
                return self.evaluate(expr, scope);
            }
            (Some(method @ ("keys" | "values")), _, [ExprOrSpread { spread: None, expr }]) => {
                let whole = self.evaluate(expr, scope)?.value;
                self.note_read(&whole, None);
                let Value::Object(properties) = whole else {
                    return Err(needs_running(site));
                };
                self.budget.spend(properties.len(), site)?;
                let pick = |(key, (site, value)): (&Rc<str>, &(Site<'a>, Constant<'a>))| {
                    if method == "keys" {
                        Constant {
                            value: Value::String(key.clone()),
                            site: *site,
                        }
                    } else {
                        value.clone()
                    }
                };
                Value::Array(Rc::new(properties.iter().map(pick).collect()))
            }
            (None, Some(member), [] | [ExprOrSpread { spread: None, .. }]) => {
                let list = self.evaluate(&member.obj, scope)?.value;
                self.note_read(&list, None);
                let Value::Array(items) = list else {
                    return Err(needs_running(site));
                };
                let separator = arguments.first().map_or(Ok(",".into()), |separator| {
                    self.text(&separator.expr, scope)
                })?;
                let pieces: Option<Vec<Rc<str>>> = items
                    .iter()
                    .map(|item| {
                        if item.value.is_nullish() {
                            Some("".into())
                        } else {
                            item.value.text()
                        }
                    })
                    .collect();
                self.joined(
                    &pieces.ok_or_else(|| needs_running(site))?,
                    &separator,
                    site,
                )?
            }
            (None, None, [])
                if let Some(member) =
                    as_member(callee).filter(|member| member.prop.is_ident_with("trim")) =>
            {
                let Value::String(text) = self.evaluate(&member.obj, scope)?.value else {
                    return Err(needs_running(site));
                };
                // JavaScript counts a byte order mark as white space, and U+0085 not.
                let is_space =
                    |next: char| next == '\u{feff}' || next.is_whitespace() && next != '\u{85}';
                Value::String(text.trim_matches(is_space).into())
            }
            _ => return Err(needs_running(site)),
        };
        Ok(Constant { value, site })
    }

    fn binary(
        &mut self,
        binary: &'a BinExpr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let left = self.evaluate(&binary.left, scope)?;
        let keeps_left = match binary.op {
            BinaryOp::LogicalAnd => Some(!left.value.is_truthy()),
            BinaryOp::LogicalOr => Some(left.value.is_truthy()),
            BinaryOp::NullishCoalescing => Some(!left.value.is_nullish()),
            _ => None,
        };
        if let Some(keeps_left) = keeps_left {
            return if keeps_left {
                Ok(left)
            } else {
                self.evaluate(&binary.right, scope)
            };
        }
        let right = self.evaluate(&binary.right, scope)?;
        let texts = left.value.text().zip(right.value.text());
        let value = match (binary.op, &left.value, &right.value, texts) {
            (operator, Value::Number(left), Value::Number(right), _) => {
                arithmetic(operator, *left, *right).ok_or_else(|| needs_running(site))?
            }
            (BinaryOp::Add, Value::String(_), _, Some((left, right)))
            | (BinaryOp::Add, _, Value::String(_), Some((left, right))) => {
                self.joined(&[left, right], "", site)?
            }
            (BinaryOp::EqEqEq | BinaryOp::NotEqEq, first, second, Some((left, right))) => {
                Value::Boolean(
                    (first.kind_name() == second.kind_name() && left == right)
                        == (binary.op == BinaryOp::EqEqEq),
                )
            }
            _ => return Err(needs_running(site)),
        };
        Ok(Constant { value, site })
    }

    fn array(&mut self, array: &'a ArrayLit, scope: ScopeId, site: Site<'a>) -> Exact<Value<'a>> {
        let mut items = Vec::new();
        for element in &array.elems {
            match element {
                None => items.push(Constant {
                    value: Value::Undefined,
                    site,
                }),
                Some(ExprOrSpread { spread: None, expr }) => items.push(self.part(expr, scope)?),
                Some(ExprOrSpread { expr, .. }) => {
                    let spread = self.evaluate(expr, scope)?.value;
                    self.note_read(&spread, None);
                    let Value::Array(spread) = spread else {
                        return Err(dynamic(
                            Site::of(site.script, expr),
                            "is spread but is no array",
                        ));
                    };
                    self.budget.spend(spread.len(), site)?;
                    items.extend_from_slice(&spread);
                }
            }
        }
        Ok(Value::Array(Rc::new(items)))
    }

    fn object(
        &mut self,
        object: &'a ObjectLit,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Value<'a>> {
        let mut properties = Properties::default();
        for property in &object.props {
            let here = Site::of(site.script, property);
            let (key, value) = match property {
                PropOrSpread::Spread(spread) => {
                    let spread = self.evaluate(&spread.expr, scope)?.value;
                    self.note_read(&spread, None);
                    match spread {
                        Value::Object(more) => self
                            .budget
                            .spend(more.len(), site)
                            .map(|()| properties.extend(Properties::clone(&more)))?,
                        Value::Array(_) | Value::String(_) => return Err(needs_running(here)),
                        _ => {}
                    }
                    continue;
                }
                PropOrSpread::Prop(property) => match &**property {
                    Prop::Shorthand(name) => {
                        properties.insert(
                            Rc::from(&*name.sym),
                            (
                                here,
                                self.name(name, scope, here)
                                    .unwrap_or_else(|problem| unknown(problem, here)),
                            ),
                        );
                        continue;
                    }
                    Prop::KeyValue(pair) => (&pair.key, self.part(&pair.value, scope)?),
                    Prop::Getter(swc_ecma_ast::GetterProp { key, .. })
                    | Prop::Setter(swc_ecma_ast::SetterProp { key, .. })
                    | Prop::Method(swc_ecma_ast::MethodProp { key, .. }) => {
                        (key, unknown(needs_running(here), here))
                    }
                    Prop::Assign(_) => return Err(needs_running(here)),
                },
            };
            let name = match key {
                PropName::Computed(computed) => self.text(&computed.expr, scope)?,
                _ => Rc::from(
                    &*key_name(key)
                        .filter(|name| name != "__proto__")
                        .ok_or_else(|| needs_running(here))?,
                ),
            };
            properties.insert(name, (Site::of(site.script, key), value));
        }
        Ok(Value::object(properties))
    }
}

fn unknown(problem: Box<Problem>, site: Site<'_>) -> Constant<'_> {
    Constant {
        value: Value::Unknown(problem.into()),
        site,
    }
}

fn dynamic(site: Site<'_>, problem: &str) -> Box<Problem> {
    let help = "Build it from literals, constants, spreads, templates, arithmetic, `join`, and `Object.keys`, `values` and `freeze`.";
    Box::new(
        site.problem(
            ProblemKind::DynamicValue,
            format!("{} {problem}.", site.quoted()),
        )
        .help(help),
    )
}

fn needs_running(site: Site<'_>) -> Box<Problem> {
    dynamic(site, "is only known when the script runs")
}

/// Says which export a failed evaluation was for.
pub fn needed_for(export: &str, mut problem: Box<Problem>) -> Box<Problem> {
    problem.message = format!(
        "{} cannot be read without running the script: {}",
        quoted(export),
        problem.message
    );
    problem
}
