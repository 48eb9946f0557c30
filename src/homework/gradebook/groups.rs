//! The answers under review, in groups that one decision serves.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Gradebook, StudentMarks};
use crate::homework::answer::unframed;
use crate::homework::assignment::Assignment;
use crate::homework::course::Student;
use crate::homework::marking::{Doubt, Finding};

/// Students who gave the same answer to the same question.
pub struct Group {
    pub position: usize,
    /// Their rows in the gradebook.
    pub members: Vec<usize>,
}

/// All that a person's decision may depend on.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    position: usize,
    basis: u64,
    /// Only if the prompt may differ between variants.
    variant: Option<usize>,
    code: &'a str,
    answer: String,
    earlier: Vec<String>,
    /// Only if the text does not tell what the student wrote.
    student: Option<&'a str>,
}

/// Without markup, and without the spaces that never matter.
fn normalised(answer: &str) -> String {
    let is_sign = |sign: char| "()[]{},=<>*/^+".contains(sign);
    let join = |text: String, word: &str| {
        let is_tied = text.is_empty()
            || text.ends_with(is_sign) && word.starts_with(is_sign)
            || text.ends_with(|sign| is_sign(sign) && !")]}".contains(sign))
            || word.starts_with(|sign| is_sign(sign) && !"([{".contains(sign));
        text + if is_tied { "" } else { " " } + word
    };
    let lines = unframed(answer)
        .lines()
        .map(|line| line.split_whitespace().fold(String::new(), join))
        .filter(|line| !line.is_empty())
        .join("\n");
    // A sentence may start with a capital.
    match lines.split_once(' ') {
        Some((first, rest))
            if first.len() > 2
                && first.chars().all(|sign| sign.is_ascii_alphabetic())
                && !crate::language::syntax::is_symbol(first) =>
        {
            format!("{} {rest}", first.to_lowercase())
        }
        _ => lines,
    }
}

impl Assignment {
    /// Whether the text of a question, or of the question that it is a part of, is computed.
    fn computes_prompt(&self, position: usize) -> bool {
        let own = &self.questions[position];
        let stem = self.questions[..=position]
            .iter()
            .rev()
            .find_map(|question| question.stem.as_ref())
            .filter(|_| own.is_part);
        let texts = own.prompt.iter().chain(stem.and_then(|(_, prompt)| prompt.as_ref())).chain(&self.instructions);
        texts.into_iter().any(|text| text.text.contains("pulsecheck"))
    }
}

impl Gradebook<'_> {
    fn likeness<'a>(&self, student: &'a Student, row: &'a StudentMarks, position: usize) -> Likeness<'a> {
        let (mark, question) = (&row.answers[position].mark, &self.assignment.questions[position]);
        // These findings rest on the reading alone, however it was spelled.
        let is_as_read = matches!(
            mark.finding,
            Finding::Open(Doubt::NoWork | Doubt::LooseEnd | Doubt::Stray(_) | Doubt::Forbidden(_) | Doubt::Waits(_))
        );
        let shown = &row.answers[position].shown;
        let reading = shown.read_as().filter(|_| is_as_read && shown.passed.is_empty());
        let is_own = matches!(mark.finding, Finding::Open(Doubt::Damaged(_) | Doubt::OtherVariant(_)))
            || student.responses[position].text().is_empty();
        Likeness {
            position,
            basis: self.bases[row.variant][position],
            variant: self.assignment.computes_prompt(position).then_some(row.variant),
            code: mark.finding.code(),
            answer: reading.unwrap_or_else(|| normalised(student.responses[position].text())),
            earlier: question.follows.iter().map(|(_, source)| normalised(student.responses[*source].text())).collect(),
            student: is_own.then_some(&student.id),
        }
    }

    /// The largest come first.
    pub fn groups(&self) -> Vec<Group> {
        let waiting = self.waiting().into_group_map_by(|&(index, position)| {
            self.likeness(&self.class.students[index], &self.rows[index], position)
        });
        let groups = waiting
            .into_values()
            .map(|own| Group { position: own[0].1, members: own.into_iter().map(|(index, _)| index).collect() });
        groups.sorted_by_key(|group| (Reverse(group.members.len()), group.position, group.members[0])).collect()
    }
}
