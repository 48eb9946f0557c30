//! Homework: assignments and answers become claims, and facts become marks.
//!
//! An answer is incorrect only if that is proved of each of its readings. What cannot be read or
//! decided goes to a person, and has no points until then.

pub mod answer;
pub mod assignment;
pub mod course;
pub mod feedback;
pub mod gradebook;
pub mod marking;
