//! The short rule for equations, on claims that lie just outside its conditions.

use super::Verdict;
use super::probe::Probe;
use crate::kernel::expr::{Binding, Expr, Measure, Range, Symbol};
use crate::kernel::number::{Enclosure, Extended, Signs};

#[test]
fn a_probe_judges_only_plain_equations_at_points_that_they_speak_of() {
    let symbol = Symbol::new("x");
    let [x, z, one] = &[Expr::from(&symbol), Expr::from(&Symbol::new("z")), 1.into()];
    let equal = |a: &Expr, b: &Expr| a.compare(Signs::ZERO, b);
    let doubled = |a: &Expr| equal(&(&(x + a) * &2.into()), &(&(x * &2.into()) + &(a * &2.into())));
    let (free, written) = (&[][..], &[Binding::new(&symbol, Range::closed((-1).into(), 1.into()))][..]);
    let identity = equal(&(x + one).square(), &Expr::sum([x.square(), x * &2.into(), 1.into()]));
    let cancelled = equal(&(&(&x.square() - one) / &(x - one)), &(x + one));
    // It is true wherever it has a value, which is for x ≥ 0.
    let has_root = (&(&x.sqrt() * &0.into()) + one).has_sign(Signs::POSITIVE);
    let unknown = Expr::enclosed(z.clone(), Enclosure::ENTIRE);
    let (proved, refuted) = (Some(Verdict::Proved), Some(Verdict::Refuted));
    for (statement, over, given, verdict) in [
        (identity.clone(), written, one, proved),
        (identity.clone(), free, &has_root, proved),
        (identity.clone(), written, &has_root, None),
        (identity, free, &(&x.square() + one).at_most(x), None),
        (equal(x, x), written, one, proved),
        (equal(x, x), free, &(&x.square() + one).at_most(x), None),
        (cancelled.clone(), free, one, proved),
        (cancelled, written, one, None),
        (equal(&x.abs(), x), written, one, refuted),
        (equal(&x.abs(), x), written, &x.has_sign(Signs::POSITIVE), proved),
        (equal(&x.abs(), x), free, &has_root, proved),
        (equal(&(&x.abs() + &(&x.sqrt() * &0.into())), x), free, one, proved),
        (doubled(&(-&(&x.square() + one)).sqrt()), free, one, None),
        (doubled(z), free, one, None),
        (doubled(&Extended::Infinity.into()), free, one, None),
        (doubled(&unknown), free, one, None),
        (doubled(&Measure::Sup.of(z, &[Binding::new(&Symbol::new("z"), Range::default())]).into()), free, one, None),
    ] {
        let fact = Probe::new(over, given, std::slice::from_ref(&symbol)).judge(&statement);
        assert_eq!(fact.as_ref().map(|fact| fact.verdict()), verdict, "{statement} where {given}");
        if let Some(fact) = fact.filter(|_| verdict == refuted) {
            assert!(statement.at(&fact.witness[0]).is(0));
        }
    }
}
