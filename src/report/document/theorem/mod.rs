//! A theorem and its written proof, as the data that templates print.

mod failures;
mod parts;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::kernel::expr::{Binding, Expr, Measure, Quantity, Symbol};
use crate::kernel::proof::{Claim, Law, Rule};
use crate::language::script::Written;
use crate::language::syntax::{self, Line};
use crate::notation::{Binder, Names, Shape, Term};
use crate::report::document::apart::Apart;
use crate::report::document::facts::literal;
use crate::report::document::numbers::Style;
use crate::solver::gaps::{abbreviated, layers};
use crate::solver::strategy::Verdict;
use crate::solver::strategy::draft::{Finding, Gap, Link, Reference, Source, Step};

/// Writes one theorem.
pub struct TheoremWriter<'a> {
    pub style: Style,
    pub written: &'a Written,
    pub names: &'a Names,
    pub apart: &'a Apart,
    /// The label of a lemma that the document shows.
    pub label_of: &'a dyn Fn(&str) -> Option<String>,
    /// Whether assumptions go by their names, as on a problem sheet, and not by numbers.
    pub uses_names: bool,
}

/// The field's name for a law, if a reader would want it beside a link.
fn law_name(rule: &Rule) -> Option<&'static str> {
    let Rule::Law(law) = rule else { return matches!(rule, Rule::Triangle(_)).then_some("triangle") };
    match &**law {
        Law::Linearity(data) if data.measure == Measure::Sum => Some("termwise"),
        Law::Linearity(_) => Some("pointwise"),
        Law::LeastBound(..) => Some("least-bound"),
        Law::Factors(..) | Law::Positive(..) => Some("factors"),
        _ => None,
    }
}

/// A line of prose as Markdown that has only its formulas.
fn prose(text: &str) -> String {
    let parts = text.split('$').collect_vec();
    let is_formula = |position: usize| position % 2 == 1 && parts.len() % 2 == 1;
    parts
        .iter()
        .enumerate()
        .map(|(position, part)| if is_formula(position) { format!("${part}$") } else { literal(part) })
        .collect()
}

/// A function of a counterexample, as its head and its formula.
pub fn function_terms(name: &Symbol, function: &Quantity, names: &Names) -> [Term; 2] {
    let mut names = names.clone();
    function.over.iter().filter(|own| own.is_general()).for_each(|own| names.insert_point(&own.symbol.to_string()));
    let parameters = function.variables().iter().map(|own| Term::name(own.to_string())).collect();
    [Term::call(&name.to_string(), parameters), names.term(&function.body)]
}

impl TheoremWriter<'_> {
    fn term(&self, term: &Term) -> String {
        let whole = |term: Term, line: &Line| match line {
            Line::Function(name, domain, _) if self.style.tex => term.with_whole_lipschitz(name, domain),
            _ => term,
        };
        self.style.term(&self.apart.term(&self.written.theorem.setting.iter().fold(term.clone(), whole)))
    }

    fn binders(&self, binders: &[Binder]) -> String {
        self.style.binders(&binders.iter().map(|binder| self.apart.binder(binder)).collect_vec())
    }

    /// A condition that was not typed, with its regions.
    fn condition(&self, condition: &Expr) -> Data {
        let (layers, body) = layers(condition);
        let over = layers.iter().flat_map(|layer| &layer.over).map(|binding| self.names.binder(binding)).collect_vec();
        let given = Some(Expr::all(layers.iter().map(|layer| layer.given.clone()))).filter(|given| !given.is(1));
        json!({
            "statement": self.term(&self.names.condition(body)),
            "over": self.binders(&over),
            "given": given.map(|given| self.term(&self.names.condition(&given))),
        })
    }

    /// A statement as it was typed, with a region for each symbol that it leaves free.
    fn stated(&self, step: &syntax::Step, claim: Option<&Claim>) -> Data {
        let typed = &step.assertion.over;
        let free = claim.iter().flat_map(|claim| &claim.over[..claim.over.len() - typed.len()]).map(Binding::binder);
        json!({
            "statement": self.term(&step.assertion.statement),
            "over": self.binders(&free.chain(typed.clone()).collect_vec()),
            "given": step.assertion.given.as_ref().map(|given| self.term(given)),
        })
    }

    fn name_of(&self, position: usize) -> Option<String> {
        let typed =
            self.written.assumptions().into_iter().find(|own| own.assertion.span == self.written.spans[position]);
        typed?.name.as_ref().map(|name| name.replace('_', " "))
    }

    /// The mark of an assumption or a step, by which later steps refer to it.
    fn tag(&self, source: &Source) -> Option<String> {
        match source {
            Source::Assumption(position) if self.uses_names => self.name_of(*position).map(|name| format!("({name})")),
            Source::Assumption(position) => {
                let earlier =
                    self.written.draft.assumptions[..*position].iter().filter(|own| abbreviated(own).is_none());
                Some(format!("(A{})", earlier.count() + 1))
            }
            Source::Step(position) => Some(format!("({})", position + 1)),
            Source::Hypothesis | Source::Lemma(_) => None,
        }
    }

    fn source(&self, source: &Source) -> Data {
        let lemma = if let Source::Lemma(lemma) = source { Some(&lemma.name) } else { None };
        json!({ "tag": self.tag(source), "lemma": lemma.map(|name| literal(name)), "label": lemma.and_then(|name| (self.label_of)(name)) })
    }

    fn have(&self, position: usize) -> Data {
        let (typed, step) = (self.written.haves()[position], &self.written.draft.steps[position]);
        let mut data = self.stated(typed, Some(&step.claim));
        let (parts, unknown) = (step.claim.statement.conjuncts(), Link::default());
        let found = |link: &Expr| match self.written.finding(Gap::Step(position)) {
            Some(Finding::Checked(found)) => {
                parts.iter().position(|part| part == link).and_then(|part| found.get(part)).unwrap_or(&unknown)
            }
            _ => &unknown,
        };
        if let Shape::Chain(first, links) = &typed.assertion.statement.shape {
            let link = |((relation, side), link): (&(_, Term), &Expr)| {
                json!({
                    "relation": self.style.relation(*relation),
                    "to": self.term(side),
                    "tags": found(link).sources.iter().filter_map(|source| self.tag(source)).collect_vec(),
                    "law": found(link).rule.as_ref().and_then(law_name),
                })
            };
            data["start"] = self.term(first).into();
            data["chain"] = links.iter().zip(&self.written.links[position]).map(link).collect();
        }
        data["kind"] = "have".into();
        data["number"] = (position + 1).into();
        let by = self.reasons(Gap::Step(position), &step.by, &typed.by);
        let beside = data["chain"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|link| link["tags"].as_array())
            .flatten()
            .cloned()
            .collect_vec();
        let is_unsaid = |own: &&Data| {
            !beside.contains(&own["tag"]) || own["values"].as_array().is_some_and(|values| !values.is_empty())
        };
        data["before_chain"] = by.iter().filter(is_unsaid).cloned().collect();
        data["by"] = by.into();
        data["failure"] = self.failure_at(Gap::Step(position));
        data
    }

    /// What a step was found to rest on, with the values that its writer gives. Of one that failed, what it cites.
    fn reasons(&self, gap: Gap, by: &[Reference], typed: &[syntax::Citation]) -> Vec<Data> {
        let value = |own: &syntax::Definition| self.style.definition(&self.apart.definition(own), "=");
        let is_new = |own: &&syntax::Definition| !matches!(&own.body.shape, Shape::Name(name) if *name == own.name);
        let sources = match self.written.finding(gap) {
            Some(Finding::Checked(links)) => links.iter().flat_map(|link| &link.sources).collect_vec(),
            _ => by.iter().map(|own| &own.source).collect(),
        };
        let reason = |source: &Source| {
            let cited = by.iter().zip(typed).filter(|(own, _)| own.source == *source).exactly_one().ok();
            let mut data = self.source(source);
            data["values"] = cited.iter().flat_map(|(_, typed)| &typed.values).filter(is_new).map(value).collect();
            data
        };
        let can_be_named = |source: &&Source| !matches!(source, Source::Assumption(_)) || self.tag(source).is_some();
        sources.into_iter().filter(can_be_named).map(reason).unique().collect()
    }

    /// Regions as they follow "Let".
    fn introduced(&self, binders: &[Binder]) -> Vec<String> {
        let from_first = |own: &Binder| self.apart.binder(own).tex_from_first().filter(|_| self.style.tex);
        let run = |(position, run): (usize, &[Binder])| {
            let again = if position == 0 { "" } else { r"\text{let } " };
            match run.iter().filter_map(from_first).collect_vec().as_slice() {
                [] => self.binders(run),
                [only] => format!(r"{again}{only} \text{{ be an integer}}"),
                several => format!(r"{again}{} \text{{ be integers}}", several.join(r" \text{ and } ")),
            }
        };
        binders
            .chunk_by(|one, next| from_first(one).is_some() && from_first(next).is_some())
            .enumerate()
            .map(run)
            .collect()
    }

    fn setting(&self) -> Vec<Data> {
        let line = |line: &Line| match line {
            Line::Numbers(binders) => {
                json!({ "kind": "numbers", "each": self.introduced(binders) })
            }
            Line::Function(name, binders, _) => {
                let head = Term::call(name, binders.iter().map(|own| Term::name(&own.name)).collect());
                json!({ "kind": "function", "head": self.term(&head), "over": self.binders(binders), "borel": self.written.is_measured(name) })
            }
            Line::Assume(step) => {
                let mut data = self.stated(step, None);
                let count = self.written.spans.iter().take_while(|span| **span != step.assertion.span).count();
                let is_cited = self.written.judged.findings.iter().any(|(_, finding)| match finding {
                    Finding::Checked(links) => {
                        links.iter().any(|link| link.sources.contains(&Source::Assumption(count)))
                    }
                    _ => true,
                });
                data["name"] = json!(step.name);
                (data["kind"], data["tag"]) =
                    ("assume".into(), json!(self.tag(&Source::Assumption(count)).filter(|_| is_cited)));

                data
            }
            Line::Let(definition) => self.definition(definition),
            _ => Data::Null,
        };
        self.written.theorem.setting.iter().map(line).collect()
    }

    fn definition(&self, definition: &syntax::Definition) -> Data {
        json!({ "kind": "let", "definition": self.style.definition(&self.apart.definition(definition), ":=") })
    }

    /// The hypotheses and the conclusion.
    pub fn statement(&self) -> Data {
        let Written { theorem, draft, judged, .. } = self.written;
        let is_refuted = judged.fact.verdict() == Verdict::Refuted;
        let checked = (0..draft.steps.len())
            .filter(|own| matches!(self.written.finding(Gap::Step(*own)), Some(Finding::Checked(_))))
            .map(|own| own + 1);
        json!({
            "kind": if theorem.is_lemma { "lemma" } else { "theorem" },
            "name": literal(&theorem.name),
            "setting": self.setting(),
            "show": self.stated(&theorem.show, Some(&draft.show.claim)),
            "verdict": judged.fact.verdict().name(),
            "counterexample": is_refuted.then(|| self.counterexample(&judged.functions, &judged.fact)),
            "failures": self.written.failures().map(|(gap, finding)| self.failure(*gap, finding)).collect_vec(),
            "checked": checked.collect_vec(),
            "tex": self.style.tex,
        })
    }

    fn opening(&self) -> Data {
        let Written { theorem, draft, .. } = self.written;
        let fixed = draft.show.claim.over.iter().map(|binding| binding.symbol.clone()).collect_vec();
        let is_fixed =
            draft.steps.iter().map(Step::statement).chain(draft.cases.clone()).any(|own| own.uses_any(&fixed));
        let counter = |(n, first): &(Symbol, Expr)| json!({ "variable": self.style.expr(&n.into()), "first": self.style.expr(first) });
        json!({
            "kind": "opening",
            "induction": draft.induction.as_ref().map(counter),
            "fixed": is_fixed.then(|| self.stated(&theorem.show, Some(&draft.show.claim))),
            "failure": self.failure_at(Gap::Base),
        })
    }

    fn closing(&self, gap: Gap) -> Data {
        let draft = &self.written.draft;
        json!({
            "kind": "closing",
            "gap": gap.name(),
            "in_case": matches!(gap, Gap::End(Some(_))),
            "has_steps": !draft.steps.is_empty(),
            "by": self.reasons(gap, &draft.show.by, &self.written.theorem.show.by),
            "next": draft.induction.as_ref().map(|(n, _)| self.style.expr(&(&Expr::from(n) + &1.into()))),
            "failure": self.failure_at(gap),
        })
    }

    /// The lines of the proof. Each that is prose comes with its line of the source.
    pub fn lines(&self) -> Vec<(Data, Option<&Line>)> {
        let (mut lines, mut haves, mut case) = (vec![(self.opening(), None)], 0.., None::<usize>);
        for line in &self.written.theorem.argument.lines {
            let data = match line {
                Line::Have(_) => self.have(haves.next().unwrap_or_default()),
                Line::Let(definition) => self.definition(definition),
                Line::Prose(text) => json!({ "kind": "prose", "text": prose(&text.text) }),
                Line::Case(condition) => {
                    lines.extend(case.map(|last| (self.closing(Gap::End(Some(last))), None)));
                    case = Some(case.map_or(0, |last| last + 1));
                    json!({ "kind": "case", "number": case.map(|case| case + 1), "condition": self.term(condition) })
                }
                _ => continue,
            };
            lines.push((data, Some(line)));
        }
        lines.push((self.closing(Gap::End(case)), None));
        lines.extend(case.map(|_| (self.closing(Gap::Coverage), None)));
        lines
    }

    pub fn whole(&self) -> Data {
        let mut data = self.statement();
        data["lines"] = self.lines().into_iter().map(|(line, _)| line).collect();
        data
    }
}
