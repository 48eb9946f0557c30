//! Functions and points as values, statements about all of a region, and the renaming of bound variables.

use itertools::Itertools;

use super::{Binding, Expr, Measure, Node, Point, Quantity, Range, Symbol};
use crate::kernel::number::Signs;

impl Binding {
    /// The index of a coordinate, under a name that none of some expressions has.
    pub fn index(dimension: &Expr, beside: &[&Expr]) -> Self {
        let j = Symbol::new("j").unless(|j| dimension.uses(j) || beside.iter().any(|part| part.uses(j)));
        Self::new(&j, Range::counting(1.into(), dimension.clone()))
    }
}

impl Expr {
    /// The condition that a statement has a value and is true, wherever its regions and its side condition have and are.
    pub fn for_all(over: &[Binding], given: &Self, statement: &Self) -> Self {
        if statement.is(1) || over.is_empty() && given.is(1) {
            return statement.clone();
        }
        let all = Quantity { given: given.clone(), ..Measure::All.of(statement, over) };
        Self::from(all).compare(Signs::ZERO, &1.into())
    }

    /// The parts of such a condition.
    pub fn universal(&self) -> Option<&Quantity> {
        match self.node() {
            Node::Compare(Signs::ZERO, all, one) if one.is(1) => {
                all.quantity().filter(|all| all.measure == Measure::All)
            }
            _ => None,
        }
    }

    /// The function of some numbers that a formula gives.
    pub fn function(variables: &[Symbol], formula: &Self) -> Self {
        let over = variables.iter().map(|variable| Binding::new(variable, Range::default())).collect_vec();
        Measure::Function.of(formula, &over).into()
    }

    pub fn as_function(&self) -> Option<&Quantity> {
        self.quantity().filter(|function| function.measure == Measure::Function)
    }

    /// The value of a function at some arguments, unless this is a number. Arguments of the wrong kind give 0.
    pub fn applied_to(&self, arguments: Vec<Self>) -> Option<Self> {
        if let Node::Unknown(name, none) = self.node() {
            return none.is_empty().then(|| Self::unknown(name, arguments));
        }
        let function = self.as_function()?;
        let variables = function.variables();
        let fits = |(variable, argument): (&Symbol, &Self)| variable.is_function() == argument.as_function().is_some();
        let is_apt = variables.len() == arguments.len() && variables.iter().zip(&arguments).all(fits);
        Some(if is_apt { function.body.at(&variables.into_iter().zip(arguments).collect()) } else { 0.into() })
    }
}

impl Quantity {
    /// The same quantity with other variables, unless one of them is taken or of the wrong kind.
    pub fn with_variables(&self, variables: &[Symbol]) -> Option<Self> {
        let (own, free) = (self.variables(), self.free_symbols());
        let fits = |(old, new): (&Symbol, &Symbol)| old.is_function() == new.is_function() && !free.contains(new);
        if own.len() != variables.len() || !variables.iter().all_unique() || !own.iter().zip(variables).all(fits) {
            return None;
        }
        let renaming: Point = own.into_iter().zip(variables).map(|(old, new)| (old, new.into())).collect();
        let mut renamed = self.map(|part| part.at(&renaming));
        renamed.over.iter_mut().zip(variables).for_each(|(binding, new)| binding.symbol = new.clone());
        Some(renamed)
    }

    /// The same quantity with a prime on each variable that is taken.
    pub fn apart_from(&self, is_taken: impl Fn(&Symbol) -> bool) -> Self {
        let (mut variables, free) = (self.variables(), self.free_symbols());
        for position in 0..variables.len() {
            if is_taken(&variables[position]) {
                variables[position] =
                    variables[position].fresh(|name| is_taken(name) || free.contains(name) || variables.contains(name));
            }
        }
        self.with_variables(&variables).expect("the variables are new")
    }
}
