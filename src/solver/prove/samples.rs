//! Sample points of a prover's hypotheses. They prove nothing: they tell which proofs cannot succeed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::prover::Prover;
use crate::budget;
use crate::hash;
use crate::kernel::expr::{Expr, Feature, Node, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Interval, Signs};
use crate::kernel::proof::Context;
use crate::kernel::taylor::{self, FAST};

const MOST_SAMPLES: usize = 24;
const MOST_TRIES: u64 = 160;
/// A larger goal is tried at fewer points.
const LARGE: u32 = 500;
const FEW_SAMPLES: usize = 3;

/// A number that seeds the coordinates which are not listed, and those that are.
type Sample = (u64, BTreeMap<Symbol, Interval<f64>>);

#[derive(Default)]
pub struct Samples(OnceCell<Vec<Sample>>);

fn coordinate(context: &Context, seed: u64, symbol: &Symbol) -> Interval<f64> {
    let Interval { lower, upper } = Interval::<f64>::enclosing(&context.range_of(symbol), FAST);
    let [kind, share] =
        [0, 1].map(|round| hash::scattered(&[&[round], &seed.to_le_bytes(), symbol.to_string().as_bytes()]));
    let reach = (6.0 * share - 3.0).exp();
    let small = (7.0 * share).floor() - 3.0;
    let value = match (lower.is_finite(), upper.is_finite()) {
        _ if kind < 0.2 && (lower..=upper).contains(&small) => small,
        (true, _) if kind < 0.28 => lower,
        (_, true) if kind < 0.36 => upper,
        (true, true) => lower + (upper - lower) * share,
        (true, false) => lower + reach,
        (false, true) => upper - reach,
        (false, false) => reach.copysign(kind - 0.65),
    };
    Interval::exact(if context.is_integer(symbol) { value.round() } else { value })
}

fn value_at(context: &Context, expr: &Expr, (seed, listed): &Sample) -> Interval<f64> {
    taylor::range(
        expr,
        &|symbol| listed.get(symbol).copied().unwrap_or_else(|| coordinate(context, *seed, symbol)),
        FAST,
    )
}

fn draw(context: &Context) -> Vec<Sample> {
    let facts = context.facts().iter().filter(|fact| !fact.has(Feature::Quantity) && !fact.is_constant()).collect_vec();
    let symbols = facts.iter().flat_map(|fact| fact.symbols()).unique().collect_vec();
    let sample = |seed: u64| {
        let mut sample =
            (seed, symbols.iter().map(|symbol| ((*symbol).clone(), coordinate(context, seed, symbol))).collect());
        for (symbol, form) in symbols.iter().filter_map(|symbol| Some((*symbol, context.solved(symbol)?))) {
            let value = value_at(context, &form.to_expr(), &sample);
            sample.1.insert(symbol.clone(), value);
        }
        sample
    };
    let meets = |sample: &Sample, fact: &Expr| {
        let signs = value_at(context, fact, sample).signs();
        // Rounding hides that an equation holds.
        signs == Signs::POSITIVE || signs != Signs::ZERO && matches!(fact.node(), Node::Compare(Signs::ZERO, ..))
    };
    let tries = (0..MOST_TRIES).take_while(|_| budget::left() > 0).map(sample);
    tries.filter(|sample| facts.iter().all(|fact| meets(sample, fact))).take(MOST_SAMPLES).collect()
}

impl Prover<'_> {
    fn values(&self, expr: &Expr) -> impl Iterator<Item = Interval<f64>> {
        let samples = self.samples.0.get_or_init(|| draw(&self.context));
        let count = if expr.is_constant() {
            1
        } else if expr.size() > LARGE {
            FEW_SAMPLES
        } else {
            MOST_SAMPLES
        };
        samples.iter().take(count).map(move |sample| value_at(&self.context, expr, sample))
    }

    pub(super) fn has_samples(&self) -> bool {
        self.values(&0.into()).next().is_some()
    }

    /// The signs that an expression shows at the samples. Zero stands for too small to tell.
    pub(super) fn observed(&self, expr: &Expr) -> Signs {
        self.values(expr)
            .map(|value| if value.signs().meets(Signs::ZERO) { Signs::ZERO } else { value.signs() })
            .collect()
    }

    /// Whether no sample shows a condition to be false.
    pub(super) fn is_plausible(&self, condition: &Expr) -> bool {
        #[cfg(test)]
        if crate::solver::sabotage::strikes(crate::solver::sabotage::Fault::SamplesAgree) {
            return true;
        }
        self.values(condition).all(|truth| truth.signs() != Signs::ZERO)
    }
}
