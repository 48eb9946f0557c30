//! Whose a file is, in what Canvas and Moodle give as "download submissions".

use itertools::Itertools;

use super::labels::is_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Download {
    Canvas,
    /// Its ids are made up for the assignment, and the gradebook does not know them.
    AnonymousCanvas,
    Moodle,
}

/// What the name of a file or a folder says.
pub struct Named<'a> {
    pub download: Download,
    pub id: String,
    pub student: Option<String>,
    /// The rest, which for a file is the name that the student gave it.
    pub rest: &'a str,
}

pub fn named(name: &str) -> Option<Named<'_>> {
    moodle(name).or_else(|| canvas(name))
}

/// `Full Name_id_assignsubmission_file`, which is a folder or the start of a file's name.
fn moodle(name: &str) -> Option<Named<'_>> {
    let (owner, kind) = name.split_once("_assignsubmission_")?;
    // Those who are in no group share a folder without an id.
    let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let rest = kind.split_once('_').map_or("", |(_, rest)| rest);
    Some(Named { download: Download::Moodle, id: id.into(), student: Some(student.into()), rest })
}

/// `name[_LATE]_userid_fileid_original`, or `name[_LATE]_userid_text.html`.
fn canvas(name: &str) -> Option<Named<'_>> {
    let words = name.split('_').collect_vec();
    let before_id = |at: usize| words[..at].iter().filter(|word| **word != "LATE").join("_");
    let is_anonymous = |at: usize| before_id(at) == "anon";
    // Canvas takes a number between underscores out of a student's name, so the first is the id.
    let at = (1..words.len()).find(|&at| is_number(words[at]) || is_anonymous(at))?;
    let after_id = name.splitn(at + 2, '_').nth(at + 1)?;
    let rest = match after_id.split_once('_') {
        Some((file_id, original)) if is_number(file_id) => original,
        None if ["text.html", "link.html"].contains(&after_id) => after_id,
        _ => return None,
    };
    Some(if is_anonymous(at) {
        Named { download: Download::AnonymousCanvas, id: format!("anon_{}", words[at]), student: None, rest }
    } else {
        Named { download: Download::Canvas, id: words[at].into(), student: Some(before_id(at)), rest }
    })
}
