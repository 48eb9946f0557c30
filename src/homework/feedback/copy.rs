//! The students' copy of one variant. It is built from what the sheet shows, so that no key can get into it.

use itertools::Itertools;
use toml::{Table, Value};

use super::sheet::Sheet;
use super::wording::PLAIN;
use crate::diagnostic::Excerpt;
use crate::homework::assignment::{Comparison, Kind, Read, refuse};
use crate::homework::marking::{Marker, Paper, Task};
use crate::kernel::expr::Function;
use crate::language::syntax::Definition;
use crate::notation::{Term, relation_signs};
use crate::report::document::{Document, Inline, Medium};
use crate::report::handout::Runner;
use crate::report::render;

const HEAD: &str =
    "# A students' copy, which holds no key. `pulsecheck practice` opens it, and `pulsecheck try` checks one answer.\n";

fn list(items: impl IntoIterator<Item = impl ToString>) -> Option<Value> {
    let items = items.into_iter().map(|item| Value::from(item.to_string())).collect_vec();
    (!items.is_empty()).then(|| items.into())
}

fn text(text: impl Into<String>) -> Option<Value> {
    Some(text.into()).filter(|text| !text.trim().is_empty()).map(Value::from)
}

fn flag(is_set: bool) -> Option<Value> {
    is_set.then_some(true.into())
}

fn table(fields: impl IntoIterator<Item = (&'static str, Option<Value>)>) -> Table {
    fields.into_iter().filter_map(|(key, value)| Some((key.to_string(), value?))).collect()
}

fn written(paper: &Paper<'_>, definition: &Definition) -> String {
    let body = paper.filled(&definition.body, &definition.parameters);
    format!("let {}\n", PLAIN.definition(&Definition { body, ..definition.clone() }, "="))
}

fn hidden_in<'t>(paper: &Paper<'_>, term: &'t Term, parameters: &[String]) -> Option<&'t str> {
    let is_hidden = |name: &&str| {
        paper.script.vocabulary.defines(name) && !paper.given.iter().chain(parameters).any(|own| own == name)
    };
    term.names().filter(|name| !paper.is_varied(name)).find(is_hidden)
}

fn given(paper: &Paper<'_>) -> Read<String> {
    let line = |definition: &Definition| match hidden_in(paper, &definition.body, &definition.parameters) {
        Some(hidden) => Err(refuse(
            &definition.source.place(definition.span),
            format!("this uses `{hidden}`, which a students' copy must not hold"),
            "move that definition to `given`, or write its value here",
        )),
        None => Ok(written(paper, definition)),
    };
    paper.script.own_definitions().filter(|definition| paper.given.contains(&definition.name)).map(line).collect()
}

/// The theorem and the lemmas that may be cited, without their proofs.
fn statements(task: &Task<'_>, paper: &Paper<'_>, whole: &Excerpt) -> Option<String> {
    let exercise = task.exercise.as_ref()?;
    let definitions =
        exercise.definitions.iter().filter(|own| !paper.given.contains(&own.name)).map(|own| written(paper, own));
    let imports =
        whole.text.lines().filter(|line| line.trim_start().starts_with("import ")).map(|line| format!("{line}\n"));
    let theorems = exercise.lemmas.iter().chain([&exercise.stated]).filter_map(|checked| {
        let theorem = &checked.written.as_ref()?.theorem;
        let stated = whole.text.get(theorem.span.start - whole.start..theorem.show.assertion.span.end - whole.start)?;
        Some(stated.lines().filter_map(|line| line.split('#').next()).join("\n") + "\nend\n")
    });
    Some(imports.chain(definitions).chain(theorems).collect())
}

/// The keys that only one kind of question has.
fn of_kind(task: &Task<'_>, paper: &Paper<'_>) -> Vec<(&'static str, Option<Value>)> {
    match (&task.question.kind, &task.start) {
        (Kind::Chain { relation, .. }, Some(start)) => {
            let from =
                if hidden_in(paper, &start.term, &[]).is_some() { start.written.term() } else { start.term.clone() };
            vec![
                ("steps", flag(true)),
                ("from", text(from.to_string())),
                ("relation", text(relation_signs(*relation).0)),
            ]
        }
        (Kind::Choice(choices), _) => {
            let mut runner = Runner::new(paper.script.clone(), paper.examiner.setting());
            let mut shown = |choice: &Excerpt| {
                if choice.text.contains("{pulsecheck}") {
                    Inline::plain(&runner.text(choice))
                } else {
                    choice.text.clone()
                }
            };
            vec![("choices", list(choices.iter().map(&mut shown))), ("multiple", flag(task.question.takes_several))]
        }
        (Kind::Proof { statement, lemmas }, _) => {
            vec![("prove", statements(task, paper, statement).and_then(text)), ("lemmas", list(lemmas))]
        }
        (Kind::Manual, _) => vec![("manual", flag(true))],
        _ => Vec::new(),
    }
}

fn question(task: &Task<'_>, paper: &Paper<'_>, html: String) -> Table {
    let question = task.question;
    let mut runner = Runner::new(paper.script.clone(), paper.examiner.setting());
    let mut prompt = Document {
        blocks: question.prompt.iter().flat_map(|prompt| runner.blocks(prompt)).collect(),
        ..Default::default()
    };
    prompt.drop_solutions();
    // The domain may tell of the key, and only an answer's own links and graph need it.
    let has_domain = task.start.is_some() || task.check.network.is_some();
    let given = &task.domain.stated;
    let is_set = question.comparison == Comparison::Unordered;
    let symbols = if task.exercise.is_some() { None } else { list(&task.symbols) };
    let inputs = if task.check.network.is_some() { list(&task.inputs) } else { list(&question.inputs) };
    let common = [
        ("id", text(&question.id)),
        ("points", text(question.points.to_string())),
        ("prompt", text(render::terminal(&prompt.for_medium(Medium::Pages).blocks).trim())),
        ("for", text(task.domain.over.iter().filter(|_| has_domain).map(|binding| binding.binder()).join(", "))),
        ("where", (has_domain && !given.is(1)).then(|| given.condition().to_string().into())),
        ("symbols", symbols),
        ("inputs", inputs),
        ("names", list(&question.names)),
        ("entries", (task.length > 1 && !is_set).then(|| (task.length as i64).into())),
        (
            "sigma",
            (task.check.network.is_none() && task.vocabulary.sigma == Some(Function::Sigmoid))
                .then(|| "sigmoid".into()),
        ),
        ("has_tolerance", flag(task.check.tolerance.is_some())),
        ("unordered", flag(is_set)),
        ("order", if let Comparison::Order(approaches) = &question.comparison { list(approaches) } else { None }),
        ("justify", question.justify.and_then(|share| text(share.to_string()))),
        ("allow", list(&question.allowed)),
        ("network", task.check.network.as_ref().map(|limits| limits.written().into())),
    ];
    table(common.into_iter().chain(of_kind(task, paper)).chain([("html", text(html))]))
}

/// `owner` says whose it is. `variant` is the one that its hand-ins are to state.
pub fn students_copy(marker: &mut Marker<'_>, sheet: &Sheet, owner: &[String], variant: Option<usize>) -> Read<String> {
    let (opening, asked) = sheet.parts()?;
    let mut questions = Vec::new();
    for (position, blocks) in asked.into_iter().enumerate() {
        let (task, paper) = marker.task_on_paper(position)?;
        questions.push(Value::from(question(task, paper, render::fragment(blocks))));
    }
    let whole = table([
        ("format", Some(1.into())),
        ("students_copy", flag(true)),
        ("title", text(sheet.title())),
        ("owner", text(owner.join(" · "))),
        ("variant", variant.map(|variant| (variant as i64 + 1).into())),
        ("given", text(given(&marker.paper)?)),
        ("html", text(render::fragment(opening))),
        ("question", Some(questions.into())),
    ]);
    Ok(format!("{HEAD}{whole}"))
}
