//! Helpers that see through the different spellings of an expression.

use swc_atoms::Atom;
use swc_ecma_ast::{
    Callee, Expr, ExprOrSpread, Ident, Lit, MemberExpr, MemberProp, OptChainBase, PropName, Str,
};
use swc_ecma_utils::number::ToJsString;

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

/// The object and the key of `object.key`, where the object is a plain identifier.
pub fn as_named_member(expr: &Expr) -> Option<(&Ident, Atom)> {
    let member = as_member(expr)?;
    let object = unwrapped(&member.obj).as_ident()?;
    let key = member_name(&member.prop)?;
    Some((object, key))
}

pub fn string_of(literal: &Str) -> Atom {
    literal.value.to_atom_lossy().into_owned()
}

/// The text of a string or number literal, or of a template without substitutions.
pub fn literal_text(expr: &Expr) -> Option<Atom> {
    match unwrapped(expr) {
        Expr::Lit(Lit::Str(literal)) => Some(string_of(literal)),
        Expr::Lit(Lit::Num(number)) => Some(number.value.to_js_string().into()),
        Expr::Tpl(template) if template.exprs.is_empty() => {
            let text = template.quasis.first()?.cooked.as_ref()?;
            Some(text.to_atom_lossy().into_owned())
        }
        _ => None,
    }
}

/// The `b` of `a.b` or `a['b']`.
pub fn member_name(property: &MemberProp) -> Option<Atom> {
    match property {
        MemberProp::Ident(name) => Some(name.sym.clone()),
        MemberProp::Computed(computed) => literal_text(&computed.expr),
        MemberProp::PrivateName(_) => None,
    }
}

/// The `a` of `{ a: 1 }`, `{ 'a': 1 }` or `{ ['a']: 1 }`.
pub fn key_name(key: &PropName) -> Option<Atom> {
    match key {
        PropName::Ident(name) => Some(name.sym.clone()),
        PropName::Str(literal) => Some(string_of(literal)),
        PropName::Num(number) => Some(number.value.to_js_string().into()),
        PropName::Computed(computed) => literal_text(&computed.expr),
        PropName::BigInt(_) => None,
    }
}
