//! What the user asked for, and whether it can be used.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::budget::Effort;
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::kernel::expr::{Expr, Feature, Point, Symbol};
use crate::kernel::number::{Integer, Rational, Signs};
use crate::networks::grid::{Design, Domain, Norms, Pulse, Sample, Target};
use crate::networks::layers::Activation;
use crate::notation::{Shape, Term};
use crate::solver::counterexample::holds_at;
use crate::solver::{Stop, Trouble};

const MOST_INPUTS: u32 = 500;
/// The number of cells has at most this many bits.
const LONGEST_COUNT: u64 = 60_000;

/// Why a command has no result.
#[derive(Clone, Debug)]
pub enum Failure {
    Input(Box<Diagnostic>),
    Open(Stop),
}

/// A constant that is defined, and where it was written.
#[derive(Clone, Debug)]
pub struct Given {
    pub value: Expr,
    pub place: Place,
}

/// A target as it was written.
#[derive(Clone)]
pub struct Written {
    pub term: Term,
    pub function: Expr,
    pub place: Place,
    /// Points at the part of the target that is to blame for some trouble.
    pub explain: Rc<dyn Fn(Trouble) -> Failure>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub eps: Option<Given>,
    pub rho: Option<Given>,
    pub dim: Option<Given>,
    pub cells: Option<Given>,
    pub gamma: Option<Given>,
    /// The ends of one side for all inputs, or of one for each. With none, the box is the unit cube.
    pub domain: Vec<[Given; 2]>,
    pub sample: Sample,
    pub pulse: Pulse,
    pub activation: Activation,
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Input(Box::new(fault))
    }
}

impl Given {
    fn refuse(&self, message: String, hint: &str) -> Diagnostic {
        Diagnostic::new(Code::Parameter, message).hint(hint).at(self.place.clone())
    }

    fn with_sign(&self, name: &str, signs: Signs, hint: &str) -> Result<Expr, Diagnostic> {
        let is_exact = !self.value.has(Feature::Infinity) && !self.value.has(Feature::Enclosed);
        let is_modest = || {
            crate::kernel::taylor::constant(&self.value, 1)
                .ends()
                .is_some_and(|(lower, upper)| lower.cmp0() == upper.cmp0())
        };
        match if is_exact { holds_at(&self.value.has_sign(signs), &Point::new()) } else { Some(false) } {
            Some(true) if is_modest() => Ok(self.value.clone()),
            Some(false) => Err(self.refuse(
                format!(
                    "{name} must be a {} real number",
                    if signs == Signs::POSITIVE { "positive" } else { "nonnegative" }
                ),
                hint,
            )),
            _ => Err(self.refuse(format!("{name} is too large or too small to work with"), hint)),
        }
    }

    fn count(&self, name: &str, hint: &str) -> Result<Integer, Diagnostic> {
        let whole = self.value.number().filter(|number| number.is_integer() && number.is_positive());
        whole
            .map(|number| number.numer().clone())
            .ok_or_else(|| self.refuse(format!("{name} must be a positive integer"), hint))
    }
}

impl Options {
    pub(super) fn eps(&self, written: &Written) -> Result<Expr, Diagnostic> {
        let hint = "eps is the accuracy to reach, such as 1/10";
        let missing = || Diagnostic::new(Code::Parameter, "eps is missing").hint(hint).at(written.place.clone());
        self.eps.as_ref().ok_or_else(missing)?.with_sign("eps", Signs::POSITIVE, hint)
    }

    pub(super) fn rho(&self) -> Result<Option<Expr>, Diagnostic> {
        self.rho
            .as_ref()
            .map(|rho| rho.with_sign("rho", Signs::NONNEGATIVE, "leave it out, and a Lipschitz constant is derived"))
            .transpose()
    }

    pub(super) fn cells(&self) -> Result<Option<Integer>, Diagnostic> {
        self.cells.as_ref().map(|cells| cells.count("cells", "it is the number of cells on each axis")).transpose()
    }

    pub(super) fn gamma(&self) -> Result<Option<Rational>, Diagnostic> {
        let check = |gamma: &Given| {
            if self.activation == Activation::Threshold {
                return Err(gamma.refuse("threshold units have no ramps, and so no gamma".into(), "leave gamma out"));
            }
            let hint = "gamma is the width of a ramp, such as 1/100; leave it out, and one is chosen";
            gamma
                .with_sign("gamma", Signs::POSITIVE, hint)?
                .number()
                .cloned()
                .ok_or_else(|| gamma.refuse("gamma must be rational, since the weights are".into(), hint))
        };
        self.gamma.as_ref().map(check).transpose()
    }

    pub(super) fn domain(&self, dimension: usize) -> Result<Domain, Diagnostic> {
        let Some([first, _]) = self.domain.first() else { return Ok(Domain::cube(dimension)) };
        if ![1, dimension].contains(&self.domain.len()) {
            let message = format!("this box has {} sides, and the target {dimension} inputs", self.domain.len());
            return Err(first.refuse(message, "give one side for all inputs, or one for each"));
        }
        for [lower, upper] in &self.domain {
            let length = Given { value: &upper.value - &lower.value, ..lower.clone() };
            length.with_sign(
                "the length of each side",
                Signs::POSITIVE,
                "write the lower end first, and no infinite end",
            )?;
        }
        Ok(Domain::between(self.domain.iter().cycle().take(dimension).map(|ends| ends.clone().map(|end| end.value))))
    }

    pub(super) fn norms(&self, target: Arc<Target>, cells: Integer, gamma: Rational, effort: &Effort) -> Norms {
        let Self { sample, pulse, activation, .. } = *self;
        Norms::new(Design { target, cells, gamma, sample, pulse, activation }, effort)
    }

    pub(super) fn check_size(&self, cells: &Integer, dimension: usize, written: &Written) -> Result<(), Diagnostic> {
        let place = self.cells.as_ref().or(self.eps.as_ref()).map_or(&written.place, |given| &given.place);
        let fault = || {
            Diagnostic::new(Code::Limit, format!("the grid would have more than 2^{LONGEST_COUNT} cells"))
                .hint("ask for a larger eps, or fewer cells")
                .at(place.clone())
        };
        if u64::from(cells.significant_bits()) * dimension as u64 > LONGEST_COUNT { Err(fault()) } else { Ok(()) }
    }

    /// The inputs: `x, y, z` or `x1, x2, …`, as many as are asked for or used.
    pub(super) fn inputs(&self, written: &Written) -> Result<Vec<Symbol>, Diagnostic> {
        const LETTERS: [&str; 3] = ["x", "y", "z"];
        let refuse = |message: String, hint: &str| {
            Diagnostic::new(Code::Parameter, message).hint(hint).at(written.place.clone())
        };
        let naming = "a target's inputs are x, y, z, or else x1, x2, …; other names need a value";
        if [Feature::Quantity, Feature::Infinity, Feature::Enclosed]
            .into_iter()
            .any(|feature| written.function.has(feature))
        {
            return Err(refuse(
                "a target must be a finite formula".into(),
                "a quantity inside it needs an exact value, and must not depend on the inputs",
            ));
        }
        let position = |symbol: &Symbol| match symbol.parts() {
            ("x", Some(index @ 1..)) => Ok((true, index)),
            (stem, None) if let Some(axis) = LETTERS.iter().position(|letter| *letter == stem) => {
                Ok((false, axis as u32 + 1))
            }
            _ => Err(refuse(format!("`{symbol}` is not an input of a target"), naming)),
        };
        // An input counts as used even where it cancels, as in `0*y`.
        let named = written.term.mentions().into_iter().filter_map(|part| {
            position(&Symbol::new(part.head()?)).ok().filter(|_| matches!(part.shape, Shape::Name(_)))
        });
        let used: Vec<(bool, u32)> =
            written.function.symbols().iter().map(position).chain(named.map(Ok)).try_collect()?;
        if !used.iter().map(|input| input.0).all_equal() {
            return Err(refuse("this target names its inputs in two ways".into(), naming));
        }
        let needed = used.iter().map(|input| input.1).max().unwrap_or(1);
        let dimension = match &self.dim {
            Some(dim) if dim.count("dim", "it is the number of inputs")? < needed => {
                return Err(dim.refuse(
                    format!("dim is too small: the target uses {needed} inputs"),
                    "leave it out, or raise it",
                ));
            }
            Some(dim) => dim.count("dim", "")?.to_u32().unwrap_or(u32::MAX),
            None => needed.max(self.domain.len() as u32),
        };
        if dimension > MOST_INPUTS {
            let fault = Diagnostic::new(Code::Limit, format!("a target can have at most {MOST_INPUTS} inputs"))
                .hint("use fewer inputs");
            return Err(fault.at(self.dim.as_ref().map_or(&written.place, |dim| &dim.place).clone()));
        }
        if dimension > 1 && self.activation == Activation::Threshold {
            return Err(refuse(
                format!("threshold units serve one input only, and this target has {dimension}"),
                "sums of one-input steps are additive; use ReLU units for several inputs",
            ));
        }
        let is_indexed = used.first().map_or(dimension > 3, |input| input.0);
        Ok((1..=dimension)
            .map(|index| {
                LETTERS
                    .get(index as usize - 1)
                    .filter(|_| !is_indexed)
                    .map_or_else(|| Symbol::indexed("x", index), |letter| Symbol::new(letter))
            })
            .collect())
    }
}
