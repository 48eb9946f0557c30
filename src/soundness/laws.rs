//! The rules for unknown functions: what each law needs and gives, what counts as a real number, and that the
//! canonical spelling keeps a value.

use std::sync::Arc;

use itertools::Itertools;

use super::rejections::OK;
use super::symbol;
use crate::budget::Effort;
use crate::diagnostic::Source;
use crate::kernel::expr::{Binding, Expr, Measure, Node, Point, Quantity, Range, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{self, Abstraction, Claim, Context, Law, Linearity, Method, Need, Proof, Rule};
use crate::language::script::{Script, no_files};
use crate::language::syntax::Statement;
use crate::solver::gaps::layers;

/// A statement that may speak of the functions f, g and k, of a function h of points, and of the numbers listed here.
fn statement(text: &str) -> Expr {
    let effort = Effort { digits: None, steps: u64::MAX, progress: Arc::new(|_, _| {}) };
    let givens = "given a in R, b in R, c in R, d in R, m in R, n in R; given f(x), g(x) for x in R; \
        given k(x, y) for x in R, y in R; given h(x) for x in R^d";
    let source = Source::new("test", format!("theorem t; {givens}; show {text}; end"));
    let mut script = Script::new(&source, &effort, &no_files);
    let Some(Statement::Theorem(theorem)) = script.read(&source.excerpt()).expect(text).pop() else { panic!("{text}") };
    script.draft_of(&theorem).expect(text).show.statement()
}

fn expr(text: &str) -> Expr {
    let Node::Compare(_, side, _) = layers(&statement(&format!("{text} < zeta"))).1.node().clone() else {
        panic!("{text}")
    };
    side
}

fn quantity(text: &str) -> Quantity {
    expr(text).quantity().expect(text).clone()
}

fn knowing(facts: &str) -> Context {
    Context::default().assuming(&Expr::all(facts.split("; ").map(statement)))
}

const COUNTS: &str = "n = floor(n); n >= 1; m = floor(m); 1 <= m <= n; d = floor(d); d >= 1";

fn given(statement: Expr) -> Proof {
    Proof { claim: statement.into(), rule: Rule::Trusted(Method::Decision), premises: Vec::new() }
}

fn verdict(conclusion: Expr, rule: Rule, premises: Vec<Proof>) -> &'static str {
    proof::check(Proof { claim: conclusion.into(), rule, premises }).map_or_else(|rejection| rejection.0, |_| OK)
}

fn written(condition: &Expr) -> String {
    let (layers, body) = layers(condition);
    let regions = layers.iter().map(|layer| format!(" wherever {}", layer.region().condition()));
    format!("{}{}", body.condition(), regions.format(""))
}

/// The premises of a law and its conclusion, as a textbook would list them.
fn spelled_out(law: &Law) -> String {
    let need = |need: &Need| match need {
        Need::True(condition) => format!("if {}", written(condition)),
        Need::Finite(number) => format!("if real: {number}"),
        Need::WellPosed(quantity) => format!("if well posed: {}", Expr::from(quantity.clone())),
    };
    law.inference().map_or_else(
        |rejection| format!("refused: {}", rejection.0),
        |inference| {
            inference.needs.iter().map(need).chain([format!("then {}", written(&inference.gives))]).join("\n  ")
        },
    )
}

fn linearity(like: &str, left: &str, relation: Signs, right: &str, level: &str, parts: &[&str]) -> Law {
    let Quantity { measure, over, .. } = quantity(like);
    let (left, right, level, parts) =
        (expr(left), expr(right), expr(level), parts.iter().map(|part| quantity(part)).collect());
    Law::Linearity(Linearity { measure, over, left, relation, right, level, parts })
}

fn laws() -> Vec<Law> {
    let (le, eq, lt, ge) = (Signs::NONPOSITIVE, Signs::ZERO, Signs::NEGATIVE, Signs::NONNEGATIVE);
    let at = |name: &str, value: &str| Point::from([(symbol(name), expr(value))]);
    let (general, line) = (statement("f(x) > 0 for x in [0, 1) where x != a"), "integral(f(x), x in [0, 2])");
    let (sum, product) = (quantity("sum(f(i), i in 1..n)"), quantity("prod(f(i), i in 1..n)"));
    let (norm, other) = ("l1(f(x), x in [0, 1])", "l1(g(x), x in [0, 1])");
    let infinite = |text: &str| Law::Infinite(statement(text), vec![quantity(norm), quantity(other)]);
    let cube = |body: &str| quantity(&format!("integral({body}, x in [a, b]^d)"));
    vec![
        Law::Specialization(general.clone(), at("x", "1/b")),
        Law::Specialization(general.clone(), at("y", "0")),
        Law::Specialization(statement("f(0) > 0"), Point::new()),
        Law::Specialization(statement("h(x) > 0 for x in [0, 1]^d"), [(symbol("x").as_function(), expr("0"))].into()),
        Law::Exception(statement("f(i) > 0 for i in 1..n"), statement("g(0) = 0")),
        Law::EqualArguments(expr("f(a)"), expr("f(1/b)")),
        Law::EqualArguments(expr("f(a)"), expr("g(a)")),
        linearity(line, line, le, "c*integral(g(y), y in [0, 2]) + b", "b/2", &[]),
        linearity(line, &format!("{line} - integral(g(x), x in (0, 2))"), eq, "0", "0", &[]),
        linearity(line, "l1(f(x), x in [a, 1])", le, "l1(f(x), x in [0, 2])", "0", &["l1(f(x), x in [a, 1])"]),
        linearity(line, "integral(f(x), x in [0, 3])", le, line, "0", &[]),
        linearity(line, &format!("{line}*{line}"), le, &format!("{line}^2"), "0", &[]),
        linearity(line, line, le, "sum(c*l1(g(x + i), x in [0, 2]), i in 1..n)", "0", &[]),
        linearity(line, line, lt, "1", "1/2", &[]),
        linearity(line, line, le, "2*x", "x", &[]),
        linearity("integral(f(x), x in R)", "l1(f(x), x in R)", le, "1", "1", &[]),
        linearity("sup(f(x), x in [0, 2])", line, le, "1", "1/2", &[]),
        linearity("sum(f(i), i in m..n)", "sum(f(i), i in m..n)", ge, "c", "b", &[]),
        linearity("integral(h(x), x in [a, b]^d)", "l1(h(x), x in [a, b]^d)", le, "c", "1", &[]),
        Law::Separation(cube("prod(f(x[j] + j), j in 1..d)"), None),
        Law::Separation(cube("prod(f(x[j] + x[1]), j in 1..d)"), None),
        Law::Separation(cube("prod(f(x[j]), j in 2..d)"), None),
        Law::Separation(cube("sum(f(x[j]), j in 1..d)"), None),
        Law::Separation(cube("f(x[m])"), Some(expr("m"))),
        Law::Separation(cube("f(x[m]) + x[1]"), Some(expr("m"))),
        Law::Separation(quantity("sup(f(x[m]), x in [a, b]^d)"), Some(expr("m"))),
        Law::Cells(quantity("sum(l1(f(x), x in [i/n, (i + c)/n)), i in m..n)")),
        Law::Cells(quantity("sum(integral(f(x + i), x in [i, i + 1]), i in m..n)")),
        Law::Cells(quantity("sum(sup(f(x), x in [i, i + 1]), i in m..n)")),
        Law::Cells(quantity("prod(integral(f(x), x in [i, i + 1]), i in m..n)")),
        Law::LeastBound(quantity("linf(f(x), x in [0, 1])"), expr("c")),
        Law::LeastBound(quantity("inf(f(x), x in [0, 1])"), expr("x")),
        Law::LeastBound(quantity("lipschitz(f(x) + y, x in [0, 1], y in R)"), expr("c")),
        Law::LeastBound(quantity(norm), expr("c")),
        Law::Bound(quantity("lipschitz(h(x), x in [0, 1]^d)"), expr("c")),
        Law::Bound(quantity("sup(f(x), x in R)"), expr("sup(f(x), x in R)")),
        Law::Norm(quantity(norm)),
        Law::Norm(quantity(line)),
        infinite(&format!("{norm} <= c*{other} + b")),
        infinite(&format!("{other} - 1 > c")),
        infinite(&format!("{norm} < {other}")),
        infinite(&format!("{norm} = {other}")),
        infinite(&format!("c <= 1/{other}")),
        Law::Infinite(statement(&format!("c <= {line}")), vec![quantity(line)]),
        Law::Term(sum.clone(), expr("m"), ge),
        Law::Term(sum.clone(), expr("m"), Signs::POSITIVE),
        Law::Term(product.clone(), expr("m"), eq),
        Law::Shift(sum.clone(), expr("m")),
        Law::Shift(quantity(line), expr("1")),
        Law::Factors(product.clone(), le, quantity("prod(g(j), j in 1..n)")),
        Law::Factors(product.clone(), eq, quantity("prod(g(j), j in 1..n)")),
        Law::Factors(product.clone(), ge, quantity("prod(g(j), j in 1..n)")),
        Law::Factors(product.clone(), eq, quantity("prod(g(j), j in 1..m)")),
        Law::Factors(product.clone(), eq, sum.clone()),
        Law::Positive(product.clone(), Signs::POSITIVE),
        Law::Positive(product.clone(), lt),
        Law::ZeroFactor(product, expr("m")),
        Law::ZeroFactor(sum, expr("m")),
    ]
}

/// Laws on quantities of the wrong shape, and with names that a bound variable could capture.
fn laws_at_their_edges() -> Vec<Law> {
    let (le, line) = (Signs::NONPOSITIVE, "integral(f(x), x in [0, 2])");
    let (norm, other, top) = ("l1(f(x), x in [0, 1])", "l1(g(x), x in [0, 1])", "sup(g(x), x in [0, 1])");
    let infinite =
        |text: &str, norms: &[&str]| Law::Infinite(statement(text), norms.iter().map(|own| quantity(own)).collect());
    let below = |left: &str| linearity(line, left, le, line, "0", &[]);
    let cube = |body: &str| quantity(&format!("integral({body}, x in [a, b]^d)"));
    let (square, space) = ("integral(k(x, y), x in [0, 1], y in [0, 1])", "integral(h(x), x in [0, 2]^d)");
    let (half, tuples) = ("integral(h(x), x in [0, 1]^d)", quantity("sum(h(i), i in (0..n)^d)"));
    let product = quantity("prod(f(i), i in 1..n)");
    let point = |coordinate: &str| {
        let all = Quantity { measure: Measure::Function, ..quantity(&format!("sup({coordinate}, j in 1..d)")) };
        Expr::unknown(&symbol("h").as_function(), vec![all.into()])
    };
    let second_x = symbol("x").unless(|name| *name == symbol("x"));
    vec![
        Law::LeastBound(quantity("lipschitz(f(x), x in [0, 1])"), (&second_x).into()),
        infinite(&format!("c <= {line} + {other}"), &[other]),
        infinite(&format!("c <= {line} + 1"), &[other]),
        infinite(&format!("c <= {line} + {other}"), &[other, line]),
        infinite(&format!("c <= {top}"), &[top]),
        infinite(&format!("{norm} != {other}"), &[norm, other]),
        below("sup(f(x), x in [0, 2])"),
        below("integral(f(x), x in [0, 2] where x > 1)"),
        below(&format!("prod({line}, i in 1..n)")),
        below("sum(x*integral(f(y), y in [0, 2]), x in 1..n)"),
        linearity("integral(f(x), x in [0, z])", "sum(integral(f(x), x in [0, z]), z in 1..n)", le, "c", "0", &[]),
        linearity(square, "integral(k(x, y), x in [0, 1], y in [0, 2])", le, square, "0", &[]),
        linearity(space, half, le, space, "0", &[half]),
        Law::Separation(cube("f(x[m]) + t"), Some(expr("m"))),
        Law::Separation(cube("prod(f(x[t]), t in 1..d)"), None),
        Law::Separation(quantity("integral(prod(f(x[z]), z in 1..d), x in [z, b]^d)"), None),
        Law::Separation(quantity("integral(prod(f(x[t]), t in 1..d), x in [t, b]^d)"), None),
        Law::Separation(cube("f(x[x[1]])"), Some(cube("x[1]").body)),
        Law::Cells(quantity("sum(integral(f(i), i in [i, i + 1]), i in m..n)")),
        Law::Cells(quantity("sum(integral(f(z), z in [i, i + 1]), i in m..z)")),
        Law::EqualArguments(point("j"), point("a*j")),
        Law::EqualArguments(expr("f(a)"), Expr::unknown(&symbol("f").as_function(), vec![expr("a"), expr("b")])),
        Law::Term(tuples, Expr::function(&[symbol("j")], &0.into()), Signs::ZERO),
        Law::Term(Quantity { measure: Measure::Sum, ..quantity("sup(k(i, j), i in 1..n, j in 1..n)") }, expr("m"), le),
        Law::Term(quantity("sum(f(i), i in 1..n)"), expr("m"), Signs::NEGATIVE),
        Law::Shift(product.clone(), expr("m")),
        Law::Positive(product.clone(), Signs::NONNEGATIVE),
        Law::Positive(product, le),
    ]
}

fn listed(laws: &[Law]) -> String {
    laws.iter().map(|law| format!("{}\n  {}\n", law.name(), spelled_out(law))).join("")
}

#[test]
fn each_law_needs_and_gives_what_a_textbook_says() {
    insta::assert_snapshot!(listed(&laws()));
}

#[test]
fn no_law_captures_a_name_or_mistakes_a_shape() {
    insta::assert_snapshot!(listed(&laws_at_their_edges()));
}

#[test]
fn a_law_is_refused_without_any_of_its_needs() {
    let counted = "n = floor(n); n >= 1";
    let (term, positive) = (
        Law::ZeroFactor(quantity("prod(f(i)/a, i in 1..n)"), expr("1")),
        Law::Norm(quantity("l1(ln(c)*f(x), x in [0, a])")),
    );
    let rows = [
        (&term, format!("{counted}; a > 0; f(1)/a = 0"), OK),
        (&term, format!("{counted}; a > 0"), "a condition of the law is not proved"),
        (&term, "n >= 1; a > 0; f(1)/a = 0".into(), "a part may not be a real number"),
        (&positive, "a > 0; c > 0".into(), OK),
        (&positive, "a > 0".into(), "a quantity may have no value"),
        (&positive, "c > 0".into(), "a quantity may have no value"),
    ];
    for (law, facts, reason) in rows {
        let (rule, premises) =
            (Rule::Law(Box::new(law.clone())), facts.split("; ").map(statement).map(given).collect_vec());
        assert_eq!(verdict(law.inference().ok().unwrap().gives, rule.clone(), premises.clone()), reason, "{facts}");
        assert_eq!(verdict(statement("f(0) = 1"), rule, premises), "the law gives something else");
    }
}

#[test]
fn only_what_is_a_real_number_is_taken_for_one() {
    let (norm, integral) = ("l1(f(x), x in [0, 1])", "integral(f(x), x in [0, 1])");
    let rows = [
        ("0 = 0", "f(g(a))", true),
        ("0 = 0", "f(1/a)", false),
        ("0 = 0", "1/f(a)", false),
        ("f(a) > 0", "1/f(a)", true),
        ("0 = 0", "if(a > 0, f(ln(a)), 0)", true),
        ("0 = 0", "if(a > 0, 0, f(ln(a)))", false),
        ("0 = 0", "if(ln(a) > 0, f(0), 0)", false),
        (COUNTS, "sum(f(i)/i, i in 1..n)", true),
        (COUNTS, "sum(f(i)/i, i in 0..n)", false),
        (COUNTS, "sum(f(i), i in 2..n)", true),
        (COUNTS, "sum(f(i), i in 3..n)", false),
        (COUNTS, "sum(f(i), i in 1..oo)", false),
        ("n >= 1", "sum(f(i), i in 1..n)", false),
        (COUNTS, "sup(f(i), i in 1..n)", true),
        (COUNTS, "sup(f(i), i in 2..n)", false),
        (COUNTS, "sup(f(i), i in 1..oo)", false),
        (COUNTS, "sup(f(x), x in [1, n])", false),
        (COUNTS, "iterate(f, n, a)", true),
        (COUNTS, "iterate(ln, n, 2)", false),
        (COUNTS, "sum(i[1], i in (0..n)^d)", true),
        (COUNTS, "sum(i[2], i in (0..n)^d)", false),
        ("n = floor(n); n >= 1", "sum(i[1], i in (0..n)^d)", false),
        ("0 = 0", norm, false),
        (&format!("{norm} <= c"), norm, true),
        (&format!("c >= {norm}"), integral, true),
        (&format!("{norm} >= c"), norm, false),
        (&format!("{norm} <= oo"), norm, false),
        (&format!("{norm} < l1(g(x), x in R)"), norm, true),
        (&format!("{norm} <= l1(g(x), x in R)"), norm, false),
        (&format!("{integral} <= c"), integral, false),
        (&format!("{integral} >= c"), integral, false),
        (&format!("{integral} = c"), integral, true),
        ("inf(f(x), x in R) <= c", "inf(f(x), x in R)", false),
        ("inf(f(x), x in R) >= c", "inf(f(x), x in R)", true),
        ("l1(f(x), x in [0, a]) <= c", "l1(f(x), x in [0, a])", false),
        ("a >= 0; sup(f(x), x in (0, a)) <= c", "sup(f(x), x in (0, a))", false),
        ("a >= 0; sup(f(x), x in [0, a]) <= c", "sup(f(x), x in [0, a])", true),
        ("a >= 0; sup(f(x), x in [0, a)) <= c", "sup(f(x), x in [0, a))", false),
        ("a >= 0; sup(f(x), x in (0, a]) <= c", "sup(f(x), x in (0, a])", false),
        ("a > 0; sup(f(x), x in (0, a)) <= c", "sup(f(x), x in (0, a))", true),
        ("sup(f(x), x in [1/a, oo)) <= c", "sup(f(x), x in [1/a, oo))", false),
        ("0 = 0", "k(a, 1/a)", false),
        ("0 = 0", "if(a > 0, f(ln(-a)), 0)", false),
        (COUNTS, "sup(f(i), i in 1..n where i > n)", false),
        (COUNTS, "sup(k(i, x), i in 1..n, x in [0, 1])", false),
        (&format!("{COUNTS}; f(x) > 0 for x in 1..m"), "sum(1/f(x), x in 1..n)", false),
        (&format!("{COUNTS}; f(x) > 0 for x in 1..n where x != 3"), "sum(1/f(x), x in 1..n)", false),
        (&format!("{COUNTS}; f(x) > 0 for x in 1..n"), "sum(1/f(x), x in 1..n)", true),
    ];
    for (facts, text, is_real) in rows {
        assert_eq!(knowing(facts).is_finite(&expr(text)), is_real, "{text} where {facts}");
    }
    assert!(!Context::default().is_finite(&Expr::unknown(&symbol("h").as_function(), Vec::new())));
    // The inner index hides the dimension, and runs past it.
    let inner = Measure::Sum.of(
        &Expr::unknown(&symbol("i").as_function(), vec![expr("d")]),
        &[Binding::new(&symbol("d"), Range::counting(1.into(), expr("n")))],
    );
    assert!(!knowing(COUNTS).is_well_posed(&Quantity { body: inner.into(), ..quantity("sum(i[1], i in (0..n)^d)") }));
    // The supremum of a Borel function over one of its variables need not be Borel.
    let bounded = knowing("sup(f(x*y), y in R) <= 1 for x in [0, 1]");
    assert!(bounded.is_well_posed(&quantity("sup(sup(f(x*y), y in R), x in [0, 1])")));
    assert!(!bounded.is_well_posed(&quantity("l1(sup(f(x*y), y in R), x in [0, 1])")));
    assert!(!bounded.is_well_posed(&quantity("l1(1 + sup(f(x*y), y in R), x in [0, 1])")));
    let mixed = "sup(k(x*y, i), y in R, i in 1..n)";
    assert!(
        !knowing(&format!("{COUNTS}; {mixed} <= 1 for x in [0, 1]"))
            .is_well_posed(&quantity(&format!("l1({mixed}, x in [0, 1])")))
    );
}

#[test]
fn a_quantity_needs_a_region_of_its_own_kind() {
    let with = |measure: Measure, text: &str| Quantity { measure, ..quantity(text) };
    let (pair, real) = ("sup(k(i, x), i in 1..20, x in [0, 1])", "sup(f(x), x in [0, 1])");
    let over = |region: Range| Measure::Sup.of(&0.into(), &[Binding::new(&symbol("x"), region)]);
    let mut triangle = quantity(pair);
    triangle.over[1] = Binding::new(&symbol("x"), Range::counting(1.into(), expr("i")));
    let mut misnamed = quantity(pair);
    misnamed.over[0].symbol = symbol("i").as_function();
    for odd in [
        with(Measure::Integral, pair),
        with(Measure::Sum, real),
        with(Measure::Iterate, "sup(f(x), x in {0, 1}, i in 1..20)"),
        with(Measure::Iterate, "sup(f(x), x in {0}, y in [0, 1])"),
        over(Range { integers: true, ..Range::open(Some(0.into()), Some(1.into())) }),
        triangle,
        misnamed,
    ] {
        assert!(odd.region_conditions().is_none(), "{odd:?}");
    }
}

#[test]
fn the_canonical_spelling_keeps_the_value() {
    let (t, context) = (Expr::from(&symbol("t")), knowing("n = floor(n); n >= 0; d = floor(d); d >= 1; a > 0"));
    let function = |name: &str, body: Expr| (symbol(name).as_function(), Expr::function(&[symbol("t")], &body));
    let functions = [function("f", &t.square() + &3.into()), function("g", &(&t * &t.square()) - &(&t * &7.into()))];
    for text in [
        "sum(2*f(i) - a*g(i) + 1, i in 1..n)",
        "sum((f(i) + a)/(a*(i + 1)), i in 0..n + 2)",
        "sum(f(i), i in 0..n - 1)",
        "sum(f(i), i in -2..n)",
        "sum(f(i), i in 3..n + 2)",
        "sum(f(i), i in n..n + 2)",
        "sum(f(i), i in n + 1..n)",
        "sum(f(n)*g(i), i in 1..n + 1)",
        "sum(sum(f(i)*g(j + i), j in 1..i + 1), i in 0..n + 1)",
        "sum(f(i)*sum(g(i), i in 1..n), i in 1..n + 1)",
        "prod(f(i), i in 0..n + 1)",
        "prod(a + 1, i in 0..n)",
        "prod(f(i) + g(i), i in 2..n + 1)",
        "iterate(f, n + 1, a)",
        "iterate(g, n, f(a))",
        "sum(f(i[1]) + 1, i in (0..n)^d)",
        "sum(f(i)/n, i in 1..n)",
        "prod(1/n, i in 1..n)",
        "sum(f(i)/(i + a), i in 1..n)",
        "sum(f(i), i in -n..n - 1)",
        "sum(f(i)/(n - i), i in 0..n - 1)",
        "sum(f(i)/(i - 1), i in 2..n + 1)",
        "sum(f(i)/(i - 2), i in 3..n + 2)",
        "prod(f(i), i in 0..n - 1)",
    ] {
        let difference = &expr(text) - &context.canonical(&expr(text)).expect(text);
        for (n, d) in [(0, 1), (1, 2), (2, 1), (3, 2)] {
            let numbers = [("n", n), ("d", d), ("a", 2)].map(|(name, value)| (symbol(name), Expr::from(value)));
            let value = difference.at(&numbers.into_iter().chain(functions.clone()).collect()).written_out();
            assert!(Context::default().are_equal(&value, &0.into()), "{text} at n = {n}: {value}");
        }
    }
}

#[test]
fn equal_quantities_get_one_spelling() {
    let context = knowing("n = floor(n); n >= 1");
    for (left, right) in [
        ("sum(2*f(i) + 1, i in 1..n)", "2*sum(f(j), j in 1..n) + n"),
        ("sum(f(i), i in 0..n + 1)", "f(0) + sum(f(i), i in 1..n) + f(n + 1)"),
        ("sum(f(i), i in 2..n)", "sum(f(i), i in 1..n) - f(1)"),
        ("sum(f(i), i in 1..n - 1)", "sum(f(i), i in 1..n) - f(n)"),
        ("sum(f(i), i in n..n + 1)", "f(n) + f(n + 1)"),
        ("prod(a, i in 1..n)", "a^n"),
        ("iterate(f, n + 1, a)", "f(iterate(f, n, a))"),
    ] {
        let difference = context.canonical_form(&(&expr(left) - &expr(right))).expect(left);
        assert!(difference.is_zero(), "{left} is not {right}");
    }
}

#[test]
fn a_general_statement_needs_a_point_of_which_nothing_else_is_known() {
    let general = statement("f(x) > 0 for x in [0, 1]");
    let at = |name: &str, region: &str| {
        let all = statement(&format!("f({name}) > 0 for {name} in {region}")).universal().unwrap().clone();
        Proof { claim: Claim { statement: all.body, over: all.over, given: all.given }, ..given(true.into()) }
    };
    let (by, no) = (|name: &str| Rule::Generalization(vec![symbol(name)]), "the statement is not proved for any point");
    let at_x = given(expr("f(x)").has_sign(Signs::POSITIVE));
    assert_eq!(verdict(general.clone(), by("y"), vec![at("y", "[0, 1]")]), OK);
    assert_eq!(verdict(general.clone(), by("y"), vec![at("y", "[0, 1)")]), no);
    assert_eq!(verdict(general, by("x"), vec![at_x]), no);
    assert_eq!(verdict(statement("f(x) > f(a) for x in R"), by("a"), Vec::new()), "a name is taken");
    assert_eq!(verdict(statement("f(0) > 0"), by("x"), Vec::new()), "the statement is not one about all of a region");
}

#[test]
fn a_lemma_gives_only_what_it_says() {
    let lemma = |claim: Claim| Rule::Lemma(Arc::new(proof::check(Proof { claim, ..given(true.into()) }).ok().unwrap()));
    let (said, other) = (statement("f(a) > 0"), "the lemma says something else");
    assert_eq!(verdict(said.clone(), lemma(said.clone().into()), Vec::new()), OK);
    assert_eq!(verdict(statement("f(b) > 0"), lemma(said.clone().into()), Vec::new()), other);
    assert_eq!(
        verdict(said.clone(), lemma(Claim { given: statement("a > 0"), ..said.clone().into() }), Vec::new()),
        other
    );
    let cited = proof::check(Proof { claim: said.clone().into(), rule: lemma(said.into()), premises: Vec::new() });
    assert!(cited.is_ok_and(|theorem| theorem.trusted().contains(&Method::Decision)));
}

#[test]
fn only_real_numbers_get_new_names() {
    let step = |conclusion: &str, fact: &str, is_known: bool, names: &[(&str, &str)]| {
        let names = names.iter().map(|(part, name)| (expr(part), symbol(name))).collect();
        let data = Abstraction { facts: vec![statement(fact)], names };
        verdict(
            statement(conclusion),
            Rule::Abstraction(Box::new(data)),
            is_known.then(|| given(statement(fact))).into_iter().collect(),
        )
    };
    let (norm, no) = ("l1(f(x), x in R)", "the statement is not proved for all numbers");
    assert_eq!(step("f(a) > 0", "f(a) > 1", true, &[("f(a)", "q")]), OK);
    assert_eq!(step("f(a) > 0", "f(a) > 1", false, &[("f(a)", "q")]), "a fact is not known");
    assert_eq!(step("f(a) > 2", "f(a) > 1", true, &[("f(a)", "q")]), no);
    assert_eq!(step("f(b) > 0", "f(a) > 1", true, &[("f(a)", "q"), ("f(b)", "q")]), "a name is taken");
    assert_eq!(step("f(a) > 0", "b > 1", true, &[("f(a)", "b")]), "a name is taken");
    assert_eq!(step("f(a) > 0", "b > 1", true, &[("f(a)", "b"), ("g(a)", "q")]), "a name is taken");
    assert_eq!(step(&format!("{norm} + 1 > {norm}"), "a > 1", true, &[(norm, "q")]), "a part may not be a real number");
}

#[test]
fn the_rules_for_formulas_refuse_unknown_functions() {
    assert_eq!(
        verdict(statement("f(a)^2 >= 0"), Rule::Triangle(Vec::new()), Vec::new()),
        "the rule needs a formula for each function"
    );
    let (old, new): (Expr, Expr) = (expr("f(x)"), 1.into());
    let inside = |body: &Expr| {
        Expr::from(Measure::Sup.of(body, &[Binding::new(&Symbol::new("x"), Range::default())])).at_most(&1.into())
    };
    // Inside a quantity, x is another variable.
    let premises = vec![given(old.compare(Signs::ZERO, &new)), given(inside(&new))];
    assert_eq!(
        verdict(inside(&old), Rule::Substitution(vec![(old, new)]), premises),
        "the statement with the values put in is not proved"
    );
}
