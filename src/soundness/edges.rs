//! Steps that differ from sound ones in a detail: a sign, an offset, or the shape of a region.

use super::rejections::{OK, table};
use super::{condition, expr, point, quantity, regions, symbol};
use crate::kernel::expr::{Bound, Expr, Measure, Quantity, Range, Region};
use crate::kernel::proof::{Approach, Context, Extremum, Recursion, Rule, Series};

const BOUNDS: &str = "the bounds do not give the conclusion";

/// The same quantity with another measure, which the language would not allow on that region.
fn as_measure(measure: Measure, text: &str) -> Quantity {
    Quantity { measure, ..quantity(text) }
}

/// A sum from 1 to 3 whose range leaves out the 3.
fn half_open_sum(term: &str) -> Quantity {
    let mut sum = quantity(&format!("sup({term}, i in 1..3)"));
    let Region::Range(range) = &mut sum.over[0].region else { panic!("it has a range") };
    range.upper = Some(Bound { value: 3.into(), open: true });
    sum
}

#[test]
fn hypotheses_say_no_more_than_they_do() {
    const NO: &str = "the conclusion is not read off the premises";
    let rows = [
        ("x + y > 0 where x/y > 0", NO),
        ("x*y > 0 where x/y > 0", OK),
        ("x/y > 0 where x + y > 0 and y != 0", NO),
        ("x/y > 0 where x*y > 0 and y != 0", OK),
        ("x = y where x + y = 0", NO),
        ("x*z = -y*z where x + y = 0", OK),
    ];
    table(&rows.map(|(text, reason)| (text, Rule::Logic, reason)));
}

#[test]
fn a_region_that_is_entered_again_has_its_new_side_condition() {
    let (outer, over) = (Context::default(), regions("x in R"));
    let [positive, negative] = ["x > 0", "x < 0"].map(condition);
    assert!(outer.within(&over, &positive).holds(&positive));
    assert!(!outer.within(&over, &negative).holds(&positive));
}

#[test]
fn a_branch_that_may_be_infinite_is_not_real() {
    let nothing = Context::default();
    assert!(nothing.assuming(&condition("if(x > 0, ln(x), 0) < 1")).is_real(&expr("if(x > 0, ln(x), 0)")));
    for text in ["if(x > 0, oo, 0)", "if(x > 0, sup(t, t in R), 0)"] {
        assert!(!nothing.is_real(&expr(text)), "{text}");
    }
}

#[test]
fn an_end_has_a_value_wherever_the_earlier_variables_go() {
    let approach = Approach::At(point("x = 0; y = 0"));
    let at_origin = Rule::Extremum(Box::new(Extremum { bound: None, approach, value: 1.into() }));
    table(&[
        ("sup(1, x in [0, 1], y in [0, sqrt(x)]) >= 1", at_origin.clone(), OK),
        ("sup(1, x in [-1, 1], y in [0, sqrt(x)]) >= 1", at_origin, "an end of the region may have no value"),
    ]);
}

#[test]
fn ranges_periods_and_slopes_have_the_right_signs() {
    let square = "lipschitz(x^2, x in [0, 9])";
    let used = Rule::Lipschitz(quantity(square), [point("x = x"), point("x = y")]);
    table(&[
        ("min(x, y^3) <= y^3", Rule::Range(expr("min(x, y^3)")), OK),
        ("min(x, y^3) < x", Rule::Range(expr("min(x, y^3)")), "the range does not give the conclusion"),
        ("min(x, y^3) >= x", Rule::Range(expr("min(x, y^3)")), "the range does not give the conclusion"),
        ("max(x, y^3) >= x", Rule::Range(expr("max(x, y^3)")), OK),
        ("max(x, y^3) <= y^3", Rule::Range(expr("max(x, y^3)")), "the range does not give the conclusion"),
        ("max(x, y^3) > y^3", Rule::Range(expr("max(x, y^3)")), "the range does not give the conclusion"),
        ("min(x, ln(y)) <= x", Rule::Range(expr("min(x, ln(y))")), "the function may have no value"),
        ("exp(x) > 0", Rule::Range(expr("exp(x)")), OK),
        ("exp(x) >= 1", Rule::Range(expr("exp(x)")), "the range does not give the conclusion"),
        ("asin(x) >= -pi/2 where -1 <= x <= 1", Rule::Range(expr("asin(x)")), OK),
        ("asin(x) >= pi/2 where -1 <= x <= 1", Rule::Range(expr("asin(x)")), "the range does not give the conclusion"),
        (
            "x <= 2 - x; x <= 2 - x for x in [0, 1)",
            Rule::Periodicity(symbol("x"), expr("1")),
            "the difference is not shown to repeat",
        ),
        (
            &format!("abs(x^2 - y^2) <= 18 + abs(x - y) for x in [0, 9], y in [0, 9]; {square} <= 18"),
            used,
            "the constant does not give the conclusion",
        ),
        (
            "sup(x - 9, x in [0, 1]) >= 1",
            Rule::Secant([point("x = 0"), point("x = 1")]),
            "the quantity is no Lipschitz constant",
        ),
    ]);
}

#[test]
fn a_telescope_starts_one_before_its_first_term() {
    let squares = || Rule::Telescope(expr("i^2"));
    table(&[
        ("sup(2i - 1, i in 3..n) = n^2 - 4 for n in 2..oo", squares(), OK),
        ("sup(2i - 1, i in 3..n) = n^2 + 4 for n in 2..oo", squares(), BOUNDS),
        ("sup(2i - 1, i in [1, 3]) = 9", squares(), "the quantity is no sum"),
    ]);
    let whole = Expr::from(half_open_sum("2i - 1")).at_most(&9.into());
    assert!(squares().admits(&Context::default(), &whole, &[]).is_err());
    // Here the last index is the `i` outside the sum, of which the terms know nothing.
    let mut circular = quantity("sup(2i - 1, i in 1..3)");
    circular.over[0].region = Region::Range(Range { integers: true, ..Range::closed(1.into(), expr("i")) });
    let outside = Context::default().assuming(&condition("i = floor(i) and i >= 1"));
    let verdict = squares().admits(&outside, &Expr::from(circular).at_most(&expr("i^2")), &[]);
    assert_eq!(verdict.map_err(|rejection| rejection.0), Err("the range depends on its variable"));
}

#[test]
fn only_a_plain_range_is_counted() {
    assert!(quantity("sup(i, i in 1..3)").count().is_some());
    for odd in [
        half_open_sum("i"),
        quantity("sup(i, i in [1, 3])"),
        as_measure(Measure::Sum, "sup(j, j in 1..3 where j != 2)"),
        as_measure(Measure::Sum, "sup(j, k in 1..2, j in 1..3)"),
        as_measure(Measure::Sup, "sup(j, j in 1..3)"),
    ] {
        assert!(odd.count().is_none(), "{odd:?}");
    }
    let limit = quantity("limit(x, x -> 0)").measure;
    for odd in ["sup(x, x in {0, 1})", "sup(x, x in {0} where x > 0)"] {
        assert!(as_measure(limit, odd).approach().is_none(), "{odd}");
    }
}

#[test]
fn a_recursion_takes_the_terms_that_its_range_has() {
    let values = |quantity: Quantity, first: &str| {
        Recursion { quantity, n: symbol("n"), first: expr(first), value: symbol("q"), factor: expr("1") }.values()
    };
    let shifted = "sup(j^2, j in 2..n + 2)";
    for (measure, expected) in [(Measure::Sum, ["13", "q + (n + 3)^2"]), (Measure::Product, ["36", "q*(n + 3)^2"])] {
        let found = values(as_measure(measure, shifted), "1").expect("it takes one step for each n");
        for (found, expected) in found.iter().zip(expected) {
            assert!(Context::default().are_equal(found, &expr(expected)), "{found} is not {expected}");
        }
    }
    assert!(values(as_measure(Measure::Sum, "sup(j, j in 1..n + 1/2)"), "1/2").is_none());
}

#[test]
fn the_tail_of_a_series_falls_fast_enough_to_have_an_integral() {
    let enclosed = || Rule::Series(Series::Enclosed(10));
    table(&[
        ("1.2015 <= sum(1/i^3, i in 1..oo) <= 1.2026", enclosed(), OK),
        ("sum(1/sqrt(i), i in 1..oo) <= 100", enclosed(), "the series is not of that kind"),
    ]);
}

#[test]
fn intervals_do_not_make_up_a_range_of_integers() {
    let part = "integral(1, x in [0, 2])";
    let context = Context::default().assuming(&condition(&format!("{part} = 2")));
    let conclusion = Expr::from(as_measure(Measure::Integral, "sup(1, x in 0..2)")).at_most(&2.into());
    let verdict = Rule::Additivity(vec![quantity(part)]).admits(&context, &conclusion, &[]);
    assert_eq!(verdict.map_err(|rejection| rejection.0), Err("the region is no box"));
}

#[test]
fn a_renamed_variable_captures_nothing() {
    let (x, y) = (symbol("x"), symbol("y"));
    let primed = Expr::from(&x.fresh(|_| false));
    let sup = expr("sup(x + y + z, x in [0, 1])");
    let in_body = sup.with(&symbol("z"), &primed).with(&y, &(&x).into());
    let in_value = sup.with(&y, &(&Expr::from(&x) + &primed));
    for renamed in [in_body, in_value] {
        assert!(renamed.uses(&x) && renamed.uses(&x.fresh(|_| false)), "{renamed}");
    }
}
