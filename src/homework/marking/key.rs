//! A question's key, tolerance and condition, computed and checked for one variant.

use itertools::Itertools;

use super::task::{ANSWER, Built, Check, FORMULA, Key, Task};
use super::{choice, comparison};
use crate::budget::{self, Effort};
use crate::diagnostic::{Code, Excerpt};
use crate::homework::answer::typed;
use crate::homework::assignment::{Comparison, Kind, Test, refuse};
use crate::kernel::expr::Feature;
use crate::kernel::number::{Extended, Signs};
use crate::language::script::Unresolved;
use crate::language::syntax::{Role, lists};
use crate::networks::construction::Failure;
use crate::notation::{Shape, Term};
use crate::solver::Trouble;
use crate::solver::counterexample::holds_at;
use crate::solver::quantity::Evaluator;
use crate::solver::signs::{Assumptions, Case};
use crate::solver::strategy::{Outcome, Probe, evaluate};

/// The comparisons that a condition joins with `and`, one link each.
fn conjuncts(condition: Term) -> Vec<Term> {
    match condition.shape {
        Shape::And(parts) => parts.into_iter().flat_map(conjuncts).collect(),
        Shape::Chain(first, links) => {
            let before = [*first].into_iter().chain(links.iter().map(|link| link.1.clone())).collect_vec();
            let link = |(left, link): (Term, (Signs, Term))| Term {
                span: condition.span,
                shape: Shape::Chain(left.into(), vec![link]),
            };
            before.into_iter().zip(links).map(link).collect()
        }
        _ => vec![condition],
    }
}

pub fn key(task: &mut Task<'_>, term: Term) -> Result<Key, Unresolved> {
    let written = task.script.number(&term, &task.teachers())?;
    let place = task.script.source.place(term.span);
    let explain = |trouble: Trouble| task.script.places.explain(trouble, &place);
    let mut value = Evaluator::new(&Assumptions::none(), Effort::DIGITS).evaluate(&written).map_err(explain)?;
    // A quantity with parameters is measured once here, if one formula gives it.
    if value.has(Feature::Quantity)
        && let Ok(evaluation) = budget::share(2, || evaluate(&value, &task.domain.region(), Effort::DIGITS))
        && let Outcome::Cases(cases) = evaluation.outcome()
        && let [Case { when, result }] = cases.as_slice()
        && when.is(1)
    {
        value = result.value.clone();
    }
    let has_value = value.compare(Signs::ZERO, &value);
    let probed = Probe::new(&task.domain.over, &task.domain.given, value.symbols()).judge(&has_value);
    match probed.map_or_else(|| task.domain.judge(&has_value), Ok) {
        Err(trouble @ (Trouble::Undefined { .. } | Trouble::Empty | Trouble::EmptyQuantity)) => {
            return Err(explain(trouble).into());
        }
        _ => task.symbols.extend(value.symbols().iter().cloned()),
    }
    Ok(Key { written, derivation: Default::default(), term, value })
}

fn keys(task: &mut Task<'_>, text: &Excerpt, check: &mut Check) -> Built<()> {
    let entries = match lists::inside(&text.text, &[("{", "}")]) {
        Some(members) if task.question.comparison == Comparison::Unordered => lists::split(members, ","),
        _ if text.text.trim_start().starts_with(['(', '[']) && typed::entries(&text.text).len() > 1 => {
            typed::entries(&text.text)
        }
        _ => vec![text.text.as_str()],
    };
    let entries = entries.into_iter().map(|entry| text.slice(entry)).collect_vec();
    for entry in &entries {
        let term = task.term(entry)?;
        // The key of a mistake is compared on the domain that the question's own has left.
        if task.question.comparison == Comparison::OffJumps && task.check.key.is_empty() {
            let function = task.script.number(&term, &task.teachers())?;
            comparison::leave_out_jumps(task, entry, &function)?;
        }
        match key(task, term.clone()) {
            // A count depends on a symbol, so its values have to be taken one by one.
            Err(Unresolved::Symbolic(_))
                if entries.len() == 1
                    && task.question.comparison == Comparison::Exact
                    && check.tolerance.is_none()
                    && matches!(task.question.kind, Kind::Formula) =>
            {
                check.accept.push(Term {
                    span: term.span,
                    shape: Shape::Chain(Term::name(FORMULA).into(), vec![(Signs::ZERO, term)]),
                });
            }
            key => check.key.push(key?),
        }
    }
    Ok(())
}

fn accept(task: &mut Task<'_>, text: &Excerpt) -> Built<Vec<Term>> {
    let (before, question) = (task.script.vocabulary.clone(), task.question);
    task.script.vocabulary.declare(ANSWER, if question.inputs.is_empty() { Role::Number } else { Role::Function });
    question.names.iter().for_each(|name| task.script.vocabulary.declare(name, Role::Number));
    task.bind(&vec![1.into(); question.names.len().max(1)]);
    let whole = task.term(text)?;
    if !task.mentions_answer(&whole) || task.length > 1 && question.names.is_empty() {
        let hint = "speak of `answer`, or give the entries of a list `names` and speak of those";
        return Err(refuse(&text.whole(), "this condition says nothing of the answer", hint).into());
    }
    let conditions = conjuncts(whole);
    // With a stand-in for the answer, only a fault in the condition's own form counts.
    for condition in &conditions {
        if let Err(Failure::Input(fault)) = task.script.condition(condition, &task.teachers()).map_err(Failure::from)
            && [Code::Arguments, Code::UnknownName, Code::File].contains(&fault.code)
        {
            return Err(Failure::Input(fault));
        }
    }
    task.unbind();
    task.script.vocabulary = before;
    Ok(conditions)
}

pub fn test(task: &mut Task<'_>, test: &Test) -> Built<Check> {
    let mut check = Check { network: test.network.clone(), ..Check::default() };
    if let Some(text) = &test.tolerance {
        let tolerance = task.term(text).map_err(Unresolved::from).and_then(|term| key(task, term))?;
        let is_finite = tolerance.value.compare(Signs::NEGATIVE, &Extended::Infinity.into());
        if holds_at(&tolerance.value.has_sign(Signs::NONNEGATIVE).and(&is_finite), &Default::default()) != Some(true) {
            return Err(refuse(
                &text.whole(),
                "a tolerance is a finite number that is not negative",
                "write one such as 1/100",
            )
            .into());
        }
        check.tolerance = Some(tolerance);
    }
    match (&test.key, &task.question.kind) {
        (Some(key), Kind::Choice(choices)) => check.choice = Some(choice::right_choices(task, key, choices)?),
        (Some(key), _) => keys(task, key, &mut check)?,
        (None, _) => {}
    }
    task.length = if task.length == 0 { check.key.len().max(1) } else { task.length };
    let is_chain = matches!(task.question.kind, Kind::Chain { .. });
    if let Some(key) = &test.key
        && !check.key.is_empty()
        && task.question.comparison != Comparison::Unordered
        && (check.key.len() != task.length || is_chain && task.length > 1)
    {
        let message = format!(
            "this has {} entries, and an answer has {}",
            check.key.len(),
            if is_chain { 1 } else { task.length }
        );
        return Err(refuse(&key.whole(), message, "a list is written (a, b)").into());
    }
    if let Some(text) = &test.accept {
        check.accept.extend(accept(task, text)?);
    }
    Ok(check)
}
