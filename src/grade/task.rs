//! A question of one variant, with its key computed.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::domain::Domain;
use super::fields::{Read, refuse};
use super::key::{Check, Key};
use super::limits::Limits;
use super::paper::Paper;
use super::question::{Kind, Question};
use crate::algebra::Stop;
use crate::budget;
use crate::class::Loss;
use crate::construction::{Construction, Failure};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::document::{Inline, reason};
use crate::expr::{Expr, Function, Symbol};
use crate::handout::Runner;
use crate::network;
use crate::notation::{GREEK, Term};
use crate::proof::{Probe, Verdict};
use crate::script::{Scope, Script};
use crate::syntax::{self, Vocabulary};

pub const ANSWER: &str = "answer";
/// The answer as a formula in its inputs, under a name that no text can spell.
pub const FORMULA: &str = "the answer";
/// The digits to which the norms of a construction are measured in a key.
const NORM_DIGITS: u32 = 5;

pub type Built<T> = Result<T, Failure>;

pub struct Task<'a> {
    pub question: &'a Question,
    pub script: Script<'a>,
    /// What an answer is read and resolved in.
    pub vocabulary: Vocabulary,
    pub scope: Scope,
    pub allowed: Vec<String>,
    /// The symbols of the question, and those of them that are a function's inputs.
    pub symbols: BTreeSet<Symbol>,
    pub inputs: Vec<Symbol>,
    /// The number of entries in an answer.
    pub length: usize,
    pub domain: Domain,
    pub check: Rc<Check>,
    pub mistakes: Rc<[(Check, Vec<Inline>)]>,
    /// Where a chain starts.
    pub start: Option<Key>,
    pub construction: Option<Rc<Construction>>,
    /// The definitions that the right answer rests on.
    pub uses: BTreeSet<String>,
    /// What may have happened to an answer on its way.
    pub losses: &'a [Loss],
}

impl<'a> Task<'a> {
    /// Gives `answer`, or the names of the entries, their values.
    pub fn bind(&mut self, values: &[Expr]) {
        let inputs = self.question.inputs.iter().map(|name| Symbol::new(name)).collect_vec();
        for (name, value) in self.question.names.iter().zip(values) {
            self.script.bind(name, Some((Vec::new(), value.clone())));
        }
        self.script.bind(ANSWER, Some((inputs, values[0].clone())));
        self.script.bind(FORMULA, Some((Vec::new(), values[0].clone())));
    }

    pub fn unbind(&mut self) {
        let names = self.question.names.iter().map(String::as_str);
        names.chain([ANSWER, FORMULA]).for_each(|name| self.script.bind(name, None));
    }

    /// The scope of the teacher's formulas.
    pub fn teachers(&self) -> Scope {
        let names = self.domain.binders.iter().map(|binder| &binder.name).chain(&self.question.inputs);
        names.fold(self.script.top(), |scope, name| scope.with_variable(name))
    }

    pub fn term(&mut self, text: &Excerpt) -> Read<Term> {
        let term = self.script.term(text)?;
        let behind = self.script.definitions_behind([&term], &[]);
        self.uses.extend(behind.iter().map(|definition| definition.name.clone()));
        self.symbols.extend(self.script.free_names(&term).iter().map(|name| Symbol::new(name)));
        Ok(term)
    }

    /// Without `inputs`, they are the symbols of `for` or else of the key. Greek letters are parameters.
    fn choose_inputs(&mut self) {
        let is_latin = |symbol: &Symbol| GREEK.iter().all(|letter| letter.0 != symbol.parts().0);
        let declared = self.question.inputs.iter().map(|name| Symbol::new(name)).collect_vec();
        let (bound, all) = (
            self.domain.over.iter().map(|binding| binding.symbol.clone()).collect_vec(),
            self.symbols.iter().cloned().collect_vec(),
        );
        let latin = |symbols: &[Symbol]| symbols.iter().filter(|symbol| is_latin(symbol)).cloned().collect_vec();
        self.inputs = [declared, latin(&bound), bound, latin(&all), all]
            .into_iter()
            .find(|inputs| !inputs.is_empty())
            .unwrap_or_default();
    }

    fn read_domain(&mut self) -> Built<()> {
        let question = self.question;
        let binders = question
            .over
            .as_ref()
            .map(|text| syntax::regions(text, &mut self.script.vocabulary))
            .transpose()?
            .unwrap_or_default();
        let behind = self.script.definitions_behind([], &binders);
        self.uses.extend(behind.iter().map(|definition| definition.name.clone()));
        let names = binders.iter().map(|binder| &binder.name).chain(&question.inputs).map(String::as_str).collect_vec();
        self.symbols.extend(names.iter().map(|name| Symbol::new(name)));
        self.script.vocabulary = self.script.vocabulary.clone().with_symbols(&names);
        let condition = question.condition.as_ref().map(|text| self.term(text)).transpose()?;
        self.domain = Domain::new(&mut self.script, binders, condition)?;
        Ok(())
    }

    fn read_start(&mut self, paper: &Paper<'a>, check: &Check) -> Built<()> {
        if let Kind::Chain { from, relation } = &self.question.kind {
            let term = self.term(from)?;
            let start = self.key(paper.filled(&term, &[]))?;
            self.allowed.extend(start.term.names().map(String::from));
            // A chain may pass over a few points, so it could seem to prove what fails only at those.
            if self
                .domain
                .judge(&start.value.compare(*relation, &check.key[0].value))
                .is_ok_and(|fact| fact.verdict() == Verdict::Refuted)
            {
                return Err(refuse(
                    &from.whole(),
                    "no true chain leads from this to the key",
                    "`pulsecheck check` shows a counterexample; a `where` may be missing",
                )
                .into());
            }
            self.start = Some(start);
        }
        Ok(())
    }

    /// Settles the inputs, the unit of a network, and what σ means.
    fn complete(&mut self, check: &mut Check) -> Built<()> {
        let question = self.question;
        self.choose_inputs();
        // Without `inputs` the answer to a condition is a number, which does not vary with an input of `for`.
        if question.test.key.is_none() && question.inputs.is_empty() && check.network.is_none() {
            let is_bound = |symbol: &Symbol| self.domain.over.iter().any(|binding| binding.symbol == *symbol);
            self.symbols.retain(|symbol| !(is_bound(symbol) && symbol.is_coordinate()));
        }
        if let Some(limits) = &mut check.network {
            if self.inputs.is_empty() || self.length > 1 {
                return Err(refuse(
                    &question.place,
                    "a network is one function of some inputs",
                    r#"add inputs = ["x"]"#,
                )
                .into());
            }
            // No ReLU network jumps.
            limits.activation = limits.activation.or(check
                .key
                .iter()
                .any(|key| self.domain.jumps(&key.value, &self.inputs))
                .then_some(Function::Step));
        }
        // In such a question σ is that unit, or the teacher's own function.
        let is_sigmoid =
            |key: &Key| key.value.parts().iter().any(|part| network::activation(part) == Some(Function::Sigmoid));
        let usual = if check.key.iter().any(is_sigmoid) { Function::Sigmoid } else { Function::Relu };
        let is_teachers = self.script.vocabulary.defines("sigma") && !self.vocabulary.defines("sigma");
        self.vocabulary.sigma = (!is_teachers).then(|| check.network.as_ref().map_or(usual, Limits::unit));
        Ok(())
    }

    fn build(&mut self, paper: &Paper<'a>) -> Built<()> {
        let question = self.question;
        self.read_domain()?;
        let mut check = self.test(&question.test)?;
        self.read_start(paper, &check)?;
        self.complete(&mut check)?;
        self.check = Rc::new(check);
        let (symbols, uses, mut mistakes) = (self.symbols.clone(), self.uses.clone(), Vec::new());
        for mistake in &question.mistakes {
            let mut runner = Runner::new(paper.script.clone(), paper.examiner.setting());
            let feedback = mistake.feedback.as_ref().map(|text| runner.text(text)).unwrap_or_default();
            runner.finish().faults.into_iter().next().map_or(Ok(()), Err)?;
            mistakes.push((self.test(&mistake.test)?, feedback));
        }
        (self.symbols, self.uses, self.mistakes) = (symbols, uses, mistakes.into());
        self.domain.probe =
            Some(Probe::new(&self.domain.over, &self.domain.given, &self.symbols.iter().cloned().collect_vec()));
        self.script.effort = &paper.examiner.answer_effort;
        self.construction = self.theorem(paper)?;
        Ok(())
    }

    /// `script` is the paper's, perhaps with a student's earlier answers bound in it.
    pub fn new(paper: &Paper<'a>, mut script: Script<'a>, question: &'a Question) -> Read<Self> {
        if let Some((name, _)) = question
            .follows
            .iter()
            .find(|(name, _)| script.own_definitions().all(|definition| definition.name != *name))
        {
            return Err(refuse(
                &question.place,
                format!("`follows` names `{name}`, which is not defined"),
                "define it in `definitions`, and use it in the key",
            ));
        }
        script.objects.digits = NORM_DIGITS;
        let is_hidden = |name: &str| !paper.given.iter().any(|given| given == name);
        let mut task = Self {
            question,
            vocabulary: script.vocabulary.without(is_hidden),
            scope: script.top_without(is_hidden),
            script,
            allowed: question.allowed.clone(),
            symbols: BTreeSet::new(),
            inputs: Vec::new(),
            length: question.names.len(),
            domain: Domain::everywhere(),
            check: Rc::default(),
            mistakes: Rc::default(),
            start: None,
            construction: None,
            uses: BTreeSet::new(),
            losses: &paper.examiner.losses,
        };
        let open = |stop: Stop| {
            refuse(
                &question.place,
                format!("the key of {} cannot be computed: {}", question.id, reason(&stop)),
                "`pulsecheck eval` tries it alone",
            )
        };
        budget::separately(task.script.effort.steps, || task.build(paper)).0.map_err(|failure| match failure {
            Failure::Input(fault) => *fault,
            Failure::Open(stop) => open(stop),
        })?;
        let names = task.symbols.iter().map(ToString::to_string).collect_vec();
        task.vocabulary = task.vocabulary.with_symbols(&names.iter().map(String::as_str).collect_vec());
        Ok(task)
    }

    /// A key is compared at every real value of a symbol that nothing constrains, which may not be meant.
    pub fn warning(&self) -> Option<Diagnostic> {
        let is_loose =
            |symbol: &&Symbol| !self.domain.constrains(symbol) && !self.question.inputs.contains(&symbol.to_string());
        let loose = self.check.key.iter().flat_map(|key| key.value.symbols()).filter(is_loose).unique().join(", ");
        let message =
            format!("the key of {} is compared for every real {loose}, negative values too", self.question.id);
        let key = self.question.test.key.as_ref().filter(|_| !loose.is_empty())?;
        Some(refuse(&key.whole(), message, "say which values are meant, with `for` or `where`"))
    }
}
