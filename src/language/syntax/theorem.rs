//! Theorems and their proofs, as they are written.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::parse::Rule;
use super::reader::{Pair, Read, Reader, parts};
use super::vocabulary::{Role, Vocabulary, canonical};
use super::{Assertion, Definition};
use crate::diagnostic::{Code, Diagnostic, Excerpt, Source, Span};
use crate::notation::{Binder, Term};

const ORDER: &str =
    "a theorem has `given`, `assume` and `let` lines, one `show`, perhaps `proof` and its steps, and `end`";

/// What `by` names, with the values that it is given for some of its variables.
#[derive(Clone, Debug)]
pub struct Citation {
    pub name: String,
    pub values: Vec<Definition>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub name: Option<String>,
    pub assertion: Assertion,
    pub by: Vec<Citation>,
    pub is_admitted: bool,
}

#[derive(Clone, Debug)]
pub enum Line {
    Numbers(Vec<Binder>),
    /// An unknown function, and a region for each of its arguments.
    Function(String, Vec<Binder>, Span),
    Assume(Step),
    Let(Definition),
    Have(Step),
    Case(Term),
    Prose(Excerpt),
}

/// What follows `proof`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub induction: Option<(String, Span)>,
    pub lines: Vec<Line>,
    pub source: Arc<Source>,
}

#[derive(Clone, Debug)]
pub struct Theorem {
    pub is_lemma: bool,
    pub name: String,
    pub title: Option<Excerpt>,
    pub setting: Vec<Line>,
    pub show: Step,
    pub argument: Argument,
    /// What its names are at the start of the proof.
    pub(super) vocabulary: Vocabulary,
    pub source: Arc<Source>,
    /// Its first line.
    pub span: Span,
}

impl Theorem {
    /// The same statement with another proof.
    pub fn proved_by(&self, argument: Argument) -> Self {
        Self { argument, show: Step { by: Vec::new(), is_admitted: false, ..self.show.clone() }, ..self.clone() }
    }

    pub fn stated_terms(&self) -> Vec<&Term> {
        self.setting.iter().flat_map(Line::terms).chain(self.show.terms()).collect()
    }

    /// The formulas of its statement and of its proof.
    pub fn terms(&self) -> Vec<&Term> {
        self.stated_terms().into_iter().chain(self.argument.lines.iter().flat_map(Line::terms)).collect()
    }
}

impl Line {
    fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Numbers(binders) | Self::Function(_, binders, _) => {
                binders.iter().flat_map(|own| own.set.parts()).collect()
            }
            Self::Assume(step) | Self::Have(step) => step.terms(),
            Self::Let(definition) => vec![&definition.body],
            Self::Case(condition) => vec![condition],
            Self::Prose(_) => Vec::new(),
        }
    }
}

impl Step {
    fn terms(&self) -> Vec<&Term> {
        let Assertion { statement, over, given, .. } = &self.assertion;
        over.iter().flat_map(|binder| binder.set.parts()).chain(given).chain([statement]).collect()
    }
}

fn verb(line: &Pair<'_>) -> Option<Rule> {
    line.clone().into_inner().next().map(|first| first.as_rule()).filter(|_| line.as_rule() == Rule::step)
}

fn take<'a>(pairs: &mut Vec<Pair<'a>>, rule: Rule) -> Vec<Pair<'a>> {
    pairs.extract_if(.., |pair| pair.as_rule() == rule).collect()
}

impl Reader<'_> {
    fn misplaced(&self, line: &Pair<'_>) -> Diagnostic {
        let (message, hint) = match (line.as_rule(), line.as_str().split(' ').next()) {
            (Rule::stray, Some("claim" | "refute" | "theorem" | "lemma")) => {
                ("this line stands inside a theorem", "an `end` may be missing above it")
            }
            (Rule::stray, _) => {
                ("this line is no part of a theorem", "a step starts with `have`, and prose stands in quotes")
            }
            _ => ("this line cannot stand here", ORDER),
        };
        self.fault(Code::Syntax, self.span(line), message).hint(hint)
    }

    fn quoted(&self, text: &Pair<'_>) -> Excerpt {
        let written = self.written(self.span(text));
        self.excerpt.slice(&written[written.ceil_char_boundary(1)..written.floor_char_boundary(written.len() - 1)])
    }

    /// A name of the theorem's own hides one from outside.
    fn declare(&mut self, name: &str, role: Role, span: Span, own: &mut BTreeSet<String>) -> Read<()> {
        if !own.insert(name.into()) {
            let fault = self.fault(Code::Definition, span, format!("`{name}` has a meaning in this theorem already"));
            return Err(fault.hint("choose another name"));
        }
        self.vocabulary.declare(name, role);
        Ok(())
    }

    fn binders(&mut self, pairs: &mut Vec<Pair<'_>>) -> Read<Vec<Binder>> {
        take(pairs, Rule::binder).into_iter().map(|binder| self.binder(binder)).collect()
    }

    fn functions(&mut self, mut inside: Vec<Pair<'_>>, own: &mut BTreeSet<String>) -> Read<Vec<Line>> {
        let (binders, mut lines) = (self.binders(&mut inside)?, Vec::new());
        for head in take(&mut inside, Rule::head) {
            let (span, (name, parameters)) =
                (self.span(&head), head.into_inner().collect_tuple().expect("a head has two parts"));
            let region =
                |word: Pair<'_>| binders.iter().find(|binder| binder.name == canonical(word.as_str())).cloned();
            let over: Option<Vec<Binder>> = parameters.into_inner().map(region).collect();
            let Some(over) = over.filter(|over| over.iter().map(|binder| &binder.name).all_unique()) else {
                let fault =
                    self.fault(Code::Arguments, span, "each argument of this function needs a region of its own");
                return Err(fault.hint("write: given u(i, x) for i in 1..n, x in [0, 1]"));
            };
            self.declare(&canonical(name.as_str()), Role::Function, span, own)?;
            lines.push(Line::Function(canonical(name.as_str()), over, span));
        }
        Ok(lines)
    }

    fn citation(&mut self, citation: Pair<'_>) -> Read<Citation> {
        let (span, mut inside) = (self.span(&citation), parts(citation));
        let name = inside.remove(0).as_str().into();
        let mut value = |assignment: Pair<'_>| {
            let (span, mut inside) = (self.span(&assignment), parts(assignment));
            let parameters = take(&mut inside, Rule::parameters).into_iter().flat_map(Pair::into_inner);
            let parameters = parameters.map(|word| canonical(word.as_str())).collect();
            let (name, source) = (canonical(inside[0].as_str()), Arc::clone(&self.excerpt.source));
            Ok(Definition { name, parameters, body: self.term(inside.remove(1))?, source, span })
        };
        Ok(Citation { name, values: inside.into_iter().map(&mut value).collect::<Read<_>>()?, span })
    }

    fn step(&mut self, line: Pair<'_>) -> Read<Step> {
        let (span, mut inside) = (self.span(&line), parts(line));
        let statement = self.term(take(&mut inside, Rule::expression).swap_remove(0))?;
        let over = self.binders(&mut inside)?;
        let given = self.terms(take(&mut inside, Rule::given))?.pop();
        Ok(Step {
            name: take(&mut inside, Rule::tag).pop().map(|name| name.as_str().into()),
            assertion: Assertion { expected: true, statement, over, given, span },
            by: take(&mut inside, Rule::citation).into_iter().map(|own| self.citation(own)).try_collect()?,
            is_admitted: !take(&mut inside, Rule::admitted).is_empty(),
        })
    }

    fn local_definition(&mut self, line: Pair<'_>, own: &mut BTreeSet<String>) -> Read<Line> {
        let (span, inside) = (self.span(&line), parts(line));
        let name = canonical(inside[0].as_str());
        self.declare(&name, Role::Number, self.span(&inside[0]), own)?;
        self.vocabulary.defined.remove(&name);
        self.definition(inside, span).map(Line::Let)
    }

    fn setting(&mut self, lines: Vec<Pair<'_>>, own: &mut BTreeSet<String>) -> Read<Vec<Line>> {
        let mut setting = Vec::new();
        for line in lines {
            self.survey(&line);
            match (line.as_rule(), verb(&line)) {
                (Rule::numbers, _) => {
                    let binders = self.binders(&mut parts(line))?;
                    binders.iter().try_for_each(|binder| self.declare(&binder.name, Role::Number, binder.span, own))?;
                    setting.push(Line::Numbers(binders));
                }
                (Rule::functions, _) => setting.extend(self.functions(parts(line), own)?),
                (Rule::definition, _) => setting.push(self.local_definition(line, own)?),
                (_, Some(Rule::assume_))
                    if !parts(line.clone()).iter().any(|part| matches!(part.as_rule(), Rule::by_ | Rule::admitted)) =>
                {
                    setting.push(Line::Assume(self.step(line)?))
                }
                _ => return Err(self.misplaced(&line)),
            }
        }
        Ok(setting)
    }

    pub(super) fn argument(&mut self, mut lines: Vec<Pair<'_>>) -> Read<Argument> {
        lines.pop_if(|last| last.as_rule() == Rule::end_);
        let method = lines.first().is_some_and(|first| first.as_rule() == Rule::method).then(|| lines.remove(0));
        let counter = method.and_then(|method| take(&mut parts(method), Rule::word).pop());
        let induction = counter.map(|word| (canonical(word.as_str()), self.span(&word)));
        let (mut read, mut own) = (Vec::new(), self.vocabulary.local.clone());
        for line in lines {
            self.survey(&line);
            read.push(match (line.as_rule(), verb(&line)) {
                (Rule::definition, _) => self.local_definition(line, &mut own)?,
                (Rule::branch, _) => Line::Case(self.term(parts(line).remove(1))?),
                (Rule::text, _) => Line::Prose(self.quoted(&line)),
                (_, Some(Rule::have_)) => Line::Have(self.step(line)?),
                _ => return Err(self.misplaced(&line)),
            });
        }
        Ok(Argument { induction, lines: read, source: Arc::clone(&self.excerpt.source) })
    }

    fn theorem_inside(&mut self, mut inside: Vec<Pair<'_>>) -> Read<Theorem> {
        let (kind, name) = (inside.remove(0), inside.remove(0));
        let span = self.span(&kind).to(self.span(&name));
        let is_title = |text: &Pair<'_>| {
            text.as_rule() == Rule::text
                && !self.written(Span { start: span.end, end: self.span(text).start }).contains(['\n', ';'])
        };
        let title = inside.first().is_some_and(is_title).then(|| self.quoted(&inside.remove(0)));
        let stray = inside.iter().find(|line| line.as_rule() == Rule::stray).map(|line| self.misplaced(line));
        let lacks = |what: &str| {
            stray.clone().unwrap_or_else(|| self.fault(Code::Syntax, span, format!("this has no `{what}`")).hint(ORDER))
        };
        inside.last().filter(|last| last.as_rule() == Rule::end_).ok_or_else(|| lacks("end"))?;
        let position = inside.iter().position(|line| verb(line) == Some(Rule::show_)).ok_or_else(|| lacks("show"))?;
        let (rest, mut own) = (inside.split_off(position + 1), BTreeSet::new());
        let show = inside.pop().expect("it was found");
        let setting = self.setting(inside, &mut own)?;
        self.survey(&show);
        let show = self.step(show)?;
        // The steps may speak of any one point of the statement's regions.
        show.assertion
            .over
            .iter()
            .try_for_each(|binder| self.declare(&binder.name, Role::Number, binder.span, &mut own))?;
        self.vocabulary.local = own;
        let (vocabulary, source) = (self.vocabulary.clone(), Arc::clone(&self.excerpt.source));
        let (is_lemma, name) = (kind.as_rule() == Rule::lemma_, name.as_str().into());
        Ok(Theorem { is_lemma, name, title, setting, show, argument: self.argument(rest)?, vocabulary, source, span })
    }

    /// The names inside a theorem end with it.
    pub(super) fn theorem(&mut self, theorem: Pair<'_>) -> Read<Theorem> {
        let outside = self.vocabulary.clone();
        let read = self.theorem_inside(parts(theorem));
        *self.vocabulary = outside;
        read
    }
}
