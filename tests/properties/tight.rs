//! `prove` must accept a parameter that just suffices, and reject one that misses by a hair.

use proptest::prelude::*;
use proptest::sample::select;

use crate::construction::{Design, design};
use crate::line::Graph;
use crate::program::{claim, confirm, distance, hair, prove, witness};
use crate::random::*;
use crate::support::exact;
use crate::term::{Term, X, number};

fn assert_verdict(target: &Term, options: &str, id: &str, verdict: &str) {
    let document = prove(&target.to_string(), options);
    assert_eq!(claim(&document, id)["verdict"], verdict, "{id} in prove '{target}' {options}");
}

/// A target in up to two inputs, and its least Lipschitz constant, which it attains in the cube.
fn attained_constant() -> impl Strategy<Value = (Term, Term)> {
    (nonzero(), positive(), share(), 0..8_usize).prop_map(|(height, rate, place, shape)| {
        let (y, rate, place) = (|| Term::Symbol("y"), || number(&rate), || number(&place));
        let t = || rate() * (X - place());
        let (shape, constant) = match shape {
            0 => (t().call("sin"), rate()),
            1 => (t().call("tanh"), rate()),
            2 => (t().call("sigmoid"), rate() / number(4)),
            3 => (t().call("exp"), rate() * (rate() * (number(1) - place())).call("exp")),
            4 => ((X + rate()).call("ln"), number(1) / rate()),
            5 => (X.pow(3) + rate() * X * y(), number(3) + number(2) * rate()),
            6 => ((t() + y()).call("atan"), rate() + number(1)),
            _ => (((X - place()).pow(2) + y().pow(2)).call("sqrt"), number(2).call("sqrt")),
        };
        (number(&height) * shape, number(height.abs()) * constant)
    })
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn rho_is_tight_for_a_network(g in network(1, 2, KINKS)) {
        let rho = Graph::closed(&g, &Region::unit(1).0[0]).lipschitz().unwrap();
        prop_assume!(rho > 0);
        assert_verdict(&g, &format!("--eps 1 --rho {rho}"), "lipschitz", "proved");
        let less = rho - hair();
        let pair = witness(claim(&prove(&g.to_string(), &format!("--eps 1 --rho {less}")), "lipschitz"));
        prop_assert!(pair.iter().all(|point| Region::unit(1).contains(point)), "{pair:?}");
        prop_assert!((g.at(&pair[0]) - g.at(&pair[1])).abs() > less * distance(&pair[0], &pair[1]), "{pair:?}");
    }

    #[test]
    fn rho_is_tight_for_a_curved_target((g, rho) in attained_constant()) {
        let verdict = |rho: &Term| {
            // A claim this close to the truth may be undecided, and would spend all that it is given.
            let options = format!("--eps 1 --cells 1 --budget 5 --rho {}", rho.to_string().replace(' ', ""));
            claim(&prove(&g.to_string(), &options), "lipschitz")["verdict"].clone()
        };
        prop_assert_eq!(verdict(&rho), "proved");
        prop_assert_ne!(verdict(&(rho - number(hair()))), "proved");
    }

    #[test]
    fn eps_is_tight_for_the_grid_and_the_theorem(g in network(1, 2, KINKS), design in design(1..=5)) {
        let total = Graph::closed(&(design.network(&g) - g.clone()), &Region::unit(1).0[0]).l1();
        for (id, eps) in [("grid", design.grid_sup(&g)), ("theorem", total / 2)] {
            prop_assume!(eps > 0);
            assert_verdict(&g, &format!("{design} --eps {eps}"), id, "proved");
            assert_verdict(&g, &format!("{design} --eps {}", eps - hair()), id, "refuted");
        }
    }

    #[test]
    fn gamma_is_tight_for_the_pulse(cells in 1..=1000_u32) {
        let width = rug::Rational::from((1, cells));
        assert_verdict(&X, &format!("--eps 1 --cells {cells} --gamma {width}"), "pulse", "proved");
        assert_verdict(&X, &format!("--eps 1 --cells {cells} --gamma {}", width + hair()), "pulse", "refuted");
    }

    /// With ε set so that the bump spends exactly its budget, any softer ramp overspends.
    #[test]
    fn gamma_is_tight_for_the_bump(g in prop_oneof![affine(1), affine(2)], design in design(3..=4)) {
        let quantities = &prove(&g.to_string(), &format!("{design} --eps 1"))["quantities"];
        let eps = exact(&quantities["alpha_sum"]) * exact(&quantities["bump_l1"]);
        let softer = Design { gamma: &design.gamma + hair(), ..design.clone() };
        assert_verdict(&g, &format!("{design} --eps {eps}"), "bump", "proved");
        assert_verdict(&g, &format!("{softer} --eps {eps}"), "bump", "refuted");
    }
}

proptest! {
    #![proptest_config(config(32))]

    /// Each inequality is an equality where t = 0, which is an inner point or an end.
    #[test]
    fn a_bound_that_is_touched_is_proved_and_no_better_one(
        (left, right) in select(&[
            ("1 + t", "exp(t)"),
            ("cos(t)", "1"),
            ("1 - t^2/2", "cos(t)"),
            ("abs(sin(t))", "abs(t)"),
            ("abs(tanh(t))", "abs(t)"),
            ("ln(1 + t^2)", "t^2"),
            ("sqrt(1 + t^2)", "1 + t^2/2"),
            ("t^3", "t^2 + t^4"),
        ]),
        (rate, place) in (nonzero(), share()),
    ) {
        confirm(&[
            format!("let t = ({rate})*(x - {place})"),
            format!("claim {left} <= {right} for x in [0, 1]"),
            format!("refute {left} < {right} for x in [0, 1]"),
            format!("refute {left} <= {right} - {} for x in [0, 1]", hair()),
        ]);
    }
}
