//! What the review desk shows of a group: the question, the key, the answer and the reason.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Value as Data, json};

use super::{Gradebook, Group};
use crate::homework::assignment::{Points, Read};
use crate::homework::course::Response;
use crate::homework::feedback::{Marked, Sheet, TYPESET};
use crate::homework::marking::{Disclosure, Doubt, Examiner, Finding, Marker};
use crate::report::document::{Block, Figures, Inline, abridged};
use crate::report::render;

/// A longer one is shown only as it was typed.
const LONGEST_FORMULA: usize = 2000;

/// A variant's questions, and its sheet with the keys.
struct Variant<'a> {
    marker: Marker<'a>,
    sheet: Sheet,
}

pub struct Desk<'a> {
    pub book: &'a Gradebook<'a>,
    pub groups: Vec<Group>,
    examiner: &'a Examiner<'a>,
    variants: FxHashMap<usize, Variant<'a>>,
}

/// An answer with the formulas between its dollar signs typeset, if it has any. All else in it stays text.
fn typeset(answer: &str) -> Vec<Block> {
    let text = ["$$", r"\(", r"\)", r"\[", r"\]"]
        .iter()
        .fold(answer.replace(r"\\", r"\\ "), |text, sign| text.replace(sign, "$"));
    let text = if text.contains('$') || !text.contains('\\') { text } else { format!("${text}$") };
    let piece = |(position, text): (usize, &str)| {
        if position % 2 == 1 && text.len() < LONGEST_FORMULA {
            return vec![Inline::Math(text.replace("{align*}", "{aligned}").replace("{align}", "{aligned}").into())];
        }
        Itertools::intersperse(text.split('\n').map(|line| Inline::Text(line.into())), Inline::Break).collect()
    };
    if text.contains('$') {
        vec![Block::Paragraph(text.split('$').enumerate().flat_map(piece).collect())]
    } else {
        Vec::new()
    }
}

impl<'a> Desk<'a> {
    /// `book` has no decisions in it.
    pub fn new(book: &'a Gradebook<'a>, examiner: &'a Examiner<'a>) -> Self {
        Self { book, groups: book.groups(), examiner, variants: FxHashMap::default() }
    }

    fn variant(&mut self, group: usize) -> Read<&mut Variant<'a>> {
        let variant = self.book.rows[self.groups[group].members[0]].variant;
        if !self.variants.contains_key(&variant) {
            let mut marker = Marker::new(self.examiner, variant)?;
            let sheet = Sheet::new(&mut marker, Disclosure::Shown)?;
            self.variants.insert(variant, Variant { marker, sheet });
        }
        Ok(self.variants.get_mut(&variant).expect("it was just put in"))
    }

    /// A group's line in the list.
    pub fn summary(&self, group: &Group) -> Data {
        let question = &self.book.assignment.questions[group.position];
        let answer = self.book.class.students[group.members[0]].responses[group.position].text();
        json!({ "question": question.id, "out_of": question.points.to_string(), "answer": abridged(answer) })
    }

    fn reason(&self, marked: &Marked, response: &Response, out_of: Points) -> Read<String> {
        let head = self.examiner.templates.blocks(
            "grade/reading.md",
            marked.data(TYPESET, response, out_of),
            Figures::new(),
        )?;
        Ok(render::fragment([head, marked.blocks(self.examiner)?].concat()))
    }

    /// Its fields that end in `html` are markup, and all others are text.
    pub fn card(&mut self, index: usize) -> Read<Data> {
        let (book, Group { position, members }) = (self.book, &self.groups[index]);
        let (position, first, question) = (*position, members[0], &book.assignment.questions[*position]);
        let (student, mark) = (&book.class.students[first], &book.rows[first].answers[position].mark);
        let names = members
            .iter()
            .map(|member| &book.class.students[*member])
            .map(|own| own.name.iter().chain([&own.id]).dedup().join(" · "));
        let earlier = question.follows.iter().map(|(_, source)| json!({ "question": book.assignment.questions[*source].id, "answer": student.responses[*source].text() }));
        let (least, most) = match mark.finding {
            Finding::Open(Doubt::Justification { earned, share, .. }) => (earned, [earned, share].into_iter().sum()),
            _ => (Points::NONE, question.points),
        };
        let half = [least, most].into_iter().sum::<Points>().share(2);
        let mut card = json!({
            "students": names.collect_vec(),
            "answer": student.responses[position].text(),
            "answer_html": render::fragment(typeset(student.responses[position].text())),
            "earlier": earlier.collect_vec(),
            "points": { "none": least.to_string(), "half": half.to_string(), "full": most.to_string() },
            "reason_html": self.reason(&book.rows[first].answers[position], &student.responses[position], question.points)?,
        });
        let questions = &self.variant(index)?.sheet.questions;
        let first_part = (0..position).rfind(|earlier| book.assignment.questions[*earlier].stem.is_some());
        let stem = first_part
            .filter(|_| question.is_part && question.stem.is_none())
            .map(|first| questions[first].0.as_slice());
        let is_part = |block: &&Block| matches!(block, Block::Heading(3, ..));
        let stem = stem.into_iter().flatten().take_while(|block| !is_part(block));
        let (asked, solution) = &questions[position];
        card["prompt_html"] = render::fragment(stem.chain(asked).cloned().collect()).into();
        card["key_html"] = render::fragment(solution.clone().bodies_mut().concat()).into();
        Ok(card)
    }

    /// The checker's mark for what a person has typed in place of a group's answer.
    pub fn retyped(&mut self, index: usize, text: &str) -> Read<Data> {
        let (book, Group { position, members }) = (self.book, &self.groups[index]);
        let (position, student, response) = (*position, &book.class.students[members[0]], Response::typed(text));
        let question = &book.assignment.questions[position];
        let earlier = question.follows.iter().map(|(_, source)| &student.responses[*source]).collect_vec();
        let marked = Marked::new(&mut self.variant(index)?.marker, position, &response, &earlier)?;
        // A justification is not retyped, so its points are for the reviewer to add.
        let is_whole = response != Response::Blank && question.justify.is_none();
        let read_as = marked.shown.read_as().map(|reading| format!("Read as `{reading}`. ")).unwrap_or_default();
        Ok(json!({
            "html": self.reason(&marked, &response, question.points)?,
            "points": marked.mark.points.filter(|_| is_whole).map(|points| points.to_string()),
            "comment": read_as + &marked.feedback.replace('*', r"\*"),
        }))
    }
}
