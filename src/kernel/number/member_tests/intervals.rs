//! Interval arithmetic in both tiers. The ends are doubles, so that a wrong last bit shows.

use itertools::{Itertools, iproduct};
use rug::float::Constant;
use rug::ops::Pow;

use super::{BITS, OO, Tier, assert_holds, assert_range, members, real, spans};
use crate::kernel::number::enclosure::{Enclosure, Extended};
use crate::kernel::number::end::Direction::{Down, Up};
use crate::kernel::number::end::End;
use crate::kernel::number::interval::Interval;
use crate::kernel::number::signs::Signs;
use crate::kernel::number::{Float, Rational, power_of_ten, ratio};

const ENDS: [f64; 9] = [-OO, -7.3, -2.0, -0.7, 0.0, 0.1, 1.0, 3.3, OO];

fn is_bounded(span: [f64; 2]) -> bool {
    span.iter().all(|end| end.is_finite())
}

fn check_one_operand<E: Tier>() {
    for x in spans(&ENDS) {
        let a = Interval::<E>::between(x[0], x[1]);
        let check = |name: &str, found: Interval<E>, operation: &dyn Fn(Float) -> Float| {
            let values = members(x).map(real).map(operation).collect_vec();
            assert_range(&found, &values, is_bounded(x), || format!("{name} of {x:?}"));
        };
        check("-", -&a, &|x| -x);
        check("abs", a.abs(), &Float::abs);
        check("floor", a.floor(), &Float::floor);
        check("square", a.square(), &Float::square);
        check("widen", a.widen(20), &|x| x);
        check("enclosure", Interval::enclosing(&a.enclosure(), 53), &|x| x);
        check("sum", [a.clone(), a.clone()].into_iter().sum(), &|x| x * 2);
        for count in 1..8 {
            check("over", a.over(count), &|x| x / count);
            check("times", a.times(count), &|x| x * count);
            check("pow", a.pow(count as u64 - 1), &|x| x.pow(count as u32 - 1));
        }
        let (size, width) = (x[1].max(-x[0]), real(x[1]) - x[0]);
        assert_range(&a.symmetric(), &[real(-size), real(size)], is_bounded(x), || format!("symmetric {x:?}"));
        assert_range(&a.spread(), &[-width.clone(), width.clone()], is_bounded(x), || format!("spread {x:?}"));
        assert!(a.width() >= width && a.width() <= width * 1.001, "{x:?}");
        assert!(!is_bounded(x) || (a.middle().estimate() - x[0].midpoint(x[1])).abs() < 1e-14, "{x:?}");
        assert_eq!(a.signs(), members(x).map(|x| x.total_cmp(&0.0)).collect::<Signs>());
        assert_eq!((a.is_zero(), a.is_bounded()), (x == [0.0; 2], is_bounded(x)));
    }
}

#[test]
fn operations_on_one_interval_give_its_range() {
    check_one_operand::<f64>();
    check_one_operand::<Float>();
}

fn check_two_operands<E: Tier>() {
    for (x, y) in iproduct!(spans(&ENDS), spans(&ENDS)) {
        let [a, b] = [x, y].map(|[lower, upper]| Interval::<E>::between(lower, upper));
        let bounded = is_bounded(x) && is_bounded(y);
        let check = |name: &str, found: Interval<E>, operation: fn(Float, &Float) -> Float| {
            let values = iproduct!(members(x), members(y)).map(|(x, y)| operation(real(x), &real(y))).collect_vec();
            assert_range(&found, &values, bounded, || format!("{x:?} {name} {y:?}"));
        };
        check("+", &a + &b, |x, y| x + y);
        check("-", &a - &b, |x, y| x - y);
        check("*", &a * &b, |x, y| x * y);
        check("max", a.max(&b), Float::max);
        if y[0] > 0.0 || y[1] < 0.0 {
            check("/", &a / &b, |x, y| x / y);
        }
        assert_eq!(a.hull(&b), Interval::between(x[0].min(y[0]), x[1].max(y[1])));
        let (lower, upper) = (x[0].max(y[0]), x[1].min(y[1]));
        assert_eq!(a.meet(&b), if lower <= upper { Interval::between(lower, upper) } else { b });
    }
}

#[test]
fn operations_on_two_intervals_give_their_range() {
    check_two_operands::<f64>();
    check_two_operands::<Float>();
}

fn check_reciprocals<E: Tier>() {
    for x in spans(&ENDS) {
        let found = Interval::<E>::between(x[0], x[1]).recip();
        let beside_zero = [-1e-320, 1e-320].into_iter().filter(|tiny| (x[0]..=x[1]).contains(tiny));
        let values = members(x).filter(|x| *x != 0.0).chain(beside_zero).map(|x| real(x).recip()).collect_vec();
        assert_range(&found, &values, false, || format!("1/{x:?}"));
        let keeps_sign = (x[0] < 0.0 || found.lower >= real(0.0)) && (x[1] > 0.0 || found.upper <= real(0.0));
        assert!(keeps_sign || x == [0.0; 2], "1/{x:?} is {found:?}");
    }
}

#[test]
fn reciprocals_are_unbounded_on_the_side_that_meets_zero() {
    check_reciprocals::<f64>();
    check_reciprocals::<Float>();
}

#[test]
fn doubles_round_outward_through_overflow_and_underflow() {
    let sizes = [5e-324, 1.5e-323, 3e-308, 1e-160, 0.1, 0.5, 1.5, 3.0, 4.0, 1.0 + f64::EPSILON, 1e160, f64::MAX];
    let numbers = sizes.into_iter().flat_map(|size| [size, -size]);
    // Enough bits for the sum of any two doubles.
    let exact = |number: f64| Float::with_val(2200, number);
    for (x, y) in iproduct!(numbers.clone(), numbers) {
        let (a, b) = (Interval::<f64>::exact(x), Interval::exact(y));
        assert_holds(&(&a + &b), &(exact(x) + y), || format!("{x:e} + {y:e}"));
        assert_holds(&(&a * &b), &(exact(x) * y), || format!("{x:e} * {y:e}"));
        assert_holds(&(&a / &b), &(exact(x) / y), || format!("{x:e} / {y:e}"));
        let quotient = Interval::new(End::div(&x, &y, Down), End::div(&x, &y, Up));
        assert_holds(&quotient, &(exact(x) / y), || format!("the end {x:e} / {y:e}"));
        assert_holds(&a.over(3), &(exact(x) / 3), || format!("{x:e} / 3"));
        assert_holds(&(&a * &b.hull(&Interval::one())), &(exact(x) * y), || format!("{x:e} * [1, {y:e}]"));
        assert_eq!(a.middle(), x);
    }
}

#[test]
fn doubles_are_not_rounded_where_nothing_is_lost() {
    let between = Interval::<f64>::between;
    let (x, four) = (between(0.1, 0.3), between(4.0, 4.0));
    assert_eq!([&x * &four, &four * &x], [between(0.4, 1.2); 2]);
    assert_eq!([&between(0.0, 0.3) * &four, &four * &between(0.0, 0.3)], [between(0.0, 1.2); 2]);
    assert_eq!([&x / &four, x.over(4)], [between(0.025, 0.075); 2]);
    assert_eq!(&between(-0.3, 0.0) / &between(-4.0, -4.0), between(0.0, 0.075));
    assert_eq!(&between(-0.3, 0.0) * &four, between(-1.2, 0.0));
    assert_eq!(&between(-5.0, 3.0) + &four, between(-1.0, 7.0));
    assert_eq!(Interval::zero().over(3), between(0.0, 0.0));
    assert_eq!(between(1e-200, 1e-200).square().lower, 0.0);
}

fn check_constants<E: Tier>() {
    let extreme = [power_of_ten(400), power_of_ten(-400), ratio(7, 3) * power_of_ten(-320)];
    for size in [ratio(1, 3), ratio(1, 10), ratio(5, 7)].into_iter().chain(extreme) {
        for number in [-size.clone(), size] {
            let truth = Float::with_val(BITS, &number);
            assert_holds(&Interval::<E>::rational(&number, 53), &truth, || number.to_string());
            assert_holds(&Interval::<E>::enclosing(&Enclosure::point(number.clone()), 53), &truth, String::new);
        }
    }
    assert_range(&Interval::<E>::pi(53), &[Float::with_val(BITS, Constant::Pi)], true, || "pi".into());
    assert_eq!(Interval::<E>::entire().enclosure(), Enclosure::ENTIRE);
    assert_eq!(Interval::<E>::nonnegative().enclosure(), Enclosure::nonnegative());
    assert_eq!(Interval::<E>::enclosing(&Enclosure::ENTIRE, 53), Interval::entire());
}

#[test]
fn constants_lie_between_their_roundings() {
    check_constants::<f64>();
    check_constants::<Float>();
}

#[test]
fn a_result_has_the_precision_of_its_finer_operand() {
    let (coarse, fine) = (Interval::<Float>::exact(3.0), Interval::rational(&ratio(1, 7), 200));
    for result in [&coarse + &fine, &coarse * &fine, &coarse / &fine, coarse.widen(200).sqrt()] {
        assert!(result.width() < 1e-55, "{result:?}");
    }
}

#[test]
fn floats_too_long_for_a_fraction_are_rounded_outward() {
    for (sign, exponent) in iproduct!([-3, 3], [-70_000, -65_539, -60_000, 60_000, 65_535, 70_000i32]) {
        let found = Interval::point(Float::with_val(53, sign) << exponent).enclosure();
        let truth = Extended::from(Rational::from(sign) << exponent);
        assert!(found.lower <= truth && truth <= found.upper, "{sign}·2^{exponent}");
        assert_eq!(found.exact().is_some(), exponent.abs() == 60_000, "{sign}·2^{exponent}");
        assert_ne!(found.signs(), Signs::ANY);
    }
}

#[test]
fn a_precise_interval_is_rounded_outward_to_doubles() {
    for number in [ratio(1, 3), ratio(-1, 10)] {
        let truth = Float::with_val(BITS, &number);
        assert_range(&Interval::point(truth.clone()).to_fast(), &[truth], true, || number.to_string());
    }
    assert_eq!(Interval::<Float>::between(1.0, 2.0).to_fast(), Interval::between(1.0, 2.0));
}

#[test]
fn a_count_scales_both_ends() {
    for (x, count) in iproduct!(spans(&[-0.7, 0.0, 0.1]), 1..5u8) {
        let a = Interval::<f64>::between(x[0], x[1]);
        assert_range(&a.times(count.into()), &x.map(|end| real(end) * count), true, || format!("{x:?} * {count}"));
        assert_range(&a.over(count.into()), &x.map(|end| real(end) / count), true, || format!("{x:?} / {count}"));
    }
}

#[test]
fn a_sum_of_products_covers_the_rounding_of_each_product_and_each_partial_sum() {
    let tiny = f64::EPSILON / 2.0;
    // Each small term is lost when it is added to 1.
    let lost = [vec![(1.0, 1.0)], vec![(tiny, 1.0); 40], vec![(-1.0, 1.0)]].concat();
    // Each product is rounded down by nearly half a step, and then cancels.
    let (a, b) = (1.0 + 2f64.powi(-26), 1.0 + 2f64.powi(-27) - f64::EPSILON);
    let cancelled = [(a, b), (-(a * b), 1.0)].repeat(20);
    let opposed = vec![(a, b), (-a, b + 2.0 * f64::EPSILON)];
    // All three roundings go the same way, which leaves nothing for a fourth.
    let piled = vec![(0.99 * tiny, 1.0), (a, b), (0.99 * tiny, 1.0)];
    let underflowed = vec![(1e-200, 1e-200); 3];
    let overflowed = vec![(1e200, 1e200), (-1e200, 1e200), (1.0, 1.0)];
    for (terms, sign, slack) in
        iproduct!([lost, cancelled, opposed, piled, underflowed, overflowed], [1.0, -1.0], [0.0, 1.0])
    {
        // With slack, each first factor reaches to 0.
        let factors = |(a, b): &(f64, f64)| {
            (Interval::exact(sign * a).hull(&Interval::exact(sign * a * (1.0 - slack))), Interval::<f64>::exact(*b))
        };
        let pairs = terms.iter().map(factors).collect_vec();
        let exact = pairs.iter().fold(Enclosure::zero(), |sum, (a, b)| &sum + &(&a.enclosure() * &b.enclosure()));
        let found = Interval::dot(pairs.iter().map(|(a, b)| (a, b)), true).enclosure();
        assert!(found.lower <= exact.lower && exact.upper <= found.upper, "{terms:?}, {sign}, {slack}");
    }
}

#[test]
fn a_sum_of_products_is_unbounded_if_one_product_is() {
    let ends = [-OO, -1.0, 0.0, 1.0, OO];
    for (x, y) in iproduct!(spans(&ends), spans(&ends)) {
        let (a, b) = (Interval::<f64>::between(x[0], x[1]), Interval::between(y[0], y[1]));
        let values = iproduct!(members(x), members(y)).map(|(x, y)| real(x) * y).collect_vec();
        assert_range(&Interval::dot([(&a, &b)].into_iter(), true), &values, false, || format!("{x:?} * {y:?}"));
    }
}
