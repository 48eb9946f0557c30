//! The norms of a design, each by the best route that its size allows.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use super::tiles::{Omitted, Tiling};
use super::uniform::Uniform;
use super::{Design, Index};
use crate::budget::{self, Effort};
use crate::kernel::number::{Enclosure, End, Extended, Float, Interval, Rational};
use crate::kernel::taylor::{self, FAST, precision_for};
use crate::networks::layers::Activation;
use crate::solver::quantity::Value;

/// The most digits that are asked of `f64`, in which the errors are small differences.
const FAST_DIGITS: u32 = 9;
/// The most heights that are added exactly when they are fractions.
const MOST_HEIGHTS: usize = 4096;
/// So many cells are streamed sooner than a lattice is found among them: to four digits, and to more.
const FEW_CELLS: [u32; 2] = [100, 2000];
/// With more cells in three inputs or more, the last of the usual digits takes seconds.
const MANY_CELLS: u32 = 1000;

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
    tiling: OnceCell<Option<Tiling<f64>>>,
}

impl Norms {
    pub fn new(design: Design, effort: &Effort) -> Self {
        Self {
            design,
            effort: effort.clone(),
            known: RefCell::default(),
            worst: RefCell::default(),
            tiling: OnceCell::new(),
        }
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

    /// The budget for each norm.
    pub fn steps(&self) -> u64 {
        self.effort.steps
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
            _ if self.design.dimension() > 2 && self.design.count() > MANY_CELLS => self.effort.steps / 12,
            _ => self.effort.steps / 6,
        };
        let found = budget::separately(steps, || budget::stoppable(|| self.measure(norm, digits))).0;
        let found = found.unwrap_or_else(|_| Enclosure::nonnegative().into());
        let value = known.map_or_else(|| found.clone(), |(known, _)| found.meet(&known));
        self.known.borrow_mut().insert(norm, (value.clone(), digits));
        value
    }

    fn measure(&self, norm: Norm, digits: u32) -> Value {
        let design = &self.design;
        let insist = digits > FAST_DIGITS;
        let precision = precision_for(digits) + 2 * design.cells.significant_bits();
        match norm {
            Norm::BumpL1 => budget::separately(self.effort.steps, || design.bump_l1()).0.map_or_else(
                |_| Enclosure::new(Extended::zero(), crate::kernel::number::ratio(1, 1)).into(),
                Value::from,
            ),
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
                    let fast = (!insist).then(|| budget::share(4, || design.enclosed_heights::<f64>(digits, FAST)));
                    // Doubles may overflow.
                    fast.filter(|sum| sum.ends().is_some())
                        .unwrap_or_else(|| budget::share(4, || design.enclosed_heights::<Float>(digits, precision)))
                        .into()
                })
            }
            Norm::NetworkL1 | Norm::GridL1 | Norm::TotalL1 => {
                let exact = design.runs(norm, insist).and_then(|runs| {
                    budget::separately(self.effort.steps, || design.exact_l1(norm, &runs, digits)).0.ok()
                });
                match exact {
                    Some(exact) if exact.enclosure.is_sharp(digits) => exact,
                    Some(short) => short.meet(&self.enclosed_l1(norm, digits, precision).into()),
                    None => self.enclosed_l1(norm, digits, precision).into(),
                }
            }
        }
    }

    /// The network's tiles serve two norms, and so are cut on a budget of their own.
    fn cut<E: End>(&self, precision: u32) -> Option<Tiling<E>> {
        budget::separately(self.effort.steps / 6, || Tiling::network(&self.design, precision)).0.ok()
    }

    /// From a lattice of cells where there are many, and from every cell where that is not enough.
    fn fast_l1(&self, norm: Norm, digits: u32) -> Option<Enclosure> {
        let design = &self.design;
        let tiling = match norm {
            Norm::GridL1 => &Tiling::staircase(design.dimension()),
            _ => self.tiling.get_or_init(|| self.cut(FAST)).as_ref()?,
        };
        let few = FEW_CELLS[usize::from(digits > 4)];
        let first = (design.count() > few).then(|| design.on_lattice(norm, tiling, digits)).flatten();
        let streamed = match &first {
            Some(first) if first.is_sharp(digits) => None,
            _ => design.l1_cell_by_cell(norm, tiling, digits, FAST, &self.effort.progress),
        };
        Some(&first.into_iter().chain(streamed).reduce(|a, b| a.meet(&b))? + &self.beside(norm, tiling))
    }

    /// What the part without tiles adds. There `f − h` is the other bumps times their heights.
    fn beside<E: End>(&self, norm: Norm, tiling: &Tiling<E>) -> Enclosure {
        let Some(Omitted { volume, spill }) = tiling.omitted.clone() else { return Enclosure::zero() };
        let values = taylor::range(&self.design.target.function, &|_| Interval::<f64>::between(0.0, 1.0), FAST);
        let grid = if norm == Norm::TotalL1 { self.get(Norm::GridSup, 3).enclosure } else { Enclosure::zero() };
        let bound = &(&values.abs().enclosure() * &Enclosure::point(spill)) + &(&grid * &Enclosure::point(volume));
        Enclosure::new(Extended::zero(), bound.upper)
    }

    fn enclosed_l1(&self, norm: Norm, digits: u32, precision: u32) -> Enclosure {
        let fast = self.fast_l1(norm, digits.min(FAST_DIGITS)).unwrap_or(Enclosure::nonnegative());
        let is_rounding = !fast.is_sharp(digits)
            && fast.ends().is_some()
            && (digits > FAST_DIGITS || !fast.is_sharp(1) && fast.signs().single().is_some());
        let precise = self.design.streamable::<Float>(precision).filter(|_| is_rounding).and_then(|_| {
            let tiling = match norm {
                Norm::GridL1 => Tiling::<Float>::staircase(self.design.dimension()),
                _ => self.cut(precision)?,
            };
            Some(
                &self.design.l1_cell_by_cell(norm, &tiling, digits, precision, &self.effort.progress)?
                    + &self.beside(norm, &tiling),
            )
        });
        let found = precise.map_or_else(|| fast.clone(), |precise| precise.meet(&fast));
        if found.is_sharp(digits) { found } else { found.meet(&self.implied(norm)) }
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
