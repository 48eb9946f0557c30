//! Where an answer may lack a value, and where a key jumps.

use super::domain::Domain;
use super::mark::{Finding, Flaw, Outcome};
use crate::kernel::expr::{Binding, Expr, Function, Range, Symbol};
use crate::kernel::number::Signs;

fn grade(outcome: Outcome) -> &'static str {
    match outcome {
        Ok(()) => "right",
        Err(Finding::Wrong(_)) => "wrong",
        Err(_) => "open",
    }
}

fn symbols() -> [Expr; 3] {
    ["a", "b", "n"].map(|name| Expr::from(&Symbol::new(name)))
}

#[test]
fn an_answer_is_wrong_only_if_it_lacks_a_value_on_a_set_with_area() {
    let ([a, b, _], one) = (&symbols(), &Expr::from(1));
    let nothing = &(a + one).square() - &Expr::sum([a.square(), a * &2.into(), 1.into()]);
    let rows: [(Expr, &[&str]); 17] = [
        ((a - b).recip(), &["right"]),
        (a.square().apply(Function::Ln), &["right"]),
        ((&a.apply(Function::Exp) - &b.square()).recip(), &["right", "open"]),
        ((&a.abs() - one).recip(), &["right", "open"]),
        ((&a.abs() - a).recip(), &["wrong"]),
        (a.larger(&0.into()).recip(), &["wrong"]),
        (a.apply(Function::Ln), &["wrong"]),
        (a.pow(&Expr::ratio(1, 4)), &["wrong"]),
        (&a.sqrt() + &a.pow(&3.into()), &["wrong"]),
        (a.pow(&Expr::ratio(1, 3)), &["open"]),
        ((&nothing + one).apply(Function::Atanh), &["wrong", "open"]),
        ((&(&a.square().apply(Function::Ln) / &2.into()).apply(Function::Exp) - a).recip(), &["wrong", "open"]),
        ((&a.apply(Function::Exp) - one).recip(), &["right"]),
        (nothing.recip(), &["wrong", "open"]),
        ((&a.square().sqrt() - a).recip(), &["wrong", "open"]),
        ((&a.apply(Function::Sin).apply(Function::Asin) - a).recip(), &["wrong", "open"]),
        (a.has_sign(Signs::POSITIVE).recip(), &["wrong"]),
    ];
    for (answer, grades) in rows {
        let found = grade(crate::budget::separately(1_000_000, || Domain::everywhere().has_values(&answer, one)).0);
        assert!(grades.contains(&found), "{answer} is {found}");
    }
}

#[test]
fn a_value_is_missed_only_where_the_key_has_one_and_the_question_speaks() {
    let ([a, b, n], one) = (&symbols(), &Expr::from(1));
    let given = |given: Expr| Domain { given, ..Domain::everywhere() };
    let over = |range: Range| Domain { over: vec![Binding::new(&Symbol::new("n"), range)], ..Domain::everywhere() };
    // It has no value for a ≤ 0, and none at a = 1, where no rule for null sets applies.
    let gappy = &a.apply(Function::Ln) / &(&a.abs() - one);
    let has_root = (&(&a.sqrt() * &0.into()) + one).has_sign(Signs::POSITIVE);
    let between = &(&n.square() - n).sqrt() + &(&a.abs() - one).recip();
    for (domain, answer, key, barred) in [
        (over(Range { integers: true, ..Range::unit() }), between, 1.into(), "wrong"),
        (Domain::everywhere(), gappy.clone(), a.apply(Function::Ln), "wrong"),
        (given(a.has_sign(Signs::POSITIVE)), gappy.clone(), 1.into(), "wrong"),
        (given(has_root), gappy, 1.into(), "wrong"),
        (Domain::everywhere(), &a.sqrt() + &b.sqrt(), a.sqrt(), "right"),
        (over(Range::unit()), (a + n).sqrt(), 1.into(), "right"),
        (over(Range { integers: true, ..Range::unit() }), (a + n).sqrt(), 1.into(), "right"),
    ] {
        assert_ne!(grade(domain.has_values(&answer, &key)), barred, "{answer} for {key}");
    }
    let key_has_none = n.compare(Signs::ZERO, &n.recip());
    assert_eq!(grade(over(Range::unit()).holds(&key_has_none, std::slice::from_ref(n), |_| Flaw::Choice)), "open");
}

#[test]
fn a_function_jumps_only_along_real_inputs_and_only_if_its_values_do() {
    let ([a, _, n], names) = (&symbols(), ["a", "n"].map(Symbol::new));
    let over = vec![Binding::new(&names[1], Range { integers: true, ..Range::default() })];
    let (domain, step) = (Domain { over, ..Domain::everywhere() }, &a.apply(Function::Step));
    assert!(domain.jumps(step, &names[..1]));
    assert!(!domain.jumps(&(a * step), &names[..1]));
    assert!(!domain.jumps(&n.apply(Function::Step), &names[1..]));
    assert!(!domain.jumps(&(a + &n.apply(Function::Step)), &names));
}
