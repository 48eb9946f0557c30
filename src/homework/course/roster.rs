//! Joining a class to the table from which its sheets were made.

use super::columns::Header;
use super::downloads::Download;
use super::gradebooks::{Gradebook, Worksheet};
use super::labels::key;
use super::rows::unfinished;
use super::table::Row;
use super::{Class, Student, fault, listed, quoted};
use crate::diagnostic::Diagnostic;

impl Student {
    fn is_known_as(&self, id: &str) -> bool {
        self.id == id || self.email.as_ref().is_some_and(|email| email.to_lowercase() == id.to_lowercase())
    }

    fn take_sheet_of(&mut self, listed: &Self) {
        self.sheet_id.clone_from(&listed.sheet_id);
        self.variant = self.variant.take().or(listed.variant.clone());
    }
}

impl Worksheet {
    /// The rows that the folder of a participant, or of a group, belongs to.
    fn rows_of(&self, student: &Student) -> Vec<usize> {
        let header = Header::new(&self.header);
        let [identifier, group, name] = ["identifier", "group", "full name"].map(|column| header.find(&[column]));
        let folder = key(student.name.as_deref().unwrap_or_default());
        let positions = |fits: &dyn Fn(&Row) -> bool| {
            self.rows.iter().enumerate().filter(|(_, (_, row))| fits(row)).map(|(position, _)| position).collect()
        };
        // A group's folder has the group's number, which may be some participant's too.
        let members: Vec<usize> = positions(&|row| row.field(group).is_some_and(|group| key(group) == folder));
        if !members.is_empty() {
            return members;
        }
        positions(&|row| {
            let number = row.field(identifier).and_then(|identifier| identifier.split_whitespace().last());
            let has_name = group.is_none() || row.field(name).is_none_or(|name| folder.contains(&key(name)));
            number == Some(&student.id) && has_name
        })
    }
}

impl Class {
    /// Gives each student the sheet that the roster does. Moodle's worksheet also says where their marks go.
    pub fn join(&mut self, name: &str, roster: Self) -> Result<(), Diagnostic> {
        let missing = match (self.download, roster.gradebook) {
            (Some(Download::Moodle), Some(Gradebook::Moodle(sheet))) => self.join_worksheet(sheet, &roster.students),
            (Some(Download::Moodle), _) => {
                return Err(fault(format!("{name} is not a grading worksheet of Moodle with a `Maximum grade`"))
                    .hint("download the worksheet from the same assignment as the submissions"));
            }
            _ => self.join_by_id(&roster.students),
        };
        self.may_have_other_ids = !missing.is_empty();
        if !missing.is_empty() {
            self.notes.push(format!("not in {name}: {}", listed(missing.iter().map(|id| quoted(id)))));
        }
        Ok(())
    }

    /// Gives the ids that were not found.
    fn join_by_id(&mut self, roster: &[Student]) -> Vec<String> {
        let mut missing = Vec::new();
        for student in &mut self.students {
            match roster.iter().find(|listed| listed.is_known_as(&student.id)) {
                Some(listed) => student.take_sheet_of(listed),
                None => missing.push(student.id.clone()),
            }
        }
        missing
    }

    /// Gives the ids that were not found.
    fn join_worksheet(&mut self, mut sheet: Worksheet, roster: &[Student]) -> Vec<String> {
        let status = Header::new(&sheet.header).find(&["status"]);
        let (mut rows, mut missing) = (Vec::new(), Vec::new());
        for (position, student) in self.students.iter_mut().enumerate() {
            let own = sheet.rows_of(student);
            let Some(&first) = own.iter().min_by_key(|&&row| &roster[row].id) else {
                missing.push(student.id.clone());
                continue;
            };
            student.take_sheet_of(&roster[first]);
            if let Some(cause) = sheet.rows[first].1.field(status).and_then(unfinished) {
                student.responses.iter_mut().for_each(|response| response.doubt(&cause));
            }
            rows.extend(own.into_iter().map(|row| (position, sheet.rows[row].1.clone())));
        }
        sheet.rows = rows;
        self.gradebook = Some(Gradebook::Moodle(sheet));
        missing
    }
}
