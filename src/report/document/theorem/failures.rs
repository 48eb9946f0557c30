//! What keeps a written proof from being checked, as the data that templates print.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::{TheoremWriter, function_terms};
use crate::kernel::expr::{Expr, Quantity, Symbol};
use crate::notation::Shape;
use crate::report::document::facts::literal;
use crate::solver::strategy::Fact;
use crate::solver::strategy::draft::{Finding, Gap};

impl TheoremWriter<'_> {
    pub(super) fn counterexample(&self, functions: &[(Symbol, Quantity)], fact: &Fact) -> Data {
        let function = |(name, function): &(Symbol, Quantity)| {
            function_terms(name, function, self.names).map(|term| self.term(&term)).join(" = ")
        };
        let mut data = self.style.fact(fact);
        let point = fact
            .witness
            .iter()
            .exactly_one()
            .ok()
            .filter(|point| !point.is_empty())
            .map(|point| self.style.point(point));
        data["values"] = functions.iter().map(function).chain(point).collect();
        data
    }

    /// What a step could have used.
    fn known(&self, gap: Gap) -> Vec<Data> {
        let (written, draft) = (self.written, &self.written.draft);
        let (before, case) = match gap {
            Gap::Step(position) => (position, draft.steps[position].case),
            Gap::End(case) => (draft.steps.len(), case),
            Gap::Coverage => (draft.steps.len(), None),
            Gap::Assumption(_) | Gap::Base => return Vec::new(),
        };
        let assumptions = match &draft.induction {
            Some((n, _)) => {
                let next =
                    draft.assumptions.iter().map(|own| self.condition(&own.with(n, &(&Expr::from(n) + &1.into()))));
                next.chain([self.stated(&written.theorem.show, Some(&draft.show.claim))]).collect_vec()
            }
            None => written.assumptions().into_iter().map(|own| self.stated(own, None)).collect(),
        };
        let case_known =
            case.map(|case| json!({ "statement": self.term(written.cases()[case]), "over": "", "given": null }));
        let steps = draft.steps[..before]
            .iter()
            .zip(written.haves())
            .filter(|(step, _)| step.case.is_none() || step.case == case);
        assumptions
            .into_iter()
            .chain(case_known)
            .chain(steps.map(|(step, typed)| self.stated(typed, Some(&step.claim))))
            .collect()
    }

    /// The link at a position among the parts of a step, as it was typed, if the step has several.
    fn typed_link(&self, position: usize, part: usize) -> Option<String> {
        let Shape::Chain(_, links) = &self.written.haves()[position].assertion.statement.shape else { return None };
        let part = self.written.draft.steps[position].claim.statement.conjuncts().into_iter().nth(part)?;
        let index = self.written.links[position].iter().position(|link| *link == part).filter(|_| links.len() > 1)?;
        let from = self.written.haves()[position].assertion.statement.parts()[index].clone();
        Some(self.term(&Shape::Chain(from.into(), vec![links[index].clone()]).into()))
    }

    pub(super) fn failure(&self, gap: Gap, finding: &Finding) -> Data {
        let (draft, position) =
            (&self.written.draft, if let Gap::Step(position) = gap { Some(position) } else { None });
        let mut data = json!({
            "line": self.written.line_of(gap),
            "gap": gap.name(),
            "result": finding.name(),
            "number": position.map(|position| position + 1),
            "step": position.map(|position| self.stated(self.written.haves()[position], Some(&draft.steps[position].claim))),
            "first": draft.induction.as_ref().map(|(n, first)| format!("{} = {}", self.style.expr(&n.into()), self.style.expr(first))),
        });
        match finding {
            Finding::False(link, found) => {
                data["link"] = json!(position.and_then(|position| self.typed_link(position, *link)));
                data["counterexample"] = self.counterexample(&found.functions, &found.fact);
                let free = position.iter().flat_map(|position| {
                    let (over, typed) =
                        (&draft.steps[*position].claim.over, &self.written.haves()[*position].assertion.over);
                    &over[..over.len() - typed.len()]
                });
                data["free"] = free.map(|binding| self.style.expr(&(&binding.symbol).into())).collect();
            }
            Finding::RestsOn(name) => data["lemma"] = literal(name).into(),
            Finding::Outside(condition) => {
                data["missing"] = json!((!condition.is(0)).then(|| self.condition(condition)))
            }
            Finding::Open { link, missing } => {
                let by = position.map_or(&draft.show.by, |position| &draft.steps[position].by);
                data["link"] = json!(position.and_then(|position| self.typed_link(position, *link)));
                data["missing"] = json!(missing.as_ref().map(|(_, condition)| self.condition(condition)));
                let cited =
                    missing.as_ref().and_then(|(reference, _)| by.get((*reference)?)).filter(|_| gap != Gap::Base);
                data["needed_by"] = json!(cited.map(|own| Self { uses_names: true, ..*self }.source(&own.source)));
                data["known"] = self.known(gap).into();
            }
            Finding::Checked(_) | Finding::Admitted => {}
        }
        data
    }

    pub fn failure_at(&self, gap: Gap) -> Data {
        let failure = self.written.failures().find(|(own, _)| *own == gap);
        failure.map_or(Data::Null, |(gap, finding)| self.failure(*gap, finding))
    }
}
