//! A measured number, and what was noticed on the way to it.

use std::sync::Arc;

use crate::budget;
use crate::kernel::expr::{Expr, Feature, Point};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Rational, Signs};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::Tiling;
use crate::kernel::relaxation::Relaxed;
use crate::kernel::taylor::{self, Area};
use crate::solver::counterexample::Pair;

use crate::solver::signs::Assumptions;

/// What simplifying a constant that is too long to write may cost: so much, and so much for each of its parts.
const SIMPLIFYING: u64 = 2_000_000;
const SIMPLIFYING_PART: u64 = 500;

/// An enclosure that always holds the true value, and a formula for it when one is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub enclosure: Enclosure,
    pub formula: Option<Expr>,
}

/// What was noticed while a quantity was measured.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// What the kernel computed on the way, which a proof need not compute again.
    pub tiling: Option<Arc<Tiling>>,
    pub area: Option<Area>,
    pub relaxed: Option<Arc<Relaxed>>,
    pub place: Option<Place>,
    /// Where a function is steepest.
    pub steepest: Option<Pair>,
    /// Whether the budget ended before the aim was met.
    pub cut_short: bool,
}

/// Where an extremum lies.
#[derive(Clone, Debug)]
pub enum Place {
    At(Point),
    /// It is a limit at this point, and not a value.
    Towards(Point),
    Near(Point),
}

#[derive(Clone, Debug)]
pub struct Measured {
    pub value: Value,
    pub notes: Notes,
}

impl Place {
    pub fn map(self, convert: impl FnOnce(Point) -> Point) -> Self {
        match self {
            Self::At(point) => Self::At(convert(point)),
            Self::Towards(point) => Self::Towards(convert(point)),
            Self::Near(point) => Self::Near(convert(point)),
        }
    }
}

impl From<Enclosure> for Value {
    fn from(enclosure: Enclosure) -> Self {
        Self { formula: (enclosure.lower == enclosure.upper).then(|| enclosure.lower.clone().into()), enclosure }
    }
}

impl From<Rational> for Value {
    fn from(number: Rational) -> Self {
        Enclosure::point(number).into()
    }
}

impl Value {
    pub fn infinite() -> Self {
        Enclosure::point(Extended::Infinity).into()
    }

    pub fn of_form(form: &Form, order: &Assumptions, digits: u32) -> Self {
        let form = form.reduced();
        if let Some(number) = form.rational() {
            return number.clone().into();
        }
        let formula = form.pretty();
        let enclosure = if form.is_constant() { taylor::constant(&formula, digits + 3) } else { order.range(&form) };
        if form.is_constant() && enclosure.signs() == Signs::ANY && order.signs(&form) == Signs::ZERO {
            return Rational::new().into();
        }
        Self { enclosure, formula: Some(formula).filter(|formula| !formula.has(Feature::Enclosed)) }
    }

    /// The value of a constant that is defined and has no quantity in it.
    pub fn of(constant: &Expr, digits: u32) -> Self {
        if let Some(number) = constant.extended() {
            return Enclosure::point(number).into();
        }
        let (order, enclosure) = (Assumptions::none(), taylor::constant(constant, digits + 3));
        let mut steps = budget::left() / 2;
        if !constant.is_writable() {
            // Its normal form is of use only if nearly everything cancels, which is soon seen.
            steps = steps.min(SIMPLIFYING + SIMPLIFYING_PART * constant.parts().len() as u64);
        }
        let simplify = || order.form(constant).map(|form| Self::of_form(&form, &order, digits));
        let found = budget::at_most(steps, || budget::stoppable(simplify)?);
        match found {
            Ok(value) if value.enclosure.exact().is_some() => value,
            found => {
                let known = found.iter().fold(enclosure, |known, value| known.meet(&value.enclosure));
                let spellings = found.ok().and_then(|value| value.formula).into_iter().chain([constant.clone()]);
                let formula = spellings.filter(|formula| !formula.has(Feature::Enclosed)).min_by_key(Expr::size);
                if known.exact().is_some() { known.into() } else { Self { enclosure: known, formula } }
            }
        }
    }

    /// The value as an expression. `label` names it if it has no formula.
    pub fn to_expr(&self, label: &Expr) -> Expr {
        self.formula.clone().unwrap_or_else(|| Expr::enclosed(label.clone(), self.enclosure.clone()))
    }

    pub fn negated(&self) -> Self {
        let negate = |formula: &Expr| {
            formula.extended().map_or_else(|| (-&Form::read(formula)).pretty(), |number| (-&number).into())
        };
        Self { enclosure: -&self.enclosure, formula: self.formula.as_ref().map(negate) }
    }

    /// What two results for one number say together.
    pub fn meet(&self, other: &Self) -> Self {
        let both = Self::from(self.enclosure.meet(&other.enclosure));
        Self {
            formula: both.formula.or_else(|| self.formula.clone()).or_else(|| other.formula.clone()),
            enclosure: both.enclosure,
        }
    }

    /// Joins two values by an operation, given on expressions and on enclosures.
    pub fn join(
        &self,
        other: &Self,
        exact: fn(&Expr, &Expr) -> Expr,
        enclosed: fn(&Enclosure, &Enclosure) -> Enclosure,
    ) -> Self {
        let enclosure = Self::from(enclosed(&self.enclosure, &other.enclosure));
        match (&self.formula, &other.formula) {
            (Some(a), Some(b))
                if enclosure.formula.is_none()
                    && a.is_constant()
                    && b.is_constant()
                    && enclosure.enclosure.ends().is_some() =>
            {
                enclosure.meet(&Self::of(&exact(a, b), 20))
            }
            _ => enclosure,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.join(other, |a, b| a + b, |a, b| a + b)
    }

    pub fn times(&self, other: &Self) -> Self {
        self.join(other, |a, b| a * b, |a, b| a * b)
    }

    /// The signs that `self − other` may have.
    pub fn against(&self, other: &Self) -> Signs {
        let (a, b) = (&self.enclosure, &other.enclosure);
        let possible = [a.lower < b.upper, a.lower <= b.upper && b.lower <= a.upper, a.upper > b.lower];
        let signs: Signs = Signs::ANY.each().zip(possible).filter(|entry| entry.1).map(|entry| entry.0).collect();
        let order = Assumptions::none();
        match (&self.formula, &other.formula) {
            (Some(a), Some(b)) if signs.single().is_none() => {
                signs & order.form(&(a - b)).map_or(Signs::ANY, |form| order.signs(&form))
            }
            _ => signs,
        }
    }
}
