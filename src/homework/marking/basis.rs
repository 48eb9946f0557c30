//! What a person's decision on a question rests on: its points, and all that says which answers are right.

use itertools::Itertools;

use super::paper::Paper;
use super::task::Task;
use crate::diagnostic::Excerpt;
use crate::hash;
use crate::homework::assignment::{Comparison, Kind, Question};
use crate::notation::{Shape, Term, relation_signs};

impl Question {
    /// As the teacher wrote it, since how formulas are printed may change between releases.
    fn terms(&self) -> Vec<String> {
        let written = |text: &Option<Excerpt>| text.as_ref().map(|text| text.text.clone()).unwrap_or_default();
        let mut terms = vec![self.points.to_string(), self.inputs.join(","), self.names.join(",")];
        terms.extend(
            [&self.test.key, &self.test.tolerance, &self.test.accept, &self.over, &self.condition].map(written),
        );
        if let Some(limits) = &self.test.network {
            terms.extend(limits.most.map(|most| most.iter().join("")));
            terms.extend([limits.activation, limits.output].map(|unit| unit.map_or("", |unit| unit.name()).into()));
            terms.extend(limits.slope.iter().map(ToString::to_string).chain(limits.is_strict.then(|| "strict".into())));
        }
        match &self.comparison {
            Comparison::Exact => {}
            Comparison::OffJumps => terms.push("jumps".into()),
            Comparison::Unordered => terms.push("unordered".into()),
            Comparison::Order(approaches) => terms.extend(approaches.iter().map(ToString::to_string)),
        }
        terms.extend(
            self.takes_several
                .then(|| "multiple".into())
                .into_iter()
                .chain(self.justify.map(|share| share.to_string())),
        );
        match &self.kind {
            Kind::Formula | Kind::Manual => {}
            Kind::Proof { statement, lemmas } => terms.extend([statement.text.clone(), lemmas.join(",")]),
            Kind::Choice(choices) => terms.extend(choices.iter().map(|choice| choice.text.clone())),
            Kind::Chain { from, relation } => terms.extend([from.text.clone(), relation_signs(*relation).0.into()]),
            Kind::Theorem { target, options, bound_points } => {
                terms.extend([target.text.clone(), bound_points.to_string()]);
                terms.extend(options.iter().map(|(name, value)| format!("{name}={}", value.text)));
            }
        }
        terms
    }
}

fn files(term: &Term) -> Vec<&str> {
    match &term.shape {
        Shape::Text(name) => vec![name],
        _ => term.parts().into_iter().flat_map(files).collect(),
    }
}

/// A hash of the question, and of the definitions, varied numbers and files that it uses.
pub fn of(paper: &Paper<'_>, task: &Task<'_>) -> u64 {
    let variants = &paper.examiner.assignment.variants;
    let mut texts = task.question.terms();
    for definition in paper.script.own_definitions().filter(|definition| task.uses.contains(&definition.name)) {
        texts.push(match variants.names.iter().position(|name| *name == definition.name) {
            Some(position) => variants.values[paper.variant][position].text.clone(),
            None => definition.source.place(definition.span).text().into(),
        });
        let contents = files(&definition.body).into_iter().filter_map(|name| (paper.script.loader)(name).ok());
        texts.extend(contents.map(|file| {
            file.text().map_or_else(|_| hash::of(&[&file.bytes]).to_string(), |source| source.text.clone())
        }));
    }
    let texts = texts.iter().map(|text| text.split_whitespace().join("")).collect_vec();
    hash::of(&texts.iter().map(String::as_bytes).collect_vec())
}
