//! Cutting a region into cells on which a function has one formula.
//!
//! The search goes depth first and evaluates on demand. Only a switch that the result needs, and
//! that really changes on the cell at hand, leads to a cut, so the cost follows the number of
//! regions. What a cell has resolved stays resolved for its parts.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::affine::{Affine, Piece};
use super::cell::{Cell, Profile};
use super::curved::{Factored, affine_range, curved_range, curved_signs};
use super::tape::{Operation, Tape};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Node, Switch, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{MAX_BITS, Rational, Signs, bits};
use crate::kernel::polynomial::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Each point lies in exactly one cell, ties and single points included.
    EveryPoint,
    /// The cells are solid and overlap on their faces, where a formula need not hold.
    AlmostEverywhere,
}

/// A cell, and the formula on it.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub cell: Cell,
    pub piece: Rc<Piece>,
    /// What the cell leaves open of the side condition.
    pub given: Option<Expr>,
}

#[derive(Clone, Default)]
enum State {
    #[default]
    Open,
    /// A sum so far: its affine part, its curved terms, and the positions of those to come.
    Summing(Rc<(Affine, Vec<Expr>, Vec<usize>)>),
    Done(Rc<Piece>),
}

/// A cut that would bring a switch closer to being resolved.
struct Cut {
    affine: Arc<Affine>,
    profile: Profile,
    cases: &'static [Signs],
}

/// A result, or `None` while it waits for a cut.
type Pending<T> = Result<Option<T>, Stop>;

pub struct Partition<'a> {
    tape: Tape<'a>,
    operations: Rc<Vec<(Operation, Expr)>>,
    variables: &'a [Symbol],
    order: &'a dyn Order,
    coverage: Coverage,
    /// The side condition and the function.
    roots: [usize; 2],
    states: Vec<State>,
    /// Earlier states, to go back to when the search leaves a cell.
    trail: Vec<(usize, State)>,
    /// The last visit in which each slot was found waiting.
    waiting: Vec<u64>,
    visit: u64,
    depth: usize,
    cuts: Vec<Cut>,
    factored: FxHashMap<Expr, Rc<Factored>>,
}

const THREE_WAYS: &[Signs] = &[Signs::NEGATIVE, Signs::ZERO, Signs::POSITIVE];

impl<'a> Partition<'a> {
    /// Prepares to cut up `function` where `given` holds. It must be defined there.
    pub fn new(
        function: &Expr,
        given: &Expr,
        variables: &'a [Symbol],
        coverage: Coverage,
        order: &'a dyn Order,
    ) -> Result<Self, Stop> {
        let mut tape = Tape::new(variables, order);
        let roots = [tape.add(given)?, tape.add(function)?];
        let operations = Rc::new(std::mem::take(&mut tape.operations));
        let (states, waiting) = (vec![State::Open; operations.len()], vec![0; operations.len()]);
        let (trail, cuts, factored) = (Vec::new(), Vec::new(), FxHashMap::default());
        Ok(Self {
            tape,
            operations,
            variables,
            order,
            coverage,
            roots,
            states,
            trail,
            waiting,
            visit: 0,
            depth: 0,
            cuts,
            factored,
        })
    }

    /// Visits the leaves inside a cell, in one variable from left to right, until `visit` breaks.
    pub fn search<T>(
        &mut self,
        cell: &Cell,
        visit: &mut dyn FnMut(Leaf) -> Result<ControlFlow<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        if self.coverage == Coverage::AlmostEverywhere && !cell.is_solid() {
            return Ok(None);
        }
        let mark = self.trail.len();
        self.depth += 1;
        let result = self.descend(cell, visit);
        self.depth -= 1;
        for (slot, state) in self.trail.drain(mark..).rev() {
            self.states[slot] = state;
        }
        result
    }

    pub fn each(&mut self, cell: &Cell, mut visit: impl FnMut(Leaf) -> Result<(), Stop>) -> Result<(), Stop> {
        self.search::<()>(cell, &mut |leaf| visit(leaf).map(ControlFlow::Continue)).map(drop)
    }

    pub fn leaves(&mut self, cell: &Cell) -> Result<Vec<Leaf>, Stop> {
        let mut leaves = Vec::new();
        self.each(cell, |leaf| {
            leaves.push(leaf);
            // Kept leaves cost memory, which the budget bounds too.
            Ok(budget::spend(100)?)
        })?;
        Ok(leaves)
    }

    fn descend<T>(
        &mut self,
        cell: &Cell,
        visit: &mut dyn FnMut(Leaf) -> Result<ControlFlow<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        self.visit += 1;
        self.cuts.clear();
        if let Some(given) = self.value(self.roots[0], cell)? {
            if given.as_constant().is_some_and(Form::is_zero) {
                return Ok(None);
            }
            if let Some(piece) = self.value(self.roots[1], cell)? {
                let given = (!given.as_constant().is_some_and(Form::is_one)).then(|| given.to_expr(self.variables));
                // A switch that a larger cell could not resolve gets another chance on this one.
                if let (Piece::Curved(curved), true) = (&*piece, self.depth > 1)
                    && curved.has(Feature::Switch)
                {
                    let given = given.unwrap_or_else(|| true.into());
                    return Self::new(curved, &given, self.variables, self.coverage, self.order)?.search(cell, visit);
                }
                return Ok(visit(Leaf { cell: cell.clone(), piece, given })?.break_value());
            }
        }
        // The middle one of many units halves those that are left, as a pivot does in a sort.
        let Cut { affine, profile, cases } = self.cuts.swap_remove(self.cuts.len() / 2);
        let descending = affine.slopes().iter().find(|slope| !slope.is_zero()).is_some_and(Form::leads_negatively);
        let mut parts = cell.split(affine, &profile, cases, self.order)?;
        if descending {
            parts.reverse();
        }
        for part in parts {
            if let Some(found) = self.search(&part, visit)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn set(&mut self, slot: usize, state: State) {
        let earlier = std::mem::replace(&mut self.states[slot], state);
        self.trail.push((slot, earlier));
    }

    fn constant(&self, value: Form) -> Rc<Piece> {
        Rc::new(Piece::Affine(Affine::constant(value, self.variables.len())))
    }

    fn piece(&mut self, expr: &Expr) -> Result<Rc<Piece>, Stop> {
        let scalar = if expr.uses_any(self.variables) { None } else { self.tape.scalar(expr)? };
        Ok(scalar.map_or_else(|| Rc::new(Piece::Curved(expr.clone())), |value| self.constant(value)))
    }

    fn value(&mut self, slot: usize, cell: &Cell) -> Pending<Rc<Piece>> {
        if let State::Done(piece) = &self.states[slot] {
            return Ok(Some(Rc::clone(piece)));
        }
        if self.waiting[slot] == self.visit {
            return Ok(None);
        }
        budget::spend(1)?;
        let operations = Rc::clone(&self.operations);
        let piece = match &operations[slot] {
            (Operation::Variable(axis), _) => {
                Some(Rc::new(Piece::Affine(Affine::offset(*axis, &0.into(), self.variables.len()))))
            }
            (Operation::Constant, expr) => Some(self.piece(expr)?),
            (Operation::Linear(constant, terms), _) => self.sum(slot, constant, terms, cell)?,
            (Operation::Switch(switch), expr) => self.switch(switch, expr, cell)?,
            (Operation::Floor(argument), _) => self.floor(*argument, cell)?,
            (Operation::Curve(arguments), expr) => self.curve(arguments, expr, cell)?,
        };
        match &piece {
            Some(piece) => self.set(slot, State::Done(Rc::clone(piece))),
            None => self.waiting[slot] = self.visit,
        }
        Ok(piece)
    }

    fn sum(&mut self, slot: usize, constant: &Form, terms: &[(Form, usize)], cell: &Cell) -> Pending<Rc<Piece>> {
        let so_far = if let State::Summing(so_far) = &self.states[slot] { Some(Rc::clone(so_far)) } else { None };
        let (mut ready, mut left) = (Vec::new(), Vec::new());
        for index in 0..so_far.as_ref().map_or(terms.len(), |so_far| so_far.2.len()) {
            let position = so_far.as_ref().map_or(index, |so_far| so_far.2[index]);
            match self.value(terms[position].1, cell)? {
                Some(piece) => ready.push((&terms[position].0, piece)),
                None => left.push(position),
            }
        }
        budget::spend((ready.len() + left.len()) / 4)?;
        if ready.is_empty() && !left.is_empty() {
            return Ok(None);
        }
        let start = || (Affine::constant(constant.clone(), self.variables.len()), Vec::new());
        let (mut affine, mut curved) = so_far.map_or_else(start, |so_far| (so_far.0.clone(), so_far.1.clone()));
        for (weight, piece) in ready {
            match &*piece {
                Piece::Affine(term) => affine.add_multiple(weight, term),
                Piece::Curved(term) => curved.push(&weight.to_expr() * term),
            }
        }
        if !left.is_empty() {
            self.set(slot, State::Summing(Rc::new((affine, curved, left))));
            return Ok(None);
        }
        if curved.is_empty() {
            return Ok(Some(Rc::new(Piece::Affine(affine))));
        }
        curved.push(affine.to_expr(self.variables));
        self.piece(&Expr::sum(curved)).map(Some)
    }

    /// The signs of an affine test, once they are `settled`. Until then it asks for a cut.
    fn linear_signs(
        &mut self,
        test: &Affine,
        cell: &Cell,
        cases: &'static [Signs],
        settled: impl Fn(Signs) -> bool,
    ) -> Pending<Signs> {
        if let Some(constant) = test.as_constant() {
            return Ok(Some(self.order.sign(constant)?.into()));
        }
        let profile = cell.profile(test, self.order)?;
        let (signs, cases): (Signs, &[Signs]) = match self.coverage {
            Coverage::AlmostEverywhere if profile.signs != Signs::ZERO => {
                (profile.signs & Signs::NONZERO, &[Signs::NONPOSITIVE, Signs::NONNEGATIVE])
            }
            _ => (profile.signs, cases),
        };
        if settled(signs) {
            return Ok(Some(signs));
        }
        self.cuts.push(Cut { affine: Arc::new(test.clone()), profile, cases });
        Ok(None)
    }

    /// What can be told of a curved test's signs, once its linear factors keep theirs.
    fn curved_signs(&mut self, test: &Expr, cell: &Cell) -> Pending<Signs> {
        let (variables, order) = (self.variables, self.order);
        let factored = Rc::clone(
            self.factored.entry(test.clone()).or_insert_with(|| Rc::new(Factored::of(test, variables, order))),
        );
        let mut product = Signs::POSITIVE;
        for (factor, odd) in &factored.linear {
            let Some(signs) = self.linear_signs(factor, cell, THREE_WAYS, |signs| signs.single().is_some())? else {
                return Ok(None);
            };
            product = product * signs.pow(2 - u32::from(*odd));
        }
        for (factor, odd) in &factored.curved {
            product = product * curved_signs(factor, cell, variables, order)?.pow(2 - u32::from(*odd));
        }
        Ok(Some(product))
    }

    fn switch(&mut self, switch: &Switch<usize>, expr: &Expr, cell: &Cell) -> Pending<Rc<Piece>> {
        let Some(test) = self.value(switch.test, cell)? else { return Ok(None) };
        let signs = match &*test {
            Piece::Affine(test) => {
                self.linear_signs(test, cell, switch.cases(), |signs| switch.resolve(signs).is_some())?
            }
            Piece::Curved(_) if matches!(expr.node(), Node::If(..)) => Some(Signs::NONNEGATIVE),
            Piece::Curved(test) => self.curved_signs(test, cell)?,
        };
        match signs.map(|signs| switch.resolve(signs)) {
            None => Ok(None),
            Some(Some(branch)) => self.value(*branch, cell),
            Some(None) => {
                let arguments: Vec<usize> =
                    expr.node().children().iter().map(|child| self.tape.slots[*child]).collect();
                self.curve(&arguments, expr, cell)
            }
        }
    }

    fn floor(&mut self, argument: usize, cell: &Cell) -> Pending<Rc<Piece>> {
        let Some(argument) = self.value(argument, cell)? else { return Ok(None) };
        let range = match &*argument {
            Piece::Affine(affine) if affine.as_constant().is_none() => affine_range(affine, cell, self.order),
            piece => curved_range(&piece.to_expr(self.variables), cell, self.variables, self.order),
        };
        let Some((lower, upper)) = range.ends() else {
            return self.piece(&argument.to_expr(self.variables).apply(Function::Floor)).map(Some);
        };
        let (mut lower, mut upper) = (lower.clone().floor(), upper.clone().floor());
        while lower < upper {
            let middle = (Rational::from(&lower + &upper) / 2u8).ceil();
            let settled = |signs: Signs| signs.satisfy(Signs::NEGATIVE);
            let signs = match &*argument {
                Piece::Affine(affine) => {
                    let test = affine.shift(&Form::from(-middle.clone()));
                    self.linear_signs(&test, cell, &[Signs::NEGATIVE, Signs::NONNEGATIVE], |signs| {
                        settled(signs).is_some()
                    })?
                }
                Piece::Curved(curved) => self.curved_signs(&(curved - &middle.clone().into()), cell)?,
            };
            match signs.map(settled) {
                None => return Ok(None),
                Some(Some(true)) => upper = middle - 1u8,
                Some(Some(false)) => lower = middle,
                Some(None) => return self.piece(&argument.to_expr(self.variables).apply(Function::Floor)).map(Some),
            }
        }
        Ok(Some(self.constant(lower.into())))
    }

    fn curve(&mut self, arguments: &[usize], expr: &Expr, cell: &Cell) -> Pending<Rc<Piece>> {
        let values: Vec<_> = arguments.iter().map(|argument| self.value(*argument, cell)).collect::<Result<_, _>>()?;
        let Some(values) = values.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        if let Node::Product(_) = expr.node() {
            let scale: Form = values.iter().filter_map(|value| value.as_constant().cloned()).product();
            let varying: Vec<&Piece> =
                values.iter().map(|value| &**value).filter(|value| value.as_constant().is_none()).collect();
            match varying.as_slice() {
                _ if scale.rational().is_some_and(|scale| bits(scale) > MAX_BITS) => return Err(Stop::Exhausted),
                [Piece::Affine(affine)] => return Ok(Some(Rc::new(Piece::Affine(affine.scale(&scale))))),
                _ if varying.is_empty() || scale.is_zero() => return Ok(Some(self.constant(scale))),
                _ => {}
            }
        }
        let value_of = |child: &Expr| {
            expr.node()
                .children()
                .iter()
                .position(|other| *other == child)
                .map(|position| values[position].to_expr(self.variables))
        };
        let rebuilt =
            if arguments.is_empty() { expr.clone() } else { expr.map(|child| value_of(child).expect("it is a child")) };
        self.piece(&rebuilt).map(Some)
    }
}
