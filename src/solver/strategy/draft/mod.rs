//! A theorem with a written proof, and what is found of each of its steps.

mod judge;
mod work;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::kernel::expr::{Binding, Expr, Measure, Quantity, Range, Symbol};
use crate::kernel::proof::{Claim, Rule, Theorem};
use crate::solver::gaps::{Counterexample, Domains};
use crate::solver::strategy::Fact;

/// A theorem that later ones may cite. It has no proof if it was left undecided or refuted.
#[derive(Debug)]
pub struct Lemma {
    pub name: String,
    pub statement: Expr,
    pub theorem: Option<Arc<Theorem>>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Assumption(usize),
    /// The statement for n, in an induction.
    Hypothesis,
    Step(usize),
    Lemma(Arc<Lemma>),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Assumption(a), Self::Assumption(b)) | (Self::Step(a), Self::Step(b)) => a == b,
            (Self::Lemma(a), Self::Lemma(b)) => a.name == b.name,
            _ => matches!((self, other), (Self::Hypothesis, Self::Hypothesis)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub source: Source,
    pub values: BTreeMap<String, Expr>,
    pub namesakes: BTreeMap<String, Expr>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub claim: Claim,
    pub by: Vec<Reference>,
    pub is_admitted: bool,
    /// The case that it stands in.
    pub case: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub givens: Vec<Binding>,
    pub domains: Domains,
    pub assumptions: Vec<Expr>,
    pub show: Step,
    /// The variable, which is one of the givens, and its first value.
    pub induction: Option<(Symbol, Expr)>,
    pub steps: Vec<Step>,
    pub cases: Vec<Expr>,
}

/// Something that has to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// That an assumption uses its functions inside their regions.
    Assumption(usize),
    Base,
    Step(usize),
    /// The statement, from the steps, in one of the cases if there are any.
    End(Option<usize>),
    /// That one of the cases occurs.
    Coverage,
}

/// What one link of a step was found to rest on.
#[derive(Clone, Debug, Default)]
pub struct Link {
    pub sources: Vec<Source>,
    pub rule: Option<Rule>,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Checked(Vec<Link>),
    Admitted,
    /// It follows from this lemma, which is not proved.
    RestsOn(String),
    /// The position of a link that is false, and where.
    False(usize, Box<Counterexample>),
    /// The position of the link that was not shown, and a condition that was missed, with the reference whose condition it is.
    Open {
        link: usize,
        missing: Option<(Option<usize>, Expr)>,
    },
    /// A function may be used outside its region, or a point beyond its dimension.
    Outside(Expr),
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub findings: Vec<(Gap, Finding)>,
    pub fact: Fact,
    /// The functions at which the theorem itself fails.
    pub functions: Vec<(Symbol, Quantity)>,
}

impl Gap {
    pub fn name(self) -> &'static str {
        match self {
            Self::Assumption(_) => "assumption",
            Self::Base => "base",
            Self::Step(_) => "step",
            Self::End(_) => "end",
            Self::Coverage => "cases",
        }
    }
}

impl Finding {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Checked(_) => "checked",
            Self::Admitted => "admitted",
            Self::RestsOn(_) => "conditional",
            Self::False(..) => "false",
            Self::Open { .. } => "open",
            Self::Outside(_) => "outside",
        }
    }
}

impl Step {
    pub fn statement(&self) -> Expr {
        Expr::for_all(&self.claim.over, &self.claim.given, &self.claim.statement)
    }
}

impl Draft {
    /// The theorem for one value of the variable of its induction, or else the whole.
    fn instance(&self) -> Quantity {
        let is_counter = |binding: &Binding| self.induction.as_ref().is_some_and(|(n, _)| *n == binding.symbol);
        let (counter, over): (Vec<Binding>, Vec<Binding>) = self.givens.iter().cloned().partition(is_counter);
        let last =
            counter.iter().filter_map(|n| Some(Expr::from(&n.symbol).at_most(&n.region.side()?.upper.as_ref()?.value)));
        Quantity {
            given: Expr::all(last.chain(self.assumptions.clone())),
            ..Measure::All.of(&self.show.statement(), &over)
        }
    }

    fn counter(&self) -> Vec<Binding> {
        let from = |(n, first): &(Symbol, Expr)| {
            Binding::new(n, Range { integers: true, ..Range::starting_at(first.clone()) })
        };
        self.induction.iter().map(from).collect()
    }

    pub fn statement(&self) -> Expr {
        let Quantity { over, given, body, .. } = self.instance();
        Expr::for_all(&self.counter(), &true.into(), &Expr::for_all(&over, &given, &body))
    }

    /// What is fixed where the steps stand, and what is assumed of it.
    pub fn setting_of_steps(&self) -> (Vec<Binding>, Expr) {
        let (own, show) = (self.instance(), &self.show.claim);
        let whole =
            Quantity { over: [&own.over[..], &show.over].concat(), given: own.given.and(&show.given), ..own.clone() };
        let Some((n, _)) = &self.induction else { return (whole.over, whole.given) };
        let next = whole.map(|part| part.with(n, &(&Expr::from(n) + &1.into())));
        ([self.counter(), next.over].concat(), next.given.and(&Expr::for_all(&[], &own.given, &own.body)))
    }
}
