//! Estimates: putting a bound in the place of a part, and applying an increasing function to both sides.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::prover::{Prover, ascending, inequality, share};
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Function, Node, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Context, Increasing, Proof, Rule, amplitude_bound, known_bounds};
use crate::solver::plan::ARGUMENTS_STEPS;
use crate::solver::roughly;

/// A longer goal is not estimated part by part.
const LONGEST: u32 = 120;
const MOST_ESTIMATES: usize = 4;
const MOST_BOUNDED_PARTS: usize = 4;
const MOST_TRIANGLE_TERMS: usize = 6;

fn is_transcendental(expr: &Expr) -> bool {
    expr.parts()
        .iter()
        .any(|part| matches!(part.node(), Node::Apply(function, u) if !function.is_switch() && !u.is_constant()))
}

pub(super) fn has_factorial(expr: &Expr) -> bool {
    expr.parts().iter().any(|part| matches!(part.node(), Node::Apply(Function::Factorial, u) if !u.is_constant()))
}

pub(super) fn is_rounding(expr: &Expr) -> bool {
    matches!(expr.node(), Node::Apply(Function::Floor | Function::Ceil, _))
}

impl Prover<'_> {
    /// A side written so that `part` is seen in it, as `2ⁿ` is in `2·2ⁿ`, `n!` in `(n + 1)·n!` and `|u|` in `|c|·|u|`.
    fn exposing(&self, side: &Expr, part: &Expr) -> Expr {
        let gap = |a: &Expr, b: &Expr| {
            self.context.form(&(a - b)).ok()?.rational().filter(|gap| gap.is_integer() && gap.is_positive()).cloned()
        };
        side.rewrite(&mut |own| match (own.node(), part.node()) {
            (Node::Power(base, a), Node::Power(other, b)) if base == other && !b.is_constant() => {
                Some(&base.pow(&gap(a, b)?.into()) * part)
            }
            (Node::Apply(Function::Abs, a), Node::Apply(Function::Abs, b)) if own != part => {
                let factor = self
                    .context
                    .form(&(a / b))
                    .ok()
                    .filter(|factor| factor.symbols().iter().all(|symbol| !b.uses(symbol)))?;
                Some(&factor.pretty().abs() * part)
            }
            (Node::Apply(Function::Factorial, a), Node::Apply(Function::Factorial, b)) if gap(a, b)? == 1 => {
                Some(a * part)
            }
            _ => None,
        })
    }

    /// The chain from `left` through some expressions to `right`, each link with its relation.
    fn by_chain(&self, goal: &Expr, links: &[(Expr, Self)]) -> Option<Proof> {
        let links = links.iter().filter(|(link, _)| !link.is(1)).collect_vec();
        if links.iter().any(|(link, _)| link == goal || !self.is_plausible(link)) {
            return None;
        }
        let mut premises = Vec::new();
        for (link, prover) in &links {
            prover.prove_next(&mut premises, link)?;
        }
        self.conclude(goal, Rule::Chain(links.iter().map(|(link, _)| link.clone()).collect()), premises)
    }

    /// The parts of a goal that the hypotheses bound, each with its bound and the relation between the two.
    fn estimates(&self, goal: &Expr) -> Vec<(Expr, Signs, Expr)> {
        let mut found = Vec::new();
        for fact in self.facts_about(goal).iter().rev().filter(|fact| inequality(fact).is_some()) {
            let Node::Compare(relation, a, b) = fact.node() else { continue };
            for (part, relation, bound) in [(a, *relation, b), (b, -*relation, a)] {
                // A variable is put at its end only where that leaves a curve in fewer variables.
                let is_apt = match part.symbol() {
                    Some(symbol) => {
                        goal.symbols().len() > 1 && is_transcendental(goal) && !bound.uses(symbol) && {
                            goal.parts().iter().all(|own| {
                                !own.uses(symbol)
                                    || !matches!(own.node(), Node::Apply(function, _) if !function.is_switch())
                            })
                        }
                    }
                    None => !part.is_constant() && !bound.is(0) && !bound.parts().contains(part),
                };
                found.extend(is_apt.then(|| (part.clone(), relation, bound.clone())));
            }
        }
        found.extend(self.least_tolerance(goal));
        found
    }

    /// In a goal `|u| < ε` with a curve, the lower bound on ε that a hypothesis such as `|v| < ε/c` gives.
    fn least_tolerance(&self, goal: &Expr) -> Option<(Expr, Signs, Expr)> {
        let (size, _, tolerance) = ascending(goal).filter(|_| goal.has(Feature::Curve))?;
        let eps = tolerance.symbol().filter(|eps| size.has(Feature::Switch) && !size.uses(eps))?;
        let least = self.range_with(eps, |edge| !edge.is_constant()).lower?;
        Some((tolerance.clone(), if least.open { Signs::POSITIVE } else { Signs::NONNEGATIVE }, least.value))
    }

    /// `left ≤ middle ≤ right`, where the middle is one of the sides with a part replaced by its bound.
    pub(in crate::solver) fn by_estimate(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        inequality(goal).filter(|_| goal.size() <= LONGEST)?;
        let (rest, weak) = (self.deeper()?, *relation | Signs::ZERO);
        let (at_once, mut chains) = (rest.at_most_deep(0), Vec::new());
        for (part, own, bound) in self.estimates(goal) {
            let [first, last] = [left, right].map(|side| self.exposing(side, &part));
            let strengths = if own.meets(Signs::ZERO) || weak == *relation {
                vec![(weak, *relation)]
            } else {
                vec![(*relation, weak)]
            };
            for (estimated, remaining) in strengths {
                let (from_left, from_right) = (first.replacing(&part, &bound), last.replacing(&part, &bound));
                if from_left != first {
                    let links = [
                        left.compare(Signs::ZERO, &first),
                        first.compare(estimated, &from_left),
                        from_left.compare(remaining, right),
                    ];
                    let links = links.into_iter().zip([&at_once, &at_once, &rest]).skip(usize::from(*left == first));
                    chains.push(links.map(|(link, prover)| (link, prover.clone())).collect_vec());
                }
                if from_right != last {
                    let links = [
                        left.compare(remaining, &from_right),
                        from_right.compare(estimated, &last),
                        last.compare(Signs::ZERO, right),
                    ];
                    let links =
                        links.into_iter().zip([&rest, &at_once, &at_once]).take(3 - usize::from(*right == last));
                    chains.push(links.map(|(link, prover)| (link, prover.clone())).collect_vec());
                }
            }
        }
        chains.retain(|links| links.iter().all(|(link, _)| self.is_plausible(link)));
        chains.iter().take(MOST_ESTIMATES).find_map(|links| share(2, || self.by_chain(goal, links)))
    }

    /// `c = r·a ≤ r·b ≤ d` from a hypothesis `a ≤ b`, where the factorials of `c` and `a` cancel in `r`.
    pub(in crate::solver) fn by_ratio(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        inequality(goal).filter(|_| goal.size() <= 2 * LONGEST && has_factorial(goal))?;
        let (rest, weak) = (self.deeper()?, *relation | Signs::ZERO);
        self.facts_about(goal).iter().rev().filter(|fact| has_factorial(fact)).find_map(|fact| {
            let Node::Compare(own, a, b) = fact.node() else { return None };
            let (is_left, own) = (has_factorial(left), Some(*own).filter(|own| own.within(weak))?);
            let [side, known, bound] = if is_left { [left, a, b] } else { [right, b, a] };
            let ratio = Some(self.context.form(&(side / known)).ok()?.reduced().pretty())
                .filter(|ratio| !has_factorial(ratio))?;
            let (middle, remaining) = (&ratio * bound, if own == *relation { weak } else { *relation });
            let (first, last) = if is_left { (own, remaining) } else { (remaining, own) };
            let links = [left.compare(first, &middle), middle.compare(last, right)];
            let (scaled, remains) = (&links[usize::from(!is_left)], &links[usize::from(is_left)]);
            let mut premises = vec![self.by_sign(scaled, &ratio * &inequality(fact)?.0, Vec::new())?];
            rest.prove_next(&mut premises, remains)?;
            self.conclude(goal, Rule::Chain(links.into()), premises)
        })
    }

    /// A goal that only says where a function's values lie.
    pub(super) fn by_range(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(_, left, right) = goal.node() else { return None };
        let nothing = Context::default();
        let follows = |side: &&Expr| {
            !known_bounds(side).is_empty() && nothing.assuming(&Expr::all(known_bounds(side))).holds(goal)
        };
        self.conclude(goal, Rule::Range([left, right].into_iter().find(follows)?.clone()), Vec::new())
    }

    /// Takes in what the definitions of floors, ceilings and bounded functions say, and tries again.
    pub(in crate::solver) fn by_known_bounds(&self, goal: &Expr) -> Option<Proof> {
        let is_new = |bound: &Expr| !self.context.facts().contains(bound) && !self.context.holds(bound);
        // The floor in the condition under which a power has a value is of no use.
        let guards = goal.defined().conjuncts();
        let parts =
            Expr::all(self.facts_about(goal).into_iter().filter(|fact| !guards.contains(fact))).and(goal).parts();
        let is_function = |part: &&Expr| matches!(part.node(), Node::Apply(_, u) if !u.is_constant());
        let bounded = parts.iter().filter(is_function).filter(|part| known_bounds(part).iter().any(is_new));
        let lemma = |(part, bound): (&Expr, Expr)| self.conclude(&bound, Rule::Range(part.clone()), Vec::new());
        let bounds = bounded
            .take(MOST_BOUNDED_PARTS)
            .flat_map(|part| known_bounds(part).into_iter().map(move |bound| (part, bound)));
        let lemmas = bounds.filter(|(_, bound)| is_new(bound)).filter_map(lemma).collect_vec();
        if lemmas.is_empty() || goal.size() > LONGEST {
            return None;
        }
        let prover = Self { splits: self.splits.checked_sub(1)?, ..self.clone() };
        prover.using(lemmas, |prover| prover.prove(goal))
    }

    /// The larger side has multiples of absolute values, whose insides add up to the smaller side if their signs are chosen well.
    pub(in crate::solver) fn by_triangle(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = inequality(goal).filter(|_| goal.has(Feature::Switch) && goal.size() <= LONGEST)?;
        let form = self.context.form(&difference).ok()?;
        let inside = |(atom, power): &(Expr, u32)| match atom.node() {
            Node::Apply(Function::Abs, inner) if *power == 1 => Some(inner.clone()),
            _ => None,
        };
        let mut weights = BTreeMap::<Vec<Expr>, Form>::new();
        for (monomial, scale) in form.numerator().terms() {
            let plain = monomial.iter().filter(|factor| inside(factor).is_none()).cloned().collect();
            let weight = weights.entry(monomial.iter().filter_map(inside).collect()).or_insert_with(|| 0.into());
            *weight = &*weight + &Form::fraction(Poly::term(plain, scale.clone()), form.denominator());
        }
        let rest = weights.remove(&Vec::new()).unwrap_or_else(|| 0.into());
        let (larger, smaller): (Vec<_>, Vec<_>) =
            weights.into_iter().partition(|(_, weight)| self.context.signs(weight).within(Signs::NONNEGATIVE));
        let term = |(insides, weight): (Vec<Expr>, Form)| Expr::product([vec![weight.pretty()], insides].concat());
        let sum = smaller.into_iter().at_most_one().ok()?.map_or_else(|| -&rest.pretty(), term);
        let choices = larger.into_iter().map(term).map(|term| [term.clone(), -&term]).collect_vec();
        if !(1..=MOST_TRIANGLE_TERMS).contains(&choices.len()) {
            return None;
        }
        let terms = choices
            .into_iter()
            .multi_cartesian_product()
            .find(|terms| self.context.are_equal(&Expr::sum(terms.clone()), &sum))?;
        self.conclude(goal, Rule::Triangle(terms), Vec::new())
    }

    /// An integer that is less than another plus 1 is at most that.
    pub(in crate::solver) fn by_rounding(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, a, b) = goal.node() else { return None };
        let is_whole = |side: &Expr| side.is_integer(&|name| self.context.is_integer(name));
        if !relation.meets(Signs::ZERO) || !goal.parts().iter().any(is_rounding) || !is_whole(a) || !is_whole(b) {
            return None;
        }
        let loose =
            [(Signs::POSITIVE, a, b), (Signs::NEGATIVE, b, a)].into_iter().filter(|(side, ..)| !relation.meets(*side));
        let bounds = loose.map(|(_, less, more)| less.compare(Signs::NEGATIVE, &(more + &1.into())));
        self.conclude(goal, Rule::Logic, self.needed(bounds)?)
    }

    /// A side that is `a·cos u + b·sin u`, with or without absolute values, is at most `√(a² + b²)`.
    pub(in crate::solver) fn by_cauchy_schwarz(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = inequality(goal).filter(|_| goal.size() <= LONGEST)?;
        let is_wave = |atom: &Expr| match atom.node() {
            Node::Apply(Function::Abs, inner) => matches!(inner.node(), Node::Apply(Function::Sin | Function::Cos, _)),
            node => matches!(node, Node::Apply(Function::Sin | Function::Cos, u) if !u.is_constant()),
        };
        let poly = -&self.context.form(&difference).ok()?.polynomial()?;
        let unit: [Expr; 2] = poly.atoms().into_iter().filter(is_wave).collect_array()?;
        if poly.degree(is_wave) != 1 {
            return None;
        }
        let weights = unit.each_ref().map(|wave| Form::from(poly.coefficient(wave, 1)).pretty());
        let bound = amplitude_bound(&weights, &unit);
        let wave = &(&weights[0] * &unit[0]) + &(&weights[1] * &unit[1]);
        let amplitude = (&weights[0].square() + &weights[1].square()).sqrt();
        if self.context.facts().contains(&bound) || !self.is_plausible(&amplitude.at_most(&(&difference + &wave))) {
            return None;
        }
        let lemma = self.conclude(&bound, Rule::CauchySchwarz(weights, unit), Vec::new())?;
        self.at_most_deep(1).using(vec![lemma], |prover| prover.prove(goal))
    }

    /// `a·sin u + b·cos u` as a multiple of `sin(u + φ)`, where φ is a multiple of π/12.
    pub(in crate::solver) fn by_phase(&self, goal: &Expr) -> Option<Proof> {
        let poly = self.context.form(&inequality(goal)?.0).ok()?.polynomial()?;
        let sine = poly.atoms().into_iter().find(|atom| matches!(atom.node(), Node::Apply(Function::Sin, _)))?;
        let angle = sine.node().children()[0].clone();
        let cosine = angle.apply(Function::Cos);
        let [a, b] = [&sine, &cosine].map(|wave| Form::from(poly.coefficient(wave, 1)).pretty());
        if a.is(0) || b.is(0) || !a.is_constant() || !b.is_constant() {
            return None;
        }
        let twelfths = (roughly(&b).atan2(roughly(&a)) * 12.0 / std::f64::consts::PI).round() as i64;
        let amplitude = self.tidy(&(&a.square() + &b.square()).sqrt());
        let wave = (&angle + &(&Expr::ratio(twelfths, 12) * &Expr::pi())).apply(Function::Sin);
        self.by_sign(goal, &amplitude * &wave, Vec::new())
    }

    fn by_function(&self, goal: &Expr, data: Increasing, known: &[Expr; 2], mut lemmas: Vec<Proof>) -> Option<Proof> {
        let Node::Compare(relation, ..) = goal.node() else { return None };
        let (condition, prover) = (known[0].compare(*relation, &known[1]), self.knowing(&lemmas));
        if condition.size() > 3 || !prover.context.holds(&condition) {
            lemmas.push(prover.prove(&condition)?);
        }
        self.conclude(goal, Rule::Increasing(Box::new(data)), lemmas)
    }

    /// `uᵖ ≤ vᵖ` from `0 ≤ u ≤ v`, for an exponent that is a symbol.
    pub(in crate::solver) fn by_bases(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let (Node::Power(u, power), Node::Power(v, other)) = (left.node(), right.node()) else { return None };
        let arguments = [u.clone(), v.clone()];
        let conditions =
            [power.has_sign(Signs::POSITIVE), u.has_sign(Signs::NONNEGATIVE), v.has_sign(Signs::NONNEGATIVE)];
        if power != other
            || power.is_constant()
            || !self.is_plausible(&Expr::all(conditions.clone()).and(&u.compare(*relation, v)))
        {
            return None;
        }
        let base = Some(Symbol::new("t")).filter(|t| !goal.uses(t)).unwrap_or_else(|| self.new_symbol(goal));
        let (function, values) = (Expr::from(&base).pow(power), [left.clone(), right.clone()]);
        self.by_function(
            goal,
            Increasing { function, arguments: arguments.clone(), values },
            &arguments,
            self.needed(conditions)?,
        )
    }

    /// `f(u) ≤ f(v)` from `u ≤ v`, also where one side is a constant that `f` takes.
    pub(super) fn by_inverse(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(_, left, right) = goal.node() else { return None };
        let is_negative = |term: &Expr| term.to_string().starts_with('-');
        let values: [Expr; 2] = match self.tidy(&(left - right)).terms().as_slice() {
            _ if ![left, right].iter().any(|side| matches!(side.node(), Node::Sum(_))) => [left.clone(), right.clone()],
            [a, b] if is_negative(a) && !a.is_constant() || is_negative(a) && !is_negative(b) => [b.clone(), -a],
            [a, b] => [a.clone(), -b],
            _ => return None,
        };
        let t = Expr::from(&Symbol::new("t"));
        let outer = |value: &Expr| match value.node() {
            Node::Apply(function, u) if !function.is_switch() => Some((t.apply(*function), u.clone())),
            Node::Power(base, power) if power.number().is_some_and(Rational::is_positive) => {
                Some((t.pow(power), base.clone()))
            }
            _ => None,
        };
        let (function, _) = values.iter().filter(|value| !value.is_constant()).find_map(outer)?;
        let argument = |value: &Expr| match (outer(value), function.node()) {
            (Some((own, argument)), _) if own == function => Some(argument),
            _ if !value.is_constant() => None,
            (_, Node::Apply(Function::Exp, _)) => Some(value.apply(Function::Ln)),
            (_, Node::Apply(Function::Ln, _)) => Some(value.apply(Function::Exp)),
            (_, Node::Power(_, power)) => Some(value.pow(&power.recip())),
            _ => value.is(0).then(|| value.clone()),
        };
        let arguments = [argument(&values[0])?, argument(&values[1])?];
        if !arguments.iter().all(|argument| self.context.is_real(argument)) {
            return None;
        }
        let is_even = matches!(function.node(), Node::Power(_, power) if !power.number().is_some_and(|power| power.is_integer() && power.numer().is_odd()));
        let lemmas =
            self.needed(arguments.iter().filter(|_| is_even).map(|argument| argument.has_sign(Signs::NONNEGATIVE)))?;
        self.by_function(goal, Increasing { function, arguments: arguments.clone(), values }, &arguments, lemmas)
    }

    /// The same for two values of one function, whose arguments compare at a glance.
    pub(in crate::solver) fn by_order_of_arguments(&self, goal: &Expr) -> Option<Proof> {
        let values = goal.node().children().into_iter().flat_map(Expr::terms).filter(|term| !term.is(0)).collect_vec();
        let is_pair = values.len() == 2 && !values.iter().any(Expr::is_constant);
        let proof = is_pair.then(|| budget::at_most(ARGUMENTS_STEPS, || self.at_most_deep(0).by_inverse(goal)))??;
        proof.premises.iter().all(|premise| premise.premises.is_empty()).then_some(proof)
    }

    /// Applies a function to two expressions whose difference is that of the sides.
    pub(super) fn by_applying(
        &self,
        goal: &Expr,
        function: Expr,
        arguments: [Expr; 2],
        lemmas: Vec<Proof>,
    ) -> Option<Proof> {
        let (prover, t) = (self.knowing(&lemmas), function.symbols().first()?);
        let value = |argument: &Expr| {
            let applied = function.with(t, argument);
            match (function.node(), argument.node()) {
                // The normal form would take these apart.
                (Node::Apply(Function::Ln, _), Node::Apply(Function::Cosh | Function::Sinh, _)) => Some(applied),
                (Node::Apply(Function::Ln, _), Node::Power(base, power))
                    if prover.context.holds(&base.has_sign(Signs::POSITIVE)) =>
                {
                    Some(power * &base.apply(Function::Ln))
                }
                _ => Some(prover.context.form(&applied).ok()?.reduced().pretty()),
            }
        };
        let values = [value(&arguments[0])?, value(&arguments[1])?];
        self.by_function(goal, Increasing { function, arguments, values: values.clone() }, &values, lemmas)
    }

    /// Removes logarithms by `exp`, or a root by a power.
    pub(in crate::solver) fn by_increasing(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(_, left, right) = goal.node() else { return None };
        let prover = self.deeper().filter(|_| goal.size() <= LONGEST)?;
        if let Some(proof) = share(2, || prover.by_inverse(goal)) {
            return Some(proof);
        }
        let t = Expr::from(&Symbol::new("t"));
        let degree = |side: &Expr| match side.node() {
            Node::Power(_, root)
                if !side.is_constant() && root.number().is_some_and(|root| *root.numer() == 1 && *root.denom() > 2) =>
            {
                Some(root.recip())
            }
            _ => None,
        };
        if let Some(degree) = degree(left).or_else(|| degree(right)) {
            let lemmas = prover.needed([left, right].map(|side| side.has_sign(Signs::NONNEGATIVE)))?;
            return prover.by_applying(goal, t.pow(&degree), [left.clone(), right.clone()], lemmas);
        }
        let form = self.context.form(&(left - right)).ok()?;
        let poly = form
            .polynomial()
            .or_else(|| Some(&form).filter(|form| form.denominator().is_constant())?.reduced().polynomial())?;
        let is_logarithm = |atom: &Expr| {
            matches!(atom.node(), Node::Apply(Function::Ln, _)) && (goal.is_constant() || !atom.is_constant())
        };
        let stands_alone = |atom: &Expr| {
            poly.degree_in(atom) == 1
                && poly.coefficient(atom, 1).rational().is_some_and(|weight| *weight.as_abs() <= 4)
        };
        let logarithms = poly.atoms().into_iter().filter(is_logarithm).collect_vec();
        if !logarithms.is_empty() && logarithms.iter().all(stands_alone) {
            return prover.by_applying(goal, t.apply(Function::Exp), [left.clone(), right.clone()], Vec::new());
        }
        let is_root = |atom: &Expr| {
            matches!(atom.node(), Node::Power(_, root) if *root == Expr::ratio(1, 2)) && poly.degree_in(atom) == 1
        };
        let root = poly.atoms().into_iter().filter(is_root).max_by_key(|root| (!root.is_constant(), root.size()))?;
        if root.is_constant() && poly.atoms().iter().any(is_transcendental) {
            return None;
        }
        let rest = Form::from(poly.coefficient(&root, 0));
        let rooted = &Form::from(poly) - &rest;
        let is_rising = !self.context.signs(&rooted).within(Signs::NONPOSITIVE)
            && !self.observed(&rooted.to_expr()).meets(Signs::NEGATIVE);
        let arguments = if is_rising { [rooted, -&rest] } else { [rest, -&rooted] }.map(|side| side.pretty());
        let signs = arguments.each_ref().map(|argument| argument.has_sign(Signs::NONNEGATIVE));
        // Where the smaller side is negative there is little to show.
        let is_open = |sign: &&Expr| !self.context.holds(sign) && (!self.has_samples() || !self.is_plausible(sign));
        if let Some(sign) = signs.iter().find(is_open) {
            return self.context.truth(sign).is_none().then(|| self.by_test(goal, sign))?;
        }
        let lemmas = prover.needed(signs)?;
        prover.by_applying(goal, t.square(), arguments, lemmas)
    }
}
