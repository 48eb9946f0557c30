//! What a header says: which system wrote the file, and which columns tell who a student is.

use itertools::Itertools;

use super::labels::{is_number, key};
use super::questions::Questions;
use super::table::{Fit, Row, Table};
use super::{Reading, Wanted, fault, listed, quoted};
use crate::diagnostic::Diagnostic;

/// Headers of a column that tells students apart, the most trusted first.
#[rustfmt::skip]
const IDS: &[&str] = &[
    "student id", "studentid", "student number", "student no", "id", "student", "sid", "user id", "netid", "net id",
    "username", "user name", "login", "email", "e mail", "email address", "e mail address", "student email",
    "id number", "sis id", "sis user id", "sis login id", "identifier",
];
const NAMES: &[&str] = &["name", "full name", "student name", "your name", "student"];
const EMAILS: &[&str] = &["email", "e mail", "email address", "e mail address", "student email"];
const FIRST_NAMES: &[&str] = &["first name", "firstname", "given name"];
const LAST_NAMES: &[&str] = &["last name", "lastname", "surname", "family name"];
const TIMES: &[&str] = &["started on", "started", "submitted", "timestamp", "completed"];
const ROLES: [&str; 3] = ["student", "name", "variant"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    Plain,
    CanvasQuiz,
    CanvasNewQuiz,
    MoodleQuiz,
    MoodleWorksheet,
    GoogleForms,
}

pub struct Header<'a> {
    pub row: &'a Row,
    pub keys: Vec<String>,
}

impl<'a> Header<'a> {
    pub fn new(row: &'a Row) -> Self {
        Self { row, keys: row.values().map(key).collect() }
    }

    /// The column of the first of these keys that the header has.
    pub fn find(&self, keys: &[&str]) -> Option<usize> {
        self.all(keys).next()
    }

    fn all(&self, keys: &[&str]) -> impl Iterator<Item = usize> {
        keys.iter().flat_map(|wanted| self.keys.iter().positions(move |key| key == wanted))
    }

    /// The text of a Canvas question: `1017: text`, before a column that is headed by its points.
    pub fn canvas_question(&self, column: usize) -> Option<&'a str> {
        let (id, text) = self.row.value(column).split_once(':')?;
        (is_number(id) && self.canvas_points(column).is_some()).then_some(text)
    }

    /// An item that is only text may have no points at all.
    pub fn canvas_points(&self, column: usize) -> Option<f64> {
        match self.row.value(column + 1) {
            "" if self.find(&["n correct"]).is_some() => Some(0.0),
            points => points.replace(',', ".").parse().ok(),
        }
    }

    /// Whether a column stands between `ItemType` and `EarnedPoints`, as an answer does in Canvas's New Quizzes.
    pub fn is_canvas_item(&self, column: usize) -> bool {
        let is = |column: usize, key: &str| self.keys.get(column).is_some_and(|own| own.replace(' ', "") == key);
        column > 0 && is(column - 1, "itemtype") && is(column + 1, "earnedpoints")
    }

    /// What follows the word in Moodle's `Response 1`. The teacher may have numbered it `1a`, `B` or `2.iii`.
    pub fn moodle_response(&self, column: usize) -> Option<&str> {
        let is_numbering = |number: &&str| number.split(' ').all(|word| is_number(word) || word.len() <= 3);
        self.keys.get(column)?.strip_prefix("response ").filter(is_numbering)
    }

    pub fn system(&self) -> System {
        let has = |keys: &[&str]| self.find(keys).is_some();
        let columns = || 0..self.keys.len();
        if columns().any(|column| self.canvas_question(column).is_some()) {
            System::CanvasQuiz
        } else if columns().any(|column| self.is_canvas_item(column)) {
            System::CanvasNewQuiz
        } else if has(&["identifier"]) && has(&["grade"]) && has(&["last modified grade", "maximum grade"]) {
            System::MoodleWorksheet
        } else if columns().any(|column| self.moodle_response(column).is_some())
            && has(&["state", "status", "started on", "started"])
        {
            System::MoodleQuiz
        } else if self.find(&["timestamp"]) == Some(0) {
            System::GoogleForms
        } else {
            System::Plain
        }
    }

    /// The columns that the value of a `--column` may mean.
    pub fn meant(&self, asked: &str) -> Vec<usize> {
        let (asked, asked_key) = (asked.trim(), key(asked));
        if let Some(position) = asked.strip_prefix('#').and_then(|digits| digits.parse::<usize>().ok()) {
            return position.checked_sub(1).filter(|&column| column < self.row.width()).into_iter().collect();
        }
        let closeness = |(column, (text, key)): (usize, (&str, &String))| {
            // `Response 1` is not the start of `Response 10`.
            let starts = key.strip_prefix(&asked_key).is_some_and(|rest| !rest.starts_with(char::is_numeric));
            let tests = [text == asked, *key == asked_key, starts && !asked_key.is_empty()];
            Some((column, tests.iter().position(|&passed| passed && !text.is_empty())?))
        };
        let found = self.row.values().zip(&self.keys).enumerate().filter_map(closeness);
        found.min_set_by_key(|found| found.1).into_iter().map(|found| found.0).collect()
    }
}

pub fn fit(row: &Row, questions: &Questions, reading: &Reading) -> Fit {
    let header = Header::new(row);
    let asked = reading.columns.iter().filter(|(_, asked)| !header.meant(asked).is_empty()).collect_vec();
    let asked_roles = asked.iter().filter(|(target, _)| ROLES.contains(&target.as_str())).count();
    let people = asked_roles + [IDS, NAMES, LAST_NAMES].iter().filter_map(|keys| header.find(keys)).count();
    let answers = asked.len() - asked_roles + questions.count_in(&header);
    Fit { plausible: people > 0 && (answers > 0 || questions.wanted.is_empty()), columns: people + answers }
}

pub enum Answers {
    /// One for each question.
    Columns(Vec<usize>),
    /// One that holds them all, as a text file would.
    OnlineText(usize),
}

pub struct Layout {
    pub system: System,
    /// None if students go by their names.
    pub id: Option<usize>,
    /// Other columns in which two rows of one student must agree.
    pub other_ids: Vec<usize>,
    pub name: Vec<usize>,
    pub email: Option<usize>,
    /// `SID` is how Gradescope's roster heads its ids. Its autograder knows students by their addresses alone,
    /// so variants are then drawn from those.
    pub has_sids: bool,
    pub variant: Option<usize>,
    pub answers: Answers,
    pub attempt: Option<usize>,
    pub time: Option<usize>,
    pub state: Option<usize>,
}

impl Layout {
    pub fn new(
        table: &Table,
        questions: &Questions,
        reading: &Reading,
        notes: &mut Vec<String>,
    ) -> Result<Self, Diagnostic> {
        let header = Header::new(&table.header);
        let system = header.system();
        let asked = asked_columns(table, &header, questions.wanted, reading, notes)?;
        let asked_for = |target: &str| asked.iter().find(|asked| asked.0 == target).map(|asked| asked.1);
        let answers = questions.locate(table, &header, &asked, notes)?;
        let mut read = match &answers {
            Answers::Columns(columns) => columns.clone(),
            Answers::OnlineText(column) => vec![*column],
        };
        let free = |keys: &[&str]| header.all(keys).filter(|column| !read.contains(column)).collect_vec();
        let first = |keys: &[&str]| free(keys).first().copied();

        let mut other_ids = free(IDS);
        let id = asked_for("student").or(other_ids.first().copied());
        if let (Some(id), None) = (id, asked_for("student"))
            && let [one, other, ..] = free(&[&header.keys[id]])[..]
        {
            return Err(fault(format!("{} has both {} and {}", table.name, table.column(one), table.column(other)))
                .hint(format!("say which holds the students' ids, as in `--column student=#{}`", one + 1)));
        }
        let whole_name = asked_for("name").or(free(NAMES).into_iter().find(|&column| Some(column) != id));
        let name =
            whole_name.map_or_else(|| first(FIRST_NAMES).into_iter().chain(first(LAST_NAMES)).collect(), |c| vec![c]);
        other_ids.retain(|column| Some(*column) != id && !name.contains(column));
        match id {
            None if name.is_empty() => {
                return Err(fault(format!("{} has no column that says who a student is", table.name))
                    .hint(format!("head one `student`, or use `--column student=HEADER`; {}", headers(table))));
            }
            None => notes.push("there is no column of ids, so students go by their names".into()),
            Some(id) if !other_ids.is_empty() && asked_for("student").is_none() => {
                notes.push(format!("students go by column {}; `--column student=…` picks another", table.column(id)));
            }
            Some(_) => {}
        }

        let email = first(EMAILS);
        let has_sids = asked_for("student").is_none() && id.is_some_and(|id| header.keys[id] == "sid");

        let variant = asked_for("variant").or(first(&["variant"]));
        let (attempt, time) = (first(&["attempt"]), first(TIMES));
        let is_moodle = matches!(system, System::MoodleQuiz | System::MoodleWorksheet);
        let state = if is_moodle { first(&["state", "status"]) } else { None };
        read.extend([id, variant, attempt, time].iter().flatten().chain(&name).chain(&other_ids));
        let unread = questions.unread(&header, &read);
        if !unread.is_empty() {
            notes.push(format!("columns not read: {}", listed(unread.iter().map(|&column| table.column(column)))));
        }
        Ok(Self { system, id, other_ids, name, email, has_sids, variant, answers, attempt, time, state })
    }
}

/// What the header holds, for a hint.
pub fn headers(table: &Table) -> String {
    let columns = (0..table.header.width()).map(|column| table.column(column));
    format!("the header, in row {}, has {}", table.header.number, listed(columns))
}

/// Each `--column`, as its target and its position.
fn asked_columns<'a>(
    table: &Table,
    header: &Header,
    wanted: &[Wanted],
    reading: &'a Reading,
    notes: &mut Vec<String>,
) -> Result<Vec<(&'a str, usize)>, Diagnostic> {
    if let Some(target) = reading.columns.iter().map(|asked| &asked.0).duplicates().next() {
        return Err(fault(format!("`--column` is given twice for {}", quoted(target))).hint("keep one"));
    }
    let targets = || ROLES.into_iter().chain(wanted.iter().map(|wanted| wanted.id.as_str()));
    let locate = |(target, asked): &'a (String, String)| {
        if !targets().contains(target.as_str()) {
            return Err(fault(format!("`--column` names {}, which is not a question", quoted(target)))
                .hint(format!("it takes {}", listed(targets()))));
        }
        match header.meant(asked)[..] {
            [column] => {
                // In a file without a header, the first student would be lost unseen.
                if asked.starts_with('#') {
                    notes.push(format!("{target} is read from the rows below the header {}", table.column(column)));
                }
                Ok((target.as_str(), column))
            }
            [] => Err(fault(format!("{} has no column {}", table.name, quoted(asked))).hint(headers(table))),
            ref several => {
                let columns = listed(several.iter().map(|&column| table.column(column)));
                Err(fault(format!("{} fits several columns of {}: {columns}", quoted(asked), table.name))
                    .hint(format!("give the position, as in `--column {target}=#{}`", several[0] + 1)))
            }
        }
    };
    reading.columns.iter().map(locate).collect()
}
