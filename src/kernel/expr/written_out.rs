//! What sums, iterations and points mean once their lengths are numbers.

use itertools::Itertools;

use super::{Binding, Expr, Feature, Measure, Point, Quantity, Range, Region, Symbol};
use crate::budget;
use crate::kernel::number::{Rational, Signs};

/// No more terms or coordinates than this are written out.
const MOST_PARTS: usize = 4096;

/// The regions with a variable for each coordinate of a point, and the points by those variables.
/// A variable gets a prime if its name is taken.
pub fn written_out_regions(over: &[Binding], beside: &[&Expr]) -> Option<(Vec<Binding>, Point)> {
    let (mut numbers, mut points) = (Vec::new(), Point::new());
    for binding in over {
        let Region::Power(side, dimension) = &binding.region else {
            numbers.push(binding.clone());
            continue;
        };
        let indices = Region::Range(Range::counting(1.into(), dimension.clone())).members()?;
        let is_taken = |name: &Symbol| {
            beside.iter().any(|part| part.uses(name)) || over.iter().chain(&numbers).any(|own| own.symbol == *name)
        };
        let stem = binding.symbol.to_string().replace('\'', "");
        let variables = indices.iter().map(|j| Symbol::new(&format!("{stem}{j}")).unless(is_taken)).collect_vec();
        let j = Symbol::new("j");
        let pick = |rest: Expr, (index, variable): (&Expr, &Symbol)| {
            Expr::from(&j).compare(Signs::ZERO, index).select(&variable.into(), &rest)
        };
        let coordinate = indices.iter().zip(&variables).fold(Expr::undefined(), pick);
        points.insert(binding.symbol.clone(), Expr::function(&[j], &coordinate));
        numbers.extend(variables.iter().map(|variable| Binding::new(variable, side.clone())));
    }
    let placed = |binding: Binding| Binding { region: binding.region.map(|end| end.at(&points)), ..binding };
    Some((numbers.into_iter().map(placed).collect(), points))
}

/// The members of a range of integers whose ends are numbers. It may stop just before its start.
fn members(binding: &Binding) -> Option<Vec<Expr>> {
    let is_whole = |end: &&Expr| end.number().is_some_and(Rational::is_integer);
    binding.region.members().filter(|_| binding.region.parts().iter().all(is_whole))
}

impl Quantity {
    fn written_out(&self) -> Option<Expr> {
        let (over, points) = written_out_regions(&self.over, &self.parts().collect_vec())?;
        let plain = Self { over, body: self.body.at(&points), given: self.given.at(&points), ..self.clone() };
        if !self.measure.is_counted() {
            return Some(plain.map(Expr::written_out).into());
        }
        if self.measure == Measure::Iterate {
            let steps = members(self.over.last()?).filter(|steps| steps.len() <= MOST_PARTS)?;
            let start = self.initial()?.written_out();
            return Some(steps.iter().fold(start, |value, index| self.after(&value, index).written_out()));
        }
        let members: Vec<Vec<Expr>> = plain.over.iter().map(members).collect::<Option<_>>()?;
        let count = members.iter().try_fold(1_usize, |count, own| count.checked_mul(own.len()))?;
        if count > MOST_PARTS || budget::spend(count).is_err() {
            return None;
        }
        let term =
            |values: Vec<Expr>| plain.body.at(&plain.variables().into_iter().zip(values).collect()).written_out();
        let terms = members.into_iter().multi_cartesian_product().map(term);
        Some(if self.measure == Measure::Sum { Expr::sum(terms) } else { Expr::product(terms) })
    }
}

impl Expr {
    /// The same with each sum, product, iteration and point written out, as far as its length is a number.
    pub fn written_out(&self) -> Self {
        self.rewrite(&mut |part| match part.quantity() {
            _ if !part.has(Feature::Quantity) => Some(part.clone()),
            Some(quantity) => Some(quantity.written_out().unwrap_or_else(|| quantity.map(Self::written_out).into())),
            None => None,
        })
    }
}
