//! The box around a cell, and simple points in it.

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Bound, Range};
use crate::kernel::normal::Order;
use crate::kernel::number::{Extended, Rational, Signs};
use crate::kernel::polyhedra::{Affine, Cell};
use crate::kernel::polynomial::Form;
use crate::solver::simple::{complexity, simplest_between};

impl Cell {
    /// The smallest box around the cell.
    pub fn ranges(&self, order: &dyn Order) -> Result<Vec<Range>, Stop> {
        let range = |axis: usize| {
            let [lower, upper] = self
                .extent(axis, order)?
                .map(|end| end.map(|(value, reached)| Bound { value: value.reduced().pretty(), open: !reached }));
            Ok(Range { lower, upper, integers: false })
        };
        (0..self.dimension()).map(range).collect()
    }

    /// The simplest value that a coordinate takes. The cell has no parameters.
    fn simplest(&self, axis: usize, order: &dyn Order) -> Result<Form, Stop> {
        let [lower, upper] = self.extent(axis, order)?;
        let above = lower.as_ref().map_or(Extended::NegativeInfinity, |(value, _)| order.range(value).upper);
        let below = upper.as_ref().map_or(Extended::Infinity, |(value, _)| order.range(value).lower);
        let inside = (above < below).then(|| Form::from(simplest_between(&above, &below)));
        let reached = [&lower, &upper].into_iter().flatten().filter(|end| end.1).map(|end| end.0.clone());
        let middle = lower.as_ref().zip(upper.as_ref()).map(|(lower, upper)| &(&lower.0 + &upper.0) / &2.into());
        let candidates = inside.into_iter().chain(reached).chain(middle);
        let rank = |value: &Form| (value.rational().is_none(), value.rational().map(complexity));
        candidates.min_by_key(rank).ok_or(Stop::Unsupported("a region has no point that can be written down"))
    }

    /// A simple point of the cell, whole on the marked axes. `None` if there is no such point.
    pub fn point(&self, whole: &[bool], order: &dyn Order) -> Result<Option<Vec<Form>>, Stop> {
        let mut open = std::collections::VecDeque::from([self.clone()]);
        'cells: while let Some(cell) = open.pop_front() {
            budget::spend(100)?;
            let (mut slice, mut point) = (cell.clone(), vec![Form::from(0); self.dimension()]);
            let is_whole = |axis: &usize| whole.get(*axis) == Some(&true);
            for axis in
                (0..self.dimension()).filter(is_whole).chain((0..self.dimension()).filter(|axis| !is_whole(axis)))
            {
                point[axis] = slice.simplest(axis, order)?;
                if is_whole(&axis) && !point[axis].rational().is_some_and(Rational::is_integer) {
                    // Branch around the fractional value, which loses no whole point.
                    let floor = order.range(&point[axis]).middle().unwrap_or_default().floor();
                    for (end, side) in [(floor.clone(), Signs::NONPOSITIVE), (floor + 1u8, Signs::NONNEGATIVE)] {
                        open.extend(cell.cut(&Affine::offset(axis, &end.into(), self.dimension()), side, order)?);
                    }
                    continue 'cells;
                }
                let through = Affine::offset(axis, &point[axis], self.dimension());
                slice = slice.cut(&through, Signs::ZERO, order)?.expect("the coordinate was taken from the slice");
            }
            return Ok(Some(point));
        }
        Ok(None)
    }
}
