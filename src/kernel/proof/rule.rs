//! The rules, each with the data that it needs. What each one says is written at its function.

use std::sync::Arc;

use super::claim::Claim;
use super::context::Context;
use super::laws::{self, Abstraction, Law};
use super::rules::{
    self, Antiderivative, Binomial, Chord, Classical, Extremum, Increasing, MeanValue, Recursion, Rescaling, Series,
    Tangent,
};
use super::step::{Checked, Rejection, Step, require};
use super::subdivision::Subdivision;
use super::tiling::Tiling;
use super::{Proof, Theorem};
use crate::kernel::expr::{Binding, Expr, Feature, Point, Quantity, Symbol};
use crate::kernel::limit::End;
use crate::kernel::relaxation::Relaxed;
use crate::kernel::taylor::Area;

/// A method whose result is taken at its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// The solver's decision of a statement, for which no proof was found.
    Decision,
    /// The solver's value of a quantity.
    Measurement,
    /// The norms of a construction, from its grid.
    GridNorms,
    /// The lecture's argument from one of its claims to the next.
    Lecture,
}

impl Method {
    pub fn name(self) -> &'static str {
        ["decision", "measurement", "grid-norms", "lecture"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub enum Rule {
    Logic,
    Cases(Vec<Expr>),
    /// An expression that is 0 by algebra, and has another sign by the hypotheses.
    Contradiction(Expr),
    /// Each expression, and what is put in its place.
    Substitution(Vec<(Expr, Expr)>),
    Instance(Claim, Point),
    /// The finite sets, and a hypothesis that picks among their members.
    Evaluation(Vec<Binding>, Expr),
    /// The variable and its first value.
    Induction(Symbol, Expr),
    /// The variable and its period.
    Periodicity(Symbol, Expr),
    Arithmetic,
    /// The expressions between the two sides.
    Algebra(Vec<Expr>),
    /// Other ways to write the difference of the sides, the last of which shows its sign.
    Sign(Vec<Expr>),
    /// The comparisons that lead from the left side to the right side.
    Chain(Vec<Expr>),
    Increasing(Box<Increasing>),
    /// The value of a function whose range is known.
    Range(Expr),
    /// A value of `asin`, `acos` or `atan`, and the angle that it is.
    Branch(Expr, Expr),
    /// The weights `a` and `b`, and `p` and `q` with `p² + q² = 1`.
    CauchySchwarz([Expr; 2], [Expr; 2]),
    /// The terms of a sum.
    Triangle(Vec<Expr>),
    MeanValue(Box<MeanValue>),
    /// The variable, the end that it is near, and the least value of the variable that grows towards that end.
    Tail(Symbol, End, Expr),
    Subdivision(Arc<Subdivision>),
    Pieces(Arc<Tiling>),
    Relaxation(Arc<Relaxed>),
    /// Another way to write the function of a quantity.
    Congruence(Expr),
    /// The integral or the sum that another is compared with.
    Comparison(Quantity),
    Norm,
    Antiderivative(Box<Antiderivative>),
    /// The integrals over consecutive intervals.
    Additivity(Vec<Quantity>),
    /// The value of the integral over the last variable.
    Fubini(Expr),
    Rescaling(Box<Rescaling>),
    /// An end of the interval, and the least value of a new variable that grows towards it.
    Inversion(End, Expr),
    Quadrature(Arc<Area>),
    /// The function whose differences are the terms.
    Telescope(Expr),
    Extremum(Box<Extremum>),
    /// Two points at which the sides of a comparison are in opposite order.
    IntermediateValue([Point; 2]),
    /// The partial derivatives, and the supremum of the sum of their absolute values.
    Gradient(Vec<Expr>, Quantity),
    Secant([Point; 2]),
    /// The Lipschitz constant, and the two points at which it is used.
    Lipschitz(Quantity, [Point; 2]),
    Tangent(Box<Tangent>),
    Chord(Box<Chord>),
    Limit,
    Series(Series),
    Binomial(Binomial),
    /// A known integral or series, and what it is multiplied by.
    Classical(Classical, Expr),
    FirstTerm,
    Recursion(Box<Recursion>),
    /// The names under which the variables are fixed.
    Generalization(Vec<Symbol>),
    Lemma(Arc<Theorem>),
    Abstraction(Box<Abstraction>),
    Law(Box<Law>),
    Trusted(Method),
}

impl Rule {
    /// Its name in the manual.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Logic => "logic",
            Self::Cases(_) => "cases",
            Self::Contradiction(_) => "contradiction",
            Self::Substitution(_) => "substitution",
            Self::Instance(..) => "instance",
            Self::Evaluation(..) => "evaluation",
            Self::Induction(..) => "induction",
            Self::Periodicity(..) => "periodicity",
            Self::Arithmetic => "arithmetic",
            Self::Algebra(_) => "algebra",
            Self::Sign(_) => "sign",
            Self::Chain(_) => "chain",
            Self::Increasing(_) => "increasing",
            Self::Range(_) => "range",
            Self::Branch(..) => "principal-branch",
            Self::CauchySchwarz(..) => "cauchy-schwarz",
            Self::Triangle(_) => "triangle",
            Self::MeanValue(_) => "mean-value",
            Self::Tail(..) => "tail",
            Self::Subdivision(_) => "subdivision",
            Self::Pieces(_) => "pieces",
            Self::Relaxation(_) => "relaxation",
            Self::Congruence(_) => "congruence",
            Self::Comparison(_) => "comparison",
            Self::Norm => "norm",
            Self::Antiderivative(_) => "antiderivative",
            Self::Additivity(_) => "additivity",
            Self::Fubini(_) => "fubini",
            Self::Rescaling(_) => "rescaling",
            Self::Inversion(..) => "inversion",
            Self::Quadrature(_) => "quadrature",
            Self::Telescope(_) => "telescope",
            Self::Extremum(_) => "extremum",
            Self::IntermediateValue(_) => "intermediate-value",
            Self::Gradient(..) => "gradient",
            Self::Secant(_) => "secant",
            Self::Lipschitz(..) => "lipschitz",
            Self::Tangent(_) => "tangent",
            Self::Chord(_) => "chord",
            Self::Limit => "limit",
            Self::Series(_) => "series",
            Self::Binomial(_) => "binomial",
            Self::Classical(..) => "classical",
            Self::FirstTerm => "first-term",
            Self::Recursion(_) => "recursion",
            Self::Generalization(_) => "generalization",
            Self::Lemma(_) => "lemma",
            Self::Abstraction(_) => "abstraction",
            Self::Law(law) => law.name(),
            Self::Trusted(_) => "trusted",
        }
    }

    /// Whether it may speak of unknown functions and of points of any dimension. The others need formulas.
    fn is_general(&self) -> bool {
        use Rule::{Abstraction, Cases, Chain, Generalization, Induction, Law, Lemma, Logic, Substitution};
        matches!(
            self,
            Logic
                | Cases(_)
                | Substitution(_)
                | Induction(..)
                | Chain(_)
                | Generalization(_)
                | Lemma(_)
                | Abstraction(_)
                | Law(_)
        )
    }

    /// Whether the rule gives a conclusion from premises that are taken to be true. The unconditional ones are
    /// expected in the context. This makes no theorem, so a search may ask it freely.
    pub fn admits(&self, context: &Context, conclusion: &Expr, premises: &[Proof]) -> Checked {
        let step = &Step { context, conclusion, premises };
        require(self.is_general() || !conclusion.has(Feature::Unknown), "the rule needs a formula for each function")?;
        match self {
            Self::Logic => rules::logic(step),
            Self::Cases(conditions) => rules::cases(step, conditions),
            Self::Contradiction(zero) => rules::contradiction(step, zero),
            Self::Substitution(pairs) => rules::substitution(step, pairs),
            Self::Instance(general, point) => rules::instance(step, general, point),
            Self::Evaluation(over, given) => rules::evaluation(step, over, given),
            Self::Induction(n, first) => rules::induction(step, n, first),
            Self::Periodicity(x, period) => rules::periodicity(step, x, period),
            Self::Arithmetic => rules::arithmetic(step),
            Self::Algebra(links) => rules::algebra(step, links),
            Self::Sign(links) => rules::sign(step, links),
            Self::Chain(links) => rules::chain(step, links),
            Self::Increasing(data) => rules::increasing(step, data),
            Self::Range(value) => rules::range(step, value),
            Self::Branch(value, angle) => rules::branch(step, value, angle),
            Self::CauchySchwarz(weights, unit) => rules::cauchy_schwarz(step, weights, unit),
            Self::Triangle(terms) => rules::triangle(step, terms),
            Self::MeanValue(data) => rules::mean_value(step, data),
            Self::Tail(x, end, start) => rules::tail(step, x, end, start),
            Self::Subdivision(subdivision) => subdivision.gives(step),
            Self::Pieces(tiling) => tiling.gives(step),
            Self::Relaxation(relaxed) => rules::relaxation(step, relaxed),
            Self::Congruence(function) => rules::congruence(step, function),
            Self::Comparison(other) => rules::comparison(step, other),
            Self::Norm => rules::norm(step),
            Self::Antiderivative(data) => rules::antiderivative(step, data),
            Self::Additivity(parts) => rules::additivity(step, parts),
            Self::Fubini(inner) => rules::fubini(step, inner),
            Self::Rescaling(data) => rules::rescaling(step, data),
            Self::Inversion(end, start) => rules::inversion(step, end, start),
            Self::Quadrature(area) => rules::quadrature(step, area),
            Self::Telescope(partial) => rules::telescope(step, partial),
            Self::Extremum(data) => rules::extremum(step, data),
            Self::IntermediateValue(points) => rules::intermediate_value(step, points),
            Self::Gradient(slopes, steepest) => rules::gradient(step, slopes, steepest),
            Self::Secant(points) => rules::secant(step, points),
            Self::Lipschitz(constant, points) => rules::lipschitz(step, constant, points),
            Self::Tangent(data) => rules::tangent(step, data),
            Self::Chord(data) => rules::chord(step, data),
            Self::Limit => rules::limit(step),
            Self::Series(series) => rules::series(step, series),
            Self::Binomial(data) => rules::binomial(step, data),
            Self::Classical(known, weight) => rules::classical(step, known, weight),
            Self::FirstTerm => rules::first_term(step),
            Self::Recursion(data) => rules::recursion(step, data),
            Self::Generalization(variables) => laws::generalization(step, variables),
            Self::Lemma(lemma) => laws::lemma(step, lemma),
            Self::Abstraction(data) => laws::abstraction(step, data),
            Self::Law(law) => law.gives(step),
            Self::Trusted(_) => Err(Rejection("a trusted method is not checked")),
        }
    }
}
