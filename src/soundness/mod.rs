//! Tests that the kernel accepts no proof of a false statement, whatever the solver hands it.

mod cells;
mod cost;
mod damage;
mod domains;
mod edges;
mod enclosures;
mod expressions;
mod forms;
mod growth;
mod laws;
mod means;
mod oracle;
mod polynomials;
mod rejections;
mod relaxations;
mod sabotage;
mod taylor;

use std::sync::Arc;

use crate::budget::Effort;
use crate::diagnostic::Source;
use crate::kernel::expr::{Binding, Expr, Measure, Node, Point, Quantity, Symbol};
use crate::kernel::proof::Claim;
use crate::language::script::{Script, no_files};
use crate::language::syntax::Statement;

/// A claim in the language. A sum whose count is a symbol is written as a supremum over a range: `sup(i, i in 1..n)`.
fn claim(text: &str) -> Claim {
    let effort = Effort { digits: None, steps: u64::MAX, progress: Arc::new(|_, _| {}) };
    let source = Source::new("test", format!("claim {text}"));
    let mut script = Script::new(&source, &effort, &no_files);
    let Ok(Some(Statement::Assertion(assertion))) = script.read(&source.excerpt()).map(|mut all| all.pop()) else {
        panic!("{text} is no claim");
    };
    let scope = assertion.over.iter().fold(script.top(), |scope, binder| scope.with_variable(&binder.name));
    let over = assertion.over.iter().map(|binder| script.region(binder, &scope).expect(text)).collect();
    let mut condition = |term| script.condition(term, &scope).expect(text);
    let given = assertion.given.as_ref().map_or(true.into(), &mut condition);
    let as_sum = &mut |part: &Expr| match part.node() {
        Node::Quantity(quantity) if quantity.line().is_some_and(|(i, range)| range.integers && *i == symbol("i")) => {
            Some(Quantity { measure: Measure::Sum, ..(**quantity).clone() }.into())
        }
        _ => None,
    };
    let statement = condition(&assertion.statement);
    Claim { statement: if text.contains("i in") { statement.rewrite(as_sum) } else { statement }, over, given }
}

fn condition(text: &str) -> Expr {
    claim(text).statement
}

fn expr(text: &str) -> Expr {
    let Node::Compare(_, side, _) = condition(&format!("{text} < zeta")).node().clone() else { panic!("{text}") };
    side
}

fn quantity(text: &str) -> Quantity {
    let Node::Quantity(quantity) = expr(text).node().clone() else { panic!("{text} is no quantity") };
    *quantity
}

fn symbol(name: &str) -> Symbol {
    Symbol::new(name)
}

fn regions(text: &str) -> Vec<Binding> {
    claim(&format!("0 < zeta for {text}")).over
}

/// `x = 1; y = 2`
fn point(text: &str) -> Point {
    text.split("; ")
        .map(|pair| pair.split_once(" = ").unwrap())
        .map(|(name, value)| (symbol(name), expr(value)))
        .collect()
}

/// True claims, each with a false one that is as like it as can be.
const PAIRS: [(&str, &str); 44] = [
    ("x*y <= (x^2 + y^2)/2", "x*y < (x^2 + y^2)/2"),
    ("x^2 + y^2 + z^2 >= x*y + y*z + z*x", "x^2 + y^2 + z^2 >= x*y + y*z + 2*z*x"),
    ("x + y <= 3 where x <= 1 and 2y <= x + 3", "x + y < 3 where x <= 1 and 2y <= x + 3"),
    ("x*y >= 6 where x >= 2 and y >= 3", "x*y >= 6 where x >= 2 and y^2 >= 9"),
    ("x + 1/x >= 2 where x > 0", "x + 1/x >= 2 where x != 0"),
    ("exp(x) >= 1 + x", "exp(x) > 1 + x"),
    ("ln(1 + x) <= x for x in (-1, oo)", "ln(1 + x) <= 0.999*x for x in (-1, oo)"),
    ("sin(x) <= x for x in [0, oo)", "sin(x) <= x for x in [-1/100, oo)"),
    ("cos(x) >= 1 - x^2/2", "cos(x) >= 1 - x^2/2.001"),
    ("softplus(x) - relu(x) <= ln(2)", "softplus(x) - relu(x) < ln(2)"),
    ("sqrt(x*y) <= (x + y)/2 where x >= 0 and y >= 0", "sqrt(x*y) <= (x + y)/2 where x*y >= 0"),
    ("sqrt(x^2) = x where x >= 0", "sqrt(x^2) = x where x >= -1/1000"),
    ("tanh(x) = 2*sigmoid(2x) - 1", "tanh(x) = 2*sigmoid(x) - 1"),
    ("relu(x - y) + y = max(x, y)", "relu(x - y) + y = min(x, y)"),
    ("abs(x + y) <= abs(x) + abs(y)", "abs(x + y) < abs(x) + abs(y)"),
    ("floor(x) + floor(x + 1/2) = floor(2x)", "floor(x) + floor(x + 1/3) = floor(2x)"),
    ("rho/ceil(rho/eps) <= eps where rho > 0 and eps > 0", "rho/ceil(rho/eps) < eps where rho > 0 and eps > 0"),
    ("2^n >= n^2 for n in 4..oo", "2^n >= n^2 for n in 3..oo"),
    ("(1 + x)^n >= 1 + n*x for n in 0..oo, x in [-1, oo)", "(1 + x)^n >= 1 + n*x for n in 0..oo, x in [-5, oo)"),
    ("n^2 >= n for n in Z", "n^2 >= n for n in R"),
    ("sup(i, i in 1..n) = n*(n + 1)/2 for n in 1..oo", "sup(i, i in 1..n) = n*(n - 1)/2 for n in 1..oo"),
    ("x*cos(x) < 0.5611 for x in [0, 2]", "x*cos(x) < 0.5610 for x in [0, 2]"),
    ("exp(x) > x^3 + sin(x) for x in [5, oo)", "exp(x) > x^3 + sin(x) for x in [4, oo)"),
    ("3*sin(x) + 4*cos(x) <= 5", "3*sin(x) + 4*cos(x) <= 4.999"),
    ("integral(x*exp(x), x in [0, 1]) = 1", "integral(x*exp(x), x in [0, 1]) = e"),
    ("integral(1/x^2, x in [1, oo)) = 1", "integral(1/x^2, x in [2, oo)) = 1"),
    ("l1(sin(x), x in [0, 2pi]) = 4", "l1(sin(x), x in [0, 2pi]) = 0"),
    ("integral(exp(-x^2), x in [0, 1]) < 0.747", "integral(exp(-x^2), x in [0, 1]) < 0.746"),
    ("integral(sin(x + y), x in [0, pi], y in [0, pi]) = 0", "integral(sin(x + y), x in [0, pi], y in [0, 1]) = 0"),
    (
        "l1(sigmoid(k*x) - step(x), x in R) = 2*ln(2)/k where k > 0",
        "l1(sigmoid(k*x) - step(x), x in R) = 2*ln(2)/k where k >= 1 or k = -1",
    ),
    (
        "l1(pulse(x, 0, 1, g) - ind(0 <= x <= 1), x in R) = g where 0 < g <= 1",
        "l1(pulse(x, 0, 1, g) - ind(0 <= x <= 1), x in R) = g where 0 < g <= 2",
    ),
    ("sup(x - x^2, x in [0, 1]) = 1/4", "sup(x - x^2, x in [0, 1/3]) = 1/4"),
    ("linf(x^2 - x + hat(x)/4, x in [0, 1]) = 1/16", "linf(x^2 - x + hat(x)/4, x in [0, 1]) = 0"),
    ("inf(x^2 - abs(x), x in [-1, 1]) = -1/4", "inf(x^2 - abs(x), x in [-1/3, 1/3]) = -1/4"),
    ("limit((1 - cos(x))/x^2, x -> 0) = 1/2", "limit((1 - cos(x))/x^2, x -> 0) = 1"),
    ("sum(1/3^i, i in 1..oo) = 1/2", "sum(1/3^i, i in 0..oo) = 1/2"),
    ("exp(x) >= exp(y)*(1 + x - y)", "exp(x) > exp(y)*(1 + x - y)"),
    ("x = 3 where x^2 = 9 and x > 0", "x = 3 where x^2 = 9"),
    ("x^2 + 1/x^2 = 7 where x + 1/x = 3", "x^2 + 1/x^2 = 9 where x + 1/x = 3"),
    ("x^4 + y^4 + 2 >= 4*x*y", "x^4 + y^4 + 1 >= 4*x*y"),
    ("sup(atan(x), x in R) = pi/2", "sup(atan(x), x in R) < pi/2"),
    ("lipschitz(sigmoid(x), x in R) = 1/4", "lipschitz(sigmoid(x), x in [1, 2]) = 1/4"),
    ("abs(sin(x) - sin(y)) <= abs(x - y)", "abs(sin(x) - sin(y)) <= 0.8*abs(x - y)"),
    ("pieces(hat(hat(x)), x in [0, 1]) = 4", "pieces(hat(hat(x)), x in R) = 4"),
];
