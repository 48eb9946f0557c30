//! A proof in written steps, of a theorem that the teacher states.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::mark::{Doubt, Flaw, Outcome, Unreadable, require};
use super::paper::Paper;
use super::task::Task;
use crate::diagnostic::{Diagnostic, Excerpt, Source};
use crate::homework::assignment::{Kind, Read, refuse};
use crate::language::script::{Checked, Script, Written};
use crate::language::syntax::{self, Definition, Line, Statement, Theorem};
use crate::solver::strategy::Verdict;
use crate::solver::strategy::draft::{Finding, Gap};

pub struct Exercise<'a> {
    /// The script before the theorem, with just the lemmas that may be cited.
    script: Script<'a>,
    /// The names of the others.
    forbidden: Vec<String>,
    /// The theorem with the teacher's proof, which may have no steps.
    pub stated: Checked,
    /// The lemmas that may be cited and that the question states itself.
    pub lemmas: Vec<Checked>,
    /// The definitions that those and the theorem rest on.
    pub definitions: Vec<Definition>,
    /// The positions of the definitions that students do not see.
    hidden: Vec<usize>,
}

fn written(checked: &Checked) -> &Arc<Written> {
    checked.written.as_ref().expect("it is a theorem")
}

/// Runs all but the last statement, and gives the lemmas among them and that last one.
fn read(script: &mut Script<'_>, text: &Excerpt, paper: &Paper<'_>) -> Read<(Vec<Checked>, Theorem)> {
    let (mut statements, mut lemmas) = (script.read(text)?, Vec::new());
    let Some(Statement::Theorem(theorem)) = statements.pop() else {
        return Err(refuse(
            &text.whole(),
            "this does not end in a theorem",
            "state what is to be proved, from `theorem` to `end`",
        ));
    };
    for statement in statements {
        match statement {
            Statement::Definition(definition) => script.define(definition)?,
            Statement::Theorem(lemma) => lemmas.push(script.theorem(&lemma, &[])?),
            Statement::Import(name, span) => script.import(&name, span, paper.examiner.setting().library)?,
            other => {
                let place = script.source.place(other.span());
                return Err(refuse(
                    &place,
                    "only definitions, imports and theorems can stand here",
                    "a claim belongs in the prompt",
                ));
            }
        }
    }
    Ok((lemmas, *theorem))
}

pub fn exercise<'a>(task: &Task<'a>, paper: &Paper<'a>) -> Read<Option<Rc<Exercise<'a>>>> {
    let Kind::Proof { statement, lemmas: allowed } = &task.question.kind else { return Ok(None) };
    // A students' copy states its lemmas without their proofs.
    let (mut script, is_copy) = (task.script.clone(), task.question.form.is_some());
    let (mut lemmas, theorem) = read(&mut script, statement, paper)?;
    let forbidden =
        script.lemmas.extract_if(.., |lemma| !allowed.contains(&lemma.name)).map(|lemma| lemma.name.clone()).collect();
    if let Some(name) = allowed
        .iter()
        .find(|name| !script.lemmas.iter().any(|own| own.name == **name && (own.theorem.is_some() || is_copy)))
    {
        let message = format!("`lemmas` names `{name}`, which is no proved lemma");
        return Err(refuse(
            &task.question.place,
            message,
            "state it with its proof in `prove`, before the theorem, or import it there",
        ));
    }
    lemmas.retain(|lemma| allowed.contains(&written(lemma).theorem.name));
    let stated = script.clone().theorem(&theorem, &[])?;
    let has_proof = theorem.argument.induction.is_some() || !theorem.argument.lines.is_empty();
    if stated.outcome() == Verdict::Refuted || has_proof && stated.outcome() != Verdict::Proved {
        let message = if stated.fact.verdict() == Verdict::Refuted {
            "this theorem is false"
        } else {
            "the proof of this theorem does not check"
        };
        return Err(refuse(
            &stated.place,
            message,
            "`pulsecheck check` says why; its proof may cite only what `lemmas` names",
        ));
    }
    let shown = lemmas.iter().chain([&stated]).flat_map(|own| written(own).theorem.stated_terms());
    let definitions = script.definitions_behind(shown, &[]).into_iter().cloned().collect_vec();
    let is_shown =
        |name: &str| paper.given.iter().chain(definitions.iter().map(|own| &own.name)).any(|own| own == name);
    let hidden = script.top_without(|name| !is_shown(name)).hidden;
    script.effort = &paper.examiner.answer_effort;
    Ok(Some(Rc::new(Exercise { script, forbidden, stated, lemmas, definitions, hidden })))
}

/// An answer without the statement, if it starts by repeating that.
fn steps_of(answer: Excerpt, theorem: &Theorem) -> Excerpt {
    let stated = theorem.source.text[theorem.span.start..theorem.show.assertion.span.end]
        .chars()
        .filter(|sign| !sign.is_whitespace());
    let mut typed = answer.text.char_indices().filter(|(_, sign)| !sign.is_whitespace());
    let end = stated
        .map(|sign| typed.next().filter(|(_, own)| *own == sign))
        .collect::<Option<Vec<_>>>()
        .and_then(|matched| matched.last().copied());
    end.map_or_else(|| answer.clone(), |(position, sign)| answer.part(position + sign.len_utf8()..answer.text.len()))
}

fn unreadable(fault: Diagnostic) -> Doubt {
    let cause = match &fault.place {
        Some(place) => format!("line {}: {}", place.line(), fault.message),
        None => fault.message,
    };
    Doubt::Unreadable(Unreadable { cause, span: fault.place.map(|place| place.span) })
}

impl Exercise<'_> {
    /// The names of the theorem's assumptions.
    pub fn assumptions(&self) -> Vec<&String> {
        let setting = written(&self.stated).theorem.setting.iter();
        setting.filter_map(|line| if let Line::Assume(step) = line { step.name.as_ref() } else { None }).collect()
    }

    /// A false step is wrong, and a gap is for a person to judge.
    pub fn is_proved_by(&self, text: &str) -> Outcome {
        let theorem = &written(&self.stated).theorem;
        let argument =
            syntax::proof(&steps_of(Source::new("answer", text).excerpt(), theorem), theorem).map_err(unreadable)?;
        let steps = argument
            .lines
            .iter()
            .filter_map(|line| if let Line::Have(step) = line { Some(step) } else { None })
            .collect_vec();
        let is_own = |name: &String| steps.iter().any(|step| step.name.as_ref() == Some(name));
        if let Some(cited) =
            steps.iter().flat_map(|step| &step.by).find(|own| self.forbidden.contains(&own.name) && !is_own(&own.name))
        {
            return Err(Doubt::Forbidden(format!("the lemma {}", cited.name)).into());
        }
        let checked =
            Arc::new(self.script.clone().theorem(&theorem.proved_by(argument), &self.hidden).map_err(unreadable)?);
        let own = written(&checked);
        let false_steps = own.failures().filter_map(|failure| {
            if let (Gap::Step(position), Finding::False(..)) = failure { Some(*position) } else { None }
        });
        if let Some(position) = false_steps.min() {
            // A symbol of the student's own may be meant as some number, and not as every one.
            let (claim, typed) = (&own.draft.steps[position].claim, &own.haves()[position].assertion);
            require(
                claim.over.len() == typed.over.len(),
                Doubt::Stray(claim.over.first().map(|own| own.symbol.to_string()).unwrap_or_default()),
            )?;
            return Err(Flaw::FalseStep(Arc::clone(&checked), position).into());
        }
        require(checked.fact.verdict() == Verdict::Proved, Doubt::Gap(Arc::clone(&checked)))?;
        require(own.draft.shows_work(self.script.effort.steps), Doubt::NoProof)
    }
}
