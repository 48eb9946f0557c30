//! Integrals and finite sums are linear and monotone.

use itertools::Itertools;

use super::{Inference, Need};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Range, Region, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::step::{Checked, Rejection, require};

/// The volume of a box, or the number of its points if they are integers.
pub fn volume(over: &[Binding]) -> Option<Expr> {
    let size = |Binding { region, .. }: &Binding| {
        let (lower, upper) = region.side()?.ends()?;
        let length = &(upper - lower) + &region.is_discrete().into();
        Some(if let Region::Power(_, dimension) = region { length.pow(dimension) } else { length })
    };
    over.iter().map(size).collect::<Option<Vec<_>>>().map(Expr::product)
}

/// An interval as `(a, b]`, so that neighbours do not overlap. Its ends have no volume.
fn half_open(binding: &Binding) -> Binding {
    let mut region = binding.region.interior();
    if let Region::Range(Range { upper: Some(end), integers: false, .. }) = &mut region {
        end.open = false;
    }
    Binding { region, ..binding.clone() }
}

/// A comparison of two linear combinations of integrals over one region, or of sums over one range.
#[derive(Clone, Debug)]
pub struct Linearity {
    /// [`Measure::Integral`] or [`Measure::Sum`].
    pub measure: Measure,
    pub over: Vec<Binding>,
    pub left: Expr,
    pub relation: Signs,
    pub right: Expr,
    /// The constant function that makes up for what else the right side has more than the left.
    pub level: Expr,
    /// The integrals among them that are taken over a part of the region.
    pub parts: Vec<Quantity>,
}

impl Linearity {
    fn variables(&self) -> Vec<Symbol> {
        self.over.iter().map(|binding| binding.symbol.clone()).collect()
    }

    /// A quantity of the right kind, in the right variables.
    fn aligned(&self, quantity: &Quantity) -> Option<Quantity> {
        quantity
            .without_norm()
            .with_variables(&self.variables())
            .filter(|own| own.measure == self.measure && own.given.is(1))
    }

    /// Whether a quantity is taken over the whole region. The faces of a box have no volume.
    pub fn spans(&self, quantity: &Quantity) -> bool {
        let is_same = |(a, b): (&Binding, &Binding)| a.region.interior() == b.region.interior();
        self.aligned(quantity).is_some_and(|own| own.over.iter().zip(&self.over).all(is_same))
    }

    /// A function and a number: the expression is the integral of the first plus the second.
    pub fn split(&self, expr: &Expr) -> Option<[Expr; 2]> {
        let or_whole = |part: &Expr| self.split(part).unwrap_or_else(|| [0.into(), part.clone()]);
        match expr.node() {
            _ if !expr.has(Feature::Quantity) => None,
            Node::Quantity(quantity) if self.spans(quantity) => Some([self.aligned(quantity)?.body, 0.into()]),
            Node::Quantity(quantity) if self.parts.contains(quantity) => {
                let part = self.aligned(quantity)?;
                Some([
                    Expr::all(part.over.iter().map(|own| half_open(own).membership())).select(&part.body, &0.into()),
                    0.into(),
                ])
            }
            // A finite sum may be taken before or after.
            Node::Quantity(sum) if sum.measure == Measure::Sum => {
                let region = Expr::from(self.measure.of(&0.into(), &self.over));
                let sum = sum.apart_from(|name| region.uses(name) || self.variables().contains(name));
                let inner = Self { parts: Vec::new(), ..self.clone() }.split(&sum.body)?;
                Some(inner.map(|body| if body.is(0) { body } else { Quantity { body, ..sum.clone() }.into() }))
            }
            Node::Sum(terms) if terms.iter().any(|term| self.split(term).is_some()) => {
                let parts = terms.iter().map(or_whole).collect_vec();
                Some([0, 1].map(|which| Expr::sum(parts.iter().map(|part| part[which].clone()))))
            }
            Node::Product(factors) => {
                let (position, parts) =
                    factors.iter().enumerate().find_map(|(position, own)| Some((position, self.split(own)?)))?;
                let scaled =
                    |part: Expr| Expr::product([&factors[..position], &[part], &factors[position + 1..]].concat());
                Some(parts.map(|part| if part.is(0) { part } else { scaled(part) }))
            }
            _ => None,
        }
    }

    /// Functions that compare at every point have integrals that compare. The right side is finite, so an integral
    /// that is the whole left side exists, though it may be infinite.
    pub(super) fn inference(&self) -> Checked<Inference> {
        let Self { measure, over, left, relation, right, level, parts } = self;
        require(matches!(measure, Measure::Integral | Measure::Sum), "the quantity is no integral and no sum")?;
        require([Signs::NONPOSITIVE, Signs::ZERO, Signs::NONNEGATIVE].contains(relation), "the relation is strict")?;
        require([left, right, level].iter().all(|part| !part.uses_any(&self.variables())), "a variable is taken")?;
        let mut needs = vec![Need::WellPosed(measure.of(&0.into(), over)), Need::Finite(right.clone())];
        let alone = left.quantity().filter(|own| self.spans(own) || self.parts.contains(own));
        needs.push(alone.map_or_else(|| Need::Finite(left.clone()), |integral| Need::WellPosed(integral.clone())));
        for part in parts {
            let part = self.aligned(part).ok_or(Rejection("a part is of another kind"))?;
            require(!part.over.iter().any(Binding::is_general), "a part is of another kind")?;
            let inner =
                part.over.iter().map(|own| Binding { region: own.region.interior(), ..own.clone() }).collect_vec();
            needs.push(Need::True(Expr::for_all(
                &inner,
                &true.into(),
                &Expr::all(over.iter().map(Binding::membership)),
            )));
        }
        let [[f, a], [g, b]] = [left, right].map(|side| self.split(side).unwrap_or_else(|| [0.into(), side.clone()]));
        let size = if level.is(0) { Some(0.into()) } else { volume(over).map(|volume| level * &volume) };
        needs.push(Need::Finite(level.clone()));
        needs.push(Need::True((&b - &a).compare(Signs::ZERO, &size.ok_or(Rejection("the region has no volume"))?)));
        needs.push(Need::True(Expr::for_all(over, &true.into(), &f.compare(*relation, &(&g + level)))));
        Ok(Inference { needs, gives: left.compare(*relation, right) })
    }
}

/// Fubini's theorem on a box in any dimension. A product of integrable functions, one of each coordinate, has the
/// product of their integrals. So has a function of one coordinate, with the constant 1 for all the others.
pub(super) fn separation(integral: &Quantity, coordinate: Option<&Expr>) -> Checked<Inference> {
    let no_box = Rejection("the quantity is no integral over a box");
    let ([Binding { symbol: x, region: Region::Power(side, dimension) }], Measure::Integral | Measure::L1) =
        (&integral.over[..], integral.measure)
    else {
        return Err(no_box);
    };
    let (whole, indices) = (Expr::from(integral.clone()), Range::counting(1.into(), dimension.clone()));
    let t = Symbol::new("t")
        .unless(|t| whole.uses(t) || integral.body.quantity().is_some_and(|own| own.variables().contains(t)));
    let along = |function: &Expr, j: &Expr| {
        let plain = function.with(x, &Expr::function(&[t.fresh(|_| false)], &(&t).into()));
        require(
            plain.with(&t, &Expr::unknown(x, vec![j.clone()])) == *function && !j.uses(x),
            "the function looks at another coordinate",
        )?;
        Ok(Expr::from(integral.measure.of(&plain, &[Binding::new(&t, side.clone())])))
    };
    let mut needs = vec![Need::WellPosed(integral.clone())];
    let value = match coordinate {
        Some(j) => {
            let length = volume(&[Binding::new(&t, side.clone())]).ok_or(no_box)?;
            needs.push(Need::True(indices.holds(j)));
            &length.pow(&(dimension - &1.into())) * &along(&integral.body, j)?
        }
        None => {
            let product = integral
                .body
                .quantity()
                .filter(|own| own.measure == Measure::Product)
                .map(|own| own.apart_from(|j| whole.uses(j) || *j == t));
            let product = product.filter(|own| own.line().is_some_and(|(_, range)| *range == indices));
            let product = product.ok_or(Rejection("the function is no product over the coordinates"))?;
            Quantity { body: along(&product.body, &(&product.over[0].symbol).into())?, ..product }.into()
        }
    };
    needs.push(Need::Finite(value.clone()));
    Ok(Inference { needs, gives: whole.compare(Signs::ZERO, &value) })
}

/// The integrals of one integrable function over consecutive intervals add up to that over their union.
pub(super) fn cells(sum: &Quantity) -> Checked<Inference> {
    let other = Rejection("the quantity is no sum of integrals of one function");
    let (Measure::Sum, Some((i, first, Some(last))), Some(part)) = (sum.measure, sum.count(), sum.body.quantity())
    else {
        return Err(other);
    };
    let part = part.apart_from(|name| name == i || Expr::from(sum.clone()).uses(name));
    let (x, range) = part.line().ok_or(other)?;
    let (lower, upper) = range.ends().ok_or(other)?;
    require(matches!(part.measure, Measure::Integral | Measure::L1) && !part.body.uses(i), other.0)?;
    let at = |index: &Expr| range.map(|end| end.with(i, index));
    let union = Range { upper: at(&last).upper, ..at(&first) };
    let whole = Expr::from(Quantity { over: vec![Binding::new(x, union)], ..part.clone() });
    let meet = lower.with(i, &(&Expr::from(i) + &1.into())).compare(Signs::ZERO, upper);
    let needs = vec![
        Need::True(first.at_most(&last)),
        Need::True(Expr::for_all(&sum.over, &true.into(), &meet)),
        // That each has a value includes that no interval runs backwards.
        Need::Finite(sum.clone().into()),
        Need::Finite(whole.clone()),
    ];
    Ok(Inference { needs, gives: Expr::from(sum.clone()).compare(Signs::ZERO, &whole) })
}
