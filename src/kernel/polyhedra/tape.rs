//! An expression as a list of operations for the partition to resolve.

use rustc_hash::FxHashMap;

use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Node, Switch, Symbol};
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::polynomial::Form;

/// An operation on the results of others, which are named by position.
#[derive(Debug)]
pub enum Operation {
    Variable(usize),
    /// An expression in which no variable occurs.
    Constant,
    /// A constant, and weighted terms.
    Linear(Form, Vec<(Form, usize)>),
    Switch(Switch<usize>),
    Floor(usize),
    /// Any other operation, with its arguments.
    Curve(Vec<usize>),
}

pub struct Tape<'a> {
    pub operations: Vec<(Operation, Expr)>,
    pub slots: FxHashMap<Expr, usize>,
    variables: &'a [Symbol],
    normalizer: Normalizer<'a>,
    cautious: Normalizer<'a>,
}

impl<'a> Tape<'a> {
    pub fn new(variables: &'a [Symbol], order: &'a dyn Order) -> Self {
        Self {
            operations: Vec::new(),
            slots: FxHashMap::default(),
            variables,
            normalizer: Normalizer::splitting(order),
            cautious: Normalizer::new(order),
        }
    }

    /// The field element that an expression without variables stands for, if it has one.
    pub fn scalar(&mut self, expr: &Expr) -> Result<Option<Form>, Stop> {
        match self.normalizer.form(expr) {
            Err(Stop::Unsupported(_)) => Ok(None),
            result => result.map(Some),
        }
    }

    /// A term as a weight times the one factor that varies, if it is one.
    fn weighted(&mut self, term: &Expr) -> Result<Option<(Form, usize)>, Stop> {
        let Node::Product(factors) = term.node() else { return Ok(None) };
        let (varying, fixed): (Vec<_>, Vec<_>) =
            factors.iter().cloned().partition(|factor| factor.uses_any(self.variables));
        let [varying] = varying.as_slice() else { return Ok(None) };
        // The term may lie in a branch that is not taken, where no case may be split on its account.
        let fixed = Expr::product(fixed);
        let weight = if fixed.has(Feature::Partial) { self.cautious.form(&fixed).ok() } else { self.scalar(&fixed)? };
        weight.map(|weight| Ok((weight, self.add(varying)?))).transpose()
    }

    fn operation(&mut self, expr: &Expr) -> Result<Operation, Stop> {
        if !expr.uses_any(self.variables) {
            return Ok(Operation::Constant);
        }
        if let Some(switch) = expr.switch() {
            // A switch that stays unresolved is rebuilt from its arguments.
            expr.node().children().into_iter().try_for_each(|child| self.add(child).map(drop))?;
            let [below, at, above] = &switch.branches;
            let (test, branches) = (self.add(&switch.test)?, [self.add(below)?, self.add(at)?, self.add(above)?]);
            return Ok(Operation::Switch(Switch { test, branches, continuous: switch.continuous }));
        }
        if let Some(term) = self.weighted(expr)? {
            return Ok(Operation::Linear(0.into(), vec![term]));
        }
        Ok(match expr.node() {
            Node::Symbol(symbol) => {
                Operation::Variable(self.variables.iter().take_while(|other| *other != symbol).count())
            }
            Node::Sum(terms) => {
                let (mut constant, mut weighted) = (Form::from(0), Vec::new());
                for term in terms {
                    match (term.number(), self.weighted(term)?) {
                        (Some(number), _) => constant = &constant + &number.clone().into(),
                        (_, Some(term)) => weighted.push(term),
                        _ => weighted.push((1.into(), self.add(term)?)),
                    }
                }
                Operation::Linear(constant, weighted)
            }
            Node::Apply(Function::Floor, u) => Operation::Floor(self.add(u)?),
            Node::Apply(Function::Ceil, u) => {
                Operation::Linear(0.into(), vec![((-1).into(), self.add(&(-u).apply(Function::Floor))?)])
            }
            Node::Quantity(_) | Node::Unknown(..) => Operation::Curve(Vec::new()),
            node => {
                Operation::Curve(node.children().into_iter().map(|child| self.add(child)).collect::<Result<_, _>>()?)
            }
        })
    }

    pub fn add(&mut self, expr: &Expr) -> Result<usize, Stop> {
        if let Some(slot) = self.slots.get(expr) {
            return Ok(*slot);
        }
        let operation = self.operation(expr)?;
        self.operations.push((operation, expr.clone()));
        self.slots.insert(expr.clone(), self.operations.len() - 1);
        Ok(self.operations.len() - 1)
    }
}
