//! Judging a theorem with a written proof: each step in its place, and then the whole in the kernel.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{Draft, Finding, Gap, Judged, Link, Reference, Source};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Quantity, Region, Symbol};
use crate::kernel::proof::{Claim, Proof, Rule};
use crate::solver::gaps::{
    Citation, Closer, Counterexample, Domains, Grounds, Strength, Unmet, abbreviated, counterexample, generalized,
    last_rule,
};
use crate::solver::plan::EXPLAINING_STEPS;
use crate::solver::strategy::{Basis, Fact, Ground, Verdict};

/// The parts of a claim's budget that a search for a counterexample, and one for a contradiction, may spend.
const REFUTING_PARTS: u64 = 8;

const CONTRADICTING_PARTS: u64 = 100;

/// Where a step stands: what is fixed and assumed there.
struct Place {
    closer: Closer,
    fixed: Vec<Binding>,
    hypotheses: Expr,
    domains: Domains,
}

impl Place {
    fn inside(&self, over: &[Binding], given: &Expr) -> Self {
        Self {
            closer: self.closer.inside(over, given),
            fixed: [&self.fixed, over].concat(),
            hypotheses: self.hypotheses.and(given),
            domains: self.domains.with_points(over),
        }
    }
}

pub(super) struct Judge<'a> {
    draft: &'a Draft,
    strength: Strength,
    steps: u64,
    /// The assumptions as they stand where the steps do, and the statement for n.
    assumptions: Vec<Expr>,
    hypothesis: Expr,
    pub findings: Vec<(Gap, Finding)>,
}

/// What the formulas of an assumption about all of a region need to have values there. Without that it is just false.
fn guards_of(assumption: &Expr) -> Vec<Expr> {
    let Some(all) = assumption.universal().filter(|_| abbreviated(assumption).is_none()) else { return Vec::new() };
    let is_plain = |guard: &Expr| !guard.has(Feature::Quantity) && !guard.is(1);
    all.body
        .defined()
        .conjuncts()
        .iter()
        .filter(|guard| is_plain(guard))
        .map(|guard| Expr::for_all(&all.over, &all.given, guard))
        .collect()
}

fn aside<T>(steps: u64, work: impl FnOnce() -> Option<T>) -> Option<T> {
    budget::separately(steps, || budget::stoppable(work)).0.ok()?
}

impl Judge<'_> {
    fn fact(&self, source: &Source) -> Expr {
        match source {
            Source::Assumption(position) => self.assumptions[*position].clone(),
            Source::Hypothesis => self.hypothesis.clone(),
            Source::Step(position) => self.draft.steps[*position].statement(),
            Source::Lemma(lemma) => lemma.statement.clone(),
        }
    }

    /// A search that knows the lemmas among some references, and looks at all of them first.
    fn citing(&self, closer: &Closer, by: &[Reference]) -> Closer {
        let citation = |own: &Reference| Citation {
            fact: self.fact(&own.source),
            values: own.values.clone(),
            namesakes: own.namesakes.clone(),
        };
        let mut closer = closer.citing(by.iter().map(citation).collect());
        for reference in by {
            match &reference.source {
                Source::Lemma(lemma) if let Some(theorem) = &lemma.theorem => closer.add(Proof {
                    claim: theorem.claim().clone(),
                    rule: Rule::Lemma(Arc::clone(theorem)),
                    premises: Vec::new(),
                }),
                Source::Lemma(lemma) => closer.assume(&lemma.statement),
                _ => {}
            }
        }
        closer
    }

    fn link(&self, proof: &Proof, closer: &Closer, by: &[Reference], before: usize) -> Link {
        let assumptions = self.assumptions.iter().positions(|own| abbreviated(own).is_none()).map(Source::Assumption);
        let lemmas = by.iter().map(|own| own.source.clone()).filter(|source| matches!(source, Source::Lemma(_)));
        let hypothesis = self.draft.induction.as_ref().map(|_| Source::Hypothesis);
        let sources = assumptions.chain((0..before).map(Source::Step)).chain(hypothesis).chain(lemmas).collect_vec();
        let facts = sources.iter().map(|source| self.fact(source)).collect_vec();
        let grounds = budget::separately(EXPLAINING_STEPS, || Grounds::of(proof, &facts)).0;
        let used = sources.into_iter().zip(&facts).filter(|(_, fact)| grounds.has(fact, &facts, closer));
        Link { sources: used.map(|(source, _)| source).collect(), rule: last_rule(proof) }
    }

    /// Proves a statement link by link. `before` steps are known.
    fn prove(
        &self,
        place: &Place,
        statement: &Expr,
        by: &[Reference],
        before: usize,
    ) -> Result<(Proof, Vec<Link>), Finding> {
        let mut outer = self.citing(&place.closer, by);
        let all = statement.universal().map_or_else(|| Measure::All.of(statement, &[]), |all| outer.apart(all));
        let (mut inside, mut links) = (outer.inside(&all.over, &all.given), Vec::new());
        for link in all.body.conjuncts() {
            inside.unmet();
            let Some(proof) = inside.prove(&link) else {
                let position =
                    |fact: &Expr| by.iter().position(|own| self.fact(&own.source).conjuncts().contains(fact));
                let missing = inside
                    .unmet()
                    .into_iter()
                    .filter(|unmet| unmet.is_telling)
                    .map(|Unmet { fact, condition, .. }| (fact.as_ref().map(position), condition));
                // A condition for a value, or else one of a fact that was cited, tells the most.
                let missing = missing.min_by_key(|(source, _)| source.map(|position| position.is_none()));
                return Err(Finding::Open {
                    link: links.len(),
                    missing: missing.map(|(source, condition)| (source.flatten(), condition)),
                });
            };
            links.push(self.link(&proof, &inside, by, before));
            inside.add(proof);
        }
        outer.add(generalized(statement, &all.over, &all.given, inside.finish(&all.body)));
        Ok((outer.finish(statement), links))
    }

    fn outside(&self, place: &Place, statement: &Expr, by: &[Reference]) -> Option<Finding> {
        let closer = self.citing(&place.closer, by);
        let is_open = |condition: &Expr| aside(self.steps, || closer.prove(condition)).is_none();
        place.domains.conditions(statement).conjuncts().into_iter().unique().find(is_open).map(Finding::Outside)
    }

    /// The first link that has a counterexample, from one on.
    fn false_link(&self, place: &Place, statement: &Expr, first: usize) -> Option<Finding> {
        let all = statement.universal().cloned().unwrap_or_else(|| Measure::All.of(statement, &[]));
        all.body.conjuncts().iter().enumerate().skip(first).find_map(|(position, link)| {
            let link = Expr::for_all(&all.over, &all.given, link);
            let search = || counterexample(&place.fixed, &place.domains, &place.hypotheses, &link);
            Some(Finding::False(position, Box::new(aside(self.steps / REFUTING_PARTS, search)?)))
        })
    }

    /// Closes one gap. Whatever comes of it, later ones may rest on its statement.
    fn close(&mut self, gap: Gap, place: &mut Place, statement: &Expr, by: &[Reference]) {
        let before = if let Gap::Step(position) = gap { position } else { self.draft.steps.len() };
        let attempt = || budget::stoppable(|| self.prove(place, statement, by, before));
        let open = || Finding::Open { link: 0, missing: None };
        let is_admitted = matches!(gap, Gap::End(_)) && self.draft.show.is_admitted;
        let found = match self.outside(place, statement, by) {
            _ if is_admitted => Err(Finding::Admitted),
            Some(outside) => Err(outside),
            None => budget::separately(self.steps, attempt).0.unwrap_or_else(|_| Err(open())),
        };
        let unproved = by.iter().find_map(|own| match &own.source {
            Source::Lemma(lemma) if lemma.theorem.is_none() => Some(Finding::RestsOn(lemma.name.clone())),
            _ => None,
        });
        let finding = match found {
            Ok((proof, links)) => {
                place.closer.add(proof);
                unproved.unwrap_or(Finding::Checked(links))
            }
            Err(finding) => {
                place.closer.assume(statement);
                match finding {
                    Finding::Open { link, .. } if self.strength == Strength::Full => {
                        self.false_link(place, statement, link).unwrap_or(finding)
                    }
                    _ => finding,
                }
            }
        };

        self.findings.push((gap, finding));
    }

    fn steps_of(&mut self, case: Option<usize>, place: &mut Place) {
        for (position, step) in self.draft.steps.iter().enumerate().filter(|(_, step)| step.case == case) {
            let statement = step.statement();
            budget::separately(self.steps, || place.closer.add_values(&statement));
            if step.is_admitted {
                place.closer.assume(&statement);
                self.findings.push((Gap::Step(position), Finding::Admitted));
            } else {
                self.close(Gap::Step(position), place, &statement, &step.by);
            }
        }
    }

    /// The references for the statement itself: its own, and the last step before it.
    fn closing_references(&self, case: Option<usize>) -> Vec<Reference> {
        let last = self.draft.steps.iter().rposition(|step| step.case == case || step.case.is_none());
        let last = last.map(|position| Reference {
            source: Source::Step(position),
            values: BTreeMap::new(),
            namesakes: BTreeMap::new(),
        });
        self.draft.show.by.iter().cloned().chain(last).collect()
    }

    /// The proof of the statement from the written steps, at any one point of its regions.
    fn argument(&mut self, outer: &Place, shown: &Expr) -> Proof {
        let all = shown.universal().cloned().unwrap_or_else(|| Measure::All.of(shown, &[]));
        let (mut place, goal, cases) = (outer.inside(&all.over, &all.given), &all.body, &self.draft.cases);
        self.steps_of(None, &mut place);
        if cases.is_empty() {
            self.close(Gap::End(None), &mut place, goal, &self.closing_references(None));
            return generalized(shown, &all.over, &all.given, place.closer.finish(goal));
        }
        let any = cases.iter().cloned().rev().reduce(|rest, condition| condition.or(&rest)).unwrap_or(false.into());
        cases.iter().for_each(|condition| place.closer.add_values(condition));
        self.close(Gap::Coverage, &mut place, &any, &[]);
        let mut premises = Vec::new();
        for (case, condition) in cases.iter().enumerate() {
            let mut inside = place.inside(&[], condition);
            self.steps_of(Some(case), &mut inside);
            self.close(Gap::End(Some(case)), &mut inside, goal, &self.closing_references(Some(case)));
            let proof = inside.closer.finish(goal);
            premises.push(Proof { claim: Claim { given: condition.clone(), ..proof.claim }, ..proof });
        }
        place.closer.add(Proof { claim: goal.clone().into(), rule: Rule::Cases(cases.clone()), premises });
        generalized(shown, &all.over, &all.given, place.closer.finish(goal))
    }

    /// Fixes the givens of a statement, and proves what it shows.
    fn assuming(&mut self, outer: &Place, all: &Quantity, prove: impl FnOnce(&mut Self, &mut Place)) -> Proof {
        let mut place = outer.inside(&all.over, &all.given);
        budget::separately(self.steps, || place.closer.add_kinds());
        prove(self, &mut place);
        generalized(
            &Expr::for_all(&all.over, &all.given, &all.body),
            &all.over,
            &all.given,
            place.closer.finish(&all.body),
        )
    }

    fn induction(&mut self, start: &Place, n: &Symbol, first: &Expr) -> Proof {
        let (draft, next, all) = (self.draft, &Expr::from(n) + &1.into(), self.draft.instance());
        let statement = Expr::for_all(&all.over, &all.given, &all.body);
        let at = |value: &Expr| all.map(|part| part.with(n, value));
        let lemmas = draft
            .steps
            .iter()
            .chain([&draft.show])
            .flat_map(|step| &step.by)
            .filter(|own| matches!(own.source, Source::Lemma(_)));
        let lemmas = lemmas.map(|own| Reference { values: BTreeMap::new(), ..own.clone() }).collect_vec();
        let mut outer = start.inside(&draft.counter(), &true.into());
        let fixed = vec![Binding { symbol: n.clone(), region: Region::Listed(vec![first.clone()]) }];
        let base = Place {
            closer: outer.closer.branch(),
            fixed,
            hypotheses: true.into(),
            domains: draft.domains.with(n, first),
        };
        let base =
            self.assuming(&base, &at(first), |judge, place| judge.close(Gap::Base, place, &at(first).body, &lemmas));
        outer.closer.add(base);
        let mut step = Place {
            closer: outer.closer.branch(),
            fixed: draft.counter(),
            hypotheses: true.into(),
            domains: draft.domains.with(n, &next),
        };
        step.closer.assume(&statement);
        self.assumptions = draft.assumptions.iter().map(|own| own.with(n, &next)).collect();
        let proof = self.assuming(&step, &at(&next), |judge, place| {
            // The statement for n, about the same numbers and functions.
            let same = budget::separately(judge.steps, || place.closer.add_namesake_instance(&statement)).0;
            judge.hypothesis = same.clone().unwrap_or_else(|| statement.clone());
            place.hypotheses = place.hypotheses.and(&same.unwrap_or_else(|| Expr::for_all(&[], &all.given, &all.body)));
            let proof = judge.argument(place, &at(&next).body);
            place.closer.add(proof);
        });
        let claim = Claim { statement: proof.claim.statement.clone(), over: draft.counter(), given: statement.clone() };
        let rule = Rule::Induction(n.clone(), first.clone());
        outer.closer.add(Proof { claim: statement.clone().into(), rule, premises: vec![Proof { claim, ..proof }] });
        generalized(&draft.statement(), &draft.counter(), &true.into(), outer.closer.finish(&statement))
    }

    fn whole(&mut self) -> Proof {
        let (draft, start) = (self.draft, self.draft.start(self.strength));
        let place = start.inside(&draft.givens, &true.into());
        for (position, assumption) in draft.assumptions.iter().enumerate() {
            // An abbreviation has to have a value, by what stands before it.
            let value = abbreviated(assumption).map(|(_, value)| value);
            let is_other = |own: &&Expr| {
                *own != assumption && (abbreviated(own).is_none() || draft.assumptions[..position].contains(own))
            };
            let is_before = |own: &&Expr| value.is_none() || draft.assumptions[..position].contains(own);
            let mut others =
                place.inside(&[], &Expr::all(draft.assumptions.iter().filter(is_other).filter(is_before).cloned()));
            budget::separately(self.steps, || others.closer.add_kinds());
            let lacking =
                value.and_then(|value| budget::separately(self.steps, || others.closer.lack_of_value(value)).0);
            let lacking = lacking.or_else(|| {
                guards_of(assumption)
                    .into_iter()
                    .find(|guard| aside(self.steps, || others.closer.prove(guard)).is_none())
            });
            let open = lacking.map(|condition| Finding::Open { link: 0, missing: Some((None, condition)) });
            self.findings.extend(
                open.or_else(|| self.outside(&others, assumption, &[]))
                    .map(|finding| (Gap::Assumption(position), finding)),
            );
        }
        match &draft.induction {
            Some((n, first)) => self.induction(&start, n, first),
            None => self.assuming(&start, &draft.instance(), |judge, place| {
                let proof = judge.argument(place, &draft.show.statement());
                place.closer.add(proof);
            }),
        }
    }
}

impl Draft {
    pub(super) fn judge_with(&self, strength: Strength, steps: u64) -> (Judge<'_>, Proof) {
        let mut judge = Judge {
            draft: self,
            strength,
            steps,
            assumptions: self.assumptions.clone(),
            hypothesis: true.into(),
            findings: Vec::new(),
        };
        let proof = judge.whole();
        (judge, proof)
    }

    fn start(&self, strength: Strength) -> Place {
        Place {
            closer: Closer::new(strength),
            fixed: Vec::new(),
            hypotheses: true.into(),
            domains: self.domains.clone(),
        }
    }

    /// Whether nothing is found to meet the assumptions, or the regions of the statement.
    pub fn is_vacuous(&self, steps: u64) -> bool {
        let Claim { statement, over, given } = &self.show.claim;
        let search = || {
            let place = self
                .start(Strength::Direct)
                .inside(&self.givens, &Expr::all(self.assumptions.clone()))
                .inside(over, given);
            place.closer.is_contradictory(statement)
        };
        let has_general = |others: &Expr| {
            others.conjuncts().iter().any(|own| own.has(Feature::Unknown) && abbreviated(own).is_none())
        };
        // The others may also disprove an assumption, by the laws of sums and integrals.
        let is_disproved = |(position, assumption): (usize, &Expr)| {
            let others = Expr::all(
                self.assumptions.iter().enumerate().filter(|(own, _)| *own != position).map(|(_, own)| own.clone()),
            );
            let disproof =
                || self.start(Strength::Full).inside(&self.givens, &others).closer.prove(&assumption.opposite());
            let is_apt = assumption.universal().is_none() && assumption.has(Feature::Quantity);
            is_apt && has_general(&others) && aside(steps / CONTRADICTING_PARTS, disproof).is_some()
        };
        aside(steps / CONTRADICTING_PARTS, || search().then_some(())).is_some()
            || self.assumptions.iter().enumerate().any(is_disproved)
    }

    /// Each gap may cost so many steps.
    pub fn judge(&self, steps: u64) -> Judged {
        let (Judge { findings, .. }, proof) = budget::separately(steps, || self.judge_with(Strength::Full, steps)).0;
        let reason = |(_, finding): &(Gap, Finding)| match finding {
            Finding::Checked(_) => None,
            Finding::False(..) => Some((0, "a step of its proof is false")),
            Finding::Open { .. } | Finding::Outside(_) => Some((1, "a step of its proof is open")),
            Finding::Admitted => Some((2, "a step of its proof is admitted")),
            Finding::RestsOn(_) => Some((3, "it rests on a statement that is not proved")),
        };
        let Some((_, reason)) = findings.iter().filter_map(reason).min() else {
            let basis = Basis::checked(&self.statement().into(), proof, steps.saturating_mul(findings.len() as u64));
            let fact = basis.map_or_else(Fact::open, |basis| Fact::new(Verdict::Proved, basis, Ground::Proof));
            return Judged { findings, fact, functions: Vec::new() };
        };
        let is_meant =
            !findings.iter().any(|(gap, own)| matches!((gap, own), (Gap::Assumption(_), _) | (_, Finding::Outside(_))));
        let search = || {
            counterexample(&self.givens, &self.domains, &Expr::all(self.assumptions.clone()), &self.show.statement())
        };
        match is_meant.then(|| aside(steps / REFUTING_PARTS, search)).flatten() {
            Some(Counterexample { functions, fact }) => Judged { findings, fact, functions },
            None => Judged { findings, fact: Fact::open(Stop::Unsupported(reason)), functions: Vec::new() },
        }
    }
}
