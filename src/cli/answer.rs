//! The `try` command.

use itertools::Itertools;

use super::sheets::{variant, warn};
use super::{Ended, Run, arguments, outputs, print};
use crate::diagnostic::{Code, Diagnostic};
use crate::homework::assignment::Grade;
use crate::homework::course::Response;
use crate::homework::feedback::{Marked, PLAIN, Preview, Sheet, Status};
use crate::homework::marking::{Disclosure, Marker};
use crate::report::document::literal;
use crate::report::render::{self, Layout};
use crate::solver::strategy::Verdict;

impl Run {
    /// `try` on a students' copy.
    fn preview(&self, flags: &arguments::Try, marker: &mut Marker<'_>, position: usize) -> Ended {
        if flags.reveal || !self.common.output.is_empty() {
            let message = "a students' copy has no key to reveal, and no feedback to write";
            return Err(Diagnostic::new(Code::Parameter, message).hint("leave out --reveal and -o").into());
        }
        let preview = Preview::new(marker, position, &flags.answer)?;
        let verdict = if preview.status() == Status::Unclear { Verdict::Undecided } else { Verdict::Proved };
        if self.common.json {
            print(&render::document(verdict, preview.json()))?;
        } else {
            let mut data = preview.data(PLAIN);
            data["owner"] = literal(&marker.paper.examiner.assignment.questions[position].id).into();
            self.say("terminal/preview.md", data)?;
        }
        Ok(verdict)
    }

    pub fn try_answer(&self, flags: &arguments::Try) -> Ended {
        outputs::plan(&self.common.output, &[], None)?;
        self.with_any_examiner(&flags.assignment, |mut examiner| {
            if flags.reveal {
                examiner.key = Disclosure::Shown;
            }
            examiner.typesets = !self.common.output.is_empty();
            let assignment = examiner.assignment;
            let unknown = || {
                Diagnostic::new(Code::Parameter, format!("there is no question {:?}", flags.question))
                    .hint(format!("the questions are {}", assignment.ids()))
            };
            let position = assignment.position(&flags.question).ok_or_else(unknown)?;
            let of_student = flags.student.as_ref().map_or(0, |id| assignment.variants.of_student(id));
            let variant = flags.variant.as_ref().map_or(Ok(of_student), |name| variant(assignment, name))?;
            let mut marker = Marker::new(&examiner, variant)?;
            if assignment.copy.is_some() {
                return self.preview(flags, &mut marker, position);
            }
            let question = &assignment.questions[position];
            let response = Response::typed(&flags.answer);
            let warnings = warn(marker.task(position)?.warning().as_slice(), &[]);
            let answer = Marked::new(&mut marker, position, &response, &[])?;
            if examiner.typesets {
                let sheet = Sheet::new(&mut marker, Disclosure::Hidden)?;
                let (page, _) = sheet.page(
                    &assignment.owner(None, variant),
                    answer.below(&sheet.questions[position].0, &response, question.points, &examiner)?,
                );
                self.write(&self.documents(&page, &self.common.output, Layout::Article)?)?;
            }
            let verdict = if answer.mark.grade == Grade::Review { Verdict::Undecided } else { Verdict::Proved };
            if self.common.json {
                let mut json = serde_json::json!(answer.json(question));
                json["variant"] = (variant + 1).to_string().into();
                json["warnings"] = warnings.into();
                print(&render::document(verdict, json))?;
            } else {
                let mut data = answer.data(PLAIN, &response, question.points);
                data["owner"] =
                    literal(&[question.id.clone()].into_iter().chain(assignment.owner(None, variant)).join(", "))
                        .into();
                self.say("terminal/try.md", data)?;
            }
            Ok(verdict)
        })
    }
}
