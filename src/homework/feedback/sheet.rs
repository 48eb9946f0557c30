//! The problem sheet of one variant, with its solutions.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::wording::{TYPESET, key_data, theorem_data};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::homework::answer::selection::letter;
use crate::homework::assignment::{Approach, Comparison, Destination, Kind, Limits, Read};
use crate::homework::marking::{Disclosure, Marker, Task};
use crate::kernel::expr::{Expr, Function, Symbol};
use crate::language::script::{Checked, Report};
use crate::language::syntax::Definition;
use crate::report::document::{self, Block, Document, Figures, Host, Inline, Medium, Sections, literal};
use crate::report::handout::Runner;

/// The teacher's texts for one variant.
pub struct Sheet {
    title: Vec<Inline>,
    opening: Vec<Block>,
    /// For each question, what is asked and its solution.
    pub questions: Vec<(Vec<Block>, Block)>,
    /// The claims in those texts, and the faults.
    pub report: Report,
}

/// The rules that an answer is held to, which students must be told.
fn rules(task: &Task<'_>) -> Data {
    let (question, style) = (task.question, TYPESET);
    let network = task.check.network.as_ref().map(|limits| {
        let [layers, neurons, width] = limits.most;
        let inputs = task.inputs.iter().map(|input| style.expr(&input.into())).join(", ");
        json!({
            "layers": layers,
            "neurons": neurons,
            "width": width,
            "unit": if limits.slope.is_some() { "leaky ReLU" } else { Limits::name(limits.unit()) },
            "slope": limits.slope.as_ref().map(|slope| style.term(slope)),
            "is_strict": limits.is_strict,
            "sigma": ((limits.unit() != Function::Relu || limits.slope.is_some()) && task.vocabulary.sigma.is_some()).then_some(r"\sigma"),
            "output": limits.output.map(Limits::name),
            "inputs": inputs,
        })
    });
    let theorem = task.construction.as_ref().map(|construction| {
        let lecture = &construction.lecture;
        let design = construction.lecture.design();
        let rho = construction.options.rho.as_ref().map(|rho| style.expr(&rho.value));
        json!({
            "target": style.term(&construction.written.term),
            "dim": design.dimension(),
            "eps": style.expr(&lecture.eps),
            "rho": rho,
            "sample": design.sample.name(),
            "pulse": design.pulse.name(),
        })
    });
    let (bound_points, relation) = match question.kind {
        Kind::Theorem { bound_points, .. } => (Some(bound_points.to_string()), None),
        Kind::Chain { relation, .. } => (None, Some(style.relation(relation))),
        _ => (None, None),
    };
    let exercise = task.exercise.as_ref().map(|exercise| {
        // Whether the teacher has written a proof is not for the sheet to say.
        let stated = |checked: &Checked| {
            let mut data = theorem_data(checked, style, |writer| writer.statement());
            data["verdict"] = Data::Null;
            data
        };
        let lemmas = if let Kind::Proof { lemmas, .. } = &question.kind { lemmas.as_slice() } else { &[] };
        json!({
            "definitions": exercise.definitions.iter().map(|own| style.definition(own, ":=")).collect_vec(),
            "lemmas": exercise.lemmas.iter().map(stated).collect_vec(),
            "theorem": stated(&exercise.stated),
            "citable": exercise.assumptions().into_iter().chain(lemmas).collect_vec(),
        })
    });
    let approach = |approach: &Approach| {
        let end = if approach.to == Destination::Zero { "0" } else { r"\infty" };
        format!(r"{} \to {end}", style.expr(&Expr::from(&Symbol::new(&approach.name))))
    };
    json!({
        "order": if let Comparison::Order(approaches) = &question.comparison { approaches.iter().map(approach).join(", ") } else { String::new() },
        "is_set": question.comparison == Comparison::Unordered,
        "off_jumps": question.comparison == Comparison::OffJumps,
        "multiple": question.takes_several,
        "justify": question.justify.map(|share| share.to_string()),
        "exercise": exercise,
        "network": network,
        "theorem": theorem,
        "bound_points": bound_points,
        "start": task.start.as_ref().map(|start| style.term(&start.term)),
        "relation": relation,
        "tolerance": task.check.tolerance.as_ref().map(|most| most.shown(style)),
        "length": if question.comparison == Comparison::Unordered { 1 } else { task.length },
        "names": question.names.iter().map(|name| style.expr(&Expr::from(&Symbol::new(name)))).join(", "),
        "allowed": question.allowed,
        "choice": task.check.choice.is_some(),
        "manual": matches!(question.kind, Kind::Manual),
    })
}

fn question(
    marker: &mut Marker<'_>,
    position: usize,
    runner: &mut Runner<'_>,
    solutions: Disclosure,
) -> Read<(Vec<Block>, Block)> {
    let templates = marker.paper.examiner.templates;
    let question = &marker.paper.examiner.assignment.questions[position];
    let prose = |runner: &mut Runner<'_>, text: &Option<Excerpt>| {
        text.as_ref().map(|text| runner.blocks(text)).unwrap_or_default()
    };
    let heading = |id: &str, is_part: bool, points: Option<String>| {
        templates.blocks(
            "grade/heading.md",
            json!({ "id": literal(id), "is_part": is_part, "points": points }),
            Figures::new(),
        )
    };
    let mut asked = Vec::new();
    if let Some((id, prompt)) = &question.stem {
        asked.extend(heading(id, false, None)?.into_iter().chain(prose(runner, prompt)));
    }
    asked.extend(
        heading(&question.id, question.is_part, Some(question.points.to_string()))?
            .into_iter()
            .chain(prose(runner, &question.prompt)),
    );
    if let Kind::Choice(choices) = &question.kind {
        let item = |(position, choice)| {
            Block::Paragraph([vec![Inline::Text(format!("({}) ", letter(position)))], runner.text(choice)].concat())
        };
        asked.extend(choices.iter().enumerate().map(item));
    }
    let (task, paper) = marker.task_on_paper(position)?;
    asked.extend(templates.blocks("grade/rules.md", rules(task), Figures::new())?);
    let mut solution = match solutions {
        Disclosure::Shown => {
            let mut key = key_data(task, TYPESET);
            // A key does not show what a network or a chain looks like.
            if task.check.network.is_some() || task.start.is_some() {
                key["model"] = paper.model_answer(question)?.map(|model| model.displayed()).into();
            }
            templates.blocks("grade/key.md", json!({ "key": key }), Figures::new())?
        }
        Disclosure::Hidden => Vec::new(),
    };
    runner.begin_solution();
    solution.extend(prose(runner, &question.solution));
    runner.end_solution();
    Ok((asked, Block::Statement(document::Kind::SOLUTION.anchor(None, None), Vec::new(), solution)))
}

impl Sheet {
    /// The claims in the solutions are judged in any case. The keys are derived only if they will be shown.
    pub fn new(marker: &mut Marker<'_>, solutions: Disclosure) -> Read<Self> {
        let paper = &marker.paper;
        let (examiner, assignment) = (paper.examiner, paper.examiner.assignment);
        let mut runner = Runner::new(paper.script.clone(), examiner.setting());
        let shown = |definition: &Definition| {
            TYPESET.definition(
                &Definition { body: paper.filled(&definition.body, &definition.parameters), ..definition.clone() },
                ":=",
            )
        };
        let given = paper
            .script
            .own_definitions()
            .filter(|definition| paper.given.contains(&definition.name))
            .map(shown)
            .collect_vec();
        let title = runner.text(&assignment.title);
        let mut opening = assignment.instructions.as_ref().map(|text| runner.blocks(text)).unwrap_or_default();
        let data = json!({ "given": given, "points": assignment.points().to_string() });
        opening.extend(examiner.templates.blocks("grade/sheet.md", data, Figures::new())?);
        let questions = (0..assignment.questions.len())
            .map(|position| question(marker, position, &mut runner, solutions))
            .try_collect()?;
        Ok(Self { title, opening, questions, report: runner.finish() })
    }

    /// A page with this sheet's title. `owner` says whose it is. The faults are references that lead nowhere.
    pub fn page(&self, owner: &[String], blocks: Vec<Block>) -> (Document, Vec<Diagnostic>) {
        let subtitle = if owner.is_empty() { Vec::new() } else { vec![Inline::Text(owner.join(" · "))] };
        let mut document = Document { title: self.title.clone(), subtitle, blocks, ..Document::default() };
        document.settle_headings();
        let faults = document.number(Sections::Plain);
        (document, faults)
    }

    pub fn title(&self) -> String {
        Inline::plain(&self.title)
    }

    /// The top of the students' sheet and each of its questions, numbered as on the whole sheet.
    pub fn parts(&self) -> Read<(Vec<Block>, Vec<Vec<Block>>)> {
        let parts = [&self.opening].into_iter().chain(self.questions.iter().map(|(asked, _)| asked));
        let (mut document, faults) = self.page(&[], parts.cloned().map(Block::Quote).collect());
        if let Some(fault) = faults.into_iter().next() {
            return Err(fault);
        }
        document.drop_solutions();
        let mut parts =
            document.for_medium(Medium::Pages).blocks.into_iter().map(|mut part| part.bodies_mut().concat());
        Ok((parts.next().unwrap_or_default(), parts.collect()))
    }

    pub fn document(&self, owner: &[String], solutions: Disclosure) -> Read<Document> {
        let is_empty = |solution: &Block| matches!(solution, Block::Statement(_, _, body) if body.is_empty());
        let mut blocks = self.opening.clone();
        for (asked, solution) in &self.questions {
            blocks.extend_from_slice(asked);
            if !is_empty(solution) {
                blocks.push(solution.clone());
            }
        }
        let (mut document, faults) = self.page(owner, blocks);
        if let Some(fault) = faults.into_iter().next() {
            return Err(fault);
        }
        if solutions == Disclosure::Hidden {
            document.drop_solutions();
        }
        Ok(document)
    }
}
