//! Proofs by tangents to convex and concave functions, and by taking logarithms so that those can be drawn.

use itertools::Itertools;

use super::estimate::has_factorial;
use super::prover::{Prover, after, inequality, share};
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Function, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Increasing, Proof, Rule, Tangent};

const LONGEST: u32 = 120;
/// With more values of one function, no tangents are drawn between them.
const MOST_POINTS: usize = 5;
/// How much longer than the goal what remains of it may be.
const SLACK: u32 = 4;

/// A value of `exp`, `ln` or a power that is no polynomial, as that function of `t` and its argument.
fn as_curve(value: &Expr, t: &Expr) -> Option<(Expr, Expr)> {
    match value.node() {
        _ if value.is_constant() => None,
        Node::Apply(function @ (Function::Exp | Function::Ln), u) => Some((t.apply(*function), u.clone())),
        Node::Power(u, power) if !u.is_constant() && !power.number().is_some_and(|power| power.is_integer()) => {
            Some((t.pow(power), u.clone()))
        }
        _ => None,
    }
}

fn has_varying_exponent(side: &Expr) -> bool {
    match side.node() {
        Node::Product(factors) => factors.iter().any(has_varying_exponent),
        node => matches!(node, Node::Power(_, u) | Node::Apply(Function::Exp, u) if !u.is_constant()),
    }
}

impl Prover<'_> {
    /// Takes from the difference of the sides the multiple of each tangent's gap that removes one value of the function.
    fn by_gaps(&self, goal: &Expr, tangents: Vec<(Expr, Tangent)>) -> Option<Proof> {
        let ((difference, wanted), value) = (inequality(goal)?, self.new_symbol(goal));
        let rate = |expr: &Expr, part: &Expr| {
            Some(expr.replacing(part, &(&value).into()).derivative(&value)).filter(|rate| !rate.uses(&value))
        };
        let (mut lemmas, mut multiples) = (Vec::new(), Vec::new());
        for (part, tangent) in tangents {
            let bound = tangent.bound(&self.context)?;
            let (gap, rule) = (inequality(&bound)?.0, Rule::Tangent(Box::new(tangent)));
            if self.context.are_equal(&gap, &difference) {
                return self.conclude(goal, rule, Vec::new());
            }
            let weight = self.tidy(&(&rate(&difference, &part)? / &rate(&gap, &part)?));
            if self.context.holds(&weight.has_sign(Signs::NONNEGATIVE)) {
                lemmas.push(self.conclude(&bound, rule, Vec::new())?);
                multiples.push(&weight * &gap);
            }
        }
        if let [_] = lemmas[..]
            && let Some(proof) = self.knowing(&lemmas).by_multiple(goal)
        {
            return Some(after(lemmas, proof));
        }
        let taken = Some(Expr::sum(multiples.clone())).filter(|_| !lemmas.is_empty())?;
        let rest = self.context.form(&(&difference - &taken)).ok()?.reduced().pretty();
        let shown = Expr::sum(multiples.into_iter().chain([rest.clone()]));
        self.by_sign(goal, shown.clone(), lemmas.clone()).or_else(|| {
            let remains = Some(rest.has_sign(wanted))
                .filter(|remains| rest.size() < difference.size() + SLACK && self.is_plausible(remains))?;
            lemmas.push(self.deeper()?.at_most_deep(1).prove(&remains)?);
            self.by_sign(goal, shown, lemmas)
        })
    }

    /// Where one curve comes closest to a line, or the mean of several arguments if their sum is one too.
    fn likeliest_centre(&self, goal: &Expr, arguments: &[&Expr]) -> Option<Expr> {
        if let [only] = arguments {
            let (x, (difference, _)) = (only.symbol()?, inequality(goal)?);
            let level = self.anchors(&difference.derivative(x), x, &Range::default()).into_iter().next();
            return level.filter(|place| !place.is_constant());
        }
        let count = arguments.len() - 1;
        let sum = arguments.iter().find(|own| matches!(own.node(), Node::Sum(terms) if terms.len() == count))?;
        Some(*sum / &Rational::from(count).into())
    }

    /// Compares all values of one function with its value at one point: by the tangent there, or by each one's own.
    pub(in crate::solver) fn by_tangents(&self, goal: &Expr) -> Option<Proof> {
        inequality(goal).filter(|_| goal.size() <= LONGEST)?;
        let letters = ["t", "s", "u"].map(Symbol::new);
        let t = Expr::from(letters.iter().find(|letter| !goal.uses(letter))?);
        let curves =
            goal.parts().iter().filter_map(|part| as_curve(part, &t).map(|curve| (part.clone(), curve))).collect_vec();
        curves.iter().map(|(_, (function, _))| function).unique().find_map(|function| {
            let values = curves
                .iter()
                .filter(|(_, (own, _))| own == function)
                .map(|(part, (_, argument))| (part, argument))
                .collect_vec();
            let simplest = Expr::from(i32::from(*function != t.apply(Function::Exp)));
            let arguments = values.iter().map(|(_, argument)| *argument).collect_vec();
            let likeliest = self.likeliest_centre(goal, &arguments);
            let centres = likeliest.iter().chain([&simplest]).chain(arguments.iter().copied());
            centres.filter(|_| values.len() <= MOST_POINTS).cartesian_product([false, true]).find_map(
                |(centre, is_own)| {
                    let tangent = |(part, argument): &(&Expr, &Expr)| {
                        let [touching, argument] = if is_own { [argument, &centre] } else { [&centre, argument] }
                            .map(|point| (*point).clone());
                        ((*part).clone(), Tangent { function: function.clone(), touching, argument })
                    };
                    share(3, || {
                        self.by_gaps(
                            goal,
                            values.iter().filter(|(_, argument)| *argument != centre).map(tangent).collect(),
                        )
                    })
                },
            )
        })
    }

    /// In several variables, or on the integers, tangents are shorter than derivatives.
    pub(in crate::solver) fn by_convexity(&self, goal: &Expr) -> Option<Proof> {
        if matches!(goal.symbols(), [x] if !self.context.is_integer(x)) {
            return None;
        }
        if goal.node().children().into_iter().all(has_varying_exponent) {
            return share(2, || self.by_logarithms(goal)).or_else(|| self.by_tangents(goal));
        }
        budget::share(2, || self.by_tangents(goal)).or_else(|| self.by_logarithms(goal))
    }

    /// For a goal with logarithms, takes them of a hypothesis that compares positive products too.
    pub(in crate::solver) fn by_logarithm_of_fact(&self, goal: &Expr) -> Option<Proof> {
        let is_logarithm = |part: &Expr| matches!(part.node(), Node::Apply(Function::Ln, u) if !u.is_constant());
        inequality(goal).filter(|_| goal.parts().iter().any(is_logarithm))?;
        let next = Self { splits: self.splits.checked_sub(1)?, ..self.clone() };
        let logarithm = |fact: &Expr| {
            let Node::Compare(relation, a, b) = fact.node() else { return None };
            inequality(fact).filter(|_| {
                [a, b].into_iter().any(has_varying_exponent) && !a.is(0) && !b.is(0) && !has_factorial(fact)
            })?;
            let premises = self.at_most_deep(0).needed([a, b].map(|side| side.has_sign(Signs::POSITIVE)))?;
            let prover = self.knowing(&premises);
            let [first, last] = [a, b].map(|side| Some(prover.context.form(&side.apply(Function::Ln)).ok()?.pretty()));
            let values = [first?, last?];
            let lemma = Some(values[0].compare(*relation, &values[1])).filter(|lemma| !self.context.holds(lemma))?;
            let function = Expr::from(&Symbol::new("t")).apply(Function::Ln);
            let data = Increasing { function, arguments: [a.clone(), b.clone()], values };
            self.conclude(&lemma, Rule::Increasing(Box::new(data)), premises)
        };
        next.using(vec![self.facts_about(goal).iter().find_map(logarithm)?], |prover| prover.prove(goal))
    }

    /// Solves a hypothesis `a·eᵘ = b` for `u`, where the goal has no curve.
    pub(in crate::solver) fn by_solved_exponential(&self, goal: &Expr) -> Option<Proof> {
        let next = Self { splits: self.splits.checked_sub(1).filter(|_| !goal.has(Feature::Curve))?, ..self.clone() };
        let solved = |equation: &Poly| {
            let power = equation.atoms().into_iter().filter(|atom| !atom.is_constant()).exactly_one().ok()?;
            let Node::Apply(Function::Exp, u) = power.node() else { return None };
            let [rest, scale] = [0, 1].map(|degree| equation.coefficient(&power, degree));
            let value = (equation.degree_in(&power) == 1).then(|| Form::fraction(-&rest, scale).pretty())?;
            let (u, value) = if Form::read(u).leads_negatively() {
                (self.tidy(&-u), self.tidy(&value.recip()))
            } else {
                (u.clone(), value)
            };
            let values = [u.clone(), self.tidy(&value.apply(Function::Ln))];
            let lemma = Some(values[0].compare(Signs::ZERO, &values[1])).filter(|lemma| !self.context.holds(lemma))?;
            let function = Expr::from(&Symbol::new("t")).apply(Function::Ln);
            let data = Increasing { function, arguments: [u.apply(Function::Exp), value], values };
            self.conclude(&lemma, Rule::Increasing(Box::new(data)), Vec::new())
        };
        next.using(vec![self.equations(goal).iter().find_map(solved)?], |prover| prover.prove(goal))
    }

    /// Takes logarithms of two positive products, to bring a varying exponent down.
    pub(in crate::solver) fn by_logarithms(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(_, left, right) = goal.node() else { return None };
        let prover =
            self.deeper().filter(|_| inequality(goal).is_some() && goal.size() <= LONGEST && !has_factorial(goal))?;
        // A difference of two terms is read as a comparison of those.
        let [left, right] = &match (left.terms().as_slice(), right.is(0)) {
            ([a, b], true) if self.observed(b) == Signs::NEGATIVE => [a.clone(), -b],
            ([a, b], true) => [b.clone(), -a],
            _ => [left.clone(), right.clone()],
        };
        let positive = [left, right].map(|side| side.has_sign(Signs::POSITIVE));
        if ![left, right].into_iter().any(has_varying_exponent)
            || !positive.iter().all(|condition| self.is_plausible(condition))
        {
            return None;
        }
        let lemmas = prover.at_most_deep(0).needed(positive)?;
        prover.by_applying(
            goal,
            Expr::from(&Symbol::new("t")).apply(Function::Ln),
            [left.clone(), right.clone()],
            lemmas,
        )
    }
}
