//! Whether a checked proof is its writer's work, or leaves everything to the checker.

use itertools::Itertools;

use super::{Draft, Finding, Gap, Source, Step};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature};
use crate::kernel::proof::Claim;
use crate::solver::gaps::{Domains, Strength, abbreviated};

impl Draft {
    /// Whether the statement follows from some of the steps, which are taken as they are.
    fn follows_from(&self, kept: Vec<Step>, strength: Strength, steps: u64) -> bool {
        let lemmas = self
            .steps
            .iter()
            .chain([&self.show])
            .flat_map(|step| &step.by)
            .filter(|own| matches!(own.source, Source::Lemma(_)));
        let show = Step { by: lemmas.cloned().collect(), ..self.show.clone() };
        let kept = kept.into_iter().map(|step| Step { is_admitted: true, by: Vec::new(), ..step }).collect();
        // That the functions are used inside their regions has been shown already.
        let draft = Self { steps: kept, show, domains: Domains::default(), ..self.clone() };
        let (judge, _) = budget::separately(steps, || draft.judge_with(strength, steps)).0;
        judge
            .findings
            .iter()
            .all(|(gap, finding)| !matches!(gap, Gap::End(_)) || matches!(finding, Finding::Checked(_)))
    }

    /// The same statement where its steps stand, with only those assumptions that are about numbers.
    fn bare(&self) -> Self {
        let next = |own: &Expr| {
            self.induction.iter().fold(own.clone(), |own, (n, _)| own.with(n, &(&Expr::from(n) + &1.into())))
        };
        let is_plain = |own: &&Expr| !own.has(Feature::Quantity) || abbreviated(own).is_some();
        let Claim { statement, over, given } = &self.show.claim;
        let over = over.iter().map(|own| Binding { region: own.region.map(next), ..own.clone() }).collect();

        let show = Step {
            claim: Claim { statement: next(statement), over, given: next(given) },
            by: Vec::new(),
            ..self.show.clone()
        };
        let steps = self.steps.iter().map(|step| Step { by: Vec::new(), ..step.clone() }).collect();
        let assumptions = self.assumptions.iter().filter(is_plain).map(next).collect();
        Self { assumptions, show, steps, induction: None, ..self.clone() }
    }

    /// Whether the statement follows from the links by adding up, leaving out each that says as much by itself.
    fn is_sum_of_links(&self, steps: u64) -> bool {
        let links = self.steps.iter().flat_map(|step| {
            let link = |statement| Step { claim: Claim { statement, ..step.claim.clone() }, ..step.clone() };
            step.claim.statement.conjuncts().into_iter().map(link)
        });
        let is_whole = |link: &Step| self.follows_from(vec![link.clone()], Strength::Linear, steps);
        let smaller = links.filter(|link| !is_whole(link)).collect_vec();
        !smaller.is_empty() && self.follows_from(smaller, Strength::Linear, steps)
    }

    /// Whether the steps of a checked proof carry it: the checker cannot do without them, or they add up to the statement.
    pub fn shows_work(&self, steps: u64) -> bool {
        !self.follows_from(Vec::new(), Strength::Full, steps)
            || self.bare().is_sum_of_links(steps)
            || self.is_sum_of_links(steps)
    }
}
