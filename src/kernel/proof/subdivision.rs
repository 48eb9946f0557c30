//! A condition on a box, shown by halving the box until interval arithmetic settles each part.

use itertools::Itertools;

use super::step::{Checked, Step, require};
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Frame, Node, Symbol};
use crate::kernel::number::{Enclosure, End, Interval, Signs};
use crate::kernel::taylor::{Side, Taylor, bisect};

const UNSETTLED: Stop = Stop::Unsupported("interval arithmetic does not settle a part of the box");
/// Every so many levels the longest side is halved, so that no variable is passed over for ever.
const FAIR_TURN: usize = 4;

/// That a statement is true wherever, in a box, it and a side condition have values and the side condition is true.
#[derive(Debug)]
pub struct Subdivision {
    statement: Expr,
    given: Expr,
    frame: Frame,
    parts: usize,
    /// The part on which the two sides of a comparison come closest, and their difference there.
    closest: Option<(Vec<Enclosure>, Enclosure)>,
}

/// A condition whose comparisons are ready for Taylor arithmetic.
enum Test<E> {
    Known(bool),
    Compare(Signs, Box<Taylor<E>>),
    If(Box<[Self; 3]>),
}

/// What was last seen on a box: a difference of two sides, and how much each variable widens it.
type Seen<E> = (Interval<E>, Vec<f64>);

impl<E: End> Test<E> {
    fn new(condition: &Expr, variables: &[Symbol], precision: u32) -> Result<Self, Stop> {
        let part = |part: &Expr| Self::new(part, variables, precision);
        Ok(match condition.node() {
            Node::Number(truth) => Self::Known(!truth.is_zero()),
            Node::Compare(relation, a, b) => {
                let order = Taylor::<E>::order_for_ranges(variables.len());
                Self::Compare(*relation, Box::new(Taylor::new(&(a - b), variables, order, precision)))
            }
            Node::If(test, then, otherwise) if condition.is_writable() => {
                Self::If(Box::new([part(test)?, part(then)?, part(otherwise)?]))
            }
            _ => return Err(UNSETTLED),
        })
    }

    /// The value that the condition has wherever on the box it has one.
    fn truth(&mut self, sides: &[Side<E>], seen: &mut Option<Seen<E>>) -> Result<Option<bool>, Stop> {
        Ok(match self {
            Self::Known(truth) => Some(*truth),
            Self::Compare(relation, difference) => {
                let form = difference.expand(sides)?;
                *seen = Some((form.range().clone(), form.blame(1)));
                form.range().signs().satisfy(*relation)
            }
            Self::If(parts) => match parts[0].truth(sides, seen)? {
                Some(truth) => parts[if truth { 1 } else { 2 }].truth(sides, seen)?,
                None => {
                    let [then, otherwise] = [parts[1].truth(sides, seen)?, parts[2].truth(sides, seen)?];
                    then.filter(|_| then == otherwise)
                }
            },
        })
    }
}

impl Subdivision {
    /// Halves the box at most `depth` times over, with ends of so many bits.
    pub fn new<E: End>(
        statement: &Expr,
        given: &Expr,
        frame: Frame,
        precision: u32,
        depth: usize,
    ) -> Result<Self, Stop> {
        let (whole, variables) = (given.implies(statement), frame.iter().map(|side| side.0.clone()).collect_vec());
        let has_ends = frame.iter().flat_map(|(_, range)| range.constraints()).all(|(end, _)| end.is_constant());
        if !has_ends || whole.has(Feature::Quantity) || whole.has(Feature::Infinity) || variables.is_empty() {
            return Err(UNSETTLED);
        }
        let mut test = Test::<E>::new(&whole, &variables, precision)?;
        let mut open = vec![(frame.iter().map(|(_, range)| Side::<E>::of(range, precision)).collect_vec(), 0)];
        let (mut parts, mut closest) = (0, None::<(Vec<Side<E>>, Interval<E>)>);
        while let Some((sides, level)) = open.pop() {
            let mut seen = None;
            match (test.truth(&sides, &mut seen)?, seen) {
                (Some(true), seen) => {
                    parts += 1;
                    let is_closer =
                        |gap: &Interval<E>| closest.as_ref().is_none_or(|known| gap.abs().lower < known.1.abs().lower);
                    if let Some((gap, _)) = seen.filter(|(gap, _)| is_closer(gap)) {
                        closest = Some((sides, gap));
                    }
                }
                (None, Some((_, mut blame))) if level < depth => {
                    if level % FAIR_TURN == FAIR_TURN - 1 {
                        blame.fill(0.0);
                    }
                    open.extend(bisect(&sides, &blame, precision).ok_or(UNSETTLED)?.map(|half| (half, level + 1)));
                }
                _ => return Err(UNSETTLED),
            }
        }
        let closest = closest.filter(|_| given.is(1) && matches!(statement.node(), Node::Compare(..)));
        let closest =
            closest.map(|(sides, gap)| (sides.iter().map(|side| side.hull().enclosure()).collect(), gap.enclosure()));
        Ok(Self { statement: statement.clone(), given: given.clone(), frame, parts, closest })
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn parts(&self) -> usize {
        self.parts
    }

    pub fn closest(&self) -> Option<&(Vec<Enclosure>, Enclosure)> {
        self.closest.as_ref()
    }

    /// What is true on each part of a box is true on the box.
    pub(super) fn gives(&self, step: &Step<'_>) -> Checked {
        require(*step.conclusion == self.statement, "the subdivision is for another statement")?;
        require(step.context.is_real(step.conclusion), "a side may have no value")?;
        let inside = self.frame.iter().map(|(symbol, range)| Binding::new(symbol, range.clone()).membership());
        step.needs(&Expr::all(inside).and(&self.given), "a point may lie outside the box")
    }
}
