//! The parts of a written theorem, and its steps as whole statements for JSON.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::kernel::expr::{Binding, Expr, Measure, Quantity, Region, Symbol};
use crate::kernel::proof::Claim;
use crate::language::script::Written;
use crate::language::syntax::{self, Line};
use crate::notation::{Names, Term};
use crate::report::document::outline::Statement;
use crate::solver::strategy::Verdict;
use crate::solver::strategy::draft::{Finding, Gap, Source, Step};

impl Written {
    pub fn haves(&self) -> Vec<&syntax::Step> {
        self.theorem
            .argument
            .lines
            .iter()
            .filter_map(|line| if let Line::Have(step) = line { Some(step) } else { None })
            .collect()
    }

    pub(super) fn assumptions(&self) -> Vec<&syntax::Step> {
        self.theorem
            .setting
            .iter()
            .filter_map(|line| if let Line::Assume(step) = line { Some(step) } else { None })
            .collect()
    }

    pub(super) fn cases(&self) -> Vec<&Term> {
        self.theorem
            .argument
            .lines
            .iter()
            .filter_map(|line| if let Line::Case(case) = line { Some(case) } else { None })
            .collect()
    }

    pub(super) fn finding(&self, gap: Gap) -> Option<&Finding> {
        self.judged.findings.iter().find(|(own, _)| *own == gap).map(|(_, finding)| finding)
    }

    /// The gaps that were not closed.
    pub fn failures(&self) -> impl Iterator<Item = &(Gap, Finding)> {
        // The counterexample to a theorem says all that there is to say of its conclusion.
        let is_told =
            |gap: &Gap| self.judged.fact.verdict() == Verdict::Refuted && matches!(gap, Gap::End(_) | Gap::Base);
        self.judged
            .findings
            .iter()
            .filter(move |(gap, finding)| !matches!(finding, Finding::Checked(_)) && !is_told(gap))
    }

    pub fn line_of(&self, gap: Gap) -> usize {
        let (stated, argued) =
            (|span: Span| self.theorem.source.place(span), |span: Span| self.theorem.argument.source.place(span));
        match (gap, &self.theorem.argument.induction) {
            (Gap::Assumption(position), _) => stated(self.spans[position]),
            (Gap::Step(position), _) => argued(self.haves()[position].assertion.span),
            (Gap::End(Some(case)), _) => argued(self.cases()[case].span),
            (Gap::Coverage, _) => argued(self.cases()[0].span),
            (Gap::Base, Some((_, span))) => argued(*span),
            _ => stated(self.theorem.show.assertion.span),
        }
        .line()
    }

    /// Whether a function is integrated anywhere. Only then does it matter that it is a Borel function.
    pub(super) fn is_measured(&self, name: &str) -> bool {
        fn is_in_integral(expr: &Expr, function: &Symbol) -> bool {
            expr.uses(function)
                && (expr.quantity().is_some_and(|own| matches!(own.measure, Measure::Integral | Measure::L1))
                    || expr.node().children().iter().any(|part| is_in_integral(part, function)))
        }
        let (draft, function) = (&self.draft, Symbol::new(name).as_function());
        let mut statements =
            draft.steps.iter().chain([&draft.show]).map(Step::statement).chain(draft.assumptions.clone());
        let is_sequence = draft.domains.0[&function].over.iter().all(|own| own.region.is_discrete());
        !is_sequence && statements.any(|statement| is_in_integral(&statement, &function))
    }

    fn local_names(&self) -> Vec<&str> {
        let lines = self.theorem.setting.iter().chain(&self.theorem.argument.lines);
        lines.filter_map(|line| if let Line::Let(own) = line { Some(own.name.as_str()) } else { None }).collect()
    }

    /// Each step as a whole statement, with all that it stands under, and the earlier steps that it looks at.
    pub fn steps(&self, names: &Names) -> Vec<(Statement, &'static str, Vec<usize>)> {
        let (draft, names) = (&self.draft, names.without(|name| self.local_names().contains(&name)));
        let whole = |outer: &[Binding], conditions: Vec<Expr>, claim: &Claim| {
            let own = Quantity { given: claim.given.clone(), ..Measure::All.of(&claim.statement, &claim.over) };
            let given = Expr::all(conditions.into_iter().flat_map(|condition| condition.conjuncts()));
            let own = own.apart_from(|name| given.uses(name));
            let is_kept = |binding: &&Binding| {
                !matches!(binding.region, Region::Functions(_)) && !own.variables().contains(&binding.symbol)
            };
            let over = outer.iter().filter(is_kept).chain(&own.over).map(|binding| names.binder(binding)).collect();
            let given = Some(given.and(&own.given)).filter(|given| !given.is(1));
            Statement { term: names.condition(&own.body), over, given: given.map(|given| names.condition(&given)) }
        };
        let (fixed, known) = draft.setting_of_steps();
        let from = |gaps: Vec<Gap>| {
            let links = gaps.into_iter().filter_map(|gap| {
                if let Some(Finding::Checked(links)) = self.finding(gap) { Some(links) } else { None }
            });
            let step = |source: &Source| if let Source::Step(position) = source { Some(*position) } else { None };
            links.flatten().flat_map(|link| &link.sources).filter_map(step).sorted().dedup().collect_vec()
        };
        let step = |(position, step): (usize, &Step)| {
            let conditions =
                [known.clone()].into_iter().chain(step.case.map(|case| draft.cases[case].clone())).collect();
            (whole(&fixed, conditions, &step.claim), "written", from(vec![Gap::Step(position)]))
        };
        let ends = self.judged.findings.iter().map(|(gap, _)| *gap).filter(|gap| matches!(gap, Gap::End(_))).collect();
        let rule = if draft.induction.is_some() {
            "induction"
        } else if draft.cases.is_empty() {
            "written"
        } else {
            "cases"
        };
        let last = (whole(&draft.givens, draft.assumptions.clone(), &draft.show.claim), rule, from(ends));
        draft.steps.iter().enumerate().map(step).chain([last]).collect()
    }
}
