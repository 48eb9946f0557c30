//! A set of points: a box, a polyhedron inside it, and curved conditions inside that.

use std::cell::{Cell as Counter, RefCell};
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Node, Range, Symbol};
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::{Enclosure, Interval, Rational, Signs};
use crate::kernel::polyhedra::{Affine, Cell};
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::taylor::{self, FAST, Side};
use crate::solver::ranges::Frame;

/// A box with more bounded sides than this has too many corners to be held as a polyhedron.
const MOST_SIDES: usize = 8;
const MOST_VARIABLES: usize = 24;

#[derive(Clone, Debug)]
pub struct Assumptions {
    /// A box around the set. A symbol that is not here may be any real number.
    pub(super) ranges: BTreeMap<Symbol, Range>,
    /// The symbols that the cell speaks of.
    pub(super) tied: Vec<Symbol>,
    pub(super) cell: Cell,
    pub(super) facts: Vec<(Poly, Signs)>,
    solved: BTreeMap<Symbol, Form>,
    /// The polynomials on which cases were split to get here, each with the sign that was taken.
    pub(super) splits: Vec<(Poly, Signs)>,
    pub(super) known: RefCell<FxHashMap<Poly, Signs>>,
    /// How many rules are waiting for the one that runs.
    pub(super) depth: Counter<u32>,
}

impl Assumptions {
    /// No assumption, which is all that constants need.
    pub fn none() -> Self {
        Self::of_ranges(BTreeMap::new())
    }

    fn of_ranges(ranges: BTreeMap<Symbol, Range>) -> Self {
        let (tied, facts, splits) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            ranges,
            tied,
            cell: Cell::space(0),
            facts,
            solved: BTreeMap::new(),
            splits,
            known: RefCell::default(),
            depth: 0.into(),
        }
    }

    /// Whether a box can be held as a polyhedron.
    pub fn fits(frame: &Frame) -> bool {
        frame.len() <= MOST_VARIABLES && frame.iter().filter(|(_, range)| range.ends().is_some()).count() <= MOST_SIDES
    }

    /// The points of a box, if it has any.
    pub fn of_frame(frame: &Frame) -> Result<Option<Self>, Stop> {
        let mut assumptions = Self::of_ranges(frame.iter().cloned().collect());
        if !Self::fits(frame) {
            return Ok(Some(assumptions));
        }
        let constants = Self::none();
        let mut cell = Cell::space(frame.len());
        for (axis, (_, range)) in frame.iter().enumerate() {
            for (bound, signs) in range.constraints() {
                let offset = Affine::offset(axis, &constants.form(bound)?, frame.len());
                let Some(part) = cell.cut(&offset, signs, &constants)? else { return Ok(None) };
                cell = part;
            }
        }
        assumptions.tied = frame.iter().map(|(symbol, _)| symbol.clone()).collect();
        assumptions.within(cell)
    }

    /// The part inside a cell over the same symbols.
    pub fn within(&self, cell: Cell) -> Result<Option<Self>, Stop> {
        let Some(cell) = self.rounded(cell)? else { return Ok(None) };
        let mut inside = self.narrowed();
        for (symbol, range) in self.tied.iter().zip(cell.ranges(&Self::none())?) {
            inside.ranges.insert(symbol.clone(), Range { integers: self.is_integer(symbol), ..range });
        }
        let equations: Vec<Form> = cell.equations().map(|equation| equation.to_form(&self.tied)).collect();
        inside.cell = cell;
        equations
            .iter()
            .try_fold(Some(inside), |inside, equation| inside.map_or(Ok(None), |inside| inside.solve(equation)))
    }

    /// The points of a cell over these variables.
    pub fn of_cell(cell: &Cell, variables: &[Symbol]) -> Result<Self, Stop> {
        let space = Self { tied: variables.to_vec(), ..Self::none() };
        Ok(space.within(cell.clone())?.expect("a cell has a point, and there is no fact against it"))
    }

    /// A copy to which more will be added. Signs that were not final are forgotten.
    fn narrowed(&self) -> Self {
        let copy = self.clone();
        copy.known.borrow_mut().retain(|_, signs| signs.single().is_some());
        copy
    }

    /// The same set, with one more symbol that varies freely in a range.
    pub(super) fn with_symbol(&self, symbol: &Symbol, range: Range) -> Self {
        let mut wider = self.clone();
        wider.ranges.insert(symbol.clone(), range);
        wider
    }

    /// The same set, with more symbols that are free for now and can be tied to the others.
    pub fn with_variables(&self, variables: &[Symbol]) -> Result<Option<Self>, Stop> {
        let symbols: Vec<Symbol> = self.ranges.keys().chain(variables).cloned().collect();
        let mut conditions = self.conditions().filter_map(|(form, signs)| Some((form.polynomial()?, signs)));
        conditions.try_fold(Self::of_frame(&self.frame(&symbols))?, |wider, (poly, signs)| {
            wider.map_or(Ok(None), |wider| wider.assume(&poly, signs))
        })
    }

    /// The constraints of the polyhedron, and then the curved conditions.
    pub(super) fn conditions(&self) -> impl Iterator<Item = (Form, Signs)> {
        let linear = self.cell.constraints().map(|(affine, signs)| (affine.to_form(&self.tied), signs));
        linear.chain(self.facts.iter().map(|(fact, signs)| (fact.clone().into(), *signs)))
    }

    /// Moves the bounds of each integer in to whole numbers, so that `n > 0` becomes `n ≥ 1`.
    fn rounded(&self, mut cell: Cell) -> Result<Option<Cell>, Stop> {
        let constants = Self::none();
        for axis in (0..self.tied.len()).filter(|axis| self.is_integer(&self.tied[*axis])) {
            for (end, inward) in cell.extent(axis, &constants)?.into_iter().zip([1i32, -1]) {
                let Some((Form::Rational(end), is_reached)) = end else { continue };
                let end: Rational = end * inward;
                let whole = if is_reached { end.ceil() } else { end.floor() + 1u8 };
                let margin = Affine::offset(axis, &(whole * inward).into(), self.tied.len()).scale(&inward.into());
                let Some(part) = cell.cut(&margin, Signs::NONNEGATIVE, &constants)? else { return Ok(None) };
                cell = part;
            }
        }
        Ok(Some(cell))
    }

    /// Uses `equation = 0` to write one symbol by the others, if it is linear in one.
    fn solve(mut self, equation: &Form) -> Result<Option<Self>, Stop> {
        let equation = self.form(&equation.to_expr())?.numerator();
        let solution = |atom: &Expr| {
            let (symbol, slope, rest) = (atom.symbol()?, equation.coefficient(atom, 1), equation.coefficient(atom, 0));
            let usable =
                equation.degree_in(atom) == 1 && !rest.symbols().contains(symbol) && !slope.symbols().contains(symbol);
            (usable && self.signs(&slope.clone().into()).within(Signs::NONZERO))
                .then(|| (symbol.clone(), Form::fraction(-&rest, slope)))
        };
        // An integer is better kept, since that it is one would be lost.
        let Some((symbol, value)) =
            equation.atoms().iter().rev().filter_map(solution).min_by_key(|entry| self.is_integer(&entry.0))
        else {
            return Ok(Some(self));
        };
        self.solved.insert(symbol.clone(), value);
        for (other, value) in self.solved.clone() {
            let updated = self.form(&value.to_expr())?;
            self.solved.insert(other, updated);
        }
        let mut restated: Vec<(Form, Signs)> =
            std::mem::take(&mut self.facts).into_iter().map(|(poly, signs)| (poly.into(), signs)).collect();
        if Affine::of(&equation.into(), &self.tied).is_none() {
            // The cell does not know this equation, so what it says of the symbol is said again.
            restated.extend(
                self.cell
                    .constraints()
                    .map(|(affine, signs)| (affine.to_form(&self.tied), signs))
                    .filter(|fact| fact.0.symbols().contains(&symbol)),
            );
        }
        restated.iter().try_fold(Some(self), |rest, (form, signs)| {
            let Some(rest) = rest else { return Ok(None) };
            let form = rest.form(&form.to_expr())?;
            rest.assume(&(&form.numerator() * &form.denominator()), *signs)
        })
    }

    /// The part on which a polynomial has these signs, unless it is seen to be empty.
    pub fn assume(&self, poly: &Poly, signs: Signs) -> Result<Option<Self>, Stop> {
        let form = Form::from(poly.clone());
        let is_linear = |affine: &Affine| !affine.has_parameters();
        if let Some(affine) = Affine::of(&form, &self.tied).filter(is_linear).filter(|_| signs != Signs::NONZERO) {
            return self.cell.cut(&affine, signs, &Self::none())?.map_or(Ok(None), |cell| self.within(cell));
        }
        if let Some(holds) = self.signs(&form).satisfy(signs) {
            return Ok(holds.then(|| self.clone()));
        }
        let mut part = self.narrowed();
        let (content, primitive) = poly.primitive();
        part.facts.push((primitive, signs * content.cmp0().into()));
        if signs == Signs::ZERO { part.solve(&form) } else { Ok(Some(part)) }
    }

    /// The part on which those comparisons of a condition hold that are defined everywhere.
    pub fn given(&self, condition: &Expr) -> Result<Option<Self>, Stop> {
        let mut part = self.clone();
        for conjunct in condition.conjuncts().iter().filter(|conjunct| !conjunct.has(Feature::Partial)) {
            let Node::Compare(signs, a, b) = conjunct.node() else { continue };
            let Some(poly) = part.form(&(a - b))?.polynomial() else { continue };
            let Some(next) = part.assume(&poly, *signs)? else { return Ok(None) };
            part = next;
        }
        Ok(Some(part))
    }

    /// Whether one of the curved conditions is seen to contradict the rest.
    pub fn is_empty(&self) -> bool {
        (0..self.facts.len()).any(|index| {
            let mut others = self.clone();
            others.known.borrow_mut().clear();
            let (poly, signs) = others.facts.remove(index);
            !others.signs(&poly.into()).meets(signs)
        })
    }

    /// The normal form, with no case split.
    pub fn form(&self, expr: &Expr) -> Result<Form, Stop> {
        Normalizer::new(self).form(expr)
    }

    /// Whether a condition holds. It is defined throughout the set.
    pub fn holds(&self, condition: &Expr) -> Result<bool, Stop> {
        Ok(self.sign(&Normalizer::splitting(self).form(condition)?)?.is_gt())
    }

    pub fn range_of(&self, symbol: &Symbol) -> Range {
        self.ranges.get(symbol).cloned().unwrap_or_default()
    }

    pub fn frame(&self, symbols: &[Symbol]) -> Frame {
        symbols.iter().map(|symbol| (symbol.clone(), self.range_of(symbol))).collect()
    }

    pub fn knows(&self, symbol: &Symbol) -> bool {
        self.ranges.contains_key(symbol)
    }

    /// The polyhedron and its variables, unless there are too many for one.
    pub fn polyhedron(&self) -> Option<(&Cell, &[Symbol])> {
        (self.tied.len() == self.ranges.len()).then_some((&self.cell, &self.tied))
    }

    pub fn enclose(&self, expr: &Expr) -> Enclosure {
        if expr.is_constant() {
            return taylor::constant(expr, 20);
        }
        let of = |symbol: &Symbol| {
            self.ranges.get(symbol).map_or_else(Interval::entire, |range| Side::<f64>::of(range, FAST).hull())
        };
        taylor::range(expr, &of, FAST).enclosure()
    }
}

impl Order for Assumptions {
    fn signs(&self, form: &Form) -> Signs {
        match form.rational() {
            Some(number) => number.cmp0().into(),
            None => self.poly_signs(&form.numerator()) * nonzero(self.poly_signs(&form.denominator())),
        }
    }

    fn range(&self, form: &Form) -> Enclosure {
        form.rational().map_or_else(|| self.enclose(&form.to_expr()), |number| Enclosure::point(number.clone()))
    }

    fn split(&self, form: &Form) -> Stop {
        let open = form.factors().powers.into_iter().map(|(factor, power)| (self.poly_signs(&factor), factor, power));
        let open =
            open.filter(|(signs, _, power)| if *power < 0 { nonzero(*signs) } else { *signs }.single().is_none());
        match open.max_by_key(|(signs, factor, _)| (signs.each().count(), std::cmp::Reverse(factor.terms().len()))) {
            _ if crate::budget::left() == 0 => Stop::Exhausted,
            Some((_, factor, _))
                if !factor.is_constant() && factor.symbols().iter().all(|symbol| self.knows(symbol)) =>
            {
                self.through_monotone(&factor).map_or(Stop::Split(factor), |inner| self.split(&inner))
            }
            _ => Stop::OVERLAP,
        }
    }

    fn solved(&self, symbol: &Symbol) -> Option<Form> {
        self.solved.get(symbol).cloned()
    }

    fn is_integer(&self, symbol: &Symbol) -> bool {
        self.ranges.get(symbol).is_some_and(|range| range.integers)
    }
}

/// The signs of a denominator, at the points where the fraction is defined.
fn nonzero(signs: Signs) -> Signs {
    if signs == Signs::ZERO { Signs::ANY } else { signs & Signs::NONZERO }
}
