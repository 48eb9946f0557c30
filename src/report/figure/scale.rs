//! Where a value falls along an axis.

use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The ends, as logarithms if the scale is logarithmic. They are finite and clearly apart.
    pub low: f64,
    pub high: f64,
    pub logarithmic: bool,
}

/// Leaves room to subtract and widen the ends without overflow.
const LARGEST: f64 = 1e307;

fn coordinate(value: f64, logarithmic: bool) -> Option<f64> {
    let coordinate = if logarithmic { value.log10() } else { value };
    coordinate.is_finite().then(|| coordinate.clamp(-LARGEST, LARGEST))
}

impl Scale {
    /// The least scale that holds all the values that can be shown.
    pub fn over(values: impl IntoIterator<Item = f64>, logarithmic: bool) -> Self {
        let coordinates = values.into_iter().filter_map(|value| coordinate(value, logarithmic));
        let (low, high) = coordinates.minmax().into_option().unwrap_or((0.0, 1.0));
        let size = low.abs().max(high.abs());
        // A spread that is only rounding error would be drawn as a mountain range.
        let noise = if logarithmic { size.max(1.0) * 1e-12 } else { (size * 1e-13).max(1e-300) };
        let margin = if high - low > noise {
            0.0
        } else if logarithmic || size < 1e-290 {
            1.0
        } else {
            size
        };
        Self { low: low - margin, high: high + margin, logarithmic }
    }

    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        Self::over(values, false)
    }

    pub fn span(self) -> f64 {
        self.high - self.low
    }

    /// Wider at each end by this share of its span.
    pub fn padded(self, share: f64) -> Self {
        Self { low: self.low - share * self.span(), high: self.high + share * self.span(), ..self }
    }

    /// From 0 at the low end to 1 at the high end, or `None` for a value that has no place on the axis.
    pub fn share(self, value: f64) -> Option<f64> {
        let share = (coordinate(value, self.logarithmic)? - self.low) / self.span();
        (-1e-3..=1.0 + 1e-3).contains(&share).then_some(share)
    }
}
