//! A name for each student's own files.

use std::collections::HashSet;

use itertools::Itertools;

use super::Class;
use crate::hash;

/// In characters, which take up to four of the 255 bytes that a name may have.
const LONGEST: usize = 48;

impl Class {
    /// A file stem for each student, which is valid and distinct on every system. It holds no dot and no slash.
    pub fn file_names(&self) -> Vec<String> {
        let stems = self.students.iter().map(|student| stem(&student.id)).collect_vec();
        let counts = stems.iter().counts_by(|stem| folded(stem));
        let mut taken = HashSet::new();
        let distinct = |(stem, id): (&String, &String)| {
            // A number from the id, not from the row, so that sorting the class moves nobody's feedback.
            let mut name = if counts[&folded(stem)] > 1 {
                format!("{stem}-{:08x}", hash::of(&[id.as_bytes()]) as u32)
            } else {
                stem.clone()
            };
            while !taken.insert(folded(&name)) {
                name.push('_');
            }
            name
        };
        stems.iter().zip(self.students.iter().map(|student| &student.id)).map(distinct).collect()
    }
}

fn stem(id: &str) -> String {
    let words = id.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).join("-");
    let stem: String = words.chars().take(LONGEST).collect();
    match folded(&stem).trim_end_matches(char::is_numeric) {
        _ if stem.is_empty() => "student".into(),
        // Windows keeps these for devices.
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" => stem + "_",
        _ => stem,
    }
}

/// Through upper case, so that `ς` and `σ` meet as they do on a disk that ignores case.
fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}
