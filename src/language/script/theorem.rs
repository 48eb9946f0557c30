//! From a written theorem to the draft that the solver judges.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::assert::Checked;
use super::define::defined_late;
use super::oriented;
use super::points::point;
use super::resolve::Resolved;
use super::state::{Scope, Script};
use crate::budget;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Range, Region, Symbol};
use crate::kernel::proof::Claim;
use crate::language::syntax::{self, Assertion, Definition, Line, Theorem};
use crate::networks::construction::Failure;
use crate::notation::{Binder, Names, Shape, Term};
use crate::solver::gaps::{Domains, abbreviation};
use crate::solver::strategy::Verdict;
use crate::solver::strategy::draft::{Draft, Finding, Judged, Lemma, Source, Step};

/// A theorem as it was written, what that means, and what was found.
#[derive(Debug)]
pub struct Written {
    pub theorem: Theorem,
    pub draft: Draft,
    pub judged: Judged,
    /// For each step that is a chain, its links.
    pub links: Vec<Vec<Expr>>,
    /// Where each of the draft's assumptions stands.
    pub spans: Vec<Span>,
    pub lemma: Arc<Lemma>,
}

impl Written {
    pub fn has_false_step(&self) -> bool {
        self.judged.findings.iter().any(|(_, finding)| matches!(finding, Finding::False(..)))
    }
}

/// What a theorem's lines have come to so far.
#[derive(Default)]
pub(super) struct Progress {
    givens: Vec<Binding>,
    domains: Domains,
    /// The variables of the statement, which its steps may speak of.
    fixed: Vec<Binder>,
    free: Vec<Symbol>,
    hidden: Vec<usize>,
    /// What `by` may name, with its statement.
    pub named: BTreeMap<String, (Source, Expr)>,
    links: Vec<Vec<Expr>>,
    spans: Vec<Span>,
}

/// The regions that a term binds, at any depth.
fn binders_in(term: &Term) -> Vec<&Binder> {
    let own = if let Shape::Call(_, _, binders) = &term.shape { binders.as_slice() } else { &[] };
    own.iter().chain(term.parts().into_iter().flat_map(binders_in)).collect()
}

impl Progress {
    fn is_fixed(&self, symbol: &Symbol) -> bool {
        self.givens.iter().any(|own| own.symbol == *symbol)
            || self.fixed.iter().any(|own| own.symbol() == *symbol)
            || self.free.contains(symbol)
    }
}

impl Script<'_> {
    fn scope_of(&mut self, progress: &Progress) -> Resolved<Scope> {
        self.with_binders(&progress.fixed, &Scope { hidden: progress.hidden.clone(), ..self.top() })
    }

    /// Gives a name its meaning from here on. Earlier definitions keep what they meant by it.
    fn declare(&mut self, name: &str, parameters: Vec<String>, meaning: Expr, span: Span) {
        let (body, source) = (Shape::Number("0".into()).into(), Arc::clone(&self.source));
        self.definitions.push(Arc::new(Definition { name: name.into(), parameters, body, source, span }));
        self.bind(name, Some((Vec::new(), meaning)));
    }

    /// Inside a sum over `k`, a definition that speaks of a given `k` would change its meaning.
    fn refuse_rebinding<'b>(&self, binders: impl IntoIterator<Item = &'b Binder>, progress: &Progress) -> Resolved<()> {
        let is_given = |binder: &&Binder| progress.givens.iter().any(|own| own.symbol.to_string() == binder.name);
        let Some(binder) = binders.into_iter().find(is_given) else { return Ok(()) };
        let message = format!("`{}` is given, and cannot have a region here", binder.name);
        Err(self.fault(Code::Definition, binder.span, &self.top(), message, "give this variable another name"))
    }

    fn give_function(&mut self, name: &str, binders: &[Binder], span: Span, progress: &mut Progress) -> Resolved<()> {
        self.refuse_rebinding(binders, progress)?;
        let scope = self.scope_of(progress).and_then(|scope| self.with_binders(binders, &scope))?;
        let over: Vec<Binding> = binders.iter().map(|binder| self.region(binder, &scope)).try_collect()?;
        let (symbol, domain) = (Symbol::new(name).as_function(), Measure::Function.of(&0.into(), &over));
        let region = Region::Functions(over.iter().map(super::points::dimension_of).collect());
        self.declare(name, binders.iter().map(|binder| binder.name.clone()).collect(), (&symbol).into(), span);
        self.unknowns.get_or_insert_default().insert(name.into(), domain.clone());
        progress.domains.0.insert(symbol.clone(), domain);
        progress.givens.push(Binding { symbol, region });
        Ok(())
    }

    fn give_number(&mut self, binder: &Binder, progress: &mut Progress) -> Resolved<()> {
        let scope = self.scope_of(progress)?.with_variable(&binder.name);
        let binding = self.region(binder, &scope)?;
        let meaning = match &binding.region {
            Region::Power(_, dimension) => {
                self.names.insert_point(&binder.name);
                point(&binding.symbol, dimension)
            }
            _ => (&binding.symbol).into(),
        };
        self.declare(&binder.name, Vec::new(), meaning, binder.span);
        progress.givens.push(binding);
        Ok(())
    }

    /// A step as a claim, and its links if it is a chain.
    fn step_claim(&mut self, assertion: &Assertion, progress: &Progress) -> Resolved<(Claim, Vec<Expr>)> {
        let terms = assertion.given.iter().chain([&assertion.statement]);
        self.refuse_rebinding(terms.flat_map(binders_in).chain(&assertion.over), progress)?;
        let scope = self.scope_of(progress).and_then(|scope| self.with_binders(&assertion.over, &scope))?;
        self.distinct(&assertion.over, &scope)?;
        let over: Vec<Binding> = assertion.over.iter().map(|binder| self.region(binder, &scope)).try_collect()?;
        let given = assertion.given.as_ref().map_or(Ok(true.into()), |given| self.condition(given, &scope))?;
        let links = match &assertion.statement.shape {
            Shape::Chain(_, links) => {
                let sides: Vec<Expr> =
                    assertion.statement.parts().into_iter().map(|side| self.scalar(side, &scope)).try_collect()?;
                sides.iter().tuple_windows().zip(links).map(|((a, b), (relation, _))| a.claimed(*relation, b)).collect()
            }
            _ => vec![self.condition(&assertion.statement, &scope)?],
        };
        let links = links.iter().map(|link| oriented::directed(link, &over, &given)).collect_vec();
        Ok((Claim { statement: Expr::all(links.clone()), over, given }, links))
    }

    /// A symbol that nothing has fixed ranges over the reals.
    fn resolved_step(&mut self, step: &syntax::Step, case: Option<usize>, progress: &mut Progress) -> Resolved<Step> {
        let (mut claim, links) = self.step_claim(&step.assertion, progress)?;
        for symbol in claim.free_symbols().iter().filter(|symbol| !progress.is_fixed(symbol)).rev() {
            if *symbol == Symbol::new("i") {
                self.refuse_imaginary(&claim.statement, &[])?;
            }
            claim.over.insert(0, Binding::new(symbol, Range::default()));
        }
        progress.links.push(links);
        let scope = self.scope_of(progress).and_then(|scope| self.with_binders(&step.assertion.over, &scope))?;
        let by = step.by.iter().map(|citation| self.reference(citation, progress, &scope)).try_collect()?;
        Ok(Step { claim, by, is_admitted: step.is_admitted, case })
    }

    /// In a hypothesis, such a symbol may be meant as one number, or as all.
    fn refuse_free(&self, hypothesis: &Expr, span: Span, progress: &Progress) -> Resolved<()> {
        let Some(symbol) = hypothesis.symbols().iter().find(|symbol| !progress.is_fixed(symbol)) else { return Ok(()) };
        let hint = format!("for one number, write `given {symbol} in R`; for all of them, add `for {symbol} in …`");
        Err(self.fault(Code::UnknownName, span, &self.top(), format!("`{symbol}` is not given"), hint))
    }

    fn name_step(&self, step: &syntax::Step, source: Source, statement: Expr, progress: &mut Progress) -> Resolved<()> {
        match &step.name {
            Some(name)
                if name == "hypothesis" || progress.named.insert(name.clone(), (source, statement)).is_some() =>
            {
                let message = format!("the name `{name}` is taken");
                Err(self.fault(Code::Definition, step.assertion.span, &self.top(), message, "choose another"))
            }
            _ => Ok(()),
        }
    }

    fn define_locally(&mut self, definition: &Definition, progress: &Progress) -> Resolved<()> {
        self.refuse_rebinding(binders_in(&definition.body), progress)?;
        // What an earlier definition meant by a name that it hides stays as it was.
        if self.lookup(&definition.name, &self.top()).is_some() {
            self.first_users.remove(&definition.name);
        }
        Ok(self.define(definition.clone())?)
    }

    /// A number that has a kink or a sum in it becomes one more given, with the hypothesis that says what it is.
    fn abbreviate(&mut self, definition: &Definition, is_awaited: bool, progress: &mut Progress) -> Option<Expr> {
        let (name, scope) = (Symbol::new(&definition.name), self.scope_of(progress).ok()?);
        let value = self.scalar(&definition.body, &scope).ok().filter(|_| definition.parameters.is_empty())?;
        let is_real = value
            .parts()
            .iter()
            .filter_map(Expr::quantity)
            .all(|own| own.measure.is_counted() && own.region_conditions().is_some());
        let is_involved = value.has(Feature::Switch) || value.parts().iter().any(|part| part.quantity().is_some());
        if !(is_awaited || is_involved && !value.is_constant())
            || !is_real
            || !value.symbols().iter().all(|own| progress.is_fixed(own))
        {
            return None;
        }
        self.bind(&definition.name, Some((Vec::new(), (&name).into())));
        progress.givens.push(Binding::new(&name, Range::default()));
        Some(abbreviation(&name, &value))
    }

    /// A number that an earlier definition has left as a symbol is always abbreviated, so that both mean the same by it.
    fn define_in_setting(
        &mut self,
        definition: &Definition,
        theorem: &Theorem,
        progress: &mut Progress,
    ) -> Resolved<Option<Expr>> {
        let is_new = self.lookup(&definition.name, &self.top()).is_none();
        let user = self.first_users.remove(&definition.name).filter(|_| is_new);
        self.define_locally(definition, progress)?;
        let abbreviation =
            theorem.argument.induction.is_none().then(|| self.abbreviate(definition, user.is_some(), progress));
        match (abbreviation.flatten(), user) {
            (None, Some(user)) => Err(defined_late(definition, &user).into()),
            (abbreviation, _) => Ok(abbreviation),
        }
    }

    fn assumptions(&mut self, theorem: &Theorem, progress: &mut Progress) -> Resolved<Vec<Expr>> {
        let (mut assumptions, mut places) = (Vec::new(), Vec::new());
        for line in &theorem.setting {
            match line {
                Line::Numbers(binders) => {
                    for binder in binders {
                        self.give_number(binder, progress)?;
                        places.extend(progress.givens.last().map(|own| (own.membership(), binder.span)));
                    }
                }
                Line::Function(name, binders, span) => {
                    self.give_function(name, binders, *span, progress)?;
                    places.push((progress.domains.0[&Symbol::new(name).as_function()].clone().into(), *span));
                }
                Line::Assume(step) => {
                    let (Claim { statement, over, given }, _) = self.step_claim(&step.assertion, progress)?;
                    let assumption = Expr::for_all(&over, &given, &statement);
                    self.name_step(step, Source::Assumption(assumptions.len()), assumption.clone(), progress)?;
                    places.push((assumption.clone(), step.assertion.span));
                    assumptions.push(assumption);
                    progress.spans.push(step.assertion.span);
                }
                Line::Let(definition) => {
                    let abbreviation = self.define_in_setting(definition, theorem, progress)?;
                    progress.spans.extend(abbreviation.as_ref().map(|_| definition.span));
                    assumptions.extend(abbreviation);
                }
                Line::Have(_) | Line::Case(_) | Line::Prose(_) => unreachable!("these are read only in a proof"),
            }
        }
        places.iter().try_for_each(|(hypothesis, span)| self.refuse_free(hypothesis, *span, progress))?;
        Ok(assumptions)
    }

    fn induction(&self, name: &str, span: Span, givens: &[Binding]) -> Resolved<(Symbol, Expr)> {
        let range = givens.iter().find(|own| own.symbol == Symbol::new(name)).and_then(|own| own.region.side());
        let first = range.filter(|range| range.integers).and_then(|range| range.limits()[0].clone());
        first.filter(|first| first.number().is_some()).map(|first| (Symbol::new(name), first)).ok_or_else(|| {
            let message = format!("`{name}` is no given integer that starts at a number");
            self.fault(Code::Arguments, span, &self.top(), message, format!("write `given {name} in 0..oo`"))
        })
    }

    fn draft(&mut self, theorem: &Theorem, progress: &mut Progress) -> Resolved<Draft> {
        let assumptions = self.assumptions(theorem, progress)?;
        let show = self.resolved_step(&theorem.show, None, progress)?;
        progress.links.clear();
        progress.fixed.clone_from(&theorem.show.assertion.over);
        progress.free = show.claim.over.iter().map(|binding| binding.symbol.clone()).collect();
        self.source = Arc::clone(&theorem.argument.source);
        let induction = theorem
            .argument
            .induction
            .as_ref()
            .map(|(name, span)| self.induction(name, *span, &progress.givens))
            .transpose()?;
        if induction.is_some() {
            progress.named.insert("hypothesis".into(), (Source::Hypothesis, show.statement()));
        }
        let (mut steps, mut cases) = (Vec::<Step>::new(), Vec::new());
        for line in &theorem.argument.lines {
            match line {
                Line::Have(written) => {
                    let step = self.resolved_step(written, cases.len().checked_sub(1), progress)?;
                    self.name_step(written, Source::Step(steps.len()), step.statement(), progress)?;
                    steps.push(step);
                }
                Line::Case(condition) => {
                    // What was shown in one case is not known in the next.
                    progress.named.retain(
                        |_, (source, _)| !matches!(source, Source::Step(position) if steps[*position].case.is_some()),
                    );
                    let case = self.scope_of(progress).and_then(|scope| self.condition(condition, &scope))?;
                    self.refuse_free(&case, condition.span, progress)?;
                    cases.push(case);
                }
                Line::Let(definition) => self.define_locally(definition, progress)?,
                _ => {}
            }
        }
        Ok(Draft {
            givens: progress.givens.clone(),
            domains: progress.domains.clone(),
            assumptions,
            show,
            induction,
            steps,
            cases,
        })
    }

    /// What a theorem and its proof mean. The proof may not use the definitions at some positions.
    fn resolved_theorem(&self, theorem: &Theorem, hidden: &[usize]) -> Result<(Draft, Progress, Names), Diagnostic> {
        let (mut inside, place) = (self.clone(), theorem.source.place(theorem.span));
        inside.restart();
        (inside.source, inside.closes_sums, inside.unknowns) =
            (Arc::clone(&theorem.source), true, Some(BTreeMap::new()));
        let mut progress = Progress { hidden: hidden.to_vec(), ..Progress::default() };
        match budget::separately(self.effort.steps, || inside.draft(theorem, &mut progress)).0.map_err(Failure::from) {
            Ok(draft) if inside.objects.trusted.is_empty() => Ok((draft, progress, inside.names)),
            Ok(_) => Err(Diagnostic::new(Code::Arguments, "a theorem cannot rest on a value that is taken on trust")
                .hint("state it as a claim")
                .at(place)),
            Err(Failure::Input(fault)) => Err(fault.at(place)),
            Err(Failure::Open(_)) => {
                let hint = "it may be too large, take a derivative of an unknown function, or use a symbol as an index";
                Err(Diagnostic::new(Code::Limit, "this theorem cannot be written out").hint(hint).at(place))
            }
        }
    }

    #[cfg(test)]
    pub fn draft_of(&self, theorem: &Theorem) -> Result<Draft, Diagnostic> {
        Ok(self.resolved_theorem(theorem, &[])?.0)
    }

    /// Judges a theorem, which later ones may then cite.
    pub fn theorem(&mut self, theorem: &Theorem, hidden: &[usize]) -> Result<Checked, Diagnostic> {
        let (place, (draft, Progress { links, spans, .. }, names)) =
            (theorem.source.place(theorem.span), self.resolved_theorem(theorem, hidden)?);
        if draft.is_vacuous(self.effort.steps) {
            let fault = Diagnostic::new(
                Code::Empty,
                "this speaks of nothing: its assumptions and regions contradict each other",
            );
            return Err(fault.hint("anything follows from those; one of them may have a wrong sign").at(place));
        }
        let judged = draft.judge(self.effort.steps);
        let proved = judged.fact.basis().theorems().first().filter(|_| judged.fact.verdict() == Verdict::Proved);
        let lemma = Lemma {
            name: theorem.name.clone(),
            statement: draft.statement(),
            theorem: proved.map(|(_, own)| Arc::clone(own)),
        };
        let (lemma, fact) = (Arc::new(lemma), judged.fact.clone());
        self.add_lemma(Arc::clone(&lemma)).map_err(|fault| fault.at(place.clone()))?;
        let assertion = Assertion {
            expected: true,
            statement: Term::name(&theorem.name),
            over: Vec::new(),
            given: None,
            span: theorem.span,
        };
        let written = Some(Arc::new(Written { theorem: theorem.clone(), draft, judged, links, spans, lemma }));
        Ok(Checked { assertion, place, free: Vec::new(), claims: Vec::new(), fact, names, written })
    }
}
