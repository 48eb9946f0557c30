//! Textbook facts about any function: each law says what follows, and from what.

mod bounds;
mod linearity;
mod logic;
mod sums;

pub use linearity::{Linearity, volume};
pub use logic::{Abstraction, abstraction, generalization, lemma};

use super::step::{Checked, Step, require};
use crate::kernel::expr::{Expr, Point, Quantity};
use crate::kernel::number::Signs;

#[derive(Clone, Debug)]
pub enum Need {
    True(Expr),
    /// The expression is a real number.
    Finite(Expr),
    /// The quantity's region is a box with a point, and its function is real and measurable there.
    WellPosed(Quantity),
}

pub struct Inference {
    pub needs: Vec<Need>,
    pub gives: Expr,
}

#[derive(Clone, Debug)]
pub enum Law {
    /// A statement about all of a region, and a point of that.
    Specialization(Expr, Point),
    /// A statement about all of a region, and what follows whether or not it has an exception.
    Exception(Expr, Expr),
    /// Two values of one function.
    EqualArguments(Expr, Expr),
    Linearity(Linearity),
    /// An integral over a box in any dimension, and the one coordinate that its function looks at, unless it is a product.
    Separation(Quantity, Option<Expr>),
    /// A sum of integrals over consecutive intervals.
    Cells(Quantity),
    /// An extremum or a Lipschitz constant, and a bound that holds at all points.
    LeastBound(Quantity, Expr),
    /// The same, with a bound on the quantity.
    Bound(Quantity, Expr),
    Norm(Quantity),
    /// A comparison, and those of its norms that may be infinite.
    Infinite(Expr, Vec<Quantity>),
    /// A sum, an index, and the signs of all other terms.
    Term(Quantity, Expr, Signs),
    /// A sum or a product, and what is added to its index.
    Shift(Quantity, Expr),
    /// Two products over one range, and how their factors compare.
    Factors(Quantity, Signs, Quantity),
    /// A product, and the signs of all its factors.
    Positive(Quantity, Signs),
    /// A product, and the index of a factor that is 0.
    ZeroFactor(Quantity, Expr),
}

impl Law {
    /// Its name in the manual.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Specialization(..) => "specialization",
            Self::Exception(..) => "exception",
            Self::EqualArguments(..) => "equal-arguments",
            Self::Linearity(_) => "monotonicity",
            Self::Separation(..) => "separation",
            Self::Cells(_) => "additivity",
            Self::LeastBound(..) | Self::Bound(..) => "least-bound",
            Self::Norm(_) => "norm",
            Self::Infinite(..) => "infinite",
            Self::Term(..) => "one-term",
            Self::Shift(..) => "shift",
            Self::Factors(..) | Self::Positive(..) | Self::ZeroFactor(..) => "factors",
        }
    }

    pub fn inference(&self) -> Checked<Inference> {
        match self {
            Self::Specialization(general, point) => logic::specialization(general, point),
            Self::Exception(general, conclusion) => logic::exception(general, conclusion),
            Self::EqualArguments(first, second) => logic::equal_arguments(first, second),
            Self::Linearity(data) => data.inference(),
            Self::Separation(integral, coordinate) => linearity::separation(integral, coordinate.as_ref()),
            Self::Cells(sum) => linearity::cells(sum),
            Self::LeastBound(quantity, bound) => bounds::least_bound(quantity, bound),
            Self::Bound(quantity, bound) => bounds::bound(quantity, bound),
            Self::Norm(norm) => bounds::norm(norm),
            Self::Infinite(comparison, norms) => bounds::infinite(comparison, norms),
            Self::Term(sum, index, signs) => sums::term(sum, index, *signs),
            Self::Shift(sum, shift) => sums::shift(sum, shift),
            Self::Factors(left, relation, right) => sums::factors(left, *relation, right),
            Self::Positive(product, signs) => sums::positive(product, *signs),
            Self::ZeroFactor(product, index) => sums::zero_factor(product, index),
        }
    }

    pub(super) fn gives(&self, step: &Step<'_>) -> Checked {
        let Inference { needs, gives } = self.inference()?;
        require(gives == *step.conclusion, "the law gives something else")?;
        needs.iter().try_for_each(|need| match need {
            Need::True(condition) => step.needs(condition, "a condition of the law is not proved"),
            Need::Finite(number) => require(step.context.is_finite(number), "a part may not be a real number"),
            Need::WellPosed(quantity) => require(step.context.is_well_posed(quantity), "a quantity may have no value"),
        })
    }
}
