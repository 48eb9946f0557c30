//! A free `i` in an exponent of e, which a reader takes for the imaginary unit.

use rustc_hash::FxHashSet;

use super::resolve::Resolved;
use super::state::Script;
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::notation::Binder;

/// Whether it is a power of e, or a multiple of one.
fn is_exponential(base: &Expr) -> bool {
    match base.node() {
        Node::Apply(Function::Exp, _) => true,
        Node::Power(inner, _) => is_exponential(inner),
        Node::Product(factors) => factors.iter().any(is_exponential),
        _ => false,
    }
}

/// A quantity that binds the symbol does not use it, so the search stops there.
fn is_in_exponent(symbol: &Symbol, expr: &Expr, seen: &mut FxHashSet<Expr>) -> bool {
    if !expr.uses(symbol) || !seen.insert(expr.clone()) {
        return false;
    }
    match expr.node() {
        Node::Apply(Function::Exp | Function::Sinh | Function::Cosh, _) => true,
        Node::Power(base, exponent) if exponent.uses(symbol) && is_exponential(base) => true,
        node => node.children().into_iter().any(|child| is_in_exponent(symbol, child, seen)),
    }
}

impl Script<'_> {
    pub(super) fn refuse_imaginary(&self, expr: &Expr, over: &[Binder]) -> Resolved<()> {
        let is_bound = over.iter().any(|binder| binder.name == "i");
        if is_bound || !is_in_exponent(&Symbol::new("i"), expr, &mut FxHashSet::default()) {
            return Ok(());
        }
        let message = "`i` in an exponent of e would be a real variable: everything is real here";
        let hint = "there are no complex numbers; for a real variable, choose another letter or give `i` a region";
        Err(Diagnostic::new(Code::Ambiguous, message).hint(hint).into())
    }
}
