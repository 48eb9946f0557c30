//! What a rule is given, and the questions that it may ask.

use super::Proof;
use super::context::Context;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Quantity, Range, Region, Symbol};
use crate::kernel::number::Signs;

/// Why a step does not follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rejection(pub &'static str);

pub type Checked<T = ()> = Result<T, Rejection>;

pub fn require(condition: bool, otherwise: &'static str) -> Checked {
    if condition { Ok(()) } else { Err(Rejection(otherwise)) }
}

/// Two values, finite or not, between which a quantity lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: Expr,
    pub upper: Expr,
}

impl Bounds {
    pub fn new(lower: impl Into<Expr>, upper: impl Into<Expr>) -> Self {
        Self { lower: lower.into(), upper: upper.into() }
    }

    pub fn exactly(value: Expr) -> Self {
        Self::new(value.clone(), value)
    }
}

pub struct Step<'a> {
    /// The hypotheses, and the unconditional premises.
    pub context: &'a Context,
    pub conclusion: &'a Expr,
    pub premises: &'a [Proof],
}

impl Step<'_> {
    /// What is known for all of `over` where `given` holds.
    pub fn inside(&self, over: &[Binding], given: &Expr) -> Context {
        let claims = self.premises.iter().map(|premise| &premise.claim);
        let shown = claims.filter(|claim| claim.over == over && claim.given == *given);
        shown.fold(self.context.within(over, given), |inside, claim| inside.assuming(&claim.statement))
    }

    /// What is known for all `x` in a range.
    pub fn along(&self, x: &Symbol, range: Range) -> Context {
        self.inside(&[Binding::new(x, range)], &true.into())
    }

    pub fn needs(&self, condition: &Expr, otherwise: &'static str) -> Checked {
        require(self.context.holds(condition), otherwise)
    }

    /// The conclusion's relation, its left side and its right side.
    pub fn comparison(&self) -> Checked<(Signs, &Expr, &Expr)> {
        match self.conclusion.node() {
            Node::Compare(relation, left, right) => Ok((*relation, left, right)),
            _ => Err(Rejection("the conclusion is no comparison")),
        }
    }

    /// Concludes a comparison whose left side minus its right side has these signs.
    pub fn concludes_signs(&self, signs: Signs) -> Checked {
        require(signs.within(self.comparison()?.0), "the signs do not give the relation")
    }

    /// The quantity that the conclusion compares with something. If there are two, it is the first.
    pub fn quantity(&self) -> Checked<Quantity> {
        let first = self.conclusion.conjuncts().swap_remove(0);
        let quantity =
            |side: &Expr| if let Node::Quantity(quantity) = side.node() { Some((**quantity).clone()) } else { None };
        let sides = if let Node::Compare(_, a, b) = first.node() { quantity(a).or(quantity(b)) } else { None };
        sides.ok_or(Rejection("the conclusion compares no quantity"))
    }

    /// Concludes comparisons of a quantity that has a value, and lies within these bounds.
    pub fn concludes_bounds(&self, quantity: &Quantity, bounds: &Bounds) -> Checked {
        let quantity = Expr::from(quantity.clone());
        for conjunct in self.conclusion.conjuncts() {
            let (relation, other) = match conjunct.node() {
                Node::Compare(relation, a, b) if *a == quantity => (*relation, b),
                Node::Compare(relation, a, b) if *b == quantity => (-*relation, a),
                _ => return Err(Rejection("the conclusion is not about the quantity alone")),
            };
            let against = |end: &Expr| match self.context.compare(end, other) {
                Some(signs) if signs.single().is_none() && self.context.are_equal(end, other) => Ok(Signs::ZERO),
                signs => signs.ok_or(Rejection("a bound may have no value")),
            };
            let [low, high] = [against(&bounds.lower)?, against(&bounds.upper)?].map(Signs::each);
            let possible = low.min().zip(high.max()).map(|(low, high)| low..=high);
            let signs: Signs =
                Signs::ANY.each().filter(|sign| possible.as_ref().is_some_and(|span| span.contains(sign))).collect();
            require(signs.within(relation), "the bounds do not give the conclusion")?;
        }
        Ok(())
    }

    /// The bounds that the premises give for another quantity.
    pub fn bounds(&self, quantity: &Quantity) -> Checked<Bounds> {
        self.context.bounds(&quantity.clone().into()).ok_or(Rejection("no premise bounds a quantity that is needed"))
    }

    /// That the ends of a quantity's region and its side condition have values, and its function has one throughout.
    /// This gives what is known on the region. That the region has a point is for each rule to show.
    pub fn on_region(&self, quantity: &Quantity) -> Checked<Context> {
        let outside = self.context.without(&quantity.variables());
        let mut ends = quantity.over.iter().flat_map(|binding| binding.region.parts());
        let has_end = |end: &Expr| outside.is_real(end) || self.has_dependent_end(quantity, end);
        require(ends.all(has_end), "an end of the region may have no value")?;
        let has_condition =
            !quantity.given.has(Feature::Partial) || self.inside(&quantity.over, &true.into()).is_real(&quantity.given);
        require(has_condition, "the side condition may have no value")?;
        let inside = self.inside(&quantity.over, &quantity.given);
        require(inside.is_real(&quantity.body), "the function may have no value somewhere")?;
        Ok(inside)
    }

    /// Whether an end has a value wherever the regions before its own put its symbols.
    fn has_dependent_end(&self, quantity: &Quantity, end: &Expr) -> bool {
        let count = quantity.over.iter().take_while(|binding| !binding.region.parts().contains(&end)).count();
        let (earlier, later) = quantity.over.split_at(count);
        let is_apart = |part: &Expr| later.iter().all(|binding| !part.uses(&binding.symbol));
        let mut parts = earlier.iter().flat_map(|binding| binding.region.parts()).chain([end]);
        parts.all(is_apart) && self.inside(earlier, &true.into()).is_real(end)
    }

    /// The sides of a quantity's region, if that is a box whose lengths have these signs.
    pub fn sides<'q>(&self, quantity: &'q Quantity, length: Signs) -> Checked<Vec<&'q Range>> {
        let variables = quantity.variables();
        let side = |binding: &'q Binding| match &binding.region {
            Region::Range(range)
                if !range.integers && binding.region.parts().iter().all(|end| !end.uses_any(&variables)) =>
            {
                let is_open = range.constraints().any(|(_, signs)| !signs.meets(Signs::ZERO));
                let length = if is_open { Signs::POSITIVE } else { length };
                let has_room =
                    range.ends().is_none_or(|(lower, upper)| self.context.holds(&upper.compare(length, lower)));
                require(has_room, "an interval may be empty").map(|()| range)
            }
            _ => Err(Rejection("the region is no box")),
        };
        require(quantity.given.is(1), "the region is no box")?;
        quantity.over.iter().map(side).collect()
    }
}
