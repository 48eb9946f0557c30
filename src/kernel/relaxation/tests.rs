//! Real rounding errors stay far below their bounds, so these tests hold the bounds to the theory.

use super::Real;
use super::backward::{Purpose, mean_abs};
use super::circuit::{Circuit, Gate};
use super::forward::Pass;
use crate::kernel::expr::{Expr, Function, Symbol};
use crate::kernel::number::power_of_ten;
use crate::kernel::taylor::{Linear, Side};

fn x() -> Expr {
    Expr::from(&Symbol::new("x"))
}

fn relu(argument: &Expr) -> Expr {
    argument.apply(Function::Relu)
}

fn with_pass<T>(function: &Expr, (lower, upper): (f64, f64), look: impl FnOnce(Option<Pass<'_>>) -> T) -> T {
    let circuit = Circuit::new(function, &[Symbol::new("x")]).unwrap();
    look(Pass::new(&circuit, &mut circuit.curves.clone(), &[Side::new(Real::exact(lower), Real::exact(upper))]))
}

#[test]
fn each_sum_allows_for_the_rounding_of_all_its_terms() {
    let third = &(&x() * &Expr::ratio(1000, 3));
    let function =
        &relu(&(&relu(third) - &(&x().abs() * &7.into()))) + &(&relu(&(third + &Expr::ratio(1, 7))) * &9.into());
    for ends in [(-1.0, 2.0), (-50.0, 50.0), (3.0, 4.0)] {
        with_pass(&function, ends, |pass| {
            let pass = pass.unwrap();
            for (position, gate) in pass.circuit.gates.iter().enumerate() {
                let Gate::Sum(terms, bias) = gate else { continue };
                let sizes = terms.iter().map(|(read, weight)| weight.abs() * pass.range(*read).magnitude());
                assert!(pass.slack[position] >= 0.999 * pass.rounding * (sizes.sum::<f64>() + bias.magnitude()));
                assert!(pass.rounding > terms.len() as f64 * f64::EPSILON);
                let reach = pass.coefficients(position).map(f64::abs).sum::<f64>() + pass.error(position).upper;
                assert!(pass.range(position).upper > pass.constant(position) + reach * (1.0 + f64::EPSILON));
            }
        });
    }
}

#[test]
fn each_reader_of_a_gate_counts_towards_its_rounding() {
    let function = &(&relu(&x()) * &x().apply(Function::Sin)) * &x().abs();
    let circuit = Circuit::new(&function, &[Symbol::new("x")]).unwrap();
    assert_eq!((circuit.size.kinks, circuit.size.bends), (2, 3));
    assert!(circuit.fan >= 3);
}

#[test]
fn the_model_allows_for_the_rounding_of_every_gate() {
    // Each gate counts once in the value.
    with_pass(&(&relu(&x()) + &Expr::ratio(1000, 3)), (-100.0, 200.0), |pass| {
        let pass = pass.unwrap();
        let (bias, kink) = (Real::rational(&(power_of_ten(3) / 3), 53), pass.rounding * 200.0);
        let noise = pass.slack[1..].iter().sum::<f64>() + bias.width() + f64::EPSILON * bias.lower + kink;
        assert!(pass.model(Purpose::Maximum).unwrap().noise >= 3.9999 * noise);
    });
    with_pass(&(&x() * &Expr::ratio(1000, 3)), (0.0, 1.0), |pass| {
        let (slope, rounding) = pass.map(|pass| (pass.steepness().unwrap().0, pass.rounding)).unwrap();
        assert!(slope.width() >= 4.0 * rounding * slope.lower);
    });
    let steep = relu(&(&relu(&(&x() * &Expr::ratio(1000, 3))) * &Expr::ratio(1000, 7)));
    with_pass(&steep, (1.0, 2.0), |pass| {
        let (slope, rounding) = pass.map(|pass| (pass.steepness().unwrap().0, pass.rounding)).unwrap();
        assert!(slope.width() >= 10.0 * rounding * slope.lower);
    });
}

#[test]
fn sizes_that_could_hide_an_underflow_are_refused() {
    let huge = Expr::from(power_of_ten(105));
    let cancelling = &(&huge * &relu(&x())) - &(&huge * &x().abs());
    let biased = &x() + &huge;
    assert!([cancelling, biased].iter().all(|function| with_pass(function, (1.0, 2.0), |pass| pass.is_none())));
    let steep = &huge * &x();
    assert!(with_pass(&steep, (0.0, 1e-20), |pass| pass.unwrap().steepness().is_none()));
}

#[test]
fn moments_bound_the_mean_size_in_many_inputs() {
    // For four slopes s, the mean size is 14s/15 about 0, and 61s/30 about 2s.
    let line =
        |value: Real| Linear { value, slopes: [Real::exact(30.0); 4].into_iter().collect(), mean: value, odd: 0.0 };
    for (value, truth) in [(Real::zero(), 28.0), (Real::exact(60.0), 61.0), (Real::between(-60.0, 60.0), 61.0)] {
        let found = mean_abs(&line(value));
        assert!(found.lower <= truth && truth <= found.upper, "{value:?}");
    }
}
