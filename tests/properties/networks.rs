//! Piecewise-linear networks, about which everything is exact and nothing may be undecided.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rug::Rational;

use crate::line::Graph;
use crate::program::{check, confirm, distance, eval, hair, pinned, witness};
use crate::random::*;
use crate::support::exact;
use crate::term::{Point, Term, X, number};

fn holds(left: &Rational, relation: &str, right: &Rational) -> bool {
    match relation {
        "=" => left == right,
        "!=" => left != right,
        "<" => left < right,
        "<=" => left <= right,
        _ => panic!("{relation} is not a relation"),
    }
}

/// A few hundred points at most, many of them on kinks and jumps.
fn samples(region: &Region) -> Vec<Point> {
    region.grid([48, 12, 4, 2, 2][region.0.len() - 1])
}

/// The same function, with each unit written through other ones.
fn respelled(term: &Term) -> Term {
    match term {
        Term::Number(_) | Term::Symbol(_) => term.clone(),
        Term::Call(function, inner) => {
            let (t, minus_t) = (respelled(inner), Term::clone(inner).call("-"));
            match *function {
                "relu" => t + minus_t.call("relu"),
                "abs" => t.join("max", minus_t),
                "step" => (number(1) + t.call("sign")).join("min", number(1)),
                "sign" => t.call("step") - minus_t.call("step"),
                "floor" => minus_t.call("ceil").call("-"),
                _ => minus_t.call("floor").call("-"),
            }
        }
        Term::Binary(operator, left, right) => {
            let (left, right) = (respelled(left), respelled(right));
            match *operator {
                "max" => (left - right.clone()).call("relu") + right,
                "min" => left.clone() - (left - right).call("relu"),
                _ => left.join(operator, right),
            }
        }
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn quantities_in_one_input_are_those_of_the_graph(
        f in prop_oneof![network(1, 3, KINKS), network(1, 3, KINKS_AND_JUMPS)],
        ends in interval(),
        closed in any::<[bool; 2]>(),
    ) {
        let graph = Graph::new(&f, &ends, closed);
        let (open, close) = (if closed[0] { '[' } else { '(' }, if closed[1] { ']' } else { ')' });
        let of = |quantity: &str| format!("{quantity}(f(x), x in {open}{}, {}{close})", ends[0], ends[1]);
        let mut statements = vec![format!("let f(x) = {f}")];
        statements.extend(pinned(&of("integral"), &graph.integral()));
        statements.extend(pinned(&of("l1"), &graph.l1()));
        statements.extend(pinned(&of("sup"), &graph.sup()));
        statements.extend(pinned(&of("inf"), &graph.inf()));
        statements.extend(pinned(&of("linf"), &graph.linf()));
        match graph.lipschitz() {
            Some(constant) => {
                statements.extend(pinned(&of("lipschitz"), &constant));
                statements.push(format!("claim {} = {}", of("pieces"), graph.count()));
            }
            None => statements.push(format!("claim {} = oo", of("lipschitz"))),
        }
        confirm(&statements);
    }

    #[test]
    fn values_are_those_of_point_evaluation((f, region) in network_on_region(KINKS_AND_JUMPS)) {
        let mut statements = vec![format!("let f({}) = {f}", region.inputs().join(", "))];
        statements.extend(samples(&region).iter().step_by(7).map(|point| {
            let arguments = region.inputs().iter().map(|name| &point[*name]).join(", ");
            format!("claim f({arguments}) = {}", f.at(point))
        }));
        confirm(&statements);
    }

    /// A function of w·x has the range of its profile, and is steeper by the sum of the |w_j|.
    #[test]
    fn ridges_have_the_quantities_of_their_profile(
        profile in network(1, 2, KINKS),
        (weights, region) in (2..=5_usize).prop_flat_map(|inputs| (vec(nonzero(), inputs), region(inputs))),
    ) {
        let along = weighted_sum(Rational::new(), weights.iter().cloned().zip(INPUTS.map(Term::Symbol)));
        let (start, end) = region.grid(1).iter().map(|corner| along.at(corner)).minmax().into_option().unwrap();
        let graph = Graph::closed(&profile, &[start, end]);
        let gain: Rational = weights.into_iter().map(Rational::abs).sum();
        let of = |quantity: &str| format!("{quantity}(p({along}), {region})");
        confirm(&[
            format!("let p(x) = {profile}"),
            format!("claim {} = {}", of("sup"), graph.sup()),
            format!("claim {} = {}", of("inf"), graph.inf()),
            format!("claim {} = {}", of("lipschitz"), graph.lipschitz().unwrap() * gain),
            format!("claim {} = {}", of("pieces"), graph.count()),
        ]);
    }

    #[test]
    fn products_of_one_input_networks_integrate_factor_by_factor(
        factors in vec((network(1, 1, KINKS_AND_JUMPS), interval()), 2..=4),
    ) {
        let renamed = factors.iter().zip(INPUTS).map(|((factor, _), name)| factor.substitute(&|_| Term::Symbol(name)));
        let product = renamed.reduce(|product, factor| product * factor).unwrap();
        let region = Region(factors.iter().map(|(_, ends)| ends.clone()).collect());
        let truth: Rational = factors.iter().map(|(factor, ends)| Graph::closed(factor, ends).integral()).product();
        confirm(&[format!("claim integral({product}, {region}) = {truth}")]);
    }

    #[test]
    fn integrals_add_over_a_split_region(
        (f, region) in network_on_region(KINKS_AND_JUMPS),
        axis in any::<Index>(),
        share in share(),
        slant in affine(5),
    ) {
        let axis = axis.index(region.0.len());
        let [start, end] = region.0[axis].clone();
        let cut: Rational = (end - &start) * share * 6 / 7 + start;
        let (mut below, mut above) = (region.clone(), region.clone());
        (below.0[axis][1], above.0[axis][0]) = (cut.clone(), cut);
        let slant = slant.substitute(&|name| if region.inputs().contains(&name) { Term::Symbol(name) } else { number(0) });
        let whole = exact(&eval(&format!("integral({f}, {region})")));
        confirm(&[
            format!("let f = {f}"),
            format!("claim integral(f, {below}) + integral(f, {above}) = {whole}"),
            format!("claim integral(f*ind({slant} < 0), {region}) + integral(f*step({slant}), {region}) = {whole}"),
            format!("claim 2*integral(relu(f), {region}) - l1(f, {region}) = {whole}"),
            format!("claim sup(f, {region}) = max(sup(f, {below}), sup(f, {above}))"),
        ]);
    }

    /// The map x -> scale·x + shear·(the last input) + shift takes a slanted region in all of space onto the box.
    #[test]
    fn integrals_follow_a_change_of_variables(
        (f, region) in network_on_region(&["relu", "abs", "step", "sign"]),
        (scale, shear, shift) in (nonzero(), fraction(), fraction()),
    ) {
        let last = region.inputs()[1..].last().map_or(number(0), |name| Term::Symbol(name));
        let image = number(&scale) * X + number(shear) * last + number(shift);
        let map = |name| if name == "x" { image.clone() } else { Term::Symbol(name) };
        let sides = region.inputs().iter().zip(&region.0);
        let inside = sides.map(|(name, [start, end])| format!("{start} <= {} <= {end}", map(name))).join(" and ");
        let space = region.inputs().iter().rev().map(|name| format!("{name} in R")).join(", ");
        let moved = format!("{}*ind({inside})", f.substitute(&map));
        let claim = |norm| format!("claim {norm}({moved}, {space})*abs({scale}) = {norm}({f}, {region})");
        confirm(&["integral", "l1"].map(claim));
    }

    #[test]
    fn the_supremum_bounds_every_point_and_is_approached((f, region) in network_on_region(KINKS_AND_JUMPS)) {
        let sup = exact(&eval(&format!("sup({f}, {region})")));
        prop_assert!(samples(&region).iter().all(|point| f.at(point) <= sup));
        let lower = &sup - hair();
        let claims = confirm(&[format!("claim {f} <= {sup} for {region}"), format!("refute {f} <= {lower} for {region}")]);
        let point = &witness(&claims[1])[0];
        prop_assert!(region.contains(point) && f.at(point) > lower, "{point:?}");
    }

    #[test]
    fn the_lipschitz_constant_bounds_every_pair_and_is_approached((f, region) in network_on_region(KINKS)) {
        let slope = |from: &Point, to: &Point| (f.at(from) - f.at(to)).abs() / distance(from, to);
        let constant = exact(&eval(&format!("lipschitz({f}, {region})")));
        prop_assert!(samples(&region).iter().tuple_windows().all(|(from, to)| slope(from, to) <= constant));
        prop_assume!(constant > 0);
        let lower = constant - hair();
        let pair = witness(&confirm(&[format!("refute lipschitz({f}, {region}) <= {lower}")])[0]);
        prop_assert!(pair.iter().all(|point| region.contains(point)) && slope(&pair[0], &pair[1]) > lower, "{pair:?}");
    }

    /// Comparing with the extreme sampled values makes the verdict turn on ties and single points.
    #[test]
    fn a_comparison_holds_at_every_sample_or_fails_at_its_witness(
        (f, region) in network_on_region(KINKS_AND_JUMPS),
        other in fraction(),
    ) {
        let values = samples(&region).iter().map(|point| f.at(point)).collect_vec();
        let levels = [values.iter().max().unwrap(), values.iter().min().unwrap(), &other];
        let comparisons = levels.into_iter().cartesian_product(["=", "!=", "<", "<="]).collect_vec();
        let statements = comparisons.iter().map(|(level, relation)| format!("claim {f} {relation} {level} for {region}"));
        for (claim, (level, relation)) in check(&statements.collect_vec()).iter().zip_eq(comparisons) {
            if claim["verdict"] == "proved" {
                prop_assert!(values.iter().all(|value| holds(value, relation, level)), "{claim}");
            } else {
                let point = &witness(claim)[0];
                prop_assert!(region.contains(point) && !holds(&f.at(point), relation, level), "{claim}");
                prop_assert_eq!(exact(&claim["left"]), f.at(point));
            }
        }
    }

    #[test]
    fn equality_survives_respelling_but_not_a_change_at_one_point(
        (f, region) in network_on_region(KINKS_AND_JUMPS),
        place in any::<Index>(),
        steps in select(&[1, 2, 3]),
    ) {
        let place = place.get(&region.grid(steps)).clone();
        let there = place.iter().map(|(name, value)| format!("{name} = {value}")).join(" and ");
        let same = respelled(&f);
        let claims = confirm(&[
            format!("claim {f} = {same} for {region}"),
            format!("refute {f} = {same} + {}*ind({there}) for {region}", hair()),
        ]);
        prop_assert_eq!(witness(&claims[1]), [place]);
    }
}

proptest! {
    #![proptest_config(config(8))]

    /// A floor has endless pieces on the line, but only those under the indicator count.
    #[test]
    fn an_indicator_cuts_a_staircase_down_to_its_interval(inner in affine(1), ends in interval()) {
        let stairs = inner.call("floor");
        let integral = format!("integral({stairs}*ind({} <= x <= {}), x in R)", ends[0], ends[1]);
        prop_assert_eq!(exact(&eval(&integral)), Graph::closed(&stairs, &ends).integral());
    }
}
