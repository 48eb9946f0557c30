//! Signs and enclosures, where nothing is rounded unseen.

use itertools::{Itertools, iproduct};

use super::{FAR, OO, members, spans};
use crate::kernel::number::enclosure::{Enclosure, Extended};
use crate::kernel::number::signs::Signs;
use crate::kernel::number::{Rational, ratio};

const SETS: [(Signs, &[i32]); 8] = [
    (Signs::NONE, &[]),
    (Signs::NEGATIVE, &[-2, -1]),
    (Signs::ZERO, &[0]),
    (Signs::POSITIVE, &[1, 2]),
    (Signs::NONPOSITIVE, &[-2, -1, 0]),
    (Signs::NONZERO, &[-2, -1, 1, 2]),
    (Signs::NONNEGATIVE, &[0, 1, 2]),
    (Signs::ANY, &[-2, -1, 0, 1, 2]),
];

fn signs_of(numbers: impl Iterator<Item = i32>) -> Signs {
    let signs = |numbers: Vec<i32>| numbers.into_iter().map(i32::signum).sorted().dedup().collect_vec();
    let found = signs(numbers.collect());
    SETS.iter().find(|set| signs(set.1.to_vec()) == found).unwrap().0
}

#[test]
fn signs_follow_the_numbers_that_have_them() {
    for (a, xs) in SETS {
        assert_eq!(-a, signs_of(xs.iter().map(|x| -x)));
        assert_eq!(!a, signs_of((-2..=2).filter(|x| !xs.contains(x))));
        assert_eq!(a.single(), xs.iter().map(|x| x.cmp(&0)).all_equal_value().ok());
        for exponent in 1..=4 {
            assert_eq!(a.pow(exponent), signs_of(xs.iter().map(|x| x.pow(exponent))));
        }
        for (b, ys) in SETS {
            assert_eq!(a.plus(b), signs_of(iproduct!(xs, ys).map(|(x, y)| x + y)));
            assert_eq!(a * b, signs_of(iproduct!(xs, ys).map(|(x, y)| x * y)));
            assert_eq!(a | b, signs_of(xs.iter().chain(ys).copied()));
            assert_eq!(a & b, signs_of(xs.iter().filter(|x| ys.contains(x)).copied()));
            let truth = xs.iter().map(|x| ys.contains(x)).all_equal_value().ok();
            assert!(xs.is_empty() || a.satisfy(b) == truth, "{a:?} {b:?}");
        }
    }
}

/// The least enclosure of the numbers, of which the large ones come from infinite ends.
fn around(numbers: impl IntoIterator<Item = f64>) -> Enclosure {
    let extended = |number: f64| match Rational::from_f64(number).filter(|_| number.abs() < FAR / 10.0) {
        Some(number) => Extended::Finite(number),
        None if number < 0.0 => Extended::NegativeInfinity,
        None => Extended::Infinity,
    };
    let (lower, upper) = numbers.into_iter().map(extended).minmax().into_option().unwrap();
    Enclosure { lower, upper }
}

#[test]
fn enclosures_are_the_ranges_of_their_operations() {
    let spans = spans(&[-OO, -3.0, -0.5, 0.0, 2.0, 5.0, OO]);
    for &x in &spans {
        let a = around(x);
        assert_eq!(-&a, around(members(x).map(|x| -x)));
        assert_eq!(a.abs(), around(members(x).map(f64::abs)));
        assert_eq!(a.signs(), signs_of(members(x).map(|x| (2.0 * x) as i32)));
        assert_eq!(a.exact().map(Rational::to_f64), (x[0] == x[1]).then_some(x[0]));
        assert_eq!(a.middle(), Rational::from_f64(x[0].midpoint(x[1])));
        for &y in &spans {
            let b = around(y);
            let range = |operation: fn(f64, f64) -> f64| {
                around(iproduct!(members(x), members(y)).map(|(x, y)| operation(x, y)))
            };
            assert_eq!(&a + &b, range(|x, y| x + y));
            assert_eq!(&a - &b, range(|x, y| x - y));
            assert_eq!(&a * &b, range(|x, y| x * y));
            assert_eq!(a.larger(&b), range(f64::max));
            assert_eq!(a.hull(&b), around([x, y].concat()));
            let common = [x[0].max(y[0]), x[1].min(y[1])];
            assert!(common[0] > common[1] || a.meet(&b) == around(common), "{x:?} {y:?}");
        }
    }
}

#[test]
fn infinite_values_add_up_unless_they_are_opposed() {
    let [below, above] = [-OO, OO].map(|end| around([end]));
    assert_eq!(&above + &above, above);
    assert_eq!(&above + &around([2.0]), above);
    assert_eq!(&below + &below, below);
    assert_eq!(&below + &above, Enclosure::ENTIRE);
}

#[test]
fn digits_are_relative_unless_the_value_may_be_zero() {
    for (lower, upper, is_sharp, reaches) in [
        (0, 0, true, true),
        (1000, 1001, true, true),
        (-1001, -1000, true, true),
        (999, 1000, false, false),
        (1, 2, false, false),
        (0, 1, false, true),
        (-1, 1, false, false),
    ] {
        let enclosure = Enclosure::new(ratio(lower, 1000), ratio(upper, 1000));
        assert_eq!((enclosure.is_sharp(3), enclosure.reaches(3)), (is_sharp, reaches), "{enclosure:?}");
    }
    assert!(around([OO]).is_sharp(3) && !around([1.0, OO]).reaches(0));
}
