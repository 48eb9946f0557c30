//! When an expression with quantities and unknown functions in it is a real number.

use super::context::Context;
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Range, Region, Symbol};
use crate::kernel::number::{Extended, Signs};

/// How many bounds on quantities may rest on one another.
const LONGEST_CHAIN: u32 = 3;
const PART_STEPS: usize = 10;

impl Quantity {
    /// What makes its region a box with a point, or for a count a range of integers. `None` for any other region.
    pub fn region_conditions(&self) -> Option<Vec<Expr>> {
        use Measure::{Function, Inf, Integral, Iterate, L1, Linf, Lipschitz, Product, Sum, Sup};
        let (variables, is_counted) = (self.variables(), self.measure.is_counted());
        let is_box = self.over.iter().flat_map(|binding| binding.region.parts()).all(|end| !end.uses_any(&variables));
        let has_kinds = self.over.iter().all(|binding| binding.is_general() == binding.symbol.is_function());
        let ranges = match (self.measure, self.over.as_slice()) {
            _ if !is_box || !has_kinds || !self.given.is(1) => return None,
            (Sum | Product, [_]) | (Sup | Inf | Linf | Function, [_, ..]) => &self.over[..],
            (Iterate, [start, _]) if start.region.members()?.len() == 1 && self.count().is_some() => &self.over[1..],
            (Integral | L1 | Lipschitz, [_, ..]) if self.over.iter().all(|own| !own.region.is_discrete()) => &self.over,
            _ => return None,
        };
        let mut conditions = Vec::new();
        for Binding { region, .. } in ranges {
            let side = region.side()?;
            let is_open = side.constraints().any(|(_, signs)| !signs.meets(Signs::ZERO));
            if side.integers && is_open || is_counted && (!side.integers || side.ends().is_none()) {
                return None;
            }
            conditions.extend(side.limits().iter().flatten().filter(|_| side.integers).map(Expr::is_whole));
            let slack = Expr::from(is_counted && matches!(region, Region::Range(_)));
            let order = if is_open { Signs::NEGATIVE } else { Signs::NONPOSITIVE };
            conditions.extend(side.ends().map(|(lower, upper)| lower.compare(order, &(upper + &slack))));
            if let Region::Power(_, dimension) = region {
                conditions.extend([dimension.is_whole(), Expr::from(1).at_most(dimension)]);
            }
        }
        Some(conditions)
    }

    /// The regions on which its function is used. An iteration may come to any number.
    pub fn reach(&self) -> Vec<Binding> {
        let mut over = self.over.clone();
        if self.measure == Measure::Iterate {
            over[0].region = Region::Range(Range::default());
        }
        over
    }

    /// Whether it is never negative, and so has a value as soon as its function has.
    pub fn is_norm(&self) -> bool {
        matches!(self.measure, Measure::L1 | Measure::Linf | Measure::Lipschitz)
    }
}

/// Whether an expression is a Borel function of some symbols. Only an extremum over a continuum can fail to be one.
fn is_measurable(expr: &Expr, symbols: &[Symbol]) -> bool {
    let is_wild = |quantity: &Quantity| {
        matches!(quantity.measure, Measure::Sup | Measure::Inf | Measure::Linf | Measure::Lipschitz)
            && quantity.over.iter().any(|binding| !binding.region.is_discrete())
    };
    !expr.has(Feature::Quantity)
        || !expr.uses_any(symbols)
        || !expr.quantity().is_some_and(is_wild)
            && expr.node().children().iter().all(|part| is_measurable(part, symbols))
}

/// A place inside an expression.
#[derive(Clone, Copy)]
struct Place<'a> {
    context: &'a Context,
    /// The regions of the quantities around it. A point of theirs has no coordinate beyond its dimension.
    around: &'a [Binding],
    chain: u32,
}

impl Place<'_> {
    fn is_finite(self, expr: &Expr) -> bool {
        if !expr.has(Feature::Quantity) || self.context.is_absurd() {
            return self.context.is_real(expr);
        }
        if budget::spend(PART_STEPS).is_err() {
            return false;
        }
        let is_argument =
            |part: &Expr| part.as_function().map_or_else(|| self.is_finite(part), |point| self.is_well_posed(point));
        let is_branch = |branch: &Expr, condition: &Expr| {
            self.is_finite(branch) || Place { context: &self.context.assuming(condition), ..self }.is_finite(branch)
        };
        match expr.node() {
            Node::Unknown(name, arguments) => {
                !arguments.is_empty() && arguments.iter().all(is_argument) && self.has_coordinate(name, arguments)
            }
            Node::Quantity(quantity) => self.is_bounded(quantity) && self.is_well_posed(quantity),
            Node::If(test, then, otherwise) => {
                self.is_finite(test) && is_branch(then, test) && is_branch(otherwise, &test.opposite())
            }
            node => node.children().iter().all(|part| self.is_finite(part)) && self.context.holds(&expr.guard().0),
        }
    }

    fn has_coordinate(self, name: &Symbol, arguments: &[Expr]) -> bool {
        match self.around.iter().rfind(|binding| binding.symbol == *name).map(|binding| &binding.region) {
            Some(Region::Power(_, dimension)) => {
                matches!(arguments, [j] if self.context.holds(&Range::counting(1.into(), dimension.clone()).holds(j)))
            }
            _ => true,
        }
    }

    /// Whether a fact keeps a quantity away from the infinity on one side.
    fn has_bound(self, quantity: &Expr, infinity: Extended) -> bool {
        let Some(chain) = self.chain.checked_sub(1) else { return false };
        let inward = -Signs::from(infinity.sign());
        self.context.facts().iter().any(|fact| {
            let (relation, bound) = match fact.node() {
                Node::Compare(relation, own, bound) if own == quantity => (*relation, bound),
                Node::Compare(relation, bound, own) if own == quantity => (-*relation, bound),
                _ => return false,
            };
            relation == inward || relation.within(inward | Signs::ZERO) && Self { chain, ..self }.is_finite(bound)
        })
    }

    /// Whether a well-posed quantity is finite.
    fn is_bounded(self, quantity: &Quantity) -> bool {
        use Measure::{Inf, Integral, Iterate, L1, Linf, Lipschitz, Product, Sum, Sup};
        let has_bound = |infinity: Extended| self.has_bound(&quantity.clone().into(), infinity);
        let is_finite_set =
            |binding: &Binding| binding.region.side().is_some_and(|side| side.integers && side.ends().is_some());
        match quantity.measure {
            Sum | Product | Iterate => true,
            Sup | Inf | Linf if quantity.over.iter().all(is_finite_set) => true,
            Sup | Linf | L1 | Lipschitz => has_bound(Extended::Infinity),
            Inf => has_bound(Extended::NegativeInfinity),
            Integral => {
                has_bound(Extended::Infinity) && has_bound(Extended::NegativeInfinity)
                    || self.is_bounded(&Quantity { measure: L1, ..quantity.clone() })
            }
            _ => false,
        }
    }

    fn is_well_posed(self, quantity: &Quantity) -> bool {
        let is_dimension =
            |name: &Symbol| self.around.iter().any(|own| own.region.parts().iter().any(|end| end.uses(name)));
        let quantity = quantity.apart_from(is_dimension);
        let Some(conditions) = quantity.region_conditions() else { return false };
        let needs_measure = matches!(quantity.measure, Measure::Integral | Measure::L1 | Measure::Function);
        let has_region = quantity.over.iter().flat_map(|binding| binding.region.parts()).all(|end| self.is_finite(end))
            && conditions.iter().all(|condition| self.context.holds(condition));
        if !has_region || needs_measure && !is_measurable(&quantity.body, &quantity.variables()) {
            return false;
        }
        let (context, around) = (&self.context.entering(&quantity.reach()), &[self.around, &quantity.over].concat());
        Place { context, around, ..self }.is_finite(&quantity.body)
    }
}

impl Context {
    fn top(&self) -> Place<'_> {
        Place { context: self, around: &[], chain: LONGEST_CHAIN }
    }

    /// Whether an expression is seen to be a real number at every point, whatever its unknown functions are.
    pub fn is_finite(&self, expr: &Expr) -> bool {
        self.top().is_finite(expr)
    }

    /// Whether a quantity's region is a box with a point, and its function is real and measurable there.
    pub fn is_well_posed(&self, quantity: &Quantity) -> bool {
        self.top().is_well_posed(quantity)
    }

    /// The hypotheses inside some regions, with what the facts say of all points of just those regions.
    pub fn entering(&self, over: &[Binding]) -> Self {
        let inside = self.within(over, &true.into());
        let variables: Vec<Symbol> = over.iter().map(|binding| binding.symbol.clone()).collect();
        let general = inside.facts().iter().filter_map(|fact| fact.universal()?.with_variables(&variables));
        let instances = general.filter(|all| all.over == over && all.given.is(1)).map(|all| all.body);
        match Expr::all(instances) {
            nothing if nothing.is(1) => inside,
            instances => inside.assuming(&instances),
        }
    }
}
