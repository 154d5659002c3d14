//! Small questions about swc's syntax tree that several passes ask.

use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::{
    ArrowExpr, ArrowFunctionBody, Callee, Expr, ExprOrSpread, Function, Ident, Lit, MemberExpr,
    MemberProp, ObjectPatProp, OptChainBase, Pat, PropName, Stmt, Str, TsType, TsTypeParamDecl,
};
use swc_ecma_utils::number::ToJsString;

/// A function in either spelling.
#[derive(Clone, Copy)]
pub enum Callable<'a> {
    Function(&'a Function),
    Arrow(&'a ArrowExpr),
}

impl<'a> Callable<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        match unwrapped(expr) {
            Expr::Fn(function) => Some(Self::Function(&function.function)),
            Expr::Arrow(arrow) => Some(Self::Arrow(arrow)),
            _ => None,
        }
    }

    pub fn parameters(self) -> Vec<&'a Pat> {
        match self {
            Self::Function(function) => function
                .params
                .iter()
                .map(|parameter| &parameter.pat)
                .collect(),
            Self::Arrow(arrow) => arrow.params.iter().collect(),
        }
    }

    pub fn type_parameters(self) -> Option<&'a TsTypeParamDecl> {
        match self {
            Self::Function(function) => function.type_params.as_deref(),
            Self::Arrow(arrow) => arrow.type_params.as_deref(),
        }
    }

    pub fn return_type(self) -> Option<&'a TsType> {
        let annotation = match self {
            Self::Function(function) => &function.return_type,
            Self::Arrow(arrow) => &arrow.return_type,
        };
        annotation.as_ref().map(|annotation| &*annotation.type_ann)
    }

    pub fn is_async(self) -> bool {
        matches!(
            self,
            Self::Function(Function { is_async: true, .. })
                | Self::Arrow(ArrowExpr { is_async: true, .. })
        )
    }

    pub fn span(self) -> swc_common::Span {
        match self {
            Self::Function(function) => function.span(),
            Self::Arrow(arrow) => arrow.span(),
        }
    }

    pub fn statements(self) -> &'a [Stmt] {
        match self {
            Self::Function(function) => function.body.as_ref().map_or(&[], |body| &body.stmts),
            Self::Arrow(arrow) => match &*arrow.body {
                ArrowFunctionBody::FunctionBody(body) => &body.stmts,
                ArrowFunctionBody::Expr(_) => &[],
            },
        }
    }

    /// Every expression that it returns itself.
    pub fn results(self) -> Vec<&'a Expr> {
        if let Self::Arrow(arrow) = self
            && let ArrowFunctionBody::Expr(expr) = &*arrow.body
        {
            return vec![expr];
        }
        flattened(self.statements())
            .into_iter()
            .filter_map(|statement| statement.as_return_stmt()?.arg.as_deref())
            .collect()
    }
}

/// The statements at any depth of a body, but not those of functions inside it.
pub fn flattened(body: &[Stmt]) -> Vec<&Stmt> {
    let mut all: Vec<&Stmt> = body.iter().collect();
    let mut next = 0;
    while let Some(&statement) = all.get(next) {
        next += 1;
        match statement {
            Stmt::Block(block) => all.extend(&block.stmts),
            Stmt::If(branch) => all.extend(
                [Some(&*branch.cons), branch.alt.as_deref()]
                    .into_iter()
                    .flatten(),
            ),
            Stmt::Switch(switch) => all.extend(switch.cases.iter().flat_map(|case| &case.cons)),
            Stmt::Try(attempt) => {
                let blocks = [
                    Some(&attempt.block),
                    attempt.handler.as_ref().map(|handler| &handler.body),
                    attempt.finalizer.as_ref(),
                ];
                all.extend(blocks.into_iter().flatten().flat_map(|block| &block.stmts));
            }
            Stmt::Labeled(labeled) => all.push(&labeled.body),
            Stmt::While(repeat) => all.push(&repeat.body),
            Stmt::DoWhile(repeat) => all.push(&repeat.body),
            Stmt::For(repeat) => all.push(&repeat.body),
            Stmt::ForIn(repeat) => all.push(&repeat.body),
            Stmt::ForOf(repeat) => all.push(&repeat.body),
            _ => {}
        }
    }
    all
}

/// An expression without the parentheses and type assertions around it.
pub fn unwrapped(mut expr: &Expr) -> &Expr {
    loop {
        expr = match expr {
            Expr::Paren(inner) => &inner.expr,
            Expr::TsAs(inner) => &inner.expr,
            Expr::TsSatisfies(inner) => &inner.expr,
            Expr::TsConstAssertion(inner) => &inner.expr,
            Expr::TsTypeAssertion(inner) => &inner.expr,
            Expr::TsNonNull(inner) => &inner.expr,
            Expr::TsInstantiation(inner) => &inner.expr,
            _ => return expr,
        };
    }
}

/// `a.b` or `a?.b`.
pub fn as_member(expr: &Expr) -> Option<&MemberExpr> {
    match unwrapped(expr) {
        Expr::Member(member) => Some(member),
        Expr::OptChain(chain) => chain.base.as_member(),
        _ => None,
    }
}

/// The callee and arguments of `a(b)` or `a?.(b)`.
pub fn as_call(expr: &Expr) -> Option<(&Expr, &[ExprOrSpread])> {
    match unwrapped(expr) {
        Expr::Call(call) if let Callee::Expr(callee) = &call.callee => Some((callee, &call.args)),
        Expr::OptChain(chain) if let OptChainBase::Call(call) = &*chain.base => {
            Some((&call.callee, &call.args))
        }
        _ => None,
    }
}

/// The object and the name of `object.name`, where the object is a plain identifier.
pub fn as_named_member(expr: &Expr) -> Option<(&Ident, Atom)> {
    let member = as_member(expr)?;
    unwrapped(&member.obj)
        .as_ident()
        .zip(member_name(&member.prop))
}

pub fn string_of(literal: &Str) -> Atom {
    literal.value.to_atom_lossy().into_owned()
}

/// The text of a string or number literal, or of a template without holes.
pub fn literal_text(expr: &Expr) -> Option<Atom> {
    match unwrapped(expr) {
        Expr::Lit(Lit::Str(literal)) => Some(string_of(literal)),
        Expr::Lit(Lit::Num(number)) => Some(number.value.to_js_string().into()),
        Expr::Tpl(template) if template.exprs.is_empty() => Some(
            template
                .quasis
                .first()?
                .cooked
                .as_ref()?
                .to_atom_lossy()
                .into_owned(),
        ),
        _ => None,
    }
}

pub fn member_name(property: &MemberProp) -> Option<Atom> {
    match property {
        MemberProp::Ident(name) => Some(name.sym.clone()),
        MemberProp::Computed(computed) => literal_text(&computed.expr),
        MemberProp::PrivateName(_) => None,
    }
}

pub fn key_name(key: &PropName) -> Option<Atom> {
    match key {
        PropName::Ident(name) => Some(name.sym.clone()),
        PropName::Str(literal) => Some(string_of(literal)),
        PropName::Num(number) => Some(number.value.to_js_string().into()),
        PropName::Computed(computed) => literal_text(&computed.expr),
        PropName::BigInt(_) => None,
    }
}

/// A pattern without its default value.
pub fn without_default(pattern: &Pat) -> &Pat {
    pattern
        .as_assign()
        .map_or(pattern, |assignment| &assignment.left)
}

pub fn annotation(pattern: &Pat) -> Option<&TsType> {
    let annotation = match without_default(pattern) {
        Pat::Ident(name) => &name.type_ann,
        Pat::Object(object) => &object.type_ann,
        Pat::Array(array) => &array.type_ann,
        Pat::Rest(rest) => &rest.type_ann,
        _ => return None,
    };
    annotation.as_ref().map(|annotation| &*annotation.type_ann)
}

/// One name that a pattern binds.
pub struct Binding<'a> {
    pub name: &'a Ident,
    /// The keys that lead to its value. `None` is a key that is not known, or the rest.
    pub steps: Vec<Option<Atom>>,
    pub default: Option<&'a Expr>,
    /// Whether it gathers what is left into a new object or array.
    pub is_rest: bool,
}

pub fn bindings(pattern: &Pat) -> Vec<Binding<'_>> {
    fn under(step: Option<Atom>, pattern: &Pat) -> Vec<Binding<'_>> {
        let mut inner = bindings(pattern);
        inner
            .iter_mut()
            .for_each(|binding| binding.steps.insert(0, step.clone()));
        inner
    }
    fn rest(pattern: &Pat) -> Vec<Binding<'_>> {
        under(None, pattern)
            .into_iter()
            .map(|binding| Binding {
                is_rest: true,
                ..binding
            })
            .collect()
    }
    match pattern {
        Pat::Ident(name) => vec![Binding {
            name: &name.id,
            steps: Vec::new(),
            default: None,
            is_rest: false,
        }],
        Pat::Assign(assignment) => {
            let mut inner = bindings(&assignment.left);
            inner
                .iter_mut()
                .filter(|binding| binding.steps.is_empty())
                .for_each(|binding| binding.default = Some(&assignment.right));
            inner
        }
        Pat::Rest(remainder) => rest(&remainder.arg),
        Pat::Array(array) => array
            .elems
            .iter()
            .enumerate()
            .filter_map(|(index, element)| {
                Some(under(Some(index.to_string().into()), element.as_ref()?))
            })
            .flatten()
            .collect(),
        Pat::Object(object) => (object.props.iter())
            .flat_map(|property| match property {
                ObjectPatProp::KeyValue(pair) => under(key_name(&pair.key), &pair.value),
                ObjectPatProp::Assign(short) => vec![Binding {
                    name: &short.key.id,
                    steps: vec![Some(short.key.sym.clone())],
                    default: short.value.as_deref(),
                    is_rest: false,
                }],
                ObjectPatProp::Rest(remainder) => rest(&remainder.arg),
            })
            .collect(),
        Pat::Invalid(_) | Pat::Expr(_) => Vec::new(),
    }
}

pub fn bound_names(pattern: &Pat) -> impl Iterator<Item = &Ident> {
    bindings(pattern).into_iter().map(|binding| binding.name)
}
