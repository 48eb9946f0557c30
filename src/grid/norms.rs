//! The norms of a design, each by the best route that its size allows.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::uniform::Uniform;
use super::{Design, Index};
use crate::analysis::Value;
use crate::budget::{self, Effort};
use crate::enclose::{FAST, precision_for};
use crate::network::Activation;
use crate::number::{Enclosure, Extended, Float, Rational};

/// The most digits that are asked of `f64`, in which the errors are small differences.
const FAST_DIGITS: u32 = 9;
/// The most heights that are added exactly when they are fractions.
const MOST_HEIGHTS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Norm {
    /// `‖g − h‖∞`
    GridSup,
    /// `Σ|αᵢ|`
    AlphaSum,
    /// `‖f_R − 1_R‖₁` for the worst cell
    BumpL1,
    /// `‖f − h‖₁`
    NetworkL1,
    /// `‖h − g‖₁`
    GridL1,
    /// `‖f − g‖₁`
    TotalL1,
    /// `‖f − g‖∞`, for threshold units
    TotalSup,
}

impl Norm {
    pub fn name(self) -> &'static str {
        ["grid_sup", "alpha_sum", "bump_l1", "network_l1", "grid_l1", "total_l1", "total_sup"][self as usize]
    }

    pub fn all(activation: Activation) -> &'static [Self] {
        match activation {
            Activation::Threshold => &[Self::GridSup, Self::TotalSup],
            _ => &[Self::GridSup, Self::AlphaSum, Self::BumpL1, Self::NetworkL1, Self::GridL1, Self::TotalL1],
        }
    }
}

/// The norms of one design. Each is measured when first asked for, on a budget of its own.
pub struct Norms {
    pub design: Design,
    effort: Effort,
    /// The best value so far, and the digits that were aimed for.
    known: RefCell<BTreeMap<Norm, (Value, u32)>>,
    worst: RefCell<Option<Index>>,
}

impl Norms {
    pub fn new(design: Design, effort: &Effort) -> Self {
        Self { design, effort: effort.clone(), known: RefCell::default(), worst: RefCell::default() }
    }

    /// The same grid with another γ. What does not depend on γ is kept.
    pub fn with_gamma(&self, gamma: Rational) -> Self {
        let mut known = self.known.borrow().clone();
        known.retain(|norm, _| matches!(norm, Norm::GridSup | Norm::AlphaSum | Norm::GridL1));
        Self {
            known: known.into(),
            worst: self.worst.clone(),
            ..Self::new(Design { gamma, ..self.design.clone() }, &self.effort)
        }
    }

    /// The cell in which `|g − h|` was seen to be largest.
    pub fn worst_cell(&self) -> Option<Index> {
        self.worst.borrow().clone()
    }

    pub fn get(&self, norm: Norm, digits: u32) -> Value {
        // The `steps` claim is what makes these two one number.
        let norm = if norm == Norm::TotalSup { Norm::GridSup } else { norm };
        let known = self.known.borrow().get(&norm).cloned();
        if let Some((value, aimed)) = &known
            && (*aimed >= digits || value.enclosure.is_sharp(digits))
        {
            return value.clone();
        }
        // Digits that nobody asked for must not keep the user waiting.
        let steps = match norm {
            _ if digits > Effort::NORM_DIGITS || self.effort.digits.is_some() => self.effort.steps,
            Norm::GridSup | Norm::AlphaSum if self.design.dimension() > 4 => self.effort.steps / 100,
            _ => self.effort.steps / 6,
        };
        let found = budget::separately(steps, || self.measure(norm, digits)).0;
        let value = known.map_or_else(|| found.clone(), |(known, _)| found.meet(&known));
        self.known.borrow_mut().insert(norm, (value.clone(), digits));
        value
    }

    fn measure(&self, norm: Norm, digits: u32) -> Value {
        let design = &self.design;
        let insist = digits > FAST_DIGITS;
        let precision = precision_for(digits) + 2 * design.cells.significant_bits();
        match norm {
            Norm::BumpL1 => budget::separately(self.effort.steps, || design.bump_l1())
                .0
                .map_or_else(|_| Enclosure::new(Extended::zero(), crate::number::ratio(1, 1)).into(), Value::from),
            Norm::GridSup | Norm::TotalSup => {
                let exact = budget::share(2, || design.exact_uniform(insist, digits));
                let Uniform { value, worst } =
                    exact.unwrap_or_else(|| budget::share(4, || design.enclosed_uniform(digits)));
                self.worst.replace(Some(worst));
                value
            }
            Norm::AlphaSum => {
                let is_rational = || {
                    design.height(&design.worst_cell()).number().is_some()
                        && design.height(&design.locate(&Default::default())).number().is_some()
                };
                let each = || design.indices(if insist || is_rational() { MOST_HEIGHTS } else { 0 });
                let runs = design.runs(norm, false).or_else(|| {
                    Some(each()?.into_iter().map(|first| super::exact::Run { first, count: 1.into() }).collect())
                });
                runs.map(|runs| design.exact_heights(&runs, digits)).unwrap_or_else(|| {
                    budget::share(4, || {
                        if insist {
                            design.enclosed_heights::<Float>(digits, precision)
                        } else {
                            design.enclosed_heights::<f64>(digits, FAST)
                        }
                    })
                    .into()
                })
            }
            Norm::NetworkL1 | Norm::GridL1 | Norm::TotalL1 => {
                let exact = design.runs(norm, insist).and_then(|runs| {
                    budget::separately(self.effort.steps, || design.exact_l1(norm, &runs, digits)).0.ok()
                });
                exact.unwrap_or_else(|| {
                    let fast = design
                        .streamed::<f64>(norm, digits.min(FAST_DIGITS), FAST, &self.effort.progress)
                        .unwrap_or(Enclosure::nonnegative());
                    let is_rounding = !fast.is_sharp(digits)
                        && fast.ends().is_some()
                        && (insist || !fast.is_sharp(1) && fast.signs().single().is_some());
                    let precise = is_rounding
                        .then(|| design.streamed::<Float>(norm, digits, precision, &self.effort.progress))
                        .flatten();
                    let streamed = precise.map_or_else(|| fast.clone(), |precise| precise.meet(&fast));
                    if streamed.is_sharp(digits) { streamed } else { streamed.meet(&self.implied(norm)) }.into()
                })
            }
        }
    }

    /// What the triangle inequality says of an L1 norm, given the others.
    pub fn implied(&self, norm: Norm) -> Enclosure {
        let of = |norm: Norm| self.get(norm, 3).enclosure;
        let bound = match norm {
            Norm::GridL1 => of(Norm::GridSup),
            Norm::NetworkL1 => &of(Norm::AlphaSum) * &of(Norm::BumpL1),
            _ => {
                let (grid, network) = (of(Norm::GridL1), of(Norm::NetworkL1));
                return Enclosure::new((&grid - &network).abs().lower, (&grid + &network).upper);
            }
        };
        Enclosure::new(Extended::zero(), bound.upper)
    }
}
