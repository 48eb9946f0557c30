//! From the rows of a table to students.

use itertools::Itertools;

use super::attempts::{self, Entry};
use super::cell::{self, Cell, Origin};
use super::columns::{self, Answers, Layout, System};
use super::exported::{with_canvas_equations, with_moodle_lines};
use super::gradebooks::Gradebook;
use super::html::{self, Page};
use super::labels::{is_number, key};
use super::loss::Loss;
use super::questions::Questions;
use super::ragged::{Damage, Shape};
use super::sections::Transcript;
use super::table::{Row, Table};
use super::{Class, Reading, Response, Student, Wanted, fault, listed, quoted};
use crate::diagnostic::Diagnostic;

/// What a row of totals is called.
#[rustfmt::skip]
const SUMMARIES: &[&str] = &[
    "total", "totals", "grand total", "sum", "count", "mean", "median", "average", "class average", "group average",
    "overall average",
];
/// Words that mark a remark below the table.
const REMARKS: &[&str] =
    &["exported", "generated", "downloaded", "printed", "report", "total", "end", "source", "note", "rows", "records"];
const UNFINISHED: &[&str] = &["in progress", "never submitted", "overdue", "draft"];

impl Class {
    /// Reads a CSV file or a workbook with a row for each attempt. With nothing `wanted`, it is a roster.
    pub fn from_table(name: &str, bytes: &[u8], wanted: &[Wanted], reading: &Reading) -> Result<Self, Diagnostic> {
        let (questions, mut notes) = (Questions::new(wanted), Vec::new());
        let fit = |row: &Row| columns::fit(row, &questions, reading);
        let mut table = Table::read(name, bytes, reading.sheet.as_deref(), &fit, &mut notes)?;
        let layout = Layout::new(&table, &questions, reading, &mut notes)?;
        skip_summaries(&mut table.rows, &layout, &mut notes);

        let reader = Reader { table: &table, layout: &layout, questions: &questions, shape: Shape::of(&table) };
        let entries = table.rows.iter().filter_map(|row| reader.entry(row, &mut notes).transpose()).try_collect()?;
        let entries = attempts::choose(&table, &layout, entries, reading.attempt, &mut notes)?;
        if entries.is_empty() {
            return Err(fault(format!("{name} has a header and no students")).hint("check that it was saved whole"));
        }
        let gradebook = Gradebook::new(&table, &entries, &mut notes);
        let students = entries.into_iter().map(|entry| entry.student).collect();
        let losses = [reader.losses(), table.losses.clone()].concat();
        Ok(Self {
            students,
            notes,
            losses,
            may_have_other_ids: layout.has_sids && layout.email.is_none(),
            download: None,
            gradebook,
        })
    }
}

/// Why an attempt in this state cannot be marked, if it cannot.
pub fn unfinished(state: &str) -> Option<String> {
    let is_unfinished = UNFINISHED.iter().any(|unfinished| state.to_lowercase().starts_with(unfinished));
    is_unfinished.then(|| format!("the attempt was not handed in: its state is {}", quoted(state)))
}

/// Takes out Canvas's row of points, and the totals and remarks below the last student.
fn skip_summaries(rows: &mut Vec<Row>, layout: &Layout, notes: &mut Vec<String>) {
    let is_footer = |row: &Row| {
        let filled = row.values().filter(|value| !value.is_empty()).collect_vec();
        let first = filled.first().copied().unwrap_or_default();
        let words = key(first);
        let is_sentence = first.contains(' ') && filled.len() == 1;
        let is_remark = is_sentence && (first.starts_with('#') || words.split(' ').any(|word| REMARKS.contains(&word)));
        let is_rule = filled.iter().all(|value| value.chars().all(|c| "-=_*`~".contains(c)));
        let is_summary = SUMMARIES.contains(&words.as_str());
        is_rule || (row.field(layout.id).is_none_or(|id| id == first) && (is_remark || is_summary))
    };
    let end = rows.iter().rposition(|row| !is_footer(row)).map_or(0, |last| last + 1);
    let footers = rows.split_off(end);
    let points = rows.extract_if(.., |row| row.value(0).eq_ignore_ascii_case("Points Possible"));
    let skipped = points.chain(footers).map(|row| row.shown()).collect_vec();
    if !skipped.is_empty() {
        notes.push(format!("skipped as not a student: {}", skipped.join(", ")));
    }
}

struct Reader<'a> {
    table: &'a Table<'a>,
    layout: &'a Layout,
    questions: &'a Questions<'a>,
    shape: Shape,
}

impl Reader<'_> {
    fn entry<'r>(&self, row: &'r Row, notes: &mut Vec<String>) -> Result<Option<Entry<'r>>, Diagnostic> {
        let name = self.layout.name.iter().flat_map(|&column| row.value(column).split_whitespace()).join(" ");
        let id = self.id(row, &name)?;
        let mut responses = self.responses(row, &id, notes);
        if id.is_empty() {
            if name.is_empty() && responses.iter().all(|response| *response == Response::Blank) {
                notes.push(format!("skipped, with neither a student nor answers: {}", row.shown()));
                return Ok(None);
            }
            let what = if name.is_empty() { "these answers have".into() } else { format!("{} has", quoted(&name)) };
            let fault = self.table.fault(row, format!("{what} no student's id"));
            return Err(fault.hint("fill it in, or take the ids from another column with `--column student=HEADER`"));
        }
        let unfinished = row.field(self.layout.state).and_then(unfinished);
        if let Some(cause) = &unfinished {
            doubt_all(&mut responses, cause);
        }
        if let Some(damage) = self.shape.damage(row) {
            self.contain(&damage, row, &mut responses, notes)?;
        }
        let student = Student {
            name: Some(name).filter(|name| !name.is_empty()),
            email: row.field(self.layout.email).map(String::from),
            sheet_id: self.gradescope_id(row).unwrap_or(&id).into(),
            variant: row.field(self.layout.variant).map(String::from),
            id,
            responses,
        };
        Ok(Some(Entry { row, student, finished: unfinished.is_none() }))
    }

    /// Older versions of Moodle leave the HTML in a worksheet, and so lose nothing.
    fn keeps_html(&self, column: usize) -> bool {
        self.table.rows.iter().any(|row| html::is_markup(row.value(column)))
    }

    fn losses(&self) -> Vec<Loss> {
        match (self.layout.system, &self.layout.answers) {
            (System::CanvasQuiz, _) => Loss::CANVAS.into(),
            (System::MoodleQuiz, _) => Loss::MOODLE.into(),
            (_, &Answers::OnlineText(column)) if !self.keeps_html(column) => {
                Loss::MOODLE.into_iter().chain([Loss::LaterAnswers]).collect()
            }
            _ => Vec::new(),
        }
    }

    fn gradescope_id<'r>(&self, row: &'r Row) -> Option<&'r str> {
        if self.layout.has_sids { row.field(self.layout.email) } else { None }
    }

    fn id(&self, row: &Row, name: &str) -> Result<String, Diagnostic> {
        let Some(column) = self.layout.id else { return Ok(name.into()) };
        let id = row.field(Some(column)).or(self.gradescope_id(row)).unwrap_or_default();
        // Rounding gives two students one id. A whole number of 15 digits is still exact.
        let is_exact = is_number(id) && id.len() <= 15;
        if row.cells.get(column).and_then(Cell::change).is_some_and(|cause| cause != cell::DATE && !is_exact) {
            let fault = self.table.fault(row, format!("a spreadsheet has changed a student's id to {}", quoted(id)));
            return Err(fault.hint("use the file as it was downloaded, or another column with `--column student=…`"));
        }
        Ok(id.split_whitespace().join(" "))
    }

    fn responses(&self, row: &Row, id: &str, notes: &mut Vec<String>) -> Vec<Response> {
        match &self.layout.answers {
            Answers::Columns(columns) => columns
                .iter()
                .map(|&at| row.cells.get(at).map_or(Response::Blank, |cell| self.response(cell)))
                .collect(),
            Answers::OnlineText(column) => {
                let mut script = Transcript::new(self.questions.wanted, &self.questions.labels);
                let text = row.value(*column);
                if html::is_markup(text) {
                    script.add_html(text);
                } else {
                    script.add(&with_moodle_lines(text), None);
                    script.allow_for_cut();
                }
                if let Some(cause) = row.cells.get(*column).and_then(Cell::change) {
                    script.doubt(cause);
                } else if text.is_empty() && row.field(self.layout.state).is_some_and(|s| s.starts_with("Submitted")) {
                    script.doubt("something was handed in, but no online text");
                }
                script.responses(id, notes)
            }
        }
    }

    fn response(&self, cell: &Cell) -> Response {
        let text = cell.value();
        match self.layout.system {
            _ if cell.change().is_some() || !matches!(cell.origin, Origin::Typed) => cell.response(),
            System::MoodleQuiz if text == "-" => Response::Blank,
            System::MoodleQuiz if text.is_empty() => Response::Text(String::new()),
            System::MoodleQuiz => cell::response(&with_moodle_lines(text)),
            System::CanvasQuiz => {
                let mut response = cell::response(&with_canvas_equations(text));
                if response.text().contains("\\,") {
                    response.doubt("`\\,` may be Canvas's way to write a comma, or a space in LaTeX");
                }
                response
            }
            System::CanvasNewQuiz if html::is_markup(text) => {
                let page = Page::read(text);
                let mut response = cell::response(&page.text);
                if let Some(cause) = page.doubt() {
                    response.doubt(cause);
                }
                response
            }
            _ => cell.response(),
        }
    }

    /// Doubts the answers that the damage may have touched, and fails if it may have touched the id.
    fn contain(
        &self,
        damage: &Damage,
        row: &Row,
        responses: &mut [Response],
        notes: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        let cause = match *damage {
            Damage::Split(from) => {
                let cause = "a cell seems to have split at a separator, or stands under no header";
                if self.layout.id.or(self.layout.name.last().copied()).is_some_and(|id| id > from) {
                    let hint = "put quotation marks around a cell that holds the separator, and head every column";
                    return Err(self.table.fault(row, cause).hint(hint));
                }
                // The reviewer needs the pieces, wherever they fell.
                let written = row.values().take(row.width()).skip(from.max(1)).join(" | ");
                responses.fill(Response::Text(written));
                cause.into()
            }
            Damage::Swallowed(column) => {
                let lines = listed(row.value(column).lines().skip(1).map(quoted));
                format!("a stray quotation mark may have drawn other students' rows into a cell: {lines}")
            }
            // People leave off the empty cells at the end of a row, and course systems do not.
            Damage::Short if self.layout.system == System::Plain => {
                notes.push(format!("{} ends early; the cells that it lacks count as blank", row.shown()));
                return Ok(());
            }
            Damage::Short => "the row ends early, as if the file were cut short".into(),
        };
        notes.push(format!("{} goes to review: {cause}", row.shown()));
        doubt_all(responses, &cause);
        Ok(())
    }
}

fn doubt_all(responses: &mut [Response], cause: &str) {
    for response in responses {
        response.doubt(cause);
    }
}
