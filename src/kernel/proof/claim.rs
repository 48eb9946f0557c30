//! Statements about every point of a region, and what has to be shown to prove or to refute one.

use itertools::Itertools;

use crate::kernel::expr::{Binding, Expr, Feature, Measure, Point, Quantity, Range, Symbol, written_out_regions};
use crate::kernel::number::Signs;

/// `statement for over where given`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub statement: Expr,
    pub over: Vec<Binding>,
    pub given: Expr,
}

impl From<Expr> for Claim {
    fn from(statement: Expr) -> Self {
        Self { statement, over: Vec::new(), given: true.into() }
    }
}

impl Claim {
    pub fn is_unconditional(&self) -> bool {
        self.over.is_empty() && self.given.is(1)
    }

    pub fn whole(&self) -> Expr {
        self.given.implies(&self.statement)
    }

    /// The same claim with a variable for each coordinate of a point, and each sum written out whose length is a number.
    pub fn written_out(&self) -> Option<Self> {
        let (over, points) = written_out_regions(&self.over, &[&self.statement, &self.given])?;
        let plain = |part: &Expr| part.at(&points).written_out();
        let over =
            over.iter().map(|binding| Binding { symbol: binding.symbol.clone(), region: binding.region.map(plain) });
        Some(Self { statement: plain(&self.statement), over: over.collect(), given: plain(&self.given) })
    }

    /// The symbols that no region binds.
    pub fn free_symbols(&self) -> Vec<Symbol> {
        let ends = self.over.iter().flat_map(|binding| binding.region.parts());
        let symbols = [&self.statement, &self.given].into_iter().chain(ends).flat_map(Expr::symbols);
        let is_free = |symbol: &&Symbol| self.over.iter().all(|binding| binding.symbol != **symbol);
        symbols.filter(is_free).sorted().dedup().cloned().collect()
    }

    /// Its regions, and the whole line for each free symbol.
    pub fn bindings(&self) -> Vec<Binding> {
        let free = self.free_symbols().into_iter().map(|symbol| Binding::new(&symbol, Range::default()));
        self.over.iter().cloned().chain(free).collect()
    }

    /// What a user's claim asks to be shown. It speaks only of those values of its free symbols at which it has a
    /// value, so that much may be assumed. On the regions that are written out, a value has to be shown.
    pub fn obligation(&self) -> Self {
        let free = self.free_symbols();
        let is_granted = |condition: &Expr| condition.uses_any(&free) && !condition.has(Feature::Quantity);
        let granted = self.statement.defined().conjuncts().into_iter().filter(is_granted).unique();
        Self { given: Expr::all([self.given.clone()].into_iter().chain(granted)), ..self.clone() }
    }

    /// That the statement is false at some point of the claim's region: the indicator of that is 1 somewhere.
    pub fn failure(&self) -> Self {
        let fails = Quantity {
            measure: Measure::Sup,
            body: self.statement.opposite(),
            over: self.bindings(),
            given: self.given.clone(),
        };
        Expr::from(fails).compare(Signs::ZERO, &1.into()).into()
    }

    /// That a point lies in the claim's region, and that the statement is false there.
    pub fn failure_at(&self, point: &Point) -> Self {
        let inside = self.over.iter().map(Binding::membership).chain([self.given.clone()]);
        Expr::all(inside.chain([self.statement.opposite()]).map(|condition| condition.at(point))).into()
    }
}
