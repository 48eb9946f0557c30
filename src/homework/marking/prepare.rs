//! Making a question of one variant ready for answers.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::domain::Domain;
use super::paper::Paper;
use super::task::{Built, Check, Key, Task};
use super::{key, proof, results, theorem};
use crate::budget;
use crate::homework::answer::{Genre, Lexicon};
use crate::homework::assignment::{Comparison, Kind, Limits, Question, Read, refuse};
use crate::kernel::expr::{Expr, Function, Symbol};
use crate::kernel::number::Signs;
use crate::language::script::Script;
use crate::language::syntax;
use crate::networks::construction::Failure;
use crate::networks::layers;
use crate::notation::GREEK;
use crate::report::document::reason;
use crate::report::handout::Runner;
use crate::solver::Stop;
use crate::solver::strategy::{Probe, Verdict};

/// The digits to which the norms of a construction are measured in a key.
const NORM_DIGITS: u32 = 5;

/// Without `inputs`, they are the symbols of `for` or else of the key. Greek letters are parameters.
fn choose_inputs(task: &mut Task<'_>) {
    let is_latin = |symbol: &Symbol| GREEK.iter().all(|letter| letter.0 != symbol.parts().0);
    let declared = task.question.inputs.iter().map(|name| Symbol::new(name)).collect_vec();
    let bound = task.domain.over.iter().map(|binding| binding.symbol.clone()).collect_vec();
    let all = task.symbols.iter().cloned().collect_vec();
    let latin = |symbols: &[Symbol]| symbols.iter().filter(|symbol| is_latin(symbol)).cloned().collect_vec();
    task.inputs = [declared, latin(&bound), bound, latin(&all), all]
        .into_iter()
        .find(|inputs| !inputs.is_empty())
        .unwrap_or_default();
}

fn read_domain(task: &mut Task<'_>) -> Built<()> {
    let question = task.question;
    let binders = question
        .over
        .as_ref()
        .map(|text| syntax::regions(text, &mut task.script.vocabulary))
        .transpose()?
        .unwrap_or_default();
    let behind = task.script.definitions_behind([], &binders);
    task.uses.extend(behind.iter().map(|definition| definition.name.clone()));
    let names = binders.iter().map(|binder| &binder.name).chain(&question.inputs).map(String::as_str).collect_vec();
    task.symbols.extend(names.iter().map(|name| Symbol::new(name)));
    task.script.vocabulary = task.script.vocabulary.clone().with_symbols(&names);
    let condition = question.condition.as_ref().map(|text| task.term(text)).transpose()?;
    task.domain = Domain::new(&mut task.script, binders, condition)?;
    if let Comparison::Order(approaches) = &question.comparison {
        task.symbols.extend(approaches.iter().map(|approach| approach.symbol()));
        let are_positive = approaches.iter().map(|approach| Expr::from(&approach.symbol()).has_sign(Signs::POSITIVE));
        task.domain.given = task.domain.given.and(&Expr::all(are_positive));
    }
    if let Some(form) = &question.form {
        task.symbols.extend(form.symbols.iter().map(|name| Symbol::new(name)));
        task.length = form.entries;
        let names = form.symbols.iter().map(String::as_str).collect_vec();
        task.script.vocabulary = task.script.vocabulary.clone().with_symbols(&names);
    }
    Ok(())
}

fn read_start(task: &mut Task<'_>, paper: &Paper<'_>, check: &Check) -> Built<()> {
    if let Kind::Chain { from, relation } = &task.question.kind {
        let term = task.term(from)?;
        let start = key::key(task, paper.filled(&term, &[]))?;
        task.allowed.extend(start.term.names().map(String::from));
        // A chain may pass over a few points, so it could seem to prove what fails only at those.
        let is_false = |key: &Key| {
            task.domain
                .judge(&start.value.compare(*relation, &key.value))
                .is_ok_and(|fact| fact.verdict() == Verdict::Refuted)
        };
        if check.key.iter().any(is_false) {
            return Err(refuse(
                &from.whole(),
                "no true chain leads from this to the key",
                "`pulsecheck check` shows a counterexample; a `where` may be missing",
            )
            .into());
        }
        task.start = Some(start);
    }
    Ok(())
}

/// Settles the inputs, the unit of a network, and what σ means.
fn complete(task: &mut Task<'_>, paper: &Paper<'_>, check: &mut Check) -> Built<()> {
    let question = task.question;
    choose_inputs(task);
    // Without `inputs` the answer to a condition is a number, which does not vary with an input of `for`.
    if question.test.accept.is_some()
        && question.test.key.is_none()
        && question.inputs.is_empty()
        && check.network.is_none()
    {
        let is_bound = |symbol: &Symbol| task.domain.over.iter().any(|binding| binding.symbol == *symbol);
        task.symbols.retain(|symbol| !(is_bound(symbol) && symbol.is_coordinate()));
    }
    if let Some(limits) = &mut check.network {
        if task.inputs.is_empty() {
            return Err(
                refuse(&question.place, "a network is a function of some inputs", r#"add inputs = ["x"]"#).into()
            );
        }
        limits.slope = limits.slope.as_ref().map(|slope| paper.filled(slope, &[]));
        let parameters = limits.slope.iter().flat_map(|slope| task.script.free_names(slope)).collect_vec();
        task.symbols.extend(parameters.iter().map(|name| Symbol::new(name)));
        // No ReLU network jumps.
        if limits.activation.is_none() && check.key.iter().any(|key| task.domain.jumps(&key.value, &task.inputs)) {
            limits.activation = Some(Function::Step);
        }
    }
    // In such a question σ is that unit, or the teacher's own function.
    let is_sigmoid =
        |key: &Key| key.value.parts().iter().any(|part| layers::activation(part) == Some(Function::Sigmoid));
    let names = |unit: &str| question.prompt.iter().any(|prompt| prompt.text.to_lowercase().contains(unit));
    let usual = if check.key.iter().any(is_sigmoid) || names("sigmoid") && !names("relu") {
        Function::Sigmoid
    } else {
        Function::Relu
    };
    let usual = question.form.as_ref().and_then(|form| form.sigma).unwrap_or(usual);
    let is_teachers = task.script.vocabulary.defines("sigma") && !task.vocabulary.defines("sigma");
    task.vocabulary.sigma = (!is_teachers).then(|| check.network.as_ref().map_or(usual, Limits::unit));
    Ok(())
}

/// Where a threshold unit is 0 at 0, it is so in the key too.
fn settle_step(task: &mut Task<'_>) {
    if task.question.test.network.as_ref().is_some_and(|limits| limits.is_strict) {
        let input = Symbol::new("t");
        let unit = Expr::from(&input).has_sign(Signs::POSITIVE);
        task.script.bind(Function::Step.name(), Some((vec![input], unit)));
    }
}

fn lexicon(task: &Task<'_>) -> Lexicon {
    let (question, network) = (task.question, task.check.network.as_ref());
    let mut lexicon = Lexicon::new(question.prompt.as_ref().map_or("", |prompt| &prompt.text));
    lexicon.genre = match question.comparison {
        _ if task.start.is_some() => Genre::Chain,
        _ if network.is_some() => Genre::Network,
        Comparison::Unordered => Genre::Set,
        _ if task.length > 1 => Genre::List,
        _ => Genre::Value,
    };
    lexicon.names.clone_from(&question.names);
    lexicon.has_tolerance =
        task.check.tolerance.is_some() || question.form.as_ref().is_some_and(|form| form.has_tolerance);
    lexicon.asks_order = matches!(question.comparison, Comparison::Order(_));
    lexicon.units = network.into_iter().flat_map(|limits| [Some(limits.unit()), limits.output]).flatten().collect();
    lexicon.is_leaky = network.is_some_and(|limits| limits.slope.is_some());
    lexicon
}

fn build<'a>(task: &mut Task<'a>, paper: &Paper<'a>) -> Built<()> {
    let question = task.question;
    settle_step(task);
    read_domain(task)?;
    let mut check = key::test(task, &question.test)?;
    read_start(task, paper, &check)?;
    complete(task, paper, &mut check)?;
    task.check = Rc::new(check);
    task.lexicon = lexicon(task);
    if task.check.network.is_some() {
        let texts = question.prompt.iter().chain(&paper.examiner.assignment.instructions);
        task.lexicon.unit_names = texts.flat_map(|text| results::names_of_unit(task, &text.text)).collect();
    }
    let symbols = task.symbols.clone();
    let uses = task.uses.clone();
    let mut mistakes = Vec::new();
    for mistake in &question.mistakes {
        let mut runner = Runner::new(paper.script.clone(), paper.examiner.setting());
        let feedback = mistake.feedback.as_ref().map(|text| runner.text(text)).unwrap_or_default();
        if let Some(fault) = runner.finish().faults.into_iter().next() {
            return Err(fault.into());
        }
        mistakes.push((key::test(task, &mistake.test)?, feedback));
    }
    task.symbols = symbols;
    task.uses = uses;
    task.mistakes = mistakes.into();
    task.domain.probe =
        Some(Probe::new(&task.domain.over, &task.domain.given, &task.symbols.iter().cloned().collect_vec()));
    task.exercise = proof::exercise(task, paper)?;
    task.uses.extend(task.exercise.iter().flat_map(|own| &own.definitions).map(|own| own.name.clone()));
    task.script.effort = &paper.examiner.answer_effort;
    task.construction = theorem::theorem(task, paper)?;
    Ok(())
}

/// `script` is the paper's, perhaps with a student's earlier answers bound in it.
pub fn task<'a>(paper: &Paper<'a>, mut script: Script<'a>, question: &'a Question) -> Read<Task<'a>> {
    if let Some((name, _)) =
        question.follows.iter().find(|(name, _)| script.own_definitions().all(|definition| definition.name != *name))
    {
        return Err(refuse(
            &question.place,
            format!("`follows` names `{name}`, which is not defined"),
            "define it in `definitions`, and use it in the key",
        ));
    }
    script.objects.digits = NORM_DIGITS;
    let is_hidden = |name: &str| !paper.given.iter().any(|given| given == name);
    let mut task = Task {
        question,
        vocabulary: script.vocabulary.without(is_hidden),
        scope: script.top_without(is_hidden),
        script,
        lexicon: Lexicon::default(),
        orientation: Default::default(),
        allowed: question.allowed.clone(),
        symbols: BTreeSet::new(),
        inputs: Vec::new(),
        length: question.names.len(),
        domain: Domain::everywhere(),
        check: Rc::default(),
        mistakes: Rc::default(),
        start: None,
        construction: None,
        exercise: None,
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
    budget::separately(task.script.effort.steps, || build(&mut task, paper)).0.map_err(|failure| match failure {
        Failure::Input(fault) => *fault,
        Failure::Open(stop) => open(stop),
    })?;
    let names = task.symbols.iter().map(ToString::to_string).collect_vec();
    task.vocabulary = task.vocabulary.with_symbols(&names.iter().map(String::as_str).collect_vec());
    Ok(task)
}
