//! Which column holds the answers to which question.

use itertools::Itertools;

use super::columns::{Answers, Header, System, headers};
use super::labels::{Labels, key, words};
use super::table::Table;
use super::{Wanted, fault, listed};
use crate::diagnostic::Diagnostic;

/// Words after an id that head something other than the answer, as in `q1 [Score]`.
const ASIDES: &[&str] =
    &["score", "points", "mark", "marks", "grade", "feedback", "comment", "comments", "key", "solution", "correct"];

/// Why a header may be a question's, the strongest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// `Q2 (a)`
    Id,
    Prompt,
    /// `Question 2a`
    Number,
    /// `Q2a: Find the least ρ`
    Start,
    /// `2a`
    BareNumber,
}

pub struct Questions<'a> {
    pub wanted: &'a [Wanted],
    pub labels: Labels<'a>,
    keys: Vec<String>,
    prompts: Vec<String>,
}

impl<'a> Questions<'a> {
    pub fn new(wanted: &'a [Wanted]) -> Self {
        let keys = wanted.iter().map(|wanted| key(&wanted.id)).collect();
        let prompts = wanted.iter().map(|wanted| gist(&wanted.prompt)).collect();
        Self { wanted, labels: Labels::new(wanted), keys, prompts }
    }

    /// How many columns look like answers.
    pub fn count_in(&self, header: &Header) -> usize {
        let claimed = self.claims(header).into_iter().map(|(column, ..)| column);
        claimed.chain(series(header)).chain(header.find(&["online text"])).unique().count()
    }

    pub fn locate(
        &self,
        table: &Table,
        header: &Header,
        asked: &[(&str, usize)],
        notes: &mut Vec<String>,
    ) -> Result<Answers, Diagnostic> {
        let mut columns = self.by_header(table, header, asked)?;
        let missing = columns.iter().positions(Option::is_none).collect_vec();
        if let Some(column) = header.find(&["online text"])
            && missing.len() == columns.len()
            && !missing.is_empty()
        {
            return Ok(Answers::OnlineText(column));
        }
        let mut spare = series(header).filter(|column| !columns.contains(&Some(*column))).collect_vec();
        if spare.len() != missing.len() {
            spare.retain(|&column| !is_text_item(table, header, column));
        }
        if !missing.is_empty() && spare.len() == missing.len() {
            let pairs = self.pair(header, &missing, &spare);
            let shown = pairs.iter().map(|&(at, column)| format!("{} = {}", self.wanted[at].id, table.column(column)));
            notes.push(format!("questions were matched to columns by their order: {}", shown.format(", ")));
            for (question, column) in pairs {
                columns[question] = Some(column);
            }
        } else if let Some(&first) = missing.first() {
            let ids = listed(missing.iter().map(|&question| &self.wanted[question].id));
            let flag = format!("`--column {}=HEADER`", self.wanted[first].id);
            return Err(fault(format!("{} has no column for {ids}", table.name))
                .hint(format!("name it with {flag}; {}", headers(table))));
        }
        let columns = columns.into_iter().flatten().collect_vec();
        if let Some(&shared) = columns.iter().duplicates().next() {
            let ids = listed(columns.iter().positions(|&column| column == shared).map(|at| &self.wanted[at].id));
            return Err(fault(format!("column {} of {} fits {ids} alike", table.column(shared), table.name))
                .hint("give each its own with `--column QUESTION=HEADER`"));
        }
        Ok(Answers::Columns(columns))
    }

    /// The columns that were not `read` although they may hold answers.
    pub fn unread(&self, header: &Header, read: &[usize]) -> Vec<usize> {
        let may_hold_answers = |&column: &usize| !["", "total score"].contains(&header.keys[column].as_str());
        let mut columns = match header.system() {
            _ if self.wanted.is_empty() => Vec::new(),
            System::Plain | System::GoogleForms => (0..header.keys.len()).filter(may_hold_answers).collect(),
            _ => series(header).collect(),
        };
        columns.retain(|column| !read.contains(column) && !is_forms_aside(header.row.value(*column)));
        columns
    }

    /// For each question, the column that the user or the header gives it.
    fn by_header(
        &self,
        table: &Table,
        header: &Header,
        asked: &[(&str, usize)],
    ) -> Result<Vec<Option<usize>>, Diagnostic> {
        let mut claims = self.claims(header);
        claims.retain(|claim| asked.iter().all(|asked| asked.1 != claim.0));
        let column = |(question, Wanted { id, .. }): (usize, &Wanted)| {
            if let Some(asked) = asked.iter().find(|asked| asked.0 == id) {
                return Ok(Some(asked.1));
            }
            let best = claims.iter().filter(|claim| claim.1 == question).min_set_by_key(|claim| claim.2);
            match best[..] {
                [] => Ok(None),
                [only] => Ok(Some(only.0)),
                // Questions that share a prompt are told apart by their order.
                [first, ..] if first.2 == Evidence::Prompt && series(header).contains(&first.0) => Ok(None),
                [first, ..] => {
                    let columns = listed(best.iter().map(|claim| table.column(claim.0)));
                    Err(fault(format!("{} has several columns for {id}: {columns}", table.name))
                        .hint(format!("choose one by its position, as in `--column {id}=#{}`", first.0 + 1)))
                }
            }
        };
        self.wanted.iter().enumerate().map(column).collect()
    }

    /// Every column, question and reason for which the two may belong together.
    fn claims(&self, header: &Header) -> Vec<(usize, usize, Evidence)> {
        let series = series(header).collect_vec();
        let mut claims = Vec::new();
        for (column, text) in header.row.values().enumerate() {
            if let Some(question) = self.wanted.iter().position(|wanted| wanted.id == text) {
                claims.push((column, question, Evidence::Id));
                continue;
            }
            if text.is_empty() || is_forms_aside(text) {
                continue;
            }
            let text = header.canvas_question(column).unwrap_or(text);
            for (known, found, evidence) in
                [(&self.keys, key(text), Evidence::Id), (&self.prompts, gist(text), Evidence::Prompt)]
            {
                let questions = known.iter().positions(|known| *known == found && !found.is_empty());
                claims.extend(questions.map(|question| (column, question, evidence)));
            }
            // Beside a series, `Question 1` holds the question's text and `1.0` its points.
            if let Some(label) = self.labels.leading(text)
                && (series.is_empty() || series.contains(&column))
            {
                let has_title = [". ", ") ", ": "].iter().any(|mark| label.rest.starts_with(mark));
                let evidence = match words(label.rest).next() {
                    None if label.bare => Evidence::BareNumber,
                    None => Evidence::Number,
                    Some((word, _)) if ASIDES.contains(&word.as_str()) => continue,
                    Some(_) if label.bare && !has_title => continue,
                    Some(_) => Evidence::Start,
                };
                claims.push((column, label.question, evidence));
            }
        }
        claims
    }

    /// Questions with as many columns: `Response 2` is q2's if that works for all, and else order decides.
    fn pair(&self, header: &Header, questions: &[usize], columns: &[usize]) -> Vec<(usize, usize)> {
        let numbered = |&question: &usize| {
            let names = |number| {
                self.labels.leading(number).is_some_and(|label| label.question == question && label.rest.is_empty())
            };
            Some((question, *columns.iter().find(|&&column| header.moodle_response(column).is_some_and(names))?))
        };
        let by_number: Option<Vec<_>> = questions.iter().map(numbered).collect();
        by_number.unwrap_or_else(|| questions.iter().copied().zip(columns.iter().copied()).collect())
    }
}

/// The columns in which a course system lists a quiz's answers, in its order.
fn series(header: &Header) -> impl Iterator<Item = usize> {
    let holds_answers = |&at: &usize| {
        header.canvas_question(at).is_some() || header.is_canvas_item(at) || header.moodle_response(at).is_some()
    };
    (0..header.keys.len()).filter(holds_answers)
}

/// Canvas gives columns also to an item that is only there to be read.
fn is_text_item(table: &Table, header: &Header, column: usize) -> bool {
    let asks_nothing = if header.is_canvas_item(column) {
        let is_text = |kind: &str| ["stimulus", "text"].iter().any(|word| key(kind).starts_with(word));
        table.rows.iter().any(|row| is_text(row.value(column - 1)))
    } else {
        header.canvas_question(column).is_some() && header.canvas_points(column) == Some(0.0)
    };
    asks_nothing && table.rows.iter().all(|row| row.value(column).is_empty())
}

fn is_forms_aside(header: &str) -> bool {
    header.ends_with("[Score]") || header.ends_with("[Feedback]")
}

/// A prompt without its markup. Operators stay, since they may be all that tells two prompts apart.
fn gist(prompt: &str) -> String {
    prompt.chars().filter(|&c| c.is_alphanumeric() || "+-/^<>=|".contains(c)).flat_map(char::to_lowercase).collect()
}
