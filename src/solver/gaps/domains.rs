//! The kernel takes an unknown function to have a value everywhere. A writer means it on its region alone, and a
//! point to have just so many coordinates. These are the conditions under which the two agree.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Region, Symbol};

/// For each unknown function, the region of its arguments.
#[derive(Clone, Debug, Default)]
pub struct Domains(pub BTreeMap<Symbol, Quantity>);

impl Domains {
    /// The same, and the indices of the points among some variables.
    pub fn with_points(&self, over: &[Binding]) -> Self {
        let indices = |binding: &Binding| match &binding.region {
            Region::Power(_, dimension) => {
                Some((binding.symbol.clone(), Measure::Function.of(&0.into(), &[Binding::index(dimension, &[])])))
            }
            _ => None,
        };
        Self(self.0.clone().into_iter().chain(over.iter().filter_map(indices)).collect())
    }

    /// The same with a value for a symbol.
    pub fn with(&self, symbol: &Symbol, value: &Expr) -> Self {
        Self(self.0.iter().map(|(name, domain)| (name.clone(), domain.map(|part| part.with(symbol, value)))).collect())
    }

    fn inside(&self, quantity: &Quantity) -> Expr {
        let own = quantity.apart_from(|name| self.0.values().any(|domain| Expr::from(domain.clone()).uses(name)));
        let (inner, always) = (self.with_points(&own.over), Expr::from(true));
        let body = inner.conditions(&own.body);
        if own.measure == Measure::Iterate {
            // It starts where its function has a value, and stays there.
            let t = &own.over[0].symbol;
            let start = own.initial().map_or(always, |start| body.with(t, &start));
            return start.and(&Expr::for_all(&own.reach()[..1], &body, &body.with(t, &own.body)));
        }
        let given = Expr::for_all(&own.over, &always, &inner.conditions(&own.given));
        given.and(&Expr::all(body.conjuncts().iter().map(|condition| Expr::for_all(&own.over, &own.given, condition))))
    }

    /// That each unknown function and each point is used only where it has a value.
    pub fn conditions(&self, expr: &Expr) -> Expr {
        let all = |parts: Vec<&Expr>| {
            Expr::all(parts.into_iter().flat_map(|part| self.conditions(part).conjuncts()).unique())
        };
        match expr.node() {
            _ if !expr.has(Feature::Unknown) => true.into(),
            Node::Unknown(name, arguments) => {
                let inside = self
                    .0
                    .get(name)
                    .map(|domain| domain.region().at(&domain.variables().into_iter().zip(arguments.clone()).collect()));
                all(arguments.iter().collect()).and(&inside.unwrap_or(true.into()))
            }
            Node::Quantity(quantity) => {
                let ends = quantity.over.iter().flat_map(|binding| binding.region.parts());
                all(ends.filter(|end| !end.uses_any(&quantity.variables())).collect()).and(&self.inside(quantity))
            }
            Node::If(test, then, otherwise) => {
                let branch = |given: &Expr, value: &Expr| Expr::for_all(&[], given, &self.conditions(value));
                Expr::all([self.conditions(test), branch(test, then), branch(&test.opposite(), otherwise)])
            }
            node => all(node.children().into_vec()),
        }
    }
}
