//! The mathematics, written out naively and apart from the program.

use itertools::Itertools;
use rug::float::Constant;
use rug::{Assign, Float, Rational};

/// Far more bits than any enclosure in these tests has.
const PRECISION: u32 = 512;

pub fn real<T>(value: T) -> Float
where
    Float: Assign<T>,
{
    Float::with_val(PRECISION, value)
}

pub fn pi() -> Float {
    real(Constant::Pi)
}

pub fn ratio(top: impl Into<i64>, bottom: impl Into<i64>) -> Rational {
    Rational::from((top.into(), bottom.into()))
}

pub fn relu(x: Rational) -> Rational {
    x.max(Rational::new())
}

/// 0 up to `a - gamma`, and 1 from `a` on.
pub fn ramp(x: &Rational, a: &Rational, gamma: &Rational) -> Rational {
    relu((x.clone() - a) / gamma + 1).min(1.into())
}

/// The error over ℝ of the shifted pulse for an interval of this width.
pub fn pulse_error(width: &Rational, gamma: &Rational) -> Rational {
    if gamma <= width { gamma.clone() } else { width.clone() * 2 - width.clone().square() / gamma }
}

/// The error over the plane of the shifted bump for a square, when `gamma` is at most its side.
pub fn square_error(side: &Rational, gamma: &Rational) -> Rational {
    side.clone() * gamma * 2 - gamma.clone().square() * ratio(2, 3)
}

/// The L1 norm over [0, 1] of a function that is affine between the breaks, and may jump at them.
pub fn l1(function: impl Fn(&Rational) -> Rational, breaks: &[Rational]) -> Rational {
    let inner = breaks.iter().filter(|x| **x > 0 && **x < 1).cloned();
    let area = |(from, to): (Rational, Rational)| {
        let third = (to - &from) / 3u8;
        let [near, far] = [1, 2].map(|steps| function(&(third.clone() * steps + &from)));
        let (left, right) = (near.clone() * 2u8 - &far, far * 2u8 - near);
        let sum = left.clone().abs() + right.clone().abs();
        let height = if left.clone() * &right < 0 { (left.square() + right.square()) / sum } else { sum };
        height * third * ratio(3, 2)
    };
    inner.chain([0.into(), 1.into()]).sorted().dedup().tuple_windows().map(area).sum()
}

/// The lecture's construction, with cells that are numbered along each axis.
pub struct Lecture {
    pub target: fn(&[Rational]) -> Rational,
    pub cells: u32,
    pub gamma: Rational,
    pub corner: bool,
    pub outer: bool,
}

impl Lecture {
    /// Both choices of heights with both pulses.
    pub fn variants(target: fn(&[Rational]) -> Rational, cells: u32, gamma: Rational) -> [Self; 4] {
        [(false, false), (false, true), (true, false), (true, true)].map(|(corner, outer)| Self {
            target,
            cells,
            gamma: gamma.clone(),
            corner,
            outer,
        })
    }

    pub fn options(&self) -> [(&str, String); 4] {
        [
            ("cells", self.cells.to_string()),
            ("gamma", self.gamma.to_string()),
            ("sample", if self.corner { "corner" } else { "center" }.into()),
            ("pulse", if self.outer { "outer" } else { "shifted" }.into()),
        ]
    }

    pub fn flags(&self) -> String {
        self.options().iter().map(|(name, value)| format!("--{name} {value}")).join(" ")
    }

    pub fn height(&self, cell: &[u32]) -> Rational {
        (self.target)(&cell.iter().map(|i| ratio(2 * i + u32::from(!self.corner), 2 * self.cells)).collect_vec())
    }

    pub fn cell_of(&self, point: &[Rational]) -> Vec<u32> {
        let index = |x: &Rational| (x.clone() * self.cells).floor().numer().to_u32().expect("the point is in the cube");
        point.iter().map(|x| index(x).min(self.cells - 1)).collect()
    }

    pub fn bump(&self, cell: &[u32], point: &[Rational]) -> Rational {
        let pulse = |(x, &i): (&Rational, &u32)| {
            let end = ratio(i + 1, self.cells) + self.gamma.clone() * u8::from(self.outer);
            ramp(x, &ratio(i, self.cells), &self.gamma) - ramp(x, &end, &self.gamma)
        };
        relu(point.iter().zip(cell).map(pulse).sum::<Rational>() - (point.len() - 1))
    }

    pub fn staircase(&self, point: &[Rational]) -> Rational {
        self.height(&self.cell_of(point))
    }

    pub fn network(&self, point: &[Rational]) -> Rational {
        let cells = point.iter().map(|_| 0..self.cells).multi_cartesian_product();
        cells.map(|cell| self.height(&cell) * self.bump(&cell, point)).sum()
    }

    /// Where a pulse may bend.
    pub fn breaks(&self) -> Vec<Rational> {
        let around = |i| [-1, 0, 1].map(|side| ratio(i, self.cells) + self.gamma.clone() * side);
        (0..=self.cells).flat_map(around).collect()
    }
}
