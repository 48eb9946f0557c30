//! The sum of the absolute heights, over blocks of cells, so that a grid of any size has one.

use itertools::Itertools;

use super::{Design, Index};
use crate::budget::{self, Exhausted};
use crate::kernel::number::{Enclosure, End, Integer, Interval, Rational, Signs};
use crate::kernel::taylor::{Side, Taylor};
use crate::solver::ranges::tolerance;

/// The cells from one corner to another, both included.
#[derive(Clone, Debug)]
pub struct Block {
    pub first: Index,
    pub last: Index,
}

impl Block {
    pub fn whole(design: &Design) -> Self {
        Self {
            first: vec![Integer::new(); design.dimension()],
            last: vec![design.cells.clone() - 1u8; design.dimension()],
        }
    }

    fn lengths(&self) -> impl Iterator<Item = Integer> {
        self.first.iter().zip(&self.last).map(|(first, last)| last.clone() - first + 1u8)
    }

    /// Halves across the longest side on which the target depends, if that has several cells.
    pub fn halves(&self, design: &Design) -> Option<[Self; 2]> {
        let matters = |axis: &usize| design.target.function.uses(&design.target.inputs[*axis]);
        let (axis, length) = self
            .lengths()
            .enumerate()
            .filter(|(axis, length)| matters(axis) && *length > 1)
            .max_by(|a, b| a.1.cmp(&b.1).then(b.0.cmp(&a.0)))?;
        let (mut low, mut high) = (self.clone(), self.clone());
        high.first[axis] += length / 2u8;
        low.last[axis] = high.first[axis].clone() - 1u8;
        Some([low, high])
    }
}

pub(super) fn side<E: End>(lower: &Rational, upper: &Rational, precision: u32) -> Side<E> {
    let end = |end: &Rational| Interval::rational(end, precision);
    if lower == upper { Side::flat(end(lower)) } else { Side::new(end(lower), end(upper)) }
}

impl Design {
    /// A block's part of the mean absolute height. Its sample points lie evenly about their
    /// centre, so the odd terms of the Taylor form cancel.
    fn share<E: End>(&self, block: &Block, taylor: &mut Taylor<E>, precision: u32) -> Result<Interval<E>, Exhausted> {
        budget::spend(30 * self.dimension())?;
        let sides = block
            .first
            .iter()
            .zip(&block.last)
            .map(|(first, last)| side(&self.sample_at(first), &self.sample_at(last), precision))
            .collect_vec();
        let form = taylor.expand(&sides)?;
        // For n evenly spaced points from −1 to 1. A single point has a flat side, on which nothing varies.
        let square = |n: Integer| Rational::from((n.clone() + 1u8, (n - 1u8).max(1.into()) * 3u8));
        let squares = block.lengths().map(|length| Interval::rational(&square(length), precision)).collect_vec();
        let mean = form.symmetric_mean(&squares);
        let mean = if form.range().signs() == Signs::ANY {
            Interval::new(mean.abs().lower, form.range().magnitude())
        } else {
            mean.abs()
        };
        Ok(&mean * &Interval::rational(&block.lengths().map(|length| self.side() * length).product(), precision))
    }

    pub(super) fn enclosed_heights<E: End>(&self, digits: u32, precision: u32) -> Enclosure {
        let order = if self.dimension() <= 4 { 3 } else { Taylor::<E>::order_for_ranges(self.dimension()) };
        let mut taylor = Taylor::<E>::new(&self.target.function, &self.target.inputs, order, precision);
        let whole = Block::whole(self);
        let Ok(first) = self.share(&whole, &mut taylor, precision) else { return Enclosure::nonnegative() };
        let mut blocks = vec![(whole, first)];
        let sum = |blocks: &[(Block, Interval<E>)]| blocks.iter().map(|block| block.1.clone()).sum::<Interval<E>>();
        let mut refine = || -> Result<(), Exhausted> {
            loop {
                let (total, before) = (sum(&blocks), blocks.len());
                let allowed = 0.9 * tolerance(digits) * total.lower.estimate();
                for index in (0..before).take_while(|_| total.width() > allowed) {
                    let (block, share) = &blocks[index];
                    if let Some([low, high]) = block
                        .halves(self)
                        .filter(|_| share.width() * before as f64 > allowed.max(total.width().min(f64::MAX) / 4.0))
                    {
                        let shares =
                            (self.share(&low, &mut taylor, precision)?, self.share(&high, &mut taylor, precision)?);
                        blocks[index] = (low, shares.0);
                        blocks.push((high, shares.1));
                    }
                }
                if blocks.len() == before {
                    return Ok(());
                }
            }
        };
        // A spent budget leaves blocks that are coarser and just as sound.
        let _ = refine();
        &sum(&blocks).enclosure() * &Enclosure::point(Rational::from(self.count()))
    }
}
