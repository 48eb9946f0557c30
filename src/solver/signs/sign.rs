//! The signs of a polynomial: the cheap rules, and the order in which all rules are tried.

use super::assumptions::Assumptions;
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Function, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Interval, Rational, Signs, ratio};
use crate::kernel::polyhedra::Affine;
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::taylor::{self, FAST, Side};

/// How many rules may wait on one another.
const DEEPEST: u32 = 7;
const SAMPLES: usize = 12;
/// What a search may cost on a polynomial that looks like 0 at every sample.
const NEAR_IDENTITY_STEPS: u64 = 500_000;
/// What it costs to begin on the rules that search.
const SEARCH_STEPS: usize = 100;

/// Whether no further rule could tell more.
fn is_settled(signs: Signs) -> bool {
    signs.each().count() <= 1
}

impl Assumptions {
    pub(super) fn poly_signs(&self, poly: &Poly) -> Signs {
        if let Some(number) = poly.rational() {
            return number.cmp0().into();
        }
        let (content, primitive) = poly.primitive();
        let known = self.known.borrow().get(&primitive).copied();
        let signs = known.unwrap_or_else(|| {
            let depth = self.depth.replace(self.depth.get() + 1);
            let found = if depth > 4 * DEEPEST { Signs::ANY } else { self.signs_by_rules(&primitive) };
            // No sign at all means that the set is empty, which the caller finds out for itself.
            let found = if found == Signs::NONE { Signs::POSITIVE } else { found };
            self.depth.set(depth);
            if depth == 0 && budget::left() > 0 || found.single().is_some() {
                self.known.borrow_mut().insert(primitive, found);
            }
            found
        });
        #[cfg(test)]
        if crate::solver::sabotage::strikes(crate::solver::sabotage::Fault::WrongSigns) {
            return -signs * content.cmp0().into();
        }
        signs * content.cmp0().into()
    }

    /// Whether so few rules wait on this one that it may use those that search.
    fn may_search(&self) -> bool {
        self.depth.get() <= DEEPEST
    }

    /// Each rule gives a set that holds every sign of the polynomial, and so does the intersection of those sets.
    /// The cheap rules come first.
    fn signs_by_rules(&self, poly: &Poly) -> Signs {
        let form = Form::from(poly.clone());
        let mut signs = self.facts.iter().filter(|fact| fact.0 == *poly).fold(Signs::ANY, |signs, fact| signs & fact.1);
        if poly.is_constant() {
            return self.constant_signs(poly, signs);
        }
        if let Some(linear) = self.linear_signs(&form) {
            signs = signs & linear;
            // Without curved facts the polyhedron is the whole set, and its signs are exact.
            if is_settled(signs) || self.facts.is_empty() {
                return signs;
            }
        }
        let cheap_rules: [&dyn Fn() -> Signs; 3] =
            [&|| self.term_signs(poly, &|atom| self.atom_signs(atom)), &|| self.range(&form).signs(), &|| {
                self.through_monotone(poly).map_or(Signs::ANY, |inner| self.signs(&inner))
            }];
        for rule in cheap_rules {
            signs = signs & rule();
            if is_settled(signs) {
                return signs;
            }
        }
        if !self.may_search() || budget::spend(SEARCH_STEPS).is_err() {
            return signs;
        }
        let by_factors = self.factor_signs(poly);
        if by_factors != Signs::ANY {
            signs = signs & by_factors;
            // Its factors may take turns at being zero.
            let is_zero = !is_settled(signs) && signs.meets(Signs::ZERO) && form.vanishes();
            return if is_zero { Signs::ZERO } else { signs };
        }
        signs = signs & self.line_signs(poly).unwrap_or(Signs::ANY);
        if is_settled(signs) { signs } else { self.signs_by_search(poly, signs) }
    }

    /// Narrows the signs of a constant by enclosures, and then by squaring away its roots.
    fn constant_signs(&self, poly: &Poly, known: Signs) -> Signs {
        let signs = known & taylor::constant_signs(&poly.to_expr(), || Form::from(poly.clone()).vanishes());
        if is_settled(signs) || !self.may_search() || budget::left() == 0 {
            return signs;
        }
        signs & self.by_squaring(poly) & -self.by_squaring(&-poly)
    }

    /// The product of the signs of the factors, if there are several.
    fn factor_signs(&self, poly: &Poly) -> Signs {
        let factors = poly.factors().powers;
        if factors.len() <= 1 && factors.values().all(|power| *power <= 1) {
            return Signs::ANY;
        }
        let signs = factors.iter().map(|(factor, power)| self.poly_signs(factor).pow(*power as u32));
        signs.fold(Signs::POSITIVE, |product, signs| product * signs)
    }

    /// Narrows the signs by trying to prove the polynomial 0, not negative, or not positive.
    /// Samples prove nothing. They only tell which of those proofs cannot succeed.
    fn signs_by_search(&self, poly: &Poly, mut signs: Signs) -> Signs {
        let sampled = self.sampled_signs(poly);
        if sampled.within(Signs::ZERO) {
            let is_zero_by_slope = || self.is_zero_by_derivative(&poly.to_expr()) == Some(true);
            if Form::from(poly.clone()).vanishes() || budget::at_most(NEAR_IDENTITY_STEPS, is_zero_by_slope) {
                return Signs::ZERO;
            }
        }
        let effort = if sampled == Signs::ZERO { NEAR_IDENTITY_STEPS } else { u64::MAX };
        for side in [Signs::POSITIVE, Signs::NEGATIVE] {
            let may_exclude_other_side = signs.meets(-side) && !sampled.meets(-side);
            // Only the outermost question is worth a search that could do no more than exclude 0.
            let may_exclude_zero = signs == (side | Signs::ZERO) && self.depth.get() == 1;
            if may_exclude_other_side || may_exclude_zero {
                let oriented = if side == Signs::POSITIVE { poly.clone() } else { -poly };
                let steps = effort.min(budget::left() / 4 * 3);
                signs = signs & (budget::at_most(steps, || self.lower_bound(&oriented, may_exclude_zero)) * side);
            }
        }
        signs
    }

    /// By the mean value theorem, a function that is continuous on an interval, has the derivative 0 inside it and
    /// is 0 at one point, is 0 throughout. `None` if that does not apply.
    fn is_zero_by_derivative(&self, function: &Expr) -> Option<bool> {
        let [x] = function.symbols() else { return None };
        if function.has(Feature::Switch) || function.has(Feature::Jump) {
            return None;
        }
        let frame = vec![(x.clone(), Range { integers: false, ..self.range_of(x) })];
        let interval = Self::of_frame(&frame).ok().flatten().filter(|interval| interval.cell.is_solid())?;
        let interior = interval.within(interval.cell.interior()).ok().flatten()?;
        interior.depth.set(self.depth.get());
        interval.depth.set(self.depth.get());
        let (slope, constants) = (function.derivative(x), Self::none());
        let is_smooth = interval.holds(&function.defined()).ok()? && interior.holds(&slope.defined()).ok()?;
        let point = interior.cell.point(&[], &constants).ok().flatten()?.swap_remove(0).to_expr();
        Some(
            is_smooth
                && interior.form(&slope).ok()?.vanishes()
                && constants.form(&function.with(x, &point)).ok()?.vanishes(),
        )
    }

    fn linear_signs(&self, form: &Form) -> Option<Signs> {
        let affine = Affine::of(form, &self.tied)?;
        (!affine.has_parameters()).then(|| self.cell.signs(&affine, &Self::none()).ok())?
    }

    /// The signs of a sum, from those of the atoms in its terms.
    pub(super) fn term_signs(&self, poly: &Poly, of: &dyn Fn(&Expr) -> Signs) -> Signs {
        let mut sum = Signs::ZERO;
        for (monomial, coefficient) in poly.terms() {
            sum = sum.plus(
                monomial
                    .iter()
                    .fold(coefficient.cmp0().into(), |signs: Signs, (atom, power)| signs * of(atom).pow(*power)),
            );
            if sum == Signs::ANY {
                break;
            }
        }
        sum
    }

    pub(super) fn atom_signs(&self, atom: &Expr) -> Signs {
        let of = |expr: &Expr| self.signs(&Form::read(expr));
        let facts = self.facts.iter().filter(|fact| fact.0.as_atom() == Some(atom));
        let own = match atom.node() {
            _ if atom.is_constant() => taylor::constant_signs(atom, || false),
            Node::Symbol(symbol) => self.linear_signs(&Form::atom(atom)).unwrap_or_else(|| {
                let by_bound = |(bound, signs): (&Expr, Signs)| signs.plus(of(bound));
                self.range_of(symbol).constraints().map(by_bound).fold(Signs::ANY, |all, signs| all & signs)
            }),
            Node::Apply(Function::Exp | Function::Factorial, _) => Signs::POSITIVE,
            Node::Apply(Function::Abs, u) => of(u).pow(2),
            Node::Apply(Function::Asin | Function::Atan | Function::Erf, u) => of(u),
            Node::Apply(Function::Sin, u) => self.sine_signs(&Form::read(u)),
            Node::Apply(Function::Cos, u) => {
                self.sine_signs(&(&Form::read(u) + &Form::read(&(&Expr::pi() / &2.into()))))
            }
            Node::Power(base, root) if root.number().is_some_and(|root| !root.is_integer()) => of(base).pow(2),
            Node::Power(base, _) if base.is(-1) => Signs::NONZERO,
            Node::Sum(_) if Form::read(atom) != Form::atom(atom) => of(atom),
            _ => self.enclose(atom).signs(),
        };
        facts.fold(own, |signs, fact| signs & fact.1)
    }

    /// The signs of a sine whose angle stays between two neighbouring multiples of π.
    fn sine_signs(&self, angle: &Form) -> Signs {
        let pi = Form::atom(&Expr::pi());
        let turns = self.range(&(angle / &pi));
        let Some((lower, upper)) =
            turns.ends().filter(|(lower, upper)| Rational::from(*upper - *lower) < ratio(11, 10))
        else {
            return Signs::ANY;
        };
        let before = (Rational::from(lower + upper) / 2u8).floor();
        let past = angle - &(&pi * &before.clone().into());
        let margins = self.signs(&past) | self.signs(&(&pi - &past));
        match margins.within(Signs::NONNEGATIVE) {
            true if before.numer().is_even() => margins | Signs::POSITIVE,
            true => -margins | Signs::NEGATIVE,
            false => Signs::ANY,
        }
    }

    /// A simpler form with the same sign, since `exp` and `ln` are increasing.
    pub(super) fn through_monotone(&self, poly: &Poly) -> Option<Form> {
        let is = |function: Function, atom: &Expr| matches!(atom.node(), Node::Apply(own, _) if *own == function);
        let atoms = poly.atoms();
        if poly.terms().len() == 2 && atoms.iter().all(|atom| is(Function::Exp, atom)) {
            let (above, below): (Vec<_>, Vec<_>) = poly.terms().partition(|term| term.1.is_positive());
            let [above, below] = [above, below].map(|side| {
                side.first().map(|(monomial, scale)| Poly::term((*monomial).clone(), (*scale).clone().abs()).to_expr())
            });
            return self.form(&(&above? / &below?).apply(Function::Ln)).ok();
        }
        let small =
            poly.terms().all(|(monomial, scale)| monomial.is_empty() || scale.is_integer() && *scale.as_abs() <= 4);
        if poly.degree(|_| true) == 1 && atoms.len() <= 3 && small && atoms.iter().all(|atom| is(Function::Ln, atom)) {
            return Some(&self.form(&poly.to_expr().apply(Function::Exp)).ok()? - &1.into());
        }
        None
    }

    /// A few points of the polyhedron, spread without a pattern that a formula is likely to share.
    fn samples(&self, symbols: &[Symbol]) -> Vec<Vec<f64>> {
        let number = |form: &Form| self.range(form).middle().map_or(0.0, |middle| middle.to_f64());
        let vector = |coordinates: &[Form]| coordinates.iter().map(number).collect::<Vec<f64>>();
        let vertices: Vec<Vec<f64>> = self.cell.vertices().map(vector).collect();
        let directions: Vec<(Vec<f64>, bool)> =
            self.cell.directions().map(|(direction, both)| (vector(direction), both)).collect();
        let mut state = 0.0f64;
        let mut next = move || {
            state = (state * 97.0 + 0.618_033_988_749_894_9).fract();
            state
        };
        let mut sample = || {
            let weights: Vec<f64> = vertices.iter().map(|_| next().powi(4) + 1e-3).collect();
            let steps: Vec<f64> = directions
                .iter()
                .map(|(_, both)| (4.0 * next() - 2.0).exp() * if *both && next() < 0.5 { -1.0 } else { 1.0 })
                .collect();
            let coordinate = |symbol: &Symbol| match self.tied.iter().position(|tied| tied == symbol) {
                Some(axis) => {
                    let inside =
                        vertices.iter().zip(&weights).map(|(vertex, weight)| vertex[axis] * weight).sum::<f64>()
                            / weights.iter().sum::<f64>();
                    inside
                        + directions
                            .iter()
                            .zip(&steps)
                            .map(|((direction, _), step)| direction[axis] * step)
                            .sum::<f64>()
                }
                None => {
                    let hull = Side::<f64>::of(&self.range_of(symbol), FAST).hull();
                    let lower = hull.lower.max(hull.upper.min(4.0) - 8.0);
                    lower + next() * (hull.upper.min(lower + 8.0) - lower)
                }
            };
            symbols.iter().map(coordinate).collect::<Vec<f64>>()
        };
        (0..SAMPLES).map(|_| sample()).filter(|point| point.iter().all(|coordinate| coordinate.is_finite())).collect()
    }

    /// The signs that the polynomial shows at sample points of the set. Zero stands for too small to tell.
    fn sampled_signs(&self, poly: &Poly) -> Signs {
        let facts: Vec<(Expr, Signs)> = self.facts.iter().map(|(fact, signs)| (fact.to_expr(), *signs)).collect();
        let expr = poly.to_expr();
        let symbols = Expr::sum(facts.iter().map(|fact| fact.0.clone()).chain([expr.clone()])).symbols().to_vec();
        let signs_at = |expr: &Expr, point: &[f64]| {
            let value = |symbol: &Symbol| {
                let coordinate = symbols.binary_search(symbol).map_or(0.0, |axis| point[axis]);
                Interval::<f64>::exact(if self.is_integer(symbol) { coordinate.round() } else { coordinate })
            };
            taylor::range(expr, &value, FAST).signs()
        };
        let samples = self.samples(&symbols);
        let inside =
            samples.iter().filter(|point| facts.iter().all(|(fact, signs)| signs_at(fact, point).within(*signs)));
        inside
            .map(|point| signs_at(&expr, point))
            .map(|signs| if signs.meets(Signs::ZERO) { Signs::ZERO } else { signs })
            .collect()
    }
}
