//! Homework: assignments and answers become claims, and facts become marks.
//!
//! An answer is incorrect only if that is proved of each of its readings. What cannot be read or
//! decided goes to a person, and has no points until then.

mod assignment;
mod basis;
mod chain;
mod check;
mod choice;
mod decisions;
mod domain;
mod edits;
mod exports;
mod feedback;
mod fields;
mod following;
mod gradebook;
mod gradescope;
mod key;
mod limits;
mod mark;
mod marking;
mod matrices;
mod meanings;
mod originals;
mod pages;
mod paper;
mod points;
mod question;
mod reading;
mod rivals;
mod sheet;
mod steps;
mod task;
mod theorem;
mod trial;
mod typed;
mod variants;

#[cfg(test)]
mod tests;

pub use assignment::Assignment;
pub use decisions::Decision;
pub use feedback::{PLAIN, TYPESET};
pub use gradebook::Gradebook;
pub use mark::Grade;
pub use paper::Examiner;
pub use points::Points;
pub use sheet::Sheet;
