//! One view of `function` and of arrow functions.

use swc_ecma_ast::{
    ArrowExpr, ArrowFunctionBody, Expr, Function, Pat, Stmt, TsType, TsTypeParamDecl,
};

use super::{flattened, unwrapped};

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
            Self::Function(function) => function.params.iter().map(|param| &param.pat).collect(),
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
            Self::Function(function) => function.return_type.as_ref()?,
            Self::Arrow(arrow) => arrow.return_type.as_ref()?,
        };
        Some(&annotation.type_ann)
    }

    pub fn is_async(self) -> bool {
        match self {
            Self::Function(function) => function.is_async,
            Self::Arrow(arrow) => arrow.is_async,
        }
    }

    pub fn span(self) -> swc_common::Span {
        match self {
            Self::Function(function) => function.span,
            Self::Arrow(arrow) => arrow.span,
        }
    }

    /// The statements of its body. A signature and `() => value` have none.
    pub fn statements(self) -> &'a [Stmt] {
        match self {
            Self::Function(function) => function.body.as_ref().map_or(&[], |body| &body.stmts),
            Self::Arrow(arrow) => match &*arrow.body {
                ArrowFunctionBody::FunctionBody(body) => &body.stmts,
                ArrowFunctionBody::Expr(_) => &[],
            },
        }
    }

    /// The expressions that it returns, without those of the functions inside it.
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
