//! Homework: assignments and answers become claims, and facts become marks.
//!
//! An answer is incorrect only if that is proved of each of its readings. What cannot be read or
//! decided goes to a person, and has no points until then.

mod assignment;
mod award;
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
mod gradebook;
mod gradescope;
mod judge;
mod key;
mod limits;
mod mark;
mod marker;
mod matrices;
mod meanings;
mod originals;
mod pages;
mod paper;
mod points;
mod prepare;
mod question;
mod reader;
mod reading;
mod result;
mod rivals;
mod sheet;
mod steps;
mod task;
mod theorem;
mod trial;
mod typed;
mod units;
mod variants;

#[cfg(test)]
mod tests;

pub use assignment::Assignment;
pub use decisions::Decision;
pub use feedback::{Marked, PLAIN, TYPESET};
pub use gradebook::{Gradebook, mark_class};
pub use marker::Marker;
pub use paper::{Disclosure, Examiner};
pub use points::Points;
pub use result::Grade;
pub use sheet::Sheet;
pub use trial::Trial;
