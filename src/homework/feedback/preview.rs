//! What a student is told before handing in: how an answer is read, and any fault that shows without the key.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::graphs::graphs;
use super::wording::{Marked, PLAIN, TYPESET};
use crate::budget;
use crate::homework::assignment::{Grade, Kind, Question, Read};
use crate::homework::course::Response;
use crate::homework::marking::{self, Doubt, Examiner, Finding, Mark, Marker, Task, Unreadable};
use crate::networks::layers::Shape;
use crate::report::document::{self, Block, Figures, Style};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Blank,
    /// It has one reading, and no fault shows.
    Read,
    /// It is proved to have a fault.
    Faulty,
    /// As it stands, it would wait for a person.
    Unclear,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["blank", "read", "faulty", "unclear"][self as usize]
    }
}

pub struct Preview<'a> {
    question: &'a Question,
    response: Response,
    marked: Marked,
    shape: Option<Shape>,
    figures: Figures,
}

fn figures(task: &Task<'_>, mark: &Mark, shape: &Shape) -> Figures {
    let outputs = &mark.readings[0].values;
    let diagram =
        (outputs.len() == 1 && !shape.skips && !shape.widths.is_empty()).then(|| document::layers(shape, |_, _| None));
    let labels = (1..=outputs.len())
        .map(|number| if outputs.len() == 1 { "output".into() } else { format!("output {number}") })
        .collect_vec();
    let has_parameters = outputs.iter().flat_map(|output| output.symbols()).any(|symbol| !task.inputs.contains(symbol));
    let graph = match task.domain.bindings(&task.inputs).as_slice() {
        [over] if !has_parameters && !over.region.is_discrete() => {
            graphs(outputs, &labels.iter().map(String::as_str).collect_vec(), over, None)
        }
        _ => None,
    };
    [("layers", diagram), ("graph", graph)].into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect()
}

impl<'a> Preview<'a> {
    /// `marker` is that of a students' copy.
    pub fn new(marker: &mut Marker<'a>, position: usize, text: &str) -> Read<Self> {
        let (response, typesets) = (Response::typed(text), marker.paper.examiner.typesets);
        let marked = Marked::new(marker, position, &response, &[])?;
        let task = marker.task(position)?;
        let shape = match marked.mark.readings.as_slice() {
            [only] if !only.values.is_empty() => {
                budget::separately(task.script.effort.steps, || marking::shape(task, only)).0
            }
            _ => None,
        };
        let figures = shape.iter().filter(|_| typesets).flat_map(|shape| figures(task, &marked.mark, shape)).collect();
        Ok(Self { question: task.question, response, marked, shape, figures })
    }

    fn has_several_readings(&self) -> bool {
        let own = self.marked.mark.readings.iter().filter(|reading| !reading.is_side);
        !own.map(|reading| reading.shown(PLAIN)).all_equal()
    }

    pub fn status(&self) -> Status {
        let mark = &self.marked.mark;
        match &mark.finding {
            Finding::Blank => Status::Blank,
            Finding::Open(Doubt::Justification { finding, .. }) if matches!(**finding, Finding::Wrong(_)) => {
                Status::Faulty
            }
            Finding::Wrong(_) | Finding::Unjustified => Status::Faulty,
            _ if self.has_several_readings() => Status::Unclear,
            Finding::Open(Doubt::Manual | Doubt::Justification { .. }) => Status::Read,
            _ if mark.grade == Grade::Review => Status::Unclear,
            _ => Status::Read,
        }
    }

    /// The line of the answer at which the reading stops: what stands before the cause, the cause, and the rest.
    pub fn around_fault(&self) -> Option<[String; 3]> {
        let Finding::Open(Doubt::Unreadable(Unreadable { span: Some(span), .. })) = &self.marked.mark.finding else {
            return None;
        };
        let text = self.response.text().replace("{,}", ",");
        let (before, own, after) = (text.get(..span.start)?, text.get(span.range())?, text.get(span.end..)?);
        Some([before.rsplit('\n').next()?, own, after.split('\n').next()?].map(String::from))
    }

    /// Whether the finding says nothing that rests on the missing key.
    fn has_remark(&self) -> bool {
        match &self.marked.mark.finding {
            Finding::Open(Doubt::Justification { finding, .. }) => matches!(**finding, Finding::Wrong(_)),
            Finding::Right | Finding::Blank | Finding::Unjustified | Finding::Open(Doubt::Manual) => false,
            _ => true,
        }
    }

    fn network(&self) -> Data {
        let size = |shape: &Shape| {
            let widths = shape.widths.iter().map(ToString::to_string).collect_vec();
            json!({ "widths": widths, "units": shape.neurons().to_string() })
        };
        self.shape.as_ref().filter(|shape| !shape.widths.is_empty()).map_or(Data::Null, size)
    }

    pub fn data(&self, style: Style) -> Data {
        let mut data = self.marked.data(style, &self.response, self.question.points);
        let finding = &self.marked.mark.finding;
        let is_checked = matches!(self.question.kind, Kind::Chain { .. } | Kind::Proof { .. });
        let cites = matches!(&self.question.kind, Kind::Proof { lemmas, .. } if !lemmas.is_empty());
        data["status"] = self.status().name().into();
        data["network"] = self.network();
        data["has_remark"] = self.has_remark().into();
        data["has_several_readings"] = self.has_several_readings().into();
        data["steps_hold"] = (is_checked && matches!(finding, Finding::Right)).into();
        data["lacks_justification"] = matches!(finding, Finding::Unjustified).into();
        data["may_lack_lemmas"] = (cites && matches!(finding, Finding::Open(Doubt::Gap(_)))).into();
        data
    }

    pub fn blocks(&self, examiner: &Examiner<'_>) -> Read<Vec<Block>> {
        let fill = |name: &str, figures: Figures| examiner.templates.blocks(name, self.data(TYPESET), figures);
        let remark = if self.has_remark() { self.marked.blocks(examiner)? } else { Vec::new() };
        Ok([fill("grade/preview.md", Figures::new())?, remark, fill("grade/network.md", self.figures.clone())?]
            .concat())
    }

    pub fn json(&self) -> Data {
        let mark = &self.marked.mark;
        json!({
            "id": self.question.id,
            "status": self.status().name(),
            "read_as": self.marked.shown.read_as(),
            "passed_over": self.marked.shown.passed,
            "network": self.network(),
            "code": self.has_remark().then(|| mark.finding.code()),
            "feedback": self.has_remark().then_some(&self.marked.feedback),
        })
    }
}
